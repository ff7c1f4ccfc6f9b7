"""Sensors, hazard tiles and falling out of the map. All are swept, so that nothing fast skips one.

Only what is awake is looked at: a body finds the sensors on its trail, and a sensor the bodies on its own.
"""

from typing import ClassVar, Final, cast, final

from ...components import _checks
from ...components.bodies import Body
from ...components.events import Entered, Exited, FellOut, HazardTouched
from ...components.motion import AABB, Position, Velocity
from ...components.platforms import Kinematic
from ...components.sensors import Sensor
from ..bodies.respawning import Respawning
from ..collision.box import FELL, IN_HAZARD, Box, intersect
from ..collision.box_parts import Rect
from ..collision.contacts import update_contacts
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash
from ..collision.trails import crossed_hazard, in_hazard, trail_bounds, trails_met
from ..core.checks import named
from ..core.roster import BY_ID, Roster, Watchlist, sort_by_id
from ..core.stage import Components, Feature, Stage, require
from .feature import SENSORS
from .zones import Tracked, Zone


@final
class Sensing(Stage):
    feature: ClassVar[Feature | None] = SENSORS

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.respawning: Final[Respawning] = space.part(Respawning)
        self.zones: Final[Roster[Zone]] = Roster()
        self.movers: Final[Roster[Tracked]] = (
            Roster()
        )  # boxes that move, but are neither bodies nor platforms
        self._awake: Final[Watchlist[Zone]] = Watchlist()
        self._index: Final = SpatialHash()
        self._occupied: Final[dict[int, list[Zone]]] = {}  # the zones that each entity was last seen in
        self._due: list[Zone] = []
        self._found: Final[list[Proxy]] = []
        self._looking = False  # the trails of zones and movers have begun

    def bind(self, entity: int, components: Components) -> None:
        boxed = Position in components and AABB in components
        if boxed and Sensor in components:
            zone = self.zones.get(entity)
            if zone is None:
                zone = Zone(entity, components, self._awake)
                self.zones.put(zone)
            zone.take_components(components)
            zone.sensor = components[Sensor]
            zone.entry = self.space.changes.subscribe(entity, zone)
        else:
            dropped = self.zones.drop(entity)
            if dropped is not None:
                dropped.proxy.leave()
                self._awake.drop(dropped)
        moves = boxed and (Velocity in components or self.space.catalog.is_driven(components))
        if moves and not (Body in components or Kinematic in components or Sensor in components):
            mover = self.movers.get(entity)
            if mover is None:
                self.movers.put(Tracked(entity, components))
            else:
                mover.take_components(components)
        else:
            self.movers.drop(entity)
        for known in self._occupied.pop(entity, NO_ZONES):
            known.notice()

    def unbind(self, entity: int) -> None:
        self.bind(entity, {})

    def teleported(self, entity: int) -> None:
        mover, zone = self.movers.get(entity), self.zones.get(entity)
        if mover is not None:
            mover.jump()
        if zone is not None:
            zone.jump()

    def check(self) -> None:
        if len(self.zones.items) == 0:
            return
        for zone in self._awake.ordered():
            zone.check()
            if type(zone.sensor.mask) is not int or zone.sensor.mask != int(zone.mask):
                zone.mask = _checks.bits(named(zone.entity, "Sensor.mask"), zone.sensor.mask)
        for mover in self.movers.items:
            mover.check()

    def before_tick(self) -> None:
        self.space.agenda.trailing = self._looking = False

    def begin(self) -> None:
        """Start this tick's trails as soon as there is a use for them, once users' teleports are taken in."""
        space, agenda = self.space, self.space.agenda
        if not agenda.trailing and (len(self.zones.items) > 0 or space.grid.has_hazards):
            agenda.trailing = True
            for body in agenda.bodies.ordered():
                body.begin_trail()
        if not self._looking and len(self.zones.items) > 0:
            self._looking = True
            for mover in self.movers.items:
                mover.jump()
            for zone in self._awake.ordered():
                zone.follow()
                platform = space.platforms.get(int(zone.entity))
                if platform is not None:  # a write to its position is a move that is yet to come
                    zone.x, zone.y = platform.x, platform.y
                zone.begin_trail()

    def run(self) -> None:
        space = self.space
        if len(self.zones.items) > 0:
            space.changes.deliver()  # a sensor's body or platform may have just woken
        self.begin()  # a user's steering rule may have made the first sensor or hazard
        if len(self.zones.items) > 0:
            self._sense()
        victims: list[Box] = []
        if space.grid.has_hazards:
            for body in space.agenda.bodies.ordered():
                if self._meets_hazard(body):
                    space.emit(HazardTouched, body.entity).by = None
                    victims.append(body)
        if len(victims) > 0 or len(space.fallen) > 0:
            fallen = [body for body in space.fallen if not body.gone]
            space.fallen = []
            for body in sorted(fallen, key=BY_ID):
                body.touch &= ~FELL
                space.emit(FellOut, body.entity)
            self.respawning.after_harm(victims, fallen)
            update_contacts(space, False)
        self.before_tick()  # what moves from here on leaves a new trail

    def run_late(self) -> None:
        self.run()

    def validate(self) -> None:
        for zone in self.zones.items:
            if zone.awake:
                continue
            require(
                zone.is_in_place() and zone.proxy.home is self._index, zone.entity, "it moved in its sleep"
            )
            for body in self.space.bodies.items:
                here = zone.notices(body) and intersect(zone, body)
                right = body.awake or here == (int(body.entity) in zone.sensor.inside)
                require(right, zone.entity, f"it is wrong about the sleeper {body.entity}")

    def _sense(self) -> None:
        awake = self._awake.ordered()
        for zone in awake:
            zone.follow()
            self._make_due(zone)
            left, top, right, bottom = trail_bounds(zone)
            self._index.put(zone.proxy, left, top, right, bottom)
            for body in self.space.broad.bodies_in(left, top, right, bottom):
                if not body.awake:
                    body.begin_trail()
                    zone.visitors.append(body)
        for mover in self.movers.items:
            mover.follow()
            self._visit(mover)
        for body in self.space.agenda.bodies.ordered():
            self._visit(body)
        due, self._due = self._due, []
        sort_by_id(due)
        for zone in due:
            self._look(zone)
        if len(awake) > 0:
            for zone in awake:
                zone.begin_trail()
                zone.awake = zone.entry is not None and zone.entry.is_restless()
            self._awake.keep([zone for zone in awake if zone.awake])

    def _visit(self, visitor: Rect) -> None:
        """Have the zones that something is in, was in or has crossed look at it."""
        if len(self._occupied) > 0:
            for zone in self._occupied.pop(int(visitor.entity), NO_ZONES):
                self._make_due(zone)
        left, top, right, bottom = trail_bounds(visitor)
        self._index.collect(left, top, right, bottom, self._found)
        if len(self._found) > 0:
            for proxy in self._found:
                zone = cast(Zone, proxy.owner)
                self._make_due(zone)
                zone.visitors.append(visitor)
            self._found.clear()

    def _make_due(self, zone: Zone) -> None:
        if not zone.due and not zone.gone:
            zone.due = True
            self._due.append(zone)

    def _look(self, zone: Zone) -> None:
        zone.due = False
        before, visitors = zone.sensor.inside, zone.visitors
        if len(visitors) == 0 and len(before) == 0:
            return
        known = set(before)
        if not zone.awake:  # else its own search has found the sleepers
            for entity in before:
                sleeper = self.space.bodies.get(entity)
                if sleeper is not None and not sleeper.awake:
                    visitors.append(sleeper)
        sort_by_id(visitors)
        inside: list[int] = []
        passed: list[int] = []
        for other in visitors:
            if not zone.notices(other):
                continue
            entity = int(other.entity)
            here = intersect(zone, other)
            if entity not in known and (here or trails_met(other, zone)):
                self.space.emit(Entered, zone.entity).other = entity
                if not here:
                    passed.append(entity)
            if here:
                inside.append(entity)
                zones = self._occupied.setdefault(entity, [])
                if zone not in zones:
                    zones.append(zone)
        visitors.clear()
        if len(passed) > 0 or tuple(inside) != before:
            for entity in sorted(known.union(passed).difference(inside)):
                self.space.emit(Exited, zone.entity).other = entity
            zone.sensor.inside = tuple(inside)

    def _meets_hazard(self, body: Box) -> bool:
        was = body.touch & IN_HAZARD != 0
        if not crossed_hazard(self.space.grid, body):
            body.touch &= ~IN_HAZARD
            return False
        body.touch = body.touch | IN_HAZARD if in_hazard(self.space.grid, body) else body.touch & ~IN_HAZARD
        return not was


NO_ZONES: Final[list[Zone]] = []  # never written
