"""Deals, batches and endings from Python."""

import math
import pickle
import re
import signal
import subprocess
import sys
import threading
from collections import Counter
from itertools import chain, islice

import numpy as np
import pandas
import polars
import pytest
from scipy.stats import chisquare, hypergeom

from redouble import (
    Batch,
    CancelledError,
    Condition,
    Deal,
    IllegalError,
    InputError,
    RedoubleError,
    Seat,
    Solver,
    Suit,
    batches,
    deals,
    east,
    holding_function,
    north,
    par,
    solve_tables,
    south,
    west,
)
from tests.support.common import ROOT, SIGNIFICANCE

pytestmark = pytest.mark.timeout(120)

OPENING = south.balanced & south.hcp.between(15, 17)
# Four long suits, so that solving is quick.
LONG_SUITS = "predeal north SAKQJT987 east HAKQJT987 south DAKQJT987 west CAKQJT987"
EASY = Condition.parse(LONG_SUITS)
SCRIPTS = [
    (ROOT / "examples/freak.dl").read_text(),
    (ROOT / "bench/workloads/lead_problem.dl").read_text(),
    "predeal north SAKxx\nrnd(3) == 0 and hcp(south) > 14",
    "spades(north) - 3",
    LONG_SUITS + "\ntricks(north, spades) >= 9",
]


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_a_script_gives_the_commands_deals(redouble, script):
    result = redouble("deal", "-n", 12, "--seed=-7", "-o", "-", "-e", script)
    expected = [Deal.parse(tag) for tag in re.findall(r'\[Deal ".*"\]', result.out)]
    assert (len(expected), list(deals(script, 12, seed=-7))) == (12, expected)


@pytest.mark.slow
@pytest.mark.parametrize("cards", [13, 4])
@pytest.mark.parametrize(
    "condition", [south.hcp > 5, (south.hcp > 5).where(lambda deal: deal.hands[0] % 3)], ids=repr
)
def test_threads_and_sizes_change_nothing(condition, cards):
    expected = list(deals(condition, 20_000, seed=3, threads=1, cards=cards))
    for threads, size in [(3, 7), (2, 5_000), (1, 30_000)]:
        found = list(batches(condition, 20_000, size=size, seed=3, threads=threads, cards=cards))
        assert list(chain.from_iterable(found)) == expected
        assert [len(batch) for batch in found[:-1]] == [size] * math.floor(19_999 / size)
    assert list(deals(condition, 0, cards=cards)) == list(batches(condition, 0, cards=cards)) == []


def test_an_unseeded_run_tells_its_seed():
    run = deals(OPENING, 3)
    assert list(run) == list(deals(OPENING, 3, seed=run.seed)) != list(deals(OPENING, 3))


def test_filters_come_last_and_no_further_than_needed():
    asked = []

    def few_losers(deal):
        asked.append(deal)
        return deal.north.losers < 8

    condition = OPENING.where(few_losers) & (north.hearts >= 5)
    found = list(deals(condition, 10, seed=1))
    assert asked == list(islice(deals(OPENING & (north.hearts >= 5), seed=1), len(asked)))
    assert (found, found[-1]) == ([deal for deal in asked if deal.north.losers < 8], asked[-1])
    batch = Batch(asked)
    assert batch[condition].tolist() == [deal in found for deal in batch]


def test_a_filters_error_takes_its_turn():
    answers = iter([True, False, True])
    run = deals(lambda deal: next(answers, None) or 1 / len(deal.hands[:0]), seed=1)
    assert next(run) == next(deals(seed=1))
    with pytest.raises(ZeroDivisionError):
        next(run)


def test_predeals_are_carried_by_and_alone():
    first, second = Condition.parse("predeal north SAK"), Condition.parse("predeal north SA, Hxx")
    both = first & (south.hcp > 15) & second
    for deal in deals(both, 50, seed=1):
        assert (deal.north.holds("SAK Hxx"), deal.north.hearts, both(deal)) == (True, 2, True)
    sample = next(batches(count=300, seed=1))
    assert (sample[first] == sample[north.holds("SAK")]).all()
    with pytest.raises(IllegalError, match="SA is dealt twice"):
        first & "predeal south SA"
    for loaded in (first, OPENING.where(bool)):
        for misuse in (lambda c: ~c, lambda c: OPENING | c, lambda c: c + 1, lambda c: c == 1):
            with pytest.raises(TypeError, match="can only be joined with '&'"):
                misuse(loaded)


def test_two_texts_draw_apart():
    assert len(list(deals(Condition.parse("rnd(2) == 0") & "rnd(2) == 1", 5, effort=10**5))) == 5
    with pytest.raises(InputError, match="only while dealing"):
        next(batches(count=1))["rnd(2)"]


