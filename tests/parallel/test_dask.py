"""`--cluster`, on a real scheduler and worker processes on loopback."""

import ctypes
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest

from redouble import Board, IllegalError, RedoubleError, __version__, deals, read_boards
from redouble.formats.outputs import Output
from redouble.formats.registry import format_for
from redouble.formats.writing import Style
from redouble.generator.sources import PlannedSource
from redouble.languages.dealer.parser import parse_script
from redouble.languages.source import ScriptText
from redouble.parallel.dask import connection
from redouble.parallel.executor import Executor, open_executor
from redouble.services.export import Export
from redouble.solver.solver import own_solver
from tests.support.common import COMMAND

pytestmark = pytest.mark.timeout(240)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# Long suits are solved quickly.
EASY = "predeal north SAKQJT98 predeal east HAKQJT98 predeal south DAKQJT9 predeal west CAKQJT9\n"
ENDING = "N:AK... QJ... T9... 87..."
LOOPBACK = "host='127.0.0.1', dashboard=False, dashboard_address='127.0.0.1:0'"
NODE = f"""
import asyncio, os, sys, threading
import distributed
threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0)), daemon=True).start()
async def serve():
    if len(sys.argv) > 1:
        node = await distributed.Worker(sys.argv[1], nthreads=1, {LOOPBACK})
    else:
        node = await distributed.Scheduler(port=0, {LOOPBACK})
    print(node.address, flush=True)
    await node.finished()
asyncio.run(serve())
"""
WITHOUT_REDOUBLE = "import sys; sys.modules['redouble'] = None"


@contextmanager
def node(*scheduler, preamble=""):
    """A scheduler, or else a worker for the one given, which is ready."""
    command = [sys.executable, "-c", preamble + NODE, *scheduler]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            process.address = process.stdout.readline().strip()
            assert process.address
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def cluster():
    with node(preamble=WITHOUT_REDOUBLE) as scheduler, node(scheduler.address):
        yield scheduler.address


@pytest.fixture(params=["threads", "cluster"])
def executor(request):
    address = request.getfixturevalue("cluster") if request.param == "cluster" else None
    with open_executor(2, address) as executor:
        yield executor


def wait_until(happened):
    while not happened():
        time.sleep(0.02)


@pytest.mark.slow
def test_an_executor_maps_in_order_and_errors_take_their_turn(executor):
    assert list(executor.map(abs, range(-3000, 0))) == list(range(3000, 0, -1))
    assert list(executor.map(abs, [])) == []
    for results in (
        executor.map(int, ["1", "two", "3"]),
        executor.map(abs, map(int, ["1", "two"])),
    ):
        assert next(results) == 1
        with pytest.raises(ValueError, match="two"):
            next(results)
    # Large work travels apart from the jobs.
    assert list(executor.map(partial(bytes.count, b"ab" * 100_000), [b"a", b"c"])) == [100_000, 0]


@pytest.mark.slow
def test_closing_a_map_ends_its_searches_and_leaves_the_executor_fit(executor, tmp_path):
    started, ended = tmp_path / "started", tmp_path / "ended"

    def search(is_endless):
        try:
            while is_endless:
                own_solver().table(ENDING)
                started.touch()
        finally:
            if is_endless:
                ended.touch()

    def stop_once_started():
        if started.exists():
            raise IllegalError("enough")

    with pytest.raises(IllegalError, match="enough"):
        list(executor.map(search, [True], while_waiting=stop_once_started))
    wait_until(ended.exists)
    tricks = executor.map(
        lambda deal: own_solver().tricks(deal, declarer="N", strain="S"), [ENDING]
    )
    assert list(tricks) == [2]


def test_a_solver_stays_warm_from_map_to_map():
    with open_executor(1) as executor:
        first, second = (list(executor.map(lambda _: own_solver(), [0])) for _ in range(2))
    assert first[0] is second[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ("deal", "-e", "hcp(north) > 27 and rnd(2) action printoneline, average rnd(9)", "-n", 600),
        ("deal", "-e", "generate 300000 hcp(east) > 14 action frequency(hcp(west), 0, 20)"),
        ("deal", "-e", "1 / (hcp(north) - 24) == 7", "-n", 5),
        ("deal", "-e", f"{EASY} tricks(north, spades) > 8 action printoneline(par(ns))", "-n", 5),
        ("deal", "-e", EASY, "--quota", "2:1", "--quota", "1:hearts(west) > 1", "--double-dummy"),
        ("deal", "-e", "1", *(f"--quota=hcp(north) == {n}" for n in range(5, 25)), "-n", 20),
        ("solve", "--deal", ENDING, "--strain", "S", "--leader", "N", "--played", "SQ"),
        ("match", "-n", 4, "--simulate", "none", "--json"),
    ],
    ids=["deals", "statistics", "fault", "tricks", "mix", "many kinds", "illegal", "match"],
)
def test_a_cluster_gives_what_one_thread_gives(redouble, cluster, arguments):
    arguments += ("--seed", 3) * (arguments[0] != "solve")
    arguments += ("-o", "-", "--to", "pbn") * ("--double-dummy" in arguments)
    alone = redouble(*arguments, "--threads", 1)
    assert alone.out or "division by zero" in alone.err or "SQ" in alone.err
    assert redouble(*arguments, "--cluster", cluster) == alone


