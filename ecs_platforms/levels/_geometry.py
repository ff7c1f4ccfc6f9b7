"""Placing and cutting outlines."""

import math
from itertools import pairwise

from .._clipping import clip

Point = tuple[float, float]
Cell = tuple[int, int]  # column, row
Size = tuple[int, int]
Box = tuple[float, float, float, float]  # x, y, width, height
Outline = tuple[Point, ...]

UNIT: Outline = (0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)
_OVAL_POINTS = 24


def corners(box: Box) -> Outline:
    x, y, width, height = box
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height)


def bounds(outline: Outline) -> Box:
    xs, ys = zip(*outline, strict=True)
    left, top = min(xs), min(ys)
    return left, top, max(xs) - left, max(ys) - top


def middle(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def area(outline: Outline) -> float:
    return abs(math.fsum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise(outline + outline[:1]))) / 2


def encloses(outline: Outline, point: Point) -> bool:
    x, y = point
    crossed = [(a, b) for a, b in pairwise(outline + outline[:1]) if (a[1] > y) != (b[1] > y)]
    return sum(x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) for a, b in crossed) % 2 == 1


def direction(degrees: float) -> Point:
    """Return the cosine and sine, rounded so that every platform's math library agrees on them."""
    return round(math.cos(math.radians(degrees)), 10), round(math.sin(math.radians(degrees)), 10)


def oval(box: Box) -> Outline:
    x, y, width, height = box
    rim = (direction(360 * index / _OVAL_POINTS) for index in range(_OVAL_POINTS))
    return tuple((x + width * (1 + cos) / 2, y + height * (1 + sin) / 2) for cos, sin in rim)


def capsule(box: Box) -> Outline:
    """Pull a circle's halves apart."""
    x, y, width, height = box
    side = min(width, height)
    rim, right, down = oval((x, y, side, side)), width - side, height - side
    quarter = len(rim) // 4
    points = (
        (u + dx, v + dy)
        for turn, (dx, dy) in enumerate(((right, down), (0, down), (0, 0), (right, 0)))
        for u, v in (rim * 2)[turn * quarter : (turn + 1) * quarter + 1]
    )
    return tuple(dict.fromkeys(points))


def placed(outline: Outline, x: float, y: float, degrees: float = 0.0) -> Outline:
    """Turn an outline clockwise about (0, 0), then move that point to (x, y)."""
    cos, sin = direction(degrees) if degrees else (1.0, 0.0)
    return tuple([(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in outline])


def mapped(unit: Outline, frame: Outline) -> Outline:
    """Carry an outline from the unit square to the rectangle whose corners are `frame`."""
    (x, y), right, _, down = frame
    return tuple(
        (x + u * (right[0] - x) + v * (down[0] - x), y + u * (right[1] - y) + v * (down[1] - y))
        for u, v in unit
    )


def in_pixels(width: float, height: float) -> Size:
    return max(1, round(width)), max(1, round(height))


def whole_box(x: float, y: float, width: float, height: float) -> tuple[int, int, int, int]:
    return round(x), round(y), *in_pixels(width, height)


def bands(line: Outline, thickness: float) -> list[Outline]:
    """Give a polyline some thickness, downward so that its top stays where it was drawn."""
    result: list[Outline] = []
    for (x0, y0), (x1, y1) in pairwise(line):
        if abs(x1 - x0) < 1:
            result.append(corners((x0 - 1, min(y0, y1), 2, abs(y1 - y0))))
        else:
            result.append(((x0, y0), (x1, y1), (x1, y1 + thickness), (x0, y0 + thickness)))
    return result


def between(outline: Outline, axis: int, low: float, high: float) -> Outline:
    """Return the part between two lines across an axis."""
    along = [point[axis] for point in outline]
    if outline and min(along) < low:
        outline = _beyond(outline, axis, low, 1)
    if outline and max(along) > high:
        outline = _beyond(outline, axis, high, -1)
    return outline


def _beyond(outline: Outline, axis: int, limit: float, sign: int) -> Outline:
    def crossing(a: Point, b: Point) -> Point:
        other = a[1 - axis] + (b[1 - axis] - a[1 - axis]) * (limit - a[axis]) / (b[axis] - a[axis])
        return (other, limit) if axis else (limit, other)

    return tuple(clip(outline, lambda point: sign * (point[axis] - limit), crossing))
