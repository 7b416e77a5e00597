"""The flags of `redouble dealer` that Debian's Dealer cannot check."""

import math
import random
from pathlib import Path

import pytest

from tests.support.common import library_bytes, one_line_deals, random_deal, statistic

TWO_HANDS = "predeal north AK32.Q32.A32.432 south 7654.JT9.QJT.K87 "


def test_every_layout_gives_exact_counts(redouble):
    script = (
        TWO_HANDS
        + "generate 10 produce 5 condition hcp(north) > 0 action frequency(spades(east), 0, 5)"
    )
    out = redouble("dealer", "-e", script=script).out
    counts = [int(line.split()[1]) for line in out.splitlines() if "\t" in line]
    assert counts == [math.comb(5, n) * math.comb(21, 13 - n) for n in range(6)]
    assert statistic(out, "Generated") == math.comb(26, 13)


def test_every_layout_comes_once(redouble):
    script = TWO_HANDS + "east SQJT, HAK, DK9 west H87, D87, CA hearts(east)==3 action printoneline"
    deals = one_line_deals(redouble("dealer", "-e", script=script).out)
    assert len({str(deal) for deal in deals}) == len(deals) == 3 * math.comb(11, 5)
    assert all(sum(map(len, hand)) == 13 for deal in deals for hand in deal)


def test_a_list_cut_short_gets_a_warning(redouble):
    result = redouble("dealer", "-e", "-p", 3, script=TWO_HANDS)
    assert statistic(result.out, "Produced") == 3
    assert "no fair sample" in result.err


@pytest.mark.parametrize(("flag", "group"), [("-2", 2), ("-3", 6)])
def test_swaps_of_a_rare_shuffle_come_together(redouble, flag, group):
    out = redouble(
        "dealer", flag, "-s1", "-p", 60, script="hcp(north) >= 30 action printoneline"
    ).out
    deals = one_line_deals(out)
    for first in range(0, 60, group):
        swaps = deals[first : first + group]
        assert len({str(deal) for deal in swaps}) == group
        assert all(deal[0] == swaps[0][0] and sorted(deal) == sorted(swaps[0]) for deal in swaps)
    assert statistic(out, "Generated") % group == 0


def test_swapping_predealt_cards_gets_a_warning(redouble):
    assert "swapping moves" in redouble("dealer", "-3", "-s1", script="predeal south SA").err
    assert redouble("dealer", "-2", "-s1", script="predeal south SA").err == ""


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(1)
    deals = [random_deal(rng) for _ in range(5)]
    Path("library.dat").write_bytes(library_bytes(deals))
    return deals


def test_a_library_is_read_from_its_index_to_its_end(redouble, library):
    out = redouble("dealer", "-l", 2, script="action printoneline").out
    assert one_line_deals(out) == library[2:]
    assert statistic(out, "Generated") == 3


@pytest.mark.parametrize(
    ("extra", "index", "script", "words"),
    [
        (b"", 5, "", "there is no 5"),
        (b"x", 0, "", "26-byte"),
        (bytes(26), 0, "", "record 5"),
        (b"", 0, "predeal north SA", "cannot be predealt"),
    ],
)
def test_library_errors(redouble, library, extra, index, script, words):
    Path("library.dat").write_bytes(library_bytes(library) + extra)
    result = redouble("dealer", "-l", index, script=script)
    assert result.status == 2
    assert words in result.err


def test_the_meter_goes_to_standard_error(redouble):
    result = redouble("dealer", "-m", "-p", 100_000, script="action average 1")
    assert result.err.startswith("Calculating...  0% complete\r")
    assert "Calculating" not in result.out


def test_csv_rows_go_to_their_file(redouble, tmp_path):
    path = tmp_path / "rows.csv"
    for name in (path, path, f"w:{path}", path):
        result = redouble(
            "dealer", "-v", "-p1", "-C", name, script="action csvrpt(1, 2), printes(3)"
        )
    assert redouble("dealer", "-C", f"w:{path}", script="hcp(north) > 37").status == 2
    assert (result.out, path.read_text()) == ("3", " 1,2\n 1,2\n")


def test_version_and_help(redouble, capsys):
    assert redouble("dealer", "-V").out.startswith("Version info....\nRedouble ")
    with pytest.raises(SystemExit) as stopped:
        redouble("dealer", "-h")
    assert stopped.value.code == 0
    assert "-g N" in capsys.readouterr().out
