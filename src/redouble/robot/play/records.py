"""What the robot makes of a board's record, and how new cards go into it."""

from collections.abc import Sequence
from dataclasses import replace

from redouble.bridge.auctions import closing_passes, is_over, outcome
from redouble.bridge.boards import Board, tag_text
from redouble.bridge.cards import HAND_SIZE, SEATS, Card
from redouble.bridge.views import controller
from redouble.formats.handouts.stories import says_passed_out
from redouble.robot.play.results import PlayedCard

ALL_CARDS = 4 * HAND_SIZE
PASSED_OUT = "it is passed out"
# Tags and sections that tell of the old play, or of what came of it.
_STALE = frozenset((
    "play", "play notes", "result",
    "score", "scoreimp", "scoremp", "scorepercentage", "scorerubber",
))  # fmt: skip
_PLAYERS = {"robot": "Redouble", "double-dummy": "Double dummy", "human": "Human"}


def is_unbid(board: Board) -> bool:
    """Whether bidding it would replace nothing, not even a record that could not be read."""
    rows = board.annotations.sections
    has_record = tag_text(board, "Contract") or rows.get("Auction") or rows.get("Play")
    return board.deal.size == HAND_SIZE and not (board.auction or board.contract or has_record)


def obstacle(board: Board) -> str:
    """Why it cannot be played, if it cannot."""
    if board.deal.size != HAND_SIZE:
        return "it is an ending, and the robot plays whole deals"
    if board.contract:
        return "it has no declarer" if board.declarer is None else ""
    if is_over(board.auction) or says_passed_out(board):
        return PASSED_OUT
    return "its auction is unfinished" if board.auction else "it has no contract"


def as_heard(board: Board) -> Board:
    """With its closing passes, or with no auction if that would not give its contract."""
    calls = (*board.auction, *closing_passes(board.auction))
    fits = outcome(calls, board.dealer) == (board.contract, board.declarer)
    return replace(board, auction=calls if fits else ())


def kept_cards(board: Board, keep: int | None, if_finished: int) -> tuple[Card, ...]:
    """Unless told otherwise, a play with no end and no result is a position to go on from."""
    if keep is None:
        is_finished = board.result is not None or len(board.play) >= ALL_CARDS - 4
        keep = if_finished if is_finished else ALL_CARDS
    return board.play[:keep]


def with_players(board: Board, cards: Sequence[PlayedCard]) -> Board:
    """A named seat is named for whoever chose its cards, so that nobody is credited with another's.
    The name that the board first had goes to a tag such as `RecordedNorth`."""
    assert board.declarer is not None
    tags = dict(board.tags)
    for seat in SEATS:
        sources = [each.source for each in cards if controller(each.seat, board.declarer) == seat]
        if name := tag_text(board, seat.label):
            players = " + ".join(dict.fromkeys(_PLAYERS.get(each, name) for each in sources))
            if players not in ("", name):
                tags.setdefault(f"Recorded{seat.label}", name)
                tags[seat.label] = players
    return replace(board, tags=tags)


def with_play(board: Board, cards: Sequence[Card], tricks: int) -> Board:
    """A card's notes stay as long as the play up to it is the same."""
    if (tuple(cards), tricks) == (board.play, board.result):
        return board
    old = board.annotations
    remarks = {
        place: remark
        for place, remark in old.cards.items()
        if board.play[: place + 1] == tuple(cards[: place + 1])
    }
    sections = {name: rows for name, rows in old.sections.items() if name.lower() not in _STALE}
    return replace(
        board,
        play=tuple(cards),
        result=tricks,
        tags={name: text for name, text in board.tags.items() if name.lower() not in _STALE},
        annotations=replace(old, cards=remarks, sections=sections),
    )
