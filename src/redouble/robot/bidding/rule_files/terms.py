"""A rule's condition: Dealer's language about the bidder's own hand, with suit variables,
definitions that take arguments, and terms for what the auction has shown."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from redouble._native import Statistic
from redouble.bridge.cards import SUITS_BY_LETTER, Seat, Suit
from redouble.conditions import evaluators
from redouble.conditions.expressions import (
    COMPARISONS,
    Constant,
    Expression,
    Lookup,
    Op,
    Operation,
    ShapeValue,
    Table,
    Total,
    walk,
)
from redouble.conditions.folding import Folder, is_test
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.expressions import ExpressionParser
from redouble.languages.dealer.lexer import Token
from redouble.languages.dealer.reader import Reader
from redouble.languages.source import ScriptError, ScriptText, Span, did_you_mean
from redouble.robot.bidding.facts import (
    NAMED,
    PLAIN_FACTS,
    SEAT_FACTS,
    SEAT_WORDS,
    STRAIN_RANKS,
    fact_place,
)
from redouble.robot.bidding.patterns import VARIABLES
from redouble.robot.bidding.rule_files.cards import SettledCard, convention_name, unknown_convention
from redouble.robot.bidding.rule_files.learnt import Inputs, network
from redouble.robot.bidding.rule_files.limits import (
    MAX_NESTED_DEFINITIONS,
    MAX_TERMS,
    MAX_TERMS_A_CONDITION,
    TABLE_ENTRIES_A_TERM,
)
from redouble.robot.bidding.rule_files.names import convention_names
from redouble.robot.bidding.rule_files.rules import (
    FLAGS,
    TRUMP,
    BundledText,
    Definition,
    RawExpression,
    RuleFile,
)

# Conditions are written for this seat, and reseated to be used on a deal.
BIDDER = Seat.NORTH
LEVEL = "level"

_COUNTS = {"hcp": evaluators.HIGH_CARD_POINTS, **vocabulary.ALTERNATE_COUNTS}
_STATISTICS = {statistic.name.lower(): statistic for statistic in Statistic}
_EXTREMES = {"min": Op.MINIMUM, "max": Op.MAXIMUM}
_OWN_WORDS = (*PLAIN_FACTS, *SEAT_FACTS, NAMED, *_STATISTICS, *_EXTREMES, "rank")
_CARD_WORDS = ("notrump_low", "notrump_high", "uses")
# These came after the format's first release, so a file may define them for itself.
_UNRESERVED = (*_CARD_WORDS, "declares")
_MOST_POINTS = 37

_SEEING_MORE = ("rnd", "trick", "dds", "par", "trix")
_NOT_OF_A_HAND = ("imp", "score", *_SEEING_MORE, *vocabulary.REFUSED)
_SEATS = frozenset([*SEAT_WORDS, *vocabulary.HANDS])
_OF_A_HAND = {
    word: function
    for word, function in vocabulary.FUNCTIONS.items()
    if function not in _NOT_OF_A_HAND
}


class Fact(Expression):
    """One of the auction's facts, as a term of a condition."""

    __slots__ = ("place",)

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place


class Shown(Expression):
    """A statistic of a value, over the hands that fit a seat's calls. Seats go from the bidder."""

    __slots__ = ("seat", "statistic", "value")

    def __init__(self, statistic: Statistic, seat: int, value: Expression) -> None:
        super().__init__()
        self.statistic, self.seat, self.value = statistic, seat, value


class _RelativeSeat(NamedTuple):
    """A seat as an argument."""

    clockwise: int


class _Notrump:
    """As an argument."""


class _Anything:
    """Passes for an argument of any kind, so that a text can be checked apart from its uses."""


Argument: TypeAlias = Suit | _Notrump | _RelativeSeat | _Anything | Expression
ANYTHING: Argument = _Anything()
_NAMED_ARGUMENTS: dict[str, Argument] = {
    **SUITS_BY_LETTER,
    **vocabulary.SUITS,
    **dict.fromkeys(("NT", "notrump"), _Notrump()),
    **{word: _RelativeSeat(place) for place, word in enumerate(SEAT_WORDS)},
}
_LENGTHS = {suit: evaluators.length(BIDDER, suit) for suit in Suit}


def is_taken(name: str) -> bool:
    """Whether the language itself has a use for the word."""
    word = name.lower()
    is_dealers = word in vocabulary.FUNCTIONS or word in vocabulary.RESERVED
    is_own = name in (*_NAMED_ARGUMENTS, *_OWN_WORDS, LEVEL, TRUMP) or word in SEAT_WORDS
    return (is_dealers or is_own) and name not in _UNRESERVED


class _TooLargeError(Exception):
    """The outermost text takes the blame."""


