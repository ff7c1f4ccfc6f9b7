"""Where every body and platform is at one moment, and the geometry that the checks share."""

from typing import Final, final

from mypy_extensions import i64

from ..collision.axes import leads_with_y
from ..collision.box import HALTED, Box
from ..collision.free_rectangle import NOTHING, contents
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash
from ..collision.terrain import solid_parts
from ..core.numbers import nearest
from ..core.roster import Record, sort_by_id
from ..platforms.aiming import halts


@final
class Breach:
    def __init__(self, law: str, entities: list[int], detail: str) -> None:
        self.law: Final = law
        self.entities: Final = entities
        self.detail: Final = detail


@final
class Extent:
    """A half-open rectangle of pixels."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        self.left: Final = left
        self.top: Final = top
        self.right: Final = right
        self.bottom: Final = bottom

    def corner(self) -> str:
        return f"({self.left}, {self.top})"

    def moved(self, dx: i64, dy: i64) -> "Extent":
        return Extent(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: i64) -> "Extent":
        return Extent(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def joined(self, other: "Extent") -> "Extent":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Extent(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def overlaps(self, other: "Extent") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@final
class Sighting(Record):
    """One box at one moment."""

    def __init__(self, box: Box, tick_rate: float) -> None:
        self.entity = box.entity
        self.id: Final = int(box.entity)
        self.rect = Extent(box.x, box.y, box.x + box.width, box.y + box.height)
        self.is_body: Final = box.is_body
        self.one_way: Final = box.one_way
        # Platforms that make the same move go in step only if these agree too.
        self.timing: Final = (halts(box), leads_with_y(box))
        # One that was halted has set out for here, and may have come back to its path by another way.
        self.aim: Final = None if box.touch & HALTED == 0 else _aim_of(box)
        self.pushable: Final = box.pushable
        self.layer: Final = box.layer
        self.mask: Final = box.mask
        self.stuck: Final = box.contacts.stuck
        self.excused: Final = box.contacts.crushed or box.contacts.stuck
        self.pressed: Final = len(box.presses) > 0
        self.grounded: Final = box.grounded
        self.parent: Final = None if box.parent is None else int(box.parent.entity)
        self.step: Final = box.step
        self.down: Final = i64(-1) if box.upside_down else i64(1)  # along y
        self.belt: Final = box.belt
        self.in_zone: Final = box.move.medium is not None
        self.drift_x: Final = box.belt / tick_rate  # px a tick, as are the rest
        self.drift_y: Final = box.belt_y / tick_rate
        self.vx: Final = box.velocity.x / tick_rate
        self.vy: Final = box.velocity.y / tick_rate

    def rise_to(self, other: Extent) -> i64:
        """Return how far above its feet the top of something is."""
        return self.rect.bottom - other.top if self.down > 0 else other.bottom - self.rect.top

    def blocks(self, other: "Sighting") -> bool:
        return self.layer & other.mask != 0 and other.layer & self.mask != 0 and not self.one_way


def _aim_of(box: Box) -> Extent:
    left, top = nearest(box.move.aim_x), nearest(box.move.aim_y)
    return Extent(left, top, left + box.width, top + box.height)


Survey = dict[int, Sighting]


def take_survey(space: Space) -> Survey:
    return {
        int(box.entity): Sighting(box, space.tick_rate) for box in space.platforms.items + space.bodies.items
    }


def solids(space: Space, area: Extent) -> list[Extent]:
    parts = solid_parts(space.grid, area.left, area.top, area.right, area.bottom)
    return [Extent(one.left, one.top, one.right, one.bottom) for one in parts]


def has_floors(space: Space, area: Extent) -> bool:
    """Whether any cell in an area could hold a body."""
    return contents(space.grid, area.left, area.top, area.right, area.bottom) != NOTHING


@final
class Index:
    """Finds the entities whose rectangles overlap an area. It is made anew, and so relies on no cache."""

    def __init__(self) -> None:
        self._hash: Final = SpatialHash()

    def add(self, thing: Sighting, rect: Extent) -> None:
        self._hash.put(Proxy(thing), rect.left, rect.top, rect.right, rect.bottom)

    def within(self, area: Extent) -> list[int]:
        found: list[Proxy] = []
        self._hash.collect(area.left, area.top, area.right, area.bottom, found)
        sort_by_id(found)
        return [int(proxy.entity) for proxy in found]
