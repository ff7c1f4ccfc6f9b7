"""Reporting crushes, and putting a body back after it has come to harm."""

from typing import Final, final

from ...components import _checks
from ...components.bodies import Respawn
from ...components.events import Crushed
from ..collision.box import CRUSHED, IN_HAZARD, Box
from ..collision.box_parts import NOBODY
from ..collision.contacts import set_touch
from ..collision.placing import Placing
from ..collision.space import Space
from ..core.checks import named
from ..core.roster import sort_by_id
from ..core.stage import NO_COMPONENTS, Stage
from .carrying import Carrying


@final
class Respawning:
    def __init__(self, space: Space) -> None:
        self.entities: Final = space.entities
        self.placing: Final[Placing] = space.part(Placing)

    def after_crush(self, crushed: list[Box]) -> None:
        for body in crushed:
            respawn = self._of(body)
            if respawn is not None:
                self._respawn(body, respawn)
        self.placing.settle()

    def after_harm(self, hazard: list[Box], fall: list[Box]) -> None:
        """Respawn those of these bodies that ask for it."""
        for body in hazard:
            respawn = self._of(body)
            if respawn is not None and (respawn.on_hazard or (respawn.on_fall and body in fall)):
                self._respawn(body, respawn)
        for body in fall:
            respawn = self._of(body)
            if respawn is not None and (respawn.on_fall or (respawn.on_hazard and body in hazard)):
                self._respawn(body, respawn)
        self.placing.settle()

    def minds_hazards(self, body: Box) -> bool:
        respawn = self._of(body)
        return respawn is not None and bool(respawn.on_hazard)

    def _of(self, body: Box) -> Respawn | None:
        return self.entities.get(int(body.entity), NO_COMPONENTS).get(Respawn)

    def _respawn(self, body: Box, respawn: Respawn) -> None:
        x = _checks.coordinate(named(body.entity, "Respawn.x"), respawn.x)
        y = _checks.coordinate(named(body.entity, "Respawn.y"), respawn.y)
        body.velocity.x = body.velocity.y = 0.0
        body.rising = False
        set_touch(body, body.touch & ~(CRUSHED | IN_HAZARD))
        self.placing.put(body, x, y)


@final
class Crushing(Stage):
    """Turns the presses that remain into crushes, and frees the bodies that have room again."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.placing: Final[Placing] = space.part(Placing)
        self.respawning: Final[Respawning] = space.part(Respawning)
        self.crushed: list[Box] = []

    def restored(self) -> None:
        self.crushed = [body for body in self.space.agenda.bodies.ordered() if body.touch & CRUSHED]

    def run(self) -> None:
        if self.space.paused and not self.carrying.moved:
            return
        if len(self.crushed) > 0:  # one that has respawned or gone must leave no trace, as after a restore
            self.crushed = [body for body in self.crushed if body.touch & CRUSHED and not body.gone]
        if len(self.space.pressed) == 0 and len(self.crushed) == 0:
            return
        if len(self.space.pressed) > 0:
            self._free_the_stuck()
        jammed = self.carrying.judge()
        sort_by_id(jammed)
        for body in self.crushed:
            if body.move.jammed_by == NOBODY:
                set_touch(body, body.touch & ~CRUSHED)
                self.placing.unsettle(body)  # a tile may have been put on it meanwhile
        self.crushed = jammed
        for body in jammed:
            if body.touch & CRUSHED == 0:
                self.space.emit(Crushed, body.entity).by = int(body.move.jammed_by)
                set_touch(body, body.touch | CRUSHED)
            body.move.jammed_by = NOBODY
            body.velocity.x = body.velocity.y = body.remainder_x = body.remainder_y = 0.0
            body.active = False
            body.mark_stale()
        self.respawning.after_crush(jammed)

    def _free_the_stuck(self) -> None:
        """One that has a way out by now must jam nobody, and its leaving may open a way for the next."""
        stuck = len(self.placing.stuck) + 1
        while 0 < len(self.placing.stuck) < stuck:
            stuck = len(self.placing.stuck)
            self.placing.settle()
