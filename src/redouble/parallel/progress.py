"""How long work reports its progress, and how it is cancelled.

Every service takes one callback, `progress`. It is called on the caller's thread, after each step
and several times a second while the service waits. To cancel, the callback raises
`CancelledError`. That needs no second thread, so it also works where there are none.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias


class Progress(NamedTuple):
    """How far some work has got.

    `done` counts the deals or boards that are finished. `share` is how much of the whole they are,
    from 0 to 1, or None if that is not known. Work that looks for deals also counts its `tries`.
    """

    done: int
    share: float | None = None
    tries: int = 0


OnProgress: TypeAlias = Callable[[Progress], None]


def no_progress(_: Progress) -> None:
    """The callback of a caller who is not watching."""
