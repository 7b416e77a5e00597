"""Holding and shape functions, against calling the function directly."""

import functools
import gc
import math
import random
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from redouble import IllegalError
from redouble.bridge.functions import CachedHoldingFunction, CachedShapeFunction
from redouble.bridge.hands import Hand, Holding
from redouble.bridge.parameters import LENGTH, AdaptedFunction
from redouble.bridge.results import ResultType
from redouble.conditions.shapes import SHAPES
from redouble.conditions.tabulation import tabulated
from tests.support.common import RANKS, random_deal

TEXTS = [
    "".join(rank for place, rank in enumerate(RANKS) if bits >> 12 - place & 1)
    for bits in range(8192)
]
HAND = Hand.parse("KT954.AJ32.94.92").bits
WORDS = "ace king queen jack ten nine eight seven six five four three two"
MEANINGS = {
    **dict(zip(WORDS.split(), RANKS, strict=True)),
    **dict(zip("akqjt", RANKS, strict=False)),
    **{f"x{10 - place}": rank for place, rank in enumerate(RANKS[4:])},
    **dict.fromkeys(["length", "len", "l"], len),
    **dict.fromkeys(["holding", "text", "string"], str),
}


def seen(name, text):
    meaning = MEANINGS[name.lower()]
    return meaning(text) if callable(meaning) else int(meaning in text)


def recording(names):
    """A function with these parameters, which returns its arguments as text, and its calls."""
    calls = []
    listed = ", ".join(names)
    function = eval(f"lambda {listed}: calls.append([{listed}]) or repr([{listed}])", locals())
    return function, calls


def some_names(seed):
    rng = random.Random(seed)
    names = rng.sample(sorted(MEANINGS), rng.randint(2, 7))
    return [rng.choice([name, name.upper(), name.title()]) for name in names]


@pytest.mark.slow
@pytest.mark.parametrize("names", [[], *([name] for name in MEANINGS), *map(some_names, range(8))])
def test_a_function_runs_once_for_each_possible_case(names):
    function, calls = recording(names)
    rule = CachedHoldingFunction(function)
    assert not calls
    expected = [repr([seen(name, text) for name in names]) for text in TEXTS]
    table, _, texts = tabulated(rule)
    assert [texts[entry] for entry in table] == expected
    assert [rule.of_holding(bits) for bits in range(8192)] == expected
    assert sorted(map(repr, calls)) == sorted(set(expected))


def test_four_honours_and_length_are_160_cases_among_threads():
    calls, start = [], threading.Barrier(4)

    def points(ace, king, queen, jack, length):
        calls.append(length)
        threading.Event().wait(1e-5)
        return ace + length

    def use(_):
        start.wait()
        return tabulated(rule).table, rule.of_hand(HAND)

    rule = CachedHoldingFunction(points)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(use, range(4)))
    assert len(calls) == 160
    assert {(id(table), total) for table, total in answers} == {(id(tabulated(rule).table), 14)}


def test_every_sort_of_parameter():
    def mixed(scale=10, /, *, length, bonus=100, ace):
        return scale * length + bonus * ace

    class Weights:
        def __call__(self, king, /, ace):
            return 7 * ace + king

    ace_third = Holding.parse("A32").bits
    assert CachedHoldingFunction(mixed).of_holding(ace_third) == 130
    assert CachedHoldingFunction(functools.partial(mixed, bonus=5)).of_holding(ace_third) == 35
    assert CachedHoldingFunction(Weights()).of_holding(ace_third) == 7


def test_another_language_says_what_its_function_sees():
    rule = CachedHoldingFunction(
        AdaptedFunction("long", (LENGTH, 11), lambda *a: a[0] * a[1], ResultType.FLOAT)
    )
    assert (rule.name, repr(rule.of_hand(HAND))) == ("long", "5.0")


@pytest.mark.parametrize(
    ("make", "function", "message"),
    [
        (CachedHoldingFunction, lambda ace, size: 0, "'size'.*ace, king, queen.*length"),
        (CachedHoldingFunction, lambda s: 0, "'s'"),
        (CachedHoldingFunction, lambda x1: 0, "'x1'"),
        (CachedHoldingFunction, lambda *ace: 0, r"'\*ace'"),
        (CachedHoldingFunction, lambda ace, **rest: 0, r"'\*\*rest'"),
        (CachedHoldingFunction, lambda ace, k=3: 0, "gives 'k' a default"),
        (
            CachedHoldingFunction,
            functools.partial(lambda ace, length: 0, length=3),
            "'length' a default",
        ),
        (CachedHoldingFunction, "hcp", "not str"),
        (CachedHoldingFunction, max, "does not say"),
        (CachedShapeFunction, lambda spade: 0, "'spade'.*spades, hearts"),
    ],
)
def test_bad_parameters_are_refused_at_once(make, function, message):
    with pytest.raises(TypeError, match=message):
        make(function)


def declared(annotation, function):
    function.__annotations__["return"] = annotation
    return function


