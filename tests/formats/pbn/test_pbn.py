"""PBN's import and export formats: auctions, notes, play, comments and tables."""

import random
import re
from dataclasses import replace

import pytest
from endplay.parsers import pbn as endplay_pbn
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble import Board, Deal, IllegalError, InputError, Position, Seat, TrickTable
from redouble._native import plain_hands
from redouble.bridge.annotations import Annotations, Remark
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail
from tests.support.board_strategies import (
    annotated_boards,
    played,
    played_boards,
    random_board,
    texts,
)
from tests.support.files import (
    RECORD_FILES,
    as_endplay_has_it,
    as_we_have_it,
    losses,
    read_bytes,
    written,
)

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
TAG = f'[Deal "{DEAL}"]\n'
IMPORTED = """\
% PBN 2.0
%BoardsPerPage 4
{Before the tags}
[result "EW 9"] ; after the result
[zebra "z"][Apple "a \\"b\\" \\\\"]
[ScoreTable "Name\\9L;Score\\4R"]
"Al; [x]"  400
[Vulnerable "love"]
[Dealer "e"]
[Deal "w:j.j1094.aj5.a10652 q73.aq52.762.q83 at54.k6.kqt43.k9 -"] {of the deal}
[Auction "W"]
- - 1n =7= ! {why not} pass
3NT $25 ?? ap
[Note "7: 15-17, no 5\\S"]
{of the auction}
[Play "N"]
SQ SA s6 =1= !! SJ
- d3 - -
*
[Note "1:fourth best"]
"""
EXPORTED = """\
% PBN 2.1
% EXPORT
%Content-type: text/x-pbn; charset=UTF-8
%BoardsPerPage 4
{Before the tags}
[Event ""]
[Site ""]
[Date ""]
[Board "1"]
[West ""]
[North ""]
[East ""]
[South ""]
[Dealer "E"]
[Vulnerable "None"]
[Deal "E:AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652 Q73.AQ52.762.Q83"]
{of the deal}
[Scoring ""]
[Declarer "E"]
[Contract "3NT"]
[Result "9"]
{ after the result}
[Apple "a \\"b\\" \\\\"]
[Zebra "z"]
[Auction "E"]
1NT =1= $1 {why not} Pass 3NT $4 $25 Pass
Pass Pass
[Note "1:15-17, no 5\\S"]
{of the auction}
[Play "S"]
S6 =1= $9 SJ SQ SA
- - - D3
*
[Note "1:fourth best"]
[ScoreTable "Name\\9L;Score\\4R"]
"Al; [x]"  400
"""


def exported(boards):
    data = written(boards, "pbn")
    assert data.count(b"\n") == data.count(b"\r\n") == data.count(b"\r")
    return data.decode().replace("\r\n", "\n")


def test_the_import_format_becomes_the_export_format(caplog):
    boards = read_bytes(IMPORTED)
    assert exported(boards) == EXPORTED
    assert read_bytes(EXPORTED) == boards
    assert boards[0].notes == {0: "15-17, no 5\\S"}
    assert not caplog.text


@pytest.mark.parametrize(
    "given_as",
    [
        '[Auction "N"]\nAP',
        '[Declarer "N"]\n[Contract "Pass"]\n[Auction "N"]\nP P P P',
        '[Contract "pass"]',
    ],
)
def test_a_passed_out_board_has_an_empty_declarer(given_as):
    text = exported(read_bytes(TAG + given_as))
    assert '[Declarer ""]\n[Contract "Pass"]\n[Result ""]\n' in text
    assert ("Pass Pass Pass Pass" in text) == ("Auction" in given_as)


def test_unknown_values_and_lone_comments_are_kept():
    [board] = read_bytes(f'{TAG}{{on its own line}}\n[Contract "?"]\n[Board "Extra"]\n[Room ""]')
    assert board.contract is None
    text = exported([board])
    assert all(
        f"\n{line}\n" in text
        for line in ("{on its own line}", '[Contract "?"]', '[Board "Extra"]', '[Room ""]')
    )


def test_inherited_values_are_written_out():
    boards = read_bytes(f'[Event "Cup"]\n[Site "##Club"]\n{TAG}\n[Event "#"]\n{TAG}')
    assert [board.tags for board in boards] == [{"Event": "Cup", "Site": "Club"}] * 2


def test_what_stands_between_boards_stays_there():
    parts = [
        "{First page}",
        TAG + "{a\n\nb}",
        '[Event "Evening"]',
        TAG,
        '[TotalScoreTable "Rank"]\n1',
    ]
    text = exported(read_bytes("\n\n".join(parts)))
    marks = [
        "{First page}\n\n",
        "{a\n\nb}",
        '\n\n[Event "Evening"]\n\n',
        '[Board "2"]',
        '"Rank"]\n1\n',
    ]
    assert [text.index(mark) for mark in marks] == sorted(text.index(mark) for mark in marks)


