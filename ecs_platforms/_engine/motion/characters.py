"""The stages that turn controls into running, jumping and climbing, and say what each character does."""

import math
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import magnitude, nearest
from ...components.bodies import Body
from ...components.characters import (
    CLIMBING,
    FREE,
    HANGING,
    PRESSED,
    SLIDING,
    SWIMMING,
    Character,
    Controls,
)
from ...components.choices import CharacterState, Inherit
from ..collision.box import LEFT, RIGHT, Box, rows_below, way_across
from ..collision.box_parts import NOBODY, Medium
from ..collision.push_group import WALK, PushGroup
from ..collision.space import ALONE, Space
from ..collision.terrain import SOLIDS
from ..core.checks import check_named, named
from ..core.roster import Roster
from ..core.stage import Components, Feature, Kinds, Stage
from .character_moves import (
    Actor,
    at_ladder,
    at_wall,
    cut_short,
    go_on_with_move,
    inherit,
    is_dashing,
    is_thrown,
    ledge_above,
    note_support,
    note_writes,
    own_gravity,
    platform_beside,
    set_fall_speed,
    steer,
    steer_from_above,
    stroke,
    swim_speed,
    swims,
    take_off,
    thin_ledge_below,
    way_round_corner,
)

UNTOUCHED: Final = Controls()  # never written
KICK_TIME: Final = 0.15  # s after a wall jump in which it cannot steer back

STATES: Final[list[Any]] = list(CharacterState)  # indexed, because an enum's attribute is a slow lookup
IDLE: Final[i64] = 0
RUN: Final[i64] = 1
JUMP: Final[i64] = 2
FALL: Final[i64] = 3  # and after it, one for each mode
SWIM: Final[i64] = 7
DASH: Final[i64] = 8
KNOCKED: Final[i64] = 9


