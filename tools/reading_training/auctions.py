"""Auctions to learn from: the four systems with random cards, bid by the book or as people do."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from redouble import Hand, conventions, deals
from redouble.bridge.auctions import PASS, Auction, Call
from redouble.bridge.boards import VULNERABILITIES, Vulnerability
from redouble.bridge.cards import SEATS, WHOLE_PACK, Seat, cards_in, lengths_in
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import BOOK
from redouble.robot.bidding.book import EXACT, AuctionState, SystemPair
from redouble.robot.bidding.facts import GAME_BIDS
from redouble.robot.bidding.rule_files.names import named_card
from redouble.robot.bidding.simulation.likely_tricks import chances_of_tricks
from redouble.robot.bidding.system import System, load_system
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of
from redouble.robot.reading.inputs import HeardCall, inputs_of
from tools.reading_training.natural import NaturalBidder

AUCTIONS_A_FILE = 4_000
# High openings are rare, so of so many more deals those that start with one are bid too.
_DEALS_FOR_OPENINGS, _HIGH_OPENING = 30_000, Call("3NT")
# How often each system is met, and the notrump ranges that its players choose.
_SYSTEMS = {"standard": 44, "sayc": 30, "acol": 11, "precision": 15}
_NOTRUMPS = ("12-14", "14-16", "14-16", "15-17", "15-17", "15-17", "16-18", "13-15", "10-12")
_SWITCHES = (0, 0, 2, 5, 9)
# The shares of sides that keep to the book, and of deals with a freak hand.
_BY_THE_BOOK, _FREAKS = 0.3, 0.04
# The shares of a person's calls that are the book's for a slightly different hand, a descriptive
# call in place of the book's, and a leap: to a part score, to game and to slam.
_JUDGED, _CHEAP, _LEAPS = 0.3, 0.12, (0.03, 0.07, 0.2)
_LONGEST, _ACCIDENTS_KEPT = 40, 0.1


class Example(NamedTuple):
    """A deal and its auction. `by_the_book` is for North-South and East-West."""

    hands: list[int]
    dealer: Seat
    vulnerability: Vulnerability
    by_the_book: tuple[bool, bool]
    calls: list[HeardCall]


def _examples(systems: SystemPair, seed: int, chance: Random) -> Iterator[Example]:
    for number, deal in enumerate(deals(count=AUCTIONS_A_FILE + _DEALS_FOR_OPENINGS, seed=seed)):
        hands, board = list(deal.hands), (chance.choice(SEATS), chance.choice(VULNERABILITIES))
        exact = chance.random() < _BY_THE_BOOK, chance.random() < _BY_THE_BOOK
        state = systems.state(*board)
        if number >= AUCTIONS_A_FILE:
            if (opening := state.choose(hands[state.seat]).call).rank < _HIGH_OPENING.rank:
                continue
            state = state.after(opening)
        elif chance.random() < _FREAKS:
            exact, (state, hands) = (False, False), _after_freak(state, hands, chance)
        while not state.is_over and len(state.steps) < _LONGEST:
            hand = hands[state.seat]
            is_exact = exact[state.seat.side]
            state = state.after(state.choose(hand).call if is_exact else _call(state, hand, chance))
        yield Example(hands, *board, exact, list(map(HeardCall.of, state.steps)))


def _system(chance: Random) -> System:
    [name] = chance.choices([*_SYSTEMS], [*_SYSTEMS.values()])
    card = named_card(name)
    usable = [each for each in conventions() if name not in each.not_for]
    switched = chance.sample(usable, chance.choice(_SWITCHES))
    # Most players add conventions, and few give up the usual ones.
    items = [
        f"no {each.name}" if name in each.systems else each.name
        for each in switched
        if name not in each.systems or chance.random() < 0.3
    ]
    items += ["multi"] * (chance.random() < 0.25)
    items += [f"notrump {chance.choice(_NOTRUMPS)}"] * (chance.random() < 0.25)
    for item in items:
        try:
            load_system(changed := card.changed(item))
        except InputError:
            continue
        card = changed
    return load_system(card)


def _call(state: AuctionState, hand: int, chance: Random) -> Call:
    book, luck = state.choose(hand).call, chance.random()
    if luck < _JUDGED:
        return state.choose(_as_judged(hand, chance)).call
    luck -= _JUDGED
    if luck < _CHEAP and book != PASS and state.facts.bid:
        call = NaturalBidder(state, hand, chance).cheap_call()
        return book if call == PASS else call
    luck -= _CHEAP
    if 0 <= luck < max(_LEAPS) and (book != PASS or luck < _LEAPS[0]):
        call = NaturalBidder(state, hand, chance).contract()
        is_game = call.level > 3 or call == "3NT"
        if (
            call != PASS
            and luck < _LEAPS[is_game + (call.level > 5)]
            and (state.facts.bid or is_game)
        ):
            return call
    return book


def _as_judged(hand: int, chance: Random) -> int:
    """People more often see too much in a hand than too little."""
    for _ in range(chance.choice((1, 1, 2))):
        held, others = cards_in(hand), cards_in(WHOLE_PACK - hand)
        luck, out, lengths = chance.random(), chance.choice(held), lengths_in(hand)
        longest = max(range(4), key=lambda suit: lengths[suit] + chance.random())
        if luck < 0.45:
            wanted = [card for card in others if card.suit == out.suit and card.rank > out.rank]
        elif luck < 0.65:
            wanted = [card for card in others if card.suit == longest and card.rank <= out.rank + 3]
        elif luck < 0.85:
            wanted = [card for card in others if card.suit == out.suit]
        else:
            wanted = others
        if wanted:
            hand ^= 1 << out.bit | 1 << chance.choice(wanted).bit
    return hand


def _after_freak(
    state: AuctionState, hands: list[int], chance: Random
) -> tuple[AuctionState, list[int]]:
    """A leap that the book never makes, by a hand too rare to wait for. If the book does make that
    call, the deal stays as it was, so that no other call's meaning is bent."""
    start, changed = state, list(hands)
    seat = state.seat.after(turns := chance.randrange(5))
    suit, boost = chance.choice((0, 1, 2, 3, None, None)), chance.randrange(1, 11)
    for _ in range(boost):
        held, others = cards_in(changed[seat]), cards_in(WHOLE_PACK - changed[seat])
        gained = max(chance.sample(others, 8), key=lambda c: c.rank + 5 * (c.suit == suit))
        lost = min(chance.sample(held, 5), key=lambda c: c.rank + 9 * (c.suit == suit))
        owner = next(each for each in SEATS if changed[each] >> gained.bit & 1)
        for each in (seat, owner):
            changed[each] ^= 1 << gained.bit | 1 << lost.bit
    for _ in range(turns % 4):
        state = state.after(state.choose(changed[state.seat]).call)
    state = state.after(call := NaturalBidder(state, changed[seat], chance).contract())
    is_new = call.level > 3 and state.steps[-1].shown.reading != EXACT
    return (state, changed) if is_new else (start, hands)


