"""A character's moves: jumping, steering, dashing, and holding on to ladders, walls and ledges.

Cutting a jump short must not weaken a velocity that came from elsewhere. So a character remembers the
vertical velocity that the engine left it with, and any other is a write. After one, `_spare` is how much of
its rise belongs to a jump, and so may be cut; with none it is infinite. Small writes on every tick from
take-off are a user's own force, and leave the jump a jump.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import TOLERANCE, length
from ...components.characters import CLIMBING, FREE, HANGING, SLIDING, SWIMMING, Character, Controls
from ...components.choices import Inherit
from ...components.walking import Facing, Walk
from ..collision.box import ENTITY, LEFT, RIGHT, TILE, Box, collide, gap, overlaps, rows_below, true_velocity
from ..collision.space import Space
from ..collision.terrain import SOLIDS, has_ladder, solid_parts, sweep
from ..core.roster import Record
from ..core.stage import Components
from .surfaces import friction_under

# Values of `Character._nudges`.
UNFORCED: Final = 0
TAKING_OFF: Final = 1
FORCED: Final = 2
NUDGE: Final = 3.0  # ticks' worth of gravity, up to which a write may be a force

SWIM_SHARE: Final = 0.6  # of `run_speed`, unless it has a `swim_speed`
WIND_TIME: Final = 0.25  # s of a zone's push that it gives way to, since its steering would undo all
SLIP_TIME: Final = 0.08  # s: on ice, stands in for a `time_to_run` of 0

OCTANT: Final = 0.41421356237309503  # the tangent of 22.5°, past which a heading counts as diagonal
MAX_FALL: Final[i64] = 4096  # px of one tick's fall in which a ledge is looked for


@final
class Actor(Record):
    """A character, with its box and the components that it works with."""

    def __init__(self, box: Box, components: Components) -> None:
        self.entity = box.entity
        self.box: Final = box
        self.top_down: Final = box.top_down
        self.character: Final[Character] = components[Character]
        self.given: Final[Controls] = components[Controls]
        self.controls = self.given  # those that count in this tick
        self.facing: Final[Facing | None] = components.get(Facing)
        self.walk: Final[Walk | None] = components.get(Walk)
        self.launched = False  # it jumped in this tick, and has yet to get its support's velocity
        self.paddling = False  # it swims up or down in this tick, and gravity is off
        self.driven_vy = box.velocity.y  # as its controls left it
        self.given_vy = 0.0  # what was added to that before it moved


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
    character._support_x, character._support_y = true_velocity(support, box.belt)


def inherit(box: Box, character: Character) -> None:
    """Give a jumper the velocity of what it took off from."""
    x, down = character._support_x, character._support_y * box.sign
    if (x != 0.0 or down != 0.0) and character.inherit is not Inherit.NONE:
        character._drift_x += x
        character._drift_y = down if character.inherit is Inherit.ALL else min(down, 0.0)
        box.velocity.x += x
        box.velocity.y += character._drift_y * box.sign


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
    elif box.grounded and space.any_materials():
        speed, time, grip = _traction(space, box, speed, time)
    wanted, medium = lean * speed + character._drift_x, box.move.medium
    if medium is not None and mode != CLIMBING:
        wanted += medium.push_x * WIND_TIME
    velocity.x = _toward(velocity.x, wanted, _most_change(space, character, time, grip))


def steer_from_above(space: Space, actor: Actor) -> None:
    """In a top-down world a character runs in any direction, and never jumps."""
    box, character = actor.box, actor.character
    x, y = max(-1.0, min(actor.controls.x, 1.0)), max(-1.0, min(actor.controls.y, 1.0))
    _face(actor, x, y)
    speed, time, grip = character.run_speed, character.time_to_run, 1.0
    if swims(actor):
        speed = swim_speed(character)
    elif space.any_materials():
        speed, time, grip = _traction(space, box, speed, time)
    speed /= max(length(x, y), 1.0)
    wanted_x, wanted_y, medium = x * speed + 0.0, y * speed + 0.0, box.move.medium
    if medium is not None:
        wanted_x += medium.push_x * WIND_TIME
        wanted_y += medium.push_y * WIND_TIME
    most = _most_change(space, character, time, grip)
    velocity = box.velocity
    change = length(wanted_x - velocity.x, wanted_y - velocity.y)
    if change <= most:
        velocity.x, velocity.y = wanted_x, wanted_y
    else:
        velocity.x += (wanted_x - velocity.x) * most / change
        velocity.y += (wanted_y - velocity.y) * most / change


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


def swims(actor: Actor) -> bool:
    """Whether a top-down character does. One that is seen from the side has a mode for it."""
    medium = actor.box.move.medium
    return medium is not None and medium.swim and swim_speed(actor.character) > 0.0


def _traction(space: Space, box: Box, speed: float, time: float) -> tuple[float, float, float]:
    """Return a top speed, the time to reach it, and the grip, as mud or ice underfoot leaves them."""
    friction = friction_under(space, box)
    if friction < 1.0:
        return speed, time if time > 0.0 else SLIP_TIME, friction
    return speed / friction, time, 1.0


def stroke(space: Space, box: Box, character: Character, downward: float) -> None:
    """Swim up or down for a tick."""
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


def go_on_with_move(space: Space, actor: Actor, thrown: bool) -> bool:
    """Make one tick of a dash or a knockback. Return False if it is over."""
    character, velocity = actor.character, actor.box.velocity
    is_dash, begun = bool(character._move[0]), bool(character._move[4])
    x, y, seconds = float(character._move[1]), float(character._move[2]), float(character._move[3])
    if begun and (seconds <= TOLERANCE or (is_dash and thrown)):
        character._move = ()
        if is_dash and not thrown:
            _slow_to_a_run(actor)
        return False
    if actor.top_down and is_dash:
        _face(actor, x, y)
    elif not (actor.top_down or begun):
        character._mode, character._cuttable, character._spare = FREE, False, 0.0
        character._drift_x = character._drift_y = character._kick = character._coyote = 0.0
        if is_dash and x != 0.0:
            character.facing = 1 if x > 0.0 else -1
    if is_dash or not begun:
        velocity.x, velocity.y = x, y
    character._move = (is_dash, x, y, seconds - 1.0 / space.tick_rate, True)
    return True


def _slow_to_a_run(actor: Actor) -> None:
    velocity, most = actor.box.velocity, actor.character.run_speed
    speed = length(velocity.x, velocity.y)
    if not actor.top_down:
        velocity.x, velocity.y = max(-most, min(velocity.x, most)), 0.0
    elif speed > most:
        velocity.x *= most / speed
        velocity.y *= most / speed


def at_ladder(space: Space, box: Box, top: i64, bottom: i64) -> bool:
    """Whether a ladder crosses a body's middle column between those rows."""
    return has_ladder(space.grid, box.x + (box.width >> 1), top, bottom)


