"""`redouble odds`: what it prints, and whether its intervals can be trusted."""

import json
import re
from fractions import Fraction
from math import comb

import pytest
from scipy.stats import binom

from redouble.conditions.logic import TRUE
from redouble.generator.stream import DealSpec
from redouble.probability.analyser import Analyser
from redouble.probability.chances import exactly, one_in, percent
from tests.support.common import SIGNIFICANCE, WORKLOADS, parsed

EIGHT_SPADES = "predeal north AKQ2.432.432.432 south 6543.AKQ.AKQ.AKQ"


@pytest.fixture
def odds(redouble):
    def run(*arguments, script=""):
        result = redouble("odds", "--json", *arguments, script=script)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def test_an_exact_answer(redouble, odds):
    result = redouble("odds", "-e", "top5(north) == 0")
    assert result == (0, "0.0547033 %, or 1 in 1,828\nExact: 5394/9860459\n", "")
    expected = {"probability": 5394 / 9860459, "exact": True, "fraction": "5394/9860459"}
    assert odds("-", script="top5(north) == 0 produce 1 action printall") == expected


def test_certainty_and_impossibility_are_answers(redouble, odds):
    assert odds("-e", "hcp(north) < 38")["fraction"] == "1/1"
    assert odds("-e", "hcp(north) > 37", "--by", "hcp(east)")["distribution"] == []
    assert redouble("odds", "-e", "hcp(north) > 37").out == "0 %: no deal can match\nExact: 0/1\n"


def test_given(odds):
    # The classic puzzle: a second ace is likelier if the first is named.
    two = "aces(north) >= 2"
    assert odds("-e", two, "--given", "aces(north) >= 1")["fraction"] == "5359/14498"
    assert odds("-e", two, "--given", "hascard(north, AS)")["fraction"] == "11686/20825"
    assert odds("-e", two, "--given", "predeal north SA")["fraction"] == "11686/20825"


def test_predealt_lengths_and_small_cards_are_given(odds):
    assert odds("-e", "predeal spades(north)==4 hascard(north, AS)")["fraction"] == "4/13"
    assert odds("-e", "predeal north SKxx hascard(north, 2S)")["fraction"] == "1/4"
    three_hands = "predeal north SKxx south SAxx east Sxx hascard(west, 9S)"
    assert odds("-e", three_hands)["fraction"] == "1/4"


def test_given_and_by_share_the_scripts_definitions_counts_and_parameters(odds):
    script = "pointcount 1 n = hcp($1) n == 4"
    answer = odds("-e", script, "--given", "hcp(north) > $2", "--by", "-n", "--param", "1=north",
                  "--param", "2=2")  # fmt: skip
    four, three = comb(48, 9), 4 * comb(48, 10)
    assert Fraction(answer["fraction"]) == Fraction(four, four + three)
    assert [row["value"] for row in answer["distribution"]] == [-4]


def test_a_distribution(odds):
    answer = odds("-e", EIGHT_SPADES, "--by", "spades(east)")
    shares = [Fraction(comb(5, n) * comb(21, 13 - n), comb(26, 13)) for n in range(6)]
    assert [(row["value"], Fraction(row["fraction"])) for row in answer["distribution"]] == list(
        enumerate(shares)
    )
    assert answer["mean"] == 2.5


def test_a_distribution_is_among_the_deals_that_match(odds):
    answer = odds(WORKLOADS / "notrump_opening.dl", "--by", "hcp(north)")
    assert round(answer["probability"], 8) == 0.04865599
    assert round(answer["mean"], 5) == 8.06578
    assert sum(Fraction(row["fraction"]) for row in answer["distribution"]) == 1


