"""The index behind queries. It reads components as they stand, and changes nothing."""

from typing import Final, cast, final

from mypy_extensions import i64

from ...components.bodies import Body
from ...components.motion import AABB, Position, Vector
from ...components.platforms import Kinematic
from ..core.numbers import floored
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Stage, require
from .box import Box
from .space import Space
from .spatial_hash import Proxy, SpatialHash, pixel

SLACK: Final[i64] = 8  # px that an area may move before it is filed anew


@final
class Area(Record):
    def __init__(self, entity: i64, components: Components, stage: "Areas") -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB | None] = components.get(AABB)
        self.components: Final = components
        self.body: Final[Body | None] = components.get(Body)
        self.kinematic: Final[Kinematic | None] = components.get(Kinematic)
        self.box: Final[Box | None] = stage.space.box_of(int(entity))
        self.proxy: Final = Proxy(self)
        self.stage: Final = stage
        self.entry: Final = stage.space.changes.subscribe(int(entity), self)
        self.restless = False  # it is on its stage's list of those

    def notice(self) -> None:
        self.stage.noticed.wake(self)

    def bounds(self) -> tuple[float, float, float, float]:
        x, y, size = self.position.x, self.position.y, self.size
        if self.box is not None and (x != floored(x) or y != floored(y)):
            x, y = self.box.written_pixel()
        return (x, y, x, y) if size is None else (x, y, x + size.width, y + size.height)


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
        area = self._areas.drop(entity)
        if area is not None:
            area.proxy.leave()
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
        self._index.collect(pixel(left) - 1, pixel(top) - 1, pixel(right) + 1, pixel(bottom) + 1, found)
        return [cast(Area, proxy.owner) for proxy in found]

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
        x, y, x1, y1 = area.bounds()
        left, top, right, bottom = pixel(min(x, x1)), pixel(min(y, y1)), pixel(max(x, x1)), pixel(max(y, y1))
        if area.proxy.home is None or not area.proxy.encloses(left, top, right, bottom):
            self._index.put(area.proxy, left - SLACK, top - SLACK, right + SLACK, bottom + SLACK)
        if not area.restless and area.entry.is_restless():
            area.restless = True
            self._restless.append(area)


@final
class Points(Areas):
    """An index of the entities that have a place, but no box. Few queries need it, and so it stands apart."""

    def takes(self, components: Components) -> bool:
        return AABB not in components
