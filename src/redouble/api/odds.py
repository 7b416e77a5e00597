"""How likely a condition is, and how values are distributed."""

from typing import Any

import numpy as np

from redouble.api.arguments import reporting, run_settings
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.values import ConditionLike, Value, as_condition, as_value, both
from redouble.conditions.logic import TRUE
from redouble.generator.run import DEFAULT_EFFORT
from redouble.generator.stream import DealSpec
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import OnProgress
from redouble.probability.chances import Column, Odds, OddsAnswer
from redouble.services import odds as service
from redouble.services.odds import OddsQuestion, OddsSettings, checked_precision


def odds(
    condition: ConditionLike,
    given: ConditionLike | None = None,
    *,
    exact: bool | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    effort: int = DEFAULT_EFFORT,
    progress: bool | OnProgress = False,
) -> Odds:
    """The condition's chance among the deals that meet `given`: counted if it can be, else sampled.

    `exact=True` insists on a count and `exact=False` on a sample. `precision` is a sample's 95 %
    margin, as a part of the result.
    """
    event = as_condition(condition)._search
    known = both(_spec_of(given), DealSpec(TRUE, event.predeal))
    return _ask(OddsQuestion(event, known), exact, precision, seed, threads, effort, progress).odds


def distribution(
    value: Value | str,
    *others: Value | str,
    given: ConditionLike | None = None,
    exact: bool | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    effort: int = DEFAULT_EFFORT,
    progress: bool | OnProgress = False,
) -> dict[Any, Odds]:
    """The odds of each result that the value has, in order. Several values give tuples."""
    values = list(map(as_value, (value, *others)))
    question = OddsQuestion(None, _spec_of(given), [Column(each._expression) for each in values])
    spread = _ask(question, exact, precision, seed, threads, effort, progress).spread
    shares = spread.shares() if spread else {}
    columns = zip(values, np.array(list(shares), dtype=np.int32).T, strict=True)
    results = [map(_hashable, each._decoded(raw).tolist()) for each, raw in columns]
    keys = zip(*results, strict=True) if others else results[0]
    return dict(zip(keys, shares.values(), strict=True))


def _spec_of(given: ConditionLike | None) -> DealSpec:
    return DealSpec(TRUE) if given is None else as_condition(given)._search


def _hashable(result: object) -> object:
    return tuple(result) if isinstance(result, list) else result


def _ask(
    question: OddsQuestion,
    exact: bool | None,
    precision: float | None,
    seed: int | None,
    threads: int | None,
    effort: int,
    progress: bool | OnProgress,
) -> OddsAnswer:
    if not isinstance(exact, bool | None):
        raise TypeError(f"exact is True, False or None, not {exact!r:.80}")
    seed, threads, effort = run_settings(seed, threads, effort)
    precision = None if precision is None else checked_precision(precision)
    settings = OddsSettings(exact, precision, effort, seed)
    with open_executor(threads) as executor, reporting(progress) as report:
        answer = service.odds(question, settings, executor=executor, progress=report)
    warn(*(f"{shortfall}. A larger effort samples for longer" for shortfall in answer.shortfalls))
    return answer
