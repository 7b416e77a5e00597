"""PBN's Play section, which has a column for each seat."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from redouble._native import follow_play
from redouble.bridge.annotations import Remark
from redouble.bridge.boards import Board
from redouble.bridge.cards import WHOLE_PACK, Card, Seat, cards_in
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position, order_of_play, recorded_position
from redouble.bridge.scoring import Strain
from redouble.formats.pbn.sections import Fault, Section, read_section, section_lines

_LONE_CARD = re.compile(
    r"(?<!\S)[SHDC♠♥♦♣♤♡♢♧]\ufe0f?(?:10|[2-9TJQKA])(?![\w.♠♥♦♣♤♡♢♧])", re.IGNORECASE
)
_IRREGULARITIES = {"^R": "a revoke", "^L": "a lead out of turn"}
_CARDS = {card.bit: card for card in cards_in(WHOLE_PACK)}
_NAMES = {bit: str(card) for bit, card in _CARDS.items()}
_BARE_WORDS = frozenset(("-", "*", *_NAMES.values()))
_BLANK, _UNREADABLE = "-", "?"


class PlaySection(NamedTuple):
    """The cards before any fault, in the order played. `won` are declarer's finished tricks."""

    cards: tuple[Card, ...]
    won: int
    remarks: dict[int, Remark]
    fault: Fault | None


def play_section(trailer: str, notes: Mapping[int, str]) -> Section:
    return read_section(trailer, notes, first_glyph=7)


def is_bare(words: list[str]) -> bool:
    return _BARE_WORDS.issuperset(words)


def without_cards(text: str) -> str:
    """A trick such as `SA S2 H3 S4` would also read as an ending."""
    return _LONE_CARD.sub("", text)


def bare_play(
    trailer: str, column: Seat, deal: Deal, strain: Strain, declarer: Seat
) -> PlaySection | None:
    """The quick way, for a section that has legal cards and nothing else."""
    if not trailer.isascii() or deal.is_partial:
        return None
    bits, _, _, won, is_whole = follow_play(trailer, deal.hands, column, strain.trump, declarer)
    return (
        PlaySection(tuple(map(_CARDS.__getitem__, bits)), won, {}, None)
        if bits and is_whole
        else None
    )


def read_play(
    section: Section, column: Seat, deal: Deal, strain: Strain, declarer: Seat
) -> PlaySection:
    words, start = section.words, recorded_position(deal, strain, declarer.after())
    cells, places = _cells(words)
    followed = _followed(cells, column, start)
    if not followed.is_whole:
        turned, turned_places = _under_their_owners(cells, places, column, start.hands)
        if len((other := _followed(turned, column, start)).bits) > len(followed.bits):
            cells, places, followed = turned, turned_places, other
    bits, order, stop, won, is_whole = followed
    cards = tuple(map(_CARDS.__getitem__, bits))
    in_order = enumerate(places[cell] for cell in order)
    remarks = {n: section.remarks[place] for n, place in in_order if place in section.remarks}
    if is_whole:
        return PlaySection(cards, won, remarks, None)
    position = start.play(cards)
    if not position.tricks_left:
        stop = next(cell for cell in range(len(cards), len(cells)) if cells[cell] != _BLANK)
    place, is_blank = places[min(stop, len(cells) - 1)], cells[stop : stop + 1] in ([], [_BLANK])
    return PlaySection(cards, won, remarks, Fault(place, _cause(position, words, place, is_blank)))


class _Followed(NamedTuple):
    """The legal cards as played, their cells, and the cell that comes next."""

    bits: Sequence[int]
    order: Sequence[int]
    stop: int
    won: int
    is_whole: bool


def _followed(cells: list[str], column: Seat, position: Position) -> _Followed:
    deal, declarer = position.deal, position.leader.after(3)
    if not deal.is_partial:
        table, trump = " ".join(cells), position.strain.trump
        return _Followed(*follow_play(table, deal.hands, column, trump, declarer))
    order = []
    while True:
        cell = 4 * len(position.winners) + (position.turn - column) % 4
        if cell >= len(cells) or cells[cell] not in map(str, position.legal_cards()):
            break
        position = position.play(cells[cell])
        order.append(cell)
    bits, is_whole = (
        [card.bit for card in position.played],
        len(order) + cells.count(_BLANK) == len(cells),
    )
    return _Followed(bits, order, cell, position.tricks_won(declarer), is_whole)


def _under_their_owners(
    cells: list[str], places: list[int], column: Seat, hands: Sequence[int]
) -> tuple[list[str], list[int]]:
    """Some archives start a row with the trick's leader, or any seat, and go on clockwise."""
    owners = [{_BLANK, *map(str, cards_in(hands[column.after(n)]))} for n in range(4)]
    pairs = [*zip(cells, places, strict=True), *[(_BLANK, places[-1])] * (-len(cells) % 4)]
    for start in range(0, min(len(pairs), len(_CARDS)), 4):
        row = pairs[start : start + 4]
        for turned in (row[n:] + row[:n] for n in range(4)):
            if all(cell in held for (cell, _), held in zip(turned, owners, strict=True)):
                pairs[start : start + 4] = turned
                break
    return [cell for cell, _ in pairs], [place for _, place in pairs]


def _cells(words: list[str]) -> tuple[list[str], list[int]]:
    """For each cell of the table: its card in the usual spelling, and the place of its word."""
    cells, places = [], []
    for place, word in enumerate(words):
        if word[0] == "^" and place + 1 < len(words):
            continue
        try:
            cell = word if word in _BARE_WORDS else str(Card.parse(word))
        except InputError:
            cell = _UNREADABLE if word.strip("-+") else _BLANK
        cells.append(_UNREADABLE if place and words[place - 1].upper() in _IRREGULARITIES else cell)
        places.append(place)
    return cells, places


def _cause(position: Position, words: list[str], place: int, is_blank: bool) -> str:
    trick = f"trick {len(position.winners) + 1}"
    if is_blank:
        return f"{trick}: {position.turn.label}'s card is not given, though later ones are"
    if place and (irregularity := _IRREGULARITIES.get(words[place - 1].upper())):
        return f"{trick} has {irregularity}"
    try:
        position.play(Card.parse(words[place]))
    except InputError as error:
        return str(error)
    raise AssertionError("the card is legal")


def play_lines(board: Board, strain: Strain) -> list[str]:
    """The first column is the opening leader's."""
    bits = [card.bit for card in board.play]
    # With North as the leader, a seat's number is its column.
    columns = order_of_play(bits, Seat.NORTH, strain.trump)
    cells = [place - place % 4 + column for place, column in enumerate(columns[:-1])]
    words = ["-"] * (len(bits) + -len(bits) % 4)
    for cell, bit in zip(cells, bits, strict=True):
        words[cell] = _NAMES[bit]
    remarks = {cells[n]: each for n, each in board.annotations.cards.items() if n < len(cells)}
    return section_lines(words, remarks, "*" if len(bits) < 4 * board.deal.size else "")
