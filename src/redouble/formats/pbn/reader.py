"""Reads a PBN file: which of its games are boards, what they inherit, and each one's fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from redouble.bridge.annotations import Passage
from redouble.bridge.boards import PLACEHOLDERS, Board, unchecked_board, unchecked_replace
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.tables import TrickTable
from redouble.formats.lines.hand_spotting import PBN_TAG, holds_a_hand, is_a_lone_hand
from redouble.formats.pbn import auction, play
from redouble.formats.pbn.auction import auction_section, first_caller
from redouble.formats.pbn.records import RecordReader, commentary
from redouble.formats.pbn.spelling import (
    LOOKS_INHERITED,
    MANDATORY,
    TABLE_TAGS,
    TAG_IN_TEXT,
    comments_and_rows,
    pieces,
)
from redouble.formats.pbn.syntax import PbnGame, games
from redouble.formats.pbn.tables import DIGITS, EXACT, ROWS, stored_tricks
from redouble.formats.pbn.values import (
    UNKNOWN,
    read_deal,
    read_number,
    read_seat,
    read_vulnerability,
    taken,
)
from redouble.formats.reading import MOST_INHERITED, Detail, Items, ReadContext, on_board
from redouble.formats.text import FileLine, warn

BELONG_TO_A_DEAL = ("Board", "Dealer", "Vulnerable", "Contract", "Play", *TABLE_TAGS[:2])

_STARTS_PBN = re.compile(r"%\s*+PBN|\s*+\{")
_ANY_TAG = re.compile(r"\s*+\[\s*+\w++[\s:=]++[^\s\]]")
_ANY_DEAL_TAG = re.compile(r"\[Deal[ :=]++\W?[NESW]:", re.IGNORECASE)
# Each writer states its own.
_ABOUT_THE_FILE = re.compile(r"\s*+(PBN \d|EXPORT\s*$|IMPORT\s*$|Content-type:|$)", re.IGNORECASE)
# In his archives, a board's second table leaves out what the first has said.
_PAVLICEK = re.compile(r"\s*+(?:PBN .*|www\.)rpbridge\.net")
_BOARD = ("Board", "Dealer", "Vulnerable", "Deal")
_WHY_NO_DEAL = "an empty line ends a game"
_IS_BARE = {"Auction": auction.is_bare, "Play": play.is_bare}

_OF_THE_RECORD = frozenset(("Auction", "Contract", "Declarer", "Play", "Result"))


def starts_pbn(text: str) -> bool:
    return bool(PBN_TAG.match(text) or _STARTS_PBN.match(text))


def may_start_pbn(text: str) -> bool:
    """A tag without its quotes, or else a title in brackets."""
    return bool(_ANY_TAG.match(text))


def has_a_deal_tag(text: str) -> bool:
    return bool(_ANY_DEAL_TAG.search(text))


def pbn_items(blocks: Iterator[FileLine], reading: ReadContext) -> Items:
    items = _items(blocks, reading)
    if reading.detail is Detail.ALL:
        return _with_passages(items)
    return (item for item in items if isinstance(item, Board | InputError))


def _items(
    blocks: Iterator[FileLine], reading: ReadContext
) -> Iterator[Board | InputError | Passage | str]:
    """A text is a `%` line."""
    inheritance, place = _Inheritance(), 0
    is_an_archive = False
    for game in games(blocks):
        if game.escapes:
            yield from (text for text in game.escapes if not _ABOUT_THE_FILE.match(text))
            is_an_archive |= any(map(_PAVLICEK.match, game.escapes))
        game.is_from_an_archive = is_an_archive
        if is_an_archive and "Contract" in game.values and game.values.keys().isdisjoint(_BOARD):
            game.values.update(dict.fromkeys(_BOARD, "#"))
            game.has_hash = True
        own_names = inheritance.apply(game)
        has_deal = game.values.get("Deal", "").strip() not in UNKNOWN
        try:
            if not has_deal:
                yield _passage(game, own_names or list(game.values), reading.detail)
                continue
            if game.slips:
                _tell_slips(game, f", on board {_number(game, place, reading)}")
            board = _read_board(game, place, reading)
        except InputError as error:
            yield on_board(error, _number(game, place, reading))
        else:
            if game.trailers or game.notes:
                yield from _with_strays(board, game)
            else:
                yield board
        place += 1


def _number(game: PbnGame, place: int, reading: ReadContext) -> int:
    return (
        read_number(game.values.get("Board", "").strip()) or reading.numbering.first_board + place
    )


def _tell_slips(game: PbnGame, where: str) -> None:
    for slip in game.slips:
        slip.warn(slip.text + where)


def _with_passages(items: Iterator[Board | InputError | Passage | str]) -> Items:
    """What stands between boards goes with the next one, and after the last with that."""
    held: Board | None = None
    passages: list[Passage] = []
    escapes: list[str] = []
    try:
        for item in items:
            if isinstance(item, Board | InputError):
                if held:
                    yield held
                held = item if isinstance(item, Board) else None
                if isinstance(item, InputError):
                    yield item
                elif passages or escapes:
                    held = _annotated(item, before=tuple(passages), escapes=tuple(escapes))
                    passages, escapes = [], []
            elif isinstance(item, str):
                escapes.append(item)
            elif item.tags or item.comments:
                passages.append(item)
    except InputError:
        yield from [held] if held else []
        raise
    if held and (passages or escapes):
        all_escapes = (*held.annotations.escapes, *escapes)
        held = _annotated(held, after=tuple(passages), escapes=all_escapes)
    if held:
        yield held


def _annotated(board: Board, **changes: object) -> Board:
    annotations = replace(board.annotations, **changes)  # type: ignore[arg-type]
    return unchecked_replace(board, annotations=annotations)


class _Inheritance:
    """`#` is a tag's previous value, and `##text` holds for later games that lack the tag."""

    def __init__(self) -> None:
        self._previous: dict[str, str] = {}
        self._standing: dict[str, None] = {}

    def apply(self, game: PbnGame) -> list[str] | None:
        """Gives the names of the game's own tags, if it may now have others."""
        values, own_names = game.values, None
        if not values or not (game.has_hash or self._standing):
            self._previous.update(values)
            return None
        size = 0
        for name, value in values.items():
            if value == "#":
                # Another deal's tricks would be wrong for this one.
                values[name] = value = "" if name in TABLE_TAGS else self._previous.get(name, "")
                size += len(value)
            elif "#" in value and LOOKS_INHERITED.fullmatch(value):
                values[name] = self._resolved(name, value)
        self._previous.update(values)
        if self._standing:
            own_names = list(values)
            for name in self._standing:
                size += 0 if name in values else len(name) + len(self._previous[name])
                values[name] = self._previous[name]
        if size > MOST_INHERITED:
            raise game.start.error(
                "the tags that this game takes from earlier ones by # or ## are too long: "
                f"the limit is {MOST_INHERITED:,} characters"
            )
        return own_names

    def _resolved(self, name: str, value: str) -> str:
        if value[0] == " ":
            return value[1:]
        if name not in TABLE_TAGS:
            self._standing[name] = None
        return value[2:]


