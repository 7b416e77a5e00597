"""The tricks that each declarer takes in each strain."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import NoReturn, overload

from redouble.bridge.cards import HAND_SIZE, SEATS, Seat, Suit
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import STRAINS, Strain

_HOW_TO_READ = 'read a table as table[declarer, strain], such as table["N", "NT"]'
# The name of each entry's column in a CSV file or a data frame, and its place among the entries.
COLUMNS = {
    f"dd_{seat.name}_{strain.name}".lower(): 4 * strain.trump + seat
    for seat in SEATS
    for strain in STRAINS
}


class TrickTable(Mapping[str, int | None]):
    """A deal's double-dummy tricks for each declarer and strain. Read it as `table["N", "NT"]`.

    It is also a mapping from names such as `dd_north_notrump`, so that a list of tables makes a
    data frame with a row for each.

    `entries[4 * strain.trump + declarer]` is declarer's tricks, or None where a stored table
    does not say. `deal_size` is how many cards each seat has. `is_from_library` marks a table
    that a GIB library stores.
    """

    entries: tuple[int | None, ...]
    deal_size = HAND_SIZE
    is_from_library = False

    def __init__(self, entries: Iterable[int | None], deal_size: int = HAND_SIZE) -> None:
        entries = tuple([None if each is None else operator.index(each) for each in entries])
        if len(entries) != len(COLUMNS):
            raise IllegalError(f"a table of tricks has 20 entries, not {len(entries)}")
        for tricks in entries:
            if tricks is not None and not 0 <= tricks <= deal_size:
                raise IllegalError(f"no declarer can take {tricks} tricks")
        vars(self).update(entries=entries, deal_size=deal_size)

    def get(self, declarer: Seat | str, strain: Strain | Suit | str) -> int | None:  # type: ignore[override]
        """Declarer's tricks, or None if the table does not say."""
        return self.entries[4 * Strain.parse(strain).trump + Seat.parse(declarer)]

    @overload
    def __getitem__(self, key: tuple[Seat | str, Strain | Suit | str]) -> int: ...
    @overload
    def __getitem__(self, key: str) -> int | None: ...
    def __getitem__(self, key: tuple[Seat | str, Strain | Suit | str] | str) -> int | None:
        if isinstance(key, str) and key in COLUMNS:
            return self.entries[COLUMNS[key]]
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError(_HOW_TO_READ)
        tricks = self.get(*key)
        if tricks is None:
            declarer, strain = Seat.parse(key[0]), Strain.parse(key[1])
            raise IllegalError(f"the table has no tricks for {declarer.label} in {strain.label}")
        return tricks

    def __iter__(self) -> Iterator[str]:
        return iter(COLUMNS)

    def __len__(self) -> int:
        return len(COLUMNS)

    def __contains__(self, key: object) -> bool:
        return key in COLUMNS

    def __array__(self, *_: object, **__: object) -> NoReturn:
        # Or pandas would make a frame of the columns' names.
        raise TypeError(
            "for one table write DataFrame(table.to_dict()), and for a row a table "
            "DataFrame([table, …])"
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TrickTable):
            return NotImplemented
        return self.entries == other.entries and self.deal_size == other.deal_size

    def __hash__(self) -> int:
        return hash(self.entries)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a table of tricks cannot be changed")

    __delattr__ = __setattr__

    def __repr__(self) -> str:
        return f"TrickTable(entries={self.entries})"

    def to_dict(self) -> dict[str, dict[str, int | None]]:
        """`{"N": {"S": 9, "H": 4, "D": 4, "C": 7, "NT": 7}, "E": …}`."""
        labels = [strain.label for strain in STRAINS]
        return {
            seat.letter: dict(zip(labels, self.entries[seat::4], strict=True)) for seat in SEATS
        }

    def __str__(self) -> str:
        lines = [" " + "".join(f"{strain.label:>4}" for strain in STRAINS)]
        for seat in (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST):
            row = ("?" if tricks is None else tricks for tricks in self.entries[seat::4])
            lines.append(seat.letter + "".join(f"{tricks:>4}" for tricks in row))
        return "\n".join(lines)


def unchecked_table(
    entries: tuple[int | None, ...], *, is_from_library: bool = False
) -> TrickTable:
    """For readers that have checked the entries of a full deal themselves."""
    table = object.__new__(TrickTable)
    vars(table).update(entries=entries, is_from_library=is_from_library)
    return table
