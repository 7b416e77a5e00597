"""The bidder: calls, auctions, explanations, and auctions as conditions."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from redouble.api.arguments import run_settings, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.spelling import Wording
from redouble.api.conditions.values import Condition
from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import MalformedError
from redouble.bridge.hands import Hand
from redouble.conditions.logic import all_of
from redouble.generator.stream import DealSpec
from redouble.robot.bidding.book import AuctionState, SystemPair
from redouble.robot.bidding.decisions import bid_board, decide
from redouble.robot.bidding.inference.conditions import inferences
from redouble.robot.bidding.inference.explanation import Explanation, explain
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, Candidate, Judge, Scoring
from redouble.robot.bidding.system import System, load_system

__all__ = ["Bidder", "Candidate", "Decision"]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """`book` is the call that the rules give. `candidates` are those simulated, best first."""

    call: str
    meaning: str
    book: str
    candidates: tuple[Candidate, ...]


class Bidder:
    """Bids for all four seats by a file of rules, or else by the bundled 2/1 system.

    `east_west` gives that side a system of its own. `samples` is the most deals that one call may
    simulate: 0 keeps to the book. `scoring` is imps, matchpoints or total.
    """

    def __init__(
        self,
        system: str | os.PathLike[str] | None = None,
        *,
        east_west: str | os.PathLike[str] | None = None,
        samples: int = DEFAULT_SAMPLES,
        scoring: str = "imps",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        seed, threads, _ = run_settings(whole("seed", seed, None), threads, 1)
        samples, form = whole("samples", samples, 0), _scoring(scoring)
        self._judge = Judge(samples, form, seed, threads) if samples else None
        ours = _loaded(system)
        self._table = SystemPair(ours, ours if east_west is None else _loaded(east_west))
        self._systems = self._table

    def call(
        self,
        hand: Hand | str,
        auction: str | Iterable[str] = (),
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
    ) -> Decision:
        """For the hand whose turn it is after those calls."""
        verdict = decide(self._turn(auction, dealer, vulnerability), Hand.parse(hand), self._judge)
        call, meaning, book = verdict.choice.call, verdict.choice.meaning, verdict.book.call
        return Decision(call=call, meaning=meaning, book=book, candidates=verdict.candidates)

    def bid(self, board: Board | Deal | str) -> Board:
        """With a new auction and its meanings as notes, and without the old play or result.

        On a board of one or two hands, the unknown seats make their recorded calls or pass.
        """
        board = board if isinstance(board, Board) else Board(board)
        return bid_board(self._table, board, self._judge)

    def explain(
        self,
        auction: str | Iterable[str],
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
    ) -> list[Explanation]:
        """What each call means, and what its seat has shown so far."""
        return explain(self._turn(auction, dealer, vulnerability))

    def condition(
        self,
        auction: str | Iterable[str],
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
    ) -> Condition:
        """That the book's auction starts with these calls. One that it never makes is read
        loosely, with a warning."""
        turn = self._turn(auction, dealer, vulnerability)
        calls = inferences(turn)
        warn([call.warning for call in calls if call.warning])
        wording = Wording(f"<{' '.join(turn.calls) or 'no calls'}, from {turn.dealer.label}>")
        return Condition(DealSpec(all_of(call.condition for call in calls)), wording)

    def _turn(
        self, auction: str | Iterable[str], dealer: Seat | str, vulnerability: Vulnerability | str
    ) -> AuctionState:
        calls = parse_calls(auction)
        return self._table.state(Seat.parse(dealer), Vulnerability.parse(vulnerability), calls)


def _scoring(name: str) -> Scoring:
    try:
        return Scoring(str(name).lower())
    except ValueError:
        raise MalformedError(f"scoring is imps, matchpoints or total, not {name!r:.80}") from None


def _loaded(path: str | os.PathLike[str] | None) -> System:
    system = load_system(path if path is None or isinstance(path, str) else Path(path))
    own_files = [file for file in system.files if not file.is_bundled]
    warn(list(dict.fromkeys(w for file in own_files for s in file.sources for w in s.warnings)))
    return system
