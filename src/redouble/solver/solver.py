"""Double-dummy answers: what happens when all four seats see every card and play perfectly."""

import operator
import threading
from collections.abc import Sequence
from itertools import chain

from redouble import _native
from redouble._code_path import code_path
from redouble.bridge.cards import Card, Seat, Suit, card_at
from redouble.bridge.deals import Deal
from redouble.bridge.errors import CancelledError, InputError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import STRAINS, Strain
from redouble.bridge.tables import TrickTable
from redouble.parallel.lease import borrowed

DEFAULT_MEMORY_MB = 256
MAX_MEMORY_MB = 1 << 20
_NO_GUESS = -1


class _Cancellation:
    """Apart from the solver, so that the native search's reference to it makes no cycle."""

    requested = False

    def check(self) -> None:
        # Running any Python code also lets Ctrl-C raise in the main thread.
        if self.requested:
            self.requested = False
            raise CancelledError("the search was cancelled")


class Solver:
    """The double-dummy solver, with a transposition table that never outgrows `memory_mb`.

    Solvers share nothing and release the GIL, so give each thread its own. Threads that share
    one take turns.
    """

    def __init__(self, *, memory_mb: int = DEFAULT_MEMORY_MB) -> None:
        self._cancellation = _Cancellation()
        self._lock = threading.Lock()
        self._search = _native.Solver(
            checked_memory(memory_mb) << 20, code_path(), self._cancellation.check
        )

    @property
    def nodes(self) -> int:
        """How many positions it has searched."""
        return self._search.nodes

    def cancel(self) -> None:
        """From any thread: the search under way, or else the next, raises CancelledError."""
        self._cancellation.requested = True

    def tricks(self, deal: Deal | str, *, declarer: Seat | str, strain: Strain | Suit | str) -> int:
        """Declarer's tricks."""
        deal = Deal.parse(deal)
        return deal.size - self._defenders_tricks(deal, declarer, strain, 0, deal.size)

    def makes(
        self, deal: Deal | str, tricks: int, *, declarer: Seat | str, strain: Strain | Suit | str
    ) -> bool:
        """Whether declarer takes at least so many tricks. One search, so quicker than `tricks`."""
        deal, declarer, strain = Deal.parse(deal), Seat.parse(declarer), Strain.parse(strain)
        if not 0 < operator.index(tricks) <= deal.size:
            return tricks <= 0
        spare = deal.size - tricks
        return self._defenders_tricks(deal, declarer, strain, spare, spare + 1) == spare

    def table(self, deal: Deal | str) -> TrickTable:
        """The tricks of every declarer in every strain."""
        deal = Deal.parse(deal)
        rows = [tricks_by_declarer(self, deal, strain) for strain in STRAINS]
        return TrickTable(tuple(chain.from_iterable(rows)), deal.size)

    def value(self, position: Position) -> int:
        """The tricks that the side to play takes, from the current trick on."""
        _check_position(position)
        return self._value(position, 0, position.tricks_left, _NO_GUESS)

    def card_values(self, position: Position) -> dict[Card, int]:
        """Each legal card, from the top spade down, and the `value` of playing it."""
        _check_position(position)
        if not position.tricks_left:
            return {}
        with self._lock:
            self._cancellation.check()
            values = self._search.card_values(*_native_form(position))
        return {card_at(bit): tricks for bit, tricks in values}

    def trace(self, position: Position) -> list[int]:
        """Declarer's tricks for the whole deal: before the opening lead, and after each card.

        Declarer is on the right of the opening leader.
        """
        _check_position(position)
        declarer = position.leader.after(3)
        now = Position(position.deal, position.strain, position.leader)
        totals = [now.tricks_left - self.value(now)]
        for card in position.played:
            before, now = now, now.play(card)
            totals.append(self._total_after(before.turn, now, declarer, totals[-1]))
        return totals

    def _total_after(self, player: Seat, now: Position, declarer: Seat, last_total: int) -> int:
        """Declarer's total, given what it was before the player's card."""
        side_to_play, left = now.turn, now.tricks_left
        size = now.deal.size
        declaring = side_to_play.side == declarer.side
        won = now.tricks_won(side_to_play)
        unchanged = min(max((last_total if declaring else size - last_total) - won, 0), left)
        # A card never gains for its own side, so one search usually shows that it cost nothing.
        low, high = (0, unchanged) if player.side == side_to_play.side else (unchanged, left)
        total = won + self._value(now, low, high, unchanged)
        return total if declaring else size - total

    def _value(self, position: Position, low: int, high: int, guess: int) -> int:
        if low == high:
            return low
        with self._lock:
            self._cancellation.check()
            return self._search.tricks(*_native_form(position), low, high, guess)

    def _defenders_tricks(
        self, deal: Deal, declarer: Seat | str, strain: Strain | Suit | str, low: int, high: int
    ) -> int:
        trump, leader = Strain.parse(strain).trump, Seat.parse(declarer).after()
        with self._lock:
            self._cancellation.check()
            return self._search.tricks(deal.hands, trump, leader, (), low, high)


def own_solver(memory_mb: int = DEFAULT_MEMORY_MB) -> Solver:
    """The calling thread's. Inside an executor's job, its search ends when the map is closed."""
    return borrowed(_new_solver, memory_mb)


def _new_solver(memory_mb: int) -> Solver:
    return Solver(memory_mb=memory_mb)


def tricks_by_declarer(solver: Solver, deal: Deal, strain: Strain) -> list[int]:
    """One strain of the table, from North. Not a method, so that it stays out of the public API."""
    with solver._lock:
        solver._cancellation.check()
        return solver._search.declarer_tricks(deal.hands, strain.trump)


def values_of_leads(solver: Solver, opening: Position, cards: Sequence[Card]) -> list[int]:
    """As `card_values`, for only these cards, of a position in which none has been played."""
    size, guess, values = opening.tricks_left, _NO_GUESS, []
    for card in cards:
        # Most leads come to the same, so each is a good guess at the next.
        guess = solver._value(opening.play(card), 0, size, guess)
        values.append(size - guess)
    return values


def search_of(solver: Solver) -> _native.Solver:
    """For a thread that has the solver to itself."""
    return solver._search


def checked_memory(megabytes: int) -> int:
    if not 1 <= operator.index(megabytes) <= MAX_MEMORY_MB:
        raise InputError(f"a solver's memory is 1 to {MAX_MEMORY_MB:,} MB, not {megabytes}")
    return operator.index(megabytes)


def _check_position(position: object) -> None:
    if not isinstance(position, Position):
        raise TypeError(
            f"this needs a Position(deal, strain, leader), not {type(position).__name__}"
        )


def _native_form(position: Position) -> tuple[tuple[int, ...], int, int, list[int]]:
    trick = [card.bit for card in position.trick]
    return position.hands, position.strain.trump, position.trick_leader, trick
