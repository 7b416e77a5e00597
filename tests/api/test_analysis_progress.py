"""`progress=` in `lead`, `compare`, `odds`, `distribution` and `review`."""

import threading
from functools import partial

import pytest

from redouble import (
    CancelledError,
    compare,
    distribution,
    lead,
    north,
    odds,
    read_boards,
    review,
)
from redouble.reports.progress_bar import ProgressBar
from tests.support.common import ROOT

PLAYED = ROOT / "examples" / "played.pbn"
HAND = "AKQJT.432.432.32"
EASY = "predeal south 432.AKQ.AKQJ.AKQ north 8765.JT9.T98.JT9"
NEVER = " and ".join(["rnd(30000) == 0"] * 3)
RACE = {"where": EASY, "samples": 40, "stop_early": False, "seed": 1, "threads": 2}
SAMPLE = {"exact": False, "precision": 0.005, "seed": 1, "threads": 2}
CALLS = {
    "lead": partial(lead, HAND, contract="3NT-S", **RACE),
    "compare": partial(compare, HAND, ["3NT-S", "1S"], seat="W", **RACE),
    "odds": partial(odds, north.hcp > 12, **SAMPLE),
    "distribution": partial(distribution, north.spades, **SAMPLE),
    "review": lambda **keywords: review(next(read_boards(PLAYED)), par=False, **keywords),
}

each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_a_callback_hears_the_work_on_the_callers_thread_and_changes_nothing(call):
    heard, threads = [], set()

    def listen(progress):
        heard.append(progress)
        threads.add(threading.current_thread())

    assert call(progress=listen) == call()
    assert threads == {threading.current_thread()}
    assert heard[-1].done > 0
    assert heard[-1].share == 1


@each_call
def test_true_shows_the_bar(call, monkeypatch):
    shown = []
    monkeypatch.setattr(ProgressBar, "__call__", lambda _, progress: shown.append(progress))
    call()
    assert not shown
    call(progress=True)
    assert shown


@pytest.mark.parametrize("after", [0, 1])
@each_call
def test_a_callback_cancels_and_leaves_no_thread(call, after):
    running, refusals = threading.active_count(), []

    def cancel(progress):
        if progress.done >= after:
            refusals.append(progress)
            raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        call(progress=cancel)
    assert len(refusals) == 1
    assert threading.active_count() == running


@pytest.mark.parametrize(
    "call",
    [
        partial(lead, HAND, contract="3NT-S", where=NEVER),
        partial(odds, north.hcp > 12, NEVER, exact=False, effort=10**13),
        partial(distribution, north.hcp, given=NEVER, exact=False, effort=10**13),
    ],
)
def test_a_search_that_finds_no_deals_can_be_cancelled(call):
    def cancel(progress):
        assert progress.done == 0
        raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        call(progress=cancel)
