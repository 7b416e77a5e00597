"""What the commands share in reading their options. It imports nothing slow."""

import argparse
import math
import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from redouble.bridge.errors import InputError
from redouble.parallel.executor import available_cores

_Value = TypeVar("_Value")

_MAX_THREADS = 1024
_LONGEST_SECONDS = 10**6
# With the exponent's zeros, this stays within what Python will convert to text.
_MAX_DIGITS = 3_000


class OptionParser(argparse.ArgumentParser):
    """A command's options. A mistake in them is an InputError."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n'{self.prog} --help' lists the options.")

    def add_outputs(self, help: str, metavar: str = "FILE") -> None:
        """`-o`, which may be repeated. `outputs` is the list of names."""
        self.add_argument(
            "-o", dest="outputs", action="append", default=[], metavar=metavar, help=help
        )

    def add_threads(self) -> None:
        self.add_argument(
            "--threads",
            type=thread_count,
            default=available_cores(),
            metavar="N",
            help="use N threads (default: every core)",
        )


def read_by(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """A reader of an option by `parse`, whose errors then name the option."""

    def read(text: str) -> _Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def whole_number(low: int | None, high: int | None = None) -> Callable[[str], int]:
    """A reader of options such as 1000000, 1,000,000 and 1e6."""

    def read(text: str) -> int:
        match = re.fullmatch(r"([-+]?(?:\d+|\d{1,3}(?:[,_]\d{3})+))(?:[eE]\+?(\d{1,3}))?", text)
        if not match or len(text) > _MAX_DIGITS:
            raise argparse.ArgumentTypeError(f"'{text[:40]}' is not a whole number")
        value: int = int(match[1].replace(",", "")) * 10 ** int(match[2] or 0)
        if low is not None and value < low:
            raise argparse.ArgumentTypeError(f"must be at least {low}")
        if high is not None and value > high:
            raise argparse.ArgumentTypeError(f"must be at most {high}")
        return value

    return read


def seconds(text: str) -> float:
    if not 0 < (value := number_or_nan(text)) <= _LONGEST_SECONDS:
        raise argparse.ArgumentTypeError(
            f"'{text[:40]}' is not a number of seconds above 0 and up to {_LONGEST_SECONDS:,}"
        )
    return value


def number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


thread_count = whole_number(1, _MAX_THREADS)