def _stray_hands(game: PbnGame) -> Iterator[FileLine]:
    """Other loose text, such as a title or Dealer's statistics, is no fault.

    On the way, it warns of comments that hide tags.
    """
    trailers = [*game.trailers.items(), *[("Note", n.trailer) for n in game.notes if n.trailer]]
    hides_tags = False
    for name, trailer in trailers:
        is_a_table = name.endswith("Table")
        if (is_a_table and "{" not in trailer) or trailer.isspace():
            continue
        if name in _IS_BARE and _IS_BARE[name](trailer.split()):
            continue
        for start, text, is_comment in pieces(trailer):
            if not hides_tags and trailer[start] == "{" and (tag := TAG_IN_TEXT.search(text)):
                hides_tags = True
                game.line(name, start).warn(
                    f"this comment hides a {tag[1][:40]} tag: is its }} missing?"
                )
            for row in () if is_comment or is_a_table else re.finditer(".+", text):
                if _holds_a_hand(name, row[0]):
                    yield game.line(name, start + row.start())._replace(text=row[0])


def _holds_a_hand(tag: str, row: str) -> bool:
    return holds_a_hand(play.without_cards(row) if tag == "Play" else row)


def _outside_a_tag(line: FileLine) -> str:
    return f"{line.quoted} stands outside a Deal tag, in a PBN file"


def _with_strays(board: Board, game: PbnGame) -> tuple[Board | InputError, ...]:
    """A hand or two beside a board are commentary. More may be another deal, and are damage."""
    if not (lines := list(islice(_stray_hands(game), 3))):
        return (board,)
    if len(lines) < 3 and all(is_a_lone_hand(line.text) for line in lines):
        lines[0].warn(_outside_a_tag(lines[0]))
        return (board,)
    sections = {
        name: tuple(row for row in rows if not _holds_a_hand(name, row))
        for name, rows in board.annotations.sections.items()
    }
    return _annotated(board, sections=sections), lines[0].error(_outside_a_tag(lines[0]))


def _warn_of_stray_calls(game: PbnGame) -> None:
    loose = game.trailers.get("", "").replace("AP", "Pass").split()
    if "Auction" in game.trailers and "Deal" not in game.values:
        game.line("Auction").warn(f"this auction belongs to no board ({_WHY_NO_DEAL})")
    elif sum(map(str.isalnum, loose)) > 1 and any(is_bare(loose) for is_bare in _IS_BARE.values()):
        game.line("").warn(f"these calls or cards belong to no board ({_WHY_NO_DEAL})")


def _passage(game: PbnGame, names: list[str], detail: Detail) -> Passage:
    """A game may be just a heading or a page of comment."""
    if game.fault:
        raise game.fault
    _tell_slips(game, "")
    if line := next(_stray_hands(game), None):
        raise line.error(_outside_a_tag(line))
    if detail is not Detail.DEAL:
        _warn_of_stray_calls(game)
    tags = {name: game.values[name] for name in names}
    for name in ("Board",) if "Deal" in tags else BELONG_TO_A_DEAL:
        if tags.get(name, "").strip() not in UNKNOWN:
            message = f"the game with this {name} tag has no deal ({_WHY_NO_DEAL})"
            # Any other tag shows a board that has lost its deal.
            if name != "Play" and name not in TABLE_TAGS:
                raise game.line(name).error(message)
            game.line(name).warn(message)
    for name, value in tags.items():
        if holds_a_hand(value):
            raise game.line(name).error(
                f"this {name[:40]} tag holds hands, but there is no Deal tag"
            )
    return Passage(tags, *commentary(game.trailers, game.notes))


def _read_board(game: PbnGame, place: int, reading: ReadContext) -> Board:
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
