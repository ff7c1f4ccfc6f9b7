"""Checking an item's outline."""

from typing import Any, Final

from . import _checks

Point = tuple[float, float]

BOX: Final = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
LEAST_AREA: Final = 1e-4  # of the unit square


def plain_shape(shape: Any) -> Any:
    """Return "box", "circle" or a tuple of points, or raise if this is no shape."""
    if isinstance(shape, str) and shape in ("box", "circle"):
        return shape
    if isinstance(shape, str) or not hasattr(shape, "__len__") or len(shape) < 3:
        raise ValueError(f'Rigid.shape must be "box", "circle" or three or more points, got {shape!r}')
    points: list[Point] = []
    for point in shape:
        x, y = _checks.pair("each point of Rigid.shape", point)
        if not (
            0.0 <= _checks.number("Rigid.shape", x) <= 1.0 and 0.0 <= _checks.number("Rigid.shape", y) <= 1.0
        ):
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
