"""Every matching deal is equally likely: against brute force, and against exact counts."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from redouble.conditions.logic import TRUE
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.planner import make_plan
from tests.support import plain_evaluator, random_scripts
from tests.support.common import (
    SIGNIFICANCE,
    WORKLOADS,
    drawn,
    every_completion,
    parsed,
    planned,
    statistic,
)

# Ten cards are left: S AK5, H AQ3, D K7, C J2.
SMALL_SPACE = """
predeal north SQJT, H987, D65, CAK
predeal east S98, HKJT, DAQJ, CQT9
predeal south S764, H65, DT98, C87
predeal west S32, H42, D432, C6543
"""


def matching_deals(text, space=None):
    script = parsed(text)
    space = every_completion(script.predeal.cards) if space is None else space
    passes = plain_evaluator.evaluate(script.condition, space) != 0
    for given in script.predeal.givens:
        passes &= plain_evaluator.evaluate(given, space) != 0
    return space[passes]


def chance_of_being_fair(sample, matches):
    """Chi-square over all the matching deals. The sample must hold no other."""
    seen = Counter(map(bytes, sample))
    counts = [seen.pop(bytes(deal), 0) for deal in matches]
    assert not seen, "a deal that does not match"
    assert min(counts) > 0, "a matching deal is never dealt"
    return stats.chisquare(counts).pvalue if len(counts) > 1 else 1.0


def assert_even(text, space=None):
    matches = matching_deals(text, space)
    plan = planned(text)
    count = 30 * len(matches) + 1000
    sample, tries = drawn(plan, count)
    assert chance_of_being_fair(sample, matches) > SIGNIFICANCE / 10
    # The plan's size is right too, or `Generated` would be wrong.
    assert stats.binomtest(count, tries, len(matches) / plan.size).pvalue > SIGNIFICANCE / 10
    return plan


def kind_of(plan):
    if len(plan.cases) > 1:
        return "cases"
    stack = plan.cases[0].superset.stack
    if stack is None:
        return "plain"
    return "four seats" if stack.other_shapes else {1: "one seat", 2: "two seats"}[len(stack.seats)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "kind"),
    [
        ("1", "plain"),
        ("hascard(west, AS) and hascard(east, 2C)", "plain"),
        ("hcp(north) >= 19 and spades(north) >= 4", "one seat"),
        ("hcp(north) >= 18 and hcp(south) >= 6", "two seats"),
        (
            "hcp(north) == 14 and hcp(south) == 4 and spades(east) == 3 and hearts(west) == 3",
            "four seats",
        ),
        ("hcp(north) >= 21 or hcp(south) >= 11 or hcp(west) >= 8", "cases"),
        ("hcp(north) >= 20 or hcp(south) >= 10 or (hcp(north) >= 19 and hcp(west) >= 7)", "cases"),
    ],
)
def test_each_kind_of_plan_is_even(condition, kind):
    assert kind_of(assert_even(f"{SMALL_SPACE} condition {condition}")) == kind


@pytest.mark.slow
@pytest.mark.parametrize(
    "lengths",
    [
        "spades(north)==4",
        "spades(north)==4 hearts(south)==3",
        "spades(north)==4 hearts(south)==3 spades(east)==3 clubs(west)==4",
    ],
)
def test_predealt_lengths_are_even_and_given(lengths):
    text = f"{SMALL_SPACE} predeal {lengths}"
    plan = assert_even(f"{text} condition hcp(south) >= 5")
    assert plan.space == len(matching_deals(text))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_conditions_against_brute_force(seed):
    rng = random.Random(seed)
    vacancies = rng.choice([(3, 2, 2, 2), (2, 2, 3, 2), (4, 0, 3, 3), (1, 5, 1, 3), (0, 7, 0, 7)])
    predeal = random_scripts.small_space(rng, vacancies)
    space = every_completion(parsed(predeal).predeal.cards)

    def typical(text):
        return rng.choice(plain_evaluator.evaluate(parsed(text).condition, space))

    for _ in range(6):
        parts = [random_scripts.condition(rng, rng.randint(0, 2), typical) for _ in range(3)]
        text = f"{predeal} condition {' and '.join(parts)}"
        if len(matching_deals(text, space)):
            assert_even(text, space)
            continue
        try:
            plan = planned(text)
        except ImpossibleError:
            continue
        assert len(plan.draw(1, next(plan.blocks()))) == 0


def test_the_test_catches_a_sampler_that_keeps_the_first_hand():
    matches = matching_deals(f"{SMALL_SPACE} condition hcp(north) >= 15 and hcp(south) >= 7")
    rng = np.random.default_rng(1)
    by_north = [matches[matches[:, 0] == north] for north in np.unique(matches[:, 0])]
    sample = np.concatenate([rng.choice(deals, 3000) for deals in by_north])
    assert chance_of_being_fair(sample, matches) < SIGNIFICANCE


def test_cases_are_mixed_from_the_first_deal_on():
    plan = planned("hcp(north) >= 28 or hcp(east) >= 28")
    assert len(plan.cases) == 2
    is_north = parsed("hcp(north) >= 28").condition
    firsts = np.concatenate([drawn(plan, 1, seed)[0] for seed in range(400)])
    norths = int(plain_evaluator.evaluate(is_north, firsts).sum())
    assert stats.binomtest(norths, 400).pvalue > SIGNIFICANCE


@pytest.mark.slow
def test_plain_deals_put_every_card_and_pair_of_cards_evenly():
    hands, _ = drawn(planned("1"), 200_000)
    cards = [16 * suit + rank for suit in range(4) for rank in range(13)]
    held = (hands[:, :, None] >> np.array(cards, dtype=np.uint64) & 1).astype(np.float32)
    assert (held.sum(axis=1) == 1).all()
    for seat in range(4):
        together = held[:, seat].T @ held[:, seat]
        chance = np.where(np.eye(52), 1 / 4, 13 * 12 / (52 * 51))
        sigmas = (together - len(hands) * chance) / np.sqrt(len(hands) * chance * (1 - chance))
        assert np.abs(sigmas).max() < 5


# Counted by a separate program: the probability, and a mean with its label in the script.
EXACT = {
    "all_deals": (1, "north hcp", 10),
    "notrump_opening": (4.865599e-2, "partner hcp", 8.06578),
    "contested_auction": (1.106770e-4, "west hcp", 7.67985),
    "rare_one_hand": (4.794928e-6, "partner hcp", 3.66667),
    "rare_two_hands": (2.349972e-6, "responder hcp", 5.92517),
    "rare_partnership": (1.063110e-5, "north hcp", 17.74730),
    "rare_four_hands": (1.224688e-6, "north hcp", 7.85631),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXACT)
def test_workloads_reach_their_exact_means_and_probabilities(redouble, name):
    probability, label, mean = EXACT[name]
    count = 2_000_000
    out = redouble("dealer", "-s1", "-p", count, WORKLOADS / f"{name}.dl").out
    # No hand's points have a standard deviation above 4.2.
    assert statistic(out, label) == pytest.approx(mean, abs=4 * 4.2 / count**0.5)
    assert count / statistic(out, "Generated") == pytest.approx(probability, rel=4 / count**0.5)
    if name == "rare_four_hands":
        assert statistic(out, "west hcp") == pytest.approx(8.90301, abs=4 * 4.2 / count**0.5)


@pytest.mark.parametrize(
    "name", ["notrump_opening", "rare_one_hand", "rare_two_hands", "rare_partnership"]
)
def test_a_superset_with_nothing_to_spare_has_the_exact_probability(name):
    plan = planned((WORKLOADS / f"{name}.dl").read_text())
    assert plan.size / plan.space == pytest.approx(EXACT[name][0], rel=5e-7)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        (WORKLOADS / "splinter_lesson.dl").read_text(),
        (WORKLOADS / "lead_problem.dl").read_text(),
        "cccc(north) >= 2100 and loser(south) <= 7",
        "hcp(north) + spades(north) >= 24 and top3(east, hearts) >= 2 and hcp(west) < 6",
        "(spades(north) > 6 and top3(north, spades) == 3) or (hearts(east) > 6 and hcp(east) > 15)",
        "hcp(north) > hcp(south) + 17 ? clubs(west) > 4 : (aces(east) == 4 and kings(west) > 2)",
    ],
    ids=range(6),
)
def test_whole_deals_agree_with_plain_shuffling(text):
    script = parsed(text)
    shuffles, _ = drawn(make_plan(TRUE, script.predeal, 1), 1_500_000)
    expected = shuffles[plain_evaluator.evaluate(script.condition, shuffles) != 0]
    plan = planned(text, 10**7)
    assert plan.size < plan.space / 10
    sample, tries = drawn(plan, 100_000, seed=2)
    chance = len(sample) / tries * plan.size / plan.space
    assert stats.binomtest(len(expected), len(shuffles), chance).pvalue > SIGNIFICANCE
    for function in ("hcp", "spades", "clubs", "tens"):
        for seat in ("north", "east", "south"):
            value = parsed(f"{function}({seat})").condition
            ours, theirs = (plain_evaluator.evaluate(value, each) for each in (sample, expected))
            assert stats.ttest_ind(ours, theirs).pvalue > SIGNIFICANCE
