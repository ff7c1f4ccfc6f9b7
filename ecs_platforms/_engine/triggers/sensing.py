"""Sensors. They are swept, as hazards are, so that nothing fast skips one.

Only what is awake is looked at: a body finds the sensors on its trail, and a sensor the bodies on its own.
"""

from typing import ClassVar, Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Hazard, Kinematic, Sensor
from ...components.events import Entered, Exited, FellOut, HazardTouched
from ...components.motion import AABB, Position, Velocity
from ..collision.box import Box, intersect
from ..collision.box_parts import NOBODY, Rect
from ..collision.space import Space
from ..collision.spatial_hash import Proxy
from ..collision.trails import trail_bounds, trails_met
from ..core.checks import named
from ..core.roster import Roster, sort_by_id
from ..core.stage import Components, Feature, Kinds, Stage, require
from .harming import Harming
from .tracking import TrackedBox, Trigger, Triggers

NO_SENSORS: Final[list[Trigger]] = []  # never written


@final
class Sensing(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Sensor, Hazard),
        events=(Entered, Exited, HazardTouched, FellOut),
        needs={Sensor: (Position, AABB), Hazard: (Position, AABB)},
        tags=(Sensor,),
    )
    binds: ClassVar[Kinds] = (AABB,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.harming: Final[Harming] = space.part(Harming)
        self.sensors: Final = Triggers(space, Sensor)
        self.movers: Final[Roster[TrackedBox]] = Roster()  # boxes that move, but are no bodies or platforms
        self._seeing_more: Final[set[int]] = set()  # the sensors that notice platforms or sensors
        self._occupied: Final[dict[int, list[Trigger]]] = {}  # the sensors that each entity was last seen in
        self._due: list[Trigger] = []
        self._found: Final[list[Proxy]] = []
        # Which trails have begun in this tick.
        self._looking = False
        self._harming = False
        self._following_platforms = False

    def bind(self, entity: int, components: Components) -> None:
        self.sensors.bind(entity, components)
        if len(self._seeing_more) > 0:
            self._seeing_more.discard(entity)  # until it is next checked
        plain = AABB in components and not (Body in components or Sensor in components)
        boxed = plain and Position in components and Kinematic not in components
        if boxed and (Velocity in components or self.space.catalog.is_driven(components)):
            mover = self.movers.get(entity)
            if mover is None:
                self.movers.put(TrackedBox(entity, components))
            else:
                mover.take_components(components)
        else:
            self.movers.drop(entity)
        for known in self._vacate(entity):
            known.notice()

    def _vacate(self, entity: int) -> list[Trigger]:
        """Forget, and return, the sensors that an entity was last seen in."""
        triggers = NO_SENSORS if len(self._occupied) == 0 else self._occupied.get(entity, NO_SENSORS)
        if triggers is not NO_SENSORS:
            del self._occupied[entity]
        return triggers

    def teleported(self, entity: int) -> None:
        self.sensors.teleported(entity)
        mover = self.movers.get(entity)
        if mover is not None:
            mover.jump()

    def check(self) -> None:
        if not self.sensors.any():
            return
        self.sensors.check()
        for trigger in self.sensors.awake.ordered():
            sensor: Sensor = trigger.settings
            if type(sensor.layer) is not int or sensor.layer != int(trigger.layer):
                trigger.layer = _checks.bits(named(trigger.entity, "Sensor.layer"), sensor.layer)
            trigger.sees_platforms, trigger.sees_sensors = bool(sensor.platforms), bool(sensor.sensors)
            if trigger.sees_platforms or trigger.sees_sensors:
                self._seeing_more.add(int(trigger.entity))
            elif len(self._seeing_more) > 0:
                self._seeing_more.discard(int(trigger.entity))
        for mover in self.movers.items:
            mover.check()

    def before_tick(self) -> None:
        self.space.agenda.keeps_trails = self._looking = self._harming = self._following_platforms = False

    def begin_trails(self) -> None:
        """Start this tick's trails as soon as there is a use for them, once users' teleports are taken in."""
        agenda, hazards = self.space.agenda, self.harming.hazards
        if not agenda.keeps_trails and (self.sensors.any() or self.harming.is_needed()):
            agenda.keeps_trails = True
            for body in agenda.bodies.ordered():
                body.begin_trail()
        if not self._looking and self.sensors.any():
            self._looking = True
            for mover in self.movers.items:
                mover.jump()
            self.sensors.begin_trails()
        if not self._harming and hazards.any():
            self._harming = True
            hazards.begin_trails()
        if not self._following_platforms and len(self._seeing_more) > 0:
            self._following_platforms = True
            for platform in agenda.platforms.ordered():
                platform.begin_trail()

    def run(self) -> None:
        if self.sensors.any() or self.harming.hazards.any():
            self.space.changes.deliver()  # a sensor's body or platform may have just woken
        self.begin_trails()  # a user's steering rule may have made the first sensor or hazard
        if self.sensors.any():
            self._sense()
        self.harming.harm()
        self.space.unsensed = False
        self.before_tick()  # what moves from here on leaves a new trail

    def validate(self) -> None:
        self.sensors.validate()
        for trigger in self.sensors.all.items:
            for body in self.space.bodies.items:
                here = self.notices(trigger, body) and intersect(trigger, body)
                exempt = trigger.awake or body.awake or trigger.sees_sensors
                right = exempt or here == (int(body.entity) in trigger.settings.inside)
                require(right, trigger.entity, f"it is wrong about the sleeper {body.entity}")

    def report_crossings(self, body: Box) -> bool:
        """Report what a body's trail has entered, and start a new trail. Return whether it came to harm.

        Leaving a sensor is left for the next `run` to report.
        """
        for trigger in self.sensors.near_trail(body):
            sensor: Sensor = trigger.settings
            entity = int(body.entity)
            if (
                entity not in sensor.inside
                and self.notices(trigger, body)
                and trails_met(body, trigger, 0, 0)
            ):
                self.space.emit(Entered, trigger.entity).other = entity
                sensor.inside = tuple(sorted([*sensor.inside, entity]))
        harming = self.harming
        harmed = harming.is_needed() and harming.is_harmed(body, harming.hazards.near_trail(body))
        body.begin_trail()
        return harmed

    def notices(self, trigger: Trigger, other: Rect) -> bool:
        layer: i64 = 1
        if isinstance(other, Box):
            layer = other.layer if other.is_body or trigger.sees_platforms else i64(0)
        elif isinstance(other, Trigger):
            layer = other.layer if trigger.sees_sensors else i64(0)
        elif isinstance(other, TrackedBox) and other.rigid is not None:
            layer = _checks.bits("layer", other.rigid.layer)
        return layer & trigger.mask != 0 and not self.sensors.belongs_to(trigger, other.entity)

    def _sense(self) -> None:
        awake = self.sensors.file()
        for trigger in awake:
            self._make_due(trigger)
            self._find_sleepers(trigger)
        for mover in self.movers.items:
            mover.follow()
            self._visit(mover)
        for body in self.space.agenda.bodies.ordered():
            self._visit(body)
        if len(self._seeing_more) > 0:
            for platform in self.space.agenda.platforms.ordered():
                self._visit(platform)
            for trigger in awake:
                self._visit(trigger)
        due, self._due = self._due, []
        sort_by_id(due)
        for trigger in due:
            self._look(trigger)
        self.sensors.rest(awake)

    def _find_sleepers(self, trigger: Trigger) -> None:
        left, top, right, bottom = trail_bounds(trigger)
        if trigger.sees_platforms or len(self.space.agenda.bodies.ordered()) < len(self.space.bodies.items):
            for box in self.space.broad.boxes_in(left, top, right, bottom):
                if not box.awake and (box.is_body or trigger.sees_platforms):
                    box.begin_trail()
                    trigger.visitors.append(box)
        if trigger.sees_sensors:
            self.sensors.index.collect(left, top, right, bottom, self._found)
            for proxy in self._found:
                if not proxy.owner.awake:
                    trigger.visitors.append(cast(Trigger, proxy.owner))
            self._found.clear()

    def _visit(self, visitor: Rect) -> None:
        """Have the sensors that something is in, was in or has crossed look at it."""
        for trigger in self._vacate(int(visitor.entity)):
            self._make_due(trigger)
        left, top, right, bottom = trail_bounds(visitor)
        self.sensors.index.collect(left, top, right, bottom, self._found)
        if len(self._found) > 0:
            for proxy in self._found:
                trigger = cast(Trigger, proxy.owner)
                self._make_due(trigger)
                trigger.visitors.append(visitor)
            self._found.clear()

    def _make_due(self, trigger: Trigger) -> None:
        if not trigger.due and not trigger.gone:
            trigger.due = True
            self._due.append(trigger)

    def _look(self, trigger: Trigger) -> None:
        trigger.due = False
        sensor: Sensor = trigger.settings
        before, visitors = sensor.inside, trigger.visitors
        if len(visitors) == 0 and len(before) == 0:
            return
        known = set(before)
        if not trigger.awake:  # else its own search has found the sleepers
            for entity in before:
                self._keep_sleeper(trigger, self.space.box_of(entity))
                if trigger.sees_sensors:
                    self._keep_sleeper(trigger, self.sensors.all.get(entity))
        sort_by_id(visitors)
        inside: list[int] = []
        passed: list[int] = []
        last = NOBODY  # an entity that is a box and a sensor comes twice
        for other in visitors:
            if other.entity == last or not self.notices(trigger, other):
                continue
            last, entity = other.entity, int(other.entity)
            here = intersect(trigger, other)
            if entity not in known and (here or trails_met(other, trigger, 0, 0)):
                self.space.emit(Entered, trigger.entity).other = entity
                if not here:
                    passed.append(entity)
            if here:
                inside.append(entity)
                triggers = self._occupied.setdefault(entity, [])
                if trigger not in triggers:
                    triggers.append(trigger)
        visitors.clear()
        if len(passed) > 0 or tuple(inside) != before:
            for entity in sorted(known.union(passed).difference(inside)):
                self.space.emit(Exited, trigger.entity).other = entity
            sensor.inside = tuple(inside)

    def _keep_sleeper(self, trigger: Trigger, other: Rect | None) -> None:
        if other is not None and not other.awake:
            trigger.visitors.append(other)
