"""A call whose meaning a layer changes must not get the answers that were written for the old."""

import pytest

from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from tests.support.rule_files import bundle, call_of, rule_file, systems_of

HAND = "K43.T52.Q542.K87"
FILES = {
    "common": """
        opening
          2C artificial as strong "a" hcp >= 22
          1M "b" hcp >= 12 and M >= 5
          1C "c" hcp >= 12
          2D as weak "d" D >= 6
        after 1x, 2x, 3x
          4NT "By a variable"
        after 3C
          5NT 60 "Literally"
        after [strong]
          6NT 60 "By name"
        after ??
          7NT 1 "To anything"
        after (2x)
          X "Their call"
    """,
    "standard": "extends common\nnotrump 15-17",
    "acol": 'extends common\nnotrump 12-14\nopening\n  1M "e" hcp >= 12 and M == 4',
    "precision": 'extends common\nnotrump 13-15\nopening\n  1C 60 artificial "f" hcp >= 16',
    "conventions/multi": 'opening\n  2D artificial "g" S == 6\nafter 2x (X)\n  3S "Own"',
    "conventions/strong-two": 'opening\n  2D 60 "h" D >= 6 and hcp >= 16',
    "conventions/odd": 'opening\n  3m artificial "i" S == 7',
    "conventions/raises": 'after 1m\n  2m 70 "j"',
}


@pytest.fixture(autouse=True)
def small_bundle(tmp_path, monkeypatch):
    bundle(monkeypatch, tmp_path / "bundled", FILES)


@pytest.mark.parametrize(
    ("rule", "auction", "answer"),
    [
        ('2D artificial "Multi" S == 6', "2D P", "7NT"),
        ('2D artificial "Multi, with the same hands" D >= 6', "2D P", "7NT"),
        ('2D 60 "Strong" D >= 6 and hcp >= 16', "2D P", "7NT"),
        ('2D 60 as weak "The name keeps the answers" D >= 6 and hcp >= 16', "2D P", "4NT"),
        ('1M "Narrower" hcp >= 11 and hcp <= 15 and M >= 5', "1S P", "4NT"),
        ('1M "Four cards" hcp >= 12 and M >= 4 and M >= oM', "1S P", "4NT"),
        ('2C "Natural" C >= 6', "2C P", "7NT"),
        ('2C artificial "Stronger" hcp >= 23', "2C P", "6NT"),
        ('3C artificial "New" S == 7', "3C P", "7NT"),
        ('3C "New, and natural" C == 7', "3C P", "5NT"),
        ('2D artificial "The opponents still see it" S == 6', "2D", "X"),
        ('2D artificial "Own answers" S == 6\nafter 2x\n  2S "a"', "2D P", "2S"),
    ],
)
def test_a_users_call(tmp_path, rule, auction, answer):
    systems = systems_of(tmp_path, f"extends standard\nopening\n  {rule}")
    assert call_of(systems, HAND, auction) == answer


@pytest.mark.parametrize(
    ("card", "auction", "answer"),
    [
        ("standard, multi", "2D P", "7NT"),
        ("standard, multi", "2D X", "3S"),
        ("standard, strong-two", "2D P", "7NT"),
        ("standard, odd", "3D P", "7NT"),
        ("standard, odd", "3C P", "5NT"),
        ("acol", "1S P", "4NT"),
        ("acol, raises", "1C P", "2C"),
        ("precision, raises", "1C P", "7NT"),
    ],
)
def test_a_bundled_call(card, auction, answer):
    assert call_of(SystemPair(*[load_system(card)] * 2), HAND, auction) == answer


def test_a_users_base_keeps_its_answers_unless_it_gave_the_call(tmp_path):
    answers = 'extends standard\nafter 2D\n  2S "a"\nafter 2H\n  2S "b"'
    rule_file(tmp_path, f'{answers}\nopening\n  2H "c" H == 6', "base.rules")
    systems = systems_of(
        tmp_path, 'extends base.rules\nopening\n  2D artificial "d"\n  2H artificial "e"'
    )
    assert [call_of(systems, HAND, calls) for calls in ("2D P", "2H P")] == ["2S", "7NT"]
