"""Following the boxes that stop nothing: sensors, hazards, and other things that a sensor may notice."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import rounded
from ...components.bodies import Body, Kinematic
from ...components.items import Rigid
from ...components.motion import AABB, Attach, Position, Vector
from ..collision.box_parts import Rect
from ..collision.queries import Areas
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash, pixel
from ..collision.trails import trail_bounds
from ..core.changes import Entry
from ..core.checks import check_position, check_size, named
from ..core.roster import Roster, Watchlist, sort_by_id
from ..core.stage import Components, require


class TrackedBox(Rect):
    """The pixels that an entity's components cover."""

    def __init__(self, entity: i64, components: Components) -> None:
        super().__init__(entity)
        self.position: Vector = components[Position]
        self.size: AABB = components[AABB]
        self.rigid: Rigid | None = components.get(Rigid)
        self.jump()

    def take_components(self, components: Components) -> None:
        self.position, self.size, self.rigid = components[Position], components[AABB], components.get(Rigid)

    def check(self) -> None:
        check_position(self.entity, self.position)
        if self.size.width != float(self.width) or self.size.height != float(self.height):
            check_size(self.entity, self.size)

    def follow(self) -> None:
        self.x, self.y = pixel(rounded(self.position.x)), pixel(rounded(self.position.y))
        self.width, self.height = pixel(self.size.width), pixel(self.size.height)

    def jump(self) -> None:
        self.follow()
        self.begin_trail()

    def is_in_place(self) -> bool:
        placed = float(self.x) == rounded(self.position.x) and float(self.y) == rounded(self.position.y)
        return placed and self.size.width == float(self.width) and self.size.height == float(self.height)


@final
class Trigger(TrackedBox):
    """A sensor or a hazard."""

    def __init__(self, entity: i64, components: Components, watchlist: "Watchlist[Trigger]") -> None:
        super().__init__(entity, components)
        self.settings: Any = None  # its `Sensor` or `Hazard`
        self.mask: i64 = 0
        self.solid = False
        self.attached = False
        self.entry: Entry | None = None
        self.proxy: Final = Proxy(self)
        self.watchlist: Final = watchlist
        # For a sensor only.
        self.layer: i64 = 0
        self.sees_platforms = False
        self.sees_sensors = False
        self.due = False  # to look at its `visitors` in this tick
        self.visitors: Final[list[Rect]] = []

    def notice(self) -> None:
        self.watchlist.wake(self)


@final
class Triggers:
    """The triggers of one class. Those that are asleep have not moved since they were filed in `index`."""

    def __init__(self, space: Space, kind: type) -> None:
        self.space: Final = space
        self.kind: Final = kind
        self.all: Final[Roster[Trigger]] = Roster()
        self.awake: Final[Watchlist[Trigger]] = Watchlist()
        self.index: Final = SpatialHash()

    def any(self) -> bool:
        return len(self.all.items) > 0

    def bind(self, entity: int, components: Components) -> None:
        if self.kind not in components:
            dropped = self.all.drop(entity)
            if dropped is not None:
                dropped.proxy.retire()
                self.awake.drop(dropped)
            return
        trigger = self.all.get(entity)
        if trigger is None:
            trigger = Trigger(entity, components, self.awake)
            self.all.put(trigger)
        trigger.take_components(components)
        trigger.settings, trigger.attached = components[self.kind], Attach in components
        trigger.solid = Body in components or Kinematic in components
        trigger.entry = self.space.changes.subscribe(entity, trigger)

    def teleported(self, entity: int) -> None:
        trigger = self.all.get(entity)
        if trigger is not None:
            trigger.jump()

    def check(self) -> None:
        for trigger in self.awake.ordered():
            trigger.check()
            mask = trigger.settings.mask
            if type(mask) is not int or mask != int(trigger.mask):
                trigger.mask = _checks.bits(named(trigger.entity, f"{self.kind.__name__}.mask"), mask)

    def begin_trails(self) -> None:
        for trigger in self.awake.ordered():
            trigger.follow()
            platform = self.space.platforms.get(int(trigger.entity))
            if platform is not None:  # a write to its position is a move that is yet to come
                trigger.x, trigger.y = platform.x, platform.y
            trigger.begin_trail()

    def file(self) -> list[Trigger]:
        """File each that is awake under all of its trail, and return those."""
        awake = self.awake.ordered()
        for trigger in awake:
            trigger.follow()
            left, top, right, bottom = trail_bounds(trigger)
            self.index.put(trigger.proxy, left, top, right, bottom)
        return awake

    def rest(self, awake: list[Trigger]) -> None:
        if len(awake) > 0:
            for trigger in awake:
                trigger.begin_trail()
                trigger.awake = trigger.entry is not None and trigger.entry.is_restless()
            self.awake.prune()

    def near_trail(self, body: Rect) -> list[Trigger]:
        """Between ticks `index` is out of date, so find them as a query does, and return still copies."""
        found: list[Trigger] = []
        if self.any():
            areas: Areas = self.space.part(Areas)
            left, top, right, bottom = trail_bounds(body)
            for area in areas.near(float(left), float(top), float(right), float(bottom)):
                real = self.all.get(int(area.entity))
                if real is not None:
                    still = Trigger(real.entity, self.space.entities[int(real.entity)], self.awake)
                    still.settings, still.solid, still.attached = real.settings, real.solid, real.attached
                    still.mask = _checks.bits("mask", real.settings.mask)
                    still.proxy.retire()
                    found.append(still)
            sort_by_id(found)
        return found

    def validate(self) -> None:
        for trigger in self.all.items:
            filed = trigger.is_in_place() and trigger.proxy.home is self.index
            require(trigger.awake or filed, trigger.entity, "it moved in its sleep")

    def belongs_to(self, trigger: Trigger, entity: i64) -> bool:
        """Whether a trigger is that entity, or is attached to it, however indirectly."""
        if not trigger.attached:
            return trigger.entity == entity
        owner, entities = int(trigger.entity), self.space.entities
        for _ in range(len(entities)):  # a user may just have written a cycle
            if owner == int(entity) or owner not in entities or Attach not in entities[owner]:
                break
            owner = entities[owner][Attach].parent
        return owner == int(entity)
