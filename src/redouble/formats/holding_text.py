"""Holdings as text, for many deals at once."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import RANKS, WHOLE_SUIT

# By deal and seat.
Hands: TypeAlias = NDArray[np.uint64]
# By holding.
Spellings: TypeAlias = NDArray[np.object_]

HAND = "%s.%s.%s.%s"
_SHIFTS = np.array([0, 16, 32, 48], dtype=np.uint64)


@cache
def spellings(after_card: str = "", void: str = "", width: int = 0) -> Spellings:
    texts = [""]
    for rank in RANKS:
        texts += [rank + after_card + text for text in texts]
    texts[0] = void
    return np.array([text.ljust(width) for text in texts] if width else texts, dtype=object)


def holdings(hands: Hands) -> NDArray[np.intp]:
    """With a last axis for the suits."""
    return ((hands[..., None] >> _SHIFTS) & np.uint64(WHOLE_SUIT)).astype(np.intp)


def filled(template: str, hands: Hands, seats: Sequence[int]) -> list[str]:
    """For each deal, the template with the seats' holdings, one hand after another."""
    texts = spellings()[holdings(hands[:, seats])].reshape(len(hands), 4 * len(seats))
    return [template % tuple(row) for row in texts.tolist()]


def from_north(hands: Hands) -> list[str]:
    """Each deal as PBN spells it, starting with North."""
    return filled("N:" + " ".join([HAND] * 4), hands, range(4))
