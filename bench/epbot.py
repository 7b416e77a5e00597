"""EPBot, Edward Piwowar's bidder, as an opponent. The user supplies its library and its card."""

import ctypes
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from bench.epbot_cards import SYSTEM_TYPE, Settings, nearest_card, read_settings, settings_for
from redouble.bridge.auctions import BIDS, DOUBLE, PASS, REDOUBLE
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import InputError, RedoubleError
from redouble.bridge.hand_text import hand_text
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.bidders import ExplainedCall
from redouble.robot.bidding.system import System, load_system

_CODES = {PASS: 0, DOUBLE: 1, REDOUBLE: 2} | {bid: code for code, bid in enumerate(BIDS, start=5)}
_CALLS = {code: call for call, code in _CODES.items()}
_VULNERABILITIES = {
    Vulnerability.NONE: 0,
    Vulnerability.EAST_WEST: 1,
    Vulnerability.NORTH_SOUTH: 2,
    Vulnerability.ALL: 3,
}
_IMPS = 1


@cache
def _library(path: Path) -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(path.resolve()))
        library.epbot_create.restype = ctypes.c_void_p
        library.epbot_get_last_error.restype = ctypes.c_char_p
    except (OSError, AttributeError) as error:
        raise InputError(f"{path} is not EPBot's library: {error}") from None
    return library


class _Engine:
    """One of the library's players. It counts `sides` by the compass, wherever it sits:
    North-South's settings come first."""

    def __init__(self, library: ctypes.CDLL, sides: Sequence[Settings]) -> None:
        self._library = library
        self._handle = ctypes.c_void_p(library.epbot_create())
        self._dealer, self._heard = Seat.NORTH, 0
        for side, settings in enumerate(sides):
            for name, value in settings.items():
                if name == SYSTEM_TYPE:
                    self.ask("set_system_type", side, value)
                else:
                    self.ask("set_conventions", side, name.encode(), value)

    def ask(self, function: str, *arguments: object) -> int:
        answer: int = getattr(self._library, f"epbot_{function}")(self._handle, *arguments)
        if answer < 0:
            cause = (self._library.epbot_get_last_error() or b"").decode(errors="replace")
            raise RedoubleError(f"EPBot's {function} failed with {answer}: {cause}")
        return answer

    def start(self, view: PlayerView) -> None:
        from_clubs = "\n".join(reversed(hand_text(view.hand).split(".")))
        vulnerability = _VULNERABILITIES[view.vulnerability]
        self.ask("new_hand", view.seat, from_clubs.encode(), view.dealer, vulnerability, 0, 0)
        self.ask("set_scoring", _IMPS)
        self._dealer, self._heard = view.dealer, 0

    def call(self, calls: Sequence[str]) -> ExplainedCall:
        for place in range(self._heard, len(calls)):
            self.ask("set_bid", self._dealer.after(place), _CODES[calls[place]], b"")
        self._heard = len(calls)
        return ExplainedCall(_CALLS[self.ask("get_bid")])


class EPBot:
    """A bidder for `redouble.robot.match`, at one table at a time. It shows its opponents the card
    of ours that is nearest to its own, and takes opponents who show none to play as it does."""

    def __init__(self, library: Path, card: Path) -> None:
        self._paths = library, card
        self._library, self._settings = _library(library), read_settings(card)
        self._engines: dict[tuple[Seat, System | None], _Engine] = {}

    def __reduce__(self) -> tuple[type["EPBot"], tuple[Path, Path]]:
        return EPBot, self._paths

    @cached_property
    def system(self) -> System:
        return load_system(nearest_card(self._settings))

    def call(self, view: PlayerView, their_system: System | None, /) -> ExplainedCall:
        key = (view.seat, their_system)
        if key not in self._engines:
            sides = [self._settings] * 2
            if their_system and their_system.card and their_system is not self.system:
                sides[1 - view.seat.side] = settings_for(their_system.card, self._settings)
            self._engines[key] = _Engine(self._library, sides)
        engine = self._engines[key]
        if len(view.calls) < len(SEATS):
            engine.start(view)
        return engine.call(view.calls)
