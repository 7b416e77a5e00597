"""The options that `deal`, `dealer` and `odds` share: a script, an auction to fit, and the run."""

import argparse
import re
from collections.abc import Collection

from redouble.cli.options.parser import OptionParser, add_number
from redouble.cli.options.system import (
    add_board_options,
    add_calls_option,
    add_system_options,
    systems_for,
)
from redouble.services.scripts import (
    DEFAULT_EFFORT,
    AuctionCondition,
)

_COMPANIONS = ("dealer", "vul", "system", "ns_system", "ew_system")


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


def with_text_attached(arguments: list[str], flags: Collection[str]) -> list[str]:
    """So that those flags' text may start with a minus sign."""
    words = iter(arguments)
    return [f"{w}={text}" if w in flags and (text := next(words, "")) else w for w in words]


def add_run_options(parser: OptionParser) -> None:
    parser.add_threads()
    parser.add_argument("--explain", action="store_true", help="also print the plan and the odds")
    add_parameter_option(parser)
    add_effort_option(parser, "give up past this many tries a deal")


def add_effort_option(parser: OptionParser, summary: str) -> None:
    summary += f" (default: {DEFAULT_EFFORT:,})"
    add_number(parser, "--effort", summary, 1, default=DEFAULT_EFFORT, metavar="TRIES")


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


def add_auction_options(parser: OptionParser, summary: str) -> None:
    add_calls_option(parser, summary)
    add_board_options(parser, "the script's")
    add_system_options(parser)


def check_auction_options(parser: OptionParser, options: argparse.Namespace) -> None:
    if options.auction is None:
        for name in _COMPANIONS:
            if getattr(options, name) is not None:
                parser.error(f"--{name.replace('_', '-')} goes with --auction")
    elif len(options.auction) > 1:
        parser.error("give --auction once")
    elif not options.auction[0]:
        parser.error('--auction needs some calls, such as "1NT P 3NT"')


def chosen_auction(options: argparse.Namespace) -> AuctionCondition | None:
    if not options.auction:
        return None
    return AuctionCondition(options.auction[0], systems_for(options), options.dealer, options.vul)
