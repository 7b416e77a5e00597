"""Runs `redouble serve` on a free port, for the benchmark and the tests."""

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx
import psutil

_GREETING = "Leave this window open. Ctrl-C stops it.\n"
_PATIENCE_SECONDS = 120


class Server(ExitStack):
    """Afterwards, `ending` has its exit status and whatever it complained of."""

    def __init__(self, *, opens_browser: bool = False) -> None:
        super().__init__()
        self._log = self.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        command = [sys.executable, "-m", "redouble", "serve", "--port", "0"]
        command += [] if opens_browser else ["--no-browser"]
        self.process = self.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._log, text=True)
        )
        self.callback(self.stop)
        assert self.process.stdout
        self.address = self.process.stdout.readline().split()[-1]
        self.client = self.enter_context(self.new_client())

    def new_client(self) -> Any:
        # With no connection kept, none can be reused just as the server drops it.
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.Client(
            base_url=self.address,
            timeout=_PATIENCE_SECONDS,
            limits=limits,
            trust_env=False,
            verify=False,
        )

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        status = self.process.wait(_PATIENCE_SECONDS)
        self._log.seek(0)
        self.ending = status, self._log.read().replace(_GREETING, "")

    def answer(self, route: str, /, **body: object) -> Any:
        response = self.client.post(f"/api/{route}", json=body)
        assert response.status_code == httpx.codes.OK, response.text
        return response.json()

    def refusal(self, route: str, /, **body: object) -> str:
        response = self.client.post(f"/api/{route}", json=body)
        assert response.is_client_error, response.text[:200]
        return str(response.json()["error"]["message"])

    @contextmanager
    def reports(self, route: str, /, **body: object) -> Iterator[Iterator[Any]]:
        """Leaving the block drops the connection."""
        accept = {"Accept": "application/x-ndjson"}
        with self.client.stream("POST", f"/api/{route}", json=body, headers=accept) as response:
            yield map(json.loads, response.iter_lines())

    def jobs(self) -> int:
        status = self.client.get("/api/status").json()
        return int(status["long_jobs"] + status["short_jobs"])

    def family(self) -> list[Any]:
        """The server's process, and all that descend from it."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def megabytes(self) -> float:
        """Of the whole family, with each shared page counted once."""
        total = 0
        for process in self.family():
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
        return total / 2**20


def wait_until(has_happened: Callable[[], object], seconds: float = _PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not has_happened():
        if time.monotonic() > deadline:
            raise TimeoutError(f"it has not happened in {seconds} seconds")
        time.sleep(0.05)
