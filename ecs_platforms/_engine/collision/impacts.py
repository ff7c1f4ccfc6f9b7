"""What happens as a body meets something: it stops or bounces, and may report that.

`stop` is for a side view, where a bounce must allow for gravity, and `rebound` is for a top-down one.
"""

import math
from typing import Final

from mypy_extensions import i64

from ...components._numbers import length
from ...components.events import Collided
from .box import DOWN, Box, along, collide, gap, is_flush, platform_under, true_velocity
from .rays import NORMALS
from .space import ALLOCATE, ALONE, Space
from .terrain import cell_beyond, is_clear_of_tiles, true_normal

LEAST_HOP: Final = 1.0  # px: a bounce that would rise less than this comes to rest
LEAST_SPEED: Final = 1.0  # px/s: so does a slower one, where there is no gravity to measure it by

NO_CELLS: Final[list[int]] = []  # never written


def stop(space: Space, body: Box, way: i64, unspent: i64) -> bool:
    """End a body's motion along `way`, with `unspent` px of it still to go. Return whether it bounced."""
    if space.reports.wanted:
        report_stop(space, body, way)
    if not space.has_materials:
        return stop_alone(space, body, way, unspent)
    met = [other for other in body.near if meets_head_on(space, body, other, way)]
    for other in met:
        stop_alone(space, other, way ^ 1, other.due(way ^ 1))
        end_move(other, way)
    bounced = stop_alone(space, body, way, unspent)
    if way >= DOWN and space.old_rules is None:
        for lower in met if way == body.down else [body]:
            _drop_clear(space, lower)
    return bounced


def stop_alone(space: Space, body: Box, way: i64, unspent: i64) -> bool:
    """Do as `stop` does, but report nothing and leave other bodies as they are."""
    bounced = space.any_materials() and _bounce(space, body, way, unspent)
    if not bounced:
        body.set_speed(way, 0.0)
    body.forget_remainder(way)
    return bounced


def rebound(space: Space, body: Box, way: i64) -> bool:
    """Turn back a body that is blocked along `way`, if it bounces, and so any that it meets head-on."""
    for other in body.near:
        if meets_head_on(space, body, other, way):
            if not _rebound_alone(space, other, way ^ 1):
                other.set_speed(way, 0.0)
            end_move(other, way)
    return _rebound_alone(space, body, way)


def strike(space: Space, platform: Box, body: Box, way: i64) -> None:
    """A platform has moved into a body along `way`."""
    speed = speed_along(platform, way)
    if body.touches is not None and not (_is_carried_by(platform, body) and space.old_rules is None):
        report(space, body, platform.entity, way ^ 1, speed - speed_along(body, way))
    if space.has_materials and body.parent is not platform:
        share = max(body.body.bounce, platform.kinematic.bounce)
        rebound = share * (speed - body.speed(way))
        if _is_big_enough(rebound, _pull_along(space, body, way ^ 1)):
            body.set_speed(way, speed + rebound)
            body.active = True


def meets_head_on(space: Space, body: Box, other: Box, way: i64) -> bool:
    """Whether two bodies touch and come at each other, and one would bounce off before the other met it."""
    if not is_flush(body, other, way) or not other.is_body or body.body.bounce + other.body.bounce == 0.0:
        return False
    return body.speed(way) > 0.0 > other.speed(way) and collide(body, other) and space.old_rules is None


def end_move(body: Box, way: i64) -> None:
    """Cancel what is left of a body's move on one axis."""
    if body.top_down:
        body.wake()  # from above, contacts depend on places alone
    else:
        body.mark_stale()
    body.forget_remainder(way)
    if way < DOWN:
        body.move.due_x = 0
    else:
        body.move.due_y = 0
        body.grounded = False  # or one that is thrown back at the floor would not bounce there


def report_stop(space: Space, body: Box, way: i64) -> None:
    """Report now, while the speed is known: by the end of the tick it may have slid past."""
    speed = speed_along(body, way)
    row = [body]
    members: set[int] | None = None  # most rows are of one
    for box in row:  # grows as it goes, by the bodies that it was shoving
        if box.touches is not None:
            for cell in cells_met(space, box, way):
                report(space, box, -1 - cell, way, speed)
        for other in box.near:
            if space.stops(other, box, way):
                closing = speed - speed_along(other, way)
                report(space, box, other.entity, way, closing)
                report(space, other, box.entity, way ^ 1, closing)
                if other.pushable:
                    members = members or set()
                    if int(other.entity) not in members:
                        members.add(int(other.entity))
                        row.append(other)


def report(space: Space, body: Box, key: i64, way: i64, speed: float) -> None:
    """Queue a `Collided` with a box, or with the cell `-1 - key`, unless that is no news in this round."""
    touches = body.touches
    if touches is None or touches.known.has(key):
        return
    touches.remember(space.reports.round)
    if touches.seen.has(key):
        return
    touches.seen.add(key, way)
    event: Collided = ALLOCATE(Collided)
    event.entity, event.tick, event.speed = int(body.entity), space.now, max(speed, 0.0)
    event.normal = event.true_normal = NORMALS[way]  # type: ignore[assignment]
    if key > 0:
        event.other, event.cell = int(key), None
    else:
        event.other, event.cell = None, space.grid.cell_of(-1 - key)
        if not space.grid.cells[-1 - key].full:
            event.true_normal = _normal_met(space, body, -1 - key, way)
    space.reports.events.append(event)


def gravity_on(space: Space, body: Box) -> float:
    """Return a body's acceleration toward its feet."""
    return (space.gravity if math.isnan(body.own_gravity) else body.own_gravity) * body.body.gravity_scale


