import itertools
import multiprocessing
import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from redouble import RedoubleError
from redouble.parallel import processes
from redouble.parallel.executor import Executor, open_executor
from redouble.solver.solver import own_solver

pytestmark = pytest.mark.timeout(120)

KINDS = {"threads": {}, "quick": {"quick": True}, "processes": {"holds_gil": True}}
any_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
PROGRAM = """
import threading, time
from redouble.parallel import processes
from redouble.parallel.executor import Executor
processes._SECONDS_ALONE = 0
"""


@pytest.fixture(autouse=True)
def eager_workers(monkeypatch):
    monkeypatch.setattr(processes, "_SECONDS_ALONE", 0)


@any_kind
def test_one_thread_means_no_thread_and_no_process(monkeypatch, kind):
    def refuse(_):
        raise AssertionError("something was started")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    with open_executor(1) as executor:
        doers = set(executor.map(lambda _: threading.get_ident(), range(100), **kind))
    assert doers == {threading.get_ident()}


def test_a_command_with_one_thread_starts_none(monkeypatch, redouble):
    monkeypatch.setattr(threading.Thread, "start", None)
    assert redouble("solve", "--deal", "N:A... K... Q... J...", "--threads=1").status == 0


@any_kind
def test_results_come_in_order_and_an_error_takes_its_turn(kind):
    results = Executor(2).map(int, [*map(str, range(50)), "fifty", "51"], **kind)
    assert list(itertools.islice(results, 50)) == list(range(50))
    with pytest.raises(ValueError, match="fifty"):
        next(results)


@any_kind
def test_an_error_among_the_jobs_takes_its_turn(kind):
    results = Executor(2).map(abs, map(int, [*["-1"] * 9, "two"]), **kind)
    assert list(itertools.islice(results, 9)) == [1] * 9
    with pytest.raises(ValueError, match="two"):
        next(results)


def test_quick_jobs_start_inline_and_do_not_pile_up():
    def work(number):
        time.sleep(0.3 if number == 6 else 0)
        return threading.get_ident()

    numbers = itertools.count()
    results = Executor(2).map(work, numbers, quick=True)
    *first, seventh = itertools.islice(results, 7)
    results.close()
    assert set(first) == {threading.get_ident()} != {seventh}
    assert next(numbers) <= 6 + 2 * 3


def test_solvers_stay_warm_from_one_map_to_the_next():
    with Executor(1) as executor:
        first, second = (list(executor.map(lambda _: own_solver(), [0])) for _ in range(2))
    assert first == second != [own_solver()]


def test_a_worker_process_that_dies_is_reported():
    with pytest.raises(RedoubleError, match="a worker process ended"):
        list(Executor(2).map(os._exit, [1], holds_gil=True))


def test_closing_a_map_ends_its_processes():
    results = Executor(2).map(time.sleep, [0, *[1000] * 9], holds_gil=True)
    next(results)
    results.close()
    assert not multiprocessing.active_children()


def test_python_exits_quietly_with_processes_at_work():
    code = "left = Executor(2).map(time.sleep, [0, 1000, 1000], holds_gil=True); next(left)"
    result = subprocess.run([sys.executable, "-c", PROGRAM + code], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_worker_processes_end_with_a_parent_that_is_killed():
    code = "for _ in Executor(2).map(time.sleep, [0, 1000, 1000], holds_gil=True): print()"
    command = [sys.executable, "-uc", PROGRAM + code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        assert psutil.Process(parent.pid).children()
        parent.kill()
        # The workers hold this pipe open for as long as they live.
        assert parent.stdout.read() == b""


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 0.5])
def test_a_thread_can_go_on_with_a_map_after_the_main_thread_ends(delay):
    code = f"""
def run():
    time.sleep({delay})
    print(len(list(Executor(2).map(time.sleep, [0.02] * 50))))
threading.Thread(target=run).start()
time.sleep(0.2)
"""
    result = subprocess.run([sys.executable, "-c", PROGRAM + code], capture_output=True)
    assert (result.stdout.split(), result.stderr) == ([b"50"], b"")
