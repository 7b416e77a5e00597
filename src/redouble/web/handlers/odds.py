"""The odds of a set-up or a script as it is being written, and those of the analyser.

The analyser gives the chance of North's cards beside South's hand, counted and by plain shuffling.
"""

import threading
from contextlib import suppress

import redouble
from redouble import Condition, Hand, IllegalError, RedoubleError, Seat, north
from redouble.bridge.cards import HAND_SIZE
from redouble.parallel.executor import open_executor
from redouble.reports.odds import with_texts
from redouble.services.odds import LiveOdds, ShuffledOdds, live_odds, shuffle
from redouble.web.handlers.errors import problem_of
from redouble.web.handlers.setup import (
    in_the_setups_words,
    parsed,
    predeal_text,
    warnings_of,
    wildcards_of,
)
from redouble.web.schemas.common import Odds
from redouble.web.schemas.dealing import Analysis, Prospect, Simulated, Simulation, Subject
from redouble.web.worker import Reporter

# A count that takes longer than this is preceded by an estimate.
_PATIENCE_SECONDS = 0.3


def prospect(subject: Subject, reporter: Reporter) -> Prospect:
    script = parsed(subject)
    reporter.warn(*warnings_of([script]))

    def reply(found: LiveOdds) -> Prospect:
        clash = found.clash and in_the_setups_words(found.clash, subject.setup)
        return Prospect(
            odds=_shown(found.odds),
            clash=problem_of(clash) if clash else None,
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


def _shown(odds: redouble.Odds) -> Odds:
    return Odds.model_validate(with_texts(odds))


def count(question: Analysis, _: Reporter) -> Odds:
    return _shown(redouble.odds(*_event_and_given(question), exact=True))


def simulate(question: Simulation, reporter: Reporter) -> Simulated:
    def reply(so_far: ShuffledOdds) -> Simulated:
        hits, odds, seed = so_far
        return Simulated(runs=odds.samples, hits=hits, odds=_shown(odds), seed=str(seed))

    event, given = (each._search for each in _event_and_given(question))
    seed = None if question.seed is None else int(question.seed)
    with open_executor() as executor:
        for so_far in shuffle(event, given, question.runs, seed, executor=executor):
            if reporter.is_due:
                runs = so_far.odds.samples
                reporter.progress(runs, runs / question.runs, reply(so_far))
    return reply(so_far)


def _event_and_given(question: Analysis) -> tuple[Condition, Condition]:
    if len(south := Hand.parse(question.south)) != HAND_SIZE:
        raise IllegalError(f"South has {len(south)} cards, and needs 13")
    wanted = question.north
    if taken := [card for card in wanted.cards if card in south]:
        raise IllegalError(f"{taken[0]} is given to both North and South")
    wildcards_of(wanted, Seat.NORTH)
    event = north.holds(" ".join([*wanted.cards, *wanted.wildcards]) or "*?")
    return event, Condition.parse(predeal_text(Seat.SOUTH, south.bits))