@pytest.mark.parametrize(
    ("auction", "kept", "cause"),
    [
        ("1S P\n1H P", 2, "line 5: call 3: South's 1H is insufficient over 1S"),
        ("1S P X", 2, "line 4: call 3: South's X needs an opponent's bid"),
        ("1S X XX P P XX", 5, "call 6: East's XX needs an opponent's double"),
        ("1S P P P 2S", 4, "call 5: North's 2S comes after the auction has ended"),
        ("1S ^I 1H =1= AP", 1, "call 2 is an insufficient bid"),
        ("^S 1H AP", 0, "call 1 is a call out of rotation"),
        ("1S 8H", 1, "'8H' is not a call"),
        ("- P 1S AP", 0, "East calls first, but North deals"),
    ],
)
def test_an_illegal_auction_is_explained_and_copied_whole(caplog, auction, kept, cause):
    text = f'{TAG}[Dealer "N"]\n[Auction "N"]\n{auction}\n[Note "1:odd"]\n'
    assert read_bytes(text, detail=Detail.DEAL)[0].deal
    assert not caplog.text
    [board] = read_bytes(text)
    assert len(board.auction) == kept
    assert cause in caplog.text
    assert f'[Auction "N"]\n{auction}\n' in exported([board])
    assert "1:odd" in exported([board])
    assert f"\n{auction}\n" not in exported([replace(board, auction="7C")])


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        (
            '[Contract "2S"]\n[Auction "N"]\n1S AP',
            "the tags say 2S, but the auction gives 1S by North",
        ),
        ('[Result "14"]\n[Auction "N"]\n1S AP', "'14' is not a result"),
        (
            '[Result "0"]\n[Auction "E"]\n1N AP\n[Play "S"]\nS6 SJ SQ SA *',
            "declarer wins 1 of the 1",
        ),
        ('[Site "a"]\n[Site "b"]', "a second Site tag"),
        ("{ left out\n\n" + TAG + "}", "hides a Deal tag"),
        ('\n[Auction "N"]\n1S AP', "line 3: this auction belongs to no board"),
        ('[Auction "N"]\n1S P\n\n4S AP', "line 5: these calls or cards belong to no board"),
    ],
)
def test_a_record_that_contradicts_itself_is_warned_of(caplog, tags, cause):
    assert len(read_bytes(TAG + tags)) == 1
    assert cause in caplog.text


def test_a_missing_dealer_and_contract_come_from_the_auction():
    [board] = read_bytes(f'{TAG}[Auction "S"]\n[Auction "S"]\n- 1H P 2H P 4H X AP')
    assert (board.dealer, str(board.contract), board.declarer) == (Seat.WEST, "4HX", Seat.WEST)


def test_play_that_is_to_be_continued_has_no_result():
    text = f'{TAG}[Result "1"]\n[Auction "E"]\n1N AP\n[Play "S"]\nS6 SJ SQ SA\n- - - +\n'
    [board] = read_bytes(text)
    assert (len(board.play), board.result) == (4, None)
    assert all(part in exported([board]) for part in ('[Result "1"]', "- - - +\n"))


@pytest.mark.parametrize(
    "damage",
    [
        TAG.replace("Q73", "A73"),
        TAG[:-5] + "\n",
        '[Board "2"]\n',
        '[Deal "N:Q73.AQ52.762.Q83 - K9862.873.98.J74 -"]\n',
    ],
)
@pytest.mark.parametrize("between", ["\n", " \t\n"])
def test_a_damaged_board_is_skipped_alone_and_keeps_its_place(damage, between):
    errors = []
    boards = read_bytes(between.join([TAG, damage, TAG, damage, TAG]), on_damage=errors.append)
    assert [board.number for board in boards] == [1, 3, 5]
    lines = [int(re.search(r"boards, line (\d+): ", str(error))[1]) for error in errors]
    assert lines[0] in (3, 4)
    assert lines == [lines[0], lines[0] + damage.count("\n") + 3]


def test_line_numbers_hold_far_into_a_file():
    text = f'[Event "a"]\n{TAG}[Auction "N"]\n1S Pass\nPass Pass\n\n' * 3000
    with pytest.raises(InputError, match="line 18002: 'Q' is not a seat"):
        read_bytes(f'{text}{TAG}[Dealer "Q"]\n\n')


@pytest.mark.parametrize("entries", [(13, 0) * 10, (12, 1, 12, 0) * 5, (None,) * 19 + (1,)])
def test_a_table_of_zeros_and_ones_that_we_write_is_believed(entries):
    board = Board(DEAL, tricks=TrickTable(entries))
    assert read_bytes(written([board], "pbn")) == [board]


def test_a_stale_table_is_not_written_beside_a_new_one():
    [board] = read_bytes(f'{TAG}[DoubleDummyTricks "46443464439799a9799a"]')
    assert "46443464439799a9799a" in exported([board])
    board = replace(board, tricks=TrickTable((6, 7) * 10))
    assert read_bytes(exported([board]))[0].tricks == board.tricks


