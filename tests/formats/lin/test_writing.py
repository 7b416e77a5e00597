"""Writing LIN and links, checked against our own reader and endplay's."""

import html
import io
import random
import re
from dataclasses import replace

import pytest
from endplay.parsers import lin
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble.bridge.annotations import Annotations, Passage, Remark
from redouble.bridge.boards import Board
from redouble.formats.read import read_boards
from tests.support.board_strategies import annotated_boards, played, random_board
from tests.support.common import ROOT
from tests.support.files import losses, read_bytes, written
from tests.support.lin_samples import CALLS, DEAL, EAST, HANDS, bridge_of

RECORDS = ROOT.parent / "shared" / "data" / "records"
NAMES = ("North", "East", "South", "West")
AWKWARD = ["a|b", "Lee, Jr", "x|pn|y", "opn", "two\nlines", "<b>", "&lt;", "%PIPE%", "!", "é\xa0♠"]


def comments_of(board):
    annotations = board.annotations
    remarks = [*annotations.calls.values(), *annotations.cards.values()]
    groups = [*annotations.comments.values(), *(each.comments for each in remarks)]
    notes = [each.note for each in annotations.cards.values() if each.note]
    return sorted([*notes, *(text for group in groups for text in group)])


def alerts_of(board):
    return {place for place, each in board.annotations.calls.items() if each.alert}


def as_endplay_has_it(board):
    calls = [
        f"{call.level}{['S', 'H', 'D', 'C', 'NT'][call.denom]}"
        if hasattr(call, "level")
        else call.penalty.abbr.upper() or "P"
        for call in board.auction
    ]
    return Board(
        " ".join(hand.to_pbn() for _, hand in board.deal),
        number=board.board_num,
        dealer=board.dealer.name,
        vulnerability=board.vul.name,
        auction=calls,
        play=[card.suit.name[0] + card.rank.abbr for card in board.play],
    )


def endplay_reads(data):
    return lin.load(io.StringIO(data.decode()))


def test_a_bare_board_is_as_in_a_teachers_file():
    assert written([Board(DEAL, number=2)], "lin").decode() == (
        f"qx|o2|pn|,,,|st||md|4{HANDS}{EAST}|rh||ah|Board 2|sv|n|pg||\n"
    )


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(annotated_boards(), min_size=1, max_size=3), st.sampled_from(["lin", "handviewer"]))
def test_round_trip(boards, name):
    for old, new in zip(boards, read_bytes(written(boards, name)), strict=True):
        assert bridge_of(new) == bridge_of(old)
        assert new.tags == {tag: old.tags[tag] for tag in old.tags.keys() & {"Event", *NAMES}}
        assert (new.notes, alerts_of(new)) == (old.notes, alerts_of(old))
        assert comments_of(new) == comments_of(old)


@settings(max_examples=20)
@given(st.lists(annotated_boards(), min_size=1, max_size=3))
def test_endplay_reads_ours(boards):
    for ours, theirs in zip(boards, endplay_reads(written(boards, "lin")), strict=True):
        assert as_endplay_has_it(theirs) == replace(bridge_of(ours), result=None)
        assert {n for n, call in enumerate(theirs.auction) if call.announcement} == set(ours.notes)
        assert {n for n, call in enumerate(theirs.auction) if call.alertable} == alerts_of(ours)
        if theirs.claimed:
            assert 6 + theirs.contract.level + theirs.contract.result == ours.result


def test_no_claim_is_invented_for_endplay():
    """It fails on an unfinished trick unless there is a claim. If that changes, mend bbo.md."""
    board = Board(DEAL, dealer="N", auction=CALLS, play="S6")
    data = written([board], "lin")
    assert data.endswith(b"|pc|S6|\n")
    assert read_bytes(data) == [board]
    with pytest.raises(AttributeError):
        endplay_reads(data)
    [claimed] = endplay_reads(written([replace(board, result=9)], "lin"))
    assert as_endplay_has_it(claimed) == board


def test_we_read_endplays():
    rng = random.Random(1)
    boards = [played(random_board(rng, number), rng) for number in range(1, 33)]
    assert read_bytes(lin.dumps(endplay_reads(written(boards, "lin")))) == boards


@pytest.mark.skipif(not RECORDS.exists(), reason="needs the shared records")
@pytest.mark.parametrize(
    "name", ["bermuda_bowl_2000/f1us1bra.pbn", "camrose2024_BEN.pbn", "CommonGame_2020-02-21.pbn"]
)
def test_endplay_reads_real_records(redouble, name):
    theirs = endplay_reads(redouble("convert", RECORDS / name, "-", "--to", "lin").out.encode())
    for ours, board in zip(read_boards(RECORDS / name), theirs, strict=True):
        assert as_endplay_has_it(board) == replace(bridge_of(ours), result=None)


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(text):
    remarks = Annotations({0: Remark(text, comments=(text,))}, comments={"Deal": (text,)})
    tags = dict.fromkeys(("Event", *NAMES), text)
    boards = [Board(DEAL, auction=CALLS, tags=tags, annotations=remarks), Board(DEAL)]
    data = written(boards, "lin")
    assert read_bytes(data) == read_bytes(written(boards, "handviewer")) == boards
    assert len(endplay_reads(data)) == data.count(b"\n") == 2
    # The hand viewer puts a note into its page as it stands.
    [note] = re.findall(r"\|an\|([^|]*)", data.decode())
    assert "<b" not in note
    assert html.unescape(note).strip() == text


def test_everyday_text_is_left_alone():
    note = "<8 HCP, 5+ !S & R&D; 50%"
    board = Board(DEAL, auction=CALLS, annotations=Annotations({0: Remark(note)}))
    assert f"|an|{note}|" in written([board], "lin").decode()


def test_rooms():
    boards = [Board(DEAL, tags=tags) for tags in ({"Room": "Open"}, {"Room": "Closed"}, {})]
    assert read_bytes(written(boards, "lin")) == boards
    assert not losses(boards, "lin")
    assert losses([Board(DEAL, tags={"Room": "Blue"})], "lin") == {"the tag Room": 1}


@pytest.mark.parametrize("auction", ["", "1S P P P", "P 1NT P 3NT", "P P P P"])
def test_no_auction_is_invented(auction):
    board = Board(DEAL, auction=auction, contract="3NT", declarer="E", play="S6 SJ", result=9)
    assert read_bytes(written([board], "lin")) == [Board(DEAL, auction=auction)]
    assert set(losses([board], "lin")) == {
        f"{what} without an auction that leads to it" for what in ("a contract", "play", "a result")
    }


def test_finer_losses_are_told():
    annotations = Annotations(
        {0: Remark(glyphs=(1,))},
        {0: Remark(alert=True)},
        sections={"ScoreTable": ("1 2",)},
        before=(Passage({}, {"": ("Bulletin",)}, {}),),
    )
    assert set(losses([Board(DEAL, auction=CALLS, play="S6", annotations=annotations)], "lin")) == {
        "verdicts such as ! and ? on calls and cards",
        "alerts on cards",
        "tables",
        "what stands between boards",
    }
