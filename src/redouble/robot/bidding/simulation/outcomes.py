"""What the contracts that auctions reach on one deal are worth, double dummy."""

from collections.abc import Sequence
from typing import NamedTuple

from redouble.bridge.auctions import Outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.deals import Deal
from redouble.bridge.tables import TrickTable
from redouble.solver.solver import Solver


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
