"""Checkpoints, from which a long run that was stopped or killed can resume.

A checkpoint is a file beside the run's output, with what the run was asked and the results that it
has so far. `checkpointing` decides whether a run keeps one or resumes from one, and a service reads
and adds results through `Checkpoint.log`. The format is described in docs/internals/checkpoints.md.

`json` and `hashlib` are imported where they are used, as a run that writes no file needs neither.
"""

import os
import struct
import sys
import threading
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.formats.atomic import is_stream, remove_drafts
from redouble.formats.text import warn

SUFFIX = ".resume"
_FORMAT, _VERSION = "redouble-run", 1
# A run that is over sooner than this never touches the disk.
_SECONDS_UNRECORDED = 1.0
_SAVE_SECONDS = 0.25
# Reading all of a larger input would hold up a run that needs only its start.
_MOST_BYTES_HASHED = 1 << 24


def deal_mark(hands: Iterable[int]) -> int:
    """Goes with each recorded result, in case a change of deals escaped the heading."""
    return zlib.crc32(struct.pack("<4Q", *hands))


class CheckpointMismatchError(InputError):
    """A checkpoint's results are not for the deals of the run that would resume from it."""

    def __str__(self) -> str:
        return "cannot resume: the record of the unfinished run has results for other deals"


class Heading(NamedTuple):
    """A checkpoint's first line, which says what run it belongs to."""

    release: str
    seed: int | None
    settings: dict[str, str]


class Log(NamedTuple):
    """One series of results. Read all the `earlier` ones before adding any."""

    earlier: Iterator[Any]
    add: Callable[[object], None]


