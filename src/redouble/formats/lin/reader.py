"""Finds where each board of a LIN file starts, and makes a board of it."""

from collections.abc import Iterable, Iterator

from redouble.bridge.boards import Board, Vulnerability, unchecked_replace
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.formats.lin.commands import (
    KNOWN,
    LABELS,
    MATCH,
    NEW_LINE,
    PIECE_OF_A_LINK,
    RECORD,
    STRAY,
    Command,
    Splitter,
    has_hands,
    starts_with_command,
)
from redouble.formats.lin.drafts import ALL_NAMES, NUMBERED_HEADING, ROOM_AND_NUMBER, Draft
from redouble.formats.lin.links import (
    board_number,
    link_commands,
    links_in,
    unknown_parameters,
    unwrapped,
)
from redouble.formats.lin.recognition import has_link, is_a_comment
from redouble.formats.lin.records import TableRecord
from redouble.formats.lin.spelling import NAME_TAGS, read_deal, unescaped
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.reading import MOST_INHERITED, Detail, Items, ReadContext, on_board
from redouble.formats.text import FileLine

# They only say how the board is shown: whose hand is seen, colours, sizes and buttons.
_OF_THE_DISPLAY = frozenset(("sk", "sa", "va", "bt", "tu", "pf", "hc", "lc", "hs", "ls"))
_EXPECTED = KNOWN | _OF_THE_DISPLAY | {STRAY, NEW_LINE}
_MAY_END_A_BOARD = LABELS | {STRAY, NEW_LINE}
# How many boards are remembered for their other room.
_LONGEST_MATCH = 1000
_MOST_PARAMETERS_NAMED = 20

_SCORINGS = {"I": "IMP", "B": "BAM"}
_ROOMS = {"o": "Open", "c": "Closed"}
# Title, segment, scoring, first and last board, and each team with its score so far.
_HEADING_FIELDS = 9
# Every board looks through them.
_MOST_EMPTY_NAMES = 1000


def lin_items(lines: Iterator[FileLine], reading: ReadContext) -> Items:
    splitter, reader, named = Splitter(), LinReader(reading), set[str]()
    line = next(lines, None)
    while line is not None:
        text = line.text
        if splitter.is_in_text or starts_with_command(text):
            yield from reader.items(splitter.commands(line))
        elif has_link(text):
            yield from reader.items(splitter.close())
            yield from reader.finish()
            whole, line = unwrapped(line, lines)
            yield from _link_items(whole, reader, reading, named)
            continue
        elif is_a_comment(text):
            pass
        elif splitter.takes(text):
            yield from reader.items(splitter.commands(line))
        elif holds_a_hand(text) or PIECE_OF_A_LINK.search(text):
            yield from reader.damaged(line.error(f"{line.quoted} is neither LIN nor a whole link"))
        line = next(lines, None)
    yield from reader.items(splitter.close())
    yield from reader.finish()


def _link_items(
    line: FileLine, reader: "LinReader", reading: ReadContext, named: set[str]
) -> Items:
    for link in links_in(line.text):
        try:
            yield from reader.items(link_commands(link, line))
        except InputError as error:
            yield from reader.damaged(error, board_number(link))
            continue
        yield from reader.finish()
        if reading.detail is Detail.ALL:
            _tell_unknown(unknown_parameters(link), named, line)


def _tell_unknown(names: set[str], named: set[str], line: FileLine) -> None:
    for name in sorted(names - named)[: _MOST_PARAMETERS_NAMED - len(named)]:
        named.add(name)
        line.warn(f"the link's parameter {name[:40]!r} is not read, here or later")


