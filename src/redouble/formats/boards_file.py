"""Reads boards from a file in any format that Redouble knows, recognised by its content."""

import os
import re
from collections.abc import Iterator
from itertools import chain

from redouble.bridge.boards import DUPLICATE_CYCLE, Board, Numbering
from redouble.bridge.errors import MalformedError
from redouble.formats.deal_lines import PBN_TAG, is_comment, line_boards, starts_a_deal
from redouble.formats.input_files import input_chunks, input_name
from redouble.formats.pbn_boards import pbn_boards
from redouble.formats.text import Line, decoded_lines

_STARTS_PBN = re.compile(r"%\s*PBN|\s*\{")
_LEAST_BYTE_OF_TEXT = ord("\t")


def read_boards(
    path: str | os.PathLike[str], *, play: bool = True, numbering: Numbering = DUPLICATE_CYCLE
) -> Iterator[Board]:
    """The file's boards, one at a time. `-` is standard input.

    A damaged deal raises an InputError that names the file, the line and the cause. Play is kept
    up to an illegal card, with a logged warning. Without `play`, contracts and play are not read.
    `numbering` gives a board the number, dealer or vulnerability that the file does not.
    """
    name, chunks = input_name(path), input_chunks(path)
    head = next(chunks, b"")
    boards = None
    if head and head[0] < _LEAST_BYTE_OF_TEXT:
        # Only now, since NumPy takes longer to import than a deal takes to solve.
        from redouble.formats import gib_library

        while len(head) < gib_library.RECORD_BYTES and (chunk := next(chunks, b"")):
            head += chunk
        if gib_library.starts_a_library(head):
            boards = gib_library.library_boards(chain([head], chunks), name, numbering)
    boards = boards or _text_boards(decoded_lines(chain([head], chunks), name), numbering, play)
    first = next(boards, None)
    if first is None:
        raise MalformedError(
            f"{name} has no deals in a format that Redouble reads: PBN, a deal to a line, "
            "Dealer's layouts of four hands, DDS's lists or a GIB library"
        )
    yield first
    yield from boards


def _text_boards(lines: Iterator[Line], numbering: Numbering, play: bool) -> Iterator[Board]:
    """The first line that belongs to a format decides. Those before it are titles."""
    for line in lines:
        if PBN_TAG.match(line.text) or _STARTS_PBN.match(line.text):
            return pbn_boards(chain([line], lines), numbering, play=play)
        if starts_a_deal(line.text) and not is_comment(line.text):
            return line_boards(chain([line], lines), numbering)
    return iter(())