def platform_beside(box: Box, way: i64) -> Box | None:
    """Return the highest solid platform that touches a side of a body."""
    best: Box | None = None
    up = box.down ^ 1
    for other in box.near:
        beside = _is_wall(other, box) and gap(box, other, way) == 0
        if beside and (best is None or other.edge(up) > best.edge(up)):
            best = other
    return best


def at_wall(box: Box, way: i64) -> bool:
    if box.touch & (TILE << way):
        return True
    return box.touch & (ENTITY << way) != 0 and platform_beside(box, way) is not None


def ledge_above(space: Space, box: Box, way: i64, reach: i64) -> i64:
    """Return how far above a body's top, up to `reach`, the wall beside it ends; -1 if it does not."""
    if _is_free_beside(space, box, way, 0, 1):
        return -1
    for rise in range(reach + 1):
        if _is_free_beside(space, box, way, -rise - 1, -rise):
            return rise
    return -1


def thin_ledge_below(space: Space, box: Box, way: i64, fall: i64) -> i64:
    """Return how far below a body's top is the first ledge that this fall takes it wholly past; else -1."""
    fall = min(fall, MAX_FALL)
    if fall < 1 or _is_free_beside(space, box, way, 0, fall):
        return -1
    if _is_free_beside(space, box, way, fall, fall + 1):
        for drop in range(fall):
            open_above = _is_free_beside(space, box, way, drop - 1, drop)
            if open_above and not _is_free_beside(space, box, way, drop, drop + 1):
                return drop
    return -1


def _is_free_beside(space: Space, box: Box, way: i64, near: i64, far: i64) -> bool:
    """Whether the column beside a body is free, between two distances below its top."""
    x = box.x + box.width if way == RIGHT else box.x - 1
    top, bottom = rows_below(box, near - box.height, far - box.height)
    return _is_free(space, box, x, top, x + 1, bottom)


def way_round_corner(space: Space, box: Box, rise: i64, most: i64, lean: float) -> i64:
    """Return the least sideways shift that lets a body rise, never against its `lean`; else 0."""
    for size in range(i64(1), min(most, box.width) + 1):
        if lean >= 0.0 and _can_rise(space, box, RIGHT, size, rise):
            return size
        if lean <= 0.0 and _can_rise(space, box, LEFT, size, rise):
            return -size
    return 0


def _can_rise(space: Space, box: Box, way: i64, shift: i64, rise: i64) -> bool:
    left = box.x + (shift if way == RIGHT else -shift)
    right, up = left + box.width, box.down ^ 1
    if sweep(space.grid, left, box.y, right, box.y + box.height, up, rise, SOLIDS) < rise:
        return False
    top, bottom = rows_below(box, -box.height - rise, 0)
    return _is_free(space, box, left, top, right, bottom)


def _is_free(space: Space, box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    if len(solid_parts(space.grid, left, top, right, bottom)) > 0:
        return False
    space.broad.cover(box, left, top, right, bottom)
    for other in box.near:  # noqa: SIM110 - a generator would cost an allocation
        if _is_wall(other, box) and overlaps(other, left, top, right, bottom):
            return False
    return True


def _is_wall(other: Box, box: Box) -> bool:
    return not other.is_body and not other.one_way and collide(box, other)
