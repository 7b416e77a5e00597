"""What the tests of double-dummy terms share: files of deals, and solvers that keep a record."""

import random
import re
from itertools import count, islice
from typing import NamedTuple

from redouble import _native
from tests.support import random_scripts
from tests.support.common import RANKS, SEATS, SUITS, random_deal

STRAINS = [*SUITS, "notrump"]


def bit_sets(deal):
    """From four hands of four holdings."""
    return tuple(
        sum(1 << 16 * suit + 12 - RANKS.index(rank) for suit in range(4) for rank in hand[suit])
        for hand in deal
    )


def shuffled_deals(size, seed=1):
    rng = random.Random(seed)
    return [random_deal(rng) for _ in range(size)]


def made_up_table(hands):
    """By strain and declarer. No solver would give it, so it shows where a count came from."""
    rng = random.Random(str(tuple(hands)))
    rows = ([rng.randint(0, 13) for _ in range(4)] for _ in count())
    # The PBN reader takes a row of very few tricks for a filler.
    return list(islice((row for row in rows if sum(row) > 14), 5))


def pbn_board(deal, table=None, **tags):
    """An entry of None is left out of the table."""
    tags["Deal"] = "N:" + " ".join(".".join(hand) for hand in deal)
    lines = [f'[{name} "{value}"]' for name, value in tags.items()]
    if table:
        lines.append('[OptimumResultTable "Declarer;Denomination\\2R;Result\\2R"]')
        lines += [
            f"{seat} {strain} {tricks}"
            for strain, row in zip(["S", "H", "D", "C", "NT"], table, strict=True)
            for seat, tricks in zip("NESW", row, strict=True)
            if tricks is not None
        ]
    return "\n".join(lines) + "\n\n"


def numbers_after_deals(output):
    """For each row of `printrpt(deal, ...)`."""
    rows = re.findall(r"^ n (\S+) e (\S+) s (\S+) w (\S+) ,?(.*)", output, re.MULTILINE)
    return [
        ([hand.split(".") for hand in hands], [int(each) for each in rest.split(",") if each])
        for *hands, rest in rows
    ]


class Search(NamedTuple):
    """`declarer` is None for a whole row. `low` and `high` are declarer's tricks."""

    hands: tuple
    trump: int
    declarer: int | None
    low: int = 0
    high: int = 13


def answer_from_made_up_tables(monkeypatch):
    """Replaces the native solver. Gives the list that its searches go into."""
    searches = []

    class TableSolver:
        def __init__(self, memory_bytes, path, check):
            pass

        def tricks(self, hands, trump, leader, trick, low, high, guess):
            declarer = (leader - 1) % 4
            assert 0 <= low < high <= 13
            searches.append(Search(tuple(hands), trump, declarer, 13 - high, 13 - low))
            return min(max(13 - made_up_table(hands)[trump][declarer], low), high)

        def declarer_tricks(self, hands, trump):
            searches.append(Search(tuple(hands), trump, None))
            return made_up_table(hands)[trump]

    monkeypatch.setattr(_native, "Solver", TableSolver)
    return searches


def random_value(rng, depth):
    """Few different terms, so that they often meet again."""
    if depth == 0:
        tricks = f"tricks({rng.choice(SEATS)}, {rng.choice(STRAINS[3:])})"
        cheap = rng.choice([f"hcp({rng.choice(SEATS)})", random_scripts.function(rng)])
        number = rng.choice([rng.randint(-2, 14)] * 5 + [2**30 + rng.randint(0, 9)])
        par = f"par({rng.choice(['NS', 'EW'])}, {rng.choice(['none', 'ew'])}) / 100"
        return rng.choices([tricks, cheap, str(number), par], [10, 5, 3, 1])[0]
    left, right = (random_value(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            f"({left} {rng.choice('++--*')} {right})",
            f"({left} {rng.choice('/%')} ({right} % 50 * 4 + 2))",
            f"({random_test(rng, depth - 1)} ? {left} : {right})",
            f"imps(score(vul, x3N, {left} % 14) - score(nv, x2Cx, {right} % 14))",
            random_test(rng, depth - 1),
        ]
    )


def random_test(rng, depth):
    left, right = random_value(rng, depth), rng.choice([random_value(rng, 0), rng.randint(3, 10)])
    comparison = f"({left} {rng.choice(random_scripts.COMPARISONS)} {right})"
    if depth == 0:
        return comparison
    one, other = (random_test(rng, rng.randrange(depth)) for _ in range(2))
    joined = [f"({one} and {other})", f"({one} or {other})", f"(not ({one} and {left}))"]
    return rng.choice([comparison, f"({one} ? {other} : {left})", *joined])
