"""Checks a system for errors, rules that never fire, and forcing auctions with no call."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from redouble.bridge.errors import InputError
from redouble.bridge.hands import Hand
from redouble.bridge.wording import counted
from redouble.languages.source import ScriptError
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.check.answers import Unanswered
from redouble.robot.bidding.check.search import Gap, RuleCoverage, RuleTrials, searched_coverage
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS, SystemName, named_card
from redouble.robot.bidding.rule_files.reader import MAX_ERRORS, read_rule_file
from redouble.robot.bidding.rule_files.rules import Rule, RuleBlock, RuleFile
from redouble.robot.bidding.rule_files.validation import Validation
from redouble.robot.bidding.system import system_of

_MOST_RIVALS_NAMED = 3


class Finding(NamedTuple):
    """A fault in a system. One with an error does not load."""

    is_error: bool
    report: str


def check_system(name: SystemName, *, switched_only: bool = False) -> list[Finding]:
    """With `switched_only`, it checks only the rules that a card changes from the system's usual
    one. Raises InputError if the file cannot be opened."""
    errors: list[ScriptError] = []
    try:
        file = read_rule_file(name, errors)
    except ScriptError as error:
        return [Finding(True, each.report()) for each in (*errors, error)]
    validation = Validation(file)
    if switched_only:
        validation.blocks = _switched_blocks(file)
    errors += islice(validation.syntax_errors(), MAX_ERRORS)
    can_bid = not errors
    if can_bid:
        errors += islice(validation.errors_of_sense(), MAX_ERRORS)
    findings = [Finding(True, error.report()) for error in errors]
    findings += [Finding(False, warning) for warning in validation.warnings()]
    if can_bid:
        findings += [Finding(False, report) for report in _searched(file, validation)]
    return list(dict.fromkeys(findings))


def _switched_blocks(file: RuleFile) -> list[RuleBlock]:
    """Those of the conventions that the card adds, and those that read what it switches."""
    if file.card is None or file.card.usual is None:
        return []
    switched = file.card.conventions.keys() ^ file.card.usual.conventions.keys()
    words = {name.replace("-", "_") for name in switched}
    definitions = file.definitions_seen(by_bundled=True).items()
    while more := {n for n, each in definitions if not words.isdisjoint(each.body.words)} - words:
        words |= more
    return [
        block
        for each in file.chain
        for block in each.blocks
        if (each.convention and each.convention.name in switched)
        or any(not words.isdisjoint(block.words_of(rule)) for rule in block.rules)
    ]


def _searched(file: RuleFile, validation: Validation) -> Iterator[str]:
    rules = [rule for block in validation.blocks for rule in block.rules]
    watched = [r for r in rules if not (r.assumed or r.is_removal or r in validation.faulty)]
    changed = {*rules, *validation.redefined()}
    coverage = _coverage(file, watched, changed)
    unfired = coverage.unfired
    if file.is_bundled:
        unfired = {rule: unfired[rule] for rule in _unused_by_other_systems(file, list(unfired))}
    for rule, trials in unfired.items():
        yield rule.source.warning(rule.span, *_why_unfired(trials))
    places = {rule: place for place, rule in enumerate(rules)}
    for rule in sorted(coverage.gaps, key=lambda rule: places.get(rule, len(places))):
        yield _gap_report(rule, coverage.gaps[rule])
    for rule in filter(coverage.unanswered.__contains__, rules):
        yield _unanswered_report(rule, coverage.unanswered[rule])


def _coverage(file: RuleFile, watched: list[Rule], changed: Collection[Rule]) -> RuleCoverage:
    system = system_of(file)
    blocks = [b for each in file.chain for b in each.blocks if any(r in changed for r in b.rules)]
    layers = {source: each.layer for each in file.chain for source in each.sources}

    def is_excused(rule: Rule, trials: RuleTrials) -> bool:
        rivals = [*trials.beaten, *(bound.rule for bound in trials.barred if bound)]
        if any(layers[rival.source] < layers[rule.source] for rival in rivals):
            return True
        if not file.is_bundled:
            return False
        # A bundled rule serves many cards, so this one may give it no turn of its own.
        if not trials.usable:
            return not any(
                rival and rival.layer == own.layer for rival, own in trials.barred.items()
            )
        # One that takes every hand is a net, for the auctions that the rules above it miss.
        return any(system.graph.guard(bound.node) == bound.node for _, bound in trials.usable)

    return searched_coverage(system, blocks, watched, changed, is_excused)


def _unused_by_other_systems(file: RuleFile, unfired: list[Rule]) -> list[Rule]:
    """A shared rule that this card has no use for is at fault only if no other system uses it."""
    assert file.card is not None
    for system in [each for each in BUNDLED_SYSTEMS if each != file.card.system]:
        if not (sources := {rule.source for rule in unfired}):
            break
        needed = [
            f.convention for f in file.chain if f.convention and sources.intersection(f.sources)
        ]
        names = [system, *(each.name for each in needed if system not in each.refusals)]
        try:
            other = read_rule_file(named_card(", ".join(names)))
        except InputError:
            continue  # One of them needs a convention that the system cannot play.
        twins = {r.place: r for f in other.chain for block in f.blocks for r in block.rules}
        if watched := [twins[rule.place] for rule in unfired if rule.place in twins]:
            fired = {rule.place for rule in _coverage(other, watched, set(watched)).fired}
            unfired = [rule for rule in unfired if rule.place not in fired]
    return unfired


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
    flags = "'artificial', 'passable', 'as' and 'agrees'"
    return message, f"{searched}. Rules for one call must have the same {flags}."


def _gap_report(rule: Rule, gap: Gap) -> str:
    message = f"after {_auction_text(gap.state)}, some hands may not pass and have no rule"
    hint = f"{Hand(gap.hand)} falls back on {gap.state.choose(gap.hand).call}."
    return rule.source.warning(rule.span, message, hint)


def _unanswered_report(rule: Rule, found: Unanswered) -> str:
    state, hand, dropped = found
    if hand is not None:
        message = f"after {_auction_text(state)}, some hands have no answer to this artificial call"
        hint = f"{Hand(hand)} bids {state.choose(hand).call} by a general rule."
        return rule.source.warning(rule.span, message, hint)
    hint = "Give the answers under a heading of your own, or the general rules will."
    if dropped:
        place = f"{dropped.source.name}:{dropped.source.line_of(dropped.span.start)}"
        hint = f"Those at {place} were written for another meaning, so they do not apply. {hint}"
    message = f"after {_auction_text(state)}, no rule of yours answers this call"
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
