"""Sweeps and probes against the tile map. Rectangles are half-open, in world pixels.

A sweep passes over whatever the rectangle already overlaps.
"""

from typing import Final

from mypy_extensions import i64

from ..components._grid import Grid
from ..components._shapes import Part
from .box import DOWN, LEFT, RIGHT

# What stops a downward sweep.
SOLIDS: Final[i64] = 1
ONE_WAYS: Final[i64] = 2
BURIED: Final[i64] = 4  # one-way slopes too where a higher part of them is in the way
LADDER_TOPS: Final[i64] = 8


def sweep(grid: Grid, left: i64, top: i64, right: i64, bottom: i64, way: i64, limit: i64, floors: i64) -> i64:
    """Return how far a rectangle can go along `way`, up to `limit`."""
    left -= grid.left
    right -= grid.left
    top -= grid.top
    bottom -= grid.top
    if way == DOWN:
        return _down(grid, left, right, bottom, limit, floors)
    if way == RIGHT:
        return _right(grid, top, bottom, right, limit)
    if way == LEFT:
        return _left(grid, top, bottom, left, limit)
    return _up(grid, left, right, top, limit)


def _right(grid: Grid, top: i64, bottom: i64, edge: i64, limit: i64) -> i64:
    if bottom <= 0 or top >= grid.height:
        return limit
    column = first_cell(edge, grid.tile_width)
    x = column * grid.tile_width
    while x < edge + limit and column < grid.columns:
        row = first_cell(top, grid.tile_height)
        y = row * grid.tile_height
        while y < bottom and row < grid.rows:
            shape = grid.cells[row * grid.columns + column]
            if shape.blocks:
                for part in shape.solid:
                    if y + part.top < bottom and top < y + part.bottom and x + part.left >= edge:
                        limit = min(limit, x + part.left - edge)
            row += 1
            y += grid.tile_height
        column += 1
        x += grid.tile_width
    return limit


def _left(grid: Grid, top: i64, bottom: i64, edge: i64, limit: i64) -> i64:
    if bottom <= 0 or top >= grid.height or edge <= 0:
        return limit
    column = first_cell(min(edge, grid.width) - 1, grid.tile_width)
    x = column * grid.tile_width
    while x + grid.tile_width > edge - limit and 0 <= column < grid.columns:
        row = first_cell(top, grid.tile_height)
        y = row * grid.tile_height
        while y < bottom and row < grid.rows:
            shape = grid.cells[row * grid.columns + column]
            if shape.blocks:
                for part in shape.solid:
                    if y + part.top < bottom and top < y + part.bottom and x + part.right <= edge:
                        limit = min(limit, edge - x - part.right)
            row += 1
            y += grid.tile_height
        column -= 1
        x -= grid.tile_width
    return limit


def _up(grid: Grid, left: i64, right: i64, edge: i64, limit: i64) -> i64:
    if right <= 0 or left >= grid.width or edge <= 0:
        return limit
    row = first_cell(min(edge, grid.height) - 1, grid.tile_height)
    y = row * grid.tile_height
    while y + grid.tile_height > edge - limit and 0 <= row < grid.rows:
        column = first_cell(left, grid.tile_width)
        x = column * grid.tile_width
        while x < right and column < grid.columns:
            shape = grid.cells[row * grid.columns + column]
            if shape.blocks:
                for part in shape.solid:
                    if x + part.left < right and left < x + part.right and y + part.bottom <= edge:
                        limit = min(limit, edge - y - part.bottom)
            column += 1
            x += grid.tile_width
        row -= 1
        y -= grid.tile_height
    return limit