def test_patterns_shapes_and_joint_values(odds):
    rows = odds("--by", "pattern(west)")["distribution"]
    published = {"4-4-3-2": 21.5512, "5-3-3-2": 15.5168, "5-4-3-1": 12.9307}
    assert {row["value"]: round(100 * row["probability"], 4) for row in rows[:3]} == published
    assert len(rows) == 39
    rows = odds(
        "-e", "spades(west) == 12", "--by", "shape($1)", "--by", "clubs(west)", "--param", "1=W"
    )
    assert {tuple(row["value"]) for row in rows["distribution"]} == {
        ("12=1=0=0", 0),
        ("12=0=1=0", 0),
        ("12=0=0=1", 1),
    }


def test_a_rare_event_gets_a_tight_interval(odds):
    script = (WORKLOADS / "rare_two_hands.dl").read_text().replace("<= 8", "<= 8 and rnd(4) == 0")
    answer = odds("-e", script, "--seed", 1)
    low, high = answer["interval"]
    assert not answer["exact"]
    assert "fraction" not in answer
    assert low < 2.349972e-6 / 4 < high < low * 1.0045


def test_a_sample_says_so_and_repeats_on_any_threads(redouble):
    question = ["odds", "-e", "rnd(3) == 0", "--given", "rnd(3) == 0", "--by", "rnd(2)"]
    results = [
        redouble(*question, "--seed", 5, "--precision", "1%", "--threads", n) for n in (1, 3)
    ]
    assert results[0] == results[1]
    assert results[0].out.startswith("About 33.")
    assert "Sampled: 95 % interval 3" in results[0].out
    assert "Sampled from 38,415 deals" in results[0].out
    assert results[0].err == "Seed: 5\n"


def test_a_sample_cut_short_warns(redouble):
    result = redouble("odds", "-e", "rnd(100) == 0", "--effort", 100_000, "--seed", 1)
    assert "warning: the margin is 5." in result.err
    result = redouble("odds", "-e", "rnd(2000000000) == 7", "--effort", 1000, "--seed", 1)
    assert result.out.startswith("0 %\nSampled: 95 % interval 0.00 % to 0.")
    assert "none of" in result.err


def test_the_effort_bounds_every_kind_of_sample(redouble, odds):
    result = redouble("odds", "-e", "rnd(1000) == 0", "--by", 1, "--effort", 300_000, "--seed", 1)
    assert 240 < int(re.search(r"Sampled from (\d+) deals", result.out)[1]) < 360
    assert "of the 960,365 deals wanted" in result.err
    given = "--given", "tricks(south, notrump) >= 9"
    assert odds("-e", "hcp(north) > 9", *given, "--effort", 400_000, "--seed", 1)["samples"] < 20
    result = redouble("odds", "-e", "aces(east)", "--given", "rnd(1000000000) == 1", "--effort", 9)
    assert (result.status, result.out) == (1, "")
    assert "found no deal" in result.err


@pytest.mark.parametrize("seed", range(4))
def test_a_near_certainty_is_not_called_certain(odds, seed):
    answer = odds("-e", "hcp(north) < 25", "--given", "rnd(2)", "--precision", "1%", "--seed", seed)
    low, high = answer["interval"]
    assert 0.999 < low < answer["probability"] < high < 1


def test_double_dummy_terms_are_sampled(odds):
    # Whatever the layout, North loses only to the ace of trumps.
    hands = "predeal north KQJT98765432.A.. south .KQJT98765432.A."
    common = "--seed", 1, "--precision", "20%"
    slam = f"{hands} tricks(north, spades) + hascard(east, AS) == 13"
    answers = [odds("-e", slam, *common, "--threads", n) for n in (1, 2)]
    assert answers[0] == answers[1]
    assert answers[0]["interval"][0] < 0.5 <= answers[0]["interval"][1]
    table = odds("-e", hands, "--by", "tricks(north, spades)", *common)["distribution"]
    assert [(row["value"], row["probability"], row["exact"]) for row in table] == [(12, 1, False)]


def ace_with_north(deal):
    return deal.hands[0] >> 12 & 1


