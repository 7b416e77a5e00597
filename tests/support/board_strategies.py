"""Hypothesis strategies for boards. The bridge in them comes from a seed, which is quick."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import SEATS
from redouble.bridge.deals import Deal
from redouble.bridge.tables import TrickTable
from tests.support.common import random_deal

BIDS = [f"{level}{strain}" for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]
_SYNTAX = ['"', "\\", "|", ",", ";", "{", "}", "[", "]", "#", "%", "=", "<b>", "&", "pn|", "é", "♠"]
# One line, with no space at either end, and full of what formats take for syntax.
texts = (
    st.lists(st.sampled_from([*_SYNTAX, " ", "a", "Text", "1"]), min_size=1, max_size=6)
    .map(lambda parts: "".join(parts).strip())
    .filter(bool)
)
_generators = st.integers(0, 2**32).map(random.Random)


def random_auction(rng):
    calls, bid, bidder, doubled = [], -1, 0, ""
    while len(calls) < 4 or calls[-3:] != ["P"] * 3:
        is_theirs = bid >= 0 and (len(calls) - bidder) % 2
        choices = ["P"] * 5 + BIDS[bid + 1 : bid + 6 : 2]
        choices += ["X"] * (is_theirs and not doubled) + ["XX"] * 3 * (
            doubled == "X" and not is_theirs
        )
        call = rng.choice(choices)
        if call in BIDS:
            bid, bidder, doubled = BIDS.index(call), len(calls), ""
        elif call != "P":
            doubled = call
        calls.append(call)
    return calls


def random_board(rng, number=1):
    """With the usual dealer and vulnerability."""
    return Board(Deal.parse(" ".join(map(".".join, random_deal(rng)))), number=number)


def played(board, rng, cards=None):
    """With a whole auction, and unless it is passed out, some cards and a possible result."""
    board = replace(board, auction=random_auction(rng))
    if (position := board.position()) is None:
        return board
    for _ in range(rng.choice([52, rng.randrange(52)]) if cards is None else cards):
        position = position.play(rng.choice(position.legal_cards()))
    result = position.tricks_won(board.declarer) + rng.randint(0, position.tricks_left)
    return replace(board, play=position.played, result=result)


tables = st.lists(st.integers(0, 13), min_size=20, max_size=20).map(tuple).map(TrickTable)
deals = _generators.map(lambda rng: random_board(rng).deal)
# Any number, dealer and vulnerability.
bare_boards = st.builds(
    Board,
    deals,
    number=st.integers(1, 40) | st.integers(1, 10**6),
    dealer=st.sampled_from(SEATS),
    vulnerability=st.sampled_from(Vulnerability),
)
played_boards = st.builds(played, bare_boards, _generators)


@st.composite
def annotated_boards(draw):
    """Also with a table, tags, notes, glyphs and comments."""
    board = draw(played_boards)
    comments = st.lists(texts, max_size=2).map(tuple)
    glyphs = st.sets(st.integers(1, 255), max_size=2).map(sorted).map(tuple)
    remark = st.builds(Remark, st.just("") | texts, st.booleans(), glyphs, comments).filter(any)

    def remarks(count):
        return draw(st.dictionaries(st.integers(0, count - 1), remark, max_size=3)) if count else {}

    names = st.sampled_from(["Event", "Site", "North", "East", "South", "West", "Room", "My_Own1"])
    places = st.sampled_from(["", "Deal", "Result", "Auction", "Auction end"])
    annotations = Annotations(
        remarks(len(board.auction)),
        remarks(len(board.play)),
        draw(
            st.dictionaries(places, st.lists(texts, min_size=1, max_size=3).map(tuple), max_size=2)
        ),
    )
    tags = draw(st.dictionaries(names, texts, max_size=5))
    return replace(board, tricks=draw(st.none() | tables), tags=tags, annotations=annotations)
