"""The input formats that read files: line, ddline, pbn and giblib."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from redouble._native import plain_hands
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, SEATS, Suit, cards_of, holding_in
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.tables import TrickTable, unchecked_table
from redouble.formats.input_files import input_chunks, input_name
from redouble.formats.lines.reader import line_items
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail, Items, ReadContext
from redouble.formats.text import decoded_blocks, lines_of
from redouble.solver.stored_tables import with_believed_tables

_AS_PBN = str.maketrans(" |.", ". !")
_SUITS = tuple(suit.label for suit in Suit)


class Read(NamedTuple):
    """Deals read from a file. Four words for each deal. Only a deal by itself has tricks."""

    hands: "array[int]"
    tricks: TrickTable | None = None


def any_file(path: str, trusts_tables: bool) -> Iterator[Read]:
    return _one_by_one(read_boards(path, detail=Detail.DEAL), input_name(path), trusts_tables)


def line_file(path: str, trusts_tables: bool) -> Iterator[Read]:
    """Lines just as `-l` writes them are read a block at a time. An empty file has no deals."""
    name = input_name(path)
    blocks = decoded_blocks(input_chunks(path), name)
    has_deals = False
    for block in blocks:
        deals = [
            plain_hands(f"N:{line}") for line in block.text[:-1].translate(_AS_PBN).split("\n")
        ]
        if plain := [deal for deal in deals if deal] if all(deals) else None:
            has_deals = True
            yield Read(array("Q", chain.from_iterable(plain)))
            continue
        items = line_items(lines_of(chain([block], blocks)), ReadContext(name, detail=Detail.DEAL))
        for read in _one_by_one(_sound(items), name, trusts_tables):
            has_deals = True
            yield read
        if not has_deals and block.text.strip():
            raise MalformedError(
                f"{name} has no line with a deal. For other formats, use the input format pbn"
            )


def ddline_file(
    path: str, skip: str, suit_order: Sequence[str], trusts_tables: bool
) -> Iterator[Read]:
    if not skip.isdecimal():
        raise InputError(f'the deals to skip are a whole number, not "{skip}"')
    if sorted(suit_order) != sorted(_SUITS):
        raise InputError(f'"{" ".join(suit_order)}" is not an order of the four suits')
    reads = chain.from_iterable(map(_singly, line_file(path, trusts_tables)))
    places = [suit_order.index(suit) for suit in _SUITS]
    wanted = islice(reads, min(int(skip[:30]), 2**62), None)
    return wanted if places == sorted(places) else (_reordered(read, places) for read in wanted)


def _sound(items: Items) -> Iterator[Board]:
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item


def _one_by_one(boards: Iterable[Board], name: str, trusts_tables: bool) -> Iterator[Read]:
    for board, table in with_believed_tables(boards, trusts_all=trusts_tables):
        if board.deal.size != HAND_SIZE:
            raise IllegalError(
                f"{name}: board {board.number} is an ending, and a script needs whole deals"
            )
        yield Read(array("Q", board.deal.hands), table)


def _singly(read: Read) -> Iterator[Read]:
    return (read._replace(hands=read.hands[at : at + 4]) for at in range(0, len(read.hands), 4))


def _reordered(read: Read, places: Sequence[int]) -> Read:
    """`places` says where in the line each suit was."""
    hands = [
        sum(cards_of(holding_in(hand, place), suit) for suit, place in enumerate(places))
        for hand in read.hands
    ]
    tricks = read.tricks
    if tricks:
        rows = [*places, len(places)]
        tricks = unchecked_table(tuple(tricks.entries[4 * row + s] for row in rows for s in SEATS))
    return Read(array("Q", hands), tricks)
