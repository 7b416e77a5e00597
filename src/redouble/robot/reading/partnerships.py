"""What a side's contract says of its two hands together: the values and the trumps.

Whatever the calls on the way have meant, players seldom stop far from what their cards are worth,
or without a fit. All this is counted from the two hands alone, since the bidders could not see how
the other cards lie. The costs are fitted to championship records and WBridge5's games.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import PASS, Call
from redouble.bridge.scoring import BOOK, Strain
from redouble.conditions.holdings import HOLDINGS
from redouble.robot.bidding.facts import GAME_BIDS
from redouble.robot.layers import SCORE_UNIT
from redouble.robot.play.holdings import LENGTH, POINTS
from redouble.robot.reading.inputs import HeardCall

# Values are in hundredths of a trick, by a straight fit to double-dummy tricks.
_ACE, _KING = (HOLDINGS.astype(np.int64) >> bit & 1 for bit in (12, 11))
_AT_NOTRUMP, _AT_A_SUIT = 44 * POINTS + 53 * _ACE, 21 * POINTS + 67 * _ACE + 22 * _KING
_AS_TRUMPS = 35 * LENGTH + 4 * POINTS
_AS_A_SIDE_SUIT = np.array([130, 66, 19, 0]).take(LENGTH, mode="clip")
_NOTRUMP_START, _SUIT_START, _MOST_VALUES = -390, -145, 2400
# A side that is further out than so many tricks has gone wrong, and may be anywhere.
_FURTHEST = 3


class _Costs(NamedTuple):
    """In scores. The values may be from `least` to `most` tricks over the contract's, or for a
    part score over game's. Each trick outside costs `too_few` or `too_many`. `misfits` are for six
    trumps or fewer, and for seven."""

    least: float
    too_few: float
    most: float
    too_many: float
    misfits: tuple[float, float] = (2.5, 1.3)


_PART_SCORE = _Costs(-2.5, 0.15, -0.75, 1.35, (1.3, 0.3))
_NOTRUMP_GAME, _SUIT_GAME = _Costs(-0.5, 0.55, 0.75, 0.4), _Costs(-0.5, 0.95, 0.75, 1)
_SLAM = _Costs(-0.5, 0.6, 0.75, 1.15)
# A pre-empt, or a bid that may be a sacrifice.
_UNDER_PRESSURE = _Costs(-1.5, 0.5, 0.75, 1.15)


class JointTerm(NamedTuple):
    """`parts` are by suit and holding, and `scores` by their sum over the side's two hands. The
    last score stands for any higher sum."""

    side: int
    parts: NDArray[np.uint16]
    scores: NDArray[np.int32]


def joint_terms(heard: Sequence[HeardCall], side: int, first: int) -> list[JointTerm]:
    """For the side whose calls are every other one, from the `first`."""
    calls = [each.call for each in heard]
    places = [place for place in range(first, len(calls), 2) if calls[place].is_bid]
    if not places:
        return []
    bid, last = calls[places[-1]], places[-1]
    is_accepted = PASS in calls[last + 2 :: 4]
    if bid in GAME_BIDS:
        is_asking = heard[last].is_artificial or any(
            calls[n] in ("4NT", "5NT") for n in places[-2:]
        )
        is_to_play = is_accepted or not is_asking
    else:
        is_to_play = is_accepted and not any(call.is_bid for call in calls[last + 1 :])
    if not is_to_play:
        return []
    theirs = max((call.level for call in calls[1 - first : last : 2]), default=0)
    costs = _costs_of(bid, theirs, len(places))
    terms = _terms(bid, costs if is_accepted else costs._replace(too_many=0))
    return [JointTerm(side, *each) for each in terms]


def _costs_of(bid: Call, their_level: int, own_bids: int) -> _Costs:
    if bid not in GAME_BIDS:
        return _PART_SCORE
    if bid.strain is Strain.NOTRUMP and bid.level < 6:
        return _NOTRUMP_GAME
    if their_level >= bid.level - 1:
        return _UNDER_PRESSURE
    if bid.level >= 6:
        return _SLAM
    return _SUIT_GAME if own_bids > 2 else _UNDER_PRESSURE


@cache
def _terms(bid: Call, costs: _Costs) -> list[tuple[NDArray[np.uint16], NDArray[np.int32]]]:
    assert bid.strain is not None
    is_trumps = (np.arange(4) == bid.strain.trump)[:, None]
    if bid.strain is Strain.NOTRUMP:
        terms, values, start, game = [], _AT_NOTRUMP, _NOTRUMP_START, 3
    else:
        terms = [(LENGTH * is_trumps, [costs.misfits[0]] * 7 + [costs.misfits[1], 0])]
        values = _AT_A_SUIT + np.where(is_trumps, _AS_TRUMPS, _AS_A_SIDE_SUIT)
        start, game = _SUIT_START, 4
    level = bid.level if bid in GAME_BIDS else game
    spare = (np.arange(_MOST_VALUES) + start) / 100 - BOOK - level
    too_few = costs.too_few * (costs.least - spare).clip(0, _FURTHEST)
    terms.append((values, too_few + costs.too_many * (spare - costs.most).clip(0, _FURTHEST)))
    return [
        (
            np.ascontiguousarray(np.broadcast_to(parts, (4, len(HOLDINGS))), np.uint16),
            (-SCORE_UNIT * np.array(each)).astype(np.int32),
        )
        for parts, each in terms
    ]