def test_an_impossible_condition_is_refused_at_the_call():
    with pytest.raises(InputError, match=r"impossible: no deal can match north.hcp \+ south.hcp"):
        deals(north.hcp + south.hcp > 40)
    with pytest.raises(InputError, match=r"(?s)impossible.*These parts clash.*line 2: spades"):
        batches("spades(north) > 7 and\nspades(south) > 7")


@pytest.mark.parametrize(
    ("condition", "cards"),
    [("rnd(1) == 1 - rnd(1)", 2), (lambda deal: False, 13), ("rnd(9) * rnd(9) == 11", 13)],
)
def test_a_hopeless_search_gives_up(condition, cards):
    with pytest.raises(RedoubleError, match="gave up after finding 0 deals"):
        next(deals(condition, cards=cards, effort=100_000))


@pytest.mark.parametrize(
    "options",
    [{"count": -1}, {"count": 1e6}, {"size": 0}, {"threads": 0}, {"cards": 14}, {"seed": "1"}],
)
def test_bad_options_are_named(options):
    with pytest.raises((InputError, TypeError), match=next(iter(options))):
        batches(**options)


@pytest.mark.parametrize(
    "condition", [OPENING, EASY & (north.tricks("S") > 8)], ids=["plain", "solved"]
)
def test_a_dropped_run_leaves_no_threads(condition):
    before = threading.active_count()
    for end in (lambda runs: runs[0].close(), list.clear):
        runs = [deals(condition, seed=1, threads=3)]
        while threading.active_count() == before:
            next(runs[0])
        end(runs)
        assert threading.active_count() == before


PROGRAM = """
from redouble import *
run = deals(north.tricks("NT") >= {}, seed=1, threads=2)
next(run)
print("started", flush=True)
"""


