"""The opening lead of a recorded board as a question, and how the leads of many boards fared."""

from collections.abc import Iterable
from dataclasses import dataclass

from redouble.analysis.answers import LeadRanking
from redouble.analysis.situations import Situation
from redouble.bridge.boards import Board, auction_of, is_passed_out
from redouble.bridge.cards import HAND_SIZE


@dataclass(frozen=True, kw_only=True)
class BoardLead:
    """A board with the `ranking` of its opening leads, or else the `reason` why it has none."""

    board: Board
    ranking: LeadRanking | None = None
    reason: str = ""


def objection_to(board: Board) -> str:
    """Why the board poses no lead problem, if it does not."""
    if is_passed_out(board):
        return "it is passed out"
    if not board.auction:
        return "no auction is recorded"
    auction = auction_of(board)
    if not auction.has_ended and board.contract is None:
        return "its auction is unfinished"
    auction.all_pass()
    contract, declarer = auction.outcome
    if declarer is None or contract != board.contract or board.declarer not in (None, declarer):
        return "its auction does not end in the contract and declarer that are recorded"
    leader = declarer.after()
    if leader not in board.deal.known_seats or board.deal.size != HAND_SIZE:
        return f"{leader.label} is on lead, and that hand is not recorded in full"
    return ""


def leaders_situation(board: Board) -> Situation:
    """All that the opening leader knew, and no other hand. There is no objection to the board."""
    auction = auction_of(board)
    auction.all_pass()
    assert auction.declarer is not None
    return Situation(
        board.deal[auction.declarer.after()],
        auction.calls,
        dealer=board.dealer,
        vulnerability=board.vulnerability,
        notes=board.annotations.notes_on_calls(),
    )


class LeadSummary:
    """How the leads made at the table ranked, over the results that are added.

    Of the `boards` that were ranked, `played` have a recorded lead. That came `first`, or was
    `close` and not ruled out, or was `out`. `cost` is the mean of their costs.
    """

    def __init__(self, results: Iterable[BoardLead] = ()) -> None:
        self.boards = self.skipped = self.first = self.close = self.out = 0
        self._costs = 0.0
        for result in results:
            self.add(result)

    def add(self, result: BoardLead) -> None:
        if result.ranking is None:
            self.skipped += 1
            return
        self.boards += 1
        if played := result.ranking.played:
            self._costs += played.cost
            self.first += played.place == 1
            self.out += played.place > 1 and played.out
            self.close += played.place > 1 and not played.out

    @property
    def played(self) -> int:
        return self.first + self.close + self.out

    @property
    def cost(self) -> float:
        return self._costs / max(self.played, 1)
