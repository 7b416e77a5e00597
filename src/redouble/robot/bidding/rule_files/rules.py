"""What a rule file says, once read: its definitions, and its rules under their headings."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from redouble.languages.dealer.lexer import Token, scan
from redouble.languages.source import ScriptText, Span
from redouble.robot.bidding.patterns import VARIABLES, Pattern
from redouble.robot.bidding.rule_files.cards import Choices, ConventionHead, SettledCard
from redouble.robot.bidding.rule_files.limits import MAX_TERMS_A_CONDITION

# The variable for the suit that the partnership has agreed.
TRUMP = "T"
FLAGS = ("forcing", "game", "artificial", "assumed", "agrees", "as")
# These came later, so a file may have a call that is named after one.
LATER_FLAGS = ("passable", "judged")
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class BundledText(ScriptText):
    """One of the package's own files."""


class Force(IntEnum):
    """For how long a call obliges partner to keep bidding."""

    NONE = 0
    ONE_ROUND = 1
    GAME = 2


@dataclass(frozen=True, eq=False)
class RawExpression:
    """An expression as written. It is parsed when it is needed, once for each choice of suits."""

    source: ScriptText
    span: Span

    @cached_property
    def tokens(self) -> list[Token]:
        scanning = scan(self.source, self.source.text, within=self.span)
        tokens = list(islice(scanning, MAX_TERMS_A_CONDITION))
        if excess := next(scanning, None):
            message = f"a condition may have {MAX_TERMS_A_CONDITION:,} terms"
            raise self.source.error(excess.span, message)
        return tokens

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens if token.kind == "word")


def bundled_expression(text: str) -> RawExpression:
    """One that the package itself asks about. It may use the bundled files' private names."""
    return RawExpression(BundledText("bundled", text), Span(0, len(text)))


class Definition(NamedTuple):
    """A named expression that conditions may use. `span` is that of the name. One that
    `is_private` is a `let`: the bundled files and the user's do not see each other's."""

    name: str
    parameters: tuple[str, ...]
    body: RawExpression
    span: Span
    is_private: bool = False

    @property
    def form(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name

    @property
    def place(self) -> str:
        return _place(self.body.source, self.span)


class CallForm(NamedTuple):
    """A rule's call as written, such as `3M` or `?x+1`. `strain` is a strain, a variable, or the
    whole of P, X or XX. A bid with no `level` is the cheapest in its strain, plus `jump` levels."""

    strain: str
    level: int | None = None
    jump: int = 0


@dataclass(frozen=True, eq=False)
class Rule:
    """One agreement: a call, its meaning, and the hands that make it.

    `name` lets patterns refer to the call, and `agrees` is the suit or variable that it makes
    trumps. An `assumed` rule is never chosen: it says what to make of a call that no rule gives.
    Partner may pass an artificial bid that is `passable`. A hand chooses among the `judged` rules
    that it meets. `figures` are the expressions that stand in braces in the meaning.
    """

    source: ScriptText
    span: Span
    call: CallForm
    meaning: str
    condition: RawExpression | None
    priority: int
    force: Force = Force.NONE
    artificial: bool = False
    assumed: bool = False
    name: str = ""
    agrees: str = ""
    passable: bool = False
    judged: bool = False
    figures: dict[str, RawExpression] = field(default_factory=dict)

    @cached_property
    def place(self) -> str:
        return _place(self.source, self.span)

    @property
    def is_removal(self) -> bool:
        """Whether its condition is `0`, which takes the call out of use."""
        return self.condition is not None and [each.text for each in self.condition.tokens] == ["0"]


@dataclass(eq=False)
class RuleBlock:
    """Rules for the same auctions, which all need `condition` too. `span` is the heading."""

    source: ScriptText
    span: Span
    patterns: list[Pattern]
    condition: RawExpression | None
    priority: int
    is_general: bool
    rules: list[Rule] = field(default_factory=list)

    def words_of(self, rule: Rule) -> set[str]:
        """Those in its condition and the heading's."""
        return {word for text in (self.condition, rule.condition) if text for word in text.words}

    def variables_of(self, rule: Rule) -> list[str]:
        """Those that the rule needs a suit for, with TRUMP last."""
        words = {rule.call.strain, rule.agrees, *PLACEHOLDER.findall(rule.meaning)}
        words = words.union(self.words_of(rule), *(text.words for text in rule.figures.values()))
        return [name for name in (*VARIABLES, TRUMP) if name in words]


@dataclass(eq=False)
class RuleFile:
    """A file with those that it includes, and the system that it extends.

    Once a system is read, its conventions stand in the chain as files of their own, each file has
    its `layer`, and the first has the `card`, if the system is built on a bundled one.
    """

    sources: list[ScriptText] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    blocks: list[RuleBlock] = field(default_factory=list)
    base: "RuleFile | None" = None
    is_bundled: bool = False
    choices: Choices = field(default_factory=Choices)
    convention: ConventionHead | None = None
    card: SettledCard | None = None
    layer: int = 0

    @property
    def chain(self) -> list["RuleFile"]:
        """Itself, and then those that it extends."""
        return [self, *self.base.chain] if self.base else [self]

    def definitions_seen(self, *, by_bundled: bool) -> dict[str, Definition]:
        """Those that the system's bundled files may use, or those that the user's may."""
        seen: dict[str, Definition] = {}
        for file in reversed(self.chain):
            for name, definition in file.definitions.items():
                is_open = not by_bundled or (name in seen and not seen[name].is_private)
                if file.is_bundled == by_bundled or (is_open and not definition.is_private):
                    seen[name] = definition
        return seen


def _place(source: ScriptText, span: Span) -> str:
    return f"{source.name}:{source.line_of(span.start)}"
