"""Putting a body back after it has come to harm."""

from typing import Final, final

from ...components import _checks
from ...components.bodies import Respawn
from ..collision.box import CRUSHED, IN_HAZARD, Box
from ..collision.contacts import set_touch
from ..collision.placing import Placing
from ..collision.space import Space
from ..core.checks import named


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
        components = self.entities.get(int(body.entity))
        return None if components is None else components.get(Respawn)

    def _respawn(self, body: Box, respawn: Respawn) -> None:
        x = _checks.coordinate(named(body.entity, "Respawn.x"), respawn.x)
        y = _checks.coordinate(named(body.entity, "Respawn.y"), respawn.y)
        body.velocity.x = body.velocity.y = 0.0
        body.rising = False
        set_touch(body, body.touch & ~(CRUSHED | IN_HAZARD))
        self.placing.put(body, x, y)