def test_the_workers_do_the_drawing_and_the_solving(redouble, cluster, monkeypatch):
    arguments = ("deal", "-e", f"{EASY} tricks(north, spades) > 8", "-n", 3, "--seed", 1)
    arguments += ("--double-dummy", "-o", "-", "--to", "pbn")
    alone = redouble(*arguments)
    monkeypatch.setattr("redouble._native.Solver", None)
    monkeypatch.setattr(PlannedSource, "_find", None)
    assert redouble(*arguments, "--cluster", cluster) == alone
    assert alone.out.count("[OptimumScore ") == 3


def test_a_long_condition_travels_and_another_plan_is_refused():
    script = parse_script(ScriptText("long", " + ".join(["hcp(north)"] * 600) + " > 9"), {})
    source = PlannedSource(script.condition, script.predeal, 1, 10)
    packed = pickle.dumps(source)
    assert pickle.loads(packed).fingerprint() == source.fingerprint()
    with pytest.raises(RedoubleError, match="deal differently"):
        pickle.loads(packed.replace(source.fingerprint().encode(), b"0" * 64))


@pytest.mark.slow
def test_a_worker_that_is_killed_mid_run_loses_no_work(redouble, cluster, tmp_path):
    deals, stuck = tmp_path / "deals.pbn", tmp_path / "stuck"
    redouble("deal", "-e", EASY, "-n", 60, "--seed", 1, "-o", deals)
    # This worker never finishes its first job, so the run cannot end until it is killed.
    preamble = f"""
import pathlib, time
from redouble.services import solve as solving
def stall(*job):
    pathlib.Path({str(stuck)!r}).touch()
    time.sleep(1000)
solving.tricks_by_declarer = stall
"""
    command = [*COMMAND, "solve", deals, "--json", "--cluster", cluster]
    with ExitStack() as stack:
        victim = stack.enter_context(node(cluster, preamble=preamble))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        run = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        stack.callback(run.kill)
        wait_until(lambda: stuck.exists() or run.poll() is not None)
        assert run.poll() is None
        victim.kill()
        out, err = run.communicate()
    assert (run.returncode, out, err) == redouble("solve", deals, "--json")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "LOOK_SECONDS", 0.1, raising=False)
    monkeypatch.setattr(connection, "WORKER_SILENCE_SECONDS", 1.5, raising=False)


def stopping_work(victim, padding=b""):
    """Squares a number. The victim stops itself in its first job."""
    pid = victim.pid

    def square(number):
        if os.getpid() == pid and not os.environ.get("HAS_STOPPED"):
            os.environ["HAS_STOPPED"] = "yes"
            os.kill(pid, signal.SIGSTOP)
        time.sleep(0.01)
        return number * number + padding.count(b"never"), os.getpid()

    return square


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("padding", [b"", b"x" * 200_000], ids=["small work", "large work"])
def test_others_take_the_jobs_of_a_silent_worker_until_it_wakes(impatient, padding):
    told = []
    with ExitStack() as stack:
        address = stack.enter_context(node(preamble=WITHOUT_REDOUBLE)).address
        victim = stack.enter_context(node(address))

        def tell(message):
            told.append(message)
            # Until now the victim was alone, so it holds the work and every parcel.
            if "no workers that answer" in message:
                stack.enter_context(node(address))

        executor = stack.enter_context(open_executor(1, address, tell=tell))
        work = stopping_work(victim, padding)
        assert [square for square, _ in executor.map(work, range(40))] == [n * n for n in range(40)]
        victim.send_signal(signal.SIGCONT)
        for number, (square, pid) in enumerate(executor.map(work, range(40_000))):
            assert square == number * number
            if pid == victim.pid:
                break
    assert pid == victim.pid
    assert told[:4] == [
        f"The worker at {victim.address} has been silent for 1.5 seconds.",
        f"The scheduler at {address} has no workers that answer. Waiting for one; Ctrl-C stops.",
        "A worker has joined.",
        f"The worker at {victim.address} answers again.",
    ]


@pytest.mark.slow
@posix_only
def test_a_command_tells_of_a_silent_worker_and_gives_the_same_result(redouble, cluster, impatient):
    arguments = ("deal", "-e", f"{EASY} tricks(north, spades) > 8", "-n", 30, "--seed", 1)
    preamble = """
import os, signal
from redouble.parallel.dask import chunks
chunks.do = lambda *parts: os.kill(os.getpid(), signal.SIGSTOP)
"""
    with node(cluster, preamble=preamble) as first, node(cluster, preamble=preamble) as second:
        result = redouble(*arguments, "--cluster", cluster)
    assert (result.status, result.out) == redouble(*arguments)[:2]
    message = "The worker at {} has been silent for 1.5 seconds. Others take its jobs."
    assert any(message.format(each.address) in result.err for each in (first, second))


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("library", ["CDLL", "PyDLL"], ids=["slow", "holding the GIL"])
def test_a_busy_worker_is_not_failed(cluster, impatient, library):
    def slow(number):
        getattr(ctypes, library)(None).sleep(4)
        return -number

    told = []
    with open_executor(1, cluster, tell=told.append) as executor:
        assert list(executor.map(slow, [7])) == [-7]
        assert list(executor.map(abs, [-1, -2])) == [1, 2]
    assert library == "CDLL" or "has been silent" in told[0]


