"""Values and conditions, against Python's own arithmetic on real hands."""

import math
import operator
import random
import re
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest

from redouble import (
    Condition,
    IllegalError,
    InputError,
    Seat,
    Suit,
    Value,
    batches,
    deals,
    east,
    north,
    south,
    west,
)

SEATS = {"north": north, "east": east, "south": south, "west": west}
COUNTS = ["hcp", "controls", "losers", "new_losers", "quick_tricks", "playing_tricks"]
COUNTS += ["shortness_points", "length_points", "suit_quality"]
HAND_ONLY = ["kaplan_rubens", "balanced", "semibalanced", "shape", "pattern"]
SAMPLE = next(batches(count=150, seed=1))
ENDINGS = next(batches(count=150, seed=1, cards=5))
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"


def typed(results):
    return [(type(each), each) for each in results]


@pytest.mark.parametrize("batch", [SAMPLE, ENDINGS], ids=["deals", "endings"])
@pytest.mark.parametrize("name", COUNTS + HAND_ONLY)
def test_a_seat_variable_has_what_a_hand_has(name, batch):
    paths = [f"west.{name}", *([f"east.clubs.{name}"] if name in COUNTS else [])]
    for get in map(operator.attrgetter, paths):
        value = get(type("Seats", (), SEATS))
        try:
            expected = [get(deal) for deal in batch]
        except IllegalError:
            with pytest.raises(IllegalError, match="13 cards"):
                batch[value]
        else:
            assert typed(batch[value].tolist()) == typed(expected)
            assert typed([value(batch[0])]) == typed(expected[:1])


LEAVES = ["hcp", "losers", "quick_tricks", "spades", "clubs", "hearts.hcp", "clubs.new_losers"]
NUMBERS = ["0", "1", "2", "-3", "7", "0.5", "-1.25", "12.3", "0.1"]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def random_pair(rng, depth, batch):
    """A value, and what it is on each deal, in fractions. None is a division by zero."""
    if not depth:
        seat, get = rng.choice(list(SEATS)), operator.attrgetter(rng.choice(LEAVES))
        return get(SEATS[seat]), [Fraction(get(getattr(deal, seat)) + 0) for deal in batch]
    a, xs = random_pair(rng, depth - 1, batch)
    if is_number := rng.random() < 0.4:
        text = rng.choice(NUMBERS)
        b, ys = float(text) if "." in text else int(text), [Fraction(text)] * len(xs)
    else:
        b, ys = random_pair(rng, rng.randrange(depth), batch)
    forms = [(each, each) for each in (*ARITHMETIC, *ARITHMETIC, *COMPARISONS)]
    forms += [(lambda a, b, f=f: f(b, a),) * 2 for f, _ in forms]
    forms += [(lambda a, b: abs(-a - b),) * 2, (Value.max, max), (Value.min, min)] * 2
    forms += [(lambda a, b: (a > 3).choose(a, b), lambda x, y: x if x > 3 else y)] * 2
    forms += [(operator.truediv,) * 2] * 3 * is_number
    ours, theirs = rng.choice(forms)

    def exactly(x, y):
        try:
            return None if None in (x, y) else Fraction(theirs(x, y))
        except ZeroDivisionError:
            return None

    expected = list(map(exactly, xs, ys))
    if None in expected:
        return a, xs
    return ours(a, b), expected


@pytest.mark.slow
@pytest.mark.parametrize("batch", [SAMPLE[:40], ENDINGS[:40]], ids=["deals", "endings"])
def test_random_arithmetic_is_pythons_exactly(batch):
    rng = random.Random(len(str(batch[0])))
    for _ in range(300):
        value, expected = random_pair(rng, 3, batch)
        assert batch[value].tolist() == [float(each) for each in expected], value


@pytest.mark.parametrize("number", [12.3, Fraction(123, 10), Decimal("12.3"), np.float32(12.3)])
def test_a_decimal_means_what_it_looks_like(number):
    value = north.hcp + 2 + 0.1 * north.spades
    assert (value == number)(DEAL)
    assert not (number < value)(DEAL)


def test_any_number_can_be_compared_with():
    points = SAMPLE[north.hcp]
    for limit in (math.pi * 3, 1e30, -(10**40), 1 / 3, np.int64(9)):
        for compare in COMPARISONS:
            expected = [compare(each, limit) for each in points.tolist()]
            assert SAMPLE[compare(north.hcp, limit)].tolist() == expected
    assert SAMPLE[north.hcp * (1 / 3) == north.hcp / 3].all()


