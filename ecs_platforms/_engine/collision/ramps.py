"""A one-way ramp has no side to stop a body in the air, so it lifts one that flies into its slope."""

from mypy_extensions import i64

from .box import DOWN, RIGHT, Box, offset, rows_below, swept
from .push_group import STROLL, PushGroup
from .space import Space, one_ways
from .terrain import BURIED, cell_beyond, in_ramp, sweep, true_normal


def travel(group: PushGroup, body: Box, way: i64, distance: i64, force: i64) -> i64:
    """Do as `group.move` does, but keep feet that are above a ramp above it."""
    space, left = group.space, distance
    if way >= DOWN or space.grid.ramps == 0:
        return group.move(body, way, distance, force)
    while left > 0:
        stride, rise = left, i64(0)
        if not body.grounded and not _meets_ramp(space, body, way, 0):
            while stride > 1 and _meets_ramp(space, body, way, stride):
                stride >>= 1
            if _meets_ramp(space, body, way, stride):
                rise = _rise_onto_slope(space, body, way)
        moved = group.move(body, way, stride, force)
        left -= moved
        if moved < stride:
            break
        if rise > 0 and not body.grounded:
            group.move(body, body.down ^ 1, rise, STROLL)
    return distance - left


def _meets_ramp(space: Space, body: Box, way: i64, distance: i64) -> bool:
    dx, _ = offset(way, distance)
    left, _, right, _ = swept(body, dx, 0)
    soles, _ = rows_below(body, -1, 0)
    return in_ramp(space.grid, left, right, soles, body.down)


def _rise_onto_slope(space: Space, body: Box, way: i64) -> i64:
    """Return how far above its feet the ramp is, a pixel ahead; 0 if that is its tall back."""
    grid, down, floors = space.grid, body.down, one_ways(body) | BURIED
    x = body.x + body.width if way == RIGHT else body.x - 1
    reach = max(body.step, i64(1))
    knee, _ = rows_below(body, -reach, -reach)
    rise = reach - sweep(grid, x, knee, x + 1, knee, down, reach, floors)
    y, _ = rows_below(body, -rise, -rise)
    cell = cell_beyond(grid, x, y, x + 1, y, down, floors, None)
    if rise == 0 or cell < 0:
        return 0
    normal_x, _ = true_normal(grid, cell, float(x), float(y), float(x + 1), float(y), down)
    return rise if (normal_x < 0.0 if way == RIGHT else normal_x > 0.0) else i64(0)
