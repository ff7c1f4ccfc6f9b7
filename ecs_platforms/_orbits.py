"""Ready-made paths."""

from .components import _checks
from .components._numbers import PI, cosine, sine
from .components.choices import Easing
from .components.nodes import PathNode, Repeat
from .components.paths import PathFollow


def circle_path(
    x: float, y: float, radius: float, speed: float, *, phase: float = 0.0, reverse: bool = False
) -> PathFollow:
    """Return a path that takes a `Position` clockwise round (x, y) at `speed` px/s, from its right."""
    x, y, radius = _checks.coordinate("x", x), _checks.coordinate("y", y), _checks.length("radius", radius)
    quarters = (x + radius, y), (x, y + radius), (x - radius, y), (x, y - radius)
    nodes = [PathNode(*place, arc=90) for place in quarters]
    return PathFollow(nodes, speed, Repeat.LOOP, phase=phase, reverse=reverse)


def pendulum_path(
    x: float, y: float, length: float, angle: float, period: float, *, phase: float = 0.0
) -> PathFollow:
    """Return a path that swings a `Position` below (x, y), `angle` degrees to each side, from its left.

    It takes `period` seconds to go there and back.
    """
    x, y, length = _checks.coordinate("x", x), _checks.coordinate("y", y), _checks.length("length", length)
    if not 0.0 < _checks.number("angle", angle) < 180.0:
        raise ValueError(f"angle must be between 0 and 180 degrees, got {angle!r}")
    swing = float(angle) * PI / 180.0
    out, down = length * sine(swing), length * cosine(swing)
    left = PathNode(x - out, y + down, easing=Easing.COSINE, arc=-2.0 * float(angle))
    right = PathNode(x + out, y + down, easing=Easing.COSINE)
    return PathFollow([left, right], 4.0 * length * swing / _checks.positive("period", period), phase=phase)
