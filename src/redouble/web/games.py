"""The games under way. They are in memory, and end with the server."""

import time
from http import HTTPStatus
from typing import NamedTuple

from redouble.web.errors import HttpError
from redouble.web.limits import MAX_GAMES, MAX_GAMES_BYTES

# After so long untouched, a game gives up its place if that is needed.
_ABANDONED_SECONDS = 3600


class Saved(NamedTuple):
    """A game between moves. `game` is pickled, and has every card. `view` is JSON, and has only
    what may be seen."""

    game: bytes
    view: bytes
    revision: int


class Games:
    """The saved games by key, within a limit on their number and size."""

    def __init__(self, most: int = MAX_GAMES, most_bytes: int = MAX_GAMES_BYTES) -> None:
        self._most, self._most_bytes = most, most_bytes
        # From the one that has gone longest untouched.
        self._games: dict[str, tuple[Saved, float]] = {}

    def __len__(self) -> int:
        return len(self._games)

    def make_room(self) -> None:
        while limit := self._limit_reached():
            oldest = next(iter(self._games))
            if time.monotonic() - self._games[oldest][1] < _ABANDONED_SECONDS:
                raise HttpError(
                    HTTPStatus.TOO_MANY_REQUESTS,
                    f"the server keeps {limit} at once. End one, or try again later",
                )
            del self._games[oldest]

    def get(self, key: str) -> Saved:
        if key not in self._games:
            raise HttpError(
                HTTPStatus.NOT_FOUND,
                "there is no such game. Games end when the server is stopped, so start a new one",
            )
        return self._games[key][0]

    def keep(self, key: str, saved: Saved) -> None:
        self.remove(key)
        self._games[key] = saved, time.monotonic()

    def remove(self, key: str) -> None:
        self._games.pop(key, None)

    def _limit_reached(self) -> str:
        if len(self._games) >= self._most:
            return f"{self._most} games"
        size = sum(len(saved.game) + len(saved.view) for saved, _ in self._games.values())
        return f"{self._most_bytes:,} bytes of games" if size >= self._most_bytes else ""
