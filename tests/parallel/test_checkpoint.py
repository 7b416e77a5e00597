"""`--resume`, after SIGKILL and from every state that a kill can leave."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from redouble.formats.registry import OUTPUT_FORMATS
from redouble.generator.double_dummy.pending import SolverTerms
from redouble.generator.sources import PlannedSource
from redouble.parallel import checkpoint
from redouble.parallel.checkpoint import Checkpoint
from redouble.services import solve as solving

pytestmark = pytest.mark.timeout(120)

# Long suits are solved quickly.
EASY = "predeal north SAKQJT98 predeal east HAKQJT98 predeal south DAKQJT9 predeal west CAKQJT9\n"
SOLVED = f"{EASY} tricks(north, spades) > 8 action average tricks(west, clubs)"
SOLVE = ("solve", "deals.pbn", "-o", "out.txt")
# The command, but a thread never comes back from its 41st search for a strain's tricks.
STALLING = """
import itertools, sys, time
from redouble.cli.main import start
from redouble.services import solve as solving
from redouble.solver import solver
calls, solve = itertools.count(), solver.tricks_by_declarer
def stalling(*job):
    time.sleep(1000 * (next(calls) == 40))
    return solve(*job)
solver.tricks_by_declarer = solving.tricks_by_declarer = stalling
sys.exit(start())
"""


@pytest.fixture(autouse=True)
def folder(redouble, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    redouble("deal", "-e", EASY, "-n", 12, "--seed", 1, "-o", "deals.pbn")


@pytest.fixture
def unfinished(redouble, monkeypatch):
    """Runs a command to its end, but keeps its record, as if it were killed at the last moment."""

    def run(*arguments):
        close = Checkpoint.close

        def keep(record, remove=False):
            while not record.path.exists():
                time.sleep(0.01)
            return close(record) and False

        with monkeypatch.context() as patch:
            patch.setattr(checkpoint, "_SECONDS_UNRECORDED", 0)
            patch.setattr(Checkpoint, "close", keep)
            result = redouble(*arguments)
        assert result.status == 0, result.err
        return result

    return run


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def count_calls(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or function(*given))
    return calls


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "searches"),
    [
        (SOLVE, "redouble.services.solve"),
        (
            ("deal", "-e", EASY, "-n", "12", "--double-dummy", "-o", "out.pbn"),
            "redouble.solver.solver",
        ),
    ],
    ids=["solve", "deal"],
)
def test_a_run_that_is_killed_ends_as_an_unbroken_one(redouble, monkeypatch, arguments, searches):
    output, record = Path(arguments[-1]), Path(f"{arguments[-1]}.resume")
    with subprocess.Popen([sys.executable, "-c", STALLING, *arguments, "--threads=1"]) as run:
        try:
            while not record.exists() or record.read_bytes().count(b"\n") < 1 + 8:
                assert run.poll() is None
                time.sleep(0.02)
            if os.name == "posix":
                assert "still going" in redouble(*arguments, "--resume").err
        finally:
            run.kill()
    seed = json.loads(record.read_text().splitlines()[0])["seed"]
    calls = count_calls(monkeypatch, sys.modules[searches], "tricks_by_declarer")
    assert redouble(*arguments, "--resume").status == 0
    assert len(calls) == (12 - 8) * 5
    resumed = files()
    assert set(resumed) == {"deals.pbn", output.name}
    redouble(*arguments, *(["--seed", seed] if seed else []))
    assert files() == resumed


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ("solve", "deals.pbn", "-o", "out.jsonl"),
        (*SOLVE, "--strain", "S", "--leader", "W"),
        ("deal", "-e", SOLVED, "-n", 6, "-o", "out.pbn"),
        ("deal", "-e", SOLVED, "--input", "deals.pbn", "--double-dummy", "-o", "out.pbn"),
        ("deal", "-e", SOLVED, "--quota", "3:1", "--quota", "2:hearts(west) > 1", "-o", "out.pdf"),
        ("deal", "-e", "rnd(100000) == 7 action average hcp(north)", "-n", 6, "-o", "out.pbn"),
    ],
    ids=["tables", "cards", "tricks", "input", "mix", "rare"],
)
def test_a_record_cut_anywhere_gives_the_same_result(redouble, unfinished, arguments):
    arguments += ("--double-dummy",) * ("--quota" in arguments)
    whole = unfinished(*arguments)
    (record,) = Path().glob("*.resume")
    saved = record.read_bytes()
    record.unlink()
    expected, start = files(), saved.index(b"\n") + 1
    middle = (start + len(saved)) // 2
    damaged = saved[:middle] + b"#" + saved[middle + 1 :]
    for kept in (saved[:start], saved[:middle], damaged, saved[:-1], saved):
        record.with_suffix("").unlink()
        record.write_bytes(kept)
        result = redouble(*arguments, "--resume", "--threads", 1 + len(kept) % 2)
        assert result == (0, whole.out, f"Resuming from {record}.\n{whole.err}")
        assert files() == expected


def test_every_format_is_resumed(redouble, unfinished):
    outputs = [word for each in OUTPUT_FORMATS for word in ("-o", f"out{each.extensions[0]}")]
    arguments = ("deal", "-e", EASY, "-n", 3, *outputs)
    unfinished(*arguments)
    expected = {name: data for name, data in files().items() if not name.endswith(".resume")}
    for name in outputs[1::2]:
        Path(name).unlink()
    assert redouble(*arguments, "--resume").status == 0
    assert files() == expected


def test_finished_searches_and_rare_deals_are_not_found_again(redouble, unfinished, monkeypatch):
    script = f"{EASY} rnd(50000) == 7 and tricks(north, spades) > 8"
    arguments = ("deal", "-e", script, "-n", 3, "--seed", 1, "--threads", 1, "-o", "out.pbn")
    searches = count_calls(monkeypatch, SolverTerms, "examine")
    blocks = count_calls(monkeypatch, PlannedSource, "find")
    unfinished(*arguments)
    assert searches
    assert blocks
    del searches[:], blocks[:]
    assert redouble(*arguments, "--resume").status == 0
    # The first deal is drawn again, as a check.
    assert (searches, blocks) == ([], [1])


def test_a_record_of_other_rare_deals_is_refused(redouble, unfinished):
    arguments = ("deal", "-e", "rnd(50000) == 7", "-n", 3, "-o", "out.pbn")
    unfinished(*arguments, "--seed", 1)
    replace_in("out.pbn.resume", b'"seed": 1', b'"seed": 2')
    result = redouble(*arguments, "--resume")
    assert result.status == 2
    assert "results for other deals" in result.err


def test_a_file_in_the_records_place_does_not_stop_a_fresh_run(redouble):
    Path("out.txt.resume").write_text("notes")
    result = redouble(*SOLVE)
    assert result.status == 0
    assert "keeps no record" in result.err
    assert Path("out.txt.resume").read_text() == "notes"


def test_another_release_carries_on(redouble, unfinished):
    unfinished(*SOLVE)
    whole = Path("out.txt").read_bytes()
    replace_in("out.txt.resume", b'"release": "', b'"release": "9')
    assert "Resuming" in redouble(*SOLVE, "--resume").err
    assert Path("out.txt").read_bytes() == whole


def test_repeating_a_command_starts_afresh_and_keeps_the_unfinished_run(redouble, unfinished):
    unfinished(*SOLVE)
    record = Path("out.txt.resume").read_bytes()
    result = redouble(*SOLVE)
    assert result.status == 0
    assert "kept in out.txt.resume.1" in result.err
    assert Path("out.txt.resume.1").read_bytes() == record
    assert not Path("out.txt.resume").exists()


def replace_in(name, old, new):
    Path(name).write_bytes(Path(name).read_bytes().replace(old, new, 1))


@pytest.mark.parametrize(
    ("extra", "edit", "cause"),
    [
        (("--resume", "-n", 3), None, "in -n."),
        (("--resume", "--seed", 2), None, "in --seed."),
        (("--resume", "--double-dummy"), None, "in --double-dummy."),
        (("--resume", "-o", "more.pbn"), None, "in -o."),
        (("--resume",), ("script.dl", b"1", b"2"), "in the script."),
        (("--resume",), ("deals.pbn", b'"1"', b'"7"'), "in the input."),
        (("--resume",), ("out.pbn.resume", b'"version": 1', b'"version": 2'), "version 2"),
        (("--resume",), ("out.pbn.resume", b"{", b"["), "not the record of a run"),
    ],
)
def test_another_run_is_refused_and_nothing_is_lost(redouble, unfinished, extra, edit, cause):
    Path("script.dl").write_text("hcp(north) > 1")
    arguments = ("deal", "script.dl", "--input", "deals.pbn", "-o", "out.pbn")
    unfinished(*arguments)
    if edit:
        replace_in(*edit)
    before = files()
    result = redouble(*arguments, *extra)
    assert (result.status, files()) == (2, before)
    assert cause in result.err


def test_an_edited_bidding_system_is_refused(redouble, unfinished):
    Path("mine.rules").write_text('system 1\nopening\n  1NT "Strong" hcp >= 15\n')
    arguments = ("deal", "--auction", "1NT", "--system", "mine.rules", "-n", 2, "-o", "out.pbn")
    unfinished(*arguments)
    replace_in("mine.rules", b"15", b"14")
    assert "in the auction's meaning" in redouble(*arguments, "--resume").err
    replace_in("mine.rules", b"14", b"15")
    assert redouble(*arguments, "--resume").status == 0


def test_results_for_other_deals_are_never_used(redouble, unfinished):
    unfinished(*SOLVE)
    heading, first, second, *_ = Path("out.txt.resume").read_bytes().splitlines(keepends=True)
    Path("out.txt.resume").write_bytes(heading + second + first)
    result = redouble(*SOLVE, "--resume")
    assert result.status == 2
    assert "results for other deals" in result.err


def test_an_interrupted_run_keeps_its_record_and_says_so(redouble, unfinished, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    unfinished(*SOLVE)
    record = Path("out.txt.resume")
    record.write_bytes(b"".join(record.read_bytes().splitlines(keepends=True)[:5]))
    before = files()
    monkeypatch.setattr(solving, "tricks_by_declarer", interrupt)
    result = redouble(*SOLVE, "--resume")
    assert (result.status, files()) == (130, before)
    assert "kept in out.txt.resume" in result.err


def test_with_no_record_it_starts_afresh_but_replaces_no_file(redouble):
    assert "starts from the beginning" in redouble(*SOLVE, "--resume").err
    assert Path("out.txt").read_text() == redouble("solve", "deals.pbn").out
    result = redouble(*SOLVE, "--resume")
    assert result.status == 2
    assert "may have finished" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("solve", "deals.pbn", "--resume"), "give -o FILE"),
        (("deal", "-e", "1", "-o", "-", "--to", "pbn", "--resume"), "give -o FILE"),
        (("solve", "-", "-o", "out.txt", "--resume"), "cannot be read again"),
        (("solve", "none.pbn", "-o", "out.txt", "--resume"), "cannot read none.pbn"),
        (("solve", "deals.pbn", "-o", "out.pbn"), "as text or JSON"),
        ((*SOLVE, "-o", "more.txt"), "give -o once"),
    ],
)
def test_what_cannot_be_done_is_refused(redouble, arguments, cause):
    result = redouble(*arguments)
    assert (result.status, list(files())) == (2, ["deals.pbn"])
    assert cause in result.err