class LinReader:
    """Makes boards of commands. Nothing ends one, so each is held until the next has begun."""

    def __init__(self, reading: ReadContext) -> None:
        self._reading, self._place = reading, 0
        self._other_rooms: dict[tuple[int, Deal], Vulnerability] = {}
        self._unknown: set[str] = set()
        self._match, self._draft = _VugraphHeader(), Draft()
        # The board before `_draft`, while that may yet be no more than a change of names in it.
        self._held: Draft | None = None

    def items(self, commands: Iterable[Command]) -> Items:
        for draft in self._whole_drafts(commands):
            yield self._item(draft)

    def finish(self) -> Items:
        """Whatever comes next is a new file."""
        held, last, is_cut_short = self._held, self._draft, self._has_names_of_a_board()
        if held and not is_cut_short:
            held.record += last.record
        yield from [self._item(held)] if held else []
        if last.is_a_board or is_cut_short:
            yield self._item(last)
        elif "sv" in last.labels:
            last.labels["sv"][2].warn("this vulnerability (sv|) has no board, and is not read")
        self._match, self._draft, self._held = _VugraphHeader(), Draft(), None

    def damaged(self, error: InputError, number: int | None = None) -> Items:
        """It takes a board's place."""
        yield from self.finish()
        self._place += 1
        yield on_board(error, number or self._implied_number)

    @property
    def _implied_number(self) -> int:
        return self._reading.numbering.first_board + self._place - 1

    def _whole_drafts(self, commands: Iterable[Command]) -> Iterator[Draft]:
        for command in commands:
            key = command[0]
            if key in RECORD:
                if self._held:
                    self._held.labels |= self._draft.labels
                    self._held.record += self._draft.record
                    self._draft, self._held = self._held, None
            elif key in _MAY_END_A_BOARD:
                command = _as_meant(command)
                if self._ends_the_board(command):
                    yield from [self._held] if self._held else []
                    self._draft, self._held = self._draft.next_draft(command), self._draft
            elif key not in _EXPECTED:
                self._tell_unknown(command)
            self._draft.add(command)
            if self._held and self._draft.is_a_board:
                yield self._held
                self._held = None

    def _ends_the_board(self, command: Command) -> bool:
        key, draft = command[0], self._draft
        if key == STRAY:
            return "md" in draft.labels and has_hands(command[1])
        if key == "vg":
            return draft.is_a_board
        if key in draft.labels:
            if draft.overrides_the_head(command) or draft.is_a_subheading(command):
                return False
            return draft.is_a_board or (key == "pn" and self._has_names_of_a_board())
        if key in ("pn", "mn"):
            return draft.seems_complete
        return key in ("qx", NEW_LINE) and draft.has_body

    def _has_names_of_a_board(self) -> bool:
        """In a file that labels its boards, names may change at any time."""
        labels, held = self._draft.labels, self._held
        return "pn" in labels and "vg" not in labels and not (held and "qx" in held.labels)

    def _tell_unknown(self, command: Command) -> None:
        key, value, line = command
        if value.strip() and key not in self._unknown:
            self._unknown.add(key)
            if self._reading.detail is Detail.ALL:
                line.warn(f"the LIN command {key}| is not read, here or later")

    def _item(self, draft: Draft) -> Board | InputError:
        self._place += 1
        self._match.update(draft)
        slot = ROOM_AND_NUMBER.fullmatch(draft.value("qx"))
        room, listed = (slot[1].lower(), int(slot[2])) if slot else ("", None)
        heading = NUMBERED_HEADING.fullmatch(draft.value("ah"))
        number = int(heading["number"]) if heading else self._match.board_number(listed)
        number = number or self._implied_number
        try:
            board = self._bare_board(draft, number)
        except InputError as error:
            return on_board(error, number)
        if self._reading.detail is Detail.DEAL:
            return board
        board = unchecked_replace(board, tags=self._match.tags(draft, room, listed))
        if heading and heading["title"]:
            draft.record.insert(0, draft.labels["ah"])
            draft.strays = [(place + 1, stray) for place, stray in draft.strays]
        result = self._match.result(room, listed)
        if not (draft.record or result or "dt" in draft.labels):
            return board
        fields = TableRecord(draft, board, self._reading.detail).fields(result)
        return unchecked_replace(board, **fields)

    def _bare_board(self, draft: Draft, number: int) -> Board:
        draft.check_strays()
        if "md" not in draft.labels:
            raise draft.line.error("the board that starts here has no deal (md|)")
        _, hands, line = draft.labels["md"]
        with line.blamed():
            deal, dealer = read_deal(hands, partial=self._reading.partial)
        numbering = self._reading.numbering
        # BBO's viewer takes no vulnerability from the board's number.
        vulnerability = _vulnerability(draft) or self._other_rooms.get((number, deal))
        if vulnerability and "qx" in draft.labels and len(self._other_rooms) < _LONGEST_MATCH:
            self._other_rooms[number, deal] = vulnerability
        vulnerability = vulnerability or numbering.vulnerability or Vulnerability.NONE
        draft.tell_strays(number)
        return numbering.board(deal, 0, number=number, dealer=dealer, vulnerability=vulnerability)


def _as_meant(command: Command) -> Command:
    """A heading that is no board's number is a comment, and such a label is for a movie's jumps."""
    key, value, line = command
    if key == "ah" and not NUMBERED_HEADING.fullmatch(value):
        return "nt", value, line
    if key == "qx" and not ROOM_AND_NUMBER.fullmatch(value):
        return "pg", "", line
    return command


def _vulnerability(draft: Draft) -> Vulnerability | None:
    if "sv" not in draft.labels:
        return None
    _, value, line = draft.labels["sv"]
    try:
        return Vulnerability.parse(value.strip() or "o")
    except InputError:
        raise line.error(f"the vulnerability is o, n, e or b, not {value[:40]!r}") from None


class _VugraphHeader:
    """What the head of a file says of all its boards: title, teams, players and results.

    A board finds its entries by the room, "o" or "c", and the number in its `qx`.
    """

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
        tags.update(zip(NAME_TAGS, map(unescaped, names), strict=False))
        # A teacher's file has "o" on every board, and no rooms.
        is_named = draft.value("qx").lower().endswith(",open room")
        if room == "c" or (room and (self._has_rooms or has_two_tables or is_named)):
            tags["Room"] = _ROOMS[room]
        excess = sum(map(len, tags.values())) - MOST_INHERITED
        if excess > 0 and excess > _own_length(draft):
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
