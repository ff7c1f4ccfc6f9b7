"""Cutting outlines into the convex pieces that pymunk takes.

pymunk's own `convex_decomposition` can abort the process on an outline that it dislikes.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from .._clipping import clip
from ..components._outlines import Point, area, turn

FLAT = 1e-9


def edges(polygon: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(polygon, [*polygon[1:], polygon[0]], strict=True)


def convex_pieces(outline: Sequence[Point]) -> list[list[Point]]:
    """Return clockwise pieces: ear clipping, and then Hertel and Mehlhorn's merging."""
    points = list(dict.fromkeys(outline))
    if area(points) < 0:
        points.reverse()
    pieces = [points] if _is_convex(points) else _triangles(points)
    while _merge_two(pieces):
        pass
    return [piece for piece in pieces if area(piece) > FLAT]


def _is_convex(points: list[Point]) -> bool:
    return all(turn(points[i - 2], points[i - 1], points[i]) >= -FLAT for i in range(len(points)))


def _triangles(points: list[Point]) -> list[list[Point]]:
    found = []
    while len(points) >= 3:
        for index in range(len(points)):
            ear = [points[index - 2], points[index - 1], points[index]]
            bend = turn(*ear)
            if abs(bend) <= FLAT:
                break
            if bend > 0 and not any(point not in ear and _in_convex(ear, point) for point in points):
                found.append(ear)
                break
        del points[index - 1]
    return found


def _in_convex(piece: list[Point], point: Point) -> bool:
    return all(turn(a, b, point) >= -FLAT for a, b in edges(piece))


def _merge_two(pieces: list[list[Point]]) -> bool:
    owners: dict[tuple[Point, Point], list[Point]] = {}
    for piece in pieces:
        for a, b in edges(piece):
            owners[a, b] = piece
            other = owners.get((b, a))
            if other is not None:
                here, there = piece.index(b), other.index(a)
                merged = piece[here:] + piece[:here] + (other[there:] + other[:there])[1:-1]
                if _is_convex(merged):
                    piece[:] = merged
                    pieces.remove(other)
                    return True
    return False


def contains(pieces: list[list[Point]], point: Point) -> bool:
    return any(_in_convex(piece, point) for piece in pieces)


def thickness(piece: list[Point]) -> float:
    """Return the least width of a convex piece."""
    return min(max(turn(a, b, point) for point in piece) / math.dist(a, b) for a, b in edges(piece))


def core(piece: list[Point]) -> tuple[Point, float]:
    """Return the middle of a convex piece, and the radius of the widest circle round that."""
    middle = sum(x for x, _ in piece) / len(piece), sum(y for _, y in piece) / len(piece)
    return middle, min(turn(a, b, middle) / math.dist(a, b) for a, b in edges(piece))


def clipped(polygon: Sequence[Point], width: float, height: float) -> list[Point]:
    """Return the part of a convex polygon inside a cell."""
    points = list(polygon)
    for side in edges([(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]):
        points = list(dict.fromkeys(clip(points, partial(turn, *side), partial(_crossing, *side))))
    return points if area(points) > FLAT else []


def _crossing(start: Point, end: Point, a: Point, b: Point) -> Point:
    before, after = turn(start, end, a), turn(start, end, b)
    if after == 0:  # rounding would put a second corner a hair from this one
        return b
    share = before / (before - after)
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
