import itertools
import random
import subprocess
import sys
import threading
import time

import pytest

from redouble import CancelledError, IllegalError, InputError, Solver, solve_each, solve_tables
from redouble.services import solve as solving
from tests.support.solver_deals import FINESSE, SLOW_DEAL, random_ending

pytestmark = pytest.mark.timeout(120)
any_threads = pytest.mark.parametrize("threads", [1, 3])


@pytest.mark.slow
def test_a_batch_of_ten_thousand_comes_in_order():
    rng = random.Random(1)
    endings = [random_ending(rng, rng.randint(1, 4)) for _ in range(10_000)]
    assert list(solve_tables(iter(endings), threads=2)) == list(map(Solver().table, endings))


@any_threads
def test_an_empty_batch(threads):
    assert list(solve_tables([], threads=threads)) == []


@pytest.mark.slow
@any_threads
def test_an_endless_batch_is_read_only_a_bounded_way_ahead(threads):
    numbers, before = itertools.count(), threading.active_count()

    def first_is_slow(_, number):
        time.sleep(0 if number else 0.5)
        return number

    answers = solve_each(first_is_slow, numbers, threads=threads)
    assert list(itertools.islice(answers, 5)) == [0, 1, 2, 3, 4]
    answers.close()
    assert next(numbers) <= 5 + 4096 * threads
    assert threading.active_count() == before


def test_the_other_thread_works_on_behind_a_slow_first_item():
    far_ahead = threading.Event()

    def question(_, number):
        if number == 1000:
            far_ahead.set()
        return number > 0 or far_ahead.wait(60)

    assert all(solve_each(question, range(1001), threads=2))


def test_one_deals_strains_are_searched_side_by_side(monkeypatch):
    all_started, search = threading.Barrier(5, timeout=60), solving.tricks_by_declarer
    expected = Solver().table(FINESSE)

    def search_together(*arguments):
        all_started.wait()
        return search(*arguments)

    monkeypatch.setattr(solving, "tricks_by_declarer", search_together)
    assert list(solve_tables([FINESSE], threads=5)) == [expected]


def test_each_thread_keeps_one_solver():
    pairs = set(
        solve_each(lambda solver, _: (threading.get_ident(), solver), range(500), threads=3)
    )
    assert len(pairs) == len(dict(pairs)) == len({solver for _, solver in pairs})


@any_threads
@pytest.mark.parametrize("batch", [solve_tables, lambda *a, **k: solve_each(Solver.table, *a, **k)])
def test_a_bad_deal_raises_after_the_answers_before_it(batch, threads):
    tables = batch([FINESSE] * 4 + ["N:A... A... K... Q...", FINESSE], threads=threads)
    assert list(itertools.islice(tables, 4)) == [Solver().table(FINESSE)] * 4
    with pytest.raises(IllegalError, match="SA"):
        next(tables)


def test_closing_a_batch_ends_its_searches():
    before = threading.active_count()
    tables = solve_tables([FINESSE, *[SLOW_DEAL] * 50], threads=3, memory_mb=1)
    next(tables)
    tables.close()
    assert threading.active_count() == before


def test_python_exits_quietly_with_a_batch_left_open():
    code = (
        "import redouble;"
        f"tables = redouble.solve_tables({[FINESSE, *[SLOW_DEAL] * 5]}, threads=3, memory_mb=1);"
        "next(tables)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_bad_arguments_are_refused_before_the_first_answer_is_asked_for():
    with pytest.raises(TypeError, match="single item"):
        solve_tables(FINESSE)
    with pytest.raises(InputError, match="at least 1 thread"):
        solve_tables([FINESSE], threads=0)
    with pytest.raises(InputError, match="MB"):
        solve_tables([FINESSE], memory_mb=0)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "outlook"), [(list, " left"), (iter, " a second")])
def test_the_progress_bar(capsys, monkeypatch, kind, outlook):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    list(solve_each(lambda *_: time.sleep(0.1), kind(range(6)), threads=1, progress=True))
    out, err = capsys.readouterr()
    assert (out, outlook in err) == ("", True)


@any_threads
def test_a_question_that_raises_stop_iteration_does_not_end_the_batch_quietly(threads):
    answers = solve_each(lambda _, item: next(iter(item)), [[1], [], [3]], threads=threads)
    assert next(answers) == 1
    with pytest.raises(RuntimeError, match="StopIteration"):
        next(answers)


@any_threads
def test_a_progress_callback_hears_the_share_and_can_cancel(threads):
    heard = []

    def cancel_at_half(progress):
        heard.append(progress.share)
        if progress.share == 0.5:
            raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        list(solve_tables([FINESSE] * 4, threads=threads, progress=cancel_at_half))
    assert heard[-1] == 0.5
