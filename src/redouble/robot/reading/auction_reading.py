"""How likely an auction makes each hand, for every question that deals hands to fit one."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from redouble._native import HandScores, ScoreScale
from redouble.bridge.annotations import Remark
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_PACK, Seat
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import AuctionState, Bidders
from redouble.robot.layers import ODDS, SCORE_UNIT, likelihoods
from redouble.robot.play.holdings import Hands, Numbers, Weights
from redouble.robot.reading.counts import count_parts
from redouble.robot.reading.inputs import IS_NAMED, IS_ROBOT, ONE, OWN, HeardCall, Inputs, inputs_of
from redouble.robot.reading.limits import hold_to, limits_of, opening_limits
from redouble.robot.reading.network import terms_of
from redouble.robot.reading.notes import Promise, promise_of
from redouble.robot.reading.partnerships import joint_terms
from redouble.robot.sampling import WeightedRandom

USUAL_TRUST = 0.5
_LONGEST_ODDS = 23 * SCORE_UNIT
# What a hand's score loses for each call that a robot's book would not make with it.
_OFF_THE_BOOK = 3 * SCORE_UNIT

# The walk: the share of the scores that counts rises to the whole, and then stays there.
_WHOLE, _RISING_STEPS, _LEVEL_STEPS = 256, 500, 500
# Where a test that is too slow for each step has a say, the steps between its turns.
_STAGES, _STEPS_WITHIN, _ROUNDS_A_STAGE, _LAST_ROUNDS = 16, (1, 1, 2, 3, 8), 6, 60
_STEPS_BY_THE_BOOK = (40, 40, 20, 20, 10, 10)


@cache
def _scale() -> ScoreScale:
    odds = ODDS[:_LONGEST_ODDS]
    sums = np.searchsorted(np.sqrt(ODDS[1]) / odds, 1 + odds) - 1
    whole = (odds * np.iinfo(np.uint32).max).astype(np.uint32)
    return ScoreScale(count_parts(), whole, sums.astype(np.int32))


class AuctionReading:
    """The reading of some calls, and of any `notes` on them, by place.

    It is as sharp as what is known of each side's bidders allows. `trust` is for each side: 0
    ignores its calls, and 1 takes them to be all but exactly the book's.
    """

    def __init__(
        self,
        state: AuctionState,
        notes: Sequence[Remark] = (),
        trust: tuple[float, float] = (USUAL_TRUST, USUAL_TRUST),
    ) -> None:
        self._state = state
        bidders = [
            Bidders.ROBOT if each > USUAL_TRUST else known
            for each, known in zip(trust, state.systems.bidders, strict=True)
        ]
        promises = [promise_of(*pair) for pair in zip(notes, state.calls, strict=False)]
        heard = _heard(state, bidders, promises)
        terms, joint = _terms(state, bidders, heard, promises), []
        self._off_the_book = []
        for side, known in enumerate(state.systems.bidders):
            share = trust[side] / USUAL_TRUST
            terms[side::2] = np.rint(terms[side::2] * min(share, 1))
            is_robot = known is Bidders.ROBOT
            self._off_the_book.append(round(_OFF_THE_BOOK * max(share - 1 + is_robot, 0)))
            if share >= 1 and not is_robot:
                joint += joint_terms(heard, side, (side - state.dealer) % 2)
        self._scores = HandScores(_scale(), terms, joint)

    def likelihoods(self, deals: Hands, hidden: Sequence[Seat] = SEATS) -> Weights:
        """Of deals that differ only in the `hidden` seats. None is 0, and only their ratios within
        one answer mean anything."""
        scores = self._scores.scores(np.ascontiguousarray(deals))
        return likelihoods(scores - self._penalties(deals, hidden))

    def layouts(self, known: Sequence[int], count: int, seed: int) -> Hands:
        """Equally likely deals, by deal and seat, in which each seat has its `known` cards."""
        random, deals = self._random(known, seed), np.tile(np.array(known, np.uint64), (count, 1))
        rest = np.full(count, WHOLE_PACK - sum(known), np.uint64)
        for seat in SEATS:
            if count and (missing := HAND_SIZE - known[seat].bit_count()):
                deals[:, seat] |= (dealt := random.hands(rest, missing))
                rest ^= dealt
        deals = self._walk(deals, known, _RISING_STEPS, (0, _WHOLE), random)
        deals = self._walk(deals, known, _LEVEL_STEPS, (_WHOLE, _WHOLE), random)
        return self._nearer_the_book(deals, known, _anything, random)

    def walked(
        self,
        deals: Hands,
        known: Sequence[int],
        allows: Callable[[Hands], NDArray[np.bool_]],
        seed: int,
    ) -> Hands:
        """Turns a fair sample of the deals that a condition `allows` into one by the reading.

        The condition may leave islands that no walk crosses, such as a void or a long suit, so at
        each stage the likelier deals also take the places of the less likely.
        """
        random = self._random(known, seed)
        for stage in range(1, _STAGES + 1):
            scores = self._scores.scores(np.ascontiguousarray(deals)).astype(np.int64)
            weights = likelihoods(scores // _STAGES)
            deals, share = deals[random.spread(weights, len(deals))], _WHOLE * stage // _STAGES
            for steps in _STEPS_WITHIN * (_ROUNDS_A_STAGE if stage < _STAGES else _LAST_ROUNDS):
                moved = self._walk(deals, known, steps, (share, share), random)
                deals = np.where(allows(moved)[:, None], moved, deals)
        return self._nearer_the_book(deals[random.order(len(deals))], known, allows, random)

    def _random(self, known: Sequence[int], seed: int) -> WeightedRandom:
        state = self._state
        name = f"layouts/{state.dealer:d}/{' '.join(state.calls)}/{[*map(int, known)]}"
        return WeightedRandom(derived_seed(seed, name))

    def _walk(
        self,
        deals: Hands,
        known: Sequence[int],
        steps: int,
        shares: tuple[int, int],
        random: WeightedRandom,
    ) -> Hands:
        deals = np.ascontiguousarray(deals)
        return self._scores.walked(deals, sum(known), steps, *shares, random.word()).reshape(-1, 4)

    def _nearer_the_book(
        self,
        deals: Hands,
        known: Sequence[int],
        allows: Callable[[Hands], NDArray[np.bool_]],
        random: WeightedRandom,
    ) -> Hands:
        """Goes on walking, and undoes each stretch as often as a robot's book is against it."""
        seats = [
            s for s in SEATS if self._off_the_book[s.side] and known[s].bit_count() < HAND_SIZE
        ]
        if not seats or not len(deals):
            return deals
        before = self._penalties(deals, seats)
        for steps in _STEPS_BY_THE_BOOK:
            moved = self._walk(deals, known, steps, (_WHOLE, _WHOLE), random)
            after = self._penalties(moved, seats)
            chances = ODDS.take(after - before, mode="clip")
            is_kept = (random.fractions(len(deals)) < chances) & allows(moved)
            deals, before = (
                np.where(is_kept[:, None], moved, deals),
                np.where(is_kept, after, before),
            )
        return deals

    def _penalties(self, deals: Hands, seats: Sequence[Seat]) -> Numbers:
        penalties = np.zeros(len(deals), np.int64)
        for step in self._state.steps:
            if step.seat in seats and (penalty := self._off_the_book[step.seat.side]):
                hands = np.ascontiguousarray(deals[:, step.seat])
                penalties += penalty * np.isin(hands, step.shown.fitting(hands, False), invert=True)
        return penalties