@pytest.mark.slow
@given(annotated_boards())
def test_round_trip(board):
    boards = [board, board]
    assert read_bytes(written(boards, "pbn")) == boards
    assert not losses(boards, "pbn")


@given(played_boards, st.text() | texts.map(lambda text: f"{text}\n\n{TAG}"))
def test_any_text_stays_text(board, text):
    remarks = {0: Remark(text, comments=(text,))}
    annotations = Annotations(remarks, {}, {"": (text,)}, {"Rows": (text,)}, escapes=(text,))
    board = replace(board, tags={"Event": text, "Rows": text}, annotations=annotations)
    copies = read_bytes(written([board, board], "pbn"))
    assert list(map(as_we_have_it, copies)) == [as_we_have_it(board)] * 2
    if text.isprintable():
        assert copies[1].tags.get("Event", "") == text
    elif copies[1].tags.get("Event") != text and not re.search("[\xa0\ufeff]", text):
        assert losses([board], "pbn")


def test_play_is_checked_as_the_laws_of_position_check_it(caplog):
    rng, faults = random.Random(2), 0
    for _ in range(200):
        board = played(random_board(rng), rng, cards=52)
        if not board.play:
            continue
        head, rows = exported([board]).split('[Play "')
        cells = rows[4:].split()
        first, column = rng.randrange(13), rng.randrange(4)
        one, other = 4 * first + column, 4 * rng.randrange(13) + column
        cells[one], cells[other] = cells[other], cells[one]
        position = Position(board.deal, board.contract.strain, board.declarer.after())
        try:
            while position.tricks_left:
                cell = 4 * len(position.winners) + (position.turn - position.leader) % 4
                position = position.play(cells[cell])
        except IllegalError:
            faults += 1
        [copy] = read_bytes(f'{head}[Play "{rows[:4]}{" ".join(cells)}\n\n')
        assert copy.play == position.played
    assert caplog.text.count("is a revoke") == faults > 50


def test_endplay_reads_our_deals_auctions_notes_and_play():
    rng = random.Random(1)
    noted = Annotations({0: Remark("a note")})
    boards = [played(random_board(rng, number), rng) for number in range(1, 80)]
    boards = [replace(board, annotations=noted) for board in boards] + [random_board(rng, 80)]
    theirs = endplay_pbn.loads(exported(boards))
    assert list(map(as_endplay_has_it, theirs)) == list(map(as_we_have_it, boards))
    assert {board.auction[0].announcement for board in theirs[:-1]} == {"a note"}
    assert list(map(as_we_have_it, read_bytes(endplay_pbn.dumps(theirs)))) == list(
        map(as_we_have_it, boards)
    )


@pytest.mark.slow
@pytest.mark.skipif(not RECORD_FILES, reason="needs ../shared/data")
def test_every_real_record_survives_a_round_trip_and_its_faults_are_explained(caplog):
    for path in RECORD_FILES:
        boards, original = list(read_boards(path)), path.read_text("latin-1")
        text = exported(boards)
        assert read_bytes(text) == boards
        words = set(re.findall(r"[^\W\d_]{5,}", original)) - {"Content", "charset"}
        assert words <= set(re.findall(r"[^\W\d_]{5,}", text))
    assert "r17_buno.pbn, line 47: call 2: East's X needs an opponent's bid" in caplog.text
    assert "r11_swpo.pbn, line 68: '33' is not a result" in caplog.text


_SCRAPS = [
    *'[]{};"%#*+-=^$!?\\ \n',
    "\n\n",
    "AP",
    "=1=",
    "^R",
    "SA",
    '[Note "1:',
    '[Play "S"]',
    TAG,
]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, len(EXPORTED)), st.integers(0, 5), st.sampled_from(_SCRAPS)),
        max_size=4,
    )
)
def test_whatever_is_read_from_a_damaged_file_can_be_written_and_read_again(patches):
    text = EXPORTED + "\n"
    for start, cut, scrap in patches:
        text = text[:start] + scrap + text[start + cut :]
    try:
        boards = read_bytes(text + EXPORTED, on_damage=lambda _: None)
    except InputError:
        return
    assert list(map(as_we_have_it, read_bytes(exported(boards)))) == list(
        map(as_we_have_it, boards)
    )


def test_the_quick_way_to_read_a_deal_agrees_with_the_slow_one():
    rng = random.Random(5)
    for _ in range(3000):
        deal = random_board(rng).deal
        text = list(deal.pbn(rng.choice(list(Seat))))
        assert plain_hands("".join(text)) == deal.hands
        here, there = rng.randrange(69), rng.randrange(69)
        text[here], text[there] = text[there], rng.choice([text[here]] * 6 + list(". Ax"))
        if hands := plain_hands("".join(text)):
            assert hands == Deal.parse("".join(text).lower()).hands
