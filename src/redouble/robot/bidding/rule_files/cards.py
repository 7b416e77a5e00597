"""Convention cards: a partnership's choices, and the conventions that they put in force."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from redouble.bridge.errors import InputError
from redouble.languages.source import ScriptText, Span, did_you_mean

LOWEST_NOTRUMP, HIGHEST_NOTRUMP = 10, 18
# Counting both ends. Responder has only one invitation with which to split the range.
NARROWEST_NOTRUMP, WIDEST_NOTRUMP = 2, 4

_RANGE = re.compile(r"\s*([0-9]{1,4})\s*(?:[-–—]|to)\s*([0-9]{1,4})\s*", re.IGNORECASE)
# A sign starts an item only after a space, since names and ranges have hyphens of their own.
_ITEM_BREAK = re.compile(r"[,;]|(?=\+)|\s(?=-[a-z]|-[0-9]{4})")
_NOTRUMP_ITEM = re.compile(r"(?:notrump|1?nt)(?![a-z])[\s=:]*(.*)|([0-9]+\s*[-–—]\s*[0-9]+)")
_SWITCH_ITEM = re.compile(r"(?:(-|no\s|without\s)|\+|use\s|with\s)?\s*(.*)", re.DOTALL)


class NotrumpRange(NamedTuple):
    """The high-card points of a 1NT opening."""

    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"


NOTRUMP_RANGES = [
    NotrumpRange(low, high)
    for low in range(LOWEST_NOTRUMP, HIGHEST_NOTRUMP)
    for high in range(low + NARROWEST_NOTRUMP - 1, min(low + WIDEST_NOTRUMP, HIGHEST_NOTRUMP + 1))
]


class Switch(NamedTuple):
    """Turns a convention on or off. `place` is where a file does so."""

    name: str
    is_on: bool
    place: tuple[ScriptText, Span] | None = None

    def error(self, message: str, hint: str = "") -> InputError:
        if self.place:
            return self.place[0].error(self.place[1], message, hint)
        return InputError(f"{message}. {hint}" if hint else message)


class Choices(NamedTuple):
    """What one file, or one system's name, changes on the card."""

    notrump: NotrumpRange | None = None
    switches: tuple[Switch, ...] = ()


@dataclass
class ConventionHead:
    """The head of a convention's file. It `needs` one name from each group, and `refusals` give
    the reason for each system that cannot play it."""

    name: str
    title: str = ""
    summary: str = ""
    replaces: list[str] = field(default_factory=list)
    needs: list[list[str]] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)

    def excludes(self, other: "ConventionHead") -> bool:
        return other.name in self.replaces or self.name in other.replaces

    def unmet_needs(self, on: Collection[str]) -> list[list[str]]:
        return [group for group in self.needs if not any(name in on for name in group)]


class SettledCard(NamedTuple):
    """A bundled system, its notrump range, and the conventions that are on, by name. `usual`
    is the system's own card, if this one is a partnership's."""

    system: str
    notrump: NotrumpRange
    conventions: dict[str, ConventionHead]
    usual: "SettledCard | None" = None

    @property
    def name(self) -> str:
        """On one line, with only what differs from the usual and does not follow from the rest."""
        usual, on = self.usual or self, self.conventions
        added = [name for name in on if name not in usual.conventions]
        removed = [
            f"no {name}"
            for name, head in usual.conventions.items()
            if name not in on
            and not head.unmet_needs(on)
            and not any(map(head.excludes, on.values()))
        ]
        notrump = [f"notrump {self.notrump}"] if self.notrump != usual.notrump else []
        return ", ".join([self.system, *notrump, *added, *removed])

    def depth(self, name: str) -> int:
        """How many conventions lie beneath this one, each needed by the one above."""
        needed = (each for group in self.conventions[name].needs for each in group)
        return max((self.depth(each) + 1 for each in needed if each in self.conventions), default=0)


def notrump_range(text: str) -> NotrumpRange:
    """Raises InputError."""
    if not (match := _RANGE.fullmatch(text)):
        raise InputError("'notrump' needs a range of points, as in: notrump 12-14")
    chosen = NotrumpRange(int(match[1]), int(match[2]))
    if chosen not in NOTRUMP_RANGES:
        raise InputError(
            f"a notrump range cannot be {chosen}: it covers {NARROWEST_NOTRUMP} to "
            f"{WIDEST_NOTRUMP} points between {LOWEST_NOTRUMP} and {HIGHEST_NOTRUMP}, as 12-14 does"
        )
    return chosen


