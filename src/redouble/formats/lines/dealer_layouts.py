"""Deals as Dealer prints them. Each function gives one text for each deal, unless it says."""

from collections.abc import Sequence

from redouble.bridge.boards import Numbering
from redouble.bridge.cards import Seat
from redouble.formats.holding_text import HAND, Hands, filled, from_north, holdings, spellings

ABREAST = 4
_COLUMN = 20
_PBN_BOARD = """[Board "%d"]
[West "-"]
[North "-"]
[East "-"]
[South "-"]
[Dealer "%s"]
[Vulnerable "%s"]
[Deal "%s"]
[Declarer "?"]
[Contract "?"]
[Result "?"]

"""


def labelled(hands: Hands, seats: Sequence[Seat], after_hand: str) -> list[str]:
    """Such as `n AK2.Q3.J8754.T92`."""
    return filled(
        "".join(f"{seat.letter.lower()} {HAND}{after_hand}" for seat in seats), hands, seats
    )


def side_by_side(hands: Hands, indent: str = "") -> list[str]:
    """A row's hands in columns, a suit to a line, and an empty line."""
    by_suit = holdings(hands).transpose(0, 2, 1)
    texts = spellings(" ", "- ", _COLUMN)[by_suit]
    texts[:, :, -1] = spellings(" ", "- ")[by_suit[:, :, -1]]
    template = (indent + "%s" * hands.shape[1] + "\n") * 4 + "\n"
    return [template % tuple(row) for row in texts.reshape(len(hands), -1).tolist()]


def four_hands(hands: Hands, first_board: int) -> list[str]:
    return [f"{board:4}.\n{text}" for board, text in enumerate(side_by_side(hands), first_board)]


def partnership(hands: Hands, first_board: int, left: Seat, right: Seat) -> list[str]:
    """DealerV2's `printside`."""
    names = f"{left.label:19}{right.label:5}"
    texts = side_by_side(hands[:, [left, right]], indent=" " * 5)
    return [f"{board:4}. {names}\n{text}" for board, text in enumerate(texts, first_board)]


def one_seat(rows: Hands, first_board: int) -> str:
    """One text for one seat's hands, which are by row and column."""
    if not rows.size:
        return ""
    width = rows.shape[1]
    heading = ("%4d." + " " * 15) * width + "\n"
    starts = range(first_board, first_board + rows.size, width)
    return "".join(
        heading % tuple(range(start, start + width)) + text
        for start, text in zip(starts, side_by_side(rows), strict=True)
    )


def pbn(hands: Hands, first_board: int, numbering: Numbering, opening_tags: str) -> list[str]:
    deals = from_north(hands)
    return [
        opening_tags
        + _PBN_BOARD
        % (board, numbering.dealer_on(board).letter, numbering.vulnerability_on(board).value, deal)
        for board, deal in enumerate(deals, first_board)
    ]
