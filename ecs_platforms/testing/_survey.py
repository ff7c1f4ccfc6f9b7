"""Where every body and platform is at one moment, and the geometry that the checks share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from .._engine.terrain import solid_parts
from ..world import World

BUCKET = 64  # px
FEW = 48  # rectangles that are quicker to scan than to sort into buckets
MAX_BUCKETS = 64  # a larger rectangle is compared with everything


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: int) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def joined(self, other: "Rect") -> "Rect":
        if self == other:
            return self
        (a, b, c, d), (e, f, g, h) = self, other
        return Rect(a if a < e else e, b if b < f else f, c if c > g else g, d if d > h else h)

    def overlaps(self, other: "Rect") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(slots=True)
class Thing:
    rect: Rect
    is_body: bool
    one_way: bool
    layer: int
    mask: int
    excused: bool  # crushed or stuck
    stuck: bool
    pressed: bool
    grounded: bool
    parent: int | None
    step: int
    belt: float
    vx: float  # px a tick
    vy: float

    def blocks(self, other: "Thing") -> bool:
        return bool(self.layer & other.mask and other.layer & self.mask) and not self.one_way


Survey = dict[int, Thing]


def survey(world: World) -> Survey:
    space = world._space
    return {
        box.entity: Thing(
            Rect(box.x, box.y, box.x + box.width, box.y + box.height),
            box.is_body,
            box.one_way,
            box.layer,
            box.mask,
            box.contacts.crushed or box.contacts.stuck,
            box.contacts.stuck,
            bool(box.presses),
            box.grounded,
            None if box.parent is None else box.parent.entity,
            box.step,
            box.belt,
            box.velocity.x / space.tick_rate,
            box.velocity.y / space.tick_rate,
        )
        for box in space.platforms.items + space.bodies.items
    }


def solids(world: World, area: Rect) -> list[Rect]:
    return [Rect(one.left, one.top, one.right, one.bottom) for one in solid_parts(world._space.grid, *area)]


def has_floors(world: World, area: Rect) -> bool:
    """Whether any cell in an area could hold a body."""
    grid = world._space.grid
    left, right = ((x - grid.left) // grid.tile_width for x in (area.left, area.right - 1))
    top, bottom = ((y - grid.top) // grid.tile_height for y in (area.top, area.bottom - 1))
    return any(
        grid.cells[row * grid.columns + column].holds
        for row in range(max(top, 0), min(bottom + 1, grid.rows))
        for column in range(max(left, 0), min(right + 1, grid.columns))
    )


class Index:
    """Finds the entities whose rectangles overlap an area."""

    def __init__(self, rects: Mapping[int, Rect]) -> None:
        self.rects = rects
        self._buckets: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._large: list[int] = []
        for entity, rect in rects.items() if len(rects) > FEW else ():
            if _is_large(rect):
                self._large.append(entity)
            for bucket in () if _is_large(rect) else _buckets(rect):
                self._buckets[bucket].append(entity)

    def within(self, area: Rect) -> list[int]:
        near = self.rects
        if len(near) > FEW and not _is_large(area):
            listed = chain(self._large, *(self._buckets.get(bucket, ()) for bucket in _buckets(area)))
            near = {entity: self.rects[entity] for entity in listed}
        x0, y0, x1, y1 = area
        return sorted([e for e, (a, b, c, d) in near.items() if a < x1 and x0 < c and b < y1 and y0 < d])


def _is_large(rect: Rect) -> bool:
    return ((rect.right - rect.left) // BUCKET + 1) * ((rect.bottom - rect.top) // BUCKET + 1) > MAX_BUCKETS


def _buckets(rect: Rect) -> Iterator[tuple[int, int]]:
    for column in range(rect.left // BUCKET, rect.right // BUCKET + 1):
        for row in range(rect.top // BUCKET, rect.bottom // BUCKET + 1):
            yield column, row
