"""A point or a box that goes along a line, and casting it at the tiles.

A box is cast as its top-left corner, against rectangles that are grown by its size.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._numbers import MISS, floored, length, rounded
from ...components._shapes import Part
from .box import APART, DOWN, LEFT, RIGHT, UP
from .box_parts import NOBODY
from .terrain import (
    LADDER_TOPS,
    ONE_WAYS,
    SOLIDS,
    in_ramp,
    is_ladder_top,
    is_ramp,
    true_normal,
    way_to_floors,
)

MARGIN: Final = 1e-5  # px: more than rounding can move a line, so that no cell on it is missed
NORMALS: Final[list[object]] = [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0), (0.0, 0.0)]  # by way

# Of things that are met at once, the first of these is reported.
A_TILE: Final[i64] = 0
A_PLATFORM: Final[i64] = 1
ANOTHER_BOX: Final[i64] = 2


@final
class RayHit:
    """A ray's contact with one rectangle."""

    def __init__(self, time: float, way: i64, low: float, high: float) -> None:
        self.time: Final = time  # as a share of the segment
        self.way = way  # in which it ran into a face; APART if it began inside
        self.low: Final = low  # the ends of that face
        self.high: Final = high
        self.at_corner = False
        self.grazing = False  # it only brushed a corner
        self.footing = 0.0  # px along which a box touches the face
        self.rank: i64 = A_TILE
        self.entity: i64 = NOBODY
        self.cell: i64 = -1

    def precedes(self, other: "RayHit") -> bool:
        if self.time != other.time:
            return self.time < other.time
        if self.at_corner != other.at_corner:
            return other.at_corner
        if self.footing != other.footing:
            return self.footing > other.footing
        return self.rank < other.rank or (self.rank == other.rank and self.entity < other.entity)


