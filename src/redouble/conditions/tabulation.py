"""A rule's results as a table of the 8,192 holdings or the 560 shapes."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from redouble.bridge.functions import CachedFunction, CachedHoldingFunction, CachedShapeFunction
from redouble.conditions.expressions import Table
from redouble.conditions.holdings import HOLDINGS, LENGTHS
from redouble.conditions.shapes import SHAPES


class Tabulated(NamedTuple):
    """A function as a table. A float is `entry / denominator`, and a text is `texts[entry]`, which
    are sorted.
    """

    table: Table
    denominator: int
    texts: tuple[str, ...]


# Weak, since a search for the best weights may make a rule for every trial.
_TABULATED: WeakKeyDictionary[CachedFunction, Tabulated] = WeakKeyDictionary()


def tabulated(rule: CachedFunction) -> Tabulated:
    """The same table every time."""
    return _TABULATED.get(rule) or _TABULATED.setdefault(rule, _tabulate(rule))


def _tabulate(rule: CachedFunction) -> Tabulated:
    if isinstance(rule, CachedHoldingFunction):
        cases = HOLDINGS & rule.ranks | np.array(rule.fillers)[LENGTHS[HOLDINGS & ~rule.ranks]]
    else:
        assert isinstance(rule, CachedShapeFunction)
        cases = SHAPES @ np.array(rule.weights)
    results = rule.results
    by_case = np.zeros(cases.max() + 1, dtype=np.int32)
    by_case[list(results.entries)] = list(results.entries.values())
    return Tabulated(by_case[cases], results.denominator, results.texts)
