"""`gib -b` and `gib -X`: describes auctions, and checks the systems."""

from dataclasses import replace

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.cli.commands.bid import check_systems
from redouble.cli.messages import tell
from redouble.cli.options.system import table_of
from redouble.formats.gib.auctions import Descriptions, joined_calls
from redouble.formats.text import FileLine
from redouble.gib.console import CommandInput
from redouble.gib.diagnostics import Diagnostics
from redouble.gib.switches import Switches
from redouble.reports.bid import explanation_text
from redouble.robot.bidding.explanation import explain

_HINT = "Enter the calls from the dealer, and then ? or =."


def check(switches: Switches) -> None:
    if not check_systems(system_paths(switches)):
        raise InputError("the bidding rules have errors")


def describe_auctions(switches: Switches, console: CommandInput, *, prompt_follows: bool) -> None:
    """The console gives just one auction if the next argument line is to come from it."""
    table = table_of(*system_paths(switches))
    descriptions, diagnostics = descriptions_for(switches), Diagnostics.of(switches)
    source = console if switches.file in (None, "-") else CommandInput(switches.file or "")
    if source.is_terminal:
        tell(_HINT)
    sequence = _sequence(source)
    if sequence is None:
        raise InputError(f"{source.name} has no auction to describe")
    while sequence:
        with sequence.blamed():
            turn = table.turn(Seat.NORTH, Vulnerability.NONE, joined_calls(sequence.text))
        if diagnostics and diagnostics.length <= len(turn.calls):
            start = table.turn(turn.dealer, turn.vulnerability, turn.calls[: diagnostics.length])
            print(diagnostics.report(start, None))
        explained = [
            replace(each, meaning=descriptions.of(turn.calls[:count]) or each.meaning)
            for count, each in enumerate(explain(turn), 1)
        ]
        print(explanation_text(explained), end="\n\n", flush=True)
        sequence = None if source is console and prompt_follows else _sequence(source)


def descriptions_for(switches: Switches) -> Descriptions:
    return Descriptions.read(switches.values["Y"][0]) if "Y" in switches else Descriptions({})


def system_paths(switches: Switches) -> tuple[str | None, str | None]:
    if "G" in switches:
        north_south, east_west = switches.values["G"]
        return north_south, east_west
    return ("sys.ns", "sys.ew") if "F" in switches else (None, None)


def _sequence(source: CommandInput) -> FileLine | None:
    """The lines up to one that ends with ? or =, as one and without that mark."""
    lines: list[FileLine] = []
    while source.peek() and (line := source.line()):
        lines.append(line)
        if line.text.rstrip().endswith(("?", "=")):
            return lines[0]._replace(text=" ".join(each.text for each in lines).rstrip()[:-1])
    if lines:
        raise lines[-1].error("the auction must end with ? or =")
    return None
