"""Writes one set of boards to several files, of which all appear whole or none does."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from redouble.bridge.boards import Board
from redouble.bridge.cards import WHOLE_PACK
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.wording import counted, plural
from redouble.formats.atomic import whole_file
from redouble.formats.registry import OutputFormat
from redouble.formats.writing import BulkBoards, Style, Writer

_MOST_TAGS_NAMED = 12


class Output(NamedTuple):
    """A file to write, and its format.

    A `path` of `-` is standard output. With a `stream`, the path is only a name.
    """

    path: str
    target: OutputFormat
    stream: BinaryIO | None = None

    @property
    def name(self) -> str:
        return "standard output" if self.path == "-" else self.path


class NoBoardsError(InputError):
    """There is nothing to write, and no program would take an empty file for a set of boards."""


class _UnfinishedError(Exception):
    """Leaves the older files as they were."""


class Outputs(ExitStack):
    """A run's open files, which are all given the same boards.

    They appear if `finish` is called inside the `with` block, and no error follows.
    """

    def __init__(self, outputs: Iterable[Output], style: Style) -> None:
        super().__init__()
        self._writers: list[tuple[Output, Writer]] = []
        # A name that is repeated counts once.
        by_name = {(os.path.realpath(each.path), each.target.name): each for each in outputs}
        self.files = list(by_name.values())
        self.is_finished = False
        with ExitStack() as opened:
            opened.enter_context(suppress(_UnfinishedError))
            for output in self.files:
                if output.stream:
                    out = output.stream
                elif output.path == "-":
                    sys.stdout.flush()
                    out = sys.stdout.buffer
                else:
                    out = opened.enter_context(whole_file(Path(output.path)))
                own_style = style._replace(is_piped=output.path == "-")
                writer = opened.enter_context(closing(output.target.writer(out, own_style)))
                self._writers.append((output, writer))
            opened.push(self._abandon_if_unfinished)
            self.push(opened.pop_all())

    def _abandon_if_unfinished(self, error_type: object, *_: object) -> None:
        if not error_type and not self.is_finished:
            raise _UnfinishedError

    @property
    def count(self) -> int:
        return max(writer.count for _, writer in self._writers)

    @property
    def is_cut_short(self) -> bool:
        return any(writer.shortfall for _, writer in self._writers)

    @property
    def names(self) -> str:
        return ", ".join(
            f"{output.name} (in part)" if writer.shortfall else output.name
            for output, writer in self._writers
        )

    @property
    def needs_tricks(self) -> bool:
        return any(writer.needs_tricks for _, writer in self._writers)

    @property
    def states_tricks(self) -> bool:
        """Whether a file gives a board's table as fact, and not as a copy of the input's tags."""
        return self.needs_tricks or any(output.target.is_table for output in self.files)

    def refusal(self, board: Board) -> IllegalError | None:
        if sum(board.deal.hands) != WHOLE_PACK:
            is_partial = board.deal.is_partial
            kind = "has unknown hands" if is_partial else "is an ending"
            for output, writer in self._writers:
                if not (writer.takes_partial if is_partial else writer.takes_endings):
                    label = output.target.label
                    return IllegalError(f"board {board.number} {kind}, which {label} cannot hold")
        return None

    def check_count(self, count: int) -> None:
        """Refuses a set that is too large for a file, before it has been dealt or solved."""
        for _, writer in self._writers:
            writer.check_count(count)

    def add(self, board: Board) -> None:
        if refusal := self.refusal(board):
            raise refusal
        for _, writer in self._writers:
            writer.check(board)
        for _, writer in self._writers:
            writer.add(board)

    def add_dealt(self, dealt: BulkBoards) -> None:
        for _, writer in self._writers:
            writer.add_dealt(dealt)

    def finish(self, is_stopped: Callable[[], bool]) -> None:
        """A full disk shows here, before any file has taken an older one's place."""
        if not self.count and not all(output.target.is_table for output in self.files):
            raise NoBoardsError(f"there are no boards to write to {self.names}")
        for _, writer in self._writers:
            writer.is_stopped = is_stopped
            writer.finish()
            writer.out.flush()
        self.is_finished = True

    def losses(self) -> Iterator[str]:
        """A sentence for each file that lacks something."""
        for output, writer in self._writers:
            if writer.shortfall:
                yield f"{output.name}: {writer.shortfall}"
            if writer.losses:
                yield f"{output.name}: {output.target.label} cannot hold {_listed(writer)}"


def _listed(writer: Writer) -> str:
    losses = sorted(writer.losses.items())
    tags = [what.removeprefix("the tag ") for what, _ in losses if what.startswith("the tag ")]
    items = [
        f"{what} ({counted(n, 'board')})" for what, n in losses if not what.startswith("the tag ")
    ]
    if tags:
        more = len(tags) - _MOST_TAGS_NAMED
        names = ", ".join(tags[:_MOST_TAGS_NAMED]) + (f" and {more} more" if more > 0 else "")
        items.append(f"the {plural(len(tags), 'tag')} {names}")
    return "; ".join(items)
