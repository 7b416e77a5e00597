"""Puts a run's deals on boards: numbers them, and turns their hands round the table."""

from dataclasses import replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import DUPLICATE_CYCLE, VULNERABILITIES, Numbering
from redouble.bridge.cards import Seat
from redouble.generator.deal_arrays import DealArray

_CYCLE = 16
# For the places in VULNERABILITIES, when the sides change seats.
_AFTER_A_QUARTER_TURN = np.array([0, 2, 1, 3])


class Rotation(Enum):
    """Which seats get the hand that speaks first: always the same, all four in turn, or two."""

    NONE = "none"
    WITH_DEALER = "rotate"
    BETWEEN_PARTNERS = "alternate"


class Seating:
    """Gives deals their boards' numbers, dealers and vulnerability.

    A rotation gives each board's dealer the hand of `numbering.dealer`. Without one, the deals
    must be a file's, and it is the hand of their dealer there.
    """

    def __init__(self, numbering: Numbering, rotation: Rotation) -> None:
        self._numbering, self._rotation = numbering, rotation
        self._cycle = np.array(
            [
                (self._dealer_on(number), VULNERABILITIES.index(numbering.vulnerability_on(number)))
                for number in range(_CYCLE)
            ]
        )

    def seated(self, batch: DealArray, first_number: int) -> DealArray:
        """A file's boards stay as they are, unless they are turned: then only the hands remain."""
        if batch.boards is not None and self._rotation is Rotation.NONE:
            return batch
        numbers = first_number + np.arange(len(batch), dtype=np.int64)
        boards = np.column_stack([numbers, self._cycle[numbers % _CYCLE]])
        if self._rotation is Rotation.NONE:
            return replace(batch, boards=boards)
        turns = boards[:, 1] - self._openers(batch)
        if self._numbering.vulnerability:
            # The script means it for the hands that it describes.
            boards[:, 2] = np.where(turns % 2, _AFTER_A_QUARTER_TURN[boards[:, 2]], boards[:, 2])
        came_from = (np.arange(len(Seat)) - turns[:, None]) % len(Seat)
        return DealArray(
            np.take_along_axis(batch.hands, came_from, 1), batch.serials, boards=boards
        )

    def _dealer_on(self, number: int) -> Seat:
        if self._rotation is Rotation.WITH_DEALER:
            return DUPLICATE_CYCLE.dealer_on(number)
        if self._rotation is Rotation.BETWEEN_PARTNERS:
            opener = self._numbering.dealer_on(1)
            return opener if number % 2 else opener.partner
        return self._numbering.dealer_on(number)

    def _openers(self, batch: DealArray) -> int | NDArray[np.int64]:
        if self._numbering.dealer is not None:
            return self._numbering.dealer
        assert batch.boards is not None
        return batch.boards[:, 1]
