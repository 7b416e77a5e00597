"""`review` and `review_player`: where played boards went wrong."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from redouble.analysis.review.double_dummy import Review
from redouble.analysis.review.judgements import PlayerReview
from redouble.api.arguments import reporting, thread_count, whole
from redouble.bridge.boards import Board
from redouble.bridge.cards import Seat
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import OnProgress
from redouble.services import review as review_service
from redouble.solver.solver import Solver

if TYPE_CHECKING:
    from redouble.api.bidding import Bidder


def review(
    board: Board,
    *,
    par: bool = True,
    solver: Solver | None = None,
    progress: bool | OnProgress = False,
) -> Review:
    """The board's par, and each card of its play that cost a trick.

    Par takes most of the time. It is always solved, since a stored table may be out of date.
    """
    if not isinstance(board, Board):
        raise TypeError(
            f"review takes one Board, such as read_boards gives, not {type(board).__name__}"
        )
    if not isinstance(solver, Solver | None):
        raise TypeError(f"solver is a Solver, not {type(solver).__name__}")
    with reporting(progress) as report:
        return review_service.review(board, solver or Solver(), par=par, progress=report)


def review_player(
    boards: Board | Iterable[Board],
    player: Seat | str,
    *,
    room: str | None = None,
    scoring: str = "imps",
    bidder: "Bidder | None" = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> PlayerReview:
    """Judges each of one player's calls and cards on what could be seen at the time.

    `player` is a seat, or all or part of a name. `scoring` is imps or matchpoints. The `bidder`'s
    systems are those that the two sides play; without one, fewer calls can be judged.
    """
    # Only now, since they bring in the robot.
    from redouble.api.analysis import systems_of
    from redouble.services import player_review

    given = list(boards) if isinstance(boards, Iterable) else [boards]
    if strays := [each for each in given if not isinstance(each, Board)]:
        kind = type(strays[0]).__name__
        raise TypeError(f"review_player takes Boards, such as read_boards gives, not {kind}")
    if not isinstance(player, Seat | str) or not isinstance(room, str | None):
        raise TypeError("player is a seat or a name, and room is text such as 'open'")
    with open_executor(thread_count(threads)) as executor, reporting(progress) as report:
        run = player_review.review_player(
            given,
            player,
            systems_of(bidder),
            room=room,
            scoring=str(scoring).lower(),
            seed=whole("seed", seed, None),
            executor=executor,
            progress=report,
        )
        return run.review(run.boards)
