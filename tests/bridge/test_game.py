"""A game from the first call to the score, against endplay and against brute force."""

import doctest
import pickle
import random

import pytest
from endplay.types import Bid, Denom, Player, Vul
from endplay.types import Contract as TheirContract
from endplay.types import Deal as TheirDeal

from redouble import Board, Card, Deal, IllegalError, Seat, Vulnerability
from redouble.bridge import auctions
from redouble.bridge import game as game_module
from redouble.bridge.auctions import CALLS, PASS, parse_calls
from redouble.bridge.boards import north_south_score
from redouble.bridge.cards import SEATS, WHOLE_PACK, cards_in
from redouble.bridge.game import Claim, Game

DEAL = Deal.parse("N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652")
PACK = cards_in(WHOLE_PACK)
THEIR_VULNERABILITY = dict(zip(Vulnerability, (Vul.none, Vul.ns, Vul.ew, Vul.both), strict=True))


def random_game(rng):
    """At the end of an auction with a contract."""
    cards = rng.sample(PACK, 52)
    hands = [sum(1 << card.bit for card in cards[seat::4]) for seat in SEATS]
    game = Game(hands, rng.choice(SEATS), rng.choice(list(Vulnerability)))
    game.push(rng.choice(game.legal_moves[:10]))
    while game.phase == "bidding":
        legal = game.legal_moves
        game.push(rng.choice([*legal[:3], *legal[-2:], PASS, PASS, PASS]))
    return game


def in_three_notrump(known=SEATS):
    game = Game([DEAL.hands[seat] if seat in known else 0 for seat in SEATS], Seat.EAST)
    for call in parse_calls("1NT P 3NT P P P"):
        game.push(call)
    return game


def state(game):
    views = [game.view(seat) for seat in SEATS]
    return views, game.moves, game.phase, game.turn, game.legal_moves, game.to_board()


@pytest.mark.parametrize("module", [auctions, game_module])
def test_the_examples_run(module):
    assert doctest.testmod(module).failed == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_turns_legal_cards_and_score_agree_with_endplay(seed):
    game = random_game(rng := random.Random(seed))
    contract = TheirContract.from_auction(Player(game.dealer), list(map(Bid, game.auction.calls)))
    theirs = TheirDeal(str(game.to_board().deal), first=contract.declarer.lho)
    theirs.trump, tricks = Denom(contract.denom), 0
    while game.phase == "play":
        assert game.turn == theirs.curplayer
        is_dummy = theirs.curplayer == contract.declarer.partner
        assert game.controller == (contract.declarer if is_dummy else theirs.curplayer)
        names = {card.suit.name[0].upper() + card.rank.abbr for card in theirs.legal_moves()}
        assert set(map(str, game.legal_moves)) == names
        game.push(card := rng.choice(game.legal_moves))
        theirs.play(str(card))
        tricks += not theirs.curtrick and theirs.first % 2 == contract.declarer % 2
    assert game.result == tricks
    contract.result = tricks - 6 - contract.level
    score = contract.score(THEIR_VULNERABILITY[game.vulnerability])
    assert game.score == (-score if contract.declarer % 2 else score)
    assert game.score == north_south_score(game.to_board())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_push_takes_just_the_legal_moves_and_pop_restores(seed):
    whole = random_game(rng := random.Random(seed))
    while whole.phase == "play":
        whole.push(rng.choice(whole.legal_moves))
    known = rng.sample(SEATS, seed)
    game = Game([whole.hands[seat] if seat in known else 0 for seat in SEATS], whole.dealer)
    states = []
    for move in whole.moves:
        states.append(state(game))
        accepted = []
        for tried in (*CALLS, *PACK):
            try:
                game.push(tried)
            except IllegalError:
                continue
            accepted.append(game.pop())
        assert accepted == game.legal_moves
        assert state(game) == states[-1]
        game.push(move)
    assert game.result == whole.result
    for move in reversed(whole.moves):
        assert (game.pop(), state(game)) == (move, states.pop())
    with pytest.raises(IllegalError, match="nothing to take back"):
        game.pop()


