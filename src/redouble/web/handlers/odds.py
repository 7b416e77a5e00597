"""The odds of a set-up or a script, as it is being written."""

import threading
from contextlib import suppress
from dataclasses import replace

from redouble.bridge.errors import InputError, RedoubleError
from redouble.conditions.logic import TRUE
from redouble.conditions.relaxation import may_hold
from redouble.generator.plan.budget import PlanningBudget
from redouble.generator.plan.planner import is_impossible
from redouble.generator.stream import DealSpec
from redouble.languages.dealer.running import impossibility, locating_faults, search_for
from redouble.languages.dealer.script import Script
from redouble.probability import chances
from redouble.probability.analyser import Analyser, NothingGivenError
from redouble.web.handlers.errors import problem_of
from redouble.web.handlers.setup import in_the_setups_words, parsed, warnings_of
from redouble.web.schemas.common import Odds, Problem
from redouble.web.schemas.dealing import Prospect
from redouble.web.schemas.setups import Subject
from redouble.web.worker import Reporter

# They are asked for at every click, so a sample is rougher than the command's.
_EFFORT, _PRECISION, _SOLVED_PRECISION = 20_000_000, 0.01, 0.1
_PROOF_NS, _PATIENCE_SECONDS = 5e7, 0.3


def prospect(subject: Subject, reporter: Reporter) -> Prospect:
    script = parsed(subject)
    reporter.warn(*warnings_of([script]))
    precision = _SOLVED_PRECISION if script.condition.needs_solver else _PRECISION
    analyser = Analyser(script.seed or 0, 1, None, precision, _EFFORT, reporter.progress_if_due)

    def result(odds: chances.Odds, clash: Problem | None = None) -> Prospect:
        return Prospect(
            odds=shown(odds),
            clash=clash,
            warnings=reporter.warnings,
            has_predeal=bool(script.predeal),
        )

    def estimate() -> None:
        # The count reports whatever is wrong.
        with suppress(RedoubleError):
            odds = _chance(parsed(subject), Analyser(0, 1, False, precision, _EFFORT))
            if odds.probability and not timer.finished.is_set():
                reporter.progress(odds.samples, None, result(odds))

    timer = threading.Timer(_PATIENCE_SECONDS, estimate)
    timer.daemon = True
    if not script.condition.needs_solver:
        timer.start()
    try:
        odds = _chance(script, analyser)
    finally:
        timer.cancel()
    reporter.warn_first(*analyser.shortfalls)
    return result(odds, _clash(script, subject) if odds.fraction == 0 else None)


def _chance(script: Script, analyser: Analyser) -> chances.Odds:
    # This proof is often far quicker than a count.
    if is_impossible(may_hold(script.condition), script.predeal, PlanningBudget(_PROOF_NS)):
        return chances.exactly(0, 1)
    try:
        with locating_faults():
            given = replace(search_for(script), condition=TRUE)
            return analyser.chance(DealSpec(script.condition), given)
    except NothingGivenError:
        return chances.exactly(0, 1)


def _clash(script: Script, subject: Subject) -> Problem:
    try:
        with in_the_setups_words(subject.setup):
            raise impossibility(script)
    except InputError as error:
        return problem_of(error)


def shown(odds: chances.Odds) -> Odds:
    return Odds(
        probability=odds.probability,
        exact=odds.exact,
        fraction=None if odds.fraction is None else chances.fraction_text(odds.fraction),
        interval=odds.interval,
        samples=odds.samples,
        percent=chances.percent(odds),
        one_in=chances.one_in(odds) if odds.probability else "",
        interval_text=chances.interval_text(odds) if odds.interval else "",
    )
