"""Steering: on the ground, in the air and in water; and the moves that take steering away for a time."""

import math
from typing import Final

from ...components.characters import CLIMBING, FREE, HANGING, SLIDING, SWIMMING, Character
from ..collision.box import ENTITY, LEFT, RIGHT, TILE, Box
from ..collision.impacts import ground_feel
from ..collision.space import Space
from ..core.numbers import TOLERANCE
from .jumping import set_fall_speed

SWIM_SHARE: Final = 0.6  # of `run_speed`, unless it has a `swim_speed`
WIND_TIME: Final = 0.25  # s of a zone's push that it gives way to, since its steering would undo all
SLIP_TIME: Final = 0.08  # s: on ice, stands in for a `time_to_run` of 0


def swim_speed(character: Character) -> float:
    speed = character.swim_speed
    return character.run_speed * SWIM_SHARE if speed is None else speed


def steer(space: Space, box: Box, character: Character, lean: float) -> None:
    velocity, mode = box.velocity, character._mode
    if character._kick > 0.0:
        character._kick = max(character._kick - 1.0, 0.0)
        return
    if lean != 0.0:
        character.facing = 1 if lean > 0.0 else -1
    if mode in (SLIDING, HANGING):
        velocity.x = box.remainder_x = character._drift_x = 0.0
        return
    if velocity.x == 0.0 and box.touch & (TILE | ENTITY) << (RIGHT if character._drift_x > 0.0 else LEFT):
        character._drift_x = 0.0  # a wall took it
    speed = character.climb_speed if mode == CLIMBING else character.run_speed
    grip, time = character.air_control if mode == FREE and not box.grounded else 1.0, character.time_to_run
    if mode == SWIMMING:
        speed = swim_speed(character)
    elif box.grounded and (space.has_materials or space.grid.has_materials):
        friction, _ = ground_feel(space, box)
        speed /= max(friction, 1.0)
        if friction < 1.0:
            grip, time = friction, time if time > 0.0 else SLIP_TIME
    wanted, medium = lean * speed + character._drift_x, box.move.medium
    if medium is not None and mode != CLIMBING:
        wanted += medium.push_x * WIND_TIME
    velocity.x = _toward(velocity.x, wanted, _most_change(space, character, time, grip))


def stroke(space: Space, box: Box, character: Character, downward: float) -> None:
    most = _most_change(space, character, character.time_to_run, 1.0)
    set_fall_speed(box, _toward(box.fall_speed(), downward * swim_speed(character), most))


def _most_change(space: Space, character: Character, time: float, grip: float) -> float:
    return character.run_speed / (time * space.tick_rate) * grip if time > 0.0 else math.inf


def _toward(speed: float, wanted: float, most: float) -> float:
    change = wanted - speed
    if abs(change) > most:
        return speed + most if change > 0.0 else speed - most
    return wanted


def is_dashing(character: Character) -> bool:
    return len(character._move) > 0 and bool(character._move[0])


def go_on_with_move(space: Space, box: Box, character: Character, thrown: bool) -> bool:
    """Make one tick of a dash or a knockback. Return False if it is over."""
    is_dash, begun = bool(character._move[0]), bool(character._move[4])
    x, y, seconds = float(character._move[1]), float(character._move[2]), float(character._move[3])
    velocity = box.velocity
    if begun and (seconds <= TOLERANCE or (is_dash and thrown)):
        character._move = ()
        if is_dash and not thrown:
            velocity.x, velocity.y = max(-character.run_speed, min(velocity.x, character.run_speed)), 0.0
        return False
    if not begun:
        character._mode, character._cuttable, character._spare = FREE, False, 0.0
        character._drift_x = character._drift_y = character._kick = character._coyote = 0.0
        if is_dash and x != 0.0:
            character.facing = 1 if x > 0.0 else -1
    if is_dash or not begun:
        velocity.x, velocity.y = x, y
    character._move = (is_dash, x, y, seconds - 1.0 / space.tick_rate, True)
    return True
