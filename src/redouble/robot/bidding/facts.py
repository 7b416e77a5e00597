"""The plain state of an auction, and the facts about it that a rule's condition may read."""

from typing import NamedTuple

from redouble.bridge.auctions import CALLS, DOUBLE, PASS, REDOUBLE, Call
from redouble.bridge.cards import Suit
from redouble.robot.bidding.rule_files.rules import Force

# Clockwise from the seat whose turn it is.
SEAT_WORDS = ("me", "lho", "partner", "rho")
STRAIN_RANKS = {"C": 1, "D": 2, "H": 3, "S": 4, "NT": 5}
# Rising with the bid: 1C is 11 and 7NT is 75.
CALL_CODES: dict[Call, int] = {PASS: 0, DOUBLE: 1, REDOUBLE: 2} | {
    call: 10 * call.level + STRAIN_RANKS[call[1:]] for call in CALLS if call.is_bid
}
_GAME_LEVELS = (0, 5, 5, 4, 4, 3)
GAME_BIDS = frozenset(
    call
    for call, code in CALL_CODES.items()
    if call.is_bid and call.level >= _GAME_LEVELS[code % 10]
)
_HIGHEST = max(CALL_CODES.values())

PLAIN_FACTS = (
    "vulnerable", "they_vulnerable", "position", "last_level", "last_strain", "ours", "doubled",
    "closing", "forced", "game_forced", "trump",
)  # fmt: skip
SEAT_FACTS = ("passed", "opened", "actions", "latest", "declares")
# By seat and strain.
NAMED = "named"
_PER_SEAT = len(SEAT_FACTS) + len(STRAIN_RANKS)


def fact_place(name: str, seat: int = 0, rank: int = 0) -> int:
    if name in PLAIN_FACTS:
        return PLAIN_FACTS.index(name)
    within = len(SEAT_FACTS) + rank - 1 if name == NAMED else SEAT_FACTS.index(name)
    return len(PLAIN_FACTS) + _PER_SEAT * seat + within


class Obligation(NamedTuple):
    """What a call asks of partner, whichever hand made it."""

    force: Force = Force.NONE
    artificial: bool = False
    name: str = ""
    agrees: Suit | None = None
    passable: bool = False


NATURAL = Obligation()


class _SeatRecord(NamedTuple):
    passed: int = 0
    opened: int = 0
    actions: int = 0
    latest: int = -1
    named: tuple[int, ...] = (0,) * len(STRAIN_RANKS)
    force: Force = Force.NONE
    # A bit for the rank of each strain that it was the first of its side to bid.
    firsts: int = 0


class _SideRecord(NamedTuple):
    is_vulnerable: bool
    is_game_forced: bool = False
    trump: Suit | None = None


class AuctionFacts(NamedTuple):
    """What rules may know of an auction, such as who has passed and whether it is forcing.

    Seats and sides start with the one whose turn it is. `bid` is the last bid's code, or 0, and
    `passes` have followed the last other call.
    """

    sides: tuple[_SideRecord, _SideRecord]
    seats: tuple[_SeatRecord, ...] = (_SeatRecord(),) * 4
    position: int = 1
    bid: int = 0
    is_ours: bool = False
    is_artificial: bool = False
    doubled: int = 0
    passes: int = 0

    @classmethod
    def first(cls, *, vulnerable: bool, they_vulnerable: bool) -> "AuctionFacts":
        return cls((_SideRecord(vulnerable), _SideRecord(they_vulnerable)))

    @property
    def is_over(self) -> bool:
        return self.passes >= (3 if self.bid else 4)

    @property
    def level(self) -> int:
        return self.bid // 10

    @property
    def trump(self) -> Suit | None:
        return self.sides[0].trump

    @property
    def is_silent(self) -> bool:
        """Whether our side has done nothing but pass."""
        return not (self.seats[0].actions or self.seats[2].actions)

    @property
    def doubling(self) -> Call | None:
        """Whichever of X and XX is legal, if either is."""
        if self.is_ours:
            return REDOUBLE if self.doubled == 1 else None
        return DOUBLE if self.bid and not self.doubled else None

    def allows(self, call: Call) -> bool:
        is_sufficient = call.is_bid and CALL_CODES[call] > self.bid
        return not self.is_over and (is_sufficient or call in (PASS, self.doubling))

    @property
    def is_forced(self) -> bool:
        """Whether a pass would break the partnership's agreements."""
        if not self.passes or self.bid == _HIGHEST:
            return False
        if self.is_ours and self.is_artificial:
            return True
        if self.passes == 1 and self.seats[2].force is Force.ONE_ROUND:
            return True
        if self.is_ours:
            return self.sides[0].is_game_forced and self.doubled < 2
        return self.sides[0].is_game_forced and self.passes == 2 and not self.doubled

    def values(self) -> list[int]:
        """In the order of `fact_place`."""
        we, they = self.sides
        facts = [
            we.is_vulnerable, they.is_vulnerable, self.position, self.bid // 10, self.bid % 10,
            self.is_ours, self.doubled, self.passes == (2 if self.bid else 3), self.is_forced,
            we.is_game_forced, 0 if we.trump is None else STRAIN_RANKS[we.trump.letter],
        ]  # fmt: skip
        strain = 1 << self.bid % 10
        for place, seat in enumerate(self.seats):
            declares = place % 2 != self.is_ours and seat.firsts & strain != 0
            facts += (seat.passed, seat.opened, seat.actions, seat.latest, declares, *seat.named)
        return facts

    def after(self, call: Call, obligation: Obligation) -> "AuctionFacts":
        code, (we, they) = CALL_CODES[call], self.sides
        bid, is_ours, is_artificial = self.bid, self.is_ours, self.is_artificial
        passed, opened, actions, _, named, _, firsts = self.seats[0]
        doubled = self.doubled if call is PASS else code
        if obligation is not NATURAL:
            is_game_forced = we.is_game_forced or obligation.force is Force.GAME
            trump = we.trump if obligation.agrees is None else obligation.agrees
            we = _SideRecord(we.is_vulnerable, is_game_forced, trump)
        if call.is_bid:
            rank = code % 10
            opened, bid, is_ours, doubled = opened or not bid, code, True, 0
            firsts |= 1 << rank & ~self.seats[2].firsts
            # An answer that happens to be in the trump suit may be passed.
            is_trump = we.trump is not None and we.trump.letter == call[1:]
            is_artificial = obligation.artificial and not (is_trump or obligation.passable)
            if not obligation.artificial:
                named = (*named[: rank - 1], named[rank - 1] + 1, *named[rank:])
            if we.is_game_forced and call in GAME_BIDS and not is_artificial:
                we = we._replace(is_game_forced=False)
        force = min(obligation.force, Force.ONE_ROUND)
        me = _SeatRecord(
            passed or not bid, opened, actions + (call is not PASS), code, named, force, firsts
        )
        return AuctionFacts(
            (they, we),
            (*self.seats[1:], me),
            self.position + (not bid),
            bid,
            bool(bid) and not is_ours,
            is_artificial,
            doubled,
            self.passes + 1 if call is PASS else 0,
        )
