"""The robot's choice of a card without the planner."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from redouble import Board, Card, Deal, Position, Seat, Solver
from redouble.bridge.scoring import Scoring
from redouble.robot.play import monte_carlo
from redouble.robot.play.choices import CardOption, CardOptions
from redouble.robot.play.monte_carlo import payoffs
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import WeightedRandom
from tests.support.card_play import play_out, seats_view

FINESSE = "N:AQJ.5432.5432.32 876.JT9.JT9.JT98 432.AKQ.AKQ.AKQ4 KT95.876.876.765"
GAME = "N:KT98.763.K43.K32 43.Q92.QJT9.QJT9 AQ762.J54.A5.A54 J5.AKT8.8762.876"


def view_at(deal, contract, text, **more):
    board = Board(deal, contract=contract, declarer="S", play=text, **more)
    return seats_view(board, seats_view(board, Seat.SOUTH, board.play).turn, board.play)


def robot(samples=30, **settings):
    sizes = {"declaring_samples": samples, "defending_samples": samples}
    return Robot(PlaySettings(plans=False, **sizes, **settings))


def test_a_finesse_that_has_won_is_repeated():
    view = view_at(FINESSE, "6NT", "H7 H2 H9 HA S2 S5 SJ S6 D2 D9 DA D6 S3 S9")
    assert robot().decide(view).card == Card.parse("SQ")


@pytest.mark.parametrize(("gain", "chosen"), [(0, "SA"), (1, "S2")])
def test_a_natural_card_has_the_benefit_of_the_doubt_only_if_it_ever_gains(gain, chosen):
    cards = [Card.parse("S2"), Card.parse("SA")]
    choices = [CardOption((card,), card, -3.0 * n, False, n) for n, card in enumerate(cards)]
    scores, weights = np.array([[-10, 0], [0, -gain], [0, 0], [0, 0]]), np.array([2, 1, 50, 50])
    merits = monte_carlo._merits(scores, weights, choices)
    assert cards[merits.index(max(merits))] == Card.parse(chosen)


def test_candidates_are_the_weighted_means_of_the_solvers_values():
    played = "HA H3 H9 H4 HK H6 H2 H5 H8 H7 HQ HJ DQ DA D2 D3 SA S5 S8 S3 S2 SJ SK S4"
    view, player = view_at(GAME, "4S", played), robot(12, scoring=Scoring.PAR)
    layouts, decision = player.beliefs(view).draw(12), player.decide(view)
    values = []
    for hands in layouts.hands.tolist():
        position = Position(Deal(tuple(hands)), "S", "W")
        for card in view.played:
            position = position.play(card)
        values.append(Solver().card_values(position))
    assert {card for each in decision.candidates for card in each.cards} == set(values[0])
    for candidate in decision.candidates:
        for card in candidate.cards:
            tricks = np.array([3 + each[card] for each in values])
            assert candidate.tricks == pytest.approx(np.average(tricks, weights=layouts.weights))
            made = np.average(tricks >= 10, weights=layouts.weights)
            assert (candidate.success, candidate.score) == pytest.approx((made, 100 * made))


@pytest.mark.parametrize(
    ("contract", "settings", "expected"),
    [
        ("3NT", PlaySettings(), [[-1, 0], [0, -10]]),
        ("3NT", PlaySettings(scoring=Scoring.TOTAL), [[-30, 0], [0, -450]]),
        ("3NT", PlaySettings(scoring=Scoring.PAR), [[100, 100], [100, 0]]),
        ("3NT", PlaySettings(scoring=Scoring.MATCHPOINTS), [[0, 50], [100, 50]]),
        ("3C", PlaySettings(scoring=Scoring.TOTAL, part_scores=(30, 90)), [[-20, 0], [0, -160]]),
        ("3C", PlaySettings(scoring=Scoring.TOTAL, part_scores=(40, 0)), [[-20, 0], [0, -410]]),
    ],
)
def test_a_safe_card_and_a_greedy_one_at_each_scoring(contract, settings, expected):
    tricks, weights = np.array([[9, 10], [9, 8]]), np.array([3, 1])
    assert payoffs(view_at(GAME, contract, "HA"), settings, tricks, weights).tolist() == expected


def test_the_defence_scores_by_beating_the_contract():
    view = view_at(GAME, "4SX", "", vulnerability="NS")
    tricks, weights = np.array([[3, 4, 5]]), np.array([1])
    total, par = (PlaySettings(scoring=each) for each in (Scoring.TOTAL, Scoring.PAR))
    assert payoffs(view, total, tricks, weights).tolist() == [[-1290, -300, 0]]
    assert payoffs(view, par, tricks, weights).tolist() == [[0, 100, 100]]


def natural_card(contract, seat, hearts, played="", dummy="", suit="H"):
    """The player has those hearts, and for the rest clubs. Dummy has its hearts, and spades."""

    def hand(hearts, filler):
        names = [f"H{rank}" for rank in hearts] + [filler + rank for rank in "AKQJT98765432"]
        return sum(1 << Card.parse(name).bit for name in names[:13])

    board = Board(GAME, contract=contract, declarer="S")
    view = replace(
        seats_view(board, Seat.parse(seat)),
        hand=hand(hearts, "C"),
        dummy=hand(dummy, "S") if played else 0,
        played=tuple(map(Card.parse, played.split())),
    )
    choices = CardOptions(view).choices(WeightedRandom(1))
    return next(str(each.card) for each in choices if str(each.card)[0] == suit)


@pytest.mark.parametrize(
    ("contract", "hearts", "lead"),
    [
        ("3NT", "K9753", "H5"),
        ("3NT", "QJT4", "HQ"),
        ("3NT", "KQJ62", "HK"),
        ("3NT", "T984", "HT"),
        ("3NT", "9753", "H7"),
        ("3NT", "853", "H8"),
        ("4S", "AK63", "HA"),
        ("4S", "Q73", "H3"),
        ("4S", "83", "H8"),
    ],
)
def test_standard_leads(contract, hearts, lead):
    assert natural_card(contract, "W", hearts) == lead


@pytest.mark.parametrize(
    ("hearts", "played", "dummy", "card"),
    [
        ("Q82", "HA H3", "763", "H8"),
        ("J82", "HA H3", "763", "H2"),
        ("82", "HA H3", "763", "H8"),
        ("KQ2", "H4 H3", "763", "HQ"),
        ("QJ2", "H4 HA", "A63", "H2"),
    ],
)
def test_standard_cards_in_third_hand(hearts, played, dummy, card):
    assert natural_card("4S", "E", hearts, played, dummy) == card


@pytest.mark.parametrize(("hearts", "card"), [("72", "H7"), ("752", "H2")])
def test_count_on_declarers_lead(hearts, card):
    assert natural_card("3NT", "E", hearts, "D2 S3 C4 DA HJ H4 HA", "AK3") == card


def test_no_honour_is_thrown_when_every_card_is_as_good():
    deal = "N:AKQJ.AKQ.432.432 T92.JT2.KQJ5.KQJ 876.543.AT98.AT9 543.9876.76.8765"
    played = "H9 HA"
    assert robot().decide(view_at(deal, "1NT", played)).card == Card.parse("H2")


def test_threads_change_nothing_and_the_seed_does():
    view = view_at(GAME, "4S", "HA H3 H9 H4")
    one, two = (robot(8, threads=threads).decide(view) for threads in (1, 2))
    assert one == two
    assert robot(8, seed=1).decide(view).candidates != one.candidates


def test_solving_stops_when_the_time_is_up(monkeypatch):
    class Clock:
        monotonic = count().__next__

    monkeypatch.setattr(monte_carlo, "time", Clock)
    view, player = view_at(GAME, "4S", "HA H3 H9 H4"), robot(50, seconds=4.5)
    assert monte_carlo.monte_carlo(player.beliefs(view), player.settings).samples == 5


def test_breadth_weighs_only_the_most_natural_cards():
    decision = robot(4, breadth=2).decide(view_at(GAME, "4S", ""))
    assert len(decision.candidates) == 2
    assert Card.parse("HA") in [each.cards[0] for each in decision.candidates]


def test_a_whole_deal_is_played_legally():
    board = Board(GAME, auction="P P 1S P 3S P 4S P P P")
    turns = play_out(board, {seat: robot(3).decide for seat in Seat})
    played = replace(board, play=[decision.card for _, decision in turns])
    assert played.position().tricks_left == 0
