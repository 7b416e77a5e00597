"""Boards, their numbers, and the dealer and vulnerability that go with them."""

import re
from dataclasses import dataclass
from enum import Enum

from redouble.bridge.cards import SEATS, Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Contract
from redouble.bridge.tables import TrickTable


class Vulnerability(Enum):
    """The values are PBN's."""

    NONE = "None"
    NORTH_SOUTH = "NS"
    EAST_WEST = "EW"
    ALL = "All"

    @classmethod
    def parse(cls, text: "str | Vulnerability") -> "Vulnerability":
        """`none`, `love` or `-`; `NS` or `N-S`; `EW`; `all` or `both`; in either case."""
        if isinstance(text, cls):
            return text
        word = re.sub(r"(?<=\w)[\s/_&-]+", "", str(text).strip().lower())
        if word not in _SPELLINGS:
            raise MalformedError(f"'{text}' is not a vulnerability: none, NS, EW or both")
        return _SPELLINGS[word]

    def includes(self, seat: Seat) -> bool:
        return self in (Vulnerability.ALL, _VULNERABILITIES[1 + seat % 2])


_VULNERABILITIES = tuple(Vulnerability)
_SPELLINGS = {
    word: vulnerability
    for vulnerability, words in {
        Vulnerability.NONE: "none love loveall neither nil - 0 o",
        Vulnerability.NORTH_SOUTH: "ns northsouth n",
        Vulnerability.EAST_WEST: "ew eastwest e",
        Vulnerability.ALL: "all both gameall b",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Numbering:
    """The duplicate cycle of Law 2, except where a dealer or vulnerability is fixed."""

    first_board: int = 1
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None

    def dealer_on(self, board: int) -> Seat:
        return SEATS[(board - 1) % 4] if self.dealer is None else self.dealer

    def vulnerability_on(self, board: int) -> Vulnerability:
        return self.vulnerability or _VULNERABILITIES[(board - 1 + (board - 1) // 4) % 4]

    def board(
        self,
        deal: Deal,
        place: int,
        *,
        number: int | None = None,
        dealer: Seat | None = None,
        vulnerability: Vulnerability | None = None,
        tricks: TrickTable | None = None,
    ) -> "Board":
        """A file's board, with whatever the file leaves out filled in. `place` counts from 0."""
        number = number or self.first_board + place
        dealer = self.dealer_on(number) if dealer is None else dealer
        return Board(deal, number, dealer, vulnerability or self.vulnerability_on(number), tricks)


DUPLICATE_CYCLE = Numbering()


@dataclass(frozen=True)
class Board:
    """A deal, and what a file records with it. `play` is in the order played."""

    deal: Deal
    number: int = 1
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    tricks: TrickTable | None = None
    contract: Contract | None = None
    declarer: Seat | None = None
    play: tuple[Card, ...] = ()

    def __post_init__(self) -> None:
        if self.play and self.position() is None:
            raise IllegalError("cards are played, but there is no contract or no declarer")

    def position(self) -> Position | None:
        """After the recorded play, if the board has a contract and a declarer."""
        if self.contract is None or self.declarer is None:
            return None
        return Position(self.deal, self.contract.strain, self.declarer.after(), self.play)
