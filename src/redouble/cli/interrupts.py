"""Lets work stop for Ctrl-C at a point where it is whole."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def noting_interrupt(
    on_interrupt: Callable[[], None] | None = None,
) -> Iterator[Callable[[], bool]]:
    """Yields a test of whether Ctrl-C was pressed, so that work can stop where it is whole."""
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        # A second Ctrl-C gets out even of a write that is blocked.
        if was_pressed:
            raise KeyboardInterrupt
        was_pressed = True
        if on_interrupt:
            on_interrupt()

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield lambda: was_pressed
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def whole_step() -> Iterator[None]:
    """Holds a Ctrl-C back until the block ends, so that no board is half written."""
    with noting_interrupt() as was_pressed:
        yield
    if was_pressed():
        raise KeyboardInterrupt
