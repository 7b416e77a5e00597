"""Where judgement matters: the calls that are worth weighing against the book's."""

from collections import Counter
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import BIDS, DOUBLE, PASS
from redouble.bridge.cards import WHOLE_PACK
from redouble.robot.bidding.facts import CALL_CODES, NATURAL, AuctionFacts, Obligation
from redouble.robot.bidding.turns import AuctionState, BookCall

# The one name that marks no convention.
_PENALTY = "penalty"
_MOST, _MOST_WIDELY = 3, 8
# Of the 507 hands that differ by one card.
_FEWEST_NEIGHBOURS = 10
_GAMES = {bid for bid in BIDS if bid in ("3NT", "4H", "4S") or bid[0] >= "5"}


def alternatives(turn: AuctionState, hand: int, book: BookCall) -> list[BookCall]:
    """The likeliest first. Each is a natural call that some rule gives, so partner can read it."""
    state, statuses = turn.state, turn.menu.statuses
    if not state.bid or _is_conventional(statuses.get(book.call, NATURAL)) or _is_asked(turn):
        return []
    votes, choices = _poll(turn, hand)
    calls = [call for call, count in votes.most_common() if count >= _FEWEST_NEIGHBOURS]
    if state.bid >= CALL_CODES["3C"]:
        calls += [PASS] + [DOUBLE] * (DOUBLE in votes or state.passes == 2)
    return [
        choices[call]
        for call in dict.fromkeys(calls)
        if call != book.call and call in choices
        if not _is_conventional(statuses[call]) and _is_worth_weighing(call, book, state)
    ][:_MOST]


def wide_alternatives(turn: AuctionState, hand: int, book: BookCall) -> list[BookCall]:
    """For a bidding problem: any call of a hand one card away, and the pass and the double."""
    votes, choices = _poll(turn, hand)
    calls = dict.fromkeys([*(call for call, _ in votes.most_common()), PASS, DOUBLE])
    return [choices[call] for call in calls if call != book.call and call in choices][:_MOST_WIDELY]


def _poll(turn: AuctionState, hand: int) -> tuple[Counter[str], dict[str, BookCall]]:
    """The calls of the hands one card away, and the likeliest rule for each call that has one."""
    votes: Counter[str] = Counter()
    choices: dict[str, BookCall] = {}
    for place, count in Counter(turn.choose_each(_neighbours(hand)).tolist()).most_common():
        choice = turn.choice_at(place)
        votes[choice.call] += count
        if choice.option:
            choices.setdefault(choice.call, choice)
    for option in turn.menu.options:
        choices.setdefault(option.call, BookCall(option.call, option))
    return votes, choices


def _is_worth_weighing(call: str, book: BookCall, state: AuctionFacts) -> bool:
    """Simulation gains next to nothing on a low part-score, or on one that the book spells out."""
    is_general = book.option is None or book.option.is_general
    if call in _GAMES or book.call in _GAMES:
        return is_general or state.seats[2].actions > 0
    return is_general and state.bid >= CALL_CODES["2C"]


def _is_conventional(status: Obligation) -> bool:
    return status.artificial or status.name not in ("", _PENALTY)


def _is_asked(turn: AuctionState) -> bool:
    """In a run of artificial calls, questions and answers alternate."""
    ours = turn.steps[-2::-2]
    return len(list(takewhile(lambda step: step.status.artificial, ours))) % 2 == 1


def _neighbours(hand: int) -> NDArray[np.uint64]:
    held, others = (
        np.array([1 << bit for bit in range(64) if cards >> bit & 1], np.uint64)
        for cards in (hand, WHOLE_PACK - hand)
    )
    return (np.uint64(hand) ^ held[:, None] ^ others).ravel()
