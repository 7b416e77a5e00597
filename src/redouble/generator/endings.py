"""Random endings: four hands of one size from the whole pack, every ending equally likely."""

import hashlib
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_PACK, cards_in
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.plans import random_key

_PACK = np.array([card.bit for card in cards_in(WHOLE_PACK)], dtype=np.uint8)
_SMALLEST_BLOCK, _DOUBLINGS = 256, 5


def random_endings(cards: int, seed: int) -> Iterator[DealArray]:
    """For ever. The bits come from SHAKE-128, which no version of NumPy can change."""
    serial, key = 0, random_key(seed)
    for block in count():
        size = _SMALLEST_BLOCK << min(block, _DOUBLINGS)
        bits = hashlib.shake_128(f"{seed:x}/endings/{block}".encode()).digest(8 * cards * size)
        hands = _shuffled(np.frombuffer(bits, dtype="<u2").reshape(4 * cards, size))
        yield DealArray(hands, np.arange(serial, serial + len(hands), dtype=np.uint64), key)
        serial += len(hands)


def _shuffled(draws: NDArray[np.uint16]) -> NDArray[np.uint64]:
    """Fisher and Yates' shuffle, from 16-bit draws by card and ending."""
    choices = len(_PACK) - np.arange(len(draws))[:, None]
    # A draw past the last multiple of its choices would favour the first cards.
    draws = draws[:, (draws < 2**16 - 2**16 % choices).all(axis=0)]
    endings = np.arange(draws.shape[1])
    packs = np.repeat(_PACK[:, None], len(endings), axis=1)
    hands = np.zeros((4, len(endings)), dtype=np.uint64)
    for dealt, picks in enumerate(draws % choices):
        places = dealt + picks
        hands[dealt % 4] |= np.uint64(1) << packs[places, endings]
        packs[places, endings] = packs[dealt]
    return np.ascontiguousarray(hands.T)
