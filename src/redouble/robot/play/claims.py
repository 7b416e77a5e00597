"""Claims: tricks that one line takes on every possible layout, whatever the others play.

Nothing here is weighted or sampled, so a two-way finesse is no claim. Tricks count from the one on
the table. A defender's partner may play anything. What is not proven in a fixed number of steps is
not sure, so an answer may be too modest and is never too bold. All the tricks left are the cheapest
to ask about.
"""

from redouble.bridge.views import PlayerView
from redouble.robot.play.claim_search import ClaimSearch

# Endings of up to so many tricks are searched in full, which finds squeezes and throw-ins too.
_SMALL_ENDING = 5
_STEPS = 10_000


def is_sure(view: PlayerView, tricks: int) -> bool:
    return any(search.proves(tricks) for search in searches(view))


def searches(view: PlayerView, steps: int = _STEPS) -> list[ClaimSearch]:
    """The cheaper first."""
    found = [ClaimSearch(view, steps, is_rough=True)]
    if view.tricks_left <= _SMALL_ENDING:
        found.append(ClaimSearch(view, steps, is_rough=False))
    return found
