"""How PBN spells tags and comments, so that any text stays text."""

import re
from collections.abc import Iterable, Iterator

MANDATORY_TAGS = (
    "Event", "Site", "Date", "Board", "West", "North", "East", "South",
    "Dealer", "Vulnerable", "Deal", "Scoring", "Declarer", "Contract", "Result",
)  # fmt: skip
MANDATORY = frozenset(MANDATORY_TAGS)
TABLE_TAGS = ("OptimumResultTable", "DoubleDummyTricks", "ExactTricks")
_KNOWN_TAGS = {
    name.lower(): name
    for name in (*MANDATORY_TAGS, *TABLE_TAGS, "Auction", "Play", "Note", "Description", "Room")
}
# `#` and `##text` stand for other games' values. As text, they get one more space in front.
LOOKS_INHERITED = re.compile(" *#(#.*)?")
# In braces, it looks as if their } had been forgotten.
TAG_IN_TEXT = re.compile(
    r'\[ *+(\w++(?=[ \t]*+"[^"\n]*+" *+\])|(?:Dealer|Vulnerable)(?= [\w-]++\]))'
)
_MOST_NAMES_KEPT = 1000
# Lines are at most 255 characters.
_LONGEST_TITLE = 230
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_CONTROL_IN_COMMENT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TO_ESCAPE = re.compile(r'[\\"]')
# In a note, \S is a suit. In a table's heading, \2R is a column's width.
_TO_ESCAPE_IN_CODES = re.compile(r'"|\\(?![SHDC0-9])')
_PIECE = re.compile(r'\{([^}]*)\}|;([^\n]*(?:\n;[^\n]*)*)|((?:[^{;"]+|"[^"\n]*"?)++)')
_ROW = re.compile(r'(?!%)(?:[^\[{;"]+|"[^"]*"?)++')


class _TagNames(dict[str, str]):
    """The export format's spelling of any name."""

    def __missing__(self, written: str) -> str:
        capital = written[0].upper() if written[0].isascii() else written[0]
        name = _KNOWN_TAGS.get(written.lower()) or capital + written[1:]
        if len(self) < _MOST_NAMES_KEPT:
            self[written] = name
        return name


TAG_NAMES = _TagNames()


def is_known_tag(name: str) -> bool:
    return name.lower() in _KNOWN_TAGS


def has_controls(text: str) -> bool:
    return bool(_CONTROL.search(text))


def tag_value(text: str, *, has_codes: bool = False) -> str:
    """Text as it may stand between a tag's quotes. Control characters become spaces."""
    escapes = _TO_ESCAPE_IN_CODES if has_codes else _TO_ESCAPE
    value = escapes.sub(r"\\\g<0>", _CONTROL.sub(" ", text))
    return " " + value if LOOKS_INHERITED.fullmatch(value) else value


def fitted_title(text: str) -> str:
    """On one line, and no longer than PBN allows."""
    title = " ".join(_CONTROL.sub(" ", text).split())[:_LONGEST_TITLE]
    while len(tag_value(title)) > _LONGEST_TITLE:
        title = title[:-1]
    return title


def comment_text(text: str) -> str:
    """Braces cannot hold a }, and around a tag they look like a slip. Such a comment takes
    the rest of its lines, and ends the last."""
    text = _CONTROL_IN_COMMENT.sub(" ", text)
    if "}" in text or TAG_IN_TEXT.search(text):
        return ";" + text.replace("\n", "\n;") + "\n"
    return "{" + text + "}"


def comment_lines(texts: Iterable[str]) -> list[str]:
    """An indent keeps a rest-of-line comment from reading as more of the one before."""
    spelled = [comment_text(text).removesuffix("\n") for text in texts]
    return [f"  {line}" if line[0] == ";" else line for line in spelled]


def is_row(text: str) -> bool:
    """Whether it would read back as a line of a section."""
    return bool(text.strip() and _ROW.fullmatch(text)) and not _CONTROL.search(text.expandtabs())


def pieces(trailer: str) -> Iterator[tuple[int, str, bool]]:
    """The text after a tag: each piece's offset, its text, and whether it is a comment."""
    for piece in _PIECE.finditer(trailer):
        text = piece[2].replace("\n;", "\n") if piece[2] else piece[piece.lastindex or 0]
        yield piece.start(), text, piece.lastindex != 3


def comments_and_rows(trailer: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    comments = []
    if "{" in trailer or ";" in trailer:
        found = list(pieces(trailer))
        comments = [text for _, text, is_comment in found if is_comment]
        trailer = " ".join(text for _, text, is_comment in found if not is_comment)
    return tuple(comments), tuple(filter(None, map(str.rstrip, trailer.split("\n"))))
