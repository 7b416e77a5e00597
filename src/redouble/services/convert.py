"""Copies boards into files of other formats, and joins several sources into one."""

from collections.abc import Iterable, Iterator

from redouble.bridge.boards import Board
from redouble.formats.outputs import Outputs
from redouble.parallel.progress import OnProgress, no_progress
from redouble.services.boards import BoardFile
from redouble.services.export import Export


def convert(
    sources: Iterable[Iterable[Board]], export: Export, *, progress: OnProgress = no_progress
) -> int:
    """Writes the boards of each source, and finishes the export, whose executor does any solving.

    `progress` is first called when every board has been read. Gives the number of boards that it
    left unsolved by cancelling.
    """
    for boards in sources:
        export.add_all(
            _writable(boards, export.outputs) if isinstance(boards, BoardFile) else boards
        )
    return export.finish(progress)


def _writable(file: BoardFile, outputs: Outputs) -> Iterator[Board]:
    count = 0
    for board in file:
        if refusal := outputs.refusal(board):
            file.reject(refusal)
        else:
            count += 1
            yield board
    file.require_some(count, "written")
