"""Parses expressions, with C's precedence. Only brackets recurse, so long chains are safe.

It warns of what Dealer accepts but nobody means, and gives hints for common slips.
"""

from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

from redouble.bridge.scoring import Contract
from redouble.conditions import evaluators
from redouble.conditions.expressions import (
    COMPARISONS,
    INT_MAX,
    INT_MIN,
    Constant,
    Expression,
    Op,
    Operation,
    Random,
    ShapeValue,
    Total,
    Tricks,
    random_below,
    rewritten,
    walk,
)
from redouble.conditions.folding import is_test
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.functions import parse_hand_function, parse_par, parse_tricks
from redouble.languages.dealer.lexer import Token, scan, too_many_terms
from redouble.languages.dealer.limits import MAX_NESTING, MAX_TERMS
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.shape_lists import parse_brace_shape
from redouble.languages.source import ScriptError, ScriptText, Span, did_you_mean

_LEVELS = (
    ("?",),
    ("or",),
    ("and",),
    ("==", "!="),
    ("<", "<=", ">", ">="),
    ("+", "-"),
    ("*", "/", "%"),
)
PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols}
_SEATS_AND_SIDES = {*vocabulary.SEATS, *vocabulary.SIDES}
_KNOWN_WORDS = (
    *vocabulary.FUNCTIONS,
    *vocabulary.STATEMENTS,
    *vocabulary.ACTIONS,
    "and",
    "or",
    "not",
)

_ORDERINGS = ("<", "<=", ">", ">=")


class _Parsed(NamedTuple):
    """An expression as it was written. `form` is the outermost operator if no bracket hides it, or
    the kind of a literal."""

    node: Expression
    span: Span
    form: str


class _Pending(NamedTuple):
    """An operator that waits for its right side. `middle` is what a `?` chooses when true."""

    left: _Parsed
    symbol: str
    token: Token
    middle: Expression | None


