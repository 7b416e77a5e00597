"""A worker of `--cluster local`, as a program. It ends when its standard input closes."""

import asyncio
import os
import sys
import threading

import dask
from distributed import Worker

from redouble.parallel.dask.local import LOOPBACK_ONLY


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


async def _serve(scheduler: str) -> None:
    # Dask would pause a worker at a share of the memory, and `--memory` is the user's to set.
    async with Worker(scheduler, nthreads=1, memory_limit=0, **LOOPBACK_ONLY) as worker:
        worker.http_server.stop()
        await worker.finished()


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    dask.config.set({"distributed.worker.profile.enabled": False})
    asyncio.run(_serve(sys.argv[1]))
