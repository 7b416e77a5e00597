"""What a player knows when asking a question, and the deals that fit it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from redouble.analysis.layouts import DealBuffer, fair_deals, read_deals
from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError, InputError, RedoubleError
from redouble.bridge.hands import Hand
from redouble.bridge.wording import listed
from redouble.conditions.logic import TRUE, all_of
from redouble.conditions.predeal import Predeal
from redouble.conditions.relaxation import may_hold
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.conflicts import find_clash
from redouble.generator.run import DEFAULT_EFFORT, GaveUpError
from redouble.generator.stream import Batches, DealSpec
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.running import locating_faults
from redouble.languages.dealer.script import Script
from redouble.languages.own_words import class_condition, is_class, with_own_words
from redouble.languages.source import ScriptText
from redouble.parallel.progress import OnProgress, no_progress

if TYPE_CHECKING:
    from redouble.robot.bidding.book import AuctionState, SystemPair
    from redouble.robot.bidding.inference.hidden_hands import Clue

# In tries for each deal. Calls that are rarer together would take many minutes to deal.
_EXACT_EFFORT = 1_000_000
# What the exact reading's errors end with.
_NOT_EXACT = "Leave out --exact (in Python, exact=) to allow for other styles"


class NoDealsError(RedoubleError):
    """The search for deals that fit gave up."""


class HandClass(NamedTuple):
    """Any hand that fits a condition, which is the `text` unless a `spec` has it parsed."""

    text: str
    spec: DealSpec | None = None

    def __str__(self) -> str:
        return " ".join(self.text.split())


def hand_or_class(text: Hand | str) -> Hand | HandClass:
    """A class is such as `any flat 9`, or `balanced(me) and hcp(me) >= 9`."""
    return HandClass(text) if isinstance(text, str) and is_class(text) else Hand.parse(text)


class Situation(NamedTuple):
    """What a player knows: the hand, the board, the calls so far, and anything else.

    `where` is that anything else, as Dealer's text or already parsed. The `systems` are needed
    only if there is an auction. `notes` are on its calls, by place, from a record unless it
    `has_typed_notes`. If it `is_exact`, each call means just what the book means by it.
    """

    hand: Hand | HandClass
    calls: tuple[Call, ...] = ()
    systems: "SystemPair | None" = None
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    where: DealSpec | str | None = None
    notes: tuple[Remark, ...] = ()
    has_typed_notes: bool = False
    is_exact: bool = False


def notes_on(calls: Sequence[Call], explanations: Mapping[str, str]) -> tuple[Remark, ...]:
    """Each explanation is under its call, or the call's number from 1."""
    notes = [Remark()] * len(calls)
    for key, text in explanations.items():
        if (name := str(key).strip()).isdecimal():
            places = [n for n in range(len(calls)) if str(n + 1) == name]
        else:
            places = [n for n, call in enumerate(calls) if call is Call.parse(name)]
        if not places:
            raise InputError(f"the auction has no call {name:.20} to explain")
        if len(places) > 1:
            numbers = listed((place + 1 for place in places), "or")
            raise InputError(f"{name} is called more than once, so explain it by number: {numbers}")
        if not isinstance(text, str):
            raise TypeError(f"an explanation is text, not {type(text).__name__}")
        notes[places[0]] = Remark(text)
    return tuple(notes) if explanations else ()


