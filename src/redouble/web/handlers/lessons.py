"""Deals an order's boards: one script's, or a mix by quota."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from redouble.bridge.boards import Board
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError, RedoubleError
from redouble.formats.writing import Dealt
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import Run, StopReason
from redouble.languages.dealer.quotas import narrowed_by_quota
from redouble.languages.dealer.running import RunRequest, limits, locating_faults, start_run
from redouble.languages.dealer.script import Script
from redouble.languages.dealer.solving_warnings import warn_of_par_on_boards
from redouble.languages.source import ScriptText
from redouble.lessons.quotas import apportioned, kind_seed, shuffled
from redouble.lessons.rotation import Rotation, Seating
from redouble.parallel.threads import available_cores
from redouble.web.handlers.setup import in_the_setups_words, parsed, warnings_of
from redouble.web.handlers.texts import checked_boards
from redouble.web.limits import MAX_MEASURED_DEALS, MAX_SHUFFLES
from redouble.web.schemas.common import Problem
from redouble.web.schemas.dealing import Order

_ROTATIONS = {
    "none": Rotation.NONE,
    "rotate": Rotation.WITH_DEALER,
    "alternate": Rotation.BETWEEN_PARTNERS,
}


@dataclass
class Kind:
    """Only a kind in a mix has a name."""

    script: Script
    name: str
    run: Run
    batches: list[DealArray]


class Lesson:
    """Planned when it is made. It keeps its deals if they are at most `most_boards`. A larger run
    is refused, unless it is only for statistics and does not `need_boards`."""

    def __init__(self, order: Order, most_boards: int, *, needs_boards: bool = False) -> None:
        self.script = script = parsed(order)
        self.warnings: list[str] = []
        self.rotation = _ROTATIONS[order.rotation]
        if self.rotation is not Rotation.NONE:
            self._choose_opener()
        self.seed = script.chosen_seed(None if order.seed is None else int(order.seed))
        needs_boards = needs_boards or script.prints
        self._wanted, self._generate = self._size(order, needs_boards)
        self.has_boards = self._wanted is not None and self._wanted <= most_boards
        if needs_boards and not self.has_boards:
            raise InputError(
                f"the limit is {most_boards:,} boards, and this asks for {self._wanted:,}. "
                "Give a smaller number"
            )
        with in_the_setups_words(order.setup):
            self.kinds = list(self._kinds(order))

    @property
    def produced(self) -> int:
        return sum(kind.run.produced for kind in self.kinds)

    @property
    def share_done(self) -> float:
        if len(self.kinds) > 1 and self._wanted:
            return self.produced / self._wanted
        return self.kinds[0].run.progress

    def problems(self) -> list[Problem]:
        own = [Problem(message=message) for message in self.warnings]
        return own + warnings_of([kind.script for kind in self.kinds])

    def deal(self, on_step: Callable[[], None]) -> None:
        for kind in self.kinds:
            with locating_faults(), closing(kind.run.steps(available_cores())) as steps:
                for _ in steps:
                    on_step()
            self._check_ending(kind)

    def seated(self) -> Iterator[tuple[Kind, DealArray, DealArray]]:
        """In the boards' order: the deals as they were dealt, and as they lie on the boards."""
        pieces = [(0, batch) for batch in self.kinds[0].batches]
        if self.kinds[0].name:
            pieces = list(shuffled([kind.batches for kind in self.kinds], self.seed))
        seating = Seating(self.script.numbering, self.rotation)
        number = self.script.numbering.first_board
        for place, batch in pieces:
            yield self.kinds[place], batch, seating.seated(batch, number)
            number += len(batch)

    def boards(self) -> list[Board]:
        return list(checked_boards(self._boards()))

    def _boards(self) -> Iterator[Board]:
        for kind, _, batch in self.seated():
            assert batch.boards is not None
            tags = {"Event": self.script.title, "Description": kind.name}
            known = {name: text for name, text in tags.items() if text}
            yield from Dealt(batch.hands, batch.boards, known).boards()

    def _choose_opener(self) -> None:
        script = self.script
        opener = script.first_speaker
        if opener is None:
            opener = Seat.NORTH
            self.warnings.append("no dealer is named, so North's hand is the one that speaks first")
        script.numbering = replace(script.numbering, dealer=opener)

    def _size(self, order: Order, needs_boards: bool) -> tuple[int | None, int | None]:
        """The limits on deals and on shuffles."""
        if count := order.count or sum(quota.share for quota in order.quotas):
            return count, None
        produce, generate = limits(self.script.produce, self.script.generate, prints=needs_boards)
        if produce and produce > MAX_MEASURED_DEALS:
            raise InputError(f"the limit is {MAX_MEASURED_DEALS:,} deals. Make 'produce' smaller")
        if not produce and generate and generate > MAX_SHUFFLES:
            raise InputError(
                f"with no 'produce', the limit is {MAX_SHUFFLES:,} shuffles. "
                "Make 'generate' smaller"
            )
        return produce, generate

    def _kinds(self, order: Order) -> Iterator[Kind]:
        if not order.quotas:
            yield self._kind(self.script, "", RunRequest(self.seed, self._wanted, self._generate))
            return
        counts = apportioned(self._wanted or 0, [quota.share for quota in order.quotas])
        for place, (quota, count) in enumerate(zip(order.quotas, counts, strict=True)):
            written = ScriptText(f"<quota {place + 1}>", quota.condition)
            script, name = narrowed_by_quota(self.script, written, {})
            if count:
                yield self._kind(script, name, RunRequest(kind_seed(self.seed, place), count, None))
            else:
                self.warnings.append(f"so small a set has no room for {name}")

    def _kind(self, script: Script, name: str, request: RunRequest) -> Kind:
        batches: list[DealArray] = []
        if self.has_boards:
            warn_of_par_on_boards(script, request)
        run = start_run(script, request, batches.append if self.has_boards else None)
        return Kind(script, name, run, batches)

    def _check_ending(self, kind: Kind) -> None:
        run, of_kind = kind.run, f" of the kind '{kind.name}'" * bool(kind.name)
        if run.ending is StopReason.GAVE_UP:
            raise RedoubleError(
                f"gave up after {run.tries:,} tries, which found {run.produced:,} deals{of_kind}. "
                "The condition is impossible or very rare, so loosen it"
            )
        if run.ending is StopReason.EXHAUSTED and (run.produce or not run.produced):
            cause = (
                f"the script ends at {self._generate:,} shuffles (see 'generate'). "
                "Give a number of boards to get them regardless"
            )
            if not run.produced:
                raise RedoubleError(f"no deal matched: {cause}")
            self.warnings.append(f"fewer deals than the {run.produce:,} wanted: {cause}")
