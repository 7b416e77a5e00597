"""The built-in hand evaluators, in their natural units."""

from typing import cast

from redouble.bridge.cards import parse_holding
from redouble.bridge.functions import CachedHoldingFunction, CachedShapeFunction, check_whole_hand


@CachedHoldingFunction
def hcp(ace: int, king: int, queen: int, jack: int) -> int:
    return 4 * ace + 3 * king + 2 * queen + jack


@CachedHoldingFunction
def aces(ace: int) -> int:
    return ace


@CachedHoldingFunction
def kings(king: int) -> int:
    return king


@CachedHoldingFunction
def queens(queen: int) -> int:
    return queen


@CachedHoldingFunction
def jacks(jack: int) -> int:
    return jack


@CachedHoldingFunction
def tens(ten: int) -> int:
    return ten


@CachedHoldingFunction
def controls(ace: int, king: int) -> int:
    return 2 * ace + king


@CachedHoldingFunction
def losers(ace: int, king: int, queen: int, length: int) -> int:
    """Each of the first three rounds, as far as the suit goes, that its top cards do not cover."""
    return sum([1 - ace, 1 - king, 1 - queen][:length])


@CachedHoldingFunction
def new_losers(ace: int, king: int, queen: int, length: int) -> float:
    """Koelman's New Losing Trick Count."""
    return sum([1.5 * (1 - ace), 1 - king, 0.5 * (1 - queen)][:length])


@CachedHoldingFunction
def quick_tricks(ace: int, king: int, queen: int, length: int) -> float:
    if ace:
        return 2 if king else 1.5 if queen else 1
    if king and length > 1:
        return 1 if queen else 0.5
    return 0


# After Pavlicek. A suit is worth the best of these that it holds, with any card for an x.
_TOP_TRICKS = [
    (tricks, parse_holding(cards.rstrip("x")), len(cards))
    for tricks, holdings in {
        3: "AKQ",
        2.5: "AKJ AQJ",
        2: "AK AQT KQJ",
        1.5: "AQ AJ KQx KJT",
        1: "A KQ KJ KTx QJx",
        0.5: "Kx Qxx JTx",
    }.items()
    for cards in holdings.split()
]


@CachedHoldingFunction
def playing_tricks(ace: int, king: int, queen: int, jack: int, ten: int, length: int) -> float:
    """The tricks of the top three cards, and one for each further card."""
    held = ace << 12 | king << 11 | queen << 10 | jack << 9 | ten << 8
    fits = (tricks for tricks, cards, size in _TOP_TRICKS if not cards & ~held and length >= size)
    return max(fits, default=0) + max(length - 3, 0)


@CachedHoldingFunction
def shortness_points(length: int) -> int:
    return max(3 - length, 0)


@CachedHoldingFunction
def length_points(length: int) -> int:
    return max(length - 4, 0)


@CachedHoldingFunction
def suit_quality(
    ace: int, king: int, queen: int, jack: int, ten: int, nine: int, eight: int, length: int
) -> float:
    """Kaplan and Rubens' suit points: a 4-3-2-1 count, with extras, times a tenth of the length."""
    points: float = 4 * ace + 3 * king + 2 * queen + jack
    honours = ace + king + queen + jack
    if length > 6:
        # From the seventh card on, length stands in for a missing queen and jack.
        points += min(length - 6, 3 - 2 * queen - jack)
    else:
        points += ten * (1 if honours > 1 or jack else 0.5)
        points += nine * (0.5 if honours == 2 or ten or eight else 0)
    return points * length / 10


@CachedHoldingFunction
def kaplan_rubens_honours(
    ace: int, king: int, queen: int, jack: int, ten: int, nine: int, length: int
) -> float:
    above_jack = ace + king + queen
    above_ten = above_jack + jack
    queen_value = {1: 0.25, 2: 0.75}.get(length, 1) - (0 if ace or king else 0.25)
    return (
        3 * ace
        + king * (0.5 if length == 1 else 2)
        + queen * queen_value
        + jack * (0, 0.25, 0.5, 0)[above_jack]
        + ten * (0.25 if above_ten == 2 or (above_ten == 1 and nine) else 0)
    )


@CachedShapeFunction
def kaplan_rubens_shape(spades: int, hearts: int, diamonds: int, clubs: int) -> float:
    """The first doubleton is free, and 4333 costs a half."""
    return -0.5 if min(spades, hearts, diamonds, clubs) == 3 else -1


# The "four Cs" count is the sum of these over the suits, and of `kaplan_rubens_shape`.
KAPLAN_RUBENS_SUITS = (suit_quality, kaplan_rubens_honours, shortness_points)


def kaplan_rubens(cards: int) -> float:
    check_whole_hand(cards, "kaplan_rubens")
    parts = [
        cast(float, function.of_hand(cards))
        for function in (*KAPLAN_RUBENS_SUITS, kaplan_rubens_shape)
    ]
    return round(100 * sum(parts)) / 100


@CachedShapeFunction
def balanced(spades: int, hearts: int, diamonds: int, clubs: int) -> bool:
    return sorted((spades, hearts, diamonds, clubs)) in ([3, 3, 3, 4], [2, 3, 4, 4], [2, 3, 3, 5])


@CachedShapeFunction
def semibalanced(spades: int, hearts: int, diamonds: int, clubs: int) -> bool:
    """Balanced, 5422 or 6322."""
    lengths = (spades, hearts, diamonds, clubs)
    return min(lengths) >= 2 and max(lengths) <= 6
