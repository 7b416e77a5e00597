"""The one loop over boards, which solve, bid, play, plan, review and match all run."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from redouble.bridge.boards import Board
from redouble.bridge.errors import IllegalError, InputError
from redouble.formats.input_files import input_name
from redouble.formats.reading import Detail
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
# Gives the number of boards, or None while that is not known.
Total: TypeAlias = Callable[[], int | None]

# A file is counted beside the work, a little at a time, and not at all for a short run.
_SECONDS_BEFORE_COUNTING, _COUNTING_SECONDS, _SECONDS_BETWEEN_COUNTS = 0.3, 0.02, 0.1


class BoardFile:
    """A file's boards, read as they are wanted. A `path` of `-` is standard input.

    A bad board is an error, unless there is a `skip` to hear of it. `refusal` says why a sound
    board is of no use, as `Outputs.refusal` does.
    """

    def __init__(
        self,
        path: str,
        *,
        skip: Callable[[InputError], None] | None = None,
        detail: Detail = Detail.ALL,
        partial: bool = False,
        refusal: Callable[[Board], IllegalError | None] | None = None,
    ) -> None:
        self.path, self.name = path, input_name(path)
        self._skip, self._detail, self._partial, self._refusal = skip, detail, partial, refusal
        self._uncounted: Iterator[Board] | None = None
        self._count = 0
        self._total: int | None = None
        self._count_at = time.monotonic() + _SECONDS_BEFORE_COUNTING

    def __iter__(self) -> Iterator[Board]:
        boards = self._read(self._detail, self._skip)
        return filter(self._accepts, boards) if self._refusal else boards

    def reject(self, fault: IllegalError) -> None:
        """Skips a board that has this fault, or else raises it with the file's name."""
        error = IllegalError(f"{self.name}: {fault}")
        if not self._skip:
            raise error from None
        self._skip(error)

    def require_some(self, count: int, participle: str) -> None:
        if not count:
            raise IllegalError(f"{self.name} has no board that can be {participle}")

    def total(self) -> int | None:
        """The number of boards, once the calls so far have counted them."""
        if self._total is None and time.monotonic() >= self._count_at:
            self._count_some()
            self._count_at = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._total

    def _read(self, detail: Detail, skip: Callable[[InputError], None] | None) -> Iterator[Board]:
        # Only now, since it brings in every reader of files.
        from redouble.formats.read import read_boards

        return read_boards(self.path, detail=detail, partial=self._partial, on_damage=skip)

    def _accepts(self, board: Board) -> bool:
        if fault := self._refusal and self._refusal(board):
            self.reject(fault)
        return not fault

    def _count_some(self) -> None:
        # A pipe can be read only once.
        if self.path == "-" or not Path(self.path).is_file():
            return
        deadline = time.monotonic() + _COUNTING_SECONDS
        # After an error the run ends at the same place, and says why.
        with suppress(InputError):
            self._uncounted = self._uncounted or self._read(Detail.DEAL, lambda _: None)
            for _ in self._uncounted:
                self._count += 1
                if time.monotonic() > deadline:
                    return
        self._total = self._count


class AnswerLog(NamedTuple):
    """Where any checkpoint keeps each board's answer, and how that is turned to JSON and back."""

    checkpoint: "Checkpoint | None" = None
    to_json: Callable[[Any], object] = list
    from_json: Callable[[Any], Any] = tuple


NO_LOG = AnswerLog()


def map_boards(
    work: Callable[[_Item], _Answer],
    boards: Iterable[_Item],
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    holds_gil: bool = False,
    reject: Callable[[IllegalError], None] | None = None,
) -> Generator[tuple[_Item, _Answer], None, None]:
    """Each board with `work(board)`, in order. Close the generator to stop.

    With `reject`, a board whose work raises IllegalError goes there, and the others go on.
    """
    spread = partial(executor.map, partial(_attempt, work), holds_gil=holds_gil)
    with closing(follow(spread, boards, progress=progress)) as outcomes:
        for board, (answer, fault) in outcomes:
            if not fault:
                yield board, answer
            elif reject:
                reject(fault)
            else:
                raise fault


def follow(
    answer_all: Callable[..., Generator[_Answer, None, None]],
    boards: Iterable[_Item],
    *,
    progress: OnProgress = no_progress,
    total: Total | None = None,
    log: AnswerLog = NO_LOG,
) -> Generator[tuple[_Item, _Answer], None, None]:
    """The loop under `map_boards`, for work that has its own way to make jobs of boards.

    `answer_all(boards, while_waiting=...)` gives one answer a board. It gets only the boards that
    the `log` has no answer for. Without a `total`, that of a BoardFile or a list is used.
    """
    total, done, remaining = total or total_of(boards), 0, iter(boards)
    unanswered: deque[Any] = deque()

    def report() -> None:
        if progress is not no_progress:
            count = total()
            progress(Progress(done, min(done / count, 1) if count else None))

    def noted() -> Iterator[_Item]:
        for board in remaining:
            unanswered.append(board)
            yield board

    if entries := log.checkpoint and log.checkpoint.log("answers"):
        from redouble.parallel.checkpoint import CheckpointMismatchError, deal_mark

        for mark, entry in entries.earlier:
            board: Any = next(remaining, None)
            if board is None or mark != deal_mark(board.deal.hands):
                raise CheckpointMismatchError
            yield board, log.from_json(entry)
            done += 1
            report()
    with closing(answer_all(noted(), while_waiting=report)) as answers:
        for answer in answers:
            board = unanswered.popleft()
            if entries:
                entries.add([deal_mark(board.deal.hands), log.to_json(answer)])
            yield board, answer
            done += 1
            report()


def total_of(boards: Iterable[object]) -> Total:
    if isinstance(boards, BoardFile):
        return boards.total
    count = len(boards) if isinstance(boards, Sized) else None
    return lambda: count


def _attempt(work: Callable[[_Item], object], board: _Item) -> tuple[Any, IllegalError | None]:
    try:
        return work(board), None
    except IllegalError as fault:
        return None, fault
