"""A worker process's side of a job: does the work, and sends word of it down a pipe."""

import logging
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeAlias

from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.progress import Progress
from redouble.web.handlers.errors import problem_of, reworded
from redouble.web.limits import MAX_REPLY_BYTES, MAX_WARNINGS
from redouble.web.schemas.common import Problem, Reply

_SECONDS_BETWEEN_REPORTS = 0.2


class Message(NamedTuple):
    """What a worker sends the server.

    `kind` is progress, result or error, with JSON as the `body`; or else state, with whatever the
    server is to keep. A worker that `stays` has results that its next job can use.
    """

    kind: str
    body: Any
    status: int = HTTPStatus.OK
    stays: bool = False

    @classmethod
    def of_error(cls, status: int, problem: Problem | str) -> "Message":
        if isinstance(problem, str):
            problem = Problem(message=problem)
        return cls("error", problem.as_json(), status)

    @property
    def is_last(self) -> bool:
        return self.kind in ("result", "error")


class Reporter(logging.Handler):
    """Sends a job's progress to the server, and collects its warnings.

    `warnings` has what the toolkit has logged.
    """

    def __init__(self, send: Callable[[Message], None]) -> None:
        super().__init__()
        self._send, self._sending = send, threading.Lock()
        self._due_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS / 2
        self.warnings: list[Problem] = []
        self.stays = False

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due_at

    def progress(self, done: int, share: float | None, partial: Reply | None = None) -> None:
        self._due_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        figures = f'"done":{done},"share":{"null" if share is None else min(share, 1)}'
        so_far = _json_of(partial) if partial else b"null"
        self.tell(Message("progress", b'{%s,"partial":%s}' % (figures.encode(), so_far)))

    def on_progress(self, progress: Progress) -> None:
        """A service's `progress` callback. It never cancels: the server kills the worker."""
        if self.is_due:
            self.progress(progress.done, progress.share)

    def tell(self, message: Message) -> None:
        with self._sending:
            self._send(message)

    def emit(self, record: logging.LogRecord) -> None:
        self.warn(record.getMessage().removeprefix("warning: "))

    def warn(self, *warnings: str | Problem) -> None:
        for warning in warnings:
            if len(self.warnings) > MAX_WARNINGS:
                return
            if len(self.warnings) == MAX_WARNINGS:
                warning = "further warnings are not shown"
            if isinstance(warning, str):
                warning = Problem(message=reworded(warning))
            self.warnings.append(warning)

    def warn_first(self, *warnings: str | Problem) -> None:
        """For what is missing from the result, which slighter warnings must not crowd out."""
        slighter, self.warnings = self.warnings, []
        self.warn(*warnings, *slighter)


Work: TypeAlias = Callable[[Reporter], Reply]


def serve_jobs(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            work, niceness = pipe.recv()
            if hasattr(os, "nice"):
                os.nice(niceness)
            reporter = Reporter(pipe.send)
            reporter.tell(_outcome(work, reporter))


def _outcome(work: Work, reporter: Reporter) -> Message:
    logging.getLogger("redouble").handlers = [reporter]
    try:
        return Message("result", _json_of(work(reporter)), stays=reporter.stays)
    except RedoubleError as error:
        is_bad = isinstance(error, InputError)
        status = HTTPStatus.BAD_REQUEST if is_bad else HTTPStatus.UNPROCESSABLE_ENTITY
        return Message.of_error(status, problem_of(error))
    except MemoryError:
        message = "the computer ran out of memory. Ask for less"
        return Message.of_error(HTTPStatus.UNPROCESSABLE_ENTITY, message)
    except Exception:
        # The error's own text could name a hidden card.
        traceback.print_exc()
        message = "Redouble itself has failed. The window where it was started has the details"
        return Message.of_error(HTTPStatus.INTERNAL_SERVER_ERROR, message)


def _json_of(reply: Reply) -> bytes:
    """Checked on this side of the pipe, so that the server never holds a larger one."""
    if len(body := reply.as_json()) > MAX_REPLY_BYTES:
        raise InputError(
            f"the limit is {MAX_REPLY_BYTES:,} bytes in a reply, and this one would have "
            f"{len(body):,}. Ask for fewer boards or sheets, or shorten the texts"
        )
    return body


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        wait([server.sentinel])
        os._exit(1)
