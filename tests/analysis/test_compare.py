"""`redouble compare`, and `compare` in Python."""

import json
import pickle
from math import comb

import pytest

from redouble import InputError, Seat, compare
from redouble.bridge.auctions import Auction, parse_calls
from redouble.languages.strategies import Viewpoint, ending_text, parse_strategy

# Twelve top tricks and a finesse, with no singleton king to drop.
FINESSE = "AQ.AKQ2.AKQ.AKQJ"
DUMMY = "predeal north 5432.J43.432.432 spades(east) >= 2 and spades(west) >= 2"


def by_name(answer):
    return {choice.name: choice for choice in answer.choices}


def test_a_grand_slam_on_a_finesse():
    answer = compare(FINESSE, ["7NT", "6NT"], where=DUMMY, samples=600, stop_early=False, seed=1)
    small, grand = answer.choices
    assert (small.name, small.makes, grand.samples) == ("6NT", 1, 600)
    assert 0.35 < grand.makes_interval[0] < 0.5 < grand.makes_interval[1] < 0.65
    # It wins 11 IMPs or loses 14.
    assert grand.interval[0] < -1.5 < grand.interval[1]
    assert grand.imps == pytest.approx(11 * grand.makes - 14 * (1 - grand.makes))
    assert grand.score == pytest.approx(1520 * grand.makes - 50 * (1 - grand.makes))
    assert grand.matchpoints == pytest.approx(grand.makes)
    assert small.imps_against == {"6NT": 0, "7NT": -grand.imps}
    assert small.matchpoints_against["7NT"] == pytest.approx(1 - grand.makes)


def test_a_three_two_break_is_worth_a_grand_slam_at_matchpoints():
    dummy = "predeal north 654.432.432.5432"
    hand = "AKQ32.AKQ.AKQ.AK"
    answer = compare(hand, ["6NT", "7NT"], where=dummy, scoring="matchpoints", seed=1)
    low, high = answer.choices[0].makes_interval
    assert (answer.verdict, answer.clear) == ("The best is 7NT.", True)
    assert low < 2 * comb(5, 2) * comb(21, 11) / comb(26, 13) < high
    assert answer.samples < 400


def test_a_strategy_follows_the_cards():
    options = ["6NT", "peek: 7NT if hascard(east, KS) else 6NT"]
    with pytest.warns(UserWarning, match="reads the cards of East"):
        answer = compare(FINESSE, options, where=DUMMY, seed=1)
    peek, small = answer.choices
    grand_slams = peek.contracts["7NT by South"]
    assert (peek.name, peek.makes, answer.clear) == ("peek", 1, True)
    assert small.imps == pytest.approx(-11 * grand_slams)
    assert len(answer.differences) == grand_slams * answer.samples
    assert all("SK" in board.deal.east for board in answer.differences)


def test_defending_and_passing_out_score_for_the_hands_side():
    # South leads, and cashes twelve tricks, or thirteen with the finesse.
    where = f"{DUMMY} and hascard(east, KS)"
    options = ["passout", "1NTX by East", "7NT"]
    found = by_name(compare(FINESSE, options, where=where, vulnerability="EW", samples=4, seed=1))
    assert [found[name].score for name in options] == [0, 2000, 1520]
    assert found["1NTX by East"].makes == 0


def test_an_east_west_hand_scores_for_east_west():
    hand = "A2.AKQJ.AKQ.AKQJ"
    answer = compare(hand, ["6NT", "pass"], seat="W", where="hcp(east) == 0", samples=4, seed=1)
    assert answer.choices[0].contracts == {"6NT by West": 1}
    assert answer.choices[0].score >= 990


def test_threads_change_nothing_and_a_dropped_option_shows_its_deals(redouble):
    arguments = ["compare", "--hand", FINESSE, "--where", DUMMY, "1C", "6NT", "7NT", "--json"]
    one, many = (redouble(*arguments, "--samples", 90, "--seed", 4, "--threads", n) for n in (1, 3))
    assert one == many
    answer = json.loads(one.out)
    assert "too close to call" in answer["verdict"]
    assert [(each["samples"], each["out"]) for each in answer["choices"]] == [
        (90, False),
        (90, False),
        (32, True),
    ]


