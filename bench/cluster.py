"""Solving on two single-threaded Dask workers, against two threads on the same two cores."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.measuring import REDOUBLE, heading, marked, row, run_parts, scratch, timed

CORES = 2
TABLES = 400
TARGET = 0.8
DASK = str(Path(sys.executable).with_name("dask"))
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def two_workers(folder: Path) -> Iterator[str]:
    """Gives the scheduler's address. It shares the cores with the workers and the client."""
    from distributed import Client

    cores = sorted(os.sched_getaffinity(0))[:CORES]
    contact = ["--scheduler-file", str(folder / "scheduler.json")]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    with ExitStack() as stack:
        for command in (["scheduler", "--port", "0"], worker, worker):
            process = subprocess.Popen(
                [DASK, *command, *contact, *LOOPBACK],
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
        with Client(scheduler_file=contact[1]) as client:
            client.wait_for_workers(CORES, timeout=60)
            address = client.scheduler.address
        yield address


def solving(rounds: int) -> bool:
    with scratch() as folder, two_workers(folder) as address:
        deals = str(folder / "deals.pbn")
        timed([*REDOUBLE, "deal", "-e", "1", "-n", str(TABLES), "--seed", "1", "-o", deals], 1)
        ways = ["--threads", str(CORES)], ["--cluster", address]
        timings = [
            [timed([*REDOUBLE, "solve", deals, "--json", *way], CORES) for way in ways]
            for _ in range(rounds)
        ]
    if len({timing.output for pair in timings for timing in pair}) > 1:
        sys.exit("The cluster's answers differ from the threads'.")
    threads, workers = (
        TABLES / min(timing.seconds for timing in way) for way in zip(*timings, strict=True)
    )
    is_met: bool = workers >= TARGET * threads
    heading("Whole process", "Two threads", "Two workers", f"Share (target {TARGET:.0%})")
    share = marked(f"{workers / threads:.0%}", is_met)
    row(f"Tables a second, of {TABLES:,}", f"{threads:.1f}", f"{workers:.1f}", share)
    return is_met


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [solving]))
