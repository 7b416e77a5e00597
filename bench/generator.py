"""Times the deal generator beside Debian's Dealer. Run it on an idle Linux machine.

Every figure is for the whole process, and is the median of interleaved rounds.
"""

import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.measuring import REDOUBLE, Timing, debian_program, heading, marked, row, run_parts, timed

HERE = Path(__file__).parent
DEALER_TRIES = 2_000_000
MEMORY_LIMIT_MB = 500
SCALING_TARGET = 1.7
START_UP_LIMIT = 3.0


class Workload(NamedTuple):
    name: str
    deals: int
    target: int
    probability: float

    @property
    def path(self) -> Path:
        return HERE / "workloads" / f"{self.name}.dl"


WORKLOADS = [
    Workload("all_deals", 20_000_000, 10, 1),
    Workload("notrump_opening", 10_000_000, 60, 4.865599e-2),
    Workload("lead_problem", 2_000_000, 60, 1.67e-2),
    Workload("splinter_lesson", 1_000_000, 1_000, 5.1e-4),
    Workload("contested_auction", 500_000, 2_000, 1.106770e-4),
    Workload("rare_one_hand", 5_000_000, 300_000, 4.794928e-6),
    Workload("rare_two_hands", 2_000_000, 300_000, 2.349972e-6),
    Workload("rare_partnership", 2_000_000, 50_000, 1.063110e-5),
    Workload("rare_four_hands", 200_000, 50_000, 1.224688e-6),
]


def redouble(script: Path, deals: int, cores: int) -> Timing:
    timing = timed([*REDOUBLE, "dealer", "-p", str(deals), str(script)], cores)
    if timing.count("Produced") != deals:
        sys.exit(f"{script.name} did not produce {deals} deals:\n{timing.output}")
    return timing


def dealer(script: Path, tries: int) -> Timing:
    return timed([debian_program("dealer"), "-g", str(tries), str(script)], cores=1)


def dealer_tries_a_second(script: Path) -> float:
    timing = dealer(script, DEALER_TRIES)
    return timing.count("Generated") / timing.seconds


def speed(rounds: int) -> bool:
    """Matching deals a second, Redouble over Dealer, each on one core."""
    heading("Workload", "Deals", "Seconds", "Ratio", "Target")
    results = []
    for each in WORKLOADS:
        pairs = [
            (redouble(each.path, each.deals, 1).seconds, dealer_tries_a_second(each.path))
            for _ in range(rounds)
        ]
        ratio = median(each.deals / ours / (theirs * each.probability) for ours, theirs in pairs)
        seconds = median(ours for ours, _ in pairs)
        results.append(ratio >= each.target)
        shown = marked(f"{ratio:,.0f}", results[-1])
        row(each.name, f"{each.deals:,}", f"{seconds:.2f}", shown, f"{each.target:,}")
    return all(results)


def others(rounds: int) -> bool:
    """The same ratio for other kinds of script, at a million deals. These have no targets."""
    heading("Script", "Odds, 1 in", "Seconds", "Ratio")
    deals = 1_000_000
    for path in sorted((HERE / "other_scripts").glob("*.dl")):
        pairs = [(redouble(path, deals, 1), dealer_tries_a_second(path)) for _ in range(rounds)]
        odds = pairs[0][0].count("Generated") / deals
        ratio = median(deals / ours.seconds / (theirs / odds) for ours, theirs in pairs)
        seconds = median(ours.seconds for ours, _ in pairs)
        row(path.stem, f"{odds:,.0f}", f"{seconds:.2f}", f"{ratio:,.0f}")
    return True


def cores(rounds: int) -> bool:
    """Two cores over one, and peak memory, at each workload's count and at ten times it."""
    heading("Workload", "Two cores", "at 10 times", "Peak MB", "at 10 times")
    results = []
    for each in WORKLOADS:
        gains, peaks = [], []
        for deals in (each.deals, 10 * each.deals):
            pairs = [[redouble(each.path, deals, n) for n in (1, 2)] for _ in range(rounds)]
            gains.append(median(one.seconds / two.seconds for one, two in pairs))
            peaks.append(max(timing.megabytes for pair in pairs for timing in pair))
        results += [min(gains) >= SCALING_TARGET, max(peaks) < MEMORY_LIMIT_MB]
        row(
            each.name,
            *(marked(f"{gain:.2f}", gain >= SCALING_TARGET) for gain in gains),
            *(marked(f"{peak:.0f}", peak < MEMORY_LIMIT_MB) for peak in peaks),
        )
    return all(results)


def start_up(rounds: int) -> bool:
    """Forty ordinary deals, over the time to import NumPy."""
    heading("Forty deals", "Seconds", "Times importing NumPy")
    notrump = (
        "shape(south, any 4333 + any 4432 + any 5332) and hcp(south) >= 15 and hcp(south) <= 17"
    )
    commands = {
        "deal, a notrump opening": ["deal", "-e", notrump],
        "deal, examples/splinter.dl": [
            "deal",
            "-n",
            "40",
            str(HERE.parent / "examples/splinter.dl"),
        ],
        "dealer, lead_problem": ["dealer", "-p", "40", str(WORKLOADS[2].path)],
    }
    results = []
    for name, arguments in commands.items():
        both = [*REDOUBLE, *arguments], [sys.executable, "-c", "import numpy"]
        pairs = [[timed(command, 2).seconds for command in both] for _ in range(5 * rounds)]
        ratio = median(ours / numpy for ours, numpy in pairs)
        results.append(ratio <= START_UP_LIMIT)
        row(name, f"{median(ours for ours, _ in pairs):.2f}", marked(f"{ratio:.1f}", results[-1]))
    return all(results)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [speed, others, cores, start_up]))
