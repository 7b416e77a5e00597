"""The options that `deal`, `dealer` and `odds` share, for giving a script and running it."""

import argparse
import re
from collections.abc import Collection

from redouble.cli.options.parser import OptionParser, whole_number
from redouble.services.scripts import DEFAULT_EFFORT, ScriptText, option_text, read_script


def add_script_options(parser: OptionParser) -> None:
    add = parser.add_argument
    add("script", nargs="?", metavar="SCRIPT", help="a script file, or - for standard input")
    add_text_option(parser)


def add_text_option(parser: OptionParser) -> None:
    add = parser.add_argument
    add("-e", dest="text", action=ConditionText, metavar="TEXT", help="the script itself")


class ConditionText(argparse.Action):
    """An option that takes a condition. It refuses a second, which would replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        text: object,
        flag: str | None = None,
    ) -> None:
        if getattr(options, self.dest) is not None:
            parser.error(f"give {flag} once, and join its conditions with 'and'")
        setattr(options, self.dest, text)


def chosen_script(path: str | None, text: str | None) -> ScriptText:
    """A script file, or else the script after -e."""
    return option_text("-e", text or "") if path is None else read_script(path)


def with_text_attached(arguments: list[str], flags: Collection[str]) -> list[str]:
    """So that those flags' text may start with a minus sign."""
    words = iter(arguments)
    return [f"{w}={text}" if w in flags and (text := next(words, "")) else w for w in words]


def add_run_options(parser: OptionParser) -> None:
    parser.add_threads()
    parser.add_argument("--explain", action="store_true", help="also print the plan and the odds")
    add_parameter_option(parser)
    parser.add_argument(
        "--effort",
        type=whole_number(1),
        default=DEFAULT_EFFORT,
        metavar="TRIES",
        help=f"give up past this many tries a deal (default: {DEFAULT_EFFORT:,})",
    )


def add_parameter_option(parser: OptionParser) -> None:
    parser.add_argument(
        "--param",
        type=_parameter,
        action="append",
        default=[],
        metavar="N=TEXT",
        help="put TEXT where the script has $N",
    )


def _parameter(text: str) -> tuple[str, str]:
    if not re.match(r"\$?[0-9]=", text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a digit, '=' and a value, such as 1=west"
        )
    name, _, value = text.partition("=")
    return name[-1], value
