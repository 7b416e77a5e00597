"""Finds at load time the faults that would otherwise wait for their auction, or never show."""

import logging
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from itertools import chain

from redouble.bridge.auctions import DOUBLE, PASS, REDOUBLE, Call, parse_calls
from redouble.bridge.cards import Suit
from redouble.conditions.logic import all_of
from redouble.languages.source import ScriptError, did_you_mean
from redouble.robot.bidding.facts import CALL_CODES, NATURAL, AuctionFacts
from redouble.robot.bidding.graph import Graph
from redouble.robot.bidding.patterns import (
    ANY_CALL,
    VARIABLES,
    Bindings,
    Element,
    Pattern,
    completions,
    matching,
    names_in,
)
from redouble.robot.bidding.rule_files.limits import (
    MAX_AUCTIONS_A_PATTERN,
    MAX_JOINED_TESTS,
    MAX_RULES,
)
from redouble.robot.bidding.rule_files.names import bundled_call_names
from redouble.robot.bidding.rule_files.rules import (
    TRUMP,
    BundledText,
    CallForm,
    Definition,
    RawExpression,
    Rule,
    RuleBlock,
    RuleFile,
)
from redouble.robot.bidding.rule_files.terms import (
    ANYTHING,
    LEVEL,
    Argument,
    Glossary,
    shared_constant,
)

# What parses with one suit and level parses with any.
_SCOPE: dict[str, Argument] = dict.fromkeys((*VARIABLES, TRUMP), Suit.SPADES)
_SCOPE[LEVEL] = shared_constant(1)
_MOST_HINTS = 10
_OTHERS = {"M": "oM", "oM": "M", "m": "om", "om": "m"}
_TEST_STARTS, _TEST_ENDS = ("", "and", "or", "("), ("", "and", "or", ")")

_FIRST = AuctionFacts.first(vulnerable=False, they_vulnerable=False)
# Whatever may follow some auction may follow one of these.
_LOWEST_STARTS = ("", "1C", "1C P", "1C P P", "1C X", "1C X P", "1C X P P")


def validate(file: RuleFile) -> None:
    """Raises ScriptError at the first fault in the user's files, and logs their warnings."""
    validation = Validation(file)
    for error in chain(validation.syntax_errors(), validation.errors_of_sense()):
        raise error
    for warning in validation.warnings():
        logging.getLogger("redouble").warning("%s", warning)


