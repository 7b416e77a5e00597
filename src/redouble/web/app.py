"""Puts the routes, the pages and the guard together."""

import asyncio
import ctypes
import gc
import sys
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.web import routes
from redouble.web.errors import HttpError, refusal
from redouble.web.games import Games
from redouble.web.guard import Guard
from redouble.web.schemas.common import Failure

_PAGES = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_MOST_FAULTS_TOLD = 3
_DELAY_SECONDS = 0.3
_M_MMAP_THRESHOLD, _LARGE_BYTES = -3, 128 * 1024


def make_app(names: Iterable[str] = (), *, is_shared: bool = False) -> FastAPI:
    """Before it serves, set its `state.jobs`. The arguments are the `Guard`'s."""
    app = FastAPI(
        title="Redouble",
        version=__version__,
        summary="Deals, odds, double dummy, bidding and play, for contract bridge.",
        openapi_url="/openapi.json",
        # Their pages would load scripts from the internet.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.games = Games()
    failure = {"model": Failure, "description": "A refusal, with its cause"}
    app.include_router(routes.router, prefix="/api", responses={"default": failure})
    # A route for each file, so that no request's path ever reaches the file system.
    for path in _PAGES.rglob("*"):
        if path.suffix in _MEDIA_TYPES:
            _add_page(app, "/" + path.relative_to(_PAGES).as_posix(), path)
    _add_page(app, "/", _PAGES / "index.html")
    for kind in (HTTPException, InputError, HttpError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, names=names, is_shared=is_shared)
    app.add_middleware(_Tidying)
    return app


def _add_page(app: FastAPI, address: str, path: Path) -> None:
    async def page(_: Request) -> Response:
        return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])

    app.add_route(address, page, include_in_schema=False)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HttpError):
        return refusal(error.status, str(error))
    if isinstance(error, RequestValidationError):
        faults = map(_fault_text, error.errors()[:_MOST_FAULTS_TOLD])
        return refusal(HTTPStatus.BAD_REQUEST, "; ".join(faults))
    if not isinstance(error, HTTPException):
        return refusal(HTTPStatus.BAD_REQUEST, str(error))
    if error.status_code == HTTPStatus.BAD_REQUEST:
        cause = "it is not in UTF-8, or is nested too deeply, or has too long a number"
        return refusal(error.status_code, f"the request cannot be read: {cause}")
    message = f"{error.detail}: {request.method} {request.scope['path'][:80]}"
    response = refusal(error.status_code, f"{message}. /openapi.json describes the API")
    response.headers.update(error.headers or {})
    return response


def _fault_text(fault: dict[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"the request is not JSON: {fault['ctx']['error']} at character {fault['loc'][1]}"
    place = ".".join(str(part)[:40] for part in fault["loc"][1:]) or "the request"
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}"


class _Tidying:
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
