"""The tricks that each declarer takes in each strain."""

import operator
from dataclasses import dataclass

from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import STRAINS, Strain


@dataclass(frozen=True, slots=True)
class TrickTable:
    """Read it as `table["N", "NT"]`.

    `entries[4 * strain.trump + declarer]` is declarer's tricks, or None where a stored table
    does not say.
    """

    entries: tuple[int | None, ...]

    def __post_init__(self) -> None:
        entries = tuple([None if each is None else operator.index(each) for each in self.entries])
        object.__setattr__(self, "entries", entries)
        if len(entries) != len(STRAINS) * len(SEATS):
            raise IllegalError(f"a table of tricks has 20 entries, not {len(entries)}")
        for tricks in entries:
            if tricks is not None and not 0 <= tricks <= HAND_SIZE:
                raise IllegalError(f"no declarer can take {tricks} tricks")

    def get(self, declarer: Seat | str, strain: Strain | str) -> int | None:
        return self.entries[4 * Strain.parse(strain).trump + Seat.parse(declarer)]

    def __getitem__(self, key: tuple[Seat | str, Strain | str]) -> int:
        tricks = self.get(*key)
        if tricks is None:
            declarer, strain = Seat.parse(key[0]), Strain.parse(key[1])
            raise IllegalError(f"the table has no tricks for {declarer.label} in {strain.label}")
        return tricks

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
