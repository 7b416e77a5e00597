"""Checks a system for errors, rules that never fire, and forcing auctions with no call."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from redouble.bridge.hands import Hand
from redouble.bridge.wording import counted
from redouble.languages.source import ScriptError
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.check.search import Gap, RuleTrials, searched_coverage
from redouble.robot.bidding.rule_files.names import SystemName
from redouble.robot.bidding.rule_files.reader import MAX_ERRORS, read_rule_file
from redouble.robot.bidding.rule_files.rules import Rule, RuleFile
from redouble.robot.bidding.rule_files.validation import Validation
from redouble.robot.bidding.system import BoundRule, system_of

_MOST_RIVALS_NAMED = 3


class Finding(NamedTuple):
    """A fault in a system. One with an error does not load."""

    is_error: bool
    report: str


def check_system(name: SystemName) -> list[Finding]:
    """Raises InputError if the file cannot be opened."""
    errors: list[ScriptError] = []
    try:
        file = read_rule_file(name, errors)
    except ScriptError as error:
        return [Finding(True, each.report()) for each in (*errors, error)]
    validation = Validation(file)
    errors += islice(validation.syntax_errors(), MAX_ERRORS)
    can_bid = not errors
    if can_bid:
        errors += islice(validation.errors_of_sense(), MAX_ERRORS)
    findings = [Finding(True, error.report()) for error in errors]
    findings += [Finding(False, warning) for warning in validation.warnings()]
    if can_bid:
        findings += [Finding(False, report) for report in _searched(file, validation)]
    return list(dict.fromkeys(findings))


def _searched(file: RuleFile, validation: Validation) -> Iterator[str]:
    rules = [rule for block in validation.blocks for rule in block.rules]
    watched = [r for r in rules if not (r.assumed or r.is_removal or r in validation.faulty)]
    changed = {*rules, *validation.redefined()}
    blocks = [b for each in file.chain for b in each.blocks if not changed.isdisjoint(b.rules)]
    coverage = searched_coverage(system_of(file), blocks, watched, changed)
    depths = {source: each.layer for each in file.chain for source in each.sources}
    for rule, trials in coverage.unfired.items():
        rivals = [*trials.beaten, *(bound.rule for bound in trials.barred if bound)]
        is_overridden = any(depths[rival.source] < depths[rule.source] for rival in rivals)
        if not is_overridden:
            yield rule.source.warning(rule.span, *_why_unfired(trials))
    places = {rule: place for place, rule in enumerate(rules)}
    for rule in sorted(coverage.gaps, key=lambda rule: places.get(rule, len(places))):
        yield _gap_report(rule, coverage.gaps[rule])


def _why_unfired(trials: RuleTrials) -> tuple[str, str]:
    """A message and a hint."""
    searched = f"Searched in {counted(trials.states, 'auction')}"
    if trials.beaten:
        rivals = [rule.place for rule, _ in trials.beaten.most_common(_MOST_RIVALS_NAMED)]
        message = f"every hand found for this rule goes to the rule at {' or '.join(rivals)}"
        return message, f"{searched}. Raise its priority, or narrow what outranks it."
    if trials.usable:
        message = "no hand was found that meets this condition and fits the bidder's earlier calls"
        return message, f"{searched}, such as: {_auction_text(trials.usable[0][0])}"
    if trials.barred:
        return _why_barred(*next(iter(trials.barred.items())), searched)
    if trials.states:
        message = "no auction was found in which this call is legal and its condition can hold"
        return message, f"{searched} of its pattern."
    return "no auction was found that fits this rule's pattern", ""


def _why_barred(rival: BoundRule | None, bound: BoundRule, searched: str) -> tuple[str, str]:
    if rival is None:
        return "this pass was found only in forcing auctions, where it is not used", f"{searched}."
    message = f"in every auction found, the rule at {rival.rule.place} hides this one"
    if rival.layer != bound.layer:
        return message, f"{searched}. That rule is in an earlier layer, so it alone gives the call."
    flags = "'artificial', 'as' and 'agrees'"
    return message, f"{searched}. Rules for one call must have the same {flags}."


def _gap_report(rule: Rule, gap: Gap) -> str:
    message = f"after {_auction_text(gap.state)}, some hands may not pass and have no rule"
    hint = f"{Hand(gap.hand)} falls back on {gap.state.choose(gap.hand).call}."
    return rule.source.warning(rule.span, message, hint)


def _auction_text(state: AuctionState) -> str:
    """As in a pattern."""
    count = len(state.calls)
    words = [f"({c})" if (count - place) % 2 else c for place, c in enumerate(state.calls)]
    text = " ".join(words) or "the dealer's first call"
    vulnerable = state.vulnerability.includes
    sides = [("we", vulnerable(state.seat)), ("they", vulnerable(state.seat.after()))]
    named = " and ".join(side for side, is_vulnerable in sides if is_vulnerable)
    return f"{text} when {named} are vulnerable" if named else text
