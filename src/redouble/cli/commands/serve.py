"""`redouble serve`: the web app."""

import argparse
import re
import threading
import webbrowser

from redouble.cli.messages import tell
from redouble.cli.options.parser import (
    OptionParser,
    add_number,
)

# Fixed, because a browser keeps set-ups by address, and shared links name it.
DEFAULT_PORT = 8752


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = OptionParser("serve", "Start the web app, and open it in the browser.")
    add = parser.add_argument
    port = f"the port, or 0 for any that is free (default: {DEFAULT_PORT})"
    add_number(parser, "--port", port, 0, 65535, default=DEFAULT_PORT, metavar="P")
    add(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen. With 0.0.0.0, other devices on the network can use it "
        "(default: 127.0.0.1, this computer alone)",
    )
    add(
        "--allow-host",
        type=_host_name,
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this host name; may be repeated",
    )
    add("--no-browser", action="store_true", help="do not open the browser")
    return parser.parse_args(arguments)


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"'{text[:40]}' is not a bare name, such as club.local")
    return text


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    from redouble.web import server

    with server.listen(options.host, options.port) as listener:
        address = server.address_of(listener)
        if server.is_shared(listener):
            tell("warning: anyone who can reach this computer can use the app, with no password")

        def announce() -> None:
            print(f"Redouble is at {address}", flush=True)
            tell("Leave this window open. Ctrl-C stops it.")
            if not options.no_browser:
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        server.serve(listener, [options.host, *options.allow_host], announce)
    return 0
