"""Splits PBN 2.1's import format into games and their tags, without their meaning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redouble._native import plain_game
from redouble.bridge.errors import InputError
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.pbn.spelling import MANDATORY_TAGS, TAG_IN_TEXT, TAG_NAMES, is_known_tag
from redouble.formats.text import FileLine

# Programs leave quotes unescaped in names, so a value runs to the quote before the bracket.
# But one that lacks its closing quote must not swallow the next tag.
_TAG = re.compile(
    r'\[\s*+(\w++)\s*+"((?:[^\\"\[]++|\\.|"(?!\s*+\])|\[(?!\s*+\w++\s*+"(?!\s*+\])))*+)"\s*+\]'
)
# A folder's name may end in a backslash.
_TAG_WITHOUT_ESCAPES = re.compile(r'\[\s*+(\w++)\s*+"([^"]*+)"\s*+\]')
_UNFINISHED_TAG = re.compile(r'\[\s*+(\w++\s*+("(?:[^\\"]++|\\.)*+"\s*+)?)?')
_BRACKETED = re.compile(r"\[\s*+(\w*+)[\s:=]*+([^\[\]]*+)(\]?)")
_WITHOUT_ITS_BRACKET = re.compile(r'\s*+(\w++)\s*+"[^"]*+"\s*+\]')
_WITHOUT_BRACKETS = re.compile(r'\s*+(?:Dealer|Vulnerable)\s*+"[^"]*+"\s*+')
# Their values are a word or two, which tells [Contract 3NT] from [Contract bridge for beginners].
_SHORT_TAGS = ("Board", "Declarer", "Contract", "Result", "Auction", "Play")
_LONGEST_SHORT_VALUE = 8
_QUOTES = "\"'“”„‘’"
_PLAIN_TAG = re.compile(r'\[(\w+) "([^"\n]*)"\]')
_SECTION_TEXT = re.compile(r'(?:[^\[{;"]+|"[^"]*"?|;.*|\{[^}]*\})++')
_ESCAPE_LINES = re.compile(r"(?:%.*\n)+")
_ESCAPE = re.compile(r'\\([\\"])')
_NEW_FILE = re.compile(r"% ?PBN \d")
# Its brackets are no tags.
_TITLE = re.compile(r'\s*+\w[^"{]*+')
_BEFORE_THE_DEAL = MANDATORY_TAGS[: MANDATORY_TAGS.index("Deal")]
_LONGEST_PLAIN = 8192
_LONGEST_COMMENT = 2_000_000
_MOST_LINES_OF_A_TAG = 5
_MOST_SLIPS_TOLD = 40


class Note(NamedTuple):
    """A Note tag, and the text after it. `owner` is the Auction or Play tag before it, if any."""

    owner: str
    value: str
    trailer: str


class PbnGame:
    """The tags and text between two empty lines, which PBN calls a game.

    `trailers` are the text after a tag, comments and all, or under "" before the first tag.

    `repeats` are tags that the standard says to ignore, and `slips` say what was mended, and where.
    `fault` is for a file that ends inside a tag. `has_hash` is false if no value has a `#`.
    `is_from_an_archive` is for those of rpbridge.net, which leave out what can be worked out.
    """

    __slots__ = (
        "escapes", "fault", "has_hash", "is_from_an_archive", "notes", "places", "repeats",
        "slips", "start", "trailers", "values",
    )  # fmt: skip

    def __init__(
        self, start: FileLine, values: dict[str, str], trailers: dict[str, str], has_hash: bool
    ) -> None:
        self.start, self.values, self.trailers, self.has_hash = start, values, trailers, has_hash
        self.notes: list[Note] = []
        self.escapes: list[str] = []
        self.repeats: list[FileLine] = []
        self.slips: list[FileLine] = []
        self.places: dict[str, int] = {}
        self.fault: InputError | None = None
        self.is_from_an_archive = False

    def line(self, name: str, offset: int = 0) -> FileLine:
        """Of a tag, or of a place in its trailer. It has no text."""
        if (number := self.places.get(name)) is None:
            # Looked for only now, since most games never need it.
            text = self.start.text
            tags = (tag for tag in _PLAIN_TAG.finditer(text) if TAG_NAMES[tag[1]] == name)
            number = self.start.number + text.count("\n", 0, next(map(re.Match.start, tags), 0))
        return FileLine(
            self.start.file, number + self.trailers.get(name, "").count("\n", 0, offset), ""
        )


def games(blocks: Iterator[FileLine]) -> Iterator[PbnGame]:
    """Whatever stands between empty lines is a game, even if it has no tags."""
    cursor = _Cursor(blocks)
    while cursor.has_more():
        if game := cursor.plain_game() or cursor.escapes():
            yield game
        else:
            yield from _Scanner(cursor).games()


class _Cursor:
    def __init__(self, blocks: Iterator[FileLine]) -> None:
        self._blocks = blocks
        self._file, self._number, self._text, self._place = "", 0, "", 0
        # No } stands between here and this line.
        self.unclosed_until = 0

    def has_more(self) -> bool:
        if self._place == len(self._text) and (block := next(self._blocks, None)):
            (self._file, self._number, self._text), self._place = block, 0
        return self._place < len(self._text)

    def line(self) -> FileLine | None:
        if not self.has_more():
            return None
        end = self._text.index("\n", self._place)
        line = FileLine(self._file, self._number, self._text[self._place : end])
        self._place, self._number = end + 1, self._number + 1
        return line

    def give_back(self, texts: list[str]) -> None:
        """The lines that were taken last."""
        if (place := self._place - sum(map(len, texts)) - len(texts)) < 0:
            self._text, place = "\n".join([*texts, self._text[self._place :]]), 0
        self._place, self._number = place, self._number - len(texts)

    def plain_game(self) -> PbnGame | None:
        """The next game in one step, if it has arrived whole and needs no care."""
        text, place = self._text, self._place
        if text[place] != "[" or (end := text.find("\n\n", place, place + _LONGEST_PLAIN)) < 0:
            return None
        text = text[place:end]
        if not (parts := plain_game(text, TAG_NAMES)):
            return None
        game = PbnGame(FileLine(self._file, self._number, text), parts[0], parts[1], "#" in text)
        if parts[2]:
            game.notes = list(map(Note._make, parts[2]))
        self._place, self._number = end + 2, self._number + text.count("\n") + 2
        return game

    def escapes(self) -> PbnGame | None:
        """The `%` lines that come next, as a game of their own."""
        if not (lines := _ESCAPE_LINES.match(self._text, self._place)):
            return None
        game = PbnGame(FileLine(self._file, self._number, ""), {}, {}, has_hash=False)
        game.escapes = lines[0][1:-1].split("\n%")
        self._place, self._number = lines.end(), self._number + len(game.escapes)
        return game


class _Tag(NamedTuple):
    name: str
    value: str
    line: FileLine
    trailer: list[str]
    is_mended: bool = False


class _Scanner:
    """Reads up to an empty line. A repeated tag starts another board, if a deal follows it."""

    def __init__(self, cursor: _Cursor) -> None:
        self._cursor = cursor
        self._tags: list[_Tag] = []
        # A slip's text says what it is. Each goes with the tag before it.
        self._slips: list[tuple[int, FileLine]] = []
        self._fault: InputError | None = None
        self._escapes: list[str] = []

    def games(self) -> Iterator[PbnGame]:
        names: set[str] = set()
        seen, next_board = 1, 0
        while (line := self._cursor.line()) and line.text.strip():
            if "Deal" in names and _NEW_FILE.match(line.text):
                self._cursor.give_back([line.text])
                break
            self._tags = self._tags or [_Tag("", "", line, [])]
            self._scan(line)
            while seen < len(self._tags):
                name = self._tags[seen].name
                if name in names and name != "Note" and "Deal" in names:
                    next_board = next_board or seen
                names.add(name)
                if next_board and name == "Deal":
                    self._warn_if_doubtful(next_board)
                    yield self._game(next_board)
                    seen, next_board = seen - next_board, 0
                    names = {tag.name for tag in self._tags[: seen + 1]}
                seen += 1
        if self._tags:
            yield self._game(len(self._tags))

    def _warn_if_doubtful(self, next_board: int) -> None:
        last, first = self._tags[next_board - 1 : next_board + 1]
        if last.name in _BEFORE_THE_DEAL and first.name != "Deal":
            first.line.warn(
                "another board starts with no empty line before it, so the "
                f"{last.name} tag above is taken for the earlier board's"
            )

    def _game(self, count: int) -> PbnGame:
        """Takes the first tags."""
        tags, self._tags = self._tags[:count], self._tags[count:]
        game, owner = PbnGame(tags[0].line._replace(text=""), {}, {}, has_hash=True), ""
        loose: list[str] = []
        sound = {tag.name for tag in tags if not tag.is_mended}
        for name, value, line, pieces, is_mended in tags:
            trailer = "".join(pieces)
            if name == "Note":
                game.notes.append(Note(owner, value, trailer))
            elif is_mended and name in sound:
                game.repeats.append(line._replace(text=name))
                loose.append(trailer)
            # Some programs write an empty Auction tag first, and the calls under a second.
            elif name not in game.places or (
                value == game.values[name] and name not in game.trailers
            ):
                game.places[name], game.values[name] = line.number, value
                owner = name if name in ("Auction", "Play") else owner
                if trailer.strip():
                    game.trailers[name] = trailer
            elif value != game.values[name] or trailer.strip():
                game.repeats.append(line._replace(text=name))
        if (text := "".join(loose)).strip():
            game.trailers[""] = game.trailers.get("", "") + text
        game.values.pop("", None)
        del game.repeats[_MOST_SLIPS_TOLD:]
        game.escapes, self._escapes = self._escapes, []
        game.slips = [slip for place, slip in self._slips if place <= count]
        self._slips = [(place - count, slip) for place, slip in self._slips if place > count]
        if not self._tags:
            game.fault = self._fault
        return game

    def _scan(self, line: FileLine) -> None:
        """Takes more lines while a comment or a tag is open."""
        rest, place = line.text, 0
        if rest.startswith("%"):
            self._escapes.append(rest[1:])
            rest = ""
        elif (tag := _WITHOUT_ITS_BRACKET.match(rest)) and is_known_tag(tag[1]):
            self._slip(line, f"{line.quoted} lacks its [")
            rest = "[" + rest
        elif _WITHOUT_BRACKETS.fullmatch(rest):
            self._slip(line, f"{line.quoted} lacks its brackets")
            rest = f"[{rest}]"
        elif len(self._tags) == 1 and _TITLE.fullmatch(rest):
            self._tags[0].trailer.append(rest)
            rest = ""
        follows_text = False
        while place < len(rest):
            if text := _SECTION_TEXT.match(rest, place):
                self._tags[-1].trailer.append(text[0])
                place, follows_text = text.end(), not text[0].isspace()
            elif rest[place] == "{":
                line, rest, place = self._scan_comment(line, rest[place:])
            elif scanned := self._scan_tag(line, rest, place):
                (line, rest, place), follows_text = scanned, False
            else:
                place = self._scan_brackets(line, rest, place, follows_text)
        self._tags[-1].trailer.append("\n")

    def _slip(self, line: FileLine, message: str) -> None:
        if len(self._slips) < _MOST_SLIPS_TOLD:
            self._slips.append((len(self._tags), line._replace(text=message)))

    def _scan_tag(self, start: FileLine, rest: str, place: int) -> tuple[FileLine, str, int] | None:
        line, taken = start, list[str]()
        while not (tag := _TAG.match(rest, place) or _TAG_WITHOUT_ESCAPES.match(rest, place)):
            may_go_on = len(taken) < _MOST_LINES_OF_A_TAG and _UNFINISHED_TAG.fullmatch(rest, place)
            more = self._cursor.line() if may_go_on else None
            taken += [more.text] if more else []
            if more is None or more.text.lstrip()[:1] in ("[", ""):
                self._cursor.give_back(taken)
                return None
            line, rest, place = more, f"{rest[place:]} {more.text}", 0
        value = _ESCAPE.sub(r"\1", tag[2]) if "\\" in tag[2] else tag[2]
        self._tags.append(_Tag(TAG_NAMES[tag[1]], value, start, []))
        return line, rest, tag.end()

    def _scan_brackets(self, line: FileLine, rest: str, place: int, follows_text: bool) -> int:
        """A tag that lacks a quote or its bracket, or else a remark."""
        found = _BRACKETED.match(rest, place)
        assert found
        whole, (name, value, closing) = line._replace(text=found[0]), found.groups()
        value = value.strip()
        is_closed = closing or (len(value) > 1 and value[-1] in _QUOTES)
        if not is_closed and found.end() == len(rest) and not self._cursor.has_more():
            self._fault = whole.error(f"the file ends inside the tag {whole.quoted}")
            self._slip(line, f"the file ends inside the tag {whole.quoted}, which is not read")
            # These must not pass for missing, and be taken from the board's number.
            if name in ("Dealer", "Vulnerable"):
                self._tags.append(_Tag(name, found[0], line, []))
        elif name and ('"' in value or (not follows_text and self._may_be_a_tag(name, value))):
            if value.count('"') == 2 and value[0] == '"':
                value = value.split('"')[1]
            self._tags.append(_Tag(TAG_NAMES[name], value.strip(_QUOTES), line, [], True))
            self._slip(
                line, f'{whole.quoted} is read as a tag, but is not written like [Dealer "N"]'
            )
        elif holds_a_hand(value):
            self._tags[-1].trailer.append(found[0])
        else:
            self._add_comment(found[0] if name or value else "")
            self._slip(line, f'{whole.quoted} is not a tag such as [Dealer "N"]')
        return found.end()

    def _may_be_a_tag(self, name: str, value: str) -> bool:
        """Without quotes, it may as well be a title or a remark."""
        if not is_known_tag(name):
            return bool(value) and self._tags[-1].name not in ("Auction", "Play")
        if TAG_NAMES[name] == "Deal":
            return "." in value or holds_a_hand(value)
        return TAG_NAMES[name] not in _SHORT_TAGS or len(value) <= _LONGEST_SHORT_VALUE

    def _add_comment(self, text: str) -> None:
        if text:
            self._tags[-1].trailer.append("{" + text.replace("}", "") + "}")

    def _scan_comment(self, start: FileLine, opening: str) -> tuple[FileLine, str, int]:
        """One whose } is missing ends before the next tag, or else at an empty line."""
        cursor, texts, size = self._cursor, [opening], 0
        first_tag, may_close = 0, start.number >= cursor.unclosed_until
        while size < _LONGEST_COMMENT and (line := cursor.line()):
            inside, closing, _ = line.text.partition("}")
            if not first_tag and TAG_IN_TEXT.match(inside.lstrip()):
                first_tag = len(texts)
            # After tags, a { shows that the next } is a later comment's.
            has_run_on = first_tag and ("{" in inside or not may_close)
            if closing and not has_run_on:
                self._tags[-1].trailer.append("\n".join([*texts, inside + closing]))
                return line, line.text, len(inside) + 1
            texts.append(line.text)
            size += len(line.text) + 1
            if has_run_on or not (may_close or line.text.strip()):
                break
        else:
            cursor.unclosed_until = start.number + len(texts)
        end = first_tag or next((n for n, text in enumerate(texts) if not text.strip()), len(texts))
        while not texts[end - 1].strip():
            end -= 1
        cursor.give_back(texts[end:])
        self._add_comment("\n".join(texts[:end])[1:])
        last = start.number + end - 1
        self._slip(
            start, f"the comment that starts here has no closing }}, so it ends on line {last}"
        )
        return start, "", 0
