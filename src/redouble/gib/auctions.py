"""`gib -b`, `-X` and `-a`: describes auctions, checks the systems, and lists the rules in force."""

from dataclasses import replace
from typing import NamedTuple

from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.formats.gib.auctions import Descriptions, joined_calls
from redouble.formats.text import FileLine
from redouble.gib.console import CommandInput, tell
from redouble.gib.switches import Switches
from redouble.reports.bid import explanation_text, findings_text
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.services.bid import check_systems, explain_auction, load_systems

_HINT = "Enter the calls from the dealer, and then ? or =."


def check_rules(switches: Switches) -> None:
    has_errors = False
    for name, findings in check_systems(switches.system_names):
        print(findings_text(name, findings), flush=True)
        has_errors |= any(finding.is_error for finding in findings)
    if has_errors:
        raise InputError("the bidding rules have errors")


def describe_auctions(switches: Switches, console: CommandInput, *, prompt_follows: bool) -> None:
    """The console gives just one auction if the next argument line is to come from it."""
    systems = load_systems(*switches.system_names, warn=tell)
    descriptions, listing = descriptions_for(switches), RuleListing.of(switches)
    source = console.or_file(switches.file)
    if source.is_terminal:
        tell(_HINT)
    sequence = _sequence(source)
    if sequence is None:
        raise InputError(f"{source.name} has no auction to describe")
    while sequence:
        with sequence.blamed():
            auction = Auction(Seat.NORTH, joined_calls(sequence.text))
        calls, vulnerability = auction.calls, Vulnerability.NONE
        if listing and listing.length <= len(calls):
            print(
                listing.text(systems.state(auction.dealer, vulnerability, calls[: listing.length]))
            )
        explained = [
            replace(each, meaning=descriptions.of(calls[:count]) or each.meaning)
            for count, each in enumerate(explain_auction(systems, auction, vulnerability), 1)
        ]
        print(explanation_text(explained), end="\n\n", flush=True)
        sequence = None if source is console and prompt_follows else _sequence(source)


def descriptions_for(switches: Switches) -> Descriptions:
    return Descriptions.read(switches.values["Y"][0]) if "Y" in switches else Descriptions({})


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


class RuleListing(NamedTuple):
    """What -a asks for: the rules in force after `length` calls, and which of them a hand meets.
    The rule on that `line` of its file is given in detail."""

    length: int
    line: int = 0

    @classmethod
    def of(cls, switches: Switches) -> "RuleListing | None":
        return cls(*switches.whole_numbers("a")) if "a" in switches else None

    def text(self, state: AuctionState, hand: int | None = None) -> str:
        lines = [
            f"Rules for {state.seat.label} after {counted(len(state.calls), 'call')}, by rank:"
        ]
        is_found = False
        for bound in state.rules.ranked:
            fit = "" if hand is None else "fits  " if _meets(state, bound, hand) else "fails "
            lines.append(f"  {fit}{bound.call:4}{bound.rule.place}  {bound.meaning}")
            if bound.rule.source.line_of(bound.rule.span.start) == self.line:
                lines += [f"      {detail}" for detail in _details(state, bound, hand)]
                is_found = True
        if self.line and not is_found:
            lines.append(f"No rule on line {self.line} is in force here.")
        return "\n".join(lines)


def _meets(state: AuctionState, bound: BoundRule, hand: int) -> bool:
    return state.rules.situation.first_true([bound.node], hand) == 0


def _details(state: AuctionState, bound: BoundRule, hand: int | None) -> list[str]:
    rule = bound.rule
    condition = rule.condition.source.quote(rule.condition.span) if rule.condition else "none"
    details = [f"priority: {rule.priority}", f"condition: {condition}"]
    if hand is None:
        return details
    chosen = state.choose(hand).rule
    if chosen is bound:
        return [*details, "outcome: it gives the book's call"]
    if chosen and _meets(state, bound, hand):
        return [*details, f"outcome: {chosen.call} at {chosen.rule.place} outranks it"]
    return [*details, "outcome: the hand does not meet its condition, or its heading's"]
