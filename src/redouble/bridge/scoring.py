"""Contracts, and the scoring tables of Laws 77 and 78."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum
from itertools import product
from typing import Any, Protocol, TypeVar, overload

from redouble.bridge.cards import HAND_SIZE, Suit, plain
from redouble.bridge.errors import IllegalError, MalformedError

# The smallest difference that earns each IMP.
IMP_STEPS = (
    20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600,
    750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000,
)  # fmt: skip
BOOK = 6
# The trick score that makes a game.
_GAME = 100


class _Shaped(Protocol):
    """A NumPy array, or a series of pandas or Polars."""

    @property
    def shape(self) -> tuple[int, ...]: ...


_Array = TypeVar("_Array", bound=_Shaped)


def _is_array(value: object) -> bool:
    shape = getattr(value, "shape", ())
    return isinstance(shape, tuple) and bool(shape)


def _ones(truths: Any) -> Any:
    # Polars does no arithmetic on truths.
    return truths.cast(int) if hasattr(truths, "cast") else truths * 1


class Strain(Enum):
    """A trump suit or notrump, in the order of bidding."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"
    NOTRUMP = "N"

    @classmethod
    def parse(cls, text: "str | Strain | Suit") -> "Strain":
        """`S`, `spades` or `♠`; `N`, `NT` or `no trumps`; in either case."""
        if isinstance(text, cls):
            return text
        if isinstance(text, Suit):
            return cls(text.letter)
        word = re.sub("[ -]", "", plain(str(text)))
        for strain in cls:
            singular = strain.name.removesuffix("S")
            if word in (strain.value, strain.label, singular, singular + "S"):
                return strain
        raise MalformedError(f"'{text}' is not a strain: S, H, D, C or NT")

    @property
    def trump(self) -> int:
        """The trump suit's number, or 4 for notrump."""
        return "SHDCN".index(self._value_)

    @property
    def label(self) -> str:
        return "NT" if self is Strain.NOTRUMP else self.value


# By `Strain.trump`.
STRAINS = tuple(map(Strain, "SHDCN"))


def suit_named(suit: Suit | Strain | str) -> Suit:
    strain = Strain.parse(suit)
    if strain is Strain.NOTRUMP:
        raise IllegalError("notrump is not a suit")
    return Suit(strain.trump)


class Scoring(Enum):
    """What the players are playing for. At `PAR`, only making or beating the contract counts."""

    IMPS = "imps"
    MATCHPOINTS = "matchpoints"
    TOTAL = "total"
    PAR = "par"


class Doubling(IntEnum):
    """Whether a contract is doubled. The value multiplies the trick score."""

    UNDOUBLED = 1
    DOUBLED = 2
    REDOUBLED = 4


