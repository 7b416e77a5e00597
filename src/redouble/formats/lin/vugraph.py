"""What the head of a file says of all its boards: title, teams, players and results."""

from redouble.formats.lin.commands import MATCH, Command
from redouble.formats.lin.drafts import ALL_NAMES, Draft
from redouble.formats.lin.spelling import FROM_SOUTH, unescaped
from redouble.formats.reading import MOST_INHERITED
from redouble.formats.text import FileLine

_SCORINGS = {"I": "IMP", "B": "BAM"}
_ROOMS = {"o": "Open", "c": "Closed"}
# Title, segment, scoring, first and last board, and each team with its score so far.
_HEADING_FIELDS = 9
# Every board looks through them.
_MOST_EMPTY_NAMES = 1000


class VugraphHeader:
    """A board finds its entries by the room, "o" or "c", and the number in its `qx`."""

    def __init__(self) -> None:
        self._title = ""
        self._start()

    def _start(self) -> None:
        self._tags: dict[str, str] = {}
        self._has_rooms = False
        self._numbers = range(0)
        self._lists: dict[str, tuple[list[str], FileLine]] = {}

    def update(self, draft: Draft) -> None:
        labels = draft.labels
        if "vg" in labels:
            self._start()
            self._read_heading(labels["vg"])
        if "mn" in labels:
            self._title = unescaped(labels["mn"][1])
        if ALL_NAMES in labels:
            _, value, line = labels[ALL_NAMES]
            self._lists["pn"] = value.split(","), line
        keys = list(labels)
        # Names before the first board's label are the whole file's.
        has_all_names = "pn" in keys and "qx" in keys and keys.index("pn") < keys.index("qx")
        for key, (_, value, line) in labels.items():
            if key in MATCH or (key == "pn" and (has_all_names or value.count(",") == 7)):
                self._lists[key] = value.split(","), line

    def _read_heading(self, command: Command) -> None:
        fields = list(map(unescaped, command[1].split(",")))
        if (extra := len(fields) - _HEADING_FIELDS) > 0 and _are_numbers(fields[-6:-4]):
            fields[: extra + 1] = [", ".join(fields[: extra + 1])]
        self._title = ""
        if not _are_numbers(fields[3:5]):
            self._tags = {"Event": unescaped(command[1].strip(", "))}
            return
        title, segment, scoring, first, last, home, _, away = [*fields, "", "", ""][:8]
        self._numbers = range(int(first), int(last) + 1)
        self._has_rooms = scoring.upper() in _SCORINGS
        self._tags = {"Event": title, "Stage": segment, "HomeTeam": home, "VisitTeam": away}
        self._tags["Scoring"] = _SCORINGS.get(scoring.upper(), "")

    def tags(self, draft: Draft, room: str, number: int | None) -> dict[str, str]:
        tags = dict(self._tags) if number is not None or "vg" in draft.labels else {}
        if self._title:
            tags["Event"] = self._title
        names, has_two_tables = self._names(draft, room, number)
        tags.update(zip([seat.label for seat in FROM_SOUTH], map(unescaped, names), strict=False))
        # A teacher's file has "o" on every board, and no rooms.
        is_named = draft.value("qx").lower().endswith(",open room")
        if room == "c" or (room and (self._has_rooms or has_two_tables or is_named)):
            tags["Room"] = _ROOMS[room]
        if sum(map(len, tags.values())) > MOST_INHERITED + _own_length(draft):
            raise draft.line.error(
                "the title and names that this board takes from earlier ones are too long: "
                f"the limit is {MOST_INHERITED:,} characters"
            )
        return {name: value for name, value in tags.items() if value}

    def _names(self, draft: Draft, room: str, number: int | None) -> tuple[list[str], bool]:
        if "pn" in draft.labels:
            _, value, line = draft.labels["pn"]
            names = value.split(",")
        elif number is not None and (listed := self._lists.get("pw") or self._lists.get("pn")):
            names, line = listed
        else:
            return [], False
        table, boards = int(room == "c"), len(self._numbers)
        if len(names) == 8 and ("pw" not in self._lists or "pn" in draft.labels):
            return names[4 * table :][:4], True
        if len(names) in (4 * boards, 8 * boards) and number and number in self._numbers:
            tables = len(names) // (4 * boards)
            first = 4 * (tables * self._numbers.index(number) + table % tables)
            return names[first : first + 4], tables == 2
        if len(names) > _MOST_EMPTY_NAMES or any(map(str.strip, names[4:])):
            line.warn(f"{len(names)} names cannot be given their seats, and are left out")
            return [], False
        return names[:4], False

    def result(self, room: str, number: int | None) -> FileLine | None:
        """Such as `4SWx-1`. The list has two for each board."""
        return self._entry("rs", number, 2, int(room == "c"))

    def board_number(self, number: int | None) -> int | None:
        entry = self._entry("bn", number, 1, 0)
        return int(entry.text) if entry and _is_number(entry.text) else number

    def _entry(self, key: str, number: int | None, width: int, offset: int) -> FileLine | None:
        if key not in self._lists or number is None or number not in self._numbers:
            return None
        entries, line = self._lists[key]
        place = width * self._numbers.index(number) + offset
        text = entries[place].strip() if place < len(entries) else ""
        return line._replace(text=text) if text else None


def _own_length(draft: Draft) -> int:
    return sum(len(value) for _, value, _ in draft.labels.values())


def _are_numbers(fields: list[str]) -> bool:
    return len(fields) == 2 and all(map(_is_number, fields))


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= 18
