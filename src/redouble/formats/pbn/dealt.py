"""Many bare boards as PBN, with arrays."""

import re

import numpy as np

from redouble.bridge.boards import VULNERABILITIES
from redouble.bridge.cards import RANKS, SEATS
from redouble.formats.holding_text import Hands
from redouble.formats.writing import BulkBoards

_VARYING = re.compile(rb'(?m)^(\[(?:Board|Dealer|Vulnerable|Deal) ")[^"]*')
# What each bit of a deal stands for, once a holding is moved up to make room for what follows it.
_SIGNS = np.frombuffer(
    "".join(f"??{RANKS[::-1]}{after}" for after in "... " * 4).encode(), dtype=np.uint8
)
_DEAL_BYTES = 4 * 17


def dealt_bytes(dealt: BulkBoards, model: bytes, line_end: bytes) -> bytes:
    """`model` is one of the boards, as it is written. An empty line parts them."""
    numbers, dealers, vulnerabilities = dealt.labels.T
    templates = [
        _template(
            model,
            [b"%d", seat.letter.encode(), side.value.encode(), seat.letter.encode() + b":%.67s"],
        )
        for seat in SEATS
        for side in VULNERABILITIES
    ]
    from_dealer = np.take_along_axis(dealt.hands, (dealers[:, None] + np.arange(4)) % 4, axis=1)
    kinds = (4 * dealers + vulnerabilities).tolist()
    values = zip(numbers.tolist(), _deals(from_dealer), strict=True)
    return line_end.join(map(bytes.__mod__, map(templates.__getitem__, kinds), values))


def _template(model: bytes, values: list[bytes]) -> bytes:
    remaining = iter(values)
    return _VARYING.sub(lambda tag: tag[1] + next(remaining), model.replace(b"%", b"%%"))


def _deals(hands: Hands) -> list[bytes]:
    """Each ends in a space."""
    holdings = np.ascontiguousarray(hands, dtype="<u8").view("<u2")
    bits = np.unpackbits((holdings << 1 | 1).astype(">u2").view(np.uint8), axis=1).view(np.bool_)
    signs = _SIGNS[np.flatnonzero(bits) & len(_SIGNS) - 1]
    texts: list[bytes] = signs.view(f"S{_DEAL_BYTES}").tolist()
    return texts
