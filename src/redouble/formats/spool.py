"""Keeps boards on disk, for whoever needs them all before starting."""

import pickle
import tempfile
from collections.abc import Iterator

from redouble.bridge.boards import Board

_BOARDS_A_PIECE = 256


class Spool:
    """Boards in a temporary file. Add them all, then go through them as often as needed."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._latest: list[Board] = []
        self._pieces = 0

    def add(self, board: Board) -> None:
        self._latest.append(board)
        if len(self._latest) == _BOARDS_A_PIECE:
            pickle.dump(self._latest, self._file)
            self._latest, self._pieces = [], self._pieces + 1

    def __len__(self) -> int:
        return self._pieces * _BOARDS_A_PIECE + len(self._latest)

    def __iter__(self) -> Iterator[Board]:
        position = 0
        for _ in range(self._pieces):
            self._file.seek(position)
            boards, position = pickle.load(self._file), self._file.tell()
            yield from boards
        yield from self._latest

    def close(self) -> None:
        self._file.close()
