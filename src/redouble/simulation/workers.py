"""Spreads jobs over threads and gives their results back in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# A short run is over before a pool has started.
_JOBS_WITHOUT_POOL = 6
_JOBS_IN_FLIGHT_A_THREAD = 3


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job], threads: int
) -> Generator[_Result, None, None]:
    """Only a few jobs are ever in flight. Close the generator to cancel them."""
    jobs = iter(jobs)
    yield from map(work, jobs if threads == 1 else islice(jobs, _JOBS_WITHOUT_POOL))
    if threads == 1:
        return

    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        first_jobs = islice(jobs, threads * _JOBS_IN_FLIGHT_A_THREAD)
        pending = deque(pool.submit(work, job) for job in first_jobs)
        while pending:
            result = pending.popleft().result()
            pending.extend(pool.submit(work, job) for job in islice(jobs, 1))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
