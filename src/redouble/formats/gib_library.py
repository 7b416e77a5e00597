"""Reads the deals of a GIB library.

A record is 26 bytes, big-endian: a 32-bit word for each suit from spades down, with two bits a
card from the ace up (0 West, 1 North, 2 East, 3 South), then ten bytes of trick counts.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats.holding_text import Hands

_RECORD = np.dtype([("suits", ">u4", 4), ("tricks", ">u2", 5)])
_BATCH_SIZE = 8192


class Library:
    """The deals from record `first` on, counting from 0."""

    def __init__(self, path: Path, first: int) -> None:
        self._path, self._first = path, first
        records, spare = divmod(path.stat().st_size, _RECORD.itemsize)
        if spare:
            raise MalformedError(f"{path} is not a whole number of 26-byte library records")
        if first >= records:
            raise InputError(f"{path} has {records} deals, numbered from 0; there is no {first}")
        self.size = records - first

    def __iter__(self) -> Iterator[Hands]:
        with self._path.open("rb") as file:
            file.seek(self._first * _RECORD.itemsize)
            start = self._first
            while data := file.read(_BATCH_SIZE * _RECORD.itemsize):
                hands = _hands(data)
                damaged = np.flatnonzero((np.bitwise_count(hands) != HAND_SIZE).any(axis=1))
                if len(damaged):
                    raise MalformedError(
                        f"{self._path}: record {start + damaged[0]} has uneven hands"
                    )
                yield hands
                start += len(hands)


def _hands(data: bytes) -> Hands:
    suits = np.frombuffer(data, dtype=_RECORD)["suits"].astype(np.uint32)
    owners = (suits[:, :, None] >> (2 * np.arange(13, dtype=np.uint32))) & 3
    cards = np.array([1 << 16 * suit + 12 - place for suit in range(4) for place in range(13)])
    by_seat = [(owners.reshape(-1, 52) == (seat + 1) % 4) @ cards for seat in Seat]
    return np.column_stack(by_seat).astype(np.uint64)
