"""How the robot is asked to play, and in which seats."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView

DEFAULT_SAMPLES = 100
MAX_SAMPLES = 10_000
_PLACES_AFTER_DECLARER = {
    "all": (0, 1, 2, 3),
    "none": (),
    "declarer": (0,),
    "leader": (1,),
    **dict.fromkeys(("defence", "defense", "defenders"), (1, 3)),
}


def do_nothing(_: PlayerView) -> None:
    """Unlike a lambda, it can be sent to another process."""


@dataclass(frozen=True)
class PlaySettings:
    """What the robot plays for, how hard it thinks, and what it infers from the others.

    Without `seconds`, a decision depends on these and the view alone, and never on `threads`.
    `declaring_samples` and `defending_samples` are the layouts for one card. With `seconds`, one
    player's time for a whole deal, they are the most. `part_scores` are North-South's and
    East-West's, for total points. `signal_weight` is how many times likelier a signal is true than
    false; None is the robot's own. `bidding_trust` is for the opponents' calls: 0 ignores them, and
    1 takes them almost at their word. A `breadth` weighs only so many of the most natural cards.
    Without `reads_cards`, the others' choice of cards says nothing of their hands.
    `while_thinking` is often given the view, on the caller's thread. It may raise, to stop.
    """

    scoring: Scoring = Scoring.IMPS
    declaring_samples: int = DEFAULT_SAMPLES
    defending_samples: int = DEFAULT_SAMPLES
    seconds: float | None = None
    plans: bool = True
    part_scores: tuple[int, int] = (0, 0)
    signal_weight: float | None = None
    bidding_trust: float = 0.5
    breadth: int = 0
    reads_cards: bool = True
    seed: int = 0
    threads: int = 1
    while_thinking: Callable[[PlayerView], None] = field(
        default=do_nothing, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        for samples in (self.declaring_samples, self.defending_samples):
            if not 1 <= operator.index(samples) <= MAX_SAMPLES:
                raise InputError(f"a card takes 1 to {MAX_SAMPLES:,} samples, not {samples}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"the time for a deal must be above 0 seconds, not {self.seconds}")
        if not all(0 <= points < 100 for points in self.part_scores):
            raise InputError(f"a part score is 0 to 99, not {max(self.part_scores, key=abs)}")
        if self.signal_weight is not None and not 1 <= self.signal_weight <= 1000:
            raise InputError(f"a signal's weight is 1 to 1000, not {self.signal_weight}")
        if not 0 <= self.bidding_trust <= 1:
            raise InputError(f"trust in the bidding is 0 to 1, not {self.bidding_trust}")
        if operator.index(self.breadth) < 0:
            raise InputError(f"the breadth is 0 or more, not {self.breadth}")
        if operator.index(self.threads) < 1:
            raise InputError(f"the robot needs at least 1 thread, not {self.threads}")


class Seats(NamedTuple):
    """A choice of seats, by the compass or by their part in the play."""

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
