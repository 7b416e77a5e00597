"""Writes PBN 2.1's export format."""

from redouble.bridge.boards import Numbering
from redouble.bridge.cards import Seat
from redouble.formats.holding_text import HAND, Hands, filled

# Lines are at most 255 characters.
_LONGEST_VALUE = 230
_BOARD = """
[Event "%s"]
[Site ""]
[Date ""]
[Board "%d"]
[West ""]
[North ""]
[East ""]
[South ""]
[Dealer "%s"]
[Vulnerable "%s"]
[Deal "%s:%s"]
[Scoring ""]
[Declarer ""]
[Contract ""]
[Result ""]
"""


def header(comment: str) -> str:
    return f"% PBN 2.1\n% EXPORT\n%Content-type: text/x-pbn; charset=UTF-8\n% {comment}"


def tag_value(text: str) -> str:
    """Text as it may stand between a tag's quotes."""
    value = ""
    for character in " ".join("".join(c if c.isprintable() else " " for c in text).split()):
        escaped = "\\" + character if character in '\\"' else character
        if len(value) + len(escaped) > _LONGEST_VALUE:
            break
        value += escaped
    # A leading # would mean "as on the previous board".
    return " " + value if value.startswith("#") else value


def boards(hands: Hands, first_board: int, numbering: Numbering, event: str) -> list[str]:
    """Each starts with a line break: after another board, that makes the empty line between."""
    by_seat = [filled(HAND, hands, [seat]) for seat in Seat]
    event = tag_value(event)
    texts = []
    for board, deal in enumerate(zip(*by_seat, strict=True), start=first_board):
        dealer = numbering.dealer_on(board)
        letter, vulnerable = dealer.letter, numbering.vulnerability_on(board).value
        from_dealer = " ".join(deal[dealer:] + deal[:dealer])
        texts.append(_BOARD % (event, board, letter, vulnerable, letter, from_dealer))
    return texts
