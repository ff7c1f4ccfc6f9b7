"""Where a box of one size has room, and can stand, on a tile map."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, product

from ...components._shapes import Part
from ...components.tile import Tile
from ...components.tilemap import TileMap
from .._geometry import Cell, Point, Size, area, middle

Place = tuple[int, int]  # the box's top-left

_FLOORS = "solid", "one_way"
_MOST_SEARCHED = 400  # cells
_CRAMPED = 4  # cells
_NEAR = 2  # cells in which to look for room beside a point, from above
_MIDDLE = 64  # cells from the map's center in which to look for a start, from above
_INDOORS = 8  # how many cells outdoors are worth one that walls enclose


def placement_on(tiles: TileMap, size: Size, top_down: bool) -> "Placement":
    return (TopDownPlacement if top_down else Placement)(tiles, size)


@dataclass(frozen=True, slots=True)
class Placement:
    tiles: TileMap
    size: Size

    def hits(self, x: int, y: int, *kinds: str) -> bool:
        return self._hits(x, y, *self.size, *kinds)

    def has_room(self, x: int, y: int) -> bool:
        left, top, width, height = self.tiles.bounds
        return left <= x < left + width and y < top + height and not self.hits(x, y, "solid", "hazard")

    def is_walled_in(self, x: int, y: int) -> bool:
        cell = self.tiles.cell_at(*middle((x, y, *self.size)))
        space = islice(_flood(cell, self._is_open), _CRAMPED + 1)
        return self.hits(x, y, "solid") or len(list(space)) <= _CRAMPED

    def has_floor_under(self, x: int, y: int, down: int = 1) -> bool:
        _, top, _, height = self.tiles.bounds
        top, bottom = (max(y, top), top + height) if down > 0 else (top, min(y + self.size[1], top + height))
        return self._hits(x, top, self.size[0], bottom - top, *_FLOORS)

    def with_feet_at(self, feet: Point) -> Place:
        """Return the place that puts its feet at a point, moved out of any ground there."""
        width, height = self.size
        x, y = round(feet[0] - width / 2), round(feet[1] - height)
        lifts = range(2 * max(self.tiles.tile_height, height) + 1)
        # A point at the corner of a cell may be against a wall or under a ceiling.
        places = chain(
            ((x, y - lift) for lift in lifts[: height + 1]),
            ((x + right, y + down) for down in (0, height) for right in (0, (width + 1) // 2, -width // 2)),
            ((x, y - lift) for lift in lifts),
        )
        return next((place for place in places if not self.hits(*place, "solid")), (x, y))

    def default_start(self) -> Place | None:
        """Return the leftmost safe place, preferring a floor to the top of a wall or a roof."""
        tiles, first = self.tiles, None
        (left, top), columns, cells, empty = tiles.origin, tiles.columns, tiles._grid.cells, tiles._grid.empty
        is_wall = cache(lambda shape: shape.tile == Tile.SOLID)
        for column in range(left, left + columns):
            shapes = cells[column - left :: columns]
            for row in reversed(range(top, top + tiles.rows)):
                shape = shapes[row - top]
                if shape is empty or (row > top and shapes[row - top - 1] is shape and is_wall(shape)):
                    continue
                for x, y in self._footholds(column, row):
                    first = first or (x, y)
                    if y >= tiles.bounds[1] + tiles.tile_height and self._has_room_to_walk(x, y):
                        return x, y
        return first

    def ground_near(self, x: float, y: float) -> Place | None:
        """Return the nearest safe place that no wall parts from a point."""
        tiles = self.tiles
        (left, top), (column, row) = tiles.origin, tiles.cell_at(x, y)
        start = max(left, min(column, left + tiles.columns - 1)), max(top, min(row, top + tiles.rows - 1))
        for column, row in _flood(start, lambda cell: cell in tiles and self._is_open(cell), _MOST_SEARCHED):
            for place in chain(self._footholds(column, row), self._footholds(column, row + 1)):
                if place[1] >= tiles.bounds[1]:
                    return place
        return None

    def _is_open(self, cell: Cell) -> bool:
        return not any(area(tuple((x, y) for x, y in polygon)) >= 1 for polygon in self.tiles[cell].solid)

    def _footholds(self, column: int, row: int) -> Iterator[Place]:
        """Yield the safe places to stand on one cell."""
        width, height = self.size
        for floor in sorted({part.top for part in self._parts(column, row, *_FLOORS)}):
            x = column * self.tiles.tile_width + (self.tiles.tile_width - width) // 2
            y = row * self.tiles.tile_height + floor - height
            safe = not self.hits(x, y, "solid") and not self._hits(x, y, width, height + 1, "hazard")
            if safe and self._hits(x, y + height, width, 1, *_FLOORS):
                yield x, y

    def _has_room_to_walk(self, x: int, y: int) -> bool:
        """Tell whether the ground goes on to the right, level or uphill, with headroom."""
        width, height = self.size
        goes_on = self._hits(x + self.tiles.tile_width, y + height, width, 1, *_FLOORS)
        return goes_on and not self.hits(x, y - self.tiles.tile_height // 2, "solid")

    def _parts(self, column: int, row: int, *kinds: str) -> list[Part]:
        grid = self.tiles._grid
        index = grid.index_of(column, row)
        return [part for kind in kinds for part in getattr(grid.cells[index], kind)] if index >= 0 else []

    def _hits(self, x: int, y: int, width: int, height: int, *kinds: str) -> bool:
        across, down = self.tiles.tile_width, self.tiles.tile_height
        for column in range(x // across, (x + width - 1) // across + 1):
            for row in range(y // down, (y + height - 1) // down + 1):
                u, v = x - column * across, y - row * down
                for part in self._parts(column, row, *kinds):
                    if part.left < u + width and u < part.right and part.top < v + height and v < part.bottom:
                        return True
        return False


class TopDownPlacement(Placement):
    """Seen from above, a box needs nothing to stand on."""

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

    def default_start(self) -> Place | None:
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

        spaces = []
        for first in sorted(free):
            if first in free:
                spaces.append(list(_flood(first, free.__contains__)))
                free.difference_update(spaces[-1])
        best = max(spaces, key=worth, default=None)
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


def _around(cell: Cell) -> tuple[Cell, ...]:
    column, row = cell
    return (column, row + 1), (column - 1, row), (column + 1, row), (column, row - 1)


def _flood(start: Cell, is_open: Callable[[Cell], bool], most: float = math.inf) -> Iterator[Cell]:
    """Yield the cells that can be reached from one, nearest first, until more than `most` are found."""
    reached, seen = [start], {start}
    for cell in reached:  # grows as it goes
        if len(reached) > most:
            return
        yield cell
        beside = [one for one in _around(cell) if one not in seen and is_open(one)]
        seen.update(beside)
        reached += beside
