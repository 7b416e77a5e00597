"""Whole problems: textbook hands, GIB's par deal, and the robot following its line."""

import math
from dataclasses import replace

import numpy as np
import pytest

from redouble import Board, Card, Deal, Seat
from redouble.bridge.cards import parse_cards
from redouble.bridge.scoring import Scoring
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.monte_carlo import monte_carlo
from redouble.robot.play.results import CardDecision
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy import declarer
from redouble.robot.single_dummy.plans import Problem, plan
from tests.support.card_play import play_out, seats_view
from tests.support.plain_declarer import (
    against,
    all_seeing_defender,
    endings,
    is_in_target,
    layouts_of,
    view_of,
)
from tests.support.textbook_problems import PROBLEMS

EVEN = PlaySettings(reads_cards=False, declaring_samples=30)
PAR = replace(EVEN, scoring=Scoring.PAR)
NAMED = {problem.name: problem for problem in PROBLEMS}
each_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=NAMED)


class TextbookBeliefs(Beliefs):
    """A defender with both `touching` cards plays either at random. Nothing else is inferred."""

    def __init__(self, problem):
        super().__init__(problem.view, Robot().systems, EVEN)
        self._pair = np.uint64(sum(1 << card.bit for card in parse_cards(problem.touching)))

    def weights(self, hands):
        return np.where((hands & self._pair == self._pair).any(axis=1), 0.5, 1.0)


def board_of(problem):
    contract = problem.view.contract
    return Board(Deal.parse(problem.deal), contract=contract, declarer=problem.declarer)


def tricks_taken(turns):
    view, last = turns[-1]
    return view.after(last.card).declarer_tricks


def test_the_problems_are_many_and_their_own_deals_make():
    assert len(NAMED) >= 20
    for problem in PROBLEMS:
        assert problem.succeeds_on(Deal.parse(problem.deal)), problem.name
        assert problem.position().turn.side == problem.declarer.side


@pytest.mark.slow
@each_problem
def test_a_textbook_problem_gets_its_card_and_its_chance(problem):
    if problem.touching:
        found = plan(TextbookBeliefs(problem), replace(EVEN, reads_cards=True))
        low, high = found.interval
        assert low < problem.chance < high < low + 0.07
    else:
        found = plan(Robot(EVEN).beliefs(problem.view), EVEN)
        assert problem.chance - 0.001 < found.chance <= problem.chance + 1e-12
    assert found.card not in problem.wrong_cards
    assert found.coverage > 0.95
    for case in problem.cases:
        left = problem.layout(problem.groups, case.counts).hands[problem.declarer.after()]
        assert case.wins or not any(is_in_target(each.notation, left) for each in found.layouts)


@pytest.mark.slow
@each_problem
def test_the_robot_makes_a_textbook_problem_against_double_dummy_defence(problem):
    board = board_of(problem)
    # With a clock, it does not first think through the tricks that the problem starts after.
    robot = Robot(
        replace(PAR, declaring_samples=12, seconds=10**9, reads_cards=bool(problem.touching))
    )
    choosers = against(all_seeing_defender(board.deal), problem.declarer, robot)
    turns = list(play_out(board, choosers, problem.view.played))
    assert turns[0][1].card not in problem.wrong_cards
    assert tricks_taken(turns) >= 6 + board.contract.level


@pytest.mark.parametrize(
    ("name", "notation", "words"),
    [
        ("run-the-nine", "07C 06D 16H 05S - SK", "South has the ♠K"),
        ("nine-never", "08C 16D 22H 16S", "West has 2 hearts"),
        ("keep-the-three", "08C 12D 07H 16S", "the cards lie in any way"),
    ],
)
def test_a_target_is_put_in_notation_and_in_words(name, notation, words):
    assert plan(Robot(EVEN).beliefs(NAMED[name].view), EVEN).layouts == ((notation, words),)


@pytest.mark.slow
def test_a_chance_from_fresh_layouts_is_not_flattered_by_a_small_sample():
    problem, errors, covered = NAMED["nine-never"], [], 0
    for seed in range(60):
        even = replace(EVEN, declaring_samples=1, seed=seed)
        # The planner is not told that these beliefs are even, so it cannot count.
        found = plan(Robot(even).beliefs(problem.view), replace(even, reads_cards=True))
        truth = problem.chance if found.card in problem.right_cards else 1 - problem.chance
        errors.append(found.chance - truth)
        covered += found.interval[0] <= truth <= found.interval[1]
    assert abs(np.mean(errors)) < 0.025
    assert covered >= 54


