"""The reading of an auction: its deals against weighted shuffles, and its sense of each call."""

import math
from itertools import permutations

import numpy as np
import pytest

from redouble import Deal, Hand, Vulnerability, deals
from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import parse_calls
from redouble.bridge.cards import SEATS, WHOLE_PACK, cards_in
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of
from redouble.robot.reading.auction_reading import AuctionReading
from redouble.robot.reading.counts import counts_of
from redouble.robot.reading.inputs import HeardCall, inputs_of
from redouble.robot.reading.network import terms_of
from redouble.services.bid import load_systems

NORTH, EAST, SOUTH, WEST = SEATS
SPADES, HEARTS, DIAMONDS, CLUBS = range(4)
WEAK = "T752.J3.J854.Q97"


def reading_of(calls, system=None, notes=(), **more):
    state = load_systems(system, system).state(NORTH, Vulnerability.NONE, calls.split())
    return AuctionReading(state, [Remark(note) for note in notes], **more)


def known(hand, seat=EAST):
    return [Hand.parse(hand).bits * (each == seat) for each in SEATS]


def drawn(calls, system=None, notes=(), hand=WEAK, count=600):
    return reading_of(calls, system, notes).layouts(known(hand), count, 1)


def points(hands):
    return POINTS[holdings_of(hands)].sum(axis=0)


def length(hands, suit):
    return LENGTH[holdings_of(hands)[suit]]


def share_between(values, low, high):
    return np.mean((low <= values) & (values <= high))


def shuffles(count):
    """Round East's weak hand."""
    hand = Hand.parse(WEAK).bits
    cards = np.array([1 << card.bit for card in cards_in(WHOLE_PACK - hand)], np.uint64)
    packs = np.random.default_rng(1).permuted(np.tile(cards, (count, 1)), axis=1)
    return np.insert(packs.reshape(count, 3, 13).sum(axis=2), EAST, hand, axis=1)


def assert_as_weighted(ours, plain, reading):
    weights = reading.likelihoods(plain)
    worth = weights.sum() ** 2 / (weights**2).sum()
    assert worth > 300
    for seat in (NORTH, SOUTH, WEST):
        for measure in (points, *(lambda hands, s=suit: length(hands, s) for suit in range(4))):
            one, two = measure(ours[:, seat]), measure(plain[:, seat])
            error = one.std() * math.sqrt(2 / len(one) + 1 / worth)
            assert abs(one.mean() - np.average(two, weights=weights)) < 4 * error


@pytest.mark.parametrize(
    ("calls", "system"),
    [("1NT P 3NT P P P", None), ("1S P 2S 3C", "sayc"), ("2D", "standard, multi")],
)
def test_the_layouts_are_as_weighted_shuffles_give_them(calls, system):
    reading = reading_of(calls, system)
    assert_as_weighted(reading.layouts(known(WEAK), 1500, 1), shuffles(300_000), reading)


def test_a_walk_within_a_condition_weighs_its_islands_rightly():
    def allows(hands):
        return (length(hands[:, SOUTH], SPADES) <= 1) | (length(hands[:, SOUTH], SPADES) >= 4)

    reading, plain = reading_of("1NT P 3NT P P P"), shuffles(500_000)
    plain = plain[allows(plain)]
    ours = reading.walked(plain[:1000], known(WEAK), allows, 1)
    assert allows(ours).all()
    assert len(np.unique(ours, axis=0)) == len(ours)
    assert_as_weighted(ours, plain, reading)


def test_a_likelihood_is_a_product_over_seats_of_sums_over_the_kinds_of_hand():
    calls, hands = parse_calls("1H X 2H 2S"), shuffles(500)
    terms = terms_of(inputs_of(NORTH, Vulnerability.NONE, list(map(HeardCall, calls)))) / 64
    scores = sum(
        np.logaddexp.reduce(own[np.arange(len(own)), counts_of(hands[:, seat])].sum(axis=1), axis=1)
        for seat, own in enumerate(terms)
    )
    found = np.log(reading_of(" ".join(calls)).likelihoods(hands))
    assert found == pytest.approx(scores - scores.max(), abs=0.15)


