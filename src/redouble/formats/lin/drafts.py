"""What a LIN file says of one board, before any of it is checked."""

import re
from dataclasses import dataclass, field

from redouble.formats.lin.commands import (
    COMMENTS,
    LABELS,
    RECORD,
    STRAY,
    TEXTS,
    Command,
    has_a_hand,
    has_hands,
)
from redouble.formats.text import FileLine

ROOM_AND_NUMBER = re.compile(r"\s*([oc]?)([0-9]{1,18})\s*(?:,.*)?", re.IGNORECASE)
# Not any word: "Lesson 3" is no board's number.
_BOARD = (
    "board|bd|deal|hand|donne|[eé]tui|jeu|spel|spiel|spill?|bricka|giv|mano|smazzata|bolsa"
    "|tablilla|rozdanie|bord|сдача"
)
NUMBERED_HEADING = re.compile(
    rf"\s*+(?P<word>{_BOARD})?(?(word)(?:[\s#+.:]|%20|n[or°º])*+|[\s#+]*+)"
    r"(?P<number>[0-9]{1,18}+)\b\s*+(?(word)(?P<title>.*))",
    re.IGNORECASE | re.DOTALL,
)
# The label for the names at the head of a file, once its first board has names of its own.
ALL_NAMES = "names"

# A text that ends so has probably swallowed the next command's key.
_MAY_LACK_A_BAR = ("md", "qx", "pn", "ah", "sv", "mb", "pc", "mc", "pg")
_VULNERABILITY = re.compile(r"sv|\A(?:[oneb0-]|ns|ew|all|both|none)\Z", re.IGNORECASE)


@dataclass(slots=True)
class Draft:
    """One board's commands, as they are gathered.

    `labels` are the commands that a board has once, by key. `record` has the others in order.
    """

    labels: dict[str, Command] = field(default_factory=dict)
    record: list[Command] = field(default_factory=list)
    # Text that stands where a key should, each after so many commands of the record.
    strays: list[tuple[int, FileLine]] = field(default_factory=list)
    has_calls_or_cards: bool = False
    has_page_break: bool = False
    _has_a_head_page: bool = False
    # Labels that came when the board seemed complete, and whether each began its line.
    _late: tuple[tuple[Command, bool], ...] = ()
    _last_line: int = 0
    _last_key: str = ""

    @property
    def has_body(self) -> bool:
        return self.has_calls_or_cards or "md" in self.labels

    @property
    def is_a_board(self) -> bool:
        return self.has_body or bool(self.strays) or "qx" in self.labels or "ah" in self.labels

    @property
    def line(self) -> FileLine:
        return next(iter(self.labels.values() or self.record))[2]

    def value(self, key: str) -> str:
        return self.labels[key][1].strip() if key in self.labels else ""

    @property
    def seems_complete(self) -> bool:
        return self.has_calls_or_cards or self.has_page_break

    def is_a_subheading(self, command: Command) -> bool:
        """Such as "Board 7: the play", on a board that has its number."""
        if command[0] != "ah" or "ah" not in self.labels or not self.has_body:
            return False
        heading = NUMBERED_HEADING.fullmatch(command[1])
        return bool(heading and heading["title"])

    def overrides_the_head(self, command: Command) -> bool:
        """A file's head runs on into its first board, which may give a label again."""
        key, keys = command[0], list(self.labels)
        if key not in keys:
            return False
        if "qx" not in keys:
            return key == "pn" and self._has_a_head_page and not self.is_a_board
        if keys.index(key) >= keys.index("qx") or self.seems_complete:
            return False
        is_one_table_of_two = key == "pn" and self.value(key).count(",") > command[1].count(",") + 3
        return is_one_table_of_two or not self.has_body

    def next_draft(self, first: Command) -> "Draft":
        """`first` has ended this board. Labels just before it may be the next board's too."""
        following = Draft()
        if self.has_body and first[0] == "qx" and "qx" in self.labels:
            return following
        for command, began_its_line in self._late:
            key, _, line = command
            if key != first[0] and (began_its_line or line.number == first[2].number):
                if self.labels.get(key) is command:
                    del self.labels[key]
                elif command in self.record:
                    self.record.remove(command)
                following.add(command)
        return following

    def add(self, command: Command) -> None:
        key, value, line = command
        if key in RECORD:
            self.record.append(command)
            self.has_calls_or_cards = True
            self._late, self._last_line = (), line.number
        elif key in LABELS:
            self._add_label(command)
        elif key == "pg":
            if self.has_body:
                self.has_page_break = True
                self._late, self._last_line = (), line.number
            else:
                self._has_a_head_page = True
        elif key in COMMENTS:
            if not value or value.isspace():
                key = ""
            else:
                self.record.append(command)
        elif key == STRAY:
            self._add_stray(line._replace(text=value))
            return
        self._last_key = key

    def _add_label(self, command: Command) -> None:
        key, _, line = command
        is_late = key in ("ah", "sv") and self.seems_complete
        if key in self.labels and self.is_a_subheading(command):
            self.record.append(command)
            is_late = True
        else:
            if key in self.labels and self.overrides_the_head(command):
                is_late, old = not self.has_body, self.labels.pop(key)
                if key == "pn":
                    self.labels[ALL_NAMES] = old
            self.labels[key] = command
        if is_late:
            others = [each for each in self._late if each[0][0] != key]
            self._late = (*others, (command, line.number != self._last_line))
        elif key == "md":
            self._late, self._last_line = (), line.number

    def _add_stray(self, stray: FileLine) -> None:
        is_the_deal = has_hands(stray.text)
        if is_the_deal:
            self.labels["md"] = "md", stray.text, stray
        follows_a_text = self._last_key in TEXTS and not is_the_deal
        if follows_a_text and not self.record[-1][1].endswith(_MAY_LACK_A_BAR):
            stray.warn(f"the | before {stray.quoted} is read as part of a text")
            self.record.append((STRAY, stray.text, stray))
        else:
            self.strays.append((len(self.record), stray))
            if (heading := NUMBERED_HEADING.fullmatch(stray.text)) and heading["word"]:
                self.labels.setdefault("ah", ("ah", stray.text, stray))

    def check_strays(self) -> None:
        """They cost the board only if one may be its deal or its vulnerability."""
        for _, stray in self.strays:
            may_be_sv = "sv" not in self.labels and _VULNERABILITY.search(stray.text.strip())
            if "md" not in self.labels or may_be_sv or has_a_hand(stray.text):
                raise stray.error(_misplaced(stray))

    def tell_strays(self, number: int) -> None:
        if self.strays:
            _, stray = self.strays[0]
            stray.warn(f"{_misplaced(stray)}, on board {number}")


def _misplaced(stray: FileLine) -> str:
    return f"{stray.quoted} stands where a command such as mb| should"
