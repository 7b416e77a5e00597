"""A choice of seats, by the compass or by their part in the play."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import MalformedError

_PLACES_AFTER_DECLARER = {
    "all": (0, 1, 2, 3),
    "none": (),
    "declarer": (0,),
    "leader": (1,),
    **dict.fromkeys(("defence", "defense", "defenders"), (1, 3)),
}


class Seats(NamedTuple):
    named: frozenset[Seat] = frozenset()
    places_after_declarer: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, seats: str | Seat | Iterable[str | Seat]) -> "Seats":
        """Such as `S`, `NS`, `north, east`, `declarer` or `all`."""
        items = [seats] if isinstance(seats, str) or not isinstance(seats, Iterable) else seats
        text = " ".join(each.letter if isinstance(each, Seat) else str(each) for each in items)
        named: set[Seat] = set()
        places: set[int] = set()
        for word in re.findall(r"[^\s,/+&-]+", text.lower()) or [text]:
            if word in _PLACES_AFTER_DECLARER:
                places.update(_PLACES_AFTER_DECLARER[word])
            elif word.upper() in Seat.__members__:
                named.add(Seat.parse(word))
            elif word and set(word) <= set("nesw"):
                named.update(map(Seat.parse, word))
            else:
                raise MalformedError(
                    f"'{word[:40]}' names no seats: give letters such as S or NS, "
                    "or declarer, defence, leader, all or none"
                )
        return cls(frozenset(named), frozenset(places))

    def when(self, declarer: Seat) -> frozenset[Seat]:
        return self.named.union(map(declarer.after, self.places_after_declarer))


EVERY_SEAT = Seats(frozenset(SEATS))
