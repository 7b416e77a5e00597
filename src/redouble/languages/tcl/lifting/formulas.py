"""Tcl's expressions and pure commands. The real Tcl is asked what they give, for every text that
their words may have."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import Protocol

from redouble.bridge.errors import IllegalError
from redouble.conditions.expressions import COMPARISONS, Constant, Expression, Op, Operation
from redouble.conditions.logic import FALSE, TRUE, is_always, negation
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.paths import Paths
from redouble.languages.tcl.lifting.syntax import (
    CannotLiftError,
    Formula,
    Operator,
    Parser,
    Variable,
    Word,
)
from redouble.languages.tcl.lifting.values import (
    OneOf,
    Spliced,
    Value,
    as_choice,
    combinations,
    number_of,
    of_test,
    one_of,
    parts_of,
)

# It bounds the time that lifting takes to about a second.
_MAX_QUESTIONS = 300_000
_MAX_DIGITS = 320

FUNCTIONS = "::tcl::mathfunc::"
_COMPARISONS = {op.value: op for op in COMPARISONS}
_LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false|yes|no|on|off")
_QUOTING = re.compile(r'[]["{}$\\]')
_WORD_OPERATORS = ("eq", "ne", "in", "ni", "lt", "le", "gt", "ge")
_ARITHMETIC: dict[tuple[str, int], Callable[..., Number]] = {
    ("+", 2): numbers.add,
    ("-", 2): numbers.subtract,
    ("*", 2): numbers.multiply,
    ("/", 2): numbers.divide,
    ("%", 2): numbers.remainder,
    ("-", 1): numbers.negative,
    ("abs", 1): numbers.absolute,
    ("double", 1): numbers.as_double,
}


def results_of(tcl: Interpreter, commands: Sequence[Sequence[object]]) -> list[str | None]:
    """None for one that fails."""
    answers = tcl.split(tcl.call("::redouble::results_of", tuple(map(tuple, commands))))
    return [
        None if int(code) else text for code, text in zip(answers[::2], answers[1::2], strict=True)
    ]


def numbers_in(tcl: Interpreter, texts: Sequence[str]) -> list[int | float | None]:
    """As Tcl reads them, for which 010 may be eight."""
    plain = results_of(tcl, [("::redouble::plain_number", text) for text in texts])
    return [None if text is None else _number(text) for text in plain]


def _number(text: str) -> int | float:
    """An integer of hundreds of digits is as good as infinite."""
    return int(text) if len(text) < _MAX_DIGITS and text.lstrip("-").isdigit() else float(text)


class Oracle:
    """Asks Tcl itself for the results of pure commands.

    A deal on which Tcl's answer would be an error, or is in doubt, leaves for Tcl to see.
    """

    def __init__(self, tcl: Interpreter, paths: Paths) -> None:
        self._tcl, self._paths = tcl, paths
        self._questions_left = _MAX_QUESTIONS

    def result(self, *words: Value) -> Value:
        if len(words) > 1 and isinstance(words[1], Spliced) and (elements := words[1].elements):
            answers: dict[tuple[Value, ...], Value] = {("::llength",): str(len(elements))}
            answers |= {("::lindex", str(at)): each for at, each in enumerate(elements)}
            if answer := answers.get((words[0], *words[2:])):
                return answer
        place, rows = combinations(words)
        self._questions_left -= len(rows)
        if self._questions_left < 0:
            raise CannotLiftError
        results = results_of(self._tcl, rows)
        self._paths.leave(OneOf(place, ()).where([result is None for result in results]))
        some = next(result for result in results if result is not None)
        return one_of(place, [some if result is None else result for result in results])

    def formula(self, text: str, *operands: Value) -> Value:
        """The operands are $0, $1 and so on."""
        names = " ".join(map(str, range(len(operands))))
        return self.result("::apply", f"{{{names}}} {{::expr {{{text}}}}}", *operands)

    def truth(self, value: Value) -> Expression:
        if isinstance(value, Number):
            return self.compare(Op.NOT_EQUAL, value, numbers.constant(0))
        choice = as_choice(self.formula("$0 ? 1 : 0", value))
        return choice.where([text == "1" for text in choice.texts])

    def compare(self, op: Op, a: Number, b: Number) -> Expression:
        outcome, doubt = numbers.compare(op, a, b)
        self._paths.leave(doubt)
        return outcome

    def number(self, value: Value) -> Number:
        if isinstance(value, Number):
            return value
        choice = as_choice(value)
        known = numbers_in(self._tcl, choice.texts)
        if None in known:
            raise CannotLiftError
        return number_of(choice, [each for each in known if each is not None])


class ScriptRunner(Protocol):
    """What a formula needs of the script that it stands in."""

    def value_of(self, word: Word) -> Value: ...

    def call(self, words: Sequence[Value]) -> Value | None: ...


class Formulas:
    """Evaluates what `expr` is given, on every path at once."""

    def __init__(self, script: ScriptRunner, parser: Parser, paths: Paths, oracle: Oracle) -> None:
        self._script, self._parser, self._paths, self._oracle = script, parser, paths, oracle
        self._pasted: dict[Word, Value] = {}

    def parsed(self, word: Value) -> Formula:
        """Without braces, a number is pasted into the text, where it is an operand like any."""
        if isinstance(word, str):
            return self._parser.formula(word)
        return self._parser.formula("".join(map(self._as_text, parts_of(word))))

    def _as_text(self, part: Value) -> str:
        if isinstance(part, str):
            if _QUOTING.search(part):
                raise CannotLiftError
            return part
        if not isinstance(part, Number) and not all(map(_LITERAL.fullmatch, as_choice(part).texts)):
            raise CannotLiftError
        name = f"pasted operand {len(self._pasted)}"
        self._pasted[Word((Variable(name, None),))] = part
        return f"${{{name}}}"

    def result(self, formula: Formula) -> Value:
        """As `expr` gives it, with a number written in Tcl's own way."""
        value = self._value(formula)
        return value if isinstance(value, Number) else self._oracle.formula("$0", value)

    def test(self, formula: Formula) -> Expression:
        """0 or 1. It keeps `and` and `or` where the planner sees them."""
        if not isinstance(formula, Operator) or formula.name not in ("!", "&&", "||"):
            value = self._value(formula)
            if isinstance(value, Number) and value == of_test(value.fixed.expression):
                return value.fixed.expression
            return self._oracle.truth(value)
        left = self.test(formula.operands[0])
        if formula.name == "!":
            return Constant(not left.value) if isinstance(left, Constant) else negation(left)
        return self.joined(formula.name == "&&", left, partial(self.test, formula.operands[1]))

    def joined(self, is_and: bool, left: Expression, right: Callable[[], Expression]) -> Expression:
        """The right side is looked at only where the left does not decide."""
        if isinstance(left, Constant):
            return right() if is_always(left, is_and) else left
        # If no deal gets through the right side, the left has decided all that remain.
        outcome: list[Expression] = [FALSE if is_and else TRUE]

        def look() -> str:
            outcome[0] = Operation(Op.AND if is_and else Op.OR, left, right())
            return ""

        self._paths.either(left if is_and else negation(left), look, str)
        return outcome[0]

    def function(self, name: str, arguments: Sequence[Value]) -> Value:
        """One of Tcl's own."""
        with suppress(CannotLiftError, IllegalError):
            if known := self._numeric(name, arguments):
                return known
        return self._oracle.result(FUNCTIONS + name, *arguments)

    def operation(self, name: str, *operands: Value) -> Value:
        with suppress(CannotLiftError, IllegalError):
            if known := self._numeric(name, operands):
                return known
        return self._oracle.formula(
            f"{name} $0" if len(operands) == 1 else f"$0 {name} $1", *operands
        )

    def _value(self, formula: Formula) -> Value:
        if isinstance(formula, Word):
            return self._pasted.get(formula) or self._script.value_of(formula)
        name, operands = formula
        if name in ("!", "&&", "||"):
            return of_test(self.test(formula))
        if name == "?":
            test, yes, no = operands
            steps = partial(self._value, yes), partial(self._value, no)
            return known(self._paths.either(self.test(test), *steps))
        values = [self._value(operand) for operand in operands]
        if name[0].isalpha() and name not in _WORD_OPERATORS:
            return known(self._script.call([FUNCTIONS[2:] + name, *values]))
        return self.operation(name, *values)

    def _numeric(self, name: str, operands: Sequence[Value]) -> Value | None:
        """None if Tcl can be asked instead, which is exact whatever the texts are."""
        places = {each.place for each in operands if isinstance(each, OneOf)}
        if len(places) <= 1 and not any(isinstance(each, Number) for each in operands):
            return None
        known = list(map(self._oracle.number, operands))
        if name in _COMPARISONS:
            return of_test(self._oracle.compare(_COMPARISONS[name], *known))
        if name in ("min", "max"):
            return reduce(numbers.larger if name == "max" else numbers.smaller, known)
        if name in ("int", "wide", "entier", "round") and len(known) == 1:
            return known[0] if known[0].is_double is False else None
        if not (operation := _ARITHMETIC.get((name, len(known)))):
            return None
        result = operation(*known)
        if name in "/%" and not known[1].fixed.is_constant:
            self._paths.leave(self._oracle.compare(Op.EQUAL, known[1], numbers.constant(0)))
        return result


def known(value: Value | None) -> Value:
    if value is None:
        raise CannotLiftError
    return value
