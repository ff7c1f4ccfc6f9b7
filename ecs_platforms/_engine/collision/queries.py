"""Questions about places: what is in a shape, what is nearest, and what a ray meets.

Their index reads components as they stand, and changes nothing, so a query never affects a run.
"""

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import floored, length
from ...components.bodies import Body, Kinematic, Sensor
from ...components.items import Rigid
from ...components.motion import AABB, Position, Vector
from ..core.checks import check_position, check_size
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Kinds, Stage, require
from .box import APART, DOWN, TILE, Box, offset
from .box_parts import NOBODY
from .rays import A_PLATFORM, ANOTHER_BOX, Ray
from .space import Space
from .spatial_hash import Proxy, SpatialHash
from .terrain import LADDER_TOPS, OVERHEAD, SOLIDS

PARTS: Final[i64] = 20  # the index tells apart 2**20 parts of a unit, for models in cells or meters
FINE: Final = 1048576.0
EDGE: Final = 137438953472.0  # 2**37 units: further out, all is at the edge

STRETCH: Final = 256.0  # px of a ray that are searched at a time
FEW: Final = 16  # with no more entities of the classes that are wanted, the index would not help
NOT_GIVEN: Final[set[int]] = set()  # never written


@final
class Area(Record):
    def __init__(self, entity: i64, components: Components, stage: "Areas") -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB | None] = components.get(AABB)
        self.body: Final[Body | None] = components.get(Body)
        self.kinematic: Final[Kinematic | None] = components.get(Kinematic)
        self.other_layered: Final = components.get(Sensor, components.get(Rigid))
        self.box: Final[Box | None] = stage.space.box_of(int(entity))
        self.proxy: Final = Proxy(self)
        self.stage: Final = stage
        self.entry: Final = stage.space.changes.subscribe(int(entity), self)
        self.restless = False  # it may move without notice, so its stage files it anew after each run

    def notice(self) -> None:
        self.stage.noticed.wake(self)

    def bounds(self) -> tuple[float, float, float, float]:
        x, y, size = self.position.x, self.position.y, self.size
        if self.box is not None and (x != floored(x) or y != floored(y)):
            x, y = self.box.written_pixel()
        return (x, y, x, y) if size is None else (x, y, x + size.width, y + size.height)

    def distance(self, x: float, y: float) -> float:
        left, top, right, bottom = self.bounds()
        return length(max(max(left - x, x - right), 0.0), max(max(top - y, y - bottom), 0.0))


class Areas(Stage):
    """An index of every entity that has a box. It joins a world at the first query."""

    binds: ClassVar[Kinds] = (Position,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.noticed: Final[Watchlist[Area]] = Watchlist()
        self._areas: Final[Roster[Area]] = Roster()
        self._index: Final = SpatialHash(PARTS + 6)
        self._restless: list[Area] = []
        self._epoch: i64 = -1
        self.first_radius = 64.0  # within which `nearest` looks first: about as far as it lately had to

    def bind(self, entity: int, components: Components) -> None:
        area = self._areas.drop(entity)
        if area is not None:
            area.proxy.retire()
            self.noticed.drop(area)
        if Position in components and self.takes(components):
            self._areas.put(Area(entity, components, self))

    def takes(self, components: Components) -> bool:
        return AABB in components

    def validate(self) -> None:
        for area in self._areas.items:
            left, top, right, bottom = area.bounds()
            require(area in self.near(left, top, right, bottom), area.entity, "queries look for it elsewhere")

    def count(self) -> i64:
        return len(self._areas.items)

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Area]:
        """Return, in no particular order, all that touch a rectangle, and some that are close to it."""
        self._refresh()
        found: list[Proxy] = []
        self._index.collect(_fine(left) - 2, _fine(top) - 2, _fine(right) + 2, _fine(bottom) + 2, found)
        return [cast(Area, proxy.owner) for proxy in found]

    def among(self, entities: list[Any]) -> list[Area]:
        found = [self._areas.get(entity) for entity in entities]
        return [area for area in found if area is not None]

    def _refresh(self) -> None:
        changes = self.space.changes
        changes.deliver()
        if self._epoch != changes.epoch:
            self._epoch = changes.epoch
            restless, self._restless = self._restless, []
            for area in restless:
                area.restless = False
                if not area.gone:
                    self._file(area)
        noticed = self.noticed.ordered()
        if len(noticed) > 0:
            for area in noticed:
                self._file(area)
            self.noticed.rest()

    def _file(self, area: Area) -> None:
        x, y, x1, y1 = area.bounds()
        self._index.put(
            area.proxy, _fine(min(x, x1)), _fine(min(y, y1)), _fine(max(x, x1)), _fine(max(y, y1))
        )
        if not area.restless and area.entry.is_restless():
            area.restless = True
            self._restless.append(area)


@final
class Points(Areas):
    """An index of the entities that have a place, but no box. Few queries need it, and so it stands apart."""

    def takes(self, components: Components) -> bool:
        return AABB not in components


