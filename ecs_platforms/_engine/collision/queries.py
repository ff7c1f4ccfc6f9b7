"""Questions about places. They read components as they stand, and change nothing."""

from typing import Any, Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body
from ...components.motion import AABB, Position, Vector
from ...components.platforms import Kinematic
from ..core.numbers import length
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Stage, require
from .rays import Ray
from .space import Space
from .spatial_hash import Proxy, SpatialHash, pixel

SLACK: Final[i64] = 8  # px that an area may move before it is filed anew
STRETCH: Final = 256.0  # px of a ray that are searched at a time


@final
class Area(Record):
    def __init__(self, entity: i64, components: Components, stage: "Areas") -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB] = components[AABB]
        self.body: Final[Body | None] = components.get(Body)
        self.kinematic: Final[Kinematic | None] = components.get(Kinematic)
        self.proxy: Final = Proxy(self)
        self.stage: Final = stage
        self.entry: Final = stage.space.changes.subscribe(int(entity), self)
        self.restless = False  # it is on its stage's list of those

    def notice(self) -> None:
        self.stage.noticed.wake(self)


@final
class Areas(Stage):
    """An index of every entity that has a box. It joins a world at the first query."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.noticed: Final[Watchlist[Area]] = Watchlist()
        self._areas: Final[Roster[Area]] = Roster()
        self._index: Final = SpatialHash()
        self._restless: list[Area] = []
        self._epoch: i64 = -1

    def bind(self, entity: int, components: Components) -> None:
        self.unbind(entity)
        if Position in components and AABB in components:
            self._areas.put(Area(entity, components, self))

    def unbind(self, entity: int) -> None:
        area = self._areas.drop(entity)
        if area is not None:
            area.proxy.leave()
            self.noticed.drop(area)

    def validate(self) -> None:
        for area in self._areas.items:
            x, y = area.position.x, area.position.y
            found = self.overlapping(x, y, x + area.size.width, y + area.size.height)
            require(int(area.entity) in found, area.entity, "queries look for it elsewhere")

    def overlapping(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        self._refresh()
        found: list[int] = []
        for proxy in self._near(left, top, right, bottom):
            area = cast(Area, proxy.owner)
            x, y = area.position.x, area.position.y
            if x < right and left < x + area.size.width and y < bottom and top < y + area.size.height:
                found.append(int(area.entity))
        if len(found) > 1:
            found.sort()
        return found

    def cast_ray(self, ray: Ray, mask: i64, ignored: set[int]) -> None:
        """Search the ray a stretch at a time, up to what it has hit."""
        self._refresh()
        stretches = i64((abs(ray.dx) + abs(ray.dy)) / STRETCH) + 1
        if stretches > self._index.count:
            stretches = 1
        best: Area | None = None
        for stretch in range(stretches):
            start, end = (
                float(stretch) / float(stretches),
                min(float(stretch + 1) / float(stretches), ray.time),
            )
            if start > end:
                break
            x0, y0, x1, y1 = (
                ray.x + ray.dx * start,
                ray.y + ray.dy * start,
                ray.x + ray.dx * end,
                ray.y + ray.dy * end,
            )
            for proxy in self._near(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)):
                area = cast(Area, proxy.owner)
                if _is_hit(ray, area, best is not None and _precedes(area, best), mask, ignored):
                    best, ray.entity, ray.cell = area, int(area.entity), None

    def _near(self, left: float, top: float, right: float, bottom: float) -> list[Proxy]:
        found: list[Proxy] = []
        self._index.collect(pixel(left) - 1, pixel(top) - 1, pixel(right) + 1, pixel(bottom) + 1, found)
        return found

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
                area.awake = False
                self._file(area)
            self.noticed.keep([])

    def _file(self, area: Area) -> None:
        x, y = area.position.x, area.position.y
        x1, y1 = x + area.size.width, y + area.size.height
        left, top, right, bottom = pixel(min(x, x1)), pixel(min(y, y1)), pixel(max(x, x1)), pixel(max(y, y1))
        if area.proxy.home is None or not area.proxy.encloses(left, top, right, bottom):
            self._index.put(area.proxy, left - SLACK, top - SLACK, right + SLACK, bottom + SLACK)
        if not area.restless and area.entry.is_restless():
            area.restless = True
            self._restless.append(area)


def _precedes(area: Area, other: Area) -> bool:
    """Of two boxes that a ray meets at once, it reports a platform before a body, and then the lower id."""
    if (area.body is None) != (other.body is None):
        return area.body is None
    return area.entity < other.entity


def _is_hit(ray: Ray, area: Area, wins_ties: bool, mask: i64, ignored: set[int]) -> bool:
    body, kinematic = area.body, area.kinematic
    if body is not None:
        layer, one_way = body.layer, False
    elif kinematic is not None:
        layer, one_way = kinematic.layer, bool(kinematic.one_way)
    else:
        return False
    x, y = area.position.x, area.position.y
    right, bottom = x + area.size.width, y + area.size.height
    if (x < ray.x < right and y < ray.y < bottom) or (len(ignored) > 0 and int(area.entity) in ignored):
        return False
    bits: i64 = _checks.bits("layer", layer)
    return bits & mask != 0 and ray.meet(x, y, right, bottom, one_way, wins_ties)


def find_overlapping(space: Space, x: Any, y: Any, width: Any, height: Any) -> list[int]:
    left, top = _checks.finite("x", x), _checks.finite("y", y)
    right, bottom = left + _checks.not_negative("width", width), top + _checks.not_negative("height", height)
    areas: Areas = space.part(Areas)
    return areas.overlapping(left, top, right, bottom)


def cast_ray(space: Space, start: Any, end: Any, mask: Any, ignore: Any) -> tuple[Any, ...] | None:
    """Return the fields of a `Hit`."""
    (x, y), (to_x, to_y) = _point("start", start), _point("end", end)
    if type(ignore) is not tuple and not hasattr(ignore, "__iter__"):
        raise TypeError(f"ignore takes a list of entities, such as [{ignore!r}]")
    ignored: set[int] = set()
    for entity in ignore:
        _checks.not_a_flag("each of ignore", entity)
        ignored.add(int(entity))
    ray = Ray(x, y, to_x - x, to_y - y)
    ray.cast_at_tiles(space.grid)
    areas: Areas = space.part(Areas)
    areas.cast_ray(ray, _checks.bits("mask", mask), ignored)
    if ray.entity is None and ray.cell is None:
        return None
    dx, dy = ray.dx * ray.time, ray.dy * ray.time
    fields: Any = (x + dx, y + dy, length(dx, dy), (ray.normal_x, ray.normal_y), ray.entity, ray.cell)
    return cast(tuple[Any, ...], fields)


def _point(field: str, value: Any) -> tuple[float, float]:
    x, y = _checks.pair(field, value)
    return _checks.coordinate(field, x), _checks.coordinate(field, y)
