"""A scheduler and workers on this machine, for as long as one run lasts."""

import subprocess
import sys
from typing import Any

import dask
from distributed import Scheduler

# Even with no dashboard, Dask opens an HTTP port. It is closed again at once.
LOOPBACK_ONLY: dict[str, Any] = {
    "host": "127.0.0.1",
    "dashboard": False,
    "dashboard_address": "127.0.0.1:0",
}


class LocalCluster:
    """The cluster of `--cluster local`.

    Unlike Dask's own, its workers do not hear the terminal's Ctrl-C, and stop without delay.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._scheduler: Scheduler | None = None
        self._workers: list[subprocess.Popen[bytes]] = []

    @property
    def living(self) -> int:
        return sum(worker.poll() is None for worker in self._workers)

    async def start(self) -> str:
        """Gives the scheduler's address."""
        # Dask would dismiss the workers of a machine that has slept, and none would replace them.
        with dask.config.set({"distributed.scheduler.worker-ttl": None}):
            self._scheduler = scheduler = Scheduler(port=0, **LOOPBACK_ONLY)
        scheduler.http_server.stop()
        await scheduler
        program = [sys.executable, "-P", "-m", f"{__package__}.local_worker", scheduler.address]
        for _ in range(self._size):
            self._workers.append(
                subprocess.Popen(
                    program,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            )
        return str(scheduler.address)

    def kill_workers(self) -> None:
        for worker in self._workers:
            worker.kill()
        while self._workers:
            self._workers.pop().communicate()

    async def close(self) -> None:
        self.kill_workers()
        if self._scheduler:
            await self._scheduler.close()
