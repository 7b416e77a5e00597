import signal
import threading

import pytest

from redouble import CancelledError, Deal
from redouble.cli.progress import watching
from redouble.parallel.executor import Executor
from redouble.parallel.progress import Progress
from redouble.solver.solver import own_solver
from tests.support.solver_deals import SLOW_DEAL

pytestmark = pytest.mark.timeout(120)


def test_ctrl_c_cancels_at_the_next_report():
    with watching() as watch:
        watch(Progress(0))
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(CancelledError):
            watch(Progress(1))
    assert watch.is_interrupted


def test_ctrl_c_stops_a_search_that_runs_inline():
    def search(deal):
        solver = own_solver(1)
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        while True:
            solver.table(deal)

    with pytest.raises(KeyboardInterrupt), watching():
        list(Executor(1).map(search, [Deal.parse(SLOW_DEAL)]))
