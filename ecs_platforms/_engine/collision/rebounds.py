"""Bounces and springs, seen from above. Where a side touches several things, the liveliest counts."""

import math

from mypy_extensions import i64

from ..core.numbers import length
from .box import Box, gap
from .impacts import LEAST_SPEED, along, cell_met, end_move, meets_head_on, normal_met, set_speed, speed_along
from .space import Space, blocks
from .terrain import SOLIDS


def rebound(space: Space, body: Box, way: i64) -> bool:
    """Turn back a body that is blocked along `way`, if it bounces, and so any that it meets head-on."""
    for other in body.near:
        if meets_head_on(space, body, other, way):
            if not _rebound_alone(space, other, way ^ 1):
                set_speed(other, way, 0.0)
            end_move(other, way)
    return _rebound_alone(space, body, way)


def _rebound_alone(space: Space, body: Box, way: i64) -> bool:
    share, normal_x, normal_y = body.body.bounce, 0.0, 0.0
    cells: list[int] = []
    cell_met(space, body, way, cells)
    for cell in cells:
        share = max(share, space.grid.cells[cell].material.bounce)
        x, y = normal_met(space, body, cell, way)
        normal_x, normal_y = normal_x + x, normal_y + y
    retreat = 0.0 if len(cells) > 0 else math.inf  # the speed of the surface, along the way
    for other in body.near:
        if gap(body, other, way) == 0 and blocks(other, body, way, SOLIDS):
            share = max(share, other.kinematic.bounce)
            # Bodies have no mass to trade, and a rider's velocity is not the world's.
            still = other.is_body or body.parent is not None
            retreat = min(retreat, 0.0 if still else speed_along(other, way))
    if share == 0.0 or retreat == math.inf:
        return False
    if normal_x != 0.0 and normal_y != 0.0:
        size = length(normal_x, normal_y)
        return _glance(body, share, normal_x / size, normal_y / size)
    speed = share * (along(way, body.velocity.x, body.velocity.y) - retreat)
    if speed < LEAST_SPEED:
        return False
    set_speed(body, way, retreat - speed)
    return True


def _glance(body: Box, share: float, normal_x: float, normal_y: float) -> bool:
    """Bounce off a slanted wall. One that is leaving it has only caught on a stair of its pixels."""
    velocity = body.velocity
    closing = -velocity.x * normal_x - velocity.y * normal_y
    if share * closing < LEAST_SPEED:
        return False
    velocity.x += (1.0 + share) * closing * normal_x
    velocity.y += (1.0 + share) * closing * normal_y
    body.move.due_x = body.move.due_y = 0
    return True


def spring_beside(space: Space, body: Box, way: i64) -> float:
    """Return the speed at which what a body touches along `way` throws it back."""
    spring = 0.0
    cells: list[int] = []
    cell_met(space, body, way, cells)
    for cell in cells:
        spring = max(spring, space.grid.cells[cell].material.spring)
    for other in body.near:
        if other.kinematic.spring > 0.0 and gap(body, other, way) == 0 and blocks(other, body, way, SOLIDS):
            spring = max(spring, other.kinematic.spring + max(speed_along(other, way ^ 1), 0.0))
    return spring
