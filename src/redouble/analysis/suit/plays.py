"""The plays that declarer can make in one round, as a player would name and rank them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from redouble._native import SuitPosition
from redouble.analysis.suit.combination import TEN, each_card, highest, lowest


class RoundPlay(NamedTuple):
    """A lead, and the card meant for third hand, from `hands` with the cards `missing`.

    Third hand's card is 0 for a void. Unless it `covers`, it is played whatever second hand does.
    """

    hands: tuple[int, int]
    missing: int
    lead: int
    third: int
    covers: bool
    # Whether the same cards may as well be led from the other hand.
    is_two_way: bool = False

    @property
    def hand(self) -> int:
        return int(self.hands[1] & self.lead != 0)

    @property
    def opposite(self) -> int:
        return self.hands[1 - self.hand]

    @property
    def high(self) -> int:
        return max(self.lead, self.third)

    @property
    def is_finesse(self) -> bool:
        """Whether third hand keeps a card that beats one that this play loses to."""
        return highest(self.opposite) > lowest(self.missing & -self.high) > 0

    @property
    def is_wasteful(self) -> bool:
        """Whether it spends two useful cards, or leads an honour that could be led up to."""
        if self.lead < self.third:
            return self.lead != lowest(self.hands[self.hand]) and self.lead > lowest(self.missing)
        if self.third != lowest(self.opposite):
            return self.third > lowest(self.missing)
        if self.third > self.missing and self.third == self.opposite:
            return True
        solid = self.lead | self.lead >> 1 | self.lead >> 2
        is_bare = bool(solid & self.missing) and not self.is_finesse
        return bool(self.third) and is_bare and TEN <= self.lead < self.missing

    def usual_third(self, second: int) -> int:
        if second < self.high or not self.covers:
            return self.third
        return lowest(self.opposite & -second) or lowest(self.opposite)


def plays_in(position: SuitPosition, missing: int) -> Iterator[RoundPlay]:
    """Every play, with the card that a player would name from each run of equals."""
    north, south = position.hands
    for own, opposite in ((north, south), (south, north)):
        is_free = position.has_free_entries()
        leads = _runs(own, missing | (0 if is_free else opposite))
        for thirds in _runs(opposite, missing | (0 if is_free else own)) or [0]:
            for run in leads:
                low = RoundPlay((north, south), missing, lowest(run), lowest(thirds), True)
                is_winner = low.lead > missing
                may_duck = (low.lead, low.third) == (
                    lowest(own),
                    lowest(opposite),
                ) and low.high < missing
                if may_duck:
                    yield low._replace(covers=False)
                if may_duck and max(opposite, low.lead) < lowest(missing) and opposite:
                    continue
                if low.lead > low.third or (is_winner and is_free and highest(run) > low.third):
                    is_spot = run & lowest(own) and highest(run) < TEN and not is_winner
                    yield low if is_spot and not low.is_finesse else low._replace(lead=highest(run))
                elif low.is_finesse or (low.third == lowest(opposite) and highest(thirds) < TEN):
                    yield low
                else:
                    yield low._replace(third=highest(thirds))


def _runs(hand: int, dividers: int) -> list[int]:
    runs: dict[int, int] = defaultdict(int)
    for card in each_card(hand):
        runs[dividers & card - 1] |= card
    return list(runs.values())


def oddness(play: RoundPlay) -> tuple[int, ...]:
    """Orders plays that are equally good as a player would think of them."""
    own = play.hands[play.hand]
    if play.high > play.missing:
        is_led = play.lead >= play.third
        length = (own if is_led else play.opposite).bit_count()
        return (play.is_wasteful, 0, not is_led, length, -play.high, play.lead)
    is_duck = not play.covers and play.high < TEN
    is_towards = play.third > play.lead
    beaten = (play.missing & play.high - 1).bit_count()
    return (
        play.is_wasteful,
        1,
        -beaten,
        play.covers == is_duck,
        -min(play.high, TEN),
        is_towards == (play.lead >= TEN),
        play.lead,
    )
