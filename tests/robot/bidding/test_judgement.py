"""The choice among judged calls, the estimates beneath it, and their training."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from redouble import deals
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.conditions.expressions import Constant, Network
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files.rules import bundled_expression
from redouble.robot.bidding.system import load_system
from redouble.solver.solver import Solver
from tests.support.rule_files import random_hands, state_after, systems_of

AUCTIONS = ["1S 2H 2S 3H", "1H P 2H P", "1D 1S 2H 4S", "1C P 1S 2D P P", "3C", "1NT P 2NT P"]


def chosen_in_python(state, hands):
    """After a judged rule, the best of them all. Before a pass, the firm rules have their turn."""
    values, system = state.rules.situation.values, state.systems.by_side[state.seat.side]
    rules = [
        (
            values(bound.node, hands),
            values(system.node(bound.worth), hands) if bound.worth else None,
        )
        for bound in state.rules.ranked
    ]
    for hand in range(len(hands)):
        met = [
            (place, None if worths is None else worths[hand])
            for place, (holds, worths) in enumerate(rules)
            if holds[hand]
        ]
        place, worth = met[0]
        if worth is not None:
            place = max((each for each in met if each[1] is not None), key=lambda each: each[1])[0]
            if state.rules.ranked[place].call == "P":
                place = next(at for at, worth in met if at == place or worth is None)
        yield place


@pytest.mark.slow
def test_a_hand_takes_the_judged_call_that_is_worth_most():
    system, hands, yielded = load_system(), random_hands(400, seed=3), 0
    for calls in AUCTIONS:
        state = state_after(SystemPair(system, system), calls)
        places = state.choose_each(hands).tolist()
        assert places == list(chosen_in_python(state, hands))
        holds = np.array([state.rules.situation.values(node, hands) for node in state.rules.nodes])
        yielded += ((holds != 0).argmax(axis=0) != places).sum()
    assert yielded > 100


def test_a_users_judged_rule_is_weighed_against_the_pass(tmp_path):
    rules = 'extends standard\nafter (1S) P (2S)\n  6C judged "Clubs" C >= 4'
    state = state_after(systems_of(tmp_path, rules), "1S P 2S")
    places = state.choose_each(random_hands(500, seed=4)).tolist()
    assert "6C" in state.rules.obligations
    assert Counter(state.choice_at(place).call for place in places)["6C"] <= 2


@pytest.mark.slow
@pytest.mark.parametrize("calls", ["P 1H X 2H", "1C P 1S P 2C P"])
def test_the_hands_shown_do_not_depend_on_what_was_asked_before(calls):
    system = load_system()
    one, other = (state_after(SystemPair(system, system), calls) for _ in range(2))
    for seat in Seat:
        for count in (1, 70, 129, 500):
            other.shown(seat).first(count)
    for seat in reversed(Seat):
        assert one.shown(seat).first(3000).tolist() == other.shown(seat).first(3000).tolist()


@pytest.mark.slow
def test_the_estimates_of_tricks_are_near_the_solvers():
    system, solver, errors = load_system(), Solver(), []
    systems = SystemPair(system, system)
    estimate = system.node(system.glossary.parse(bundled_expression("our_spare"), {}))
    for deal in deals(count=120, seed=9001):
        end = systems.state(Seat.NORTH, Vulnerability.NONE).bid_out(deal.hands)
        contract, declarer = end.auction.outcome
        if contract and end.calls[-4].is_bid:
            state = systems.state(Seat.NORTH, Vulnerability.NONE, end.calls[:-2])
            hand = np.array([deal.hands[state.seat]], np.uint64)
            spare = (
                solver.tricks(deal, declarer=declarer, strain=contract.strain) - 6 - contract.level
            )
            errors.append(state.rules.situation.values(estimate, hand)[0] / 100 - spare)
    assert abs(np.mean(errors)) < 0.35
    assert np.std(errors) < 1.45


@pytest.mark.slow
def test_training_fits_a_known_function_and_rounds_it_to_the_cores_numbers(tmp_path):
    script = """
import sys
import numpy as np
from tools.bidding_training.fitting import fit
inputs = np.random.default_rng(1).integers(0, 14, (40_000, 3)) * [100, 1, 30]
target = inputs[:, 0] + 40 * abs(inputs[:, 1] - 6) - inputs[:, 2]
numbers = np.arange(len(inputs))
rows = np.column_stack([numbers, numbers, numbers * 0 + 2, target, inputs]).astype(np.int32)
np.save(sys.argv[1], fit({"trial": rows}, 20, 0.01)["trial"])
"""
    root = Path(__file__).parents[3]
    subprocess.run([sys.executable, "-c", script, tmp_path / "trial.npy"], cwd=root, check=True)
    system, table = load_system(), np.load(tmp_path / "trial.npy")
    situation = state_after(SystemPair(system, system)).rules.situation
    for first, second, third in [(700, 2, 90), (300, 11, 300), (1000, 8, 0)]:
        node = system.node(Network(table, *map(Constant, (first, second, third))))
        found = situation.values(node, random_hands(1, seed=1))[0]
        assert found == pytest.approx(first + 40 * abs(second - 6) - third, abs=12)


@pytest.mark.slow
def test_training_meets_opponents_whose_cards_are_not_known(tmp_path):
    script = """
import sys
from pathlib import Path
from random import Random
from tools.bidding_training import tables
tables.DEALS_A_FILE = 40
tables.solve(Path(sys.argv[1]), 0)
for seed in range(5):
    for table in tables.tables(Path(sys.argv[1], "0.npz"), Random(seed)):
        turns = table.turns()
        assert turns[-1].north_south.calls == turns[-1].east_west.calls
        for views, following in zip(turns, turns[1:]):
            expected = views.north_south.choose(table.seen[views.state.seat]).call
            if expected != following.state.calls[-1]:
                print(views.state.seat.letter, table.pupils)
"""
    command, root = [sys.executable, "-c", script, tmp_path], Path(__file__).parents[3]
    surprises = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True)
    assert set(surprises.stdout.splitlines()) == {"E (0,)", "W (0,)"}
