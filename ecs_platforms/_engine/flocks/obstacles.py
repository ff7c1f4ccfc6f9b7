"""The solids that boids fly among: casting circles at them, stopping at them, and getting out of them."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import MISS, entry_time
from ...components._shapes import Part
from ..collision.box import DOWN, FAR, RIGHT, Box, offset, overlaps
from ..collision.space import Space
from ..collision.terrain import SOLIDS, cells_under, solid_parts, sweep
from ..core.neighbor_grid import floor

_HORIZON: Final[i64] = 8  # cells: a clearance is known up to here
_ZONE_SHIFT: Final[i64] = 6  # platforms are listed in zones of 64 px
_MAX_ZONES: Final[i64] = 1024  # one that reaches into more is listed everywhere


@final
class Obstacles:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.grid = space.grid
        self.none = True  # there are no tiles and no platforms
        self.asker: i64 = 0  # the boid that is being moved, which its own attachments do not stop
        self._attached = False  # some platform is an attachment
        self._version: i64 = -1
        self._clearances = bytearray()  # for each cell: 1 + the rings of open cells round it; 0 if not known
        self._zones: dict[int, list[Box]] = {}
        self._everywhere: list[Box] = []

    def prepare(self, reach: float) -> None:
        """Get ready for questions about what lies within `reach` px of a point."""
        if self._version != self.grid.version:
            self._version = self.grid.version
            self._clearances = bytearray(int(self.grid.columns * self.grid.rows))
        self._zones = {}
        self._everywhere = []
        self.none = len(self._clearances) == 0 and len(self.space.platforms.items) == 0
        margin, self._attached = i64(reach) + 2, False
        for box in self.space.platforms.items:
            if box.one_way:
                continue
            self._attached = self._attached or box.collision_group != box.entity
            left, right = (box.x - margin) >> _ZONE_SHIFT, (box.x + box.width + margin) >> _ZONE_SHIFT
            top, bottom = (box.y - margin) >> _ZONE_SHIFT, (box.y + box.height + margin) >> _ZONE_SHIFT
            if (right - left + 1) * (bottom - top + 1) > _MAX_ZONES:
                self._everywhere.append(box)
                continue
            for row in range(top, bottom + 1):
                for column in range(left, right + 1):
                    self._zones.setdefault(_zone_key(column, row), []).append(box)
        if len(self._everywhere) > 0:
            for boxes in self._zones.values():
                boxes += self._everywhere

    def platforms_near(self, x: i64, y: i64) -> list[Box]:
        """One look-up for each boid. The broad phase would sift through all the bodies nearby as well."""
        near = self._everywhere
        if len(self._zones) > 0:
            near = self._zones.get(_zone_key(x >> _ZONE_SHIFT, y >> _ZONE_SHIFT), near)
        return [box for box in near if box.collision_group != self.asker] if self._attached else near

    def clearance(self, x: i64, y: i64) -> i64:
        """Return a distance within which a pixel has no solid tile on either axis."""
        grid = self.grid
        x -= grid.left
        y -= grid.top
        if len(self._clearances) == 0:
            return FAR
        if x < 0 or y < 0 or x >= grid.width or y >= grid.height:
            return max(max(-x, x - grid.width), max(-y, y - grid.height)) - 1
        column, row = x // grid.tile_width, y // grid.tile_height
        known: i64 = self._clearances[row * grid.columns + column]
        if known == 0:
            known = self._open_rings(column, row) + 1
            self._clearances[row * grid.columns + column] = int(known)
        return (known - 2) * min(grid.tile_width, grid.tile_height)

    def _open_rings(self, column: i64, row: i64) -> i64:
        grid = self.grid
        rings = _HORIZON
        for y in range(max(row - _HORIZON, 0), min(row + _HORIZON + 1, grid.rows)):
            for x in range(max(column - _HORIZON, 0), min(column + _HORIZON + 1, grid.columns)):
                if grid.cells[y * grid.columns + x].blocks:
                    rings = min(rings, max(max(x - column, column - x), max(y - row, row - y)))
        return rings

    def cast(self, x: float, y: float, dx: float, dy: float, radius: float, platforms: list[Box]) -> float:
        """Return the share of (dx, dy) that a circle can go, from 0 to 1."""
        free = 1.0
        for box in platforms:
            free = min(free, _meet(x, y, dx, dy, radius, box.x, box.y, box.x + box.width, box.y + box.height))
        grid = self.grid
        left, top = floor(min(x, x + dx) - radius), floor(min(y, y + dy) - radius)
        right, bottom = floor(max(x, x + dx) + radius) + 1, floor(max(y, y + dy) + radius) + 1
        first_column, first_row, end_column, end_row = cells_under(grid, left, top, right, bottom)
        for row in range(first_row, end_row):
            for column in range(first_column, end_column):
                left, top = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
                for part in grid.cells[row * grid.columns + column].solid:
                    x0, y0, x1, y1 = left + part.left, top + part.top, left + part.right, top + part.bottom
                    free = min(free, _meet(x, y, dx, dy, radius, x0, y0, x1, y1))
        return free

    def room(self, left: i64, top: i64, right: i64, bottom: i64, way: i64, limit: i64) -> i64:
        """Return how far a rectangle can go along `way`, up to a limit."""
        limit = sweep(self.grid, left, top, right, bottom, way, limit, SOLIDS)
        for box in self.platforms_near(left, top):
            if way < DOWN and box.y < bottom and top < box.y + box.height:
                gap = box.x - right if way == RIGHT else left - box.x - box.width
            elif way >= DOWN and box.x < right and left < box.x + box.width:
                gap = box.y - bottom if way == DOWN else top - box.y - box.height
            else:
                continue
            if gap >= 0:
                limit = min(limit, gap)
        return limit

    def is_free(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        for box in self.platforms_near(left, top):
            if overlaps(box, left, top, right, bottom):
                return False
        roomy = self.clearance(left, top) >= max(right - left, bottom - top)
        return roomy or len(solid_parts(self.grid, left, top, right, bottom)) == 0

    def way_out(self, left: i64, top: i64, right: i64, bottom: i64) -> tuple[i64, i64]:
        """Return the shortest shift along an axis that frees a rectangle; (0, 0) if there is none."""
        buried = len(solid_parts(self.grid, left, top, right, bottom)) > 0
        limit = 4 * max(self.grid.tile_width, self.grid.tile_height) if buried else FAR
        best_x: i64 = 0
        best_y: i64 = 0
        for way in range(i64(4)):
            # Only what is in the tiles already may go through them.
            most = limit if buried else sweep(self.grid, left, top, right, bottom, way, limit, SOLIDS)
            distance: i64 = 0
            while distance <= most:
                dx, dy = offset(way, distance)
                further = self._depth(left + dx, top + dy, right + dx, bottom + dy, way)
                if further == 0:
                    best_x, best_y, limit = dx, dy, distance - 1
                    break
                distance += further
        return best_x, best_y

    def _depth(self, left: i64, top: i64, right: i64, bottom: i64, way: i64) -> i64:
        """Return how far along `way` a rectangle must go to clear what it overlaps now."""
        parts = solid_parts(self.grid, left, top, right, bottom)
        for box in self.platforms_near(left, top):
            if overlaps(box, left, top, right, bottom):
                parts.append(Part(box.x, box.y, box.x + box.width, box.y + box.height))
        depth: i64 = 0
        for part in parts:
            if way < DOWN:
                depth = max(depth, part.right - left if way == RIGHT else right - part.left)
            else:
                depth = max(depth, part.bottom - top if way == DOWN else bottom - part.top)
        return depth


def _zone_key(column: i64, row: i64) -> int:
    return int(row * 1073741827 + column)  # an odd factor spreads rows over the dict's slots


def _meet(
    x: float, y: float, dx: float, dy: float, radius: float, x0: i64, y0: i64, x1: i64, y1: i64
) -> float:
    """Return when a moving circle first touches a rectangle, or MISS."""
    left, top, right, bottom = float(x0), float(y0), float(x1), float(y1)
    time = entry_time(x, y, dx, dy, left - radius, top - radius, right + radius, bottom + radius)
    if time > 1.0:
        return MISS
    at_x, at_y = x + dx * time, y + dy * time
    corner_x, corner_y = max(left, min(at_x, right)), max(top, min(at_y, bottom))
    to_x, to_y = corner_x - x, corner_y - y
    toward = to_x * dx + to_y * dy
    spare = to_x * to_x + to_y * to_y - radius * radius
    if time == 0.0 and spare <= 0.0:
        return 0.0 if toward > 0.0 else MISS  # it touches already, and may still leave
    if corner_x == at_x or corner_y == at_y:
        return time
    speed = dx * dx + dy * dy
    square = toward * toward - speed * spare
    return (toward - math.sqrt(square)) / speed if square > 0.0 and toward > 0.0 else MISS
