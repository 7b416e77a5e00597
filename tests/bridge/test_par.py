import random
from functools import cache

import pytest

from redouble import (
    Contract,
    Doubling,
    IllegalError,
    Seat,
    Solver,
    Strain,
    TrickTable,
    par,
    solve_tables,
)
from tests.support.solver_deals import DEAL, FINESSE

VULNERABLE_SIDES = {"none": (), "both": (0, 1), "NS": (0,), "EW": (1,)}
BIDS = [(level, strain) for level in range(1, 8) for strain in "CDHSN"]


def lifelike_rows(rng):
    """By strain and declarer. The sides' tricks add up to about 13, and partners seldom differ."""
    strength = rng.gauss(6.5, 2)

    def row():
        ours = round(rng.gauss(strength, 2))
        bests = [ours, 13 - ours] * 2
        return [min(max(best - rng.choice([0, 0, 0, 0, 1, 1, 2]), 0), 13) for best in bests]

    return [row() for _ in range(5)]


def wild_rows(rng):
    """Both sides may make the same contract, so that it matters who speaks first."""
    top = rng.randint(6, 13)
    return [[rng.randint(top - 5, top) for _ in range(4)] for _ in range(5)]


def cases(make_rows, count):
    rng = random.Random(make_rows.__name__)
    for _ in range(count):
        yield make_rows(rng), rng.randrange(4), rng.choice(list(VULNERABLE_SIDES))


def table_of(rows):
    return TrickTable(tuple(tricks for row in rows for tricks in row))


def auction_minimax(rows, dealer, vulnerability):
    """Tries every call, doubles and redoubles too. Whoever makes the last bid declares."""

    def result(bid, declarer, doubling):
        level, strain = BIDS[bid]
        score = Contract(level, Strain(strain), Doubling(doubling)).score(
            rows["SHDCN".index(strain)][declarer],
            vulnerable=declarer % 2 in VULNERABLE_SIDES[vulnerability],
        )
        return -score if declarer % 2 else score

    @cache
    def bids_over(bid, seat):
        return [best(higher, seat, 1, (seat + 1) % 4, 0) for higher in range(bid + 1, len(BIDS))]

    @cache
    def best(bid, declarer, doubling, seat, passes):
        if passes == (4 if bid < 0 else 3):
            return 0 if bid < 0 else result(bid, declarer, doubling)
        after = (seat + 1) % 4
        outcomes = [best(bid, declarer, doubling, after, passes + 1), *bids_over(bid, seat)]
        if bid >= 0 and doubling == (1 if (seat - declarer) % 2 else 2):
            outcomes.append(best(bid, declarer, 2 * doubling, after, 0))
        return min(outcomes) if seat % 2 else max(outcomes)

    return best(-1, None, 1, dealer, 0)


@pytest.mark.slow
@pytest.mark.parametrize("make_rows", [lifelike_rows, wild_rows])
def test_par_is_the_result_of_the_best_auction(make_rows):
    for rows, dealer, vulnerability in cases(make_rows, 150):
        found = par(table_of(rows), Seat(dealer), vulnerability)
        assert found.score == auction_minimax(rows, dealer, vulnerability), (rows, dealer)
        assert bool(found.contracts) == bool(found.score)
        for each in found.contracts:
            for seat in each.declarers:
                assert each.tricks == rows[each.contract.strain.trump][seat]
                vulnerable = seat % 2 in VULNERABLE_SIDES[vulnerability]
                score = each.contract.score(each.tricks, vulnerable=vulnerable)
                assert found.score == (-score if seat % 2 else score)


def test_par_agrees_with_libdds(debian_libdds):
    for rows, dealer, vulnerability in cases(lifelike_rows, 2000):
        code = list(VULNERABLE_SIDES).index(vulnerability)
        score, contracts = debian_libdds.dealer_par(rows, dealer, code)
        found = par(table_of(rows), Seat(dealer), vulnerability)
        spelt = [str(each).replace("NT", "N").replace("X", "*") for each in found.contracts]
        assert (found.score, sorted(spelt) or ["pass"]) == (score, sorted(contracts)), rows


def test_a_deal_that_nobody_can_make_is_passed_out():
    found = par(table_of([[6] * 4] * 5), "N", "both")
    assert (found.score, found.contracts) == (0, ())


@pytest.mark.parametrize(("dealer", "score"), [("N", 90), ("E", -90), ("S", 90), ("W", -90)])
def test_the_first_to_speak_gets_a_contract_that_both_sides_make(dealer, score):
    assert par(table_of([[5] * 4] * 4 + [[7] * 4]), dealer, "none").score == score


@pytest.mark.parametrize(
    ("vulnerability", "score", "contract"),
    [
        ("none", 300, "4SX-EW-2"),
        ("NS", 300, "4SX-EW-2"),
        ("EW", 420, "4H-NS"),
        ("both", 500, "4SX-EW-2"),
    ],
)
def test_a_sacrifice_depends_on_the_vulnerability(vulnerability, score, contract):
    found = par(table_of([[5, 8] * 2, [10, 3] * 2, *[[6] * 4] * 3]), "N", vulnerability)
    assert (found.score, list(map(str, found.contracts))) == (score, [contract])


def test_par_needs_the_whole_table():
    with pytest.raises(IllegalError, match="West in NT"):
        par(TrickTable((7,) * 19 + (None,)), "N", "none")


def test_par_needs_the_table_of_a_full_deal():
    full, ending = solve_tables([DEAL, FINESSE])
    assert par(full, "N", "none").score == -400
    for table in (ending, Solver().table(FINESSE)):
        with pytest.raises(IllegalError, match="an ending has no par"):
            par(table, "N", "none")
    with pytest.raises(TypeError, match="needs a TrickTable"):
        par(DEAL, "N", "none")
