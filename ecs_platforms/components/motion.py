"""Where a thing is, how big it is, how fast it goes, and what it is attached to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mypy_extensions import mypyc_attr

from . import _checks
from ._notices import INTERPRETED, Linked, Watched
from ._types import Loose, Pair

# `acyclic` says that a class holds only numbers, so the garbage collector need not track it.


@mypyc_attr(acyclic=True)
class Vector(Linked):
    """A `Position` or a `Velocity`, as the engine knows it: its own writes give no notice."""

    x: float
    y: float
    _polled: bool = False  # the engine reads it on every tick for now, and so needs no notice

    def __iter__(self) -> Iterator[float]:
        return iter([self.x, self.y])

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: Loose[int]) -> float:
        return [self.x, self.y][index]

    @property
    def xy(self) -> tuple[float, float]:
        """Both numbers. It can be set to any pair, such as a `pygame.Vector2`."""
        return self.x, self.y

    @xy.setter
    def xy(self, pair: Loose[Pair]) -> None:
        self._put("xy", pair, False, 1.0)

    def _put(self, name: str, pair: Any, keep: bool, sign: float) -> None:
        x, y = _checks.pair(name, pair)
        x, y = sign * _checks.number(name, x), sign * _checks.number(name, y)
        self.x, self.y = (self.x + x, self.y + y) if keep else (x, y)
        self._changed()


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

    def __contains__(self, value: object) -> bool:  # it gives the compiled class room for a sequence's slots
        return value in self.xy

    def __iadd__(self, pair: Loose[Pair]) -> "Position":
        self._put("what is added", pair, True, 1.0)
        return self

    def __isub__(self, pair: Loose[Pair]) -> "Position":
        self._put("what is subtracted", pair, True, -1.0)
        return self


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

    def __contains__(self, value: object) -> bool:
        return value in self.xy

    def __iadd__(self, pair: Loose[Pair]) -> "Velocity":
        self._put("what is added", pair, True, 1.0)
        return self

    def __isub__(self, pair: Loose[Pair]) -> "Velocity":
        self._put("what is subtracted", pair, True, -1.0)
        return self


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
    # It swings round its parent's center, from where it is when that faces right.
    turn: Loose[bool] = field(default=False, kw_only=True)

    facing: int = field(default=1, init=False)  # -1 while it is mirrored, and else 1
    angle: float = field(default=0.0, init=False)  # degrees clockwise by which it is turned
    _upside_down: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.entity_id("Attach.parent", self.parent)
        _checks.coordinate("Attach.x", self.x)
        _checks.coordinate("Attach.y", self.y)
        _checks.coordinate("Attach.angle", self.angle)
        if self.mirror and self.turn:
            raise ValueError("an Attach takes mirror or turn, not both")
