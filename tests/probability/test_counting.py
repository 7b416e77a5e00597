"""Exact counts, against brute force, closed formulas and published figures."""

import random
from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import comb, factorial, prod

import numpy as np
import pytest

from redouble.bridge.cards import Seat
from redouble.conditions.logic import TRUE, all_of
from redouble.probability.counting import exact, pairing, tallies
from redouble.probability.counting.exact import count_deals
from tests.support import random_scripts
from tests.support.common import RANKS, SEATS, SUITS, WORKLOADS, every_completion, parsed
from tests.support.plain_evaluator import evaluate

ALL_DEALS = factorial(52) // factorial(13) ** 4


def counts(text, *by, **options):
    script = parsed(text)
    condition = all_of([*script.predeal.givens, script.condition])
    values = [parsed(each).condition for each in by]
    return count_deals(condition, values, script.predeal.cards, **options)


def chance(text):
    return Fraction(counts(text).total(), parsed(text).predeal.cards.ways_to_fill(list(Seat)))


def mean(text, value):
    found = counts(text, value)
    return sum(each * ways for (each,), ways in found.items()) / found.total()


def test_published_values():
    assert round(100 * float(chance("shape(north, any 4432)")), 4) == 21.5512
    eight_spades = "predeal north AKQ2.432.432.432 south 6543.AKQ.AKQ.AKQ "
    three_two = chance(eight_spades + "spades(east) == 2 or spades(east) == 3")
    assert round(100 * float(three_two), 3) == 67.826
    lacking = "predeal south 5432.432.432.432 hascard(north, AS) and hascard(north, KH)"
    assert chance(lacking) == Fraction(2, 19)
    assert chance("top5(west) == 0") == Fraction(5394, 9860459)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "probability", "means"),
    [
        ("all_deals", "1.000000e+00", {"hcp(north)": 10}),
        ("notrump_opening", "4.865599e-02", {"hcp(north)": 8.06578}),
        ("contested_auction", "1.106770e-04", {"hcp(west)": 7.67985}),
        ("rare_one_hand", "4.794928e-06", {"hcp(south)": 3.66667}),
        ("rare_two_hands", "2.349972e-06", {"hcp(north)": 5.92517}),
        ("rare_partnership", "1.063110e-05", {"hcp(north)": 17.74730}),
        ("rare_four_hands", "1.224688e-06", {"hcp(north)": 7.85631, "hcp(west)": 8.90301}),
    ],
)
def test_the_workloads_as_a_separate_program_counted_them(name, probability, means):
    text = (WORKLOADS / f"{name}.dl").read_text()
    assert f"{float(chance(text)):.6e}" == probability
    assert {value: round(mean(text, value), 5) for value in means} == means


def by_honours(most):
    """Deals by the first seats' points, up to the `most` of each, from the honours' places."""
    seats, states = len(most), Counter({((0, 0),) * 4: 1})
    for points in (4, 3, 2, 1):
        shares = [share for share in product(range(5), repeat=4) if sum(share) == 4]
        after = Counter()
        for (state, ways), share in product(states.items(), shares):
            pairs = zip(state, share, strict=True)
            new = tuple(
                (n + k, p + k * points * (s < seats)) for s, ((n, p), k) in enumerate(pairs)
            )
            if all(p <= limit for (_, p), limit in zip(new, most, strict=False)):
                after[new] += ways * 24 // prod(map(factorial, share))
        states = after
    deals = Counter()
    for state, ways in states.items():
        if all(n <= 13 for n, _ in state):
            spots = factorial(36) // prod(factorial(13 - n) for n, _ in state)
            deals[tuple(p for _, p in state[:seats])] += ways * spots
    return deals


@pytest.mark.slow
def test_two_hands_points_to_the_last_digit():
    assert counts("1", "hcp(north)", "hcp(east)") == by_honours([37, 37])


@pytest.mark.slow
def test_four_hands_points_to_the_last_digit():
    ranges = [(3, 9), (12, 14), (0, 6), (10, 15)]
    text = " and ".join(
        f"hcp({seat}) >= {low} and hcp({seat}) <= {high}"
        for seat, (low, high) in zip(SEATS, ranges, strict=True)
    )
    expected = sum(
        ways
        for points, ways in by_honours([high for _, high in ranges]).items()
        if all(low <= each <= high for each, (low, high) in zip(points, ranges, strict=True))
    )
    assert counts(text).total() == expected


