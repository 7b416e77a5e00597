"""The bidder: calls, auctions, explanations, and auctions as conditions."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from redouble.api.arguments import reporting, thread_count, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.spelling import Wording
from redouble.api.conditions.values import Condition
from redouble.bridge.auctions import Auction, parse_calls
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import MalformedError
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Scoring
from redouble.conditions.logic import all_of
from redouble.generator.stream import DealSpec
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress
from redouble.robot.bidding.convention_card import ConventionCard, convention_card
from redouble.robot.bidding.inference.conditions import inferences
from redouble.robot.bidding.inference.explanation import Explanation
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, SCORINGS, Candidate, Judge
from redouble.services.bid import bid_board, bid_hand, explain_auction, load_systems

__all__ = ["Bidder", "Candidate", "Decision"]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One hand's call. `book` is the call that the rules give, and `candidates` are those that were
    simulated, best first."""

    call: str
    meaning: str
    book: str
    candidates: tuple[Candidate, ...]


class Bidder:
    """Bids for all four seats by a system: `standard` (the default), `sayc`, `acol` or
    `precision`; a card such as `"acol, multi, notrump 15-17"`; or a file of rules.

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
        seed, self._executor = whole("seed", seed, None), Executor(thread_count(threads))
        samples, form = whole("samples", samples, 0), _scoring(scoring)
        self._judge = Judge(samples, form, seed) if samples else None
        names = [
            name if isinstance(name, str | None) else Path(name)
            for name in (system, system if east_west is None else east_west)
        ]
        self._systems = load_systems(*names, warn=warn)

    def card(self, seat: Seat | str = Seat.NORTH) -> ConventionCard:
        """What that seat's side plays."""
        return convention_card(self._systems.by_side[Seat.parse(seat).side])

    def call(
        self,
        hand: Hand | str,
        auction: str | Iterable[str] = (),
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
        progress: bool | OnProgress = False,
    ) -> Decision:
        """For the hand whose turn it is after those calls.

        `progress` is True for a bar, or a callback that hears of the deals simulated so far.
        """
        calls, vulnerability = _auction(auction, dealer), Vulnerability.parse(vulnerability)
        hand = Hand.parse(hand)
        with reporting(progress) as report:
            verdict = bid_hand(
                self._systems,
                hand,
                calls,
                vulnerability,
                self._judge,
                executor=self._executor,
                progress=report,
            )
        call, meaning, book = verdict.choice.call, verdict.choice.meaning, verdict.book.call
        return Decision(call=call, meaning=meaning, book=book, candidates=verdict.candidates)

    def bid(self, board: Board | Deal | str, *, progress: bool | OnProgress = False) -> Board:
        """With a new auction and its meanings as notes, and without the old play or result.

        On a board of one or two hands, the unknown seats make their recorded calls or pass.
        `progress` is as for `call`, and starts afresh for each call that is simulated.
        """
        board = board if isinstance(board, Board) else Board(board)
        with reporting(progress) as report:
            return bid_board(
                self._systems, board, self._judge, executor=self._executor, progress=report
            )

    def explain(
        self,
        auction: str | Iterable[str],
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
    ) -> list[Explanation]:
        """What each call means, and what its seat has shown so far."""
        calls = _auction(auction, dealer)
        return explain_auction(self._systems, calls, Vulnerability.parse(vulnerability))

    def condition(
        self,
        auction: str | Iterable[str],
        *,
        dealer: Seat | str = Seat.NORTH,
        vulnerability: Vulnerability | str = Vulnerability.NONE,
    ) -> Condition:
        """That the book's auction starts with these calls. One that it never makes is read
        loosely, with a warning."""
        made = _auction(auction, dealer)
        state = self._systems.state(made.dealer, Vulnerability.parse(vulnerability), made.calls)
        calls = inferences(state)
        warn(*(call.warning for call in calls if call.warning))
        wording = Wording(f"<{' '.join(state.calls) or 'no calls'}, from {state.dealer.label}>")
        return Condition(DealSpec(all_of(call.condition for call in calls)), wording)


def _auction(calls: str | Iterable[str], dealer: Seat | str) -> Auction:
    return Auction(Seat.parse(dealer), parse_calls(calls))


def _scoring(name: str) -> Scoring:
    if found := [each for each in SCORINGS if each.value == str(name).lower()]:
        return found[0]
    raise MalformedError(f"scoring is imps, matchpoints or total, not {name!r:.80}")
