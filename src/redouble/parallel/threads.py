"""Being removed: see parallel.executor."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from redouble.parallel.executor import Executor, available_cores

__all__ = ["available_cores", "ordered_map"]
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def ordered_map(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job], threads: int, **_: object
) -> Generator[_Result, None, None]:
    return Executor(threads).map(work, jobs, quick=True)
