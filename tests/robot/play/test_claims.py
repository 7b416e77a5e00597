"""Claims, against brute force over every layout, and played out at the table."""

import random
from functools import cache
from itertools import combinations

import pytest

from redouble import Board, Card, Position, Seat, Solver
from redouble.bridge.cards import SEATS, card_at, cards_in
from redouble.bridge.views import controller
from redouble.robot.play.claims import is_sure, searches
from tests.support.card_play import seats_view
from tests.support.random_boards import after_random_cards, random_board


def sure_tricks(view):
    tricks = 0
    for search in searches(view):
        # From the top, since a modest target leaves the most lines to try.
        tricks = next((n for n in range(view.tricks_left, tricks, -1) if search.proves(n)), tricks)
    return tricks


def claimed_card(view, tricks):
    """With more steps, since a line that was proven must be found again from each position."""
    bits = (search.first_card(tricks) for search in searches(view, 300_000))
    return next((card_at(bit) for bit in bits if bit is not None), None)


def every_layout(position, view):
    """The hands now held, for each deal in which the cards so far could have been played."""
    first, second = view.hidden_seats
    hands = list(position.hands)
    pool, gone = hands[first] | hands[second], [0] * 4
    replay = Position(position.deal, position.strain, position.leader)
    for card in position.played:
        if replay.trick and card.suit != replay.trick[0].suit:
            gone[replay.turn] |= 0x1FFF << 16 * replay.trick[0].suit
        replay = replay.play(card)
    for cards in combinations(cards_in(pool), hands[first].bit_count()):
        hands[first] = sum(1 << card.bit for card in cards)
        hands[second] = pool - hands[first]
        if not (hands[first] & gone[first] or hands[second] & gone[second]):
            yield tuple(hands)


