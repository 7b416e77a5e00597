"""JSON Lines, read and written: an object for each board, which holds all of it."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple, TypeVar

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations, Passage, Remark
from redouble.bridge.auctions import Outcome, parse_calls
from redouble.bridge.boards import (
    LARGEST_NUMBER,
    VULNERABILITIES,
    Board,
    Vulnerability,
    check_tag_name,
    unchecked_replace,
)
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat, parse_cards
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import STRAINS, Contract
from redouble.bridge.tables import TrickTable
from redouble.bridge.wording import plural
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.parts import Part
from redouble.formats.reading import (
    Detail,
    Items,
    ReadContext,
    legal_auction,
    legal_play,
    on_board,
    what_is_kept,
)
from redouble.formats.text import FileLine
from redouble.formats.writing import BatchWriter, BulkBoards

_OPENS_AN_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_OUR_KEY = re.compile(r'"deal"\s*:\s*(?:["\[{0-9]|null)|\{\s*"version"\s*:\s*[0-9]+\s*,\s*"')
_TITLE = re.compile(r"\s*(?!null|true|false)[^\W\d][^{}]*")
_MAY_BE_A_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Reading text changes the first two, and some programs end a line at the others.
_ALWAYS_ESCAPED = re.compile("[\xa0\ufeff\x85\u2028\u2029]")
# What `redouble solve --json` says of a deal.
_ANSWERS = frozenset(
    ("tricks", "cards", "strain", "leader", "played", "turn", "won", "trace"),
) | {"declarer", "at_least", "makes", "score", "imps", "matchpoints"}
_MOST_KEYS_NAMED = 30
_MOST_DIGITS = 40

_Value = TypeVar("_Value")
_KINDS: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}

# A line has the lowest version that can hold its board, so that older readers take it.
_VERSION, _VERSION_WITH_UNKNOWN_HANDS = 1, 2
_OF_THE_DEAL = frozenset(("version", "board", "dealer", "vulnerability", "deal", "tricks"))
_KEYS = _OF_THE_DEAL | {"auction", "contract", "declarer", "cards", "result", "tags", "annotations"}
_ANNOTATIONS = [field.name for field in fields(Annotations)]
_SEATS, _STRAINS = [seat.letter for seat in SEATS], [strain.label for strain in STRAINS]
_PLACE = re.compile("0|[1-9][0-9]{0,8}")
_LAST_GLYPH = 255


def starts_json_lines(text: str) -> bool:
    """A brace also opens a comment of PBN's."""
    return bool(_OPENS_AN_OBJECT.match(text) and (_OUR_KEY.search(text) or holds_a_hand(text)))


def json_items(lines: Iterator[FileLine], reading: ReadContext) -> Items:
    place, named = 0, set[str]()
    for line in lines:
        if line.text.lstrip()[:1] in ("", "#", "%", ";"):
            continue
        if _TITLE.fullmatch(line.text) and not holds_a_hand(line.text):
            continue
        keys: dict[str, Any] = {}
        try:
            keys = _object(line.text)
            unread = _take_unread(keys)
            board = _read_board(keys, line, place, reading)
        except InputError as error:
            own = keys.get("board")
            number = own if type(own) is int else reading.numbering.first_board + place
            yield on_board(type(error)(line.located(error)), number)
        else:
            unread -= named if reading.detail is Detail.ALL else named | _ANSWERS
            if new := sorted(unread)[: _MOST_KEYS_NAMED - len(named)]:
                named.update(new)
                names = ", ".join(repr(key[:40]) for key in new)
                line.warn(f"not read, here or later: the {plural(len(new), 'key')} {names}")
            yield board
        place += 1


def _take_unread(keys: dict[str, Any]) -> set[str]:
    # Par follows from the table.
    keys.pop("par", None)
    unread = keys.keys() - _KEYS
    # The answers of `solve` to a question about one strain or position are no part of the board.
    if type(keys.get("tricks")) is int:
        unread.add("tricks")
    if isinstance(keys.get("cards"), dict):
        unread.add("cards")
    if "strain" in keys and "declarer" in keys and "contract" not in keys:
        unread.add("declarer")
    for key in unread:
        del keys[key]
    return unread


