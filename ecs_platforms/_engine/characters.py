"""Turning controls into running and jumping."""

import math
from typing import Any, final

from ..components import _checks
from ..components.character import Character, Controls
from .box import CRUSHED, STUCK, Box
from .intake import named
from .roster import Record, Roster, Watcher
from .space import Space


@final
class Actor(Record):
    def __init__(self, box: Box, character: Character, controls: Controls) -> None:
        self.entity = box.entity
        self.box = box
        self.character = character
        self.controls = controls


@final
class Characters(Watcher):
    def __init__(self, space: Space) -> None:
        self.space = space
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
            self.actors.drop(entity)

    def check(self) -> None:
        for actor in self.actors.items:
            character, controls = actor.character, actor.controls
            try:
                character._check()
            except ValueError as error:
                raise ValueError(named(actor.entity, str(error))) from None
            if math.isnan(controls.x + controls.y):
                _checks.finite(named(actor.entity, "Controls.x"), controls.x)
                _checks.finite(named(actor.entity, "Controls.y"), controls.y)

    def run(self) -> None:
        for actor in self.actors.items:
            if actor.box.touch & (CRUSHED | STUCK) == 0:
                self._drive(actor.box, actor.character, actor.controls)

    def _drive(self, box: Box, character: Character, controls: Controls) -> None:
        peak = character.time_to_peak
        box.own_gravity = math.nan if peak is None else 2.0 * character.jump_height / (peak * peak)
        gravity = (self.space.gravity if peak is None else box.own_gravity) * box.body.gravity_scale
        box.velocity.x = max(-1.0, min(controls.x, 1.0)) * character.run_speed
        jump, down = bool(controls.jump), controls.y > 0.5
        if box.grounded and down and not character._down_held:
            box.dropping = True
        elif box.grounded and jump and not character._jump_held and gravity > 0.0:
            # Half a tick of gravity more, which the first step takes off, puts the peak at the height.
            box.velocity.y = (
                -math.sqrt(2.0 * gravity * character.jump_height) - gravity / self.space.tick_rate / 2.0
            )
        character._jump_held, character._down_held = jump, down
        box.active = True
