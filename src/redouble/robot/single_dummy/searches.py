"""The search from one position: its layouts, their weights, and the lines found for them.

The layouts are sorted into kinds, within which a line cannot tell them apart.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble._code_path import code_path
from redouble.bridge.cards import HAND_SIZE, Card
from redouble.bridge.positions import SUITS
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import Hands, Numbers
from redouble.robot.play.settings import do_nothing

Verdicts = NDArray[np.bool_]

# The weight of all layouts together.
WHOLE = 2**40
# With no more kinds than this before any card is demoted, a search usually finishes.
FEW_KINDS = 3000
# About the least work that any line takes for each kind, and that a good one takes.
_WORK_A_KIND, _AMPLE_WORK_A_KIND = 1500, 10_000
_MOST_KINDS = 50_000
_FINER = 4
_BATCH = 32
_MEMORY = 64 << 20


def singles(cards: int) -> list[int]:
    """Each card as a set of its own, lowest first."""
    return [1 << bit for bit in range(cards.bit_length()) if cards >> bit & 1]


@dataclass(frozen=True)
class Kinds:
    """The possible layouts, sorted into kinds that the search need not tell apart.

    The defenders' cards fall into groups, with no card of declarer's side between those of a
    group. A kind is how many of each group West holds, West being whoever is on declarer's left.

    `demoted` are declarer's and dummy's cards that count as lower than all the defenders', which
    joins groups. If `is_exact`, each card is a group and each layout a kind.
    """

    view: PlayerView
    demoted: int = 0
    is_exact: bool = False

    @cached_property
    def native(self) -> _native.PlayView:
        view = self.view
        leader, needed = (view.trick_leader - view.declarer) % 4, view.tricks_needed
        demoted = self.demoted & sum(suit for suit in SUITS if suit & self._theirs) & ~self._gone
        native = _native.PlayView(
            self._own, self._theirs, demoted, self.is_exact, view.trump, leader, needed
        )
        for card in view.trick:
            native = native.after(card.bit)
        return native

    @cached_property
    def known(self) -> int:
        """West's cards as dealt that are the same in every layout."""
        view, voids = self.view, self.view.history.voids
        return view.seen[view.declarer.after()] | view.unseen & voids[view.declarer.after(3)]

    @cached_property
    def groups(self) -> list[int]:
        """Only their cards that either defender may hold. Within a suit, lowest first."""
        view, voids = self.view, self.view.history.voids
        free = view.unseen & ~(voids[view.declarer.after()] | voids[view.declarer.after(3)])
        if self.is_exact:
            return singles(free)
        return [run & free for suit in SUITS for run in self._runs(suit) if run & free]

    @cached_property
    def count(self) -> int:
        ways = [1]
        for group in self.groups:
            ways = np.convolve(ways, [1] * (group.bit_count() + 1)).tolist()
        return ways[self._room]

    @cached_property
    def wests(self) -> Hands:
        """One of each kind, as dealt, in rising order."""
        hands, later = np.zeros(1, np.uint64), sum(self.groups).bit_count()
        for group in self.groups:
            later -= group.bit_count()
            hands = (hands[:, None] | _lowest_cards(group)).ravel()
            wanting = self._room - np.bitwise_count(hands).astype(np.int64)
            hands = hands[(wanting >= 0) & (wanting <= later)]
        return np.sort(hands | np.uint64(self.known))

    @cached_property
    def sizes(self) -> Numbers:
        """How many layouts there are of each kind."""
        sizes = np.ones(self.count, np.int64)
        for group in self.groups:
            ways = np.array([comb(group.bit_count(), n) for n in range(group.bit_count() + 1)])
            sizes *= ways[np.bitwise_count(self.wests & np.uint64(group))]
        return sizes

    def numbers(self, wests: Hands) -> Numbers:
        """Each hand's kind, as a place in `wests`."""
        forms = np.full(len(wests), self.known, np.uint64)
        for group in self.groups:
            forms |= _lowest_cards(group)[np.bitwise_count(wests & np.uint64(group))]
        return np.searchsorted(self.wests, forms)

    def coarser(self, suit: int) -> "Kinds | None":
        """With the two lowest groups of the suit joined, if it has two."""
        runs = self._runs(suit)
        if len(runs) < 2:
            return None
        between = sum(self._own) & suit & (runs[1] & -runs[1]) - 1 & -(runs[0] & -runs[0])
        return replace(self, demoted=self.demoted | between)

    @property
    def _room(self) -> int:
        return HAND_SIZE - self.known.bit_count()

    @cached_property
    def _own(self) -> tuple[int, int]:
        """Declarer's and dummy's cards as the trick began."""
        return self.view.hand & ~self._gone, self.view.dummy & ~self._gone

    @cached_property
    def _theirs(self) -> int:
        return sum(SUITS) & ~(self._gone | sum(self._own))

    @cached_property
    def _gone(self) -> int:
        return sum(self.view.history.spent) - sum(1 << card.bit for card in self.view.trick)

    def _runs(self, suit: int) -> list[int]:
        runs = [0]
        for card in singles(suit & ~(self._gone | self.demoted)):
            if card & self._theirs:
                runs[-1] |= card
            else:
                runs.append(0)
        return [run for run in runs if run]


