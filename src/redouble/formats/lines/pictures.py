"""Reads back the deals that `diagrams` and `dealer_layouts.four_hands` draw."""

import re
from itertools import product

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, RANKS, SUIT_SYMBOLS, Seat, Suit
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.formats.lines.barred import holds_a_barred_hand
from redouble.formats.lines.hand_spotting import PBN_TAG, holds_a_hand
from redouble.formats.lines.stream import Damaged, Finds, Found, LineStream
from redouble.formats.text import FileLine

_DIAGRAM_HEADING = re.compile(r"\s*Board (\d{1,18})\s+[♠S] [-2-9TJQKA1]")
_COLUMNS_HEADING = re.compile(r"\s*(\d{1,18})\.\s*$")
_DIAGRAM_CAPTION = re.compile(
    r"\s*(?:(?:North|East|South|West) deals\s+[♥H]|(?:None|N-S|E-W|Both) vulnerable\s+[♦D])"
    " [-2-9TJQKA1]"
)
_ONLY_RANKS = re.compile(r"[-\s0-9TJQKA]{25,200}")
_BETWEEN_COLUMNS = re.compile(r"\s{2,}|\t")
_CARDS = r"-|(?:10|[2-9TJQKA])(?: (?:10|[2-9TJQKA]))*"
_SUITS = [
    re.compile(rf"(?<!\S)[{symbol}{suit.letter}] ({_CARDS})(?!\S)")
    for suit, symbol in zip(Suit, SUIT_SYMBOLS, strict=True)
]
_CARDS_THAT_FILL_A_COLUMN = 10
_DIAGRAM_ROWS, _COLUMN_ROWS = 12, 4


def starts_a_picture(text: str) -> bool:
    """Or what is left of one that has lost its heading."""
    return _is_a_heading(text) or bool(_DIAGRAM_CAPTION.match(text)) or _is_a_whole_suit(text)


def picture_finds(first: FileLine, lines: LineStream) -> Finds:
    """Nothing for one suit alone, since hands of several deals may share it out by chance."""
    is_diagram = bool(_DIAGRAM_HEADING.match(first.text) or _DIAGRAM_CAPTION.match(first.text))
    size = _DIAGRAM_ROWS if is_diagram else 1 + _COLUMN_ROWS
    try:
        if heading := _DIAGRAM_HEADING.match(first.text):
            found = _diagram(_rows(first, lines, size), int(heading[1]))
        elif (heading := _COLUMNS_HEADING.match(first.text)) and not _heads_another_layout(lines):
            found = _columns(_rows(first, lines, size), int(heading[1]))
        elif is_diagram or ((second := lines.peek(1)) and _is_a_whole_suit(second.text)):
            raise first.error(f"{first.quoted} is part of a deal that has no board number above it")
        else:
            lines.take()
            return
    except InputError as error:
        yield Damaged(error, int(heading[1])) if heading else error
        _skip_rows(lines, size)
    else:
        lines.take(size)
        yield found


def _heads_another_layout(lines: LineStream) -> bool:
    """Then its number is only a title."""
    row = lines.peek(1)
    return row is not None and (
        ("." in row.text and holds_a_hand(row.text)) or holds_a_barred_hand(row.text)
    )


def _is_a_heading(text: str) -> bool:
    return bool(_DIAGRAM_HEADING.match(text) or _COLUMNS_HEADING.match(text))


def _is_a_whole_suit(text: str) -> bool:
    if not _ONLY_RANKS.fullmatch(text) or len(_BETWEEN_COLUMNS.split(text.strip())) not in (3, 4):
        return False
    return sorted(text.replace("10", "T").replace("-", "").split()) == sorted(RANKS)


def _rows(first: FileLine, lines: LineStream, count: int) -> list[FileLine]:
    rows = [first]
    while len(rows) < count:
        if (row := lines.peek(len(rows))) is None:
            raise first.error("the input ends inside the deal that starts here")
        if _is_a_heading(row.text):
            raise first.error(f"the deal that starts here is cut short by line {row.number}")
        rows.append(row)
    return rows


def _skip_rows(lines: LineStream, size: int) -> None:
    lines.take()
    for _ in range(size - 1):
        if (row := lines.peek()) is None:
            return
        if _is_a_heading(row.text) or PBN_TAG.match(row.text) or holds_a_hand(row.text):
            return
        lines.take()


def _diagram(rows: list[FileLine], number: int) -> Found:
    holdings = []
    for place, row in enumerate(rows):
        found = _SUITS[place % 4].findall(row.text)
        if len(found) != (2 if place // 4 == 1 else 1):
            raise row.error(f"{row.quoted} is not a diagram's line of {Suit(place % 4).label}")
        holdings.append(found)
    north, (west, east), south = (
        list(zip(*holdings[start : start + 4], strict=True)) for start in (0, 4, 8)
    )
    with rows[1].blamed():
        dealer = Seat.parse(rows[1].text.split()[0])
    with rows[2].blamed():
        vulnerability = Vulnerability.parse(rows[2].text.split()[0])
    deal = _deal(rows[0], [*north, east, *south, west])
    return Found("diagram", deal, number, dealer, vulnerability)


def _columns(rows: list[FileLine], number: int) -> Found:
    """North, East, South and West side by side, a suit to a line."""
    readings = [list(zip(*suits, strict=True)) for suits in product(*map(_ways_to_part, rows[1:]))]
    hands = next(filter(_is_full_deal, readings), readings[0])
    return Found("columns", _deal(rows[0], hands), number)


def _ways_to_part(row: FileLine) -> list[list[str]]:
    """A long suit runs into the next column, and only the sizes of the hands tell where it ends."""
    holdings = _BETWEEN_COLUMNS.split(row.text.strip())
    if len(holdings) == 4:
        return [holdings]
    may_run_on = len(holdings) == 3 and len(row.text.split()) <= HAND_SIZE + 3
    ways = [
        [*holdings[:place], " ".join(cards[:cut]), " ".join(cards[cut:]), *holdings[place + 1 :]]
        for place, cards in enumerate(map(str.split, holdings) if may_run_on else ())
        for cut in range(_CARDS_THAT_FILL_A_COLUMN, min(len(cards), HAND_SIZE + 1))
    ]
    if not ways:
        raise row.error(f"{row.quoted} is not one suit of four hands, in columns")
    return ways


def _is_full_deal(hands: list[tuple[str, ...]]) -> bool:
    return all(len(" ".join(hand).replace("-", "").split()) == HAND_SIZE for hand in hands)


def _deal(first: FileLine, hands: list[tuple[str, ...]]) -> Deal:
    with first.blamed():
        return Deal.parse(" ".join(".".join(hand).replace(" ", "") for hand in hands))