def searched(text, *predicates):
    script = parsed(text)
    return DealSpec(script.condition, script.predeal, predicates)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("event", "given", "truth"),
    [
        (searched("rnd(500) == 0"), DealSpec(TRUE), 1 / 500),
        (searched("aces(east) == 4"), searched("rnd(2) == 0"), comb(48, 9) / comb(52, 13)),
        (searched("hascard(north, KS)", ace_with_north), DealSpec(TRUE), 13 * 12 / (52 * 51)),
        (searched("hascard(north, KS)"), searched("1", ace_with_north), 12 / 51),
        (searched("aces(north) == 4"), searched("1", ace_with_north), comb(48, 9) / comb(51, 12)),
    ],
    ids=["superset", "two supersets", "predicate", "given predicate", "rare, given predicate"],
)
def test_intervals_cover_the_truth_19_times_in_20(event, given, truth):
    runs = 120
    answers = [Analyser(seed, precision=0.15).chance(event, given) for seed in range(runs)]
    covered = sum(odds.interval[0] <= truth <= odds.interval[1] for odds in answers)
    assert binom.cdf(covered, runs, 0.95) > 10 * SIGNIFICANCE
    assert all(
        high - low < 0.31 * odds.probability for odds in answers for low, high in [odds.interval]
    )


@pytest.mark.parametrize(
    ("part", "whole", "texts"),
    [
        (1, 2, ("50 %", "1 in 2")),
        (1, 635_013_559_600, ("0.000000000157477 %", "1 in 635,013,559,600")),
        (10**9 - 1, 10**9, ("99.9999999 %", "1 in 1")),
    ],
)
def test_no_chance_is_rounded_to_nothing_or_to_certainty(part, whole, texts):
    assert (percent(exactly(part, whole)), one_in(exactly(part, whole))) == texts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either a script file or -e TEXT"),
        (["--given", "1"], "give either a script file or -e TEXT"),
        (["-e", "1", "--given", "1", "--given", "1"], "give --given once"),
        (["-e", "1", "--given", "hcp(north) >"], "<--given>:1:13: error: expected a value"),
        (["-e", "1", "--given", "hcp(north) > 37"], "<--given>:1:1: error: the condition is imp"),
        (["-e", "predeal north SA", "--given", "hascard(east, AS)"], "the predeal"),
        (["-e", "predeal spades(north)==7 spades(east)==7 1"], "<-e>:1:1: error: the condition"),
        (["-e", "n = 1 n", "--given", "n = 2 n"], "'n' is already defined by the script"),
        (["-e", "1", "--given", "vulnerable all"], "'vulnerable' belongs in the script"),
        (["--by", "pointcount 1 hcp(north)"], "'pointcount' belongs in the script"),
        (["--by", "points(north)"], "<--by>:1:1: error: unknown name"),
        (["--by", "shape(nowhere)"], "not a seat"),
        (["--by", " "], "--by takes an expression"),
        (["--by", "predeal north SA 1"], "a predeal goes in --given"),
        (["-e", "1 / spades(north)"], "<-e>:1:3: error: division by zero on the deal N:."),
        (["-e", "1", "--given", "1 % (hcp(east) - 36)"], "<--given>:1:3: error: division by"),
        (["-e", "x = 1 / aces(north)", "--by", "x"], "<-e>:1:7: error: division by zero"),
        (["--by", "1 / rnd(9)"], "<--by>:1:3: error: division by zero"),
        (["-e", "rnd(2)", "--exact"], "rnd can only be sampled"),
        (["--by", "par(NS)", "--exact"], "known only by solving"),
        (["-e", "1", "--exact", "--sample"], "not allowed with"),
        (["-e", "1", "--precision", "5"], "such as 0.01 for 1 %"),
        (["-e", "1", "--precision", "nan"], "such as 0.01 for 1 %"),
        (["-e", "1", "--precision", "fine"], "such as 1% or 0.01"),
    ],
)
def test_bad_input(redouble, arguments, message):
    result = redouble("odds", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_guarded_division_is_counted(odds):
    guarded = odds("-e", "12 / spades(north) > 5", "--given", "spades(north) > 0")
    assert guarded == odds("-e", "spades(north) < 3", "--given", "spades(north) > 0")