@final
class Characters(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Character,),
        values=(CharacterState, Inherit),
        brings={Character: (Controls, Body)},
        personal=(Character,),
    )
    concerns: ClassVar[Kinds] = (Character,)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.actors: Roster[Actor] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        box = self.space.bodies.get(entity) if Character in components else None
        known = self.actors.get(entity)
        if known is not None and (box is None or box.top_down != known.top_down):
            self._release(known)
            known = None
        if box is not None:
            actor = Actor(box, components)
            if known is not None:
                actor.driven_vy = known.driven_vy
            box.steered = True
            self.actors.put(actor)

    def _release(self, actor: Actor) -> None:
        box = actor.box
        box.own_gravity = math.nan
        box.climbs = box.heavy = box.steered = False
        _grip(box, None)
        self.actors.drop(int(actor.entity))

    def teleported(self, entity: int) -> None:
        actor = self.actors.get(entity)
        if actor is None:
            return
        character = actor.character
        if len(character._move) > 0 and character._move[4]:  # a dash or a knockback that has begun
            character._move = ()
        if not actor.top_down:
            character._mode = FREE
            character._coyote = character._kick = character._drift_x = character._drift_y = 0.0
            actor.launched = False
            _grip(actor.box, None)

    def check(self) -> None:
        for actor in self.actors.items:
            character, controls = actor.character, actor.given
            if not character._looks_sound():
                check_named(actor.entity, character)
            if controls.x != controls.x or controls.y != controls.y:
                _checks.finite(named(actor.entity, "Controls.x"), controls.x)
                _checks.finite(named(actor.entity, "Controls.y"), controls.y)
            if actor.top_down:
                continue
            box, climbs, heavy = actor.box, character.climb_speed > 0.0, character.time_to_peak is not None
            if box.climbs != climbs or box.heavy != heavy:
                box.climbs, box.heavy = climbs, heavy
                self.space.disturb(box)

    def run(self) -> None:
        for actor in self.actors.items:
            box, character = actor.box, actor.character
            if self.space.waits(actor.entity):
                is_brief = self.space.pause >= 0  # as after a hit, when a player goes on playing
                if is_brief and actor.given._has_new_jump() and not (character.locked or actor.top_down):
                    character._buffer = character.jump_buffer * self.space.tick_rate + 2.0
                continue
            locked = character.locked is not False and bool(character.locked) and actor.walk is None
            actor.controls = UNTOUCHED if locked else actor.given
            box.wake()
            if actor.top_down:
                self._drive_from_above(actor, box)
                continue
            actor.paddling = False
            if not box.is_trapped():
                self._drive(actor, box, character, actor.controls)
            if locked:  # a press that began in the lock is no jump afterward
                character._jump_held = bool(actor.given.jump)
            # For a trapped one too: it may be freed later in this tick, and no snapshot holds this.
            weightless = character._mode in (CLIMBING, HANGING) or actor.paddling or is_dashing(character)
            box.own_gravity = 0.0 if weightless else own_gravity(self.space, character)
            actor.driven_vy = box.velocity.y

    def _drive_from_above(self, actor: Actor, box: Box) -> None:
        if not box.is_trapped():
            box.active = True
            busy = len(actor.character._move) > 0 and go_on_with_move(self.space, actor, False)
            if not busy and actor.walk is None:
                steer_from_above(self.space, actor)

    def _drive(self, actor: Actor, box: Box, character: Character, controls: Controls) -> None:
        jump, down = bool(controls.jump), controls.y > PRESSED
        lean = max(-1.0, min(controls.x, 1.0))
        pressed, ducked = jump and not character._jump_held, down and not character._down_held
        character._jump_held, character._down_held = jump, down
        character._coyote = max(character._coyote - 1.0, 0.0)
        character._buffer = max(character._buffer - 1.0, 0.0)
        if pressed:
            character._buffer = character.jump_buffer * self.space.tick_rate + 1.0
        thrown = note_writes(self.space, box, character)
        standing = box.grounded and box.fall_speed() >= 0.0
        if standing:
            self._stand(box, character)
        box.active = True
        if len(character._move) > 0 and go_on_with_move(self.space, actor, thrown):
            _grip(box, None)
            return
        if standing and down and (pressed or ducked or self._over_ladder(box)):
            self._drop(box, character)

        self._hold_on(box, character, controls, lean)
        if box.move.medium is not None and character._mode == FREE:
            self._swim(actor, box.move.medium, -1.0 if jump else max(-1.0, min(controls.y, 1.0)))
        steer(self.space, box, character, lean)
        if character._mode == CLIMBING and lean == 0.0 and controls.y != 0.0:
            self._center_on_ladder(box, character)
        if character._buffer > PRESSED:
            self._try_jump(actor, pressed, lean)
        if box.fall_speed() < 0.0 and character._mode == FREE:
            self._rise(box, character, jump, lean)

    def _swim(self, actor: Actor, medium: Medium, downward: float) -> None:
        box, character = actor.box, actor.character
        speed = swim_speed(character)
        leaping = character._cuttable and box.fall_speed() < -speed
        if not medium.swim or speed == 0.0 or leaping or is_thrown(box, character, speed):
            return
        character._mode = SWIMMING
        self._stand(box, character)
        if medium.submerged:
            character._buffer = 0.0
        elif character._jump_held:  # with its head above water, it can jump out
            character._buffer = 1.0
            return
        if downward != 0.0:
            actor.paddling = True
            stroke(self.space, box, character, downward)
            if downward < 0.0 and medium.air_above:  # it treads water, and does not hop out and fall back
                left = max(medium.depth + box.remainder_y * box.sign, 0.0)
                set_fall_speed(box, max(box.fall_speed(), -left * self.space.tick_rate))

    def _stand(self, box: Box, character: Character) -> None:
        """Note firm footing, on the ground or on a hold."""
        box.velocity.x -= character._drift_x  # its velocity is relative to its support again
        character._drift_x = character._drift_y = character._jumps_used = character._kick = 0.0
        character._cuttable = False
        character._coyote = character.coyote_time * self.space.tick_rate + 1.0 + PRESSED
        note_support(box, character, box.parent)

    def _over_ladder(self, box: Box) -> bool:
        top, bottom = rows_below(box, 0, 1)
        return box.climbs and at_ladder(self.space, box, top, bottom)

    def _drop(self, box: Box, character: Character) -> None:
        if self.space.room(box, box.down, 1, SOLIDS, ALONE) > 0:
            box.dropping = True
            character._buffer = character._coyote = 0.0

    def _hold_on(self, box: Box, character: Character, controls: Controls, lean: float) -> None:
        """Take, keep or let go of a ladder, a ledge or a wall."""
        was = character._mode
        character._mode = FREE
        wall: Box | None = None
        reaches_for_ladder = box.climbs and (was == CLIMBING or abs(controls.y) > PRESSED)
        if reaches_for_ladder and self._climbs(box, character, controls, was):
            character._mode = CLIMBING
        elif not box.grounded and box.fall_speed() >= 0.0:
            way = RIGHT if character.facing > 0 else LEFT
            toward = lean * float(character.facing)
            if toward > 0.0 or (was == HANGING and toward == 0.0):
                character._mode = self._clings(box, character, way, controls.y > PRESSED)
                wall = platform_beside(box, way) if character._mode != FREE else None
        if was == CLIMBING and character._mode != CLIMBING and not is_thrown(box, character, 0.0):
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
        if was != CLIMBING and character._cuttable and box.fall_speed() < -character.climb_speed:
            return False  # or a jump from a ladder would end at once
        if is_thrown(box, character, character.climb_speed):
            return False
        set_fall_speed(box, max(-1.0, min(controls.y, 1.0)) * character.climb_speed)
        character._spare = math.inf
        return True

    def _center_on_ladder(self, box: Box, character: Character) -> None:
        """Ease to the middle of the ladder, so that a shoulder does not catch on the floor beside it."""
        tile = self.space.grid.tile_width
        offset = (tile >> 1) - (box.x + (box.width >> 1)) % tile
        if offset != 0:
            pace = max(nearest(character.climb_speed / self.space.tick_rate), 1)
            self.group.move(box, way_across(offset), min(magnitude(offset), pace), WALK)

    def _clings(self, box: Box, character: Character, way: i64, down: bool) -> int:
        pull = own_gravity(self.space, character) * box.body.gravity_scale / self.space.tick_rate
        touching, slide = at_wall(box, way), character.wall_slide_speed
        if character.ledge_grab and not down:
            speed = box.fall_speed()
            speed = min(speed + pull, max(speed, box.body.max_fall_speed))
            speed = min(speed, slide) if touching and slide is not None else speed
            if (touching and self._catches_ledge(box, way)) or self._reaches_ledge(box, way, speed):
                box.velocity.y = box.remainder_y = 0.0
                return HANGING
        if slide is None or not touching:
            return FREE
        set_fall_speed(box, max(min(box.fall_speed(), slide - pull), 0.0))
        return SLIDING

    def _catches_ledge(self, box: Box, way: i64) -> bool:
        """Pull up to a ledge that its hands have passed in the last tick."""
        fallen = nearest(box.fall_speed() / self.space.tick_rate) + self._wall_rise(box, way)
        rise = ledge_above(self.space, box, way, min(fallen + 2, 4 * box.height))
        return rise == 0 or (rise > 0 and self.group.move(box, box.down ^ 1, rise, WALK) == rise)

    def _reaches_ledge(self, box: Box, way: i64, speed: float) -> bool:
        """Drop to a ledge that is so thin that by the next tick its hands would be beneath it."""
        fall = nearest(box.remainder_y * box.sign + speed / self.space.tick_rate) + self._wall_rise(box, way)
        drop = thin_ledge_below(self.space, box, way, fall)
        return drop == 0 or (drop > 0 and self.group.move(box, box.down, drop, WALK) == drop)

    def _wall_rise(self, box: Box, way: i64) -> i64:
        wall = platform_beside(box, way)
        return i64(0) if wall is None else nearest(max(-wall.true_vy * box.sign, 0.0) / self.space.tick_rate)

    def _try_jump(self, actor: Actor, pressed: bool, lean: float) -> None:
        box, character = actor.box, actor.character
        if character._coyote > 1.0:
            self._jump(actor)
            return
        facing = RIGHT if character.facing > 0 else LEFT
        way = facing if at_wall(box, facing) else facing ^ 1
        if character.wall_jump and at_wall(box, way):
            note_support(box, character, platform_beside(box, way))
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
        box = actor.box
        take_off(self.space, box, actor.character)
        _grip(box, None)
        if box.parent is None:
            inherit(box, actor.character)
        else:
            actor.launched = True  # it is still carried in this tick, which must not count twice

    def _rise(self, box: Box, character: Character, jump: bool, lean: float) -> None:
        if character._cuttable and not jump:
            cut_short(self.space, box, character)
        rise, up = nearest(-box.fall_speed() / self.space.tick_rate) + 1, box.down ^ 1
        if character.corner_correction >= 1.0 and self.space.room(box, up, rise, SOLIDS, ALONE) < rise:
            blocker = self.space.blocker
            if blocker is None or not blocker.is_body:
                shift = way_round_corner(self.space, box, rise, i64(character.corner_correction), lean)
                if shift != 0:
                    self.group.move(box, way_across(shift), magnitude(shift), WALK)


