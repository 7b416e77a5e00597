"""A suit combination as a player gives it: two holdings, the entries and the vacant places."""

import re
from math import comb
from typing import NamedTuple

from redouble.bridge.cards import HAND_SIZE, RANKS, WHOLE_SUIT, Seat, parse_holding, plain
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.hand_text import VOIDS
from redouble.bridge.wording import counted

# The solver's order. Each defender has the number of the hand that he plays after.
HANDS = (Seat.NORTH, Seat.SOUTH)
DEFENDERS = (Seat.EAST, Seat.WEST)
TEN = 1 << RANKS.index("T")


def each_card(cards: int) -> list[int]:
    """From the lowest up. A card is a holding of one bit, so that cards compare as numbers."""
    return [1 << rank for rank in range(cards.bit_length()) if cards >> rank & 1]


def lowest(cards: int) -> int:
    return cards & -cards


def highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1


def holding_with_x(cards: int, small: int) -> str:
    """`AJ9xx`, where the `small` cards are x. A void is `-`."""
    ranks = ("x" if card & small else RANKS[card.bit_length() - 1] for card in each_card(cards))
    return "".join(sorted(ranks, key=RANKS.find, reverse=True)) or "-"


class Combination(NamedTuple):
    """North's and South's cards in one suit, and what limits the play.

    `small` has the cards that were given as x. `entries` are North's and South's in other suits,
    with None for plenty. `vacant` are West's and East's places. `leader` is on lead at the start.
    """

    hands: tuple[int, int]
    small: int
    entries: tuple[int | None, int | None]
    vacant: tuple[int, int]
    leader: Seat | None

    @property
    def missing(self) -> int:
        return WHOLE_SUIT ^ self.hands[0] ^ self.hands[1]

    def deals_by_length(self) -> list[int]:
        """The ways to fill the defenders' other places, for each length of West's."""
        west, count = self.vacant[0], self.missing.bit_count()
        others = sum(self.vacant) - count
        return [comb(others, west - length) if length <= west else 0 for length in range(count + 1)]


def parse_combination(
    north: str,
    south: str,
    entries: tuple[int | None, int | None],
    vacant: tuple[int, int],
    leader: Seat | None,
) -> Combination:
    """Each x is one of the lowest cards that are not named, so it is below all the defenders'."""
    suits, named, counts = zip(*map(_parse_hand, (north, south), HANDS), strict=True)
    if all(suits) and suits[0] != suits[1]:
        raise IllegalError(f"'{north}' and '{south}' are of different suits")
    if twice := named[0] & named[1]:
        raise IllegalError(f"North and South both have the {holding_with_x(highest(twice), 0)}")
    lengths = [cards.bit_count() + count for cards, count in zip(named, counts, strict=True)]
    if sum(lengths) > len(RANKS):
        raise IllegalError(f"North and South have {sum(lengths)} cards, but a suit has only 13")
    if not any(lengths):
        raise InputError("North and South are both void, so there is nothing to play")
    # The long hand has the higher ones, so that an x never blocks the suit.
    short = int(lengths[1] <= lengths[0])
    spare = each_card(WHOLE_SUIT ^ named[0] ^ named[1])[: sum(counts)]
    small = {short: sum(spare[: counts[short]]), 1 - short: sum(spare[counts[short] :])}
    hands = (named[0] | small[0], named[1] | small[1])
    return _checked(Combination(hands, sum(spare), entries, vacant, leader))


def _parse_hand(text: str, seat: Seat) -> tuple[str, int, int]:
    """Its suit if it has a symbol, its named cards, and how many are x."""
    ranks = re.sub(r"[\s,]", "", plain(text))
    # A letter is not taken for a suit, since the H of Hxx is an honour.
    suit = ranks[:1] if ranks[:1] in "SHDC" and text.strip()[:1].upper() != ranks[:1] else ""
    ranks = ranks.removeprefix(suit)
    if ranks in (*VOIDS, "VOID", "."):
        return suit, 0, 0
    whose = f"{seat.label}'s holding '{text[:40]}'"
    if wrong := re.search("[^2-9TJQKAX]", ranks.replace("10", "T")):
        raise MalformedError(
            f"{whose} has '{wrong[0]}', which is not a rank. Give one suit, such as AJ9xx, "
            "or - for a void"
        )
    try:
        return suit, parse_holding(ranks.replace("X", "")), ranks.count("X")
    except IllegalError:
        raise IllegalError(f"{whose} has a card twice") from None


def _checked(combination: Combination) -> Combination:
    leader, missing = combination.leader, combination.missing.bit_count()
    if max(combination.vacant) > HAND_SIZE:
        raise IllegalError(f"a defender has at most {HAND_SIZE} vacant places")
    if sum(combination.vacant) < missing:
        places = counted(sum(combination.vacant), "vacant place")
        raise IllegalError(
            f"the defenders have {places} for {counted(missing, 'card')} of the suit"
        )
    if leader is not None:
        if leader not in HANDS:
            raise InputError(f"North or South is on lead, not {leader.label}")
        hand = HANDS.index(leader)
        if not combination.hands[hand] and combination.entries[1 - hand] == 0:
            raise InputError(f"{leader.label} is void, and {leader.partner.label} has no entry")
    return combination
