"""What the ground does to the bodies on it: friction before they move, and springs after."""

import math
from typing import Final, final

from mypy_extensions import i64

from ..collision.box import CRUSHED, DOWN, ENTITY, RIGHT, SIDES, STUCK, TILE, Box
from ..collision.contacts import floor_friction
from ..collision.impacts import (
    along,
    forget_remainder,
    gravity_on,
    ground_feel,
    set_speed,
    speed_along,
    spring_beside,
)
from ..collision.space import Space
from ..core.numbers import length
from ..core.stage import Stage


@final
class Friction(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space

    def run(self) -> None:
        space = self.space
        if not (space.has_materials or space.grid.has_materials):
            return
        if space.top_down:
            slow_on_floors(space)
            return
        for body in space.agenda.bodies.ordered():
            velocity = body.velocity
            if body.grounded and velocity.x != 0.0 and not body.steered:
                grip, _ = ground_feel(space, body)
                friction = max(body.body.friction * grip, grip - 1.0)  # mud slows even what has none
                if friction > 0.0:
                    loss = friction * abs(gravity_on(space, body)) / space.tick_rate
                    velocity.x -= math.copysign(min(loss, abs(velocity.x)), velocity.x)


@final
class Springs(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space

    def run(self) -> None:
        space = self.space
        if not (space.has_materials or space.grid.has_materials):
            return
        if space.top_down:
            throw_from_springs(space)
            return
        for body in space.agenda.bodies.ordered():
            if body.grounded and body.touch & (CRUSHED | STUCK) == 0:
                _, spring = ground_feel(space, body)
                if spring > 0.0:
                    if body.parent is not None:
                        spring += max(speed_along(body.parent, body.down ^ 1), 0.0)
                    body.wake()
                    body.velocity.y = min(body.fall_speed(), -spring) * body.sign
                    body.remainder_y = 0.0
                    body.move.rebounded = True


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
