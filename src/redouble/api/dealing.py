"""Random deals that meet a condition, one by one or in batches."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from redouble.api.arguments import reporting, run_settings, whole
from redouble.api.batches import Batch, batch_of
from redouble.api.conditions.values import ConditionLike, as_condition
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.generator.endings import matching_endings
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.run import DEFAULT_EFFORT
from redouble.generator.stream import Batches, deals_in, matching_batches
from redouble.languages.dealer.running import impossibility, locating_faults, search_for
from redouble.parallel.progress import OnProgress

_Item = TypeVar("_Item")
_DEFAULT_SIZE = 100_000


class Dealing(Iterator[_Item]):
    """A run under way. Its `seed` repeats it."""

    def __init__(self, items: Generator[_Item, None, None], seed: int) -> None:
        self._items, self.seed = items, seed

    def __next__(self) -> _Item:
        return next(self._items)

    def close(self) -> None:
        """Stops its threads, as dropping it also does."""
        self._items.close()

    def __iter__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<dealing with seed {self.seed}>"


def deals(
    condition: ConditionLike | None = None,
    count: int | None = None,
    *,
    seed: int | None = None,
    threads: int | None = None,
    cards: int = HAND_SIZE,
    effort: int = DEFAULT_EFFORT,
    progress: bool | OnProgress = False,
) -> Dealing[Deal]:
    """Deals that meet the condition, each as likely as any other. With no `count` they never end.

    Fewer than 13 `cards` a hand give endings. It gives up past `effort` tries a deal.
    `progress` is True for a bar, or a function that is given a `Progress` as the deals are taken.
    """
    matches, seed = _started(condition, count, seed, threads, cards, effort, progress)
    return Dealing(_one_by_one(matches), seed)


def batches(
    condition: ConditionLike | None = None,
    count: int | None = None,
    *,
    size: int = _DEFAULT_SIZE,
    seed: int | None = None,
    threads: int | None = None,
    cards: int = HAND_SIZE,
    effort: int = DEFAULT_EFFORT,
    progress: bool | OnProgress = False,
) -> Dealing[Batch]:
    """The same deals as `deals` gives, `size` at a time. `count` is of deals, not of batches."""
    size = whole("size", size, 1)
    matches, seed = _started(condition, count, seed, threads, cards, effort, progress)
    return Dealing(_in_batches(matches, size), seed)


def _started(
    like: ConditionLike | None,
    count: int | None,
    seed: int | None,
    threads: int | None,
    cards: int,
    effort: int,
    progress: bool | OnProgress,
) -> tuple[Batches, int]:
    condition = as_condition("" if like is None else like)
    count = None if count is None else whole("count", count, 0)
    seed, threads, effort = run_settings(seed, threads, effort)
    cards = whole("cards", cards, 1)
    if cards > HAND_SIZE:
        raise InputError(f"a hand has 1 to 13 cards, not {cards}")
    spec, script = condition._search, condition._script
    if script:
        # Exactly what `redouble deal` runs, so that a seed gives the same deals.
        spec = replace(search_for(script), predicates=spec.predicates)
    with ExitStack() as opened:
        report = opened.enter_context(reporting(progress))
        if cards < HAND_SIZE:
            matches = matching_endings(spec, cards, seed, threads, count, effort, report)
        else:
            try:
                matches = matching_batches(
                    spec, seed=seed, threads=threads, count=count, effort=effort, progress=report
                )
            except ImpossibleError:
                message = f"the condition is impossible: no deal can match {condition!r}"
                raise (impossibility(script) if script else ImpossibleError(message)) from None
        return _within(opened.pop_all(), matches), seed


def _within(opened: ExitStack, matches: Batches) -> Batches:
    with opened, locating_faults():
        yield from matches


def _one_by_one(matches: Batches) -> Generator[Deal, None, None]:
    with closing(matches):
        for batch in matches:
            yield from deals_in(batch.hands)


def _in_batches(matches: Batches, size: int) -> Generator[Batch, None, None]:
    pieces: list[NDArray[np.uint64]] = []
    room = size
    with closing(matches):
        for batch in matches:
            hands = batch.hands
            while len(hands) >= room:
                yield batch_of(np.concatenate([*pieces, hands[:room]]))
                pieces, hands, room = [], hands[room:], size
            pieces.append(hands)
            room -= len(hands)
    if room < size:
        yield batch_of(np.concatenate(pieces))
