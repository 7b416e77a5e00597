"""A board's commentary, as a Python program reads it and gives it."""

from dataclasses import replace

import pytest

from redouble import Board, read_boards, write_boards
from redouble.bridge.annotations import Annotations, Remark
from tests.support.handouts import sheets

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
ANNOTATED = Board(
    DEAL,
    auction="P 1NT P P P",
    play="S6",
    annotations=Annotations(
        calls={1: Remark("15-17", comments=("Balanced.",)), 0: Remark(comments=("Too weak.",))},
        cards={0: Remark(comments=(" Fourth highest. ",))},
        comments={"Play end": ("Down one.",), "Auction end": ("Your lead.",), "": ("Lesson 1",)},
    ),
)


def test_a_board_has_none_unless_it_is_given_one():
    assert Board(DEAL).commentary == ""
    assert Board(DEAL, commentary=" ") == Board(DEAL)
    with pytest.raises(TypeError, match="commentary is text, not list"):
        Board(DEAL, commentary=["Duck."])


def test_it_is_every_comment_in_the_order_of_events():
    assert ANNOTATED.commentary.split("\n\n") == [
        "Lesson 1", "Too weak.", "Balanced.", "Your lead.", "Fourth highest.", "Down one."
    ]  # fmt: skip
    assert replace(ANNOTATED, number=2).commentary == ANNOTATED.commentary


@pytest.mark.parametrize("text", ["Count your tricks.", ""])
def test_a_new_one_replaces_the_comments_but_not_the_notes(text):
    board = replace(ANNOTATED, commentary=text)
    assert (board.commentary, board.notes) == (text, {1: "15-17"})


@pytest.mark.parametrize("suffix", ["pbn", "lin", "jsonl"])
@pytest.mark.parametrize(
    "text", ["Hold up the ♠A.", "One.\r\n\r\nTwo,\nthree.", 'a|b {c} ; %d <e> &lt;\n\n[Board "2"]']
)
def test_it_survives_a_file(tmp_path, caplog, suffix, text):
    boards = [Board(DEAL, commentary=text), replace(ANNOTATED, commentary=text), ANNOTATED]
    write_boards(boards, path := tmp_path / f"set.{suffix}")
    expected = [text.replace("\r", "")] * 2 + [ANNOTATED.commentary]
    assert [board.commentary for board in read_boards(path)] == expected
    assert not caplog.text


@pytest.mark.parametrize("kind", ["html", "pdf"])
def test_hand_records_print_it(kind):
    [page] = sheets([Board(DEAL, commentary="Count your tricks.\n\nThen duck.")], kind)
    assert "Count your tricks. Then duck." in page.text
