"""What an auction tells one seat about the other three hands, given its own."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from redouble._native import ShownHands
from redouble.bridge.auctions import PASS, Call
from redouble.bridge.cards import Seat, Suit
from redouble.bridge.deals import PartialDeal
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points, length, total
from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.logic import TRUE, all_of
from redouble.conditions.predeal import Predeal
from redouble.robot.bidding.book import AuctionState, Hands
from redouble.robot.bidding.inference.conditions import DealSample, dealt, holds, inference_of
from redouble.robot.bidding.inference.extremes import ranges
from redouble.robot.bidding.inference.readings import Reading, readings_to_deal_by

# The least share of its usual frequency that a call must keep beside the hand and the other calls.
# A bare share of the deals would not do, since many a sound call is rare.
_SHARE_AS_READ, _SHARE_IF_LOOSENED = 1 / 25, 1 / 5
_FEWEST_DEALS, _SMALL_SAMPLE, _USUAL_HANDS = 4, 200, 8192
# A search that finds nothing is the dearest kind.
_VAIN_SEARCHES, _LAST_EFFORT = 3, 3.4
_POINTS_STRETCHED = (0, 2, 4, 6, 8)
_ADVICE = "Say what it shows with --where (in Python, where=)"


class Clue(NamedTuple):
    """What one call says of a hidden hand. With a `warning`, the condition is looser than the
    book's. `reading` is None if the condition is no longer made of its rules."""

    seat: Seat
    call: Call
    name: str
    meaning: str
    condition: Expression
    warning: str
    reading: Reading | None

    def meaning_in(self, deals: Hands) -> str:
        """What it meant on these deals, which fit it."""
        return self.reading.meanings_among(deals[:, self.seat]) if self.reading else self.meaning


def clues(
    auction: AuctionState, seat: Seat, hand: int, where: Expression, predeal: Predeal
) -> list[Clue]:
    """The other seats' calls, which some deals with that hand fit. No seed has a say in them.

    Only the calls with a warning give way to `where` and `predeal`, which includes the hand.
    """
    numbered = enumerate(readings_to_deal_by(auction), 1)
    readings = {number: each for number, each in numbered if each.step.seat != seat}
    alone = Predeal(PartialDeal().with_cards(seat, hand))
    fitter = _Fitter(readings)
    # Passes give way to bids, and later calls to earlier ones.
    order = sorted(readings, key=lambda number: readings[number].step.call == PASS)
    kept = fitter.fitted(order, dealt((), alone))
    doubtful = [number for number in order if kept[number].warning]
    says_more = where is not TRUE or predeal.givens or predeal.cards.hands != alone.cards.hands
    if doubtful and says_more:
        firm = (clue.condition for clue in kept.values() if not clue.warning)
        kept |= fitter.fitted(doubtful, dealt((*firm, where), predeal))
    return [kept[number] for number in readings]


class _Fitter:
    """Loosens each call as far as it must. Fitting one again never makes it stricter."""

    def __init__(self, readings: dict[int, Reading]) -> None:
        self._readings = readings
        self._looser = {n: _ever_looser(n, reading) for n, reading in readings.items()}
        self._clues = {number: next(looser) for number, looser in self._looser.items()}
        self._searches_left = _VAIN_SEARCHES
        self._all_fit: bool | None = None

    def fitted(self, numbers: list[int], sample: DealSample) -> dict[int, Clue]:
        self._all_fit = None
        for number in numbers:
            sample = sample.refilled()
            while (narrower := self._fit(number, sample)) is None:
                self._clues[number] = next(self._looser[number])
            sample = narrower
        return {number: self._clues[number] for number in numbers}

    def _fit(self, number: int, sample: DealSample) -> DealSample | None:
        clue = self._clues[number]
        if clue.condition is TRUE:
            return sample
        narrower = sample.sifted(clue.condition)
        if narrower.size == sample.size > 0:
            return narrower
        least = self._usual_share(number) * (_SHARE_AS_READ if clue.reading else _SHARE_IF_LOOSENED)
        too_few_to_judge = max(len(narrower.hands), least * len(sample.hands)) < 4 * _FEWEST_DEALS
        if too_few_to_judge and clue.reading and self._searches_left:
            narrower = narrower.refilled()
            self._searches_left -= len(narrower.hands) < _FEWEST_DEALS
        has_run_dry = len(sample.hands) < _SMALL_SAMPLE and len(narrower.hands) < _FEWEST_DEALS
        if has_run_dry and self._can_all_fit(sample):
            return narrower
        fits = len(narrower.hands) >= _FEWEST_DEALS and narrower.size >= least * sample.size
        return narrower if fits else None

    def _can_all_fit(self, sample: DealSample) -> bool:
        """One harder search, so that a long auction is not loosened merely for being rare."""
        if self._all_fit is None:
            conditions = (*sample.conditions, *(clue.condition for clue in self._clues.values()))
            found = dealt(tuple(dict.fromkeys(conditions)), sample.predeal, _LAST_EFFORT)
            self._all_fit = len(found.hands) >= _FEWEST_DEALS
        return self._all_fit

    def _usual_share(self, number: int) -> float:
        """Of the hands that fit the seat's earlier calls, with nothing known of the others."""
        clue, earlier = self._clues[number], self._readings[number].earlier
        later = (each for n, each in self._clues.items() if n > number and each.seat == clue.seat)
        # Such a pass is tried after the seat's bid, which may alone make it rare.
        if clue.call == PASS and clue.reading and any(each.call != PASS for each in later):
            return 0
        hands = earlier.hands if earlier else ShownHands().first(_USUAL_HANDS)
        return float(holds(clue.condition, np.repeat(hands[:, None], len(Seat), axis=1)).mean())


def _ever_looser(number: int, reading: Reading) -> Iterator[Clue]:
    """The suits' lengths outlast the points, since players stretch those more readily."""
    step = reading.step
    name, condition, warning = inference_of(number, reading)
    warning = warning and f"{warning}. {_ADVICE}"
    meaning = reading.commonest_meanings()
    clue = Clue(step.seat, step.call, name, meaning, condition, warning, reading)

    def loosened(meaning: str, condition: Expression) -> Clue:
        warning = (
            f"call {number}: beside this hand and what else is known, next to no deal fits "
            f"{clue.name} ({clue.meaning}); it is taken to show {meaning}. {_ADVICE}"
        )
        return clue._replace(meaning=meaning, condition=condition, warning=warning, reading=None)

    yield clue
    (fewest, most), *lengths = ranges(reading.hands)
    suits = list(zip(Suit, lengths, strict=True))
    shape = all_of(_between(length(clue.seat, suit), *ends) for suit, ends in suits)
    shape_text = ", ".join(f"{low}-{high} {suit.label}" for suit, (low, high) in suits)
    for stretch in _POINTS_STRETCHED:
        low, high = max(fewest - stretch, 0), most + stretch
        points = _between(total(card_points(HIGH_CARD_POINTS), clue.seat), low, high)
        yield loosened(f"{low}-{high} points, {shape_text}", all_of([points, shape]))
    yield loosened(f"any points, {shape_text}", shape)
    yield loosened("nothing", TRUE)


def _between(value: Expression, low: int, high: int) -> Expression:
    ends = (Op.GREATER_EQUAL, low), (Op.LESS_EQUAL, high)
    return all_of(Operation(op, value, Constant(end)) for op, end in ends)
