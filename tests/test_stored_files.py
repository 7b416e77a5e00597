"""What users stored with a release opens whole. Each folder is named for the release's commit."""

import json
import shutil
from pathlib import Path

import pytest

from redouble import Solver, read_boards


@pytest.fixture(autouse=True)
def release(monkeypatch, tmp_path):
    shutil.copytree(Path(__file__).parent / "stored" / "b1187b3", tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")


def test_json_lines_keep_every_key(redouble, caplog):
    [board] = read_boards("played.jsonl")
    assert (" ".join(board.auction), len(board.play)) == ("P 1NT P 3NT P P P", 20)
    assert (board.result, board.tricks) == (9, Solver().table(board.deal))
    copy = redouble("convert", "played.jsonl", "-", "--to", "jsonl").out
    assert json.loads(copy) == json.loads(Path("played.jsonl").read_text())
    assert not caplog.text


@pytest.mark.parametrize(
    ("file", "hand", "call"),
    [("multi.rules", "KQJ852.73.T84.Q7", "2D"), ("weak_notrump.rules", "KQ52.A73.K84.J76", "1NT")],
)
def test_rule_files_make_their_own_calls(redouble, file, hand, call):
    def called(system):
        out = redouble("bid", "--book", "--json", "--hand", hand, "--system", system).out
        return json.loads(out)["call"]

    assert called(file) == call != called("standard")


@pytest.mark.slow
def test_an_unfinished_solve_is_finished(redouble):
    result = redouble("solve", "boards.pbn", "-o", "tables.jsonl", "--resume")
    assert (result.status, result.err) == (0, "Resuming from tables.jsonl.resume.\n")
    assert Path("tables.jsonl").read_text() == redouble("solve", "boards.pbn", "--json").out
    assert not Path("tables.jsonl.resume").exists()


def test_an_unfinished_deal_is_finished(redouble):
    result = redouble(
        "deal", "slams.dl", "-n", 150, "--double-dummy", "-o", "slams.pbn", "--resume"
    )
    assert (result.status, "Resuming from" in result.err) == (0, True)
    ours, expected = (
        [(board.deal, board.tricks) for board in read_boards(file)]
        for file in ("slams.pbn", "slams-finished.ddline")
    )
    assert (ours, len(ours)) == (expected, 150)
