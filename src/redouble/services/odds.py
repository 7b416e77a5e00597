"""How likely a condition is, and how values are distributed among the deals that meet it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import ShapeValue
from redouble.conditions.logic import TRUE
from redouble.conditions.relaxation import may_hold
from redouble.conditions.shapes import SHAPES
from redouble.generator.plan.budget import PlanningBudget
from redouble.generator.plan.planner import is_impossible
from redouble.generator.seeds import short_seed
from redouble.generator.stream import DealSpec, matching_batches
from redouble.languages.dealer.running import impossibility, locating_faults, search_for
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.probability.analyser import (
    COARSEST_PRECISION,
    FINEST_PRECISION,
    Analyser,
    NothingGivenError,
    narrowed,
)
from redouble.probability.chances import Column, Odds, OddsAnswer, exactly, sampled
from redouble.services.scripts import AuctionCondition, Script, option_text, parse

_SHAPE = re.compile(r"\s*(shape|pattern)\s*\(\s*(\$\d|[a-z]+)\s*\)\s*", re.IGNORECASE)
# Live odds are asked for at every click, so their sample is rougher than the command's.
_LIVE_EFFORT, _LIVE_PRECISION, _LIVE_SOLVER_PRECISION = 20_000_000, 0.01, 0.1
_PROOF_NS = 5e7


class OddsQuestion(NamedTuple):
    """The `event`'s chance among the `given` deals, and the `columns`' distribution where it holds.

    With no event, just the distribution. If no deal is as given, the error points into `blamed`.
    """

    event: DealSpec | None
    given: DealSpec
    columns: Sequence[Column] = ()
    blamed: Script | None = None


class OddsSettings(NamedTuple):
    """How odds are found. `exact` insists on a count if True, and on a sample if False.

    The rest are for a sample. `precision` is its 95 % margin as a part of the result, and by
    default suits the question. `effort` is the most tries.
    """

    exact: bool | None
    precision: float | None
    effort: int
    seed: int


def odds(
    question: OddsQuestion,
    settings: OddsSettings,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> OddsAnswer:
    """Counted if it can be, and sampled if not.

    A chance may be a product of several samples. `progress` starts afresh for each, and a cancelled
    run has no partial answer.
    """
    event, given, columns, blamed = question
    exact, precision, effort, seed = settings
    analyser = Analyser(seed, exact, precision, effort, executor, progress)
    chance, spread = exactly(1, 1), None
    try:
        with locating_faults():
            if event:
                chance, given = analyser.chance(event, given), narrowed(given, event.condition)
            if columns and chance.probability:
                spread = analyser.spread([column.value for column in columns], given)
    except NothingGivenError as error:
        raise (impossibility(blamed) if blamed else error) from None
    is_asked = not columns or (event is not None and event.condition is not TRUE)
    return OddsAnswer(chance, is_asked, columns, spread, seed, analyser.shortfalls)


def checked_precision(precision: float) -> float:
    if not isinstance(precision, Real):
        raise TypeError(f"the precision is a number, such as 0.01 for 1 %, not {precision!r:.80}")
    if not FINEST_PRECISION <= precision <= COARSEST_PRECISION:
        raise InputError(
            f"the precision is a part of the result, from {FINEST_PRECISION:f} to "
            f"{COARSEST_PRECISION}, such as 0.01 for 1 %; not {precision:g}"
        )
    return precision


def parse_question(
    script: Script,
    given: str,
    by: Sequence[str],
    parameters: Mapping[str, str],
    auction: AuctionCondition | None,
    warn: Callable[[str], None],
    *,
    asks_auction: bool = False,
) -> OddsQuestion:
    """The question of a script, with texts for what is `given` and for values to tabulate `by`.

    An `auction` is also given, or with `asks_auction` is the event.
    """
    latest = known = parse(option_text("--given", given), parameters, warn, earlier=script)
    columns = []
    for text in by:
        if shape := _SHAPE.fullmatch(text):
            columns.append(_shape_column(shape[1], parameters.get(shape[2].lstrip("$"), shape[2])))
            continue
        latest = parse(option_text("--by", text), parameters, warn, earlier=latest)
        if latest.condition is TRUE or latest.predeal is not known.predeal:
            raise InputError(
                "--by takes an expression, such as hcp(north); a predeal goes in --given"
            )
        columns.append(Column(latest.condition, " ".join(latest.source.text.split())))
    blamed = known if known.source.text.strip() else replace(script, condition=TRUE)
    if auction:
        auction.seat(script)
        if asks_auction:
            script = auction.joined(script, warn)
        else:
            blamed = known = auction.joined(replace(blamed, numbering=script.numbering), warn)
    if script.condition is TRUE and not columns:
        warn("warning: the script has no condition, so every deal matches")
    among = replace(search_for(script), condition=known.condition, predeal=known.predeal)
    return OddsQuestion(DealSpec(script.condition), among, columns, blamed)


def _shape_column(word: str, seat: str) -> Column:
    """`word` is `shape`, from spades to clubs, or `pattern`, from the longest suit."""
    is_pattern = word.lower() == "pattern"
    lengths = np.sort(SHAPES)[:, ::-1] if is_pattern else SHAPES
    rows, codes = np.unique(lengths, axis=0, return_inverse=True)
    labels = [("-" if is_pattern else "=").join(map(str, row)) for row in rows]
    value = ShapeValue(Seat.parse(seat), codes.ravel().astype(np.int32))
    return Column(value, f"{word}({seat})", labels.__getitem__)


class LiveOdds(NamedTuple):
    """A script's rough odds. If they are exactly 0, `clash` points at the parts to blame."""

    odds: Odds
    shortfalls: Sequence[str]
    clash: InputError | None


def live_odds(
    script: Script, *, estimates: bool = False, progress: OnProgress = no_progress
) -> LiveOdds:
    """Quick odds, on one thread, of a script that is being written.

    If it only `estimates`, it neither counts nor looks for the clash.
    """
    precision = _LIVE_SOLVER_PRECISION if script.condition.needs_solver else _LIVE_PRECISION
    exact, seed = (False, 0) if estimates else (None, script.seed or 0)
    settings = OddsSettings(exact, precision, _LIVE_EFFORT, seed)
    question = OddsQuestion(DealSpec(script.condition), replace(search_for(script), condition=TRUE))
    # This proof is often far quicker than a count.
    if not is_impossible(may_hold(script.condition), script.predeal, PlanningBudget(_PROOF_NS)):
        with suppress(NothingGivenError):
            answer = odds(question, settings, executor=INLINE, progress=progress)
            if answer.odds.fraction != 0:
                return LiveOdds(answer.odds, answer.shortfalls, None)
    return LiveOdds(exactly(0, 1), (), None if estimates else impossibility(script))


class ShuffledOdds(NamedTuple):
    """How often an event has come in some plain shuffles, and the odds that this suggests."""

    hits: int
    odds: Odds
    seed: int


def shuffle(
    event: DealSpec, given: DealSpec, count: int, seed: int | None, *, executor: Executor
) -> Iterator[ShuffledOdds]:
    """Deals `count` of the given deals, to check a count by trial. Yields the figures so far."""
    # Only now, since it brings in the solver.
    from redouble.generator.evaluation import evaluate

    seed = short_seed() if seed is None else seed
    hits = deals = 0
    with closing(matching_batches(given, seed=seed, threads=executor.threads, count=count)) as run:
        for batch in run:
            hits += int(np.count_nonzero(evaluate([event.condition], batch.hands)))
            deals += len(batch)
            yield ShuffledOdds(hits, sampled(hits, deals), seed)
