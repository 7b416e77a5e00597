"""Scripts over given deals: `deal --input`, and the tricks that files store."""

import struct
from pathlib import Path

import pytest

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.formats.read import read_boards
from tests.support.common import library_bytes, one_line_deals
from tests.support.solved_scripts import (
    answer_from_made_up_tables,
    bit_sets,
    made_up_table,
    numbers_after_deals,
    pbn_board,
    shuffled_deals,
)

DEALS = shuffled_deals(300)
EVERYTHING = "dds(north, clubs) > 4 action printrpt(deal, trix(deal)), average par(NS)"


@pytest.fixture(autouse=True)
def searches(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return answer_from_made_up_tables(monkeypatch)


def table_of(deal):
    return made_up_table(bit_sets(deal))


def expected_rows(deals):
    return [
        (deal, [table[trump][seat] for seat in range(4) for trump in (3, 2, 1, 0, 4)])
        for deal in deals
        if (table := table_of(deal))[3][0] > 4
    ]


def library_record(deal):
    """From notrump; from the lowest nibble South, West, North, East; North-South's tricks."""
    *suits, notrump = table_of(deal)
    words = [
        south | 13 - west << 4 | north << 8 | 13 - east << 12
        for north, east, south, west in [notrump, *suits]
    ]
    return library_bytes([deal])[:16] + struct.pack(">5H", *words)


def written(boards):
    Path("in.pbn").write_text("".join(boards))
    return "--input", "in.pbn", "--trust-tables"


def test_tables_that_are_trusted_are_used_without_solving(redouble, searches):
    result = redouble("deal", "-e", EVERYTHING, *written(pbn_board(d, table_of(d)) for d in DEALS))
    assert numbers_after_deals(result.out) == expected_rows(DEALS)
    assert result.err == f"{len(expected_rows(DEALS))} deals of the 300 in the input.\n"
    assert searches == []


def test_only_what_a_table_lacks_is_solved(redouble, searches):
    table = table_of(DEALS[0])
    table[1][2] = None
    redouble("deal", "-e", "action average par(NS)", *written([pbn_board(DEALS[0], table)]))
    assert [search[1:] for search in searches] == [(1, 2, 0, 13)]


def test_a_librarys_tricks_are_used_after_a_spot_check(redouble, searches):
    Path("library.dat").write_bytes(b"".join(map(library_record, DEALS)))
    by_flag = redouble("dealer", "-l7", "-p999", script=EVERYTHING).out
    as_input = redouble("deal", "-e", EVERYTHING, "--input", "library.dat").out
    assert numbers_after_deals(by_flag) == expected_rows(DEALS[7:])
    assert numbers_after_deals(as_input) == expected_rows(DEALS)
    assert len(searches) == 2 * 10


def test_a_library_that_fails_its_spot_check_is_solved(redouble, caplog):
    stale = [library_record(d)[:16] + library_record(DEALS[0])[16:] for d in DEALS]
    Path("library.dat").write_bytes(b"".join(stale))
    by_flag = redouble("dealer", "-l0", "-p999", script=EVERYTHING).out
    as_input = redouble("deal", "-e", EVERYTHING, "--input", "library.dat").out
    assert numbers_after_deals(by_flag) == numbers_after_deals(as_input) == expected_rows(DEALS)
    assert redouble("convert", "library.dat", "new.dat").status == 0
    assert Path("new.dat").read_bytes() == b"".join(map(library_record, DEALS))
    assert caplog.text.count("the GIB library has wrong tricks") == 3


@pytest.mark.slow
def test_a_library_that_goes_wrong_later_stops_the_run(redouble):
    stale = library_record(DEALS[1])[:16] + library_record(DEALS[0])[16:]
    Path("library.dat").write_bytes(library_record(DEALS[0]) * 9000 + stale)
    result = redouble(
        "deal", "-e", "dds(north, clubs) > 13 - hcp(west)", "--input", "library.dat", "-o", "x.line"
    )
    assert (result.status, result.out, "wrong tricks" in result.err) == (2, "", True)


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_a_library_without_tricks_is_solved(redouble, filler):
    Path("library.dat").write_bytes(b"".join(library_record(d)[:16] + filler * 10 for d in DEALS))
    out = redouble("dealer", "-l0", "-p9", script=EVERYTHING).out
    assert numbers_after_deals(out) == expected_rows(DEALS)[:9]


def test_boards_keep_their_number_dealer_and_vulnerability(redouble, caplog):
    # Either side makes 1NT and nothing else, so the dealer's side plays it.
    level = [[6] * 4] * 4 + [[7] * 4]
    game = [[10, 3, 10, 3]] + [[7, 3, 7, 3]] * 4
    source = written(
        [
            pbn_board(DEALS[0], level, Board=17, Dealer="W", Vulnerable="All"),
            pbn_board(DEALS[1], level, Board=3, Dealer="N", Vulnerable="NS"),
            pbn_board(DEALS[2], game, Board=9, Dealer="E", Vulnerable="NS"),
            pbn_board(DEALS[3], game, Board=40, Dealer="S", Vulnerable="EW"),
        ]
    )
    script = 'par(NS) != 90 action printes(par(NS), " ")'
    assert redouble("deal", "-e", script, *source, "-o", "out.pbn").out == "-90 620 420 "
    assert [(b.number, b.dealer, b.vulnerability) for b in read_boards("out.pbn")] == [
        (17, Seat.WEST, Vulnerability.ALL),
        (9, Seat.EAST, Vulnerability.NORTH_SOUTH),
        (40, Seat.SOUTH, Vulnerability.EAST_WEST),
    ]
    result = redouble("deal", "-e", "dealer east action printall, printpbn", *source, "-n1")
    shown = ("Board 17 ", "West deals", "Both vulnerable", '[Board "17"]', '[Dealer "W"]')
    assert all(text in result.out for text in shown)
    assert caplog.text.count("board 17 overrules") == len(caplog.records) == 1


@pytest.mark.parametrize(
    "record",
    [
        lambda deal: pbn_board(deal).encode(),
        lambda deal: " ".join(map(".".join, deal)).encode() + b"\n",
        library_record,
    ],
    ids=["PBN", "lines", "library"],
)
def test_the_script_gives_boards_what_the_file_does_not(redouble, caplog, record):
    Path("deals").write_bytes(b"".join(map(record, DEALS[:20])))
    script = "dealer west vulnerable EW startboard 7 action printrpt(deal, par(NS) - par(NS, EW))"
    result = redouble("deal", "-e", script, "--input", "deals", "-o", "out.pbn")
    assert numbers_after_deals(result.out) == [(deal, [0]) for deal in DEALS[:20]]
    assert [(b.number, b.dealer, b.vulnerability) for b in read_boards("out.pbn")] == [
        (number, Seat.WEST, Vulnerability.EAST_WEST) for number in range(7, 27)
    ]
    assert "warning" not in result.err + caplog.text


def test_each_fact_comes_from_the_file_or_the_script_or_the_cycle(redouble):
    tags = [{"Dealer": "N"}, {"Vulnerable": "None"}, {"Board": 13}]
    source = written(pbn_board(deal, **own) for deal, own in zip(DEALS, tags, strict=False))
    redouble("deal", "-e", "dealer south startboard 2", *source, "-o", "out.pbn")
    assert [(b.number, b.dealer, b.vulnerability) for b in read_boards("out.pbn")] == [
        (2, Seat.NORTH, Vulnerability.NORTH_SOUTH),
        (3, Seat.SOUTH, Vulnerability.NONE),
        (13, Seat.SOUTH, Vulnerability.ALL),
    ]


@pytest.mark.parametrize(
    ("script", "flags", "count", "summary"),
    [
        ("", [], 300, "300 deals of the 300 in"),
        ("produce 5", [], 5, "5 deals of the first 5 in"),
        ("generate 260", [], 260, "260 deals of the first 260 in"),
        ("produce 5 generate 6", ["-n7"], 7, "7 deals of the first 7 in"),
        ("", ["-n301", "--effort=1"], 300, "fewer deals than the 301"),
    ],
)
@pytest.mark.parametrize("value", ["", "(dds(north, clubs))"])
def test_where_the_run_ends(redouble, script, flags, count, summary, value):
    script += f" action printoneline{value}"
    result = redouble("deal", "-e", script, *written(map(pbn_board, DEALS)), *flags)
    assert one_line_deals(result.out) == DEALS[:count]
    assert summary in result.err


def test_a_predeal_selects_the_deals_that_fit_it(redouble):
    script = "predeal north SA, H2 clubs(east)==3 action printoneline"
    result = redouble("deal", "-e", script, "--input", "-", script="".join(map(pbn_board, DEALS)))
    fitting = [d for d in DEALS if "A" in d[0][0] and "2" in d[0][1] and len(d[1][3]) == 3]
    assert one_line_deals(result.out) == fitting != []


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("value", ["", "(dds(north, clubs))"])
def test_a_damaged_board_matters_only_once_it_is_reached(redouble, threads, value):
    source = written([*map(pbn_board, DEALS[:3]), pbn_board([DEALS[0][0]] * 4)])
    command = ("deal", "-e", f"action printoneline{value}", *source, "--threads", threads)
    assert redouble(*command, "-n3").status == 0
    result = redouble(*command, "-n4", "-o", "out.pbn")
    assert (result.status, one_line_deals(result.out)) == (2, DEALS[:3])
    assert "in.pbn" in result.err
    assert not Path("out.pbn").exists()


@pytest.mark.parametrize(
    ("content", "arguments", "status", "words"),
    [
        ("", ("-e", "par(NS)", "--input", "absent.pbn"), 2, "cannot read absent.pbn"),
        ("", ("-e", "par(NS)", "--input", "in.pbn"), 2, "no deals"),
        ("", ("-e", "1", "--input", ""), 2, "needs a file"),
        ("", ("-", "--input", "-"), 2, "both the script and the deals"),
        ('[Deal "N:A... K... Q... J..."]', ("-e", "1", "--input", "in.pbn"), 2, "ending"),
        (pbn_board(DEALS[0]), ("-e", "hcp(north) > 37", "--input", "in.pbn"), 1, "no deal matched"),
    ],
)
def test_errors(redouble, content, arguments, status, words):
    written([content])
    result = redouble("deal", *arguments)
    assert result.status == status
    assert words in result.err
