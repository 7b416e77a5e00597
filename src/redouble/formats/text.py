"""Turns the bytes of users' files into text, and into lines that know where they came from.

`decode` takes a whole file, such as a script. `decoded_blocks` takes a stream of any length.
"""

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
_LIKE_UTF8 = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
_NOT_ASCII = bytes(range(0x80, 0x100))
# A PBN file's header may name a code page to take the place of Windows-1252.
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
    """A file's text. `encoding` writes its characters back as the same bytes, or is UTF-8."""

    text: str
    encoding: str


def decode(data: bytes, name: str) -> Decoded:
    """UTF-8, UTF-16 or Windows-1252, with any byte-order mark dropped and lines ending in \\n."""
    wide = _wide_encoding(data)
    text, encoding = _decoded(data, name, [wide] if wide else ["utf-8", "cp1252", "latin-1"])
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), "utf-8" if wide else encoding)


def _decoded(data: bytes, name: str, encodings: list[str]) -> Decoded:
    if data.isascii() and "utf-8" in encodings:
        # Most input ends here, and does not wait for the library's import.
        return Decoded(data.decode(), "utf-8")
    from charset_normalizer import from_bytes

    # With an empty sample the library takes the first encoding that fits every byte. Judging
    # by how much a sample looks like prose, it misreads scripts: "# 1♠" becomes "# 1â™ ".
    match = from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        cp_isolation=encodings,
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise MalformedError(f"{name} is not text, or is damaged")
    return Decoded(str(match), match.encoding.replace("_", "-"))


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if it is either. A stream cannot be cut into pieces until that is known."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for first, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if head[first::2].count(0) > len(head) / 4:
            return encoding
    return None


def is_binary(head: bytes) -> bool:
    """Text has next to no control characters, in any encoding."""
    wide = _wide_encoding(head := head[:_BYTES_TO_JUDGE])
    text = head.decode(wide or "latin-1", "replace")
    # The zeros among narrow characters may be those of a part in UTF-16.
    controls = len(_CONTROL.findall(text)) + (text.count("\0") if wide else 0)
    return controls > max(3, len(text) / 30)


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
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in _decoded_pieces(iter(chunks), name):
        whole, end, last = newlines.decode(piece).rpartition("\n")
        if end:
            text, rest = _plain(rest + whole + end), ""
            yield FileLine(name, number, text)
            number += text.count("\n")
        rest += last
        if break_in and (cut := break_in(rest)):
            yield FileLine(name, number, _plain(rest[:cut] + "\n"))
            rest = rest[cut:]
        if len(rest) > _LONGEST_LINE:
            raise FileLine(name, number, "").error(
                f"this is too long for a line of text: the limit is {_LONGEST_LINE:,} characters"
            )
    if rest := rest + newlines.decode("", final=True):
        yield FileLine(name, number, _plain(rest.removesuffix("\n") + "\n"))


def _decoded_pieces(chunks: Iterator[bytes], name: str) -> Iterator[str]:
    head = next(chunks, b"")
    wide = _wide_encoding(head)
    chunks = _of_one_width(chain([head], chunks), name, is_wide=bool(wide))
    if wide:
        try:
            yield from codecs.iterdecode(chunks, wide)
        except UnicodeError:
            raise MalformedError(f"{name} is not text, or is damaged") from None
        return
    declared = _DECLARED.search(head[:1000])
    encodings = ["utf-8", declared[1].decode() if declared else "cp1252", "latin-1"]
    for data in _whole_characters(chunks):
        text, encoding = _decoded(data, name, encodings)
        if encoding == "latin-1" or (encoding != "utf-8" and _LIKE_UTF8.search(data)):
            # Files that were joined have some lines in one encoding and some in another.
            lines = data.splitlines(keepends=True)
            text = "".join([_decoded(line, name, encodings).text for line in lines])
        yield text


def _whole_characters(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only after ASCII, since any other byte may be part of a character."""
    held = b""
    for chunk in chunks:
        whole = chunk.rstrip(_NOT_ASCII)
        if whole or len(held) > _LONGEST_LINE:
            yield held + whole
            held = b""
        held += chunk[len(whole) :]
    yield held


def _of_one_width(chunks: Iterable[bytes], name: str, *, is_wide: bool) -> Iterator[bytes]:
    """A part of the other width would decode as a meaningless title, and its boards be lost."""
    tail = b""
    for chunk in chunks:
        if _has_narrow_text(tail + chunk) if is_wide else _has_wide_text(tail + chunk):
            raise MalformedError(
                f"{name} is partly in UTF-16 and partly not, as when files are joined: "
                "save its parts in one encoding"
            )
        tail = chunk[-_LONGEST_RUN:]
        yield chunk


def _has_wide_text(data: bytes) -> bool:
    return b"\0" in data and bool(_WIDE_RUN.search(data))


def _has_narrow_text(data: bytes) -> bool:
    # A row of symbols from one block of Unicode has the same byte at every second place.
    return any(
        min(len(set(run[::2])), len(set(run[1::2]))) > 7 for run in _NARROW_RUN.findall(data)
    )


def _plain(text: str) -> str:
    # Files that were joined have byte-order marks inside, and Control-Z ends a file from DOS.
    return text.replace("\ufeff", "").replace("\xa0", " ").replace("\x1a", "")
