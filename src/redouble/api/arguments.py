"""Checks the keywords that dealing and odds share."""

import operator

from redouble.bridge.errors import InputError
from redouble.generator.seeds import fresh_seed
from redouble.parallel.threads import available_cores


def run_settings(seed: int | None, threads: int | None, effort: int) -> tuple[int, int, int]:
    """With the defaults filled in."""
    return (
        fresh_seed() if seed is None else whole("seed", seed, None),
        available_cores() if threads is None else whole("threads", threads, 1),
        whole("effort", effort, 1),
    )


def whole(name: str, number: int, least: int | None) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise TypeError(f"{name} is a whole number, not {number!r:.80}")
    if least is not None and number < least:
        raise InputError(f"{name} is at least {least}, not {number}")
    return operator.index(number)