@pytest.mark.parametrize(
    ("function", "kind", "result"),
    [
        (lambda length: length >= 4, ResultType.BOOLEAN, ["spades", "hearts"]),
        (lambda length: np.int8(length) > 20, ResultType.BOOLEAN, []),
        (lambda ace, king: ace or king, ResultType.INTEGER, 2),
        (lambda length, ace: length >= 4 and ace, ResultType.INTEGER, 1),
        (lambda length: np.int8(-length), ResultType.INTEGER, -13),
        (lambda ace: np.where(ace, 4, 1), ResultType.INTEGER, 7),
        (lambda length: 0.5 if length == 13 else 1, ResultType.FLOAT, 4.0),
        (lambda length: Fraction(length, 3), ResultType.FLOAT, 13 / 3),
        (lambda length: Decimal("0.07") * length, ResultType.FLOAT, 0.91),
        (lambda length: np.float32(0.1) * length, ResultType.FLOAT, 1.3),
        (lambda text: np.str_(text[:1]), ResultType.TEXT, ["K", "A", "9", "9"]),
        (declared(bool, lambda length, ace: ace and length), ResultType.BOOLEAN, ["hearts"]),
        (declared("bool", lambda ace, king: ace or king), ResultType.BOOLEAN, ["spades", "hearts"]),
        (declared(int, lambda length: length > 3), ResultType.INTEGER, 2),
        (declared(int, lambda length: length / 1), ResultType.INTEGER, 13),
        (declared(float, lambda length: length), ResultType.FLOAT, 13.0),
        (declared(int | float, lambda length: length / 2), ResultType.FLOAT, 6.5),
    ],
)
def test_kinds_and_how_they_combine(function, kind, result):
    rule = CachedHoldingFunction(function)
    assert (rule.kind, repr(rule.of_hand(HAND))) == (kind, repr(result))
    assert type(rule.of_holding(0)) is kind.value


@pytest.mark.parametrize(
    ("odd", "annotation", "error", "message"),
    [
        (None, None, TypeError, "must be a number"),
        (None, bool, TypeError, "must be a number"),
        ([1], None, TypeError, "must be a number"),
        (1j, None, TypeError, "must be a number"),
        (np.arange(2), None, TypeError, "must be a number"),
        ("good", None, TypeError, "returned 0 for a void"),
        ("good", bool, TypeError, "declared to return bool"),
        (0.5, int, TypeError, "declared to return int"),
        (math.nan, None, IllegalError, "finite"),
        (Decimal("-inf"), None, IllegalError, "finite"),
        (2**26 + 1, None, IllegalError, "within ±67,108,864"),
        (-1e300, None, IllegalError, "within ±67,108,864"),
        (10_000.0001, None, IllegalError, "1/10000 must be within ±6,710"),
        (1e-7, None, IllegalError, "scale them up"),
    ],
)
def test_a_bad_result_names_the_function_and_the_holding(odd, annotation, error, message):
    def stopper(ace, length):
        return odd if ace and length == 3 else 0

    with pytest.raises(error, match=f"stopper returned .* for the holding A32, .*{message}"):
        CachedHoldingFunction(declared(annotation, stopper)).of_hand(HAND)


def test_an_exception_surfaces_with_its_case():
    def density(ace, length):
        return ace / length

    def ratio(spades, hearts):
        return spades / (hearts - 5)

    for rule, note in [
        (CachedHoldingFunction(density), "density was called for a void"),
        (CachedShapeFunction(ratio), "ratio was called for the shape 0=5=8=0"),
    ] * 2:
        with pytest.raises(ZeroDivisionError) as caught:
            rule.of_hand(HAND)
        assert caught.value.__notes__ == [note]


def test_a_function_may_use_another_but_not_itself():
    length = CachedHoldingFunction(lambda length: length)
    twice = CachedHoldingFunction(lambda text: 2 * length.of_holding(Holding.parse(text).bits))
    assert twice.of_hand(HAND) == 26
    endless = CachedHoldingFunction(lambda ace: endless.of_holding(0))
    with pytest.raises(RecursionError, match="its own results"):
        endless.of_hand(HAND)


@pytest.mark.parametrize(
    ("function", "denominator", "total"),
    [
        (lambda ace, king: 0.1 * ace + 0.2 * (ace or king), 10, 0.5),
        (lambda length: sum([0.1] * length), 10, 1.3),
        (lambda ace, king: ace / 3 + king / 7, 21, 10 / 21),
        (lambda length: length / 9973, 9973, 13 / 9973),
        (lambda length: math.sqrt(length), 10_000, 7.0645),
        (lambda ace: 2.0**26 * ace, 1, 2.0**26),
    ],
)
def test_a_hand_and_a_table_hold_the_same_fractions(function, denominator, total):
    rule = CachedHoldingFunction(function)
    table = tabulated(rule).table
    assert (tabulated(rule).denominator, rule.of_hand(HAND)) == (denominator, total)
    rng = random.Random(1)
    for suits in (hand for _ in range(50) for hand in random_deal(rng)):
        steps = sum(int(table[TEXTS.index(text)]) for text in suits)
        assert rule.of_hand(Hand.parse(".".join(suits)).bits) == steps / denominator


@pytest.mark.parametrize("chosen", list(product([False, True], repeat=4)))
def test_a_shape_function_runs_once_for_each_possible_case(chosen):
    suits = [suit for suit in (2, 0, 3, 1) if chosen[suit]]
    function, calls = recording([("Spades", "h", "D", "clubs")[suit] for suit in suits])
    rule = CachedShapeFunction(function)
    expected = [repr(lengths) for lengths in SHAPES[:, suits].tolist()]
    hands = [Hand.parse(".".join(RANKS[:length] for length in shape)) for shape in SHAPES]
    table, _, texts = tabulated(rule)
    assert [texts[entry] for entry in table] == expected
    assert [rule.of_hand(hand.bits) for hand in hands] == expected
    assert len(calls) == len(set(expected)) == (1, 14, 105, 560, 560)[len(suits)]


def test_a_shape_function_refuses_part_of_a_hand():
    with pytest.raises(IllegalError, match="needs a hand of 13 cards, and this one has 3"):
        CachedShapeFunction(lambda s, h, d: 13 - s - h - d).of_hand(Hand.parse("AK.2..").bits)


def test_a_table_goes_when_its_rule_does():
    table = weakref.ref(tabulated(CachedHoldingFunction(lambda ace: ace)).table)
    gc.collect()
    assert table() is None
