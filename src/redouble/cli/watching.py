"""Sees a run through: progress, Ctrl-C, and a word when nothing matches."""

import sys
import time
from collections.abc import Callable

from redouble.cli.interrupts import noting_interrupt
from redouble.cli.messages import tell
from redouble.cli.progress import Meter
from redouble.cli.status import FAILED, INTERRUPTED
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import Run, StopReason
from redouble.parallel.backing import NO_BACKING, Backing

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
    with noting_interrupt(lambda: run.stop(StopReason.INTERRUPTED)):
        try:
            meter.show(run)
            for _ in run.steps(threads, backing):
                if not run.produced and give_up_at and time.monotonic() >= give_up_at:
                    run.stop(StopReason.TIMED_OUT)
                if not run.produced and run.tries and notice_at and time.monotonic() >= notice_at:
                    notice_at = None
                    meter.hide()
                    tell(
                        f"No deal has matched in {run.tries:,} tries. Still looking; Ctrl-C stops."
                    )
                meter.show(run)
        finally:
            meter.hide()


def clear_of(meter: Meter, write: Callable[[DealArray], None]) -> Callable[[DealArray], None]:
    """Keeps deals that go to the terminal apart from the meter."""
    if not sys.stdout.isatty():
        return write

    def write_clear(batch: DealArray) -> None:
        meter.hide()
        write(batch)

    return write_clear


def verdict(run: Run, of_what: str = "") -> int:
    """The exit status. Says why, if the run was cut short."""
    if run.ending is StopReason.INTERRUPTED:
        tell(f"Interrupted. The {run.produced:,} deals produced so far are kept.")
        return INTERRUPTED
    if run.ending is StopReason.GAVE_UP:
        found = f"only {run.produced:,}" if run.produced else "no"
        tell(
            f"error: gave up after {run.tries:,} tries, which found {found} matching deals"
            f"{of_what}.\n  The condition is impossible or very rare. Loosen it, or raise --effort."
        )
        return FAILED
    if run.ending is StopReason.TIMED_OUT:
        tell("error: no deal matched within the time that -t allows.")
        return FAILED
    return 0
