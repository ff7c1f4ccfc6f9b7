"""Turning controls into running, jumping and climbing."""

import math
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.characters import Character, Controls
from ...components.choices import CharacterState, Inherit
from ..collision.box import CRUSHED, DOWN, ENTITY, LEFT, RIGHT, STUCK, TILE, UP, Box
from ..collision.box_parts import NOBODY
from ..collision.push_group import STROLL, PushGroup
from ..collision.space import ALONE, Space
from ..collision.terrain import SOLIDS
from ..core.checks import check_named, named
from ..core.numbers import magnitude, nearest
from ..core.roster import Record, Roster
from ..core.stage import Feature, Stage
from .feature import CHARACTERS
from .ladders_and_ledges import at_ladder, at_wall, ledge_above, platform_beside, way_round_corner

# What a character holds on to.
FREE: Final = 0
CLIMBING: Final = 1
SLIDING: Final = 2
HANGING: Final = 3

PRESSED: Final = 0.5  # how far a stick is tilted before up or down counts
KICK_TIME: Final = 0.15  # s after a wall jump in which it cannot steer back

STATES: Final[list[Any]] = list(CharacterState)  # indexed, because an enum's attribute is a slow lookup
IDLE: Final = 0
RUN: Final = 1
JUMP: Final = 2
FALL: Final = 3  # and after it, one for each hold


@final
class Actor(Record):
    def __init__(self, box: Box, character: Character, controls: Controls) -> None:
        self.entity = box.entity
        self.box = box
        self.character = character
        self.controls = controls
        self.launched = False  # it jumped in this tick, and has yet to get its support's velocity


