"""The server's side of a job: its turn, its limits on time and memory, and its HTTP response."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple

import psutil
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from redouble.parallel.executor import available_cores
from redouble.web import limits
from redouble.web.errors import HttpError
from redouble.web.processes import Worker, Workers
from redouble.web.worker import Message, Work

_POLL_SECONDS = 0.02
# A client that reads slowly misses the older reports.
_MOST_UNREAD, _MOST_UNREAD_BYTES = 64, 2_000_000
LINES = "application/x-ndjson"


class Lane(NamedTuple):
    """The limits of one kind of job.

    Long jobs have a lane of their own, and give way, so they cannot crowd out short ones.
    """

    name: str
    most: int
    seconds: float
    niceness: int
    megabytes: int = limits.JOB_MEGABYTES + limits.JOB_MEGABYTES_A_CORE * available_cores()


LONG = Lane("long", limits.MAX_LONG_JOBS, limits.LONG_JOB_SECONDS, 10)
SHORT = Lane("short", limits.MAX_SHORT_JOBS, limits.SHORT_JOB_SECONDS, 0)


class Task(NamedTuple):
    """The work that a request asks for, and the lane that it runs in.

    A new job ends any other with the same `key`. `keep` is given the states that it sends.
    """

    work: Work
    lane: Lane
    key: str = ""
    keep: Callable[[Any], None] = lambda state: None


class Job:
    """One request's work in a worker process, and the messages from it that are still unread.

    All but `attend` is for the event loop's thread.
    """

    def __init__(self, task: Task) -> None:
        self.task, self.is_over = task, False
        self._loop = asyncio.get_running_loop()
        self._unread: deque[Message] = deque(maxlen=_MOST_UNREAD)
        self._has_unread = asyncio.Event()

    async def next_message(self) -> Message:
        while not self._unread:
            self._has_unread.clear()
            await self._has_unread.wait()
        return self._unread.popleft()

    def stop(self, status: HTTPStatus, reason: str) -> None:
        self._hear(Message.of_error(status, reason))

    def attend(self, workers: Workers) -> None:
        """Returns when the job is over, and its worker has ended or is parked."""
        worker = None
        try:
            worker = workers.take(self.task.key)
            worker.pipe.send((self.task.work, self.task.lane.niceness))
            workers.restock()
            message = self._last_message(worker)
        except (EOFError, OSError, psutil.Error):
            cause = "the process for this work ended or could not start. Memory may be short"
            message = Message.of_error(HTTPStatus.INTERNAL_SERVER_ERROR, cause)
        if worker and message.stays:
            workers.park(self.task.key, worker)
            worker = None
        self._post(message)
        workers.end(worker)

    def _last_message(self, worker: Worker) -> Message:
        lane, process = self.task.lane, psutil.Process(worker.process.pid)
        deadline = time.monotonic() + lane.seconds
        while not self.is_over and time.monotonic() < deadline:
            if worker.pipe.poll(_POLL_SECONDS):
                message: Message = worker.pipe.recv()
                if message.is_last:
                    return message
                self._post(message)
            # Not a limit on address space, which threads reserve and never use.
            if process.memory_info().rss > lane.megabytes << 20:
                return _stopped_at(f"{lane.megabytes:,} MB of memory")
        return _stopped_at(f"{lane.seconds:g} seconds")

    def _post(self, message: Message) -> None:
        # The loop may have closed.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._hear, message)

    def _hear(self, message: Message) -> None:
        if self.is_over:
            return
        if message.kind == "state":
            self.task.keep(message.body)
            return
        self.is_over = message.is_last
        while sum(len(older.body) for older in self._unread) > _MOST_UNREAD_BYTES:
            self._unread.popleft()
        self._unread.append(message)
        self._has_unread.set()


def _stopped_at(limit: str) -> Message:
    message = f"the work was stopped at its limit of {limit}. Ask for less"
    return Message.of_error(HTTPStatus.UNPROCESSABLE_ENTITY, message)


class Jobs:
    """The jobs under way. For the event loop's thread."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._jobs: set[Job] = set()

    def count(self, lane: Lane) -> int:
        return sum(job.task.lane == lane and not job.is_over for job in list(self._jobs))

    def start(self, task: Task) -> Job:
        if task.key:
            self.stop(task.key, "a later request for this game has taken this one's place")
        if self.count(lane := task.lane) >= lane.most:
            raise HttpError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"the server is busy: it runs {lane.most} {lane.name} jobs at once. "
                "Cancel one, or try again in a moment",
            )
        self._jobs.add(job := Job(task))
        threading.Thread(target=self._attend, args=(job,), daemon=True).start()
        return job

    def stop(self, key: str, reason: str) -> None:
        for job in list(self._jobs):
            if job.task.key == key:
                job.stop(HTTPStatus.CONFLICT, reason)

    async def forget(self, key: str) -> None:
        self.stop(key, "the game has been ended")
        await asyncio.to_thread(self._workers.dismiss, key)

    def stop_all(self) -> None:
        for job in list(self._jobs):
            job.stop(HTTPStatus.SERVICE_UNAVAILABLE, "the server was stopped")

    def _attend(self, job: Job) -> None:
        try:
            job.attend(self._workers)
        finally:
            self._jobs.discard(job)


class JobResponse(Response):
    """A response that runs a job: it starts when this is sent, and ends if the client goes away.

    It has the result alone, or a line for each report as well.
    """

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        jobs: Jobs = scope["app"].state.jobs
        job = jobs.start(self._task)
        watch = asyncio.create_task(_stop_when_gone(job, receive))
        try:
            wants_lines = LINES in Headers(scope=scope).get("accept", "")
            message = await job.next_message()
            if wants_lines and message.kind != "error":
                await _send_lines(job, message, send)
                return
            while not message.is_last:
                message = await job.next_message()
            body = message.body if message.kind == "result" else _line(message)
            await Response(body, message.status, media_type="application/json")(
                scope, receive, send
            )
        finally:
            watch.cancel()
            job.stop(HTTPStatus.CONFLICT, "cancelled")


async def _stop_when_gone(job: Job, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    job.stop(HTTPStatus.CONFLICT, "cancelled")


async def _send_lines(job: Job, message: Message, send: Send) -> None:
    headers = [(b"content-type", LINES.encode())]
    await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers})
    while not message.is_last:
        await send({"type": "http.response.body", "body": _line(message), "more_body": True})
        message = await job.next_message()
    await send({"type": "http.response.body", "body": _line(message)})


def _line(message: Message) -> bytes:
    return b'{"%s":%s}\n' % (message.kind.encode(), message.body)
