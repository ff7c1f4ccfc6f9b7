"""Reporting crushes, and respawning."""

from typing import Any, final

from ..components import _checks
from ..components.bodies import Respawn
from ..components.events import Crushed
from .box import CRUSHED, IN_HAZARD, NOBODY, Box
from .carrying import Carrying
from .checking import named
from .contacts import set_touch
from .placing import Placing
from .roster import Watcher
from .space import Space


@final
class Crushing(Watcher):
    def __init__(self, space: Space, carrying: Carrying, placing: Placing) -> None:
        self.space = space
        self.carrying = carrying
        self.placing = placing
        self.crushed: list[Box] = []
        self._respawns: dict[int, Respawn] = {}

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Respawn in components:
            self._respawns[entity] = components[Respawn]
        else:
            self._respawns.pop(entity, None)

    def unbind(self, entity: int) -> None:
        self._respawns.pop(entity, None)

    def run(self) -> None:
        if len(self.crushed) > 0:  # one that has respawned or gone must leave no trace, as after a restore
            bodies = self.space.bodies
            self.crushed = [b for b in self.crushed if b.touch & CRUSHED and bodies.get(int(b.entity)) is b]
        if len(self.space.pressed) == 0 and len(self.crushed) == 0:
            return
        jammed = sorted(self.carrying.judge(), key=lambda body: body.entity)
        for body in self.crushed:
            if body.jammed_by == NOBODY:
                set_touch(body, body.touch & ~CRUSHED)
                self.placing.unsettle(body)  # a tile may have been put on it meanwhile
        self.crushed = jammed
        for body in jammed:
            if body.touch & CRUSHED == 0:
                self.space.emit(Crushed, body.entity).by = int(body.jammed_by)
                set_touch(body, body.touch | CRUSHED)
            body.jammed_by = NOBODY
            body.velocity.x = body.velocity.y = body.remainder_x = body.remainder_y = 0.0
            body.active = False
            body.stale = True
        for body in jammed:
            respawn = self._respawns.get(int(body.entity))
            if respawn is not None:
                self._respawn(body, respawn)
        self.placing.settle()

    def respawn_after(self, hazard: list[Box], fall: list[Box]) -> None:
        """Respawn those of these bodies that ask for it."""
        for body in hazard + fall:
            respawn = self._respawns.get(int(body.entity))
            if respawn is not None and (
                (respawn.on_hazard and body in hazard) or (respawn.on_fall and body in fall)
            ):
                self._respawn(body, respawn)
        self.placing.settle()

    def _respawn(self, body: Box, respawn: Respawn) -> None:
        x = _checks.coordinate(named(body.entity, "Respawn.x"), respawn.x)
        y = _checks.coordinate(named(body.entity, "Respawn.y"), respawn.y)
        body.velocity.x = body.velocity.y = 0.0
        body.rising = False
        set_touch(body, body.touch & ~(CRUSHED | IN_HAZARD))
        self.placing.put(body, x, y)
