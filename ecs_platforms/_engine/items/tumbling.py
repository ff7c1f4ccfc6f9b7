"""The stage of rigid items. Their solver needs pymunk, and is made at the first item."""

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components.bodies import Body
from ...components.flocks import Boid
from ...components.items import Grab, Rigid
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ...components.walking import Walk
from ..collision.space import Space
from ..core.checks import check_named, check_position, check_size, check_velocity
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Feature, Stage
from ..platforms.carrying import Carrying, exact_place
from ..zones.forces import Zones
from .links import PymunkLink, is_written
from .surroundings import Influence, influence_on


@final
class Tumbler(Record):
    def __init__(self, entity: i64, link: PymunkLink, noticed: "Watchlist[Tumbler]") -> None:
        self.entity = entity
        self.link: Final = link
        self.noticed: Final = noticed

    def notice(self) -> None:
        self.noticed.wake(self)


@final
class Items(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Rigid, Grab),
        brings={Rigid: (Velocity,)},
        needs={Rigid: (Position, AABB), Grab: (Rigid,)},
        excludes={Rigid: (Body, Kinematic, PathFollow, Walk, Boid)},
        personal=(Rigid,),
        drivers=(Rigid,),
    )

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.zones: Final[Zones] = space.part(Zones)
        self._solver: Any = None
        self._items: Final[Roster[Tumbler]] = Roster()
        self._noticed: Final[Watchlist[Tumbler]] = Watchlist()
        self._starts: dict[int, tuple[float, float]] = {}  # where the boxes that push items began this tick

    def bind(self, entity: int, components: Components) -> None:
        if Rigid not in components:
            self._drop(entity)
            return
        if self._solver is None:
            from ..._rigid.solver import Solver  # only a world with items loads pymunk

            self._solver = Solver(self.space)
        item = Tumbler(entity, self._solver.add(entity, components), self._noticed)
        self._noticed.drop(self._items.get(entity))
        self._items.put(item)
        self.space.changes.subscribe(entity, item)

    def _drop(self, entity: int) -> None:
        item = self._items.drop(entity)
        if item is not None:
            self._noticed.drop(item)
            self._solver.remove(entity)

    def restored(self) -> None:
        self._starts, self.carrying.late_starts = {}, {}
        if self._solver is not None:
            self._solver.start_afresh()
            for item in self._items.items:
                item.notice()

    def before_tick(self) -> None:
        if len(self._items.items) > 0:
            self._starts = {int(box.entity): exact_place(box) for box in self.space.platforms.items}
            if any(item.link.rigid.pushable for item in self._items.items):
                self._starts.update({int(box.entity): exact_place(box) for box in self.space.bodies.items})
            self._starts.update(self.carrying.late_starts)
        if len(self.carrying.late_starts) > 0:
            self.carrying.late_starts = {}

    def teleported(self, entity: int) -> None:
        if len(self._items.items) == 0:
            return
        item, box = self._items.get(entity), self.space.box_of(entity)
        if item is not None:
            self._solver.update_later(item.link)
        if box is not None:
            self._starts[entity] = exact_place(box)
            self.carrying.late_starts.pop(entity, None)

    def check(self) -> None:
        """Check what users' code has written, changing nothing."""
        noticed = self._noticed.ordered()
        if len(noticed) == 0:
            return
        for item in noticed:
            link = item.link
            if type(link.rigid.layer) is not int:
                check_named(item.entity, link.rigid)
            if is_written(link):
                check_position(item.entity, link.position)
                check_velocity(item.entity, link.velocity, self.space.tick_rate)
                check_size(item.entity, link.size)
                check_named(item.entity, link.rigid)
                self._solver.update_later(link)
            if link.grab is not None:
                check_named(item.entity, link.grab)
        for item in noticed:
            item.awake = False
        self._noticed.keep([])

    def run(self) -> None:
        if self._solver is not None:
            self._solver.step(self._starts, self._influences())

    def _influences(self) -> list[Influence]:
        found: list[Influence] = []
        regions = self.zones.regions.items
        if len(regions) > 0 or self.space.top_down:
            for item in self._items.items:
                influence = influence_on(self.space, item.link, regions, self._starts)
                if influence is not None and not item.link.rigid._ghost:
                    found.append(influence)
        return found
