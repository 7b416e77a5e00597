"""How each call of an auction is understood, and some hands that fit it.

The bidder's own reading (`Step.shown`) is built for speed: it looks at few hands, and may miss a
rare meaning. Explanations and conditions need the whole truth, and search for it. Each search goes
over all the seat's calls, so past SEARCHED_CALLS a call is tried only on the hands found so far.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from redouble._native import ShownHands
from redouble.bridge.auctions import PASS, Call
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.planner import make_plan
from redouble.robot.bidding.book import (
    ASSUMED,
    EXACT,
    LOOSE,
    NO_RULE,
    UNREAD,
    AuctionState,
    Hands,
    Step,
)
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.inference.extremes import (
    best_hands,
    extreme_hands,
    random_walk,
    ranges,
    varied_hands,
)
from redouble.robot.bidding.inference.hand_tests import tests_of
from redouble.robot.bidding.rule_files.terms import BIDDER
from redouble.robot.bidding.system import System

SEARCHED_CALLS = 40
# All the calls make one condition, whose planning grows faster than their number.
MAX_CALLS_TO_DEAL = 64

_SAMPLE = 1024
_FIRST_SAMPLE = 8192
_PLANNING_NS = 2e8
_TRIES_FOR_A_RARE_CALL = 200_000
_SHARE_TO_COVER, _MOST_MEANINGS = 0.8, 3
_CAUTIONS = {
    LOOSE: "other rules come first for every such hand, so it is read by its own rules alone",
    ASSUMED: "it is read as the system assumes for such a call",
    UNREAD: "it is taken to show nothing",
}


@dataclass(frozen=True, eq=False)
class Reading:
    """How one call is understood, as a test of hands.

    A hand fits if it fits the seat's `earlier` call, and the first of `ranked` to hold has a place
    that `is_wanted`. The place after the last is for the hands that no rule takes. `kind` is EXACT,
    LOOSE, ASSUMED or UNREAD. `hands` fit, and are typical unless they are few.
    """

    step: Step
    system: System
    kind: int
    ranked: list[BoundRule]
    is_wanted: list[bool]
    earlier: "Reading | None"
    hands: Hands

    @property
    def name(self) -> str:
        return f"{self.step.seat.label}'s {'pass' if self.step.call == PASS else self.step.call}"

    @property
    def caution(self) -> str:
        """Empty if the call is understood exactly."""
        return _CAUTIONS.get(self.kind, "")

    @property
    def history(self) -> list["Reading"]:
        """The seat's calls, back from this one."""
        history = [self]
        while earlier := history[-1].earlier:
            history.append(earlier)
        return history

    def places(self, hands: Hands) -> NDArray[np.int32]:
        nodes = [bound.node for bound in self.ranked]
        return self.step.rules.situation.first_true_of_each(nodes, np.ascontiguousarray(hands))

    def allows(self, hands: Hands) -> NDArray[np.bool_]:
        """By this call alone."""
        return np.array(self.is_wanted)[self.places(hands)]

    def fits(self, hands: Hands) -> NDArray[np.bool_]:
        places = np.arange(len(hands))
        for each in self.history:
            if each.kind != UNREAD:
                places = places[each.allows(hands[places])]
        fits = np.zeros(len(hands), dtype=np.bool_)
        fits[places] = True
        return fits

    def commonest_meanings(self) -> str:
        counts = self._meaning_counts(self.hands)
        chosen, covered = [], 0
        for meaning, count in counts.most_common(_MOST_MEANINGS):
            if covered < _SHARE_TO_COVER * counts.total():
                chosen.append(meaning)
                covered += count
        return "; or ".join(chosen)

    def _meaning_counts(self, hands: Hands) -> Counter[str]:
        if self.kind == UNREAD:
            return Counter({"not in the system": len(hands)})
        meanings = [*(bound.meaning for bound in self.ranked), NO_RULE]
        return Counter(meanings[place] for place in self.places(hands).tolist())

    @cached_property
    def wider_hands(self) -> Hands:
        """Many more that fit, though less typical."""
        return random_walk(self.fits, self.hands)

    @cached_property
    def tests(self) -> list[Expression]:
        """What this call alone asks of BIDDER's hand."""
        return tests_of(self.ranked, self.is_wanted, self.system, self.step.rules.situation)


