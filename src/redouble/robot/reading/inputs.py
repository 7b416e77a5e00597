"""What the reading's network is told of an auction: small whole numbers for each seat.

The calls are described in words that hold in any system, such as a raise or a jump. If a side's
system is known, the network is also told what its book takes each hand to hold.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import DOUBLE, PASS, REDOUBLE, Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.robot.bidding.book import EXACT, UNREAD, Hands, Step
from redouble.robot.play.carding import NOTRUMP
from redouble.robot.reading.counts import A_SUIT, ACES, HIGH_CARDS, KINGS, SHORTNESS, counts_of

Inputs = NDArray[np.int8]

# An input of 1 is stored as this.
ONE = 16
# A seat has a row for each suit from spades down, one for notrump, and one for itself.
OWN, ROWS, COLUMNS = NOTRUMP + 1, NOTRUMP + 2, 36
# In a strain's row. The first three have a column for each level, and high levels may share one.
_BID, _DOUBLED, _PASSED = 0, 7, 11
_FIRST, _SECOND, _LAST, _OPENED, _RAISE, _CUE, _JUMP, _LEAP, _HIGHEST, _LEVEL = range(15, 25)
ARTIFICIAL = 25
# In the seat's own row. The first has a column for each position.
_POSITION = 0
_VULNERABLE, _PASSED_HAND, _CALLS, _ACTIONS, _PASSED_LAST, _DOUBLED_LAST = range(4, 10)
_DOUBLED_FIRST, _REDOUBLED, _PASSED_FIRST, _BALANCED, _TOP_LEVEL, _TOP_LEAP = range(10, 16)
# A column for each bid from 5C to 6NT, as an answer to these.
_ANSWER, _ANSWERS_LEVEL = 16, {Call("4NT"): 5, Call("5NT"): 6}
# In every row, the columns from here on are 0 unless the system is known.
FROM_THE_BOOK = 26
IS_NAMED, IS_ROBOT, _OFF_THE_BOOK, _UNREAD = range(FROM_THE_BOOK, FROM_THE_BOOK + 4)
_HANDS, _MOST = 64, 6 * ONE


class HeardCall(NamedTuple):
    """A call, with how the bidder's own book understands it. `hands` would make it and the seat's
    earlier calls. There are none if the system is not known."""

    call: Call
    is_artificial: bool = False
    kind: int = EXACT
    hands: Hands | None = None

    @classmethod
    def of(cls, step: Step) -> "HeardCall":
        hands = step.shown.first(_HANDS)
        return cls(step.call, step.obligation.artificial, step.shown.reading, hands)


def inputs_of(dealer: Seat, vulnerability: Vulnerability, heard: Sequence[HeardCall]) -> Inputs:
    """By seat, row and column. The caller sets IS_NAMED and IS_ROBOT."""
    inputs = np.zeros((len(SEATS), ROWS, COLUMNS), np.int64)
    calls = [each.call for each in heard]
    for turn in range(len(SEATS)):
        seat = dealer.after(turn)
        own = inputs[seat, OWN]
        own[_POSITION + turn], own[_VULNERABLE] = ONE, ONE * vulnerability.includes(seat)
        for place in range(turn, len(calls), len(SEATS)):
            _add_call(inputs[seat], calls[:place], heard[place])
        if turn < len(heard) and (hands := heard[turn::4][-1].hands) is not None:
            _add_hands(inputs[seat], hands)
    return inputs.clip(-_MOST, _MOST).astype(np.int8)


def _add_call(rows: NDArray[np.int64], before: list[Call], heard: HeardCall) -> None:
    call, own = heard.call, rows[OWN]
    standing = next((each for each in reversed(before) if each.is_bid), None)
    own[_CALLS] += ONE // 2
    own[_OFF_THE_BOOK] += ONE * (heard.kind != EXACT)
    own[_UNREAD] += ONE * (heard.kind == UNREAD)
    own[_PASSED_LAST], own[_DOUBLED_LAST] = ONE * (call is PASS), ONE * (call is DOUBLE)
    if call is PASS:
        own[_PASSED_HAND] |= ONE * (standing is None)
        own[_PASSED_FIRST] |= ONE * (standing is not None and not own[_ACTIONS])
        if standing:
            rows[_row(standing), _PASSED + min(standing.level, 4) - 1] = ONE
        return
    own[_BALANCED] |= ONE * (standing is not None and before[-2:] == [PASS, PASS])
    own[_DOUBLED_FIRST] |= ONE * (call is DOUBLE and not own[_ACTIONS])
    own[_REDOUBLED] |= ONE * (call is REDOUBLE)
    own[_ACTIONS] += ONE // 2
    if call.level == _ANSWERS_LEVEL.get(before[-2] if len(before) > 1 else PASS):
        # It counts aces or kings, and says nothing of its strain.
        own[_ANSWER + call.rank - Call("5C").rank] = ONE
    elif call.is_bid:
        _add_bid(rows, before, call, standing)
        rows[_row(call), ARTIFICIAL] += ONE * heard.is_artificial
    elif standing:
        rows[_row(standing), _DOUBLED + min(standing.level, 4) - 1] = ONE


def _add_bid(rows: NDArray[np.int64], before: list[Call], bid: Call, standing: Call | None) -> None:
    row, own = rows[_row(bid)], rows[OWN]
    earlier = sum(each.is_bid for each in before[-4::-4])
    skipped = (bid.rank - (standing.rank if standing else 0) - 1) // 5
    row[_BID + bid.level - 1] = ONE
    if earlier < 2:
        row[_FIRST + earlier] = ONE
    rows[:OWN, [_LAST, _HIGHEST]] = 0
    row[_LAST] = ONE
    row[_OPENED] |= ONE * (standing is None)
    if not row[_LEVEL]:
        row[_RAISE] = ONE * any(each.strain is bid.strain for each in before[-2::-4])
        row[_CUE] = ONE * any(each.strain is bid.strain for each in before[-1::-2])
    row[_JUMP] |= ONE * (skipped > 0)
    row[_LEAP] = max(row[_LEAP], ONE // 2 * max(skipped - 1, 0))
    own[_TOP_LEAP] = max(own[_TOP_LEAP], ONE // 2 * skipped)
    row[_HIGHEST] = row[_LEVEL] = own[_TOP_LEVEL] = ONE // 4 * bid.level


def _row(bid: Call) -> int:
    assert bid.strain is not None
    return bid.strain.trump


def _add_hands(rows: NDArray[np.int64], hands: Hands) -> None:
    counts = counts_of(hands).astype(np.int64)
    mean = ONE * counts.sum(axis=0) // len(hands)
    spread = abs(ONE * counts - mean).sum(axis=0) // len(hands)
    least, most = ONE * counts.min(axis=0), ONE * counts.max(axis=0)
    for suit in range(4):
        length, honours, points, keys = range(A_SUIT * suit, A_SUIT * (suit + 1))
        held = [2 * ONE * (counts[:, honours] >> bit & 1).sum() // len(hands) for bit in range(3)]
        rows[suit, FROM_THE_BOOK:] = (
            mean[length] - 3 * ONE, 2 * spread[length],
            least[length] // 2, most[length] // 2 - 3 * ONE,
            *held, mean[points] // 2 - ONE, mean[keys] - ONE, 2 * spread[keys],
        )  # fmt: skip
    rows[NOTRUMP, FROM_THE_BOOK:] = (
        mean[HIGH_CARDS] // 3 - 3 * ONE, spread[HIGH_CARDS],
        least[HIGH_CARDS] // 4 - 2 * ONE, most[HIGH_CARDS] // 4 - 4 * ONE,
        mean[ACES] - ONE, 2 * spread[ACES], mean[KINGS] - ONE,
        mean[SHORTNESS] - ONE, least[SHORTNESS], most[SHORTNESS] // 2 - 2 * ONE,
    )  # fmt: skip