@final
class Characters(Stage):
    feature: ClassVar[Feature | None] = CHARACTERS

    def __init__(self, space: Space) -> None:
        self.space = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.actors: Roster[Actor] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        box = self.space.bodies.get(entity)
        if box is not None and Character in components:
            self.actors.put(Actor(box, components[Character], components[Controls]))
        else:
            self.unbind(entity)

    def unbind(self, entity: int) -> None:
        actor = self.actors.get(entity)
        if actor is not None:
            actor.box.own_gravity = math.nan
            actor.box.climbs = False
            _grip(actor.box, None)
            self.actors.drop(entity)

    def teleported(self, entity: int) -> None:
        actor = self.actors.get(entity)
        if actor is not None:
            character = actor.character
            character._mode = FREE
            character._coyote = character._kick = character._drift_x = character._drift_y = 0.0
            actor.launched = False
            _grip(actor.box, None)

    def check(self) -> None:
        for actor in self.actors.items:
            character, controls, box = actor.character, actor.controls, actor.box
            if not character._looks_sound():
                check_named(actor.entity, character)
            if controls.x != controls.x or controls.y != controls.y:
                _checks.finite(named(actor.entity, "Controls.x"), controls.x)
                _checks.finite(named(actor.entity, "Controls.y"), controls.y)
            if box.climbs != (character.climb_speed > 0.0):
                box.climbs = not box.climbs
                box.mark_stale()
                self.space.disturbed = True

    def run(self) -> None:
        for actor in self.actors.items:
            box, character = actor.box, actor.character
            box.wake()
            if box.touch & (CRUSHED | STUCK) == 0:
                self._drive(actor, box, character, actor.controls)
            # For a trapped one too: it may be freed later in this tick, and no snapshot holds this.
            holding_still = character._mode == CLIMBING or character._mode == HANGING
            box.own_gravity = 0.0 if holding_still else self._gravity(character)

    def _drive(self, actor: Actor, box: Box, character: Character, controls: Controls) -> None:
        jump, down = bool(controls.jump), controls.y > PRESSED
        lean = max(-1.0, min(controls.x, 1.0))
        pressed = jump and not character._jump_held
        character._coyote = max(character._coyote - 1.0, 0.0)
        character._buffer = max(character._buffer - 1.0, 0.0)
        if pressed:
            character._buffer = character.jump_buffer * self.space.tick_rate + 1.0
        if box.grounded and box.velocity.y >= 0.0:
            self._stand(box, character)
            if down and (pressed or not character._down_held or self._over_ladder(box)):
                self._drop(box, character)
        character._jump_held, character._down_held = jump, down

        self._hold_on(box, character, controls, lean)
        self._steer(box, character, lean)
        if character._mode == CLIMBING and lean == 0.0 and controls.y != 0.0:
            self._center_on_ladder(box, character)
        if character._buffer > PRESSED:
            self._try_jump(actor, pressed, lean)
        if box.velocity.y < 0.0 and character._mode == FREE:
            self._rise(box, character, jump, lean)
        box.active = True

    def _gravity(self, character: Character) -> float:
        peak = character.time_to_peak
        return self.space.gravity if peak is None else 2.0 * character.jump_height / (peak * peak)

    def _stand(self, box: Box, character: Character) -> None:
        """Note firm footing, on the ground or on a hold."""
        box.velocity.x -= character._drift_x  # its velocity is relative to its support again
        character._drift_x = character._drift_y = character._jumps_used = character._kick = 0.0
        character._cuttable = False
        character._coyote = character.coyote_time * self.space.tick_rate + 1.0 + PRESSED
        _note_support(box, character, box.parent)

    def _over_ladder(self, box: Box) -> bool:
        feet = box.y + box.height
        return box.climbs and at_ladder(self.space, box, feet, feet + 1)

    def _drop(self, box: Box, character: Character) -> None:
        if self.space.room(box, DOWN, 1, SOLIDS, ALONE) > 0:
            box.dropping = True
            character._buffer = character._coyote = 0.0

    def _hold_on(self, box: Box, character: Character, controls: Controls, lean: float) -> None:
        """Take, keep or let go of a ladder, a ledge or a wall."""
        was = character._mode
        character._mode = FREE
        wall: Box | None = None
        if (
            box.climbs
            and (was == CLIMBING or abs(controls.y) > PRESSED)
            and self._climbs(box, character, controls, was)
        ):
            character._mode = CLIMBING
        elif not box.grounded and box.velocity.y >= 0.0:
            way = RIGHT if character.facing > 0 else LEFT
            toward = lean * float(character.facing)
            if (toward > 0.0 or (was == HANGING and toward == 0.0)) and at_wall(box, way):
                character._mode = self._clings(box, character, way, controls.y > PRESSED)
                wall = platform_beside(box, way) if character._mode != FREE else None
        if was == CLIMBING and character._mode != CLIMBING:
            box.velocity.y = box.remainder_y = 0.0  # no hop off the top
        if box.grip != NOBODY or wall is not None:
            _grip(box, wall)
        if character._mode == CLIMBING or character._mode == HANGING:
            self._stand(box, character)

    def _climbs(self, box: Box, character: Character, controls: Controls, was: int) -> bool:
        if not at_ladder(self.space, box, box.y, box.y + box.height):
            return False
        if box.grounded and controls.y >= 0.0 and not box.dropping:
            return False
        if was != CLIMBING and character._cuttable and box.velocity.y < -character.climb_speed:
            return False  # or a jump from a ladder would end at once
        box.velocity.y = max(-1.0, min(controls.y, 1.0)) * character.climb_speed
        return True

    def _center_on_ladder(self, box: Box, character: Character) -> None:
        """Ease to the middle of the ladder, so that a shoulder does not catch on the floor beside it."""
        tile = self.space.grid.tile_width
        offset = (tile >> 1) - (box.x + (box.width >> 1)) % tile
        if offset != 0:
            pace = max(nearest(character.climb_speed / self.space.tick_rate), 1)
            self.group.move(box, RIGHT if offset > 0 else LEFT, min(magnitude(offset), pace), STROLL)

    def _clings(self, box: Box, character: Character, way: i64, down: bool) -> int:
        if character.ledge_grab and not down:
            # As far as it can have fallen past in one tick, and a little more for a wall that rises.
            fallen = nearest(box.velocity.y / self.space.tick_rate)
            wall = platform_beside(box, way)
            if wall is not None:
                fallen += nearest(max(-wall.true_vy, 0.0) / self.space.tick_rate)
            rise = ledge_above(self.space, box, way, min(fallen + 2, 4 * box.height))
            if rise == 0 or (rise > 0 and self.group.move(box, UP, rise, STROLL) == rise):
                box.velocity.y = box.remainder_y = 0.0
                return HANGING
        slide = character.wall_slide_speed
        if slide is None:
            return FREE
        pull = self._gravity(character) * box.body.gravity_scale / self.space.tick_rate
        box.velocity.y = max(min(box.velocity.y, slide - pull), 0.0)
        return SLIDING

    def _steer(self, box: Box, character: Character, lean: float) -> None:
        velocity = box.velocity
        if character._kick > 0.0:
            character._kick = max(character._kick - 1.0, 0.0)
            return
        if lean != 0.0:
            character.facing = 1 if lean > 0.0 else -1
        if character._mode == SLIDING or character._mode == HANGING:
            velocity.x = box.remainder_x = character._drift_x = 0.0
            return
        if velocity.x == 0.0 and box.touch & (TILE | ENTITY) << (RIGHT if character._drift_x > 0.0 else LEFT):
            character._drift_x = 0.0  # a wall took it
        speed = character.climb_speed if character._mode == CLIMBING else character.run_speed
        change = lean * speed + character._drift_x - velocity.x
        if character.time_to_run > 0.0:
            most = character.run_speed / (character.time_to_run * self.space.tick_rate)
            if not box.grounded and character._mode == FREE:
                most *= character.air_control
            if abs(change) > most:
                velocity.x += most if change > 0.0 else -most
                return
        velocity.x = lean * speed + character._drift_x

    def _try_jump(self, actor: Actor, pressed: bool, lean: float) -> None:
        box, character = actor.box, actor.character
        if character._coyote > 1.0:
            self._jump(actor)
            return
        facing = RIGHT if character.facing > 0 else LEFT
        way = facing if at_wall(box, facing) else facing ^ 1
        if character.wall_jump and at_wall(box, way):
            _note_support(box, character, platform_beside(box, way))
            character.facing = -1 if way == RIGHT else 1
            character._kick = KICK_TIME * self.space.tick_rate
            character._drift_x = 0.0
            box.velocity.x = float(character.facing) * character.run_speed
            self._jump(actor)
        elif pressed and character._jumps_used + 1.0 <= character.extra_jumps:
            character._jumps_used += 1.0
            character._support_x = character._support_y = 0.0
            self._jump(actor)

    def _jump(self, actor: Actor) -> None:
        box, character = actor.box, actor.character
        box.velocity.y = -self._launch_speed(box, character, 1.0)
        box.remainder_y = character._buffer = character._coyote = character._drift_y = 0.0
        character._mode = FREE
        character._cuttable = True
        _grip(box, None)
        if box.parent is None:
            _inherit(box, character)
        else:
            actor.launched = True  # it is still carried in this tick, which must not count twice

    def _launch_speed(self, box: Box, character: Character, share: float) -> float:
        gravity = max(self._gravity(character) * box.body.gravity_scale, 0.0)
        # Half a tick of gravity more, which the first step takes off, puts the peak at the height.
        return math.sqrt(2.0 * gravity * character.jump_height * share) + gravity / self.space.tick_rate / 2.0

    def _rise(self, box: Box, character: Character, jump: bool, lean: float) -> None:
        if character._cuttable and not jump:
            character._cuttable = False
            slowed = character._drift_y - self._launch_speed(box, character, character.short_hop)
            box.velocity.y = max(box.velocity.y, slowed)
        rise = nearest(-box.velocity.y / self.space.tick_rate) + 1
        if character.corner_correction >= 1.0 and self.space.room(box, UP, rise, SOLIDS, ALONE) < rise:
            blocker = self.space.blocker
            if blocker is None or not blocker.is_body:
                shift = way_round_corner(self.space, box, rise, i64(character.corner_correction), lean)
                if shift != 0:
                    self.group.move(box, RIGHT if shift > 0 else LEFT, magnitude(shift), STROLL)


