"""What the book says of hands that a player cannot see: what each call means, whether that is true
of them, and each call as a condition for the exact reading."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import PASS
from redouble.bridge.cards import Seat, Suit
from redouble.bridge.errors import IllegalError
from redouble.conditions.expressions import Expression
from redouble.robot.bidding.book import ASSUMED, EXACT, UNREAD, AuctionState, Hands, Step
from redouble.robot.bidding.inference.conditions import inference_of
from redouble.robot.bidding.inference.readings import readings_to_deal_by
from redouble.robot.play.holdings import LENGTH, POINTS, Numbers, holdings_of

# So many hands stand for those that partner expects, and a meaning needs this share of them.
_EXPECTED_HANDS, _LEAST_SHARE, _MOST_MEANINGS = 128, 0.15, 3


class Clue(NamedTuple):
    """One call as a condition. With a `warning`, the book never makes the call there."""

    name: str
    meaning: str
    condition: Expression
    warning: str


def clues(auction: AuctionState, seats: Container[Seat]) -> list[Clue]:
    """The calls of those seats. Raises InputError if the book has no meaning for one."""
    found = []
    for number, reading in enumerate(readings_to_deal_by(auction), 1):
        if reading.step.seat not in seats:
            continue
        if reading.kind == UNREAD:
            raise IllegalError(
                f"call {number}: the book has no meaning for {reading.name} there, so the auction "
                "cannot be read exactly"
            )
        name, condition, warning = inference_of(number, reading)
        found.append(Clue(name, reading.commonest_meanings(), condition, warning))
    return found


def book_meanings(step: Step, hands: Hands, kind: int = EXACT) -> dict[str, float]:
    """The share of the hands that make the call with each meaning, from the commonest.

    Unless the `kind` is EXACT, the rules for other calls have no say.
    """
    rules = step.rules.assumed if kind == ASSUMED else step.rules.ranked
    rules = [bound for bound in rules if kind == EXACT or bound.call is step.call]
    nodes = [bound.node for bound in rules]
    places = step.rules.situation.first_true_of_each(nodes, np.ascontiguousarray(hands)).tolist()
    chosen = (rules[place] for place in places if place < len(rules))
    times = Counter(bound.meaning for bound in chosen if bound.call is step.call)
    return {meaning: count / len(hands) for meaning, count in times.most_common()}


def meanings_to_partner(step: Step) -> list[str]:
    """The commonest. There are none if the book does not understand the call."""
    if step.shown.reading == UNREAD:
        return []
    shares = book_meanings(step, step.shown.first(_EXPECTED_HANDS), step.shown.reading)
    common = [meaning for meaning, share in shares.items() if share >= _LEAST_SHARE]
    return (common or list(shares))[:_MOST_MEANINGS]


def is_misread(step: Step, hands: Hands) -> bool:
    """Whether the book takes most of these hands for what they are not, after that call."""
    if step.call is PASS:
        return False
    if step.obligation.artificial and sum(book_meanings(step, hands).values()) < _LEAST_SHARE:
        return True
    return step.shown.reading == UNREAD or bool(false_promises(step, hands))


def false_promises(step: Step, hands: Hands) -> list[str]:
    """What partner expects after the call, where most of these hands are far from it."""
    (points, *lengths), (expected, *suits) = (
        points_and_lengths(each).T for each in (hands, step.shown.first(_EXPECTED_HANDS))
    )
    # Rare upgrades do not count towards the range, and a point outside it is judgement.
    rare = len(expected) // 20
    low, high = np.sort(expected)[[rare, -1 - rare]]
    promises = {
        f"at least {low} points": points < low - 1,
        f"at most {high} points": points > high + 1,
    }
    for suit, held, shown in zip(Suit, lengths, suits, strict=True):
        # A sample may lack the rare voids and long suits.
        if shown.min() >= 3:
            promises[f"at least {shown.min()} {suit.label}"] = held < shown.min()
        promises[f"at most {shown.max()} {suit.label}"] = held > shown.max() + 1
    return [text for text, is_broken in promises.items() if 2 * is_broken.sum() > len(hands)]


def points_and_lengths(hands: Hands) -> Numbers:
    """By hand: the points, and then each suit's length."""
    holdings = holdings_of(hands)
    return np.vstack([POINTS[holdings].sum(axis=0), LENGTH[holdings]]).T
