"""One TCP connection, as lines of text that are bounded in length and in waiting time."""

import math
import re
import socket
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.bridge.errors import RedoubleError

LONGEST_LINE = 4096
POLL_SECONDS = 0.1
_PARTING_SECONDS = 0.2
_ASCII_FOR = str.maketrans(SUIT_SYMBOLS + "\u2013\u2014\u2018\u2019", "SHDC--''")


class Link(NamedTuple):
    """Where a table listens, and how this end speaks to the other. Port 0 is any that is free.

    `timeout` is the longest wait for a connection or a message, in seconds. `pause` parts two
    messages in a row, since some programs take all that has arrived for one, and lose the second.
    `tell` hears who is seated and the like, and `trace` every message.
    """

    host: str
    port: int
    timeout: float
    pause: float
    alerts: bool
    tell: Callable[[str], None]
    trace: Callable[[str], None] | None = None
    while_waiting: Callable[[], None] = lambda: None


class ProtocolError(RedoubleError):
    """What the other end did wrong, worded to follow its name. `reply` is the protocol's own
    answer to that, if it has one."""

    def __init__(self, cause: str, reply: str = "") -> None:
        super().__init__(cause)
        self.reply = reply


def unexpected(text: str, wanted: str) -> ProtocolError:
    return ProtocolError(f"sent {quoted(text)} instead of {wanted}")


def quoted(text: str) -> str:
    return f"'{text[:200]}...'" if len(text) > 200 else f"'{text}'"


def in_ascii(text: str) -> str:
    """The protocol allows no other characters."""
    letters = unicodedata.normalize("NFKD", text.translate(_ASCII_FOR))
    return re.sub("[^ -~]", "?", "".join(c for c in letters if not unicodedata.combining(c)))


def address_text(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class Connection:
    """Sends and receives one line at a time. `name` stands for the other end in the trace."""

    def __init__(self, connection: socket.socket, name: str, link: Link) -> None:
        self.socket, self.name, self._link = connection, name, link
        self._unread, self._quiet_until = b"", -math.inf
        # Or a short line that follows another would wait for the first to be acknowledged.
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, text: str) -> None:
        """If the other end has gone, the next `receive` says so, after its last words."""
        text = in_ascii(text)
        if (seconds := self._quiet_until - time.monotonic()) > 0:
            time.sleep(seconds)
        if self._link.trace:
            self._link.trace(f"to {self.name}: {text}")
        with suppress(OSError):
            self.socket.settimeout(self._link.timeout)
            self.socket.sendall(f"{text}\r\n".encode())
        self._quiet_until = time.monotonic() + self._link.pause

    def receive(self, wanted: str, is_idle: Callable[[str], object] = lambda _: False) -> str:
        """The next line that is not idle talk. `wanted` names it in an error."""
        deadline = time.monotonic() + self._link.timeout
        while (text := self.take()) is None or is_idle(text):
            self._link.while_waiting()
            if time.monotonic() > deadline:
                raise ProtocolError(f"did not send {wanted} within {self._link.timeout:g} seconds")
            if text is None and not self.fill(POLL_SECONDS):
                raise ProtocolError(f"closed the connection instead of sending {wanted}")
        return text

    def fill(self, seconds: float) -> bool:
        """Takes in what arrives. Says whether the connection is still open."""
        if len(self._unread) > LONGEST_LINE:
            raise ProtocolError(f"sent more than {LONGEST_LINE:,} characters at once")
        try:
            self.socket.settimeout(seconds)
            data = self.socket.recv(LONGEST_LINE + 1 - len(self._unread))
        except TimeoutError:
            return True
        except OSError:
            return False
        if not data and self._unread[-1:] not in b"\r\n":
            # The last words before closing may lack their line's end.
            data = b"\n"
        self._unread += data
        return bool(data)

    def take(self) -> str | None:
        """The next line that has arrived whole and is not blank, with single spaces."""
        while end := re.search(b"[\r\n]", self._unread):
            data, self._unread = self._unread[: end.start()], self._unread[end.end() :]
            decoded = data.decode("utf-8-sig", "replace")
            if text := " ".join("".join(c if c.isprintable() else " " for c in decoded).split()):
                if self._link.trace:
                    self._link.trace(f"from {self.name}: {text}")
                self._quiet_until = -math.inf
                return text
        if len(self._unread) > LONGEST_LINE:
            raise ProtocolError(f"sent a line of more than {LONGEST_LINE:,} characters")
        return None

    def close(self) -> None:
        # Closing on unread input resets the connection, which can destroy our last line.
        deadline = time.monotonic() + _PARTING_SECONDS
        with self.socket, suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
            self.socket.settimeout(_PARTING_SECONDS)
            while self.socket.recv(LONGEST_LINE) and time.monotonic() < deadline:
                pass
