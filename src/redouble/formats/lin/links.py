"""Finds hand-viewer links in text, and gives the LIN that each stands for. None is ever opened."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from redouble.formats.lin.commands import LINK, Command, Splitter, has_key
from redouble.formats.text import FileLine

_BEFORE_PAGE = re.compile(r"""(?P<href>href=)?(?P<quote>["'])?[\w:/.-]*+\Z""", re.IGNORECASE)
_ADDED_TO = re.compile(r"""(?<==)["']\s*\+""")
# From the text of a link to its address, in Markdown and in plain e-mail.
_TO_ITS_TARGET = re.compile(r"(?:\]\(|\s*<)[\w:/.-]*")
_ANCHORS_EDGE = re.compile(r"</?a\b", re.IGNORECASE)
_LONGEST_ADDRESS = 100
_CLOSING_QUOTES = {'"': re.compile('"'), "'": re.compile(r"'(?![\w%|])")}
_WORD = re.compile(r'[^\s"<>]*')
# A link that was never encoded has spaces. These show that it is still going on.
_COMMAND = re.compile(r"(?<=[|=])(?:pn|md|ah|sv|mb|an|pc|mc|nt|at|pg)\|[^|]*+\|", re.IGNORECASE)
_PARAMETER = re.compile(r"&(?:amp;)*(?=\w+=)")
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_AUCTION_PIECE = re.compile(r"\(([^()]*)\)|\{\+?([^{}]*)\}|(.[^({]*)", re.DOTALL)
_WIDE_ESCAPE = re.compile("%u([0-9a-fA-F]{4})|%([0-9a-fA-F]{2})")
_DEALERS = {"s": "1", "w": "2", "n": "3", "e": "4"}
_ELSEWHERE = ("linurl", "myhand", "linlocal")
_OF_THE_DEAL = frozenset(("lin", "s", "w", "n", "e"))
# The last four only say how the deal is shown.
_KNOWN = _OF_THE_DEAL | {*"dvbapci", "sn", "wn", "nn", "en", "k", "pc", "bbo", "tbt"}

_QUOTING = "> \t"
_CLOSED = re.compile(r'["<>]|\]\(|\s\|(?!\w)')
_ENCODED = re.compile(r"%(?:7C|2C|20)|&(?:amp;)?(?:\w\w?|lin|bbo|tbt)=", re.IGNORECASE)
_RUN_OF_CARDS = re.compile(r"[0-9shdctjqka,]{12}", re.IGNORECASE)
_ENDS_IN_A_BAR = re.compile(r"(?<!\s)\|[>).]*+\s*+\Z")
_HAS_DEAL = re.compile(r"[|=]md\|", re.IGNORECASE)
_SPELLED_OUT = re.compile(r"(?:^|[&;])[nesw]=", re.IGNORECASE)
_OPENS_A_BOARD = re.compile(r"(?:qx|vg|pn|mn)\||(?:\w\w\|[^|]*+\|)*md\|", re.IGNORECASE)
_IN_A_NOTE = re.compile(r"\|(?:an|nt|at)\|[^|]++\Z", re.IGNORECASE)
_CARDS_OR_CALLS = re.compile(r"(?:[0-9shdctjqka]++|[1-7shdcnprx!]++)[>).]*", re.IGNORECASE)
# The most of a line's end that is needed to know a mark that the break has cut, as in "&amp;lin=".
_SEAM = 8


class _Found(NamedTuple):
    link: dict[str, str]
    query: str
    start: int
    end: int
    is_an_href: bool


def links_in(text: str) -> list[dict[str, str]]:
    """The parameters of each, still encoded."""
    links: list[dict[str, str]] = []
    last = None
    for found in _found_in(text):
        if last and _is_the_same_anchor(text, last, found):
            links[-1] = links[-1] if has_deal(links[-1]) else found.link
            last = last._replace(end=found.end)
        else:
            links.append(found.link)
            last = found
    return links


def _found_in(text: str) -> Iterator[_Found]:
    pages = list(LINK.finditer(text))
    for page, following in zip_longest(pages, pages[1:]):
        before = _BEFORE_PAGE.search(text[max(page.start() - _LONGEST_ADDRESS, 0) : page.start()])
        assert before
        rest = text[page.end() : following.start() if following else None]
        if page["popup"]:
            query = rest.partition(page["popup"] + ")")[0]
            link = {"lin": query.replace("&amp;", "&").replace("\\'", "'")}
        elif page["short"]:
            query = _query(rest, before["quote"] or "")
            link = {"linurl": query}
        elif page["nested"]:
            query = _query(rest, before["quote"] or "").partition("&")[0]
            link = _parameters(unquote(query))
        else:
            query = _query(rest, before["quote"] or "")
            link = _parameters(query.replace("&amp;", "&"))
        # A page's own script may put a link together.
        if not _ADDED_TO.match(rest, len(query)):
            yield _Found(link, query, page.start(), page.end() + len(query), bool(before["href"]))


def _is_the_same_anchor(text: str, first: _Found, second: _Found) -> bool:
    """An anchor may have its link again as its text, or a script that shows the deal it names."""
    between = text[first.end : second.start]
    if _TO_ITS_TARGET.fullmatch(between):
        return first.link == second.link
    if not (first.is_an_href or second.is_an_href) or _ANCHORS_EDGE.search(between):
        return False
    if ">" not in between and has_deal(first.link) != has_deal(second.link):
        return True
    shown = second.query.replace("&amp;", "&").rstrip(".…")
    return first.is_an_href and (
        first.link == second.link or first.query.replace("&amp;", "&").startswith(shown)
    )


def _query(rest: str, quote: str) -> str:
    if quote and (closing := _CLOSING_QUOTES[quote].search(rest)):
        return rest[: closing.start()]
    end = _word_end(rest, 0)
    if "|" in rest[:end]:
        ends = (match.end() for match in _COMMAND.finditer(rest))
        end = _word_end(rest, max(end, *ends, 0))
    else:
        marks = [match.end() for match in _PARAMETER.finditer(rest)]
        end = _word_end(rest, max([end, *marks]))
        for bracket in _BRACKETS.finditer(rest):
            if bracket.start() < end <= bracket.end():
                end = _word_end(rest, bracket.end())
    query = rest[:end].partition("](")[0].rstrip(".,;:]*")
    is_in_brackets = query.endswith(")") and query.count(")") > query.count("(")
    return query[:-1] if is_in_brackets else query


def _word_end(text: str, start: int) -> int:
    word = _WORD.match(text, start)
    assert word
    return word.end()


def _parameters(query: str) -> dict[str, str]:
    """The viewer takes the first of two with one name."""
    parameters: dict[str, str] = {}
    for parameter in _PARAMETER.split(re.sub(r"#[\w-]*\Z", "", query).rstrip("&")):
        name, _, value = parameter.partition("=")
        parameters.setdefault(name.lower(), value)
    return parameters


def has_deal(link: dict[str, str]) -> bool:
    return not _OF_THE_DEAL.isdisjoint(link)


def board_number(link: dict[str, str]) -> int | None:
    text = link.get("b", "")
    return int(text) if text.isdecimal() and len(text) <= 18 else None


def unknown_parameters(link: dict[str, str]) -> set[str]:
    return link.keys() - _KNOWN


def link_commands(link: dict[str, str], line: FileLine) -> list[Command]:
    if not has_deal(link):
        if any(name in link for name in _ELSEWHERE):
            raise line.error(
                "this link only says where BBO keeps the deal, and Redouble opens no links: "
                "save the deal as a LIN file"
            )
        raise line.error("this hand-viewer link has no deal")
    if "lin" not in link:
        values = {name: _decoded(value) for name, value in link.items()}
        return [(key, value, line) for key, value in _spelled_out(values, line)]
    lin = link["lin"]
    # The viewer keeps a plus, as in "5+ cards", but some programs encode spaces so.
    if "Board+" in lin:
        lin = lin.replace("+", " ")
    splitter = Splitter()
    commands = [*splitter.commands(line._replace(text=_decoded(lin))), *splitter.close()]
    if not any(key == "md" for key, _, _ in commands):
        raise line.error("this hand-viewer link has no deal (md|)")
    return commands


def _spelled_out(values: dict[str, str], line: FileLine) -> Iterator[tuple[str, str]]:
    auction, dealer = values.get("a", ""), values.get("d", "")[:1].lower()
    if dealer and dealer not in _DEALERS:
        raise line.error(f"the dealer is n, e, s or w, not {values['d'][:40]!r}")
    if (number := values.get("b", "")) and not (number.isascii() and number.isdigit()):
        line.warn(f"{number[:40]!r} is not a board's number, and is kept as a comment")
    # North deals in the viewer, whatever the board's number.
    digit = _DEALERS[dealer or "n"]
    yield "md", digit + ",".join(values.get(seat, "") for seat in "swne")
    yield "pn", ",".join(values.get(f"{seat}n", "").replace(",", "%COMMA%") for seat in "swne")
    if "v" in values:
        yield "sv", values.get("v", "")
    yield "ah" if number.isdigit() else "nt", number
    yield "nt", values.get("i", "")
    if auction.startswith("-"):
        yield "dt", f"P{auction[1:]}"
    for key, text in (("mb", "" if auction.startswith("-") else auction), ("pc", values.get("p"))):
        for note, comment, entries in _AUCTION_PIECE.findall(text or ""):
            if entries:
                yield key, entries
            elif note or comment:
                yield "an" if note and key == "mb" else "nt", note or comment
    if "c" in values:
        yield "mc", values["c"]


def _decoded(value: str) -> str:
    """As the viewer does it: UTF-8, or else JavaScript's older escapes."""
    try:
        if "%u" not in value:
            return unquote(value, errors="strict")
    except UnicodeDecodeError:
        pass
    halves = _WIDE_ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), value)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Wrapped:
    """The lines of a link so far."""

    def __init__(self, text: str) -> None:
        *_, start = LINK.finditer(text)
        self.pieces = [text[: start.end()]]
        self._widths = [0, len(text)]
        self._seam = self._last = ""
        # Only a link that was never encoded has bars, and its notes may have spaces.
        self._is_raw = self._is_lin = self._is_spelled_out = self._has_deal = False
        self._take(text[start.end() :])

    @property
    def reaches_the_lines_end(self) -> bool:
        if _CLOSED.search(self._last):
            return False
        return self._is_raw or self._is_in_brackets or " " not in self._last.rstrip()

    @property
    def _is_in_brackets(self) -> bool:
        return sum(map(self._last.count, "({")) > sum(map(self._last.count, ")}"))

    def goes_on_with(self, piece: str) -> bool:
        word, seam = "".join(piece.split(maxsplit=1)[:1]), self._seam
        if not word or "://" in word or LINK.search(piece):
            return False
        if self._has_deal and _OPENS_A_BOARD.match(piece):
            return False
        if any(mark.end() > len(seam) for mark in _ENCODED.finditer(seam + word)):
            return True
        if "|" in piece:
            may_be_raw = self._is_raw or not (self._is_spelled_out or "%" in self._last)
            shows_lin = has_key(piece) or has_key(seam[-3:] + piece) or _ENDS_IN_A_BAR.search(piece)
            return may_be_raw and bool(shows_lin)
        return word == piece.rstrip() and not word.isdigit() and bool(_RUN_OF_CARDS.match(word))

    def may_go_on_with(self, piece: str) -> bool:
        """LIN ends in a bar, so its last line is never in doubt."""
        if self._is_lin or len(piece.split()) != 1 or "://" in piece or "|" in piece:
            return False
        is_full = 0 < self._widths[0] <= self._widths[1]
        is_open = self._is_in_brackets or self._seam.endswith(("=", "&", "%"))
        return is_full or is_open or bool(_CARDS_OR_CALLS.fullmatch(piece.rstrip()))

    def add(self, piece: str, width: int) -> None:
        # Lines of unequal widths were broken at a space, which is lost.
        is_at_a_space = self._widths[1] not in (self._widths[0], width)
        self.pieces[-1] = self.pieces[-1].rstrip()
        if is_at_a_space and self._is_raw and _IN_A_NOTE.search(self._last):
            self.pieces.append(" ")
        self._widths = [self._widths[1], width]
        self._take(piece)

    def _take(self, piece: str) -> None:
        self.pieces.append(piece)
        text = self._seam + piece
        self._is_raw |= "|" in piece
        self._is_lin |= "lin=" in text
        self._is_spelled_out |= bool(_SPELLED_OUT.search(text))
        self._has_deal |= bool(_HAS_DEAL.search(text))
        self._last, self._seam = piece, text.rstrip()[-_SEAM:]


def unwrapped(first: FileLine, lines: Iterator[FileLine]) -> tuple[FileLine, FileLine | None]:
    """`first` has a link. Gives it with the rest of that link, and the line after them.

    A line is joined only if it shows that it is part of a link. One that may be is warned of.
    """
    line = next(lines, None)
    if line is None or not line.text or LINK.search(line.text):
        return first, line
    link = _Wrapped(first.text)
    while line and link.reaches_the_lines_end:
        piece = line.text.lstrip(_QUOTING)
        if not link.goes_on_with(piece):
            if link.may_go_on_with(piece):
                line.warn(f"{line.quoted} is not read. If it ends the link above, join it to that")
            break
        link.add(piece, len(line.text))
        line = next(lines, None)
    return first._replace(text="".join(link.pieces)), line
