"""Reviews one player's calls and cards, each on what that player could know at the time."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from typing import NamedTuple

from redouble.analysis.review.boards import judge_board
from redouble.analysis.review.judgements import JudgedBoard, PlayerReview
from redouble.analysis.review.players import find_player
from redouble.bridge.boards import Board
from redouble.bridge.cards import Seat
from redouble.bridge.errors import MalformedError
from redouble.bridge.scoring import Scoring
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.robot.bidding.book import SystemPair
from redouble.robot.play.settings import PlaySettings
from redouble.services.boards import map_boards

__all__ = ["JudgedBoard", "PlayerReview"]

SCORINGS = (Scoring.IMPS.value, Scoring.MATCHPOINTS.value)


class ReviewRun(NamedTuple):
    """The player who was found, and their `boards`, which are judged as they are taken."""

    player: str
    scoring: str
    boards: Generator[JudgedBoard, None, None]

    def review(self, boards: Iterable[JudgedBoard]) -> PlayerReview:
        """Of the boards that were taken."""
        return PlayerReview(player=self.player, scoring=self.scoring, boards=tuple(boards))


def review_player(
    boards: Iterable[Board],
    who: Seat | str,
    systems: SystemPair,
    *,
    room: str | None = None,
    scoring: str = Scoring.IMPS.value,
    seed: int = 0,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> ReviewRun:
    """`who` is a seat, or all or part of a name. Raises InputError unless it is one player's."""
    if scoring not in SCORINGS:
        raise MalformedError(f"a review's scoring is {' or '.join(SCORINGS)}, not {scoring!r:.80}")
    player, sittings = find_player(list(boards), who, room)
    work = partial(judge_board, systems, PlaySettings(scoring=Scoring(scoring), seed=seed))

    def judged() -> Generator[JudgedBoard, None, None]:
        found = map_boards(work, sittings, executor=executor, progress=progress, holds_gil=True)
        with closing(found):
            yield from (board for _, board in found)

    return ReviewRun(player, scoring, judged())
