"""Easings and curves once more, by other means than the engine's, so that the check of On time can fail."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..components.nodes import Easing, Repeat
from ..components.paths import PathFollow

CHORDS = 1024  # by which a smooth curve is measured

# Points are complex numbers, x + yj.


class Leg(NamedTuple):
    length: float
    at: Callable[[float], complex]  # the place after a share of that
    error: float = 0.0  # as a share of the length


def _bounce(t: float) -> float:
    time = 2.75 * (1 - t)
    arcs = (
        (0.0, 1.0),
        (1.5, 0.5),
        (2.25, 0.25),
        (2.625, 0.125),
    )  # each peak's time, and the root of its height
    return max(root**2 - (time - peak) ** 2 for peak, root in arcs)


_STARTS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "cosine": lambda t: (1 - math.cos(math.pi * t)) / 2,
    "smoothstep": lambda t: 3 * t**2 - 2 * t**3,
    "sine": lambda t: 1 - math.cos(math.pi * t / 2),
    "quadratic": lambda t: t**2,
    "cubic": lambda t: t**3,
    "quartic": lambda t: t**4,
    "circular": lambda t: 1 - math.sqrt(1 - t**2),
    "exponential": lambda t: (1024**t - 1) / 1023,
    "back": lambda t: 2.70158 * t**3 - 1.70158 * t**2,
    "elastic": lambda t: (1024**t - 1) / 1023 * math.sin(6.5 * math.pi * t),
    "bounce": _bounce,
}


def eased(easing: Easing, time: float) -> float:
    family, _, form = easing.value.partition("_")
    start, t = _STARTS[family], max(0.0, min(time, 1.0))
    if form == "in_out":
        return start(2 * t) / 2 if t < 0.5 else 1 - start(2 - 2 * t) / 2
    return 1 - start(1 - t) if form else start(t)


def leg_of(follow: PathFollow, start: int, end: int) -> Leg:
    """Return the way between two neighboring nodes, in the direction in which a follower takes it."""
    count, loops = len(follow.nodes), follow.repeat is Repeat.LOOP
    backward = end != (start + 1) % count if count != 2 else follow._backward if loops else start == 1
    if not backward:
        return _leg_from(follow, start, end)
    leg = _leg_from(follow, end, start)
    return leg._replace(at=lambda share: leg.at(1 - share))


def _leg_from(follow: PathFollow, start: int, end: int) -> Leg:
    nodes, loops = follow.nodes, follow.repeat is Repeat.LOOP

    def point(index: int) -> complex:
        return complex(nodes[index % len(nodes)].x, nodes[index % len(nodes)].y)

    a, b, turn = point(start), point(end), math.radians(nodes[start].arc)
    if abs(turn) > 1e-7:
        radius = (b - a) / (cmath.exp(1j * turn) - 1)  # from the center to `a`
        return Leg(abs(radius * turn), lambda share: a + radius * (cmath.exp(1j * turn * share) - 1), 1e-8)
    if follow.smooth:
        before = point(start - 1) if loops or start > 0 else a
        return _smooth(before, a, b, point(start + 2) if loops or start + 2 < len(nodes) else b)
    return Leg(abs(b - a), lambda share: a + (b - a) * share)


@lru_cache(maxsize=256)
def _smooth(before: complex, a: complex, b: complex, after: complex) -> Leg:
    """A Bézier curve whose handles are a third of its chord, and halve the angles at its ends."""
    reach = abs(b - a) / 3
    p, q = (
        a + reach * _unit(_unit(a - before) + _unit(b - a)),
        b - reach * _unit(_unit(b - a) + _unit(after - b)),
    )
    times = [chord / CHORDS for chord in range(CHORDS + 1)]
    points = [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * p + t * q) + t**3 * b for t in times]
    lengths = list(accumulate((abs(far - near) for near, far in pairwise(points)), initial=0.0))

    def at(share: float) -> complex:
        within = max(0.0, min(share, 1.0))
        index = max(bisect_left(lengths, within * lengths[-1]), 1)
        back = (lengths[index] - within * lengths[-1]) * _unit(points[index - 1] - points[index])
        return points[index] + back + (share - within) * (b - a)  # an easing may overshoot

    return Leg(lengths[-1], at, 1e-3)


def _unit(way: complex) -> complex:
    return way / abs(way) if abs(way) > 1e-9 else 0j
