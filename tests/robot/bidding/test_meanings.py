"""A call's words agree with its figures: what a meaning claims is true of the hands that call."""

import re
from functools import cache

import numpy as np
import pytest

from redouble import Hand, deals
from redouble.bridge.boards import DUPLICATE_CYCLE
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.convention_card import conventions
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS
from redouble.robot.bidding.system import load_system

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SUITS = ("spades", "hearts", "diamonds", "clubs")
CLAIM = re.compile(
    r"(?P<before>(?:\w+ ){0,2}?)(?P<low>\d+)(?:(?:-| or | to )(?P<high>\d+)|(?P<more>\+| or more))?"
    rf" (?:good |high-card )?(?P<of>points|{'|'.join(SUITS)})\b(?P<after>(?: \w+){{0,2}})"
)
# Words around a number that make it no claim about the bidder's own hand.
HEDGE = re.compile(r"\b(for|if|unless|usually|often|perhaps|may|opposite|between|together|or)\b")
DENIAL = re.compile(r"\b(no|not|neither|nor|without|denies|under|fewer than) $")
OTHER_HANDS = 24


@cache
def alternatives(meaning):
    """For each kind of hand that it offers, the (least, most) of what it counts."""
    text = re.sub("|".join(rf"\b{word}\b" for word in NUMBERS), _figure, meaning.lower())
    return [list(_claims(part)) for part in re.split(r"[,;] or (?!more|fewer)", text)]


def _figure(word):
    return str(NUMBERS.index(word[0]) + 1)


def _claims(text):
    for claim in CLAIM.finditer(text):
        before, low = claim["before"], int(claim["low"])
        if HEDGE.search(before + claim["after"]):
            continue
        if DENIAL.search(before):
            yield claim["of"], 0, low - 1
        elif before.endswith(("at most ", "up to ")):
            yield claim["of"], 0, low
        else:
            yield claim["of"], low, int(claim["high"] or 40)


def is_true_of(meaning, hand):
    counts = {"points": hand.hcp} | dict(zip(SUITS, map(len, str(hand).split(".")), strict=True))
    return any(
        all(least <= counts[what] <= most for what, least, most in claims)
        for claims in alternatives(meaning)
    )


def false_meanings(name, boards):
    """At each turn it tries the hand that was dealt, and others that fit the seat's calls."""
    systems, checked, false = SystemPair(load_system(name), load_system(name)), 0, {}
    for number, deal in enumerate(deals(count=boards, seed=1), 1):
        cycle = DUPLICATE_CYCLE
        state = systems.state(cycle.dealer_on(number), cycle.vulnerability_on(number))
        while not state.is_over:
            dealt = np.array([deal.hands[state.seat]], np.uint64)
            hands = np.concatenate([dealt, state.shown(state.seat).first(OTHER_HANDS)])
            choices = list(map(state.choice_at, state.choose_each(hands).tolist()))
            for hand, (call, bound) in zip(hands.tolist(), choices, strict=True):
                if bound and all(alternatives(bound.meaning)):
                    checked += 1
                    if not is_true_of(bound.meaning, Hand(hand)):
                        calls = " ".join((*state.calls, call))
                        false[bound.rule.place] = f'"{bound.meaning}": {calls} with {Hand(hand)}'
            state = state.after(choices[0].call)
    assert checked > 10 * boards
    return [f"{place} {example}" for place, example in false.items()]


@pytest.mark.parametrize(
    ("meaning", "is_true"),
    [
        ("6-9 points", False),
        ("Invites game: 10-12 points, five or more hearts", True),
        ("13+ points", False),
        ("Six or more hearts", False),
        ("Three or four hearts", False),
        ("At most 10 points", False),
        ("No four hearts", False),
        ("10+ points, without four spades", True),
        ("Asks for four spades", True),
        ("22+ points, or game in hand", True),
        ("22+ points, or six clubs", False),
    ],
)
def test_claims_are_read_as_a_player_reads_them(meaning, is_true):
    assert is_true_of(meaning, Hand.parse("K32.AQ765.Q43.82")) == is_true


@pytest.mark.slow
@pytest.mark.parametrize("system", BUNDLED_SYSTEMS)
def test_a_system_means_what_it_says(system):
    assert not (false := false_meanings(system, 400)), "\n".join(false)


@pytest.mark.slow
@pytest.mark.parametrize("convention", conventions(), ids=lambda each: each.name)
def test_a_convention_means_what_it_says(convention):
    """If it can be, in a system that does not play it already."""
    able = [name for name in BUNDLED_SYSTEMS if name not in convention.not_for]
    system = min(able, key=lambda name: name in convention.systems)
    assert not (false := false_meanings(f"{system}, {convention.name}", 120)), "\n".join(false)
