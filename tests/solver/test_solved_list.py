"""DDS's 1,000 solved and played deals. REDOUBLE_ALL_SOLVED=1 checks them all, not just a few."""

import os
import re

import pytest

from redouble import Solver, par, solve_each, solve_tables
from tests.support.solved_list import LIST

QUICK_STEP = 1 if os.environ.get("REDOUBLE_ALL_SOLVED") else 10

pytestmark = pytest.mark.skipif(not LIST.exists(), reason="needs ../shared/data/solved")


@pytest.fixture
def some(records):
    return records[::QUICK_STEP]


@pytest.mark.slow
def test_tables(some):
    assert list(solve_tables(each.deal for each in some)) == [each.table for each in some]


def test_single_contracts_and_yes_or_no_questions(some):
    def answers(solver, record):
        contract = {"declarer": record.opening.leader.after(3), "strain": record.opening.strain}
        expected = record.table[contract["declarer"], contract["strain"]]
        return (
            solver.makes(record.deal, expected + 1, **contract),
            solver.makes(record.deal, expected, **contract),
            solver.tricks(record.deal, **contract) - expected,
        )

    assert list(solve_each(answers, some)) == [(False, True, 0)] * len(some)


def test_every_opening_lead(some):
    found = solve_each(Solver.card_values, [each.opening for each in some])
    named = [{str(card): tricks for card, tricks in values.items()} for values in found]
    assert named == [each.card_values() for each in some]


def test_traces(some):
    played = [each.opening.play(each.lines["PLAY"][1]) for each in some]
    for record, position, trace in zip(some, played, solve_each(Solver.trace, played), strict=True):
        assert len(trace) == len(position.played) + 1
        # DDS leaves out the last trick, in which nobody has a choice.
        assert trace[:49] == record.numbers("TRACE")[1:]
        assert len(set(trace[48:])) <= 1


def test_the_dealers_par(records):
    for record in records:
        found = par(record.table, record.dealer, record.vulnerability)
        score, *contracts = record.lines["PAR2"]
        spelt = [str(each).replace("NT", "N").replace("X", "*") for each in found.contracts]
        assert (found.score, sorted(spelt)) == (int(score), sorted(contracts))


def test_par_with_each_side_first_to_speak(records):
    """These lines list every level that gives the score, as in `NS 234C`."""
    for record in records:
        scores, contracts = record.lines["PAR"][:2], record.lines["PAR"][2:]
        for dealer, sign, score, listed in zip("NE", (1, -1), scores, contracts, strict=True):
            found = par(record.table, dealer, record.vulnerability)
            assert sign * found.score == int(score.split()[1])
            lowest = re.findall(r"([NESW]+) (\d)\d*([SHDCN]x?)", listed)
            ours = [str(each).replace("NT", "N").replace("X", "x") for each in found.contracts]
            assert {re.sub(r"[-+]\d+$", "", each) for each in ours} == {
                f"{level}{strain}-{seats}" for seats, level, strain in lowest
            }
