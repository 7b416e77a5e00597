"""Reads and writes files of boards, for Python programs."""

import os
from collections.abc import Callable, Iterable, Iterator

from redouble.bridge.boards import Board
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.formats import read as boards_file
from redouble.formats.file_claims import own_claims
from redouble.formats.outputs import Output
from redouble.formats.registry import format_for, format_named
from redouble.formats.text import warn
from redouble.formats.writing import Style, paper_named, sheets_named
from redouble.parallel.executor import open_executor
from redouble.services.convert import convert
from redouble.services.export import Export


def read_boards(
    path: str | os.PathLike[str], *, on_damage: Callable[[InputError], object] | None = None
) -> Iterator[Board]:
    """The boards of a file in any format, one at a time. `-` is standard input.

    A damaged board raises an InputError, or is skipped after `on_damage` is given the error.
    """
    return boards_file.read_boards(os.fspath(path), partial=True, on_damage=on_damage)


def write_boards(
    boards: Iterable[Board | Deal | str],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    double_dummy: bool = False,
    sheets: str = "records",
    paper: str = "a4",
    trust_tables: bool = False,
) -> None:
    """The extension picks the format, unless that is given. A bare deal is numbered by its place.

    The file appears whole or not at all, and is never one that `boards` opens. What
    its format cannot hold is logged as a warning.
    """
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise TypeError("write_boards takes a list or other iterable of boards, and then the file")
    name = os.fspath(path)
    output = Output(name, format_named(format) if format else format_for(name))
    style = Style("", paper_named(paper), sheets_named(sheets), double_dummy)
    numbered = (
        board if isinstance(board, Board) else Board(board, number=number)
        for number, board in enumerate(boards, start=1)
    )
    with (
        own_claims(),
        open_executor() as executor,
        Export([output], style, executor=executor, trusts_tables=trust_tables) as export,
    ):
        convert([numbered], export)
    for loss in export.outputs.losses():
        warn(loss)
