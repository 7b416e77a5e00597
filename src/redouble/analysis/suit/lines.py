"""Finds the best line for each goal: so many tricks, the most on average, and matchpoints."""

from collections.abc import Callable, Sequence
from itertools import compress
from math import comb, prod
from operator import mul

from redouble._native import SuitPosition, SuitSolver, SuitTarget
from redouble.analysis.suit.combination import HANDS, Combination
from redouble.bridge.cards import HAND_SIZE

# A line's tricks in each layout.
Tricks = tuple[int, ...]

# More than all the tricks of all the deals, so that the average only breaks ties.
_PRIORITY = 1 << 28
# Lines can beat each other in a ring, so the search for one that is unbeaten must have an end.
_MOST_RIVALS = 12
# Of lines that are equally good, these many are looked at, to find one that is easy to say.
_MOST_TIES = 6


class LineFinder:
    """The solver of one combination. A layout says how many cards of each group West has."""

    def __init__(self, combination: Combination, poll: Callable[[], None]) -> None:
        entries = [HAND_SIZE if n is None else min(n, HAND_SIZE) for n in combination.entries]
        leader = None if combination.leader is None else HANDS.index(combination.leader)
        self.start = SuitPosition(combination.hands, entries, leader)
        self.solver = SuitSolver(self.start, poll)
        self.groups = self.solver.groups()
        self.layouts = [tuple(each[: len(self.groups)]) for each in self.solver.layouts()]
        self._by_length = combination.deals_by_length()
        sizes = [group.bit_count() for group in self.groups]
        self.cases = [prod(map(comb, sizes, layout)) for layout in self.layouts]
        self.deals = [
            cases * self._by_length[sum(layout)]
            for cases, layout in zip(self.cases, self.layouts, strict=True)
        ]
        self.all_deals = sum(self.deals)
        self._levels = range(1, max(hand.bit_count() for hand in combination.hands) + 1)
        self.ceiling = self._possible(self.solver.ceiling())

    def target(self, line: Tricks, goal: int) -> SuitTarget:
        return SuitTarget(self.solver, line, self._by_length, goal)

    def making(self, line: Tricks, goal: int) -> int:
        """The deals on which the line takes at least so many tricks."""
        return sum(deals for deals, tricks in zip(self.deals, line, strict=True) if tricks >= goal)

    def total_tricks(self, line: Tricks) -> int:
        return sum(map(mul, self.deals, line))

    def margin(self, line: Tricks, rival: Tricks) -> int:
        """The deals on which the line takes more tricks, less those on which it takes fewer."""
        pairs = zip(self.deals, line, rival, strict=True)
        return sum(deals * ((ours > theirs) - (ours < theirs)) for deals, ours, theirs in pairs)

    def most_tricks(self) -> list[Tricks]:
        """Lines that tie for the most tricks on average."""
        return self._best([()] * len(self.deals), None)

    def better_for(self, goal: int, line: Tricks) -> list[Tricks]:
        """Lines that tie as the best for so many tricks, if they are better for it than `line`."""
        if self.making(line, goal) == self.making(self.ceiling, goal):
            return []
        return self._best([(goal,)] * len(self.deals), line)

    def matchpoint_line(self, known: Sequence[Tricks]) -> tuple[Tricks, bool]:
        """A line that no other beats head to head, and True.

        Failing that, the line tried that loses least to its strongest rival, and False.
        """
        tried = list(known)
        worst: dict[Tricks, int] = {}
        while len(worst) < _MOST_RIVALS and (untested := [x for x in tried if x not in worst]):
            line = max(untested, key=lambda x: min(self.margin(x, rival) for rival in tried))
            # A rival scores a matchpoint for equalling the line, and another for a trick more.
            rivals = self._best([(tricks, tricks + 1) for tricks in line], line)
            if not rivals:
                return line, True
            worst[line] = self.margin(line, rivals[0])
            tried += [] if rivals[0] in tried else rivals[:1]
        return max(worst, key=worst.__getitem__), False

    def _best(self, scoring: Sequence[tuple[int, ...]], to_beat: Tricks | None) -> list[Tricks]:
        """Lines that tie for the best score, and then the most tricks, if they outscore `to_beat`.

        `scoring` says for each layout which tricks score: the fourth, say.
        """
        deals = [each for each in self.deals for _ in self._levels]
        scores = list(map(mul, deals, (n in levels for levels in scoring for n in self._levels)))
        score = -1
        if to_beat is not None:
            score = sum(compress(scores, (n <= tricks for tricks in to_beat for n in self._levels)))
            # Without the average to break ties, it is far quicker to show that there is none.
            if not self.solver.best(scores, score, 1):
                return []
        gains = [_PRIORITY * first + second for first, second in zip(scores, deals, strict=True)]
        lines = self.solver.best(gains, (score + 1) * _PRIORITY - 1, _MOST_TIES)
        return list(map(self._possible, lines))

    def _possible(self, line: Sequence[int]) -> Tricks:
        """With no tricks in the layouts that the vacant places rule out."""
        return tuple(tricks if deals else 0 for tricks, deals in zip(line, self.deals, strict=True))
