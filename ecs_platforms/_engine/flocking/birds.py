"""The engine's side of one boid."""

import math
from typing import Any, final

from mypy_extensions import i64

from ...components.flocks import Boid
from ...components.motion import AABB, Position, Velocity
from ..box import POINT
from ..roster import Record


@final
class Bird(Record):
    def __init__(self, entity: i64, components: dict[type, Any]) -> None:
        self.entity = entity
        self.position: Position = components[Position]
        self.velocity: Velocity = components[Velocity]
        self.boid: Boid = components[Boid]
        self.size: AABB = components.get(AABB, POINT)
        self.read_flock: Any = None
        self.x = 0.0  # its center as the tick began
        self.y = 0.0
        self.new_vx = 0.0
        self.new_vy = 0.0
        self.cell: i64 = 0  # in its flock's table
        self.slot: i64 = 0

    def locate(self) -> None:
        self.x, self.y = self.position.x, self.position.y
        if self.size is not POINT:
            self.x += self.size.width / 2.0
            self.y += self.size.height / 2.0

    def pixels(self) -> tuple[i64, i64, i64, i64]:
        """Return the left, top, right and bottom of the pixels that it is on."""
        x, y = self.position.x, self.position.y
        left, top = floor(x), floor(y)
        if self.size is POINT:
            return left, top, left + 1, top + 1
        return left, top, -floor(-x - self.size.width), -floor(-y - self.size.height)


def floor(value: float) -> i64:
    whole = i64(value)  # `math.floor` is a slow call
    return whole - 1 if float(whole) > value else whole


def wrapped(value: float, period: float) -> float:
    if 0.0 <= value < period:
        return value
    value -= math.floor(value / period) * period
    return value if 0.0 <= value < period else 0.0  # a tiny negative value rounds up to the period


def shortest(offset: float, period: float) -> float:
    """Return the offset to the nearest copy on a torus; a period of 0 means that there is none."""
    if period == 0.0 or abs(offset) <= period / 2.0:
        return offset
    return wrapped(offset + period / 2.0, period) - period / 2.0
