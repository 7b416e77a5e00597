"""Which searches a script makes, and what it does with the answers. The tables are made up."""

import random
import threading
import time
from collections import Counter

import numpy as np
import pytest

from redouble import _native
from redouble.bridge.boards import Vulnerability
from redouble.bridge.par import par
from redouble.bridge.tables import TrickTable
from tests.support.common import one_line_deals, parsed, statistic, without_timing
from tests.support.plain_evaluator import evaluate
from tests.support.solved_scripts import (
    answer_from_made_up_tables,
    bit_sets,
    made_up_table,
    numbers_after_deals,
    pbn_board,
    random_test,
    random_value,
    shuffled_deals,
)

GAME = "tricks(south, notrump) >= 9"
STRONG = "hcp(north) >= 20"


@pytest.fixture
def searches(monkeypatch):
    return answer_from_made_up_tables(monkeypatch)


@pytest.fixture
def run(redouble):
    def on_one_thread(script, *flags):
        result = redouble("dealer", "-s1", "-p20", "--threads=1", *flags, script=script)
        assert result.status == 0, result.err
        return result.out

    return on_one_thread


def results_of(hands):
    entries = [tricks for row in made_up_table(hands) for tricks in row]
    return entries + [par(TrickTable(tuple(entries)), "N", each).score for each in Vulnerability]


def holds(text, deals):
    hands = np.array(deals, dtype=np.uint64)
    return evaluate(parsed(text).condition, hands, np.array(list(map(results_of, deals)))) != 0


@pytest.mark.slow
def test_random_scripts_agree_with_plain_evaluation(redouble, searches, tmp_path):
    deals, rng = shuffled_deals(30), random.Random(1)
    hands = np.array(list(map(bit_sets, deals)), dtype=np.uint64)
    results = np.array([results_of(each) for each in hands.tolist()])
    with (path := tmp_path / "deals.pbn").open("w") as file:
        for deal in deals:
            share = rng.choice([0, 0, 0.5, 1])
            table = made_up_table(bit_sets(deal))
            stored = [[each if rng.random() < share else None for each in row] for row in table]
            file.write(pbn_board(deal, stored if share else None, Dealer="N"))
    partly_matching = 0
    for _ in range(100):
        test, values = random_test(rng, 3), [random_value(rng, 3) for _ in range(2)]
        script = f"{test} action printrpt(deal, {', '.join(values)})"
        passes, *expected = (
            evaluate(parsed(text).condition, hands, results).tolist() for text in [test, *values]
        )
        rows = [(deal, row) for deal, ok, *row in zip(deals, passes, *expected, strict=True) if ok]
        result = redouble("deal", "-e", script, "--input", path)
        assert numbers_after_deals(result.out) == rows, script
        assert result.status == (0 if rows else 1)
        partly_matching += 0 < len(rows) < len(deals)
    assert partly_matching > 40


@pytest.mark.slow
@pytest.mark.parametrize(
    "condition",
    [
        f"{GAME} and {STRONG}",
        f"not (not ({GAME}) or not ({STRONG}))",
        f"makes = {GAME} strong = {STRONG} condition makes and strong",
        f"{GAME} ? {STRONG} : 0",
        f"{STRONG} ? {GAME} : 0",
        f"({GAME}) + ({STRONG}) == 2",
        f"({GAME}) * ({STRONG})",
        "tricks(south, notrump) + hcp(north) >= 33",
        f"par(NS, none) > 0 and {STRONG}",
        f"100 / (tricks(south, notrump) + 1) > 9 and {STRONG}",
    ],
)
def test_no_deal_is_solved_that_fails_a_cheap_test(run, searches, condition):
    deals = one_line_deals(run(f"{condition} action printoneline"))
    assert len(deals) == 20
    assert holds(condition, list(map(bit_sets, deals))).all()
    assert holds(STRONG, list({search.hands for search in searches})).all()


@pytest.mark.parametrize("condition", [f"{GAME} or hcp(north) < 20", f"{STRONG} ? {GAME} : 1"])
def test_no_deal_is_solved_that_a_cheap_test_lets_through(run, searches, condition):
    run(f"{condition} action", "-p2000")
    assert len(searches) > 10
    assert holds(STRONG, [search.hands for search in searches]).all()


