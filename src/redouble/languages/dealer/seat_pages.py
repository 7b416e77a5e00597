"""`print(north)`: pages that wait on disk for the end of the run."""

import shutil
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import TextIO

import numpy as np

from redouble.bridge.cards import Seat
from redouble.formats.holding_text import Hands
from redouble.formats.lines.dealer_layouts import ABREAST, one_seat


class SeatPages:
    """They are laid out as the deals come, so that ending the run takes only a copy."""

    def __init__(self, seats: set[Seat], first_board: int, files: ExitStack) -> None:
        self._pages = {
            seat: files.enter_context(TemporaryFile("w+", encoding="ascii"))  # noqa: SIM115
            for seat in seats
        }
        self._next_board = first_board
        self._waiting: Hands = np.zeros((0, 4), dtype=np.uint64)

    def add(self, hands: Hands) -> None:
        hands = np.concatenate([self._waiting, hands])
        in_full_rows = len(hands) - len(hands) % ABREAST
        for seat, page in self._pages.items():
            page.write(one_seat(hands[:in_full_rows, seat].reshape(-1, ABREAST), self._next_board))
        self._waiting = hands[in_full_rows:]
        self._next_board += in_full_rows

    def write(self, seat: Seat, out: TextIO) -> None:
        out.write(f"\n\n{seat.label} hands:\n\n\n\n")
        self._pages[seat].seek(0)
        shutil.copyfileobj(self._pages[seat], out)
        out.write(one_seat(self._waiting[None, :, seat], self._next_board) + "\f")
