"""Playouts against the plain solver and the real cards, and their improvement."""

import math
from dataclasses import replace

import numpy as np
import pytest

from redouble import Board, Card, Deal, Position, _native
from redouble.bridge.cards import WHOLE_PACK, parse_cards
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy import playouts as module
from redouble.robot.single_dummy.improvement import improved
from redouble.robot.single_dummy.playouts import DeclarerStrategy, Playouts, Trials, cards_of
from redouble.solver.solver import Solver
from tests.support.plain_declarer import endings, view_of
from tests.support.textbook_problems import PROBLEMS

EVEN = PlaySettings(reads_cards=False)
NAMED = {problem.name: problem for problem in PROBLEMS}


def prepared(view, count, *, wants_overtricks=False, purpose="test"):
    beliefs = Robot(EVEN).beliefs(view)
    playouts = Playouts(beliefs, EVEN, math.inf, wants_overtricks=wants_overtricks)
    return playouts, Trials.drawn(beliefs, count, purpose)


def position_of(view, west):
    hands = list(view.seen)
    hands[view.declarer.after()] = west
    hands[view.declarer.after(3)] = WHOLE_PACK ^ west ^ view.hand ^ view.dummy
    return Position(Deal(tuple(hands)), view.contract.strain, view.declarer.after(), view.played)


@pytest.mark.parametrize("wants_overtricks", [False, True])
def test_a_playout_is_legal_and_its_tricks_are_those_of_the_plain_solver(wants_overtricks):
    solver, lost = Solver(memory_mb=16), 0
    for board in endings(8, 12):
        view = view_of(board)
        playouts, trials = prepared(view, 16, wants_overtricks=wants_overtricks)

        def tricks(now, view=view):
            value = solver.value(now) if now.tricks_left else 0
            value = value if now.turn.side == view.declarer.side else now.tricks_left - value
            total = now.tricks_won(view.declarer) - view.declarer_tricks + value
            needed = view.tricks_needed
            return total if wants_overtricks else needed - (total < needed)

        results = playouts.play(DeclarerStrategy(), trials)
        for west, result in zip(trials.wests.tolist(), results, strict=True):
            now = position_of(view, west)
            before = tricks(now)
            assert result["ceiling"] == before
            for card in cards_of(result):
                now = now.play(card)
                before, after = tricks(now), before
                assert before <= after
            assert result["tricks"] == tricks(now)
            lost += result["tricks"] < result["ceiling"]
    assert lost > 3


def test_declarer_plays_alike_wherever_he_has_seen_the_same_cards():
    playouts, trials = prepared(NAMED["two-kings-in-order"].view, 60)
    results, choices = playouts.play(DeclarerStrategy(), trials), 0
    ours = playouts.view.hand | playouts.view.dummy
    for cards in map(cards_of, results):
        for count, card in enumerate(cards):
            if ours >> card.bit & 1:
                assert playouts.card(DeclarerStrategy(), cards[:count]) == card
                choices += 1
    assert choices > 500


@pytest.mark.parametrize("name", ["nine-never", "nine-with-a-long-suit-known", "eight-ever"])
def test_a_guess_stays_a_guess(name):
    problem = NAMED[name]
    playouts, trials = prepared(problem.view, 1500)
    results, needed = playouts.play(DeclarerStrategy(), trials), problem.view.tricks_needed
    assert trials.mean(results["ceiling"] >= needed) > problem.chance + 0.25
    assert trials.mean(results["tricks"] >= needed) == pytest.approx(problem.chance, abs=0.035)


def test_declarer_allows_for_restricted_choice_in_a_playout():
    deal = "S:AK.AK2.A32.AKT65 QJT98.JT98.JT9.Q 43.Q43.KQ54.9432 -"
    board = Board(deal, contract="7NT", declarer="S", play="SQ")
    playouts, _ = prepared(view_of(board), 1)
    played = parse_cards("S3 S2 SA CA CQ C2 C7 H2 H8 HQ H5 C3 C8")
    assert playouts.card(DeclarerStrategy(), played) == Card.parse("CT")


@pytest.mark.parametrize(
    ("start", "played", "card"),
    [
        ("SK SJ", "", "S2"),
        ("SK SJ", "S2 S5", "SK"),
        ("SK SJ", "S2 S5 SK S7", "S3"),
        ("SK SJ", "S2 S5 SK S7 S3 ST", "SJ"),
        ("SK SA", "S2 S5 SK S7 S3 ST", "SA"),
        ("SA SJ", "SA S5", "S3"),
        # It thinks again when the jack is covered, and when a void marks the finesse.
        ("SK SJ", "S2 S5 SK S7 S3 SQ", "SA"),
        ("SK SA", "S2 D4 SK S5 S3 S7", "S9"),
    ],
)
def test_a_start_is_followed_as_a_player_means_it(start, played, card):
    deal = "S:AJ942.AK.AK2.AK3 Q7.QJT3.J964.T72 K863.872.Q53.Q54 T5.9654.T87.J986"
    view = view_of(Board(deal, contract="7NT", declarer="S", play="HQ H2 H4 HA"))
    strategy = DeclarerStrategy(parse_cards(start))
    assert str(prepared(view, 1)[0].card(strategy, parse_cards(played))) == card


@pytest.mark.slow
def test_improvement_finds_the_order_that_monte_carlo_play_misses():
    problem = NAMED["two-kings-in-order"]
    playouts, training = prepared(problem.view, 256)
    fresh, chances = prepared(problem.view, 600, purpose="fresh")[1], []
    for strategy in (
        DeclarerStrategy(),
        improved(playouts, DeclarerStrategy(), training, 10**7)[0],
    ):
        made = playouts.play(strategy, fresh)["tricks"] >= problem.view.tricks_needed
        chances.append(fresh.mean(made))
    assert chances[0] + 0.1 < chances[1] == pytest.approx(problem.chance, abs=0.04)


def test_playouts_are_the_same_on_both_code_paths(monkeypatch):
    found = set()
    for path in (_native.CodePath.PORTABLE, module.code_path()):
        monkeypatch.setattr(module, "code_path", lambda path=path: path)
        playouts, trials = prepared(NAMED["vienna-coup"].view, 20)
        found.add((playouts.play(DeclarerStrategy(), trials)["cards"].tobytes(), playouts.work))
    assert len(found) == 1


def test_playouts_refuse_what_is_impossible():
    view = NAMED["nine-never"].view
    playouts, trials = prepared(view, 4)
    with pytest.raises(ValueError, match="does not fit"):
        playouts.play(DeclarerStrategy(), trials._replace(wests=np.zeros(4, np.uint64)))
    with pytest.raises(ValueError, match="one kind of defence"):
        playouts.play(DeclarerStrategy(), trials._replace(are_deceptive=np.zeros(1, np.bool_)))
    with pytest.raises(ValueError, match="not declarer's turn"):
        playouts.options(view.legal_cards()[:1])


def test_the_prior_follows_the_auction():
    deal = "N:AQ2.K32.AJ32.K32 43.AQJT987.54.76 KJT98.54.KT9.AQ8 -"
    board = Board(deal, dealer="E", auction="3H 3S P 4S P P P", play="H6")
    beliefs = Robot(replace(EVEN, reads_cards=True)).beliefs(view_of(board))
    hearts = module._prior(beliefs)[0].reshape(4, -1)[1]
    singleton, four = (
        sum(1 << card.rank - 2 for card in parse_cards(each)) for each in ("H6", "H9 H8 H7 H6")
    )
    assert hearts[singleton] > 100 * hearts[four]
