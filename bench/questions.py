"""Times a lead problem beside Debian's libdds, and measures how often the intervals are right."""

import json
import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from statistics import fmean, median

from bench.measuring import REDOUBLE, heading, marked, row, run_parts, timed
from redouble import Card, Hand, Seat, Strain
from redouble.analysis.situations import Constraints, Situation
from redouble.bridge.auctions import parse_calls
from redouble.services.bid import load_systems
from tests.support.known_races import experiment, lead_table
from tests.support.libdds import Libdds

HAND, AUCTION, DEALS = "K973.Q8642.J5.T4", "1NT P 3NT P P P", 1000
LEADER, TRICKS_TO_BEAT_IT = Seat.EAST, 5
TIME_TARGET = 0.4
COVERAGE_TARGET = 0.95
RUNS_A_ROUND = 300
FIELDS = {
    "2 alike": [0.3, 0.3],
    "2 near": [0.3, 0.36],
    "8 alike": [0.3] * 8,
    "8 spread": [0.6, 0.45, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02],
}


def dealt(seed: int) -> list[list[int]]:
    """The deals that the command solves."""
    situation = Situation(Hand.parse(HAND), parse_calls(AUCTION), load_systems())
    with Constraints(situation, LEADER).dealing(DEALS, seed, 1) as deals:
        return list(deals[:DEALS].tolist())


def by_libdds(deals: list[list[int]], cores: int) -> tuple[list[dict[int, int]], float]:
    """A process for each core takes the next deal when it is free. Starting them is not timed."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    idle: SimpleQueue[Libdds] = SimpleQueue()

    def solved(hands: list[int]) -> dict[int, int]:
        libdds = idle.get()
        try:
            return dict(libdds.card_values(hands, Strain.NOTRUMP.trump, int(LEADER)))
        finally:
            idle.put(libdds)

    try:
        for _ in range(cores):
            idle.put(Libdds())
        with ThreadPoolExecutor(cores) as pool:
            started = time.perf_counter()
            return list(pool.map(solved, deals)), time.perf_counter() - started
    finally:
        os.sched_setaffinity(0, allowed)
        while not idle.empty():
            idle.get().close()


def check_agreement(output: str, values: list[dict[int, int]]) -> None:
    leads = json.loads(output.splitlines()[-1])["leads"]
    by_card = {Card.parse(card).bit: lead for lead in leads for card in lead["cards"]}
    for bit in values[0]:
        lead, tricks = by_card[bit], [each[bit] for each in values]
        ours = lead["samples"], lead["tricks"], lead["defeats"]
        theirs = len(tricks), fmean(tricks), fmean(n >= TRICKS_TO_BEAT_IT for n in tricks)
        if not all(map(math.isclose, ours, theirs)):
            sys.exit(f"The solvers disagree on {lead['name']}: {ours}, and libdds's {theirs}")


def lead(rounds: int) -> bool:
    """Every lead on every deal: the whole command, beside libdds's solving alone."""
    cores = min(len(os.sched_getaffinity(0)), 2)
    command = [*REDOUBLE, "lead", "--hand", HAND, "--auction", AUCTION, "--all", "--json"]
    ours, theirs = [], []
    for seed in range(rounds):
        run = timed([*command, "--samples", str(DEALS), "--seed", str(seed)], cores)
        values, seconds = by_libdds(dealt(seed), cores)
        check_agreement(run.output, values)
        ours.append(run.seconds)
        theirs.append(seconds)
    share = sum(ours) / sum(theirs)
    heading("Deals", "Cores", "Redouble, s", "libdds, s", "Share")
    times = (f"{median(each):.1f}" for each in (ours, theirs))
    row(f"{DEALS:,}", str(cores), *times, marked(f"{100 * share:.0f} %", share <= TIME_TARGET))
    return share <= TIME_TARGET


def coverage(rounds: int) -> bool:
    """Made-up leads against 3NT, on up to 2,000 deals a run."""
    heading("Leads", "Scoring", "Covered", "Wrong best", "Clear", "Width over one look's", "Solved")
    results = []
    for name, edges in FIELDS.items():
        for scoring in ("imps", "matchpoints", "defeats", "tricks"):
            found = experiment(lead_table(edges), scoring, rounds * RUNS_A_ROUND, 2000, seed=1)
            results.append(found.covered >= COVERAGE_TARGET and found.wrong <= 1 - COVERAGE_TARGET)
            row(
                name,
                scoring,
                marked(f"{100 * found.covered:.1f} %", results[-1]),
                *(f"{100 * share:.1f} %" for share in (found.wrong, found.clear)),
                f"{found.width:.2f}",
                f"{100 * found.work:.0f} %",
            )
    return all(results)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [lead, coverage]))
