"""JSON Lines: an object for each board, which holds all of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from redouble.bridge.boards import VULNERABILITIES, Board
from redouble.bridge.cards import SEATS
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats.json_boards import KEYS, VERSION, board_object, read_board
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.parts import Part
from redouble.formats.reading import Detail, Items, ReadContext, on_board
from redouble.formats.text import FileLine
from redouble.formats.writing import Dealt, Writer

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
            board = read_board(keys, line, place, reading)
        except InputError as error:
            own = keys.get("board")
            number = own if type(own) is int else reading.numbering.first_board + place
            yield on_board(type(error)(line.located(error)), number)
        else:
            unread -= named if reading.detail is Detail.ALL else named | _ANSWERS
            if new := sorted(unread)[: _MOST_KEYS_NAMED - len(named)]:
                named.update(new)
                names = ", ".join(repr(key[:40]) for key in new)
                line.warn(f"not read, here or later: the key{'s' * (len(new) > 1)} {names}")
            yield board
        place += 1


def _take_unread(keys: dict[str, Any]) -> set[str]:
    # Par follows from the table.
    keys.pop("par", None)
    unread = keys.keys() - KEYS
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


class JsonLinesWriter(Writer):
    holds = frozenset(Part)
    takes_endings = takes_partial = True

    def lost_parts(self, board: Board) -> set[str]:
        return set()

    def write(self, board: Board) -> None:
        self.put(_text(board_object(board)) + "\n")

    def add_dealt(self, dealt: Dealt) -> None:
        from redouble.formats.holding_text import from_north

        tags = f', "tags": {_text(dict(dealt.tags))}' if dealt.tags else ""
        dealers = [seat.letter for seat in SEATS]
        sides = [each.value for each in VULNERABILITIES]
        lines = [
            f'{{"version": {VERSION}, "board": {number}, "dealer": "{dealers[dealer]}", '
            f'"vulnerability": "{sides[side]}", "deal": "{deal}"{tags}}}\n'
            for (number, dealer, side), deal in zip(
                dealt.labels.tolist(), from_north(dealt.hands), strict=True
            )
        ]
        self._lost = set()
        self.put("".join(lines))
        self.losses.update(dict.fromkeys(self._lost, len(lines)))
        self.count += len(lines)


def _text(value: object) -> str:
    text = _ENCODER.encode(value)
    return text if text.isascii() else _ALWAYS_ESCAPED.sub(lambda m: f"\\u{ord(m[0]):04x}", text)
