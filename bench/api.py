"""Times the Python API, beside its own `hcp` and the `endplay` package. Run it on an idle machine.

Every figure is for one thread, without imports, and is the median of interleaved rounds.
"""

import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median

from bench.measuring import heading, marked, row, run_parts
from redouble import Condition, Value, batches, deals, holding_function, north, south

NOTRUMP_SCRIPT = Path(__file__).parent / "workloads" / "notrump_opening.dl"
FUNCTION_LIMIT = 1.5
ENDPLAY_TARGET = 1_000
DEALS = 1_000_000
ENDPLAY_DEALS = 300


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def points(ace: int, king: int, queen: int, jack: int) -> int:
    return 4 * ace + 3 * king + 2 * queen + jack


def tenths(ace: int, king: int, queen: int, jack: int) -> float:
    return 0.4 * ace + 0.3 * king + 0.2 * queen + 0.1 * jack


def by_length(ace: int, king: int, queen: int, jack: int, length: int) -> int:
    """Long cards count, and short honours count less."""
    short = (king + 2 * queen + jack) * (length == 1) + (queen + jack) * (length == 2)
    return points(ace, king, queen, jack) + max(length - 4, 0) - short


def quarters(ace: int, king: int, queen: int, jack: int, ten: int) -> float:
    return 4.5 * ace + 3 * king + 1.5 * queen + 0.75 * jack + 0.25 * ten


# From North's and South's counts, and what one high-card point is in them.
Build = Callable[[Value, Value, float], Condition]
CONDITIONS: dict[str, Build] = {
    "a notrump opening": lambda _, s, unit: south.balanced & s.between(15 * unit, 17 * unit),
    "37 points between two hands": lambda n, s, unit: n + s >= 37 * unit,
    "a range for each of two hands": lambda n, s, unit: (
        south.balanced
        & s.between(22 * unit, 24 * unit)
        & (north.spades >= 6)
        & n.between(4 * unit, 8 * unit)
    ),
}
FUNCTIONS: dict[str, tuple[Callable[..., float], float]] = {
    "4-3-2-1": (points, 1),
    "0.4-0.3-0.2-0.1": (tenths, 0.1),
    "4-3-2-1 and length": (by_length, 1),
    "4.5-3-1.5-0.75-0.25": (quarters, 1),
}


def deal_in_batches(condition: Condition | str) -> None:
    if sum(map(len, batches(condition, DEALS, seed=1, threads=1))) != DEALS:
        sys.exit(f"{condition} did not give {DEALS} deals")


def with_hcp(build: Build) -> None:
    deal_in_batches(build(north.hcp, south.hcp, 1))


def with_function(build: Build, function: Callable[..., float], unit: float) -> None:
    count = holding_function(function)
    deal_in_batches(build(count(north), count(south), unit))


def functions(rounds: int) -> bool:
    """A million deals by a user's function, from decorating it on, over the same by `hcp`."""
    heading("Condition", "Function", "Seconds", "With `hcp`", "Ratio")
    results = []
    for name, build in CONDITIONS.items():
        with_hcp(build)
        for label, function in FUNCTIONS.items():
            both = partial(with_function, build, *function), partial(with_hcp, build)
            pairs = [list(map(seconds, both)) for _ in range(3 * rounds)]
            ratio = median(ours / built_in for ours, built_in in pairs)
            results.append(ratio <= FUNCTION_LIMIT)
            times = (f"{median(each):.3f}" for each in zip(*pairs, strict=True))
            shown = marked(f"{ratio:.2f}", results[-1])
            row(name, label, *times, shown)
    return all(results)


def run_through(found: Callable[[], Iterable[object]]) -> None:
    for _ in found():
        pass


def endplay_forms() -> dict[str, Callable[[], Iterable[object]]]:
    """The same condition, as each of the forms that `generate_deals` takes."""
    try:
        dealer, evaluate = import_module("endplay.dealer"), import_module("endplay.evaluate")
    except ImportError:
        sys.exit("Install the endplay package first: it is in the 'bench' extra.")
    hcp, is_balanced = evaluate.hcp, evaluate.is_balanced
    lines = NOTRUMP_SCRIPT.read_text().splitlines()
    (text,) = (line.removeprefix("condition ") for line in lines if line.startswith("condition"))
    forms = {
        "a lambda, points first": lambda d: 15 <= hcp(d.south) <= 17 and is_balanced(d.south),
        "a lambda, shape first": lambda d: is_balanced(d.south) and 15 <= hcp(d.south) <= 17,
        "Dealer's text": text,
    }
    generate = partial(dealer.generate_deals, produce=ENDPLAY_DEALS, seed=1, strict=True)
    return {f"endplay, {name}": partial(generate, form) for name, form in forms.items()}


def endplay(rounds: int) -> bool:
    """Matching deals a second, parsing and planning included, over endplay's fastest form."""
    script, theirs = NOTRUMP_SCRIPT.read_text(), endplay_forms()
    ours: dict[str, Callable[[], Iterable[object]]] = {
        "`batches`": partial(batches, script, DEALS, seed=1, threads=1),
        "`deals`": partial(deals, script, DEALS, seed=1, threads=1),
    }
    rates: dict[str, list[float]] = {name: [] for name in theirs | ours}
    for _ in range(rounds):
        for name, found in (theirs | ours).items():
            count = DEALS if name in ours else ENDPLAY_DEALS
            rates[name].append(count / seconds(partial(run_through, found)))
    best = max(median(rates[name]) for name in theirs)
    heading("Notrump openings", "Deals a second", "Ratio", "Target")
    for name in theirs:
        row(name, f"{median(rates[name]):,.0f}", f"{median(rates[name]) / best:.2f}", "")
    ratios = {name: median(rates[name]) / best for name in ours}
    for name, ratio in ratios.items():
        shown = marked(f"{ratio:,.0f}", ratio >= ENDPLAY_TARGET)
        row(name, f"{median(rates[name]):,.0f}", shown, f"{ENDPLAY_TARGET:,}")
    return min(ratios.values()) >= ENDPLAY_TARGET


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [functions, endplay]))