@pytest.mark.parametrize(
    "build",
    [
        lambda: north.hcp * 10**8,
        lambda: north.hcp * math.pi,
        lambda: north.hcp + 1e-9,
        lambda: north.hcp + 2**31,
        lambda: reduce(operator.mul, [north.hcp] * 6),
        lambda: north.hcp * 1e-9 < south.hcp,
        lambda: north.balanced.choose(2**32, 0),
        lambda: Value.parse("hcp(north) * 100000000") + 1,
    ],
)
def test_what_could_overflow_is_refused(build):
    with pytest.raises(IllegalError, match="overflow"):
        build()


def test_logic_and_membership():
    a, b = north.balanced, south.hcp.between(8, 11)
    points, x = SAMPLE[south.hcp], SAMPLE[a]
    y = (points >= 8) & (points <= 11)
    for join in (operator.and_, operator.or_, operator.xor):
        assert (SAMPLE[join(a, ~b)] == join(x, ~y)).all()
        assert (SAMPLE[join("hcp(south) - 9", a)] == join(points != 9, x)).all()
        assert (SAMPLE[join(True, a)] == join(True, x)).all()
    assert (SAMPLE[sum([a, b, Condition.parse("hcp(south)")])] == 1 * x + y + (points > 0)).all()
    assert (SAMPLE[south.hcp.is_in({3, 9, 10.5})] == np.isin(points, [3, 9])).all()
    assert (SAMPLE[south.hcp * (south.hcp < 1e30)] == points).all()
    assert not SAMPLE[south.hcp.is_in([])].any()


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: north.balanced and south.balanced, "(a) & (b)"),
        (lambda: not north.balanced, "~(a)"),
        (lambda: 15 <= south.hcp <= 17, "between(15, 17)"),
        (lambda: south.hcp in (15, 16), "is_in"),
        (lambda: south.hcp in {15, 16}, "is_in"),
        (lambda: max(south.spades, south.hearts), "x.max(y)"),
        (lambda: 1 if south.spades else 0, "choose"),
        (lambda: south.hcp >= 15 & north.hcp >= 10, "in brackets"),
        (lambda: south.balanced & south.hcp >= 15, "in brackets"),
        (lambda: south.hcp >= 15 | south.balanced, "in brackets"),
        (lambda: ~south.hcp >= 15, "in brackets"),
        (lambda: south.balanced & (lambda deal: True), ".where("),
        (lambda: south.hcp == "15", "not a number"),
        (lambda: south.hcp != None, "not a number"),  # noqa: E711
        (lambda: south.hcp + south, "not a number"),
        (lambda: south.hcp / north.hcp, "multiply"),
        (lambda: south == "AKQ2.J93.T84.Q76", "south.holds"),
        (lambda: "SA" in south, "south.holds('SA')"),
        (lambda: "A" in south.hearts, "south.holds('HA')"),
        (lambda: south.hearts == SAMPLE[0].south.hearts, "len(holding)"),
        (lambda: len(south.hearts), "south.hearts >= 5"),
        (lambda: south.shape == "4432", "has_shape"),
        (lambda: south.shape + 1, "not a number"),
        (lambda: south.hcp == south.shape, "cannot be compared"),
        (lambda: Condition("hcp(north) > 9"), "Condition.parse"),
        (lambda: deals(south.hcp), "not a condition"),
        (lambda: deals(10), "a condition is"),
    ],
)
def test_a_slip_shows_the_right_form(slip, advice):
    with pytest.raises(TypeError, match=re.escape(advice)):
        slip()


def test_the_seat_variables_cannot_be_changed():
    for owner in (south, south.hearts):
        with pytest.raises(AttributeError):
            owner.hcp = 15


@pytest.mark.parametrize(
    "text",
    [
        "south.balanced & south.hcp.between(15, 17) & (north.hearts >= 5)",
        "~(north.holds('SA') | east.has_shape('any 4333')) ^ (west.tricks('NT') < 7)",
        "(north.hcp + 1) * 2.5 - (south.clubs.losers - -abs(east.pattern[0])) // 2",
        "(north.spades > 4).choose(north.spades.max(3), Value.parse('hcp(east)'))",
    ],
)
def test_repr_reads_as_it_was_written(text):
    assert repr(eval(text, {**SEATS, "Value": Value})) == text


@pytest.mark.slow
def test_a_long_chain_does_not_recurse():
    total = north.hcp * 41 + south.hcp
    condition = reduce(operator.or_, (total == n for n in range(0, 9000, 3)))
    assert (SAMPLE[condition] == (SAMPLE[total] % 3 == 0)).all()
    assert all(total(deal) % 3 == 0 for deal in deals(condition, 5, seed=1))
    assert len(repr(condition)) < 500


