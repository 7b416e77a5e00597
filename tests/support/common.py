"""Helpers that several test files share."""

import re
import struct
import sys
from itertools import combinations
from pathlib import Path

import numpy as np

from redouble.generator.plan.planner import make_plan
from redouble.languages.dealer.parser import parse_script
from redouble.languages.source import ScriptText

ROOT = Path(__file__).parents[2]
WORKLOADS = ROOT / "bench" / "workloads"
# Under the sanitizers, -S keeps the editable install out.
COMMAND = [sys.executable, *["-S"] * sys.flags.no_site, "-m", "redouble"]
SEATS = ["north", "east", "south", "west"]
SUITS = ["spades", "hearts", "diamonds", "clubs"]
RANKS = "AKQJT98765432"
# A seeded statistical test fails when a fair sampler would do so badly this rarely.
SIGNIFICANCE = 1e-4
# So many deals that the planner spares no effort.
VERY_MANY = 10**15


def parsed(text):
    return parse_script(ScriptText("test.dl", text))


def planned(text, deals=VERY_MANY):
    script = parsed(text)
    return make_plan(script.condition, script.predeal, deals)


def drawn(plan, count, seed=1):
    """The first matches as an array by deal and seat, and the tries that they took."""
    hands, serials = [], []
    blocks = plan.blocks()
    while sum(map(len, hands)) < count:
        batch = plan.draw(seed, next(blocks))
        hands.append(batch.hands)
        serials.append(batch.serials)
    return np.concatenate(hands)[:count], int(np.concatenate(serials)[count - 1]) + 1


def random_deal(rng):
    """Four hands of four holdings, as text."""
    pack = [(suit, rank) for suit in range(4) for rank in range(13)]
    if rng.random() < 0.7:
        rng.shuffle(pack)
    else:
        # Barely shuffled, for long suits and voids.
        pack.sort(key=lambda card: card[0] + rng.gauss(0, 0.6))
    hands = [sorted(pack[first : first + 13]) for first in range(0, 52, 13)]
    return [
        ["".join(RANKS[r] for s, r in hand if s == suit) for suit in range(4)] for hand in hands
    ]


def predeal_text(deal):
    return "".join(
        f"predeal {seat} " + ", ".join(map(str.__add__, "SHDC", hand)) + "\n"
        for seat, hand in zip(SEATS, deal, strict=True)
    )


def one_line_deals(output):
    """What `printoneline` printed, as from `random_deal`."""
    lines = re.findall(r"^n (\S+) e (\S+) s (\S+) w (\S+) ", output, re.MULTILINE)
    return [[hand.split(".") for hand in line] for line in lines]


def library_bytes(deals):
    """The deals as a GIB library with no tricks."""
    records = []
    for deal in deals:
        words = [
            sum(
                (seat + 1) % 4 << 2 * RANKS.index(rank)
                for seat in range(4)
                for rank in deal[seat][suit]
            )
            for suit in range(4)
        ]
        records.append(struct.pack(">4I10x", *words))
    return b"".join(records)


def every_completion(cards):
    """All the deals that hold a partial deal's cards, by deal and seat."""
    deals = [((), [1 << bit for bit in range(64) if cards.undealt >> bit & 1])]
    for seat, held in enumerate(cards.hands):
        deals = [
            ((*hands, held + sum(taken)), [card for card in left if card not in taken])
            for hands, left in deals
            for taken in combinations(left, cards.vacancies(seat))
        ]
    return np.array([hands for hands, _ in deals], dtype=np.uint64)


def without_timing(output):
    return re.sub(r"Time needed +\d+\.\d{3} sec", "Time needed", output)


def statistic(output, label):
    """A number that follows a label in Dealer's output."""
    return float(re.search(rf"^{re.escape(label)}:? (\S+)", output, re.MULTILINE)[1])
