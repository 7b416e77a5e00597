"""Teachers' boards of one or two hands: held, written, printed and bid, but never solved."""

import csv
import io
import json
import pickle

import pyarrow.parquet
import pytest

import redouble
from redouble import Batch, Bidder, Board, Deal, InputError, Position, Seat, Solver, TrickTable
from redouble.cli.main import main
from tests.support.files import read_bytes, written
from tests.support.handouts import assert_tidy, by_board, hands_in, pdf_sheets, sheets

NORTH, SOUTH = "K43.AQJ54.63.T95", "A5.KT83.K752.843"
TWO, ONE = f"N:{NORTH} - {SOUTH} -", f"N:{NORTH} - - -"
PLAYED = Board(TWO, auction="1H P 2H P P P", play="CK C3 C2 C5 DQ DK DA D3", result=8)
BOARDS = [
    PLAYED,
    Board(ONE, number=2, auction="1S P 4S P P P"),
    Board(f"N:- {NORTH} {SOUTH} -", number=3),
    Board(f"N:- - - {SOUTH}", number=4),
]


@pytest.fixture(scope="module")
def book():
    return Bidder(samples=0)


def test_a_deal_says_which_hands_it_knows():
    deal = Board(f"W:- {NORTH} - {SOUTH}").deal
    assert (str(deal), repr(deal)) == (TWO, f"<Deal {TWO}>")
    assert deal.known_seats == (Seat.NORTH, Seat.SOUTH)
    assert (deal.north.hcp, deal["S"].shape) == (10, (2, 4, 4, 3))
    assert deal._repr_html_().count("♠") == 2
    assert pickle.loads(pickle.dumps(PLAYED)) == PLAYED


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        ("SA", "East is to play, but SA is South's card"),
        ("CK CQ", "South is to play CQ, but does not hold it"),
        ("CK S5", "S5 is a revoke"),
        ("CK C3 CK", "CK was already played"),
        ("CK C3 D4 C5 CQ C4 C2", "West is to play C2, but has shown out of its suit"),
    ],
)
def test_a_play_must_be_possible(play, cause):
    with pytest.raises(InputError, match=cause):
        Board(TWO, contract="2H", declarer="N", play=play)


@pytest.mark.parametrize(
    "ask",
    [
        lambda deal: Solver().table(deal),
        lambda deal: Solver().tricks(deal, declarer="N", strain="H"),
        lambda deal: Solver().makes(deal, 0, declarer="N", strain="H"),
        lambda deal: list(redouble.solve_tables([deal])),
        lambda deal: Position(deal, "H", "E"),
        lambda deal: Batch([deal]),
        lambda deal: redouble.east.hcp(deal),
        lambda deal: (redouble.west.spades == 0)(deal),
        lambda deal: redouble.review(Board(deal), par=False),
        lambda deal: redouble.play(deal),
        lambda deal: redouble.plan(deal),
        lambda _: redouble.play(PLAYED),
        lambda _: redouble.review(PLAYED),
        lambda _: PLAYED.position(),
    ],
)
@pytest.mark.parametrize("deal", [TWO, PLAYED.deal])
def test_what_needs_four_hands_says_so(ask, deal):
    with pytest.raises(InputError, match="only North's and South's cards, and this needs all four"):
        ask(deal)


@pytest.mark.parametrize("ask", [lambda deal: deal.east.hcp, lambda deal: deal["E"].spades])
def test_an_unknown_hand_is_not_an_empty_one(ask):
    with pytest.raises(InputError, match="East's hand is not known"):
        ask(PLAYED.deal)


@pytest.mark.parametrize("name", ["pbn", "jsonl", "lin", "handviewer"])
def test_they_read_back(name):
    def fields(board):
        return board.number, board.deal, board.auction, board.contract, board.play, board.result

    found = read_bytes(written(BOARDS, name), partial=True)
    assert list(map(fields, found)) == list(map(fields, BOARDS))


def test_how_an_unknown_hand_is_spelled():
    assert f'[Deal "{TWO}"]'.encode() in written([PLAYED], "pbn")
    assert b"|md|3SA5HKT83DK752C843,,SK43HAQJ54D63CT95,|" in written([PLAYED], "lin")
    line = json.loads(written([PLAYED], "jsonl"))
    assert (line["version"], line["deal"]) == (2, TWO)
    with pytest.raises(InputError, match="needs all four hands"):
        read_bytes(json.dumps(line))


