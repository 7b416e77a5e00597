"""A set-up's script: its odds by other means, and the real Dealer's reading of it."""

import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redouble import Batch, Condition, Hand, IllegalError, deals, north, odds, south
from redouble.web.handlers.setup import script_of
from redouble.web.schemas.dealing import Setup
from tests.support.common import one_line_deals, parsed

WILDCARDS = [suit + kind for suit in "SHDC*" for kind in "?Hx"]


def script(**entries):
    return script_of(Setup.model_validate(entries)).text


@pytest.mark.parametrize("seed", range(12))
def test_wildcards_in_dealers_functions_are_those_of_holds(seed):
    rng = random.Random(seed)
    cards = rng.sample(["SA", "SK", "S2", "HT", "H9", "D5"], rng.randrange(4))
    wildcards = rng.choices([*WILDCARDS, "*H", "*x", "S?", "H?"], k=rng.randint(4, 10))
    text = script(north={"cards": cards, "wildcards": wildcards})
    named = north.holds(" ".join([*cards, "*?"]))
    assert odds(text).fraction == odds(north.holds(" ".join(cards + wildcards)), named).fraction


@pytest.mark.parametrize("count", ["shortness", "length"])
def test_ranges_keep_exactly_the_hands_within_them(count):
    ranges = {"hearts": {"min": 2, "max": 5}, "clubs": {"max": 3}, "hcp": {"min": 9, "max": 14}}
    text = script(south={**ranges, "distribution": {"min": 2, "max": 3}}, distribution_by=count)
    sample = list(deals(None, 3000, seed=1))
    wanted = [
        2 <= len(hand.hearts) <= 5
        and len(hand.clubs) <= 3
        and 9 <= hand.hcp <= 14
        and 2 <= getattr(hand, f"{count}_points") <= 3
        for hand in (deal.south for deal in sample)
    ]
    assert Batch(sample)[Condition.parse(text)].tolist() == wanted
    assert any(wanted)


def test_a_bound_of_zero_is_a_bound():
    void = odds(script(south={"spades": {"max": 0}, "hearts": {"min": 0}}))
    assert void.fraction == odds(south.spades == 0).fraction != Fraction(1)


def test_dealer_runs_the_script(debian_dealer):
    seat = {"cards": ["SA", "H2"], "wildcards": ["SH", "S?", "Hx", "*H", "*H", "*x"]}
    south = {"distribution": {"min": 3}}
    text = script(north=seat, south=south, dealer="W", vulnerability="NS", count=25)
    dealt = one_line_deals(debian_dealer("-s", 1, script=f"{text}action printoneline\n"))
    assert len(dealt) == 25
    for hands in dealt:
        assert Hand.parse(".".join(hands[0])).holds("SAH? H2x *HHx")
        assert sum(max(3 - len(suit), 0) for suit in hands[2]) >= 3


@given(st.text(alphabet='"“”„\\\n\r#*/$1 aé', max_size=12))
def test_a_title_cannot_change_the_script(title):
    read = parsed(script(title=f"{title} produce 3", count=9))
    assert read.produce == 9
    assert read.title.endswith("produce 3")


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        ({"north": {"cards": ["SA"]}, "west": {"cards": ["as"]}}, "both North and West"),
        ({"east": {"cards": ["SA", "SA"]}}, "East cannot have these cards: .* twice"),
        ({"east": {"cards": ["SA"], "wildcards": ["SH"] * 5}}, "only 5 honours in spades"),
        ({"east": {"cards": ["SA"], "wildcards": ["*?"] * 13}}, "East has 14 cards"),
    ],
)
def test_cards_that_no_hand_can_have(seats, cause):
    with pytest.raises(IllegalError, match=cause):
        script(**seats)