def _object(text: str) -> dict[str, Any]:
    try:
        keys = _DECODER.decode(text)
        if _MAY_BE_A_SURROGATE.search(text):
            _ENCODER.encode(keys).encode()
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise MalformedError(f"this is not JSON: {cause} at column {error.colno}") from None
    except RecursionError:
        raise MalformedError("this is nested too deeply for a board") from None
    except UnicodeEncodeError:
        raise MalformedError("a \\u escape gives half of a character") from None
    if not isinstance(keys, dict):
        raise MalformedError('a board is an object, such as {"deal": "N:…"}')
    return keys


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if key in keys:
            raise MalformedError(f"the key {key[:40]!r} is there twice")
        keys[key] = value
    return keys


def _whole_number(digits: str) -> int:
    if len(digits) > _MOST_DIGITS:
        raise MalformedError(f"the number {digits[:20]}… is too large")
    return int(digits)


def _number(text: str) -> float:
    """pandas writes 9.0 in a column that has gaps."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_int=_whole_number, parse_float=_number
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class JsonLinesWriter(BatchWriter):
    """Writes JSON Lines, which loses nothing."""

    holds = frozenset(Part)
    takes_endings = takes_partial = True

    def lost_parts(self, board: Board, place: int) -> set[str]:
        return set()

    def write(self, board: Board) -> None:
        self.put(_text(_board_object(board)) + "\n")

    def write_dealt(self, dealt: BulkBoards) -> None:
        from redouble.formats.holding_text import from_north

        tags = f', "tags": {_text(dict(dealt.tags))}' if dealt.tags else ""
        dealers = [seat.letter for seat in SEATS]
        sides = [each.value for each in VULNERABILITIES]
        lines = [
            f'{{"version": {_VERSION}, "board": {number}, "dealer": "{dealers[dealer]}", '
            f'"vulnerability": "{sides[side]}", "deal": "{deal}"{tags}}}\n'
            for (number, dealer, side), deal in zip(
                dealt.labels.tolist(), from_north(dealt.hands), strict=True
            )
        ]
        self.put("".join(lines))


def _text(value: object) -> str:
    text = _ENCODER.encode(value)
    return text if text.isascii() else _ALWAYS_ESCAPED.sub(lambda m: f"\\u{ord(m[0]):04x}", text)


class Keys(NamedTuple):
    """Gives the values of a JSON object, checked. A missing one is the same as null.

    `path` says where the object stands in its line, and ends in a dot.
    """

    values: Mapping[str, Any]
    path: str = ""

    def name(self, key: str) -> str:
        return repr(self.path + key[:40])

    def get(self, key: str, kind: type[_Value]) -> _Value | None:
        value = self.values.get(key)
        if value is None or type(value) is kind:
            return value
        raise MalformedError(f"{self.name(key)} must be {_KINDS[kind]}, not {_KINDS[type(value)]}")

    def parsed(self, key: str, parse: Callable[[str], _Value]) -> _Value | None:
        text = self.get(key, str)
        try:
            return parse(text) if text else None
        except InputError as error:
            raise type(error)(f"{self.name(key)}: {str(error)[:200]}") from None

    def number(self, key: str, least: int, most: int) -> int | None:
        number = self.get(key, int)
        if number is not None and not least <= number <= most:
            raise MalformedError(f"{self.name(key)} must be from {least} to {most}, not {number}")
        return number

    def each(self, key: str, kind: type[_Value]) -> tuple[_Value, ...]:
        values = tuple(self.get(key, list) or ())
        for value in values:
            if type(value) is not kind:
                raise MalformedError(
                    f"each of {self.name(key)} must be {_KINDS[kind]}, not {_KINDS[type(value)]}"
                )
        return values

    def inner(self, key: str, known: Collection[str] | None = None) -> "Keys":
        return Keys(self.get(key, dict) or {}, f"{self.path}{key[:40]}.").with_only(known)

    def with_only(self, known: Collection[str] | None) -> "Keys":
        for key in self.values:
            if known is not None and key not in known:
                raise MalformedError(f"{self.name(key)} is not one of {', '.join(known)}")
        return self


def _board_object(board: Board) -> dict[str, object]:
    keys: dict[str, object] = {
        "version": _VERSION_WITH_UNKNOWN_HANDS if board.deal.is_partial else _VERSION,
        "board": board.number,
        "dealer": board.dealer.letter,
        "vulnerability": board.vulnerability.value,
        "deal": str(board.deal),
    }
    more = {
        "tricks": board.tricks and board.tricks.to_dict(),
        "auction": board.auction,
        "contract": board.contract and str(board.contract),
        "declarer": None if board.declarer is None else board.declarer.letter,
        "cards": list(map(str, board.play)),
        "result": board.result,
        "tags": dict(board.tags),
        "annotations": _annotations_object(board.annotations),
    }
    return keys | {key: value for key, value in more.items() if value or value == 0}


def _annotations_object(annotations: Annotations) -> dict[str, object]:
    if annotations is NO_ANNOTATIONS:
        return {}
    keys: dict[str, object] = {
        "calls": {place: _remark_object(each) for place, each in annotations.calls.items()},
        "cards": {place: _remark_object(each) for place, each in annotations.cards.items()},
        "comments": annotations.comments,
        "sections": annotations.sections,
        "before": [_filled(each._asdict()) for each in annotations.before],
        "after": [_filled(each._asdict()) for each in annotations.after],
        "escapes": annotations.escapes,
    }
    return _filled(keys)


def _remark_object(remark: Remark) -> dict[str, object]:
    if remark.note and not any(remark[1:]):
        # The quick way, for the usual remark.
        return {"note": remark.note}
    return {key: value for key, value in zip(Remark._fields, remark, strict=True) if value}


def _filled(keys: dict[str, object]) -> dict[str, object]:
    return {
        key: dict(value) if isinstance(value, Mapping) else value
        for key, value in keys.items()
        if value
    }


def _read_board(values: dict[str, Any], line: FileLine, place: int, reading: ReadContext) -> Board:
    """`line` is for warnings."""
    keys = Keys(values)
    if (version := keys.number("version", 1, LARGEST_NUMBER) or 1) > _VERSION_WITH_UNKNOWN_HANDS:
        raise MalformedError(
            f"this is version {version} of Redouble's JSON Lines, and needs a newer Redouble: "
            f"this one reads up to version {_VERSION_WITH_UNKNOWN_HANDS}"
        )
    deal = keys.parsed("deal", lambda text: Deal.parse(text, partial=reading.partial))
    if deal is None:
        raise MalformedError("the object has no 'deal'")
    tricks = None
    if "tricks" in values:
        with _Optional(line, "the table"):
            tricks = _table(keys.inner("tricks", _SEATS), deal)
    if tricks and deal.is_partial:
        line.warn("'tricks' is not read, since the deal has unknown hands")
        tricks = None
    board = reading.numbering.board(
        deal,
        place,
        number=keys.number("board", 1, LARGEST_NUMBER),
        dealer=keys.parsed("dealer", Seat.parse),
        vulnerability=keys.parsed("vulnerability", Vulnerability.parse),
        tricks=tricks,
    )
    if values.keys() <= _OF_THE_DEAL:
        return board
    return unchecked_replace(board, **_record(keys, board, line, reading.detail))


class _Optional(NamedTuple):
    """Around the reading of a part whose fault does not cost the board."""

    line: FileLine
    part: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, InputError):
            self.line.warn(f"{error}; the board is kept without {self.part}")
        return isinstance(error, InputError)


def _table(keys: Keys, deal: Deal) -> TrickTable | None:
    if not keys.values:
        return None
    rows = [keys.inner(seat, _STRAINS) for seat in _SEATS]
    entries = [row.number(strain, 0, deal.size) for strain in _STRAINS for row in rows]
    return TrickTable(tuple(entries), deal.size)


def _record(keys: Keys, board: Board, line: FileLine, detail: Detail) -> dict[str, Any]:
    all_calls: tuple[str, ...] = ()
    all_cards: tuple[Card, ...] = ()
    contract = declarer = result = None
    tags, annotations = {}, NO_ANNOTATIONS
    with _Optional(line, "its auction"):
        all_calls = parse_calls(_words(keys, "auction"))
    with _Optional(line, "its play"):
        all_cards = parse_cards(_words(keys, "cards"))
    with _Optional(line, "that key"):
        contract = keys.parsed("contract", Contract.parse)
    with _Optional(line, "that key"):
        declarer = keys.parsed("declarer", Seat.parse)
    with _Optional(line, "its result"):
        result = keys.number("result", 0, HAND_SIZE)
    with _Optional(line, "its tags"):
        tags = _tags(keys.inner("tags"), line)
    auction, cause = legal_auction(all_calls, board.dealer)
    calls, bid = auction.calls, auction.outcome
    if cause and detail is Detail.ALL:
        line.warn(what_is_kept(cause, board.number, len(calls), "call"))
    contract = contract or bid.contract
    if declarer is None and contract == bid.contract:
        declarer = bid.declarer
    if auction.has_ended and (contract, declarer) != bid and detail is Detail.ALL:
        line.warn(f"board {board.number}'s contract or declarer is not the one its auction gives")
    position, cause = legal_play(all_cards, board.deal, Outcome(contract, declarer))
    play = position.played if position else ()
    if cause and detail is not Detail.DEAL:
        line.warn(what_is_kept(cause, board.number, len(play), "card"))
    with _Optional(line, "its annotations"):
        if (inner := keys.inner("annotations", _ANNOTATIONS)).values:
            annotations = Annotations(
                _remarks(inner.inner("calls"), len(all_calls), len(calls)),
                _remarks(inner.inner("cards"), len(all_cards), len(play)),
                _texts(inner.inner("comments")),
                _texts(inner.inner("sections")),
                _passages(inner, "before", line),
                _passages(inner, "after", line),
                inner.each("escapes", str),
            )
    return {
        "auction": calls,
        "contract": contract,
        "declarer": declarer,
        "play": play,
        "result": result,
        "tags": tags,
        "annotations": annotations,
    }


def _words(keys: Keys, key: str) -> str | tuple[str, ...]:
    """A list, or one text as the commands take it."""
    text = keys.values.get(key)
    return text if isinstance(text, str) else tuple(word[:40] for word in keys.each(key, str))


def _tags(keys: Keys, line: FileLine) -> dict[str, str]:
    tags = {}
    for name in keys.values:
        with _Optional(line, "that tag"):
            check_tag_name(name)
            tags[name] = keys.get(name, str) or ""
    return tags


def _texts(keys: Keys) -> dict[str, tuple[str, ...]]:
    return {name: keys.each(name, str) for name in keys.values}


def _remarks(keys: Keys, count: int, kept: int) -> dict[int, Remark]:
    remarks = {}
    for place in keys.values:
        if not _PLACE.fullmatch(place) or int(place) >= count:
            raise MalformedError(f"{keys.name(place)} is not a place among {count}, from 0")
        remark = keys.inner(place, Remark._fields)
        glyphs = remark.each("glyphs", int)
        if not all(0 <= glyph <= _LAST_GLYPH for glyph in glyphs):
            raise MalformedError(f"{remark.name('glyphs')} must be from 0 to {_LAST_GLYPH}")
        note, alert = remark.get("note", str) or "", bool(remark.get("alert", bool))
        remarks[int(place)] = Remark(note, alert, glyphs, remark.each("comments", str))
    return {place: remark for place, remark in remarks.items() if place < kept}


def _passages(keys: Keys, key: str, line: FileLine) -> tuple[Passage, ...]:
    path = f"{keys.path}{key}."
    return tuple(
        Passage(
            _tags(each.inner("tags"), line),
            _texts(each.inner("comments")),
            _texts(each.inner("sections")),
        )
        for each in (Keys(one, path).with_only(Passage._fields) for one in keys.each(key, dict))
    )