class Constraints:
    """The situation of the player in `seat`, as the deals that fit it.

    `script` is its `where`, and is empty unless that is text. The `hidden` seats are those whose
    cards vary, so they include the player's own if it holds a class of hands.
    """

    def __init__(self, situation: Situation, seat: Seat) -> None:
        self.situation, self.seat = situation, seat
        where = situation.where
        self.hidden = [s for s in Seat if s != seat or isinstance(situation.hand, HandClass)]
        self._script_warnings: list[str] = []
        self.script = self._parsed("<where>", where if isinstance(where, str) else "")
        if not isinstance(where, DealSpec):
            where = DealSpec(self.script.condition, self.script.predeal)
        self._given = self._joined(self._own_hand(), where)

    def _parsed(self, name: str, text: str) -> Script:
        script = parse_script(ScriptText(name, with_own_words(text, self.seat)))
        if script.numbering.dealer not in (None, self.situation.dealer):
            raise InputError("the condition names another dealer than the question does")
        if script.numbering.vulnerability not in (None, self.situation.vulnerability):
            raise InputError("the condition names another vulnerability than the question does")
        self._script_warnings += script.source.warnings
        return script

    def _own_hand(self) -> DealSpec:
        hand, seat = self.situation.hand, self.seat
        if isinstance(hand, Hand):
            if len(hand) != HAND_SIZE:
                raise IllegalError(f"the hand {hand} has {len(hand)} cards, and needs 13")
            return DealSpec(TRUE, Predeal(PartialDeal().with_cards(seat, hand.bits)))
        if (spec := hand.spec) is None:
            script = self._parsed("<hand>", class_condition(hand.text))
            spec = DealSpec(script.condition, script.predeal)
        if spec.condition.needs_solver or {*spec.condition.seats, *spec.predeal.seats()} - {seat}:
            raise InputError(
                f"a class of hands is about your own cards alone, and you are {seat.label}. "
                "Say the rest with --where (in Python, where=)"
            )
        return spec

    def _joined(self, own: DealSpec, where: DealSpec) -> DealSpec:
        seat, cards = self.seat, where.predeal.cards
        try:
            cards = cards.with_cards(seat, own.predeal.cards.hands[seat] & ~cards.hands[seat])
        except IllegalError as error:
            raise IllegalError(f"the predeal clashes with {seat.label}'s hand: {error}") from None
        return DealSpec(
            all_of(each.condition for each in (own, where) if each.condition is not TRUE),
            Predeal(cards, own.predeal.givens + where.predeal.givens),
            own.predicates + where.predicates,
            self.situation.dealer,
            self.situation.vulnerability,
        )

    @cached_property
    def state(self) -> "AuctionState":
        known = self.situation
        assert known.systems is not None
        return known.systems.state(known.dealer, known.vulnerability, known.calls)

    @cached_property
    def _clues(self) -> Sequence["Clue"]:
        """None, unless the reading is exact."""
        if not (self.situation.is_exact and self.situation.calls):
            return []
        from redouble.robot.bidding.inference.hidden_hands import clues

        try:
            return clues(self.state, self.hidden)
        except InputError as error:
            raise IllegalError(f"{error}. {_NOT_EXACT}") from None

    @property
    def warnings(self) -> list[str]:
        warnings = [*self._script_warnings, *(c.warning for c in self._clues if c.warning)]
        known = self.situation
        if not (known.has_typed_notes and known.notes):
            return warnings
        if known.is_exact:
            return [*warnings, "the exact reading takes no notice of explanations"]
        from redouble.robot.reading.notes import promise_of

        return warnings + [
            f"the explanation of {call}, {note.note[:60]!r}, is not understood. Give points and "
            "lengths, as in '12-14' or '5+ hearts'"
            for call, note in zip(known.calls, known.notes, strict=False)
            if note.note and not any(promise_of(note, call))
        ]

    @contextmanager
    def dealing(
        self, most: int, seed: int, threads: int, progress: OnProgress = no_progress
    ) -> Iterator[DealBuffer]:
        """Up to `most` deals that fit."""
        try:
            with closing(self._batches(seed, threads, progress)) as batches, locating_faults():
                yield DealBuffer(batches, most)
        except ImpossibleError:
            raise self._impossibility() from None
        except GaveUpError:
            cause = "the condition is impossible or very rare, beside the hand and any auction"
            if self._clues:
                cause = (
                    f"next to none fits the book's meanings and what else is known. {_NOT_EXACT}"
                )
            raise NoDealsError(f"gave up looking for deals: {cause}") from None

    def _batches(self, seed: int, threads: int, progress: OnProgress) -> Batches:
        known, given = self.situation, self._given
        if known.calls and not known.is_exact:
            from redouble.robot.reading.auction_reading import AuctionReading

            return read_deals(
                AuctionReading(self.state, known.notes), given, seed, threads, progress
            )
        # The calls come first, so that divisions and searches meet only deals that fit them.
        condition = all_of([*(clue.condition for clue in self._clues), given.condition])
        effort = _EXACT_EFFORT if self._clues and not condition.needs_solver else DEFAULT_EFFORT
        return fair_deals(replace(given, condition=condition), seed, threads, progress, effort)

    def _impossibility(self) -> InputError:
        parts = [*(clue.condition for clue in self._clues), may_hold(self._given.condition)]
        clash = find_clash(parts, self._given.predeal)
        hand = f"{self.seat.label}'s hand"
        if calls := [f"{c.name} ({c.meaning})" for c in self._clues if c.condition in clash.parts]:
            known = f"{hand} and any condition"
            return IllegalError(f"no deal fits {listed(calls)} beside {known}. {_NOT_EXACT}")
        if isinstance(own := self.situation.hand, HandClass):
            return IllegalError(f"'{own.text:.80}' is impossible: no such hand fits what is known")
        return IllegalError(f"the condition is impossible: no deal fits it beside {hand}")
