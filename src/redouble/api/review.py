"""`review`: where played boards went wrong."""

from redouble.analysis.review.double_dummy import Review
from redouble.api.arguments import reporting
from redouble.bridge.boards import Board
from redouble.parallel.progress import OnProgress
from redouble.services import review as review_service
from redouble.solver.solver import Solver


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
