"""Deal's input formats, other than smartstack."""

import random

import pytest

from tests.support.common import library_bytes, random_deal
from tests.support.tcl import as_lines, invented_tricks, ours, succeed, wild_lines

LINES = wild_lines(40)
COUNTER = """
namespace eval Counter {
    variable left
    proc set_input {count} {variable left $count; %s}
    proc next {} {
        variable left
        if {[incr left -1] < 0} {%s}
        reset_deck
        deck_stack_cards north spades [string index AKQJT $left]
        %s
    }
}
"""
AGAIN = "deal_reset_cmds ::Counter::next"


@pytest.mark.parametrize("flags", [["-I", "line"], ["-f"], ["-e", "deal::input line"]])
def test_lines_from_standard_input(flags):
    assert succeed(ours(*flags, "-l", 1000, stdin=LINES)).stdout == LINES


def test_the_end_of_the_input_ends_the_run_as_in_deal(debian_deal):
    script = "main {incr tries; accept if {[hcp north] > 11}}; deal_finished {puts $tries}"
    arguments = "-I", "line", "-e", script, "-i", "/usr/share/deal/format/pbn", "-v", 1000
    mine, real = (succeed(program(*arguments, stdin=LINES)) for program in (ours, debian_deal))
    assert mine.stdout.endswith("\n40\n")
    assert (mine.stdout, mine.stderr) == (real.stdout, real.stderr)


def test_windows_lines_and_blank_ones_lose_no_deal():
    first, *rest = LINES.splitlines()
    assert succeed(ours("-f", "-l", 99, stdin="\r\n".join([first, "", *rest]))).stdout == LINES


def test_a_damaged_line_is_named():
    lines = LINES.splitlines(keepends=True)
    lines[2] = lines[2].replace("A", "K", 1)
    result = ours("-f", "-l", 99, stdin="".join(lines))
    assert (result.returncode, result.stdout) == (2, "".join(lines[:2]))
    assert "line 3" in result.stderr


def test_pbn_reads_what_the_format_wrote(tmp_path):
    (tmp_path / "x.pbn").write_text(ours("-f", "-i", "format/pbn", 99, stdin=LINES).stdout)
    assert succeed(ours("-I", "pbn x.pbn", "-l", 99, cwd=tmp_path)).stdout == LINES


def test_ddline_gives_its_stored_tricks_if_they_are_trusted(debian_deal, tmp_path):
    (tmp_path / "dd").write_text(invented_tricks(10))
    script = "proc write_deal {} {puts [north][deal::tricks east hearts][deal::tricks south clubs]}"
    arguments = "-I", "ddline dd", "-e", script, 99
    mine = succeed(ours("--trust-tables", *arguments, cwd=tmp_path)).stdout
    assert mine == succeed(debian_deal(*arguments, cwd=tmp_path)).stdout
    assert mine.count("\n") == 10


def test_giblib_gives_each_deal_once_with_its_tricks(tmp_path):
    deals = [random_deal(random.Random(seed)) for seed in range(3)]
    # North-South take 1, 2, 3 or 4 tricks in notrump when South, West, North or East declares.
    records = [library_bytes([deal])[:16] + bytes.fromhex("4321" + "7777" * 4) for deal in deals]
    (tmp_path / "library.dat").write_bytes(b"".join(records))
    assert succeed(ours("-I", "giblib", "-l", 99, cwd=tmp_path)).stdout == as_lines(deals)
    script = "proc write_deal {} {puts [gib::tricks north notrump],[deal::tricks west notrump]}"
    result = ours("--trust-tables", "-I", "giblib", "-e", script, 9, cwd=tmp_path)
    assert succeed(result).stdout == "3,11\n" * 3


@pytest.mark.parametrize("arguments", ["", " 12345 1000003"])
def test_symmetric_deals_are_deals(debian_deal, arguments):
    mine, real = (
        run("-I", f"symmetric{arguments}", "-l", 30).stdout for run in (ours, debian_deal)
    )
    assert mine == real
    assert mine.count("\n") > 10


@pytest.mark.parametrize(
    "parts",
    [(AGAIN, "return -code return", AGAIN), (AGAIN, "error done", AGAIN), ("", "error done", "")],
)
def test_an_input_format_of_the_users(tmp_path, parts):
    (tmp_path / "input").mkdir()
    (tmp_path / "input" / "Counter.tcl").write_text(COUNTER % parts)
    script = "proc write_deal {} {puts [stacked north]}; deal_finished {puts end}"
    lines = succeed(ours("-I", "Counter 3", "-e", script, cwd=tmp_path)).stdout.splitlines()
    assert lines == ["Q {} {} {}", "K {} {} {}", "A {} {} {}", "end"]


def test_a_fault_in_an_input_format_is_not_taken_for_its_end(tmp_path):
    (tmp_path / "input").mkdir()
    (tmp_path / "input" / "Counter.tcl").write_text(COUNTER % (AGAIN, "puts $nonesuch", AGAIN))
    result = ours("-I", "Counter 3", cwd=tmp_path)
    assert result.returncode == 2
    assert "Counter.tcl:7" in result.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-I", "line nonesuch"], "nonesuch: there is no such file"),
        (["-f", "-e", "north gets AS"], "cannot be stacked"),
        (["-e", "north gets AS", "-f"], "cannot be stacked"),
    ],
)
def test_refusals(flags, cause):
    result = ours(*flags, stdin=LINES)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
