"""Calls, and the auction that they make up.

>>> auction = Auction(Seat.NORTH, parse_calls("1NT P 3NT"))
>>> auction.turn.label, auction.legal_calls[-2:]
('West', ['P', 'X'])
>>> auction.all_pass()
>>> auction.contract, auction.declarer.label
(<Contract 3NT>, 'North')
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from redouble.bridge.cards import SEATS, Seat, plain
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.scoring import Contract, Doubling, Strain


class Call(str):
    """A pass, double, redouble or bid. As a string it is `P`, `X`, `XX`, or `1C` to `7NT`.

    There is one object for each call, which `Call.parse` finds. Bids have a `rank` from 1 for 1C to
    35 for 7NT. The other calls have a `level` and a `rank` of 0, and no `strain`.
    """

    __slots__ = ("is_bid", "level", "rank", "strain")
    is_bid: bool
    level: int
    rank: int
    strain: Strain | None

    def __new__(cls, name: str) -> "Call":
        return cls.parse(name)

    def __reduce__(self) -> tuple[object, ...]:
        return Call, (str(self),)

    @staticmethod
    def parse(text: str) -> "Call":
        """`1NT`, `1n`, `2♠`, `Pass`, `dbl`."""
        if (call := CALL_SPELLINGS.get(plain(str(text)))) is None:
            raise MalformedError(f"'{str(text)[:40]}' is not a call such as 1NT, Pass or X")
        return call


def _new_call(name: str, level: int = 0, strain: Strain | None = None) -> Call:
    call = str.__new__(Call, name)
    call.is_bid, call.level, call.strain = bool(level), level, strain
    call.rank = 5 * (level - 1) + list(Strain).index(strain) + 1 if strain else 0
    return call


PASS, DOUBLE, REDOUBLE = map(_new_call, ("P", "X", "XX"))
_BIDS = [
    _new_call(f"{level}{strain.label}", level, strain) for level in range(1, 8) for strain in Strain
]
CALLS = (*_BIDS, PASS, DOUBLE, REDOUBLE)
# Each bid's undoubled contract, from the lowest.
BIDS: dict[str, Contract] = {bid: Contract.parse(bid) for bid in _BIDS}
# In capitals.
CALL_SPELLINGS: dict[str, Call] = {
    **{str(bid): bid for bid in _BIDS},
    **{bid[:2]: bid for bid in _BIDS},
    **dict.fromkeys(("P", "PASS"), PASS),
    **dict.fromkeys(("X", "D", "DBL", "DOUBLE"), DOUBLE),
    **dict.fromkeys(("XX", "R", "RDBL", "REDBL", "REDOUBLE"), REDOUBLE),
}
# By the last bid, and the last call that was not a pass.
_CONTRACTS = {
    (bid, call): Contract(contract.level, contract.strain, doubling)
    for bid, contract in BIDS.items()
    for call, doubling in zip((bid, DOUBLE, REDOUBLE), Doubling, strict=True)
}


class Outcome(NamedTuple):
    """What an auction settles. Neither is known until it has ended, nor if it is passed out."""

    contract: Contract | None = None
    declarer: Seat | None = None


class IllegalCallError(IllegalError):
    """A call that Law 18, 19 or 22 forbids. `place` counts the calls before it."""

    def __init__(self, message: str, place: int = 0) -> None:
        super().__init__(message)
        self.place = place


class Auction:
    """The calls of one deal so far. It accepts only legal calls, given as `Call`s or by name."""

    __slots__ = ("_action", "_action_place", "_bid", "_bid_place", "_calls", "dealer")

    def __init__(self, dealer: Seat, calls: Iterable[str] = ()) -> None:
        self.dealer = dealer
        self._calls: list[Call] = []
        # The last bid, and the last call other than a pass. Until there is one, PASS stands in.
        self._bid = self._action = PASS
        self._bid_place = self._action_place = 0
        self.extend(calls)

    def __repr__(self) -> str:
        return f"<Auction {self.dealer.letter}: {' '.join(self._calls)}>"

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(self._calls)

    @property
    def turn(self) -> Seat:
        """The seat to call."""
        return self.dealer.after(len(self._calls))

    @property
    def has_ended(self) -> bool:
        return len(self._calls) > self._action_place + 3

    @property
    def last_bid(self) -> Call | None:
        return self._bid if self._bid.is_bid else None

    @property
    def outcome(self) -> Outcome:
        """The contract and the declarer together."""
        calls, bid = self._calls, self._bid
        if bid is PASS or len(calls) <= self._action_place + 3:
            return Outcome()
        # Declarer is the first of that side to have named the strain.
        first = self._bid_place % 2
        while calls[first].strain is not bid.strain:
            first += 2
        return Outcome(_CONTRACTS[bid, self._action], SEATS[(self.dealer + first) % 4])

    @property
    def contract(self) -> Contract | None:
        return self.outcome.contract

    @property
    def declarer(self) -> Seat | None:
        return self.outcome.declarer

    @property
    def legal_calls(self) -> list[Call]:
        """The bids from the lowest, and then pass, double and redouble."""
        return [call for call in CALLS if not self._objection_to(call)]

    def push(self, call: str) -> None:
        """Raises IllegalCallError, and changes nothing, if the call is illegal."""
        self.extend((call,))

    def extend(self, calls: Iterable[str]) -> None:
        """Raises IllegalCallError at the first illegal call, and keeps those before it."""
        # This runs for every call of a file, so passes and sufficient bids take a short way.
        made, last_place = self._calls, self._action_place + 3
        for place, name in enumerate(calls, len(made)):
            call = name if type(name) is Call else CALL_SPELLINGS.get(name) or Call.parse(name)
            if call is not PASS or place > last_place:
                if place <= last_place and call.rank > self._bid.rank:
                    self._bid, self._bid_place = call, place
                elif cause := self._objection_to(call):
                    said = f"{self.turn.label}'s {'pass' if call is PASS else call}"
                    raise IllegalCallError(f"call {place + 1}: {said} {cause}", place)
                self._action, self._action_place, last_place = call, place, place + 3
            made.append(call)

    def pop(self) -> Call:
        """Takes back the last call."""
        if not self._calls:
            raise IllegalError("no call has been made")
        call = self._calls.pop()
        if call is not PASS:
            self._action_place, self._action = self._latest(lambda each: each is not PASS)
            self._bid_place, self._bid = self._latest(lambda each: each.is_bid)
        return call

    def all_pass(self) -> None:
        """Ends the auction with as many passes as that takes."""
        self.extend([PASS] * (self._action_place + 4 - len(self._calls)))

    def _latest(self, is_wanted: Callable[[Call], bool]) -> tuple[int, Call]:
        for place in reversed(range(len(self._calls))):
            if is_wanted(self._calls[place]):
                return place, self._calls[place]
        return 0, PASS

    def _objection_to(self, call: Call) -> str:
        since = len(self._calls) - self._action_place
        if since > 3:
            return "comes after the auction has ended"
        if call.is_bid:
            return "" if call.rank > self._bid.rank else f"is insufficient over {self._bid}"
        if call is DOUBLE and not (self._action.is_bid and since % 2):
            return "needs an opponent's bid that is not yet doubled"
        if call is REDOUBLE and not (self._action is DOUBLE and since % 2):
            return "needs an opponent's double"
        return ""


def parse_calls(calls: str | Iterable[str]) -> tuple[Call, ...]:
    """In text, spaces, commas or hyphens part them."""
    words = re.findall(r"[^\s,-]+", calls) if isinstance(calls, str) else calls
    return tuple(map(Call.parse, words))
