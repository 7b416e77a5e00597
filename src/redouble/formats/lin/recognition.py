"""Tells LIN and hand-viewer links from other text. One file may have both."""

import re

from redouble.formats.lin.commands import LINK, PIECE_OF_A_LINK, starts_with_command
from redouble.formats.lines.hand_spotting import whole_deal
from redouble.formats.lines.reader import starts_line_deals

_SURELY_LIN = re.compile(r"\b(?:md\|[0-4S]|qx\|[oc][0-9]|pn\|[^|,]*+,|vg\|)", re.IGNORECASE)
_OPENS_LIN = re.compile(r"\s*+\|?(?:md|qx|pn|vg|mn|st|rh|ah|sv|nt|at|rs)\|")
# "#1" numbers a list.
is_a_comment = re.compile(r"\s*+(?:[%;]|#(?![0-9]))").match
_SUITS_BY_LETTER = re.compile(r"H[0-9TJQKA]*+D[0-9TJQKA]*+C", re.IGNORECASE)
_PBN_OR_JSON = re.compile(r'^[ \t]*+(?:\[ *\w+ *"|\{ *")', re.MULTILINE)


def starts_bbo(text: str) -> bool:
    if is_a_comment(text):
        return False
    if LINK.search(text) and not starts_with_command(text):
        from redouble.formats.lin.links import has_deal, links_in

        return any(map(has_deal, links_in(text)))
    return bool(_OPENS_LIN.match(text) or _SURELY_LIN.search(text))


def may_start_bbo(text: str) -> bool:
    """A damaged board, or a link that may be no more than the title of a file in another format."""
    return _is_a_doubtful_link(text) or _is_damaged_hands(text)


def goes_on_as_bbo(text: str) -> bool:
    """The first line may start BBO's formats, and the next that has a deal decides."""
    if _PBN_OR_JSON.search(text):
        return False
    first, *others = text.split("\n")
    is_a_link = _is_a_doubtful_link(first)
    for line in others:
        if starts_bbo(line) or (is_a_link and _is_a_doubtful_link(line)):
            return True
        if starts_line_deals(line) and not may_start_bbo(line):
            return False
    return is_a_link


def _is_a_doubtful_link(text: str) -> bool:
    return has_link(text) or (not is_a_comment(text) and bool(PIECE_OF_A_LINK.search(text)))


def _is_damaged_hands(text: str) -> bool:
    return bool(_SUITS_BY_LETTER.search(text)) and starts_line_deals(text) and not whole_deal(text)


def has_link(text: str) -> bool:
    """After `#` it may be in a Markdown heading."""
    return bool(LINK.search(text)) and not text.lstrip().startswith(("%", ";"))
