"""Standard errors and 95 % intervals, for samples whose size was fixed beforehand."""

import math

_Z = 1.959963984540054
# Student's t for 1 to 5 degrees of freedom. Above that, its expansion is good to 0.001.
_SMALL_T = (12.706, 4.303, 3.182, 2.776, 2.571)


def student_t(freedom: int) -> float:
    """How many standard errors a 95 % margin is, with so many degrees of freedom."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / math.pow(freedom, power) for power, term in enumerate(terms, start=1))


def standard_error(count: int, total: float, squares: float) -> float:
    """Of the mean of `count` values, from their sum and the sum of their squares.

    It is infinite for fewer than two values.
    """
    if count < 2:
        return math.inf
    return math.sqrt((count * squares - total * total) / (count - 1)) / count


def mean_interval(count: int, total: int, squares: int) -> tuple[float, float]:
    """From at least two values, their sum, and the sum of their squares."""
    # `standard_error` rounds in another order, which would alter the last digit in JSON reports.
    variance = (count * squares - total * total) / (count * (count - 1))
    margin = student_t(count - 1) * math.sqrt(variance / count)
    return total / count - margin, total / count + margin


def proportion_interval(count: int, successes: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest near 0 and 1."""
    weight = count + _Z**2
    centre = (successes + _Z**2 / 2) / weight
    margin = _Z * math.sqrt(successes * (count - successes) / count + _Z**2 / 4) / weight
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


def sample_size(precision: float) -> int:
    """So many successes give a rare event's chance to within that part of it."""
    return math.ceil((_Z / precision) ** 2)
