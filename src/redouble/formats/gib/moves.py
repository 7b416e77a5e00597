"""The calls and cards of a GIB hand record. A card has its suit first, so `2h` is a bid."""

import re
from collections.abc import Sequence
from itertools import takewhile

from redouble.bridge.auctions import CALL_SPELLINGS
from redouble.bridge.boards import Board, result_of_play, unchecked_replace
from redouble.bridge.cards import WHOLE_PACK, cards_in, plain
from redouble.formats.legal_parts import legal_calls, legal_play, what_is_kept
from redouble.formats.text import FileLine

# The longest auction, and the whole pack.
MOST_MOVES = 319 + 52

_CARDS = {
    name: card
    for card in cards_in(WHOLE_PACK)
    for name in (str(card), str(card).replace("T", "10"))
}
# With slips, and with GIB's commands, such as z for a claim.
_LIKE_A_MOVE = re.compile(r"\+?(?:\d[A-Z]{1,2}|[SHDC]\w|[A-Z!=@])\W?")


def is_a_move(word: str) -> bool:
    name = plain(word)
    return name in CALL_SPELLINGS or name in _CARDS


def is_a_row_of_moves(text: str) -> bool:
    """Sound or damaged, but not a title."""
    words = plain(text).split()
    moves = [word for word in words if is_a_move(word) or _LIKE_A_MOVE.fullmatch(word)]
    return 2 * len(moves) > len(words)


def with_moves(board: Board, words: Sequence[FileLine]) -> Board:
    """Those before the first fault, of which it warns."""
    names = [plain(word.text) for word in words]
    calls = [CALL_SPELLINGS[name] for name in takewhile(CALL_SPELLINGS.__contains__, names)]
    auction, bid, cause = legal_calls(calls, board.dealer)
    rest = [] if cause else names[len(calls) :]
    cards = [_CARDS[name] for name in takewhile(_CARDS.__contains__, rest)]
    position, objection = legal_play(cards, board.deal, bid)
    play = position.played if position else ()
    if (kept := len(auction) + len(play)) < len(words):
        noun, count = ("card", len(play)) if position and not cause else ("call", len(auction))
        cause = cause or objection or f"{words[kept].quoted} is not a {noun}"
        words[kept].warn(what_is_kept(cause, board.number, count, noun))
    board = unchecked_replace(board, auction=auction, play=play, **bid._asdict())
    return unchecked_replace(board, result=result_of_play(board))
