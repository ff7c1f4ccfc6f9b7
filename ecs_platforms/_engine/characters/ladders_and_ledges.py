"""What a character can hold on to or slip past: ladders, walls, ledges and corners."""

from typing import Final

from mypy_extensions import i64

from ..collision.box import DOWN, ENTITY, LEFT, RIGHT, TILE, Box, collide, gap, overlaps, rows_below
from ..collision.space import Space
from ..collision.terrain import SOLIDS, has_ladder, solid_parts, sweep

MAX_FALL: Final[i64] = 4096  # px of one tick's fall in which a ledge is looked for


def at_ladder(space: Space, box: Box, top: i64, bottom: i64) -> bool:
    """Whether a ladder crosses a body's middle column between those rows."""
    return has_ladder(space.grid, box.x + (box.width >> 1), top, bottom)


def platform_beside(box: Box, way: i64) -> Box | None:
    """Return the highest solid platform that touches a side of a body."""
    best: Box | None = None
    up = box.down ^ 1
    for other in box.near:
        if (
            _is_wall(other, box)
            and gap(box, other, way) == 0
            and (best is None or other.edge(up) > best.edge(up))
        ):
            best = other
    return best


def at_wall(box: Box, way: i64) -> bool:
    if box.touch & (TILE << way):
        return True
    return box.touch & (ENTITY << way) != 0 and platform_beside(box, way) is not None


def ledge_above(space: Space, box: Box, way: i64, reach: i64) -> i64:
    """Return how far above a body's top, up to `reach`, the wall beside it ends; -1 if it does not."""
    if _is_free_beside(space, box, way, 0, 1):
        return -1
    for rise in range(reach + 1):
        if _is_free_beside(space, box, way, -rise - 1, -rise):
            return rise
    return -1


def thin_ledge_below(space: Space, box: Box, way: i64, fall: i64) -> i64:
    """Return how far below a body's top is the first ledge that this fall takes it wholly past; else -1."""
    fall = min(fall, MAX_FALL)
    if (
        fall < 1
        or _is_free_beside(space, box, way, 0, fall)
        or not _is_free_beside(space, box, way, fall, fall + 1)
    ):
        return -1
    for drop in range(fall):
        if _is_free_beside(space, box, way, drop - 1, drop) and not _is_free_beside(
            space, box, way, drop, drop + 1
        ):
            return drop
    return -1


def _is_free_beside(space: Space, box: Box, way: i64, near: i64, far: i64) -> bool:
    """Whether the column beside a body is free, between two distances below its top."""
    x = box.x + box.width if way == RIGHT else box.x - 1
    top, bottom = rows_below(box, near - box.height, far - box.height)
    return _is_free(space, box, x, top, x + 1, bottom)


def way_round_corner(space: Space, box: Box, rise: i64, most: i64, lean: float) -> i64:
    """Return the least sideways shift that lets a body rise, never against its `lean`; else 0."""
    for size in range(i64(1), min(most, box.width) + 1):
        if lean >= 0.0 and _can_rise(space, box, RIGHT, size, rise):
            return size
        if lean <= 0.0 and _can_rise(space, box, LEFT, size, rise):
            return -size
    return 0


def _can_rise(space: Space, box: Box, way: i64, shift: i64, rise: i64) -> bool:
    left = box.x + (shift if way == RIGHT else -shift)
    if (
        sweep(space.grid, left, box.y, left + box.width, box.y + box.height, box.down ^ 1, rise, SOLIDS)
        < rise
    ):
        return False
    top, bottom = rows_below(box, -box.height - rise, 0)
    return _is_free(space, box, left, top, left + box.width, bottom)


def _is_free(space: Space, box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    if len(solid_parts(space.grid, left, top, right, bottom)) > 0:
        return False
    bottom_edge = max(bottom, box.edge(DOWN))
    space.broad.cover(box, min(left, box.x), min(top, box.y), max(right, box.edge(RIGHT)), bottom_edge)
    for other in box.near:  # noqa: SIM110 - a generator would cost an allocation
        if _is_wall(other, box) and overlaps(other, left, top, right, bottom):
            return False
    return True


def _is_wall(other: Box, box: Box) -> bool:
    return not other.is_body and not other.one_way and collide(box, other)
