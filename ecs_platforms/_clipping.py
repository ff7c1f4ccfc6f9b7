"""Cutting a polygon along a line, by Sutherland and Hodgman's method."""

from collections.abc import Callable, Sequence

Point = tuple[float, float]


def clip(
    polygon: Sequence[Point], depth: Callable[[Point], float], crossing: Callable[[Point, Point], Point]
) -> list[Point]:
    """Return the part of a polygon in which `depth` is not negative.

    `crossing(a, b)` is where an edge meets the line. The caller works that out, as its rounding reaches
    the digests that recordings hold. A corner that lies on the line may come back twice.
    """
    inside = [depth(point) >= 0 for point in polygon]
    kept = []
    for index, point in enumerate(polygon):
        following = (index + 1) % len(polygon)
        if inside[index]:
            kept.append(point)
        if inside[index] != inside[following]:
            kept.append(crossing(point, polygon[following]))
    return kept
