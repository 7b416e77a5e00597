"""Makes a board of one PBN game. A tag that no field can hold is kept as it stands."""

import re
from itertools import islice
from typing import Any

from redouble.bridge.boards import PLACEHOLDERS, Board, unchecked_board
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.tables import TrickTable
from redouble.formats.pbn.auction import auction_section, first_caller
from redouble.formats.pbn.records import RecordReader
from redouble.formats.pbn.spelling import MANDATORY, comments_and_rows
from redouble.formats.pbn.syntax import PbnGame
from redouble.formats.pbn.tables import DIGITS, EXACT, ROWS, stored_tricks
from redouble.formats.pbn.values import read_deal, read_number, read_seat, read_vulnerability, taken
from redouble.formats.reading import Detail, ReadContext
from redouble.formats.text import warn

_OF_THE_RECORD = frozenset(("Auction", "Contract", "Declarer", "Play", "Result"))


def read_board(game: PbnGame, place: int, reading: ReadContext) -> Board:
    tags = {name: value for name, value in game.values.items() if value or name not in MANDATORY}
    deal, numbering = read_deal(game, tags, partial=reading.partial), reading.numbering
    number = taken(game, tags, "Board", read_number)
    dealer = _dealer(game, tags)
    vulnerability = taken(game, tags, "Vulnerable", read_vulnerability)
    if number is None or dealer is None or vulnerability is None:
        number = number or numbering.first_board + place
        dealer = _first_caller(game) if dealer is None else dealer
        dealer = numbering.dealer_on(number) if dealer is None else dealer
        vulnerability = vulnerability or numbering.vulnerability_on(number)
        for name in ("Board", "Dealer", "Vulnerable"):
            if tags.get(name, "").strip() in PLACEHOLDERS:
                tags.pop(name, None)
    fields: dict[str, Any] = {}
    if (ROWS in tags or DIGITS in tags) and deal.size == HAND_SIZE and not deal.is_partial:
        fields["tricks"] = _tricks(game, tags, number)
    has_more = game.trailers or game.notes or game.repeats or not _OF_THE_RECORD.isdisjoint(tags)
    if has_more and reading.detail is not Detail.DEAL:
        fields |= RecordReader(game, tags, reading.detail, number).fields(deal, dealer)
    return unchecked_board(
        deal=deal, number=number, dealer=dealer, vulnerability=vulnerability, tags=tags, **fields
    )


def _dealer(game: PbnGame, tags: dict[str, str]) -> Seat | None:
    """Scores and auctions rest on the dealer and the vulnerability, so neither is guessed."""
    try:
        return taken(game, tags, "Dealer", read_seat)
    except InputError as error:
        if (first := _first_caller(game)) is None:
            raise
        warn(f"{error}; the dealer is {first.label}, who calls first")
        del tags["Dealer"]
        return first


def _first_caller(game: PbnGame) -> Seat | None:
    if "Auction" not in game.trailers:
        return None
    section = auction_section(game.trailers["Auction"], {})
    try:
        column = Seat.parse(game.values["Auction"])
    except InputError:
        return None
    return first_caller(column, section) if section.has_entries else None


def _tricks(game: PbnGame, tags: dict[str, str], number: int) -> TrickTable | None:
    """Takes the rows from the game, unless they say more."""
    trailer = game.trailers.get(ROWS, "")
    is_plain = "{" not in trailer and ";" not in trailer
    cells = (trailer if is_plain else " ".join(comments_and_rows(trailer)[1])).split()
    table, says_all, faults = stored_tricks(tags, cells)
    for fault in faults:
        word = next(islice(re.finditer(r"\S+", trailer), fault.cell or 0, None), None)
        offset = word.start() if word and fault.cell is not None else 0
        game.line(fault.tag, offset).warn(f"{fault}; board {number} is read without this table")
    if says_all and is_plain:
        del tags[ROWS], game.trailers[ROWS]
        tags.pop(EXACT, None)
    return table