@pytest.mark.parametrize("system", [None, "precision"])
@pytest.mark.parametrize("calls", ["", "7NT X XX", "1C 2D 3H 4S 5NT X", "P P P P"])
def test_every_hand_keeps_a_chance_after_any_auction(calls, system):
    reading = reading_of(calls, system)
    suits = [[0x1FFF << 16 * suit for suit in order] for order in permutations(range(4))]
    assert reading.likelihoods(np.vstack([np.array(suits, np.uint64), shuffles(100)])).min() > 0
    hands = reading.layouts(known(WEAK), 20, 1)
    assert (hands[:, EAST] == Hand.parse(WEAK).bits).all()
    assert len({Deal(tuple(row)) for row in hands.tolist()}) == 20


def test_a_seed_gives_the_same_deals_and_another_seed_others():
    reading = reading_of("1S P 2S")
    first, again, other = (reading.layouts(known(WEAK), 5, seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first[:, NORTH] != other[:, NORTH]).all()


def test_partner_who_never_bid_hearts_seldom_has_seven():
    hands = drawn("1C 1S 2S X 2NT P 3NT P P P", hand="T7532..J854.KQJ7")
    assert np.mean(length(hands[:, WEST], HEARTS) >= 7) < 0.2


@pytest.mark.parametrize("system", [None, "standard", "acol"])
@pytest.mark.parametrize(
    ("calls", "suit", "together"),
    [
        ("1S P 6S", SPADES, 26),
        ("1H P 7H", HEARTS, 28),
        ("1D P 6D", DIAMONDS, 26),
        ("1C P 1H P 6H", HEARTS, 26),
        ("1H P 6NT", None, 30),
        ("1D P 7NT", None, 32),
    ],
)
def test_a_leap_to_slam_shows_the_values_and_a_fit(calls, suit, together, system):
    hands = drawn(calls, system, count=200)
    assert (points(hands[:, NORTH]) + points(hands[:, SOUTH])).mean() > together
    if suit is not None:
        assert (length(hands[:, NORTH], suit) + length(hands[:, SOUTH], suit)).mean() > 8


@pytest.mark.parametrize(("call", "least"), [("7NT", 26), ("6NT", 24), ("6H", 17)])
def test_an_opening_slam_shows_a_huge_hand(call, least):
    assert points(drawn(call, count=200)[:, NORTH]).mean() > least


def test_an_unknown_notrump_may_be_weak_and_a_named_one_is_sharper():
    unknown, strong, weak = (points(drawn("1NT", s)[:, NORTH]) for s in (None, "sayc", "acol"))
    assert 0.5 < share_between(unknown, 15, 17) < share_between(strong, 15, 17) - 0.1
    assert share_between(unknown, 12, 14) > 0.1
    assert min(share_between(strong, 15, 17), share_between(weak, 12, 14)) > 0.9


def test_a_named_convention_is_read_with_both_its_meanings():
    opener = drawn("2D", "standard, multi", hand="T75.J32.J854.Q97")[:, NORTH]
    assert min(np.mean(length(opener, suit) >= 6) for suit in (SPADES, HEARTS)) > 0.25
    assert np.mean(length(opener, DIAMONDS) >= 6) < 0.05


def test_a_users_own_rules_are_read(tmp_path):
    path = tmp_path / "swapped.rules"
    path.write_text(
        'system 1\nopening\n  1H artificial "Spades" S >= 5 and hcp >= 8 and hcp <= 12\n'
        '  P "Anything else"\n'
    )
    opener = drawn("1H", path)[:, NORTH]
    assert np.mean(length(opener, SPADES) >= 5) > 0.7
    assert share_between(points(opener), 7, 13) > 0.8


def test_an_explanation_is_believed():
    assert share_between(points(drawn("1NT", notes=["12-14"])[:, NORTH]), 12, 14) > 0.85
    opener = drawn("2D", notes=["6+ hearts, 5-10"])[:, NORTH]
    assert np.mean(length(opener, HEARTS) >= 6) > 0.9
    assert length(opener, DIAMONDS).mean() < 3.5


def test_a_robots_hands_are_mostly_those_that_its_book_bids_so():
    calls, systems = "1S P 3S P 4NT P 5H P", load_systems("sayc", "sayc").with_robots(0)
    state = systems.state(NORTH, Vulnerability.NONE, calls.split())
    hands = AuctionReading(state).layouts(known("AKQJ52.AK3.K2.Q4", NORTH), 200, 1)
    assert np.mean(np.bitwise_count(hands[:, SOUTH] & np.uint64(0x1000_1000_1000_1000)) == 2) > 0.85


def test_calls_that_are_not_trusted_say_nothing():
    assert set(reading_of("1NT 2S 3NT P P P", trust=(0, 0)).likelihoods(shuffles(50))) == {1}


def test_a_game_that_is_freely_bid_seldom_lacks_a_fit_or_the_points():
    hands = drawn("1S P 2C P 2D P 2H P 3C P 3S P 4S P P P")
    assert np.mean(length(hands[:, NORTH], SPADES) + length(hands[:, SOUTH], SPADES) < 7) < 0.06
    assert np.mean(points(hands[:, NORTH]) + points(hands[:, SOUTH]) < 22) < 0.05


def surprises(systems, boards):
    """The share of hidden hands with points or a length that none of 500 layouts has."""
    missed = []
    for dealer, vulnerability, calls, hands in boards:
        reading = AuctionReading(systems.state(dealer, vulnerability, calls))
        layouts = reading.layouts([hands[0], 0, 0, 0], 500, 1)
        for seat in (EAST, SOUTH, WEST):
            both = np.append(layouts[:, seat], np.uint64(hands[seat]))
            values = np.array([points(both), *(length(both, suit) for suit in range(4))])
            missed.append(not (values[:, :-1] == values[:, -1:]).any(axis=1).all())
    return np.mean(missed)


@pytest.mark.slow
def test_another_systems_auctions_seldom_surprise_it():
    start = load_systems("precision", "acol").state(NORTH, Vulnerability.NONE)
    dealt = [deal.hands for deal in deals(count=40, seed=3)]
    boards = [(NORTH, Vulnerability.NONE, start.bid_out(hands).calls, hands) for hands in dealt]
    assert surprises(load_systems(), boards) < 0.05


@pytest.mark.parametrize("system", [None, "sayc"])
@pytest.mark.parametrize(("call", "suit"), [("4H", HEARTS), ("4S", SPADES), ("5D", DIAMONDS)])
def test_a_high_opening_is_a_pre_empt(call, suit, system):
    opener = drawn(f"{call} P P P", system, count=300)[:, NORTH]
    assert np.mean(points(opener) <= 14) > 0.85
    assert np.mean(length(opener, suit) >= 7) > 0.75


@pytest.mark.parametrize(("system", "least"), [(None, 0.4), ("acol", 0.7)])
def test_an_opening_3nt_may_be_a_long_minor(system, least):
    opener = drawn("3NT P P P", system, hand="K73.QT84.985.872", count=300)[:, NORTH]
    assert np.mean(np.maximum(length(opener, DIAMONDS), length(opener, CLUBS)) >= 7) > least


@pytest.mark.parametrize(("system", "least"), [(None, 0.8), ("sayc", 0.95)])
def test_an_opening_major_has_five_cards(system, least):
    opener = drawn("1S P 4S P P P", system, hand="K73.84.AJ85.Q972")[:, NORTH]
    assert np.mean(length(opener, SPADES) >= 5) > least


def test_an_answer_to_blackwood_shows_no_suit():
    one, two = (drawn(f"1S P 3S P 4NT P {answer} P 6S P P P")[:, SOUTH] for answer in ("5D", "5H"))
    assert length(two, HEARTS).mean() == pytest.approx(length(one, HEARTS).mean(), abs=0.3)
