"""Jumps, and keeping them from weakening a velocity that came from elsewhere.

A character remembers the vertical velocity that the engine left it with, so any other is a write. After one,
`_spare` is how much of its rise belongs to a jump, and so may be cut short; with none it is infinite.
Small writes on every tick from take-off are a user's own force, and leave the jump a jump.
"""

import math
from typing import Final

from ...components.characters import FREE, Character
from ...components.choices import Inherit
from ..collision.box import Box
from ..collision.space import Space

# Values of `Character._nudges`.
UNFORCED: Final = 0
TAKING_OFF: Final = 1
FORCED: Final = 2
NUDGE: Final = 3.0  # ticks' worth of gravity, up to which a write may be a force


def own_gravity(space: Space, character: Character) -> float:
    peak = character.time_to_peak
    return space.gravity if peak is None else 2.0 * character.jump_height / (peak * peak)


def set_fall_speed(box: Box, speed: float) -> None:
    box.velocity.y = speed * box.sign + 0.0  # adding 0 takes the sign off a zero


def note_writes(space: Space, box: Box, character: Character) -> bool:
    """Return whether something other than the engine has changed its vertical velocity."""
    left, speed = character._left_vy, box.velocity.y
    change = speed - left if left is not None else 0.0 if character._cuttable else speed
    if box.fall_speed() >= 0.0:
        character._spare, character._nudges = math.inf, UNFORCED
    elif character._nudges != UNFORCED and 0.0 < abs(change) <= _nudge(space, character):
        character._nudges = FORCED
    else:
        if change != 0.0 or character._nudges == FORCED:
            character._spare = 0.0
        character._nudges = UNFORCED
    return change != 0.0


def _nudge(space: Space, character: Character) -> float:
    return NUDGE * abs(own_gravity(space, character)) / space.tick_rate


def is_thrown(box: Box, character: Character, speed: float) -> bool:
    """Whether it rises faster than `speed` by a velocity that it was given."""
    return box.fall_speed() + character._spare < -speed


def take_off(space: Space, box: Box, character: Character) -> None:
    speed, given = _launch_speed(space, box, character, 1.0), -box.fall_speed() - character._spare
    set_fall_speed(box, -max(speed, given))
    character._spare = max(speed - given, 0.0) if given > 0.0 else math.inf
    box.remainder_y = character._buffer = character._coyote = character._drift_y = 0.0
    character._mode, character._nudges = FREE, TAKING_OFF
    character._cuttable = True


def cut_short(space: Space, box: Box, character: Character) -> None:
    character._cuttable = False
    speed = box.fall_speed()
    slowed = character._drift_y - _launch_speed(space, box, character, character.short_hop)
    cut = max(speed, min(slowed, speed + character._spare))
    character._spare = max(character._spare - (cut - speed), 0.0)
    character._nudges = UNFORCED
    set_fall_speed(box, cut)


def _launch_speed(space: Space, box: Box, character: Character, share: float) -> float:
    gravity = max(own_gravity(space, character) * box.body.gravity_scale, 0.0)
    # Half a tick of gravity more, which the first step takes off, puts the peak at the height.
    return math.sqrt(2.0 * gravity * character.jump_height * share) + gravity / space.tick_rate / 2.0


def note_support(box: Box, character: Character, support: Box | None) -> None:
    x, y = box.belt, 0.0
    while support is not None:
        x += support.velocity.x + support.belt if support.is_body else support.true_vx
        y += support.velocity.y if support.is_body else support.true_vy
        support = support.parent
    character._support_x, character._support_y = x, y


def inherit(box: Box, character: Character) -> None:
    x, down = character._support_x, character._support_y * box.sign
    if (x != 0.0 or down != 0.0) and character.inherit is not Inherit.NONE:
        character._drift_x += x
        character._drift_y = down if character.inherit is Inherit.ALL else min(down, 0.0)
        box.velocity.x += x
        box.velocity.y += character._drift_y * box.sign
