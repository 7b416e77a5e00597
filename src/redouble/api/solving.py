"""`solve_tables` and `solve_each`: double-dummy questions about many deals, over all cores."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import TypeVar

from redouble.api.arguments import reporting
from redouble.bridge.deals import Deal
from redouble.bridge.tables import TrickTable
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import OnProgress
from redouble.services import solve
from redouble.solver.solver import DEFAULT_MEMORY_MB, Solver, checked_memory

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


def solve_tables(
    deals: Iterable[Deal | str],
    *,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: bool | OnProgress = False,
) -> Generator[TrickTable, None, None]:
    """Each deal's table, in order and as it is ready. Even one deal uses several cores."""
    return _answers(solve.solve_tables, deals, threads, memory_mb, progress)


def solve_each(
    question: Callable[[Solver, _Item], _Answer],
    items: Iterable[_Item],
    *,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: bool | OnProgress = False,
) -> Generator[_Answer, None, None]:
    """`question(solver, item)` for each item, in order and as it is ready."""
    return _answers(partial(solve.solve_each, question), items, threads, memory_mb, progress)


def _answers(
    service: Callable[..., Generator[_Answer, None, None]],
    items: Iterable[object],
    threads: int | None,
    memory_mb: int,
    progress: bool | OnProgress,
) -> Generator[_Answer, None, None]:
    """Refuses bad arguments at once, and not when the first answer is asked for."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise TypeError("a batch takes a list or other iterable; put a single item in brackets")
    executor, memory_mb = open_executor(threads), checked_memory(memory_mb)

    def answers() -> Generator[_Answer, None, None]:
        with executor, reporting(progress) as report:
            yield from service(items, memory_mb=memory_mb, executor=executor, progress=report)

    return answers()
