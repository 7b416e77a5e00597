"""`redouble convert`, `--skip-bad`, other packages' formats, and files from Python."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from endplay.parsers import pbn as endplay_pbn
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble import Board, InputError, Solver, deals, read_boards, write_boards
from redouble.formats import plugins
from redouble.formats.registry import OUTPUT_FORMATS
from tests.support.board_strategies import played, random_board
from tests.support.common import COMMAND
from tests.support.files import (
    RECORD_FILES,
    as_endplay_has_it,
    as_we_have_it,
    losses,
    read_bytes,
    written,
)

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
ONLY_WRITTEN = ["csv", "parquet", "html", "pdf"]
READ = [target.name for target in OUTPUT_FORMATS if target.name not in ONLY_WRITTEN]
PLUGIN = """
import io
from redouble import Board, Format, InputError, MalformedError

class Piped(Format):
    extensions = [".piped"]
    holds = ["number"]

    def recognises(self, head):
        return head.startswith(b"PIPED")

    def read(self, stream):
        for line in list(stream)[1:]:
            number, deal = line.decode().split("|")
            try:
                yield Board(deal.strip(), number=int(number))
            except InputError as error:
                yield MalformedError(f"board {number}: {error}")

    def write(self, boards, stream):
        with io.TextIOWrapper(stream, newline="") as text:
            text.writelines(["PIPED\\n", *(f"{b.number}|{b.deal}\\n" for b in boards)])
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def solved():
    rng, solver = random.Random(4), Solver()
    boards = [played(random_board(rng, number), rng) for number in (1, 2, 3)]
    return [replace(board, tricks=solver.table(board.deal)) for board in boards]


@pytest.fixture
def plugin(monkeypatch, tmp_path):
    """Installs a package with one sound format and one that cannot be loaded."""
    site = tmp_path / "site"
    (site / "piped-1.dist-info").mkdir(parents=True)
    (site / "piped_format.py").write_text(PLUGIN)
    (site / "piped-1.dist-info" / "METADATA").write_text("Name: piped\nVersion: 1\n")
    (site / "piped-1.dist-info" / "entry_points.txt").write_text(
        "[redouble.formats]\npiped = piped_format:Piped\nlost = absent_module:Lost\n"
    )
    monkeypatch.syspath_prepend(site)
    plugins._installed.cache_clear()
    yield
    plugins._installed.cache_clear()


@pytest.mark.slow
def test_any_format_goes_to_any_other_and_says_what_is_lost(redouble, solved):
    for source, target in product(READ, repeat=2):
        data = written(solved, source)
        before = read_bytes(data)
        if target in ("ddline", "giblib") and not before[0].tricks:
            continue
        result = redouble("convert", "-", "out", "--to", target, "--trust-tables", script=data)
        after = list(read_boards("out"))
        assert result.status == 0
        assert [board.deal for board in after] == [board.deal for board in solved]
        for field, words in {"auction": "auctions", "play": "play", "tricks": "tables"}.items():
            is_kept = [getattr(b, field) for b in before] == [getattr(b, field) for b in after]
            is_named = f"{words} (" in result.err
            assert is_kept != is_named, (source, target, field)


@pytest.mark.parametrize("name", READ)
def test_any_format_feeds_a_script_and_the_solver(redouble, solved, name):
    data = written(solved, name)
    out = redouble("deal", "-e", "action printoneline", "--input", "-", script=data).out
    assert [board.deal for board in read_bytes(out)] == [board.deal for board in solved]
    out = redouble("solve", "-", "--strain", "S", "--declarer", "E", "--json", script=data).out
    assert [json.loads(line)["tricks"] for line in out.splitlines()] == [
        board.tricks["E", "S"] for board in solved
    ]


def test_what_a_reader_would_put_back_is_not_called_lost():
    usual = [Board(DEAL, number=number, tags={"Event": "?"}) for number in (1, 2)]
    assert losses(usual, "line") == {}
    assert losses([Board(DEAL, number=5, dealer="S", tags={"Site": "Club"})], "line") == {
        "board numbers": 1, "dealers": 1, "vulnerability": 1, "the tag Site": 1,
    }  # fmt: skip


def test_a_link_above_a_pbn_file_is_its_title(solved):
    link = written([Board(DEAL)], "handviewer")
    assert read_bytes(b"See " + link + b"\n" + written(solved, "pbn")) == solved


def test_several_outputs_and_an_upper_case_extension(redouble, solved):
    Path("in").write_bytes(written(solved, "pbn"))
    result = redouble("convert", "in", "A.LIN", "-o", "b.jsonl", "-o", "-")
    assert "A.LIN: LIN cannot hold double-dummy tables (3 boards)" in result.err
    assert result.err.endswith("3 boards written to A.LIN, b.jsonl, standard output.\n")
    assert read_bytes(result.out) == list(read_boards("b.jsonl")) == solved


def test_double_dummy_adds_the_table_and_par_and_replaces_a_wrong_one(redouble, caplog):
    text = f'[Vulnerable "All"]\n[Deal "{DEAL}"]\n[DoubleDummyTricks "{"6" * 20}"]'
    [board] = read_bytes(redouble("convert", "-", "-", "--double-dummy", script=text).out)
    assert (board.tricks["E", "NT"], board.tags) == (9, {"OptimumScore": "EW 600"})
    assert "own double-dummy table is wrong" in caplog.text


def test_a_format_that_needs_tricks_has_them_solved(redouble):
    [board] = read_bytes(redouble("convert", "-", "-", "--to", "ddline", script=DEAL).out)
    assert board.tricks["E", "NT"] == 9


