"""Tells LIN and hand-viewer links from other text. One file may have both."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from redouble.bridge.errors import InputError
from redouble.formats.lin.commands import Splitter, starts_with_command
from redouble.formats.lin.link_spotting import LINK, PIECE_OF_A_LINK
from redouble.formats.lines.hand_spotting import holds_a_hand, whole_deal
from redouble.formats.lines.reader import starts_line_deals
from redouble.formats.reading import Detail, Items, ReadContext
from redouble.formats.text import FileLine

if TYPE_CHECKING:
    from redouble.formats.lin.reader import LinReader

_SURELY_LIN = re.compile(r"\b(?:md\|[0-4S]|qx\|[oc][0-9]|pn\|[^|,]*+,|vg\|)", re.IGNORECASE)
_OPENS_LIN = re.compile(r"\s*+\|?(?:md|qx|pn|vg|mn|st|rh|ah|sv|nt|at|rs)\|")
# "#1" numbers a list.
_COMMENT = re.compile(r"\s*+(?:[%;]|#(?![0-9]))")
_SUITS_BY_LETTER = re.compile(r"H[0-9TJQKA]*+D[0-9TJQKA]*+C", re.IGNORECASE)
_PBN_OR_JSON = re.compile(r'^[ \t]*+(?:\[ *\w+ *"|\{ *")', re.MULTILINE)
_MOST_PARAMETERS_NAMED = 20


def starts_bbo(text: str) -> bool:
    if _COMMENT.match(text):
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
    return _has_link(text) or (not _COMMENT.match(text) and bool(PIECE_OF_A_LINK.search(text)))


def _is_damaged_hands(text: str) -> bool:
    return bool(_SUITS_BY_LETTER.search(text)) and starts_line_deals(text) and not whole_deal(text)


def _has_link(text: str) -> bool:
    """After `#` it may be in a Markdown heading."""
    return bool(LINK.search(text)) and not text.lstrip().startswith(("%", ";"))


def bbo_items(lines: Iterator[FileLine], reading: ReadContext) -> Items:
    # Only now, so that other formats do not wait for them.
    from redouble.formats.lin.reader import LinReader
    from redouble.formats.lin.wrapped_links import unwrapped

    splitter, reader, named = Splitter(), LinReader(reading), set[str]()
    line = next(lines, None)
    while line is not None:
        text = line.text
        if splitter.is_in_text or starts_with_command(text):
            yield from reader.items(splitter.commands(line))
        elif _has_link(text):
            yield from reader.items(splitter.close())
            yield from reader.finish()
            whole, line = unwrapped(line, lines)
            yield from _link_items(whole, reader, reading, named)
            continue
        elif _COMMENT.match(text):
            pass
        elif splitter.takes(text):
            yield from reader.items(splitter.commands(line))
        elif holds_a_hand(text) or PIECE_OF_A_LINK.search(text):
            yield from reader.damaged(line.error(f"{line.quoted} is neither LIN nor a whole link"))
        line = next(lines, None)
    yield from reader.items(splitter.close())
    yield from reader.finish()


def _link_items(
    line: FileLine, reader: "LinReader", reading: ReadContext, named: set[str]
) -> Items:
    from redouble.formats.lin.links import board_number, link_commands, links_in, unknown_parameters

    for link in links_in(line.text):
        try:
            yield from reader.items(link_commands(link, line))
        except InputError as error:
            yield from reader.damaged(error, board_number(link))
            continue
        yield from reader.finish()
        if reading.detail is Detail.ALL:
            _tell_unknown(unknown_parameters(link), named, line)


def _tell_unknown(names: set[str], named: set[str], line: FileLine) -> None:
    for name in sorted(names - named)[: _MOST_PARAMETERS_NAMED - len(named)]:
        named.add(name)
        line.warn(f"the link's parameter {name[:40]!r} is not read, here or later")
