"""Where to leave the book: the calls that are worth simulating against its own, and psyches."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress, takewhile

import numpy as np

from redouble.bridge.auctions import BIDS, DOUBLE, PASS, Call
from redouble.bridge.cards import SEATS, WHOLE_PACK, lengths_in
from redouble.bridge.scoring import STRAINS, Strain
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import AuctionState, Bidders, BookCall, Hands
from redouble.robot.bidding.facts import GAME_BIDS, NATURAL, AuctionFacts, Obligation
from redouble.robot.bidding.simulation.likely_tricks import chances_of_tricks
from redouble.robot.play.holdings import LENGTH, holdings_of
from redouble.robot.reading.auction_reading import USUAL_TRUST, AuctionReading

_PENALTY, _ASK = "penalty", Call("4NT")
_JUDGED_DOUBLES = ("", _PENALTY, "takeout", "negative")
_MOST, _MOST_WIDELY = 6, 8
# Of the 507 hands that differ by one card.
_FEWEST_NEIGHBOURS, _FEWEST_DOUBLERS = 10, 35
# In hundredths of an IMP.
_FAR_BEHIND = 200
# From this level a player may place the contract: the deals to find it on, and its least score.
_PLACING_LEVEL, _GLANCE, _LEAST_SCORE = 3, 16, 100
# In IMPs. The opponents will not bid on quite as the book does, and they know their own hands
# better than any reading. And partner relies on a rule that the system spells out.
_TO_JUDGE, _TO_COMPETE, _TO_BREAK_A_RULE, _TO_DOUBLE = 0.25, 0.45, 0.8, 1.0

_DEALS = 40
_HIGHEST_PSYCHE = Call("2S")


def bidders_layouts(state: AuctionState, hand: int) -> Callable[[int, int], Hands]:
    """Deals for the seat whose turn it is, by count and seed. Partner is taken to bid by the
    book, as it will when each candidate is bid out. Opponents whose card is known are taken at
    their word: a looser reading undersells their hands, and tempts doubles of sound contracts."""
    systems = state.systems.with_robots(state.seat.side)
    one, other = (1 if each is Bidders.NAMED else USUAL_TRUST for each in systems.bidders)
    reading = AuctionReading(replace(state, systems=systems), trust=(one, other))
    return partial(reading.layouts, [hand * (seat == state.seat) for seat in SEATS])


def alternatives(
    state: AuctionState, hand: int, book: BookCall, *, carried: int = 0
) -> list[BookCall]:
    """The likeliest first. Each is a call that some rule gives, so partner can read it. `carried`
    is the side's part score."""
    facts, obligations = state.facts, state.rules.obligations
    is_conventional = _is_conventional(book.call, obligations)
    if not facts.bid or _is_asked(state) or (is_conventional and not carried):
        return []
    votes, choices = _poll(state, hand)
    judged = _judged_choices(state, hand) if book.rule and book.rule.worth else {}
    choices |= judged
    calls = []
    if carried and book.call.is_bid:
        strains = {state.calls[-2:][0].strain, None if is_conventional else book.call.strain}
        lower = (call for call in choices if call.is_bid and call.rank < book.call.rank)
        calls += [PASS, *(call for call in lower if call.strain in strains)]
    if not is_conventional:
        calls += _close_calls(facts, book.call, [*judged], votes)
        if facts.level >= _PLACING_LEVEL and facts.seats[2].actions:
            calls += _best_contracts(state, hand)
    return [
        choices[call]
        for call in dict.fromkeys(calls)
        if call != book.call and call in choices and not _is_conventional(call, obligations)
    ][:_MOST]


def _close_calls(
    facts: AuctionFacts, book: Call, judged: list[Call], votes: Counter[Call]
) -> list[Call]:
    near = [call for call, count in votes.most_common() if count >= _FEWEST_NEIGHBOURS]
    # A double of an artificial bid would gain only by confusing the book.
    if DOUBLE in near and (facts.is_artificial or votes[DOUBLE] < _FEWEST_DOUBLERS):
        near.remove(DOUBLE)
    if facts.level >= 2:
        return judged + near
    # At the one level the auction is long to bid out, and only a game is worth that.
    games = [call for call in judged + near if call in GAME_BIDS or book in GAME_BIDS]
    return games if facts.seats[2].actions else []


