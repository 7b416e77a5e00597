"""Which auctions are legal, and their contracts."""

import random
from itertools import product

import pytest
from endplay.types import Bid, Player
from endplay.types import Contract as TheirContract

from redouble import Board, IllegalError, MalformedError, Seat
from redouble.bridge.auctions import is_over, outcome
from tests.support.board_strategies import random_auction

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"


def test_contract_and_declarer_agree_with_endplay():
    rng = random.Random(1)
    for _ in range(500):
        calls, dealer = random_auction(rng), Seat(rng.randrange(4))
        theirs = TheirContract.from_auction(Player(dealer), list(map(Bid, calls)))
        contract, declarer = outcome(calls, dealer)
        assert (contract is None) == theirs.is_passout()
        if contract:
            assert (contract.level, contract.strain.trump) == (theirs.level, theirs.denom)
            assert (contract.doubling, declarer) == (theirs.penalty, theirs.declarer)


def test_the_number_of_auctions_with_one_bid_is_the_published_one():
    """The count of all auctions is (4 * 22**35 - 1) / 3, so with one bid there are 29."""

    def count(calls):
        try:
            outcome(calls, Seat.NORTH)
        except IllegalError:
            return 0
        return is_over(calls) + sum(count([*calls, call]) for call in ("P", "X", "XX", "7NT"))

    assert count([]) == (4 * 22 - 1) // 3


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
