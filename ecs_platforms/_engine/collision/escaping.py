"""Finding the shortest way out for a body that overlaps something.

Bounds are offsets from where the body is: how far left, up, right and down its corner may go.
"""

from mypy_extensions import i64

from ...components._shapes import Part
from ..core.numbers import magnitude, mix
from .box import Box, collide, intersect, overlaps
from .space import Space
from .terrain import solid_parts


def is_clear(space: Space, body: Box) -> bool:
    right, bottom = body.x + body.width, body.y + body.height
    space.broad.cover(body, body.x, body.y, right, bottom)
    for other in body.near:
        if intersect(body, other) and _is_solid(other, body):
            return False
    return len(solid_parts(space.grid, body.x, body.y, right, bottom)) == 0


def way_out(space: Space, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> tuple[int, int] | None:
    """Return the least shift within those bounds that leaves a body overlapping nothing, if there is one."""
    obstacles = _obstacles(space, body, left, top, right, bottom)
    # A shortest shift puts the body flush with some obstacle, on each axis along which it moves.
    across, flip = {0}, -1 if body.upside_down else 1
    for part in obstacles:
        across.add(int(part.left - body.width - body.x))
        across.add(int(part.right - body.x))
    best: tuple[int, int, int, int] | None = None
    for dx in sorted(across, key=abs):
        if best is not None and abs(dx) > best[0]:
            break
        if left <= dx <= right:
            x = body.x + dx
            column = [part for part in obstacles if part.left < x + body.width and x < part.right]
            for dy in (_clear_above(column, body), _clear_below(column, body)):
                # Among equals: along one axis, then upward, then leftward.
                option = (abs(dx) + int(magnitude(dy)), int(dx != 0 and dy != 0), flip * int(dy), dx)
                if top <= dy <= bottom and (best is None or option < best):
                    best = option
    return None if best is None else (best[3], flip * best[2])


def surroundings(space: Space, body: Box) -> i64:
    """Return a hash of all that a way out within a body's own size depends on."""
    left, top = body.x - body.width, body.y - body.height
    right, bottom = body.x + 2 * body.width, body.y + 2 * body.height
    space.broad.cover(body, left, top, right, bottom)
    key = _mix_box(space.grid.version, body)
    for other in body.near:
        if overlaps(other, left, top, right, bottom) and _is_solid(other, body):
            key = _mix_box(key, other)
    return key


def _mix_box(key: i64, box: Box) -> i64:
    return mix(mix(mix(mix(key, box.x), box.y), box.width), box.height)


def _is_solid(other: Box, body: Box) -> bool:
    return not other.one_way and collide(body, other)


def _obstacles(space: Space, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> list[Part]:
    left, top = left + body.x, top + body.y
    right, bottom = right + body.x + body.width, bottom + body.y + body.height
    space.broad.cover(body, left, top, right, bottom)
    parts = solid_parts(space.grid, left, top, right, bottom)
    for other in body.near:
        if overlaps(other, left, top, right, bottom) and _is_solid(other, body):
            parts.append(Part(other.x, other.y, other.x + other.width, other.y + other.height))
    return parts


def _clear_above(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=_bottom, reverse=True):
        if part.top < y + body.height and y < part.bottom:
            y = part.top - body.height
    return y - body.y


def _clear_below(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=_top):
        if part.top < y + body.height and y < part.bottom:
            y = part.bottom
    return y - body.y


def _top(part: Part) -> int:
    return int(part.top)


def _bottom(part: Part) -> int:
    return int(part.bottom)
