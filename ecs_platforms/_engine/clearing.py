"""Each box remembers a rectangle of empty cells around it, which answers most of its tile sweeps."""

from typing import Final

from mypy_extensions import i64

from ..components._grid import Grid
from .box import DOWN, LEFT, RIGHT, UP, Box
from .terrain import sweep

REACH: Final[i64] = 5  # cells; more means fewer surveys but dearer ones

# What a block of cells holds.
NOTHING: Final[i64] = 1
WALL: Final[i64] = 2
MIXED: Final[i64] = 3


def tile_room(grid: Grid, box: Box, way: i64, limit: i64, floors: i64) -> i64:
    """Return how far a box can go among the tiles, up to `limit`."""
    if in_clearing(box):
        if way == RIGHT:
            free = box.clear_right - box.x - box.width
        elif way == LEFT:
            free = box.x - box.clear_left
        elif way == DOWN:
            free = box.clear_bottom - box.y - box.height
        else:
            free = box.y - box.clear_top
        if free >= limit or box.walls >> way & 1:
            return min(free, limit)
    return sweep(grid, box.x, box.y, box.x + box.width, box.y + box.height, way, limit, floors)


def in_clearing(box: Box) -> bool:
    return holds(box, box.x, box.y, box.x + box.width, box.y + box.height)


def holds(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    """Whether a rectangle is inside a box's clearing."""
    across = (left - box.clear_left) | (box.clear_right - right)
    return across | (top - box.clear_top) | (box.clear_bottom - bottom) >= 0  # none is negative


def on_floor(box: Box) -> bool:
    """Whether a box's feet are on its clearing's floor, and that is solid from end to end."""
    return box.y + box.height == box.clear_bottom and box.walls & 1 << DOWN != 0


def flush_sides(box: Box) -> i64:
    """Return `1 << way` for each side of a box that lies on its clearing's edge."""
    across = i64(box.x + box.width == box.clear_right) << RIGHT | i64(box.x == box.clear_left) << LEFT
    return across | i64(box.y + box.height == box.clear_bottom) << DOWN | i64(box.y == box.clear_top) << UP


def survey(grid: Grid, box: Box) -> None:
    """Find a box a new clearing, unless it shares a cell with something."""
    left = (box.x - grid.left) // grid.tile_width
    top = (box.y - grid.top) // grid.tile_height
    right = (box.x + box.width - 1 - grid.left) // grid.tile_width + 1
    bottom = (box.y + box.height - 1 - grid.top) // grid.tile_height + 1
    if _contents(grid, left, top, right, bottom) != NOTHING:
        return
    # Downward first, so that the clearing of a body on the ground is never cut off from its floor.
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

    box.walls = 0
    if _contents(grid, right, top, right + 1, bottom) == WALL:
        box.walls |= 1 << RIGHT
    if _contents(grid, left - 1, top, left, bottom) == WALL:
        box.walls |= 1 << LEFT
    if _contents(grid, left, bottom, right, bottom + 1) == WALL:
        box.walls |= 1 << DOWN
    if _contents(grid, left, top - 1, right, top) == WALL:
        box.walls |= 1 << UP
    box.clear_left = grid.left + left * grid.tile_width
    box.clear_right = grid.left + right * grid.tile_width
    box.clear_top = grid.top + top * grid.tile_height
    box.clear_bottom = grid.top + bottom * grid.tile_height


def forget_clearing(box: Box) -> None:
    box.clear_right = box.clear_left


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
