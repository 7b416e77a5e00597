"""The layouts that the robot plays on: possible, and drawn as often as they are likely."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from redouble import Board, Card, Seat, deals
from redouble.bridge.cards import WHOLE_PACK, cards_in
from redouble.robot.play.beliefs import Splits
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import WeightedRandom
from tests.support.card_play import seats_view

NINE_TRUMPS = Board(
    "N:KT984.K3.K43.K32 3.QJT9.QJT9.QJT9 A762.A42.A52.A54 QJ5.8765.876.876",
    contract="4S",
    declarer="S",
)
WEAK_TWO = Board(
    "N:A43.KJ52.K43.Q32 KQJT95.43.J92.J4 72.AQT96.AQ5.AK5 86.87.T876.T9876",
    dealer="E",
    auction="2S 3H P 4H P P P",
)


def cards(text):
    return tuple(map(Card.parse, text.split()))


def beliefs_of(board, seat, played=(), **settings):
    return Robot(PlaySettings(**settings)).beliefs(seats_view(board, seat, played))


def random_play(board, count, seed):
    chance, played = random.Random(seed), ()
    for _ in range(count):
        turn = seats_view(board, Seat.NORTH, played).turn
        played += (chance.choice(seats_view(board, turn, played).legal_cards()),)
    return played


def mean(layouts, values):
    return np.average(values, weights=layouts.weights)


def chance_of(beliefs, seat, card):
    layouts = beliefs.draw(3000)
    return mean(layouts, layouts.hands[:, seat] >> np.uint64(Card.parse(card).bit) & np.uint64(1))


def is_possible(view, hands):
    """By playing the cards over again from those hands."""
    if sum(hands) != WHOLE_PACK or any(hand.bit_count() != 13 for hand in hands):
        return False
    if hands[view.seat] != view.hand or view.dummy not in (0, hands[view.dummy_seat]):
        return False
    held = [cards_in(hand) for hand in hands]
    for place, (seat, card) in enumerate(zip(view.history.players, view.played, strict=True)):
        led = view.played[place // 4 * 4].suit
        if card not in ([each for each in held[seat] if each.suit == led] or held[seat]):
            return False
        held[seat].remove(card)
    return True


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_nonsense_calls_and_cards_leave_layouts_that_contradict_nothing(seed):
    (deal,) = deals(count=1, seed=seed)
    board = Board(deal, auction="2C 2NT 3S 4NT 5D 6C X XX 7H P P P")
    played = random_play(board, 9 * seed, seed)
    for seat in (Seat.NORTH, Seat.EAST):
        beliefs = beliefs_of(board, seat, played, bidding_trust=1, signal_weight=1000)
        layouts = beliefs.draw(30)
        assert len(layouts.hands) == len(np.unique(layouts.hands, axis=0))
        assert len(layouts.hands) == 30 or layouts.is_complete
        assert layouts.weights.min() > 0
        assert all(is_possible(beliefs.view, hands) for hands in layouts.hands.tolist())


@pytest.mark.parametrize("seed", range(4))
def test_a_complete_draw_has_every_possible_layout(seed):
    beliefs = beliefs_of(WEAK_TWO, Seat.SOUTH, random_play(WEAK_TWO, 33, seed), reads_cards=False)
    view, possible = beliefs.view, set()
    room = 13 - view.seen[Seat.EAST].bit_count()
    for chosen in combinations(cards_in(view.unseen), room):
        hands, east = list(view.seen), sum(1 << card.bit for card in chosen)
        hands[Seat.EAST] |= east
        hands[Seat.WEST] |= view.unseen ^ east
        if is_possible(view, hands):
            possible.add(tuple(hands))
    layouts = beliefs.draw(500)
    assert layouts.is_complete
    assert set(map(tuple, layouts.hands.tolist())) == possible


def test_a_sample_has_the_means_of_all_the_layouts_by_their_weights():
    beliefs = beliefs_of(WEAK_TWO, Seat.SOUTH, cards("S8 SA S9 S2 H2 H3 HA H7 HQ H8 H5 H4 CA CT"))
    splits = Splits(beliefs.view)
    assert splits.size > 50_000
    every = beliefs._layouts(splits.every())
    weights = beliefs.weights(every)
    draws = [beliefs.draw(200, str(n)) for n in range(15)]
    for table in (LENGTH, POINTS):
        for suit in (0, 2, 3):
            truth = np.average(table[holdings_of(every[:, Seat.EAST])[suit]], weights=weights)
            means = [mean(each, table[holdings_of(each.hands[:, 1])[suit]]) for each in draws]
            assert np.mean(means) == pytest.approx(truth, abs=0.08)


def test_before_dummy_is_seen_a_sample_has_the_means_of_weighted_shuffles():
    board = replace(WEAK_TWO, auction="P 1NT P 3NT P P P", contract=None, declarer=None)
    beliefs, generator = beliefs_of(board, Seat.WEST), np.random.default_rng(1)
    unseen = np.array([1 << card.bit for card in cards_in(beliefs.view.unseen)], np.uint64)
    hands = np.full((150_000, 4), beliefs.view.hand, np.uint64)
    shuffled = generator.permuted(np.tile(unseen, (len(hands), 1)), axis=1)
    hands[:, :3] = shuffled.reshape(-1, 3, 13).sum(axis=2)
    weights, layouts = beliefs.weights(hands), beliefs.draw(1000)
    for seat in range(3):
        truth = np.average(POINTS[holdings_of(hands[:, seat])].sum(axis=0), weights=weights)
        points = POINTS[holdings_of(layouts.hands[:, seat])].sum(axis=0)
        assert mean(layouts, points) == pytest.approx(truth, abs=0.3)


def test_without_evidence_suits_break_as_the_tables_say():
    layouts = beliefs_of(NINE_TRUMPS, Seat.SOUTH, cards("H8"), reads_cards=False).draw(4000)
    spades = LENGTH[holdings_of(layouts.hands[:, Seat.EAST])[0]]
    # Four spades among 25 places, of which East has 13.
    ways = np.array([495, 2860, 5148, 3432, 715])
    shares = [mean(layouts, spades == length) for length in range(5)]
    assert shares == pytest.approx(ways / ways.sum(), abs=0.015)


@pytest.mark.parametrize(("trust", "least", "most"), [(0, 0, 0.2), (0.5, 0.75, 1), (1, 0.97, 1)])
def test_a_weak_two_shows_six_cards_as_far_as_it_is_trusted(trust, least, most):
    beliefs = beliefs_of(WEAK_TWO, Seat.SOUTH, cards("CT"), bidding_trust=trust)
    layouts = beliefs.draw(1000)
    assert least <= mean(layouts, LENGTH[holdings_of(layouts.hands[:, Seat.EAST])[0]] == 6) <= most


def test_an_honour_lead_shows_the_card_below_and_denies_the_one_above():
    beliefs = beliefs_of(WEAK_TWO, Seat.SOUTH, cards("CT"))
    assert chance_of(beliefs, Seat.WEST, "C9") > 0.75
    assert chance_of(beliefs, Seat.WEST, "CJ") < 0.25


def test_an_honour_that_falls_was_more_likely_bare_than_one_of_two():
    board = Board(
        "N:KT984.K3.K43.K32 Q.QJT9.QJT9.QJT9 A762.A42.A52.A54 J53.8765.876.876",
        contract="4S",
        declarer="S",
    )
    played = cards("H7 H3 H9 HA SA S3 S4 SQ S2 S5")
    assert chance_of(beliefs_of(board, Seat.SOUTH, played, reads_cards=False), 3, "SJ") < 0.5
    assert 0.58 < chance_of(beliefs_of(board, Seat.SOUTH, played), Seat.WEST, "SJ") < 0.8


def test_partners_high_card_encourages():
    board = Board(
        "N:KT98.763.K43.K32 43.Q92.QJT9.QJT9 AQ762.J54.A5.A54 J5.AKT8.8762.876",
        contract="4S",
        declarer="S",
    )
    high, low = (
        chance_of(beliefs_of(board, Seat.WEST, cards(f"HA H3 {card} H4")), Seat.EAST, "HQ")
        for card in ("H9", "H2")
    )
    assert high > 0.5 > 0.3 > low


def test_thinning_keeps_each_weight_on_average():
    weights, kept = np.array([9, 0.5, 2, 0.1, 1, 30, 1, 0.4]), np.zeros(8)
    for seed in range(2000):
        places, thinned = WeightedRandom(seed).thinned(weights, 4)
        assert len(places) == 4
        kept[places] += thinned / 2000
    assert kept == pytest.approx(weights, abs=0.08)
