"""How likely a condition is, and how values are distributed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from redouble.api.arguments import run_settings
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.searches import both
from redouble.api.conditions.values import ConditionLike, Value, as_condition, as_value
from redouble.conditions.logic import TRUE
from redouble.generator.run import DEFAULT_EFFORT
from redouble.generator.stream import DealSpec
from redouble.languages.dealer.running import locating_faults
from redouble.probability.analyser import Analyser, checked_precision
from redouble.probability.chances import Odds


def odds(
    condition: ConditionLike,
    given: ConditionLike | None = None,
    *,
    exact: bool | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    effort: int = DEFAULT_EFFORT,
) -> Odds:
    """The condition's chance among the deals that meet `given`: counted if it can be, else sampled.

    `exact=True` insists on a count and `exact=False` on a sample. `precision` is a sample's 95 %
    margin, as a part of the result.
    """
    event = as_condition(condition)._search
    known = both(_search_of(given), DealSpec(TRUE, event.predeal))
    with _analyser(exact, precision, seed, threads, effort) as analyser:
        return analyser.chance(event, known)


def distribution(
    value: Value | str,
    *others: Value | str,
    given: ConditionLike | None = None,
    exact: bool | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    effort: int = DEFAULT_EFFORT,
) -> dict[Any, Odds]:
    """The odds of each result that the value has, in order. Several values give tuples."""
    values = list(map(as_value, (value, *others)))
    with _analyser(exact, precision, seed, threads, effort) as analyser:
        shares = analyser.spread([each._expression for each in values], _search_of(given)).shares()
    columns = zip(values, np.array(list(shares), dtype=np.int32).T, strict=True)
    results = [map(_hashable, each._decoded(raw).tolist()) for each, raw in columns]
    keys = zip(*results, strict=True) if others else results[0]
    return dict(zip(keys, shares.values(), strict=True))


def _search_of(given: ConditionLike | None) -> DealSpec:
    return DealSpec(TRUE) if given is None else as_condition(given)._search


def _hashable(result: object) -> object:
    return tuple(result) if isinstance(result, list) else result


@contextmanager
def _analyser(
    exact: bool | None, precision: float | None, seed: int | None, threads: int | None, effort: int
) -> Iterator[Analyser]:
    if not isinstance(exact, bool | None):
        raise TypeError(f"exact is True, False or None, not {exact!r:.80}")
    seed, threads, effort = run_settings(seed, threads, effort)
    precision = None if precision is None else checked_precision(precision)
    analyser = Analyser(seed, threads, exact, precision, effort)
    with locating_faults():
        yield analyser
    warn([f"{shortfall}. A larger effort samples for longer" for shortfall in analyser.shortfalls])