class ExpressionParser:
    """Reads the expressions of one text, and keeps its definitions.

    `spans` says where each node was written, and `counts` are the card values by function. Texts
    that follow one another each have a `place`, which keeps their `rnd` streams apart.
    """

    def __init__(
        self, reader: Reader, counts: Mapping[str, tuple[int, ...]], place: int = 0
    ) -> None:
        self.reader = reader
        self.definitions: dict[str, Expression] = {}
        self.spans: dict[Expression, Span] = {}
        self._counts = counts
        self._first_stream = place * MAX_TERMS
        self._streams = count(-1 - self._first_stream, -1)
        self._terms, self._depth = reader.token_count, 0

    def at_start(self) -> bool:
        """Whether an expression can start here, and not a definition or another statement."""
        reader = self.reader
        if reader.peek().kind == "word":
            is_keyword = reader.key() in (*vocabulary.STATEMENTS, *vocabulary.ACTIONS)
            return not is_keyword and not reader.at_definition()
        return reader.at_number() or reader.key() in ("(", "-", "not")

    def parse_condition(self) -> Expression:
        """Its `rnd` streams are numbered apart, so that no action can change the deals."""
        others, self._streams = self._streams, count(self._first_stream)
        condition = self.parse()
        self._streams = others
        return condition

    def parse(self) -> Expression:
        reader = self.reader
        self._depth += 1
        if self._depth > MAX_NESTING + 1:
            raise reader.source.error(reader.previous.span, f"brackets may nest {MAX_NESTING} deep")
        pending: list[_Pending] = []
        value = self._operand()
        while (symbol := reader.key()) in PRECEDENCE:
            # `?:` groups from the right, and all else from the left.
            level = max(PRECEDENCE[symbol], 1)
            while pending and PRECEDENCE[pending[-1].symbol] >= level:
                value = self._combine(pending.pop(), value)
            token, middle = reader.take(), None
            if symbol == "?":
                middle = self.parse()
                reader.expect(":", "The form is: test ? value_if_true : value_if_false")
            pending.append(_Pending(value, symbol, token, middle))
            value = self._operand()
        while pending:
            value = self._combine(pending.pop(), value)
        self._depth -= 1
        return value.node

    def _combine(self, pending: _Pending, right: _Parsed) -> _Parsed:
        left, symbol, token, middle = pending
        if middle is not None:
            node = Operation(Op.IF, left.node, middle, right.node)
        else:
            _check_operator(self.reader.source, left, op := Op(symbol), right)
            origin = partial(self.reader.source.error, token.span) if symbol in "/%" else None
            node = Operation(op, left.node, right.node, origin=origin)
        return self._noted(node, Span(left.span.start, right.span.end), symbol)

    def _noted(self, node: Expression, span: Span, form: str = "") -> _Parsed:
        self.spans.setdefault(node, span)
        return _Parsed(node, span, form)

    def _count_terms(self, terms: int, span: Span, hint: str = "") -> None:
        self._terms += terms
        if self._terms > MAX_TERMS:
            raise too_many_terms(self.reader.source, span, hint)

    def _operand(self) -> _Parsed:
        reader = self.reader
        prefixes = []
        while reader.key() in ("not", "-") and not reader.at_number():
            prefixes.append((reader.key(), reader.take()))
        first, form = reader.peek(), ""
        if reader.at_number():
            node: Expression = Constant(number := reader.number())
            _check_number(reader.source, number, reader.since(first))
            form = reader.previous.kind
        elif reader.accept("("):
            node = self.parse()
            reader.close(first)
        elif name := self._function_name():
            node = self._call(name)
        else:
            node = self._definition()
        value = self._noted(node, reader.since(first), form)
        for symbol, token in reversed(prefixes):
            operands = (value.node,) if symbol == "not" else (Constant(0), value.node)
            value = self._noted(Operation(Op(symbol), *operands), reader.since(token), symbol)
        return value

    def _function_name(self) -> str | None:
        reader = self.reader
        token = reader.peek()
        if token.kind != "word":
            return None
        # No expression starts with a seat or side, so it is a call even if the script has the name.
        takes_seat = reader.key(1) == "(" and reader.key(2) in _SEATS_AND_SIDES
        return vocabulary.FUNCTIONS.get(token.text.lower() if takes_seat else reader.key())

    def _call(self, name: str) -> Expression:
        reader = self.reader
        token = reader.take()
        if name in vocabulary.REFUSED:
            raise reader.source.error(token.span, f"'{token.text}' {vocabulary.REFUSED[name]}")
        if name == "trix":
            message = f"'{token.text}' is five values a seat, and stands only in printrpt or csvrpt"
            raise reader.source.error(token.span, message, "For one value: tricks(south, notrump)")
        if name == "shape" and reader.peek().kind == "braces":
            with reader.blaming(braces := reader.take()):
                self._count_terms(len(braces.text), braces.span)
                return parse_brace_shape(braces.text, self._length_condition)
        opening = reader.expect("(", f"'{token.text}' is a function: its arguments go in brackets.")
        if name == "rnd":
            node: Expression = random_below(self.parse(), next(self._streams))
        elif name == "imp":
            node = evaluators.imps_for(self.parse())
        elif name == "score":
            node = evaluators.score(*self._contract(), self.parse())
        elif name in ("trick", "dds"):
            node = parse_tricks(reader, token.text)
        elif name == "par":
            node = parse_par(reader)
        else:
            node = parse_hand_function(reader, name, token.text.lower(), self._counts)
        reader.close(opening)
        return node

    def _contract(self) -> tuple[Contract, bool]:
        reader, example = self.reader, "For example: score(nv, x4S, 10), or x4Sx when doubled."
        vulnerable = reader.vulnerable()
        reader.expect(",", example)
        contract = reader.contract(example)
        reader.expect(",", example)
        return contract, vulnerable

    def _length_condition(self, text: str, lengths: dict[str, Expression]) -> Expression:
        """The part after a colon in `shape{...}`, where only suit letters have a meaning."""
        outer_reader, outer_definitions = self.reader, self.definitions
        tokens = list(scan(outer_reader.source, text, outer_reader.previous.span))
        self._count_terms(len(tokens), outer_reader.previous.span)
        self.reader, self.definitions = Reader(outer_reader.source, tokens), lengths
        try:
            condition = self.parse()
            if self.reader.peek().kind != "end":
                raise self.reader.unexpected("an operator or a comma in the shape's condition")
            return condition
        finally:
            self.reader, self.definitions = outer_reader, outer_definitions

    def _definition(self) -> Expression:
        token = self.reader.peek()
        if token.kind != "word" or token.text not in self.definitions:
            raise self._not_a_value(token)
        self.reader.take()
        node = self.definitions[token.text]
        if not node.is_random:
            return node
        hint = "A definition with rnd in it is drawn again at each use, so each use counts."
        self._count_terms(len(walk([node], _is_random)), token.span, hint)
        return rewritten(node, self._drawn_again, _is_random)

    def _drawn_again(self, node: Expression) -> Expression:
        return Random(node.operands[0], next(self._streams)) if isinstance(node, Random) else node

    def _not_a_value(self, token: Token) -> ScriptError:
        reader, source = self.reader, self.reader.source
        if token.kind != "word" or reader.key() in vocabulary.RESERVED:
            return reader.unexpected("a value", _hint_for_misplaced(reader))
        if token.text in reader.names:
            line = source.line_of(reader.names[token.text].start)
            hint = f"Its definition is on line {line}, and must be complete before this."
            return source.error(token.span, f"'{token.text}' is not defined yet", hint)
        hint = did_you_mean(token.text, [*_KNOWN_WORDS, *self.definitions])
        hint = _hint_for_misplaced(reader) or hint
        return source.error(token.span, f"unknown name '{source.quote(token.span)}'", hint)


