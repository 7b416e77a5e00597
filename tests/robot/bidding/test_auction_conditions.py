"""An auction as a condition: it holds exactly where the book bids so, in `deal` and `odds` too."""

import json
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from redouble import Bidder, Board, Seat, Vulnerability, batches, deals, read_boards, write_boards
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from tests.support.small_system import WEAK_NOTRUMP, opening, saved

NONE, BOTH = Vulnerability.NONE, Vulnerability.ALL


@pytest.fixture
def rules(tmp_path):
    return saved(tmp_path)


@pytest.fixture
def dealt(redouble, rules, tmp_path):
    """The boards that `deal` writes, and its messages."""

    def run(*arguments):
        file = tmp_path / "out.pbn"
        result = redouble("deal", *arguments, "--system", rules, "--seed", 1, "-o", file)
        assert result.status == 0, result.err
        return list(read_boards(file)), result.err

    return run


@pytest.fixture
def odds(redouble, rules):
    def run(*arguments):
        result = redouble("odds", *arguments, "--system", rules, "--json", "--seed", 1)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def book_auctions(systems, some_deals, dealer=Seat.NORTH, vulnerability=NONE):
    start = systems.state(dealer, vulnerability)
    return [start.bid_out(deal.hands).calls for deal in some_deals]


def assert_exact(bidder, systems, count, tested, dealer, vulnerability):
    batch = next(batches(None, count, seed=2))
    auctions = book_auctions(systems, batch, dealer, vulnerability)
    distinct = [calls for calls, _ in Counter(auctions).most_common()]
    for place in np.linspace(0, len(distinct) - 1, tested).astype(int):
        for calls in (distinct[place], distinct[place][:3]):
            condition = bidder.condition(calls, dealer=dealer, vulnerability=vulnerability)
            assert batch[condition].tolist() == [each[: len(calls)] == calls for each in auctions]


def test_it_holds_exactly_where_two_systems_bid_so(rules, tmp_path):
    theirs = saved(tmp_path, WEAK_NOTRUMP, "weak.rules")
    systems = SystemPair(load_system(rules), load_system(theirs))
    bidder = Bidder(rules, east_west=theirs)
    assert_exact(bidder, systems, 1000, 14, Seat.WEST, Vulnerability.EAST_WEST)


@pytest.mark.slow
def test_it_holds_exactly_where_the_bundled_system_bids_so():
    systems = SystemPair(load_system(None), load_system(None))
    assert_exact(Bidder(), systems, 100, 1, Seat.EAST, BOTH)


@pytest.mark.parametrize(
    "auction",
    [
        "1NT P 3NT P P P",
        "1NT P 2C P 2D P 2H P P P",
        "2C P 2D P 2H",
        "P P 1S P 2S",
        "1C X",
        "1H P 1NT",
        "7NT P P P",
    ],
)
def test_the_book_bids_what_was_dealt(dealt, rules, auction):
    boards, messages = dealt("--auction", auction, "-n", 40, "--dealer", "S", "--vul", "both")
    systems, calls = SystemPair(*[load_system(rules)] * 2), tuple(auction.split())
    auctions = book_auctions(systems, (board.deal for board in boards), Seat.SOUTH, BOTH)
    assert [each[: len(calls)] for each in auctions] == [calls] * 40
    assert {(board.dealer, board.vulnerability) for board in boards} == {(Seat.SOUTH, BOTH)}
    assert "warning" not in messages


def test_a_call_too_rare_for_any_sample_is_still_exact(tmp_path):
    text = 'system 1\nopening\n  7C "this hand" hcp(S) == 4 and top5(H) == 5 and hcp(D) == 1'
    bidder = Bidder(saved(tmp_path, f"{text} and hcp(C) == 6 and H == 5 and D == 1 and C == 3\n"))
    for deal in deals(bidder.condition("7C"), 3, seed=1):
        assert (str(deal.north.hearts), str(deal.north.diamonds)) == ("AKQJT", "J")


def test_a_rule_may_divide_by_zero(dealt):
    boards, _ = dealt("--auction", "1H P P", "-e", "spades(south) == 0", "-n", 20)
    assert max(board.deal.south.hcp for board in boards) > 4


def test_the_flags_come_before_the_script(dealt):
    script = "dealer east vulnerable EW condition hcp(north) > 12"
    for flags, dealer, vulnerability in [
        ((), Seat.EAST, Vulnerability.EAST_WEST),
        (("--dealer", "W", "--vul", "none"), Seat.WEST, NONE),
    ]:
        boards, _ = dealt("--auction", "2S", "-e", script, "-n", 100, *flags)
        assert {(each.dealer, each.vulnerability) for each in boards} == {(dealer, vulnerability)}
        assert min(board.deal.north.hcp for board in boards) == 13
        assert min(board.deal[dealer].hcp for board in boards) == (5 if flags else 8)


def test_turned_boards_keep_the_auction(dealt):
    boards, messages = dealt("--auction", "2S", "--vul", "NS", "--rotate", "-n", 8)
    assert [board.dealer for board in boards] == [*Seat, *Seat]
    for board in boards:
        assert board.vulnerability.includes(board.dealer)
        assert opening(board.deal[board.dealer], vulnerable=True) == "2S"
    assert "warning" not in messages


def test_each_kind_of_a_mix_has_the_auction(dealt):
    quotas = ["--quota", "3:hcp(north) == 15", "--quota", "5:hcp(north) == 17"]
    boards, _ = dealt("--auction", "1NT", *quotas)
    assert Counter(board.deal.north.hcp for board in boards) == {15: 3, 17: 5}
    assert {opening(board.deal.north) for board in boards} == {"1NT"}


