"""A probability or a distribution, with how it is known."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from redouble.conditions.expressions import Expression
from redouble.stats.intervals import proportion_interval

_EXACT_DIGITS = 6


@dataclass(frozen=True, repr=False)
class Odds:
    """A probability: exact, with a `fraction`, or from `samples` deals, with a 95 % `interval`."""

    probability: float
    fraction: Fraction | None = None
    interval: tuple[float, float] | None = None
    samples: int = 0

    @property
    def exact(self) -> bool:
        return self.fraction is not None

    def __float__(self) -> float:
        return self.probability

    def __str__(self) -> str:
        chance = f"{percent(self)} ({one_in(self)})" if self.probability else percent(self)
        if self.fraction is not None:
            return f"{chance}, exactly {fraction_text(self.fraction)}"
        return f"{chance}, sampled: 95 % interval {interval_text(self)}"

    def __repr__(self) -> str:
        return f"<Odds {self}>"


class Spread(NamedTuple):
    """How many deals have each combination of some values: among them all, or in a sample."""

    counts: dict[tuple[int, ...], int]
    exact: bool

    def shares(self) -> dict[tuple[int, ...], Odds]:
        """In the values' order."""
        whole, share = sum(self.counts.values()), exactly if self.exact else sampled
        return {values: share(self.counts[values], whole) for values in sorted(self.counts)}


class Column(NamedTuple):
    """A value to tabulate. One that is not a number has a `label` for each of its codes."""

    value: Expression
    title: str = ""
    label: Callable[[int], str] | None = None


class OddsAnswer(NamedTuple):
    """An event's odds, and how the `columns` are distributed among the deals that match it.

    `is_asked` is false if only the distribution is wanted. `spread` is None if nothing matches.
    `shortfalls` tell of samples that ran out of effort before they had their precision.
    """

    odds: Odds
    is_asked: bool
    columns: Sequence[Column]
    spread: Spread | None
    seed: int
    shortfalls: Sequence[str]

    @property
    def is_exact(self) -> bool:
        return self.odds.exact and (self.spread is None or self.spread.exact)


def exactly(part: int, whole: int) -> Odds:
    return Odds(part / whole, Fraction(part, whole))


def sampled(hits: int, samples: int) -> Odds:
    low, high = proportion_interval(samples, hits)
    return Odds(
        hits / samples, None, (low if hits else 0.0, high if hits < samples else 1.0), samples
    )


def product(factors: Iterable[Odds], divisor: Odds | None = None) -> Odds:
    """Of independent results. On a log scale their margins add in squares, each side apart."""
    parts = [*factors, *([_reciprocal(divisor)] if divisor else [])]
    if any(part.fraction == 0 for part in parts):
        return exactly(0, 1)
    if all(part.exact for part in parts):
        return exactly(*math.prod(part.fraction or 0 for part in parts).as_integer_ratio())
    estimate = math.prod(part.probability for part in parts)
    ends = [part.interval or (part.probability,) * 2 for part in parts]
    if estimate:
        logs = [
            [math.log(end / part.probability) for end in both]
            for part, both in zip(parts, ends, strict=True)
        ]
        below, above = (math.hypot(*side) for side in zip(*logs, strict=True))
        low, high = estimate / math.exp(below), estimate * math.exp(above)
    else:
        low, high = 0.0, math.prod(high for _, high in ends)
    samples = sum(part.samples for part in parts)
    return Odds(min(estimate, 1.0), None, (min(low, 1.0), min(high, 1.0)), samples)


def _reciprocal(odds: Odds) -> Odds:
    if odds.interval is None:
        return Odds(1 / odds.probability, odds.fraction and 1 / odds.fraction)
    low, high = odds.interval
    return Odds(1 / odds.probability, None, (1 / high, 1 / low), odds.samples)


def relative_margin(odds: Odds) -> float:
    """How far the interval reaches from the estimate, as a part of it."""
    if odds.interval is None:
        return 0.0
    low, high = odds.interval
    return (high - low) / 2 / odds.probability if odds.probability else math.inf


def percent(odds: Odds) -> str:
    if odds.fraction is None:
        return _percent(odds.probability, _sampled_places(odds))
    if odds.fraction in (0, 1):
        return f"{100 * odds.fraction} %"
    share = Decimal(odds.fraction.numerator) * 100 / odds.fraction.denominator
    # Enough places that a near certainty does not show as 100 %.
    places = max(_EXACT_DIGITS - 1 - share.adjusted(), 1 - (100 - share).adjusted())
    return f"{share:.{places}f}".rstrip("0").rstrip(".") + " %"


def interval_text(odds: Odds) -> str:
    assert odds.interval is not None
    return " to ".join(_percent(end, _sampled_places(odds)) for end in odds.interval)


def one_in(odds: Odds) -> str:
    times = 1 / (odds.fraction or odds.probability)
    return f"1 in {round(times):,}" if times >= 1000 else f"1 in {float(times):.4g}"


def fraction_text(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def _percent(share: float, places: int) -> str:
    return f"{100 * share:.{places}f} %"


def _sampled_places(odds: Odds) -> int:
    """To the second digit of the margin."""
    low, high = odds.interval or (0, 0)
    return max(1 - math.floor(math.log10(50 * (high - low) or 1)), 0)