@final
class Ray:
    def __init__(self, grid: Grid, x: float, y: float, dx: float, dy: float) -> None:
        self.grid: Final = grid
        self.x: Final = x
        self.y: Final = y
        self.dx: Final = dx
        self.dy: Final = dy
        self.width = 0.0
        self.height = 0.0
        self.floors: i64 = SOLIDS | ONE_WAYS
        self.reach = 1.0  # the time beyond which nothing matters any more
        self.first: RayHit | None = None
        self.every: list[RayHit] | None = None  # a list asks for all, and not only the first
        self._grazes: dict[float, list[RayHit]] | None = None

    def cast_at_tiles(self) -> None:
        """Visit the cells under the ray column by column, nearest first."""
        grid, dx = self.grid, self.dx
        left, width = float(grid.left), float(grid.tile_width)
        first = _cell(min(self.x, self.x + dx) - MARGIN - left, width, 0, grid.columns)
        last = _cell(max(self.x, self.x + dx) + self.width + MARGIN - left, width, -1, grid.columns - 1)
        for count in range(last - first + 1):
            column = last - count if dx < 0.0 else first + count
            enter, leave = 0.0, 1.0
            if dx != 0.0:
                near = left + float(column) * width - self.x
                one, other = (near - self.width - MARGIN) / dx, (near + width + MARGIN) / dx
                enter, leave = max(min(one, other), 0.0), max(one, other)
            if enter > self.reach:
                return
            self._cast_at_column(column, enter, min(leave, self.reach))

    def _cast_at_column(self, column: i64, enter: float, leave: float) -> None:
        grid, dy, height = self.grid, self.dy, float(self.grid.tile_height)
        one, other = self.y + dy * enter - float(grid.top), self.y + dy * leave - float(grid.top)
        first = _cell(min(one, other) - MARGIN, height, 0, grid.rows)
        last = _cell(max(one, other) + self.height + MARGIN, height, -1, grid.rows - 1)
        for count in range(last - first + 1):
            row = last - count if dy < 0.0 else first + count
            shape = grid.cells[row * grid.columns + column]
            if shape.holds:
                top, end = float(grid.top + row * grid.tile_height), self.y + dy * self.reach
                if top + height < end - MARGIN if dy < 0.0 else top > end + self.height + MARGIN:
                    return
                self._meet_cell(column, row)

    def _meet_cell(self, column: i64, row: i64) -> None:
        grid, down = self.grid, way_to_floors(self.floors)
        cell = row * grid.columns + column
        shape = grid.cells[cell]
        for part in shape.solid:
            self._meet_part(part, column, row, False, False)
        for part in shape.one_way:
            self._meet_part(part, column, row, True, self.width > 0.0 and is_ramp(shape, down))
        if self.floors & LADDER_TOPS and is_ladder_top(grid, column, row, down):
            self._meet_part(Part(0, 0, grid.tile_width, grid.tile_height), column, row, True, False)

    def _meet_part(self, part: Part, column: i64, row: i64, one_way: bool, ramp: bool) -> None:
        grid = self.grid
        x, y = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
        left, top, right, bottom = x + part.left, y + part.top, x + part.right, y + part.bottom
        ray_hit = self.meet(float(left), float(top), float(right), float(bottom), one_way)
        if ray_hit is None or (ray_hit.way == APART and self.width > 0.0):
            return
        if ramp:
            at, _ = self.stop_at(ray_hit)
            soles = top - 1 if ray_hit.way == DOWN else bottom
            if in_ramp(grid, i64(floored(at)), -i64(floored(-at - self.width)), soles, ray_hit.way):
                return
        ray_hit.cell = row * grid.columns + column
        self.take(ray_hit)

    def meet(self, left: float, top: float, right: float, bottom: float, one_way: bool) -> RayHit | None:
        """Return how the ray meets a rectangle, if it does within its reach. `take` makes that count."""
        thin = self.width == 0.0
        left, top = left - self.width, top - self.height
        enter_x, leave_x = _span(self.x, self.dx, left, right, thin)
        enter_y, leave_y = _span(self.y, self.dy, top, bottom, thin)
        enter, leave = max(enter_x, enter_y), min(leave_x, leave_y)
        grazing = enter == leave
        if enter > self.reach or enter > leave or leave < 0.0 or (leave == 0.0 and not grazing):
            return None
        if (enter == 1.0 or grazing) and not thin:
            return None  # a box that only arrives, or brushes past, has met nothing
        if enter < 0.0:
            return None if one_way else RayHit(0.0, APART, 0.0, 0.0)
        if enter_y >= enter_x:
            ray_hit = RayHit(enter + 0.0, DOWN if self.dy > 0.0 else UP, left, right)
            across, size = self.x + self.dx * enter, self.width
        else:
            ray_hit = RayHit(enter + 0.0, RIGHT if self.dx > 0.0 else LEFT, top, bottom)
            across, size = self.y + self.dy * enter, self.height
        if one_way and (grazing or ray_hit.way != way_to_floors(self.floors) or self.floors & ONE_WAYS == 0):
            return None
        ray_hit.grazing, ray_hit.at_corner = grazing, enter_x == enter_y and not one_way
        if not thin:
            ray_hit.footing = min(min(across - ray_hit.low, ray_hit.high - across), size)
        return ray_hit

    def take(self, ray_hit: RayHit) -> None:
        if ray_hit.grazing:
            if self._grazes is None:
                self._grazes = {}
            others = self._grazes.setdefault(ray_hit.time, [])
            others.append(ray_hit)
            # Two corners that touch leave no gap between them.
            if ray_hit.time > 0.0 and self._grazed(ray_hit.time, ray_hit.way >= DOWN):
                pinch = [one for one in others if one.way >= DOWN]
                for one in pinch:
                    one.at_corner = True
                    self._count(one)
        else:
            self._count(ray_hit)

    def _grazed(self, time: float, sideways: bool) -> bool:
        grazes = None if self._grazes is None else self._grazes.get(time)
        return grazes is not None and any((one.way < DOWN) == sideways for one in grazes)

    def _count(self, ray_hit: RayHit) -> None:
        if self.every is not None:
            self.every.append(ray_hit)
        elif self.first is None or ray_hit.precedes(self.first):
            self.first, self.reach = ray_hit, ray_hit.time

    def stop_at(self, ray_hit: RayHit) -> tuple[float, float]:
        """Return where the ray is at a meeting. A box that began on a whole pixel stops on one."""
        x, y = self.x + self.dx * ray_hit.time, self.y + self.dy * ray_hit.time
        if self.width == 0.0 or self.x != floored(self.x) or self.y != floored(self.y):
            return x, y
        if ray_hit.way < DOWN:
            return rounded(x), _whole_within(y, ray_hit)
        return _whole_within(x, ray_hit), rounded(y)

    def hit(self, ray_hit: RayHit) -> tuple[Any, ...]:
        """Return the fields of a `Hit`."""
        x, y = self.stop_at(ray_hit)
        way, time = ray_hit.way, ray_hit.time
        if ray_hit.at_corner and self._grazed(time, True) and not self._grazed(time, False):
            way = RIGHT if self.dx > 0.0 else LEFT  # a seam in a wall: its neighbor covers the other face
        dx, dy = (self.dx * time, self.dy * time) if self.width == 0.0 else (x - self.x, y - self.y)
        rect = x, y, self.width, self.height
        return hit_fields(self.grid, rect, length(dx, dy), way, ray_hit.entity, ray_hit.cell)

    def hits(self) -> list[tuple[Any, ...]]:
        """Return one hit for each box and cell that was met, nearest first."""
        firsts: dict[tuple[int, int], RayHit] = {}
        for ray_hit in self.every or []:
            key = (int(ray_hit.entity), int(ray_hit.cell))
            if key not in firsts or ray_hit.precedes(firsts[key]):
                firsts[key] = ray_hit
        return [self.hit(ray_hit) for ray_hit in sorted(firsts.values(), key=_order)]


