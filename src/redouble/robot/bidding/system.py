"""A bidding system: which rules apply to an auction, with their suits and levels filled in."""

import threading
from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from redouble._native import ShownHands, Situation
from redouble.bridge.auctions import CALL_SPELLINGS, DOUBLE, PASS, REDOUBLE, Call
from redouble.bridge.cards import SUITS_BY_LETTER, Suit
from redouble.bridge.hands import Hand
from redouble.conditions.expressions import Expression
from redouble.conditions.logic import all_of
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.changes import MeaningChanges
from redouble.robot.bidding.facts import NATURAL, STRAIN_RANKS, AuctionFacts, Obligation
from redouble.robot.bidding.graph import Graph
from redouble.robot.bidding.patterns import Bindings, PatternCursor, PatternTree, completions
from redouble.robot.bidding.rule_files.cards import NOTRUMP_RANGES, NotrumpRange
from redouble.robot.bidding.rule_files.limits import MAX_RULES_A_TURN
from redouble.robot.bidding.rule_files.names import NamedCard, SystemName, bundled_name
from redouble.robot.bidding.rule_files.reader import read_rule_file
from redouble.robot.bidding.rule_files.rules import (
    PLACEHOLDER,
    TRUMP,
    BundledText,
    CallForm,
    RawExpression,
    Rule,
    RuleBlock,
    RuleFile,
    bundled_expression,
)
from redouble.robot.bidding.rule_files.terms import LEVEL, Argument, Glossary, shared_constant
from redouble.robot.bidding.rule_files.validation import validate
from redouble.robot.bidding.worth import Worths

_KEPT_CARDS = 16
_NOTRUMP_SAMPLE = 128


class MatchedRules(NamedTuple):
    """The legal rules whose patterns fit an auction, in order of rank, and their guards."""

    ranked: list[BoundRule]
    guards: list[int]
    has_figures: bool


class _Legality(NamedTuple):
    """All that filling in a rule needs of the auction, besides its pattern."""

    bid: int
    doubling: Call | None
    trump: Suit | None


