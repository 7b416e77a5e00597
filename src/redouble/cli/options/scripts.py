"""What `deal`, `dealer` and `odds` share: reading a script, and the options for running one."""

import argparse
import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.formats.input_files import claim_file_to_read
from redouble.formats.text import Decoded, decode
from redouble.generator.run import DEFAULT_EFFORT
from redouble.languages.dealer.limits import MAX_SCRIPT_BYTES
from redouble.languages.dealer.parser import parse_script, too_long
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText
from redouble.services import scripts as service

STANDARD_INPUT = "<stdin>"


def add_script_options(parser: OptionParser) -> None:
    add = parser.add_argument
    add("script", nargs="?", metavar="SCRIPT", help="a script file, or - for standard input")
    add_text_option(parser)


def add_text_option(parser: OptionParser) -> None:
    add = parser.add_argument
    add("-e", dest="text", action=ConditionText, metavar="TEXT", help="the script itself")


class ConditionText(argparse.Action):
    """A second one would silently replace the first."""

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
    return service.option_text("-e", text or "") if path is None else service.read_script(path)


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


def read_script(path: str | None) -> tuple[str, Decoded]:
    """The name for messages, and the text. `-` or None is standard input."""
    claim_file_to_read("-" if path is None else path)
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


def named_text(path: str | None, text: str | None) -> tuple[str, str]:
    """Of a script file, or else of the script after -e."""
    if path is None:
        return "<-e>", option_text("-e", text or "")
    name, decoded = read_script(path)
    return name, decoded.text


def option_text(flag: str, text: str) -> str:
    return decode(text.encode(errors="surrogateescape"), flag).text


def parse(name: str, text: str, parameters: Mapping[str, str], later_text: str = "") -> Script:
    script = parse_script(ScriptText(name, text), parameters)
    show_warnings(script)
    warn_of_unused(parameters, text + later_text)
    return script


def warn_of_unused(parameters: Mapping[str, str], text: str) -> None:
    for digit, value in parameters.items():
        if f"${digit}" not in text:
            tell(f"warning: the script has no ${digit}, so its value '{value}' is not used")


def show_warnings(script: Script) -> None:
    for text in script.texts:
        # The kinds of a mix may each find the same fault in the script that they share.
        for warning in dict.fromkeys(text.source.warnings):
            tell(warning)
        text.source.warnings.clear()