def _best_contracts(state: AuctionState, hand: int) -> list[Call]:
    """The games and small slams that score most on a few deals, and with a slam also 4NT."""
    deals, strains = bidders_layouts(state, hand)(_GLANCE, 0), np.arange(len(STRAINS))
    declarers = np.full(len(strains) * _GLANCE, state.seat)
    chances = chances_of_tricks(
        np.tile(deals, (len(strains), 1)), strains.repeat(_GLANCE), declarers
    )
    tricks = np.cumsum(chances, axis=1)
    # By strain and deal: the middle of the estimate.
    middles = (2 * tricks < tricks[:, -1:]).sum(axis=1).reshape(len(strains), -1).tolist()
    vulnerable = state.vulnerability.includes(state.seat)
    scores = {
        call: sum(contract.score(n, vulnerable=vulnerable) for n in middles[contract.strain.trump])
        for call, obligation in state.rules.obligations.items()
        if call in GAME_BIDS and call.level < 7 and not obligation.artificial
        for contract in [BIDS[call]]
    }
    best = sorted(scores, key=lambda call: (-scores[call], call.rank))[:2]
    best = [call for call in best if scores[call] > _LEAST_SCORE * _GLANCE]
    return [*best, _ASK] if any(call.level == 6 for call in best) else best


def least_gain(state: AuctionState, rival: BookCall, book: BookCall) -> float:
    """In IMPs: what it must gain to overrule the book."""
    if rival.call == DOUBLE and rival.rule and rival.rule.obligation.name == _PENALTY:
        return _TO_DOUBLE
    is_open = book.rule is None or book.rule.is_general or book.rule.rule.judged
    if not is_open and GAME_BIDS.isdisjoint((rival.call, book.call)):
        return _TO_BREAK_A_RULE
    is_contested = state.facts.seats[1].actions or state.facts.seats[3].actions
    return _TO_COMPETE if is_contested else _TO_JUDGE


def wide_alternatives(state: AuctionState, hand: int, book: BookCall) -> list[BookCall]:
    """For a bidding problem: any call of a hand one card away, and the pass and the double."""
    votes, choices = _poll(state, hand)
    calls = dict.fromkeys([*(call for call, _ in votes.most_common()), PASS, DOUBLE])
    return [choices[call] for call in calls if call != book.call and call in choices][:_MOST_WIDELY]


def _poll(state: AuctionState, hand: int) -> tuple[Counter[Call], dict[Call, BookCall]]:
    """The calls of the hands one card away, and the likeliest rule for each call that has one."""
    votes: Counter[Call] = Counter()
    choices: dict[Call, BookCall] = {}
    neighbours = _neighbours(hand)
    places, lengths = state.choose_each(neighbours), LENGTH[holdings_of(neighbours)]
    for place, count in Counter(places.tolist()).most_common():
        choice = state.choice_at(place)
        if (suit := _own_suit(choice.call, state.facts)) is not None:
            # A player stretches a point, or a raise, but does not invent a suit.
            count = int((lengths[suit, places == place] <= lengths_in(hand)[suit]).sum())
        votes[choice.call] += count
        if choice.rule:
            choices.setdefault(choice.call, choice)
    for bound in state.rules.ranked:
        choices.setdefault(bound.call, BookCall(bound.call, bound))
    return votes, choices


def _own_suit(call: Call, facts: AuctionFacts) -> int | None:
    """The suit of a bid, unless partner has bid it."""
    if call.strain is None or call.strain is Strain.NOTRUMP:
        return None
    return None if facts.seats[2].named[(call.rank - 1) % len(STRAINS)] else call.strain.trump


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


def _is_conventional(call: Call, obligations: dict[Call, Obligation]) -> bool:
    """Whether to double, or to ask for aces, is as much a matter of judgement as a natural bid."""
    obligation = obligations.get(call, NATURAL)
    if call == DOUBLE:
        return obligation.name not in _JUDGED_DOUBLES
    return obligation.artificial and call != _ASK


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
