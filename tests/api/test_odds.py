"""`odds` and `distribution` in Python."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from redouble import (
    Condition,
    Hand,
    IllegalError,
    InputError,
    distribution,
    east,
    holding_function,
    north,
    odds,
    shape_function,
    south,
)

# North takes three of the nine cards that are left, and East the others.
FEW = """
    predeal north S5432, H432, D432  east SJT9, HJT, DJT
    south 876.8765.8765.32  west CAKQJT987654, H9, D9
"""
LEFT = ["SA", "SK", "SQ", "HA", "HK", "HQ", "DA", "DK", "DQ"]


def test_published_values():
    assert round(100 * odds(north.pattern == (4, 4, 3, 2)).probability, 4) == 21.5512
    assert odds(north.holds("SA HK"), south.holds("5432.432.432.432")).fraction == Fraction(2, 19)
    yarborough = odds(north.holds("*xxxxxxxxxxxxx"))
    assert (yarborough.exact, yarborough.interval) == (True, None)
    assert str(yarborough) == "0.0547033 % (1 in 1,828), exactly 5394/9860459"
    assert float(yarborough) == 5394 / 9860459
    assert pickle.loads(pickle.dumps(yarborough)) == yarborough


def test_a_predeal_is_given_wherever_it_stands():
    ace = Fraction(1, 3)
    assert odds("predeal south 5432.432.432.432 hascard(north, AS)").fraction == ace
    assert odds(north.holds("SA"), "predeal south 5432.432.432.432").fraction == ace
    assert (
        odds("predeal south S5432, H432 hascard(north, AS)", "predeal south D432, C432").fraction
        == ace
    )


def test_a_users_functions_are_counted_exactly():
    @holding_function
    def guarded(ace, king, queen, length):
        return ace + 0.75 * (king and length > 4) + queen / 3

    @holding_function
    def headed(holding):
        return holding[:1]

    @shape_function
    def longest(spades, hearts, diamonds):
        return max(zip((spades, hearts, diamonds), "SHD", strict=True))[1]

    hands = [
        Hand.parse(
            ".".join(
                [
                    *(
                        small + "".join(c[1] for c in cards if c[0] == suit)
                        for suit, small in zip("SHD", ("5432", "432", "432"), strict=True)
                    ),
                    "",
                ]
            )
        )
        for cards in combinations(LEFT, 3)
    ]
    for function in (guarded, headed, longest):
        results = Counter(
            tuple(r) if isinstance(r := function(hand), list) else r for hand in hands
        )
        found = distribution(function(north), given=FEW, exact=True)
        assert {key: each.fraction * len(hands) for key, each in found.items()} == results


def test_several_values_give_tuples():
    table = distribution(north.holds("SA"), east.quick_tricks, given=south.balanced)
    assert sum(each.fraction for each in table.values()) == 1
    assert list(table)[:2] == [(False, 0.0), (False, 0.5)]
    assert distribution("spades(north)")[13].fraction == Fraction(1, comb(52, 13))


def test_a_predicate_is_sampled_and_stays_tight_for_a_rare_event():
    rare = (north.spades == 10).where(lambda deal: "SA" in deal.north)
    answer = odds(rare, seed=1)
    low, high = answer.interval
    assert (answer.exact, answer.fraction) == (False, None)
    assert low < comb(12, 9) * comb(39, 3) / comb(52, 13) < high < 1.021 * low
    assert odds(rare, seed=1, threads=1) == answer


def test_a_sample_agrees_with_the_count():
    condition = south.balanced & (north.losers + south.losers <= 12)
    low, high = odds(condition, exact=False, seed=1).interval
    assert low < odds(condition).probability < high
    counted = distribution(north.controls, given=condition)
    sampled = distribution(north.controls, given=condition, exact=False, precision=0.01, seed=1)
    assert all(abs(each.probability - counted[n].probability) < 0.01 for n, each in sampled.items())


def test_a_sample_cut_short_warns_at_the_callers_line():
    with pytest.warns(UserWarning, match="the margin is") as caught:
        odds(Condition.parse("rnd(50) == 0"), effort=1000, seed=1)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: odds(north.hcp), TypeError, "not a condition"),
        (lambda: odds(north.balanced, north.hcp > 37), IllegalError, "given is impossible"),
        (lambda: distribution(north.hcp, given=north.hcp > 37), IllegalError, "given is imposs"),
        (lambda: odds(12 // north.spades > 2), IllegalError, "12 // north.spades: division by"),
        (lambda: odds(lambda deal: True, exact=True), InputError, "a Python predicate"),
        (lambda: odds(north.balanced, precision=5), InputError, "0.01 for 1 %"),
        (lambda: odds(north.balanced, exact="yes"), TypeError, "True, False or None"),
        (lambda: distribution(north), TypeError, "a value such as north.hcp"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
