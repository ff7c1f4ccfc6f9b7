"""Tiles as pymunk shapes, made only where items come."""

import functools
import math

import pymunk

from ..components._grid import Grid
from ..components._outlines import Point
from ..components.tile import Polygons
from .polygons import clipped, contains, convex_pieces, edges

RESTING, MOVING, TILE, ONE_WAY = range(4)  # collision types; the first two are items'
SEAM_DEPTH = 4.0  # px: an item that is in deeper than this is not just brushing a seam
ONE_WAY_DEPTH = 4.5  # px: one that is in deeper came from below or from the side
PATCH = 4  # cells along the side of what is loaded together
NUDGE = 0.01


class Surface(pymunk.Poly):
    """A piece of a tile or a platform. pymunk multiplies two materials, so the item's alone counts."""

    def __init__(self, body: pymunk.Body, points: list[Point], one_way: bool, conveyor: float) -> None:
        super().__init__(body, points)
        self.friction = self.elasticity = 1.0
        self.surface_velocity = (conveyor, 0.0)
        self.collision_type = ONE_WAY if one_way else TILE
        self.one_way = one_way
        self.faces: list[tuple[float, float, bool]] = []  # a tile's: each normal, and whether it is covered

    def is_seam(self, x: float, y: float) -> bool:
        """Whether a push in this direction comes from a face that another tile covers."""
        best, seam = -math.inf, False
        for normal_x, normal_y, covered in self.faces:
            match = normal_x * x + normal_y * y
            if match > best:
                best, seam = match, covered
        return seam


class Ground:
    def __init__(self, grid: Grid, space: pymunk.Space) -> None:
        self.grid = grid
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
                for polygons, one_way in ((tile.solid, False), (tile.one_way, True)):
                    for piece in _pieces(polygons, grid.tile_width, grid.tile_height):
                        points = [(left + x, top + y) for x, y in piece]
                        surface = Surface(self.space.static_body, points, one_way, tile.conveyor)
                        surface.faces = [self._face(a, b) for a, b in edges(points) if a != b]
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
        return contains(_pieces(grid.cells[index].tile.solid, grid.tile_width, grid.tile_height), (x, y))


def _span(middle: float, reach: float, side: int, cells: int) -> range:
    first, last = int((middle - reach) // side), int((middle + reach) // side)
    return range(max(first, 0) // PATCH, min(last, cells - 1) // PATCH + 1)


@functools.lru_cache(maxsize=1024)
def _pieces(polygons: Polygons, width: int, height: int) -> list[list[Point]]:
    outlines = [[(x * width, y * height) for x, y in polygon] for polygon in polygons]
    cut = [clipped(piece, width, height) for outline in outlines for piece in convex_pieces(outline)]
    return [piece for piece in cut if piece]


def skip_seams(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    """Sunk in by a hair, a sliding item would stub itself on the side of the next tile."""
    surface = arbiter.shapes[0]
    seam = isinstance(surface, Surface) and surface.is_seam(*arbiter.normal)
    arbiter.process_collision = not (seam and depth_of(arbiter.contact_point_set) < SEAM_DEPTH)


def hold_from_above(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
    floor, item = arbiter.bodies
    normal = arbiter.normal
    closing = (floor.velocity - item.velocity).dot(normal) * space.current_time_step  # px a step
    near_top = depth_of(arbiter.contact_point_set) < ONE_WAY_DEPTH + max(closing, 0.0)
    arbiter.process_collision = normal.y < -0.5 and near_top and closing > -0.1


def depth_of(contact: pymunk.ContactPointSet) -> float:
    return -min(point.distance for point in contact.points)
