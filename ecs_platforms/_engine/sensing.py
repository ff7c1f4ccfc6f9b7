"""Sensors, hazard tiles and falling out of the map. All are swept, so that nothing fast skips one."""

from typing import Any, final

from mypy_extensions import i64

from ..components import _checks
from ..components.bodies import Body, Contacts, Kinematic
from ..components.events import Entered, Exited, FellOut, HazardTouched
from ..components.motion import AABB, Position, Velocity
from ..components.triggers import Sensor
from .box import FELL, IN_HAZARD, Box, intersect
from .checking import check_position, check_size, named
from .contacts import update_contacts
from .crushing import Crushing
from .numbers import nearest
from .roster import Record, Roster, Watcher, is_driven
from .space import Space
from .trails import begin_trail, crossed_hazard, in_hazard, trail_bounds, trails_met


@final
class Lookout(Record):
    def __init__(self, box: Box, sensor: Sensor) -> None:
        self.entity = box.entity
        self.box = box
        self.sensor = sensor
        self.read_mask: Any = None
        self.mask: i64 = 0


@final
class Sensing(Watcher):
    """Sensors, and movers that are not bodies, join the broad phase as boxes that collide with nothing."""

    def __init__(self, space: Space, crushing: Crushing) -> None:
        self.space = space
        self.crushing = crushing
        self.lookouts: Roster[Lookout] = Roster()
        self.movers: Roster[Box] = Roster()
        self._looking = False  # their trails have begun

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        boxed = Position in components and AABB in components
        lookout, mover = self.lookouts.get(entity), self.movers.get(entity)
        if boxed and Sensor in components:
            box = self._ghost(entity, components, None if lookout is None else lookout.box)
            self.lookouts.put(Lookout(box, components[Sensor]))
        elif lookout is not None:
            self.space.broad.discard(lookout.box)
            self.lookouts.drop(entity)
        moves = Velocity in components or is_driven(components)
        if boxed and moves and not (Body in components or Kinematic in components or Sensor in components):
            mover = self._ghost(entity, components, mover)
            mover.sensed = True
            self.movers.put(mover)
        elif mover is not None:
            self.space.broad.discard(mover)
            self.movers.drop(entity)

    def unbind(self, entity: int) -> None:
        self.bind(entity, {})

    def _ghost(self, entity: int, components: dict[type, Any], known: Box | None) -> Box:
        box = known
        if box is None:
            box = Box(entity, False, components[Position], components[AABB], Contacts())
        box.position = components[Position]
        box.size = components[AABB]
        if known is None:
            _follow(box)
            begin_trail(box)
        return box

    def teleported(self, entity: int) -> None:
        lookout = self.lookouts.get(entity)
        for box in (self.movers.get(entity), None if lookout is None else lookout.box):
            if box is not None:
                _follow(box)
                begin_trail(box)

    def check(self) -> None:
        for lookout in self.lookouts.items:
            _check(lookout.box)
            if lookout.sensor.mask is not lookout.read_mask:
                lookout.mask = _checks.bits(named(lookout.entity, "Sensor.mask"), lookout.sensor.mask)
                lookout.read_mask = lookout.sensor.mask
        if len(self.lookouts.items) > 0:
            for mover in self.movers.items:
                _check(mover)

    def begin(self) -> None:
        """Start this tick's trails as soon as there is a use for them, once users' teleports are taken in."""
        space = self.space
        if not space.trailing and (len(self.lookouts.items) > 0 or space.grid.has_hazards):
            space.trailing = True
            for body in space.bodies.items:
                begin_trail(body)
        if not self._looking and len(self.lookouts.items) > 0:
            self._looking = True
            for box in self.movers.items:
                _follow(box)
                begin_trail(box)
            for lookout in self.lookouts.items:
                _follow(lookout.box)
                platform = self.space.platforms.get(int(lookout.entity))
                if platform is not None:  # a write to its position is a move that is yet to come
                    lookout.box.x, lookout.box.y = platform.x, platform.y
                begin_trail(lookout.box)

    def before_tick(self) -> None:
        self.space.trailing = self._looking = False

    def run(self) -> None:
        self.begin()  # a user's steering rule may have made the first sensor or hazard
        space = self.space
        if len(self.lookouts.items) > 0:
            for mover in self.movers.items:
                _follow(mover)
                self._cover(mover)
            for body in space.bodies.items:
                self._cover(body)
            for lookout in self.lookouts.items:
                _follow(lookout.box)
                self._look(lookout)
            for mover in self.movers.items:
                space.broad.tighten(mover)
        victims: list[Box] = []
        if space.grid.has_hazards:
            for body in space.bodies.items:
                if self._meets_hazard(body):
                    space.emit(HazardTouched, body.entity)
                    victims.append(body)
        if len(victims) > 0 or len(space.fallen) > 0:
            fallen = [body for body in space.fallen if space.bodies.get(int(body.entity)) is body]
            space.fallen = []
            for body in sorted(fallen, key=lambda body: body.entity):
                body.touch &= ~FELL
                space.emit(FellOut, body.entity)
            self.crushing.respawn_after(victims, fallen)
            update_contacts(space, False)

    def _cover(self, box: Box) -> None:
        if not box.listed:  # movers stay out of the broad phase until there is a sensor
            self.space.broad.fit(box)
        left, top, right, bottom = trail_bounds(box)
        self.space.broad.cover(box, left, top, right, bottom)

    def _look(self, lookout: Lookout) -> None:
        box, before = lookout.box, lookout.sensor.inside
        self._cover(box)
        if len(box.near) == 0 and len(before) == 0:
            return
        known = set(before)
        inside: list[int] = []
        passed: list[int] = []
        for other in box.near:
            layer = other.layer if other.is_body else i64(1)
            if not other.sensed or other.entity == box.entity or layer & lookout.mask == 0:
                continue
            entity = int(other.entity)
            here = intersect(box, other)
            if entity not in known and (here or trails_met(other, box)):
                self.space.emit(Entered, box.entity).other = entity
                if not here:
                    passed.append(entity)
            if here:
                inside.append(entity)
        if len(passed) > 0 or tuple(inside) != before:
            for entity in sorted(known.union(passed).difference(inside)):
                self.space.emit(Exited, box.entity).other = entity
            lookout.sensor.inside = tuple(inside)
        self.space.broad.tighten(box)

    def _meets_hazard(self, body: Box) -> bool:
        was = body.touch & IN_HAZARD != 0
        if not crossed_hazard(self.space.grid, body):
            body.touch &= ~IN_HAZARD
            return False
        body.touch = body.touch | IN_HAZARD if in_hazard(self.space.grid, body) else body.touch & ~IN_HAZARD
        return not was


def _check(box: Box) -> None:
    check_position(box.entity, box.position)
    if box.size.width != box.shown_width or box.size.height != box.shown_height:
        check_size(box.entity, box.size)


def _follow(box: Box) -> None:
    box.x = nearest(box.position.x)
    box.y = nearest(box.position.y)
    box.set_size(i64(box.size.width), i64(box.size.height))