class Validation:
    """Looks for faults in a system's files. `blocks` are the user's, or with no file of the
    user's, the bundled ones. `faulty` gathers the rules that `errors_of_sense` has blamed."""

    def __init__(self, file: RuleFile) -> None:
        self._all = file.chain
        self._own = [each for each in self._all if file.is_bundled or not each.is_bundled]
        self._bundled = [each for each in self._all if each not in self._own]
        self.blocks = [block for each in self._own for block in each.blocks]
        self._seen_by_bundled = file.definitions_seen(by_bundled=True)
        self._glossary, self._graph = Glossary(file), Graph()
        self.faulty: set[Rule] = set()
        self._names = {r.name for each in self._all for block in each.blocks for r in block.rules}
        self._names |= bundled_call_names() if file.is_bundled else set()
        self._hints_left = _MOST_HINTS

    def warnings(self) -> list[str]:
        """Complete once all the errors have been asked for."""
        return [text for each in self._own for source in each.sources for text in source.warnings]

    def syntax_errors(self) -> Iterator[ScriptError]:
        """A system with one of these cannot bid. A fault in a definition comes at each use."""
        found = False
        for error in chain(self._definition_errors(), *map(self._condition_errors, self.blocks)):
            found = True
            yield error
            if self._glossary.is_overgrown:
                return
        if not found:
            yield from chain(self._broken_bundled_rules(), self._too_many_rules())

    def errors_of_sense(self) -> Iterator[ScriptError]:
        """What reads well, but cannot be what was meant."""
        for block in self.blocks:
            try:
                yield from self._block_errors(block)
            except _TooManyAuctionsError:
                self.faulty.update(block.rules)
                message = f"a pattern here was not settled by {MAX_AUCTIONS_A_PATTERN:,} auctions"
                yield block.source.error(block.span, message, "Give it fewer alternatives.")
                return

    def redefined(self) -> dict[Rule, Definition]:
        """The bundled rules that read one of the user's definitions, each with such a one."""
        if not self._bundled:
            return {}
        seen = self._seen_by_bundled
        causes = {
            n: each for n, each in seen.items() if not isinstance(each.body.source, BundledText)
        }
        if not causes:
            return {}
        for name in (pending := list(causes)):
            for user, definition in seen.items():
                if user not in causes and name in definition.body.words:
                    causes[user] = causes[name]
                    pending.append(user)
        return {
            rule: causes[min(used)]
            for file in self._bundled
            for block in file.blocks
            for rule in block.rules
            if (used := [word for word in block.words_of(rule) if word in causes])
        }

    def _block_errors(self, block: RuleBlock) -> Iterator[ScriptError]:
        if block.patterns and not block.rules:
            hint = "To share rules between auctions, join the patterns with commas."
            block.source.warn(block.span, "this heading has no rules", hint)
        for error in (e for each in block.patterns for e in self._pattern_errors(block, each)):
            self.faulty.update(block.rules)
            yield error
        patterns = [pattern for pattern in block.patterns if _can_occur(pattern)]
        for rule in block.rules if patterns else ():
            for error in _rule_errors(block, patterns, rule):
                self.faulty.add(rule)
                yield error

    def _pattern_errors(self, block: RuleBlock, pattern: Pattern) -> Iterator[ScriptError]:
        if not _can_occur(pattern):
            hint = "Put the opponents' calls in brackets, and leave out their passes."
            if not completions((), pattern.variables):
                hint = "No two variables stand for the same suit."
            yield block.source.error(pattern.span, "no legal auction fits this pattern", hint)
        for back, element in enumerate(reversed(pattern.elements)):
            for name in [name for name in names_in(element) if name not in self._names]:
                # Looking for a near name is slow, so only the first few slips get it.
                self._hints_left -= 1
                near = did_you_mean(name, self._names) if self._hints_left >= 0 else ""
                message = f"no rule is named '{name}'"
                hint = near or f"Give the rule the flag: as {name}"
                if back % 2:
                    yield block.source.error(pattern.span, message, hint)
                else:
                    # The opponents may play another system, which has it.
                    block.source.warn(pattern.span, message, hint)

    def _too_many_rules(self) -> Iterator[ScriptError]:
        count = 0
        for block in self.blocks:
            for rule in block.rules:
                count += len(block.patterns) * _choices_of_suits(*block.variables_of(rule))
                if count > MAX_RULES:
                    message = f"the system passes {MAX_RULES:,} rules here"
                    hint = "A rule counts for each of its heading's patterns and choice of suits."
                    yield rule.source.error(rule.span, message, hint)
                    return

    def _definition_errors(self) -> Iterator[ScriptError]:
        for file in self._own:
            for name, own in file.definitions.items():
                bases = (
                    other
                    for each in file.chain[1:]
                    if (other := each.definitions.get(name))
                    if each.is_bundled == file.is_bundled
                    or not (own.is_private or other.is_private)
                )
                replaced = next(bases, own)
                if any(
                    each.layer == file.layer and name in each.definitions for each in file.chain[1:]
                ):
                    message = f"another convention defines '{name}', at {replaced.place}"
                    yield own.body.source.error(own.span, message, "Choose another name.")
                if len(replaced.parameters) != len(own.parameters):
                    message = f"this replaces {replaced.form}, defined at {replaced.place}"
                    hint = "Give it as many parameters, or another name."
                    yield own.body.source.error(own.span, message, hint)
                try:
                    self._glossary.parse(own.body, dict.fromkeys(own.parameters, ANYTHING))
                except ScriptError as error:
                    yield error

    def _condition_errors(self, block: RuleBlock) -> Iterator[ScriptError]:
        for text in (block.condition, *(rule.condition for rule in block.rules)):
            if text is not None:
                try:
                    _check_wording(text)
                    self._compile(text, block.condition if text is not block.condition else None)
                except ScriptError as error:
                    yield error
        for rule in block.rules:
            if rule.judged and self._glossary.card is None:
                message = "'judged' needs the estimates of a bundled system"
                yield rule.source.error(rule.span, message, "For example: extends standard")
        for text in (text for rule in block.rules for text in rule.figures.values()):
            try:
                self._check_figure(text)
            except ScriptError as error:
                yield error

    def _check_figure(self, text: RawExpression) -> None:
        hint = "Braces in a meaning hold a variable or a number, as in {M} or {notrump_low}."
        written = f"'{{{text.source.quote(text.span)}}}'"
        try:
            node = self._graph.node(self._glossary.parse(text, _SCOPE))
        except ScriptError:
            if len(text.tokens) > 1:
                raise
            raise text.source.error(text.span, f"{written} is not a variable", hint) from None
        except ValueError:
            raise text.source.error(text.span, "this is too long a chain") from None
        if self._graph.guard(node) != node:
            raise text.source.error(
                text.span, f"{written} reads the hand, which partner cannot see", hint
            )

    def _broken_bundled_rules(self) -> Iterator[ScriptError]:
        causes = self.redefined()
        for block in (block for file in self._bundled for block in file.blocks):
            for rule in filter(causes.__contains__, block.rules):
                try:
                    self._compile(block.condition, rule.condition)
                except ScriptError as error:
                    cause = causes[rule]
                    message = f"with this '{cause.name}', the rule at {rule.place} fails"
                    yield cause.body.source.error(cause.span, message, str(error))
                    return

    def _compile(self, *texts: RawExpression | None) -> None:
        present = [text for text in texts if text is not None]
        condition = all_of([self._glossary.parse(text, _SCOPE) for text in present])
        try:
            self._graph.node(condition)
        except ValueError:
            message = "this condition is too long a chain"
            hint = f"Group its parts in brackets, and join at most {MAX_JOINED_TESTS:,} by 'and'."
            raise present[0].source.error(present[0].span, message, hint) from None


