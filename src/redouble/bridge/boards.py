"""Board numbers, and the dealer and vulnerability that go with them."""

from dataclasses import dataclass
from enum import Enum

from redouble.bridge.cards import Seat


class Vulnerability(Enum):
    """The values are PBN's."""

    NONE = "None"
    NORTH_SOUTH = "NS"
    EAST_WEST = "EW"
    ALL = "All"


_VULNERABILITIES = tuple(Vulnerability)
_SEATS = tuple(Seat)


@dataclass(frozen=True)
class Numbering:
    """The duplicate cycle of Law 2, except where a dealer or vulnerability is fixed."""

    first_board: int = 1
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None

    def dealer_on(self, board: int) -> Seat:
        return _SEATS[(board - 1) % 4] if self.dealer is None else self.dealer

    def vulnerability_on(self, board: int) -> Vulnerability:
        return self.vulnerability or _VULNERABILITIES[(board - 1 + (board - 1) // 4) % 4]
