"""Text files as people save them."""

import codecs
import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from redouble.bridge.errors import InputError, MalformedError

_LONGEST_LINE = 10_000_000
_LONGEST_MESSAGE = 400
_DECLARED = re.compile(
    rb"%\s*Content-type:.*charset=\"?((?:iso-?8859-(?!1\b)|windows-|cp|koi8|gb|big5|shift|euc)[\w-]*)",
    re.IGNORECASE,
)
# As long as a deal, in one byte a character and in two.
_NARROW_RUN = re.compile(rb"[\n\r -~]{52,}")
_WIDE_RUN = re.compile(rb"(?:[ -~]\0){52}")
_LONGEST_RUN = 104
# But not white space, DOS's suit symbols and end of file, or the start of a colour.
_CONTROL = re.compile("[\x01\x02\x07\x08\x0e-\x19\x1c-\x1f\ufffd]")
_BYTES_TO_JUDGE = 4096
_UNDECODED = re.compile("[\udc80-\udcff]")


def warn(message: str) -> None:
    """The commands show it on standard error, and a Python program may filter it."""
    logging.getLogger("redouble").warning("warning: %s", message)


class FileLine(NamedTuple):
    """A line, or a part of one, that knows where it came from."""

    file: str
    number: int
    text: str

    @property
    def quoted(self) -> str:
        text = self.text.strip()
        return repr(text if len(text) <= 80 else text[:77] + "...")

    def error(self, cause: str) -> MalformedError:
        return MalformedError(self.located(cause))

    def warn(self, message: object) -> None:
        warn(self.located(message))

    def located(self, message: object) -> str:
        """A message that quotes a huge text loses its middle."""
        if len(text := str(message)) > _LONGEST_MESSAGE:
            text = f"{text[: _LONGEST_MESSAGE // 4]}...{text[-_LONGEST_MESSAGE // 2 :]}"
        return f"{self.file}, line {self.number}: {text}"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts this place on the errors that the block raises."""
        try:
            yield
        except InputError as error:
            raise type(error)(self.located(error)) from None


class Decoded(NamedTuple):
    """`encoding` writes the text's characters back as the same bytes, or is UTF-8."""

    text: str
    encoding: str


def decode(data: bytes, name: str) -> Decoded:
    """UTF-8, UTF-16 or Windows-1252, with any byte-order mark dropped and lines ending in \\n."""
    if wide := _wide_encoding(data):
        try:
            return Decoded(_tidied(data.decode(wide)), "utf-8")
        except UnicodeDecodeError as error:
            raise MalformedError(
                f"{name} is not text, or is damaged at byte {error.start}"
            ) from None
    return _from_bytes(data)


def _from_bytes(data: bytes, declared: str = "cp1252") -> Decoded:
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", declared, "cp1252"):
        try:
            return Decoded(_tidied(data.decode(encoding)), encoding)
        except (UnicodeDecodeError, LookupError):
            continue
    return Decoded(_tidied(data.decode("latin-1")), "latin-1")


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for first, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if data[first::2].count(0) > len(data) / 4:
            return encoding
    return None


def is_binary(head: bytes) -> bool:
    """Text has next to no control characters, in any encoding."""
    wide = _wide_encoding(head := head[:_BYTES_TO_JUDGE])
    text = head.decode(wide or "latin-1", "replace")
    # The zeros among narrow characters may be those of a part in UTF-16.
    controls = len(_CONTROL.findall(text)) + (text.count("\0") if wide else 0)
    return controls > max(3, len(text) / 30)


def _tidied(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decoded_lines(chunks: Iterable[bytes], name: str) -> Iterator[FileLine]:
    """The lines of a stream in any of `decode`'s encodings, each as soon as it has arrived."""
    return lines_of(decoded_blocks(chunks, name))


def lines_of(blocks: Iterable[FileLine]) -> Iterator[FileLine]:
    for file, first, text in blocks:
        for number, line in enumerate(text[:-1].split("\n"), first):
            yield FileLine(file, number, line)


def decoded_blocks(
    chunks: Iterable[bytes], name: str, break_in: Callable[[str], int] | None = None
) -> Iterator[FileLine]:
    """The same, many whole lines at a time. Every line ends in \\n.

    `break_in` gives a place where an unfinished line may be broken, or 0.
    """
    number, rest = 1, ""
    chunks = iter(chunks)
    head = next(chunks, b"")
    declared = found[1].decode() if (found := _DECLARED.search(head[:1000])) else "cp1252"
    for piece in _decoded_pieces(chain([head], chunks), name):
        whole, end, last = piece.rpartition("\n")
        if end:
            text, rest = _plain(rest + whole + end, declared), ""
            yield FileLine(name, number, text)
            number += text.count("\n")
        rest += last
        if break_in and (cut := break_in(rest)):
            yield FileLine(name, number, _plain(rest[:cut] + "\n", declared))
            rest = rest[cut:]
        if len(rest) > _LONGEST_LINE:
            raise FileLine(name, number, "").error(
                f"this is too long for a line of text: the limit is {_LONGEST_LINE:,} characters"
            )
    if rest:
        yield FileLine(name, number, _plain(rest + "\n", declared))


def _decoded_pieces(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    decoder, wide, tail = None, None, b""
    try:
        for chunk in chunks:
            if decoder is None:
                wide = _wide_encoding(chunk)
                make = codecs.getincrementaldecoder(wide or "utf-8")
                characters = make("strict" if wide else "surrogateescape")
                decoder = io.IncrementalNewlineDecoder(characters, translate=True)
            if _has_other_width(tail + chunk, is_wide=bool(wide)):
                raise MalformedError(
                    f"{name} is partly in UTF-16 and partly not, as when files are joined: "
                    "save its parts in one encoding"
                )
            tail = chunk[-_LONGEST_RUN:]
            yield decoder.decode(chunk)
        if decoder:
            yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise MalformedError(f"{name} is not text, or is damaged") from None


def _has_other_width(data: bytes, *, is_wide: bool) -> bool:
    """Such text would decode as a meaningless title, and its boards would be lost."""
    if not is_wide:
        return b"\0" in data and bool(_WIDE_RUN.search(data))
    # A row of symbols from one block of Unicode has the same byte at every second place.
    return any(
        min(len(set(run[::2])), len(set(run[1::2]))) > 7 for run in _NARROW_RUN.findall(data)
    )


def _plain(text: str, declared: str) -> str:
    # Files that were joined have mixed encodings, and byte-order marks inside.
    if not text.isascii():
        if _UNDECODED.search(text):
            lines = text.encode(errors="surrogateescape").split(b"\n")
            text = "\n".join(_from_bytes(line, declared).text for line in lines)
        text = text.replace("\ufeff", "").replace("\xa0", " ")
    # Control-Z ends a file from DOS.
    return text.replace("\x1a", "")