def convention_name(text: str) -> str:
    """As its file is named, from any case and spacing."""
    return "-".join(re.split(r"[\s_-]+", text.strip().lower()))


def card_items(text: str) -> list[str]:
    """The parts of a card that is written on one line. The first names the system."""
    return [item.strip() for item in _ITEM_BREAK.split(text.lower())]


def choices_in(items: Iterable[str]) -> Choices:
    """From such items as `multi`, `no stayman` and `notrump 12-14`. Raises InputError."""
    notrump, switches = None, []
    for item in filter(None, items):
        if match := _NOTRUMP_ITEM.fullmatch(item):
            if notrump:
                raise InputError("a card has one notrump range")
            notrump = notrump_range(match[2] or match[1])
        elif match := _SWITCH_ITEM.fullmatch(item):
            switches.append(Switch(convention_name(match[2]), is_on=not match[1]))
    return Choices(notrump, tuple(switches))


def unknown_convention(name: str, names: Collection[str]) -> tuple[str, str]:
    """A message and a hint."""
    # People shorten names, as in `puppet`.
    longer = [each for each in names if len(name) > 3 and name in each]
    hint = f"Did you mean '{longer[0]}'?" if len(longer) == 1 else did_you_mean(name, names)
    listing = "'redouble bid --conventions' lists them."
    return f"there is no convention '{name[:60]}'", f"{hint} {listing}".strip()


def settled_card(
    system: str, choices: Iterable[Choices], convention: Callable[[Switch], ConventionHead]
) -> SettledCard:
    """The first choices are the system's own. Later ones overrule earlier ones, but each must
    agree with itself. Raises InputError."""
    notrump, on, cards = None, dict[str, ConventionHead](), list[SettledCard]()
    for each in choices:
        notrump = each.notrump or notrump
        _Switchboard(system, on, convention).apply(each.switches)
        assert notrump is not None, "every bundled system has a range"
        cards.append(
            SettledCard(system, notrump, dict(sorted(on.items())), cards[0] if cards else None)
        )
    return cards[-1]


class _Switchboard:
    def __init__(
        self,
        system: str,
        on: dict[str, ConventionHead],
        convention: Callable[[Switch], ConventionHead],
    ) -> None:
        self._system, self._on, self._convention = system, on, convention
        self._wanted: dict[str, Switch] = {}

    def apply(self, switches: Iterable[Switch]) -> None:
        for switch in switches:
            self._convention(switch)
            if self._wanted.setdefault(switch.name, switch).is_on != switch.is_on:
                raise switch.error(f"'{switch.name}' is switched both on and off")
        chosen = {name: each for name, each in self._wanted.items() if each.is_on}
        for name in self._wanted.keys() - chosen:
            self._on.pop(name, None)
        for switch in chosen.values():
            self._switch_on(switch, switch)
        for switch in chosen.values():
            self._meet_needs(switch.name, switch)
        while unmet := [name for name, each in self._on.items() if each.unmet_needs(self._on)]:
            del self._on[unmet[0]]

    def _switch_on(self, switch: Switch, cause: Switch) -> None:
        new = self._convention(switch)
        subject = f"'{new.name}'" + ("" if switch is cause else f", which '{cause.name}' needs,")
        if reason := new.refusals.get(self._system):
            raise cause.error(f"{subject} is not for {self._system}: {reason}")
        for old in [each for each in self._on.values() if new.excludes(each)]:
            if old.name in self._wanted:
                raise cause.error(f"{subject} cannot be played with '{old.name}'", "Choose one.")
            del self._on[old.name]
        self._on[new.name] = new

    def _meet_needs(self, name: str, cause: Switch) -> None:
        for group in self._on[name].needs:
            needed = next((each for each in group if each in self._on), None)
            if needed is None:
                needed = next((each for each in group if each not in self._wanted), None)
                if needed is None:
                    raise cause.error(f"'{name}' needs '{group[0]}', which is switched off")
                self._switch_on(Switch(needed, is_on=True, place=cause.place), cause)
            if needed not in self._wanted:
                self._wanted[needed] = cause
                self._meet_needs(needed, cause)
