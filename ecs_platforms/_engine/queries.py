"""Questions about places. They read components as they stand, and change nothing."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components._grid import Grid
from ..components.motion import AABB, Position
from .box import Box
from .geometry import MISS, entry_time
from .roster import Record, Roster, Watcher
from .space import Space

SKIN: Final = 1e-7  # px: a ray along a grid line belongs to the pixels right of or below it


@final
class Area(Record):
    def __init__(self, entity: i64, position: Position, size: AABB) -> None:
        self.entity = entity
        self.position = position
        self.size = size


@final
class Areas(Watcher):
    """Every entity that has a box. It joins a world at the first query."""

    def __init__(self) -> None:
        self.areas: Roster[Area] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Position in components and AABB in components:
            self.areas.put(Area(entity, components[Position], components[AABB]))
        else:
            self.areas.drop(entity)

    def unbind(self, entity: int) -> None:
        self.areas.drop(entity)

    def overlapping(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        found: list[int] = []
        for area in self.areas.items:
            x, y = area.position.x, area.position.y
            if x < right and left < x + area.size.width and y < bottom and top < y + area.size.height:
                found.append(int(area.entity))
        return found


@final
class Ray:
    """A segment, and the first thing that it has been found to hit."""

    def __init__(self, x: float, y: float, dx: float, dy: float) -> None:
        self.x = x + SKIN if dx == 0.0 else x
        self.y = y + SKIN if dy == 0.0 else y
        self.dx = dx
        self.dy = dy
        self.time = MISS  # as a share of the segment
        self.normal_x = 0.0
        self.normal_y = 0.0
        self.entity: int | None = None
        self.cell: tuple[int, int] | None = None

    def cast_at_boxes(self, space: Space, mask: i64, ignored: set[int]) -> None:
        for box in space.platforms.items + space.bodies.items:
            x, y = box.position.x, box.position.y
            right, bottom = x + box.size.width, y + box.size.height
            time = entry_time(self.x, self.y, self.dx, self.dy, x, y, right, bottom)
            if time > 1.0 or time >= self.time or (x < self.x < right and y < self.y < bottom):
                continue
            if int(box.entity) not in ignored and _layer(box) & mask != 0:
                one_way = not box.is_body and bool(box.kinematic.one_way)
                if self._meet(x, y, right, bottom, one_way):
                    self.entity, self.cell = int(box.entity), None

    def cast_at_tiles(self, grid: Grid) -> None:
        """Visit the cells under the ray column by column, nearest first."""
        left, width = float(grid.left), float(grid.tile_width)
        first = _clamped((self.x - left) / width, grid.columns)
        last = _clamped((self.x + self.dx - left) / width, grid.columns)
        step: i64 = 1 if last >= first else -1
        column = first
        while grid.columns > 0 and grid.rows > 0 and column != last + step and self.cell is None:
            enter, leave = 0.0, 1.0
            if self.dx != 0.0:
                enter = (left + float(column) * width - self.x) / self.dx
                leave = enter + width / self.dx
            self._cast_at_column(grid, column, max(0.0, min(enter, 1.0)), max(0.0, min(leave, 1.0)))
            column += step

    def _cast_at_column(self, grid: Grid, column: i64, enter: float, leave: float) -> None:
        one, other = self.y + self.dy * enter - float(grid.top), self.y + self.dy * leave - float(grid.top)
        first = _clamped((min(one, other) - SKIN) / float(grid.tile_height), grid.rows)
        last = _clamped((max(one, other) + SKIN) / float(grid.tile_height), grid.rows)
        x = grid.left + column * grid.tile_width
        for row in range(first, last + 1):
            shape = grid.cells[row * grid.columns + column]
            y = grid.top + row * grid.tile_height
            if shape.holds:
                for one_way in (False, True):
                    for part in shape.one_way if one_way else shape.solid:
                        left, top = float(x + part.left), float(y + part.top)
                        if self._meet(left, top, float(x + part.right), float(y + part.bottom), one_way):
                            self.cell = (int(column + grid.first_column), int(row + grid.first_row))

    def _meet(self, left: float, top: float, right: float, bottom: float, one_way: bool) -> bool:
        time = entry_time(self.x, self.y, self.dx, self.dy, left, top, right, bottom)
        if time > 1.0 or time >= self.time:
            return False
        face_y = top if self.dy > 0.0 else bottom
        vertical = self.dy != 0.0 and (face_y - self.y) / self.dy == time
        if one_way and not (vertical and self.dy > 0.0):
            return False
        inside = left < self.x < right and top < self.y < bottom
        self.time = time
        self.normal_x = 0.0 if vertical or inside else -math.copysign(1.0, self.dx)
        self.normal_y = -math.copysign(1.0, self.dy) if vertical else 0.0
        return True


def _clamped(cells: float, count: i64) -> i64:
    return i64(max(0.0, min(cells, float(count - 1))))


def _layer(box: Box) -> i64:
    return _checks.bits("layer", box.body.layer if box.is_body else box.kinematic.layer)
