"""The planner finds stacking by itself, and proves what is impossible."""

import random

import numpy as np
import pytest

from redouble.conditions.folding import Folder
from redouble.conditions.intervals import Bounder, Bounds
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from tests.support import plain_evaluator, random_scripts
from tests.support.common import ROOT, WORKLOADS, drawn, parsed, planned

BALANCED = "any 4333 + any 4432 + any 5332"
SCRIPTS = [*sorted(WORKLOADS.glob("*.dl")), *sorted((ROOT / "bench/other_scripts").glob("*.dl"))]


def assert_mostly_matches(text):
    plan = planned(text, 10**6)
    sample, tries = drawn(plan, 500)
    assert tries < 20 * len(sample)
    assert plain_evaluator.evaluate(parsed(text).condition, sample).all()


@pytest.mark.slow
@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_benchmark_scripts_waste_few_tries(path):
    assert_mostly_matches(path.read_text())


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "spades(north) == 13 and hearts(east) == 13 and clubs(west) == 13",
        "not (hcp(north) < 24 or hcp(south) < 10 or spades(east) < 7)",
        "spades(north) > hearts(north) ? hcp(north) >= 27 : hcp(south) >= 27",
        "hcp(north) > hcp(south) + 26",
        "spades(north) + hearts(east) + spades(south) + hearts(west) >= 24",
        "(spades(east) + spades(west)) * (clubs(north) + clubs(south)) >= 156",
        "hcp(north) * hcp(south) >= 360",
        "hcp(north) + spades(north) + hearts(north) >= 38",
        "hcp(north) + hcp(east) + hcp(south) == 40 "
        "and spades(north) + spades(east) + spades(west) <= 4",
        "hcp(north) >= 12 and hcp(east) >= 12 and hcp(south) >= 15",
        "aces(north) == 4 and kings(north) == 4 and queens(north) >= 3",
        "hcp(north) + tens(north) + hcp(south) + tens(south) == 0",
        "control(north) + control(south) == 12 and hcp(north) + hcp(south) <= 28",
        "hcp(north) + hcp(south) + 5 * shape(north, any 0xxx) + 5 * shape(south, any 0xxx) >= 45",
        "spades(north) + spades(east) >= 12 and hearts(north) + hearts(south) >= 11 "
        "and clubs(west) >= 8",
        "(clubs(north) > 7) + (hearts(east) > 7) + (spades(south) > 7) >= 2",
        "hascard(north, AS) and hascard(east, KS) and hascard(south, QS) and spades(west) == 10",
        " and ".join(
            f"(hascard(north, {c}) or hascard(south, {c}))"
            for c in ("AS", "KS", "QS", "AH", "KH", "AD", "2C")
        ),
        " and ".join(f"shape({seat}, any 0xxx)" for seat in ("north", "east", "south", "west")),
        "predeal south SAQ542, HKJ87, D32, CAK condition hcp(west) >= 20 and diamonds(north) >= 8",
        "pointcount 13 12 11 10 9 8 7 6 5 4 3 2 1 condition hcp(north) >= 140",
        "pointcount 900001 30007 1013 -77 condition hcp(north) >= 3600000",
    ],
)
def test_rare_conditions_waste_few_tries(text):
    assert_mostly_matches(text)


def test_sixteen_freak_deals_need_no_search():
    text = f"shape(north, {BALANCED}) and hcp(north) >= 25 and hcp(north) <= 27"
    plan = planned(f"{text} and shape(south, 66xx) and hcp(south) >= 5 and hcp(south) <= 8", 16)
    assert drawn(plan, 16)[1] == 16


