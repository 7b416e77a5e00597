"""Tries a system in the situations of agreed_situations.txt, whose head gives their format."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from redouble import Hand, Seat, Vulnerability, batches
from redouble.bridge.auctions import PASS, Auction, Call, IllegalCallError
from redouble.robot.bidding.book import Hands, SystemPair
from redouble.robot.bidding.system import load_system

SITUATIONS = Path(__file__).parents[1] / "robot" / "bidding" / "agreed_situations.txt"
MOST_WRONG = 0.01

_KEYS = {"after", "suits", "hand", "right", "wrong", "needs", "without", "only", "against"}
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_CHOICES = {"M": "HS", "oM": "HS", "m": "CD", "om": "CD"} | dict.fromkeys("xyz", "CDHS")
_VARIABLE = re.compile(r"(?<![A-Za-z_])(?:o?[Mm]|[xyz])(?![A-Za-z_])")
_COUNT = re.compile(r"\b(hcp|aces|kings|queens|tens|top[2-5])\b(?:\(([SHDC])\))?")
_WE_OPEN_A_CLUB = re.compile(r"(?:P |\(P\) )*1C")
_LET = re.compile(r"let (\w+)(?:\((.*?)\))? = (.*)")

# The suit's letter for each variable.
Suits = dict[str, str]


class Situation(NamedTuple):
    """Its `lines` are by their first words, with the file's definitions written out."""

    title: str
    lines: dict[str, str]

    def items(self, key: str) -> list[str]:
        return [item.strip() for item in self.lines.get(key, "").split(",") if item.strip()]


class WrongCall(NamedTuple):
    auction: str
    vulnerability: Vulnerability
    hand: Hand
    call: str
    rule: str

    def __str__(self) -> str:
        where = f"{self.auction}, {self.vulnerability.name.lower()} vulnerable"
        return f"{where}: {self.hand} calls {self.call} ({self.rule})"


class Trial(NamedTuple):
    title: str
    system: str
    calls: int
    wrong: list[WrongCall]

    @property
    def share_wrong(self) -> float:
        return len(self.wrong) / self.calls


def read_situations() -> list[Situation]:
    definitions, situations = list[tuple[str, ...]](), list[Situation]()
    text = re.sub(r"\n {4,}", " ", SITUATIONS.read_text(encoding="utf-8"))
    for line in text.splitlines():
        if definition := _LET.fullmatch(line):
            definitions.append(definition.groups(default=""))
        elif line.startswith(" "):
            key, value = line.split(maxsplit=1)
            assert key in _KEYS - situations[-1].lines.keys(), line
            situations[-1].lines[key] = _written_out(value, definitions) if key == "hand" else value
        elif line and not line.startswith("#"):
            situations.append(Situation(line, {}))
    return situations