def _is_random(node: Expression) -> bool:
    return node.is_random


def _check_operator(source: ScriptText, left: _Parsed, op: Op, right: _Parsed) -> None:
    if op is Op.OR and left.form == "==" and right.form == "number":
        compared = source.quote(left.span).rpartition("==")[0].strip()
        source.warn(
            right.span,
            "a number alone is true unless it is 0: it is not compared with anything",
            f"Write: {source.quote(left.span)} or {compared} == {source.quote(right.span)}",
        )
    if op not in COMPARISONS:
        return
    whole = Span(left.span.start, right.span.end)
    if _is_chain(left, op, right):
        source.warn(
            whole,
            "comparisons do not chain: the 0 or 1 from the first is compared again",
            _unchained(source, left, op, right),
        )
    elif left.form == "not" and not is_test(left.node.operands[0]):
        source.warn(
            whole,
            "'not' applies before the comparison, so its 0 or 1 is what is compared",
            "To deny the comparison, put it in brackets: not (...)",
        )
    for number, other in ((left, right), (right, left)):
        if number.form == "decimal" and _counts_in_ones(other.node):
            assert isinstance(number.node, Constant)
            source.warn(
                number.span,
                f"a decimal counts in hundredths, so this is {number.node.value}",
                f"{source.quote(other.span)} is in whole units: use a whole number.",
            )


def _is_chain(left: _Parsed, op: Op, right: _Parsed) -> bool:
    if op.value in _ORDERINGS:
        return left.form in _ORDERINGS
    return left.form in ("==", "!=") and not is_test(right.node)


def _unchained(source: ScriptText, left: _Parsed, op: Op, right: _Parsed) -> str:
    first = source.quote(left.span)
    middle = first.rpartition(left.form)[2].strip()
    if not middle or middle.count("(") != middle.count(")"):
        return "Join two comparisons with 'and'."
    return f"Write: {first} and {middle} {op.value} {source.quote(right.span)}"


def _counts_in_ones(node: Expression, depth: int = 4) -> bool:
    if isinstance(node, Operation) and node.op in (Op.ADD, Op.SUBTRACT) and depth:
        return all(_counts_in_ones(operand, depth - 1) for operand in node.operands)
    if isinstance(node, Total):
        return all(abs(term.table).max() < 50 for term in node.terms)
    return isinstance(node, ShapeValue | Tricks)


def _check_number(source: ScriptText, number: int, span: Span) -> None:
    if not INT_MIN <= number <= INT_MAX:
        source.warn(span, f"numbers have 32 bits, so this wraps round to {Constant(number).value}")


def _hint_for_misplaced(reader: Reader) -> str:
    """For a token that stands where a value should."""
    key = reader.key()
    if key in vocabulary.ACTIONS:
        return "Actions follow the word 'action', with commas between them."
    if key in vocabulary.SEATS:
        return f"A seat goes inside a function, as in hcp({key})."
    if key == "any":
        return "A shape goes inside shape(...), as in shape(north, any 4333)."
    if key == ">" and reader.previous.text == "<":
        return "For 'not equal', write '!='."
    if key == ")" and reader.previous.text not in ("(", "and", "or"):
        return "No bracket is open here, or a value is missing before it."
    if (
        reader.position
        and reader.previous.text.lower() in ("and", "or")
        and key in vocabulary.RESERVED
    ):
        return f"Remove the '{reader.previous.text}' before it, or add the missing test."
    return ""
