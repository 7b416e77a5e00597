"""The double-dummy tables that PBN games store."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import Strain
from redouble.bridge.tables import TrickTable, unchecked_table
from redouble.formats.pbn.spelling import TABLE_TAGS

# As in a TrickTable.
_Entries = tuple[int | None, ...]

ROWS, DIGITS, EXACT = TABLE_TAGS
_HEADING = r"Declarer;Denomination\2R;Result\2R"
_COLUMNS = ("declarer", "denomination", "result")
_UNKNOWN = ("", "-", "?", "*")
# A strain's four entries add up to about 26. Levels of contracts, or zeros, add up to 14 at most.
_MOST_FOR_LEVELS = 14
_FEWER_THAN_SEVEN = frozenset(range(2, 7))
_NUMBERS = {text: n for n in range(HAND_SIZE + 1) for text in (str(n), f"{n:02}")}
_DIGITS = {f"{n:x}": n for n in range(HAND_SIZE + 1)} | dict.fromkeys("f*?-")
_NO_ENTRIES: _Entries = (None,) * 20


class TableError(MalformedError):
    """A stored table cannot be read. `cell` counts its words before the one at fault."""

    def __init__(self, message: str, tag: str = ROWS, cell: int | None = None) -> None:
        super().__init__(message)
        self.tag, self.cell = tag, cell


class Stored(NamedTuple):
    """What can be trusted of a game's double-dummy table.

    `says_all` is whether the table has everything that the rows say.

    `faults` are those of the tags that cannot be read, and give no entries.
    """

    table: TrickTable | None
    says_all: bool
    faults: list[TableError]


def _place(declarer: str, strain: str) -> int:
    return 4 * Strain.parse(strain).trump + Seat.parse(declarer)


@lru_cache(maxsize=16)
def _arranger(declarers: str, strains: str) -> Callable[[Sequence[str]], Sequence[str]] | None:
    """Puts the results of these rows in a table's order, if they are one of each."""
    try:
        places = list(map(_place, declarers.split(), strains.split()))
    except InputError:
        return None
    return itemgetter(*map(places.index, range(20))) if sorted(places) == [*range(20)] else None


_USUAL_ROWS = list(product("NSEW", ("NT", *"SHDC")))
_ROW_STARTS = {_place(*row): "{} {:>2}".format(*row) for row in _USUAL_ROWS}
_FROM_USUAL_ORDER = itemgetter(*map(list(_ROW_STARTS).index, range(20)))


def stored_tricks(tags: Mapping[str, str], cells: Sequence[str]) -> Stored:
    """What can be trusted. Leaving an entry out costs only the time to solve it."""
    heading, faults = tags.get(ROWS, ""), []
    rows = digits = _NO_ENTRIES
    try:
        rows = _from_rows(heading, cells) if cells else rows
    except TableError as error:
        faults.append(error)
    try:
        digits = _from_digits(tags.get(DIGITS, ""))
    except TableError as error:
        faults.append(error)
    entries = trusted = rows if tags.get(EXACT) == "Yes" else _without_fillers(rows)
    if digits not in (rows, _NO_ENTRIES):
        pairs = list(zip(trusted, _without_fillers(digits), strict=True))
        if any(None not in pair and pair[0] != pair[1] for pair in pairs):
            return Stored(None, False, faults)
        entries = tuple(second if first is None else first for first, second in pairs)
    if entries == _NO_ENTRIES:
        return Stored(None, False, faults)
    says_all = trusted == rows != _NO_ENTRIES and _columns(heading)[0] == len(_COLUMNS)
    return Stored(unchecked_table(entries), says_all, faults)


def table_tags(table: TrickTable) -> tuple[dict[str, str], list[str]]:
    """And the rows. A table that would be doubted for its zeros and ones says that it is exact."""
    entries = table.entries
    rows = [f"{row} {entries[n]:2}" for n, row in _ROW_STARTS.items() if entries[n] is not None]
    exact = {} if _without_fillers(entries) == entries else {EXACT: "Yes"}
    return {**exact, ROWS: _HEADING} if rows else {}, rows


def _from_digits(value: str) -> _Entries:
    digits = value.strip().lower()
    if digits in _UNKNOWN:
        return _NO_ENTRIES
    if len(digits) != 20 or digits.strip("0123456789abcdf*?-"):
        raise TableError(f"{DIGITS} must be 20 digits from 0 to d, not '{value[:40]}'", DIGITS)
    entries: _Entries = itemgetter(*_FROM_USUAL_ORDER(digits))(_DIGITS)
    return entries


@lru_cache(maxsize=16)
def _columns(heading: str) -> tuple[int, list[int]]:
    # A column's name may have a sign for its order, and a width after a backslash.
    written = heading.split(";") if ";" in heading else heading.replace(",", " ").split()
    names = [name.partition("\\")[0].strip(" +-").lower() for name in written]
    if missing := [name for name in _COLUMNS if name not in names]:
        raise TableError(f"{ROWS} has no {missing[0].title()} column")
    return len(names), [names.index(name) for name in _COLUMNS]


def _from_rows(heading: str, cells: Sequence[str]) -> _Entries:
    width, columns = _columns(heading)
    if len(cells) % width:
        raise TableError(f"the last row of {ROWS} is cut short", cell=len(cells) - 1)
    declarers, strains, results = [cells[column::width] for column in columns]
    if len(results) == 20 and (arranged := _arranger(" ".join(declarers), " ".join(strains))):
        try:
            whole: _Entries = itemgetter(*arranged(results))(_NUMBERS)
        except KeyError:
            pass
        else:
            return whole
    entries: dict[int, int] = {}
    for row, words in enumerate(zip(declarers, strains, results, strict=True)):
        try:
            _add_row(entries, *(word.strip('"') for word in words))
        except InputError as error:
            raise TableError(str(error), cell=row * width) from None
    return tuple(map(entries.get, range(20)))


def _add_row(entries: dict[int, int], declarer: str, strain: str, tricks: str) -> None:
    place = _place(declarer, strain)
    if tricks in _UNKNOWN:
        return
    if tricks not in _NUMBERS:
        raise MalformedError(f"'{tricks[:40]}' is not a number of tricks from 0 to 13")
    if entries.setdefault(place, _NUMBERS[tricks]) != _NUMBERS[tricks]:
        raise MalformedError(f"the table has two results for {declarer} in {strain}")


def _without_fillers(entries: _Entries) -> _Entries:
    """Programs write zeros for what they have not solved, and some 0 or 1 for "fewer than 7"."""
    if _FEWER_THAN_SEVEN.isdisjoint(entries):
        entries = tuple(None if tricks in (0, 1) else tricks for tricks in entries)
    counts = [HAND_SIZE if tricks is None else tricks for tricks in entries]
    totals = [counts[n] + counts[n + 1] + counts[n + 2] + counts[n + 3] for n in range(0, 20, 4)]
    if min(totals) > _MOST_FOR_LEVELS:
        return entries
    return tuple(
        tricks if totals[place // 4] > _MOST_FOR_LEVELS else None
        for place, tricks in enumerate(entries)
    )
