"""An auction call by call: what each means, and what its seat has shown so far."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from redouble.bridge.cards import Seat
from redouble.robot.bidding.book import NO_RULE, UNREAD, AuctionState
from redouble.robot.bidding.inference.extremes import Hands, best_hands, extreme_hands, ranges
from redouble.robot.bidding.inference.readings import SEARCHED_CALLS, Reading, readings_of
from redouble.robot.bidding.rule_files.rules import Force

_SHARE_TO_COVER = 0.8
_MOST_MEANINGS = 3


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """What one call means. Each range is the least and the most that fit the seat's calls so far.

    `forcing` is also true of a game force. `caution` says how a call that the book never makes
    there was read, and is otherwise empty.
    """

    seat: Seat
    call: str
    meaning: str
    forcing: bool
    game_forcing: bool
    artificial: bool
    hcp: tuple[int, int]
    spades: tuple[int, int]
    hearts: tuple[int, int]
    diamonds: tuple[int, int]
    clubs: tuple[int, int]
    caution: str


def explain(auction: AuctionState) -> list[Explanation]:
    readings = readings_of(auction)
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
    return [_explained(reading, found[reading]) for reading in readings]


def _remaining_extremes(reading: Reading, earlier: Hands) -> Hands:
    """Searches again only if the call may have narrowed a range."""
    known = best_hands(np.concatenate([earlier[reading.allows(earlier)], reading.hands]))
    ends = zip(ranges(known), ranges(earlier), strict=True)
    if all(low <= least and most <= high for (low, high), (least, most) in ends):
        return known
    return extreme_hands(reading.fits, np.concatenate([known, reading.hands]))


def _explained(reading: Reading, extremes: Hands) -> Explanation:
    step = reading.step
    hcp, spades, hearts, diamonds, clubs = ranges(extremes)
    return Explanation(
        seat=step.seat,
        call=step.call,
        meaning=commonest_meanings(reading),
        forcing=step.obligation.force is not Force.NONE,
        game_forcing=step.obligation.force is Force.GAME,
        artificial=step.obligation.artificial,
        hcp=hcp,
        spades=spades,
        hearts=hearts,
        diamonds=diamonds,
        clubs=clubs,
        caution=reading.caution,
    )


def meanings_among(reading: Reading, hands: Hands) -> str:
    """Every meaning that these hands have, with its share if there are several."""
    counts = _meaning_counts(reading, hands)
    if len(counts) == 1:
        return next(iter(counts))
    shares = ((text, round(100 * count / len(hands))) for text, count in counts.most_common())
    return "; or ".join(f"{text} ({share or 'under 1'} %)" for text, share in shares)


def _meaning_counts(reading: Reading, hands: Hands) -> Counter[str]:
    if reading.kind == UNREAD:
        return Counter({"not in the system": len(hands)})
    meanings = [*(bound.meaning for bound in reading.ranked), NO_RULE]
    return Counter(meanings[place] for place in reading.places(hands).tolist())


def commonest_meanings(reading: Reading) -> str:
    counts = _meaning_counts(reading, reading.hands)
    chosen, covered = [], 0
    for meaning, count in counts.most_common(_MOST_MEANINGS):
        if covered < _SHARE_TO_COVER * counts.total():
            chosen.append(meaning)
            covered += count
    return "; or ".join(chosen)
