"""What must hold of every auction that the bundled system bids."""

import random
from itertools import pairwise

import pytest

from redouble import Seat, deals
from redouble.bridge.auctions import BIDS, DOUBLE, PASS, REDOUBLE, Auction
from redouble.bridge.boards import DUPLICATE_CYCLE
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files.rules import Force
from redouble.robot.bidding.system import load_system

GAME_LEVELS = {"C": 5, "D": 5, "H": 4, "S": 4, "NT": 3}


@pytest.fixture(scope="module")
def systems():
    return SystemPair(load_system(), load_system())


def first_turn(systems, number):
    return systems.state(
        DUPLICATE_CYCLE.dealer_on(number), DUPLICATE_CYCLE.vulnerability_on(number)
    )


def bid(systems, deal, number, wild_seats=(), rng=None):
    """The last turn, and the tame seats' choices by place. Wild seats often call at random."""
    state, choices = first_turn(systems, number), {}
    while not state.is_over:
        choice = state.choose(deal.hands[state.seat])
        if state.seat not in wild_seats:
            choices[len(state.steps)] = choice
        legal = [call for call in (PASS, DOUBLE, REDOUBLE, *BIDS) if state.facts.allows(call)]
        is_wild = state.seat in wild_seats and rng.random() < 0.4
        state = state.after(rng.choice(legal[:9]) if is_wild else choice.call)
    return state, choices


@pytest.fixture(scope="module")
def auctions(systems):
    """Ordinary deals, slam deals, and deals on which East and West bid wildly."""
    rng = random.Random(1)
    plain = [*deals(count=400, seed=1), *deals("hcp(north) + hcp(south) >= 30", 100, seed=2)]
    wild = (Seat.EAST, Seat.WEST)
    return [(deal, *bid(systems, deal, number)) for number, deal in enumerate(plain, 1)] + [
        (deal, *bid(systems, deal, number, wild, rng))
        for number, deal in enumerate(deals(count=150, seed=3), 1)
    ]


@pytest.mark.slow
def test_every_auction_is_legal_and_ends(auctions):
    contracts = {Auction(state.dealer, state.calls).contract for _, state, _ in auctions}
    assert all(Auction(state.dealer, state.calls).has_ended for _, state, _ in auctions)
    assert {contract.level for contract in contracts if contract} == set(range(1, 8))


@pytest.mark.slow
def test_a_rule_gives_every_call(auctions):
    assert all(choice.rule for _, _, choices in auctions for choice in choices.values())


def test_no_forcing_bid_is_passed(auctions):
    answers = [
        choices[place + 2].call
        for _, state, choices in auctions
        for place, (step, following) in enumerate(pairwise(state.steps))
        if step.obligation.force is not Force.NONE and following.call == PASS
        if place in choices and place + 2 in choices
    ]
    assert len(answers) > 300
    assert PASS not in answers


def test_no_artificial_bid_is_left_in_and_a_game_force_reaches_game(auctions):
    game_forces = 0
    for _, state, choices in auctions:
        last = max((p for p, call in enumerate(state.calls) if call in BIDS), default=None)
        if last not in choices or last + 2 not in choices:
            continue
        call, ours = state.calls[last], [step.obligation for step in state.steps[last % 2 :: 2]]
        trumps = [status.agrees.letter for status in ours if status.agrees is not None]
        flags = state.steps[last].obligation
        assert not flags.artificial or flags.passable or trumps[-1:] == [call[1:]], state.calls
        if any(status.force is Force.GAME for status in ours):
            game_forces += 1
            assert int(call[0]) >= GAME_LEVELS[call[1:]], state.calls
    assert game_forces > 50


def test_the_hidden_hands_never_change_a_call(systems):
    """South's calls stand when the others' cards change but their calls do not."""
    compared = 0
    for deal in deals(count=12, seed=4):
        calls = first_turn(systems, 1).bid_out(deal.hands).calls
        # Another table, so that no answer is merely remembered.
        other = SystemPair(*systems.by_side)
        for changed in deals(f"predeal south {deal.south}", 25, seed=5):
            others = first_turn(other, 1).bid_out(changed.hands).calls
            for place in range(Seat.SOUTH, min(len(calls), len(others)), 4):
                if calls[:place] == others[:place]:
                    assert calls[place] == others[place]
                    compared += 1
    assert compared > 20
