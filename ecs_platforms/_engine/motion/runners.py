"""Characters in a top-down world, which run in any direction and never jump."""

import math
from typing import Final, final

from ..collision.space import Space
from ..core.numbers import TOLERANCE, length
from ..core.stage import Stage
from .character_moves import WIND_TIME, Actor, most_change, swim_speed, traction

OCTANT: Final = 0.41421356237309503  # the tangent of 22.5°, past which a heading counts as diagonal


def drive_from_above(space: Space, actor: Actor) -> None:
    box = actor.box
    if not box.is_trapped():
        box.active = True
        thrown = len(actor.character._move) > 0 and _go_on_with_move(space, actor)
        if not thrown and actor.walk is None:
            _steer(space, actor)


def _steer(space: Space, actor: Actor) -> None:
    box, character = actor.box, actor.character
    x, y = max(-1.0, min(actor.controls.x, 1.0)), max(-1.0, min(actor.controls.y, 1.0))
    _face(actor, x, y)
    speed, time, grip = character.run_speed, character.time_to_run, 1.0
    if swims(actor):
        speed = swim_speed(character)
    elif space.any_materials():
        speed, time, grip = traction(space, box, speed, time)
    speed /= max(length(x, y), 1.0)
    wanted_x, wanted_y, medium = x * speed + 0.0, y * speed + 0.0, box.move.medium
    if medium is not None:
        wanted_x += medium.push_x * WIND_TIME
        wanted_y += medium.push_y * WIND_TIME
    most = most_change(space, character, time, grip)
    velocity = box.velocity
    change = length(wanted_x - velocity.x, wanted_y - velocity.y)
    if change <= most:
        velocity.x, velocity.y = wanted_x, wanted_y
    else:
        velocity.x += (wanted_x - velocity.x) * most / change
        velocity.y += (wanted_y - velocity.y) * most / change


def _go_on_with_move(space: Space, actor: Actor) -> bool:
    """Make one tick of a dash or a knockback. Return False if it is over."""
    character, velocity = actor.character, actor.box.velocity
    is_dash, begun = bool(character._move[0]), bool(character._move[4])
    x, y, seconds = float(character._move[1]), float(character._move[2]), float(character._move[3])
    if begun and seconds <= TOLERANCE:
        character._move = ()
        speed = length(velocity.x, velocity.y)
        if is_dash and speed > character.run_speed:
            velocity.x *= character.run_speed / speed
            velocity.y *= character.run_speed / speed
        return False
    if is_dash:
        _face(actor, x, y)
    if is_dash or not begun:
        velocity.x, velocity.y = x, y
    character._move = (is_dash, x, y, seconds - 1.0 / space.tick_rate, True)
    return True


def swims(actor: Actor) -> bool:
    medium = actor.box.move.medium
    return medium is not None and medium.swim and swim_speed(actor.character) > 0.0


def _face(actor: Actor, x: float, y: float) -> None:
    """Turn to the nearest of eight directions."""
    if x == 0.0 and y == 0.0:
        return
    across = math.copysign(1.0, x) if abs(x) > abs(y) * OCTANT else 0.0
    if across != 0.0:
        actor.character.facing = 1 if across > 0.0 else -1
    facing = actor.facing
    if facing is not None:
        facing.x, facing.y = across, math.copysign(1.0, y) if abs(y) > abs(x) * OCTANT else 0.0


@final
class Runners(Stage):
    def __init__(self, space: Space) -> None:
        pass


@final
class RunnerStates(Stage):
    def __init__(self, space: Space) -> None:
        pass
