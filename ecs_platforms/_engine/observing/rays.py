"""A fan of rays from an entity's center, with a channel for solids, for hazards and for each chosen class."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Part
from ...components.platforms import Kinematic
from ..collision.rays import Ray
from ..collision.terrain import cells_under
from ..core.checks import check_position
from ..core.numbers import PI, cosine, floored, sine
from .sights import FloatEye, Sight, Sights

FIXED_CHANNELS: Final[i64] = 2


@final
class RayEye(FloatEye):
    def __init__(self, degrees: list[float], length: float, kinds: list[Any]) -> None:
        super().__init__(len(degrees) * (FIXED_CHANNELS + len(kinds)))
        self.length: Final = length
        self.kinds: Final = kinds
        self.across: Final = vec[float]([_clean(cosine(one * PI / 180.0)) * length for one in degrees])
        self.down: Final = vec[float]([_clean(sine(one * PI / 180.0)) * length for one in degrees])

    def fill(self, numbers: vec[float], at: i64, sights: Sights, me: Sight) -> None:
        check_position(me.entity, me.position)
        grid, count = sights.space.grid, i64(len(self.across))
        x, y = me.center()
        platforms = self._in_reach(sights.having(Kinematic), me)
        spikes = self._spikes(grid, x, y)
        others = [self._in_reach(sights.having(kind), me) for kind in self.kinds]
        for index in range(count):
            ray = Ray(x, y, self.across[index], self.down[index])
            ray.cast_at_tiles(grid)
            for sight in platforms:
                kinematic = sight.kinematic
                _meet(ray, sight, kinematic is not None and bool(kinematic.one_way))
            wall, place = ray.time, at + index
            numbers[place] = min(wall, 1.0)
            numbers[place + count] = _nearest_part(ray, spikes, wall)
            place += FIXED_CHANNELS * count
            for group in others:
                numbers[place] = _nearest_sight(ray, group, wall)
                place += count

    def _in_reach(self, sights: list[Sight], me: Sight) -> list[Sight]:
        x, y = me.center()
        far = self.length + 1.0
        return [one for one in sights if one.overlaps(x - far, y - far, x + far, y + far) and one is not me]

    def _spikes(self, grid: Grid, x: float, y: float) -> list[Part]:
        """Return the hazardous rectangles of the tiles in reach, in world pixels."""
        found: list[Part] = []
        if not grid.has_hazards:
            return found
        far, across, down = i64(self.length) + 2, i64(floored(x)), i64(floored(y))
        first_column, first_row, end_column, end_row = cells_under(
            grid, across - far, down - far, across + far, down + far
        )
        for row in range(first_row, end_row):
            for column in range(first_column, end_column):
                left, top = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
                for part in grid.cells[row * grid.columns + column].hazard:
                    found.append(Part(left + part.left, top + part.top, left + part.right, top + part.bottom))
        return found


def _nearest_part(ray: Ray, parts: list[Part], wall: float) -> float:
    ray.time, nearest = wall, 1.0
    for part in parts:
        if ray.meet(float(part.left), float(part.top), float(part.right), float(part.bottom), False, True):
            nearest = ray.time
    return nearest


def _nearest_sight(ray: Ray, sights: list[Sight], wall: float) -> float:
    ray.time, nearest = wall, 1.0
    for sight in sights:
        if _meet(ray, sight, False):
            nearest = ray.time
    return nearest


def _meet(ray: Ray, sight: Sight, one_way: bool) -> bool:
    x, y = sight.position.x, sight.position.y
    return ray.meet(x, y, x + sight.size.width, y + sight.size.height, one_way, True)


def _clean(value: float) -> float:
    """A ray along an axis must lie exactly on it."""
    return 0.0 if abs(value) < 1e-12 else value
