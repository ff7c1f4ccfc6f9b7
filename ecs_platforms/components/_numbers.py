"""Arithmetic that gives the same bits on every machine.

The platform's `sin`, `cos` and `pow` differ in their last digits, so state never passes through them.
"""

import math
from typing import Final

from mypy_extensions import i64

PI: Final = 3.141592653589793
LN_2: Final = 0.6931471805599453
TOLERANCE: Final = 1e-9
HASH_MASK: Final[i64] = (1 << 40) - 1
WHOLE: Final = 6755399441055744.0  # floats of this size have no fraction, so adding it rounds
MISS: Final = 1e300  # the time of a meeting that never comes


def rounded(value: float) -> float:
    """Round to a whole number, halves toward zero, so that left and right are alike."""
    whole = float(value) + WHOLE - WHOLE
    overshot = abs(whole) - abs(value) >= 1.0 - (0.5 + TOLERANCE)
    return whole - math.copysign(1.0 if overshot else 0.0, value)


def floored(value: float) -> float:
    """`math.floor` with neither a call nor a branch."""
    whole = value + WHOLE - WHOLE
    rest = value - whole + 0.0  # adding 0 takes the sign off a zero
    return whole - (0.5 - math.copysign(0.5, rest))


def nearest(value: float) -> i64:
    return i64(rounded(value))


def sign_of(value: float) -> int:
    return int(value > 0.0) - int(value < 0.0)


def magnitude(value: i64) -> i64:
    return value if value >= 0 else -value


def share(total: i64, part: i64, parts: i64) -> i64:
    """Return slice `part` (from 0) of `total` cut into `parts` nearly equal slices."""
    if parts == 1:
        return total
    size = magnitude(total)
    result = size * (part + 1) // parts - size * part // parts
    return result if total >= 0 else -result


def mix(key: i64, value: i64) -> i64:
    """Fold a number into a hash, without ever leaving the range of an i64."""
    return (key * 1000003 + (value & HASH_MASK)) & HASH_MASK


def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)  # IEEE 754 fixes every bit of a square root


def sine(angle: float) -> float:
    """The sine of `angle` radians, by its Taylor series on the nearest quarter turn."""
    half_turns = nearest(angle / PI)
    rest = angle - float(half_turns) * PI
    result = 1.0
    power = 21.0
    while power > 1.0:
        result = 1.0 - result * rest * rest / (power * (power - 1.0))
        power -= 2.0
    return -rest * result if half_turns & 1 else rest * result


def cosine(angle: float) -> float:
    return sine(PI / 2.0 - angle)


def power_of_two(exponent: float) -> float:
    doublings = nearest(exponent)
    rest = (exponent - float(doublings)) * LN_2
    result = 1.0
    order = 14.0
    while order > 0.0:
        result = 1.0 + result * rest / order
        order -= 1.0
    return math.ldexp(result, int(doublings))


def entry_time(
    x: float, y: float, dx: float, dy: float, left: float, top: float, right: float, bottom: float
) -> float:
    """Return when (x, y) + t * (dx, dy) is first strictly inside a rectangle for t >= 0, or MISS."""
    enter, leave = 0.0, MISS
    if dx != 0.0:
        first, second = (left - x) / dx, (right - x) / dx
        enter, leave = max(enter, min(first, second)), max(first, second)
    elif not left < x < right:
        return MISS
    if dy != 0.0:
        first, second = (top - y) / dy, (bottom - y) / dy
        enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
    elif not top < y < bottom:
        return MISS
    return enter if enter < leave else MISS
