"""Shuffles, smartstack and lifted tests all give each fitting deal the same chance."""

import re
from collections import Counter
from itertools import combinations
from math import comb

import pytest
from scipy.stats import chisquare

from tests.support.common import RANKS, SIGNIFICANCE
from tests.support.tcl import ours, succeed

pytestmark = pytest.mark.slow

# North's hand is the spade queen and twelve of the cards left, or all that South does not get.
FEW_CARDS = """
east is {T98 T98 T98 T987}; west is {765 765 765 6543}
north gets QS 2S 2H 2D 2C 3S 3H 3D; south gets 4S 4H 4D JS JH JD JC QC
"""
FREE = ["AS", "KS", "AH", "KH", "QH", "AD", "KD", "QD", "AC", "KC"]
NORTHS = ["QS", "2S", "2H", "2D", "2C", "3S", "3H", "3D"]
RARE = "main {reject unless {[spades north] == 7}; accept if {[hcp north] > 19}}"


def north_hands(script, count, *flags):
    lines = succeed(ours("-s", 1, "-e", script, "-l", *flags, count)).stdout.splitlines()
    assert len(lines) == count
    return [tuple(line.partition("|")[0].split(" ")) for line in lines]


def points(holding, values=(4, 3, 2, 1)):
    return sum(value for rank, value in zip(RANKS, values, strict=False) if rank in holding)


def hcp(hand):
    return sum(map(points, hand))


def is_balanced(hand):
    pattern = sorted(map(len, hand))
    return pattern[0] > 1 and pattern[1] > 2 and max(map(len, hand[:2])) < 5


def every_hand():
    for taken in combinations(FREE, 5):
        cards = [*NORTHS, *taken]
        yield tuple("".join(r for r in RANKS if r + suit in cards) for suit in "SHDC")


@pytest.mark.parametrize(
    ("script", "fits"),
    [
        ("", lambda hand: True),
        ("deal::input smartstack north balanced", is_balanced),
        ("deal::input smartstack north AnyShape hcp {17 18}", lambda hand: 17 <= hcp(hand) <= 18),
        (
            "deal::input smartstack north balanced hcp 16 19\n"
            "smartstack::holding hearts controls 1 2",
            lambda hand: (
                is_balanced(hand) and 16 <= hcp(hand) <= 19 and points(hand[1], (2, 1)) in (1, 2)
            ),
        ),
        (
            "holdingProc -double Fine {A K Q} {expr {$A * 4.4001 + $K * sqrt(8) + $Q / 3.0}}\n"
            "deal::input smartstack north AnyShape Fine 15 18.1",
            lambda hand: 15 <= sum(points(h, (4.4001, 8**0.5, 1 / 3)) for h in hand) <= 18.1,
        ),
        ("main {accept if {[hcp north] == 21}}", lambda hand: hcp(hand) == 21),
        (
            "deal::input smartstack north balanced; main {accept if {[hcp north] < 17}}",
            lambda hand: is_balanced(hand) and hcp(hand) < 17,
        ),
    ],
)
def test_every_fitting_hand_is_as_likely(script, fits):
    # So many that most come after the lifter has taken over.
    counts = Counter(north_hands(f"{script}\n{FEW_CARDS}", 30_000))
    assert set(counts) == set(filter(fits, every_hand()))
    assert chisquare(list(counts.values())).pvalue > SIGNIFICANCE


def test_an_evaluator_with_a_value_for_each_holding():
    script = (
        "holdingProc -double Wild {x2 s} {expr {sin([holding encode $s])}}\n"
        "deal::input smartstack north AnyShape Wild 3.9 3.95\n"
        "proc write_deal {} {puts [Wild north]}"
    )
    totals = list(map(float, succeed(ours("-e", script, 200)).stdout.split()))
    assert len(set(totals)) == 200
    assert 3.9 <= min(totals) < 3.91 < 3.94 < max(totals) <= 3.95


