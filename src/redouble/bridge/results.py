"""Turns what a function returned into whole numbers, as a table holds them."""

import math
from collections.abc import Callable, Collection, Mapping
from enum import Enum
from numbers import Integral, Number
from typing import Any, NamedTuple, TypeAlias

from redouble.bridge.errors import IllegalError

Result: TypeAlias = bool | int | float | str

# Fractions are exact if they have a common denominator up to this, and else rounded to it.
MAX_DENOMINATOR = 10_000
# Four hands' sixteen holdings of this size still add up within 32 bits.
MAX_ENTRY = 2**26
# Rounding would leave too little of results that are all smaller than this.
_SMALLEST_ROUNDED = 0.01


class ResultType(Enum):
    """The type of what a holding or shape function returns."""

    BOOLEAN = bool
    INTEGER = int
    FLOAT = float
    TEXT = str


class Results(NamedTuple):
    """A function's result for each case. A float is `entry / denominator`, and a text
    `texts[entry]`.
    """

    kind: ResultType
    entries: Mapping[int, int]
    denominator: int = 1
    texts: tuple[str, ...] = ()

    def decoded(self, entry: int) -> Result:
        if self.kind is ResultType.INTEGER:
            return entry
        if self.kind is ResultType.FLOAT:
            return entry / self.denominator
        return self.texts[entry] if self.kind is ResultType.TEXT else bool(entry)


def encoded(
    name: str,
    returned: Mapping[int, object],
    kind: ResultType | None,
    describe: Callable[[int], str],
) -> Results:
    """`returned` is by case, and `describe` puts a case in words. `kind` is the one declared."""
    values: dict[int, Any] = {case: _plain(value) for case, value in returned.items()}

    def gave(case: int) -> str:
        return f"{name} returned {_shown(returned[case])} for {describe(case)}"

    examples = {type(value): case for case, value in reversed(values.items())}
    kind = _kind(examples, kind, gave)
    # Any one case for each value is enough to check.
    cases = {value: case for case, value in reversed(values.items())}
    if kind is ResultType.TEXT:
        texts = tuple(sorted(cases))
        places = {text: place for place, text in enumerate(texts)}
        return Results(kind, {case: places[text] for case, text in values.items()}, 1, texts)
    for value, case in cases.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise IllegalError(f"{gave(case)}, but a result must be a finite number")
        if kind is ResultType.INTEGER and value != int(value):
            raise TypeError(f"{gave(case)}, but is declared to return int")
    if kind is ResultType.BOOLEAN:
        return Results(kind, {case: int(value != 0) for case, value in values.items()})
    steps, denominator = _in_steps(cases, gave)
    return Results(kind, {case: steps[value] for case, value in values.items()}, denominator)


def _plain(value: Any) -> Result | None:
    """As one of Python's own four types, or None if it is no number or text."""
    if type(value) in (bool, int, float, str):
        return value  # type: ignore[no-any-return]
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Integral):
        return int(value)
    # NumPy's scalars, and the arrays of no dimensions that np.where gives.
    if getattr(value, "shape", None) == ():
        value = value.item()
        if isinstance(value, int | str):
            return value
    if not isinstance(value, Number) or isinstance(value, complex):
        return None
    try:
        return float(value)  # type: ignore[arg-type]
    except (OverflowError, ValueError):
        return math.nan


def _shown(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    return text if len(text := repr(value)) <= 60 else text[:59] + "…"


def _kind(
    examples: Mapping[type, int], declared: ResultType | None, gave: Callable[[int], str]
) -> ResultType:
    """`examples` has a case for each type of result."""
    if type(None) in examples:
        raise TypeError(
            f"{gave(examples[type(None)])}, but a result must be a number, True or False, or text"
        )
    found = next(kind for kind in reversed(ResultType) if kind.value in examples)
    if declared is None:
        if found is ResultType.TEXT and len(examples) > 1:
            number = next(case for type_, case in examples.items() if type_ is not str)
            raise TypeError(
                f"{gave(examples[str])}, but {gave(number)}: "
                f"the results must all be text, or all be numbers"
            )
        return found
    for type_, case in examples.items():
        if (type_ is str) != (declared is ResultType.TEXT):
            raise TypeError(f"{gave(case)}, but is declared to return {declared.value.__name__}")
    return declared


def _in_steps(
    cases: Mapping[float, int], gave: Callable[[int], str]
) -> tuple[dict[float, int], int]:
    """Each value as a whole number of steps, and how many steps make 1."""
    largest = max(cases, key=abs)
    if abs(largest) > MAX_ENTRY:
        raise IllegalError(f"{gave(cases[largest])}, but results must be within ±{MAX_ENTRY:,}")
    exact = _common_denominator(cases)
    if exact is None and abs(largest) < _SMALLEST_ROUNDED:
        raise IllegalError(
            f"{gave(cases[largest])}, and nothing larger, but its results are rounded to steps "
            f"of 1/{MAX_DENOMINATOR}: scale them up"
        )
    denominator = exact or MAX_DENOMINATOR
    steps = {value: round(value * denominator) for value in cases}
    shared = math.gcd(denominator, *steps.values())
    steps, denominator = {value: n // shared for value, n in steps.items()}, denominator // shared
    if abs(steps[largest]) > MAX_ENTRY:
        raise IllegalError(
            f"{gave(cases[largest])}, but results in steps of 1/{denominator} must be within "
            f"±{MAX_ENTRY // denominator:,}: scale them down, or round them"
        )
    return steps, denominator


def _common_denominator(values: Collection[float]) -> int | None:
    """The least, allowing for the noise of sums such as 0.1 + 0.2."""
    denominator = 1
    for value in values:
        for multiple in range(denominator, MAX_DENOMINATOR + 1, denominator):
            nearest = round(value * multiple) / multiple
            if math.isclose(value, nearest, rel_tol=1e-14, abs_tol=1e-12):
                denominator = multiple
                break
        else:
            return None
    return denominator
