"""Where the book ends an auction on each deal, and what those contracts are worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import Call, Outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.deals import Deal
from redouble.bridge.scoring import Scoring, imps
from redouble.bridge.tables import TrickTable
from redouble.robot.bidding.book import AuctionState, Hands
from redouble.robot.play.holdings import Numbers
from redouble.solver.solver import Solver

# What counts for about as much as one IMP.
AN_IMP = {Scoring.IMPS: 1, Scoring.MATCHPOINTS: 15, Scoring.TOTAL: 40}
# For each candidate. A state takes some 20 kB, and many deals reach tens of thousands.
_KEPT_STATES = 1000


class Branch:
    """An auction, with the first few states after it that some deal has reached."""

    def __init__(self, state: AuctionState) -> None:
        self.state = state
        self._kept: dict[tuple[AuctionState, Call], AuctionState] = {}

    def outcomes(self, deals: Hands) -> list[Outcome]:
        """Where the book ends on each deal."""
        ends = [Outcome()] * len(deals)
        pending = [(self.state, list(range(len(deals))))]
        while pending:
            state, rows = pending.pop()
            if state.is_over:
                result = state.auction.outcome
                for row in rows:
                    ends[row] = result
                continue
            by_call: dict[Call, list[int]] = {}
            places = state.choose_each(deals[rows, state.seat]).tolist()
            for row, place in zip(rows, places, strict=True):
                by_call.setdefault(state.choice_at(place).call, []).append(row)
            pending += [(self._after(state, call), rows) for call, rows in by_call.items()]
        return ends

    def _after(self, state: AuctionState, call: Call) -> AuctionState:
        after = self._kept.get((state, call)) or state.after(call)
        if len(self._kept) < _KEPT_STATES:
            self._kept[state, call] = after
        return after


class ContractResult(NamedTuple):
    """Declarer's tricks, or None if the deal is passed out, and North-South's score."""

    tricks: int | None
    score: int


def results(
    solver: Solver,
    deal: Deal,
    vulnerability: Vulnerability,
    outcomes: Sequence[Outcome],
    stored: TrickTable | None = None,
) -> list[ContractResult]:
    """Solves each strain and declarer once, unless its tricks are stored."""
    needed = {
        (contract.strain, declarer)
        for contract, declarer in outcomes
        if contract and declarer is not None
    }
    taken = {}
    # The solver keeps its cache while the strain stays the same.
    for strain, seat in sorted(needed, key=lambda pair: (pair[0].trump, pair[1])):
        known = stored.get(seat, strain) if stored else None
        taken[strain, seat] = (
            solver.tricks(deal, declarer=seat, strain=strain) if known is None else known
        )

    def result(outcome: Outcome) -> ContractResult:
        contract, declarer = outcome
        if contract is None or declarer is None:
            return ContractResult(None, 0)
        tricks = taken[contract.strain, declarer]
        score = contract.score(tricks, vulnerable=vulnerability.includes(declarer))
        return ContractResult(tricks, -score if declarer.side else score)

    return [result(outcome) for outcome in outcomes]


def gains_over(scoring: Scoring, differences: Numbers) -> Numbers:
    """At matchpoints they are in percent, against a field that makes the other choice."""
    if scoring is Scoring.TOTAL:
        return differences
    return 50 * np.sign(differences) if scoring is Scoring.MATCHPOINTS else imps(differences)
