"""How an expression was written, for its `repr` and for errors."""

from typing import NamedTuple

_LONGEST = 400
# Python's, from the loosest.
_LEVELS = (("==", "!=", "<", "<=", ">", ">="), ("|",), ("^",), ("&",), ("+", "-"))
_PRODUCT, _PREFIX, _ATOM = range(len(_LEVELS), len(_LEVELS) + 3)
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols}

NO_TRUTH = """\
has no single truth value: it depends on the deal. Python's own words cannot build a condition:
    a and b, a or b, not a    write  (a) & (b), (a) | (b), ~(a)
    15 <= x <= 17             write  x.between(15, 17)
    x in (4, 5)               write  x.is_in([4, 5])
    max(x, y), min(x, y)      write  x.max(y), x.min(y)
    x if a else y             write  a.choose(x, y)
For its value on one deal, call it: condition(deal)"""

BRACKETS = (
    "'&', '|', '^' and '~' take conditions, and bind more tightly than comparisons. "
    "Put each comparison in brackets: (south.hcp >= 15) & (north.hcp >= 10)"
)


class Wording(NamedTuple):
    """An expression as Python text, with how tightly it binds."""

    text: str
    precedence: int = _ATOM

    @property
    def is_logical(self) -> bool:
        return _PRECEDENCE["|"] <= self.precedence <= _PRECEDENCE["&"]

    def joined(self, symbol: str, right: "Wording") -> "Wording":
        level = _PRECEDENCE.get(symbol, _PRODUCT)
        text = f"{self._within(max(level, 1))} {symbol} {right._within(level + 1)}"
        return Wording(_shortened(text), level)

    def after(self, symbol: str) -> "Wording":
        return Wording(_shortened(symbol + self._within(_PREFIX)), _PREFIX)

    def member(self, text: str) -> "Wording":
        """`text` is such as `.hcp` or `[0]`."""
        return Wording(_shortened(self._within(_ATOM) + text))

    def method(self, name: str, *arguments: object) -> "Wording":
        return self.member(f".{call(name, *arguments).text}")

    def _within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def call(name: str, *arguments: object) -> Wording:
    return Wording(_shortened(f"{name}({', '.join(map(repr, arguments))})"))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} … {text[-_LONGEST // 3 :]}"
