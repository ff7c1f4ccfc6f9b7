"""Sweeps and probes against the tile map. Rectangles are half-open, in world pixels.

A sweep passes over whatever its rectangle already overlaps. Each box remembers a *free rectangle* of empty
cells around it, which answers most sweeps at once.
"""

from typing import Final

from mypy_extensions import i64

from ...components._grid import NOTHING, WALL, Grid
from ...components._shapes import Part, Shape
from .box import DOWN, LEFT, RIGHT, UP, Box

# What stops a downward sweep.
SOLIDS: Final[i64] = 1
ONE_WAYS: Final[i64] = 2
BURIED: Final[i64] = 4  # one-way slopes too where a higher part of them is in the way
LADDER_TOPS: Final[i64] = 8
OVERHEAD: Final[i64] = 16  # all of those stop an upward sweep instead, for a body that is upside down

REACH: Final[i64] = 5  # cells to each side of a free rectangle; more means fewer searches but dearer ones


def way_to_floors(floors: i64) -> i64:
    return UP if floors & OVERHEAD else DOWN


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
    backward, falling = way & 1 != 0, way == way_to_floors(floors)
    if backward and edge <= 0:
        return limit
    line = min((edge - 1) // size, lines - 1) if backward else _first_cell(edge, size)
    first = _first_cell(low, cell_size)
    while 0 <= line < lines and (edge - (line + 1) * size if backward else line * size - edge) < limit:
        cell = first
        while cell * cell_size < high and cell < cells:
            column = line if way < DOWN else cell
            row = cell if way < DOWN else line
            shape = grid.cells[row * grid.columns + column]
            if shape.holds:
                x, y = column * grid.tile_width, row * grid.tile_height
                if not falling or floors & SOLIDS:
                    limit = _nearest(shape.solid, left - x, top - y, right - x, bottom - y, way, limit)
                if falling and (shape.ladder or not shape.full):
                    limit = _soft_floor(grid, column, row, left, right, edge, limit, floors)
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
    down = way_to_floors(floors)
    if shape.ladder and floors & LADDER_TOPS:
        drop = y - feet if down == DOWN else feet - y - grid.tile_height
        if drop >= 0 and is_ladder_top(grid, column, row, down):
            limit = min(limit, drop)
    if floors & ONE_WAYS and not shape.full:
        drop = _nearest(shape.one_way, left - x, feet - y, right - x, feet - y, down, limit)
        steep = drop < limit and is_ramp(shape, down) and floors & BURIED == 0
        soles = feet + drop - 1 if down == DOWN else feet - drop
        if not (steep and in_ramp(grid, left + grid.left, right + grid.left, soles + grid.top, down)):
            return drop
    return limit


def is_ramp(shape: Shape, down: i64) -> bool:
    return shape.sloped if down == DOWN else shape.sloped_below


def is_ladder_top(grid: Grid, column: i64, row: i64, down: i64) -> bool:
    above = row - 1 if down == DOWN else row + 1
    return _is_ladder(grid, column, row) and not _is_ladder(grid, column, above)


def _is_ladder(grid: Grid, column: i64, row: i64) -> bool:
    return 0 <= row < grid.rows and grid.cells[row * grid.columns + column].ladder


def has_ladder(grid: Grid, x: i64, top: i64, bottom: i64) -> bool:
    """Whether a column of pixels crosses a ladder."""
    if not 0 <= x - grid.left < grid.width:
        return False
    row = _first_cell(top - grid.top, grid.tile_height)
    while row < grid.rows and grid.top + row * grid.tile_height < bottom:
        if _is_ladder(grid, (x - grid.left) // grid.tile_width, row):
            return True
        row += 1
    return False


def cell_beyond(
    grid: Grid, left: i64, top: i64, right: i64, bottom: i64, way: i64, floors: i64, found: list[int] | None
) -> i64:
    """Return the index of the cell that stops most of a rectangle's side, or -1. Add all such to `found`."""
    best: i64 = -1
    most: i64 = 0
    if way < DOWN:
        edge = right if way == RIGHT else left - 1
        first_column, first_row, end_column, end_row = cells_under(grid, edge, top, edge + 1, bottom)
    else:
        edge = bottom if way == DOWN else top - 1
        first_column, first_row, end_column, end_row = cells_under(grid, left, edge, right, edge + 1)
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            x, y = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
            index = row * grid.columns + column
            shape = grid.cells[index]
            if way < DOWN:
                start, end = max(y, top), min(y + grid.tile_height, bottom)
                stops = shape.holds and sweep(grid, left, start, right, end, way, 1, floors) == 0
            else:
                start, end = max(x, left), min(x + grid.tile_width, right)
                stops = shape.holds and sweep(grid, start, top, end, bottom, way, 1, floors) == 0
            if stops and found is not None:
                found.append(int(index))
            if stops and end - start > most:
                best, most = index, end - start
    return best


def true_normal(
    grid: Grid, cell: i64, left: float, top: float, right: float, bottom: float, way: i64
) -> tuple[float, float]:
    """Return the normal of the slope in a cell that a rectangle, or a point, has met going along `way`."""
    shape = grid.cells[cell]
    corner_x, corner_y, _, _ = grid.cell_rect(cell)
    x, y = float(corner_x), float(corner_y)
    sideways, sign = way < DOWN, 1.0 if way & 1 else -1.0
    edge = (right if way == RIGHT else left) - x if sideways else (bottom if way == DOWN else top) - y
    low, high = (top - y, bottom - y) if sideways else (left - x, right - x)
    middle, most = (low + high) / 2.0, -1.0  # of the longest stretch along which they touch
    for part in shape.solid + shape.one_way:
        if sideways:
            face, first, last = part.left if way == RIGHT else part.right, part.top, part.bottom
        else:
            face, first, last = part.top if way == DOWN else part.bottom, part.left, part.right
        start, end = max(low, float(first)), min(high, float(last))
        if abs(float(face) - edge) < 0.5 and end >= start and end - start > most:
            middle, most = (start + end) / 2.0, end - start
    if sideways:
        return shape.true_normal(edge, middle, sign, 0.0)
    return shape.true_normal(middle, edge, 0.0, sign)


def in_ramp(grid: Grid, left: i64, right: i64, y: i64, down: i64) -> bool:
    """Whether a row of pixels cuts a one-way slope, which holds only feet that are clear above it."""
    first_column, first_row, end_column, end_row = cells_under(grid, left, y, right, y + 1)
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            shape = grid.cells[row * grid.columns + column]
            if is_ramp(shape, down):
                x, top = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
                for part in shape.one_way:
                    if x + part.left < right and left < x + part.right and part.top <= y - top < part.bottom:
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
        _first_cell(left - grid.left, grid.tile_width),
        _first_cell(top - grid.top, grid.tile_height),
        min((right - 1 - grid.left) // grid.tile_width + 1, grid.columns),
        min((bottom - 1 - grid.top) // grid.tile_height + 1, grid.rows),
    )


def _first_cell(pixel: i64, size: i64) -> i64:
    """Return the first cell of the map at or after a pixel."""
    return max(pixel, 0) // size


def tile_room(grid: Grid, box: Box, way: i64, limit: i64, floors: i64) -> i64:
    """Return how far a box can go among the tiles, up to `limit`."""
    if in_free_rectangle(box):
        if way == RIGHT:
            free = box.free.right - box.x - box.width
        elif way == LEFT:
            free = box.x - box.free.left
        elif way == DOWN:
            free = box.free.bottom - box.y - box.height
        else:
            free = box.y - box.free.top
        if free >= limit or box.free.walls >> way & 1:
            return min(free, limit)
    return sweep(grid, box.x, box.y, box.x + box.width, box.y + box.height, way, limit, floors)


def in_free_rectangle(box: Box) -> bool:
    return is_free(box, box.x, box.y, box.x + box.width, box.y + box.height)


def is_free(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    """Whether a rectangle is inside a box's free rectangle."""
    across = (left - box.free.left) | (box.free.right - right)
    return across | (top - box.free.top) | (box.free.bottom - bottom) >= 0  # none is negative


def on_floor(box: Box) -> bool:
    """Whether a box's feet are on its free rectangle's floor, and that is solid from end to end."""
    if box.upside_down:
        return box.y == box.free.top and box.free.walls & 1 << UP != 0
    return box.y + box.height == box.free.bottom and box.free.walls & 1 << DOWN != 0


def flush_sides(box: Box) -> i64:
    """Return `1 << way` for each side of a box that lies on its free rectangle's edge."""
    across = i64(box.x + box.width == box.free.right) << RIGHT | i64(box.x == box.free.left) << LEFT
    return across | i64(box.y + box.height == box.free.bottom) << DOWN | i64(box.y == box.free.top) << UP


def is_clear_of_tiles(box: Box, way: i64) -> bool:
    """Whether a box's free rectangle shows that no tile touches one side of it."""
    return in_free_rectangle(box) and flush_sides(box) >> way & 1 == 0


def find_free_rectangle(grid: Grid, box: Box) -> None:
    """Find a box a new free rectangle, unless it shares a cell with something."""
    left, top, right, bottom = _cell_range(grid, box.x, box.y, box.x + box.width, box.y + box.height)
    if _contents(grid, left, top, right, bottom) != NOTHING:
        return
    # Downward first, so that the free rectangle of a body on the ground is never cut off from its floor.
    most = bottom + REACH
    while bottom < most and _contents(grid, left, bottom, right, bottom + 1) == NOTHING:
        bottom += 1
    most = right + REACH
    while right < most and _contents(grid, right, top, right + 1, bottom) == NOTHING:
        right += 1
    most = left - REACH
    while left > most and _contents(grid, left - 1, top, left, bottom) == NOTHING:
        left -= 1
    most = top - REACH
    while top > most and _contents(grid, left, top - 1, right, top) == NOTHING:
        top -= 1

    free = box.free
    free.walls = i64(_contents(grid, right, top, right + 1, bottom) == WALL) << RIGHT
    free.walls |= i64(_contents(grid, left - 1, top, left, bottom) == WALL) << LEFT
    free.walls |= i64(_contents(grid, left, bottom, right, bottom + 1) == WALL) << DOWN
    free.walls |= i64(_contents(grid, left, top - 1, right, top) == WALL) << UP
    free.left, free.right = grid.left + left * grid.tile_width, grid.left + right * grid.tile_width
    free.top, free.bottom = grid.top + top * grid.tile_height, grid.top + bottom * grid.tile_height


def forget_free_rectangle(box: Box) -> None:
    box.free.right = box.free.left


def contents(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> i64:
    """Return what the cells under a rectangle of pixels hold."""
    first_column, first_row, end_column, end_row = _cell_range(grid, left, top, right, bottom)
    return _contents(grid, first_column, first_row, end_column, end_row)


def _cell_range(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> tuple[i64, i64, i64, i64]:
    """Return the half-open range of columns and rows that a rectangle overlaps, on the map or off it."""
    first_column, first_row = (left - grid.left) // grid.tile_width, (top - grid.top) // grid.tile_height
    last_column = (right - 1 - grid.left) // grid.tile_width
    return first_column, first_row, last_column + 1, (bottom - 1 - grid.top) // grid.tile_height + 1


def _contents(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> i64:
    found: i64 = 0
    if left < 0 or top < 0 or right > grid.columns or bottom > grid.rows:
        found = NOTHING
    fills, left, right = grid.fills, max(left, i64(0)), min(right, grid.columns)
    for row in range(max(top, i64(0)), min(bottom, grid.rows)):
        for index in range(row * grid.columns + left, row * grid.columns + right):
            found |= i64(fills[index])
    return found
