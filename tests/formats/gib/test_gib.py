"""GIB's library, binary and as text, and its hand records."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble import Board, InputError, Solver, read_boards
from redouble.bridge.tables import TrickTable
from redouble.formats.reading import Detail
from tests.support.board_strategies import bare_boards, played, played_boards, tables
from tests.support.common import library_bytes, one_line_deals, random_deal
from tests.support.files import RECORD_FILES, losses, read_bytes, written
from tests.support.line_formats import (
    SAVED_AS,
    SHOW_STORED_TRICKS,
    numbered,
    read_past_damage,
    run_deal,
    some_boards,
    with_tricks,
)

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
HANDS = DEAL[2:].lower().replace(" ", "\n")
RECORD = f"{HANDS}\ne n\n1n p 3n p p p\ns6 sj sq sa\n"
BOARDS = some_boards(3)
PLAYED = [played(replace(b, tricks=None), random.Random(b.number), 52) for b in BOARDS]


def as_a_record_has_it(board):
    return board.deal, board.dealer, board.vulnerability, board.auction, board.play


def between_others(text):
    return f"{written(PLAYED[:1], 'gib').decode()}{text}\n{written(PLAYED[2:], 'gib').decode()}"


@pytest.mark.reference
def test_deal_reads_our_library(tmp_path):
    boards = some_boards(100)
    (tmp_path / "ours").write_bytes(written(boards, "giblib"))
    out = run_deal("-I", "giblib ours", "-e", SHOW_STORED_TRICKS % "tricks", 100, folder=tmp_path)
    assert out.decode().splitlines() == with_tricks(boards)


@pytest.mark.reference
def test_deal_reads_the_library_and_the_lines_that_we_deal(redouble, tmp_path):
    library, lines = tmp_path / "a.dat", tmp_path / "a.line"
    redouble("deal", "-e", "1", "-n", 9, "--seed", 1, "-o", library, "-o", lines)
    solved = [replace(board, tricks=Solver().table(board.deal)) for board in read_boards(lines)]
    out = run_deal("-I", "giblib a.dat", "-e", SHOW_STORED_TRICKS % "tricks", 9, folder=tmp_path)
    assert out.decode().splitlines() == with_tricks(solved)
    assert run_deal("-I", "giblib a.dat", "-l", 9, folder=tmp_path) == lines.read_bytes()
    assert run_deal("-I", "line a.line", "-l", 9, folder=tmp_path) == lines.read_bytes()


def test_our_stand_in_for_dealer_reads_our_library(redouble, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solved = [replace(board, tricks=Solver().table(board.deal)) for board in BOARDS]
    (tmp_path / "library.dat").write_bytes(written(solved, "giblib"))
    out = redouble("dealer", "-l", 1, script="action printoneline(tricks(east, hearts))").out
    assert one_line_deals(out) == one_line_deals(written(BOARDS[1:], "oneline").decode())
    assert re.findall(r" w \S+ (\d+)", out) == [str(b.tricks["E", "H"]) for b in solved[1:]]


def test_a_library_has_the_bytes_that_ginsbergs_notes_describe():
    deals = [random_deal(random.Random(seed)) for seed in range(20)]
    none_for_north_south = TrickTable((0, 13) * 10)
    boards = [Board(" ".join(map(".".join, deal)), tricks=none_for_north_south) for deal in deals]
    assert written(boards, "giblib") == library_bytes(deals)


@given(st.lists(st.tuples(bare_boards, tables), min_size=1, max_size=4))
def test_library_round_trip(pairs):
    boards = [Board(b.deal, number=n, tricks=table) for n, (b, table) in enumerate(pairs, 1)]
    copies = read_bytes(written(boards, "giblib"))
    # All zeros are read as never solved.
    assert copies == [
        replace(b, tricks=None) if b.tricks.entries == (0, 13) * 10 else b for b in boards
    ]


@pytest.mark.parametrize("table", [None, TrickTable((None, *[7] * 19))])
def test_a_library_is_never_written_with_gaps(table):
    with pytest.raises(InputError, match="needs its whole double-dummy table"):
        written([Board(DEAL, tricks=table)], "giblib")


@pytest.mark.parametrize("record", range(3))
@pytest.mark.parametrize(("byte", "bit", "cause"), [(7, 1, "uneven hands"), (4, 64, "stray bits")])
def test_a_damaged_library_record_is_skipped(record, byte, bit, cause):
    data = bytearray(written(BOARDS, "giblib"))
    data[26 * record + byte] ^= bit
    boards, [error] = read_past_damage(bytes(data))
    assert f"record {record} has {cause}" in error
    assert boards == BOARDS[:record] + BOARDS[record + 1 :]


def test_the_noise_after_a_lost_byte_gives_no_board():
    boards = some_boards(3000)
    data = written(boards, "giblib")
    copies, errors = read_past_damage(data[:52] + data[53:])
    assert (copies, len(errors)) == (boards[:2], 2998)
    assert "record 2999 is cut short" in errors[-1]


def test_a_text_library_line_without_its_tricks_is_not_read_from_north():
    line = f"{DEAL[2:]}:{'7' * 20}\n"
    boards, [error] = read_past_damage(f"{line}{DEAL[2:]}\n{line}{BOARDS[0].deal}\n")
    assert "line 2: a library's line ends in : and 20 digits" in error
    assert [board.number for board in boards] == [1, 3, 4]


def test_a_record_is_read_and_written_word_for_word():
    [board] = read_bytes(RECORD)
    assert (str(board.deal), board.dealer.letter, board.vulnerability.value) == (DEAL, "E", "NS")
    assert (str(board.contract), board.declarer.letter, board.result) == ("3NT", "E", None)
    assert list(map(str, board.play)) == ["S6", "SJ", "SQ", "SA"]
    assert written([board], "gib").decode() == RECORD


@pytest.mark.parametrize(
    ("letter", "name"), [("-", "None"), ("n", "NS"), ("e", "EW"), ("b", "All")]
)
def test_vulnerability(letter, name):
    assert read_bytes(f"{HANDS}\nw {letter}") == [Board(DEAL, dealer="W", vulnerability=name)]


@given(st.lists(played_boards | bare_boards, min_size=1, max_size=3), st.sampled_from("\n \t"))
def test_record_round_trip_with_any_white_space(boards, space):
    text = written(boards, "gib").decode()
    for spelling in (text, space.join(text.split())):
        copies = read_bytes(spelling)
        assert list(map(as_a_record_has_it, copies)) == list(map(as_a_record_has_it, boards))
        assert [b.result for b in copies] == [
            b.result if len(b.play) == 52 else None for b in boards
        ]


@pytest.mark.slow
@pytest.mark.skipif(not RECORD_FILES, reason="needs ../shared/data")
def test_real_records_survive_or_say_what_is_lost():
    for board in (board for path in RECORD_FILES[::4] for board in read_boards(path)):
        [copy], lost = read_bytes(written([board], "gib")), str(losses([board], "gib"))
        assert as_a_record_has_it(copy)[:4] == as_a_record_has_it(board)[:4]
        assert (copy.play == board.play) != ("play without" in lost)
        assert copy.result == board.result or "results" in lost


def test_what_a_record_cannot_hold_is_reported():
    assert losses(PLAYED, "gib") == {}
    assert losses([Board(DEAL, contract="3NT", declarer="E", play=["S6"], result=9)], "gib") == {
        "contracts": 1,
        "play without the auction that led to it": 1,
        "results that do not follow from 52 cards played": 1,
    }


@pytest.mark.parametrize("way", SAVED_AS)
def test_records_as_people_save_them(way, caplog):
    assert read_bytes(SAVED_AS[way](written(PLAYED, "gib").decode())) == PLAYED
    assert not caplog.text


@pytest.mark.parametrize("title", ["{}.", "Board {}", "Deal {}: 3NT by South", "-----"])
def test_a_title_over_each_record_is_passed_over(title, caplog):
    text = "".join(f"\n{title.format(b.number)}\n{written([b], 'gib').decode()}" for b in PLAYED)
    assert (read_bytes(text), caplog.text) == (PLAYED, "")


def test_suit_symbols_in_a_record():
    text = re.sub(r"(\w+)\.(\w+)\.(\w+)\.(\w+)", r"♠\1.♥\2.♦\3.♣\4", RECORD)
    assert read_bytes(text.replace("s6 sj sq sa", "♠6 ♠J ♠Q ♠A")) == read_bytes(RECORD)


@pytest.mark.parametrize(
    ("moves", "calls", "cards", "words"),
    [
        ("1n p 1c p p p", 2, 0, "line 6: .* keeps the 2 calls"),
        ("1n p 8n p p p", 2, 0, "line 6: '8n' is not a call"),
        ("1n p\ns6", 2, 0, "line 7: .* no contract"),
        ("1n p p p\ns6 sj h2", 4, 2, "line 7: .* keeps the 2 cards"),
        ("1n p p p\ns6 z", 4, 1, "line 7: 'z' is not a card"),
        ("1n p p p\ns6 sj sq sa\nd33 d8", 4, 4, "line 8: 'd33' is not a card"),
    ],
)
def test_moves_are_kept_up_to_a_fault_with_a_warning(moves, calls, cards, words, caplog):
    text = f"{HANDS}\ne n\n{moves}\n"
    assert (len(read_bytes(text, detail=Detail.DEAL)), caplog.text) == (1, "")
    [board] = read_bytes(text)
    assert (len(board.auction), len(board.play)) == (calls, cards)
    assert re.search(words, caplog.text)


def test_a_trick_after_four_hands_on_a_line_is_not_an_ending(caplog):
    text = RECORD.replace("\n", " ", 3)
    assert [str(board.deal) for board in read_bytes(text * 2)] == [DEAL] * 2
    assert "line 2: 'e n' is passed over, with any calls and cards" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RECORD.replace("q73", "a73"), "the card SA is dealt twice"),
        (RECORD.replace("q73", "q7"), "the hands are uneven"),
        (RECORD.replace("kqt43", "kq|43"), "East's hand"),
        (RECORD.replace("at652", "at:652"), "AT:652"),
        (RECORD.replace("at54", "at 54"), "the hands are uneven"),
        (RECORD.partition("\n")[2], "the one here has 3"),
        (RECORD.replace("e n\n", ""), "'1n' is not a seat"),
        (RECORD.replace("\ne n\n", " "), "'1n' is not a seat"),
        (RECORD.replace("e n\n", "e s\n"), "'s' is not a vulnerability"),
        (RECORD.replace("5.at652\ne ", ""), "the one here has 3"),
        (HANDS, "the dealer and the vulnerability follow the hands"),
        (RECORD[:25], "the one here has 2"),
        ("akqjt98", "the one here has 1"),
    ],
)
def test_a_damaged_record_is_named_once_and_its_neighbours_are_whole(text, cause):
    boards, [error] = read_past_damage(between_others(text))
    assert re.search(rf"boards, line \d+: .*{cause}", error)
    assert boards == PLAYED[::2]


@pytest.mark.slow
@settings(max_examples=400)
@given(st.integers(0, len(RECORD)), st.integers(0, 9), st.binary(max_size=4))
def test_arbitrary_bytes_in_a_record_never_give_a_wrong_deal(start, cut, patch):
    patch = patch.decode("latin-1")
    boards, errors = read_past_damage(
        between_others(RECORD[:start] + patch + RECORD[start + cut :])
    )
    assert [str(board.deal) for board in boards[1:-1]] in ([DEAL], [] if errors else None)
    assert numbered(boards)[0] == numbered(PLAYED)[0]
    assert as_a_record_has_it(boards[-1]) == as_a_record_has_it(PLAYED[2])


@settings(max_examples=200)
@given(st.binary(max_size=80))
def test_arbitrary_bytes_after_a_library_are_reported(rest):
    boards, errors = read_past_damage(written(BOARDS, "giblib") + rest)
    assert boards[:3] == BOARDS
    assert len(boards) + len(errors) == 3 + -(-len(rest) // 26)
