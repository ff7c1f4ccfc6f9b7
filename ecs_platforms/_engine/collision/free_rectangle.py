"""Each box remembers a rectangle of empty cells around it, which answers most of its tile sweeps."""

from typing import Final

from mypy_extensions import i64

from ...components._grid import Grid
from .box import DOWN, LEFT, RIGHT, UP, Box
from .terrain import sweep

REACH: Final[i64] = 5  # cells; more means fewer surveys but dearer ones

# What a block of cells holds.
NOTHING: Final[i64] = 1
WALL: Final[i64] = 2
MIXED: Final[i64] = 3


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
    return holds(box, box.x, box.y, box.x + box.width, box.y + box.height)


def holds(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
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


def survey(grid: Grid, box: Box) -> None:
    """Find a box a new free rectangle, unless it shares a cell with something."""
    left = (box.x - grid.left) // grid.tile_width
    top = (box.y - grid.top) // grid.tile_height
    right = (box.x + box.width - 1 - grid.left) // grid.tile_width + 1
    bottom = (box.y + box.height - 1 - grid.top) // grid.tile_height + 1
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

    box.free.walls = 0
    if _contents(grid, right, top, right + 1, bottom) == WALL:
        box.free.walls |= 1 << RIGHT
    if _contents(grid, left - 1, top, left, bottom) == WALL:
        box.free.walls |= 1 << LEFT
    if _contents(grid, left, bottom, right, bottom + 1) == WALL:
        box.free.walls |= 1 << DOWN
    if _contents(grid, left, top - 1, right, top) == WALL:
        box.free.walls |= 1 << UP
    box.free.left = grid.left + left * grid.tile_width
    box.free.right = grid.left + right * grid.tile_width
    box.free.top = grid.top + top * grid.tile_height
    box.free.bottom = grid.top + bottom * grid.tile_height


def forget_free_rectangle(box: Box) -> None:
    box.free.right = box.free.left


def contents(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> i64:
    """Return what the cells under a rectangle of pixels hold."""
    first_column, first_row = (left - grid.left) // grid.tile_width, (top - grid.top) // grid.tile_height
    end_column, end_row = (
        (right - 1 - grid.left) // grid.tile_width,
        (bottom - 1 - grid.top) // grid.tile_height,
    )
    return _contents(grid, first_column, first_row, end_column + 1, end_row + 1)


def _contents(grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> i64:
    found: i64 = 0
    if left < 0 or top < 0 or right > grid.columns or bottom > grid.rows:
        found = NOTHING
    for row in range(max(top, i64(0)), min(bottom, grid.rows)):
        for column in range(max(left, i64(0)), min(right, grid.columns)):
            shape = grid.cells[row * grid.columns + column]
            if shape.full:
                found |= WALL
            elif shape.holds:
                return MIXED
            else:
                found |= NOTHING
    return found