def brute_force(position, view):
    """The claimer picks one card for all the layouts that still fit, and the others any card."""
    trump = position.strain.trump

    def legal(hand, trick):
        following = trick and hand & 0x1FFF << trick[0] // 16 * 16
        return following or hand

    @cache
    def value(layouts, turn, trick):
        if len(trick) == 4:
            strength = [(b // 16 == trump, b // 16 == trick[0] // 16, b) for b in trick]
            winner = (turn + strength.index(max(strength))) % 4
            return (winner % 2 == view.seat.side) + value(layouts, winner, ())
        outcomes = {}
        for hands in layouts:
            cards = legal(hands[turn], trick)
            while cards:
                bit = cards.bit_length() - 1
                cards ^= 1 << bit
                rest = (*hands[:turn], hands[turn] ^ 1 << bit, *hands[turn + 1 :])
                outcomes.setdefault(bit, []).append(rest)
        values = [value(frozenset(o), (turn + 1) % 4, (*trick, b)) for b, o in outcomes.items()]
        is_ours = controller(SEATS[turn], view.declarer) == view.seat
        return (max if is_ours else min)(values, default=0)

    trick = tuple(card.bit for card in position.trick)
    return value(frozenset(every_layout(position, view)), int(position.turn), trick)


@pytest.mark.slow
def test_small_endings_are_exact():
    rng, found = random.Random(1), set()
    for count in [*range(40, 53)] * 16 + [38, 39] * 2:
        board = random_board(rng)
        position = after_random_cards(board, count, rng)
        view = seats_view(board, rng.choice(SEATS), position.played)
        tricks = brute_force(position, view)
        assert sure_tricks(view) == tricks, (board, position.played, view.seat)
        assert is_sure(view, tricks)
        assert not is_sure(view, tricks + 1)
        found.add((view.is_declaring, tricks))
    assert found >= {(side, tricks) for side in (False, True) for tricks in range(4)}


def tricks_by_the_line(board, position, seat, tricks, reply):
    """`reply` gives the cards of all who do not claim."""
    goal = position.tricks_won(seat) + tricks
    while position.tricks_left and (need := goal - position.tricks_won(seat)) > 0:
        view = seats_view(board, seat, position.played)
        is_ours = controller(position.turn, board.declarer) == view.seat
        position = position.play(claimed_card(view, need) if is_ours else reply(position))
    return tricks - goal + position.tricks_won(seat)


@pytest.mark.slow
def test_no_false_claim_in_random_games():
    rng, solver, claimed = random.Random(2), Solver(memory_mb=8), 0

    def best(position):
        values = solver.card_values(position)
        return max(values, key=values.get)

    for game in range(30):
        board = random_board(rng)
        position = after_random_cards(board, rng.randrange(16, 36), rng)
        seat = rng.choice([board.declarer, *SEATS])
        tricks = sure_tricks(seats_view(board, seat, position.played))
        value = solver.value(position)
        assert tricks <= (
            value if position.turn.side == seat.side else position.tricks_left - value
        )
        reply = best if game % 2 else lambda now: rng.choice(now.legal_cards())
        assert tricks_by_the_line(board, position, seat, tricks, reply) >= tricks
        claimed += tricks
    assert claimed > 30


def south_declares(north, south, contract, west, played):
    """East has the rest."""
    return Board(f"S:{south} {west} {north} -", contract=contract, declarer="S", play=played)


EVERYDAY = {
    "all winners": (
        ("432.AKQ.5432.AKQ", "AKQ.432.AKQJ.432", "7NT", "JT98.JT9.T98.JT9", "SJ"),
        13,
    ),
    "a suit to unblock": (
        ("AK.A32.65432.432", "QJT98.KQ4.AK.AKQ", "7NT", "765.JT9.QJT.JT98", "CJ"),
        13,
    ),
    "draw trumps": (
        ("5432.AKQ2.K32.32", "AKQJT.43.AQ4.AK4", "7S", "98.JT98.JT9.QJT9", "S9"),
        13,
    ),
    "a high cross-ruff": (
        ("KJ9753..65432.32", "AQT864.65432..A4", "5S", "2.AKQJ.AKQJ.KQJT", "S2"),
        12,
    ),
    "concede one trick": (
        ("432.AK32.KQJT.32", "AKQ.Q54.432.AKQ4", "6NT", "JT98.JT9.A98.JT9", "SJ"),
        12,
    ),
    "knock out the ace of trumps": (
        ("65432.AK2.K32.K2", "KQJT98.Q3.AQ4.A4", "6S", "A7.JT98.JT9.QJT9", "S7"),
        12,
    ),
    "a ruff is possible": (
        ("5432.AK2.K32.K32", "KQJT98.Q3.AQ4.A4", "6S", "A7.JT98.JT9.QJT9", "S7"),
        11,
    ),
    "a two-way finesse": (
        ("432.AKQ2.KT2.432", "AKQ.J43.AJ3.AKQ5", "7NT", "JT98.T98.Q98.JT9", "SJ"),
        12,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EVERYDAY)
def test_everyday_claims(name):
    fields, tricks = EVERYDAY[name]
    board, rng = south_declares(*fields), random.Random(3)
    view = seats_view(board, Seat.SOUTH, board.play)
    assert is_sure(view, tricks)
    assert not is_sure(view, tricks + 1)
    assert sure_tricks(view) == tricks

    def reply(position):
        return rng.choice(position.legal_cards())

    assert tricks_by_the_line(board, board.position(), Seat.SOUTH, tricks, reply) >= tricks


def test_a_finesse_is_a_claim_once_it_is_marked():
    hands = "432.AKQ.5432.AKQ", "AKQ.432.AKJT.432", "7NT", "JT987.JT98..JT98"
    unmarked = south_declares(*hands, "SJ S2 S5 SA")
    assert not is_sure(seats_view(unmarked, Seat.SOUTH, unmarked.play), 12)
    marked = south_declares(*hands, "SJ S2 S5 SA DA S7 D2 D6")
    assert is_sure(seats_view(marked, Seat.SOUTH, marked.play), 11)


def test_a_defender_counts_top_tricks_before_dummy_is_seen():
    board = south_declares("432.AKQ.5432.AKQ", "65.5432.AKQJ.432", "3NT", "AKQJT.JT9.T9.JT9", "")
    view = seats_view(board, Seat.WEST)
    assert sure_tricks(view) == 5
    assert claimed_card(view, 5).suit == Card.parse("SA").suit
    assert claimed_card(view, 6) is None
