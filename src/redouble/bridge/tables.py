"""The tricks that each declarer takes in each strain."""

import operator
from dataclasses import dataclass, field
from typing import NoReturn

from redouble.bridge.cards import HAND_SIZE, SEATS, Seat, Suit
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import STRAINS, Strain

_HOW_TO_READ = (
    'read a table as table[declarer, strain], such as table["N", "NT"], or call to_dict()'
)


@dataclass(frozen=True, slots=True)
class TrickTable:
    """Read it as `table["N", "NT"]`.

    `entries[4 * strain.trump + declarer]` is declarer's tricks, or None where a stored table
    does not say. `deal_size` is how many cards each seat has. `is_from_library` marks a table
    that a GIB library stores.
    """

    entries: tuple[int | None, ...]
    deal_size: int = field(default=HAND_SIZE, repr=False)
    is_from_library: bool = field(default=False, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        entries = tuple([None if each is None else operator.index(each) for each in self.entries])
        object.__setattr__(self, "entries", entries)
        if len(entries) != len(STRAINS) * len(SEATS):
            raise IllegalError(f"a table of tricks has 20 entries, not {len(entries)}")
        for tricks in entries:
            if tricks is not None and not 0 <= tricks <= self.deal_size:
                raise IllegalError(f"no declarer can take {tricks} tricks")

    def get(self, declarer: Seat | str, strain: Strain | Suit | str) -> int | None:
        return self.entries[4 * Strain.parse(strain).trump + Seat.parse(declarer)]

    def __getitem__(self, key: tuple[Seat | str, Strain | Suit | str]) -> int:
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError(_HOW_TO_READ)
        tricks = self.get(*key)
        if tricks is None:
            declarer, strain = Seat.parse(key[0]), Strain.parse(key[1])
            raise IllegalError(f"the table has no tricks for {declarer.label} in {strain.label}")
        return tricks

    def __iter__(self) -> NoReturn:
        raise TypeError(_HOW_TO_READ)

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
    """Of a full deal."""
    table = object.__new__(TrickTable)
    object.__setattr__(table, "entries", entries)
    object.__setattr__(table, "deal_size", HAND_SIZE)
    object.__setattr__(table, "is_from_library", is_from_library)
    return table
