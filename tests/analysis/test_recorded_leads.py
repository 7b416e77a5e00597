"""`redouble lead FILE`, and `lead` and `lead_each` on boards."""

import json
from dataclasses import replace

import pytest

from redouble import Board, CancelledError, Deal, LeadSummary, lead, lead_each, write_boards
from redouble.bridge.annotations import Annotations, Remark

# West has five tricks to cash.
DEAL = "W:AKQJT.432.432.32 8765.JT9.T98.JT9 9.8765.765.87654 432.AKQ.AKQJ.AKQ"
SWAPPED = "W:AKQJT.432.432.32 432.AKQ.AKQJ.AKQ 8765.JT9.T98.JT9 9.8765.765.87654"
TERMS = {"dealer": "S", "vulnerability": "none", "auction": "2NT P 3NT P P P"}
KNOWN = "predeal south 432.AKQ.AKQJ.AKQ north 8765.JT9.T98.JT9"
BOARDS = [
    Board(DEAL, number=1, play="SK", **TERMS),
    Board(DEAL, number=2, auction="P P P P"),
    Board(DEAL, number=3, play="H3", **TERMS),
    Board(DEAL, number=4, **TERMS),
    Board(DEAL, number=5, contract="3NT", declarer="S"),
]


@pytest.fixture
def file(tmp_path):
    write_boards(BOARDS, path := tmp_path / "boards.pbn")
    return path


def test_each_lead_is_placed_and_the_file_is_summed_up(redouble, file):
    status, out, err = redouble("lead", file, "--where", KNOWN, "--threads", 1)
    assert status == 0
    assert "board 2 is skipped: it is passed out" in err
    assert "board 5 is skipped: no auction is recorded" in err
    text = " ".join(out.split())
    assert "the lead was SK, which ranks first" in text
    # Plus 50 has become minus 430.
    assert "the lead was H3: place 2 of 4, at a cost of 10.00 IMPs" in text
    assert "3 boards ranked, and 2 skipped" in text
    assert "1 ranked first, 0 could not be ruled out, and 1 clearly lost" in text
    assert "they cost 5.00 IMPs" in text


def test_json_has_a_line_for_each_board_ranked(redouble, file):
    out = redouble("lead", file, "--where", KNOWN, "--json", "--samples", 2).out
    first, third, fourth = map(json.loads, out.splitlines())
    assert [each["board"] for each in (first, third, fourth)] == [1, 3, 4]
    assert (first["played"]["place"], fourth["played"]) == (1, None)
    low, high = third["played"]["interval"]
    assert low <= third["played"]["cost"] == 10 <= high


def test_one_board_is_asked_as_its_hand_and_auction_are(redouble, file):
    options = ["--samples", 2, "--seed", 5]
    typed = ["--hand", "AKQJT.432.432.32", "--auction", TERMS["auction"], "--dealer", "S"]
    chosen = redouble("lead", file, "--board", 3, *options).out
    assert chosen.split("\n", 1)[1] == redouble("lead", *typed, "--played", "H3", *options).out
    missing = redouble("lead", file, "--board", 9)
    assert (missing.status, "has no board 9" in missing.err) == (2, True)


def test_the_hidden_hands_have_no_say_and_the_notes_do():
    def ranking(board):
        return lead(board, samples=2, seed=1, threads=1)

    plain = ranking(BOARDS[2])
    for deal in (SWAPPED, "W:AKQJT.432.432.32 - - -"):
        assert ranking(replace(BOARDS[2], deal=Deal.parse(deal, partial=True))) == plain
    notes = Annotations(calls={0: Remark("23-24")})
    explained = ranking(replace(BOARDS[2], annotations=notes))
    assert sum(explained.hands["S"]["hcp"][23:]) > sum(plain.hands["S"]["hcp"][23:]) + 0.2


def test_boards_side_by_side_get_the_same_answers():
    def results(threads):
        return list(lead_each(BOARDS * 2, where=KNOWN, samples=2, seed=1, threads=threads))

    alone = results(1)
    assert results(2) == alone
    summary = LeadSummary(alone)
    assert (summary.boards, summary.skipped, summary.played, summary.cost) == (6, 4, 4, 5)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_callback_cancels_the_boards(threads):
    def cancel(_):
        raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        list(lead_each([BOARDS[0]] * 8, samples=5000, threads=threads, progress=cancel))


def test_a_file_without_a_lead_problem_is_an_error(redouble, tmp_path):
    write_boards([BOARDS[1], Board(DEAL, auction="1NT P")], tmp_path / "none.pbn")
    status, out, err = redouble("lead", tmp_path / "none.pbn")
    assert (status, out) == (2, "")
    assert "its auction is unfinished" in err
    assert "has no board that can be used for a lead" in err
