"""Where a box has room on a map that is seen from above, and so needs nothing to stand on."""

from collections.abc import Iterator
from itertools import product

from ...components.tilemap import TileMap
from .._model import Point, Size
from .footing import Footing, Place

Cell = tuple[int, int]

_NEAR = 2  # cells in which to look for room beside a point
_MIDDLE = 64  # cells from the map's center in which to look for a start
_INDOORS = 8  # how many cells outdoors are worth one that walls enclose


def footing_of(tiles: TileMap, size: Size, top_down: bool) -> Footing:
    return (FloorSpace if top_down else Footing)(tiles, size)


class FloorSpace(Footing):
    def has_floor_under(self, x: int, y: int, down: int = 1) -> bool:
        return True

    def with_feet_at(self, feet: Point) -> Place:
        width, height = self.size
        x, y = round(feet[0] - width / 2), round(feet[1] - height)
        return self._nearest(x, y, "solid") or (x, y)

    def ground_near(self, x: float, y: float) -> Place | None:
        left, top, width, height = self.tiles.bounds
        x = max(left, min(x - self.size[0] / 2, left + width - self.size[0]))
        y = max(top, min(y - self.size[1] / 2, top + height - self.size[1]))
        return self._nearest(round(x), round(y), "solid", "hazard")

    def leftmost_ground(self) -> Place | None:
        """No side is special, so return the middle of the largest open space, indoors if possible."""
        tiles = self.tiles
        columns, rows = (
            range(first + max(count // 2 - _MIDDLE, 0), first + min(count // 2 + _MIDDLE, count))
            for first, count in zip(tiles.origin, (tiles.columns, tiles.rows), strict=True)
        )
        free = {cell for cell in product(columns, rows) if not self.hits(*self._in(cell), "solid", "hazard")}

        def worth(space: list[Cell]) -> int:
            indoors = all(cell in tiles for one in space for cell in _around(one))
            return len(space) * (_INDOORS if indoors else 1)

        best = max(_spaces(free), key=worth, default=None)
        if best is None:
            return None
        x, y = (sum(axis) / len(best) for axis in zip(*best, strict=True))
        return self._in(min(best, key=lambda cell: (abs(cell[0] - x) + abs(cell[1] - y), cell)))

    def _nearest(self, x: int, y: int, *kinds: str) -> Place | None:
        """Return this place if it has room, or else the nearest middle of a cell that has."""
        column, row = self.tiles.cell_at(x + self.size[0] / 2, y + self.size[1] / 2)
        steps = range(-_NEAR, _NEAR + 1)
        cells = [(column + right, row + down) for down in steps for right in steps]
        places = [self._in(cell) for cell in cells if cell in self.tiles]
        places.sort(key=lambda place: abs(place[0] - x) + abs(place[1] - y))
        return next((place for place in ((x, y), *places) if not self.hits(*place, *kinds)), None)

    def _in(self, cell: Cell) -> Place:
        across, down = self.tiles.tile_width, self.tiles.tile_height
        return cell[0] * across + (across - self.size[0]) // 2, cell[1] * down + (down - self.size[1]) // 2


def _around(cell: Cell) -> list[Cell]:
    column, row = cell
    return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]


def _spaces(free: set[Cell]) -> Iterator[list[Cell]]:
    """Yield each group of cells that adjoin, and empty the set."""
    for first in sorted(free):
        if first in free:
            free.remove(first)
            space = [first]
            for cell in space:  # grows as it goes
                beside = [one for one in _around(cell) if one in free]
                free.difference_update(beside)
                space.extend(beside)
            yield space