def test_shapes_and_suits():
    real = [(deal.north, deal.south) for deal in SAMPLE]
    for ask in [
        lambda n, s: n.shape == (4, 3, 3, 3),
        lambda n, s: n.pattern != (4, 4, 3, 2),
        lambda n, s: n.pattern >= (5, 4),
        lambda n, s: n.pattern == s.pattern,
        lambda n, s: n.shape < s.pattern,
        lambda n, s: sum(n.pattern[:2]) + s.shape[-1],
        lambda n, s: n.holds("SA?? *H"),
    ]:
        assert SAMPLE[ask(north, south)].tolist() == [ask(*hands) for hands in real]
    assert SAMPLE[north.has_shape("any 5332 - 5xxx")].tolist() == [
        n.pattern == (5, 3, 3, 2) and n.spades != 5 for n, _ in real
    ]
    assert [north[suit](DEAL) for suit in (*Suit, "♥", "clubs")] == [3, 4, 3, 3, 4, 3]
    for typo in (
        lambda: north.shape == (4, 4, 3, 1),
        lambda: north.pattern == (2, 3, 4, 4),
        lambda: north.has_shape("4333) or (1"),
        lambda: north["NT"],
        lambda: north[Seat.EAST],
    ):
        with pytest.raises(InputError):
            typo()


def test_text_keeps_its_lines_in_errors_and_warnings():
    with pytest.raises(InputError, match=r"<text>:2:1: error: unknown name 'hpc'.*\n.*\n.*\^\^\^"):
        Condition.parse("x = 3\nhpc(north) > x")
    with pytest.warns(UserWarning, match="this condition is dropped") as caught:
        deals("hcp(north) > 3\nhcp(south) > 3")
    assert caught[0].filename == __file__
    with pytest.raises(InputError, match="is an expression"):
        Value.parse("x = 3")


def test_text_may_define_and_count():
    value = Value.parse("pointcount 6 4 2 1\r\nboth = hcp(north) + hcp(south)\r\nboth - 1")
    assert value(DEAL) == 12 + 5 - 1
    assert SAMPLE["hcp(north) > 10"].dtype == bool


def test_division_by_zero_says_where():
    text = "x = 1\nhcp(north) / (spades(north) - 3) > x"
    for attempt in (lambda: list(deals(text, 99, seed=1)), lambda: SAMPLE[text]):
        with pytest.raises(InputError, match=r"<text>:2:12: error: division by zero on the deal N"):
            attempt()
    ratio = north.hcp // north.clubs.hcp
    for batch in (SAMPLE, ENDINGS):
        with pytest.raises(IllegalError, match=r"north.hcp // north.clubs.hcp: division by zero"):
            batch[ratio]
    guarded = (north.clubs.hcp != 0) & (ratio >= 9)
    assert all(d.north.hcp >= 9 * d.north.clubs.hcp > 0 for d in deals(guarded, 50, seed=1))
    with pytest.raises(IllegalError, match="division by zero"):
        north.hcp % 0


@pytest.mark.parametrize(
    "slip",
    [
        lambda: south.balanced & north.holds("SA") == False,  # noqa: E712
        lambda: south.balanced | north.holds("SA") != north.holds("SK"),
        lambda: south.balanced & "hcp(north)" <= 12,
        lambda: north.hcp >= south.balanced & north.balanced,
    ],
)
def test_a_lost_bracket_between_conditions_is_refused(slip):
    with pytest.raises(TypeError, match="Put each comparison in brackets"):
        slip()


def test_a_floats_noise_is_ignored():
    deal = next(deals(north.hcp == 10, seed=1))
    weights = np.arange(-1, 1, 0.1)
    assert [(north.hcp * weight)(deal) for weight in weights] == list(range(-10, 10))
    assert (north.hcp * (0.1 + 0.2) == 3)(deal)
    assert not (north.hcp >= 10 + 1e-9)(deal)


def test_a_comparison_that_cannot_hold_still_checks_its_division():
    with pytest.raises(IllegalError, match="division by zero"):
        (north.hcp // north.spades == 0.5)(next(deals(north.spades == 0, seed=1)))


def test_real_cards_can_be_asked_for():
    deal = next(deals(seed=1))
    assert next(deals(south.holds(deal.south), seed=2)).south == deal.south
    assert deal.south.holds(deal.south["H"])
    assert not north.holds([*deal.north.clubs, next(iter(deal.east))])(deal)
    assert [str(deal.west[suit]) for suit in Suit] == str(deal.west).split(".")
