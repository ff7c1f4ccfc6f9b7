"""Sweeps and probes against the tile map. Rectangles are half-open, in world pixels.

A sweep passes over whatever the rectangle already overlaps.
"""

from typing import Final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Part
from .box import DOWN, RIGHT

# What stops a downward sweep.
SOLIDS: Final[i64] = 1
ONE_WAYS: Final[i64] = 2
BURIED: Final[i64] = 4  # one-way slopes too where a higher part of them is in the way
LADDER_TOPS: Final[i64] = 8


def sweep(grid: Grid, left: i64, top: i64, right: i64, bottom: i64, way: i64, limit: i64, floors: i64) -> i64:
    """Return how far a rectangle can go along `way`, up to `limit`."""
    left, right, top, bottom = left - grid.left, right - grid.left, top - grid.top, bottom - grid.top
    # Lines of cells lie across the way: columns for a sideways one, and else rows.
    if way < DOWN:
        edge, size, lines = (right if way == RIGHT else left), grid.tile_width, grid.columns
        low, high, cell_size, cells = top, bottom, grid.tile_height, grid.rows
    else:
        edge, size, lines = (bottom if way == DOWN else top), grid.tile_height, grid.rows
        low, high, cell_size, cells = left, right, grid.tile_width, grid.columns
    backward = way & 1 != 0
    if backward and edge <= 0:
        return limit
    line = min((edge - 1) // size, lines - 1) if backward else first_cell(edge, size)
    first = first_cell(low, cell_size)
    while 0 <= line < lines and (edge - (line + 1) * size if backward else line * size - edge) < limit:
        cell = first
        while cell * cell_size < high and cell < cells:
            column = line if way < DOWN else cell
            row = cell if way < DOWN else line
            shape = grid.cells[row * grid.columns + column]
            if shape.holds:
                x, y = column * grid.tile_width, row * grid.tile_height
                if way != DOWN or floors & SOLIDS:
                    limit = _nearest(shape.solid, left - x, top - y, right - x, bottom - y, way, limit)
                if way == DOWN and (shape.ladder or not shape.full):
                    limit = _soft_floor(grid, column, row, left, right, bottom, limit, floors)
            cell += 1
        line += i64(-1) if backward else i64(1)
    return limit


def _nearest(parts: list[Part], left: i64, top: i64, right: i64, bottom: i64, way: i64, limit: i64) -> i64:
    """Return how far a rectangle can go before it meets one of these, up to `limit`."""
    for part in parts:
        if way < DOWN:
            in_line = part.top < bottom and top < part.bottom
            distance = part.left - right if way == RIGHT else left - part.right
        else:
            in_line = part.left < right and left < part.right
            distance = part.top - bottom if way == DOWN else top - part.bottom
        if in_line and 0 <= distance < limit:
            limit = distance
    return limit


def _soft_floor(
    grid: Grid, column: i64, row: i64, left: i64, right: i64, feet: i64, limit: i64, floors: i64
) -> i64:
    """Return how far feet can fall before a cell holds them as a ladder's top or a one-way floor."""
    shape = grid.cells[row * grid.columns + column]
    x, y = column * grid.tile_width, row * grid.tile_height
    if shape.ladder and floors & LADDER_TOPS and y >= feet and not _is_ladder(grid, column, row - 1):
        limit = min(limit, y - feet)
    if floors & ONE_WAYS and not shape.full:
        drop = _nearest(shape.one_way, left - x, feet - y, right - x, feet - y, DOWN, limit)
        steep = drop < limit and shape.sloped and floors & BURIED == 0
        if not (steep and _in_one_way_slope(grid, left, right, feet + drop - 1)):
            return drop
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
    first_column, first_row, end_column, end_row = cells_under(grid, left, top, right, bottom)
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            x, y = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
            for part in grid.cells[row * grid.columns + column].solid:
                across = x + part.left < right and left < x + part.right
                if across and y + part.top < bottom and top < y + part.bottom:
                    found.append(Part(x + part.left, y + part.top, x + part.right, y + part.bottom))
    return found


def cells_under(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> tuple[i64, i64, i64, i64]:
    """Return the half-open range of the map's columns and rows that a rectangle overlaps."""
    return (
        first_cell(left - grid.left, grid.tile_width),
        first_cell(top - grid.top, grid.tile_height),
        min((right - 1 - grid.left) // grid.tile_width + 1, grid.columns),
        min((bottom - 1 - grid.top) // grid.tile_height + 1, grid.rows),
    )


def first_cell(pixel: i64, size: i64) -> i64:
    """Return the first cell of the map at or after a pixel."""
    return max(pixel, 0) // size
