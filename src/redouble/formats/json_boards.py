"""A board as a JSON object, and back."""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations, Passage, Remark
from redouble.bridge.auctions import Outcome, is_over, parse_calls
from redouble.bridge.boards import (
    LARGEST_NUMBER,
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
from redouble.formats.json_values import Keys
from redouble.formats.legal_parts import legal_calls, legal_play, what_is_kept
from redouble.formats.reading import Detail, ReadContext
from redouble.formats.text import FileLine

# A line has the lowest version that can hold its board, so that older readers take it.
VERSION, _VERSION_WITH_UNKNOWN_HANDS = 1, 2
_OF_THE_DEAL = frozenset(("version", "board", "dealer", "vulnerability", "deal", "tricks"))
KEYS = _OF_THE_DEAL | {"auction", "contract", "declarer", "cards", "result", "tags", "annotations"}
_ANNOTATIONS = [field.name for field in fields(Annotations)]
_SEATS, _STRAINS = [seat.letter for seat in SEATS], [strain.label for strain in STRAINS]
_PLACE = re.compile("0|[1-9][0-9]{0,8}")
_LAST_GLYPH = 255


def board_object(board: Board) -> dict[str, object]:
    keys: dict[str, object] = {
        "version": _VERSION_WITH_UNKNOWN_HANDS if board.deal.is_partial else VERSION,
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
        "calls": {place: _filled(each._asdict()) for place, each in annotations.calls.items()},
        "cards": {place: _filled(each._asdict()) for place, each in annotations.cards.items()},
        "comments": annotations.comments,
        "sections": annotations.sections,
        "before": [_filled(each._asdict()) for each in annotations.before],
        "after": [_filled(each._asdict()) for each in annotations.after],
        "escapes": annotations.escapes,
    }
    return _filled(keys)


def _filled(keys: dict[str, object]) -> dict[str, object]:
    return {
        key: dict(value) if isinstance(value, Mapping) else value
        for key, value in keys.items()
        if value
    }


def read_board(values: dict[str, Any], line: FileLine, place: int, reading: ReadContext) -> Board:
    """`line` is for warnings."""
    keys = Keys(values)
    if (version := keys.number("version", 1, LARGEST_NUMBER) or 1) > _VERSION_WITH_UNKNOWN_HANDS:
        raise MalformedError(
            f"this is version {version} of Redouble's JSON Lines, and needs a newer Redouble: "
            f"this one reads up to version {_VERSION_WITH_UNKNOWN_HANDS}"
        )
    if (
        deal := keys.parsed("deal", lambda text: Deal.parse(text, partial=reading.partial))
    ) is None:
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
    calls, bid, cause = legal_calls(all_calls, board.dealer)
    if cause and detail is Detail.ALL:
        line.warn(what_is_kept(cause, board.number, len(calls), "call"))
    contract = contract or bid.contract
    if declarer is None and contract == bid.contract:
        declarer = bid.declarer
    if is_over(calls) and (contract, declarer) != bid and detail is Detail.ALL:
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
