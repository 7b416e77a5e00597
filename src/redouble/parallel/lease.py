"""Lends each thread a tool of its own, such as a solver, and cancels the tools' work together.

A job asks for its tool with `borrowed`, so an executor can stop searches that it knows nothing of.
"""

import threading
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, TypeVar

from redouble.bridge.errors import CancelledError


class Cancellable(Protocol):
    """A tool whose work another thread can stop."""

    def cancel(self) -> None: ...


_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_Tool = TypeVar("_Tool", bound=Cancellable)
# The call that made a tool, and the tool.
_Made: TypeAlias = tuple[object, Any]
IdleTools: TypeAlias = list[_Made]


class _ThisThread(threading.local):
    lease: "Lease | None" = None
    own: _Made | None = None


_this_thread = _ThisThread()


def borrowed(make: Callable[..., _Tool], *arguments: object) -> _Tool:
    """The calling thread's `make(*arguments)`, which is made once and kept warm for later jobs.

    Inside a lease's job the tool is the lease's. Elsewhere the thread keeps it for good.
    """
    if lease := _this_thread.lease:
        return lease.lend(make, arguments)
    _this_thread.own = _kept_or_made(_this_thread.own, make, arguments)
    tool: _Tool = _this_thread.own[1]
    return tool


def cancel_current_lease() -> None:
    """For a signal handler: stops the search of any job that it has interrupted."""
    if lease := _this_thread.lease:
        lease.cancel()


class Lease:
    """Jobs that are cancelled together. Their threads borrow tools from `idle`, until `end`."""

    def __init__(self, idle: IdleTools) -> None:
        self._idle = idle
        self._lent: dict[int, _Made] = {}
        self.is_cancelled = False

    def do(self, work: Callable[[_Job], _Result], job: _Job) -> _Result:
        outer, _this_thread.lease = _this_thread.lease, self
        try:
            return work(job)
        finally:
            _this_thread.lease = outer

    def lend(self, make: Callable[..., _Tool], arguments: tuple[object, ...]) -> _Tool:
        thread = threading.get_ident()
        try:
            kept = self._lent.get(thread) or self._idle.pop()
        except IndexError:
            kept = None
        self._lent[thread] = _kept_or_made(kept, make, arguments)
        # Only now, so that `cancel` either sees this tool or is seen here.
        if self.is_cancelled:
            raise CancelledError("the search was cancelled")
        tool: _Tool = self._lent[thread][1]
        return tool

    def cancel(self) -> None:
        """Stops every tool's work, for good. Safe from any thread."""
        self.is_cancelled = True
        for _, tool in list(self._lent.values()):
            tool.cancel()

    def end(self) -> None:
        # A cancelled tool might refuse its next job.
        if not self.is_cancelled:
            self._idle.extend(self._lent.values())
        self._lent.clear()


def _kept_or_made(
    kept: _Made | None, make: Callable[..., object], arguments: tuple[object, ...]
) -> _Made:
    call = make, arguments
    return kept if kept and kept[0] == call else (call, make(*arguments))
