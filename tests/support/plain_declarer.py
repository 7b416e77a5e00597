"""Plain references for the planner, which know nothing of its groups, kinds or search."""

import math
import random
from functools import cache
from itertools import combinations

from redouble import Board, Contract, Deal, Position, Seat
from redouble.bridge.cards import SEATS, Card, cards_in
from redouble.robot.play.beliefs import Splits
from redouble.robot.play.results import CardDecision
from redouble.solver.solver import Solver
from tests.support.card_play import seats_view

SUIT = [0x1FFF << bit // 16 * 16 for bit in range(64)]


@cache
def bits_in(cards):
    return [card.bit for card in cards_in(cards)]


def legal_bits(hand, trick):
    return bits_in((trick and hand & SUIT[trick[0]]) or hand)


@cache
def winner_of(trick, leader, trump):
    best = max(trick, key=lambda bit: (bit // 16 == trump, bit // 16 == trick[0] // 16, bit))
    return (leader + trick.index(best)) % 4


@cache
def random_ending(seed, tricks):
    """A board played at random to declarer's turn with so many tricks left. The contract needs
    what declarer can take double dummy. None if that is nothing, or no contract."""
    chance = random.Random(seed)
    pack = [16 * suit + rank for suit in range(4) for rank in range(13)]
    chance.shuffle(pack)
    deal = Deal(tuple(sum(1 << bit for bit in pack[seat::4]) for seat in range(4)))
    strain, declarer = chance.choice(["S", "H", "D", "C", "NT", "NT"]), chance.choice(SEATS)
    now, more = Position(deal, strain, declarer.after()), chance.choice([0, 0, 0, 1, 2])
    while len(now.played) < 52 - 4 * tricks + more or now.turn.side != declarer.side:
        now = now.play(chance.choice(now.legal_cards()))
    needed = Solver(memory_mb=1).value(now)
    level = now.tricks_won(declarer) + needed - 6
    if not needed or level < 1 or now.tricks_left != tricks:
        return None
    return Board(
        deal, contract=Contract.parse(f"{level}{strain}"), declarer=declarer, play=now.played
    )


def endings(tricks, count, most_layouts=math.inf):
    """Those with at least ten layouts."""
    seed = 0
    while count:
        seed += 1
        board = random_ending(seed, tricks)
        if board and 10 <= Splits(view_of(board)).size <= most_layouts:
            count -= 1
            yield board


def view_of(board):
    return seats_view(board, board.declarer, board.play)


def layouts_of(view):
    """Every possible deal, as four hands."""
    left, right = view.declarer.after(), view.declarer.after(3)
    voids, found = view.history.voids, []
    for bits in combinations(bits_in(view.unseen), 13 - view.seen[left].bit_count()):
        cards, hands = sum(1 << bit for bit in bits), list(view.seen)
        hands[left] |= cards
        hands[right] |= view.unseen ^ cards
        if not (cards & voids[left] or (view.unseen ^ cards) & voids[right]):
            found.append(tuple(hands))
    return found


def most_layouts_won(view):
    """By any line against any defence. It keeps every set of layouts that a line can win, unless
    another includes it. A set includes the layouts that the play has ruled out."""
    layouts = layouts_of(view)
    everywhere, trump, side = 2 ** len(layouts) - 1, view.trump, view.declarer.side

    @cache
    def holding(seat, cards):
        return sum(1 << number for number, hands in enumerate(layouts) if hands[seat] & cards)

    def greatest(sets):
        return [
            one for one in sets if not any(one != other and one | other == other for other in sets)
        ]

    @cache
    def winnable(gone, trick, leader, needed, possible):
        if needed <= 0 or needed > 13 - (gone.bit_count() - len(trick)) // 4:
            return [everywhere if needed <= 0 else everywhere ^ possible]
        turn, suit = (leader + len(trick)) % 4, SUIT[trick[0]] & ~gone if trick else 0
        void, choices = ~holding(turn, suit), []
        for bit in live:
            some = possible & holding(turn, 1 << bit & ~gone) & (-1 if suit >> bit & 1 else void)
            if some and len(trick) == 3:
                winner = winner_of((*trick, bit), leader, trump)
                left = needed - (winner % 2 == side)
                choices.append(winnable(gone | 1 << bit, (), winner, left, some))
            elif some:
                choices.append(winnable(gone | 1 << bit, (*trick, bit), leader, needed, some))
        if turn % 2 == side:
            return greatest({one for sets in choices for one in sets})
        kept = [everywhere]
        for sets in choices:
            kept = greatest({one & other for one in kept for other in sets})
        return kept

    trick, gone = tuple(card.bit for card in view.trick), sum(view.history.spent)
    live = bits_in(sum(layouts[0]) & ~gone)
    sets = winnable(gone, trick, int(view.trick_leader), view.tricks_needed, everywhere)
    return max(one.bit_count() for one in sets)


def survives_every_defence(view, hands, card, line):
    """Plays the real cards. `line` follows `card`."""

    def survives(line, gone, trick, leader, needed):
        if len(trick) == 4:
            leader, trick = winner_of(trick, leader, view.trump), ()
            needed -= leader % 2 == view.declarer.side
        if needed <= 0 or not line or gone.bit_count() == 52:
            return needed <= 0
        turn = (leader + len(trick)) % 4
        bits = legal_bits(hands[turn] & ~gone, trick)
        if turn % 2 == view.declarer.side:
            if line.card not in bits:
                return False
            bits = [line.card]
        return all(
            survives(line.after(bit), gone | 1 << bit, (*trick, bit), leader, needed)
            for bit in bits
        )

    trick, gone = (*(each.bit for each in view.trick), card.bit), sum(view.history.spent)
    return survives(line, gone | 1 << card.bit, trick, view.trick_leader, view.tricks_needed)


def is_in_target(notation, hand):
    """Of declarer's left-hand opponent, as dealt."""
    words, is_held = notation.split(), True
    for word in words[:4]:
        least, most = word[:-1].split("-") if "-" in word else word[:-1]
        length = (hand & SUIT[16 * "SHDC".index(word[-1])]).bit_count()
        if not int(least) <= length <= int(most):
            return False
    for word in words[4:]:
        if word in "+-":
            is_held = word == "+"
        elif bool(hand >> Card.parse(word).bit & 1) != is_held:
            return False
    return True


def all_seeing_defender(deal, seed=0):
    """Plays any card that is best double dummy."""
    solver, chance = Solver(memory_mb=16), random.Random(seed)

    def choose(view):
        now = Position(deal, view.contract.strain, view.declarer.after(), view.played)
        values = solver.card_values(now)
        return CardDecision(chance.choice([c for c in values if values[c] == max(values.values())]))

    return choose


def against(defender, declarer: Seat, robot):
    return {seat: robot.decide if seat == declarer else defender for seat in SEATS}
