"""Batches, tables and scores, as people who use pandas and Polars meet them."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

from redouble import (
    Batch,
    Board,
    CancelledError,
    Contract,
    Hand,
    IllegalError,
    InputError,
    Solver,
    TrickTable,
    batches,
    deals,
    imps,
    north,
    read_boards,
    solve_tables,
    south,
    write_boards,
)
from redouble.generator.double_dummy.pending import SolvedDeal

NOTRUMP = south.tricks("NT")


@pytest.fixture
def batch():
    """Long suits, which are quick to solve."""
    return next(batches(north.spades + south.hearts >= 18, 6, seed=1))


@pytest.fixture
def searched(monkeypatch):
    """The hands of each deal that goes to the solver."""
    found, search = [], SolvedDeal._answer_one

    def counting(deal, questions):
        found.append(tuple(deal.hands))
        search(deal, questions)

    monkeypatch.setattr(SolvedDeal, "_answer_one", counting)
    return found


def solved(batch, declarer="S", strain="NT"):
    return [Solver().tricks(deal, declarer=declarer, strain=strain) for deal in batch]


def test_a_batch_of_a_files_boards_does_not_believe_their_tables(batch, tmp_path):
    boards = [Board(deal, tricks=TrickTable([7] * 20)) for deal in batch]
    write_boards(boards, tmp_path / "set.jsonl", trust_tables=True)
    read = Batch(read_boards(tmp_path / "set.jsonl"))
    assert read == batch
    assert read[NOTRUMP].tolist() == solved(batch) != [7] * len(batch)


def test_a_board_with_unknown_hands_makes_no_batch():
    with pytest.raises(IllegalError, match="only North's"):
        Batch([Board("N:AKQ2.J93.T84.Q76 - - -")])


def test_batches_join():
    whole = Batch(deals(count=25, seed=2))
    assert Batch(batches(count=25, size=10, seed=2)) == whole
    assert whole[:7] + whole[7:] == whole
    assert Batch([whole[0], whole[1:24], str(whole[24])]) == whole
    assert len(Batch([])) == len(whole[[]]) == 0
    with pytest.raises(TypeError):
        whole + 1


def test_a_batch_solves_nothing_twice(batch, searched):
    tricks = batch[NOTRUMP]
    assert tricks.tolist() == solved(batch)
    assert len(searched) == len(batch)
    searched.clear()
    assert batch.columns(makes=NOTRUMP >= 9)["makes"].tolist() == (tricks >= 9).tolist()
    assert batch[::-1][NOTRUMP].tolist() == tricks.tolist()[::-1]
    assert batch[tricks > 3][NOTRUMP].tolist() == tricks[tricks > 3].tolist()
    assert pickle.loads(pickle.dumps(batch))[NOTRUMP].tolist() == tricks.tolist()
    assert searched == []


def test_a_joined_batch_solves_only_what_is_new(batch, searched):
    first, second = batch[:4], batch[4:]
    first[NOTRUMP]
    searched.clear()
    assert (first + second)[NOTRUMP].tolist() == solved(batch)
    assert set(searched) == {deal.hands for deal in second}


def test_a_test_of_tricks_is_not_taken_for_their_number(batch):
    batch[NOTRUMP >= 7]
    assert batch[NOTRUMP].tolist() == solved(batch)
    assert batch[north.tricks("S")].tolist() == solved(batch, "N", "S")


def test_endings_keep_their_tricks_too(monkeypatch):
    endings = next(batches(count=20, cards=4, seed=3))
    expected = solved(endings)
    assert endings[NOTRUMP].tolist() == expected
    monkeypatch.delattr(Solver, "tricks")
    assert endings[NOTRUMP].tolist() == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_columns_report_their_progress(batch, threads):
    reports = []
    columns = batch.columns(tricks=NOTRUMP, threads=threads, progress=reports.append)
    assert list(columns) == ["tricks"]
    assert columns["tricks"].tolist() == solved(batch)
    assert {report.done for report in reports} >= set(range(1, len(batch) + 1))
    assert reports[-1].share == 1


def test_a_cancelled_batch_keeps_what_it_has_solved(batch, searched):
    def cancel(progress):
        if progress.done == 4:
            raise CancelledError("enough")

    with pytest.raises(CancelledError):
        batch.columns(tricks=NOTRUMP, threads=1, progress=cancel)
    assert batch[NOTRUMP].tolist() == solved(batch)
    assert len(searched) == len(batch)


def test_columns_refuse_bad_settings(batch):
    with pytest.raises(InputError, match="threads is at least 1"):
        batch.columns(tricks=NOTRUMP, threads=0)
    with pytest.raises(TypeError, match="no column can have that name"):
        batch.columns(progress=north.hcp)


@pytest.mark.parametrize("library", [pd, pl])
def test_tables_make_a_frame_with_the_columns_of_a_csv_file(batch, tmp_path, library):
    frame = library.DataFrame(list(solve_tables(batch)))
    assert frame["dd_south_notrump"].to_list() == solved(batch)
    write_boards(batch, tmp_path / "set.csv", double_dummy=True)
    written = library.read_csv(tmp_path / "set.csv")
    assert frame.shape == (len(batch), 20)
    assert all(frame[name].to_list() == written[name].to_list() for name in frame.columns)


def test_one_table_as_a_frame():
    table = TrickTable([n % 14 for n in range(20)])
    assert pd.DataFrame(table.to_dict())["E"]["H"] == table["E", "H"] == 5
    assert pd.DataFrame(iter([table]))["dd_east_hearts"].tolist() == [5]
    assert pd.DataFrame({"table": [table, table]})["table"][1] == table
    with pytest.raises(TypeError, match="to_dict"):
        pd.DataFrame(table)


@pytest.mark.parametrize("array", [np.array, pd.Series, pl.Series])
def test_imps_and_scores_of_arrays_are_those_of_their_items(array):
    differences = list(range(-4100, 4101, 10))
    assert list(imps(array(differences))) == list(map(imps, differences))
    tricks, vulnerable = [*range(14)] * 2, [False] * 14 + [True] * 14
    for contract in map(Contract.parse, ["1C", "3NT", "4SX", "7NTXX"]):
        each = [contract.score(n, vulnerable=v) for n, v in zip(tricks, vulnerable, strict=True)]
        assert list(contract.score(array(tricks), vulnerable=array(vulnerable))) == each
        assert list(contract.score(array(tricks[:14]), vulnerable=True)) == each[14:]
        assert list(contract.score(9, vulnerable=array([False, True]))) == each[9::14]


def test_a_series_keeps_its_index_and_its_gaps():
    won = imps(pd.Series([620, None, -50], index=list("abc")))
    assert won.dropna().to_dict() == {"a": 12, "c": -2}
    assert imps(pl.Series([620, None])).to_list() == [12, None]


def test_small_integers_do_not_overflow():
    for array in (np.array([13, 0], np.int8), pl.Series([13, 0], dtype=pl.Int8)):
        assert list(Contract.parse("7NTXX").score(array, vulnerable=True)) == [2980, -7600]


@pytest.mark.parametrize("tricks", [[9, 14], [-1], [8.5], [np.nan]])
def test_impossible_tricks_have_no_score(tricks):
    with pytest.raises(IllegalError, match="from 0 to 13"):
        Contract.parse("3NT").score(np.array(tricks), vulnerable=False)


@pytest.mark.parametrize(
    ("name", "rank"),
    [("aces", "A"), ("kings", "K"), ("queens", "Q"), ("jacks", "J"), ("tens", "T")],
)
def test_counts_of_one_rank(name, rank):
    batch = next(batches(count=200, seed=4))
    expected = [hand.count(rank) for hand in batch[north]]
    assert batch[getattr(north, name)].tolist() == expected
    assert [getattr(Hand.parse(hand), name) for hand in batch[north]] == expected
    in_spades = [hand.split(".")[0].count(rank) for hand in batch[north]]
    assert batch[getattr(north.spades, name)].tolist() == in_spades