def _is_accident(example: Example) -> bool:
    """Whether people have reached a hopeless contract of their own accord, or missed a plain game.
    The book misreads their calls far more often than a real partner would."""
    calls = [each.call for each in example.calls]
    contract, declarer = Auction(example.dealer, calls).outcome
    if contract is None or declarer is None or example.by_the_book[declarer.side]:
        return False
    play = np.array([contract.strain.trump]), np.array([declarer])
    [chances] = chances_of_tricks(np.array([example.hands], np.uint64), *play)
    spare = chances @ np.arange(len(chances)) / chances.sum() - BOOK - contract.level
    points = Hand(example.hands[declarer]).hcp + Hand(example.hands[declarer.partner]).hcp
    theirs = calls[(declarer - example.dealer + 1) % 2 :: 2]
    may_save = points < 21 and any(call.level >= contract.level - 1 > 0 for call in theirs)
    is_too_high = spare < -2.2 + (contract.level > 5) - 1.3 * may_save
    return is_too_high or (points >= 26 and GAME_BIDS.isdisjoint(calls) and spare > 1)


def _is_false_opening(example: Example) -> bool:
    """Whether it breaks what hardly anybody would: a major's length, or a pre-empt's weakness."""
    bids = [(place, each) for place, each in enumerate(example.calls) if each.call.is_bid]
    if not bids:
        return False
    (place, (call, _, kind, shown)), *_ = bids
    hand = Hand(example.hands[example.dealer.after(place)])
    if call in ("1H", "1S"):
        return (
            lengths_in(hand.bits)[call.strain.trump]
            < LENGTH[holdings_of(shown)[call.strain.trump]].min()
        )
    most = POINTS[holdings_of(shown)].sum(axis=0).max() + 2 if kind == EXACT else 14
    return call.rank >= _HIGH_OPENING.rank and call.level < 6 and hand.hcp > most


def write_lessons(folder: Path, seed: int) -> None:
    """Each auction at its end, and at two points on the way."""
    chance, rows = Random(seed), []
    systems = SystemPair(_system(chance), _system(chance))
    weak_notrump = [
        each.card.notrump.low < 14 and each.card.system != "precision" for each in systems.by_side
    ]
    for example in _examples(systems, seed, chance):
        if (
            _is_accident(example) or _is_false_opening(example)
        ) and chance.random() > _ACCIDENTS_KEPT:
            continue
        hands, dealer, vulnerability, by_the_book, calls = example
        cards = [[card.bit for card in cards_in(hand)] for hand in hands]
        for end in (len(calls), *chance.sample(range(1, len(calls)), 2)):
            inputs = inputs_of(dealer, vulnerability, calls[:end])
            rows.append((inputs, np.uint8(cards), by_the_book, weak_notrump))
    np.savez_compressed(folder / f"{seed}.npz", *zip(*rows, strict=True))
