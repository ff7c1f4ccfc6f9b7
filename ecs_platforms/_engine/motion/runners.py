"""Characters in a top-down world, which run in any direction and never jump."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.characters import Character, Controls
from ...components.walking import Facing, Walk
from ..collision.box import CRUSHED, STUCK, Box
from ..collision.contacts import floor_friction
from ..collision.space import Space
from ..core.checks import check_named, named
from ..core.numbers import TOLERANCE, length
from ..core.roster import Record, Roster
from ..core.stage import Components, Stage
from .character_moves import SLIP_TIME, WIND_TIME, is_dashing, swim_speed
from .characters import DASH, IDLE, KNOCKED, RUN, STATES

SWIM: Final = 7  # in STATES
OCTANT: Final = 0.41421356237309503  # the tangent of 22.5°, past which a heading counts as diagonal


@final
class Runner(Record):
    def __init__(self, box: Box, components: Components) -> None:
        self.entity = box.entity
        self.box: Final = box
        self.character: Final[Character] = components[Character]
        self.controls: Final[Controls] = components[Controls]
        self.facing: Final[Facing | None] = components.get(Facing)
        self.walk: Final[Walk | None] = components.get(Walk)


@final
class Runners(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.runners: Final[Roster[Runner]] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        known = self.runners.drop(entity)
        if known is not None:
            known.box.steered = Character in components
        if self.space.top_down and Character in components:
            box = self.space.bodies.get(entity)
            if box is not None:
                box.steered = True
                self.runners.put(Runner(box, components))

    def teleported(self, entity: int) -> None:
        runner = self.runners.get(entity)
        if runner is not None and len(runner.character._move) > 0 and runner.character._move[4]:
            runner.character._move = ()

    def check(self) -> None:
        for runner in self.runners.items:
            controls = runner.controls
            if not runner.character._looks_sound():
                check_named(runner.entity, runner.character)
            if controls.x != controls.x or controls.y != controls.y:
                _checks.finite(named(runner.entity, "Controls.x"), controls.x)
                _checks.finite(named(runner.entity, "Controls.y"), controls.y)

    def run(self) -> None:
        for runner in self.runners.items:
            box = runner.box
            box.wake()
            if box.touch & (CRUSHED | STUCK) == 0:
                box.active = True
                thrown = len(runner.character._move) > 0 and self._go_on_with_move(runner)
                if not thrown and runner.walk is None:
                    self._steer(runner)

    def _steer(self, runner: Runner) -> None:
        box, character, space = runner.box, runner.character, self.space
        x, y = max(-1.0, min(runner.controls.x, 1.0)), max(-1.0, min(runner.controls.y, 1.0))
        _face(runner, x, y)
        speed, time, grip = character.run_speed, character.time_to_run, 1.0
        if _swims(runner):
            speed = swim_speed(character)
        elif space.has_materials or space.grid.has_materials:
            friction = floor_friction(space.grid, box)
            speed /= max(friction, 1.0)
            if friction < 1.0:
                grip, time = friction, time if time > 0.0 else SLIP_TIME
        speed /= max(length(x, y), 1.0)
        wanted_x, wanted_y, medium = x * speed + 0.0, y * speed + 0.0, box.move.medium
        if medium is not None:
            wanted_x += medium.push_x * WIND_TIME
            wanted_y += medium.push_y * WIND_TIME
        most = character.run_speed / (time * space.tick_rate) * grip if time > 0.0 else math.inf
        velocity = box.velocity
        change = length(wanted_x - velocity.x, wanted_y - velocity.y)
        if change <= most:
            velocity.x, velocity.y = wanted_x, wanted_y
        else:
            velocity.x += (wanted_x - velocity.x) * most / change
            velocity.y += (wanted_y - velocity.y) * most / change

    def _go_on_with_move(self, runner: Runner) -> bool:
        """Make one tick of a dash or a knockback. Return False if it is over."""
        character, velocity = runner.character, runner.box.velocity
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
            _face(runner, x, y)
        if is_dash or not begun:
            velocity.x, velocity.y = x, y
        character._move = (is_dash, x, y, seconds - 1.0 / self.space.tick_rate, True)
        return True


@final
class RunnerStates(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        runners: Runners = space.part(Runners)
        self.runners: Final = runners.runners

    def run(self) -> None:
        for runner in self.runners.items:
            runner.character.state = STATES[_state_of(runner, self.space.old_rules is not None)]


def _state_of(runner: Runner, old_rules: bool) -> i64:
    character, velocity, walk = runner.character, runner.box.velocity, runner.walk
    if len(character._move) > 0:
        return DASH if is_dashing(character) else KNOCKED
    if _swims(runner):
        return SWIM
    if walk is not None:
        return RUN if walk.current_speed > 0.0 else IDLE
    # By its controls, or its legs would stop and start against a wall, and run in a wind.
    steered = runner.controls.x != 0.0 or runner.controls.y != 0.0
    return RUN if steered or (old_rules and (velocity.x != 0.0 or velocity.y != 0.0)) else IDLE


def _swims(runner: Runner) -> bool:
    medium = runner.box.move.medium
    return medium is not None and medium.swim and swim_speed(runner.character) > 0.0


def _face(runner: Runner, x: float, y: float) -> None:
    """Turn to the nearest of eight directions."""
    if x == 0.0 and y == 0.0:
        return
    across = math.copysign(1.0, x) if abs(x) > abs(y) * OCTANT else 0.0
    if across != 0.0:
        runner.character.facing = 1 if across > 0.0 else -1
    facing = runner.facing
    if facing is not None:
        facing.x, facing.y = across, math.copysign(1.0, y) if abs(y) > abs(x) * OCTANT else 0.0
