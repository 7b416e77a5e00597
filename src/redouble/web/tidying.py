"""Gives the memory of finished requests back to the system."""

import asyncio
import ctypes
import gc
import sys

from starlette.types import ASGIApp, Receive, Scope, Send

_DELAY_SECONDS = 0.3
_M_MMAP_THRESHOLD, _LARGE_BYTES = -3, 128 * 1024


class Tidying:
    """Middleware that frees memory soon after each request.

    An error's traceback holds its request in a cycle, and glibc keeps what is freed. Left to
    themselves, they would hold on to every large upload.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._is_due = app, False
        library = ctypes.CDLL(None) if sys.platform == "linux" else None
        self._trim = getattr(library, "malloc_trim", None)
        if library and self._trim:
            # Or large blocks come to live in the threads' heaps, whose ends are never trimmed.
            library.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        finally:
            if not self._is_due:
                self._is_due = True
                asyncio.get_running_loop().call_later(_DELAY_SECONDS, self._tidy)

    def _tidy(self) -> None:
        self._is_due = False
        gc.collect()
        if self._trim:
            self._trim(0)