@pytest.mark.parametrize("script", [RARE, "deal::input smartstack north balanced hcp 24 25", ""])
def test_a_seed_gives_its_deals_for_any_threads_and_count(script):
    many = north_hands(script, 3000, "--threads", 1)
    assert north_hands(script, 1000, "--threads", 2) == many[:1000]
    assert len(set(many)) == len(many)
    assert not set(north_hands(f"seed_deal 2\n{script}", 100)) & set(many)


def test_lifted_tries_are_counted_as_if_dealt():
    script = "main {accept if {[spades north] == 9}}"
    report = succeed(ours("-s", 1, "-e", script, "-v", "-l", 4000)).stderr
    tries = int(re.findall(r"Deal 4000 found after (\d+) tries", report)[0])
    assert 4000 / tries == pytest.approx(comb(13, 9) * comb(39, 4) / comb(52, 13), rel=0.06)


@pytest.mark.parametrize(
    "change",
    ["set ::least 20", "proc least {} {return 20}", "main {accept if {[hcp north] == 20}}"],
)
def test_a_change_to_what_was_lifted_is_followed(change):
    script = f"""
        set least 26
        proc least {{}} {{return $::least}}
        main {{accept if {{[hcp north] == [least]}}}}
        proc write_deal {{}} {{puts [hcp north]; if {{[incr ::found] == 100}} {{{change}}}}}"""
    assert succeed(ours("-e", script, 150)).stdout.split() == ["26"] * 100 + ["20"] * 50


@pytest.mark.parametrize(
    ("setup", "change"),
    [
        ("set at(least) 26; proc least {} {return $::at(least)}", "upvar #0 at(least) v; set v 20"),
        (
            "namespace eval n {proc least {} {return 26}; namespace export *}\n"
            "namespace import n::*",
            "proc n::least {} {return 20}",
        ),
        (
            "proc limit {} {return 26}; namespace eval n {proc least {} limit}\n"
            "proc least {} n::least",
            "proc n::limit {} {return 20}",
        ),
        (
            "set n 26; proc least {} {return $::n}",
            "trace add execution least enter {apply {args {set ::n 20}}}",
        ),
        (
            "set n 26; proc least {} {return $::n}",
            "trace add variable ::n read {apply {args {set ::n 20}}}",
        ),
    ],
)
def test_a_roundabout_change_is_followed(setup, change):
    script = f"""{setup}
        main {{accept if {{[hcp north] == [least]}}}}
        proc write_deal {{}} {{puts [hcp north]; if {{[incr ::found] == 100}} {{{change}}}}}"""
    found = succeed(ours("-s", 1, "-e", script, "-v", 150))
    assert found.stdout.split() == ["26"] * 100 + ["20"] * 50
    tries = [int(count) for count in re.findall(r"found after (\d+) tries", found.stderr)]
    # One hand in 155 has 20 points, and one in 8,600 has 26.
    assert tries[100] - tries[99] < 3000


def test_a_script_that_counts_its_tries_sees_them_all():
    script = "main {incr tries; accept if {[spades north] == 9}}; deal_finished {puts $tries}"
    result = succeed(ours("-e", script, "-v", "-l", 100))
    assert result.stderr.endswith(f"after {result.stdout.split()[-1]} tries\n")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("deal::input smartstack north balanced hcp 38 40", "no hand fits balanced for North"),
        ("deal::input smartstack north balanced; north gets AS KS QS JS TS", "stacked"),
        ("deal::input smartstack north balanced hcp low", 'not "low"'),
        ("smartstack::holding spades hcp 1 2", "'deal::input smartstack' first"),
        ("main {accept if {[hcp north] > 37}}", "accept if {[hcp north] > 37}"),
        ("main {reject if {[hcp north] > 10}}", "no 'accept' has taken"),
    ],
)
def test_what_cannot_be_dealt_is_an_error(script, cause):
    result = ours("-e", script)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
