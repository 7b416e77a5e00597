"""What the readers of all formats share, such as how much to keep of a faulty auction or play."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from redouble.bridge.auctions import Auction, Call, IllegalCallError, Outcome
from redouble.bridge.boards import DUPLICATE_CYCLE, Board, Numbering
from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.positions import Position, recorded_position
from redouble.bridge.wording import counted

# A reader yields an error in a damaged board's place, and goes on with the next board, which keeps
# its place in the numbering. It raises one only if it cannot go on.
Items: TypeAlias = Iterator[Board | InputError]

# Characters of text that a board may take from earlier ones. Every output repeats them.
MOST_INHERITED = 10_000
NO_CONTRACT = "cards are played, but there is no contract or no declarer"


def on_board(error: InputError, number: int | str) -> InputError:
    """Players know a damaged board by its number, and not by its line."""
    return type(error)(f"{error} (board {number})")


class Detail(IntEnum):
    """How much is wanted of each board. A reader may give more, but warns of no more."""

    # With number, dealer, vulnerability and stored tricks.
    DEAL = 0
    # Also the auction, the contract and the play.
    PLAY = 1
    # Also what follows the last board, so a board may wait until the next is read.
    ALL = 2


class ReadContext(NamedTuple):
    """What a reader is told of its job.

    `name` is the file's, for messages. `numbering` gives a board what the file does not.
    Without `partial`, a board of one or two hands counts as damaged.
    """

    name: str
    numbering: Numbering = DUPLICATE_CYCLE
    detail: Detail = Detail.ALL
    partial: bool = False


def legal_auction(calls: Iterable[str], dealer: Seat) -> tuple[Auction, str]:
    """The auction of the legal calls, and what is wrong with the next, if there is one."""
    auction = Auction(dealer)
    try:
        auction.extend(calls)
    except IllegalCallError as error:
        return auction, str(error)
    return auction, ""


def closing_passes(calls: Sequence[str]) -> list[Call]:
    """What "all pass" stands for after these calls."""
    auction, _ = legal_auction(calls, Seat.NORTH)
    count = len(auction.calls)
    auction.all_pass()
    return list(auction.calls[count:])


def legal_play(cards: Sequence[Card], deal: Deal, bid: Outcome) -> tuple[Position | None, str]:
    """The position after the legal cards, and what is wrong with the next, if there is one."""
    if bid.contract is None or bid.declarer is None:
        return None, NO_CONTRACT if cards else ""
    position = recorded_position(deal, bid.contract.strain, bid.declarer.after())
    try:
        return position.play(cards), ""
    except IllegalError as error:
        cause = str(error)
    for card in cards:
        if card not in position.legal_cards():
            break
        position = position.play(card)
    return position, cause


def what_is_kept(cause: str, number: int, count: int, noun: str) -> str:
    return f"{cause}; board {number} keeps the {counted(count, noun)} before it"
