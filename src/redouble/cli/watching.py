"""Sees a run through: progress, Ctrl-C, and a word when nothing matches."""

import sys
import time
from collections.abc import Callable

from redouble.cli.interrupts import noting_interrupt
from redouble.cli.main import FAILED, INTERRUPTED
from redouble.cli.messages import tell
from redouble.cli.progress import Meter
from redouble.dealing.batches import Batch
from redouble.simulation.backing import NO_BACKING, Backing
from redouble.simulation.runs import Ending, Run

_PATIENCE_SECONDS = 1.0


def watch(
    run: Run,
    threads: int,
    meter: Meter,
    give_up_at: float | None = None,
    backing: Backing = NO_BACKING,
) -> None:
    """`give_up_at` is a `time.monotonic` by which some deal must have been produced."""
    notice_at: float | None = time.monotonic() + _PATIENCE_SECONDS
    with noting_interrupt(lambda: run.stop(Ending.INTERRUPTED)):
        try:
            meter.show(run)
            for _ in run.steps(threads, backing):
                if not run.produced and give_up_at and time.monotonic() >= give_up_at:
                    run.stop(Ending.TIMED_OUT)
                if not run.produced and run.tries and notice_at and time.monotonic() >= notice_at:
                    notice_at = None
                    meter.hide()
                    tell(
                        f"No deal has matched in {run.tries:,} tries. Still looking; Ctrl-C stops."
                    )
                meter.show(run)
        finally:
            meter.hide()


def clear_of(meter: Meter, write: Callable[[Batch], None]) -> Callable[[Batch], None]:
    """Keeps deals that go to the terminal apart from the meter."""
    if not sys.stdout.isatty():
        return write

    def write_clear(batch: Batch) -> None:
        meter.hide()
        write(batch)

    return write_clear


def verdict(run: Run, of_what: str = "") -> int:
    """The exit status. Says why, if the run was cut short."""
    if run.ending is Ending.INTERRUPTED:
        tell(f"Interrupted. The {run.produced:,} deals produced so far are kept.")
        return INTERRUPTED
    if run.ending is Ending.GAVE_UP:
        found = f"only {run.produced:,}" if run.produced else "no"
        tell(
            f"error: gave up after {run.tries:,} tries, which found {found} matching deals"
            f"{of_what}.\n  The condition is impossible or very rare. Loosen it, or raise --effort."
        )
        return FAILED
    if run.ending is Ending.TIMED_OUT:
        tell("error: no deal matched within the time that -t allows.")
        return FAILED
    return 0