DAMAGED = f"{DEAL}\n{DEAL[:-1]}\nN:A... K... Q... J...\n{DEAL}\n"


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("convert - - --to line", 2),
        ("convert - -", 1),
        ("solve - --strain S --declarer N", 1),
        ("deal -e 1 --input -", 2),
    ],
)
def test_skip_bad_reports_each_board_and_counts_them(redouble, command, count):
    stopped = redouble(*command.split(), script=DAMAGED)
    assert stopped.status == 2
    assert "standard input, line 2: the hands are uneven" in stopped.err
    result = redouble(*command.split(), "--skip-bad", script=DAMAGED)
    assert result.status == 0
    assert "standard input, line 2: the hands are uneven" in result.err
    assert f"{count} bad board{'s' * (count - 1)} skipped" in result.err
    assert "Board 4" in result.out.replace('"', "") or result.out.count("\n") == 2


@pytest.mark.parametrize(
    ("arguments", "content", "words"),
    [
        ("in old.pbn -o new.lin", DAMAGED, "in, line 2"),
        ("in old.pbn -o new.dup", "N:A... K... Q... J...", "ending, which DUP cannot hold"),
        ("in old.pbn --skip-bad", DEAL[:-1], "no sound board"),
        ("in old.pbn", "Just words", "has no deals"),
        ("in old.pbn", "%PDF-1.4", "is a PDF"),
        ("absent old.pbn", "", "cannot read absent"),
        ("in old.pbn -o nowhere/a.lin", DEAL, "cannot write nowhere/a.lin"),
        ("in old.pbn -o a.doc", DEAL, ".lin"),
        ("in old.pbn --to doc", DEAL, "not a format"),
        ("in old.pbn --to lin", DEAL, "applies to no output"),
        ("in old.pbn --paper a4", DEAL, "for handouts"),
        ("in a.pdf --sheets all", DEAL, "not a kind of sheet"),
        ("in", DEAL, "give the file to write"),
    ],
)
def test_a_failed_run_leaves_every_file_as_it_was(redouble, arguments, content, words):
    Path("in").write_text(content)
    Path("old.pbn").write_text("old")
    result = redouble("convert", *arguments.split())
    assert (result.status, words in result.err) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "in": content,
        "old.pbn": "old",
    }


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_leaves_the_other_files_as_they_were():
    Path("old.pbn").write_text("old")
    command = [*COMMAND, "convert", "-", "/dev/full", "--to", "lin", "-o", "old.pbn"]
    result = subprocess.run(command, input=DEAL, capture_output=True, text=True, check=False)
    assert (result.returncode, Path("old.pbn").read_text()) == (1, "old")
    assert result.stderr == "error: /dev/full: No space left on device\n"


@pytest.mark.slow
@pytest.mark.skipif(not RECORD_FILES, reason="needs ../shared/data")
def test_endplay_reads_every_real_record_that_we_write(redouble):
    for path in RECORD_FILES:
        has_comments_on_cards = path.parent.name.endswith("annotated")
        text = redouble("convert", path, "-", *["--no-comments"] * has_comments_on_cards).out
        for ours, theirs in zip(read_boards(path), endplay_pbn.loads(text), strict=True):
            if not {"Auction", "Play"} & set(ours.annotations.sections):
                assert as_endplay_has_it(theirs) == as_we_have_it(ours)


@settings(max_examples=300)
@given(st.sampled_from([b"", b"\0", b"[", b'{"', b"md|", b"\xff\xfe", b"0102"]), st.binary())
def test_arbitrary_bytes_are_refused_without_a_traceback(start, rest):
    with pytest.raises(InputError, match="boards"):
        read_bytes(start + rest, on_damage=lambda _: None)


def test_another_packages_format_is_written_and_recognised(redouble, plugin, solved, caplog):
    boards = solved[::-1] * 100
    result = redouble("convert", "-", "a.PIPED", script=written(boards, "pbn"))
    assert "the format piped cannot hold auctions (300 boards)" in result.err
    assert "the format 'lost' from absent_module:Lost cannot be loaded" in caplog.text
    copies = read_bytes(Path("a.PIPED").read_bytes())
    assert [(b.number, b.deal) for b in copies] == [(b.number, b.deal) for b in boards]
    assert redouble("deal", "-e", "1", "-n", 2, "-o", "-", "--to", "piped").out.count("|") == 2


def test_another_packages_faults_are_named(redouble, plugin):
    damaged = f"PIPED\n1|{DEAL[:-1]}\n2|{DEAL}\n"
    result = redouble("convert", "-", "-", "--skip-bad", script=damaged)
    assert "standard input: board 1: the hands are uneven" in result.err
    assert '[Board "2"]' in result.out
    result = redouble("convert", "-", "-", script="PIPED\nno pipe\n")
    assert (result.status, "the format 'piped', of another package" in result.err) == (1, True)


def test_python_writes_deals_as_numbered_boards_and_logs_losses(solved, caplog):
    dealt = list(deals(count=3, seed=1))
    write_boards(dealt, Path("a.txt"), format="lin")
    assert list(read_boards("a.txt")) == [Board(deal, number=n) for n, deal in enumerate(dealt, 1)]
    assert not caplog.text
    write_boards(solved, "a.line")
    assert "cannot hold auctions (3 boards)" in caplog.text
    with pytest.raises(TypeError):
        write_boards("a.pbn", dealt)


def test_converting_text_does_not_import_numpy():
    Path("in").write_text(DEAL)
    code = (
        "import sys; from redouble.cli.main import main; "
        "main(['convert', 'in', 'a.pbn']); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
