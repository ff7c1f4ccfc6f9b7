"""A ray, and casting it at the tiles."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Part
from ..core.geometry import MISS, entry_time

SKIN: Final = 1e-7  # px: a ray along a grid line belongs to the pixels right of or below it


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
            if shape.holds and self._meet_parts(shape.solid, x, y, False) | self._meet_parts(
                shape.one_way, x, y, True
            ):
                self.cell = (int(column + grid.first_column), int(row + grid.first_row))

    def _meet_parts(self, parts: list[Part], x: i64, y: i64, one_way: bool) -> bool:
        met = False
        for part in parts:
            left, top = float(x + part.left), float(y + part.top)
            met = self.meet(left, top, float(x + part.right), float(y + part.bottom), one_way, False) or met
        return met

    def meet(
        self, left: float, top: float, right: float, bottom: float, one_way: bool, wins_ties: bool
    ) -> bool:
        """Stop at a rectangle if that is the nearest thing so far."""
        time = entry_time(self.x, self.y, self.dx, self.dy, left, top, right, bottom)
        if time > 1.0 or time > self.time or (time == self.time and not wins_ties):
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