@final
class QueryFilter:
    """Which entities a query counts."""

    def __init__(self, mask: Any, having: Kinds, ignore: Any) -> None:
        self.any_layer: Final[bool] = mask is None
        self.mask: Final[i64] = -1 if mask is None else _checks.bits("mask", mask)
        self.having: Final = having
        self.ignored: Final = NOT_GIVEN if type(ignore) is tuple and len(ignore) == 0 else _ids(ignore)
        self.seen_as: i64 | None = None  # the layer of the body that asks, which the other's mask must meet
        self.collision_group: i64 = 0  # and its group, whose boxes it passes through

    def counts(self, area: Area) -> bool:
        if len(self.ignored) > 0 and int(area.entity) in self.ignored:
            return False
        for kind in self.having:
            if kind not in area.entry.archetype.classes:
                return False
        if self.seen_as is not None:
            mask: i64 = _checks.bits("mask", _layered_part(area).mask)
            if mask & self.seen_as == 0 or (
                area.box is not None and area.box.collision_group == self.collision_group
            ):
                return False
        if self.any_layer:
            return True
        part = _layered_part(area)
        layer: i64 = 1 if part is None else _checks.bits("layer", part.layer)
        return layer & self.mask != 0


def _fine(coordinate: float) -> i64:
    """Any value gives some number, infinity and NaN too."""
    return i64((coordinate if -EDGE < coordinate < EDGE else EDGE if coordinate > 0.0 else -EDGE) * FINE)


def _layered_part(area: Area) -> Any:
    """Return the component that holds an entity's layer, if one does."""
    if area.body is not None:
        return area.body
    if area.kinematic is not None:
        return area.kinematic
    return area.other_layered


def _ids(ignore: Any) -> set[int]:
    if not hasattr(ignore, "__iter__"):
        raise TypeError(f"ignore takes a list of entities, such as [{ignore!r}]")
    ids: set[int] = set()
    for entity in ignore:
        _checks.not_a_flag("each of ignore", entity)
        ids.add(int(entity))
    return ids


def overlapping(space: Space, x: Any, y: Any, width: Any, height: Any, wanted: QueryFilter) -> list[int]:
    left, top = _checks.finite("x", x), _checks.finite("y", y)
    right, bottom = left + _checks.not_negative("width", width), top + _checks.not_negative("height", height)
    areas: Areas = space.part(Areas)
    found: list[int] = []
    for area in areas.near(left, top, right, bottom):
        x0, y0, x1, y1 = area.bounds()
        if x0 < right and left < x1 and y0 < bottom and top < y1 and wanted.counts(area):
            found.append(int(area.entity))
    if len(found) > 1:
        found.sort()
    return found


def at_point(space: Space, given_x: Any, given_y: Any, wanted: QueryFilter) -> list[int]:
    x, y = _checks.finite("x", given_x), _checks.finite("y", given_y)
    areas: Areas = space.part(Areas)
    found: list[int] = []
    for area in areas.near(x, y, x, y):
        left, top, right, bottom = area.bounds()
        if left <= x < right and top <= y < bottom and wanted.counts(area):
            found.append(int(area.entity))
    return sorted(found)


def in_circle(space: Space, given_x: Any, given_y: Any, given_radius: Any, wanted: QueryFilter) -> list[int]:
    x, y = _checks.finite("x", given_x), _checks.finite("y", given_y)
    radius = _checks.speed_limit("radius", given_radius)
    found: list[int] = []
    for area in _candidates(space, x, y, radius, _few(space, wanted)):
        if area.distance(x, y) <= radius and wanted.counts(area):
            found.append(int(area.entity))
    found.sort()
    return found


def nearest(space: Space, given_x: Any, given_y: Any, within: Any, wanted: QueryFilter) -> int | None:
    x, y = _checks.finite("x", given_x), _checks.finite("y", given_y)
    limit, few = _checks.speed_limit("within", within), _few(space, wanted)
    boxes: Areas = space.part(Areas)
    radius = limit if few is not None else min(limit, boxes.first_radius)
    while True:
        best, least = NOBODY, limit
        for area in _candidates(space, x, y, radius, few):
            distance = area.distance(x, y)
            closer = distance < least or (distance == least and (best == NOBODY or area.entity < best))
            if closer and wanted.counts(area):
                best, least = area.entity, distance
        if least <= radius:  # else a nearer one may lie just outside the square
            if best != NOBODY and few is None:
                last = boxes.first_radius  # it changes by steps, so one odd query misleads no others
                boxes.first_radius = max(min(least, last * 2.0), max(last * 0.75, 1.0 / FINE))
            return None if best == NOBODY else int(best)
        radius = least if best != NOBODY or radius > EDGE else min(radius * 2.0, limit)


def _few(space: Space, wanted: QueryFilter) -> list[Any] | None:
    """Return the entities that have the classes which are wanted, if those are rare."""
    entities = space.changes.select(wanted.having, ()).ids if len(wanted.having) > 0 else None
    return entities if entities is not None and len(entities) <= FEW else None


