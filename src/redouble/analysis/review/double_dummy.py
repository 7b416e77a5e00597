"""Where the play of a board went wrong, by the standard of double-dummy play."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from redouble.analysis.review.players import player_name, room_name
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.par import Par
from redouble.bridge.par import par as par_of
from redouble.bridge.positions import Position
from redouble.bridge.tables import TrickTable
from redouble.solver.solver import Solver
from redouble.stats.intervals import standard_error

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
    """A played board beside double-dummy play: its par, and the cards that cost.

    `trace` is declarer's double-dummy total before the lead and after each card. It is empty
    without a contract and a declarer. `table` is None for an ending, or without par.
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


def _roles(position: Position) -> Iterator[tuple[Seat, Seat, Role]]:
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


def find_slips(solver: Solver, position: Position, trace: tuple[int, ...]) -> Iterator[Slip]:
    """The cards at which the trace changes. Only there are the other cards solved."""
    for place, (seat, player, role) in enumerate(_roles(position)):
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


@dataclass
class Losses:
    """The tricks lost in one role. `clean` counts the boards on which none was."""

    boards: int = 0
    clean: int = 0
    tricks: int = 0
    squares: int = 0

    def add(self, tricks: int) -> None:
        self.boards += 1
        self.clean += not tricks
        self.tricks += tricks
        self.squares += tricks * tricks

    @property
    def mean_error(self) -> float | None:
        """The standard error of the tricks lost a board."""
        return self._error(self.tricks, self.squares)

    @property
    def clean_error(self) -> float | None:
        """The standard error of the share of clean boards."""
        return self._error(self.clean, self.clean)

    def _error(self, total: int, squares: int) -> float | None:
        return standard_error(self.boards, total, squares) if self.boards > 1 else None


Record: TypeAlias = dict[Role, Losses]


def _record() -> Record:
    return {role: Losses() for role in get_args(Role)}


class ReviewTotals:
    """What each player gave away, over the boards of a review.

    For a player and in `recorded`, a board counts in a role only if it has a card of that role.
    Else a file that gives just the leads would show every declarer as perfect.
    """

    def __init__(self) -> None:
        self.boards = self.played = self.unexplained = 0
        self.recorded = _record()
        self._players: defaultdict[str, Record] = defaultdict(_record)

    @property
    def players(self) -> list[tuple[str, Record]]:
        return sorted(self._players.items(), key=lambda item: item[0].casefold())

    @property
    def everyone(self) -> Record:
        """Declarer and the defence over every board with play, as such figures are published."""
        record = dict(self.recorded)
        for role, losses in self.recorded.items():
            if role != "lead" and losses.boards:
                clean = losses.clean + self.played - losses.boards
                record[role] = replace(losses, boards=self.played, clean=clean)
        return record

    def add(self, review: Review) -> None:
        board = review.board
        self.boards += 1
        if not board.play or not (position := board.position()):
            return
        self.played += 1
        self.unexplained += bool(review.unexplained)
        lost = Counter({(player, role): 0 for _, player, role in _roles(position)})
        for slip in review.slips:
            lost[slip.player, slip.role] += slip.cost
        by_role: Counter[Role] = Counter()
        for (player, role), tricks in lost.items():
            # The two Norths of a team match are different people.
            by_seat = ", ".join(filter(None, (player.label, room_name(board))))
            self._players[player_name(board, player) or by_seat][role].add(tricks)
            by_role[role] += tricks
        for role, tricks in by_role.items():
            self.recorded[role].add(tricks)
