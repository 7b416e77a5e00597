"""Warnings for what Dealer accepts but nobody means, and hints for common slips."""

from typing import NamedTuple

from redouble.conditions.expressions import (
    COMPARISONS,
    INT_MAX,
    INT_MIN,
    Constant,
    Expression,
    Op,
    Operation,
    ShapeValue,
    Total,
    Tricks,
)
from redouble.conditions.folding import is_test
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.reader import Reader
from redouble.languages.source import ScriptText, Span

_ORDERINGS = ("<", "<=", ">", ">=")


class Parsed(NamedTuple):
    """An expression as it was written. `form` is the outermost operator if no bracket hides it, or
    the kind of a literal."""

    node: Expression
    span: Span
    form: str


def check_operator(source: ScriptText, left: Parsed, op: Op, right: Parsed) -> None:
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


def _is_chain(left: Parsed, op: Op, right: Parsed) -> bool:
    if op.value in _ORDERINGS:
        return left.form in _ORDERINGS
    return left.form in ("==", "!=") and not is_test(right.node)


def _unchained(source: ScriptText, left: Parsed, op: Op, right: Parsed) -> str:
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


def check_number(source: ScriptText, number: int, span: Span) -> None:
    if not INT_MIN <= number <= INT_MAX:
        source.warn(span, f"numbers have 32 bits, so this wraps round to {Constant(number).value}")


def hint_for_misplaced(reader: Reader) -> str:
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
