"""The connection to a scheduler. All its methods run on one event loop."""

import asyncio
import uuid
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError, parse_address
from distributed.comm.addressing import get_address_host_port

from redouble import __version__
from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.dask.chunks import CutShortError

CONNECT_SECONDS = 5
LOOK_SECONDS = 1.0
SCHEDULER_SILENCE_SECONDS = 30
# Dask itself waits five minutes for a worker's heartbeat.
WORKER_SILENCE_SECONDS = 20
_ATTEMPTS = 3
# Larger work is sent once, and the workers fetch it.
_MOST_BYTES_INLINE = 100_000

# Text for `eval`, because a function would need Redouble on the scheduler, or else the same
# Python everywhere. Nothing of a worker's other release is run.
_RELEASE = "__import__('redouble').__version__"
_DO = (
    f"__import__('redouble.parallel.dask.chunks', fromlist=['do']).do(*parts) "
    f"if {_RELEASE} == {__version__!r} else None"
)


def checked_address(address: str) -> str:
    with suppress(ValueError, NotImplementedError):
        if parse_address(address)[0] in ("tcp", "tls"):
            host, port = get_address_host_port(address)
            if host and 0 < port < 2**16:
                return address
    raise InputError(
        f"a cluster is 'local' or a scheduler's address, such as tcp://host:8786, not '{address}'"
    )


@dataclass
class Work:
    """A pickled function. If it is large, `task` holds it for those `workers`, or for all."""

    pickled: bytes
    task: Any = None
    workers: frozenset[str] | None = None


