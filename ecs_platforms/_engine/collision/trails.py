"""The way that a box went in this tick, and what that crossed.

A trail is three straight stretches: the carry, the box's own move up to its first obstacle, and the rest.
"""

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._numbers import entry_time
from .box import Box, overlaps
from .box_parts import NO_TRAIL, Rect
from .terrain import cells_under


def note_carry(box: Rect) -> None:
    """End the first stretch here."""
    trail = box.trail
    if trail is not NO_TRAIL:
        trail.via_x = trail.bend_x = box.x
        trail.via_y = trail.bend_y = box.y


def note_obstacle(box: Rect) -> None:
    """End the second stretch here, unless it has ended."""
    trail = box.trail
    if trail is not NO_TRAIL and trail.bend_x == trail.via_x and trail.bend_y == trail.via_y:
        trail.bend_x, trail.bend_y = box.x, box.y


def trail_bounds(box: Rect) -> tuple[i64, i64, i64, i64]:
    trail = box.trail
    left = min(min(trail.from_x, trail.via_x), min(trail.bend_x, box.x))
    top = min(min(trail.from_y, trail.via_y), min(trail.bend_y, box.y))
    right = max(max(trail.from_x, trail.via_x), max(trail.bend_x, box.x))
    bottom = max(max(trail.from_y, trail.via_y), max(trail.bend_y, box.y))
    return left, top, right + box.width, bottom + box.height


def trails_met(box: Rect, sensor: Rect, across: i64, down: i64) -> bool:
    """Whether a box overlapped another at some time, if that were larger by these margins."""
    left, top = sensor.x - across, sensor.y - down
    right, bottom = sensor.x + sensor.width + across, sensor.y + sensor.height + down
    dx, dy = sensor.x - sensor.trail.from_x, sensor.y - sensor.trail.from_y
    if dx == 0 and dy == 0:
        return _crossed(box, left, top, right, bottom)
    # As the sensor sees it, so that two that travel together never meet.
    start_x, start_y = box.trail.from_x + dx, box.trail.from_y + dy
    return _stretch(box, start_x, start_y, box.x, box.y, left, top, right, bottom)


def crossed_hazard(grid: Grid, box: Rect) -> bool:
    left, top, right, bottom = trail_bounds(box)
    first_column, first_row, end_column, end_row = cells_under(grid, left - 1, top - 1, right + 1, bottom + 1)
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            shape = grid.cells[row * grid.columns + column]
            x, y = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
            reach: i64 = 1 if shape.blocks else 0  # a solid hazard can only be touched
            for part in shape.hazard:
                left, top, right, bottom = x + part.left, y + part.top, x + part.right, y + part.bottom
                met = _crossed(box, left - reach, top, right + reach, bottom)
                met = met or _crossed(box, left, top - reach, right, bottom + reach)
                if met and (shape.blocks or not _is_afloat(box, left, top, right, bottom)):
                    return True
    return False


def _is_afloat(box: Rect, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    """Whether a raft keeps a body out of a hazard: any of it is over one, or it has just stepped ashore."""
    if not isinstance(box, Box) or not box.top_down:
        return False
    if box.is_over_raft():
        return True
    return box.trail.afloat and not overlaps(box, left, top, right, bottom)


def in_hazard(grid: Grid, box: Rect) -> bool:
    """Whether a box touches a hazard where it stands. This ends its trail."""
    box.begin_trail()
    return crossed_hazard(grid, box)


def _crossed(box: Rect, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    trail = box.trail
    return (
        _stretch(box, trail.bend_x, trail.bend_y, box.x, box.y, left, top, right, bottom)
        or _stretch(box, trail.via_x, trail.via_y, trail.bend_x, trail.bend_y, left, top, right, bottom)
        or _stretch(box, trail.from_x, trail.from_y, trail.via_x, trail.via_y, left, top, right, bottom)
    )


def _stretch(
    box: Rect, x0: i64, y0: i64, x1: i64, y1: i64, left: i64, top: i64, right: i64, bottom: i64
) -> bool:
    """Whether a box that goes straight from one corner position to another overlaps a rectangle."""
    dx, dy, left, top = float(x1 - x0), float(y1 - y0), left - box.width, top - box.height
    return (
        entry_time(float(x0), float(y0), dx, dy, float(left), float(top), float(right), float(bottom)) < 1.0
    )
