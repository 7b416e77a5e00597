"""What the tests of Dealer's, Deal's and GIB's formats share."""

import io
import random
import subprocess
from dataclasses import replace

import numpy as np

from redouble.bridge.boards import VULNERABILITIES
from redouble.bridge.tables import TrickTable
from redouble.formats.registry import format_named
from redouble.formats.writing import BulkBoards, Style
from tests.support.board_strategies import random_board
from tests.support.files import read_bytes
from tests.support.references import reference_program

# Makes Deal print each deal, and the tricks that its reader stored under the name given.
SHOW_STORED_TRICKS = """
proc write_deal {} {
    puts -nonewline [join [north] .],[join [east] .],[join [south] .],[join [west] .]
    foreach strain {spades hearts diamonds clubs notrump} {
        foreach seat {north east south west} {
            puts -nonewline " $::deal::metadata(%s.$seat.$strain)"
        }
    }
    puts ""
}
"""
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Latin-1": lambda text: f"Soirée à Zürich\n{text}".encode("latin-1"),
    "lower case": str.lower,
    "upper case": str.upper,
    "tens": lambda text: text.upper().replace("T", "10"),
    "titles": lambda text: f"Week 3: slams\n\n# 1.2.2024\n{text}\nThe end\n",
    "empty lines": lambda text: text.replace("\n", "\n\n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "trimmed": lambda text: "\n".join(map(str.strip, text.split("\n"))),
    "padded": lambda text: "".join(f"  {line} \t\n" for line in text.splitlines()),
}


def some_boards(count, seed=1):
    """With made-up tables. Many have voids and long suits."""
    rng = random.Random(seed)
    return [
        replace(
            random_board(rng, number),
            tricks=TrickTable(tuple(rng.randrange(14) for _ in range(20))),
        )
        for number in range(1, count + 1)
    ]


def numbered(boards):
    return [(board.number, board.deal) for board in boards]


def with_tricks(boards):
    """As SHOW_STORED_TRICKS prints them."""
    return [
        " ".join([str(board.deal)[2:].replace(" ", ","), *map(str, board.tricks.entries)])
        for board in boards
    ]


def read_past_damage(data):
    errors = []
    return read_bytes(data, on_damage=errors.append), list(map(str, errors))


def written_in_batches(boards, name, size):
    """The bytes and the losses, by the way that `redouble deal` takes."""
    hands = np.array([board.deal.hands for board in boards], dtype=np.uint64)
    labels = np.array(
        [(b.number, b.dealer, VULNERABILITIES.index(b.vulnerability)) for b in boards]
    )
    writer = format_named(name).writer(io.BytesIO(), Style())
    # The last batch is empty.
    for start in range(0, len(boards) + size, size):
        part = slice(start, start + size)
        writer.add_dealt(BulkBoards(hands[part], labels[part], boards[0].tags))
    assert writer.count == len(boards)
    return writer.out.getvalue(), dict(writer.losses)


def run_deal(*arguments, folder=None):
    """The standard output of Debian's `deal`."""
    command = [reference_program("deal"), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
