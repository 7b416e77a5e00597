"""Holding and shape functions, on seat variables, real cards and batches."""

import pickle
from collections import Counter

import numpy as np
import pytest

from redouble import (
    Hand,
    IllegalError,
    InputError,
    batches,
    deals,
    holding_function,
    north,
    shape_function,
    south,
)
from redouble.conditions.expressions import Total
from redouble.generator.evaluation import evaluate

HAND = "KT954.AJ32.94.92"
SAMPLE = next(batches(count=200, seed=2))


@holding_function
def points(ace, king, queen, jack):
    """Milton Work's count."""
    return 4 * ace + 3 * king + 2 * queen + jack


@holding_function
def tenths(ace, ten, length):
    return 0.1 * length + 1.3 * ace + ten / 3


@holding_function
def biddable(ace, king, queen, length):
    return length >= 5 or (length == 4 and ace + king + queen > 0)


@holding_function
def size(length):
    return "short" if length < 3 else "long" if length > 4 else "plain"


@holding_function
def spelt(holding):
    return holding


@shape_function
def majors(spades, hearts):
    return spades >= 4 and hearts >= 4


@shape_function
def opening(s, h, d, c):
    return "major" if max(s, h) > 4 else "diamond" if d > c else "club"


@shape_function
def spread(s, h, d, c):
    return (max(s, h, d, c) - min(s, h, d, c)) / 4


def test_results_on_real_cards():
    assert (points(HAND), points(Hand.parse(HAND).hearts), points("AJ32")) == (8, 5, 5)
    assert biddable(HAND) == biddable("♠KT954 ♥AJ32 ♦94 ♣92") == ["spades", "hearts"]
    assert biddable("♥AJ32") is True
    assert size(Hand.parse(HAND)) == ["long", "plain", "short", "short"]
    assert (majors(HAND), opening(HAND), spread(HAND)) == (True, "major", 0.75)


@pytest.mark.parametrize(
    "function", [points, tenths, biddable, size, spelt, majors, opening, spread], ids=repr
)
def test_a_batch_gives_what_its_hands_do(function):
    expected = [[function(deal[seat]) for seat in "NESW"] for deal in SAMPLE]
    assert function(SAMPLE.hands).tolist() == expected
    assert SAMPLE[function(south)].tolist() == [row[2] for row in expected]
    assert function(south)(SAMPLE[0]) == expected[0][2]


@pytest.mark.parametrize("cards", [13, 6])
@pytest.mark.parametrize("function", [points, tenths, biddable, size, spelt], ids=repr)
def test_one_suit_of_a_batch(function, cards):
    batch = next(batches(count=100, seed=1, cards=cards))
    assert batch[function(north.clubs)].tolist() == [function(deal.north.clubs) for deal in batch]
    assert function(batch.hands[:, 0]).tolist() == [function(deal.north) for deal in batch]


@pytest.mark.parametrize(
    ("condition", "test"),
    [
        (biddable(south).count() == 3, lambda hand: len(biddable(hand)) == 3),
        (~biddable(south).any(), lambda hand: not biddable(hand)),
        (biddable(south).all() | majors(south), majors),
        (biddable(south.clubs), lambda hand: "clubs" in biddable(hand)),
        (size(south).count("short") == 2, lambda hand: size(hand).count("short") == 2),
        (size(south.hearts) == "long", lambda hand: hand.hearts > 4),
        (size(south.clubs) == size(south.hearts), lambda hand: size(hand)[3] == size(hand)[1]),
        (spelt(south.clubs).is_in(["", "A"]), lambda hand: str(hand.clubs) in ("", "A")),
        (opening(south) != "major", lambda hand: max(hand.shape[:2]) < 5),
        (tenths(south) >= 3.9, lambda hand: tenths(hand) >= 3.9),
    ],
    ids=lambda each: "",
)
def test_in_conditions(condition, test):
    assert SAMPLE[condition].tolist() == [test(deal.south) for deal in SAMPLE]
    assert all(test(deal.south) for deal in deals(condition, 30, seed=1))


def test_the_planner_sees_what_it_sees_of_hcp():
    assert isinstance(points(south)._expression, Total)
    ours, built_in = (list(deals(x >= 33, 50, seed=1)) for x in (points(south), south.hcp))
    assert ours == built_in


def test_lists_can_be_tabulated_as_one_number():
    for value in (biddable(south), size(south)):
        (raw,) = evaluate([value._expression], SAMPLE.hands)
        assert value._decoded(raw).tolist() == SAMPLE[value].tolist()
    with pytest.raises(IllegalError, match="one suit at a time"):
        _ = spelt(south)._expression


def test_it_runs_once_for_each_case_and_keeps_its_name():
    calls = Counter()

    @holding_function
    def counted(ace, length):
        calls[ace, length] += 1
        return ace

    assert counted(HAND) == 1
    list(deals((counted(north) > 2) & (counted(south.clubs) > 0), 5, seed=1))
    assert (len(calls), set(calls.values())) == (26, {1})
    assert (points.__name__, points.__doc__) == ("points", "Milton Work's count.")
    assert pickle.loads(pickle.dumps(points)) is points


def test_misuse():
    with pytest.raises(InputError, match=r"never 'lung'. It gives 'long', 'plain', 'short'"):
        size(south).count("lung")
    with pytest.raises(InputError, match="never 'Major'"):
        _ = opening(south) == "Major"
    for slip in (
        lambda: deals(biddable(south)),
        lambda: biddable(south) & south.balanced,
        lambda: biddable(south) >= 2,
    ):
        with pytest.raises(TypeError, match=r"is a list. Use .any\(\)"):
            slip()
    for slip in (lambda: majors(south.hearts), lambda: points(SAMPLE[0]), lambda: points(SAMPLE)):
        with pytest.raises(TypeError, match="takes a seat"):
            slip()
    with pytest.raises(IllegalError, match="not hands"):
        points(np.array([2**14], dtype=np.uint64))
    with pytest.raises(IllegalError, match="13 cards"):
        next(batches(count=1, cards=3))[shape_function(lambda s, h, d: 13 - s - h - d)(south)]


def test_a_hand_with_spaces_is_not_taken_for_one_suit():
    assert points("♥ A Q 10 3") == 6
    with pytest.raises(InputError, match="a hand has dots between"):
        points("AKQ JT9 876 5432")
