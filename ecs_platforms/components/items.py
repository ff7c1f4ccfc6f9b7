"""Items that tumble, their outlines, and holding them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from . import _checks
from ._notices import Watched
from ._types import Loose

Point = tuple[float, float]

BOX: Final = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
LEAST_AREA: Final = 1e-4  # of the unit square
REST_TICKS: Final = 20  # longer than a thrown or rocking item pauses at its turning point


@dataclass(slots=True)
class Rigid(Watched):
    """An item with mass, turned by `angle` about the center of its `AABB`. All fields may be written."""

    angle: float = field(default=0.0, kw_only=True)  # degrees clockwise
    spin: float = field(default=0.0, kw_only=True)  # degrees a second
    # "box", "circle", or points in the box's unit square.
    shape: Loose[str | Sequence[Sequence[float]]] = field(default="box", kw_only=True)
    density: float = field(default=1.0, kw_only=True)  # mass for each square pixel
    friction: float = field(default=0.8, kw_only=True)
    bounce: float = field(default=0.0, kw_only=True)  # the share of its speed that it keeps
    pushable: Loose[bool] = field(default=False, kw_only=True)  # whether bodies hit and push it
    layer: Loose[int] = field(default=1, kw_only=True)  # as which sensors, queries and bodies see it

    _still: int = field(default=0, init=False, repr=False)  # ticks, up to REST_TICKS
    _ghost: bool = field(default=False, init=False, repr=False)

    @property
    def resting(self) -> bool:
        """Whether it has lain still for a while. A ghost never rests."""
        return self._still >= REST_TICKS

    @property
    def ghost(self) -> bool:
        """Whether the pile ignores it: it is held, or was let go and is not yet clear."""
        return self._ghost

    def __post_init__(self) -> None:
        _checks.finite("Rigid.angle", self.angle)
        _checks.coordinate("Rigid.spin", self.spin)
        _checks.within("Rigid.density", self.density, 1e-6, 1e6)
        _checks.within("Rigid.friction", self.friction, 0.0, 100.0)
        _checks.share("Rigid.bounce", self.bounce)
        _checks.bits("Rigid.layer", self.layer)
        shape = plain_shape(self.shape)
        if not isinstance(self.shape, (str, tuple)) or shape != self.shape:
            self.shape = shape


@dataclass(slots=True)
class Grab(Watched):
    """Holds a `Rigid` and pulls its center to this point. Removing it drops the item."""

    x: float
    y: float
    # Degrees to turn it to, as far as there is room.
    angle: Loose[float | None] = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        _checks.coordinate("Grab.x", self.x)
        _checks.coordinate("Grab.y", self.y)
        if self.angle is not None:
            _checks.finite("Grab.angle", self.angle)


def plain_shape(shape: Any) -> Any:
    """Return "box", "circle" or a tuple of points, or raise if this is no shape."""
    if isinstance(shape, str) and shape in ("box", "circle"):
        return shape
    if isinstance(shape, str) or not hasattr(shape, "__len__") or len(shape) < 3:
        raise ValueError(f'Rigid.shape must be "box", "circle" or three or more points, got {shape!r}')
    points: list[Point] = []
    for point in shape:
        x, y = _checks.pair("each point of Rigid.shape", point)
        if not all(0.0 <= _checks.number("Rigid.shape", part) <= 1.0 for part in [x, y]):
            raise ValueError(
                f"Rigid.shape must lie within (0, 0) and (1, 1), its box's corners, got {point!r}"
            )
        points.append((float(x), float(y)))
    if len(set(points)) < len(points):
        raise ValueError(f"Rigid.shape must not repeat a point, got {shape!r}")
    for first in range(len(points)):
        for second in range(first + 2, len(points) - (1 if first == 0 else 0)):
            if _meet(points[first - 1], points[first], points[second - 1], points[second]):
                raise ValueError(f"Rigid.shape must not cross or touch itself, got {shape!r}")
    if abs(area(points)) < LEAST_AREA:
        raise ValueError(f"Rigid.shape must enclose an area, got {shape!r}")
    return tuple(points)


def turn(a: Point, b: Point, c: Point) -> float:
    """Positive where the way through these points bends clockwise on screen."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(points: list[Point]) -> float:
    """Positive where the points run clockwise on screen."""
    total = 0.0
    for index in range(2, len(points)):
        total += turn(points[0], points[index - 1], points[index])
    return total / 2.0


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    across = min(a[0], b[0]) <= max(c[0], d[0]) and min(c[0], d[0]) <= max(a[0], b[0])
    down = min(a[1], b[1]) <= max(c[1], d[1]) and min(c[1], d[1]) <= max(a[1], b[1])
    return across and down and turn(a, b, c) * turn(a, b, d) <= 0.0 and turn(c, d, a) * turn(c, d, b) <= 0.0