@pytest.mark.slow
def test_the_par_deal_is_planned_and_made():
    deal = Deal.parse("N:AKQ.AK3.KQJ3.JT8 8.QJT875.95.KQ74 97432.962.A8.A32 JT65.4.T7642.965")
    calls = "2H P P X P 3S P 4H P 5C P 6S P P P"
    board = Board(deal, dealer="E", auction=calls.split())
    progress = []
    robot = Robot(PlaySettings(scoring=Scoring.PAR), report=progress.append)
    choosers = against(all_seeing_defender(deal), Seat.SOUTH, robot)
    turns = list(play_out(board, choosers, [Card.parse("H4")]))
    first = turns[0][1]
    assert first.card in parse_cards("HA HK")
    # GIB's line made on about 211 of its 250 deals.
    assert 0.75 < first.plan.interval[0] < first.plan.chance < first.plan.interval[1] < 0.9
    crucial = [t for t in first.plan.layouts if is_in_target(t.notation, deal.hands[Seat.WEST])]
    assert "the ♣9" in crucial[0].words
    assert "Checking for bogus discovery plays." in progress
    assert [decision.plan for _, decision in turns[1:]] == [None] * 50
    assert tricks_taken(turns) == 12


@pytest.mark.slow
def test_at_par_the_robot_makes_on_as_many_layouts_as_it_says():
    risky = 0
    for board in endings(4, 30, most_layouts=20):
        view, settings = view_of(board), replace(PAR, seconds=10**9)
        stated = Robot(settings).decide(view).plan
        if stated and stated.chance < 1 and risky < 2:
            risky, made, layouts = risky + 1, 0, layouts_of(view)
            for seed, hands in enumerate(layouts):
                other = replace(board, deal=Deal(hands), play=())
                defender = all_seeing_defender(other.deal, seed)
                choosers = against(defender, board.declarer, Robot(settings))
                tricks = tricks_taken(list(play_out(other, choosers, board.play)))
                is_made = tricks >= stated.tricks
                made += is_made
                left = hands[board.declarer.after()]
                assert is_made or not any(is_in_target(t.notation, left) for t in stated.layouts)
            assert made >= round(stated.chance * len(layouts))
    assert risky == 2


@pytest.fixture(scope="module")
def elimination():
    """Declarer's turns at IMPs, on a deal where a guess can be avoided."""
    problem = NAMED["let-them-find-the-queen"]
    board = board_of(problem)
    choosers = against(all_seeing_defender(board.deal), problem.declarer, Robot(EVEN))
    turns = list(play_out(board, choosers, problem.view.played))
    assert tricks_taken(turns) == 12
    return board, [(view, decision) for view, decision in turns if view.is_declaring]


@pytest.mark.slow
def test_a_decision_does_not_depend_on_what_was_asked_before(elimination):
    _, turns = elimination
    assert any(decision.is_planned for _, decision in turns)
    robot = Robot(EVEN, report=lambda message: None)
    for place in (6, 2, 9):
        assert robot.decide(turns[place][0]) == turns[place][1]


@pytest.mark.slow
def test_hidden_cards_change_no_decision(elimination):
    board, turns = elimination
    view, decision = turns[1]
    swapped = sum(1 << card.bit for card in parse_cards("CQ C9"))
    hands = [hand ^ swapped if hand & swapped else hand for hand in board.deal.hands]
    other = replace(board, deal=Deal(tuple(hands)))
    assert other.deal != board.deal
    assert Robot(EVEN).decide(seats_view(other, board.declarer, view.played)) == decision


def test_the_robot_plans_again_when_another_card_is_played_in_place_of_its_own():
    problem = NAMED["run-the-nine"]
    board, robot = board_of(problem), Robot(replace(PAR, seconds=10**9))
    assert robot.decide(problem.view).plan.card == Card.parse("S9")
    played = (*problem.view.played, *parse_cards("SJ S6"))
    again = robot.decide(seats_view(board, problem.declarer, played)).plan
    assert again.card in parse_cards("ST S2")
    assert again.chance < 0.5


def test_a_sure_contract_does_not_stop_the_robot_from_trying_for_an_overtrick():
    deal = Deal.parse("S:AK2.AK2.AK2.5432 JT98.T987.T98.KJ Q43.Q43.Q43.AQ76 765.J65.J765.T98")
    board = Board(deal, contract="3NT", declarer="S")
    choosers = against(all_seeing_defender(deal), Seat.SOUTH, Robot(EVEN))
    assert tricks_taken(list(play_out(board, choosers, [Card.parse("SJ")]))) >= 11


@pytest.mark.parametrize(
    "change", [{"seconds": 1e-9}, {"plans": False}, {"scoring": Scoring.MATCHPOINTS}]
)
def test_the_robot_falls_back_on_monte_carlo_play(change):
    view = NAMED["run-the-nine"].view
    assert Robot(replace(EVEN, seconds=10**9)).decide(view).is_planned
    decision = Robot(replace(EVEN, **change)).decide(view)
    assert decision.candidates
    assert not decision.is_planned


