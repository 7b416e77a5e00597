"""Auction patterns, such as `1M (X) 2NT`, and the suit variables that they bind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from redouble.bridge.auctions import CALL_SPELLINGS, Call
from redouble.bridge.cards import SUITS_BY_LETTER, Suit, plain
from redouble.languages.source import Span

_T = TypeVar("_T")
# Sorted by name. No two variables have the same suit.
Bindings: TypeAlias = tuple[tuple[str, Suit], ...]
# The spellings of which one must match a call.
Element: TypeAlias = tuple[str, ...]

_MAJORS, _MINORS = (Suit.SPADES, Suit.HEARTS), (Suit.DIAMONDS, Suit.CLUBS)
VARIABLES = {
    **dict.fromkeys(("M", "oM"), _MAJORS),
    **dict.fromkeys(("m", "om"), _MINORS),
    **dict.fromkeys("xyz", _MAJORS + _MINORS),
}
ANY_CALL = "*"


class Pattern(NamedTuple):
    """The auctions to which a heading's rules apply. It has every call up to the bidder's turn:
    from the opening bid, or from anywhere if `is_tail`."""

    elements: tuple[Element, ...]
    is_tail: bool
    span: Span

    @property
    def variables(self) -> set[str]:
        """Those that every match binds."""
        return {
            element[0][1:]
            for element in self.elements
            if element[0][1:] in VARIABLES and len({each[1:] for each in element}) == 1
        }


def strain_spelling(text: str) -> str:
    """A variable, or a strain as in a call's name. Empty if it is neither."""
    return text if text in VARIABLES else CALL_SPELLINGS.get("1" + plain(text), "")[1:]


def names_in(element: Element) -> list[str]:
    """The conventions that it matches."""
    return [spelling[1:-1] for spelling in element if spelling.startswith("[")]


def bind(bindings: Bindings, name: str, suit: Suit) -> Bindings | None:
    """With the variable standing for that suit, if it can."""
    for other, taken in bindings:
        if (other == name) != (taken == suit):
            return None
    if suit not in VARIABLES[name]:
        return None
    return bindings if (name, suit) in bindings else tuple(sorted([*bindings, (name, suit)]))


def completions(bindings: Bindings, names: Iterable[str]) -> list[Bindings]:
    """Each way to give those variables suits as well, higher suits first."""
    ways = [bindings]
    for name in names:
        tries = (bind(way, name, suit) for way in ways for suit in VARIABLES[name])
        ways = [way for way in tries if way is not None]
    return ways


def matching(element: Element, bindings: Bindings, call: Call, name: str) -> Bindings | None:
    """The bindings after a call, whose convention has that name, if it matches."""
    for spelling in element:
        if spelling in (call, ANY_CALL) or (name and spelling == f"[{name}]"):
            return bindings
        if not call.is_bid or spelling[0] not in ("?", call[0]):
            continue
        strain = spelling[1:]
        if strain in ("?", call[1:]):
            return bindings
        if strain in VARIABLES and call[1:] in SUITS_BY_LETTER:
            extended = bind(bindings, strain, SUITS_BY_LETTER[call[1:]])
            if extended is not None:
                return extended
    return None


class _Branch(Generic[_T]):
    def __init__(self) -> None:
        self.branches: dict[Element, _Branch[_T]] = {}
        self.items: list[_T] = []

    def add(self, elements: Iterable[Element], item: _T) -> None:
        branch = self
        for element in elements:
            branch = branch.branches.setdefault(element, _Branch())
        branch.items.append(item)


@dataclass(frozen=True, slots=True)
class Blindness(Generic[_T]):
    """The items whose patterns do not match a call `by_variable`, as `2x` would, and those that do
    not match it `literally`, as `2D` would. A name or a wild strain still matches it."""

    by_variable: frozenset[_T]
    literally: frozenset[_T]


# A branch, the suits bound on the way to it, and the items that were blind to some call on the way.
_Place: TypeAlias = tuple[_Branch[_T], Bindings, frozenset[_T]]


class PatternCursor(Generic[_T]):
    """How far an auction has come along each pattern. `matches` are those that end here, and
    `dropped` would too if they had not been blind to a call."""

    def __init__(self, tree: "PatternTree[_T]", places: tuple[_Place[_T], ...]):
        self._tree, self._places = tree, places
        self._next: dict[tuple[object, ...], PatternCursor[_T]] = {}
        ends = [(item, suits, item in blind) for at, suits, blind in places for item in at.items]
        self.matches = tuple(dict.fromkeys((item, suits) for item, suits, out in ends if not out))
        self.dropped = [item for item, _, out in ends if out]

    def after(
        self, call: Call, name: str, blindness: Blindness[_T] | None = None
    ) -> "PatternCursor[_T]":
        if (key := (call, name, blindness)) not in self._next:
            self._next[key] = self._tree.cursor(self._advanced(call, name, blindness))
        return self._next[key]

    def _advanced(
        self, call: Call, name: str, blindness: Blindness[_T] | None
    ) -> Iterator[_Place[_T]]:
        for branch, bindings, blind in self._places:
            for element, following in branch.branches.items():
                if (extended := matching(element, bindings, call, name)) is None:
                    continue
                wild = tuple(each for each in element if each[-1] in "]?*")
                if blindness is None or matching(wild, bindings, call, name) is not None:
                    yield following, extended, blind
                else:
                    is_literal = call in element or f"?{call[1:]}" in element
                    added = blindness.literally if is_literal else blindness.by_variable
                    yield following, extended, blind | added if blind else added


class PatternTree(Generic[_T]):
    """Follows all of a system's patterns at once, from `start`, which is before the opening bid."""

    def __init__(self, patterns: Iterable[tuple[Pattern, _T]]) -> None:
        whole: _Branch[_T] = _Branch()
        self._tails: _Branch[_T] = _Branch()
        for pattern, item in patterns:
            (self._tails if pattern.is_tail else whole).add(pattern.elements, item)
        self._known: dict[tuple[_Place[_T], ...], PatternCursor[_T]] = {}
        self.start = self.cursor([(whole, (), frozenset())])

    def cursor(self, places: Iterable[_Place[_T]]) -> PatternCursor[_T]:
        key = (*places, (self._tails, (), frozenset[_T]()))
        if key not in self._known:
            self._known[key] = PatternCursor(self, key)
        return self._known[key]
