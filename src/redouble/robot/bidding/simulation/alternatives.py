"""Where to leave the book: the calls that are worth simulating against its own, and psyches."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress, takewhile

import numpy as np

from redouble.bridge.auctions import CALLS, DOUBLE, PASS, Call
from redouble.bridge.cards import SEATS, WHOLE_PACK, lengths_in
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import AuctionState, BookCall, Hands
from redouble.robot.bidding.facts import NATURAL, AuctionFacts, Obligation
from redouble.robot.reading.auction_reading import AuctionReading

# The one name that marks no convention.
_PENALTY = "penalty"
_MOST, _MOST_WIDELY = 3, 8
# Of the 507 hands that differ by one card.
_FEWEST_NEIGHBOURS = 10
# In hundredths of an IMP.
_FAR_BEHIND = 200
_GAMES = {call for call in CALLS if call in ("3NT", "4H", "4S") or call.level >= 5}

_DEALS = 40
_HIGHEST_PSYCHE = Call("2S")


def bidders_layouts(state: AuctionState, hand: int) -> Callable[[int, int], Hands]:
    """Deals for the seat whose turn it is, by count and seed. Its partner is taken to bid by the
    book, as it will when each candidate is bid out."""
    reading = AuctionReading(replace(state, systems=state.systems.with_robots(state.seat.side)))
    return partial(reading.layouts, [hand * (seat == state.seat) for seat in SEATS])


def alternatives(
    state: AuctionState, hand: int, book: BookCall, *, carried: int = 0
) -> list[BookCall]:
    """The likeliest first. Each is a natural call that some rule gives, so partner can read it."""
    facts, obligations = state.facts, state.rules.obligations
    if not facts.bid or _is_conventional(obligations.get(book.call, NATURAL)) or _is_asked(state):
        return []
    votes, choices = _poll(state, hand)
    calls = [call for call, count in votes.most_common() if count >= _FEWEST_NEIGHBOURS]
    if book.rule and book.rule.worth:
        judged = _judged_choices(state, hand)
        calls, choices = [*judged, *calls], choices | judged
    return [
        choices[call]
        for call in dict.fromkeys(calls)
        if call != book.call and call in choices
        if not _is_conventional(obligations[call]) and _is_worth_weighing(call, book, facts)
    ][:_MOST]


def wide_alternatives(state: AuctionState, hand: int, book: BookCall) -> list[BookCall]:
    """For a bidding problem: any call of a hand one card away, and the pass and the double."""
    votes, choices = _poll(state, hand)
    calls = dict.fromkeys([*(call for call, _ in votes.most_common()), PASS, DOUBLE])
    return [choices[call] for call in calls if call != book.call and call in choices][:_MOST_WIDELY]


def _poll(state: AuctionState, hand: int) -> tuple[Counter[Call], dict[Call, BookCall]]:
    """The calls of the hands one card away, and the likeliest rule for each call that has one."""
    votes: Counter[Call] = Counter()
    choices: dict[Call, BookCall] = {}
    for place, count in Counter(state.choose_each(_neighbours(hand)).tolist()).most_common():
        choice = state.choice_at(place)
        votes[choice.call] += count
        if choice.rule:
            choices.setdefault(choice.call, choice)
    for bound in state.rules.ranked:
        choices.setdefault(bound.call, BookCall(bound.call, bound))
    return votes, choices


def _judged_choices(state: AuctionState, hand: int) -> dict[Call, BookCall]:
    """The judged calls that the hand may make, by their estimated worth."""
    situation, system = state.rules.situation, state.systems.by_side[state.seat.side]
    met = compress(state.rules.ranked, situation.values_for(hand, state.rules.nodes))
    nodes = {bound: system.node(bound.worth) for bound in met if bound.worth}
    worths = dict(zip(nodes, situation.values_for(hand, [*nodes.values()]), strict=True))
    choices: dict[Call, BookCall] = {}
    for bound in sorted(worths, key=lambda bound: -worths[bound]):
        if worths[bound] >= max(worths.values()) - _FAR_BEHIND:
            choices.setdefault(bound.call, BookCall(bound.call, bound))
    return choices


def _is_worth_weighing(call: Call, book: BookCall, facts: AuctionFacts) -> bool:
    """Simulation gains next to nothing on a low part-score, or on one that the book spells out."""
    is_open = book.rule is None or book.rule.is_general or book.rule.rule.judged
    if call in _GAMES or book.call in _GAMES:
        return is_open or facts.seats[2].actions > 0
    return is_open and facts.level >= 2


def _is_conventional(obligation: Obligation) -> bool:
    return obligation.artificial or obligation.name not in ("", _PENALTY)


def _is_asked(state: AuctionState) -> bool:
    """In a run of artificial calls, questions and answers alternate."""
    ours = state.steps[-2::-2]
    return len(list(takewhile(lambda step: step.obligation.artificial, ours))) % 2 == 1


def _neighbours(hand: int) -> Hands:
    held, others = (
        np.array([1 << bit for bit in range(64) if cards >> bit & 1], np.uint64)
        for cards in (hand, WHOLE_PACK - hand)
    )
    return (np.uint64(hand) ^ held[:, None] ^ others).ravel()


def chance_of_going_on(state: AuctionState, hand: int, call: Call, seed: int) -> float:
    """The share of deals that fit on which, by the book, not everybody passes after this call."""
    deals, later = bidders_layouts(state, hand)(_DEALS, seed), state.after(call)
    while len(deals) and not later.is_over:
        places = later.choose_each(deals[:, later.seat]).tolist()
        deals = deals[[later.choice_at(place).call == PASS for place in places]]
        later = later.after(PASS)
    return 1 - len(deals) / _DEALS


def psyche(state: AuctionState, hand: int, seed: int) -> BookCall | None:
    """On half of the hands that would pass before their side has acted: the cheapest natural bid
    in the shortest suit that has one."""
    has_acted = any(step.call != PASS for step in state.steps[-2::-2])
    is_tempted = derived_seed(seed, f"psyche/{state.calls}/{hand}") % 2
    if has_acted or not is_tempted or state.choose(hand).call != PASS:
        return None
    lengths = dict(zip("SHDC", lengths_in(hand), strict=True))
    bids = [
        bound
        for bound in state.rules.ranked
        if bound.call.is_bid and bound.call[1:] in lengths
        if bound.call.rank <= _HIGHEST_PSYCHE.rank and not bound.obligation.artificial
    ]
    bids.sort(key=lambda bound: (lengths[bound.call[1:]], bound.call.rank))
    return BookCall(bids[0].call, bids[0]) if bids else None