@final
class CharacterWrites(Stage):
    concerns: ClassVar[Kinds] = (Character,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.actors: Final[Roster[Actor]] = space.part(Characters).actors

    def run(self) -> None:
        """Before the bodies move: note what users' systems have added since the controls were read."""
        if not self.space.top_down:
            for actor in self.actors.items:
                actor.given_vy = actor.box.velocity.y - actor.driven_vy


@final
class CharacterStates(Stage):
    concerns: ClassVar[Kinds] = (Character,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.actors: Final[Roster[Actor]] = space.part(Characters).actors

    def run(self) -> None:
        """After the bodies have moved: hand jumpers their inheritance, and say what each is doing."""
        for actor in self.actors.items:
            if self.space.waits(actor.entity):
                continue
            character = actor.character
            state = self._state_from_above(actor) if actor.top_down else self._end_move(actor)
            if len(character._move) > 0:
                state = DASH if is_dashing(character) else KNOCKED
            character.state = STATES[state]

    def _end_move(self, actor: Actor) -> i64:
        """Note how a move has left a character that is seen from the side, and return its state."""
        box, character = actor.box, actor.character
        if actor.launched:
            actor.launched = False
            inherit(box, character)
        rebounded = box.rebounded and box.fall_speed() < 0.0
        character._left_vy = 0.0 if rebounded else box.velocity.y - actor.given_vy
        if rebounded:
            character._jumps_used = character._coyote = 0.0
        if character._mode != FREE:
            return FALL + character._mode
        if box.grounded and not rebounded:
            steered = actor.controls.x != 0.0 or self.space.old_rules is not None
            return RUN if steered and box.velocity.x != 0.0 else IDLE
        return JUMP if box.fall_speed() < 0.0 else FALL

    def _state_from_above(self, actor: Actor) -> i64:
        if swims(actor):
            return SWIM
        if actor.walk is not None:
            return RUN if actor.walk.current_speed > 0.0 else IDLE
        # By its controls, or its legs would stop and start against a wall, and run in a wind.
        steered = actor.controls.x != 0.0 or actor.controls.y != 0.0
        if self.space.old_rules is not None:
            steered = steered or actor.box.velocity.x != 0.0 or actor.box.velocity.y != 0.0
        return RUN if steered else IDLE


def _grip(box: Box, wall: Box | None) -> None:
    """Make a platform that a character holds carry it, or let go."""
    if wall is not None:
        box.grip = wall.entity
        box.set_parent(wall)
        box.mark_stale()
    elif box.grip != NOBODY:
        box.grip = NOBODY
        box.mark_stale()
