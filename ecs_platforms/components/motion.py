"""Where a thing is, how big it is and how fast it goes."""

from dataclasses import dataclass

from mypy_extensions import mypyc_attr

from . import _checks

# `acyclic` says that a class holds only numbers, so the garbage collector need not track it.


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Position:
    """The top-left of the entity's `AABB`, or the point itself without one.

    Writing a body's teleports it. Writing a platform's moves it there at the coming carry.
    """

    x: float
    y: float


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Velocity:
    """Pixels a second; a rider's is relative to its parent. A collision zeroes that axis."""

    x: float = 0.0
    y: float = 0.0


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class AABB:
    """The size of a box, in whole pixels. Boxes that only touch do not overlap."""

    width: float
    height: float

    def __post_init__(self) -> None:
        _checks.whole("AABB.width", self.width, 1)
        _checks.whole("AABB.height", self.height, 1)
