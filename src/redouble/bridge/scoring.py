"""Contracts, and the scoring tables of Laws 77 and 78."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, IntEnum

from redouble.bridge.errors import MalformedError

# The smallest difference that earns each IMP.
IMP_STEPS = (
    20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600,
    750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000,
)  # fmt: skip
_BOOK = 6


class Strain(Enum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"
    NOTRUMP = "N"


class Doubling(IntEnum):
    """The value multiplies the trick score."""

    UNDOUBLED = 1
    DOUBLED = 2
    REDOUBLED = 4


@dataclass(frozen=True)
class Contract:
    level: int
    strain: Strain
    doubling: Doubling = Doubling.UNDOUBLED

    @classmethod
    def parse(cls, text: str) -> "Contract":
        match = re.fullmatch(r"([1-7]) *([CDHS]|NT?) *(X{0,2})", text.strip().upper())
        if not match:
            raise MalformedError(f"'{text}' is not a contract such as 3NT, 4S or 5DX")
        return cls(int(match[1]), Strain(match[2][0]), Doubling(2 ** len(match[3])))

    def score(self, tricks: int, *, vulnerable: bool) -> int:
        """Declarer's score for taking so many tricks."""
        surplus = tricks - _BOOK - self.level
        if surplus < 0:
            return -self._penalty(-surplus, vulnerable)
        per_trick = 20 if self.strain in (Strain.CLUBS, Strain.DIAMONDS) else 30
        first_trick_extra = 10 if self.strain is Strain.NOTRUMP else 0
        trick_score = (per_trick * self.level + first_trick_extra) * self.doubling
        game = (500 if vulnerable else 300) if trick_score >= 100 else 50
        slam = {6: (500, 750), 7: (1000, 1500)}.get(self.level, (0, 0))[vulnerable]
        if self.doubling is Doubling.UNDOUBLED:
            return trick_score + game + slam + surplus * per_trick
        doubled_extras = 50 + surplus * (200 if vulnerable else 100)
        return trick_score + game + slam + doubled_extras * self.doubling // 2

    def _penalty(self, undertricks: int, vulnerable: bool) -> int:
        if self.doubling is Doubling.UNDOUBLED:
            return undertricks * (100 if vulnerable else 50)
        if vulnerable:
            doubled = 300 * undertricks - 100
        else:
            doubled = 200 * undertricks - 100 + 100 * max(undertricks - 3, 0)
        return doubled * self.doubling // 2


def imps(difference: int) -> int:
    won = bisect_right(IMP_STEPS, abs(difference))
    return won if difference >= 0 else -won