class Checkpoint:
    """The file of an unfinished run's results.

    Either `begin` it, or `read_heading` and `carry_on`. A thread saves what is added.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_results = False
        self._file: BinaryIO | None = None
        self._earlier_bytes = 0
        self._unsaved: deque[bytes] = deque()
        self._uses: Counter[str] = Counter()
        self._saver: threading.Thread | None = None
        self._closing = threading.Event()
        self._is_frozen = False

    def read_heading(self) -> Heading | None:
        """None if there is no record. Changes nothing, and keeps other runs away until `close`."""
        if not self.path.exists():
            return None
        try:
            self._file = self.path.open("r+b")
        except OSError as error:
            raise InputError(f"cannot use {self.path}: {error.strerror}") from None
        if not _lock(self._file):
            raise InputError(f"{self.path} belongs to a run that is still going")
        # An empty one was killed as it was made.
        return self._heading_in(line) if (line := self._file.readline()) else None

    def begin(self, heading: Heading, *, at_once: bool) -> None:
        import json

        keys = {"format": _FORMAT, "version": _VERSION, **heading._asdict()}
        self._unsaved.append(json.dumps(keys).encode() + b"\n")
        self._start_saving(0 if at_once else _SECONDS_UNRECORDED)

    def carry_on(self) -> None:
        """Drops a line that was cut short or damaged, and all after it."""
        assert self._file
        end = self._file.tell()
        for line in self._file:
            if line != _checked(line[9:-1]):
                break
            end, self.has_results = end + len(line), True
        self._earlier_bytes = self._file.seek(end)
        self._file.truncate()
        self._start_saving(_SAVE_SECONDS)

    def log(self, kind: str) -> Log:
        """A run that is repeated must ask for its logs of one kind in the same order."""
        import json

        self._uses[kind] += 1
        name = f"{kind}{self._uses[kind]} ".encode()

        def add(entry: object) -> None:
            if not self._is_frozen:
                self.has_results = True
                text = json.dumps(entry, separators=(",", ":"))
                self._unsaved.append(_checked(name + text.encode()))

        return Log(map(json.loads, self._earlier(name)), add)

    def freeze(self) -> None:
        """For a run that from now on does what an unbroken one would not."""
        self._is_frozen = True

    def close(self, *, remove: bool = False) -> bool:
        """Says whether a record is left."""
        self._closing.set()
        if self._saver:
            self._saver.join()
        if not self._file:
            return False
        if self._saver and not remove:
            self._save()
        file, self._file = self._file, None
        try:
            file.close()
        except OSError as error:
            self._give_up(error)
        if remove:
            self.path.unlink(missing_ok=True)
        return not remove

    def _heading_in(self, line: bytes) -> Heading:
        import json

        try:
            keys = json.loads(line)
            if keys["format"] == _FORMAT and keys["version"] != _VERSION:
                raise InputError(
                    f"{self.path} has version {keys['version']} of its format, which this "
                    "release of Redouble cannot read"
                )
            heading = Heading(keys["release"], keys["seed"], dict(keys["settings"]))
            if keys["format"] == _FORMAT and isinstance(heading.seed, int | None):
                return heading
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(f"{self.path} is not the record of a run, or is damaged. Move it away")

    def _earlier(self, name: bytes) -> Iterator[bytes]:
        if not self._earlier_bytes:
            return
        with self.path.open("rb") as file:
            place = len(file.readline())
            while place < self._earlier_bytes and (line := file.readline()):
                place += len(line)
                if line.startswith(name, 9):
                    yield line[9 + len(name) :]

    def _start_saving(self, delay: float) -> None:
        def save_often() -> None:
            seconds = delay
            while not self._closing.wait(seconds):
                self._save()
                seconds = _SAVE_SECONDS

        self._saver = threading.Thread(target=save_often, daemon=True)
        self._saver.start()

    def _save(self) -> None:
        if not (lines := [self._unsaved.popleft() for _ in range(len(self._unsaved))]):
            return
        try:
            if not self._file:
                self._file = open(self.path, "xb", opener=_for_the_owner)  # noqa: SIM115
                _lock(self._file)
            self._file.write(b"".join(lines))
            self._file.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        """The run itself can still succeed. After a gap, later results would be misplaced."""
        self._is_frozen = True
        self._closing.set()
        self._unsaved = deque(maxlen=0)
        warn(f"cannot write {self.path}: {error.strerror}. The rest of the run is not recorded")


def _for_the_owner(path: str, flags: int) -> int:
    """The record holds the seed."""
    return os.open(path, flags, 0o600)


def _checked(text: bytes) -> bytes:
    return b"%08x %b\n" % (zlib.crc32(text), text)


def _lock(file: BinaryIO) -> bool:
    """False if another process holds it. Where there are no such locks, true."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


class RunIdentity(NamedTuple):
    """All that decides a run's results, and so must be the same in the run that resumes it.

    `settings` are compared as they are, and `texts`, such as scripts, by their digests. Both are
    by the name that a user knows. A `seed` that was not given yields to the checkpoint's.
    """

    outputs: Sequence[str]
    input_path: str | None
    settings: Mapping[str, str]
    texts: Callable[[], Mapping[str, str]] = dict
    seed: int | None = None
    is_seed_given: bool = False


class Resumption:
    """The checkpoint and seed that a run is to use. Set `is_cut_short` if it ends early without
    an error."""

    def __init__(self, checkpoint: Checkpoint | None, seed: int | None) -> None:
        self.checkpoint, self.seed, self.is_cut_short = checkpoint, seed, False


