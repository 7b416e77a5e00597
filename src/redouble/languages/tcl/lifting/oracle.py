"""Asks the real Tcl what a pure command gives, for every text that its words may have."""

from collections.abc import Sequence

from redouble.conditions.expressions import Expression, Op
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.paths import Paths
from redouble.languages.tcl.lifting.syntax import CannotLiftError
from redouble.languages.tcl.lifting.values import (
    OneOf,
    Spliced,
    Value,
    as_choice,
    combinations,
    number_of,
    one_of,
)

# It bounds the time that lifting takes to about a second.
_MAX_QUESTIONS = 300_000
_MAX_DIGITS = 320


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
