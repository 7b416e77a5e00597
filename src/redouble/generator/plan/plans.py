"""A finished plan, and the blocks of tries that a run draws from it."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from redouble import _native
from redouble._code_path import code_path
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.cases import Case, matches_in
from redouble.generator.plan.superset import scaled_weights
from redouble.generator.seeds import stream

_SMALLEST_BLOCK = 256
_LARGEST_BLOCK = 2**16
_BLOCK_NS = 8e6


class TryBlock(NamedTuple):
    """Some tries in a row, which have a random stream of their own."""

    number: int
    first_serial: int
    tries: int


def random_key(seed: int) -> int:
    return stream(seed, "rnd")[0]


class DealPlan:
    """How the deals that match a condition are drawn.

    A try picks a case in proportion to its size, and one of that case's deals. A match passes in
    exactly one case, so a try gives each match with probability 1 / `size`. A plain shuffle gives
    it with probability 1 / `space`.
    """

    def __init__(self, cases: list[Case], space: int) -> None:
        self.cases, self.space = cases, space
        sizes = [case.superset.size for case in cases]
        self.size = sum(sizes)
        self.try_ns = math.fsum(case.load for case in cases) / self.size
        self.match_rate = matches_in(cases) / self.size
        weights = scaled_weights(np.array([float(size) for size in sizes]), self.size)
        self._sampler = _native.Sampler([case.recipe for case in cases], weights)
        self._path = code_path()

    def blocks(self) -> Iterator[TryBlock]:
        """Small at first, for short runs; then a few milliseconds each."""
        serial, tries = 0, _SMALLEST_BLOCK
        for number in count():
            yield TryBlock(number, serial, tries)
            serial += tries
            if tries < _LARGEST_BLOCK and 2 * tries * self.try_ns <= _BLOCK_NS:
                tries *= 2

    def draw(self, seed: int, block: TryBlock) -> DealArray:
        """Each block has its own random stream, so any worker may draw it."""
        state, key = stream(seed, block.number), random_key(seed)
        found = self._sampler.draw(state, block.first_serial, block.tries, key, self._path)
        return DealArray(*found, key)
