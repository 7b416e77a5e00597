"""What the sheets draw: a board's frame, a hand, a hand record, and words for calls and cards."""

from collections.abc import Iterator
from functools import lru_cache

from redouble.bridge.auctions import BIDS, PASS
from redouble.bridge.boards import WHO_IS_VULNERABLE, Board, Vulnerability
from redouble.bridge.cards import (
    HAND_SIZE,
    RANKS,
    SEATS,
    SUIT_SYMBOLS,
    Card,
    Seat,
    holding_in,
    holding_text,
)
from redouble.bridge.par import ParContract, par
from redouble.bridge.scoring import BOOK, Contract, Strain
from redouble.bridge.tables import TrickTable
from redouble.formats.handouts.drawing import (
    BLACK,
    GREY,
    RED,
    TINT,
    WHITE,
    Box,
    Mark,
    Panel,
    Shape,
    Text,
    rule,
)
from redouble.formats.handouts.typesetting import Typesetter

BIDDING_ORDER = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
STRAIN_SIGNS = (*SUIT_SYMBOLS, "NT")
BAND = 15
PADDING = 5
# Where text starts in a panel.
INSET = PADDING + 3
# Panels that stand three abreast are under this width.
NARROW = 200
BAND_BASELINE = 11
# A suit's symbol and the space after it, as a share of the type's size.
SYMBOL_ROOM = 1.05
# A suit that would be squeezed further takes two lines.
_NARROWEST_SUIT = 0.66

# By seat, from the middle.
_DIRECTIONS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_JACKS = 0x0200_0200_0200_0200


def frame(width: float, height: float) -> list[Mark]:
    return [
        Box(0.3, 0.3, width - 0.6, BAND - 0.3).shape(fill=TINT),
        Box(0.3, 0.3, width - 0.6, height - 0.6).shape(stroke=GREY),
    ]


def board_frame(setter: Typesetter, board: Board, width: float, height: float) -> list[Mark]:
    """With the number, dealer and vulnerability."""
    is_wide = width >= NARROW
    dealer = board.dealer.label if is_wide else board.dealer.letter
    vulnerable = "vulnerable" if is_wide else "vul"
    words = f"Dealer {dealer} · {WHO_IS_VULNERABLE[board.vulnerability]} {vulnerable}"
    name = Text(PADDING, BAND_BASELINE, f"Board {board.number}", 10.5, bold=True)
    terms = Text(width - PADDING, BAND_BASELINE, words, 9, anchor=1)
    room = width - 3 * PADDING
    name = setter.fitted(name, room * 0.58)
    return [*frame(width, height), name, setter.fitted(terms, room - setter.width(name))]


def hand(setter: Typesetter, cards: int, box: Box, size: float) -> list[Mark]:
    """A line for each suit, and two for one that is very long. An unknown hand is blank."""
    if not cards:
        return []
    room = box.width - SYMBOL_ROOM * size
    lines = []
    for suit, symbol in enumerate(SUIT_SYMBOLS):
        ranks = _ranks(holding_in(cards, suit))
        if setter.width(Text(0, 0, ranks, size, tight=True)) * _NARROWEST_SUIT <= room:
            lines.append((symbol, ranks))
        else:
            each = ranks.split()
            half = (len(each) + 1) // 2
            lines += [(symbol, " ".join(each[:half])), ("", " ".join(each[half:]))]
    step = box.height / len(lines)
    left, size = box.x + SYMBOL_ROOM * size, min(size, step * 0.95)
    marks: list[Mark] = []
    for place, (symbol, ranks) in enumerate(lines):
        y = box.y + step * (place + 0.5) + size * 0.34
        if symbol:
            marks.append(Text(box.x + size * 0.42, y, symbol, size, anchor=0.5))
        line = Text(left, y, ranks, size, tight=True)
        marks.append(line if setter.width(line) <= room else line._replace(width=room))
    return marks


