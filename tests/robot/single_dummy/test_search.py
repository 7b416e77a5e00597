"""The planner's lines, against brute force and against the real cards."""

import math
from dataclasses import replace

import numpy as np
import pytest

from redouble import Board, _native
from redouble._code_path import code_path
from redouble.bridge.positions import SUITS
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.plans import plan
from redouble.robot.single_dummy.searches import Kinds, LayoutSample, LineSearch, SearchBudget
from redouble.robot.single_dummy.targets import Outcomes, targets_of
from redouble.solver.solver import Solver
from tests.support.plain_declarer import (
    endings,
    is_in_target,
    layouts_of,
    most_layouts_won,
    survives_every_defence,
    view_of,
)
from tests.support.textbook_problems import PROBLEMS

EVEN = PlaySettings(reads_cards=False, declaring_samples=20)


def wests_of(view, layouts):
    return np.array([hands[view.declarer.after()] for hands in layouts], np.uint64)


def coarsest(kinds):
    for suit in SUITS:
        while coarser := kinds.coarser(suit):
            kinds = coarser
    return kinds


def groupings(view):
    plain = Kinds(view)
    halfway = plain
    for suit in SUITS:
        halfway = halfway.coarser(suit) or halfway
    return {plain, halfway, coarsest(plain), Kinds(view, is_exact=True)}


def lines_in(kinds, layouts):
    """One for each card that has any."""
    wests = wests_of(kinds.view, layouts)
    sample = LayoutSample(wests, np.ones(len(wests), np.int64), True, True)
    search = LineSearch(kinds, sample, SearchBudget(10**7, 0, few=0))
    if search.prepare(demotable=0):
        for card in kinds.view.legal_cards():
            if line := search.line_from(card, 1, None, 2, 0):
                yield line, sample


@pytest.mark.slow
@pytest.mark.parametrize(("tricks", "count"), [(3, 30), (4, 12)])
def test_the_chance_is_the_best_that_brute_force_finds(tricks, count):
    guesses = 0
    for board in endings(tricks, count, most_layouts=20):
        view = view_of(board)
        found, layouts = plan(Robot(EVEN).beliefs(view), EVEN), layouts_of(view)
        assert found.interval == (found.chance, found.chance)
        assert found.fresh_samples == len(layouts)
        if found.chance < 1 or tricks == 3:
            best = most_layouts_won(view) / len(layouts)
            assert found.chance == pytest.approx(best), board.deal
            guesses += found.chance < 1
    assert guesses >= 2


@pytest.mark.slow
def test_a_line_beats_every_defence_wherever_it_says_so_however_cards_are_grouped():
    checked = demoted = 0
    for board in (*endings(4, 40), *endings(5, 4)):
        view = view_of(board)
        layouts = layouts_of(view)
        for kinds in groupings(view):
            for line, sample in lines_in(kinds, layouts):
                wins = line.strategy.wins(sample.wests)
                assert (wins == line.wins[kinds.numbers(sample.wests)]).all()
                won = np.flatnonzero(wins)
                for number in won[:: math.ceil(len(won) / 3)]:
                    assert survives_every_defence(view, layouts[number], line.card, line.strategy)
                    checked, demoted = checked + 1, demoted + bool(line.origin.demoted)
    assert checked > 500
    assert demoted > 100


def test_cards_that_an_earlier_line_demoted_get_their_ranks_back_when_kinds_are_few():
    view = view_of(next(endings(5, 1)))
    wests = wests_of(view, layouts_of(view))
    sample = LayoutSample(wests, np.ones(len(wests), np.int64), True, True)
    search = LineSearch(coarsest(Kinds(view)), sample, SearchBudget(10**7, 0))
    assert search.kinds.demoted
    search.prepare(demotable=0)
    assert not search.kinds.demoted


def test_kinds_count_every_layout_once():
    for board in endings(6, 8):
        view = view_of(board)
        wests = wests_of(view, layouts_of(view))
        for kinds in groupings(view):
            assert np.bincount(kinds.numbers(wests)).tolist() == kinds.sizes.tolist()
            assert len(kinds.wests) == kinds.count