@pytest.mark.slow
@posix_only
def test_a_silent_scheduler_is_an_error(monkeypatch):
    monkeypatch.setattr(connection, "SCHEDULER_SILENCE_SECONDS", 2, raising=False)
    with (
        node() as scheduler,
        node(scheduler.address),
        open_executor(1, scheduler.address) as executor,
    ):
        scheduler.send_signal(signal.SIGSTOP)
        with pytest.raises(RedoubleError, match=r"Dask scheduler at .*: no answer in 2 seconds"):
            list(executor.map(abs, [1]))


@pytest.mark.slow
def test_a_worker_of_another_release_is_refused_even_if_it_joins_late(redouble, cluster):
    preamble = "import redouble; redouble.__version__ = '0.0.1'"
    with open_executor(1, cluster) as executor, node(cluster, preamble=preamble) as worker:
        message = f"{worker.address} has version 0.0.1 of Redouble.*{__version__}"
        with pytest.raises(RedoubleError, match=message):
            all(each is None for each in executor.map(time.sleep, iter(lambda: 0.01, None)))
        result = redouble("solve", "--deal", ENDING, "--cluster", cluster)
    assert (result.status, result.out) == (1, "")
    assert "has version 0.0.1" in result.err


@pytest.mark.slow
def test_no_workers_a_worker_without_redouble_and_a_scheduler_that_dies():
    told = []
    with node() as scheduler, ExitStack() as stack:

        def add_a_worker(message):
            told.append(message)
            stack.enter_context(node(scheduler.address, preamble=WITHOUT_REDOUBLE))

        with pytest.raises(RedoubleError, match="cannot import Redouble"):
            open_executor(1, scheduler.address, tell=add_a_worker)
        assert "has no workers" in told[0]
        stack.close()
        with (
            pytest.raises(RedoubleError, match="lost the connection"),
            open_executor(1, scheduler.address, tell=lambda _: scheduler.kill()) as executor,
        ):
            next(executor.map(abs, [1]))


@pytest.mark.slow
@pytest.mark.parametrize("is_listening", [False, True])
def test_an_unreachable_scheduler_is_named(redouble, monkeypatch, tmp_path, is_listening):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        if not is_listening:
            server.close()
        result = redouble("deal", "-e", "1", "-o", tmp_path / "set.pbn", "--cluster", address)
    assert result.status == 1
    assert result.err.startswith(f"error: cannot reach a Dask scheduler at {address}: ")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["", "locale", "http://127.0.0.1:1", "127.0.0.1:99999"])
def test_a_malformed_address_is_bad_input(redouble, address):
    result = redouble("solve", "--deal", ENDING, "--cluster", address)
    assert result.status == 2
    assert "such as tcp://host:8786" in result.err


def test_without_dask_the_extra_is_named(redouble, monkeypatch):
    monkeypatch.setattr("redouble.parallel.executor.find_spec", lambda _: None)
    result = redouble("solve", "--deal", ENDING, "--cluster", "local")
    assert result.status == 1
    assert 'pip install ".[cluster]"' in result.err


@pytest.mark.slow
@posix_only
def test_a_local_cluster_keeps_to_loopback_and_ends_with_ctrl_c(redouble, tmp_path):
    import psutil

    path = tmp_path / "set.pbn"
    arguments = ["deal", "-e", "hcp(north) > 20", "-n", "1e10", "--seed", "1"]
    command = [*COMMAND, *arguments, "-o", path, "--cluster", "local", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as run:
        try:
            wait_until(lambda: run.poll() or any(p.stat().st_size for p in tmp_path.glob("*.part")))
            (worker,) = psutil.Process(run.pid).children()
            sockets = worker.net_connections() + psutil.Process(run.pid).net_connections()
            assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == [
                "127.0.0.1"
            ] * 2
            os.killpg(run.pid, signal.SIGINT)
            err = run.communicate()[1]
        finally:
            run.kill()
    assert (run.returncode, worker.is_running()) == (130, False)
    assert err.endswith(b"deals produced so far are kept.\n")
    assert list(tmp_path.iterdir()) == [path]


def test_one_ctrl_c_writes_the_boards_that_wait_for_a_cluster_with_no_workers(tmp_path):
    class Deserted:
        def map(self, work, jobs, while_waiting):
            while True:
                while_waiting()
            yield

    path = str(tmp_path / "set.pbn")
    style, deserted = Style("", double_dummy=True), Executor(1, Deserted())
    with Export([Output(path, format_for(path, None))], style, executor=deserted) as export:
        export.add(Board(next(deals(seed=1))))
        assert export.finish(in_haste=True) == 1
    assert [board.tricks for board in read_boards(path)] == [None]
