"""Times the double-dummy solver beside Debian's libdds, and checks that their answers agree."""

import os
import random
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from bench.measuring import REDOUBLE, heading, marked, row, run_parts, timed
from redouble import Deal, Position, Seat, Solver
from redouble.bridge.scoring import STRAINS
from tests.support.libdds import Libdds

SOLVED = Path(__file__).resolve().parents[2] / "shared" / "data" / "solved"
HARD_FILES = ["largest.txt", "thomas1.txt", "thomas2.txt"]
DEALS_A_ROUND = {"table": 150, "contract": 500, "leads": 400}
SPEED_TARGET = 3
SCALING_TARGET = 1.8
# libdds takes many minutes on some deals, so it is stopped at this many times Redouble's time.
PATIENCE = 3
LEAST_PATIENCE_SECONDS = 30
PACK = [1 << 16 * suit + rank for suit in range(4) for rank in range(13)]


def random_opening() -> Position:
    """Unseeded, so that no run meets a deal that the solver was tuned on."""
    cards = random.sample(PACK, len(PACK))
    deal = Deal(tuple(sum(cards[seat::4]) for seat in range(4)))
    return Position(deal, random.choice(STRAINS), random.choice(list(Seat)))


@contextmanager
def one_core() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def ask_redouble(solver: Solver, question: str, opening: Position) -> tuple[object, float]:
    started = time.perf_counter()
    answer: object
    if question == "table":
        table = solver.table(opening.deal)
        answer = [[table[seat, strain] for seat in Seat] for strain in STRAINS]
    elif question == "contract":
        answer = solver.value(opening)
    else:
        answer = {card.bit: tricks for card, tricks in solver.card_values(opening).items()}
    return answer, time.perf_counter() - started


def libdds_seconds(libdds: Libdds, question: str, opening: Position, expected: object) -> float:
    hands, strain, leader = opening.deal.hands, opening.strain.trump, int(opening.leader)
    call = {
        "table": ("table", hands),
        "contract": ("tricks", hands, strain, leader),
        "leads": ("card_values", hands, strain, leader),
    }[question]
    answer, seconds = libdds.timed(*call)
    if answer != expected:
        sys.exit(f"The solvers disagree on {opening!r}: {expected}, and libdds's {answer}")
    return float(seconds)


def speed(rounds: int) -> bool:
    """Random deals on one core. The two solvers take turns, deal by deal."""
    heading("Question", "Deals", "Redouble, ms", "libdds, ms", "Ratio", "Rounds' range")
    results = []
    with one_core(), closing(Libdds()) as libdds:
        solver = Solver()
        for question, count in DEALS_A_ROUND.items():
            ours, theirs = [0.0] * rounds, [0.0] * rounds
            for turn in range(rounds * count):
                opening = random_opening()
                answer, seconds = ask_redouble(solver, question, opening)
                ours[turn // count] += seconds
                theirs[turn // count] += libdds_seconds(libdds, question, opening, answer)
            ratio = sum(theirs) / sum(ours)
            ratios = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
            results.append(ratio >= SPEED_TARGET)
            row(
                question,
                f"{rounds * count:,}",
                *(f"{1000 * sum(times) / (rounds * count):.1f}" for times in (ours, theirs)),
                marked(f"{ratio:.1f}", results[-1]),
                f"{min(ratios):.1f}–{max(ratios):.1f}",
            )
    return all(results)


def listed_openings(path: Path) -> list[Position]:
    lines = [shlex.split(line) for line in path.read_text().splitlines() if line.startswith("PBN")]
    return [
        Position(Deal.parse(deal), STRAINS[int(strain)], Seat(int(leader)))
        for *_, strain, leader, deal in lines
    ]


def cold_ratio(question: str, opening: Position) -> tuple[float, float, bool]:
    """Redouble's seconds, the ratio, and whether libdds was stopped. Both start afresh."""
    answer, ours = ask_redouble(Solver(), question, opening)
    limit = max(PATIENCE * ours, LEAST_PATIENCE_SECONDS)
    with closing(Libdds()) as libdds:
        libdds.stop_after(limit)
        try:
            return ours, libdds_seconds(libdds, question, opening, answer) / ours, False
        except EOFError:
            return ours, limit / ours, True


def hard_deals(_rounds: int) -> bool:
    """DDS's lists of very slow deals, each once. No ratio may be below 1."""
    if not SOLVED.exists():
        print(f"\nThe hard deals are skipped: they need {', '.join(HARD_FILES)} in {SOLVED}")
        return True
    heading("File", "Question", "Redouble's slowest, s", "Lowest ratio", "Median ratio")
    results = []
    with one_core():
        for name in HARD_FILES:
            for question in DEALS_A_ROUND:
                found = [cold_ratio(question, each) for each in listed_openings(SOLVED / name)]
                lowest, stopped = min((ratio, stopped) for _, ratio, stopped in found)
                results.append(lowest >= 1)
                row(
                    name,
                    question,
                    f"{max(seconds for seconds, _, _ in found):.2f}",
                    marked(f"{'over ' * stopped}{lowest:.1f}", results[-1]),
                    f"{median(ratio for _, ratio, _ in found):.1f}" if len(found) > 1 else "",
                )
    return all(results)


def cores(rounds: int) -> bool:
    """Two cores over one, for whole commands. One pair of runs is noisy, so there are more."""
    heading("Command", "One core, s", "Two cores over one", "Peak MB")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        deals = Path(folder, "deals.txt")
        deals.write_text("".join(f"{random_opening().deal}\n" for _ in range(400)))
        script = "hcp(south) >= 15 and tricks(south, notrump) >= 9 action average hcp(north)"
        games = ["deal", "-e", script, "--seed", "1", "-n"]
        commands = {
            "`solve`, 400 tables": ["solve", str(deals), "--json"],
            "`deal`, 3,000 that make 3NT": [*games, "3000"],
            "`deal`, 10,000 that make 3NT": [*games, "10000"],
        }
        for name, arguments in commands.items():
            pairs = [[timed([*REDOUBLE, *arguments], n) for n in (1, 2)] for _ in range(3 * rounds)]
            gain = median(one.seconds / two.seconds for one, two in pairs)
            results.append(gain >= SCALING_TARGET)
            row(
                name,
                f"{median(one.seconds for one, _ in pairs):.1f}",
                marked(f"{gain:.2f}", results[-1]),
                f"{max(two.megabytes for _, two in pairs):.0f}",
            )
    return all(results)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [speed, hard_deals, cores]))