def test_python_exits_with_a_run_open():
    result = subprocess.run([sys.executable, "-c", PROGRAM.format(5)], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_control_c():
    command = [sys.executable, "-c", PROGRAM.format(5) + "list(run)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip().endswith(b"KeyboardInterrupt")


def test_a_batch_is_an_immutable_sequence():
    batch = next(batches(count=20, seed=1))
    listed = list(batch)
    assert batch == Batch(map(str, listed)) == pickle.loads(pickle.dumps(batch)) != batch[1:]
    assert hash(batch) == hash(Batch(listed))
    assert (batch[-1], list(batch[3:9:2]), list(batch[[4, 1]])) == (
        listed[-1],
        listed[3:9:2],
        [listed[4], listed[1]],
    )
    assert list(batch[batch[north.hcp] > 10]) == [deal for deal in listed if deal.north.hcp > 10]
    assert batch.hands.tolist() == [[deal[seat].bits for seat in "NESW"] for deal in listed]
    for each in (batch, batch[2:], pickle.loads(pickle.dumps(batch))):
        with pytest.raises(ValueError, match="WRITEABLE"):
            each.hands.flags.writeable = True
    with pytest.raises(IndexError):
        batch[20]
    for key in (1.5, None, True, (north.hcp, south.hcp), [north.hcp, south.hcp]):
        with pytest.raises(TypeError, match="a batch takes"):
            batch[key]
    html = batch._repr_html_()
    assert (str(listed[4].west) in html, str(listed[5].west) in html) == (True, False)
    assert (len(Batch([])), Batch([])[north.tricks("S")].tolist(), batch[[]]) == (0, [], Batch([]))


def test_columns_suit_pandas_and_polars():
    batch = next(batches(count=30, seed=1))
    long, text = holding_function(lambda length: length > 4), holding_function(lambda text: text)
    columns = batch.columns() | batch.columns(
        points="hcp(north)", quick=north.quick_tricks, flat=north.balanced, shape=north.shape,
        long=long(north), clubs=text(north.clubs), suits=text(north),
    )  # fmt: skip
    expected = [
        [str(deal), *(str(deal[seat]) for seat in "NESW"), hand.hcp, hand.quick_tricks,
         hand.balanced, hand.shape, long(hand), str(hand.clubs), text(hand)]
        for deal in batch if (hand := deal.north)
    ]  # fmt: skip
    assert pandas.DataFrame(columns).to_numpy().tolist() == expected
    frame = polars.DataFrame(columns)
    assert [[*row[:8], tuple(row[8]), *row[9:]] for row in frame.rows()] == expected
    assert polars.Object not in frame.dtypes


@pytest.mark.parametrize("options", [{"condition": EASY}, {"cards": 4}], ids=["deals", "endings"])
def test_the_solver_takes_a_batch_whole(options):
    batch = next(batches(count=25, seed=1, **options))
    tables = list(solve_tables(batch))
    columns = batch.columns(
        tricks=north.tricks("S"),
        makes=north.tricks("S") >= 2,
        gap=east.tricks("NT") - west.tricks("C"),
    )
    assert columns["tricks"].tolist() == [table["N", "S"] for table in tables]
    assert columns["makes"].tolist() == [table["N", "S"] >= 2 for table in tables]
    assert columns["gap"].tolist() == [table["E", "NT"] - table["W", "C"] for table in tables]


def test_par_is_at_the_scripts_vulnerability():
    batch = next(batches(EASY, 6, seed=1))
    scores = [par(table, "N", "NS").score for table in solve_tables(batch)]
    assert batch["vulnerable NS\npar(NS)"].tolist() == scores != batch["par(NS)"].tolist()
    with pytest.raises(InputError, match="North dealing"):
        batch["dealer east\npar(NS)"]


@pytest.mark.slow
def test_one_card_endings_are_uniform():
    hands = next(batches(count=100_000, seed=1, cards=1)).hands
    assert (np.bitwise_count(np.bitwise_or.reduce(hands, axis=1)) == 4).all()
    for seats in ([0, 1], [2, 3], [0, 3]):
        counts = Counter(map(tuple, hands[:, seats].tolist()))
        assert len(counts) == 52 * 51
        assert chisquare(list(counts.values())).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("cards", [5, 12])
def test_larger_endings_are_uniform(cards):
    batch = next(batches(count=50_000, seed=1, cards=cards))
    assert {Deal(deal.hands).size for deal in batch[:500]} == {cards}
    # Folding would take three hands' spades for 13 less the fourth's.
    lengths = batch[north.spades + east.spades + west.spades]
    assert lengths.mean() == pytest.approx(hypergeom.mean(52, 13, 3 * cards), abs=0.03)
    assert lengths.var() == pytest.approx(hypergeom.var(52, 13, 3 * cards), rel=0.03)
    owners = [
        np.count_nonzero(batch.hands >> bit & 1, axis=0) for bit in range(61) if bit % 16 < 13
    ]
    assert chisquare(np.ravel(owners)).pvalue > SIGNIFICANCE


def test_a_seed_pins_its_endings():
    assert str(next(deals(seed=1, cards=3))) == "N:.A.5.A .K62.. 9.8..Q K..T.K"


def test_conditions_on_endings_filter():
    condition = (north.clubs == 2) & (south.tricks("NT") >= 2) & "predeal east SA"
    solver = Solver()
    plain = (deal for deal in deals(seed=4, cards=3) if deal.north.clubs == 2 and "SA" in deal.east)
    expected = (deal for deal in plain if solver.makes(deal, 2, declarer="S", strain="NT"))
    assert list(deals(condition, 8, seed=4, cards=3)) == list(islice(expected, 8))
    for meaningless in (north.balanced, "par(NS) > 0", north.has_shape("xxx0")):
        with pytest.raises(IllegalError, match="ending"):
            deals(meaningless, cards=3)


@pytest.mark.parametrize("cards", ["S? *?", "S?? *??", "*Hx?", "*H??x"])
def test_wildcards_on_endings_need_cards_enough(cards):
    batch = next(batches(count=300, cards=3, seed=1))
    assert batch[north.holds(cards)].tolist() == [deal.north.holds(cards) for deal in batch]
    assert batch[north.holds(cards)].any() == (cards in ("S? *?", "*Hx?"))


def test_a_seat_is_not_a_place_in_a_batch():
    batch = next(batches(count=6, seed=1))
    assert batch[Seat.SOUTH].tolist() == [str(deal.south) for deal in batch]
    with pytest.raises(TypeError, match="a column is a value"):
        batch[Suit.HEARTS]


def test_a_copied_condition_still_fits_endings():
    condition = pickle.loads(pickle.dumps(north.spades >= 2))
    assert all(deal.north.spades >= 2 for deal in deals(condition, 20, cards=3, seed=1))


def test_a_batch_takes_a_script_with_a_predeal():
    batch = next(batches(count=200, seed=1))
    expected = [deal.north.hcp >= 12 and "SA" in deal.north for deal in batch]
    assert batch["predeal north SA hcp(north) >= 12"].tolist() == expected


@pytest.mark.parametrize("source", [deals, batches])
@pytest.mark.parametrize("cards", [13, 4])
@pytest.mark.parametrize(
    "condition", [south.hcp > 5, lambda deal: deal.south.hcp > 5], ids=["test", "function"]
)
def test_progress_counts_the_deals_that_pass(source, cards, condition):
    seen = []
    list(source(condition, 3000, seed=1, cards=cards, progress=seen.append))
    assert [state.done for state in seen] == sorted(state.done for state in seen)
    assert (seen[-1].done, seen[-1].share) == (3000, 1)


@pytest.mark.parametrize("cards", [13, 4])
def test_a_callback_cancels_an_endless_search(cards):
    def progress(state):
        assert state.share is None
        if state.tries > 50_000:
            raise CancelledError("enough")

    before = threading.active_count()
    with pytest.raises(CancelledError, match="enough"):
        list(deals(south.hcp * north.hcp == 41, cards=cards, progress=progress))
    assert threading.active_count() == before


def test_the_bar_changes_no_deals():
    assert list(deals(None, 5, seed=1, progress=True)) == list(deals(None, 5, seed=1))
