"""Parses a request's set-up or script, and words its faults for the page.

A set-up is first written as a script that Dealer itself can run, with each test also in words.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat, Suit, holding_in, holding_text
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.wildcards import HONOURS, SMALL_CARDS, Wanted, Wildcards
from redouble.bridge.wording import plural
from redouble.services.scripts import Script, ScriptError, ScriptText, parse
from redouble.web.handlers.errors import SCRIPT, marked
from redouble.web.handlers.texts import check_script
from redouble.web.schemas.common import Problem
from redouble.web.schemas.dealing import Holding, Range, SeatSetup, Setup, Subject

_VULNERABLE = {"None": "none", "NS": "NS", "EW": "EW", "All": "all"}
_POINTS_A_SUIT = {
    "shortness": "({0} < 3 ? 3 - {0} : 0)",
    "length": "({0} > 4 ? {0} - 4 : 0)",
}


def parsed(subject: Subject) -> Script:
    if subject.setup is None:
        text = (subject.script or "").replace("\r\n", "\n").replace("\r", "\n")
        check_script(script := parse(ScriptText(SCRIPT, text)))
        return script
    script = parse(ScriptText(SCRIPT, script_of(subject.setup).text))
    script.title = " ".join(subject.setup.title.split())
    return script


def warnings_of(scripts: list[Script]) -> list[Problem]:
    sources = dict.fromkeys(text.source for script in scripts for text in script.texts)
    return [marked(complaint) for source in sources for complaint in source.complaints]


def in_the_setups_words(error: InputError, setup: Setup | None) -> InputError:
    """Tells of a clash without the script, which the user has not seen."""
    places = error.complaint.places if isinstance(error, ScriptError) and error.complaint else ()
    if setup is None or all(source.name != SCRIPT for source, _ in places):
        return error
    words = script_of(setup).words
    reasons = dict.fromkeys(
        words.get(source.line_of(span.start), "its other entries")
        if source.name == SCRIPT
        else f"{source.quote(span)}, in {source.name.strip('<>')}"
        for source, span in places
    )
    heading = "This is never true" if len(reasons) == 1 else "These clash"
    return IllegalError(f"no deal fits the set-up. {heading}: {'; '.join(reasons)}")


class Written(NamedTuple):
    """A set-up's script. `words` says what a line asks, by its number."""

    text: str
    words: dict[int, str]


class _Line(NamedTuple):
    text: str
    words: str = ""


def script_of(setup: Setup) -> Written:
    seats: dict[Seat, SeatSetup] = {seat: getattr(setup, seat.name.lower()) for seat in SEATS}
    _check_owners(seats)
    definitions, tests = list[_Line](), list[_Line]()
    for seat, own in seats.items():
        definitions += _definitions(seat, own, setup.distribution_by)
        tests += [*_range_tests(seat, own), *_wildcard_tests(seat, wildcards_of(own, seat))]
    width = max((len(test.text) for test in tests), default=0)
    condition = [
        _Line(f"{'  and' if place else '':5} {text:{width}}  // {words}", words)
        for place, (text, words) in enumerate(tests)
    ]
    parts = [
        list(map(_Line, _settings(setup))),
        [_predeal(seat, own) for seat, own in seats.items() if own.cards],
        definitions,
        [_Line("condition"), *condition] if tests else [],
    ]
    lines = [line for part in parts if part for line in (*part, _Line(""))]
    words = {number: line.words for number, line in enumerate(lines, 1) if line.words}
    return Written("\n".join(line.text for line in lines), words)


def wildcards_of(holding: Holding, seat: Seat) -> Wildcards:
    """Raises IllegalError if no hand could have them."""
    words = [*holding.cards, *holding.wildcards]
    if len(words) > HAND_SIZE:
        raise IllegalError(f"{seat.label} has {len(words)} cards and wildcards, and a hand has 13")
    try:
        return Wildcards.parse(" ".join(words or ["*?"]))
    except IllegalError as error:
        raise IllegalError(f"{seat.label} cannot have these cards: {error}") from None


def _check_owners(seats: dict[Seat, SeatSetup]) -> None:
    owners: dict[str, Seat] = {}
    for seat, own in seats.items():
        for card in own.cards:
            if (owner := owners.setdefault(card, seat)) != seat:
                raise IllegalError(f"{card} is given to both {owner.label} and {seat.label}")


