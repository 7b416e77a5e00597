"""Listens on a socket, and serves the app until it is told to stop."""

import asyncio
import errno
import gc
import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from ipaddress import ip_address

import uvicorn

from redouble.bridge.errors import InputError, RedoubleError
from redouble.web.app import make_app
from redouble.web.jobs import Jobs
from redouble.web.processes import Workers

_LAST_WORDS_SECONDS = 2


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._jobs, self._on_ready = jobs, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # So that later collections are quick.
        gc.freeze()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._jobs.stop_all()
        # It would log the cutting off of an upload as an error.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise InputError(f"'{host}' is not an address of this computer") from None
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RedoubleError(
                f"port {port} is in use. If Redouble is running already, open "
                f"http://localhost:{port}/. If not, choose another with --port"
            ) from None
        cause = os.strerror(error.errno) if error.errno else error
        raise RedoubleError(f"cannot listen on {host}, port {port}: {cause}") from None


def is_shared(listener: socket.socket) -> bool:
    return not ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    """For a browser on this computer."""
    host, port, *_ = listener.getsockname()
    is_v6 = listener.family == socket.AF_INET6
    if ip_address(host).is_unspecified:
        host = "::1" if is_v6 else "127.0.0.1"
    return f"http://[{host}]:{port}/" if is_v6 else f"http://{host}:{port}/"


def serve(listener: socket.socket, names: Sequence[str], on_ready: Callable[[], None]) -> None:
    """Until Ctrl-C. `names` are further hosts to answer to."""
    app = make_app(names, is_shared=is_shared(listener))
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_level="error",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_LAST_WORDS_SECONDS,
    )
    with closing(Workers()) as workers, suppress(KeyboardInterrupt):
        app.state.jobs = Jobs(workers)
        asyncio.run(_Server(config, app.state.jobs, on_ready).serve([listener]))
