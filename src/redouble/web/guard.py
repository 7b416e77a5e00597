"""Keeps other sites' pages out, and oversized requests."""

import asyncio
import re
from collections.abc import Iterable
from http import HTTPStatus
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redouble.web.errors import HttpError, refusal
from redouble.web.limits import MAX_BODY_BYTES, MAX_FILE_BYTES

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?", re.ASCII)
_RESPONSE_HEADERS = {
    # With trusted types and no policy, the browser itself refuses to read text as HTML.
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Or a new release's page could meet an old one's scripts.
    "Cache-Control": "no-cache",
}


class Guard:
    """Middleware that refuses a foreign or oversized request before the app sees it.

    `names` are the hosts that it answers to, besides loopback's. A server that `is_shared` also
    answers to any numeric address, since only a name can be pointed here by another site.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str], is_shared: bool) -> None:
        self._app, self._is_shared = app, is_shared
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        try:
            self._check_sender(Headers(scope=scope), scope["method"], scope["path"])
            unread = [await _body(Request(scope, receive))]
        except HttpError as error:
            await refusal(error.status, str(error))(scope, receive, send_with_headers)
            return
        # A server that is stopping cancels the requests that are still arriving.
        except (ClientDisconnect, asyncio.CancelledError):
            await refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the server was stopped")(
                scope, receive, send_with_headers
            )
            return

        async def receive_again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        await self._app(scope, receive_again, send_with_headers)

    def _check_sender(self, headers: Headers, method: str, path: str) -> None:
        host = ", ".join(headers.getlist("host")).lower()
        if not self._is_ours(host):
            raise HttpError(
                HTTPStatus.FORBIDDEN,
                f"this server does not answer to the host {host[:80]!r}. "
                "To let it, start it with --allow-host NAME",
            )
        origins = {origin.lower() for origin in headers.getlist("origin")}
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        # Following a shared link from another site is fine.
        is_visit = (method, path, headers.get("sec-fetch-mode")) == ("GET", "/", "navigate")
        if origins - {f"http://{host}", f"https://{host}"} or (is_foreign and not is_visit):
            raise HttpError(HTTPStatus.FORBIDDEN, "requests from another origin are refused")
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        has_body = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers
        if has_body and kind != "application/json":
            raise HttpError(
                HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send JSON, with Content-Type: application/json"
            )

    def _is_ours(self, host: str) -> bool:
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        try:
            return ip_address(name).is_loopback or self._is_shared or name in self._names
        except ValueError:
            return name in self._names


async def _body(request: Request) -> bytes:
    too_large = HttpError(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"a request may have {MAX_BODY_BYTES:,} bytes, and a file in it {MAX_FILE_BYTES:,}",
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)
