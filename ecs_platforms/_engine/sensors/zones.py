"""The engine's side of a sensor, and of a thing without a body that it may notice."""

from typing import Final, final

from mypy_extensions import i64

from ...components.motion import AABB, Position, Vector
from ...components.sensors import Sensor
from ..collision.box import Box
from ..collision.box_parts import Rect
from ..collision.spatial_hash import Proxy, pixel
from ..core.changes import Entry
from ..core.checks import check_position, check_size
from ..core.numbers import nearest, rounded
from ..core.roster import Watchlist
from ..core.stage import Components


class Tracked(Rect):
    """The pixels that an entity's components cover."""

    def __init__(self, entity: i64, components: Components) -> None:
        super().__init__(entity)
        self.position: Vector = components[Position]
        self.size: AABB = components[AABB]
        self.jump()

    def take_components(self, components: Components) -> None:
        self.position, self.size = components[Position], components[AABB]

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
        placed = self.x == nearest(self.position.x) and self.y == nearest(self.position.y)
        return placed and self.size.width == float(self.width) and self.size.height == float(self.height)


@final
class Zone(Tracked):
    def __init__(self, entity: i64, components: Components, watchlist: "Watchlist[Zone]") -> None:
        super().__init__(entity, components)
        self.sensor: Sensor = components[Sensor]
        self.mask: i64 = 0
        self.entry: Entry | None = None
        self.proxy: Final = Proxy(self)
        self.watchlist: Final = watchlist
        self.due = False  # to look at its `visitors` in this tick
        self.visitors: Final[list[Rect]] = []

    def notice(self) -> None:
        self.watchlist.wake(self)

    def notices(self, other: Rect) -> bool:
        layer = other.layer if isinstance(other, Box) else i64(1)
        return other.entity != self.entity and layer & self.mask != 0
