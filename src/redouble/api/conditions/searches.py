"""What a condition carries besides its test: a predeal, and Python predicates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.deals import PartialDeal
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.stream import DealSpec, Predicate, deals_in, passes


def both(first: DealSpec, second: DealSpec) -> DealSpec:
    """Raises IllegalError if their predeals give one card to two seats."""
    return DealSpec(
        all_of([first.condition, second.condition]),
        _merged(first.predeal, second.predeal),
        first.predicates + second.predicates,
    )


def _merged(first: Predeal, second: Predeal) -> Predeal:
    if not (first and second):
        return first or second
    hands = tuple(a | b for a, b in zip(first.cards.hands, second.cards.hands, strict=True))
    return Predeal(PartialDeal(hands), tuple(dict.fromkeys(first.givens + second.givens)))


def narrowed(
    holds: NDArray[np.bool_], hands: NDArray[np.uint64], predicates: Sequence[Predicate]
) -> NDArray[np.bool_]:
    """The predicates are asked only of the deals on which the test holds."""
    if predicates:
        holds[holds.copy()] = [passes(deal, predicates) for deal in deals_in(hands[holds])]
    return holds
