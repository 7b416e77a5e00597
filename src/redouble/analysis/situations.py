"""What a player knows when asking a question, and the deals that fit it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from redouble.api.conditions.values import ConditionLike, as_condition
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import IllegalError, InputError, RedoubleError
from redouble.bridge.hands import Hand
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.conditions.relaxation import may_hold
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.conflicts import find_clash
from redouble.generator.stream import Batches, DealSpec, GaveUpError, matching_batches
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.running import locating_faults
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText
from redouble.languages.strategies import with_partner

if TYPE_CHECKING:
    from redouble.robot.bidding.hidden_hands import Clue
    from redouble.robot.bidding.turns import SystemPair


@dataclass(frozen=True, kw_only=True)
class Situation:
    """`table` is asked for only if there are calls."""

    hand: Hand
    seat: Seat
    dealer: Seat
    vulnerability: Vulnerability
    calls: tuple[str, ...]
    where: ConditionLike | None
    table: "Callable[[], SystemPair]"

    def __post_init__(self) -> None:
        if len(self.hand) != HAND_SIZE:
            raise IllegalError(f"the hand {self.hand} has {len(self.hand)} cards, and needs 13")

    @cached_property
    def script(self) -> Script:
        """Of `where`, and empty unless that is text."""
        text = self.where if isinstance(self.where, str) else ""
        return parse_script(ScriptText("<where>", with_partner(text, self.seat)))


class Constraints:
    """The situation as a condition on the deal."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.warnings: list[str] = []
        where = self._where(situation.where)
        self._given = replace(
            where,
            predeal=self._with_hand(where.predeal),
            dealer=situation.dealer,
            vulnerability=situation.vulnerability,
        )
        self.clues = self._clues()
        self.warnings += [clue.warning for clue in self.clues if clue.warning]

    def _where(self, where: ConditionLike | None) -> DealSpec:
        if where is not None and not isinstance(where, str):
            return as_condition(where)._search
        script = self.situation.script
        self.warnings += script.source.warnings
        own, situation = script.numbering, self.situation
        if own.dealer not in (None, situation.dealer):
            raise InputError("the condition names another dealer than the question does")
        if own.vulnerability not in (None, situation.vulnerability):
            raise InputError("the condition names another vulnerability than the question does")
        return DealSpec(script.condition, script.predeal)

    def _with_hand(self, predeal: Predeal) -> Predeal:
        seat, cards = self.situation.seat, self.situation.hand.bits
        try:
            held = predeal.cards.with_cards(seat, cards & ~predeal.cards.hands[seat])
        except IllegalError as error:
            raise IllegalError(f"the predeal clashes with {seat.label}'s hand: {error}") from None
        return replace(predeal, cards=held)

    def _clues(self) -> Sequence["Clue"]:
        known = self.situation
        if not known.calls:
            return []
        from redouble.robot.bidding.hidden_hands import clues

        turn = known.table().turn(known.dealer, known.vulnerability, known.calls)
        where, predeal = may_hold(self._given.condition), self._given.predeal
        return clues(turn, known.seat, known.hand.bits, where, predeal)

    @contextmanager
    def dealing(self, most: int, seed: int, threads: int) -> Iterator["DealBuffer"]:
        # The calls come first, so that divisions and searches meet only deals that fit them.
        condition = all_of([*(clue.condition for clue in self.clues), self._given.condition])
        search = replace(self._given, condition=condition)
        try:
            batches = matching_batches(search, seed=seed, threads=threads, count=most)
        except ImpossibleError:
            raise self._impossibility() from None
        try:
            with closing(batches), locating_faults():
                yield DealBuffer(batches, most)
        except GaveUpError as error:
            raise RedoubleError(
                f"gave up after finding {error.produced:,} of the deals: beside the hand and any "
                "auction, the condition is impossible or very rare"
            ) from None

    def _impossibility(self) -> InputError:
        parts = [*(clue.condition for clue in self.clues), may_hold(self._given.condition)]
        clash = find_clash(parts, self._given.predeal)
        calls = [f"{c.name} ({c.meaning})" for c in self.clues if c.condition in clash.parts]
        others = " and ".join([f"{self.situation.seat.label}'s hand", *calls])
        return IllegalError(f"the condition is impossible: no deal fits it beside {others}")


class DealBuffer:
    """A run's deals, by deal and seat. They are dealt only as far as they are asked for."""

    def __init__(self, batches: Batches, most: int) -> None:
        self._batches, self._count = batches, 0
        self._hands = np.zeros((most, 4), dtype=np.uint64)

    def __getitem__(self, deals: slice) -> NDArray[np.uint64]:
        while self._count < deals.stop:
            hands = next(self._batches).hands
            self._hands[self._count : self._count + len(hands)] = hands
            self._count += len(hands)
        return self._hands[deals]