@dataclass(frozen=True)
class Contract:
    """A level and a strain, perhaps doubled or redoubled."""

    level: int
    strain: Strain
    doubling: Doubling = Doubling.UNDOUBLED

    def __post_init__(self) -> None:
        if self.level not in range(1, 8):
            raise IllegalError(f"a contract's level is 1 to 7, not {self.level!r}")
        object.__setattr__(self, "strain", Strain.parse(self.strain))
        if not isinstance(self.doubling, Doubling):
            raise TypeError(f"{self.doubling!r} is not a Doubling")

    @classmethod
    def parse(cls, text: "str | Contract") -> "Contract":
        """`7NTX`, `7NX`, `7nt x`, `4♠**`."""
        if isinstance(text, cls):
            return text
        spelling = re.sub("[*×]", "X", "".join(plain(str(text)).split()))
        match = re.fullmatch(r"([1-7])([CDHS]|NT?)(X{0,2})", spelling)
        if not match:
            raise MalformedError(f"'{text}' is not a contract such as 3NT, 4S or 5DX")
        return cls(int(match[1]), Strain(match[2][0]), Doubling(2 ** len(match[3])))

    def __str__(self) -> str:
        return f"{self.level}{self.strain.label}{'X' * (self.doubling // 2)}"

    def __repr__(self) -> str:
        return f"<Contract {self}>"

    @overload
    def score(self, tricks: int, *, vulnerable: bool) -> int: ...
    @overload
    def score(self, tricks: _Array, *, vulnerable: bool | _Shaped) -> _Array: ...
    @overload
    def score(self, tricks: int, *, vulnerable: _Shaped) -> Any: ...
    def score(self, tricks: Any, *, vulnerable: Any) -> Any:
        """Declarer's score for taking so many tricks in all. Either may be an array or a series."""
        if _is_array(tricks) or _is_array(vulnerable):
            return self._scores(tricks, vulnerable)
        if tricks not in range(HAND_SIZE + 1):
            raise IllegalError(f"declarer's tricks are a total from 0 to 13, not {tricks!r}")
        if vulnerable not in (False, True):
            raise TypeError(f"vulnerable is True or False, not {vulnerable!r}")
        surplus = tricks - BOOK - self.level
        if surplus < 0:
            return -self._penalty(-surplus, vulnerable)
        below = trick_score(self)
        game = _bonus(below, vulnerable)
        slam = {6: (500, 750), 7: (1000, 1500)}.get(self.level, (0, 0))[vulnerable]
        if self.doubling is Doubling.UNDOUBLED:
            return below + game + slam + surplus * _per_trick(self.strain)
        doubled_extras = 50 + surplus * (200 if vulnerable else 100)
        return below + game + slam + doubled_extras * self.doubling // 2

    def _scores(self, tricks: Any, vulnerable: Any) -> Any:
        """By the array's own arithmetic, so that a series keeps its index."""
        scores: Any = 0
        for taken, is_vulnerable in product(range(HAND_SIZE + 1), (False, True)):
            score = self.score(taken, vulnerable=is_vulnerable)
            scores = scores + _ones((tricks == taken) & (vulnerable == is_vulnerable)) * score
        # No contract scores 0.
        if (scores == 0).any():
            raise IllegalError("declarer's tricks are from 0 to 13, and vulnerable True or False")
        return scores

    def _penalty(self, undertricks: int, vulnerable: bool) -> int:
        if self.doubling is Doubling.UNDOUBLED:
            return undertricks * (100 if vulnerable else 50)
        if vulnerable:
            doubled = 300 * undertricks - 100
        else:
            doubled = 200 * undertricks - 100 + 100 * max(undertricks - 3, 0)
        return doubled * self.doubling // 2


def _per_trick(strain: Strain) -> int:
    return 20 if strain in (Strain.CLUBS, Strain.DIAMONDS) else 30


def trick_score(contract: Contract) -> int:
    """What counts towards game."""
    first_trick_extra = 10 if contract.strain is Strain.NOTRUMP else 0
    return (_per_trick(contract.strain) * contract.level + first_trick_extra) * contract.doubling


def _bonus(below: int, vulnerable: bool) -> int:
    return (500 if vulnerable else 300) if below >= _GAME else 50


def score_with_part_score(
    contract: Contract, tricks: int, *, vulnerable: bool, carried: int
) -> int:
    """Declarer's score, when the `carried` points below the line count towards game."""
    score, below = contract.score(tricks, vulnerable=vulnerable), trick_score(contract)
    if score < 0:
        return score
    return score + _bonus(below + carried, vulnerable) - _bonus(below, vulnerable)


@overload
def imps(difference: int) -> int: ...
@overload
def imps(difference: _Array) -> _Array: ...
def imps(difference: Any) -> Any:
    """What a difference between two scores is worth, from -24 to 24. It may be an array."""
    if _is_array(difference):
        # Starting from the array itself keeps its missing values missing.
        steps = (_ones(difference >= step) - _ones(difference <= -step) for step in IMP_STEPS)
        return sum(steps, difference * 0)
    won = bisect_right(IMP_STEPS, abs(difference))
    return won if difference >= 0 else -won


def matchpoints(scores: Iterable[int]) -> list[int]:
    """For each of a board's scores: two for each score that it beats, and one for each tie."""
    scores = list(scores)
    ranked = sorted(scores)
    return [bisect_left(ranked, score) + bisect_right(ranked, score) - 1 for score in scores]