def test_a_few_common_deals_are_simply_shuffled():
    plan = planned("hcp(north) >= 12", 40)
    assert plan.size == plan.space


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "clash"),
    [
        ("hcp(north) > 37", ["hcp(north) > 37"]),
        ("0", ["0"]),
        (
            "spades(north) > 7 and hcp(east) > 3 and spades(south) > 7",
            ["spades(north) > 7", "spades(south) > 7"],
        ),
        (
            "a = hcp(north) > 20\nb = hcp(north) < 9\nclubs(west) > 2 and b and a",
            ["hcp(north) < 9", "hcp(north) > 20"],
        ),
        (
            "not (hcp(east) < 21 or clubs(east) > 9) and hcp(west) > 19",
            ["not (hcp(east) < 21)", "hcp(west) > 19"],
        ),
        (
            "hcp(north) > 10 and hcp(east) > 9 and hcp(south) > 9 and hcp(west) > 9",
            ["hcp(north) > 10", "hcp(east) > 9", "hcp(south) > 9", "hcp(west) > 9"],
        ),
        (
            "hearts(north) > 4 and hearts(east) > 4 and hearts(west) > 3",
            ["hearts(north) > 4", "hearts(east) > 4", "hearts(west) > 3"],
        ),
        (
            "hascard(north, AS) and hcp(west) > 1 and hascard(east, AS)",
            ["hascard(north, AS)", "hascard(east, AS)"],
        ),
        ("aces(north) == 4 and hcp(north) < 16", ["aces(north) == 4", "hcp(north) < 16"]),
        ("shape(north, 4333) and clubs(north) == 2", ["shape(north, 4333)", "clubs(north) == 2"]),
        ("hcp(north) + hcp(south) > 40", ["hcp(north) + hcp(south) > 40"]),
        (
            "hcp(north) + hcp(south) + hcp(east) + hcp(west) != 40",
            ["hcp(north) + hcp(south) + hcp(east) + hcp(west) != 40"],
        ),
        (
            "hcp(east) > 25 and (hcp(north) > 15 or hcp(south) > 15)",
            ["hcp(east) > 25", "hcp(north) > 15 or hcp(south) > 15"],
        ),
        (
            "predeal north SAKQ condition clubs(east) > 1 and hcp(north) < 9",
            ["hcp(north) < 9", "the predeal"],
        ),
        ("predeal spades(north)==7 spades(south)==7", ["the predeal"]),
        ("predeal north SAKQ predeal spades(north)==2", ["the predeal"]),
        ("x = rnd(3) condition x > 2", ["x > 2"]),
    ],
)
def test_impossible_conditions_are_refused_with_their_clash(redouble, text, clash):
    for arguments in (("deal", "-"), ("dealer",)):
        result = redouble(*arguments, script=text)
        assert (result.status, result.out) == (2, "")
        assert "impossible" in result.err
        named = [
            line.split(": ", 1)[1]
            for line in result.err.splitlines()
            if line.startswith("    line")
        ]
        assert named == clash


@pytest.mark.parametrize(
    "text",
    ["hcp(north) == 37", "hcp(north) + hcp(south) == 40", "cccc(east) >= 3500", "loser(west) == 0"],
)
def test_the_barely_possible_is_dealt(redouble, text):
    assert redouble("deal", "-e", text, "-n", 3).out.count("Board") == 3


@pytest.mark.slow
@pytest.mark.parametrize("path", ["fastest", "portable"])
def test_folded_native_code_equals_the_expression_as_written(monkeypatch, path):
    monkeypatch.setenv("REDOUBLE_CODE_PATH", path)
    rng = random.Random(5)
    hands, _ = drawn(planned("1"), 700)
    texts = [random_scripts.expression(rng, 4) for _ in range(150)]
    texts += [random_scripts.quantity(rng) for _ in range(150)]
    expressions = [parsed(text).condition for text in texts]
    folded = list(map(Folder().fold, expressions))
    values = CompiledExpressions(folded).values(
        DealArray(hands, np.arange(len(hands), dtype=np.uint64))
    )
    for text, expression, row in zip(texts, expressions, values, strict=True):
        assert (row == plain_evaluator.evaluate(expression, hands)).all(), text


@pytest.mark.slow
def test_bounds_never_rule_out_what_holds():
    rng = random.Random(6)
    noise = np.random.default_rng(6)
    hands, _ = drawn(planned("1"), 300)

    def around_its_value(leaf):
        value = plain_evaluator.evaluate(leaf, hands)
        below, above = noise.integers(0, 4, (2, len(hands))) * noise.integers(0, 2, len(hands))
        return Bounds(value - below, value + above)

    ruled_out = 0
    for _ in range(400):
        left, right = random_scripts.expression(rng, 3), random_scripts.function(rng)
        value = f"({left}) {rng.choice('/%*+')} ({right} - 2)"
        typical = rng.choice(plain_evaluator.evaluate(parsed(value).condition, hands))
        condition = parsed(
            f"{rng.choice(['', '!'])}({value} {rng.choice(random_scripts.COMPARISONS)} {typical})"
        ).condition
        possible = Bounder([condition]).may_hold(around_its_value)
        assert not (plain_evaluator.evaluate(condition, hands) & ~possible).any(), value
        ruled_out += np.count_nonzero(~possible)
    assert ruled_out > 10_000