def tried(situation: Situation, name: str, count: int, seed: int) -> Trial | None:
    """With at least `count` hands, shared among its auctions. None if the card rules it out."""
    card = load_system(name).card
    assert card
    if not (
        name in (situation.items("only") or [name])
        and card.conventions.keys() >= set(situation.items("needs"))
        and card.conventions.keys().isdisjoint(situation.items("without"))
    ):
        return None
    systems = _systems(name, situation.lines.get("against", "standard"))
    has_strong_club = card.system == "precision"
    variations = _variations(situation)
    if has_strong_club and situation.items("only") != [name]:
        variations = [each for each in variations if not _WE_OPEN_A_CLUB.match(each[0])]
    assert variations, f"no auction is legal in '{situation.title}'"
    numbers = {"low": card.notrump.low, "high": card.notrump.high}
    numbers["top"] = 15 if has_strong_club else 19
    rng, calls, wrong = random.Random(f"{seed} {situation.title}"), 0, list[WrongCall]()
    for auction, suits in variations:
        condition = _substituted(_with_suits(situation.lines["hand"], suits), numbers)
        hands = _hands(condition, -(-count // len(variations)), seed)
        # With many auctions, a choice of vulnerabilities for each still covers them all.
        chosen = rng.sample(list(Vulnerability), 4 if len(variations) < 4 else 2)
        for place, vulnerability in enumerate(chosen):
            some = hands[place :: len(chosen)] if len(hands) > 1 else hands
            calls += len(some)
            wrong += _wrong_calls(situation, suits, systems, auction, vulnerability, some)
    return Trial(situation.title, name, calls, wrong)


def _wrong_calls(
    situation: Situation,
    suits: Suits,
    systems: SystemPair,
    auction: str,
    vulnerability: Vulnerability,
    hands: Hands,
) -> Iterator[WrongCall]:
    """The bidder is North."""
    calls, lists_right = _calls(auction), "right" in situation.lines
    state = systems.state(Seat(-len(calls) % 4), vulnerability, calls)
    forms = _with_suits(situation.lines["right" if lists_right else "wrong"], suits).split()
    for hand, place in zip(hands.tolist(), state.choose_each(hands).tolist(), strict=True):
        call, bound = state.choice_at(place)
        if any(_is_form_of(form, call) for form in forms) != lists_right:
            rule = f'{bound.rule.place} "{bound.meaning}"' if bound else "no rule"
            yield WrongCall(auction, vulnerability, Hand(hand), call, rule)


def _is_form_of(form: str, call: Call) -> bool:
    if call.is_bid:
        return fnmatchcase(call, form[0] + form[1:].replace("?", "*"))
    return call == (PASS if form == "P" else form)


def _variations(situation: Situation) -> list[tuple[str, Suits]]:
    """Each legal auction with each choice of suits."""
    found = {}
    for auction in situation.items("after"):
        words = auction.split()
        theirs = [len(words[place:]) % 2 == 1 and word != "-" for place, word in enumerate(words)]
        assert [word.startswith("(") for word in words] == theirs, auction
        others = (situation.lines.get(key, "") for key in ("suits", "hand", "right", "wrong"))
        for suits in _choices_of_suits(" ".join([auction, *others])):
            order = _with_suits(situation.lines.get("suits", ""), suits).split(" < ")
            if order == sorted(set(order)) and _is_open(filled := _with_suits(auction, suits)):
                found[filled, *suits.values()] = filled, suits
    return list(found.values())


def _choices_of_suits(text: str) -> Iterator[Suits]:
    names = sorted(set(_VARIABLE.findall(text)))
    for letters in permutations(_SUITS, len(names)):
        suits = dict(zip(names, letters, strict=True))
        if all(letter in _CHOICES[name] for name, letter in suits.items()):
            yield suits


def _calls(auction: str) -> list[str]:
    return re.findall(r"\w+", auction)


def _is_open(auction: str) -> bool:
    try:
        return not Auction(Seat.NORTH, _calls(auction)).has_ended
    except IllegalCallError:
        return False


def _with_suits(text: str, suits: Suits) -> str:
    return _VARIABLE.sub(lambda name: suits[name[0]], text)


def _substituted(text: str, values: Mapping[str, object]) -> str:
    return re.sub(r"\w+", lambda word: str(values.get(word[0], word[0])), text)


def _written_out(text: str, definitions: Sequence[tuple[str, ...]]) -> str:
    """A definition may use those before it. An argument has no brackets."""
    for name, parameters, body in reversed(definitions):
        for use in set(re.findall(rf"\b{name}\b(?:\([^()]*\))?", text)):
            arguments = use[len(name) + 1 : -1].split(", ")
            values = dict(zip(parameters.split(", "), arguments, strict=True))
            text = re.sub(rf"\b{re.escape(use)}(?!\w)", f"({_substituted(body, values)})", text)
    return text


@cache
def _hands(condition: str, count: int, seed: int) -> Hands:
    if "." in condition:
        return np.array([Hand.parse(condition).bits], np.uint64)
    script = _COUNT.sub(
        lambda term: f"{term[1]}(north{', ' + _SUITS[term[2]] if term[2] else ''})", condition
    ).replace("shape(", "shape(north, ")
    script = _substituted(script, {letter: f"{suit}(north)" for letter, suit in _SUITS.items()})
    (batch,) = batches(script, count, seed=seed, threads=1)
    return batch.hands[:, Seat.NORTH]


@lru_cache(maxsize=4)
def _systems(ours: str, theirs: str) -> SystemPair:
    return SystemPair(load_system(ours), load_system(theirs))