class SchedulerConnection:
    """Sends chunks to a scheduler, and keeps track of its workers.

    As of the last `look`, `threads` has the number of each worker's that is not `silent`. A silent
    worker is left on the scheduler, which may serve others too. It may only be busy, and it gets
    chunks again once it is heard from.
    """

    def __init__(self, address: str) -> None:
        self.address = address
        self.threads: dict[str, int] = {}
        self.silent: frozenset[str] = frozenset()
        # Each worker's latest heartbeat, and the seconds that it has been waited for since.
        self._heartbeats: dict[str, tuple[float, float]] = {}
        self._client: Any = None
        self._name, self._serials = uuid.uuid4().hex, count()

    async def connect(self) -> None:
        try:
            self._client = Client(
                self.address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
            )
            # Dask's own limit does not cover a server that accepts and then says nothing.
            await asyncio.wait_for(self._client, CONNECT_SECONDS + 1)
        except Exception as error:
            raise RedoubleError(
                f"cannot reach a Dask scheduler at {self.address}: {_reason(error)}"
            ) from None

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def look(self, pause: float = 0) -> None:
        """After a pause. Raises if the scheduler has gone, or a new worker lacks this release."""
        await asyncio.sleep(pause)
        try:
            asking = self._client.scheduler.identity(n_workers=-1)
            workers = (await asyncio.wait_for(asking, SCHEDULER_SILENCE_SECONDS))["workers"]
        except TimeoutError:
            raise self._lost(f": no answer in {SCHEDULER_SILENCE_SECONDS} seconds") from None
        except Exception:
            raise self._lost() from None
        if new := [worker for worker in workers if worker not in self._heartbeats]:
            await self._check_releases(new)
        earlier, self._heartbeats = self._heartbeats, {}
        for worker, facts in workers.items():
            heartbeat, waited = earlier.get(worker, (None, 0.0))
            # Pauses are counted, not the clock, since this machine too may have been asleep.
            waited = waited + pause if facts["last_seen"] == heartbeat else 0
            self._heartbeats[worker] = facts["last_seen"], waited
        self.silent = frozenset(
            worker
            for worker, (_, waited) in self._heartbeats.items()
            if waited >= WORKER_SILENCE_SECONDS
        )
        self.threads = {
            w: facts["nthreads"] for w, facts in workers.items() if w not in self.silent
        }

    async def do(self, work: Work, jobs: bytes) -> bytes:
        """See `chunks.do`. If a worker is lost, the scheduler gives its chunks to others. If one
        falls silent, the others get a copy of each chunk, and the first result counts."""
        copies: set[asyncio.Task[bytes | None]] = set()
        failures = 0
        try:
            while failures < _ATTEMPTS:
                workers = frozenset(self.threads) if self.silent and self.threads else None
                latest = asyncio.create_task(self._try(work, jobs, workers))
                copies.add(latest)
                while latest in copies and not self._may_be_stuck(workers):
                    ended, copies = await asyncio.wait(
                        copies, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                    )
                    if done := next(filter(None, await asyncio.gather(*ended)), None):
                        return done
                failures += latest not in copies
        finally:
            for copy in copies:
                copy.cancel()
        raise RedoubleError("the workers keep dying on the same jobs; they may be out of memory")

    def _may_be_stuck(self, workers: frozenset[str] | None) -> bool:
        """Whether a chunk for those workers, or for any, would fare better with others."""
        if not self.threads:
            return False
        if workers is None:
            return bool(self.silent)
        return bool(workers & self.silent) or workers.isdisjoint(self.threads)

    async def _try(self, work: Work, jobs: bytes, workers: frozenset[str] | None) -> bytes | None:
        """None if it is worth another try."""
        parts = [self._shared(work, workers), jobs]
        future = self._submit("parcel", workers, eval, _DO, {"parts": parts})
        try:
            if failure := await future.exception():
                raise failure
            if future.cancelled():
                raise CommClosedError
            # `await future` fetches results in batches, and one silent worker holds up a batch.
            fetched = await self._client.scheduler.gather(keys=[future.key])
        except (KilledWorker, CutShortError):
            return None
        except Exception as error:
            if self._client.status != "running" or isinstance(error, CommClosedError):
                raise self._lost() from None
            await self._check_releases(list(self.threads) if self.silent else None)
            raise RedoubleError(f"a worker failed: {type(error).__name__}: {error}") from None
        finally:
            future.release()
        if fetched["status"] != "OK":
            return None
        done: bytes | None = fetched["data"][future.key]
        if done is None:
            await self._check_releases(list(self.threads) if self.silent else None)
            raise RedoubleError(f"a worker has another release of Redouble than {__version__}")
        return done

    def _shared(self, work: Work, workers: frozenset[str] | None) -> object:
        """Stands for the work in a task. As a task's result it outlives any worker."""
        if len(work.pickled) <= _MOST_BYTES_INLINE:
            return work.pickled
        # A silent worker may hold the only copy.
        if work.task is None or work.workers != workers:
            work.task, work.workers = self._submit("work", workers, bytes, work.pickled), workers
        return work.task

    def _submit(self, kind: str, workers: frozenset[str] | None, *call: object) -> Any:
        if self._client.status != "running":
            raise self._lost()
        serial = next(self._serials)
        key = f"redouble_{kind}-{self._name}{serial}"
        allowed = sorted(workers) if workers else None
        return self._client.submit(*call, key=key, priority=-serial, workers=allowed)

    async def _check_releases(self, workers: list[str] | None) -> None:
        """A worker that does not answer is passed over, since each chunk checks again."""
        try:
            asking = self._client.run(eval, _RELEASE, workers=workers, on_error="return")
            releases = await asyncio.wait_for(asking, CONNECT_SECONDS)
        except Exception:
            return
        for worker, release in sorted(releases.items()):
            if isinstance(release, ImportError | AttributeError):
                has = f"cannot import Redouble ({release})"
            elif isinstance(release, str) and release != __version__:
                has = f"has version {release} of Redouble"
            else:
                continue
            raise RedoubleError(
                f"the worker at {worker} {has}. Every worker needs this version, {__version__}"
            )

    def _lost(self, cause: str = "") -> RedoubleError:
        return RedoubleError(f"lost the connection to the Dask scheduler at {self.address}{cause}")


def _reason(error: BaseException) -> str:
    while cause := error.__cause__:
        error = cause
    if isinstance(error, TimeoutError | asyncio.CancelledError):
        return f"no answer in {CONNECT_SECONDS} seconds"
    if isinstance(error, ConnectionRefusedError) or "ConnectionRefused" in str(error):
        return "the connection was refused"
    return str(error) or type(error).__name__