def _anything(deals: Hands) -> NDArray[np.bool_]:
    return np.ones(len(deals), np.bool_)


def _heard(
    state: AuctionState, bidders: Sequence[Bidders], promises: Sequence[Promise]
) -> list[HeardCall]:
    heard = [
        HeardCall.of(step) if bidders[step.seat.side] else HeardCall(step.call)
        for step in state.steps
    ]
    for place, promise in enumerate(promises):
        if promise.is_artificial:
            heard[place] = heard[place]._replace(is_artificial=True)
    return heard


def _inputs(state: AuctionState, bidders: Sequence[Bidders], heard: list[HeardCall]) -> Inputs:
    inputs = inputs_of(state.dealer, state.vulnerability, heard)
    for seat in SEATS:
        inputs[seat, OWN, IS_NAMED] = ONE * (bidders[seat.side] is not Bidders.UNKNOWN)
        inputs[seat, OWN, IS_ROBOT] = ONE * (bidders[seat.side] is Bidders.ROBOT)
    return inputs


def _terms(
    state: AuctionState,
    bidders: Sequence[Bidders],
    heard: list[HeardCall],
    promises: Sequence[Promise],
) -> NDArray[np.int32]:
    """The network's, held to each seat's limits."""
    terms = terms_of(_inputs(state, bidders, heard))
    bids = [place for place, each in enumerate(heard) if each.call.is_bid]
    for turn in range(len(SEATS)):
        seat = state.dealer.after(turn)
        terms[seat] *= turn < len(heard)
        limits = [*limits_of(heard[turn::4], promises[turn::4], bidders[seat.side])]
        if bids and bids[0] % len(SEATS) == turn:
            limits += opening_limits(heard[bids[0]])
        for limit in limits:
            hold_to(limit, terms[seat])
    return terms