@pytest.mark.parametrize(
    "condition",
    [
        GAME,
        "tricks(south, notrump) > 8",
        "9 <= dds(south, nt)",
        "not (tricks(south, 4) < 9)",
        "tricks(south, notrump) <= 8",
        "score(vul, x3N, tricks(south, notrump)) > 0",
        "tricks(south, notrump) + hcp(north) >= 9 + hcp(north)",
        f"{GAME} and {GAME} action average {GAME}",
        f"1 action average {GAME}",
    ],
)
def test_a_yes_or_no_is_one_search_and_none_follows_the_last_deal(run, searches, condition):
    out = run(condition)
    assert {search[1:] for search in searches} == {(4, 2, 8, 9)}
    assert len({search.hands for search in searches}) == len(searches)
    assert len(searches) == statistic(out, "Generated")


def test_arithmetic_that_wraps_round_is_still_settled(run, searches):
    condition = "(tricks(north, clubs) > 6 ? hcp(east) : tricks(north, nt)) * 1073741825 > 4"
    plain = one_line_deals(run("action printoneline", "-p200"))
    passes = holds(condition, list(map(bit_sets, plain)))
    expected = [deal for deal, ok in zip(plain, passes, strict=True) if ok][:20]
    assert one_line_deals(run(f"{condition} action printoneline")) == expected


def test_actions_share_what_the_condition_learnt(run, searches):
    run(f"{GAME} action printes(tricks(south, notrump)), average dds(south, notrump) * 2")
    windows = Counter((search.low, search.high) for search in searches)
    assert windows.keys() == {(8, 9), (9, 13)}
    assert windows[9, 13] == 20


def test_a_table_asks_only_for_its_range(run, searches):
    run("action frequency(tricks(west, clubs), 8, 10)")
    assert [search[1:] for search in searches] == [(3, 3, 7, 11)] * 20


def test_a_branch_not_taken_is_not_solved(run, searches):
    run("action average spades(north) > 3 ? tricks(north, spades) : tricks(north, notrump)")
    long_spades = holds("spades(north) > 3", [search.hands for search in searches])
    assert [search.trump for search in searches] == np.where(long_spades, 0, 4).tolist()
    assert len(searches) == 20


@pytest.mark.parametrize("items", ["trix(deal)", "par(NS), par(EW, all), tricks(north, clubs)"])
def test_a_whole_table_is_five_rows(run, searches, items):
    run(f"action printrpt({items})")
    assert [search.declarer for search in searches] == [None] * 5 * 20


def test_one_strains_questions_come_together(run, searches):
    run("dds(north, clubs) > 3 action printrpt(trix(north), trix(south))", "-p1")
    trumps = [search.trump for search in searches if search.hands == searches[-1].hands]
    assert trumps[:3] == [3, 3, 3]
    assert sorted(trumps, key=trumps.index) == trumps


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_actions_solve_only_the_deals_produced(run, searches, threads):
    run(f"{STRONG} action average tricks(east, hearts)", f"--threads={threads}", "-p300")
    assert len(searches) == 300


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("-p300",), ("-p9999", "-g2000"), ("-p50", "-3")])
def test_threads_do_not_change_the_output(run, searches, flags):
    script = (
        f"{GAME} and rnd(3) and hcp(south) > 9 "
        "action printoneline(par(NS)), evalcontract(EW, x2H, nv), average rnd(dds(west, clubs))"
    )
    outputs = {without_timing(run(script, *flags, f"--threads={count}")) for count in (1, 2, 5)}
    assert len(outputs) == 1


def test_the_sample_is_the_plain_one_less_the_deals_that_fail(run, searches):
    plain = one_line_deals(run(f"{STRONG} action printoneline", "-p200"))
    assert one_line_deals(run(f"{STRONG} action printoneline(par(NS))", "-p200")) == plain
    passes = holds(GAME, list(map(bit_sets, plain)))
    expected = [deal for deal, ok in zip(plain, passes, strict=True) if ok][:20]
    assert one_line_deals(run(f"{GAME} and {STRONG} action printoneline")) == expected