def speed_along(box: Box, way: i64) -> float:
    x, y = true_velocity(box, 0.0)
    return along(way, x, y)


def cell_met(space: Space, body: Box, way: i64, found: list[int] | None = None) -> i64:
    """Return the cell that stops most of a body's side, or -1. Add all that stop it to `found`."""
    if is_clear_of_tiles(body, way):
        return -1
    right, bottom = body.x + body.width, body.y + body.height
    return cell_beyond(space.grid, body.x, body.y, right, bottom, way, space.floors(body), found)


def cells_met(space: Space, body: Box, way: i64) -> list[int]:
    if is_clear_of_tiles(body, way):
        return NO_CELLS
    cells: list[int] = []
    cell_met(space, body, way, cells)
    return cells


def _is_carried_by(platform: Box, body: Box) -> bool:
    """Whether a body stands on others that ride a platform. A fast lift sweeps it, but never touches it."""
    return platform_under(body) is platform and body.parent is not platform


def _normal_met(space: Space, body: Box, cell: i64, way: i64) -> tuple[float, float]:
    left, top = float(body.x), float(body.y)
    return true_normal(space.grid, cell, left, top, left + float(body.width), top + float(body.height), way)


def _surface_met(space: Space, body: Box, way: i64, has_tiles: bool) -> tuple[float, float]:
    """Return the most bounce of a body and the boxes that stop it, and how fast the surface draws back.

    That speed is infinite if nothing is there.
    """
    share, retreat = body.body.bounce, 0.0 if has_tiles else math.inf
    for other in body.near:
        if space.stops(other, body, way):
            share = max(share, other.kinematic.bounce)
            # Bodies have no mass to trade, and a rider's velocity is not the world's.
            still = other.is_body or body.parent is not None
            retreat = min(retreat, 0.0 if still else speed_along(other, way))
    return share, retreat


def _bounce(space: Space, body: Box, way: i64, unspent: i64) -> bool:
    cell = cell_met(space, body, way)
    share, retreat = _surface_met(space, body, way, cell >= 0)
    if cell >= 0:
        share = max(share, space.grid.cells[cell].material.bounce)
    if share == 0.0 or retreat == math.inf:
        return False
    if cell >= 0 and not space.grid.cells[cell].full:
        normal_x, normal_y = _normal_met(space, body, cell, way)
        if normal_x != 0.0 and normal_y != 0.0:
            return _glance(space, body, share, normal_x, normal_y)
    closing, pull = body.speed(way) - retreat, _pull_along(space, body, way)
    # A velocity lags its place by half a tick, and the body stopped short of where the tick would have
    # ended. Allowing for both, a bounce of 1 neither gains nor loses height.
    lag = pull / space.tick_rate / 2.0
    short = float(unspent) + along(way, body.remainder_x, body.remainder_y)
    rebound = share * math.sqrt(max((closing + lag) * (closing + lag) - 2.0 * pull * short, 0.0))
    if closing <= 0.0 or not _is_big_enough(rebound, pull):
        return False
    body.set_speed(way, retreat - max(rebound + lag, 0.0))
    body.rebounded |= way == body.down
    return True


def _rebound_alone(space: Space, body: Box, way: i64) -> bool:
    cells, normal_x, normal_y = cells_met(space, body, way), 0.0, 0.0
    share, retreat = _surface_met(space, body, way, len(cells) > 0)
    for cell in cells:
        share = max(share, space.grid.cells[cell].material.bounce)
        x, y = _normal_met(space, body, cell, way)
        normal_x, normal_y = normal_x + x, normal_y + y
    if share == 0.0 or retreat == math.inf:
        return False
    if normal_x != 0.0 and normal_y != 0.0:
        size = length(normal_x, normal_y)
        return _glance(space, body, share, normal_x / size, normal_y / size)
    speed = share * (body.speed(way) - retreat)
    if speed < LEAST_SPEED:
        return False
    body.set_speed(way, retreat - speed)
    return True


def _glance(space: Space, body: Box, share: float, normal_x: float, normal_y: float) -> bool:
    """Bounce off a slope, rather than off the stair of pixels that stands for it."""
    velocity = body.velocity
    closing = -velocity.x * normal_x - velocity.y * normal_y
    if closing <= 0.0 and not body.top_down:
        return not body.grounded  # it is leaving the slope, and has only caught on a stair
    if not _is_big_enough(share * closing, -gravity_on(space, body) * body.sign * normal_y):
        return False
    velocity.x += (1.0 + share) * closing * normal_x
    velocity.y += (1.0 + share) * closing * normal_y
    body.move.due_x = body.move.due_y = 0
    body.rebounded = not body.top_down
    return True


def _drop_clear(space: Space, body: Box) -> None:
    """After a bounce off a body above, take a pixel of the next move now, or that one would ride this."""
    if body.fall_speed() <= 0.0 or len(body.riders) > 0:
        return
    for other in body.near:
        falls = other.is_body and other.down == body.down and gravity_on(space, other) > 0.0
        if falls and gap(other, body, body.down) == 0 and collide(body, other):
            if space.room(body, body.down, 1, space.floors(body), ALONE) == 1:
                space.shift(body, body.down, 1)
                body.remainder_y = -body.sign
            return


def _is_big_enough(rebound: float, pull: float) -> bool:
    return rebound >= LEAST_SPEED and rebound * rebound >= 2.0 * pull * LEAST_HOP


def _pull_along(space: Space, body: Box, way: i64) -> float:
    return along(way, 0.0, gravity_on(space, body) * body.sign)
