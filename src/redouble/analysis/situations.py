"""What a player knows when asking a question, and the deals that fit it."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import IllegalError, InputError, RedoubleError
from redouble.bridge.hands import Hand
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.conditions.relaxation import may_hold
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.conflicts import find_clash
from redouble.generator.run import GaveUpError
from redouble.generator.stream import Batches, DealSpec, matching_batches
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.running import locating_faults
from redouble.languages.source import ScriptText
from redouble.languages.strategies import with_partner
from redouble.parallel.progress import OnProgress, no_progress

if TYPE_CHECKING:
    from redouble.robot.bidding.book import SystemPair
    from redouble.robot.bidding.inference.hidden_hands import Clue


class Situation(NamedTuple):
    """What a player knows: the hand, the board, the calls so far, and anything else.

    `where` is that anything else, as Dealer's text or already parsed. The `systems` give the calls
    their meanings, so they are needed only if there are calls.
    """

    hand: Hand
    calls: tuple[Call, ...] = ()
    systems: "SystemPair | None" = None
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    where: DealSpec | str | None = None


class Constraints:
    """The situation of the player in `seat`, as a condition on the deal.

    `script` is its `where`, and is empty unless that is text.
    """

    def __init__(self, situation: Situation, seat: Seat) -> None:
        hand, where = situation.hand, situation.where
        if len(hand) != HAND_SIZE:
            raise IllegalError(f"the hand {hand} has {len(hand)} cards, and needs 13")
        self.situation, self.seat = situation, seat
        text = with_partner(where, seat) if isinstance(where, str) else ""
        self.script = parse_script(ScriptText("<where>", text))
        own = self.script.numbering
        if own.dealer not in (None, situation.dealer):
            raise InputError("the condition names another dealer than the question does")
        if own.vulnerability not in (None, situation.vulnerability):
            raise InputError("the condition names another vulnerability than the question does")
        if not isinstance(where, DealSpec):
            where = DealSpec(self.script.condition, self.script.predeal)
        self._given = replace(
            where,
            predeal=self._with_hand(where.predeal),
            dealer=situation.dealer,
            vulnerability=situation.vulnerability,
        )

    def _with_hand(self, predeal: Predeal) -> Predeal:
        seat, cards = self.seat, self.situation.hand.bits
        try:
            held = predeal.cards.with_cards(seat, cards & ~predeal.cards.hands[seat])
        except IllegalError as error:
            raise IllegalError(f"the predeal clashes with {seat.label}'s hand: {error}") from None
        return replace(predeal, cards=held)

    @cached_property
    def clues(self) -> Sequence["Clue"]:
        """What each call of the other seats says of that hand."""
        known = self.situation
        if not known.calls:
            return []
        from redouble.robot.bidding.inference.hidden_hands import clues

        assert known.systems is not None
        state = known.systems.state(known.dealer, known.vulnerability, known.calls)
        where, predeal = may_hold(self._given.condition), self._given.predeal
        return clues(state, self.seat, known.hand.bits, where, predeal)

    @property
    def warnings(self) -> list[str]:
        return [*self.script.source.warnings, *(c.warning for c in self.clues if c.warning)]

    @contextmanager
    def dealing(
        self, most: int, seed: int, threads: int, progress: OnProgress = no_progress
    ) -> Iterator["DealBuffer"]:
        """Up to `most` deals that fit."""
        # The calls come first, so that divisions and searches meet only deals that fit them.
        condition = all_of([*(clue.condition for clue in self.clues), self._given.condition])
        spec = replace(self._given, condition=condition)
        try:
            batches = matching_batches(
                spec, seed=seed, threads=threads, count=most, progress=progress
            )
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
        others = " and ".join([f"{self.seat.label}'s hand", *calls])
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
