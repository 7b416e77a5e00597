"""The double-dummy tables that PBN games store."""

import re
from collections.abc import Mapping
from itertools import product

from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.scoring import Strain
from redouble.bridge.tables import TrickTable
from redouble.formats.pbn_syntax import Tag
from redouble.formats.text import Line

# Tricks by their place in a TrickTable.
_Entries = dict[int, int]

TABLE_TAGS = ("optimumresulttable", "doubledummytricks")

_COLUMNS = ("declarer", "denomination", "result")
_UNKNOWN = ("", "-", "?", "*")
# A strain's four entries add up to about 26. Levels of contracts, or zeros, add up to 14 at most.
_MOST_FOR_LEVELS = 14


def _place(declarer: str, strain: str) -> int:
    return 4 * Strain.parse(strain).trump + Seat.parse(declarer)


_DIGIT_PLACES = [_place(declarer, strain) for declarer, strain in product("NSEW", "NSHDC")]


def stored_tricks(tags: Mapping[str, Tag]) -> TrickTable | None:
    """What can be trusted. Leaving an entry out costs only the time to solve it."""
    rows, digits = map(tags.get, TABLE_TAGS)
    first = _without_fillers(_from_rows(rows)) if rows else {}
    second = _without_fillers(_from_digits(digits)) if digits else {}
    entries = first | second
    if not entries or entries != second | first:
        return None
    return TrickTable(tuple(map(entries.get, range(20))))


def _from_digits(tag: Tag) -> _Entries:
    digits = tag.value.strip().lower()
    if digits in _UNKNOWN:
        return {}
    if not re.fullmatch("[0-9a-df*?-]{20}", digits):
        raise tag.line.error(f"{tag.name} must be 20 digits from 0 to d, not '{tag.value[:40]}'")
    return {
        place: int(digit, 16)
        for place, digit in zip(_DIGIT_PLACES, digits, strict=True)
        if digit not in (*_UNKNOWN, "f")
    }


def _from_rows(tag: Tag) -> _Entries:
    cells = [(line, cell.strip('"')) for line in tag.section for cell in line.text.split()]
    if not cells:
        return {}
    # A column's name may have a sign for its order, and a width after a backslash.
    names = [name.partition("\\")[0].strip(" +-").lower() for name in tag.value.split(";")]
    if missing := [name for name in _COLUMNS if name not in names]:
        raise tag.line.error(f"{tag.name} has no {missing[0].title()} column")
    entries: _Entries = {}
    for start in range(0, len(cells), len(names)):
        line, row = cells[start][0], [cell for _, cell in cells[start : start + len(names)]]
        if len(row) < len(names):
            raise line.error(f"the last row of {tag.name} is cut short")
        _add_row(entries, line, *(row[names.index(name)] for name in _COLUMNS))
    return entries


def _add_row(entries: _Entries, line: Line, declarer: str, strain: str, tricks: str) -> None:
    with line.blamed():
        place = _place(declarer, strain)
    if tricks in _UNKNOWN:
        return
    if not re.fullmatch("[0-9]{1,2}", tricks) or int(tricks) > HAND_SIZE:
        raise line.error(f"'{tricks}' is not a number of tricks from 0 to 13")
    if entries.setdefault(place, int(tricks)) != int(tricks):
        raise line.error(f"the table has two results for {declarer} in {strain}")


def _without_fillers(entries: _Entries) -> _Entries:
    """Programs write zeros for what they have not solved, and some 0 or 1 for "fewer than 7"."""
    if not any(2 <= tricks <= 6 for tricks in entries.values()):
        entries = {place: tricks for place, tricks in entries.items() if tricks > 1}
    totals = [
        sum(entries.get(place, HAND_SIZE) for place in range(first, first + 4))
        for first in range(0, 20, 4)
    ]
    return {
        place: tricks for place, tricks in entries.items() if totals[place // 4] > _MOST_FOR_LEVELS
    }
