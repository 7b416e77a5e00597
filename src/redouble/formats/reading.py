"""What the readers of all formats share."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from redouble.bridge.boards import DUPLICATE_CYCLE, Board, Numbering
from redouble.bridge.errors import InputError

# A reader yields an error in a damaged board's place, and goes on with the next board, which keeps
# its place in the numbering. It raises one only if it cannot go on.
Items: TypeAlias = Iterator[Board | InputError]

# Characters of text that a board may take from earlier ones. Every output repeats them.
MOST_INHERITED = 10_000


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
    """`name` is the file's, for messages. `numbering` gives a board what the file does not.
    Without `partial`, a board of one or two hands counts as damaged."""

    name: str
    numbering: Numbering = DUPLICATE_CYCLE
    detail: Detail = Detail.ALL
    partial: bool = False