class System:
    """A partnership's agreements, ready to be matched to auctions. Threads may share one.

    `files` start with its own, and go on to those that it extends.
    """

    def __init__(self, file: RuleFile) -> None:
        self.files, self.card = file.chain, file.card
        self.changes = MeaningChanges(self.files)
        self.graph = Graph()
        self.glossary = Glossary(file)
        # All general rules come after all others.
        self._layers = {
            block: file.layer + block.is_general * (self.files[-1].layer + 1)
            for file in self.files
            for block in file.blocks
        }
        rules = (rule for block in self._layers for rule in block.rules)
        self._places = {rule: place for place, rule in enumerate(rules)}
        self.start: PatternCursor[RuleBlock] = PatternTree(
            (pattern, block) for block in self._layers for pattern in block.patterns
        ).start
        self._lock = threading.RLock()
        self._matched: dict[object, MatchedRules] = {}
        self._bound_rules: dict[object, BoundRule] = {}
        self._conditions: dict[object, Expression] = {}
        self._variables_of = cache(RuleBlock.variables_of)
        self._worth_of = Worths(self.glossary).of
        self._cheapest_level = cache(self._find_cheapest_level)
        self._worded = cache(_worded)
        self._fillings = cache(self._find_fillings)
        self._legal_rules = cache(self._find_legal_rules)

    def __reduce__(self) -> tuple[type["System"], tuple[RuleFile]]:
        # The rules travel as they were read, so editing their file cannot change work under way.
        return System, (self.files[0],)

    @property
    def warnings(self) -> list[str]:
        """About the user's own files."""
        own_files = (file for file in self.files if not file.is_bundled)
        return [text for file in own_files for source in file.sources for text in source.warnings]

    def live_rules(
        self, cursor: PatternCursor[RuleBlock], facts: AuctionFacts, situation: Situation
    ) -> list[BoundRule]:
        """The legal rules that the auction leaves open to some hand, in order of rank."""
        key = (cursor.matches, facts.bid, facts.doubling, facts.trump)
        if (found := self._matched.get(key)) is None:
            with self._lock:
                found = self._matched[key] = self._gathered(cursor, _Legality(*key[1:]))
        live = [found.ranked[place] for place in situation.true_places(found.guards)]
        if found.has_figures:
            return [self._filled_in(each, situation) if each.figures else each for each in live]
        return live

    def _filled_in(self, bound: BoundRule, situation: Situation) -> BoundRule:
        values = (situation.value(node) for _, node in bound.figures)
        return self._worded(bound, *values)

    def node(self, expression: Expression) -> int:
        """For any value of the bidder's hand and the auction."""
        with self._lock:
            return self.graph.node(expression)

    def _gathered(self, cursor: PatternCursor[RuleBlock], legality: _Legality) -> MatchedRules:
        matched: dict[BoundRule, None] = {}
        for block, bindings in cursor.matches:
            matched.update(self._legal_rules(block, bindings, legality))
            if len(matched) > MAX_RULES_A_TURN:
                largest = Counter(each.rule.source for each in matched).most_common(1)[0][0]
                rule = next(each.rule for each in reversed(matched) if each.rule.source is largest)
                message = f"with this rule, over {MAX_RULES_A_TURN:,} apply at one turn"
                raise rule.source.error(rule.span, message, "Each choice of suits counts.")
        ranked = sorted(matched, key=attrgetter("order"))
        return MatchedRules(
            ranked, [bound.guard for bound in ranked], any(each.figures for each in ranked)
        )

    def _find_legal_rules(
        self, block: RuleBlock, bindings: Bindings, legal: _Legality
    ) -> dict[BoundRule, None]:
        found = []
        for rule, suits in self._fillings(block, bindings, legal.trump):
            if call := _legal_call(rule.call, suits, legal):
                bound = self._bound_rule(block, rule, suits, call)
                if bound.guard != self.graph.false:
                    found.append(bound)
                    if len(found) > MAX_RULES_A_TURN:
                        break
        return dict.fromkeys(found)

    def _find_fillings(
        self, block: RuleBlock, bindings: Bindings, trump: Suit | None
    ) -> list[tuple[Rule, dict[str, Suit]]]:
        """Each rule with each choice of suits for its variables."""
        agreed = {} if trump is None else {TRUMP: trump}
        return [
            (rule, dict(way) | agreed)
            for rule in block.rules
            for names in [self._variables_of(block, rule)]
            if agreed or TRUMP not in names
            for way in completions(bindings, [name for name in names if name != TRUMP])
        ]

    def _bound_rule(
        self, block: RuleBlock, rule: Rule, suits: dict[str, Suit], call: Call
    ) -> BoundRule:
        used = [suits[name] for name in self._variables_of(block, rule)]
        key = (rule, call, *used)
        if key not in self._bound_rules:
            texts = [text for text in (block.condition, rule.condition) if text]
            level: Expression = shared_constant(call.level)
            if call.is_bid and not rule.call.level and isinstance(rule.source, BundledText):
                # So a rule for the cheapest bid is written out once, and not for every level.
                level = self._cheapest_level(STRAIN_RANKS[call[1:]], rule.call.jump)
            condition = all_of([self._parsed(text, suits, level) for text in texts])
            try:
                node = self.graph.node(condition)
            except ValueError:
                raise rule.source.error(rule.span, "this condition is too long a chain") from None
            # A rule whose condition is plainly false is how a file takes a call out of use.
            is_removal = node == self.graph.false and rule.is_removal
            agrees = suits.get(rule.agrees, SUITS_BY_LETTER.get(rule.agrees))
            obligation = Obligation(rule.force, rule.artificial, rule.name, agrees, rule.passable)
            guard, worth = self.graph.true if is_removal else self.graph.guard(node), None
            if rule.judged and guard != self.graph.false:
                worth = self._worth_of(call, level, obligation, is_general=block.is_general)
                node = self.graph.judged(node, self.graph.node(worth))
            words = {name: suit.label for name, suit in suits.items()}
            figures = []
            for written, text in rule.figures.items():
                figure = self.graph.node(self._parsed(text, suits, level))
                if (value := self.graph.constant(figure)) is None:
                    figures.append((written, figure))
                else:
                    words[written] = str(value)
            self._bound_rules[key] = BoundRule(
                rule,
                call,
                _with_words(rule.meaning, words),
                NATURAL if obligation == NATURAL else obligation,
                condition,
                node,
                guard,
                self._layers[block],
                block.is_general,
                (-rule.priority, self._layers[block], self._places[rule], *used),
                tuple(figures),
                worth,
            )
        return self._bound_rules[key]

    def _find_cheapest_level(self, rank: int, jump: int) -> Expression:
        text = f"max(last_level + ({rank} <= last_strain), 1) + {jump}"
        return self.glossary.parse(bundled_expression(text), {})

    def _parsed(self, text: RawExpression, suits: dict[str, Suit], level: Expression) -> Expression:
        scope: dict[str, Argument] = {n: suit for n, suit in suits.items() if n in text.words}
        if LEVEL in text.words:
            scope[LEVEL] = level
        key = (text, *scope.items())
        if key not in self._conditions:
            self._conditions[key] = self.glossary.parse(text, scope)
        return self._conditions[key]


