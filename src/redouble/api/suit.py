"""How to play one suit."""

from redouble.api.arguments import reporting, whole
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.hands import Holding
from redouble.parallel.progress import OnProgress
from redouble.services import suit as service
from redouble.services.suit import SuitAnalysis, parse_combination


def suit(
    north: Holding | str,
    south: Holding | str,
    *,
    north_entries: int | None = None,
    south_entries: int | None = None,
    leader: Seat | str | None = None,
    west_vacant: int = HAND_SIZE,
    east_vacant: int = HAND_SIZE,
    progress: bool | OnProgress = False,
) -> SuitAnalysis:
    """The best lines in one suit against the best defence, such as `suit("AJ9xx", "Kxx")`.

    An x is below all the defenders' cards. Entries are those in other suits, with None for plenty.
    `leader` is on lead at the start; by default, whichever hand is better. A defender's vacant
    places are his cards that are not known to be in other suits.
    """
    entries = (_entries("north_entries", north_entries), _entries("south_entries", south_entries))
    vacant = (whole("west_vacant", west_vacant, 0), whole("east_vacant", east_vacant, 0))
    seat = None if leader is None else Seat.parse(leader)
    combination = parse_combination(_text(north), _text(south), entries, vacant, seat)
    with reporting(progress) as report:
        return service.suit(combination, progress=report)


def _entries(name: str, count: int | None) -> int | None:
    return None if count is None else whole(name, count, 0)


def _text(holding: Holding | str) -> str:
    if not isinstance(holding, Holding | str):
        raise TypeError(f"a holding is a Holding or text, not {type(holding).__name__}")
    return str(holding)