@pytest.mark.parametrize("name", ["csv", "parquet"])
def test_an_unknown_hand_has_empty_cells(name):
    data = written([PLAYED], name)
    if name == "csv":
        [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    else:
        [row] = pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()
    unknown = {cell for column, cell in row.items() if column.startswith(("east", "west", "dd_"))}
    assert unknown == {"" if name == "csv" else None}
    assert (row["deal"], int(row["north_hcp"]), row["south_shape"]) == (TWO, 10, "2=4=4=3")


@pytest.mark.parametrize("name", ["dup", "bri", "oneline", "giblib", "gib"])
def test_other_formats_refuse(name, tmp_path):
    with pytest.raises(InputError, match="board 1 has unknown hands"):
        redouble.write_boards(BOARDS, tmp_path / "set", format=name)


@pytest.mark.parametrize("kind", ["pdf", "html"])
def test_a_handout_leaves_unknown_hands_blank(kind):
    [(_, pieces)] = by_board(sheets([Board(TWO)], kind))
    assert hands_in(pieces) == [NORTH, SOUTH]
    texts = [each.text for each in pieces]
    assert texts.count("10") == 2
    assert not {"0", "—"} & set(texts)
    [page] = sheets([PLAYED], kind)
    assert "Lead♣K" in page.text.replace(" ", "")


@pytest.mark.parametrize("kind", ["pdf", "html"])
def test_practice_sheets_are_for_the_known_seats(kind):
    pages = sheets([Board(TWO)], kind, sheets=("seats", "partnerships", "E"))
    hands = [hands_in(pieces) for _, pieces in by_board(pages)]
    assert hands == [[NORTH], [SOUTH], [NORTH, SOUTH], []]


def test_they_have_no_stored_table(caplog):
    stored = TrickTable((7,) * 20)
    with pytest.raises(InputError, match="unknown hands has no table"):
        Board(TWO, tricks=stored)
    line = json.dumps({"deal": TWO, "tricks": stored.to_dict()})
    assert read_bytes(line, partial=True) == [Board(TWO)]
    assert "'tricks' is not read" in caplog.text
    [board] = read_bytes(f'[Deal "{TWO}"]\n[DoubleDummyTricks "{"7" * 20}"]', partial=True)
    assert board.tricks is None


def test_only_whole_deals_get_a_table(tmp_path):
    whole = Deal.parse("N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 -")
    stored = TrickTable((13,) * 20)
    boards = [Board(TWO), Board(whole, number=2, tricks=stored)]
    redouble.write_boards(boards, tmp_path / "set.pdf", double_dummy=True)
    pages = pdf_sheets((tmp_path / "set.pdf").read_bytes())
    assert_tidy(pages)
    assert pages[0].text.count("Par") == pages[0].text.count("Par E-W +400") == 1
    assert "13" not in pages[0].text.split()


@pytest.mark.parametrize(
    ("recorded", "auction"),
    [
        ("", "P P P P"),
        # An opening sets the problem.
        ("P 3NT", "P 3NT P P P"),
    ],
)
def test_unknown_opponents_call_as_recorded_or_pass(book, recorded, auction):
    assert book.bid(Board(TWO, auction=recorded)).auction == tuple(auction.split())


OPENER, RESPONDER = "KQ3.AQJ5.K63.J95", "A52.K83.Q752.Q43"


@pytest.mark.parametrize(
    ("recorded", "start"),
    [
        ("", "1NT P 3NT P P P"),
        ("1C 2S", "1NT 2S"),
        ("1NT X", "1NT X"),
        # The double was of another bid.
        ("1C X", "1NT P 3NT P P P"),
        # Without the overcall there is nothing to raise.
        ("1C 1S P 4S", "1NT P 3NT P P P"),
    ],
)
def test_a_partnership_bids_afresh(book, recorded, start):
    board = book.bid(Board(f"N:{OPENER} - {RESPONDER} -", auction=recorded))
    assert " ".join(board.auction).startswith(start)
    assert board.contract
    assert {place % 2 for place in board.notes} == {0}


@pytest.mark.parametrize(
    ("dealer", "recorded", "auction", "contract"),
    [
        ("N", "", "1NT", None),
        ("S", "", "P P 1NT", None),
        ("N", "1NT P 2C P", "1NT P 2C P 2H", None),
        ("N", "1NT P 3NT P P P", "1NT P 3NT P P P", "3NT"),
        ("N", "1C P 1S P 2NT P P P", "1NT", None),
    ],
)
def test_one_hand_follows_the_record_while_it_agrees(book, dealer, recorded, auction, contract):
    board = book.bid(Board(f"N:{OPENER} - - -", dealer=dealer, auction=recorded))
    assert (" ".join(board.auction), board.contract and str(board.contract)) == (auction, contract)


@pytest.mark.parametrize("options", [["--book"], ["--samples", "8"]])
def test_the_command_gives_no_meaning_to_an_unknown_hand(options, tmp_path, capsys):
    pair, alone = f"N:{OPENER} - {RESPONDER} -", f"N:{OPENER} - - -"
    given, out = tmp_path / "in.pbn", tmp_path / "out.pbn"
    redouble.write_boards([Board(pair), Board(alone, auction="1C P 1H P")], given)
    assert main(["bid", str(given), "--json", "-o", str(out), *options]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["deal"], first["known"], first["contract"]) == (pair, ["N", "S"], "3NT")
    assert [meaning is None for meaning in first["meanings"]] == [False, True] * 3
    assert (second["auction"], second["contract"]) == (["1NT"], None)
    [later] = second["later"]
    assert later.startswith("After the file's 1C P 1H P, North calls ")
    assert [list(each.auction) for each in redouble.read_boards(out)] == [first["auction"], ["1NT"]]

    assert main(["bid", str(given), *options]) == 0
    text = capsys.readouterr().out
    assert "  E  P    (unknown hand)\n" in text
    assert "3NT by North, if the unknown hands call as shown\n" in text
    assert text.endswith(f"No contract: the auction cannot go on without partner's hand\n{later}\n")
