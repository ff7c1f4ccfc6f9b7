"""Straight legs at any angle, wherever a walker's box has a clear line."""

import math
from typing import Any, Final

from mypy_extensions import i64

from ...components._grid import Grid
from .placed import Walker

# Px that a box keeps from walls. A leg is checked again with less, so that rounding cannot cut it.
PLANNED_MARGIN: Final = 0.5
KEPT_MARGIN: Final = 0.25
BODY_STRAY: Final = 2.5  # px that a body's move may be off its line


def center_of(grid: Grid, size: float, cell: Any) -> tuple[float, float]:
    half = size / 2.0
    return (float(cell[0]) + half) * float(grid.tile_width), (float(cell[1]) + half) * float(grid.tile_height)


def straightened(grid: Grid, walker: Walker, size: float, cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return the cells of a route at which it must turn, and its ends."""
    corners = [cells[0]]
    last: i64 = len(cells) - 1
    at: i64 = 0
    while at < last:
        x, y = center_of(grid, size, cells[at])
        # Gallop on and then halve, so that a long leg takes few looks.
        stride: i64 = 1
        growing = True
        at += 1
        while stride > 0 and at < last:
            further = min(at + stride, last)
            if is_clear(grid, walker, size, x, y, cells[further], True):
                at = further
            else:
                growing = False
            stride = stride * 2 if growing else stride >> 1
        corners.append(cells[at])
    return tuple(corners)


def is_clear(grid: Grid, walker: Walker, size: float, x: float, y: float, cell: Any, planning: bool) -> bool:
    """Whether a walker can go straight from a point to a cell, on ground that is all like that cell's."""
    end = grid.index_of(cell[0], cell[1])
    if end < 0:
        return False
    ground, level = grid.cells[end], walker.walk.max_climb != math.inf
    width, height = float(grid.tile_width), float(grid.tile_height)
    margin = (PLANNED_MARGIN if planning else KEPT_MARGIN) + (0.0 if walker.box is None else BODY_STRAY)
    reach_x = max(walker.half_width(), (size - 1.0) * width / 2.0) + margin
    reach_y = max(walker.half_height(), (size - 1.0) * height / 2.0) + margin
    to_x, to_y = center_of(grid, size, cell)
    dx, dy = to_x - x, to_y - y
    first_row: i64 = math.floor((min(y, to_y) - reach_y) / height)
    for row in range(first_row, i64(math.ceil((max(y, to_y) + reach_y) / height))):
        enter, leave = 0.0, 1.0  # the share of the leg for which the box is in this row
        if dy != 0.0:
            above, below = (
                (float(row) * height - reach_y - y) / dy,
                (float(row + 1) * height + reach_y - y) / dy,
            )
            enter, leave = max(min(above, below), 0.0), min(max(above, below), 1.0)
        first_column: i64 = math.floor((x + min(dx * enter, dx * leave) - reach_x) / width)
        for column in range(
            first_column, i64(math.ceil((x + max(dx * enter, dx * leave) + reach_x) / width))
        ):
            index = grid.index_of(column, row)
            if index < 0:
                return False
            shape = grid.cells[index]
            if not shape.walkable or (planning and shape.cost != ground.cost):
                return False
            if level and (shape.height != ground.height or shape.ramp_x != 0.0 or shape.ramp_y != 0.0):
                return False
    return True
