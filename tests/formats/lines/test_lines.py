"""Dealer's one-line and compact forms, and Deal's `line` and `ddline`."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble import Board, InputError, Solver
from tests.support.board_strategies import bare_boards, tables
from tests.support.common import one_line_deals
from tests.support.files import losses, read_bytes, written
from tests.support.line_formats import (
    SAVED_AS,
    SHOW_STORED_TRICKS,
    numbered,
    read_past_damage,
    run_deal,
    some_boards,
    with_tricks,
    written_in_batches,
)

NAMES = ["oneline", "compact", "line", "ddline"]
BOARDS = some_boards(3)
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
LINE = "Q73 AQ52 762 Q83|AT54 K6 KQT43 K9|K9862 873 98 J74|J JT94 AJ5 AT652"
DDLINE = LINE.replace(" ", ".") + "|7 5 3 4 4" * 4
ONE_LINE = "n Q73.AQ52.762.Q83 e AT54.K6.KQT43.K9 s K9862.873.98.J74 w J.JT94.AJ5.AT652"
COMPACT = re.sub(" ([esw] )", r"\n\1", ONE_LINE)
VOIDS = "N:.AKQJT98765432.. AKQJT98765432... ...AKQJT98765432 ..AKQJT98765432."


def text_of(boards, name):
    return written(boards, name).decode()


def between_others(text, name):
    return f"{text_of(BOARDS[:1], name)}{text}\n{text_of(BOARDS[2:], name)}"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["oneline", "compact"])
@pytest.mark.parametrize("condition", ["1", "spades(north) == 0 and clubs(west) == 0"])
def test_dealers_bytes_are_read_and_written_again(debian_dealer, name, condition):
    script = f"produce 50 condition {condition} action print%s"
    theirs = debian_dealer("-s", 1, script=script % name)
    boards = read_bytes(theirs)
    expected = one_line_deals(debian_dealer("-s", 1, script=script % "oneline"))
    assert [str(b.deal) for b in boards] == ["N:" + " ".join(map(".".join, d)) for d in expected]
    assert text_of(boards, name) == theirs.partition("Generated")[0]


@pytest.mark.parametrize("condition", ["1", "[spades north] == 0 && [clubs west] == 0"])
@pytest.mark.reference
def test_deals_lines_are_read_and_written_again(condition):
    arguments = ["-s", 1, "-e", f"main {{ if {{{condition}}} accept }}"]
    theirs = run_deal(*arguments, "-l", 50)
    as_pbn = read_bytes(run_deal(*arguments, "-i", "/usr/share/deal/format/pbn", 50))
    assert numbered(read_bytes(theirs)) == numbered(as_pbn)
    assert written(as_pbn, "line") == theirs


@pytest.mark.reference
def test_deal_solves_to_the_same_ddline(redouble):
    theirs = run_deal("-s", 1, "-i", "/usr/share/deal/format/ddline", 1)
    ours = redouble("convert", "-", "-", "--to", "ddline", script=run_deal("-s", 1, "-l", 1))
    assert ours.out.encode() == theirs
    [board] = read_bytes(theirs)
    assert board.tricks == Solver().table(board.deal)


@pytest.mark.reference
def test_deal_reads_our_lines(tmp_path):
    boards = [*some_boards(100), Board(VOIDS, number=101)]
    (tmp_path / "ours").write_bytes(written(boards, "line"))
    as_pbn = run_deal("-I", "line ours", "-i", "/usr/share/deal/format/pbn", 1000, folder=tmp_path)
    assert numbered(read_bytes(as_pbn)) == numbered(boards)


@pytest.mark.reference
def test_deal_reads_our_ddlines(tmp_path):
    boards = some_boards(100)
    (tmp_path / "ours").write_bytes(written(boards, "ddline"))
    out = run_deal("-I", "ddline ours", "-e", SHOW_STORED_TRICKS % "ddline", 100, folder=tmp_path)
    assert out.decode().splitlines() == with_tricks(boards)


@given(st.lists(bare_boards, min_size=1, max_size=4), tables, st.sampled_from(NAMES))
def test_round_trip(boards, table, name):
    copies = read_bytes(written([replace(board, tricks=table) for board in boards], name))
    tricks = table if name == "ddline" and any(table.entries) else None
    assert copies == [Board(b.deal, number=n, tricks=tricks) for n, b in enumerate(boards, 1)]


@pytest.mark.parametrize("name", ["oneline", "compact"])
@pytest.mark.parametrize("ending", ["N:A... K... Q... J...", "N:2.3.. 4.5.. ..2.3 ...T9"])
def test_dealers_forms_hold_endings(name, ending):
    boards = [Board(ending, number=number) for number in (1, 2)]
    assert read_bytes(written(boards, name)) == boards


@pytest.mark.parametrize("name", ["oneline", "compact", "line", "gib"])
@given(st.lists(st.none() | bare_boards, min_size=1, max_size=20), st.integers(1, 8))
@settings(max_examples=20)
def test_batches_are_written_as_single_boards_are(name, unusual, size):
    boards = [
        replace(board or Board(DEAL, number=number), tags={"Event": "Slams"})
        for number, board in enumerate(unusual, 1)
    ]
    assert written_in_batches(boards, name, size) == (written(boards, name), losses(boards, name))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(name, way, caplog):
    text = text_of([replace(BOARDS[0], deal=VOIDS), *some_boards(12)], name)
    assert read_bytes(SAVED_AS[way](text)) == read_bytes(text)
    assert not caplog.text


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("title", ["{}.", "{}", "Board {}", "Deal {}: a slam?", "-----", "..."])
def test_a_title_over_each_deal_is_passed_over(name, title):
    text = "".join(f"{title.format(b.number)}\n{text_of([b], name)}" for b in BOARDS)
    assert numbered(read_bytes(text)) == numbered(BOARDS)


@pytest.mark.parametrize(
    ("text", "deal"),
    [
        (LINE.replace("|", " | "), DEAL),
        (LINE.replace(" ", "\t"), DEAL),
        (re.sub(r"(\w+) (\w+) (\w+) (\w+)", r"♠\1 ♥\2 ♦\3 ♣\4", LINE), DEAL),
        (re.sub(r"(\w+)\.(\w+)\.(\w+)\.(\w+)", r"♠\1.♥\2.♦\3.♣\4", COMPACT), DEAL),
        (re.sub(r"(\w+)\.(\w+)\.(\w+)\.(\w+)", r"♠\1♥\2♦\3♣\4", ONE_LINE), DEAL),
        ("\n".join(COMPACT.splitlines()[::-1]), DEAL),
        (f"\x1b[1m{LINE}\x1b[0m", DEAL),
        ("- {0} - -|{0} - - -|- - - {0}|- - {0} -".format("AKQJT98765432"), VOIDS),
    ],
)
def test_other_spellings(text, deal):
    assert [str(board.deal) for board in read_bytes(f"{text}\n{text}")] == [deal] * 2


@pytest.mark.parametrize("bar", [" | ", "| "])
def test_voids_beside_padded_bars(bar):
    text = text_of([Board(VOIDS), *some_boards(50)], "line")
    assert read_bytes(text.replace("|", bar)) == read_bytes(text)


def test_a_deal_in_several_layouts_counts_once():
    text = "".join(text_of([board], name) for board in BOARDS for name in NAMES)
    assert numbered(read_bytes(text)) == numbered(BOARDS)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("oneline", ONE_LINE.replace("Q73", "A73"), "line 2: the card SA is dealt twice"),
        ("oneline", ONE_LINE[:-1], "line 2: the hands are uneven"),
        ("oneline", ONE_LINE[:38], "North has a second hand; the deal has no hand for South or"),
        ("oneline", "n Q73", "line 2: 'n Q73' is a deal that is cut short"),
        ("compact", COMPACT.replace("K6", "Kx"), "line 5: East's hand"),
        ("compact", COMPACT.partition("\n")[2], "line 5: the card"),
        ("compact", COMPACT.rpartition("\n")[0], "line 8: North has a second hand"),
        ("compact", COMPACT.replace("\ns", "s"), "no hand for South"),
        ("compact", re.sub("(e .*\n)", r"\1\1", COMPACT), "line 7: East has a second hand"),
        ("line", LINE.replace("Q73", "Q7"), "line 2: the hands are uneven"),
        ("line", LINE.replace("K6 ", "K6"), "line 2: East's hand .* is not four suits"),
        ("line", LINE[:40], "line 2: .* this has 3 parts"),
        ("line", LINE[:6], "line 2: .* this has 1 part"),
        ("line", "A   |K   |Q   |J   ", "line 2: .* has 13 cards, not 1"),
        ("ddline", DDLINE + DDLINE, "line 2: .* this has 15 parts"),
    ],
)
def test_a_damaged_board_is_named_once_and_its_neighbours_keep_their_numbers(name, text, cause):
    boards, [error] = read_past_damage(between_others(text, name))
    assert re.search(cause, error)
    assert numbered(boards) == numbered(BOARDS[::2])


@pytest.mark.parametrize("name", NAMES)
def test_a_file_that_is_cut_off_never_loses_a_board_in_silence(name):
    first, second = text_of(BOARDS[:1], name), text_of([replace(BOARDS[1], deal=DEAL)], name)
    for size in range(3, len(second)):
        boards, errors = read_past_damage(first + second[:size])
        assert [str(board.deal) for board in boards[1:]] == [DEAL] * (not errors), size


def test_numbers_that_a_script_prints_are_not_scraps():
    assert len(read_bytes(f"{COMPACT}\n9\nn 9\n{COMPACT}\nn: 9.87\n9.87\n")) == 2


def test_skip_bad_goes_on_and_counts(redouble):
    text = between_others(LINE[:40], "line")
    result = redouble("convert", "-", "-", "--to", "line", "--skip-bad", script=text)
    assert (result.status, result.out) == (0, text_of(BOARDS[::2], "line"))
    assert "1 bad board skipped" in result.err


@settings(max_examples=400)
@given(st.sampled_from(NAMES), st.integers(0, 10**4), st.integers(0, 9), st.binary(max_size=4))
def test_arbitrary_bytes_in_a_board_never_give_a_wrong_deal(name, start, cut, patch):
    before, board, after = (written([each], name) for each in BOARDS)
    start %= len(board)
    damaged = board[:start] + patch + board[start + cut :]
    boards, errors = read_past_damage(before + damaged + b"\n" + after)
    deals, expected = [b.deal for b in boards], [b.deal for b in BOARDS]
    is_a_comment = damaged.lstrip().startswith((b"%", b"#", b";"))
    assert deals == expected or (deals == expected[::2] and (errors or is_a_comment))


@settings(max_examples=300)
@given(st.sampled_from(["n A.", "Q73 AQ52 762 Q83|"]), st.text("nesw AKT92.|-:\n", max_size=60))
def test_a_jumble_of_signs_is_refused(start, rest):
    with pytest.raises(InputError, match="boards"):
        read_bytes(start + rest)