@pytest.mark.parametrize(
    ("text", "name", "endings"),
    [
        ("pass", "pass", ["4H by East"]),
        ("4hx", "4hx", ["4HX by East"]),
        ("save: 4♠", "save", ["4S by North"]),
        ("5D", "5D", ["5D by South"]),
        ("3NN", "3NN", ["3NT by North"]),
        ("5HX-W", "5HX-W", ["5HX by West"]),
        (
            "bid if fit: 6S if hcp(partner) > 19 ? 1 : 0 else 4S if hcp(north) > 5 else pass out",
            "bid if fit",
            ["6S by North", "4S by North", "passed out"],
        ),
    ],
)
def test_options_find_their_declarers(text, name, endings):
    strategy = parse_strategy(text, Viewpoint(Seat.SOUTH, Auction(Seat.NORTH, ["1S", "4H"])))
    assert (strategy.name, list(map(ending_text, strategy.endings))) == (name, endings)


@pytest.mark.parametrize(
    ("auction", "text", "ending", "warning"),
    [
        ("1S 4H", "X", "4HX by East", ""),
        ("1S X", "XX", "1SXX by North", ""),
        ("1S 4H", "4S", "4S by North", ""),
        ("1S 4H", "3S", "3S by North", "it has reached 4H by East"),
        ("1S X", "1S", "1S by North", "it has reached 1SX by North"),
        ("1S P", "passout", "passed out", "it has reached 1S"),
        ("1S P", "4S-S", "4S by South", "North bid the strain first"),
        ("1S P", "4S if hcp(west) > 9 else 2S", "4S by North", "reads the cards of West"),
        ("1S P", "4S if hcp(partner) > 9 else 2S", "4S by North", ""),
    ],
)
def test_an_option_is_checked_against_the_auction(auction, text, ending, warning):
    strategy = parse_strategy(
        text, Viewpoint(Seat.SOUTH, Auction(Seat.NORTH, parse_calls(auction)))
    )
    assert ending_text(strategy.endings[0]) == ending
    assert [warning in each for each in strategy.warnings] == [True] * bool(warning)


def test_where_and_strategies_share_their_words_and_the_result_is_frozen():
    where = f"weak = hcp(partner) < 2 {DUMMY.replace('north', 'partner')} and weak"
    answer = compare(FINESSE, ["3NT", "a: 6NT if weak else 7NT"], where=where, samples=2, seed=1)
    choice = by_name(answer)["a"]
    assert choice.contracts == {"6NT by South": 1}
    assert pickle.loads(pickle.dumps(answer)) == answer
    for figures in (choice.contracts, choice.imps_against, choice.matchpoints_against):
        with pytest.raises(TypeError):
            figures["3NT"] = 0


@pytest.mark.parametrize(
    ("options", "keywords", "cause"),
    [
        (["3NT"], {}, "give 2 to"),
        (["3NT", "3NT"], {}, "two options are named"),
        (["3NT", "X"], {"auction": "1S P"}, "X needs"),
        (["3NT", "XX"], {"auction": "1S 2H"}, "XX needs"),
        (["3NT", "game"], {}, "not a contract"),
        (["3NT", "4S if hcp(north) > 9"], {}, "one 'else' for each 'if'"),
        (["3NT", "4S if else 3S"], {}, "needs a condition"),
        (["3NT", "4S if tricks(north, spades) > 9 else 3S"], {}, "not tricks"),
        (["3NT", "4S if 1 / hcp(north) else 3S"], {"where": DUMMY.replace("J", "5")}, "by zero"),
        (["play 4S", "5HX"], {"auction": "1S 4H"}, "say who declares"),
        (["3NT", "4S"], {"auction": "1S P P P"}, "the auction is over"),
        (["3NT", "4S"], {"scoring": "defeats"}, "scoring is one of"),
        (["3NT", "4S"], {"where": "hcp(north) > 20"}, "impossible"),
    ],
)
def test_bad_input_names_its_cause(options, keywords, cause):
    with pytest.raises(InputError, match=cause):
        compare(FINESSE, options, **keywords)


@pytest.mark.slow
def test_an_option_that_cannot_beat_a_loser_is_no_contender(redouble):
    question = ["--hand", "K83.Q94.K762.J65", "--auction", "1NT P", "--vul", "NS", "--seed", 1]
    options = ["pass: all pass", "2NT: play 2NT", "3NT: play 3NT"]
    answer = json.loads(redouble("compare", *question, *options, "--exact", "--json").out)
    assert answer["verdict"] == "The best is 3NT."
    assert [each["name"] for each in answer["choices"]] == ["3NT", "pass", "2NT"]
    assert {each["samples"] for each in answer["choices"]} == {answer["samples"]}
