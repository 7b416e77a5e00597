"""The chance of North's cards beside South's hand: counted, and by plain shuffling."""

from contextlib import closing

from redouble import Condition, Hand, IllegalError, Seat, batches, north, odds
from redouble.bridge.cards import HAND_SIZE
from redouble.generator.seeds import short_seed
from redouble.probability.chances import sampled
from redouble.web.handlers.odds import shown
from redouble.web.handlers.setup_scripts import predeal_text, wildcards_of
from redouble.web.schemas.common import Odds
from redouble.web.schemas.dealing import Analysis, Simulated, Simulation
from redouble.web.worker import Reporter

_DEALS_A_BATCH = 250_000


def count(question: Analysis, _: Reporter) -> Odds:
    return shown(odds(*_event_and_given(question), exact=True))


def simulate(question: Simulation, reporter: Reporter) -> Simulated:
    event, given = _event_and_given(question)
    seed = sampling_seed(question.seed)
    runs = hits = 0
    with closing(batches(given, question.runs, size=_DEALS_A_BATCH, seed=seed)) as shuffles:

        def so_far() -> Simulated:
            chance = shown(sampled(hits, runs))
            return Simulated(runs=runs, hits=hits, odds=chance, seed=str(shuffles.seed))

        for batch in shuffles:
            runs, hits = runs + len(batch), hits + int(batch[event].sum())
            if reporter.is_due:
                reporter.progress(runs, runs / question.runs, so_far())
    return so_far()


def sampling_seed(given: str | None) -> int:
    return short_seed() if given is None else int(given)


def _event_and_given(question: Analysis) -> tuple[Condition, Condition]:
    if len(south := Hand.parse(question.south)) != HAND_SIZE:
        raise IllegalError(f"South has {len(south)} cards, and needs 13")
    wanted = question.north
    if taken := [card for card in wanted.cards if card in south]:
        raise IllegalError(f"{taken[0]} is given to both North and South")
    wildcards_of(wanted, Seat.NORTH)
    event = north.holds(" ".join([*wanted.cards, *wanted.wildcards]) or "*?")
    return event, Condition.parse(predeal_text(Seat.SOUTH, south.bits))
