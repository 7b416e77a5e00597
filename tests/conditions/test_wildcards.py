"""Wildcard hands, against a search for a card of its own for every wildcard."""

import random
from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.stats import chisquare

from redouble.bridge.cards import card_names
from redouble.bridge.errors import InputError
from redouble.bridge.wildcards import Wildcards
from redouble.probability.counting.exact import count_deals
from tests.support import random_scripts
from tests.support.common import RANKS, SIGNIFICANCE, drawn, every_completion, parsed, planned
from tests.support.plain_evaluator import evaluate

MARKS = {"?": RANKS, "H": "AKQJT", "x": "98765432"}
KINDS = [suit + mark for suit in "SHDC*" for mark in MARKS]


def can_be_matched(words, hand):
    cards = card_names(int(hand))
    fits = [
        [word[0] in (card[0], "*") and card[1] in MARKS.get(word[1], word[1]) for card in cards]
        for word in words
    ]
    return bool((maximum_bipartite_matching(csr_matrix(fits), perm_type="column") >= 0).all())


def words_near(rng, hand):
    """They fit the hand, but for a change or two."""
    words = [
        rng.choice([card, *[rng.choice([card[0], "*"]) + rng.choice(["?", mark, mark])] * 4])
        for card in rng.sample(card_names(int(hand)), rng.choice([6, 11, 13, 13]))
        for mark in ["H" if card[1] in MARKS["H"] else "x"]
    ]
    for _ in range(rng.randint(0, 2)):
        words[rng.randrange(len(words))] = rng.choice(KINDS)
    return words


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_each_matching_hand_is_counted_once(seed):
    rng = random.Random(seed)
    predeal = random_scripts.small_space(rng, (4, 0, 5, 0))
    cards = parsed(predeal).predeal.cards
    deals = every_completion(cards)
    words = words_near(rng, rng.choice(deals)[0])
    expected = [can_be_matched(words, hand) for hand in deals[:, 0]]

    condition = parsed(f'holds(north, "{" ".join(words)}")').condition
    assert (evaluate(condition, deals) != 0).tolist() == expected
    assert list(map(Wildcards.parse(" ".join(words)).matches, deals[:, 0].tolist())) == expected
    assert count_deals(condition, [], cards).total() == sum(expected)


def test_partner_holds_the_ace_king_and_two_more_spades(redouble):
    script = 'predeal south Q32.AK32.K32.432 holds(north, "SAK?? *?????????")'
    # Eight other spades are out, and 29 other cards.
    hands = sum(comb(8, more) * comb(29, 11 - more) for more in range(2, 9))
    expected = Fraction(hands, comb(39, 13))
    assert f"Exact: {expected}\n" in redouble("odds", "-e", script).out


def test_a_hand_that_fits_in_many_ways_is_dealt_no_more_often():
    predeal = random_scripts.small_space(random.Random(3), (4, 0, 5, 0))
    deals = every_completion(parsed(predeal).predeal.cards)
    words = ["*H"] * 4 + ["S?", "S?", "Hx", "*x"]
    matching = {int(hand) for hand in deals[:, 0] if can_be_matched(words, hand)}
    assert 10 < len(matching) < len(deals)
    hands, _ = drawn(planned(f'{predeal} holds(north, "{" ".join(words)}")'), 20_000)
    counts = Counter(hands[:, 0].tolist())
    assert set(counts) == matching
    assert chisquare(np.array(list(counts.values()))).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    "text",
    [
        "sak?? h10hx *h",
        "♠ AK?? ♥THx *H",
        "♠AK??♥10Hx, *H",
        "AK??.THx.. *H",
        "AS KS S? S? 10H HH Hx *H",
    ],
)
def test_spellings(text):
    assert Wildcards.parse(text) == Wildcards.parse("SAK?? HTHx *H")


def test_a_dash_is_a_void():
    void = parsed('holds(east, "A?.-..")').condition
    same = parsed("hascard(east, AS) and spades(east) > 1 and hearts(east) == 0").condition
    cards = parsed("").predeal.cards
    assert count_deals(void, [], cards) == count_deals(same, [], cards)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no card is named"),
        ("AK??", "not a suit and its cards"),
        ("♠ A x x ♥ Q x x", "'X' is not a suit and its cards"),
        ("SAK ??", "is not a suit and its cards"),
        ("SAKHQ", "put a space before each suit"),
        ("SAK SA", "SA is named twice"),
        ("*A", "'A' needs a suit"),
        ("SAZ", "'Z' is not a rank or a wildcard"),
        ("SAHHHHH", "only 5 honours in spades"),
        ("Dxxxxxxxxx", "only 8 small cards in diamonds"),
        ("S??????? *???????", "asks for 14 cards"),
        ("AK.Q", "not four suits"),
        ("H- HA", "both hold hearts and be void"),
    ],
)
def test_slips_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parsed(f'holds(north, "{text}")')


def test_an_older_script_may_use_the_word():
    assert evaluate(parsed("holds = 3 holds + 1").condition, np.zeros((1, 4), np.uint64)) == [4]