@cache
def _choices_of_suits(*variables: str) -> int:
    return len(completions((), [name for name in variables if name != TRUMP]))


def _check_wording(text: RawExpression) -> None:
    """Refuses what the language would take for something else."""
    tokens = text.tokens
    words = ["", *(token.text.lower() for token in tokens), ""]
    if len(tokens) == 1 and tokens[0].kind == "number" and words[1] not in ("0", "1"):
        hint = "A priority goes before the meaning."
        raise text.source.error(tokens[0].span, "a number alone is no condition", hint)
    for place, token in enumerate(tokens[:-2]):
        before, _, sign, _, after = words[place : place + 5]
        is_test = before in _TEST_STARTS and after in _TEST_ENDS and before + after != "()"
        if token.kind == "number" and sign == "+" and is_test:
            hint = f"Write: {tokens[place + 2].text} >= {token.text}"
            raise text.source.error(token.span, "this adds, so it is always true", hint)


def _rule_errors(block: RuleBlock, patterns: list[Pattern], rule: Rule) -> Iterator[ScriptError]:
    if not any(_can_occur(pattern, rule.call) for pattern in patterns):
        yield rule.source.error(rule.span, "this call is never legal in its auction")
    for pattern in patterns:
        if fault := _variable_fault(block, pattern, rule):
            yield rule.source.error(rule.span, *fault)
            return


def _variable_fault(block: RuleBlock, pattern: Pattern, rule: Rule) -> tuple[str, str] | None:
    """A message and a hint."""
    used, bound = block.variables_of(rule), pattern.variables
    settled = {*bound, rule.call.strain, *block.words_of(rule)}
    mentioned = {spelling[1:] for element in pattern.elements for spelling in element}
    where = f"'{block.source.quote(pattern.span)}'"
    for name in filter(VARIABLES.__contains__, used):
        if name in mentioned and name not in bound:
            message = f"only some alternatives of {where} give {name} a suit"
            return message, "Give the others a heading of their own."
        if name not in settled and _OTHERS.get(name) not in settled:
            message = f"nothing gives {name} a suit in {where}"
            return message, "Name it in the pattern, the call or the condition."
        if name in ("oM", "om") and name not in bound and _OTHERS[name] not in settled:
            message = f"{name} is the suit that {_OTHERS[name]} is not, and {where} has none"
            return message, f"Write the suit itself, or {_OTHERS[name]} for either."
    if not completions((), [name for name in VARIABLES if name in used or name in bound]):
        return "this needs more than four suits", "No two variables stand for the same suit."
    return None


class _TooManyAuctionsError(Exception):
    """The search for an auction that fits a pattern was given up."""


def _can_occur(pattern: Pattern, call: CallForm | None = None) -> bool:
    """Whether any legal auction fits the pattern, whatever the hands and the systems, with a turn
    still to come at which that call is legal."""
    last = ANY_CALL
    if call is not None and call.strain in (PASS, DOUBLE, REDOUBLE):
        last = call.strain
    elif call is not None:
        last = f"{call.level or '?'}{'?' if call.strain == TRUMP else call.strain}"
    elements = (*pattern.elements, (last,))
    return _can_be_called(elements, pattern.is_tail)


@lru_cache(maxsize=4096)
def _can_be_called(elements: tuple[Element, ...], is_tail: bool) -> bool:
    starts = _LOWEST_STARTS if is_tail else _LOWEST_STARTS[:1]
    pending: list[tuple[int, Iterator[tuple[AuctionFacts, Bindings]]]] = [
        (0, ((reduce(_after, parse_calls(start), _FIRST), ()) for start in starts))
    ]
    # Whatever may follow a bid may follow a lower one, if all else is alike.
    lowest: dict[object, int] = {}
    tried = 0
    while pending:
        place, ways = pending[-1]
        if (way := next(ways, None)) is None:
            pending.pop()
        elif place == len(elements):
            return True
        else:
            facts, bindings = way
            key = (place, bindings, bool(facts.bid), facts.is_ours, facts.doubled, facts.passes)
            if key in lowest and lowest[key] <= facts.bid:
                continue
            lowest[key], tried = facts.bid, tried + 1
            if tried > MAX_AUCTIONS_A_PATTERN:
                raise _TooManyAuctionsError
            pending.append((place + 1, _ways_on(*way, elements[place], place + 1 == len(elements))))
    return False


def _ways_on(
    facts: AuctionFacts, bindings: Bindings, element: Element, is_last: bool
) -> Iterator[tuple[AuctionFacts, Bindings]]:
    # Any call may be a convention, and patterns do not see the passes before the opening bid.
    name = next(iter(names_in(element)), "")
    for call in filter(facts.allows, CALL_CODES):
        is_seen = call.is_bid or facts.bid or is_last
        if is_seen and (extended := matching(element, bindings, call, name)) is not None:
            yield _after(facts, call), extended


@cache
def _after(facts: AuctionFacts, call: Call) -> AuctionFacts:
    """Without the history, so that auctions which allow the same calls are equal."""
    return facts.after(call, NATURAL)._replace(seats=_FIRST.seats, position=_FIRST.position)
