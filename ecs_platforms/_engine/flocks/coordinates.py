"""Rounding coordinates, and wrapping them round a torus."""

from typing import Final

from mypy_extensions import i64

from ..core.numbers import floored

# Adding and taking away this rounds to 2**-20. Sums of such numbers are exact, and so the same in any order.
GRAIN: Final = 6442450944.0


def floor(value: float) -> i64:
    return i64(floored(value))


def wrapped(value: float, period: float) -> float:
    if 0.0 <= value < period:
        return value
    value -= floored(value / period) * period
    return value if 0.0 <= value < period else 0.0  # a tiny negative value rounds up to the period


def shortest(offset: float, period: float) -> float:
    """Return the offset to the nearest copy on a torus; a period of 0 means that there is none."""
    if period == 0.0 or abs(offset) <= period / 2.0:
        return offset
    return wrapped(offset + period / 2.0, period) - period / 2.0
