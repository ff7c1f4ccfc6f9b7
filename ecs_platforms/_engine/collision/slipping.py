"""Seen from above, a body that only clips a corner, or meets a slanted wall, steps aside and goes on."""

from mypy_extensions import i64

from .box import DOWN, LEFT, RIGHT, UP, Box, offset, overlaps
from .space import ALONE, Space, blocks
from .terrain import SOLIDS, sweep


def way_round(space: Space, body: Box, way: i64, reach: i64, ahead: float, aside: float) -> tuple[i64, i64]:
    """Return the way and the length of the least sidestep that frees a blocked body, or a length of 0.

    `ahead` is its speed along `way`, and `aside` its speed along the other axis.
    """
    forth, back = (DOWN, UP) if way < DOWN else (RIGHT, LEFT)
    reach = min(reach, body.height if way < DOWN else body.width)
    # It goes against its own sideways motion only if that is the lesser part.
    one = _sidestep(space, body, way, forth, reach) if aside >= 0.0 or ahead > -aside else i64(0)
    other = _sidestep(space, body, way, back, reach) if aside <= 0.0 or ahead > aside else i64(0)
    if one == other:  # dead center: only its own motion can choose
        return (forth if aside > 0.0 else back), (one if aside != 0.0 else i64(0))
    return (forth, one) if other == 0 or 0 < one < other else (back, other)


def _sidestep(space: Space, body: Box, way: i64, side: i64, reach: i64) -> i64:
    # Most walls are in the way of every sidestep, which one look shows.
    if reach == 0 or not _is_open(space, body, way, side, reach, 1):
        return 0
    for step in range(i64(1), space.room(body, side, reach, SOLIDS, ALONE) + 1):
        if _is_open(space, body, way, side, step, step):
            return step
    return 0


def _is_open(space: Space, body: Box, way: i64, side: i64, rear: i64, front: i64) -> bool:
    """Whether a body could go a pixel along `way`, if its two flanks moved so far toward `side`."""
    low_x, low_y = offset(side, front if side & 1 else rear)
    high_x, high_y = offset(side, rear if side & 1 else front)
    left, top = body.x + low_x, body.y + low_y
    right, bottom = body.x + body.width + high_x, body.y + body.height + high_y
    if sweep(space.grid, left, top, right, bottom, way, 1, SOLIDS) == 0:
        return False
    dx, dy = offset(way, 1)
    left, top, right, bottom = left + dx, top + dy, right + dx, bottom + dy
    space.broad.cover(
        body,
        min(left, body.x),
        min(top, body.y),
        max(right, body.x + body.width),
        max(bottom, body.y + body.height),
    )
    for other in body.near:
        flush = other.edge(way ^ 1) == -body.edge(way)
        if flush and overlaps(other, left, top, right, bottom) and blocks(other, body, way, SOLIDS):
            return False
    return True
