"""Writes PBN 2.1's export format."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from redouble.bridge.annotations import NO_ANNOTATIONS, Passage
from redouble.bridge.boards import Board, auction_of
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.errors import InputError
from redouble.formats.parts import Part
from redouble.formats.pbn.auction import auction_lines, auction_section, read_auction
from redouble.formats.pbn.play import play_lines, play_section, read_play
from redouble.formats.pbn.reader import BELONG_TO_A_DEAL
from redouble.formats.pbn.sections import note_tag
from redouble.formats.pbn.spelling import (
    MANDATORY,
    MANDATORY_TAGS,
    TABLE_TAGS,
    TAG_NAMES,
    comment_lines,
    fitted_title,
    has_controls,
    is_row,
    tag_value,
)
from redouble.formats.pbn.tables import ROWS, stored_tricks, table_tags
from redouble.formats.pbn.values import UNKNOWN, read_number
from redouble.formats.writing import BulkBoards, Writer

_Texts = Mapping[str, Sequence[str]]

_HEADER = ("% PBN 2.1", "% EXPORT", "%Content-type: text/x-pbn; charset=UTF-8")
_BLANKS = dict.fromkeys(MANDATORY_TAGS, "")
_SECTIONS = ("Auction", "Play")
_LETTERS: dict[Seat | None, str] = {seat: seat.letter for seat in Seat}


class PbnWriter(Writer):
    """Writes PBN, and keeps a file's own tags and sections where the board agrees with them."""

    holds = frozenset(Part)
    takes_endings = takes_partial = True

    @cached_property
    def _line_end(self) -> str:
        """The standard's is CRLF, which would trip the line tools at the other end of a pipe."""
        return "\n" if self.style.is_piped else "\r\n"

    def lost_parts(self, board: Board, place: int) -> set[str]:
        return set()

    def write(self, board: Board) -> None:
        self.put(self._opening() + self._text(board))

    def add_dealt(self, dealt: BulkBoards) -> None:
        from redouble.formats.pbn.dealt import dealt_bytes

        if not len(dealt.hands):
            return
        tags = {name: fitted_title(value) for name, value in dealt.tags.items()}
        if any(tags[name] != " ".join(value.split()) for name, value in dealt.tags.items()):
            self.losses["all of so long a title"] += len(dealt.hands)
        model = dealt._replace(tags=tags).board(0)
        self.put(self._opening())
        text = self._text(model).encode(errors="replace")
        self.out.write(dealt_bytes(dealt, text, self._line_end.encode()))
        self.count += len(dealt.hands)

    def _opening(self) -> str:
        if self.count:
            return self._line_end
        origin = [f"% {' '.join(self.style.origin.split())}"] if self.style.origin else []
        return self._line_end.join([*_HEADER, *origin, ""])

    def _text(self, board: Board) -> str:
        annotations = board.annotations
        tags = {**_BLANKS, **{TAG_NAMES[name]: value for name, value in board.tags.items()}}
        _put_fields(board, tags)
        sections = dict(annotations.sections)
        if board.tricks or ROWS in tags:
            self._put_table(board, tags, sections)
        if tags.pop("Note", None):
            self.lose("a Note tag that belongs to no call")
        bodies = {name: self._body(name, rows) for name, rows in sections.items() if name in tags}
        if board.auction or "Auction" in tags:
            _put_auction(board, tags, bodies)
        if board.play or "Play" in tags:
            _put_play(board, tags, bodies)
        names = [*MANDATORY_TAGS, *sorted(tags.keys() - MANDATORY, key=lambda n: _order(n, bodies))]
        lines = self._game(names, tags, annotations.comments, bodies)
        if annotations is not NO_ANNOTATIONS:
            escapes = ["%" + " ".join(text.splitlines()) for text in annotations.escapes]
            before = [line for each in annotations.before for line in (*self._passage(each), "")]
            after = [line for each in annotations.after for line in ("", *self._passage(each))]
            lines = [*escapes, *before, *lines, *after]
            for remark in (*annotations.calls.values(), *annotations.cards.values()):
                self._check(remark.note)
        return "\n".join([*lines, ""]).replace("\n", self._line_end)

    def _game(
        self, names: Iterable[str], tags: Mapping[str, str], comments: _Texts, bodies: _Texts
    ) -> list[str]:
        left = dict(comments)
        lines = comment_lines(left.pop("", ())) if left else []
        for name in names:
            if not (value := tags[name]).isprintable():
                self._check(value)
            lines.append(_tag(name, value))
            if left or name in bodies:
                lines += comment_lines(left.pop(name, ()))
                lines += bodies.get(name, ())
                lines += comment_lines(left.pop(f"{name} end", ()))
        for texts in left.values():
            lines += comment_lines(texts)
        return lines

    def _check(self, value: str) -> None:
        if has_controls(value):
            self.lose("line breaks and control characters in a tag or a note, which become spaces")

    def _body(self, name: str, rows: Sequence[str]) -> list[str]:
        if not all(map(is_row, rows)):
            self.lose(f"some rows under {name}, which become comments")
        return [row.expandtabs() if is_row(row) else comment_lines([row])[0] for row in rows]

    def _passage(self, passage: Passage) -> list[str]:
        tags = {TAG_NAMES[name]: value for name, value in passage.tags.items()}
        for name in ("Deal", *BELONG_TO_A_DEAL[: 1 if "Deal" in tags else None]):
            if tags.get(name, "").strip() not in UNKNOWN:
                self.lose(f"a {name} tag between boards")
                del tags[name]
        bodies = {name: self._body(name, rows) for name, rows in passage.sections.items()}
        return self._game(tags, tags, passage.comments, bodies)

    def _put_table(
        self, board: Board, tags: dict[str, str], rows: dict[str, tuple[str, ...]]
    ) -> None:
        """The file's own tags stay if they agree with the board."""
        if board.deal.size != HAND_SIZE or board.deal.is_partial:
            if board.tricks:
                self.lose("the double-dummy tables of endings")
            return
        try:
            agrees = stored_tricks(tags, " ".join(rows.get(ROWS, ())).split()).table == board.tricks
        except InputError:
            agrees = False
        if not agrees:
            for name in TABLE_TAGS:
                tags.pop(name, None)
        if board.tricks and ROWS not in tags:
            new_tags, new_rows = table_tags(board.tricks)
            tags |= new_tags
            rows[ROWS] = tuple(new_rows)


