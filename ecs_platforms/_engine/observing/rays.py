"""A fan of rays from an entity's center, with a channel for solids, for hazards and for each chosen class.

These need only distances, and see hazards too, so they walk the cells themselves and make no hits.
"""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Part
from ...components.platforms import Kinematic
from ...components.sensors import Hazard
from ..core.checks import check_position
from ..core.geometry import MISS, entry_time
from ..core.numbers import PI, cosine, floored, sine
from .encoder import FloatEncoder, Observable, Observables

FIXED_CHANNELS: Final[i64] = 2
SKIN: Final = 1e-6  # px by which each rectangle is grown, so that no ray slips between two corners


@final
class Beam:
    """One ray, and the shares of its length at which it has met a solid and a hazard."""

    def __init__(self, x: float, y: float, dx: float, dy: float, floors: bool) -> None:
        # A ray along a grid line belongs to the pixels right of or below it.
        self.x: Final = x + 2.0 * SKIN if dx == 0.0 else x
        self.y: Final = y + 2.0 * SKIN if dy == 0.0 else y
        self.dx: Final = dx
        self.dy: Final = dy
        self.floors: Final = floors and dy > 0.0  # one-way floors are met only from above
        self.wall = 1.0
        self.hazard = MISS

    def walk(self, grid: Grid) -> None:
        """Visit the cells under the ray, column by column, until it has met a solid."""
        width, height = float(grid.tile_width), float(grid.tile_height)
        x, y = self.x - float(grid.left), self.y - float(grid.top)
        first, last = _cells(x, x + self.dx, width, grid.columns)
        for count in range(last - first + 1):
            column = last - count if self.dx < 0.0 else first + count
            enter, leave = 0.0, self.wall
            if self.dx != 0.0:
                one, other = (float(column) * width - x) / self.dx, (float(column + 1) * width - x) / self.dx
                enter, leave = max(min(one, other), 0.0), min(max(one, other), self.wall)
            if enter > self.wall:
                return
            top, bottom = _cells(y + self.dy * enter, y + self.dy * leave, height, grid.rows)
            for row in range(top, bottom + 1):
                shape = grid.cells[row * grid.columns + column]
                if shape is not grid.empty:
                    left, up = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
                    self.wall = min(self.wall, self._to_parts(shape.solid, left, up, False))
                    self.wall = min(self.wall, self._to_parts(shape.one_way, left, up, True))
                    self.hazard = min(self.hazard, self._to_parts(shape.hazard, left, up, False))

    def to_nearest(self, observables: list[Observable], as_platforms: bool) -> float:
        nearest = MISS
        for entity in observables:
            x, y, size, kinematic = entity.position.x, entity.position.y, entity.size, entity.kinematic
            one_way = as_platforms and kinematic is not None and bool(kinematic.one_way)
            nearest = min(nearest, self._to_box(x, y, x + size.width, y + size.height, one_way))
        return nearest

    def unless_hidden(self, time: float) -> float:
        return time if time <= self.wall else 1.0

    def _to_parts(self, parts: list[Part], x: i64, y: i64, one_way: bool) -> float:
        nearest = MISS
        for part in parts:
            left, top = float(x + part.left), float(y + part.top)
            time = self._to_box(left, top, float(x + part.right), float(y + part.bottom), one_way)
            nearest = min(nearest, time)
        return nearest

    def _to_box(self, left: float, top: float, right: float, bottom: float, one_way: bool) -> float:
        top -= SKIN
        time = entry_time(self.x, self.y, self.dx, self.dy, left - SKIN, top, right + SKIN, bottom + SKIN)
        return MISS if one_way and not (self.floors and (top - self.y) / self.dy == time) else time


@final
class RayEncoder(FloatEncoder):
    def __init__(self, degrees: list[float], length: float, kinds: list[Any]) -> None:
        super().__init__(len(degrees) * (FIXED_CHANNELS + len(kinds)))
        self.length: Final = length
        self.kinds: Final = kinds
        self.across: Final = vec[float]([_clean(cosine(one * PI / 180.0)) * length for one in degrees])
        self.down: Final = vec[float]([_clean(sine(one * PI / 180.0)) * length for one in degrees])

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        check_position(me.entity, me.position)
        space, count = observables.space, i64(len(self.across))
        x, y = me.center()
        platforms = self._in_reach(observables.having(Kinematic), me)
        hazards = self._in_reach(observables.having(Hazard), me)
        others = [self._in_reach(observables.having(kind), me) for kind in self.kinds]
        for index in range(count):
            line = Beam(x, y, self.across[index], self.down[index], not space.top_down)
            line.wall = min(line.to_nearest(platforms, True), 1.0)
            line.walk(space.grid)
            place = at + index
            numbers[place] = line.wall
            numbers[place + count] = line.unless_hidden(min(line.hazard, line.to_nearest(hazards, False)))
            place += FIXED_CHANNELS * count
            for group in others:
                numbers[place] = line.unless_hidden(line.to_nearest(group, False))
                place += count

    def _in_reach(self, observables: list[Observable], me: Observable) -> list[Observable]:
        x, y = me.center()
        far = self.length + 1.0
        return [
            one for one in observables if one.overlaps(x - far, y - far, x + far, y + far) and one is not me
        ]


def _cells(one: float, other: float, size: float, count: i64) -> tuple[i64, i64]:
    """Return the first and the last of the map's cells that a span touches."""
    first, last = floored((min(one, other) - SKIN) / size), floored((max(one, other) + SKIN) / size)
    return i64(max(first, 0.0)), i64(min(last, float(count - 1)))


def _clean(value: float) -> float:
    """A ray along an axis must lie exactly on it."""
    return 0.0 if abs(value) < 1e-12 else value
