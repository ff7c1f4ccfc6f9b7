"""Where a thing is, how big it is, how fast it goes, and what it is attached to."""

from dataclasses import dataclass, field
from typing import Any

from mypy_extensions import mypyc_attr

from . import _checks
from ._notices import INTERPRETED, Linked, Watched
from ._types import Loose

# `acyclic` says that a class holds only numbers, so the garbage collector need not track it.


@mypyc_attr(acyclic=True)
class Vector(Linked):
    """A `Position` or a `Velocity`, as the engine knows it: its own writes give no notice."""

    x: float
    y: float
    _polled: bool = False  # the engine reads it on every tick for now, and so needs no notice


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Position(Vector):
    """The top-left of the entity's `AABB`, or the point itself without one.

    Writing a body's puts it there unswept, and a platform's moves it there. Both keep the fraction.
    """

    x: float
    y: float

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        self._written(name)


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Velocity(Vector):
    """Pixels a second; a rider's is relative to its parent. A collision zeroes that axis."""

    x: float = 0.0
    y: float = 0.0

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if INTERPRETED or not self._polled:
            self._written(name)


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class AABB(Watched):
    """The size of a box, in whole pixels. Boxes that only touch do not overlap."""

    width: float
    height: float

    def __post_init__(self) -> None:
        _checks.whole("AABB.width", self.width, 1)
        _checks.whole("AABB.height", self.height, 1)


@dataclass(slots=True)
class Attach(Watched):
    """Keeps its `Position` at its parent's plus (x, y), and is despawned with its parent."""

    parent: Loose[int]
    x: float = 0.0
    y: float = 0.0
    mirror: Loose[bool] = field(default=False, kw_only=True)  # it changes sides as its parent turns

    facing: int = field(default=1, init=False)  # -1 while it is mirrored, and else 1
    _upside_down: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.entity_id("Attach.parent", self.parent)
        _checks.coordinate("Attach.x", self.x)
        _checks.coordinate("Attach.y", self.y)