def _lowest_cards(group: int) -> Hands:
    """By their number."""
    return np.cumsum(np.array([0, *singles(group)], np.uint64))


class SearchBudget(NamedTuple):
    """How much one search may spend.

    `work` is counted by the search, at about seven million a second. `deadline` is by
    `time.monotonic`. `probes` are the layouts on which a card must not matter, to be demoted.
    So `few` kinds need no cards demoted. `while_thinking` may raise, to stop the search.
    """

    work: int
    probes: int
    deadline: float = math.inf
    few: int = 500
    while_thinking: Callable[[PlayerView], None] = do_nothing


class LayoutSample(NamedTuple):
    """A weighted sample of layouts, each given by the hand on declarer's left, as dealt.
    If `is_even`, all layouts are known to be alike in weight."""

    wests: Hands
    weights: Numbers
    is_complete: bool
    is_even: bool

    def weights_by_kind(self, kinds: Kinds) -> Numbers:
        """Kinds that were not drawn share what those drawn only once suggest is missing."""
        if self.is_even:
            shares = kinds.sizes / kinds.sizes.sum()
        else:
            numbers = kinds.numbers(self.wests)
            shares = np.bincount(numbers, self.weights / self.weights.sum(), kinds.count)
            draws = np.bincount(numbers, None, kinds.count)
            if unseen := int(kinds.sizes[draws == 0].sum()):
                missing = (int((draws == 1).sum()) + 1) / (2 * len(numbers) + 2)
                shares = np.where(draws, shares * (1 - missing), kinds.sizes * (missing / unseen))
        whole: Numbers = np.maximum(np.rint(shares * WHOLE), 1).astype(np.int64)
        return whole


class SearchedLine(NamedTuple):
    """A line that the search found, and the layouts on which it wins.

    `strategy` starts after the `card`, and was made for the kinds of its `origin`. `wins` is by the
    kinds of the search that measured it, and `weight` is theirs.
    """

    card: Card
    strategy: _native.PlayLine
    origin: Kinds
    wins: Verdicts
    weight: int