@contextmanager
def checkpointing(
    run: RunIdentity, *, resume: bool, tell: Callable[[str], None]
) -> Iterator[Resumption]:
    """Keeps a checkpoint of a run that writes a file, and removes it if the run finishes."""
    files = [Path(name) for name in run.outputs if name != "-" and not is_stream(Path(name))]
    if resume:
        _check_resumable(files, run.input_path)
    if not files:
        yield Resumption(None, run.seed)
        return

    paths = [Path(f"{file}{SUFFIX}") for file in files]
    # Not `Path.exists`, which raises if a name is too long.
    found = next(filter(os.path.exists, paths), None)
    checkpoint = Checkpoint(found or paths[0])
    try:
        earlier = checkpoint.read_heading() if found else None
    except InputError as error:
        checkpoint.close()
        if resume:
            raise
        tell(f"warning: this run keeps no record, so it cannot be resumed: {error}")
        yield Resumption(None, run.seed)
        return
    try:
        if earlier and not resume:
            _set_aside(checkpoint, tell)
            checkpoint, earlier = Checkpoint(paths[0]), None
        if resume and not earlier:
            _check_unwritten(files)
            tell("There is no unfinished run to resume, so this one starts from the beginning.")
        is_repeatable, heading = _is_repeatable(run.input_path), _heading_of(run)
        if earlier:
            _check_same(earlier, heading, run.is_seed_given)
            checkpoint.carry_on()
            tell(f"Resuming from {checkpoint.path}.")
        elif is_repeatable:
            checkpoint.begin(heading, at_once=resume)
    except BaseException:
        checkpoint.close()
        raise
    for file in files if resume else ():
        remove_drafts(file)
    resumption = Resumption(checkpoint if is_repeatable else None, (earlier or heading).seed)
    is_finished = False
    try:
        yield resumption
        is_finished = not resumption.is_cut_short
    finally:
        if checkpoint.close(remove=is_finished or not (earlier or checkpoint.has_results)):
            tell(f"The work so far is kept in {checkpoint.path}. Add --resume to carry on.")


def _is_repeatable(input_path: str | None) -> bool:
    return input_path is None or (input_path != "-" and os.path.isfile(input_path))  # noqa: PTH113


def _check_resumable(files: list[Path], input_path: str | None) -> None:
    if not files:
        raise InputError("--resume is for a run that writes to a file: give -o FILE")
    if input_path and not _is_repeatable(input_path):
        if input_path != "-" and not os.path.exists(input_path):  # noqa: PTH110
            raise InputError(f"cannot read {input_path}: there is no such file")
        raise InputError("--resume needs its deals in a file, since a pipe cannot be read again")


def _set_aside(checkpoint: Checkpoint, tell: Callable[[str], None]) -> None:
    """Repeating a command must go on working, but must not cost a day's solving by a slip."""
    names = (Path(f"{checkpoint.path}.{number}") for number in count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    checkpoint.close()
    checkpoint.path.rename(aside)
    tell(
        f"warning: starting afresh. An unfinished run is now kept in {aside}. To carry on with "
        f"that instead, rename it to {checkpoint.path} and add --resume"
    )


def _check_unwritten(files: list[Path]) -> None:
    if existing := next(filter(os.path.exists, files), None):
        raise InputError(
            f"there is no unfinished run to resume, and {existing} exists, so the run may "
            "have finished. Leave out --resume to write it afresh"
        )


def _check_same(earlier: Heading, now: Heading, is_seed_given: bool) -> None:
    """Another release may carry on, since the results are checked against the deals."""
    names = {**earlier.settings, **now.settings}
    changed = [name for name in names if earlier.settings.get(name) != now.settings.get(name)]
    if is_seed_given and now.seed != earlier.seed:
        changed.append("--seed")
    if changed:
        raise InputError(
            f"cannot resume: this run differs from the unfinished one in {', '.join(changed)}. "
            "Repeat that command, or leave out --resume to start afresh"
        )


def _heading_of(run: RunIdentity) -> Heading:
    digests = {name: _digest(ascii(text).encode()) for name, text in run.texts().items()}
    if path := run.input_path:
        digests["the input"] = _identity(path) if _is_repeatable(path) else "a pipe"
    return Heading(__version__, run.seed, {**run.settings, **digests})


def _identity(path: str) -> str:
    try:
        with Path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            is_large = status.st_size > _MOST_BYTES_HASHED
            rest = f"{status.st_size} {status.st_mtime_ns}" if is_large else ""
            return _digest(file.read(_MOST_BYTES_HASHED) + rest.encode())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _digest(content: bytes) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()
