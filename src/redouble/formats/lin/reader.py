"""Finds where each board of a LIN file starts, and makes a board of it."""

from collections.abc import Iterable, Iterator

from redouble.bridge.boards import Board, Vulnerability, unchecked_replace
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.formats.lin.commands import KNOWN, LABELS, NEW_LINE, RECORD, STRAY, Command, has_hands
from redouble.formats.lin.drafts import NUMBERED_HEADING, ROOM_AND_NUMBER, Draft
from redouble.formats.lin.records import TableRecord
from redouble.formats.lin.spelling import read_deal
from redouble.formats.lin.vugraph import VugraphHeader
from redouble.formats.reading import Detail, Items, ReadContext, on_board

# They only say how the board is shown: whose hand is seen, colours, sizes and buttons.
_OF_THE_DISPLAY = frozenset(("sk", "sa", "va", "bt", "tu", "pf", "hc", "lc", "hs", "ls"))
_EXPECTED = KNOWN | _OF_THE_DISPLAY | {STRAY, NEW_LINE}
_MAY_END_A_BOARD = LABELS | {STRAY, NEW_LINE}
# How many boards are remembered for their other room.
_LONGEST_MATCH = 1000


class LinReader:
    """Nothing ends a board, so each is held until the next has surely begun."""

    def __init__(self, reading: ReadContext) -> None:
        self._reading, self._place = reading, 0
        self._other_rooms: dict[tuple[int, Deal], Vulnerability] = {}
        self._unknown: set[str] = set()
        self._match, self._draft = VugraphHeader(), Draft()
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
        self._match, self._draft, self._held = VugraphHeader(), Draft(), None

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
