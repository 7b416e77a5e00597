"""Quick counts of tricks, which spare the proof of a claim most of its search."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from redouble.bridge.cards import WHOLE_SUIT

SHIFTS = (0, 16, 32, 48)
_SUITS = [WHOLE_SUIT << shift for shift in SHIFTS]
# Beyond one straight run of winners, this allows a few second thoughts.
_STEPS_A_TRICK = 4


def masters(cards: int, theirs: int) -> int:
    """Those that outrank all of `theirs`, in one suit."""
    return cards >> theirs.bit_length() << theirs.bit_length()


class Prospects(NamedTuple):
    """One suit's tricks against the worst break, with no thought for entries or ruffs: those that
    can be cashed, with those that can be set up, and if a void has marked every finesse."""

    on_top: int
    at_worst: int
    if_marked: int


def prospects_in(shift: int, own: int, partner: int, theirs: int) -> Prospects:
    rounds = max(
        (own >> shift & WHOLE_SUIT).bit_count(), (partner >> shift & WHOLE_SUIT).bit_count()
    )
    return _prospects((own | partner) >> shift & WHOLE_SUIT, theirs >> shift & WHOLE_SUIT, rounds)


@lru_cache(maxsize=1 << 14)
def _prospects(ours: int, theirs: int, rounds: int) -> Prospects:
    wins = []
    for _ in range(rounds):
        card = _highest(ours)
        higher = masters(theirs, card)
        wins.append(not higher)
        ours, theirs = ours ^ card, theirs ^ _lowest(higher or theirs)
    first_win = [*wins, True].index(True)
    return Prospects([*wins, False].index(False), sum(wins), rounds - first_win)


def hoped_for(own: int, partner: int, theirs: int, trumps: int, marked: int) -> int:
    """A generous guess at the sure tricks. In the `marked` suits a hidden hand has shown out."""
    tricks, most = 0, max(own.bit_count(), partner.bit_count())
    for shift, suit in zip(SHIFTS, _SUITS, strict=True):
        prospects = prospects_in(shift, own, partner, theirs)
        won = prospects.if_marked if marked & suit else prospects.at_worst
        tricks += won
        if suit == trumps:
            shorter, longer = sorted(((own & suit).bit_count(), (partner & suit).bit_count()))
            tricks += shorter
            most -= min(longer - won, masters(theirs & suit, (own | partner) & suit).bit_count())
    return min(tricks, most)


class CashingSearch:
    """Looks for a run of tricks that nobody can win or ruff. It assumes that a round of a suit
    takes only the lowest of its unseen cards, and that nobody ever discards one."""

    def __init__(self, trumps: int) -> None:
        self._trumps = trumps
        self.steps = self._last_step = 0

    def first_lead(self, own: int, partner: int, pool: int, dummy: int, need: int) -> int | None:
        """`partner` is 0 for a defender, and `dummy` is 0 for declarer."""
        on_top = sum(prospects_in(shift, own, partner, pool | dummy).on_top for shift in SHIFTS)
        ruffs = min((own & self._trumps).bit_count(), (partner & self._trumps).bit_count())
        if on_top + ruffs < need:
            return None
        self._last_step = self.steps + _STEPS_A_TRICK * need
        lead = self._lead(own, partner, pool, dummy, need)
        return lead.bit_length() - 1 if lead else None

    def _lead(self, own: int, partner: int, pool: int, dummy: int, need: int) -> int:
        self.steps += 1
        for suit, lead, card, does_cross in self._tricks(own, partner, pool | dummy):
            if need == 1:
                return lead
            if self.steps > self._last_step:
                break
            hands = (partner ^ card, own ^ lead) if does_cross else (own ^ lead, partner ^ card)
            rest = pool ^ _lowest(pool & suit), dummy ^ _lowest(dummy & suit)
            if self._lead(*hands, *rest, need - 1):
                return lead
        return 0

    def _tricks(self, own: int, partner: int, theirs: int) -> Iterator[tuple[int, int, int, bool]]:
        """The suit, the lead, partner's card, and whether partner wins. The best come first."""
        trumps, their_trumps = self._trumps, theirs & self._trumps
        top_trumps = masters((own | partner) & trumps, their_trumps)
        found: list[tuple[float, int, int, int, bool]] = []
        for suit in _SUITS:
            if not (mine := own & suit):
                continue
            opposite, low = partner & suit, _lowest(mine)
            if suit != trumps and not opposite and (ruff := _lowest(top_trumps & partner)):
                is_loser = their_trumps or not masters(low, theirs & suit)
                found.append((3 if is_loser else 6, suit, low, ruff, True))
            if suit != trumps and their_trumps:
                continue
            # Trumps are drawn first, and otherwise kept to the last. The short hand wins first.
            rank = 1 if suit != trumps else 0 if their_trumps else 4
            is_shorter = mine.bit_count() <= opposite.bit_count()
            if winner := _lowest(masters(mine, theirs & suit)):
                card = _lowest(opposite) or _discard(partner, own, theirs, trumps)
                does_cross = card > winner if opposite else bool(card & trumps) and suit != trumps
                found.append(
                    (rank + (bool(opposite) and not is_shorter), suit, winner, card, does_cross)
                )
            if winner := _lowest(masters(opposite, theirs & suit | low)):
                found.append((rank + 0.5 + is_shorter, suit, low, winner, True))
        found.sort()
        return (each[1:] for each in found)


def _discard(hand: int, opposite: int, theirs: int, trumps: int) -> int:
    """A loser that partner cannot cover, or else what is least missed. A trump only if forced."""

    def worth(suit: int) -> tuple[int, int]:
        winners = masters((hand | opposite) & suit, theirs & suit).bit_count()
        length, other = (hand & suit).bit_count(), (opposite & suit).bit_count()
        is_solid = winners >= min(length, (theirs & suit).bit_count())
        return 2 * is_solid + (is_solid == (length > other)), other - length

    suits = [suit for suit in _SUITS if hand & suit & ~trumps]
    return _lowest(hand & min(suits, key=worth) if suits else hand)


def _lowest(cards: int) -> int:
    return cards & -cards


def _highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1
