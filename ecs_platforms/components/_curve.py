"""The arithmetic of easings."""

import math
from typing import Final, final

from mypy_extensions import i64

from ._numbers import PI, cosine, power_of_two, sine

LINEAR: Final = 0
SINE: Final = 1
QUADRATIC: Final = 2
CUBIC: Final = 3
QUARTIC: Final = 4
SMOOTH: Final = 5
CIRCULAR: Final = 6
EXPONENTIAL: Final = 7
BACK: Final = 8
ELASTIC: Final = 9
BOUNCE: Final = 10

FAMILIES: Final = {
    "linear": LINEAR,
    "sine": SINE,
    "cosine": SINE,
    "quadratic": QUADRATIC,
    "cubic": CUBIC,
    "quartic": QUARTIC,
    "smoothstep": SMOOTH,
    "circular": CIRCULAR,
    "exponential": EXPONENTIAL,
    "back": BACK,
    "elastic": ELASTIC,
    "bounce": BOUNCE,
}
OVERSHOOT: Final = 1.70158  # makes BACK swing out by a tenth


@final
class Curve:
    """An easing, in native fields."""

    def __init__(self, name: str) -> None:
        family, _, form = name.partition("_")
        self.family: i64 = FAMILIES[family]
        self.at_both_ends: bool = form == "in_out" or family == "cosine"
        self.at_end: bool = form == "out"

    def at(self, time: float) -> float:
        """Return the share of the way that is covered after a share of its time."""
        if time <= 0.0:
            return 0.0
        if time >= 1.0:
            return 1.0
        if self.at_end:
            return 1.0 - self._starting(1.0 - time)
        if not self.at_both_ends:
            return self._starting(time)
        if time < 0.5:
            return self._starting(2.0 * time) / 2.0
        return 1.0 - self._starting(2.0 - 2.0 * time) / 2.0

    def _starting(self, t: float) -> float:
        family = self.family
        if family == LINEAR:
            return t
        if family == SINE:
            return 1.0 - cosine(t * PI / 2.0)
        if family == QUADRATIC:
            return t * t
        if family == CUBIC:
            return t * t * t
        if family == QUARTIC:
            return t * t * t * t
        if family == SMOOTH:
            return t * t * (3.0 - 2.0 * t)
        if family == CIRCULAR:
            return 1.0 - math.sqrt(1.0 - t * t)
        if family == BACK:
            return t * t * ((OVERSHOOT + 1.0) * t - OVERSHOOT)
        if family == BOUNCE:
            return _height_of_bounce(2.75 * (1.0 - t))
        growth = (power_of_two(10.0 * t) - 1.0) / 1023.0
        return growth if family == EXPONENTIAL else growth * sine(6.5 * PI * t)


def _height_of_bounce(time: float) -> float:
    """A ball that falls from height 1 in time 1, and keeps half its speed at each bounce."""
    peak = 0.0
    half_arc = 1.0
    while time > peak + half_arc:
        peak += 1.5 * half_arc
        half_arc /= 2.0
    return half_arc * half_arc - (time - peak) * (time - peak)
