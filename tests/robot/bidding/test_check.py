"""The checker finds each kind of fault, and leaves rare but sound rules alone."""

import re

import pytest

from redouble.bridge.errors import InputError
from redouble.bridge.hands import Hand
from redouble.robot.bidding.check import search
from redouble.robot.bidding.check.checker import check_system
from tests.support.rule_files import bundle, rule_file, state_after, systems_of


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    rounds = [(deals // 10, *rest) for deals, *rest in search._ROUNDS]
    monkeypatch.setattr(search, "_ROUNDS", rounds)


def reports(folder, text):
    """By line."""
    findings = check_system(rule_file(folder, text))
    return {int(re.search(r"rules:(\d+):", each.report)[1]): each.report for each in findings}


def test_every_syntax_error_is_found_in_one_run(tmp_path):
    text = """
        define unused = hcp >
        define broken = nothing
        after 1Q
          2C "a" hcp >> 3
          2D no quotes
        opening if positon == 1
          1C "a" broken
          1D "a" broken
          1H "sound" 11 <= hcp <= 21
        1S "a"
    """
    findings = check_system(rule_file(tmp_path, text))
    lines = [(int(re.search(r"rules:(\d+):", f.report)[1]), f.is_error) for f in findings]
    errors = [(line, True) for line in (2, 3, 4, 5, 6, 7)]
    assert sorted(lines) == [*errors, (10, False), (11, True)]


def test_a_missing_base_is_the_only_finding(tmp_path):
    assert list(reports(tmp_path, 'extends gone.rules\nopening\n  1C "a" opens')) == [2]


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        check_system(tmp_path / "gone.rules")


def test_rules_that_never_fire_and_why(tmp_path):
    text = """
        opening
          1NT "a" hcp >= 15 and hcp <= 17
          1S "outranked" hcp == 16 and S >= 5
          1H "impossible" H >= 7 and S >= 7
          1D "impossible here" position == 5
          2C artificial forcing "a" hcp >= 22
          2C "other flags" C >= 6
        after 1NT 2NT
          3NT "not after 1NT" hcp >= 18
          2S "illegal"
        after 2C
          P "forced" hcp < 2
          2D "a"
        general after 2C
          2D "hidden" D >= 5
        after 1NT [nothing]
          P "unknown name"
        after 2C 1S
          P "illegal auction"
    """
    causes = {
        4: "goes to the rule at .*:3",
        5: "no hand was found",
        6: "no auction was found in which",
        7: r"after 2C \(X\) P \(P\), some hands may not pass",
        8: "the rule at .*:7 hides .* must have the same",
        10: r"fits the bidder's earlier calls.*such as: 1NT \(P\) 2NT \(P\)",
        11: "error: this call is never legal",
        13: "only in forcing auctions",
        16: "the rule at .*:14 hides .* earlier layer",
        17: "error: no rule is named 'nothing'",
        19: "error: no legal auction",
    }
    found = reports(tmp_path, text)
    assert sorted(found) == list(causes)
    for line, cause in causes.items():
        assert re.search(cause, found[line], re.DOTALL), found[line]


def test_rare_rules_are_not_reported(tmp_path):
    text = """
        opening
          7NT "a" hcp == 37
          7S "a" S == 13
          6H "a" H == 6 and C == 6 and top5(H) == 5 and top5(C) == 0 and hascard(2D)
          1C "a" position == 4 and vulnerable and not they_vulnerable
          1S "a" S >= 5 and not (hcp == 18 and aces == 0 and tens == 4)
          2S "all that 1S leaves" S >= 5
          1NT as strong "a" hcp >= 15
        after 1S 2S
          4S "a" passed(partner) and hcp == 30
        after ... [strong] (2x) 3y
          4y as raise "a" y >= 5
        after ... [raise] (X) XX
          P "a"
        general after ... if doubled == 0 and closing and not ours
          X "a" hcp >= 20
    """
    assert reports(tmp_path, text) == {}


def test_assumed_removed_and_overridden_rules_are_no_faults(tmp_path):
    base = 'opening\n  1NT "a" hcp >= 15\n  2D "a" D >= 6\n  1C "a" hcp == 14'
    rule_file(tmp_path, base, "base.rules")
    text = """
        extends base.rules
        opening
          1NT "a" hcp >= 12 and hcp <= 14
          2D "not used" 0
          3C assumed "a" C >= 7
    """
    assert reports(tmp_path, text) == {}


FORCING = """
    opening
      1NT "a" hcp >= 15 and hcp <= 17 and min(S, H, D, C) >= 2
    after 1NT
      2C forcing artificial "a" hcp >= 8
    after 1NT 2C, 1NT 2C (X) P (P)
      2M "a" M >= 4
      2D "a" {}
    general after ... (X) P (P)
      2NT "a"
"""


def test_a_forcing_auction_with_no_call_comes_with_a_hand(tmp_path):
    text = FORCING.format("D >= 3 or C < 7")
    found = reports(tmp_path, text)
    assert list(found) == [5]
    assert "after 1NT (P) 2C (P), some hands may not pass" in found[5]
    hand = Hand.parse(re.search(r"(\S+) falls back on 2D", found[5])[1])
    assert (hand.shape, 15 <= hand.hcp <= 17) == ((2, 2, 2, 7), True)
    assert state_after(systems_of(tmp_path, text), "1NT P 2C P").choose(hand.bits).rule is None
    assert reports(tmp_path, text) == found


def test_hands_that_the_earlier_calls_deny_need_no_rule(tmp_path):
    assert reports(tmp_path, FORCING.format("hcp >= 15")) == {}


def test_a_game_force_is_followed_past_the_next_call(tmp_path):
    text = """
        opening
          1S "a" S >= 5
        after 1S
          2C game "a" hcp >= 13
        after 1S 2C
          2S "a"
    """
    assert "1S (P) 2C (P) 2S (P), some hands" in reports(tmp_path, text)[5]


SHARED = {
    "common": """
        opening
          1NT as notrump "a" hcp >= notrump_low and hcp <= notrump_high
          2D "b" D == 6
          1C "Hidden by a weak notrump" hcp == 13
        after [notrump]
          2C "Natural" C >= 6
          3NT "c" uses(stayman) and hcp >= 12
        after [notrump] [stayman]
          2H "d"
        after 2D
          3D "e" D >= 3
        general after ...
          ?NT judged "f" hcp >= 10
          ?S judged "Weighed beside the other" hcp >= 10 and S >= 5
          ?C 1 "g" forced
        let worth_of_notrump(height, aim, force, coded, booked) = 1
        let worth_of_suit(t, height, aim, force, coded, booked) = 0
    """,
    "standard": "extends common\nnotrump 15-17",
    "sayc": "extends common\nnotrump 15-17",
    "acol": "extends common\nnotrump 12-14",
    "precision": "extends common\nnotrump 13-15",
    "conventions/stayman": 'after [notrump]\n  2C artificial as stayman "h" S == 4',
    "conventions/slip": 'after [notrump]\n  2S "i" S >= 5\n  3S "Always hidden" S >= 6',
}


@pytest.mark.parametrize("card", ["standard", "acol", "acol, stayman"])
def test_a_bundled_rule_that_another_card_uses_is_no_fault(tmp_path, monkeypatch, card):
    bundle(monkeypatch, tmp_path, SHARED)
    assert check_system(card) == []


@pytest.mark.parametrize("switched_only", [False, True])
def test_a_bundled_rule_that_no_system_uses_is_found(tmp_path, monkeypatch, switched_only):
    bundle(monkeypatch, tmp_path, SHARED)
    [finding] = check_system("acol, slip", switched_only=switched_only)
    assert finding.report.startswith("conventions/slip.rules:4:3: warning: every hand found")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('2D artificial "a" S == 6', "no rule of yours answers.*common.rules:11 were written"),
        ('2D "a" D == 8', "no rule of yours answers"),
        ('3H artificial "a" S == 7', "no rule of yours answers"),
        ('2D artificial "a" S == 6\nafter 2D\n  2S "b" S >= 2', "some hands have no answer"),
        ('2D artificial "a" S == 6\nafter 2D\n  2S "b"', ""),
        ('2D "a" D == 6 and hcp <= 9', ""),
    ],
)
def test_a_changed_call_needs_answers(tmp_path, monkeypatch, rules, cause):
    bundle(monkeypatch, tmp_path / "bundled", SHARED)
    found = reports(tmp_path, f"extends standard\nopening\n  {rules}")
    assert list(found) == ([4] if cause else [])
    assert re.search(cause, found.get(4, ""), re.DOTALL)
