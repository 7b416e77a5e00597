"""Finds the user's calls that the bundled answers do not suit, and that have none of their own."""

from functools import partial
from typing import NamedTuple

from redouble.bridge.auctions import PASS
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.patterns import names_in
from redouble.robot.bidding.rule_files.rules import BundledText, RuleBlock
from redouble.robot.bidding.system import System

_HANDS = 128


class Unanswered(NamedTuple):
    """Partner's turn after a call. With a `hand`, only a general rule answers for that hand.
    Without, no rule is written for the turn. `dropped` is a heading that no longer applies."""

    state: AuctionState
    hand: int | None
    dropped: RuleBlock | None


def unanswered(system: System, state: AuctionState, bound: BoundRule) -> Unanswered | None:
    """For the call that a rule gives at that turn, if the next opponent passes."""
    rule, situation, after = bound.rule, state.rules.situation, state.after(bound.call)
    if system.card is None or isinstance(rule.source, BundledText) or after.is_over:
        return None
    if (reply := after.after(PASS)).is_over:
        return None
    live = partial(system.live_rules, state.cursor, state.facts, situation)
    name, blindness = system.changes.appearance(bound, live, situation, after.shown(state.seat))
    blocks = [block for block, _ in reply.cursor.matches]
    elements = (element for block in blocks for each in block.patterns for element in each.elements)
    if any(name in names_in(each) for each in elements if name) and not _has_own_rule(reply):
        return None
    dropped = next((block for block in reply.cursor.dropped if not block.is_general), None)
    if not _has_own_rule(reply):
        needs_answer = (blindness and (dropped or rule.artificial)) or (rule.force and dropped)
        return Unanswered(reply, None, dropped) if needs_answer else None
    if not (rule.artificial and reply.facts.is_forced):
        return None
    for hand in reply.shown(reply.seat).first(_HANDS).tolist():
        chosen = reply.choose(hand).rule
        if chosen and chosen.is_general and isinstance(chosen.rule.source, BundledText):
            return Unanswered(reply, hand, dropped)
    return None


def _has_own_rule(state: AuctionState) -> bool:
    return any(not isinstance(each.rule.source, BundledText) for each in state.rules.ranked)
