"""The record of an unfinished run: what it was asked, and the results that it has so far.

The format is described in docs/guide/clusters.md.
"""

import json
import os
import sys
import threading
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from redouble.bridge.errors import InputError
from redouble.formats.text import warn

SUFFIX = ".resume"
_FORMAT, _VERSION = "redouble-run", 1
# A run that is over sooner than this never touches the disk.
_SECONDS_UNRECORDED = 1.0
_SAVE_SECONDS = 0.25


class Heading(NamedTuple):
    release: str
    seed: int | None
    settings: dict[str, str]


class Log(NamedTuple):
    """One series of results. Read all the `earlier` ones before adding any."""

    earlier: Iterator[Any]
    add: Callable[[object], None]


class Checkpoint:
    """Either `begin` it, or `read_heading` and `carry_on`. A thread saves what is added."""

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
        self._uses[kind] += 1
        name = f"{kind}{self._uses[kind]} ".encode()

        def add(entry: object) -> None:
            if not self._is_frozen:
                self.has_results = True
                text = json.dumps(entry, separators=(",", ":"))
                self._unsaved.append(_checked(name + text.encode()))

        return Log(self._earlier(name), add)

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

    def _earlier(self, name: bytes) -> Iterator[Any]:
        if not self._earlier_bytes:
            return
        with self.path.open("rb") as file:
            place = len(file.readline())
            while place < self._earlier_bytes and (line := file.readline()):
                place += len(line)
                if line.startswith(name, 9):
                    yield json.loads(line[9 + len(name) :])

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
