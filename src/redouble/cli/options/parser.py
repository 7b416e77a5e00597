"""What the commands share in reading their options. It imports nothing slow."""

import argparse
import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.parallel.executor import LOCAL, Executor, available_cores, open_executor

_Value = TypeVar("_Value")
# A parser, or a group of its options.
Group = argparse._ActionsContainer

MAX_THREADS = 1024
_LONGEST_SECONDS = 10**6
# With the exponent's zeros, this stays within what Python will convert to text.
_MAX_DIGITS = 3_000


class OptionParser(argparse.ArgumentParser):
    """A command's options. A mistake in them is an InputError."""

    def __init__(self, command: str, description: str, **more: Any) -> None:
        """A description of several lines is shown as it is written."""
        if "\n" in description:
            more["formatter_class"] = argparse.RawDescriptionHelpFormatter
        super().__init__(f"redouble {command}", description=description, allow_abbrev=False, **more)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n'{self.prog} --help' lists the options.")

    def take_one(self, options: argparse.Namespace, name: str, advice: str = "") -> None:
        """Puts the one value of an option, or None, in place of the list that was gathered."""
        first, *more = getattr(options, name) or [None]
        if more:
            self.error(f"give --{name} once{advice}")
        setattr(options, name, first)

    def add_outputs(self, help: str, metavar: str = "FILE") -> None:
        """`-o`, which may be repeated. `outputs` is the list of names."""
        self.add_argument(
            "-o", dest="outputs", action="append", default=[], metavar=metavar, help=help
        )

    def add_threads(self) -> None:
        help = "use N threads (default: every core)"
        add_number(self, "--threads", help, 1, MAX_THREADS, default=available_cores())

    def add_cluster(self) -> None:
        self.add_argument(
            "--cluster",
            metavar="ADDRESS",
            help="work on the Dask cluster whose scheduler is at ADDRESS, such as tcp://host:8786; "
            f"'{LOCAL}' starts one here, with a worker for each of --threads",
        )

    def add_skip_bad(self) -> None:
        help = "report and count the file's damaged boards, and go on"
        self.add_argument(
            "--skip-bad", action="store_const", const=Skipper(), dest="skipper", help=help
        )

    def add_resume(self) -> None:
        help = "carry on with the same command's unfinished run, which was writing to -o FILE"
        self.add_argument("--resume", action="store_true", help=help)

    def add_trust_tables(self) -> None:
        help = "use the double-dummy tables that the input stores, instead of solving"
        self.add_argument("--trust-tables", action="store_true", help=help)


def add_number(
    group: Group, flag: str, help: str, low: int | None, high: int | None = None, **more: Any
) -> None:
    more.setdefault("metavar", "N")
    group.add_argument(flag, type=whole_number(low, high), help=help, **more)


def add_choice(
    group: Group, flag: str, help: str, choices: Iterable[str], default: str | None = None
) -> None:
    """The choice may be given in capitals too."""
    group.add_argument(flag, type=str.lower, choices=choices, default=default, help=help)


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


thread_count = whole_number(1, MAX_THREADS)


class Skipper:
    """Reports and counts the damaged boards, with --skip-bad."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: InputError) -> None:
        self.count += 1
        tell(f"warning: {error}; the board is skipped")

    def tell_count(self) -> None:
        if self.count:
            tell(f"{counted(self.count, 'bad board')} skipped.")


def executor_for(options: argparse.Namespace) -> Executor:
    """Reads `threads`, and `cluster` if the command has it."""
    return open_executor(options.threads, getattr(options, "cluster", None), tell=tell)
