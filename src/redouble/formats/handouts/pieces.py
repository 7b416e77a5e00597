"""What all kinds of sheet draw: a board's frame, a hand, and the words for calls and cards."""

from functools import lru_cache

from redouble.bridge.auctions import BIDS, PASS
from redouble.bridge.boards import WHO_IS_VULNERABLE, Board
from redouble.bridge.cards import RANKS, SUIT_SYMBOLS, Card, Seat, holding_in, holding_text
from redouble.bridge.scoring import Contract
from redouble.formats.handouts.drawing import GREY, TINT, Box, Mark, Text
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