def _candidates(space: Space, x: float, y: float, radius: float, few: list[Any] | None) -> list[Area]:
    """Return all the boxes and points that come within `radius` of a point, and some others."""
    boxes: Areas = space.part(Areas)
    points: Areas = space.part(Points)
    if few is not None:
        return boxes.among(few) + points.among(few)
    left, top, right, bottom = x - radius, y - radius, x + radius, y + radius
    return boxes.near(left, top, right, bottom) + points.near(left, top, right, bottom)


def ray_between(space: Space, start: Any, end: Any) -> Ray:
    (x, y), (to_x, to_y) = _point("start", start), _point("end", end)
    return _ray(space, x, y, to_x - x, to_y - y)


def _ray(space: Space, x: float, y: float, dx: float, dy: float) -> Ray:
    ray = Ray(space.grid, x, y, dx, dy)
    if space.top_down:
        ray.floors = SOLIDS
    return ray


def first_hit(space: Space, ray: Ray, wanted: QueryFilter, tiles: bool) -> tuple[Any, ...] | None:
    _cast(space, ray, wanted, tiles)
    return None if ray.first is None else ray.hit(ray.first)


def every_hit(space: Space, ray: Ray, wanted: QueryFilter, tiles: bool) -> list[tuple[Any, ...]]:
    ray.every = []
    _cast(space, ray, wanted, tiles)
    return ray.hits()


def sweep(space: Space, entity: int, dx: Any, dy: Any) -> tuple[Any, ...] | None:
    ray, wanted = _ray_of_box(space, entity, _checks.coordinate("dx", dx), _checks.coordinate("dy", dy))
    return first_hit(space, ray, wanted, True)


def touching(space: Space, entity: int, way: int) -> list[tuple[Any, ...]]:
    dx, dy = offset(way, 1)
    ray, wanted = _ray_of_box(space, entity, float(dx), float(dy))
    box, tiles = space.bodies.get(entity), True
    if box is not None and not box.written and not box.stale:  # agree with its contacts
        tiles = way >= DOWN or box.touch & (TILE << way) != 0
        ray.floors = SOLIDS if box.rising else ray.floors
    ray.reach = 0.0
    return every_hit(space, ray, wanted, tiles)


def _ray_of_box(space: Space, entity: int, dx: float, dy: float) -> tuple[Ray, QueryFilter]:
    components = space.entities[entity]
    position: Vector = components[Position]
    size: AABB = components[AABB]
    check_position(entity, position)
    check_size(entity, size)
    box = space.box_of(entity)
    x, y = (position.x, position.y) if box is None else box.written_pixel()
    ray = _ray(space, x, y, dx, dy)
    ray.width, ray.height = size.width, size.height
    if box is None:
        return ray, QueryFilter(-1, (), [entity])
    own: Any = box.body if box.is_body else box.kinematic
    wanted = QueryFilter(own.mask, (), [entity, int(box.dropped_from)])
    wanted.seen_as, wanted.collision_group = _checks.bits("layer", own.layer), box.collision_group
    if not space.top_down:
        ray.floors |= LADDER_TOPS * i64(box.climbs) | OVERHEAD * i64(bool(box.body.upside_down))
    return ray, wanted


def _cast(space: Space, ray: Ray, wanted: QueryFilter, tiles: bool) -> None:
    """Search the ray a stretch at a time, up to what it has hit."""
    if tiles:
        ray.cast_at_tiles()
    areas: Areas = space.part(Areas)
    stretches = i64((abs(ray.dx) + abs(ray.dy)) / STRETCH) + 1
    if stretches > areas.count():
        stretches = 1
    for stretch in range(stretches):
        start, end = float(stretch) / float(stretches), min(float(stretch + 1) / float(stretches), ray.reach)
        if start > end:
            break
        x0, x1 = ray.x + ray.dx * start, ray.x + ray.dx * end
        y0, y1 = ray.y + ray.dy * start, ray.y + ray.dy * end
        for area in areas.near(min(x0, x1), min(y0, y1), max(x0, x1) + ray.width, max(y0, y1) + ray.height):
            _meet_area(ray, area, wanted)


def _meet_area(ray: Ray, area: Area, wanted: QueryFilter) -> None:
    kinematic = area.kinematic
    if area.body is None and kinematic is None and len(wanted.having) == 0:
        return
    one_way = kinematic is not None and bool(kinematic.one_way)
    left, top, right, bottom = area.bounds()
    ray_hit = ray.meet(left, top, right, bottom, one_way)
    if ray_hit is not None and ray_hit.way != APART and wanted.counts(area):
        ray_hit.entity, ray_hit.rank = area.entity, ANOTHER_BOX if kinematic is None else A_PLATFORM
        ray.take(ray_hit)


def _point(field: str, value: Any) -> tuple[float, float]:
    x, y = _checks.pair(field, value)
    return _checks.coordinate(field, x), _checks.coordinate(field, y)
