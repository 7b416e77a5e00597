"""Text files as people save them."""

import codecs
from typing import NamedTuple

from redouble.bridge.errors import MalformedError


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
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", "cp1252"):
        try:
            return Decoded(_tidied(data.decode(encoding)), encoding)
        except UnicodeDecodeError:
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


def _tidied(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
