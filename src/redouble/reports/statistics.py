"""A run's statistics in words, for any report."""

import math

import numpy as np
from numpy.typing import NDArray

from redouble.generator.statistics import Axis, Moments
from redouble.stats.intervals import mean_interval, proportion_interval

_LONG_AXIS = 60


def interval_of(moments: Moments, count: int) -> tuple[float, float] | None:
    """None if the values tell nothing of their spread."""
    if moments.total == moments.squares:
        # Every value was 0 or 1.
        return proportion_interval(count, moments.total)
    return None if count * moments.squares == moments.total**2 else mean_interval(count, *moments)


def mean_and_interval(moments: Moments, count: int) -> tuple[str, str]:
    if not (interval := interval_of(moments, count)):
        remark = "(one deal)" if count == 1 else "(the same on every deal)"
        return str(moments.total // count), remark
    mean, (low, high) = moments.total / count, interval
    # To the second digit of the margin.
    places = max(1 - math.floor(math.log10(max((high - low) / 2, 1e-12))), 0)
    return f"{mean:.{places}f}", f"{low:.{places}f} to {high:.{places}f}"


def shown_buckets(axis: Axis, counts: NDArray[np.int64]) -> dict[int, str]:
    """Names by bucket. Empty ones are left out at the two ends, and all along a long axis."""
    shown = counts > 0
    shown[1:-1] |= axis.size <= _LONG_AXIS
    return {bucket: _bucket_name(axis, bucket) for bucket in np.flatnonzero(shown).tolist()}


def _bucket_name(axis: Axis, bucket: int) -> str:
    start = axis.low + (bucket - 1) * axis.width
    if bucket == 0:
        return f"< {axis.low}"
    if bucket == axis.size - 1:
        return f"> {start - 1}"
    return f"{start}" if axis.width == 1 else f"{start} to {start + axis.width - 1}"
