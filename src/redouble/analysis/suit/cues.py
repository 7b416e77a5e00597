"""Finds the simplest test of the play so far that tells some courses of it from others."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redouble.analysis.suit.combination import TEN


class Fall(NamedTuple):
    """The defenders' part in one round: the groups that East and West played from, and its fate.

    `ducked` has the cards that each would have won with, as fourth hand, but did not.
    """

    groups: tuple[int, int]
    is_won: bool
    ducked: tuple[int, int]


class Cue(NamedTuple):
    """Whether a `defender` played one of the `cards` on a `round`. None stands for any.

    With no cards, it is whether declarer won that round. `holds` is the answer that is wanted.
    """

    round: int | None
    defender: int | None
    cards: int
    holds: bool = True


class CueFinder:
    """Takes courses of the play, with a `Fall` for each round. A set of them is a bit for each."""

    def __init__(self, courses: Sequence[Sequence[Fall]], groups: Sequence[int]) -> None:
        self._groups = groups
        self._last = len(courses[0]) - 1
        self._all = (1 << len(courses)) - 1
        self._seen: dict[tuple[int | None, int | None, int], int] = defaultdict(int)
        for place, course in enumerate(courses):
            for round, fall in enumerate(course):
                self._seen[round, None, 0] |= fall.is_won << place
                for defender, group in enumerate(fall.groups):
                    for when in (round, None):
                        self._seen[when, defender, group] |= 1 << place
                        self._seen[when, None, group] |= 1 << place

    def matching(self, cues: Sequence[Cue]) -> int:
        found = self._all
        for round, defender, cards, holds in cues:
            groups = [group for group in self._groups if group & cards] or [0]
            seen = 0
            for group in groups:
                seen |= self._seen.get((round, defender, group), 0)
            found &= seen if holds else ~seen
        return found

    def separating(
        self, first: int, wanted: int, unwanted: int, weight: Callable[[int], float]
    ) -> list[Cue]:
        """Cues that all fit `first` and much else that is `wanted`, but nothing `unwanted`."""
        fitting = {
            cue: seen for cue in self._simplest_first() if (seen := self.matching([cue])) & first
        }
        cues: list[Cue] = []
        left = self._all
        while True:
            enough = [
                self._widened([*cues, cue], wanted, unwanted)
                for cue, seen in fitting.items()
                if not seen & left & unwanted
            ]
            if enough:
                return max(enough, key=lambda each: weight(self.matching(each) & wanted))
            cue = min(fitting, key=lambda each: (fitting[each] & left & unwanted).bit_count())
            cues.append(cue)
            left &= fitting[cue]

    def _simplest_first(self) -> Iterator[Cue]:
        yield from (Cue(self._last, None, 0, holds) for holds in (True, False))
        rounds = [self._last, None, *range(self._last)] if self._last else [0]
        for round in rounds:
            for group in reversed(self._groups):
                yield from (Cue(round, defender, group) for defender in (0, 1, None))
            if round is None or not self._last:
                yield from (Cue(None, None, group, False) for group in reversed(self._groups))
        for round in range(self._last):
            yield from (Cue(round, None, 0, holds) for holds in (True, False))

    def _widened(self, cues: list[Cue], wanted: int, unwanted: int) -> list[Cue]:
        """With more cards in each cue, where that takes in more that is wanted or reads better."""
        honours = sum(group for group in self._groups if group & -group >= TEN)
        for place, cue in enumerate(cues):
            if not (cue.cards and cue.holds):
                continue
            for more in (*self._groups, honours):
                wider = [*cues[:place], cue._replace(cards=cue.cards | more), *cues[place + 1 :]]
                added = self.matching(wider) & ~self.matching(cues)
                is_tidier = (
                    more == honours and cue.cards & ~honours == 0 and cue.cards.bit_count() > 2
                )
                if not added & unwanted and (added & wanted or is_tidier):
                    cues, cue = wider, wider[place]
        return cues
