"""The stage of rigid items, and what zones, rafts and belts do to them."""

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Kinematic
from ...components.flocks import Boid
from ...components.items import Grab, Rigid
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.walking import Walk
from ..collision.box import Box, overlaps
from ..collision.space import Space
from ..collision.spatial_hash import pixel
from ..core.checks import check_named, check_position, check_size, check_velocity
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Feature, Kinds, Stage
from ..motion.carrying import Carrying, exact_place
from ..motion.zones import Region, Zones
from .links import Influence, PymunkLink, Starts, is_written

DAMPING: Final = 0.06  # s beyond the tick for which an item's depth is judged, which stills its bobbing
SAMPLES: Final[i64] = 8  # of its depth, along that way

NO_BOXES: Final[list[Box]] = []  # never written


@final
class ItemRecord(Record):
    def __init__(self, entity: i64, link: PymunkLink, noticed: "Watchlist[ItemRecord]") -> None:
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
    concerns: ClassVar[Kinds] = (Rigid,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.zones: Final[Zones] = space.part(Zones)
        self._solver: Any = None
        self._items: Final[Roster[ItemRecord]] = Roster()
        self._noticed: Final[Watchlist[ItemRecord]] = Watchlist()
        self._starts: Starts = {}

    def bind(self, entity: int, components: Components) -> None:
        known = self._items.drop(entity)
        self._noticed.drop(known)
        if Rigid in components:
            if self._solver is None:
                from .solver.solver import Solver

                self._solver = Solver(self.space)
            item = ItemRecord(entity, self._solver.add(entity, components), self._noticed)
            self._items.put(item)
            self.space.changes.subscribe(entity, item)
        elif known is not None:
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
        self._noticed.rest()

    def run(self) -> None:
        if self._solver is not None and not self.space.paused:
            self._solver.step(self._starts, self._influences())

    def _influences(self) -> list[Influence]:
        found: list[Influence] = []
        regions = self.zones.regions.items
        if len(regions) > 0 or self.space.top_down:
            for item in self._items.items:
                influence = _influence_on(self.space, item.link, regions, self._starts)
                if influence is not None and not item.link.rigid._ghost:
                    found.append(influence)
        return found


def _influence_on(space: Space, item: PymunkLink, regions: list[Region], starts: Starts) -> Influence | None:
    x, y = item.position.x + item.size.width / 2.0, item.position.y + item.size.height / 2.0
    found: Influence | None = None
    scale = 1.0
    for region in regions:
        share = region.share_of(x, y) if space.top_down else _immersed(item, region, x, space.tick_rate)
        inside = share > 0.0 and region.entity != item.entity
        if inside and _checks.bits("layer", item.rigid.layer) & region.mask:
            found, zone = found or Influence(item), region.zone
            found.push_x += zone.push_x * share
            found.push_y += zone.push_y * share
            found.drag += zone.drag * share
            # Zones that lie over each other multiply, and those that share an item between them add up.
            scale = scale * zone.gravity_scale if share == 1.0 else scale + (zone.gravity_scale - 1.0) * share
    if found is not None:
        found.push_y += (scale - 1.0) * space.gravity
    if space.top_down:
        across, down = _carry(space, item, pixel(x), pixel(y), starts)
        if across != 0.0 or down != 0.0:
            found = found or Influence(item)
            found.carry_x, found.carry_y = across, down
    return found


def _immersed(item: PymunkLink, region: Region, x: float, tick_rate: float) -> float:
    """Return the share of an item's height that is in a zone, over the way that it is about to go."""
    height, top, bottom = item.size.height, region.position.y, region.position.y + region.size.height
    y, way = item.position.y, item.velocity.y * (1.0 / tick_rate + DAMPING)
    in_line = 0.0 <= x - region.position.x < region.size.width
    if not (in_line and top - height - abs(way) < y < bottom + abs(way)):
        return 0.0
    total = 0.0
    for sample in range(SAMPLES):
        at = y + way * (float(sample) + 0.5) / float(SAMPLES)
        total += max(1.0 - (max(top - at, 0.0) + max(at + height - bottom, 0.0)) / height, 0.0)
    return total / float(SAMPLES)


def _carry(space: Space, item: PymunkLink, x: i64, y: i64, starts: Starts) -> tuple[float, float]:
    """Return how far the raft or else the belt under a point moves it in this tick."""
    raft: Box | None = None
    for box in space.broad.boxes_in(x, y, x + 1, y + 1) if len(space.platforms.items) > 0 else NO_BOXES:
        under = box.one_way and box.mask & 1 != 0 and overlaps(box, x, y, x + 1, y + 1)
        if under and box.collision_group != item.entity and (raft is None or box.entity < raft.entity):
            raft = box
    rate, grid = space.tick_rate, space.grid
    if raft is not None:
        to_x, to_y = exact_place(raft)
        from_x, from_y = starts.get(int(raft.entity), (to_x, to_y))
        return to_x - from_x + raft.belt / rate, to_y - from_y + raft.belt_y / rate
    index = grid.index_of(x // grid.tile_width, y // grid.tile_height) if grid.has_conveyors else i64(-1)
    if index < 0:
        return 0.0, 0.0
    return grid.cells[index].conveyor / rate, grid.cells[index].conveyor_y / rate
