"""The odds of a set-up or a script, as it is being written."""

import threading
from contextlib import suppress

import redouble
from redouble import InputError, RedoubleError
from redouble.reports.odds import with_texts
from redouble.services.odds import LiveOdds, live_odds
from redouble.web.handlers.errors import problem_of
from redouble.web.handlers.setup import in_the_setups_words, parsed, warnings_of
from redouble.web.schemas.common import Odds, Problem
from redouble.web.schemas.dealing import Prospect
from redouble.web.schemas.setups import Subject
from redouble.web.worker import Reporter

# A count that takes longer than this is preceded by an estimate.
_PATIENCE_SECONDS = 0.3


def prospect(subject: Subject, reporter: Reporter) -> Prospect:
    script = parsed(subject)
    reporter.warn(*warnings_of([script]))

    def reply(found: LiveOdds) -> Prospect:
        return Prospect(
            odds=shown(found.odds),
            clash=_problem(found.clash, subject) if found.clash else None,
            warnings=reporter.warnings,
            has_predeal=bool(script.predeal),
        )

    def estimate() -> None:
        # The count reports whatever is wrong.
        with suppress(RedoubleError):
            found = live_odds(parsed(subject), estimates=True)
            if found.odds.probability and not timer.finished.is_set():
                reporter.progress(found.odds.samples, None, reply(found))

    timer = threading.Timer(_PATIENCE_SECONDS, estimate)
    timer.daemon = True
    if not script.condition.needs_solver:
        timer.start()
    try:
        found = live_odds(script, progress=reporter.on_progress)
    finally:
        timer.cancel()
    reporter.warn_first(*found.shortfalls)
    return reply(found)


def _problem(clash: InputError, subject: Subject) -> Problem:
    try:
        with in_the_setups_words(subject.setup):
            raise clash
    except InputError as error:
        return problem_of(error)


def shown(odds: redouble.Odds) -> Odds:
    return Odds.model_validate(with_texts(odds))