ORDINARY = [
    ("N:65.KJ3.Q83.AKJ92 K9732.T8654.T7.6 AQ84.Q72.K42.Q84 JT.A9.AJ965.T753", "3NT", "N", "S3"),
    ("N:J76.KT874.A8.K93 32.A96532.T5.Q84 AQT94.Q.J3.AJ652 K85.J.KQ97642.T7", "4S", "S", "D7"),
    ("S:AJ65.T94.AK98.K5 K82.K62.7632.943 43.AQ7.JT54.AT76 QT97.J853.Q.QJ82", "3NT", "S", "C9"),
]


def ordinary(number):
    deal, contract, seat, lead = ORDINARY[number]
    return view_of(Board(deal, contract=contract, declarer=seat, play=lead))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "least", "ceiling"), [(0, 0.85, 0.997), (1, 0.6, 0.92), (2, 0.4, 0.9)]
)
def test_an_ordinary_contract_gets_a_true_chance_at_trick_one(number, least, ceiling):
    found = plan(Robot(EVEN).beliefs(ordinary(number)), EVEN)
    assert least < found.chance <= found.ceiling == pytest.approx(ceiling, abs=0.08)
    assert (found.proven, found.exhaustive) == (False, False)
    assert len(found.steps) > 2


@pytest.mark.slow
def test_a_line_makes_as_often_as_stated_against_the_plain_solver():
    view = ordinary(0)
    beliefs = Robot(EVEN).beliefs(view)
    problem, made = Problem(beliefs, EVEN), []
    line = problem.line(())

    def follow(now):
        return CardDecision(problem.playouts.card(line.strategy, now.played[1:]))

    for seed, hands in enumerate(beliefs.draw(40, "test").hands.tolist()):
        board = Board(Deal(tuple(hands)), contract="3NT", declarer=view.declarer)
        choosers = dict.fromkeys(Seat, all_seeing_defender(board.deal, seed))
        turns = play_out(board, choosers | {view.declarer: follow}, view.played)
        made.append(tricks_taken(list(turns)) >= 9)
    assert np.mean(made) > line.plan.chance - 0.08


@pytest.mark.slow
def test_a_two_way_guess_is_far_below_its_ceiling():
    problem = NAMED["nine-never"]
    found = plan(Robot(EVEN).beliefs(problem.view), EVEN)
    assert (found.chance, found.exhaustive) == (pytest.approx(problem.chance), True)
    assert found.ceiling == pytest.approx(1, abs=0.03)


@pytest.mark.slow
def test_at_matchpoints_the_overtrick_is_worth_more_than_the_safety_play():
    view, settings = (
        NAMED["duck-with-no-side-entry"].view,
        replace(EVEN, scoring=Scoring.MATCHPOINTS),
    )
    found = plan(Robot(settings).beliefs(view), settings, [parse_cards("C2"), parse_cards("CA")])
    top, duck = found.alternatives
    assert (found.card, top.start) == (Card.parse("CA"), parse_cards("CA"))
    # The ace gains a trick when clubs are 3-2, and loses the contract when they are 4-1.
    assert top.chance == pytest.approx(0.7, abs=0.05)
    assert duck.chance > 0.94
    assert duck.loss == pytest.approx((0.7 - 0.26) / 2, abs=0.04)


@pytest.mark.slow
def test_the_robot_tests_its_card_by_playouts_where_nothing_can_be_proven(monkeypatch):
    monkeypatch.setattr(declarer, "FEW_KINDS", 0)
    problem, settings = NAMED["duck-and-keep-the-link"], replace(EVEN, declaring_samples=60)
    beliefs = Robot(settings).beliefs(problem.view)
    decision = monte_carlo(beliefs, settings)
    found, kept = declarer.planned(beliefs, settings, decision, None, math.inf)
    # Double dummy, it can always tell whether to duck the second round.
    assert decision.card in problem.wrong_cards
    assert (found.is_planned, found.card in problem.right_cards, kept) == (True, True, None)


@pytest.mark.slow
def test_at_matchpoints_the_robot_overrules_a_card_that_playouts_show_to_be_worse():
    problem = NAMED["nine-with-a-long-suit-known"]
    settings = replace(EVEN, scoring=Scoring.MATCHPOINTS, declaring_samples=100)
    beliefs = Robot(settings).beliefs(problem.view)
    candidates = monte_carlo(beliefs, settings).candidates
    ranked = sorted(candidates, key=lambda each: each.cards[0] in problem.right_cards)
    misled = CardDecision(ranked[0].cards[0], tuple(ranked))
    found = declarer.planned(beliefs, settings, misled, None, math.inf)[0]
    assert misled.card in problem.wrong_cards
    assert found.card in problem.right_cards
