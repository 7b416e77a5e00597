"""One seed, and the independent random streams that come from it."""

import hashlib
import os
import struct


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(16), "big")


def short_seed() -> int:
    """Short enough to copy, for a sample that need not be able to reach every deal."""
    return fresh_seed() % 10**9


def stream(seed: int, name: int | str) -> tuple[int, ...]:
    """Four 64-bit words."""
    return struct.unpack("<4Q", hashlib.sha256(f"{seed:x}/{name}".encode()).digest())


def derived_seed(seed: int, purpose: str) -> int:
    """The same stream as one number."""
    return sum(word << 64 * place for place, word in enumerate(stream(seed, purpose)))
