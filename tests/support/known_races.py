"""Races whose truth is known, since their deals are drawn from a small table of outcomes."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from redouble import Contract
from redouble.analysis.race import SCALES, Chunk, Measure, Outcomes, Race, RaceResult

# The defenders' scores against a vulnerable 3NT, by their tricks.
SCORES = np.array([-Contract.parse("3NT").score(13 - n, vulnerable=True) for n in range(14)], float)
TABLE_SIZE = 2000


class Record(NamedTuple):
    """Shares of the intervals and of the runs. `width` is the median over a one-look interval's,
    and `work` the share of the solving that was done."""

    covered: float
    wrong: float
    clear: float
    width: float
    work: float


def lead_table(edges: Sequence[float]) -> Outcomes:
    """Tricks by lead and deal. A lead gains a trick with the chance that its edge gives."""
    random = np.random.default_rng(0)
    common = random.binomial(8, 0.42, TABLE_SIZE)
    gained = [random.permutation(TABLE_SIZE) < edge * TABLE_SIZE for edge in edges]
    return np.array(common + np.array(gained), dtype=np.int16)


def raced(outcomes: Outcomes, measure: Measure, *, stops_early: bool = True) -> Race:
    """`outcomes` is by option and deal."""

    def play(chunks: Sequence[Chunk]) -> Generator[Outcomes, None, None]:
        return (outcomes[options, deals] for deals, options in chunks)

    race = Race(measure, outcomes.shape[1])
    race.run(play, stops_early=stops_early)
    return race


def experiment(table: Outcomes, scoring: str, runs: int, most: int, seed: int) -> Record:
    """With early stopping, and judged by the intervals that a report would show."""
    tricks = np.arange(14, dtype=np.float64)
    worths = {"tricks": tricks, "defeats": (tricks >= 5).astype(np.float64)}.get(scoring, SCORES)
    measure = Measure([worths] * len(table), SCALES[scoring])
    gains = measure.scale.gain(worths[table][:, None] - worths[table])
    truth, spread = gains.mean(axis=2), gains.std(axis=2)
    random = np.random.default_rng(seed)
    covered, widths, wrong, clear, work = [], [], 0, 0, 0
    for _ in range(runs):
        race = raced(table[:, random.integers(table.shape[1], size=most)], measure)
        (best, *others), _, result = race.standing()
        clear += result is RaceResult.CLEAR
        wrong += result is RaceResult.CLEAR and truth[others, best].max() >= 0
        work += sum(race.counts)
        for option in others:
            low, high = race.gains(option, best, measure).interval()
            covered.append(low <= truth[option, best] <= high)
            widths.append((high - low) * race.counts[option] ** 0.5 / (3.92 * spread[option, best]))
    shares = float(np.mean(covered)), wrong / runs, clear / runs
    return Record(*shares, float(np.median(widths)), work / (runs * most * len(table)))
