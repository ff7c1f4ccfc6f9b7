"""Tiles as pymunk shapes, made only where items come, and cutting outlines into convex pieces.

pymunk's own `convex_decomposition` can abort the process on an outline that it dislikes.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import pymunk

from ...._clipping import clip
from ....components._grid import Grid
from ....components.items import Point, area, turn
from ....components.tile import Polygons
from .surfaces import Corner, Surface

FLAT = 1e-9

PATCH = 4  # cells along the side of what is loaded together
NUDGE = 0.01  # px outside a face, where the tile that covers it would be
AROUND = (-NUDGE, NUDGE)


class Ground:
    def __init__(self, grid: Grid, space: pymunk.Space, top_down: bool) -> None:
        self.grid = grid
        self.top_down = top_down
        self.space = space
        self._version = grid.version
        self._patches: dict[tuple[int, int], list[Surface]] = {}

    def cover(self, x: float, y: float, reach: float) -> None:
        """Load all tiles within `reach` of a point."""
        grid = self.grid
        for row in _span(y - int(grid.top), reach, grid.tile_height, grid.rows):
            for column in _span(x - int(grid.left), reach, grid.tile_width, grid.columns):
                if (column, row) not in self._patches:
                    self._load(column, row)

    def refresh(self) -> None:
        """Reload the patches in which a cell, or its neighbor, has changed."""
        grid = self.grid
        if self._version == grid.version:
            return
        changes = grid.changes_since(self._version)
        self._version = grid.version
        stale = set(self._patches) if changes is None else set()
        for index in changes or ():
            row, column = divmod(index, grid.columns)
            stale.update(((column + i) // PATCH, (row + j) // PATCH) for i in (-1, 1) for j in (-1, 1))
        for patch in sorted(stale & self._patches.keys()):
            self.space.remove(*self._patches[patch])
            self._load(*patch)

    def _load(self, patch_column: int, patch_row: int) -> None:
        grid = self.grid
        surfaces = self._patches[patch_column, patch_row] = []
        for row in range(patch_row * PATCH, min((patch_row + 1) * PATCH, grid.rows)):
            for column in range(patch_column * PATCH, min((patch_column + 1) * PATCH, grid.columns)):
                tile = grid.cells[row * grid.columns + column].tile
                left, top = int(grid.left + column * grid.tile_width), int(grid.top + row * grid.tile_height)
                belt = 0.0 if self.top_down else tile.conveyor
                for polygons, one_way in ((tile.solid, False), (() if self.top_down else tile.one_way, True)):
                    for piece in _pieces(polygons, grid.tile_width, grid.tile_height):
                        points = [(left + x, top + y) for x, y in piece]
                        surface = Surface(self.space.static_body, points, one_way, belt)
                        surface.faces = [self._face(a, b) for a, b in _edges(points) if a != b]
                        surface.find_corners = partial(_corners, grid, points, self.top_down)
                        surfaces.append(surface)
        self.space.add(*surfaces)

    def _face(self, a: Point, b: Point) -> tuple[float, float, bool]:
        across, down, length = b[0] - a[0], b[1] - a[1], math.dist(a, b)
        x, y = down / length, -across / length
        covered = all(
            self._is_solid(a[0] + across * share + x * NUDGE, a[1] + down * share + y * NUDGE)
            for share in (0.02, 0.5, 0.98)
        )
        return x, y, covered

    def _is_solid(self, x: float, y: float) -> bool:
        grid = self.grid
        (column, x), (row, y) = divmod(x, int(grid.tile_width)), divmod(y, int(grid.tile_height))
        index = grid.index_of(int(column), int(row))
        if index < 0:
            return False
        return _contains(_pieces(grid.cells[index].tile.solid, grid.tile_width, grid.tile_height), (x, y))


def _edges(polygon: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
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
    return all(turn(a, b, point) >= -FLAT for a, b in _edges(piece))


def _merge_two(pieces: list[list[Point]]) -> bool:
    owners: dict[tuple[Point, Point], list[Point]] = {}
    for piece in pieces:
        for a, b in _edges(piece):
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


def _contains(pieces: list[list[Point]], point: Point) -> bool:
    return any(_in_convex(piece, point) for piece in pieces)


def thickness(piece: list[Point]) -> float:
    """Return the least width of a convex piece."""
    return min(max(turn(a, b, point) for point in piece) / math.dist(a, b) for a, b in _edges(piece))


def core(piece: list[Point]) -> tuple[Point, float]:
    """Return the middle of a convex piece, and the radius of the widest circle round that."""
    middle = sum(x for x, _ in piece) / len(piece), sum(y for _, y in piece) / len(piece)
    return middle, min(turn(a, b, middle) / math.dist(a, b) for a, b in _edges(piece))


def clipped(polygon: Sequence[Point], width: float, height: float) -> list[Point]:
    """Return the part of a convex polygon inside a cell."""
    points = list(polygon)
    for side in _edges([(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]):
        points = list(dict.fromkeys(clip(points, partial(turn, *side), partial(_crossing, *side))))
    return points if area(points) > FLAT else []


def _crossing(start: Point, end: Point, a: Point, b: Point) -> Point:
    before, after = turn(start, end, a), turn(start, end, b)
    if after == 0:  # rounding would put a second corner a hair from this one
        return b
    share = before / (before - after)
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def _corners(grid: Grid, points: list[Point], top_down: bool) -> list[Corner]:
    corners = [Corner(point, [], []) for point in points]
    width, height = int(grid.tile_width), int(grid.tile_height)
    for (x, y), solid, one_way in corners:
        for column, row in {(int((x + i) // width), int((y + j) // height)) for i in AROUND for j in AROUND}:
            if (index := grid.index_of(column, row)) >= 0:
                tile, point = grid.cells[index].tile, (x - column * width, y - row * height)
                solid += _leaving(point, _pieces(tile.solid, width, height))
                one_way += [] if top_down else _leaving(point, _pieces(tile.one_way, width, height))
    return corners


def _leaving(point: Point, pieces: list[list[Point]]) -> Iterator[Point]:
    """Yield the directions of the edges that begin at a point, or pass through it."""
    for piece in pieces:
        for a, b in _edges(piece):
            in_line = abs(turn(a, b, point)) < 1e-6
            if in_line and max(math.dist(a, point), math.dist(b, point)) < math.dist(a, b) + 1e-6:
                for end in a, b:
                    if (distance := math.dist(point, end)) > 1e-6:
                        yield (end[0] - point[0]) / distance, (end[1] - point[1]) / distance


def _span(middle: float, reach: float, side: int, cells: int) -> range:
    first, last = int((middle - reach) // side), int((middle + reach) // side)
    return range(max(first, 0) // PATCH, min(last, cells - 1) // PATCH + 1)


@lru_cache(maxsize=1024)
def _pieces(polygons: Polygons, width: int, height: int) -> list[list[Point]]:
    outlines = [[(x * width, y * height) for x, y in polygon] for polygon in polygons]
    cut = [clipped(piece, width, height) for outline in outlines for piece in convex_pieces(outline)]
    return [piece for piece in cut if piece]
