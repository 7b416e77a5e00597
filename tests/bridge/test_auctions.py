"""Which auctions are legal, and their contracts."""

import copy
import json
import pickle
import random
from itertools import product

import pytest
from endplay.types import Bid, Player
from endplay.types import Contract as TheirContract

from redouble import Board, IllegalError, MalformedError, Seat, Strain
from redouble.bridge.auctions import CALLS, Auction, Call
from tests.support.board_strategies import random_auction

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"


def test_contract_and_declarer_agree_with_endplay():
    rng = random.Random(1)
    for _ in range(500):
        calls, dealer = random_auction(rng), Seat(rng.randrange(4))
        theirs = TheirContract.from_auction(Player(dealer), list(map(Bid, calls)))
        contract, declarer = Auction(dealer, calls).outcome
        assert (contract is None) == theirs.is_passout()
        if contract:
            assert (contract.level, contract.strain.trump) == (theirs.level, theirs.denom)
            assert (contract.doubling, declarer) == (theirs.penalty, theirs.declarer)


@pytest.mark.parametrize("bids", [("7NT",), ("1C", "7NT"), ("1C", "1NT", "2C")])
def test_the_number_of_auctions_is_the_published_one(bids):
    """With all 35 bids there are (4 * 22**35 - 1) / 3."""
    auction = Auction(Seat.NORTH)

    def count():
        found = auction.has_ended
        for call in auction.legal_calls:
            if call in bids or not call.is_bid:
                auction.push(call)
                found += count()
                assert auction.pop() is call
        return found

    assert count() == (4 * 22 ** len(bids) - 1) // 3


def test_an_auction_keeps_the_calls_before_an_illegal_one():
    auction = Auction(Seat.WEST)
    with pytest.raises(IllegalError, match="call 3: East's X needs an opponent's bid"):
        auction.extend(["1C", "P", "X", "P"])
    assert (auction.calls, auction.last_bid, auction.contract) == (("1C", "P"), "1C", None)


def test_a_call_shows_as_its_name_and_knows_its_parts():
    call = Call.parse("3n")
    assert (call.level, call.strain, call.is_bid) == (3, Strain.NOTRUMP, True)
    assert (repr(call), f"{call}", json.dumps(call)) == ("'3NT'", "3NT", '"3NT"')
    assert pickle.loads(pickle.dumps(call)) is copy.deepcopy(call) is call
    assert [each.rank for each in CALLS] == [*range(1, 36), 0, 0, 0]


@pytest.mark.parametrize(("first", "second"), list(product(["1C", "1nt", "2♠"], repeat=2)))
def test_a_bid_must_be_higher(first, second):
    if ["1C", "1nt", "2♠"].index(second) > ["1C", "1nt", "2♠"].index(first):
        assert Board(DEAL, auction=[first, second]).contract is None
    else:
        with pytest.raises(IllegalError, match=r"East's .* is insufficient"):
            Board(DEAL, auction=[first, second])


def test_a_board_takes_the_spellings_that_people_use():
    board = Board(DEAL, number=2, auction="1n - pass, 3NT dbl Rdbl p P PASS", play="♠6")
    assert board.auction == ("1NT", "P", "3NT", "X", "XX", "P", "P", "P")
    assert (str(board.contract), board.declarer) == ("3NTXX", Seat.EAST)
    assert board.vulnerability.value == "NS"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"auction": "1Z"}, MalformedError),
        ({"number": 0}, IllegalError),
        ({"play": "S6"}, IllegalError),
        ({"contract": "3NT", "declarer": "E", "play": "SA"}, IllegalError),
        ({"result": 14}, IllegalError),
        ({"tags": {"A b": ""}}, MalformedError),
        ({"tags": {"dealer": "S"}}, IllegalError),
        ({"tags": {"Round": 1}}, TypeError),
        ({"tricks": 9}, TypeError),
    ],
)
def test_a_board_checks_its_fields(fields, error):
    with pytest.raises(error):
        Board(DEAL, **fields)
