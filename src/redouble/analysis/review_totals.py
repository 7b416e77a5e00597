"""What each player gave away, over the boards of a review."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import TypeAlias, get_args

from redouble.analysis.review import Review, Role, turns
from redouble.bridge.cards import Seat
from redouble.reports.review.wording import player_name, room_name
from redouble.stats.intervals import standard_error

ROLES: tuple[Role, ...] = get_args(Role)


@dataclass
class Losses:
    """In one role. `clean` counts the boards on which no trick was lost."""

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
    return {role: Losses() for role in ROLES}


class ReviewTotals:
    """For a player and in `recorded`, a board counts in a role only if it has a card of that role.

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
        lost: dict[tuple[Seat, Role], int] = {
            (player, role): 0 for _, player, role in turns(position)
        }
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
