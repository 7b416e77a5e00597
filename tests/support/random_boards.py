"""Random boards, and random positions in their play."""

from redouble import Board, Contract, Strain
from redouble.bridge.cards import SEATS, cards_in


def random_board(rng):
    """Some are barely shuffled, for long suits and voids."""
    spread = rng.choice([100, 100, 1])
    pack = sorted(
        (16 * suit + rank for suit in range(4) for rank in range(13)),
        key=lambda bit: bit // 16 + rng.gauss(0, spread),
    )
    hands = [sum(1 << bit for bit in pack[start : start + 13]) for start in range(0, 52, 13)]
    rng.shuffle(hands)
    deal = "N:" + " ".join(map(hand_text, hands))
    contract = Contract(1, rng.choice(list(Strain)))
    return Board(deal, contract=contract, declarer=rng.choice(SEATS))


def hand_text(cards):
    held = cards_in(cards)
    return ".".join("".join(str(c)[1] for c in held if c.suit == suit) for suit in range(4))


def after_random_cards(board, count, rng):
    position = board.position()
    for _ in range(count):
        position = position.play(rng.choice(position.legal_cards()))
    return position