class Glossary:
    """Parses conditions with a system's definitions, each once for each choice of arguments. It
    `is_overgrown` once a text has been refused for its size."""

    def __init__(self, file: RuleFile) -> None:
        self.card = file.card
        self._seen = [file.definitions_seen(by_bundled=each) for each in (False, True)]
        self.is_overgrown = False
        self._values: dict[tuple[object, ...], Expression] = {}
        self._readers: dict[RawExpression, _Reader] = {}
        self._sizes: dict[RawExpression, int] = {}
        self._reading_auction: set[Expression] = set()
        self._reads_auction: dict[Expression, bool] = {}
        self._open: list[Definition] = []
        self._terms = self._terms_before = 0

    def definitions(self, source: ScriptText) -> dict[str, Definition]:
        """Those that a file may use."""
        return self._seen[isinstance(source, BundledText)]

    def parse(self, text: RawExpression, scope: Mapping[str, Argument]) -> Expression:
        """Raises ScriptError. Warnings collect in the text's source."""
        self._terms_before = self._terms
        try:
            return self._parsed(text, scope)
        except _TooLargeError as error:
            self.is_overgrown = True
            hint = "A definition counts again for each choice of its arguments."
            raise text.source.error(text.tokens[0].span, str(error), hint) from None
        finally:
            # The bundled rules take none of the room that a user's have.
            if isinstance(text.source, BundledText):
                self._terms = self._terms_before

    def reads_auction(self, expression: Expression) -> bool:
        known = self._reads_auction
        nodes = walk([expression], lambda node: node not in known)
        self._count(len(nodes))
        for node in nodes:
            known[node] = isinstance(node, Fact | Shown) or any(map(known.get, node.operands))
        return known[expression]

    def _count(self, terms: int) -> None:
        self._terms += terms
        if self._terms - self._terms_before > MAX_TERMS_A_CONDITION:
            raise _TooLargeError(
                f"with its definitions written out, this has over {MAX_TERMS_A_CONDITION:,} terms"
            )
        if self._terms > MAX_TERMS:
            raise _TooLargeError(
                f"with its definitions and suits written out, the system passes {MAX_TERMS:,} "
                "terms here"
            )

    def _parsed(self, text: RawExpression, scope: Mapping[str, Argument]) -> Expression:
        if is_new := text not in self._readers:
            self._readers[text] = _Reader(text, tokens := _with_seats(text))
            self._sizes[text] = sum(len(t.text) if t.kind == "braces" else 1 for t in tokens)
        self._count(self._sizes[text])
        # No text is read within itself, so its reader is free.
        reader = self._readers[text]
        reader.restart(scope)
        parser = _Parser(reader, self)
        try:
            expression = parser.parse()
        except RecursionError:
            raise text.source.error(text.span, "this nests too deeply") from None
        if reader.peek().kind != "end":
            raise reader.unexpected("an operator or the end of the condition")
        if parser.has_read_auction:
            self._reading_auction.add(expression)
        if is_new:
            _warn_of_whole_means(text, parser.spans)
        return expression

    def value(
        self,
        definition: Definition,
        arguments: tuple[Argument, ...],
        error: Callable[[str], ScriptError],
    ) -> tuple[Expression, bool]:
        """And whether its own text may read the auction."""
        key = (definition.body, *arguments)
        if key not in self._values:
            if definition in self._open:
                raise error(f"'{definition.name}' is defined in terms of itself")
            if len(self._open) >= MAX_NESTED_DEFINITIONS:
                raise error(
                    f"the definitions nest too deeply: {MAX_NESTED_DEFINITIONS} is the most"
                )
            self._open.append(definition)
            try:
                self._values[key] = self._expanded(definition, arguments)
            finally:
                self._open.pop()
        return self._values[key], self._values[key] in self._reading_auction

    def _expanded(self, definition: Definition, arguments: tuple[Argument, ...]) -> Expression:
        scope = dict(zip(definition.parameters, arguments, strict=True))
        value = self._parsed(definition.body, scope)
        if value in self._reading_auction:
            return value
        if any(isinstance(each, Expression) and self.reads_auction(each) for each in arguments):
            self._reading_auction.add(value)
            return value
        self._count(len(walk([value])))
        folded = Folder().fold(value)
        sizes = {id(table): len(table) for node in walk([folded]) for table in _tables_of(node)}
        self._count(sum(sizes.values()) // TABLE_ENTRIES_A_TERM)
        return folded


def _tables_of(node: Expression) -> list[Table]:
    if isinstance(node, Total):
        return [term.table for term in node.terms]
    return [node.table] if isinstance(node, ShapeValue | Lookup) else []


def _warn_of_whole_means(text: RawExpression, spans: Mapping[Expression, Span]) -> None:
    for node, span in spans.items():
        if isinstance(node, Operation) and node.op in COMPARISONS:
            mean, number = node.operands
            if (
                isinstance(mean, Shown)
                and mean.statistic is Statistic.MEAN
                and isinstance(number, Constant)
                and 0 < number.value <= _MOST_POINTS
                and text.source.quote(span).endswith(str(number.value))
                and "." not in text.source.quote(span)
                and not is_test(mean.value)
            ):
                hint = f"Write {number.value}.0, or {number.value / 100} if that is meant."
                text.source.warn(span, "a mean counts in hundredths", hint)


class _Reader(Reader):
    def __init__(self, text: RawExpression, tokens: list[Token]) -> None:
        if not tokens:
            raise text.source.error(text.span, "an expression is missing here")
        super().__init__(text.source, tokens)
        self._scope: Mapping[str, Argument] = {}

    def restart(self, scope: Mapping[str, Argument]) -> None:
        self.position, self._scope = 0, scope

    def named(self) -> Argument | None:
        """What the next word stands for, if it is a variable, a strain or a seat."""
        token = self.peek()
        if token.kind != "word":
            return None
        if token.text in self._scope:
            return self._scope[token.text]
        return _NAMED_ARGUMENTS.get(token.text, _NAMED_ARGUMENTS.get(self.key()))

    def seat(self) -> Seat:
        if self.key() != "me":
            hint = "For what another seat has shown, write such as least(partner, hcp)."
            raise self.source.error(self.peek().span, "a rule sees only the bidder's hand", hint)
        self.take()
        return BIDDER

    def suit(self) -> Suit:
        suit = Suit.SPADES if self.named() is ANYTHING else self.named()
        if not isinstance(suit, Suit):
            raise self.unexpected("a suit, such as S, hearts or a variable")
        self.take()
        return suit

    def rank(self) -> int:
        if isinstance(self.named(), _Notrump):
            self.take()
            return STRAIN_RANKS["NT"]
        return STRAIN_RANKS[self.suit().letter]

    def place(self) -> int:
        seat = _RelativeSeat(0) if self.named() is ANYTHING else self.named()
        if not isinstance(seat, _RelativeSeat):
            raise self.unexpected("me, partner, lho or rho")
        self.take()
        return seat.clockwise


class _Parser(ExpressionParser):
    def __init__(self, reader: _Reader, glossary: Glossary) -> None:
        super().__init__(reader, _COUNTS)
        self._own_reader, self._glossary = reader, glossary
        self._definitions = glossary.definitions(reader.source)
        self.has_read_auction = False

    def _function_name(self) -> str | None:
        name = super()._function_name()
        if name in _SEEING_MORE:
            token = self.reader.peek()
            message = f"'{token.text}' cannot be used: a rule sees only the hand and the auction"
            raise self.reader.source.error(token.span, message)
        return None if name == "length" and self.reader.key(1) != "(" else name

    def _definition(self) -> Expression:
        reader, word = self._own_reader, self.reader.peek().text
        if self.reader is not reader or reader.peek().kind != "word":
            return super()._definition()
        named = reader.named()
        if named is ANYTHING:
            named = Suit.SPADES
        if isinstance(named, Suit | Expression):
            reader.take()
            return _LENGTHS[named] if isinstance(named, Suit) else named
        if named is not None:
            raise reader.unexpected("a value", "A seat or notrump stands only as an argument.")
        if word in self._definitions:
            return self._defined(reader.take())
        if word in _CARD_WORDS and self._glossary.card:
            return shared_constant(self._of_card(reader.take().text, self._glossary.card))
        if word in ("learnt", "inputs") and isinstance(reader.source, BundledText):
            return self._learnt(reader.take().text)
        if word in PLAIN_FACTS:
            self.has_read_auction = True
            return Fact(fact_place(reader.take().text))
        if word not in _OWN_WORDS:
            raise self._unknown(reader.peek())
        reader.take()
        opening = reader.expect("(", f"'{word}' is a function: its arguments go in brackets.")
        value = self._own_function(word)
        reader.close(opening)
        return value

    def _learnt(self, word: str) -> Expression:
        """`learnt(NAME, values)` is a network, and `inputs(values)` a part of its list."""
        reader = self._own_reader
        opening = reader.expect("(")
        name = reader.take().text if word == "learnt" else ""
        values = [] if name else [self.parse()]
        while reader.accept(","):
            values.append(self.parse())
        reader.close(opening)
        self.has_read_auction = True
        return network(name, Inputs(values)) if name else Inputs(values)

    def _of_card(self, word: str, card: SettledCard) -> int:
        if word != "uses":
            return card.notrump.low if word == "notrump_low" else card.notrump.high
        reader = self._own_reader
        opening = reader.expect("(", "For example: uses(stayman)")
        if reader.peek().kind not in ("word", "number"):
            raise reader.unexpected("a convention's name")
        span = reader.take().span
        if reader.key() == "-":
            raise reader.unexpected("')'", "Here a name has underscores for its hyphens.")
        reader.close(opening)
        name = convention_name(reader.source.quote(span))
        if name not in card.conventions and name not in convention_names():
            raise reader.source.error(span, *unknown_convention(name, convention_names()))
        return int(name in card.conventions)

    def _own_function(self, word: str) -> Expression:
        reader = self._own_reader
        if word == "rank":
            return Constant(reader.rank())
        if word in _EXTREMES:
            value = self.parse()
            while reader.accept(","):
                value = Operation(_EXTREMES[word], value, self.parse())
            return value
        self.has_read_auction = True
        seat = reader.place()
        if word in SEAT_FACTS:
            return Fact(fact_place(word, seat))
        reader.expect(",", f"For example: {word}(partner, spades)")
        if word == NAMED:
            return Fact(fact_place(word, seat, reader.rank()))
        first, value = reader.peek(), self.parse()
        if self._glossary.reads_auction(value):
            message = f"'{word}' takes a value of the hand alone, and this reads the auction"
            raise reader.source.error(reader.since(first), message)
        return Shown(_STATISTICS[word], seat, value)

    def _defined(self, name: Token) -> Expression:
        reader = self._own_reader
        definition = self._definitions[name.text]
        arguments = reader.bracketed_list(self._argument) if reader.key() == "(" else []

        def error(message: str) -> ScriptError:
            return reader.source.error(reader.since(name), message)

        if len(arguments) != len(definition.parameters):
            raise error(f"this has the wrong number of arguments: the form is {definition.form}")
        value, may_read_auction = self._glossary.value(definition, tuple(arguments), error)
        self.has_read_auction |= may_read_auction
        return value

    def _argument(self) -> Argument:
        reader = self._own_reader
        named = reader.named()
        if named is not None and reader.key(1) in (",", ")"):
            reader.take()
            return named
        value = self.parse()
        return shared_constant(value.value) if isinstance(value, Constant) else value

    def _unknown(self, token: Token) -> ScriptError:
        if self.reader.key() in vocabulary.RESERVED:
            return self._not_a_value(token)
        if token.text in (*VARIABLES, TRUMP, LEVEL):
            hint = "In a definition, make it a parameter."
        elif token.text in _CARD_WORDS:
            hint = "It reads the card, so the file must extend a bundled system."
        elif token.text in FLAGS:
            hint = "Flags go before the meaning."
        elif token.text.upper() in STRAIN_RANKS:
            hint = f"Write it in capitals: {token.text.upper()}"
        elif self.reader.key() in ("if", "when"):
            hint = f"The condition follows the meaning at once: remove '{token.text}'."
        else:
            known = [*self._definitions, *_OWN_WORDS, *_CARD_WORDS, *vocabulary.FUNCTIONS]
            hint = did_you_mean(token.text, known)
        source = self.reader.source
        return source.error(token.span, f"unknown name '{source.quote(token.span)}'", hint)


# So that a definition is not parsed again for an equal number.
shared_constant = lru_cache(maxsize=1024)(Constant)


def _with_seats(text: RawExpression) -> list[Token]:
    """Writes out the seat that a rule may leave out: `hcp(M)` is `hcp(me, M)`."""
    written, tokens = text.tokens, list[Token]()
    pending: list[str] = []
    for place, token in enumerate(written):
        tokens.append(_braces_with_seat(text, token) if token.kind == "braces" else token)
        added, pending = pending, []
        if token.kind == "word" and (function := _OF_A_HAND.get(token.text.lower())):
            following = [each.text.lower() for each in written[place + 1 : place + 3]]
            if following[:1] == ["("]:
                pending = ["me", ","] if _SEATS.isdisjoint(following) else []
            elif function != "length" and not "".join(following).startswith("{"):
                added = ["(", "me", ")"]
        if added:
            tokens += [Token("word" if w == "me" else "symbol", w, token.span) for w in added]
    return tokens


def _braces_with_seat(text: RawExpression, token: Token) -> Token:
    seat = re.match(r"\{\s*([a-z]{2,})\s*,", token.text, re.IGNORECASE)
    if seat and seat[1].lower() in _SEATS - {"me"}:
        raise text.source.error(token.span, "a rule sees only the bidder's own hand: write 'me'")
    shapes = token.text[seat.end() if seat and seat[1].lower() == "me" else 1 :]
    return token._replace(text=f"{{{BIDDER.name},{shapes}")
