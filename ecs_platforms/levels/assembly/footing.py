"""Where a box of one size has room, and can stand, on a tile map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

from ...components._shapes import Part
from ...components.tile import Tile
from ...components.tilemap import TileMap
from .._geometry import area
from .._model import Point, Size

Place = tuple[int, int]  # the box's top-left

_FLOORS = "solid", "one_way"
_MOST_SEARCHED = 400  # cells


@dataclass(frozen=True, slots=True)
class Footing:
    tiles: TileMap
    size: Size

    @staticmethod
    def is_wall(tile: Tile) -> bool:
        return any(area(tuple((x, y) for x, y in polygon)) >= 1 for polygon in tile.solid)

    def hits(self, x: int, y: int, *kinds: str) -> bool:
        return self._hits(x, y, *self.size, *kinds)

    def has_room(self, x: int, y: int) -> bool:
        left, top, width, height = self.tiles.bounds
        return left <= x < left + width and y < top + height and not self.hits(x, y, "solid", "hazard")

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

    def leftmost_ground(self) -> Place | None:
        """Return a safe place, preferring a floor to the top of a wall or a roof."""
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
        reached = [
            (max(left, min(column, left + tiles.columns - 1)), max(top, min(row, top + tiles.rows - 1)))
        ]
        seen = set(reached)
        for column, row in reached:  # grows as it goes
            if len(reached) > _MOST_SEARCHED:
                break
            for place in chain(self._footholds(column, row), self._footholds(column, row + 1)):
                if place[1] >= tiles.bounds[1]:
                    return place
            for cell in (column, row + 1), (column - 1, row), (column + 1, row), (column, row - 1):
                if cell not in seen and cell in tiles and not self.is_wall(tiles[cell]):
                    seen.add(cell)
                    reached.append(cell)
        return None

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
