"""The solver as Python users meet it."""

import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

import redouble
from redouble import CancelledError, Card, InputError, Position, Seat, Solver, Strain
from tests.support.common import ROOT
from tests.support.solver_deals import DEAL, FINESSE, SLOW_DEAL, random_ending, random_position

pytestmark = pytest.mark.timeout(120)


@cache
def minimax(position):
    """For the side to play, by trying every card."""
    return max((value_of(card, position) for card in position.legal_cards()), default=0)


def value_of(card, position):
    after, seat = position.play(card), position.turn
    later = minimax(after)
    ours = later if after.turn.side == seat.side else after.tricks_left - later
    return after.tricks_won(seat) - position.tricks_won(seat) + ours


def test_the_king_of_spades_gives_away_a_trick():
    solver = Solver()
    assert solver.tricks(DEAL, declarer="E", strain="NT") == 9
    assert solver.value(Position(DEAL, "NT", "S", "♠K")) == 10


def test_a_one_card_ending_and_then_a_full_deal():
    solver = Solver()
    assert solver.card_values(Position("N:A... K... Q... .2..", "H", "N")) == {Card.parse("SA"): 0}
    assert solver.tricks(DEAL, declarer="E", strain="NT") == 9


def test_touching_cards_each_have_their_own_count():
    values = Solver().card_values(Position("N:AKQ.2.. 432.A.. .543.2. ...5432", "NT", "N"))
    assert [(str(card), tricks) for card, tricks in values.items()] == [
        ("SA", 3),
        ("SK", 3),
        ("SQ", 3),
        ("H2", 3),
    ]


@pytest.mark.slow
def test_positions_at_any_point_of_a_trick_agree_with_minimax():
    rng, solver = random.Random(1), Solver()
    for _ in range(200):
        size = rng.randint(1, 13)
        position = random_position(rng, size, max(4 * size - rng.randint(0, 11), 0))
        expected = {card: value_of(card, position) for card in position.legal_cards()}
        assert list(solver.card_values(position).items()) == list(expected.items())
        assert solver.value(position) == minimax(position)


@pytest.mark.slow
def test_every_question_about_a_declarer_agrees_with_minimax():
    rng, solver = random.Random(2), Solver()
    for size in (1, 2, 2, 3, 3):
        ending = random_ending(rng, size)
        table = solver.table(ending)
        for declarer, strain in ((seat, strain) for seat in Seat for strain in Strain):
            tricks = size - minimax(Position(ending, strain, declarer.after()))
            contract = {"declarer": declarer, "strain": strain}
            assert table[declarer, strain] == solver.tricks(ending, **contract) == tricks
            for target in range(-1, 15):
                assert solver.makes(ending, target, **contract) is (tricks >= target)


@pytest.mark.parametrize("size", [1, 2, 5, 7, 9, 11, 13])
def test_a_trace_equals_a_fresh_solve_after_every_card(size):
    position = random_position(random.Random(size), size, 4 * size)
    declarer, expected = position.leader.after(3), []
    for count in range(4 * size + 1):
        now = Position(position.deal, position.strain, position.leader, position.played[:count])
        value = Solver().value(now)
        to_come = value if now.turn.side == declarer.side else now.tricks_left - value
        expected.append(now.tricks_won(declarer) + to_come)
    assert Solver().trace(position) == expected


def test_the_smallest_cache_gives_right_answers():
    solver = Solver(memory_mb=1)
    assert [solver.table(DEAL)[seat, "NT"] for seat in Seat] == [3, 9, 3, 9]
    assert solver.nodes > 0


@pytest.mark.parametrize("megabytes", [0, -1, 10**30])
def test_a_senseless_memory_cap_is_refused(megabytes):
    with pytest.raises(InputError, match="MB"):
        Solver(memory_mb=megabytes)


@pytest.mark.parametrize("shared", [False, True], ids=["a solver each", "one solver"])
def test_threads_get_the_answers_of_one_thread(shared):
    rng, common = random.Random(3), Solver()
    lists = [[random_ending(rng, 8) for _ in range(12)] for _ in range(4)]

    def tables(endings):
        return list(map((common if shared else Solver()).table, endings))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tables, lists)) == list(map(tables, lists))


def test_another_thread_cancels_a_search_and_the_solver_stays_usable():
    solver = Solver(memory_mb=1)
    threading.Timer(0.2, solver.cancel).start()
    with pytest.raises(CancelledError):
        solver.tricks(SLOW_DEAL, declarer="N", strain="NT")
    assert solver.tricks(DEAL, declarer="E", strain="NT") == 9


def test_a_cancellation_between_searches_is_not_lost():
    solver = Solver()
    solver.cancel()
    with pytest.raises(CancelledError):
        solver.table(FINESSE)
    assert solver.tricks(FINESSE, declarer="S", strain="NT") == 2


def test_cancelling_one_solver_leaves_the_others_searching():
    first, second = Solver(memory_mb=1), Solver(memory_mb=1)
    with ThreadPoolExecutor(2) as pool:
        searches = [
            pool.submit(solver.tricks, SLOW_DEAL, declarer="N", strain="NT")
            for solver in (first, second)
        ]
        first.cancel()
        error = searches[0].exception()
        time.sleep(0.2)
        went_on = not searches[1].done()
        second.cancel()
    assert isinstance(error, CancelledError)
    assert went_on


def test_importing_the_package_imports_none_of_its_modules():
    code = "import redouble, sys; print([name for name in sys.modules if 'redouble.' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_public_names_are_typed_and_documented():
    stub = Path(redouble.__file__).with_suffix(".pyi").read_text()
    manual = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    assert stub.count(" as ") == len(redouble.__all__)
    for name in redouble.__all__:
        assert f"from {getattr(redouble, name).__module__} import {name} as {name}\n" in stub
        assert re.search(rf"`{name}\b", manual), name
    assert not hasattr(redouble, "ThreadSolvers")


@pytest.mark.parametrize("question", [Solver.value, Solver.card_values, Solver.trace])
def test_a_deal_is_not_a_position(question):
    with pytest.raises(TypeError, match="needs a Position"):
        question(Solver(), DEAL)
