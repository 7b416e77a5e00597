"""Output files that appear whole, and all together, or not at all."""

import errno
import io
import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

from redouble.bridge.errors import InputError, RedoubleError
from redouble.formats.file_claims import claim_redirection, claimed_output, current_claims

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")


class NamedFile(io.FileIO):
    """An output file whose errors are fit to show.

    Puts the user's name for it on an error, such as that of a full disk. If it is a pipe whose
    reader has gone, the rest is dropped, so that the run can finish its files.
    """

    shown_name = ""
    # Then its reader may go even if there is no file to finish.
    is_for_messages = False

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows calls a closed pipe an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL) or self.seekable():
                error.filename = self.shown_name
                raise
            if not (self.is_for_messages or current_claims().has_output_file):
                raise BrokenPipeError from None
            return memoryview(data).nbytes


def _opened(path: Path, mode: str, shown: Path) -> BinaryIO:
    try:
        file = NamedFile(path, mode)
    except OSError as error:
        raise InputError(f"cannot write {shown}: {error.strerror}") from None
    file.shown_name = str(shown)
    return io.BufferedWriter(file)


def is_stream(path: Path) -> bool:
    """A pipe, a device or a file that the shell has opened, none of which can be replaced."""
    return bool(_DESCRIPTOR.fullmatch(str(path))) or (path.exists() and not path.is_file())


def remove_drafts(path: Path) -> None:
    """Those that a killed process left of this file."""
    target = _target(path)
    with suppress(OSError):
        for draft in target.parent.glob(f"{_draft_prefix(target)}*.part"):
            draft.unlink()


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _draft_prefix(target: Path) -> str:
    return f".redouble-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _draft_for(target: Path) -> Path:
    return target.with_name(f"{_draft_prefix(target)}{os.urandom(6).hex()}.part")


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only if the block ends without an error. One that is opened
    inside another's block waits for that to end too."""
    target = _target(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if is_stream(path):
        claim_redirection(path, str(path))
        with _opened(path, "a", path) as file:
            yield file
        return
    with claimed_output(path), _together() as finished:
        if target.exists():
            _check_replaceable(path)
        draft = _draft_for(target)
        file = _opened(draft, "x", path)
        try:
            with file:
                yield file
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            finished[draft] = path
        finally:
            if draft not in finished:
                draft.unlink(missing_ok=True)


@contextmanager
def whole_text_file(path: Path, *, outlasts_ctrl_c: bool = False) -> Iterator[TextIO]:
    """With `outlasts_ctrl_c`, any text that was written before a Ctrl-C makes the file."""
    is_interrupted = False
    with whole_file(path) as file, io.TextIOWrapper(file, "utf-8", "replace", "\n") as text:
        try:
            yield text
        except KeyboardInterrupt:
            if not (is_interrupted := outlasts_ctrl_c and text.seekable() and text.tell() > 0):
                raise
    if is_interrupted:
        raise KeyboardInterrupt


@contextmanager
def log_file(path: Path, mode: str) -> Iterator[TextIO]:
    """Written in place, for the stand-ins' files that grow as a run goes on."""
    with (
        claimed_output(path),
        io.TextIOWrapper(_opened(path, mode, path), "utf-8", "replace") as text,
    ):
        yield text


def _check_replaceable(path: Path) -> None:
    """Before the work is done. Windows refuses this too while a viewer has the file open."""
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    try:
        path.open("r+b").close()
    except OSError as error:
        raise _locked(path, error) from None


def _locked(path: Path, error: OSError) -> RedoubleError:
    return RedoubleError(
        f"cannot replace {path}: {error.strerror or error}. No file was changed. "
        "If another program has it open, close it and try again"
    )


@contextmanager
def _together() -> Iterator[dict[Path, Path]]:
    claims = current_claims()
    if claims.drafts is not None:
        yield claims.drafts
        return
    drafts = claims.drafts = {}
    try:
        yield drafts
        _put_in_place(drafts)
    finally:
        claims.drafts = None
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _put_in_place(drafts: dict[Path, Path]) -> None:
    """If one file cannot be replaced, those before it get their old contents back."""
    backups: dict[Path, Path] = {}
    try:
        for place, (draft, path) in enumerate(drafts.items(), start=1):
            target = _target(path)
            try:
                if place < len(drafts) and target.exists():
                    backups[draft] = _draft_for(target)
                    _back_up(target, backups[draft])
                draft.replace(target)
            except OSError as error:
                raise _locked(path, error) from None
    finally:
        placed = [draft for draft in drafts if not draft.exists()]
        if len(placed) < len(drafts):
            for draft in placed:
                if draft in backups:
                    backups.pop(draft).replace(_target(drafts[draft]))
                else:
                    _target(drafts[draft]).unlink()
        for backup in backups.values():
            backup.unlink(missing_ok=True)


def _back_up(file: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(file)
    except OSError:
        # The memory stick for a dealing machine has no links.
        import shutil

        shutil.copy2(file, backup)
