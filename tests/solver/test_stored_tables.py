"""No stated number rests on a table that a file stores, unless the user trusts it."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from redouble import Board, TrickTable, deals, read_boards, write_boards
from tests.support.files import written
from tests.support.tcl import ours, succeed

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
# As DDS has it, and as some clubs' files do.
TRUE = TrickTable((5, 8, 5, 8, 4, 9, 4, 9, 1, 11, 1, 11, 2, 10, 2, 10, 3, 9, 3, 9))
FLOORED = TrickTable(tuple(max(tricks, 6) for tricks in TRUE.entries))
every_source = pytest.mark.parametrize("name", ["pbn", "jsonl", "ddline"])


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def floored(name):
    Path("in").write_bytes(written([Board(DEAL, tricks=FLOORED)], name))
    return "in"


@every_source
def test_scripts_solve(redouble, name):
    script = 'action printes(tricks(north, diamonds), " ", par(NS))'
    assert redouble("deal", "-e", script, "--input", floored(name)).out == "1 -400"
    assert redouble("deal", "-e", script, "--input", "in", "--trust-tables").out[0] == "6"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pbn", "ddline", "giblib"])
def test_tcl_scripts_solve(tmp_path, name):
    script = "proc write_deal {} {puts [deal::tricks north diamonds]}"
    assert (
        succeed(ours("-I", f"{name} {floored(name)}", "-e", script, cwd=tmp_path)).stdout == "1\n"
    )


def only_row(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    return row


@pytest.mark.slow
@every_source
def test_tables_of_boards_state_solved_tricks_and_par(redouble, caplog, name):
    write_boards([DEAL], "solved.csv", double_dummy=True)
    redouble("convert", floored(name), "converted.csv")
    assert "table is wrong" in caplog.text
    redouble("deal", "-e", "1", "--input", "in", "-o", "selected.csv")
    write_boards(read_boards("in"), "written.csv")
    for file in ("converted.csv", "selected.csv", "written.csv"):
        assert only_row(file) == only_row("solved.csv")
    write_boards(read_boards("in"), "trusted.csv", trust_tables=True)
    assert only_row("trusted.csv") != only_row("solved.csv")


@pytest.mark.parametrize("file", ["out.dat", "out.ddline"])
def test_a_format_that_is_read_for_its_tricks_gets_solved_ones(redouble, file):
    redouble("convert", floored("pbn"), file)
    assert [board.tricks for board in read_boards(file)] == [TRUE]


def test_a_librarys_table_is_not_believed_beside_another_deal():
    write_boards(deals(count=1, seed=1), "library.dat")
    [board] = read_boards("library.dat")
    boards = [board] * 40
    boards[1] = replace(board, deal=DEAL)
    write_boards(boards, "edited.ddline")
    assert list(read_boards("edited.ddline"))[1].tricks == TRUE


def test_solving_leaves_no_unchecked_par():
    stale = Board(DEAL, tags={"OptimumScore": "NS 1520", "ParContract": "NS 7NT"})
    write_boards([stale], "out.pbn", double_dummy=True)
    assert [board.tags for board in read_boards("out.pbn")] == [{"OptimumScore": "EW 400"}]


def test_a_copy_keeps_the_files_table(redouble):
    redouble("convert", floored("pbn"), "out.jsonl")
    assert [board.tricks for board in read_boards("out.jsonl")] == [FLOORED]


@pytest.mark.slow
def test_a_match_is_scored_by_solving(redouble):
    boards = [Board(deal, number=n) for n, deal in enumerate(deals(count=12, seed=1), 1)]
    write_boards(boards, "bare.pbn")
    write_boards([replace(board, tricks=FLOORED) for board in boards], "stale.pbn")
    Path("mute.rules").write_text('system 1\nextends standard\nopening\n  P 999 "Never opens"\n')

    def imps(*arguments):
        return json.loads(redouble("match", *arguments, "--first", "mute.rules", "--json").out)[
            "imps"
        ]

    assert imps("stale.pbn") == imps("bare.pbn") != imps("stale.pbn", "--trust-tables")