def test_statistics_are_those_of_the_printed_values(run, searches):
    value = "score(vul, x7Nxx, tricks(south, notrump)) * 100000"
    script = f"action printrpt(deal, {value}, dds(south, notrump)), "
    out = run(script + f'average "mean" {value}, frequency(dds(south, notrump), 0, 13)', "-p300")
    scores, tricks = zip(*(row for _, row in numbers_after_deals(out)), strict=True)
    assert statistic(out, "mean") == pytest.approx(np.mean(scores), rel=1e-5)
    assert all(f"{count:5}\t{tricks.count(count):8}\n" in out for count in range(14))


def test_rnd_stays_below_a_solved_bound(run, searches):
    bound = "dds(north, clubs) - 3"
    out = run(f"action printrpt(deal, {bound}, rnd({bound}))", "-p1500")
    pairs = {tuple(row) for _, row in numbers_after_deals(out)}
    assert pairs == {(n, r) for n in range(-3, 11) for r in range(0, n or 1, -1 if n < 0 else 1)}


@pytest.mark.parametrize(
    ("script", "faults"),
    [
        ("10 / tricks(north, clubs) > 1", True),
        ("tricks(north, clubs) and 10 / tricks(north, clubs) > 1", False),
        ("action average 10 % tricks(north, clubs)", True),
        ("tricks(north, clubs) > 0 action average 10 % tricks(north, clubs)", False),
        (f"{GAME} and 1 / aces(north)", True),
        (f"{GAME} and 1 / aces(north) and aces(north)", False),
        (f"1 / aces(north) and {GAME} and aces(north)", True),
        (f"aces(north) and {GAME} and 1 / aces(north)", False),
        ("action average tricks(north, clubs) / aces(north)", True),
        (f"action average {GAME} ? 1 / (tricks(south, notrump) - 8) : 0", False),
    ],
)
def test_division_by_zero(redouble, searches, script, faults):
    one, two = (redouble("dealer", "-vs1", "-p200", f"-R{n}", script=script) for n in (1, 2))
    assert one == two
    assert (one.status, "division by zero on the deal" in one.err) == (2 * faults, faults)


def test_a_search_that_never_succeeds_gives_up_at_one_place(redouble, searches):
    script = "(dds(north, clubs) + dds(east, clubs)) * 2 == 13"
    one, two = (redouble("dealer", "-vs1", "--effort=1e6", f"-R{n}", script=script) for n in (1, 2))
    assert one == two
    assert one.status == 1
    assert "gave up" in one.err


def test_a_few_deals_use_every_thread(run, searches, monkeypatch):
    all_at_once = threading.Barrier(3, timeout=20)
    monkeypatch.setattr(_native.Solver, "tricks", lambda *_: all_at_once.wait() * 0)
    out = run('action average "tricks" tricks(north, clubs)', "-p3", "--threads=3")
    assert statistic(out, "tricks") == 13


def test_one_thread_solves_inline(run, searches, monkeypatch):
    threaded = run(GAME, "-p20", "-s1", "-v", "--threads=2")
    monkeypatch.delattr(threading.Thread, "start")
    assert run(GAME, "-p20", "-s1", "-v", "--threads=1") == threaded


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["-R1", "-R2"])
def test_the_time_limit_ends_a_search(redouble, monkeypatch, threads):
    class EndlessSolver:
        def __init__(self, memory_bytes, path, check):
            self.check = check

        def tricks(self, *_):
            while True:
                self.check()
                time.sleep(0.01)

    monkeypatch.setattr(_native, "Solver", EndlessSolver)
    result = redouble("dealer", "-t1", threads, script=GAME)
    assert result.status == 1
    assert "within the time" in result.err


def test_the_meter_moves(redouble, searches, monkeypatch):
    monkeypatch.setattr(_native.Solver, "tricks", lambda *_: time.sleep(0.03) or 0)
    result = redouble("dealer", "-m", "-p10", "-R1", script="action average tricks(north, clubs)")
    assert len(set(result.err.split("\r"))) > 4