def _settings(setup: Setup) -> Iterator[str]:
    # The language has no way to put a double quote inside text.
    if title := re.sub('"', "'", " ".join(setup.title.split())):
        yield f'title "{title}"'
    yield f"produce {setup.count}"
    if setup.first_board > 1:
        yield f"startboard {setup.first_board}"
    if setup.dealer:
        yield f"dealer {Seat.parse(setup.dealer).name.lower()}"
    if setup.vulnerability:
        yield f"vulnerable {_VULNERABLE[setup.vulnerability]}"


def predeal_text(seat: Seat, cards: int) -> str:
    holdings = [(suit, holding_text(holding_in(cards, suit))) for suit in Suit]
    text = ", ".join(suit.letter + ranks for suit, ranks in holdings if ranks)
    return f"predeal {seat.name.lower()} {text}"


def _predeal(seat: Seat, own: SeatSetup) -> _Line:
    cards = sum({1 << Card.parse(card).bit for card in own.cards})
    return _Line(predeal_text(seat, cards), "the cards that you have placed")


def _definitions(seat: Seat, own: SeatSetup, count: str) -> Iterator[_Line]:
    name = seat.name.lower()
    if own.distribution != Range():
        points = [_POINTS_A_SUIT[count].format(f"{suit.label}({name})") for suit in Suit]
        yield from _sum(f"{name}_distribution", points)
    hand = wildcards_of(own, seat)
    if hand.anywhere.honours:
        yield from _sum(f"{name}_spare_honours", list(_spares(hand, seat, HONOURS)))
    if hand.anywhere.small:
        yield from _sum(f"{name}_spare_small", list(_spares(hand, seat, SMALL_CARDS)))


def _sum(name: str, terms: list[str]) -> Iterator[_Line]:
    for place, term in enumerate(terms):
        yield _Line(f"{'':{len(name)}} + {term}" if place else f"{name} = {term}")


def _range_tests(seat: Seat, own: SeatSetup) -> Iterator[_Line]:
    name = seat.name.lower()
    ranges: list[tuple[Range, str, str]] = [
        *((getattr(own, suit.label), f"{suit.label}({name})", suit.label[:-1]) for suit in Suit),
        (own.hcp, f"hcp({name})", "high-card point"),
        (own.distribution, f"{name}_distribution", "distribution point"),
    ]
    for each, value, noun in ranges:
        if each.min is not None and each.min == each.max:
            yield _test(seat, value, "==", each.min, noun)
            continue
        if each.min:
            yield _test(seat, value, ">=", each.min, noun)
        if each.max is not None:
            yield _test(seat, value, "<=", each.max, noun)


def _wildcard_tests(seat: Seat, hand: Wildcards) -> Iterator[_Line]:
    """The same tests as `Wildcards.matches`, in functions that Dealer has."""
    name = seat.name.lower()
    for suit, wanted in zip(Suit, hand.suits, strict=True):
        one = suit.label[:-1]
        for cards, noun in ((HONOURS, f"{one} honour"), (SMALL_CARDS, f"small {one}")):
            if (needed := _needed(wanted, cards)) > (wanted.named & cards).bit_count():
                yield _test(seat, _count(seat, suit, cards), ">=", needed, noun)
        if wanted.any:
            yield _test(seat, f"{suit.label}({name})", ">=", wanted.size, one)
    if honours := hand.anywhere.honours:
        yield _test(seat, f"{name}_spare_honours", ">=", honours, "further honour")
    if small := hand.anywhere.small:
        yield _test(seat, f"{name}_spare_small", ">=", small, "further small card")


def _spares(hand: Wildcards, seat: Seat, cards: int) -> Iterator[str]:
    """How many of those cards each suit has, beyond what it needs for its own wildcards."""
    for suit, wanted in zip(Suit, hand.suits, strict=True):
        needed = _needed(wanted, cards)
        spare = _count(seat, suit, cards) + (f" - {needed}" if needed else "")
        room = f"{suit.label}({seat.name.lower()}) - {wanted.size}"
        yield f"({spare} < {room} ? {spare} : {room})" if wanted.any else f"({spare})"


def _needed(wanted: Wanted, cards: int) -> int:
    return (wanted.named & cards).bit_count() + (
        wanted.honours if cards == HONOURS else wanted.small
    )


def _count(seat: Seat, suit: Suit, cards: int) -> str:
    honours = f"top5({seat.name.lower()}, {suit.label})"
    return honours if cards == HONOURS else f"{suit.label}({seat.name.lower()}) - {honours}"


def _test(seat: Seat, value: str, relation: str, bound: int, noun: str) -> _Line:
    how = {"==": "exactly", ">=": "at least", "<=": "at most"}[relation]
    words = f"{seat.label} has {how} {bound} {plural(bound, noun)}"
    return _Line(f"{value} {relation} {bound}", words)