@final
class CharacterStates(Stage):
    def __init__(self, space: Space) -> None:
        characters: Characters = space.part(Characters)
        self.actors: Final = characters.actors

    def run(self) -> None:
        """After the bodies have moved: hand jumpers their inheritance, and say what each is doing."""
        for actor in self.actors.items:
            box, character = actor.box, actor.character
            if actor.launched:
                actor.launched = False
                _inherit(box, character)
            if character._mode != FREE:
                state = FALL + character._mode
            elif box.grounded:
                state = IDLE if box.velocity.x == 0.0 else RUN
            else:
                state = JUMP if box.velocity.y < 0.0 else FALL
            character.state = STATES[state]


def _grip(box: Box, wall: Box | None) -> None:
    """Make a platform that a character holds carry it, or let go."""
    if wall is not None:
        box.grip = wall.entity
        box.set_parent(wall)
        box.mark_stale()
    elif box.grip != NOBODY:
        box.grip = NOBODY
        box.mark_stale()


def _note_support(box: Box, character: Character, support: Box | None) -> None:
    x, y = box.belt, 0.0
    while support is not None:
        x += support.velocity.x + support.belt if support.is_body else support.true_vx
        y += support.velocity.y if support.is_body else support.true_vy
        support = support.parent
    character._support_x, character._support_y = x, y


def _inherit(box: Box, character: Character) -> None:
    x, y = character._support_x, character._support_y
    if (x != 0.0 or y != 0.0) and character.inherit is not Inherit.NONE:
        character._drift_x += x
        character._drift_y = y if character.inherit is Inherit.ALL else min(y, 0.0)
        box.velocity.x += x
        box.velocity.y += character._drift_y