def test_four_hands_shapes_to_the_last_digit():
    # Each suit is split 4-3-3-3, with its long card in a different hand.
    expected = 24 * (factorial(13) // (24 * 6**3)) ** 4
    assert counts(" and ".join(f"shape({seat}, any 4333)" for seat in SEATS)).total() == expected


def test_a_condition_and_its_opposite_make_every_deal():
    text = (
        "(shape(north, any 5xxx) and hcp(north) > 11 or hascard(south, 7D)"
        " and not hascard(north, AH))"
        " and hearts(north) + hearts(south) + hcp(south) > 14 or hcp(north, clubs) > hcp(south)"
    )
    assert counts(text).total() + counts(f"not ({text})").total() == ALL_DEALS


@pytest.mark.slow
def test_many_evaluators_of_one_hand_agree_with_each_alone():
    tests = "hcp(north) > 12 and losers(north) < 7 and controls(north) > 3"
    by_cccc = counts(tests, "cccc(north)")
    assert by_cccc.total() == counts(tests).total()
    strong = sum(ways for (value,), ways in by_cccc.items() if value > 1500)
    assert counts(f"{tests} and cccc(north) > 1500").total() == strong


def test_sums_of_points_and_lengths_in_each_of_two_hands():
    def rule_of_20(seat, longest):
        pairs = [f"{one}({seat}) + {other}({seat})" for one, other in combinations(SUITS, 2)]
        if longest:
            pairs = [reduce(lambda a, b: f"(({a}) > ({b}) ? ({a}) : ({b}))", pairs)]
        return "(" + " or ".join(f"hcp({seat}) + {pair} >= 20" for pair in pairs) + ")"

    both = [f"{rule_of_20('north', form)} and {rule_of_20('south', form)}" for form in (0, 1)]
    assert counts(both[0]).total() == counts(both[1]).total()


def test_thirteen_named_cards():
    cards = [f"{rank}{'SHDC'[place % 4]}" for place, rank in enumerate(RANKS)]
    some = " or ".join(f"hascard(north, {card})" for card in cards)
    assert chance(some) == 1 - Fraction(comb(39, 13), comb(52, 13))


def random_question(seed):
    rng = random.Random(seed)
    vacancies = rng.choice([(3, 3, 2, 2), (7, 0, 6, 0), (4, 3, 0, 4), (1, 5, 1, 3), (0, 0, 0, 4)])
    predeal = random_scripts.small_space(rng, rng.sample(vacancies, 4))
    deals = every_completion(parsed(predeal).predeal.cards)

    def typical(text):
        return int(rng.choice(evaluate(parsed(text).condition, deals)))

    text = random_scripts.condition(rng, rng.randint(0, 3), typical)
    by = [random_scripts.quantity(rng) for _ in range(rng.choice([0, 1, 1, 2]))]
    matches = deals[evaluate(parsed(text).condition, deals) != 0]
    values = np.array([evaluate(parsed(each).condition, matches) for each in by], dtype=int)
    expected = Counter(map(tuple, values.reshape(len(by), len(matches)).T.tolist()))
    return f"{predeal} condition {text}", by, expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(120))
def test_random_conditions_against_brute_force(seed):
    text, by, expected = random_question(seed)
    assert counts(text, *by) == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(200, 230))
def test_counts_made_in_pieces_and_with_totals_in_the_rows(seed, monkeypatch):
    wordings = exact._wordings
    monkeypatch.setattr(exact, "_wordings", lambda question: list(wordings(question))[-1:])
    monkeypatch.setattr(pairing, "_PAIRS_AT_ONCE", 200)
    monkeypatch.setattr(tallies, "_MAX_MASKS", seed % 2)
    monkeypatch.setattr(tallies, "_CELLS_HELD", 20)
    monkeypatch.setattr(tallies, "_CELLS_AT_ONCE", 5)
    text, by, expected = random_question(seed)
    assert counts(text, *by, however_slow=True) == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_mix_on_two_hands_is_counted(seed):
    rng = random.Random(seed)
    seats = rng.sample(SEATS, 2)

    def mix(size):
        if size > 1:
            left = rng.randint(1, size - 1)
            operator = rng.choice(["and", "or"])
            return f"{rng.choice(['', 'not '])}({mix(left)} {operator} {mix(size - left)})"
        seat, suit = rng.choice(seats), rng.choice(SUITS)
        return rng.choice(
            [
                f"hascard({seat}, {rng.choice(RANKS)}{rng.choice('SHDC')})",
                f"hcp({seat}) > {rng.randint(5, 15)}",
                f"hcp({seat}, {suit}) > {rng.randint(1, 5)}",
                f"hcp({seats[0]}) + hcp({seats[1]}) + {suit}({seat}) > {rng.randint(18, 28)}",
                f"{suit}({seats[0]}) + {suit}({seats[1]}) > {rng.randint(5, 8)}",
                f"shape({seat}, any {rng.choice(random_scripts.SHAPE_PATTERNS)})",
            ]
        )

    assert counts("1", mix(14)).total() == ALL_DEALS


@pytest.mark.parametrize(
    "text",
    ["hcp(north) > 37", "spades(north) > 7 and spades(south) > 7", "0", "hcp(north) % 2 > 1"],
)
def test_the_impossible_counts_nothing(text):
    assert counts(text) == Counter()


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "rnd(2)",
        "tricks(north, spades) > 9",
        " and ".join(f"cccc({seat}) > 900" for seat in SEATS),
    ],
)
def test_what_cannot_be_counted_is_declined(text):
    assert counts(text) is None


def test_a_whole_predealt_deal_is_one_deal():
    predeal = random_scripts.small_space(random.Random(1), (0, 0, 0, 0))
    assert count_deals(TRUE, [], parsed(predeal).predeal.cards) == {(): 1}
    assert counts(predeal + "hcp(north) < 38", "spades(north) * 0 + 7") == {(7,): 1}
