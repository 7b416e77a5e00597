"""What `deal` and `dealer` share: reading a script, and the options for running one."""

import argparse
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NoReturn

from redouble.bridge.errors import InputError
from redouble.dealing.seeds import fresh_seed
from redouble.formats.text import Decoded, decode
from redouble.languages.dealer.limits import MAX_DIGITS, MAX_SCRIPT_BYTES
from redouble.languages.dealer.parser import parse_script, too_long
from redouble.languages.dealer.script import Script
from redouble.languages.dealer.source import Source
from redouble.simulation.runs import DEFAULT_EFFORT
from redouble.simulation.workers import available_cores

STANDARD_INPUT = "<stdin>"
MAX_THREADS = 1024


class Options(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n'{self.prog} --help' lists the options.")

    def add_run_options(self) -> None:
        self.add_argument(
            "--threads",
            type=whole_number(1, MAX_THREADS),
            default=available_cores(),
            metavar="N",
            help="use N threads (default: every core)",
        )
        self.add_argument("--explain", action="store_true", help="also print the plan and the odds")
        self.add_argument(
            "--param",
            type=_parameter,
            action="append",
            default=[],
            metavar="N=TEXT",
            help="put TEXT where the script has $N",
        )
        self.add_argument(
            "--effort",
            type=whole_number(1),
            default=DEFAULT_EFFORT,
            metavar="TRIES",
            help=f"give up past this many tries a deal (default: {DEFAULT_EFFORT:,})",
        )


def whole_number(low: int | None, high: int | None = None) -> Callable[[str], int]:
    """A reader of options such as 1000000, 1,000,000 and 1e6."""

    def read(text: str) -> int:
        match = re.fullmatch(r"([-+]?(?:\d+|\d{1,3}(?:[,_]\d{3})+))(?:[eE]\+?(\d{1,3}))?", text)
        if not match or len(text) > MAX_DIGITS - 1000:
            raise argparse.ArgumentTypeError(f"'{text[:40]}' is not a whole number")
        value: int = int(match[1].replace(",", "")) * 10 ** int(match[2] or 0)
        if low is not None and value < low:
            raise argparse.ArgumentTypeError(f"must be at least {low}")
        if high is not None and value > high:
            raise argparse.ArgumentTypeError(f"must be at most {high}")
        return value

    return read


def _parameter(text: str) -> tuple[str, str]:
    if not re.match(r"\$?[0-9]=", text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a digit, '=' and a value, such as 1=west"
        )
    name, _, value = text.partition("=")
    return name[-1], value


def read_script(path: str | None) -> tuple[str, Decoded]:
    """The name for messages, and the text. `-` or None is standard input."""
    if path is None or path == "-":
        if sys.stdin is None:
            raise InputError("there is no script: standard input is closed")
        name, data = STANDARD_INPUT, sys.stdin.buffer.read(MAX_SCRIPT_BYTES + 1)
    else:
        try:
            with Path(path).open("rb") as file:
                name, data = path, file.read(MAX_SCRIPT_BYTES + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_SCRIPT_BYTES:
        raise too_long(name)
    return name, decode(data, name)


def parse(name: str, text: str, parameters: Mapping[str, str]) -> Script:
    script = parse_script(Source(name, text), parameters)
    show_warnings(script)
    for digit, value in parameters.items():
        if f"${digit}" not in text:
            tell(f"warning: the script has no ${digit}, so its value '{value}' is not used")
    return script


def choose_seed(given: int | None, script: Script) -> int:
    return next(seed for seed in (given, script.seed, fresh_seed()) if seed is not None)


def show_warnings(script: Script) -> None:
    for warning in script.source.warnings:
        tell(warning)
    script.source.warnings.clear()


def tell(message: str) -> None:
    """After any results so far, so that a terminal shows them in order."""
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
