"""Where an agent fits and which steps it may take, read straight from the map."""

import math
from typing import Final

from mypy_extensions import i64

from ...components._grid import Grid

ROUNDING: Final = 1e-9  # px: ramps that meet on paper meet here too


def fits(grid: Grid, x: i64, y: i64, size: i64) -> bool:
    """Say whether a square of cells, counted from the map's top-left, is all walkable."""
    if x < 0 or y < 0 or x + size > grid.columns or y + size > grid.rows:
        return False
    for row in range(y, y + size):
        for column in range(x, x + size):
            if not grid.cells[row * grid.columns + column].walkable:
                return False
    return True


def climbs(grid: Grid, x: i64, y: i64, dx: i64, dy: i64, size: i64, max_climb: float) -> bool:
    """Say whether every cell of an agent can manage the change of height in one step."""
    if max_climb == math.inf:
        return True
    for row in range(y, y + size):
        for column in range(x, x + size):
            if _ledge(grid, row * grid.columns + column, dx, dy) > max_climb + ROUNDING:
                return False
    return True


def _ledge(grid: Grid, index: i64, dx: i64, dy: i64) -> float:
    """Return the spread of heights where a step leaves a cell. Four cells meet at a corner."""
    x, y = float(dx) * 0.5, float(dy) * 0.5
    here = grid.cells[index].height_at(x, y)
    there = grid.cells[index + dy * grid.columns + dx].height_at(-x, -y)
    if dx == 0 or dy == 0:
        return abs(here - there)
    beside = grid.cells[index + dx].height_at(-x, y)
    below = grid.cells[index + dy * grid.columns].height_at(x, -y)
    return max(max(here, there), max(beside, below)) - min(min(here, there), min(beside, below))


def can_step(grid: Grid, a: i64, b: i64, size: i64, max_climb: float) -> bool:
    """Say whether an agent may step from cell `a`, free or not, to its neighbor `b`."""
    if a < 0 or b < 0:
        return False
    x, y = a % grid.columns, a // grid.columns
    dx, dy = b % grid.columns - x, b // grid.columns - y
    if dx * dx > 1 or dy * dy > 1 or not fits(grid, x + dx, y + dy, size):
        return False
    if a == b:
        return True
    if x + size > grid.columns or y + size > grid.rows:
        return False
    if dx != 0 and dy != 0 and not (fits(grid, x + dx, y, size) and fits(grid, x, y + dy, size)):
        return False
    return climbs(grid, x, y, dx, dy, size, max_climb)
