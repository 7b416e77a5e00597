"""Who played a board and where, and which boards are those of the player that somebody names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from redouble.bridge.boards import Board, tag_text
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.wording import listed

# Controls would steer a terminal, and the marks of direction would reorder the figures of a row.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_NAMES = 40
# Letters that have no plain form under their accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


class Sitting(NamedTuple):
    """A board, and the seat in which the player played it."""

    board: Board
    seat: Seat


def one_line(text: str) -> str:
    return _NOT_TEXT.sub("?", " ".join(text.split()))


def tag(board: Board, name: str) -> str:
    """Empty if the file has none."""
    return one_line(tag_text(board, name))


def player_name(board: Board, seat: Seat) -> str:
    return tag(board, seat.label)


def room_name(board: Board) -> str:
    room = tag(board, "Room")
    return f"{room.lower()} room" if room.lower() in ("open", "closed") else room and f"room {room}"


def find_player(
    boards: Sequence[Board], who: Seat | str, room: str | None = None
) -> tuple[str, list[Sitting]]:
    """What to call the player, and their boards. `who` is a seat, or all or part of a name."""
    if not boards:
        raise InputError("there is no board to review")
    boards = boards if room is None else _in_room(boards, room)
    with suppress(MalformedError):
        seat = Seat.parse(who)
        return _seat_title(boards, seat), [Sitting(board, seat) for board in boards]
    name = _full_name(_distinct(player_name(b, seat) for b in boards for seat in SEATS), str(who))
    sittings = []
    for board in boards:
        seats = [seat for seat in SEATS if _words(player_name(board, seat)) == _words(name)]
        if len(seats) > 1:
            raise InputError(
                f"{name} sits {listed(seat.label for seat in seats)} on board {board.number}, "
                "so give a seat in place of the name"
            )
        sittings += [Sitting(board, seat) for seat in seats]
    return name, sittings


def _in_room(boards: Sequence[Board], room: str) -> list[Board]:
    def key(text: str) -> set[str]:
        return set(_words(text)) - {"room"}

    if found := [board for board in boards if key(room) and key(tag(board, "Room")) == key(room)]:
        return found
    rooms = _distinct(tag(board, "Room") for board in boards)
    known = f"the rooms are {_some(rooms)}" if rooms else "the boards name no rooms"
    raise InputError(f"no board was played in room '{one_line(room)[:40]}': {known}")


def _seat_title(boards: Sequence[Board], seat: Seat) -> str:
    names = [name for name in _distinct(player_name(b, seat) for b in boards) if name != seat.label]
    if len(names) > len(SEATS):
        return f"{seat.label} ({len(names):,} players)"
    return f"{seat.label} ({listed(names)})" if names else seat.label


def _full_name(names: list[str], typed: str) -> str:
    """The whole name comes first, then whole words, then their beginnings, then any part."""
    words, shown = _words(typed), one_line(typed)[:40]
    tests = (
        lambda name: name == words,
        lambda name: set(words) <= set(name),
        lambda name: all(any(each.startswith(word) for each in name) for word in words),
        lambda name: "".join(words) in "".join(name),
    )
    for fits in tests if words else ():
        found = [name for name in names if fits(_words(name))]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"'{shown}' may be {_some(found, 'or')}: give more of the name")
    known = f"or one of {_some(names)}" if names else "since the boards name no players"
    raise InputError(f"no player is called '{shown}': give a seat such as S, {known}")


def _words(name: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN_LETTERS))
    return tuple(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )


def _distinct(names: Iterable[str]) -> list[str]:
    """In order of the alphabet, each as it is first spelt."""
    spellings: dict[tuple[str, ...], str] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(_words(name), name)
    return [spellings[words] for words in sorted(spellings) if words]


def _some(names: list[str], conjunction: str = "and") -> str:
    more = len(names) - _MOST_NAMES
    shown = [f"'{name}'" if "," in name else name for name in names[:_MOST_NAMES]]
    return listed([*shown, f"{more:,} more"] if more > 0 else shown, conjunction)