def hit_fields(
    grid: Grid, rect: tuple[float, float, float, float], distance: float, way: i64, entity: i64, cell: i64
) -> tuple[Any, ...]:
    """Return the fields of a `Hit`, for a box that has stopped at `rect`: its x, y, width and height."""
    x, y, width, height = rect
    normal = NORMALS[way]
    fields: list[Any] = [x, y, distance, normal, None, None, normal]
    if cell < 0:
        fields[4] = int(entity)
    else:
        fields[5] = grid.cell_of(cell)
        if way != APART and not grid.cells[cell].full:
            fields[6] = true_normal(grid, cell, x, y, x + width, y + height, way)
    return tuple(fields)


def _span(start: float, move: float, low: float, high: float, thin: bool) -> tuple[float, float]:
    """Return the times between which a coordinate is in a range."""
    if move > 0.0:
        return (low - start) / move, (high - start) / move
    if move < 0.0:
        return (high - start) / move, (low - start) / move
    # A ray along a grid line belongs to the pixels right of or below it.
    inside = low < start < high or (thin and start == low)
    return (-math.inf, math.inf) if inside else (MISS, -MISS)


def _whole_within(place: float, ray_hit: RayHit) -> float:
    """Round a box's place along a face, to a pixel at which it still touches that."""
    whole = rounded(place)
    if whole != place and not ray_hit.low < whole < ray_hit.high:
        return whole + math.copysign(1.0, place - whole) if abs(place - whole) > MARGIN else whole
    return whole


def _order(hit: RayHit) -> tuple[float, bool, float, int, int, int]:
    """A key to sort by, which agrees with `precedes`."""
    return hit.time, hit.at_corner, -hit.footing, int(hit.rank), int(hit.entity), int(hit.cell)


def _cell(place: float, size: float, least: i64, most: i64) -> i64:
    return i64(max(float(least), min(floored(place / size), float(most))))
