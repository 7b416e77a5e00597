"""What `redouble join` and `redouble match` share in reading their options."""

import argparse
import re

from redouble.cli.options.parser import (
    Group,
    number_or_nan,
    seconds,
    whole_number,
)

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 2000
_LONGEST_PAUSE = 10
_port = whole_number(0, 65535)


def address(text: str) -> tuple[str, int]:
    """HOST:PORT, or either alone. An IPv6 address stands in brackets."""
    if text.isdigit():
        return LOOPBACK, _port(text)
    found = re.fullmatch(r"(?:\[([\w:.%]+)\]|([\w.-]*))(?::(\d+))?", text)
    if not text or not found:
        raise argparse.ArgumentTypeError(
            f"'{text[:60]}' is not an address such as {LOOPBACK}:{DEFAULT_PORT} or [::1]:2000"
        )
    return found[1] or found[2] or LOOPBACK, _port(found[3]) if found[3] else DEFAULT_PORT


def _pause(text: str) -> float:
    if not 0 <= (value := number_or_nan(text)) <= _LONGEST_PAUSE:
        raise argparse.ArgumentTypeError(
            f"'{text[:40]}' is not a number of seconds from 0 to {_LONGEST_PAUSE}"
        )
    return value


def add_protocol_options(group: Group, timeout: int, pause: float) -> None:
    """The defaults are only named, so that an option which was not given can be told."""
    add = group.add_argument
    add(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help=f"the longest wait for a connection or a message (default: {timeout})",
    )
    add(
        "--pause",
        type=_pause,
        metavar="SECONDS",
        help=f"between two messages in a row, for programs that need it (default: {pause})",
    )
    add("--no-alerts", action="store_true", help="send calls without alerts")
    add("--trace", action="store_true", help="show every message on standard error")