@pytest.mark.parametrize("name", ["in.pbn", "in.lin", "in.jsonl"])
def test_an_input_is_filtered_and_takes_the_dealer(dealt, tmp_path, name):
    given = list(deals(None, 60, seed=3))
    numbered = enumerate(given, start=1)
    write_boards([Board(d, number=n, auction="1C P P P") for n, d in numbered], tmp_path / name)
    boards, messages = dealt("--auction", "1S", "--dealer", "E", "--input", tmp_path / name)
    assert [board.deal for board in boards] == [d for d in given if opening(d.east) == "1S"]
    assert {(b.dealer, b.vulnerability, b.auction) for b in boards} == {(Seat.EAST, NONE, ())}
    assert "take the dealer and vulnerability of --auction" in messages


@pytest.mark.parametrize(
    ("auction", "warning", "fits"),
    [
        ("1D", "North's 1D there; other rules", lambda h: h.hcp >= 13 and len(h.diamonds) >= 6),
        ("3S", "North's 3S there; it is read as the system", lambda h: len(h.spades) >= 7),
        ("P 5C", "call 2: the book never makes East's 5C", lambda h: opening(h) == "P"),
    ],
)
def test_a_call_outside_the_book_is_read_loosely_with_a_warning(dealt, auction, warning, fits):
    boards, messages = dealt("--auction", auction, "-n", 30)
    assert all(fits(board.deal.north) for board in boards)
    assert warning in messages
    assert messages.count("warning") == 1


def test_odds_take_it_as_the_event(odds):
    def hands(points, held=0, honours=(4, 3, 2, 1)):
        if not honours:
            return comb(36, 13 - held) * (points == 0) if held <= 13 else 0
        first, *rest = honours
        return sum(comb(4, n) * hands(points - n * first, held + n, rest) for n in range(5))

    chance = Fraction(sum(map(hands, range(22, 37))), comb(52, 13))
    assert odds("--auction", "2C")["fraction"] == str(chance)


def test_odds_take_it_as_given_beside_a_script(odds):
    notrump = "shape(east, any 4333 + any 4432 + any 5332) and hcp(east) >= 15 and hcp(east) <= 17"
    event = ["-e", "dealer east condition hcp(east) == 17"]
    by_hand = odds(*event, "--given", notrump, "--auction", "1NT")
    assert odds(*event, "--auction", "1NT") == by_hand
    assert 0.2 < by_hand["probability"] < 0.3
    assert odds("--auction", "1NT", "--given", "hcp(north) < 15")["probability"] == 0


def test_odds_spread_a_value_over_it(redouble, rules):
    result = redouble("odds", "--auction", "1NT", "--by", "hcp(north)", "--system", rules)
    assert re.findall(r"^ +(\d+) ", result.out, re.MULTILINE) == ["15", "16", "17"]


def test_the_plan_names_the_points(redouble, rules):
    result = redouble("deal", "--auction", "7NT", "--system", rules, "--explain", "-n", 1)
    assert "counting by hcp(north)" in result.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["deal", "--auction", "P 1NT", "-e", "hcp(east) > 17"], "<--auction>: East's 1NT\n"),
        (["deal", "--auction", "1NT", "--quota", "hcp(north) > 17"], "<--auction>: North's 1NT"),
        (["odds", "--auction", "1NT", "-e", "predeal north SAKQJ, HAKQJ"], "the predeal"),
        (["odds", "--auction", "1NT", "-e", "1", "--given", "hcp(north) < 9"], "North's 1NT"),
        (["deal", "--auction", "1NT 1C"], "East's 1C is insufficient"),
        (["deal", "--auction", "1Z"], "'1Z' is not a call"),
        (["deal", "--auction", " "], "needs some calls"),
        (["odds", "--auction", "P", "--auction", "P"], "give --auction once"),
        (["deal", "-e", "1"], "--system goes with --auction"),
        (["odds", "--auction", "P", "--ew-system", "absent.rules"], "cannot read absent.rules"),
    ],
)
def test_bad_input_gets_its_cause(redouble, rules, arguments, message):
    result = redouble(*arguments, "--system", rules)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_other_runs_do_not_import_the_robot():
    program = (
        "import sys, redouble.cli.commands.deal, redouble.cli.commands.odds\n"
        "import redouble.cli.commands.gib\n"
        "from redouble import deals\n"
        "print([name for name in sys.modules if 'robot' in name])"
    )
    command = [sys.executable, *["-S"] * sys.flags.no_site, "-c", program]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_odds_of_judged_calls_are_sampled_to_one_percent_and_agree_with_the_book(redouble):
    result = redouble("odds", "--auction", "1S 2H", "--json", "--seed", 1)
    found = json.loads(result.out)
    low, high = found["interval"]
    assert 0.005 < (high - low) / 2 / found["probability"] <= 0.0102
    system, (batch,) = load_system(), batches(None, 60_000, seed=2, size=60_000)
    state, fitting = SystemPair(system, system).state(Seat.NORTH, NONE), batch.hands
    for call in ("1S", "2H"):
        places = state.choose_each(fitting[:, state.seat]).tolist()
        fitting = fitting[[state.choice_at(place).call == call for place in places]]
        state = state.systems.state(Seat.NORTH, NONE, [*state.calls, call])
    expected = 60_000 * found["probability"]
    assert abs(len(fitting) - expected) < 4 * expected**0.5