@pytest.mark.slow
@pytest.mark.parametrize(("tricks", "count", "most_layouts"), [(6, 12, math.inf), (7, 16, 500)])
def test_targets_hold_only_layouts_that_win_and_cover_what_they_say(tricks, count, most_layouts):
    several = 0
    for board in endings(tricks, count, most_layouts):
        view = view_of(board)
        for kinds in (Kinds(view), Kinds(view, is_exact=tricks < 7)):
            for line, sample in list(lines_in(kinds, layouts_of(view)))[:1]:
                wins, hands = line.strategy.wins(sample.wests), sample.wests.tolist()
                known = Outcomes(kinds.wests, kinds.sizes, line.wins)
                targets, coverage = targets_of(kinds, known, Outcomes(*sample[:2], wins))
                inside = [any(is_in_target(t.notation, hand) for t in targets) for hand in hands]
                assert wins[inside].all()
                assert coverage == pytest.approx(sum(inside) / wins.sum())
                several += len(targets) > 1
    assert several > 3


@pytest.mark.parametrize(
    ("north", "south", "words", "ways"),
    [
        ("AKT", "432", "West has the ♥QJ", math.comb(23, 10)),
        ("432", "AKT", "East has the ♥QJ", math.comb(23, 12)),
    ],
)
def test_a_double_finesse_is_found_with_little_effort_and_names_both_cards(
    north, south, words, ways
):
    deal = f"N:432.{north}.5432.AKQ 765.9876.76.8765 AKQ.{south}.AKQJ.J32 JT98.QJ5.T98.T94"
    board = Board(deal, contract="7NT", declarer="S", play="SJ")
    settings = replace(EVEN, declaring_samples=10)
    found = plan(Robot(settings).beliefs(view_of(board)), settings)
    assert found.layouts[0].words == words
    assert found.chance == pytest.approx(ways / math.comb(25, 12), abs=0.002)


def test_the_search_is_the_same_on_both_code_paths():
    kinds = Kinds(next(each.view for each in PROBLEMS if each.name == "vienna-coup"))
    results = set()
    for path in (_native.CodePath.PORTABLE, code_path()):
        planner = _native.Planner(1 << 20, path, lambda: None)
        sizes = kinds.sizes.astype(np.uint64)
        line = planner.search(kinds.native, kinds.wests, sizes, 2**60, None, 1, 0, 10**6, math.inf)
        results.add((line.card, line.wins(kinds.wests).tobytes(), planner.work))
    assert len(results) == 1


def test_the_native_search_refuses_what_is_impossible():
    view = view_of(next(endings(4, 1)))
    kinds = Kinds(view)
    planner = _native.Planner(1 << 20, code_path(), lambda: None)
    with pytest.raises(ValueError, match="does not fit"):
        planner.makes(kinds.native, np.zeros(1, np.uint64))
    with pytest.raises(ValueError, match="not in play"):
        kinds.native.after(view.played[0].bit)
    with pytest.raises(ValueError, match="uneven"):
        _native.PlayView([1, 2], 4, 0, False, 4, 0, 1)
    with pytest.raises(ValueError, match="one weight a layout"):
        planner.search(kinds.native, kinds.wests, np.ones(0, np.uint64), 1, None, 0, 0, 1, 1)


def at_level(view, level):
    return replace(
        view, outcome=view.outcome._replace(contract=replace(view.contract, level=level))
    )


def test_there_is_no_line_for_a_contract_that_is_already_down():
    board = next(b for b in endings(3, 20) if view_of(b).declarer_tricks < 10)
    view = view_of(board)
    view = at_level(view, 7)
    assert plan(Robot(EVEN).beliefs(view), EVEN) is None


def test_a_line_is_found_at_the_last_trick_and_when_the_contract_is_already_made():
    problem = next(each for each in PROBLEMS if each.name == "keep-the-three")
    now, solver = problem.position(), Solver(memory_mb=16)
    while len(now.played) < 50 or now.turn.side != problem.declarer.side:
        values = solver.card_values(now)
        now = now.play(max(values, key=values.get))
    last = replace(problem.view, played=now.played)
    for level in (1, 6):
        view = at_level(last, level)
        found = plan(Robot(EVEN).beliefs(view), EVEN)
        assert (found.card, found.chance, found.tricks) == (*now.legal_cards(), 1, 6 + level)


def test_layouts_are_as_even_as_the_planner_takes_them_to_be_when_it_counts():
    layouts = Robot(EVEN).beliefs(view_of(next(endings(5, 1)))).draw(1000)
    assert layouts.is_complete
    assert set(layouts.weights.tolist()) == {1}
