"""Times `redouble tcl` beside Debian's Deal. Run it on an idle machine.

Both run the same script for the same count, on one core, and write every deal to a pipe. The count
is raised until Deal needs ten seconds. Each figure is the median of interleaved rounds.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from bench.measuring import (
    REDOUBLE,
    debian_program,
    heading,
    marked,
    row,
    run_parts,
    scratch,
    timed,
)

EXAMPLES = Path("/usr/share/doc/deal/html/ex")
LEAST_SECONDS, AIMED_SECONDS = 10, 12
RARE_TARGET, SMARTSTACK_TARGET, UNLIFTED_TARGET = 10, 1, 1 / 3

RARE = {
    "Balanced, 23 points (1 in 1,900)": "main {accept if {[balanced north] && [hcp north] == 23}}",
    "Eight spades, 13 or more (1 in 3,500)": """main {
        reject unless {[spades south] == 8}
        accept if {[hcp south] >= 13}
    }""",
    "Five-five, 16 or more (1 in 1,200)": """
        shapecond majors {$s >= 5 && $h >= 5}
        main {reject unless {[majors west]}; accept if {[hcp west] >= 16}}""",
    "A splinter (1 in 2,800)": """main {
        set opener [hcp north]
        reject if {$opener < 12} {$opener > 19} {[spades north] < 5}
        reject unless {[spades south] >= 4 && [clubs south] <= 1}
        set responder [hcp south]
        accept if {$responder >= 11 && $responder <= 14}
    }""",
    "35 points between two, unbraced (1 in 1,400)": """main {
        set total [expr [hcp north] + [hcp south]]
        if $total>=35 accept
    }""",
    "Four hands, by procedures (1 in 15,000)": """
        proc opens {seat suit} {expr {[hcp $seat] >= 12 && [$suit $seat] >= 5}}
        proc raises {seat suit} {expr {[hcp $seat] >= 6 && [$suit $seat] >= 4}}
        main {
            reject unless {[opens north hearts] && [opens east spades]}
            accept if {[raises south hearts] && [raises west spades]}
        }""",
}
SMARTSTACK = {
    "Balanced, 20 or 21": "deal::input smartstack north balanced hcp 20 21",
    "Any shape, 9 or 10 controls": "deal::input smartstack south AnyShape controls 9 10",
    "With stacked cards": """
        deal::input smartstack north semibalanced hcp 15 17
        south is {K52 KJ3 98542 AK}""",
    "With a `main`": """
        deal::input smartstack north balanced hcp 15 17
        main {incr tries; accept if {[spades south] >= 6}}""",
}
UNLIFTED = {
    "No `main`": "",
    "No `main`, and no output": "source /usr/share/deal/format/none",
    "Counts tries, and looks at one hand": "main {incr tries; accept if {[hcp north] > 24}}",
    "Counts tries, and looks at no hand": "main {accept if {[incr tries] % 1000 == 0}}",
    "Statistics on four hands": """
        source /usr/share/deal/format/none
        sdev losing
        main {foreach seat {north east south west} {losing add [losers $seat]}; accept}""",
    "Stacks anew for every deal": """
        proc write_deal {} {reset_deck; north gets [lindex {AS KH 2C} [rand 3]]; puts [north]}""",
    "Seeds anew for every deal": "proc write_deal {} {seed_deal [incr ::deals]; puts [north]}",
    "Makes a vector in `main`": "main {defvector top 3 2 1; accept if {[top north] > 14}}",
    "Double-dummy tricks": "proc write_deal {} {puts [deal::tricks south notrump]}",
}
HEADINGS = "Deals", "Deal, s", "Redouble, s", "Ratio"


def enough(deal: Sequence[str]) -> int:
    count = 4
    while (seconds := timed([*deal, str(count)], 1).seconds) < LEAST_SECONDS:
        count = int(count * min(AIMED_SECONDS / seconds, 10)) + 1
    return count


def compare(name: str, flags: Sequence[str], target: float, rounds: int, count: int = 0) -> bool:
    deal, ours = [debian_program("deal"), "-s", "1", *flags], [*REDOUBLE, "tcl", "-s", "1", *flags]
    count = count or enough(deal)
    pairs = [[timed([*run, str(count)], 1).seconds for run in (deal, ours)] for _ in range(rounds)]
    theirs, mine = (median(seconds) for seconds in zip(*pairs, strict=True))
    if theirs < LEAST_SECONDS:
        return compare(name, flags, target, rounds, int(count * AIMED_SECONDS / theirs))
    is_met: bool = theirs / mine >= target
    row(name, f"{count:,}", f"{theirs:.1f}", f"{mine:.2f}", marked(f"{theirs / mine:.2f}", is_met))
    return is_met


def table(title: str, scripts: dict[str, str], target: float, rounds: int) -> bool:
    heading(title, *HEADINGS)
    results = [compare(name, ["-e", script], target, rounds) for name, script in scripts.items()]
    return all(results)


def rare(rounds: int) -> bool:
    return table("A rare `main`", RARE, RARE_TARGET, rounds)


def smartstack(rounds: int) -> bool:
    return table("`smartstack`", SMARTSTACK, SMARTSTACK_TARGET, rounds)


def unlifted(rounds: int) -> bool:
    is_met = table("Nothing to lift", UNLIFTED, UNLIFTED_TARGET, rounds)
    with scratch() as folder:
        lines = folder / "deals"
        lines.write_text(timed([*REDOUBLE, "tcl", "-l", "100000"], 1).output * 40)
        flags = ["-I", f"line {lines}", "-e", "main {accept if {[hcp north] > 19}}"]
        return compare("Deals from a file", flags, UNLIFTED_TARGET, rounds) and is_met


def examples(rounds: int) -> bool:
    heading("Deal's example", *HEADINGS)
    start, results = Path.cwd(), []
    with scratch() as folder:
        (folder / "ex").mkdir()
        for path in EXAMPLES.glob("*.txt"):
            shutil.copy(path, folder / "ex" / f"{path.stem}.tcl")
        os.chdir(folder)
        for path in sorted(Path("ex").iterdir()):
            target = SMARTSTACK_TARGET if "smartstack" in path.read_text() else UNLIFTED_TARGET
            results.append(compare(f"`{path.name}`", ["-i", str(path)], target, rounds))
        os.chdir(start)
    return bool(results) and all(results)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [rare, smartstack, unlifted, examples]))
