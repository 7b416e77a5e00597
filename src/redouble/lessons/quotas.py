"""Shares a set among several kinds of deal, and shuffles them together."""

from collections.abc import Iterator, Sequence

import numpy as np

from redouble.generator.deal_arrays import DealArray
from redouble.generator.seeds import derived_seed


def apportioned(total: int, shares: Sequence[int]) -> list[int]:
    """By largest remainder. Of equal remainders, the earlier wins."""
    counts, remainders = zip(*(divmod(total * s, sum(shares)) for s in shares), strict=True)
    by_remainder = sorted(range(len(shares)), key=lambda kind: -remainders[kind])
    rounded_up = set(by_remainder[: total - sum(counts)])
    return [count + (kind in rounded_up) for kind, count in enumerate(counts)]


def kind_seed(seed: int, kind: int) -> int:
    """With one seed for all, kinds that are alike would share deals."""
    return derived_seed(seed, f"kind {kind}")


def shuffled(kinds: Sequence[Sequence[DealArray]], seed: int) -> Iterator[tuple[int, DealArray]]:
    """Every deal, with its kind's place. Each order of the kinds is as likely as any other."""
    counts = [sum(map(len, batches)) for batches in kinds]
    # NumPy promises the same raw bits in every version, but not the same `permutation`.
    keys = np.random.PCG64(derived_seed(seed, "mix")).random_raw(sum(counts))
    order = np.repeat(np.arange(len(kinds)), counts)[np.argsort(keys, kind="stable")]
    deals = [_one_by_one(batches) for batches in kinds]
    for kind in order.tolist():
        yield kind, next(deals[kind])


def _one_by_one(batches: Sequence[DealArray]) -> Iterator[DealArray]:
    return (batch[place : place + 1] for batch in batches for place in range(len(batch)))
