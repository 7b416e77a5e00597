"""Boards, their numbers, and the dealer and vulnerability that go with them."""

import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations
from redouble.bridge.auctions import Auction, Call, parse_calls
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat, parse_cards
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.positions import Position, recorded_position
from redouble.bridge.scoring import Contract
from redouble.bridge.tables import TrickTable

# What files put where they know nothing.
PLACEHOLDERS = frozenset(("", "?", "-", "????.??.??"))
LARGEST_NUMBER = 10**18 - 1
_TAG_NAME = re.compile(r"\w+")


class Vulnerability(Enum):
    """Which sides are vulnerable. The values are PBN's."""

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
        return self in (Vulnerability.ALL, VULNERABILITIES[1 + seat % 2])


VULNERABILITIES = tuple(Vulnerability)
# As diagrams have it, before the word "vulnerable".
WHO_IS_VULNERABLE = dict(zip(Vulnerability, ("None", "N-S", "E-W", "Both"), strict=True))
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
        return self.vulnerability or VULNERABILITIES[(board - 1 + (board - 1) // 4) % 4]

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
        vulnerability = vulnerability or self.vulnerability_on(number)
        return unchecked_board(
            deal=deal,
            number=number,
            dealer=dealer,
            vulnerability=vulnerability,
            tricks=tricks,
            tags={},
        )


DUPLICATE_CYCLE = Numbering()


@dataclass(frozen=True, init=False)
class Board:
    """A deal, and what a file records with it.

    `tricks` is the double-dummy table, and `result` what declarer took. `play` is in the order
    played. `tags` are by their names in PBN, such as Event and North. A missing dealer or
    vulnerability comes from the number, and a missing contract or declarer from the auction.

    `commentary=` gives the board a text in place of all its comments, also in `replace`.
    """

    deal: Deal
    number: int = 1
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    tricks: TrickTable | None = None
    auction: tuple[Call, ...] = ()
    contract: Contract | None = None
    declarer: Seat | None = None
    play: tuple[Card, ...] = ()
    result: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict, hash=False)
    annotations: Annotations = field(default=NO_ANNOTATIONS, hash=False, repr=False)

    def __init__(
        self,
        deal: Deal | str,
        *,
        number: int = 1,
        dealer: Seat | str | None = None,
        vulnerability: Vulnerability | str | None = None,
        tricks: TrickTable | None = None,
        auction: str | Iterable[str] = (),
        contract: Contract | str | None = None,
        declarer: Seat | str | None = None,
        play: str | Iterable[Card | str] = (),
        result: int | None = None,
        tags: Mapping[str, str] | None = None,
        annotations: Annotations = NO_ANNOTATIONS,
        commentary: str | None = None,
    ) -> None:
        if commentary is not None:
            annotations = annotations.with_commentary(commentary)
        number, calls = operator.index(number), parse_calls(auction)
        dealer = Seat.parse(DUPLICATE_CYCLE.dealer_on(number) if dealer is None else dealer)
        if vulnerability is None:
            vulnerability = DUPLICATE_CYCLE.vulnerability_on(number)
        bid = Auction(dealer, calls).outcome
        contract = bid.contract if contract is None else Contract.parse(contract)
        if declarer is None and contract == bid.contract:
            declarer = bid.declarer
        vars(self).update(
            deal=Deal.parse(deal, partial=True),
            number=number,
            dealer=dealer,
            vulnerability=Vulnerability.parse(vulnerability),
            tricks=tricks,
            auction=calls,
            contract=contract,
            declarer=None if declarer is None else Seat.parse(declarer),
            play=parse_cards(play),
            result=None if result is None else operator.index(result),
            tags=dict(tags or {}),
            annotations=annotations,
        )
        self._check()
        if tricks and tricks.is_from_library:
            # The library vouches for it only beside its own deal.
            vars(self)["tricks"] = TrickTable(tricks.entries)

    def _check(self) -> None:
        if not 1 <= self.number <= LARGEST_NUMBER:
            raise IllegalError("a board's number is at least 1, and has at most 18 digits")
        if self.play and position_of_record(self) is None:
            raise IllegalError("cards are played, but there is no contract or no declarer")
        if self.result is not None and not 0 <= self.result <= 13:
            raise IllegalError("a result is declarer's tricks, from 0 to 13")
        if not isinstance(self.tricks, TrickTable | None):
            raise TypeError(f"tricks are a TrickTable, not {type(self.tricks).__name__}")
        if self.tricks and self.deal.is_partial:
            raise IllegalError("a deal with unknown hands has no table of tricks")
        if self.tricks and self.tricks.deal_size != self.deal.size:
            raise IllegalError("the table of tricks is for hands of another size")
        for name, value in self.tags.items():
            if not isinstance(name, str) or not isinstance(value, str):
                raise TypeError("a tag's name and value are text")
            check_tag_name(name)
            if name.lower() in ("deal", "dealer", "vulnerable"):
                raise IllegalError(f"{name} is a field of the board, and cannot be one of its tags")

    @property
    def notes(self) -> dict[int, str]:
        """The explanations of calls, by place in the auction."""
        return {place: each.note for place, each in self.annotations.calls.items() if each.note}

    @property
    def commentary(self) -> str:
        """The comments on the deal, its calls and its cards, in order, with empty lines between."""
        return self.annotations.commentary()

    def position(self) -> Position | None:
        """After the recorded play, if the board has a contract and a declarer.

        It needs all four hands.
        """
        Deal.parse(self.deal)
        return position_of_record(self)


def unchecked_board(**fields: Any) -> Board:
    """For readers that have checked the fields themselves. `deal` and `tags` must be given."""
    board = object.__new__(Board)
    object.__setattr__(board, "__dict__", fields)
    return board


def unchecked_replace(board: Board, **changes: Any) -> Board:
    return unchecked_board(**vars(board) | changes)


def position_of_record(board: Board) -> Position | None:
    """As `Board.position`, but the deal may have unknown hands."""
    if board.contract is None or board.declarer is None:
        return None
    return recorded_position(board.deal, board.contract.strain, board.declarer.after(), board.play)


def result_of_play(board: Board) -> int | None:
    """Declarer's tricks, if every card was played."""
    position = position_of_record(board) if len(board.play) == 4 * board.deal.size else None
    return None if position is None else position.tricks_won(position.leader.after())


def north_south_score(board: Board) -> int | None:
    """If it is a full deal with a contract, a declarer and a result."""
    contract, declarer, tricks = board.contract, board.declarer, board.result
    if contract is None or declarer is None or tricks is None or board.deal.size != HAND_SIZE:
        return None
    score = contract.score(tricks, vulnerable=board.vulnerability.includes(declarer))
    return -score if declarer.side else score


def says_passed_out(board: Board) -> bool:
    """Whether the Contract tag says so, as it may on a board that has no auction."""
    return not board.contract and board.tags.get("Contract", "").strip().lower() == "pass"


def is_passed_out(board: Board) -> bool:
    if board.contract:
        return False
    return says_passed_out(board) or (bool(board.auction) and auction_of(board).has_ended)


def auction_of(board: Board) -> Auction:
    return Auction(board.dealer, board.auction)


def check_tag_name(name: str) -> None:
    if not _TAG_NAME.fullmatch(name):
        raise MalformedError(f"a tag's name is letters, digits and _, not {name[:40]!r}")


def tag_text(board: Board, name: str) -> str:
    """Empty if the tag is missing or is a placeholder."""
    text = board.tags.get(name, "")
    return "" if text.strip() in PLACEHOLDERS else text
