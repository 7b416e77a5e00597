"""`--resume`: keeps a record of a run that writes a file, and carries on from one."""

import hashlib
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.formats.atomic import is_stream, remove_drafts

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint, Heading

# These change no result, or are compared in another way.
_FREE = {"threads", "cluster", "memory", "resume", "skipper", "explain", "seed", "record_seed"}
_FREE |= {"files", "rotation", "file", "input", "text"}
_NAMES = {"count": "-n", "outputs": "-o", "scripts": "the scripts' names", "quotas": "--quota"}
# Reading all of a larger input would hold up a run that needs only its start.
_MOST_BYTES_HASHED = 1 << 24


@dataclass
class Resumption:
    """Set `is_cut_short` if the run ends early without an error."""

    record: "Checkpoint | None"
    seed: int | None
    is_cut_short: bool = False


def add_resume_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--resume",
        action="store_true",
        help="carry on with the same command's unfinished run, which was writing to -o FILE",
    )


@contextmanager
def resuming(
    options: Namespace,
    input_path: str | None,
    seed: int | None = None,
    texts: Callable[[], dict[str, str]] = dict,
) -> Iterator[Resumption]:
    """`seed` is for a fresh run. `texts` is whatever else decides the result, by name."""
    files = [Path(name) for name in options.outputs if name != "-" and not is_stream(Path(name))]
    if options.resume:
        _check_resumable(files, input_path)
    if not files:
        yield Resumption(None, seed)
        return

    from redouble.parallel.checkpoint import SUFFIX, Checkpoint, Heading

    paths = [Path(f"{file}{SUFFIX}") for file in files]
    # Not `Path.exists`, which raises if a name is too long.
    found = next(filter(os.path.exists, paths), None)
    record = Checkpoint(found or paths[0])
    try:
        earlier = record.read_heading() if found else None
    except InputError as error:
        record.close()
        if options.resume:
            raise
        tell(f"warning: this run keeps no record, so it cannot be resumed: {error}")
        yield Resumption(None, seed)
        return
    try:
        if earlier and not options.resume:
            record, earlier = _set_aside(record, paths[0]), None
        if options.resume and not earlier:
            _check_unwritten(files)
        is_repeatable = _is_repeatable(input_path)
        heading = Heading(__version__, seed, _settings(options, input_path, texts()))
        if earlier:
            _check_same(earlier, heading, getattr(options, "seed", None))
            record.carry_on()
            tell(f"Resuming from {record.path}.")
        elif is_repeatable:
            record.begin(heading, at_once=options.resume)
    except BaseException:
        record.close()
        raise
    for file in files if options.resume else ():
        remove_drafts(file)
    resumption = Resumption(record if is_repeatable else None, (earlier or heading).seed)
    is_finished = False
    try:
        yield resumption
        is_finished = not resumption.is_cut_short
    finally:
        if record.close(remove=is_finished or not (earlier or record.has_results)):
            tell(f"The work so far is kept in {record.path}. Add --resume to carry on.")


def _is_repeatable(input_path: str | None) -> bool:
    return input_path is None or (input_path != "-" and os.path.isfile(input_path))  # noqa: PTH113


def _check_resumable(files: list[Path], input_path: str | None) -> None:
    if not files:
        raise InputError("--resume is for a run that writes to a file: give -o FILE")
    if input_path and not _is_repeatable(input_path):
        if input_path != "-" and not os.path.exists(input_path):  # noqa: PTH110
            raise InputError(f"cannot read {input_path}: there is no such file")
        raise InputError("--resume needs its deals in a file, since a pipe cannot be read again")


def _set_aside(record: "Checkpoint", fresh_path: Path) -> "Checkpoint":
    """Repeating a command must go on working, but must not cost a day's solving by a slip."""
    names = (Path(f"{record.path}.{number}") for number in count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    record.close()
    record.path.rename(aside)
    tell(
        f"warning: starting afresh. An unfinished run is now kept in {aside}. To carry on with "
        f"that instead, rename it to {record.path} and add --resume"
    )
    return type(record)(fresh_path)


def _check_unwritten(files: list[Path]) -> None:
    if existing := next(filter(os.path.exists, files), None):
        raise InputError(
            f"there is no unfinished run to resume, and {existing} exists, so the run may "
            "have finished. Leave out --resume to write it afresh"
        )
    tell("There is no unfinished run to resume, so this one starts from the beginning.")


def _check_same(earlier: "Heading", now: "Heading", given_seed: int | None) -> None:
    """Another release may carry on, since the results are checked against the deals."""
    names = {**earlier.settings, **now.settings}
    changed = [name for name in names if earlier.settings.get(name) != now.settings.get(name)]
    changed += ["--seed"] * (given_seed not in (None, earlier.seed))
    if changed:
        raise InputError(
            f"cannot resume: this run differs from the unfinished one in {', '.join(changed)}. "
            "Repeat that command, or leave out --resume to start afresh"
        )


def _settings(options: Namespace, input_path: str | None, texts: dict[str, str]) -> dict[str, str]:
    settings = {
        _NAMES.get(name, f"--{name.replace('_', '-')}"): repr(value)
        for name, value in vars(options).items()
        if name not in _FREE and value is not None and value is not False and value != []
    }
    settings |= {name: _digest([ascii(text).encode()]) for name, text in texts.items()}
    if input_path:
        settings["the input"] = _identity(input_path) if _is_repeatable(input_path) else "a pipe"
    return settings


def _identity(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            is_large = status.st_size > _MOST_BYTES_HASHED
            rest = f"{status.st_size} {status.st_mtime_ns}" if is_large else ""
            return _digest([file.read(_MOST_BYTES_HASHED), rest.encode()])
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _digest(parts: Iterable[bytes]) -> str:
    summary = hashlib.sha256()
    for part in parts:
        summary.update(part)
    return summary.hexdigest()