class LineSearch:
    """Finds declarer's lines from one position, within a budget.

    `kinds` and `weights` are settled by `prepare`. `bound` is the weight that makes double dummy,
    which no line can beat; if `is_partial`, some kinds were left out of it.
    """

    def __init__(self, kinds: Kinds, sample: LayoutSample, budget: SearchBudget) -> None:
        self.kinds, self.sample, self.budget = kinds, sample, budget
        # Running any Python code lets Ctrl-C raise.
        self._planner = _native.Planner(
            _MEMORY, code_path(), partial(budget.while_thinking, kinds.view)
        )
        self.weights: Numbers = np.empty(0, np.int64)
        self.makes: Verdicts = np.empty(0, np.bool_)
        self.bound = 0
        self.is_partial = False

    @property
    def nodes(self) -> int:
        return self._planner.nodes

    @property
    def is_spent(self) -> bool:
        """Whether the work, the time or the memory has run out."""
        planner, budget = self._planner, self.budget
        is_late = time.monotonic() >= budget.deadline
        return planner.was_stopped or planner.work >= budget.work or is_late

    @property
    def was_narrow(self) -> bool:
        """Whether the last search passed over any card."""
        return self._planner.was_narrow or self._planner.was_stopped

    def prepare(self, *, demotable: int, insists: bool = False) -> bool:
        """False if nothing makes or the budget is too small. If it `insists`, it would rather
        give up some chances."""
        each = _AMPLE_WORK_A_KIND if insists else _WORK_A_KIND
        most = max(min(self.budget.work // each, _MOST_KINDS), self.budget.few)
        if not self.kinds.is_exact and Kinds(self.kinds.view).count <= self.budget.few:
            self.kinds = Kinds(self.kinds.view)
        elif demotable:
            self._demote(demotable, most if insists else math.inf)
        if self.kinds.count > most and not insists:
            self.is_partial = True
            return False
        self.weights = self.sample.weights_by_kind(self.kinds)
        return self._solve_double_dummy(insists)

    def finer(self) -> "LineSearch | None":
        """A prepared one that splits these kinds, if the rest of the budget will do."""
        budget, work, kinds = self.budget, self._planner.work, self.kinds
        few = _FINER * max(budget.few, kinds.count)
        exact = Kinds(kinds.view, is_exact=True)
        if self.is_spent or kinds.is_exact or few > _MOST_KINDS or _FINER * work > budget.work:
            return None
        rest = budget._replace(work=budget.work - work, few=few)
        if kinds.demoted:
            search, demotable = LineSearch(Kinds(kinds.view), self.sample, rest), kinds.demoted
        elif exact.count <= few // 2:
            search, demotable = LineSearch(exact, self.sample, rest), 0
        else:
            return None
        return search if search.prepare(demotable=demotable) else None

    def line_from(
        self, card: Card, least: int, guide: SearchedLine | None, detours: int, margin: int
    ) -> SearchedLine | None:
        """One that starts with the card and wins at least so much weight. It is no worse than the
        `guide`, which starts with it too."""
        if least > self.bound:
            return None
        strategy = self._planner.search(
            self.kinds.native.after(card.bit),
            self.kinds.wests[self.makes],
            self.weights[self.makes].astype(np.uint64),
            self.bound - max(least, 1) + 1,
            guide.strategy if guide else None,
            detours,
            margin,
            self.budget.work,
            self.budget.deadline - time.monotonic(),
        )
        return self.measured(card, strategy, self.kinds) if strategy else None

    def measured(self, card: Card, strategy: _native.PlayLine, origin: Kinds) -> SearchedLine:
        """Of a line that tells no two layouts of one of these kinds apart."""
        wins = strategy.wins(self.kinds.wests)
        return SearchedLine(card, strategy, origin, wins, int(self.weights[wins].sum()))

    def _demote(self, demotable: int, most: float) -> None:
        """Lowest cards first, while no probe is lost; then the cheapest, down to `most` kinds."""
        probes = self.sample.wests[: self.budget.probes]
        probes = probes[self._makes(self.kinds, probes)]
        suits = list(SUITS)
        while self.kinds.count > self.budget.few and (steps := self._steps(suits)):
            suit, coarser = min(steps, key=lambda step: self._top_rank(step[1]))
            is_allowed = not coarser.demoted & ~demotable
            if is_allowed and self._makes(coarser, probes, until_loss=True).all():
                self.kinds = coarser
            else:
                suits.remove(suit)
        while self.kinds.count > most and (steps := self._steps(SUITS)):
            costs = [(-self._makes(kinds, probes).sum(), kinds.count) for _, kinds in steps]
            making = -min(costs)[0]
            # Part of too many kinds can still be searched, which is better than no line.
            if len(probes) and not making and self.kinds.count <= _MOST_KINDS:
                break
            self.is_partial |= bool(making < len(probes))
            self.kinds = steps[costs.index(min(costs))][1]

    def _steps(self, suits: list[int]) -> list[tuple[int, Kinds]]:
        return [(suit, coarser) for suit in suits if (coarser := self.kinds.coarser(suit))]

    def _top_rank(self, coarser: Kinds) -> int:
        return ((coarser.demoted ^ self.kinds.demoted).bit_length() - 1) % 16

    def _makes(self, kinds: Kinds, wests: Hands, *, until_loss: bool = False) -> Verdicts:
        """False for those that it does not come to."""
        verdicts = np.zeros(len(wests), np.bool_)
        for start in range(0, len(wests), 4):
            if self.is_spent:
                break
            some = slice(start, start + 4)
            verdicts[some] = self._planner.makes(kinds.native, wests[some])
            if until_loss and not verdicts[some].all():
                break
        return verdicts

    def _solve_double_dummy(self, insists: bool) -> bool:
        """The heaviest kinds first. A line takes several times this work, so it stops at a
        quarter of what is left, and then goes on only if it `insists`: without the rest."""
        planner, wests = self._planner, self.kinds.wests
        start = planner.work
        share = (self.budget.work - start) // 4
        order = np.argsort(-self.weights, kind="stable")
        self.makes = np.zeros(len(wests), np.bool_)
        for done in range(0, len(order), _BATCH):
            taken = planner.work - start
            # The cache makes later kinds cheaper.
            is_hopeless = not insists and taken * len(order) > 3 * share * max(done, _BATCH)
            if taken > share or is_hopeless or self.is_spent:
                self.is_partial = True
                if not insists:
                    return False
                break
            some = order[done : done + _BATCH]
            self.makes[some] = planner.makes(self.kinds.native, wests[some])
        self.bound = int(self.weights[self.makes].sum())
        return self.bound > 0