def _put_auction(board: Board, tags: dict[str, str], bodies: dict[str, list[str]]) -> None:
    """An irregular section stays as it was, as long as the board still agrees with it."""
    if "Auction" in tags:
        section, column = auction_section(_joined(bodies, "Auction"), {}), _seat(tags["Auction"])
        calls = () if column is None else read_auction(section, column, board.dealer).auction.calls
        if calls == board.auction:
            _add_notes(board, "Auction", bodies)
            return
        del tags["Auction"]
    if board.auction:
        tags["Auction"], bodies["Auction"] = board.dealer.letter, auction_lines(board)


def _put_play(board: Board, tags: dict[str, str], bodies: dict[str, list[str]]) -> None:
    contract, declarer = board.contract, board.declarer
    if "Play" in tags:
        section, column = play_section(_joined(bodies, "Play"), {}), _seat(tags["Play"])
        cards: tuple[Card, ...] = ()
        if column is not None and contract and declarer is not None:
            cards = read_play(section, column, board.deal, contract.strain, declarer).cards
        if cards == board.play:
            _add_notes(board, "Play", bodies)
            return
        del tags["Play"]
    if board.play and contract and declarer is not None:
        tags["Play"], bodies["Play"] = declarer.after().letter, play_lines(board, contract.strain)


def _put_fields(board: Board, tags: dict[str, str]) -> None:
    """A tag stands in where its field is empty, and passes on its caret."""
    if tags["Board"].strip() in UNKNOWN or read_number(tags["Board"].strip()):
        tags["Board"] = str(board.number)
    tags["Dealer"], tags["Vulnerable"] = _LETTERS[board.dealer], board.vulnerability.value
    tags["Deal"] = board.deal.pbn(board.dealer)
    if board.contract:
        tags["Contract"] = str(board.contract)
    elif board.auction and auction_of(board).has_ended:
        tags["Contract"] = "Pass"
    for name, value in (("Declarer", _LETTERS.get(board.declarer)), ("Result", board.result)):
        if value is not None:
            tags[name] = f"^{value}" if tags[name].startswith("^") else str(value)


@lru_cache(maxsize=512)
def _tag(name: str, value: str) -> str:
    return f'[{name} "{tag_value(value, has_codes=name.endswith("Table"))}"]'


def _order(name: str, bodies: _Texts) -> tuple[int, str]:
    """Plain tags by name, the auction, the play, and then other sections by name."""
    if name in _SECTIONS:
        return _SECTIONS.index(name) + 1, name.lower()
    return 3 if name in bodies else 0, name.lower()


def _joined(bodies: _Texts, name: str) -> str:
    return "\n".join(bodies.get(name, ()))


def _seat(text: str) -> Seat | None:
    try:
        return Seat.parse(text)
    except InputError:
        return None


def _add_notes(board: Board, name: str, bodies: dict[str, list[str]]) -> None:
    notes = board.annotations.sections.get(f"{name} notes", ())
    bodies[name] = [*bodies.get(name, ()), *map(note_tag, notes)]
