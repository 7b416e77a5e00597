"""Where the play of a board went wrong, by the standard of double-dummy play."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.par import Par
from redouble.bridge.par import par as par_of
from redouble.bridge.positions import Position
from redouble.bridge.tables import TrickTable
from redouble.solver.solver import Solver

Role: TypeAlias = Literal["lead", "declarer", "defence"]


@dataclass(frozen=True, kw_only=True)
class Slip:
    """A card that cost its side `cost` tricks, where any of `better` would have cost none.

    `seat` held the card and `player` chose it, so they differ for dummy's. `trick` counts from 1.
    `role` is "lead" for the opening lead, "defence" for a defender's later card, or "declarer".
    """

    trick: int
    seat: Seat
    player: Seat
    role: Role
    card: Card
    cost: int
    better: tuple[Card, ...]


@dataclass(frozen=True, kw_only=True)
class Review:
    """`trace` is declarer's double-dummy total before the lead and after each card.

    It is empty without a contract and a declarer. `table` is None for an ending, or if par was
    not asked for.
    """

    board: Board
    table: TrickTable | None
    trace: tuple[int, ...]
    slips: tuple[Slip, ...]

    @property
    def par(self) -> Par | None:
        if self.table is None:
            return None
        return par_of(self.table, self.board.dealer, self.board.vulnerability)

    @property
    def unexplained(self) -> int | None:
        """The recorded result less the end of `trace`: what declarer gained by no recorded card.

        It comes of a claim, or of play that the record leaves out. None if either is unknown.
        """
        # An ending's result may count the tricks before it.
        if self.board.result is None or not self.trace or self.board.deal.size != HAND_SIZE:
            return None
        return self.board.result - self.trace[-1]


def review(board: Board, *, par: bool = True, solver: Solver | None = None) -> Review:
    """The board's par, and each card of its play that cost a trick.

    Par takes most of the time. It is always solved, since a stored table may be out of date.
    """
    if not isinstance(board, Board):
        raise TypeError(
            f"review takes one Board, such as read_boards gives, not {type(board).__name__}"
        )
    if not isinstance(solver, Solver | None):
        raise TypeError(f"solver is a Solver, not {type(solver).__name__}")
    position = board.position()
    solver = solver or Solver()
    trace = tuple(solver.trace(position)) if position else ()
    slips = tuple(_slips(solver, position, trace)) if position else ()
    table = solver.table(board.deal) if par and board.deal.size == HAND_SIZE else None
    return Review(board=board, table=table, trace=trace, slips=slips)


def turns(position: Position) -> Iterator[tuple[Seat, Seat, Role]]:
    """For each card played: the seat that held it, the one that chose it, and in what role."""
    declarer, leaders = position.leader.after(3), (position.leader, *position.winners)
    for place in range(len(position.played)):
        seat = leaders[place // 4].after(place)
        if seat.side == declarer.side:
            yield seat, declarer, "declarer"
        else:
            # An ending's first card is no opening lead.
            opens = place == 0 and position.deal.size == HAND_SIZE
            yield seat, seat, "lead" if opens else "defence"


def _slips(solver: Solver, position: Position, trace: tuple[int, ...]) -> Iterator[Slip]:
    for place, (seat, player, role) in enumerate(turns(position)):
        if cost := abs(trace[place + 1] - trace[place]):
            played = position.played[:place]
            before = Position(position.deal, position.strain, position.leader, played)
            values = solver.card_values(before)
            best = max(values.values())
            yield Slip(
                trick=place // 4 + 1,
                seat=seat,
                player=player,
                role=role,
                card=position.played[place],
                cost=cost,
                better=tuple(card for card, value in values.items() if value == best),
            )
