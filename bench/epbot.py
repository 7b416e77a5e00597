"""EPBot, Edward Piwowar's bidder, as an opponent. The user supplies its library and its card."""

import ctypes
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from redouble.bridge.auctions import BIDS, DOUBLE, PASS, REDOUBLE
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import InputError, RedoubleError
from redouble.bridge.hand_text import hand_text
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.bidders import ExplainedCall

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


def _read_card(path: Path) -> dict[str, int]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        pairs = [line.rsplit(" = ", 1) for line in lines if line.strip()]
        card = {name: int(value) for name, value in pairs}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError:
        card = {}
    if "System type" not in card:
        raise InputError(f"{path} is not a convention card, with lines such as 'System type = 0'")
    return card


class _Engine:
    """One of the library's players. It takes both sides to play the card."""

    def __init__(self, library: ctypes.CDLL, card: dict[str, int]) -> None:
        self._library = library
        self._handle = ctypes.c_void_p(library.epbot_create())
        self._dealer, self._heard = Seat.NORTH, 0
        for side in range(2):
            # The system comes first, since choosing one resets the conventions.
            self.ask("set_system_type", side, card["System type"])
            for name, value in card.items():
                if name not in ("System type", "Opponent type", "Not defined"):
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
    """A bidder for `redouble.robot.match`, at one table at a time."""

    system = None

    def __init__(self, library: Path, card: Path) -> None:
        self._paths = library, card
        self._library, self._card = _library(library), _read_card(card)

    def __reduce__(self) -> tuple[type["EPBot"], tuple[Path, Path]]:
        return EPBot, self._paths

    @cached_property
    def _engines(self) -> list[_Engine]:
        return [_Engine(self._library, self._card) for _ in SEATS]

    def call(self, view: PlayerView, _their_system: object, /) -> ExplainedCall:
        engine = self._engines[view.seat]
        if len(view.calls) < len(SEATS):
            engine.start(view)
        return engine.call(view.calls)
