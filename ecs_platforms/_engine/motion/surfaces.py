"""What surfaces do to the bodies that touch them: friction before they move, and springs after."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import length
from ..collision.box import DOWN, ENTITY, RIGHT, SIDES, TILE, Box
from ..collision.contacts import floor_friction
from ..collision.impacts import cell_met, cells_met, gravity_on, speed_along
from ..collision.space import Space
from ..core.stage import Stage

WEIGHT: Final = 900.0  # px/s² that press a body on a top-down floor: the usual gravity of a side view


@final
class Friction(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space

    def run(self) -> None:
        space = self.space
        if not space.any_surfaces():
            return
        for body in space.agenda.bodies.ordered():
            velocity = body.velocity
            if space.waits(body.entity):
                continue
            if body.top_down and not body.steered:
                speed = length(velocity.x, velocity.y)
                friction = _friction(body, floor_friction(space.grid, body)) if speed > 0.0 else 0.0
                if friction > 0.0:
                    kept = max(1.0 - friction * WEIGHT / space.tick_rate / speed, 0.0)
                    velocity.x = velocity.x * kept + 0.0  # adding 0 takes the sign off a zero
                    velocity.y = velocity.y * kept + 0.0
            elif body.grounded and velocity.x != 0.0 and not body.steered:
                friction = _friction(body, _ground_material(space, body)[0])
                if friction > 0.0:
                    loss = friction * abs(gravity_on(space, body)) / space.tick_rate
                    velocity.x -= math.copysign(min(loss, abs(velocity.x)), velocity.x)


@final
class Springs(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space

    def run(self) -> None:
        if self.space.any_surfaces():
            for body in self.space.agenda.bodies.ordered():
                if self.space.waits(body.entity):
                    continue
                if body.top_down and body.touch & SIDES and not body.is_trapped():
                    self._throw_back(body, RIGHT)
                    self._throw_back(body, DOWN)
                elif body.grounded and not body.is_trapped():
                    self._throw_up(body)

    def _throw_up(self, body: Box) -> None:
        _, spring = _ground_material(self.space, body)
        if spring > 0.0:
            if body.parent is not None:
                spring += max(speed_along(body.parent, body.down ^ 1), 0.0)
            body.wake()
            body.velocity.y = min(body.fall_speed(), -spring) * body.sign
            body.remainder_y = 0.0
            body.rebounded = True

    def _throw_back(self, body: Box, axis: i64) -> None:
        """From above any side may be a spring, and two that face each other cancel out."""
        net = self._spring_beside(body, axis ^ 1) - self._spring_beside(body, axis)
        if net != 0.0:
            way = axis if net > 0.0 else axis ^ 1
            body.wake()
            body.set_speed(way, max(body.speed(way), abs(net)))
            body.forget_remainder(way)

    def _spring_beside(self, body: Box, way: i64) -> float:
        """Return the speed at which what a body touches along `way` throws it back."""
        if body.touch & (TILE | ENTITY) << way == 0:
            return 0.0
        space, spring = self.space, 0.0
        for cell in cells_met(space, body, way):
            spring = max(spring, space.grid.cells[cell].material.spring)
        for other in body.near:
            if other.kinematic.spring > 0.0 and space.stops(other, body, way):
                spring = max(spring, other.kinematic.spring + max(speed_along(other, way ^ 1), 0.0))
        return spring


def friction_under(space: Space, body: Box) -> float:
    """Return the friction of the ground or the floor, in either view."""
    return floor_friction(space.grid, body) if body.top_down else _ground_material(space, body)[0]


def _friction(body: Box, grip: float) -> float:
    return max(body.body.friction * grip, grip - 1.0)  # mud slows even what has none


def _ground_material(space: Space, body: Box) -> tuple[float, float]:
    """Return the friction and the spring of what is under most of a body's feet."""
    parent = body.parent
    if parent is not None:
        return parent.kinematic.friction, parent.kinematic.spring
    cell = cell_met(space, body, body.down) if space.grid.has_materials else i64(-1)
    if cell < 0:
        return 1.0, 0.0
    material = space.grid.cells[cell].material
    return material.friction, material.spring
