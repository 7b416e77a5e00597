"""Times this checkout beside a build of the last release. Run it on an idle Linux machine.

Both are installed the same way, and run on the same libraries. Each figure is for the whole
process, and is the best of interleaved rounds. The two must also print and write the same.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

from bench.generator import WORKLOADS
from bench.measuring import heading, marked, row, run_parts, scratch, timed

RELEASE = "b1187b3"
ROOT = Path(__file__).parent.parent
# The best of a few runs of one program varies by about this much.
NOISE = 1.03
NOTRUMP = "'shape(south, any 4333 + any 4432 + any 5332) and hcp(south) >= 15'"
HAND = "K973.Q8642.J5.T4"


def install(source: str, target: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps"]
    shutil.rmtree(target, ignore_errors=True)
    subprocess.run([*pip, "--target", target, source], check=True)


def python_with(target: Path) -> list[str]:
    # -S leaves out the editable install, which would be imported first.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    return ["env", f"PYTHONPATH={path}", sys.executable, "-S"]


def release_python() -> list[str]:
    if not (target := ROOT / "build" / RELEASE).exists():
        with scratch() as folder:
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
            install(str(folder), target)
    return python_with(target)


@cache
def programs() -> tuple[list[str], list[str]]:
    """The commands that run the release, and this checkout."""
    install(str(ROOT), ours := ROOT / "build" / "checkout")
    return [*release_python(), "-m", "redouble"], [*python_with(ours), "-m", "redouble"]


def compare(title: str, jobs: dict[str, str], rounds: int, set_up: list[str]) -> bool:
    """`set_up` are the release's commands that make the jobs' inputs."""
    theirs, ours = programs()
    heading(title, "Release, seconds", "Now, seconds", "Ratio")
    results = []
    with scratch() as folder:
        os.chdir(folder)
        for command in set_up:
            timed([*theirs, *shlex.split(command)], cores=2)
        for name, command in jobs.items():
            runs = [[run(each, command) for each in (theirs, ours)] for _ in range(rounds)]
            if runs[0][0][1] != runs[0][1][1]:
                sys.exit(f"The release gives another result for: redouble {command}")
            before, now = (min(seconds for seconds, _ in each) for each in zip(*runs, strict=True))
            results.append(now <= NOISE * before)
            row(name, f"{before:.3f}", f"{now:.3f}", marked(f"{now / before:.2f}", results[-1]))
        os.chdir(ROOT)
    return all(results)


def run(program: list[str], command: str) -> tuple[float, int]:
    """The time, and a hash of the result: the file `out`, or else what is printed."""
    timing = timed([*program, *shlex.split(command)], cores=2)
    if out := next(Path().glob("out.*"), None):
        # A PDF is laid out by other means now, and the release named the seed in a comment.
        text = b"" if out.suffix == ".pdf" else out.read_bytes().replace(b" with seed 1", b"")
        out.unlink()
        return timing.seconds, hash(text)
    return timing.seconds, hash(re.sub(r"Time needed.*", "", timing.output))


def generator(rounds: int) -> bool:
    jobs = {each.name: f"dealer -s 1 -p {each.deals} {each.path}" for each in WORKLOADS}
    return compare("Generator", jobs, rounds, [])


def solver(rounds: int) -> bool:
    makes = "'hcp(north) + hcp(south) == 24 and tricks(south, notrump) >= 9'"
    jobs = {
        "100 tables": "solve deals.pbn --json",
        "100 tables, one thread": "solve deals.pbn --json --threads 1",
        "500 deals that make 3NT": f"deal -e {makes} -n 500 --seed 1 -o out.line",
        "A lead, on 200 deals": f"lead --hand {HAND} --auction '1NT P 3NT P P P' --samples 200 "
        "--seed 1 --json",
        "Bidding 1,000 boards": "bid many.pbn --book --json",
        "Playing 4 boards": "play few.pbn --samples 8 --seed 1 --json",
    }
    sizes = {"few": 4, "deals": 100, "many": 1000}
    set_up = [f"deal -e 1 -n {count} --seed 1 -o {name}.pbn" for name, count in sizes.items()]
    return compare("Solver and robot", jobs, rounds, set_up)


def start_up(rounds: int) -> bool:
    deal = "'N:65.KJ3.Q83.AKJ92 K9732.T8654.T7.6 AQ84.Q72.K42.Q84 JT.A9.AJ965.T753'"
    jobs = {
        "--version": "--version",
        "deal, 40 notrump openings": f"deal -e {NOTRUMP} -n 40 --seed 1",
        "deal, 40 splinters to PBN": f"deal {ROOT}/examples/splinter.dl -n 40 --seed 1 -o out.pbn",
        "dealer, 40 deals": f"dealer -s 1 -p 40 {WORKLOADS[2].path}",
        "tcl, 10 deals": "tcl -s 1",
        "odds": f"odds -e {NOTRUMP}",
        "solve, one deal": f"solve --deal {deal}",
        "bid, one call": f"bid --hand {HAND} --auction '1NT P' --book",
        "convert, 40 boards": "convert few.pbn out.lin",
    }
    return compare("Start-up", jobs, 7 * rounds, ["deal -e 1 -n 40 --seed 1 -o few.pbn"])


def files(rounds: int) -> bool:
    jobs = {
        "A million deals to PBN": "deal -e 1 -n 1000000 --seed 1 -o out.pbn",
        "50,000 deals, PBN to LIN": "convert deals.pbn out.lin",
        "50,000 deals, LIN to PBN": "convert deals.lin out.pbn",
        "50,000 deals, JSON Lines to CSV": "convert deals.jsonl out.csv",
        "5,000 auctions, PBN to JSON Lines": "convert bid.pbn out.jsonl",
        "A handout of 36 boards": "deal -e 1 -n 36 --seed 1 -o out.pdf",
        "A handout of 1,000 boards": "deal -e 1 -n 1000 --seed 1 -o out.pdf",
    }
    set_up = [
        "deal -e 1 -n 50000 --seed 1 -o deals.pbn -o deals.lin -o deals.jsonl",
        "deal -e 1 -n 5000 --seed 1 -o unbid.pbn",
        "bid unbid.pbn --book -o bid.pbn",
    ]
    return compare("Files", jobs, rounds, set_up)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [generator, solver, start_up, files]))
