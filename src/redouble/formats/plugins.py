"""Formats that other packages add, through the entry-point group `redouble.formats`."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, BinaryIO

from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError, MalformedError, RedoubleError
from redouble.formats.reading import Items, ReadContext
from redouble.formats.spool import Spool
from redouble.formats.text import warn
from redouble.formats.writing import MakeWriter, Style, Writer

_GROUP = "redouble.formats"


class Format:
    """The base of a file format that another package adds.

    Override `recognises` and `read`, or `extensions` and `write`, or all four.

    `holds` names the parts of a board that `write` keeps, so that users hear what it drops.
    """

    extensions: Collection[str] = ()
    holds: Collection[str] = ()

    def recognises(self, head: bytes) -> bool:
        """Whether a file that starts so is in this format."""
        return False

    def read(self, stream: BinaryIO) -> Iterable[Board | InputError]:
        """Yield an error in a damaged board's place, or raise it if nothing more can be read."""
        raise NotImplementedError

    def write(self, boards: Iterable[Board], stream: BinaryIO) -> None:
        raise NotImplementedError


@cache
def _installed() -> dict[str, Format]:
    from importlib.metadata import entry_points

    formats = {}
    for entry in sorted(entry_points(group=_GROUP), key=lambda entry: entry.name):
        try:
            formats[entry.name] = _checked(entry.load()())
        except Exception as error:
            warn(f"the format '{entry.name}' from {entry.value} cannot be loaded: {error!r}")
    return formats


def _checked(plugin: object) -> Format:
    if not isinstance(plugin, Format):
        raise TypeError("it is not a subclass of redouble.Format")
    if isinstance(plugin.extensions, str) or isinstance(plugin.holds, str):
        raise TypeError("its extensions and holds are lists of text")
    return plugin


@contextmanager
def _blamed(name: str) -> Iterator[None]:
    """Users need to know whose fault it is."""
    try:
        yield
    except (RedoubleError, OSError, MemoryError):
        raise
    except Exception as error:
        raise RedoubleError(
            f"the format '{name}', of another package, failed: {error!r}"
        ) from error


def plugin_writers() -> Iterator[tuple[str, tuple[str, ...], MakeWriter]]:
    """The name, extensions and writer of each format that can be written."""
    for name, plugin in _installed().items():
        if type(plugin).write is not Format.write:
            extensions = tuple("." + each.lower().lstrip(".") for each in plugin.extensions)
            yield name, extensions, partial(_Writer, name, plugin)


class _Writer(Writer):
    """Boards are pushed to a writer, but a plugin pulls them."""

    def __init__(self, name: str, plugin: Format, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._name, self._plugin, self._boards = name, plugin, Spool()
        self.holds = frozenset(plugin.holds)

    def write(self, board: Board) -> None:
        self._boards.add(board)

    def finish(self) -> None:
        # A text wrapper closes the stream under it when it goes.
        with _blamed(self._name), io.BufferedWriter(_Lent(self.out)) as stream:
            self._plugin.write(iter(self._boards), stream)

    def close(self) -> None:
        self._boards.close()


class _Lent(io.RawIOBase):
    def __init__(self, out: BinaryIO) -> None:
        self._out = out

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._out.write(data)


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = iter(chunks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or next(self._chunks, b"")
        size = min(len(data), len(buffer))
        buffer[:size], self._rest = data[:size], data[size:]
        return size


def plugin_items(head: bytes, chunks: Iterable[bytes], reading: ReadContext) -> Items | None:
    """`chunks` are the whole file."""
    for name, plugin in _installed().items():
        try:
            is_known = plugin.recognises(head)
        except Exception as error:
            warn(f"the format '{name}' failed to look at {reading.name}: {error!r}")
            continue
        if is_known:
            return _items(name, plugin, io.BufferedReader(_Joined(chunks)), reading.name)
    return None


def _items(name: str, plugin: Format, stream: BinaryIO, file: str) -> Items:
    def located(error: InputError) -> InputError:
        return MalformedError(f"{file}: {error}")

    with _blamed(name):
        try:
            for item in plugin.read(stream):
                if not isinstance(item, Board | InputError):
                    raise TypeError(f"read yielded a {type(item).__name__}, not a Board")
                yield item if isinstance(item, Board) else located(item)
        except InputError as error:
            raise located(error) from None