def readings_of(auction: AuctionState) -> list[Reading]:
    """For each call, the strictest reading that some hand is found to fit."""
    readings: list[Reading] = []
    state = auction.systems.state(auction.dealer, auction.vulnerability)
    for place, call in enumerate(auction.calls):
        before, state = state, state.after(call)
        earlier = readings[-4] if len(readings) >= 4 else None
        hands = earlier.hands if earlier else ShownHands().first(_FIRST_SAMPLE)
        if earlier and place - 4 < SEARCHED_CALLS <= place:
            hands = _thinned(earlier.wider_hands, hands)
        search = _fitting_hands if place < SEARCHED_CALLS else _remaining_hands
        system, step = state.systems.by_side[before.seat.side], state.steps[-1]
        for kind, ranked, is_wanted in _ways_to_read(call, before):
            reading = Reading(step, system, kind, ranked, is_wanted, earlier, hands)
            if any(is_wanted) and len(found := search(reading)):
                readings.append(replace(reading, hands=found))
                break
    return readings


def readings_to_deal_by(auction: AuctionState) -> list[Reading]:
    """Raises InputError if the auction is too long."""
    if len(auction.steps) > MAX_CALLS_TO_DEAL:
        raise InputError(
            f"the auction has {len(auction.steps)} calls, and deals can be fitted to at most "
            f"{MAX_CALLS_TO_DEAL}"
        )
    return readings_of(auction)


def extremes_of(readings: list[Reading]) -> dict[Reading, Hands]:
    """For each call, hands that fit it with the fewest and the most points and cards."""
    searched, found = readings[:SEARCHED_CALLS], dict[Reading, Hands]()
    for place, reading in reversed(list(enumerate(searched))):
        later = [found[each] for each in searched[place + 4 :: 4]]
        found[reading] = extreme_hands(reading.fits, np.concatenate([reading.hands, *later]))
    for earlier, reading in zip(
        readings[SEARCHED_CALLS - 4 :], readings[SEARCHED_CALLS:], strict=False
    ):
        found[reading] = _remaining_extremes(reading, found[earlier])
    # A hand that fits a seat's later call fits its earlier ones, so a range can only narrow.
    for reading in reversed(readings):
        if reading.earlier:
            found[reading.earlier] = np.union1d(found[reading.earlier], found[reading])
    return found


def _remaining_extremes(reading: Reading, earlier: Hands) -> Hands:
    """Searches again only if the call may have narrowed a range."""
    known = best_hands(np.concatenate([earlier[reading.allows(earlier)], reading.hands]))
    ends = zip(ranges(known), ranges(earlier), strict=True)
    if all(low <= least and most <= high for (low, high), (least, most) in ends):
        return known
    return extreme_hands(reading.fits, np.concatenate([known, reading.hands]))


def _ways_to_read(
    call: Call, state: AuctionState
) -> Iterator[tuple[int, list[BoundRule], list[bool]]]:
    live = state.rules.ranked
    gives = [bound.call == call for bound in live]
    if state.choice_at(len(live)).call == call:
        yield EXACT, live, [*gives, True]
    elif any(gives):
        end = state.rules.end_of_rivals(len(gives) - gives[::-1].index(True) - 1)
        yield EXACT, live[:end], [*gives[:end], False]
    for kind, choices in ((LOOSE, live), (ASSUMED, state.rules.assumed)):
        own = [bound for bound in choices if bound.call == call]
        yield kind, own, [True] * len(own) + [False]
    yield UNREAD, [], [True]


def _fitting_hands(reading: Reading) -> Hands:
    """From ever dearer sources, starting with the hands that fit the earlier calls."""
    found = reading.hands[reading.allows(reading.hands)]
    if len(found) < _SAMPLE:
        more = reading.step.shown.first(_SAMPLE)
        found = np.union1d(found, more[reading.fits(more)])
    if not len(found):
        found = varied_hands()[reading.fits(varied_hands())]
    if not len(found) and reading.earlier:
        more = reading.earlier.wider_hands
        found = more[reading.allows(more)]
    # Only the exact reading must not be missed, and planning is slow.
    if not len(found) and reading.kind == EXACT:
        found = _planned_hands([test for each in reading.history for test in each.tests])
    return found


def _remaining_hands(reading: Reading) -> Hands:
    """Of those that fit the earlier calls. Only a call that rules most out needs more found."""
    found = reading.hands[reading.allows(reading.hands)]
    if 0 < len(found) < min(_SAMPLE, len(reading.hands) // 2):
        return _thinned(random_walk(reading.fits, found), found)
    return found


def _thinned(many: Hands, kept: Hands) -> Hands:
    return np.union1d(many[:: len(many) // _FIRST_SAMPLE + 1], kept)


def _planned_hands(tests: Sequence[Expression]) -> Hands:
    found, tries = np.empty(0, dtype=np.uint64), 0
    try:
        plan = make_plan(all_of(tests), Predeal(), 1, budget_ns=_PLANNING_NS)
    except ImpossibleError:
        return found
    for block in plan.blocks():
        found = np.concatenate([found, plan.draw(0, block).hands[:, BIDDER]])
        tries += block.tries
        if len(found) >= _SAMPLE or tries >= _TRIES_FOR_A_RARE_CALL:
            break
    return found
