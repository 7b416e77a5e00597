"""The chances and the lines, against a brute force, SuitC's figures and the textbooks."""

import random
from math import fsum

import pytest

from redouble import CancelledError, suit
from tests.support.suits import random_hands, result_in_table, results_of, start


def percents(chances, *goals):
    return [round(100 * chances[goal], 4) for goal in goals]


def tricks_on(answer, west):
    [split] = [split for split in answer.splits if split.west == west]
    return split.tricks


@pytest.mark.parametrize(
    ("hands", "chances", "expected"),
    [
        ("AJ932 K54", {5: 39.5652, 4: 89.5652, 3: 98.0435}, 4.2717),
        ("AQT32 654", {5: 13.5652, 4: 65.5652, 3: 89.5652}, 3.6391),
        ("KJ92 A43", {4: 29.0062, 3: 84.7205}, 3.0727),
        ("AJ9 432", {2: 37.7267}, 1.3773),
        ("K974 J52", {3: 1.2112, 2: 50.7267, 1: 96.7702}, 1.4507),
    ],
)
def test_the_figures_are_suitcs(hands, chances, expected):
    answer = suit(*hands.split())
    assert percents(answer.chances, *chances) == list(chances.values())
    assert round(answer.expected, 4) == expected


def random_case(seed):
    chance = random.Random(seed)
    hands = random_hands(chance, chance.choice([3, 4, 6, 7, 7, 8, 8]))
    entries = {"north_entries": chance.randint(0, 2), "south_entries": chance.randint(0, 1)}
    leader = {"leader": "North"} if hands[0] and seed % 4 == 1 else {}
    return hands, (entries | leader if seed % 2 else {}), (chance.choice([3, 8, 13]), 13)


# The matchpoint line of the first is best for nothing else, and the second has none.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("hands", "limits", "vacant"),
    [
        (("KJ92", "A43"), {}, (13, 13)),
        (("AQ8", "T97542"), {"north_entries": 0, "south_entries": 2}, (13, 13)),
        *map(random_case, range(30)),
    ],
)
def test_every_answer_is_the_brute_forces(hands, limits, vacant):
    answer = suit(*hands, **limits, west_vacant=vacant[0], east_vacant=vacant[1])
    spot, chances = start(*hands, **limits, vacant=vacant)
    results = results_of(spot)

    def mean(worth):
        return float(sum(chance * worth(layout) for layout, chance in chances.items()))

    def making(result):
        each = {goal: mean(lambda layout, k=goal: result[layout] >= k) for goal in range(1, 14)}
        return {goal: chance for goal, chance in each.items() if goal in answer.chances or chance}

    def is_unbeaten(line):
        return all(
            mean(lambda at, x=x: (x[at] > line[at]) - (x[at] < line[at])) <= 0 for x in results
        )

    best = {}
    for result in results:
        best |= {goal: max(each, best.get(goal, 0)) for goal, each in making(result).items()}
    assert answer.chances == best
    assert answer.expected == max(mean(result.get) for result in results)
    assert answer.unbeaten == any(map(is_unbeaten, results))
    assert fsum(split.chance for split in answer.splits) == pytest.approx(1)
    for place, line in enumerate(answer.lines):
        table = result_in_table(answer, place, spot.layouts)
        assert table in results
        assert (line.chances, line.expected) == (making(table), mean(table.get))
        assert all(line.chances[goal] == best[goal] for goal in line.goals)
        assert not line.matchpoints or is_unbeaten(table) == answer.unbeaten


def test_a_safety_play_gives_up_the_top_trick_to_be_sure_of_the_rest():
    greedy, safe = suit("AJxx", "K9xx").lines
    assert (greedy.goals, safe.goals) == ((4,), (3,))
    assert greedy.chances[3] < safe.chances[3] == 1
    assert safe.chances[4] < greedy.chances[4]


def test_restricted_choice_finesses_after_an_honour_falls():
    answer = suit("AKTxx", "xxxx")
    assert answer.equals == ("QJ",)
    assert (tricks_on(answer, "Qxx"), tricks_on(answer, "xx")) == ((5,), (4,))


def test_the_nine_from_j9xx_spoils_declarers_inference():
    # If East's nine fell only when it was single, declarer would go on to pick up West's Jxxx.
    answer = suit("AQ8x", "KTxx")
    assert (tricks_on(answer, "Jxxx"), tricks_on(answer, "x")) == ((3,), (4,))
    assert answer.lines[0].all_steps == ("Cash the ace and queen.",)


def test_a_defender_who_ducks_leaves_only_one_of_two_chances():
    # One who always took the king with the ace would let declarer make two tricks 3 times in 4.
    assert 0.5 < suit("KQT", "xxx").chances[2] < 0.55


def test_vacant_places_turn_the_drop_into_a_finesse():
    assert suit("AKJxx", "xxxx", east_vacant=11).lines[0].steps == (
        "Cash the ace, then finesse the jack.",
    )
    assert suit("AQ", "xx", west_vacant=12, east_vacant=6).chances[2] == 12 / 18


def test_a_double_finesse_needs_two_leads():
    assert percents(suit("AQT", "xxx", south_entries=1).chances, 3, 2) == [24, 76]
    assert percents(suit("AQT", "xxx", south_entries=0).chances, 3, 2) == [0.7267, 54.8447]
    assert suit("AQT", "xxx", south_entries=1, leader="N").chances[3] < 0.24


def test_a_hand_with_no_entry_ducks_to_keep_one_in_the_suit():
    answer = suit("AKxxx", "xxx", north_entries=0)
    assert percents(answer.chances, 4, 3) == [67.8261, 96.087]
    assert "duck" in " ".join(answer.lines[0].steps).lower()


@pytest.mark.parametrize(
    ("hands", "chances"),
    [("A -", {1: 1}), ("K x", {}), ("- 2", {}), ("AKQJT98 765432", dict.fromkeys(range(1, 8), 1))],
)
def test_the_shortest_and_the_longest_suits(hands, chances):
    assert suit(*hands.split()).chances == chances


def test_a_long_search_can_be_cancelled():
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        suit("KJ975", "3", progress=cancel)
