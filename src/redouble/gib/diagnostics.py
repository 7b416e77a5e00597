"""`gib -a`: the bidding rules in force at one turn, and which of them a hand meets."""

from typing import NamedTuple

from redouble.bridge.wording import counted
from redouble.gib.switches import Switches
from redouble.robot.bidding.system import BoundRule
from redouble.robot.bidding.turns import AuctionState


class Diagnostics(NamedTuple):
    """For auctions of `length` calls. A rule's id is its `line` in its file."""

    length: int
    line: int = 0

    @classmethod
    def of(cls, switches: Switches) -> "Diagnostics | None":
        return cls(*switches.whole_numbers("a")) if "a" in switches else None

    def report(self, turn: AuctionState, hand: int | None) -> str:
        lines = [f"Rules for {turn.seat.label} after {counted(len(turn.calls), 'call')}, by rank:"]
        is_found = False
        for option in turn.menu.options:
            fit = "" if hand is None else "fits  " if _meets(turn, option, hand) else "fails "
            lines.append(f"  {fit}{option.call:4}{option.rule.place}  {option.meaning}")
            if option.rule.source.line_of(option.rule.span.start) == self.line:
                lines += [f"      {detail}" for detail in _details(turn, option, hand)]
                is_found = True
        if self.line and not is_found:
            lines.append(f"No rule on line {self.line} is in force here.")
        return "\n".join(lines)


def _meets(turn: AuctionState, option: BoundRule, hand: int) -> bool:
    return turn.menu.situation.first_true([option.node], hand) == 0


def _details(turn: AuctionState, option: BoundRule, hand: int | None) -> list[str]:
    rule = option.rule
    condition = rule.condition.source.quote(rule.condition.span) if rule.condition else "none"
    details = [f"priority: {rule.priority}", f"condition: {condition}"]
    if hand is None:
        return details
    chosen = turn.choose(hand).option
    if chosen is option:
        return [*details, "outcome: it gives the book's call"]
    if chosen and _meets(turn, option, hand):
        return [*details, f"outcome: {chosen.call} at {chosen.rule.place} outranks it"]
    return [*details, "outcome: the hand does not meet its condition, or its heading's"]