def _with_words(meaning: str, words: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda braces: words.get(braces[1], braces[0]), meaning)


def _worded(bound: BoundRule, *values: int) -> BoundRule:
    words = {written: str(value) for (written, _), value in zip(bound.figures, values, strict=True)}
    return replace(bound, meaning=_with_words(bound.meaning, words), figures=())


def _legal_call(form: CallForm, suits: dict[str, Suit], legal: _Legality) -> Call | None:
    if form.strain in (PASS, DOUBLE, REDOUBLE):
        return CALL_SPELLINGS[form.strain] if form.strain in (PASS, legal.doubling) else None
    strain = suits[form.strain].letter if form.strain in suits else form.strain
    last_level, last_rank = divmod(legal.bid, 10)
    cheapest = max(last_level + (STRAIN_RANKS[strain] <= last_rank), 1)
    level = form.level or cheapest + form.jump
    return CALL_SPELLINGS[f"{level}{strain}"] if cheapest <= level <= 7 else None


def load_system(name: SystemName = None) -> System:
    """The system that a user has named. Raises InputError at a fault in the user's files."""
    if bundled := bundled_name(name):
        return _bundled_system(bundled)
    file = read_rule_file(name)
    validate(file)
    return system_of(file)


def system_of(file: RuleFile) -> System:
    """If a user's rules give the 1NT opening and no line gives its range, the card follows them."""
    system = System(file)
    sources = [source for each in file.chain if not each.is_bundled for source in each.sources]
    # One range is the bundled system's own.
    is_told = sum(each.choices.notrump is not None for each in file.chain) > 1
    if not (file.card and sources) or is_told or any("notrump_" in each.text for each in sources):
        return system
    found = {
        _own_notrump(system, vulnerable, passes)
        for vulnerable in (False, True)
        for passes in (0, 2)
    }
    if len(found) > 1 or (notrump := found.pop()) not in NOTRUMP_RANGES:
        return system
    file.card = file.card._replace(notrump=notrump, usual=file.card.usual or file.card)
    return System(file)


def _own_notrump(system: System, vulnerable: bool, passes: int) -> NotrumpRange:
    """The points of the hands that open 1NT by a user's rule. With no such rule, those of any."""
    facts, any_hands = (
        AuctionFacts.first(vulnerable=vulnerable, they_vulnerable=False),
        ShownHands(),
    )
    for _ in range(passes):
        facts = facts.after(PASS, NATURAL)
    situation = Situation(system.graph.native, facts.values(), [any_hands] * 4)
    nodes = [
        bound.node
        for bound in system.live_rules(system.start, facts, situation)
        if bound.call == "1NT" and not isinstance(bound.rule.source, BundledText)
        if not bound.rule.assumed
    ]
    shown = ShownHands(any_hands, situation, [(nodes, nodes)], _NOTRUMP_SAMPLE)
    points = [Hand(hand).hcp for hand in shown.first(_NOTRUMP_SAMPLE).tolist()]
    return NotrumpRange(min(points), max(points))


@lru_cache(maxsize=_KEPT_CARDS)
def _bundled_system(card: NamedCard) -> System:
    return System(read_rule_file(card))
