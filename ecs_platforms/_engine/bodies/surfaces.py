"""What the ground does to the bodies on it: friction before they move, and springs after."""

import math
from typing import Final, final

from ..collision.box import CRUSHED, STUCK
from ..collision.impacts import gravity_on, ground_feel, speed_along
from ..collision.space import Space
from ..core.stage import Stage
from .floors import slow_on_floors, throw_from_springs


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
