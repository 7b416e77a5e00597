"""CSV and Parquet, read back by pandas, polars and pyarrow."""

import csv
import io
import random
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble.bridge.boards import Board
from redouble.bridge.tables import TrickTable
from redouble.formats import tabular
from redouble.formats.registry import format_named
from redouble.formats.writing import BulkBoards, Style
from tests.support.board_strategies import annotated_boards, random_board
from tests.support.files import losses, written
from tests.support.lin_samples import CALLS, DEAL

SEATS = ("north", "east", "south", "west")
# East-West take 9 tricks in notrump and 7 in any suit.
TABLE = TrickTable((6, 7, 6, 7) * 4 + (4, 9, 4, 9))


def csv_rows(boards):
    text = written(boards, "csv").decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def parquet_rows(boards):
    return pl.read_parquet(io.BytesIO(written(boards, "parquet"))).to_dicts()


def test_a_row():
    tags = {"Event": "Cup", "Description": "Splinter", "East": "Zoë", "Room": "Open", "West": "?"}
    board = Board(
        DEAL, vulnerability="EW", auction=CALLS, play="S6 SJ", result=10, tricks=TABLE, tags=tags
    )
    expected = {
        "board": 1,
        "dealer": "N",
        "vulnerability": "EW",
        "deal": str(DEAL),
        "west": "♠J ♥JT94 ♦AJ5 ♣AT652",
        "east_hcp": 15,
        "west_shape": "1=4=3=5",
        "south_spades": 5,
        "title": "Cup",
        "kind": "Splinter",
        "room": "Open",
        "east_name": "Zoë",
        "west_name": None,
        "auction": "P 1NT P 3NT P P P",
        "contract": "3NT",
        "declarer": "E",
        "result": 10,
        "score_ns": -630,
        "play": "S6 SJ",
        "dd_north_hearts": 6,
        "dd_west_notrump": 9,
        "par_ns": -600,
        "par_contracts": "3NT-EW",
    }
    assert expected.items() <= parquet_rows([board])[0].items()
    assert not losses([board], "csv")
    assert not losses([board], "parquet")


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(annotated_boards(), min_size=1, max_size=3))
def test_both_tables_give_the_boards_back(boards):
    for board, row, cells in zip(boards, parquet_rows(boards), csv_rows(boards), strict=True):
        assert {name: cell.replace("'", "") for name, cell in cells.items()} == {
            name: "" if value is None else str(value) for name, value in row.items()
        }
        labels = {name: row[name] for name in ("dealer", "vulnerability", "result")}
        record = {name: row[name] or "" for name in ("auction", "play")}
        tricks = {"tricks": board.tricks, "tags": board.tags, "annotations": board.annotations}
        assert Board(row["deal"], number=row["board"], **labels, **record, **tricks) == board
        for seat in SEATS:
            hand = board.deal[seat]
            assert type(hand).parse(row[seat]) == hand
            assert row[f"{seat}_hcp"] == sum(max(card.rank - 10, 0) for card in hand)
            assert row[f"{seat}_shape"] == "=".join(map(str, hand.shape))
            assert row[f"{seat}_name"] == board.tags.get(seat.title())
            assert row[f"dd_{seat}_clubs"] == (board.tricks and board.tricks[seat, "C"])


def test_pandas_and_polars_read_csv_as_it_is_meant():
    boards = [Board(DEAL, auction="P P P P"), Board("N:A... K... .2.. ...3", number=4)]
    data = written(boards, "csv")
    assert data.startswith(b"\xef\xbb\xbfboard,dealer,vulnerability,deal,")
    for frame in (pd.read_csv(io.BytesIO(data)), pl.read_csv(io.BytesIO(data))):
        assert list(frame["board"]) == [1, 4]
        assert list(frame["vulnerability"]) == ["none", "both"]
        assert list(frame["north_hcp"]) == [10, 4]
        assert (frame["north"][1], frame["contract"][0]) == ("♠A ♥- ♦- ♣-", "Pass")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *[(text, f"'{text}") for text in ("=1+1", "+1", "-1", "@A1", " =1", "\tx", '"=1')],
        ("a;=1", "a;'=1"),
        ('1-2, "x"\ny=3', '1-2, "x"\ny=3'),
    ],
)
def test_text_is_no_formula(text, cell):
    boards = [Board(DEAL, tags=dict.fromkeys(("Event", "Description", "Room", "West"), text))]
    assert {csv_rows(boards)[0][name] for name in ("title", "kind", "room", "west_name")} == {cell}
    assert bool(losses(boards, "csv")) == (cell != text)
    assert parquet_rows(boards)[0]["title"] == text


@pytest.mark.parametrize("name", ["csv", "parquet", "jsonl", "lin", "handviewer"])
def test_half_a_character_is_told(name):
    assert "not Unicode" in str(losses([Board(DEAL, tags={"Event": "\udc80"})], name))


def test_no_boards_still_make_a_table():
    assert csv_rows([]) == parquet_rows([]) == []
    assert written([], "csv").count(b"\n") == 1


def test_parquet_is_typed_versioned_and_in_groups(monkeypatch):
    monkeypatch.setattr(tabular, "_BOARDS_AT_ONCE", 2)
    monkeypatch.setattr(tabular, "_ROWS_A_GROUP", 4)
    data = written([Board(DEAL, number=number) for number in range(1, 11)], "parquet")
    file = pq.ParquetFile(io.BytesIO(data))
    assert file.num_row_groups == 3
    assert file.metadata.metadata[b"redouble_table_version"] == b"1"
    assert str(file.schema_arrow.field("result").type) == "int64"
    for read in (pd.read_parquet, pl.read_parquet):
        assert list(read(io.BytesIO(data))["board"]) == list(range(1, 11))


def test_without_pyarrow_no_file_is_touched(redouble, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "old.csv").write_text("old")
    outputs = [tmp_path / "old.csv", "-o", tmp_path / "new.parquet"]
    result = redouble("convert", "-", *outputs, script=str(DEAL))
    assert result.status == 1
    assert 'pip install ".[parquet]"' in result.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("tags", [{}, {"Event": "=100% {é}", "Site": "Club"}])
def test_dealt_boards_are_written_as_any_others(monkeypatch, name, tags):
    monkeypatch.setattr(tabular, "_BOARDS_AT_ONCE", 16)
    rng = random.Random(1)
    hands = np.array([random_board(rng).deal.hands for _ in range(40)], dtype=np.uint64)
    dealt = BulkBoards(hands, np.array([(n + 2, n % 4, n // 4 % 4) for n in range(40)]), tags)
    writer = format_named(name).writer(io.BytesIO(), Style())
    writer.add(Board(DEAL))
    writer.add_dealt(dealt)
    writer.finish()
    data, boards = writer.out.getvalue(), [Board(DEAL), *dealt.boards()]
    assert (writer.count, writer.losses) == (41, losses(boards, name))
    if name == "parquet":
        assert pl.read_parquet(io.BytesIO(data)).to_dicts() == parquet_rows(boards)
    else:
        assert data == written(boards, name)