def _down(grid: Grid, left: i64, right: i64, edge: i64, limit: i64, floors: i64) -> i64:
    if right <= 0 or left >= grid.width:
        return limit
    row = first_cell(edge, grid.tile_height)
    y = row * grid.tile_height
    while y < edge + limit and row < grid.rows:
        column = first_cell(left, grid.tile_width)
        x = column * grid.tile_width
        while x < right and column < grid.columns:
            shape = grid.cells[row * grid.columns + column]
            if shape.holds:
                if floors & SOLIDS:
                    limit = _fall(shape.solid, left - x, right - x, edge - y, limit)
                if (
                    shape.ladder
                    and floors & LADDER_TOPS
                    and y >= edge
                    and not _is_ladder(grid, column, row - 1)
                ):
                    limit = min(limit, y - edge)
                if floors & ONE_WAYS and not shape.full:
                    drop = _fall(shape.one_way, left - x, right - x, edge - y, limit)
                    steep = drop < limit and shape.sloped and floors & BURIED == 0
                    if not (steep and _in_one_way_slope(grid, left, right, edge + drop - 1)):
                        limit = drop
            column += 1
            x += grid.tile_width
        row += 1
        y += grid.tile_height
    return limit


def _is_ladder(grid: Grid, column: i64, row: i64) -> bool:
    return row >= 0 and grid.cells[row * grid.columns + column].ladder


def has_ladder(grid: Grid, x: i64, top: i64, bottom: i64) -> bool:
    """Whether a column of pixels crosses a ladder."""
    if not 0 <= x - grid.left < grid.width:
        return False
    row = first_cell(top - grid.top, grid.tile_height)
    while row < grid.rows and grid.top + row * grid.tile_height < bottom:
        if _is_ladder(grid, (x - grid.left) // grid.tile_width, row):
            return True
        row += 1
    return False


def belt_under(grid: Grid, left: i64, right: i64, feet: i64, floors: i64) -> float:
    """Return the conveyor speed of the cell that bears most of a row of feet."""
    speed = 0.0
    most: i64 = 0
    row = (feet - grid.top) // grid.tile_height
    column = first_cell(left - grid.left, grid.tile_width)
    x = grid.left + column * grid.tile_width
    while x < right and column < grid.columns:
        start, end = max(x, left), min(x + grid.tile_width, right)
        if end - start > most and sweep(grid, start, feet, end, feet, DOWN, 1, floors) == 0:
            speed, most = grid.cells[row * grid.columns + column].conveyor, end - start
        column += 1
        x += grid.tile_width
    return speed


def _fall(parts: list[Part], left: i64, right: i64, edge: i64, limit: i64) -> i64:
    for part in parts:
        if part.left < right and left < part.right and part.top >= edge:
            limit = min(limit, part.top - edge)
    return limit


def _in_one_way_slope(grid: Grid, left: i64, right: i64, y: i64) -> bool:
    """Whether a row of pixels cuts a one-way slope, which holds only feet that are clear above it."""
    if y < 0:
        return False
    row = y // grid.tile_height
    y -= row * grid.tile_height
    for column in range(
        first_cell(left, grid.tile_width), first_cell(min(right, grid.width) - 1, grid.tile_width) + 1
    ):
        shape = grid.cells[row * grid.columns + column]
        if shape.sloped:
            x = column * grid.tile_width
            for part in shape.one_way:
                if x + part.left < right and left < x + part.right and part.top <= y < part.bottom:
                    return True
    return False


def solid_parts(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> list[Part]:
    """Return the solid rectangles that overlap one, in world pixels."""
    found: list[Part] = []
    row = first_cell(top - grid.top, grid.tile_height)
    y = grid.top + row * grid.tile_height
    while y < bottom and row < grid.rows:
        column = first_cell(left - grid.left, grid.tile_width)
        x = grid.left + column * grid.tile_width
        while x < right and column < grid.columns:
            for part in grid.cells[row * grid.columns + column].solid:
                if (
                    x + part.left < right
                    and left < x + part.right
                    and y + part.top < bottom
                    and top < y + part.bottom
                ):
                    found.append(Part(x + part.left, y + part.top, x + part.right, y + part.bottom))
            column += 1
            x += grid.tile_width
        row += 1
        y += grid.tile_height
    return found


def first_cell(pixel: i64, size: i64) -> i64:
    """Return the first cell of the map at or after a pixel."""
    return max(pixel, 0) // size
