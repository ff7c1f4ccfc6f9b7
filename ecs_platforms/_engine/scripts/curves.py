"""The shapes of a path's legs: easings in time, and arcs and splines in space."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components.nodes import Easing, PathNode
from ..core.numbers import PI, cosine, length, power_of_two, sine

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

PIECES: Final = 16  # of a curve, whose lengths are kept
GAUSS_POINT: Final = 0.7745966692414834  # the root of 3/5, for three-point Gauss-Legendre quadrature
LEAST_ARC: Final = 1e-6  # degrees; less is straight


@final
class Curve:
    """An easing, in native fields."""

    def __init__(self, easing: Easing) -> None:
        family, _, form = str(easing.value).partition("_")
        self.family: i64 = FAMILIES[family]
        self.at_both_ends: bool = form == "in_out" or family == "cosine"
        self.at_end: bool = form == "out"

    def at(self, time: float) -> float:
        """Return the share of a leg covered after a share of its time."""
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


CURVES: Final = {easing: Curve(easing) for easing in Easing}


class CurvedLeg:
    """A leg that is not straight."""

    def __init__(self, start: PathNode, end: PathNode) -> None:
        self.x: Final = float(start.x)
        self.y: Final = float(start.y)
        self.dx: Final = float(end.x) - self.x
        self.dy: Final = float(end.y) - self.y
        self.length = length(self.dx, self.dy)

    def at(self, share: float) -> tuple[float, float]:
        """Return the place after a share of its length. It goes on past its ends, as easings may."""
        raise NotImplementedError


@final
class Arc(CurvedLeg):
    def __init__(self, start: PathNode, end: PathNode) -> None:
        super().__init__(start, end)
        self.half_turn: Final = float(start.arc) * PI / 360.0
        self.length *= self.half_turn / sine(self.half_turn)

    def at(self, share: float) -> tuple[float, float]:
        # The chord to that place is the whole chord, shortened and turned.
        scale, angle = sine(self.half_turn * share) / sine(self.half_turn), self.half_turn * (share - 1.0)
        cos, sin = cosine(angle) * scale, sine(angle) * scale
        return self.x + self.dx * cos - self.dy * sin, self.y + self.dx * sin + self.dy * cos


@final
class Spline(CurvedLeg):
    """A cubic Hermite curve. At each end it heads halfway between the legs that meet there."""

    def __init__(self, before: PathNode, start: PathNode, end: PathNode, after: PathNode) -> None:
        super().__init__(start, end)
        (x0, y0), (x1, y1) = _heading(before, start, end), _heading(start, end, after)
        self.first_x: Final = x0 * self.length
        self.first_y: Final = y0 * self.length
        self.second_x: Final = 3.0 * self.dx - (2.0 * x0 + x1) * self.length
        self.second_y: Final = 3.0 * self.dy - (2.0 * y0 + y1) * self.length
        self.third_x: Final = (x0 + x1) * self.length - 2.0 * self.dx
        self.third_y: Final = (y0 + y1) * self.length - 2.0 * self.dy
        self.lengths: Final = [0.0]
        for piece in range(PIECES):
            self.lengths.append(self.lengths[-1] + self._between(piece / PIECES, (piece + 1) / PIECES))
        self.length = self.lengths[-1]

    def at(self, share: float) -> tuple[float, float]:
        distance, piece = max(0.0, min(share, 1.0)) * self.length, 0
        while piece < PIECES - 1 and self.lengths[piece + 1] < distance:
            piece += 1
        low, high, rest = piece / PIECES, (piece + 1) / PIECES, distance - self.lengths[piece]
        t = low + (high - low) * rest / max(self.lengths[piece + 1] - self.lengths[piece], 1e-300)
        for _ in range(3):  # Newton's method
            t = max(low, min(t - (self._between(low, t) - rest) / max(self._speed(t), 1e-9), high))
        beyond = share - max(0.0, min(share, 1.0))
        x = self.x + t * (self.first_x + t * (self.second_x + t * self.third_x)) + beyond * self.dx
        return x, self.y + t * (self.first_y + t * (self.second_y + t * self.third_y)) + beyond * self.dy

    def _speed(self, t: float) -> float:
        x = self.first_x + t * (2.0 * self.second_x + 3.0 * t * self.third_x)
        return length(x, self.first_y + t * (2.0 * self.second_y + 3.0 * t * self.third_y))

    def _between(self, start: float, end: float) -> float:
        middle, half = (start + end) / 2.0, (end - start) / 2.0
        sides = self._speed(middle - half * GAUSS_POINT) + self._speed(middle + half * GAUSS_POINT)
        return half * (8.0 * self._speed(middle) + 5.0 * sides) / 9.0


def bends_of(nodes: list[PathNode], smooth: bool, loops: bool) -> list[CurvedLeg | None]:
    """Return the way from each node to the next in the list, or None where that is straight."""
    bends: list[CurvedLeg | None] = []
    count = len(nodes)
    for index, start in enumerate(nodes):
        end = nodes[(index + 1) % count]
        if abs(start.arc) > LEAST_ARC:
            bends.append(Arc(start, end))
        elif smooth:
            before = nodes[index - 1] if loops or index > 0 else start
            after = nodes[(index + 2) % count] if loops or index + 2 < count else end
            bends.append(Spline(before, start, end, after))
        else:
            bends.append(None)
    return bends


def _height_of_bounce(time: float) -> float:
    """A ball that falls from height 1 in time 1, and keeps half its speed at each bounce."""
    peak = 0.0
    half_arc = 1.0
    while time > peak + half_arc:
        peak += 1.5 * half_arc
        half_arc /= 2.0
    return half_arc * half_arc - (time - peak) * (time - peak)


def _heading(before: PathNode, node: PathNode, after: PathNode) -> tuple[float, float]:
    x0, y0 = _unit(float(node.x - before.x), float(node.y - before.y))
    x1, y1 = _unit(float(after.x - node.x), float(after.y - node.y))
    return _unit(x0 + x1, y0 + y1)


def _unit(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size > 1e-9 else (0.0, 0.0)
