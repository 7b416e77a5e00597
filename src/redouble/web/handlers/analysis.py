"""The analyser: the chance of North's cards beside South's hand, counted and by plain shuffling."""

import redouble
from redouble import Condition, Hand, IllegalError, Seat, north
from redouble.bridge.cards import HAND_SIZE
from redouble.parallel.executor import open_executor
from redouble.services.odds import ShuffledOdds, shuffle
from redouble.web.handlers.odds import shown
from redouble.web.handlers.setup_scripts import predeal_text, wildcards_of
from redouble.web.schemas.common import Odds
from redouble.web.schemas.dealing import Analysis, Simulated, Simulation
from redouble.web.worker import Reporter


def count(question: Analysis, _: Reporter) -> Odds:
    return shown(redouble.odds(*_event_and_given(question), exact=True))


def simulate(question: Simulation, reporter: Reporter) -> Simulated:
    def reply(so_far: ShuffledOdds) -> Simulated:
        hits, odds, seed = so_far
        return Simulated(runs=odds.samples, hits=hits, odds=shown(odds), seed=str(seed))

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
