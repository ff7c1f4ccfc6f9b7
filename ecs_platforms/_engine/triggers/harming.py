"""Hazards, both tiles and boxes, and falling out of the map."""

from typing import ClassVar, Final, cast, final

from mypy_extensions import i64

from ...components.bodies import Hazard
from ...components.events import FellOut, HazardTouched
from ..collision.box import FELL, IN_HAZARD, Box, overlaps
from ..collision.box_parts import NOBODY
from ..collision.contacts import set_touch, update_contacts
from ..collision.space import Space
from ..collision.spatial_hash import Proxy
from ..collision.trails import crossed_hazard, in_hazard, trail_bounds, trails_met
from ..core.roster import BY_ID, sort_by_id
from ..core.stage import Components, Kinds, Stage
from ..motion.crushing import Respawning
from .tracking import Trigger, Triggers

NO_HAZARDS: Final[list[Trigger]] = []  # never written


@final
class Harming(Stage):
    binds: ClassVar[Kinds] = (Hazard,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.respawning: Final[Respawning] = space.part(Respawning)
        self.hazards: Final = Triggers(space, Hazard)
        self._needed = False  # there is a hazard that is a box, or a body may still be marked as in one

    def is_needed(self) -> bool:
        return self._needed or self.space.grid.has_hazards

    def bind(self, entity: int, components: Components) -> None:
        if len(components) == 0:
            self.teleported(entity)
        self.hazards.bind(entity, components)
        if Hazard in components:
            self._needed = self.space.unsensed = True

    def teleported(self, entity: int) -> None:
        if self.hazards.all.get(entity) is not None:
            self.hazards.teleported(entity)
            self.space.unsensed = True

    def is_late(self) -> bool:
        return self.hazards.any() and not all(one.is_in_place() for one in self.hazards.awake.ordered())

    def check(self) -> None:
        self.hazards.check()
        self.space.unsensed = self.space.unsensed or self.is_late()

    def restored(self) -> None:
        if not self.is_needed():
            self._needed = any(body.touch & IN_HAZARD for body in self.space.agenda.bodies.ordered())

    def validate(self) -> None:
        self.hazards.validate()

    def harm(self) -> None:
        """Report and respawn all that have come to harm. `Sensing` calls this, as it keeps the trails."""
        space = self.space
        victims: list[Box] = []
        if self.is_needed():
            moving = self.hazards.file()
            for hazard in moving:
                left, top, right, bottom = trail_bounds(hazard)
                for body in space.broad.bodies_in(left - 1, top - 1, right + 1, bottom + 1):
                    body.wake()
            for body in space.agenda.bodies.ordered():
                if self.is_harmed(body, self._hazards_near(body)):
                    victims.append(body)
            self.hazards.rest(moving)
        if len(victims) > 0 or len(space.fallen) > 0:
            fallen = [body for body in space.fallen if not body.gone]
            space.fallen = []
            for body in sorted(fallen, key=BY_ID):
                body.touch &= ~FELL
                space.emit(FellOut, body.entity)
            self.respawning.after_harm(victims, fallen)
            space.disturbed = False
            update_contacts(space)

    def _hazards_near(self, body: Box) -> list[Trigger]:
        if self.hazards.index.count == 0:
            return NO_HAZARDS
        found: list[Proxy] = []
        left, top, right, bottom = trail_bounds(body)
        self.hazards.index.collect(left - 1, top - 1, right + 1, bottom + 1, found)
        hazards = [cast(Trigger, proxy.owner) for proxy in found]
        sort_by_id(hazards)
        return hazards

    def is_harmed(self, body: Box, hazards: list[Trigger]) -> bool:
        """Report a body whose trail meets a hazard, and return whether it may be due to respawn."""
        grid, inside, by = self.space.grid, False, NOBODY
        for hazard in hazards:
            if body.layer & hazard.mask != 0 and not self.hazards.belongs_to(hazard, body.entity):
                reach = i64(hazard.solid)  # a solid one can only be touched
                if trails_met(body, hazard, reach, 0) or trails_met(body, hazard, 0, reach):
                    by = hazard.entity if by == NOBODY else by
                    inside = inside or _is_at(body, hazard, reach, 0) or _is_at(body, hazard, 0, reach)
        crossed = by != NOBODY
        if grid.has_hazards and crossed_hazard(grid, body):
            crossed, inside = True, in_hazard(grid, body) or inside
        was = body.touch & IN_HAZARD != 0
        if was != inside:
            set_touch(body, body.touch ^ IN_HAZARD)
        if crossed and not was:
            self.space.emit(HazardTouched, body.entity).by = None if by == NOBODY else int(by)
            return True
        return inside and self.respawning.minds_hazards(body)


def _is_at(body: Box, hazard: Trigger, across: i64, down: i64) -> bool:
    left, top = hazard.x - across, hazard.y - down
    return overlaps(body, left, top, left + hazard.width + 2 * across, top + hazard.height + 2 * down)