def test_a_view_has_only_the_seats_own_hand_and_dummy_after_the_lead():
    assert Game(DEAL.hands, Seat.WEST).view().hand == DEAL.hands[Seat.WEST]
    assert Game(DEAL.hands, Seat.WEST).view(Seat.NORTH).turn == Seat.WEST
    with pytest.raises(IllegalError, match="no contract"):
        _ = Game(DEAL.hands).view().contract
    game = in_three_notrump()
    assert [sum(game.view(seat).seen) for seat in SEATS] == list(DEAL.hands)
    game.push(lead := Card.parse("S6"))
    public = DEAL.hands[Seat.WEST] | 1 << lead.bit
    assert [sum(game.view(seat).seen) for seat in SEATS] == [h | public for h in DEAL.hands]


def test_a_revealed_hand_must_fit_and_is_forgotten_with_the_move_before_it():
    game = in_three_notrump(known=[Seat.NORTH])
    with pytest.raises(IllegalError, match="South cannot play SQ: it is North's card"):
        game.push(Card.parse("SQ"))
    game.push(Card.parse("S6"))
    for hand, cause in [
        (DEAL.hands[Seat.NORTH], "West cannot hold SQ .*: North does"),
        (DEAL.hands[Seat.SOUTH], "with that hand, at trick 1 South cannot play S6"),
        (1, "has 13 cards, not 1"),
    ]:
        with pytest.raises(IllegalError, match=cause):
            game.reveal(Seat.WEST, hand)
    game.reveal(Seat.WEST, DEAL.hands[Seat.WEST])
    game.reveal(Seat.EAST, DEAL.hands[Seat.EAST])
    assert game.hands == DEAL.hands
    game.pop()
    assert game.hands == (DEAL.hands[Seat.NORTH], 0, 0, 0)


@pytest.mark.parametrize(("seat", "result"), [(Seat.EAST, 4), (Seat.WEST, 4), (Seat.NORTH, 9)])
def test_a_claim_ends_the_play_of_one_copy(seat, result):
    game = (original := in_three_notrump()).copy()
    with pytest.raises(IllegalError, match="at most the 13 left"):
        game.push(Claim(seat, 14))
    game.push(Claim(seat, 4))
    assert (game.phase, game.result, game.legal_moves) == ("over", result, [])
    assert state(pickle.loads(pickle.dumps(game))) == state(game)
    assert (original.phase, original.result) == ("play", None)
    assert (game.pop(), state(game)) == (Claim(seat, 4), state(original))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"auction": "1C P"},
        {"auction": "P P P P"},
        {"auction": "1NT P 3NT P P P", "play": "S6 SJ", "result": 9},
        {"contract": "4S", "declarer": "S", "play": "SJ"},
    ],
)
def test_a_board_survives_a_game(fields):
    board = Board(DEAL, number=2, tags={"Event": "Pairs"}, **fields)
    assert Game.from_board(board).to_board(board) == board


def test_an_auction_is_closed_or_left_out_to_fit_the_contract():
    for contract, calls in [("1NT", ("1NT", "P", "P", "P")), ("3NT", ())]:
        game = Game.from_board(Board(DEAL, auction="1NT", contract=contract, declarer="N"))
        assert (game.view().calls, str(game.contract), game.turn) == (calls, contract, Seat.EAST)
        with pytest.raises(IllegalError):
            game.push(PASS)


def test_the_hand_that_was_known_first_is_the_first_to_object():
    game = in_three_notrump(known=[Seat.WEST])
    game.reveal(Seat.NORTH, DEAL.hands[Seat.NORTH])
    spades = sum(1 << card.bit for card in PACK[:13])
    with pytest.raises(IllegalError, match="South cannot hold SJ: West does"):
        game.reveal(Seat.SOUTH, spades)
