"""The built-in counts, against published examples and Debian's dealer and deal."""

import random
import subprocess
from collections import Counter

import pytest

from redouble.bridge.hands import Hand, Holding
from redouble.conditions.shapes import SHAPES
from tests.support.common import RANKS, SEATS, SUITS, predeal_text, random_deal
from tests.support.references import reference_program


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("AKQJT.AKQJ.AKQJ.", {"losers": 0, "hcp": 30, "controls": 9, "playing_tricks": 13.0}),
        ("AK32.Q32.A32.432", {"losers": 8, "quick_tricks": 3.0}),
        # The textbook case for the New Losing Trick Count, where the old one gives 4 and 8.
        ("KQJ2.KQ2.KQ2.KQ2", {"losers": 4, "new_losers": 6.0}),
        ("A543.A43.A43.A43", {"losers": 8, "new_losers": 6.0}),
        # From Bridge Bum's page on distribution points.
        ("AT873.A93.6.AT43", {"hcp": 12, "length_points": 1}),
        ("AT875.AQ6532..54", {"hcp": 10, "length_points": 3}),
        ("AT87.A9.7643.AT3", {"hcp": 12, "shortness_points": 1, "length_points": 0}),
        ("A654.AT87.A764.5", {"hcp": 12, "shortness_points": 2}),
    ],
)
def test_published_hands(text, counts):
    hand = Hand.parse(text)
    assert repr({name: getattr(hand, name) for name in counts}) == repr(counts)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        (
            "quick_tricks",
            {2: "AK AKQJ2", 1.5: "AQ AQJ2", 1: "A AJT KQ KQJ", 0.5: "K2 KJT", 0: "- K QJT9"},
        ),
        (
            "playing_tricks",
            {
                13: RANKS,
                5: "AKQ32 AKT982",
                3.5: "AKJ2 KQ432",
                2.5: "AKJ AQJ",
                2: "AK AK2 AQT KQJ 65432",
                1.5: "AQ AJ AQ2 AJT KQ2 KQT KJT",
                1: "A A2 AT9 KQ KJ KJ2 KT2 QJ2 QJT 5432",
                0.5: "K2 KT K32 Q32 QT2 JT2",
                0: "- K Q QJ JT J32",
            },
        ),
        ("shortness_points", {3: "-", 2: "A 2", 1: "AK", 0: "432 5432"}),
    ],
)
def test_tables_of_holdings(name, values):
    for value, texts in values.items():
        for text in texts.split():
            assert getattr(Holding.parse(text), name) == value, text


def test_balanced_and_semibalanced_shapes():
    hands = [Hand.parse(".".join(RANKS[:length] for length in shape)) for shape in SHAPES]
    balanced = {(4, 3, 3, 3): 4, (4, 4, 3, 2): 12, (5, 3, 3, 2): 12}
    assert Counter(hand.pattern for hand in hands if hand.balanced) == balanced
    semibalanced = {**balanced, (5, 4, 2, 2): 12, (6, 3, 2, 2): 12}
    assert Counter(hand.pattern for hand in hands if hand.semibalanced) == semibalanced


def test_real_hands_count_as_dealer_does(debian_dealer):
    rng = random.Random(2)
    for deal in (random_deal(rng) for _ in range(100)):
        ours = {}
        for seat, suits in zip(SEATS, deal, strict=True):
            hand = Hand.parse(".".join(suits))
            ours[f"cccc({seat})"] = hand.kaplan_rubens, 100
            for name in ("hcp", "controls", "losers"):
                ours[f"{name}({seat})"] = getattr(hand, name), 1
            for suit in SUITS:
                ours[f"quality({seat}, {suit})"] = getattr(hand, suit).suit_quality, 100
                ours[f"losers({seat}, {suit})"] = getattr(hand, suit).losers, 1
        script = predeal_text(deal) + "action printes(" + ", \\n, ".join(ours) + ")\n"
        theirs = debian_dealer("-v", "-p1", script=script).split()
        for (call, (value, scale)), number in zip(ours.items(), theirs, strict=True):
            assert value == int(number) / scale, (call, deal)


@pytest.mark.reference
def test_every_holding_counts_as_deal_does(tmp_path):
    holdings = [Holding(bits) for bits in range(8192)]
    script = tmp_path / "counts.tcl"
    script.write_text(
        "source /usr/share/deal/lib/evaluators.tcl\n"
        f"foreach h {{{' '.join(str(holding) or '{}' for holding in holdings)}}} {{\n"
        '  puts "[newLTC holding $h] [Quality holding $h]"\n'
        "}\nflush stdout\nexit\n"
    )
    command = [reference_program("deal"), "-i", script]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    theirs = [(int(halves) / 2, int(quality) / 100) for halves, quality in map(str.split, lines)]
    assert [(holding.new_losers, holding.suit_quality) for holding in holdings] == theirs
