"""Where every body and platform is at one moment, and the geometry that the checks share."""

from typing import Final, final

from mypy_extensions import i64

from ..collision.axes import leads_with_y
from ..collision.box import DOWN, HALTED, LEFT, RIGHT, Box
from ..collision.box_parts import NOBODY
from ..collision.free_rectangle import NOTHING, contents
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash
from ..collision.terrain import solid_parts
from ..core.geometry import entry_time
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

    def edge(self, way: i64) -> i64:
        """Return how far along `way` its leading edge is."""
        return (
            self.right
            if way == RIGHT
            else -self.left
            if way == LEFT
            else self.bottom
            if way == DOWN
            else -self.top
        )

    def shared(self, other: "Extent", rows: bool) -> i64:
        if rows:
            return min(self.bottom, other.bottom) - max(self.top, other.top)
        return min(self.right, other.right) - max(self.left, other.left)

    def runs_into(self, dx: i64, dy: i64, other: "Extent", stray: i64) -> bool:
        """Whether it comes to overlap another along a line, even if a diagonal is `stray` px off that."""
        slack = stray if dx != 0 and dy != 0 else i64(0)
        left, right = other.left - self.right + slack, other.right - self.left - slack
        top, bottom = other.top - self.bottom + slack, other.bottom - self.top - slack
        if left >= right or top >= bottom or self.overlaps(other):
            return False
        return (
            entry_time(0.0, 0.0, float(dx), float(dy), float(left), float(top), float(right), float(bottom))
            < 1.0
        )


def extent_of(box: Box) -> Extent:
    return Extent(box.x, box.y, box.x + box.width, box.y + box.height)


@final
class Sighting(Record):
    """One box at one moment."""

    def __init__(self, box: Box, tick_rate: float) -> None:
        self.entity = box.entity
        self.id: Final = int(box.entity)
        self.rect = extent_of(box)
        self.is_body: Final = box.is_body
        self.one_way = box.one_way
        self.halts: Final = halts(box)
        self.halted: Final = box.touch & HALTED != 0
        self.y_first: Final = leads_with_y(box)
        self.layer = box.layer
        self.mask = box.mask
        self.kin: Final = box.kin
        self.stuck: Final = box.contacts.stuck
        self.excused: Final = box.contacts.crushed or box.contacts.stuck
        self.pressed: Final = len(box.presses) > 0
        self.parent: Final = None if box.parent is None else int(box.parent.entity)
        self.step: Final = box.step
        self.down: Final = i64(-1) if box.upside_down else i64(1)  # along y
        self.feet_matter: Final = not box.top_down and box.grip == NOBODY
        # The engine may give it a move that its velocity does not show, before or after.
        self.driven: Final = (
            box.steered or box.driven or box.move.medium is not None or not (box.grounded or box.top_down)
        )
        self.drift_x: Final = box.belt / tick_rate  # px a tick, as are the rest
        self.drift_y: Final = box.belt_y / tick_rate
        self.vx: Final = box.velocity.x / tick_rate
        self.vy: Final = box.velocity.y / tick_rate

    def is_restless(self) -> bool:
        return self.vx != 0.0 or self.vy != 0.0 or self.drift_x != 0.0 or self.drift_y != 0.0

    def is_on(self, parent: "Sighting") -> bool:
        return not self.feet_matter or (
            self.rect.moved(0, self.down).overlaps(parent.rect) and not self.rect.overlaps(parent.rect)
        )

    def keeps_step(self, other: "Sighting") -> bool:
        """Whether two platforms that make the same move make it at the same time."""
        return (
            self.halts == other.halts and self.y_first == other.y_first and not (self.halted or other.halted)
        )

    def blocks(self, other: "Sighting") -> bool:
        meets = self.layer & other.mask != 0 and other.layer & self.mask != 0
        return meets and self.kin != other.kin and not self.one_way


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
