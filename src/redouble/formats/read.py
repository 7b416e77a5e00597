"""Reads boards from a file in any format that Redouble knows, recognised by its content."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from redouble.bridge.boards import DUPLICATE_CYCLE, Board, Numbering
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats import dup_bri
from redouble.formats.input_files import input_chunks, input_name
from redouble.formats.jsonl import json_items, starts_json_lines
from redouble.formats.lin.commands import harmless_break
from redouble.formats.lin.recognition import goes_on_as_bbo, may_start_bbo, starts_bbo
from redouble.formats.lines.reader import line_items, starts_line_deals
from redouble.formats.pbn.reader import has_a_deal_tag, may_start_pbn, pbn_items, starts_pbn
from redouble.formats.reading import Detail, Items, ReadContext
from redouble.formats.text import FileLine, decoded_blocks, is_binary, lines_of

OnDamage = Callable[[InputError], object]

_LEAST_BYTE_OF_TEXT = ord("\t")
_BYTES_TO_RECOGNISE = 256
_SURELY_PBN = re.compile(rb'(\xef\xbb\xbf)?\s*+(% ?PBN|\[(Event|Board|Dealer|Deal) ")')
_NOT_READ = {
    "a PDF": re.compile(rb"%PDF-"),
    "a Parquet table": re.compile(rb"PAR1[\x00-\x1f]"),
    "a CSV table of Redouble's": re.compile(rb"(\xef\xbb\xbf)?board,dealer,vulnerability,deal,"),
    "a ZIP archive, or a Word or Excel file": re.compile(rb"PK\x03\x04"),
    "a gzip archive": re.compile(rb"\x1f\x8b\x08"),
    "a Word or Excel file": re.compile(rb"\xd0\xcf\x11\xe0|\{\\rtf"),
    "a picture": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    "an Access database, such as Bridgemate's BWS": re.compile(rb"\0\x01\0\0Standard (Jet|ACE) DB"),
}
_RBN = re.compile(r"%[ {]?RB[NX]\b|H [NESW]:[^\s:;]*+[:;]|(?:\w\{[^{}]*+\})*?H\{[NESW]:")


def _lin_items(lines: Iterator[FileLine], reading: ReadContext) -> Items:
    # Only now, so that other formats do not wait for it.
    from redouble.formats.lin.reader import lin_items

    return lin_items(lines, reading)


# Each reader is given the lines from the first one that it knows.
_BY_LINES: list[
    tuple[Callable[[str], bool], Callable[[Iterator[FileLine], ReadContext], Items]]
] = [
    (starts_json_lines, json_items),
    (starts_bbo, _lin_items),
    (starts_line_deals, line_items),
]


def read_boards(
    path: str | os.PathLike[str],
    *,
    detail: Detail = Detail.ALL,
    numbering: Numbering = DUPLICATE_CYCLE,
    partial: bool = False,
    on_damage: OnDamage | None = None,
) -> Iterator[Board]:
    """The file's boards, one at a time. `-` is standard input.

    A damaged board raises an InputError that names the file, the line and the cause, or hands it
    to `on_damage` and is skipped. An auction or a play that breaks the laws gives a logged warning.
    """
    reading = ReadContext(input_name(path), numbering, detail, partial)
    return boards_in(input_chunks(path), reading, on_damage)


def boards_in(
    chunks: Iterator[bytes], reading: ReadContext, on_damage: OnDamage | None = None
) -> Iterator[Board]:
    """As `read_boards`, from a file's bytes."""
    has_boards = has_damage = False
    for item in _items(chunks, reading):
        if isinstance(item, Board):
            has_boards = True
            yield item
        elif on_damage:
            has_damage = True
            on_damage(item)
        else:
            raise item
    if has_damage and not has_boards:
        raise MalformedError(f"{reading.name} has no sound board")
    if not has_boards:
        raise MalformedError(
            f"{reading.name} has no deals in a format that Redouble reads: PBN, LIN, hand-viewer "
            "links, a deal to a line, the layouts of Dealer, Deal, GIB or DDS, DUP, BRI, JSON Lines"
        )


def _items(chunks: Iterator[bytes], reading: ReadContext) -> Items:
    head = next(chunks, b"")
    # A pipe may bring a few bytes at a time, but a whole line must not wait for more.
    while len(head) < _BYTES_TO_RECOGNISE and not _is_whole_line(head):
        if not (chunk := next(chunks, b"")):
            break
        head += chunk
    chunks = chain([head], chunks)
    if not _SURELY_PBN.match(head):
        kind = next((kind for kind, start in _NOT_READ.items() if start.match(head)), "")
        if not kind and (items := _binary_items(head, chunks, reading)):
            return items
        from redouble.formats.plugins import plugin_items

        if items := plugin_items(head, chunks, reading):
            return items
        if kind or is_binary(head):
            raise _not_read(reading, kind or "a binary file of an unknown kind")
    return _text_items(decoded_blocks(chunks, reading.name, harmless_break), reading)


def _not_read(reading: ReadContext, kind: str) -> MalformedError:
    return MalformedError(f"{reading.name} is {kind}, which Redouble does not read")


def _is_whole_line(head: bytes) -> bool:
    return head.endswith((b"\n", b"\n\0")) and head[0] >= _LEAST_BYTE_OF_TEXT


def _binary_items(head: bytes, chunks: Iterator[bytes], reading: ReadContext) -> Items | None:
    if head and head[0] < _LEAST_BYTE_OF_TEXT:
        # Only now, since NumPy takes longer to import than a deal takes to solve.
        from redouble.formats.gib import library as gib_library

        if gib_library.starts_a_library(head):
            return gib_library.library_items(chunks, reading)
    if dup_bri.starts_machine_records(head):
        return dup_bri.machine_items(chunks, reading)
    return None


def _text_items(blocks: Iterator[FileLine], reading: ReadContext) -> Items:
    """The first line that belongs to a format decides. Those before it are titles."""
    while block := next(blocks, None):
        start, has_deal_tag, is_not_bbo = 0, has_a_deal_tag(block.text), False
        for line in lines_of([block]):
            if _RBN.match(line.text) and not has_deal_tag:
                raise _not_read(reading, "in Richard's Bridge Notation (RBN or RBX)")
            readers = [read for starts, read in _BY_LINES if starts(line.text)]
            is_pbn = starts_pbn(line.text) or (has_deal_tag and may_start_pbn(line.text))
            is_pbn = is_pbn and json_items not in readers
            # A link may be no more than a PBN file's title.
            if _lin_items in readers and "|" not in line.text and has_deal_tag:
                readers = []
            elif (
                not (is_pbn or is_not_bbo)
                and readers in ([], [line_items])
                and may_start_bbo(line.text)
            ):
                following = list(islice(blocks, 1))
                blocks = chain(following, blocks)
                if goes_on_as_bbo(block.text[start:] + "".join(each.text for each in following)):
                    readers = [_lin_items]
                is_not_bbo = True
            if is_pbn:
                line, start = _with_escapes(line, block.text, start)
            if is_pbn or readers:
                rest = chain([line._replace(text=block.text[start:])], blocks)
                return pbn_items(rest, reading) if is_pbn else readers[0](lines_of(rest), reading)
            start += len(line.text) + 1
    return iter(())


def _with_escapes(line: FileLine, text: str, start: int) -> tuple[FileLine, int]:
    """A PBN file starts at the `%` lines above its first tag, which are no titles."""
    number = line.number
    while start and text[(above := text.rfind("\n", 0, start - 1) + 1)] in "%\n":
        start, number = above, number - 1
    return line._replace(number=number), start
