"""Friction and springs in a top-down world."""

from typing import Final

from mypy_extensions import i64

from ..collision.box import CRUSHED, DOWN, ENTITY, RIGHT, SIDES, STUCK, TILE, Box
from ..collision.impacts import along, forget_remainder, set_speed
from ..collision.rebounds import spring_beside
from ..collision.space import Space
from ..collision.underfoot import floor_friction
from ..core.numbers import length

WEIGHT: Final = 900.0  # px/s² that press a body on the floor: the usual gravity of a world seen from the side


def slow_on_floors(space: Space) -> None:
    for body in space.agenda.bodies.ordered():
        velocity = body.velocity
        speed = length(velocity.x, velocity.y)
        if speed > 0.0 and not body.steered:
            grip = floor_friction(space.grid, body)
            friction = max(body.body.friction * grip, grip - 1.0)  # mud slows even what has none
            if friction > 0.0:
                kept = max(1.0 - friction * WEIGHT / space.tick_rate / speed, 0.0)
                velocity.x = velocity.x * kept + 0.0  # adding 0 takes the sign off a zero
                velocity.y = velocity.y * kept + 0.0


def throw_from_springs(space: Space) -> None:
    for body in space.agenda.bodies.ordered():
        if body.touch & SIDES and body.touch & (CRUSHED | STUCK) == 0:
            _throw(space, body, RIGHT)
            _throw(space, body, DOWN)


def _throw(space: Space, body: Box, axis: i64) -> None:
    net = _spring(space, body, axis ^ 1) - _spring(space, body, axis)
    if net != 0.0:
        way = axis if net > 0.0 else axis ^ 1
        body.wake()
        set_speed(body, way, max(along(way, body.velocity.x, body.velocity.y), abs(net)))
        forget_remainder(body, way)


def _spring(space: Space, body: Box, way: i64) -> float:
    return spring_beside(space, body, way) if body.touch & (TILE | ENTITY) << way else 0.0