def contract_words(contract: Contract) -> str:
    doubles = "X" * (contract.doubling // 2)
    return f"{contract.level}{STRAIN_SIGNS[contract.strain.trump]}{doubles}"


def call_words(call: str) -> str:
    return contract_words(BIDS[call]) if call in BIDS else "Pass" if call == PASS else call


def card_words(card: Card) -> str:
    return SUIT_SYMBOLS[card.suit] + RANKS[card.rank - 2].replace("T", "10")


@lru_cache(maxsize=1 << 13)
def _ranks(holding: int) -> str:
    return " ".join(holding_text(holding)).replace("T", "10") or "—"


def record(
    setter: Typesetter, board: Board, width: float, height: float, caption: str, has_table: bool
) -> Panel:
    """Four hands around a compass, and in the corners what goes with them."""
    table = board.tricks if has_table else None
    top, is_narrow = BAND + 2.5, width < NARROW
    tier = (height - top - 3) / 3
    size = min(tier / 4 * 0.9, width / 17, 12 if has_table else 13.5)
    side = min(tier - 14, width / 5.7)
    # Where the hands start. North and South make way for the corners on their right.
    west = PADDING if is_narrow else 11
    middle = (width - side) / 2 - (2 if is_narrow else 22 if has_table else 8)
    east = (width + side) / 2 + (5 if is_narrow else 12)
    corner = Box(width * 0.66, top + 1, width * 0.34 - PADDING, tier - 4)
    reach = (corner.x - 5 if table else width - PADDING) - middle
    boxes = {
        Seat.NORTH: Box(middle, top, reach, tier),
        Seat.WEST: Box(west, top + tier, (width - side) / 2 - 6 - west, tier),
        Seat.EAST: Box(east, top + tier, width - PADDING - east, tier),
        Seat.SOUTH: Box(middle, top + 2 * tier, reach, tier),
    }
    marks = board_frame(setter, board, width, height)
    if caption:
        marks += setter.in_box(caption, 9, corner._replace(x=PADDING, width=middle - PADDING - 6))
    for seat, box in boxes.items():
        marks += hand(setter, board.deal.hands[seat], box, size)
    marks += _compass(width / 2, top + 1.5 * tier, side, board.vulnerability)
    marks += _points(board, west + 22, top + 2.55 * tier)
    if table:
        marks += _table(table, Box(corner.x, height - tier + 1, corner.width + 3, tier - 3))
        marks += _par(setter, board, table, corner)
    return Panel(width, height, marks)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def score_words(north_south: int) -> str:
    """For the side that gains."""
    return f"{'N-S' if north_south > 0 else 'E-W'} +{abs(north_south)}"


@lru_cache(maxsize=64)
def _compass(x: float, y: float, side: float, vulnerability: Vulnerability) -> tuple[Mark, ...]:
    """A vulnerable seat is white on red, which also shows in black-and-white print."""
    half, size = side / 2, side * 0.235
    shapes: list[Mark] = []
    letters: list[Mark] = []
    for seat, (across, down) in zip(SEATS, _DIRECTIONS, strict=True):
        is_vulnerable = vulnerability.includes(seat)
        ends = [
            (x + half * (across + way * down), y + half * (down + way * across)) for way in (-1, 1)
        ]
        if is_vulnerable:
            shapes.append(Shape(((x, y), *ends), RED, WHITE))
        colour = WHITE if is_vulnerable else BLACK
        at_x, at_y = x + across * side * 0.32, y + down * side * 0.33 + size * 0.36
        letters.append(Text(at_x, at_y, seat.letter, size, True, colour, anchor=0.5))
    return (*shapes, Box(x - half, y - half, side, side).shape(stroke=BLACK), *letters)


def _points(board: Board, x: float, y: float) -> Iterator[Mark]:
    yield Text(x, y + 2.2, "HCP", 6, colour=GREY, anchor=0.5)
    for cards, (across, down) in zip(board.deal.hands, _DIRECTIONS, strict=True):
        points = sum((1 + up) * (cards & _JACKS << up).bit_count() for up in range(4))
        if cards:
            yield Text(x + 16 * across, y + 11.5 * down + 3.2, str(points), 9, anchor=0.5)


def _table(table: TrickTable, box: Box) -> Iterator[Mark]:
    """Tricks by declarer and strain. Those that make a contract are bold."""
    across, down = box.width / 6, box.height / 5
    size = min(down * 0.86, across / 1.72)
    columns = [box.right - across * (4.6 - place) for place in range(5)]
    y = box.y + down / 2 + size * 0.33
    yield box.shape(fill=TINT)
    yield rule(box.x, box.y + down, box.right, box.y + down)
    yield rule(box.x, box.y + 3 * down, box.right, box.y + 3 * down)
    for x, strain in zip(columns, Strain, strict=True):
        yield Text(x, y, STRAIN_SIGNS[strain.trump], size, anchor=0.5)
    for seat in (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST):
        y += down
        yield Text(box.x + across * 0.45, y + 0.3, seat.letter, size, anchor=0.5)
        for x, strain in zip(columns, Strain, strict=True):
            tricks = table.entries[4 * strain.trump + seat]
            makes = tricks is not None and tricks > BOOK and table.deal_size == HAND_SIZE
            text = "?" if tricks is None else str(tricks)
            yield Text(x, y + 0.3, text, size, makes, anchor=0.5)


def _par(setter: Typesetter, board: Board, table: TrickTable, box: Box) -> list[Text]:
    if None in table.entries or table.deal_size != HAND_SIZE:
        return []
    best = par(table, board.dealer, board.vulnerability)
    lines = [f"Par {score_words(best.score) if best.score else 0}"]
    lines += [_par_contract(each) for each in best.contracts] or ["Passed out"]
    step = min(11, box.height / len(lines))
    return [
        setter.fitted(
            Text(box.right, box.y + step * (place + 0.8), line, step * 0.82, not place, anchor=1),
            box.width,
        )
        for place, line in enumerate(lines)
    ]


def _par_contract(each: ParContract) -> str:
    surplus = each.tricks - BOOK - each.contract.level
    seats = "-".join(seat.letter for seat in each.declarers)
    return f"{contract_words(each.contract)}{signed(surplus) if surplus else ''} by {seats}"
