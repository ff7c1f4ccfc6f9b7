"""A tile's polygons, turned into whole-pixel rectangles for one tile size."""

import math
from hashlib import blake2b
from typing import Final, final

from mypy_extensions import i64

from .items import area
from .tile import Polygons, Tile

EDGE: Final = 1e-9  # a pixel whose center lies on the outline is inside, whichever way it slopes
STAIR: Final = 1.0  # px: no stair of pixels is this far from its slope


@final
class Part:
    """A half-open rectangle of pixels, relative to its cell."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom


@final
class Material:
    """What a tile or a platform feels like."""

    def __init__(self, bounce: float, friction: float, spring: float) -> None:
        self.bounce: Final = bounce
        self.friction: Final = friction
        self.spring: Final = spring

    def is_plain(self) -> bool:
        return self.bounce == 0.0 and self.friction == 1.0 and self.spring == 0.0


PLAIN: Final = Material(0.0, 1.0, 0.0)


@final
class Face:
    """An edge of a polygon, in pixels from its cell's corner, and the direction that points out of it."""

    def __init__(self, x: float, y: float, dx: float, dy: float, winding: float) -> None:
        self.x: Final = x
        self.y: Final = y
        self.length: Final = math.sqrt(dx * dx + dy * dy)
        self.along_x: Final = dx / self.length
        self.along_y: Final = dy / self.length
        self.normal_x: Final = winding * self.along_y + 0.0  # adding 0 takes the sign off a zero
        self.normal_y: Final = -winding * self.along_x + 0.0

    def distance_squared(self, x: float, y: float) -> float:
        along = max(0.0, min((x - self.x) * self.along_x + (y - self.y) * self.along_y, self.length))
        x, y = x - self.x - along * self.along_x, y - self.y - along * self.along_y
        return x * x + y * y


@final
class Shape:
    """One kind of cell, shared by all the cells that hold the same tile."""

    def __init__(self, tile: Tile, width: i64, height: i64) -> None:
        self.tile = tile
        # Only what differs from an empty tile, so that a new field changes no old digest.
        self.key: bytes = blake2b(repr(tile._settings()).encode(), digest_size=8).digest()
        self.solid = rasterize(tile.solid, width, height)
        self.one_way = rasterize(tile.one_way, width, height)
        self.hazard = rasterize(tile.hazard, width, height)
        self.ladder: bool = tile.ladder
        self.conveyor: float = tile.conveyor
        self.conveyor_y: float = tile.conveyor_y
        self.blocks: bool = len(self.solid) > 0
        self.cost: float = tile.cost
        self.height: float = tile.height
        self.ramp_x: float = tile.ramp[0]
        self.ramp_y: float = tile.ramp[1]
        self.walkable: bool = not self.blocks and self.cost != math.inf
        self.holds: bool = self.blocks or self.ladder or len(self.one_way) > 0  # may bear a weight
        self.sloped: bool = len({part.top for part in self.one_way}) > 1
        self.sloped_below: bool = len({part.bottom for part in self.one_way}) > 1
        self.material = Material(tile.bounce, tile.friction, tile.spring)
        self.faces = _faces_of([*tile.solid, *tile.one_way], width, height)
        self.full: bool = len(self.solid) == 1 and _covers(self.solid[0], width, height)

    def is_like(self, other: "Shape") -> bool:
        return self is other or (self.key == other.key and self.tile == other.tile)

    def true_normal(self, x: float, y: float, normal_x: float, normal_y: float) -> tuple[float, float]:
        """Return the normal of the slope that a pixel's face at this point of the cell is a stair of."""
        if self.full:
            return normal_x, normal_y
        best_x, best_y, nearest = normal_x, normal_y, STAIR
        for face in self.faces:
            if face.normal_x * normal_x + face.normal_y * normal_y > 0.0:
                distance = face.distance_squared(x, y)
                if distance < nearest:
                    best_x, best_y, nearest = face.normal_x, face.normal_y, distance
        return best_x, best_y

    def height_at(self, x: float, y: float) -> float:
        """Return the ground's height at an offset from the center, measured in cells."""
        return self.height + self.ramp_x * x + self.ramp_y * y


def _faces_of(polygons: Polygons, width: i64, height: i64) -> list[Face]:
    faces: list[Face] = []
    for points in _in_pixels(polygons, width, height):
        winding = 1.0 if area(points) >= 0.0 else -1.0
        x, y = points[-1]
        for next_x, next_y in points:
            if abs(next_x - x) + abs(next_y - y) > EDGE:
                faces.append(Face(x, y, next_x - x, next_y - y, winding))
            x, y = next_x, next_y
    return faces


def _in_pixels(polygons: Polygons, width: i64, height: i64) -> list[list[tuple[float, float]]]:
    return [[(float(p[0]) * float(width), float(p[1]) * float(height)) for p in one] for one in polygons]


def _covers(part: Part, width: i64, height: i64) -> bool:
    return part.right - part.left == width and part.bottom - part.top == height


def rasterize(polygons: Polygons, width: i64, height: i64) -> list[Part]:
    """Return the pixels whose centers lie in any polygon, with equal neighboring columns joined."""
    parts: list[Part] = []
    if not polygons:
        return parts
    outlines = _in_pixels(polygons, width, height)
    growing: dict[tuple[int, int], Part] = {}
    for x in range(width):
        reached: dict[tuple[int, int], Part] = {}
        for span in _column(outlines, float(x) + 0.5, int(height)):
            part = growing.get(span)
            if part is None:
                part = Part(x, span[0], x, span[1])
                parts.append(part)
            part.right += 1
            reached[span] = part
        growing = reached
    return parts


def _column(outlines: list[list[tuple[float, float]]], x: float, height: int) -> list[tuple[int, int]]:
    """Return the runs of rows covered at `x`, from the top, none touching the next."""
    spans: list[tuple[int, int]] = []
    for outline in outlines:
        crossings: list[float] = []
        x0, y0 = outline[-1]
        for x1, y1 in outline:
            if (x0 <= x) != (x1 <= x):
                crossings.append(y0 + (y1 - y0) * (x - x0) / (x1 - x0))
            x0, y0 = x1, y1
        crossings.sort()
        for index in range(0, len(crossings), 2):
            top = max(0, math.ceil(crossings[index] - 0.5 - EDGE))
            bottom = min(height, math.floor(crossings[index + 1] + 0.5 + EDGE))
            if top < bottom:
                spans.append((top, bottom))
    joined: list[tuple[int, int]] = []
    for top, bottom in sorted(spans):
        if joined and top <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(bottom, joined[-1][1]))
        else:
            joined.append((top, bottom))
    return joined
