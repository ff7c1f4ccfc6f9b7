"""Where a player is, as coarsely as a search needs to know."""

import math
from collections.abc import Sequence
from typing import Any, Final, final

from ..components import _checks
from ..components._numbers import rounded
from ..components.bodies import Body, Mount
from ..components.characters import Character
from ..components.motion import AABB, Position
from ..components.rules import check_area
from ..world import World
from ..world._world import internals

MARGIN: Final = 12  # cells round the map, beyond which all places are one

Point = tuple[float, float]
Area = tuple[float, float, float, float]  # x, y, width and height
Edges = tuple[int, int, int, int]  # left, top, right and bottom
Place = tuple[int, int, int]  # a cell, and what the player is on: AIR, GROUND or an entity
AIR: Final = -1
GROUND: Final = 0
GONE: Final = -2


def edges_of(name: str, to: Any) -> Edges:
    """Return the edges of a point's pixel, or of an (x, y, width, height)."""
    if hasattr(to, "__len__") and len(to) == 4:
        x, y, width, height = check_area(name, to)
        return math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height)
    left, top = [math.floor(_checks.coordinate(name, part)) for part in _checks.pair(name, to)]
    return left, top, left + 1, top + 1


def has_reached(world: World, player: int, edges: Edges) -> bool:
    parts = internals(world).context.entities.get(player)
    if parts is None or Position not in parts:
        return False
    left, top, right, bottom = edges
    place, size = parts[Position], parts.get(AABB)
    x, y = rounded(place.x), rounded(place.y)
    width, height = (1, 1) if size is None else (size.width, size.height)
    return bool(x < right and left < x + width and y < bottom and top < y + height)


def middle_of(parts: dict[type, Any], x: float, y: float) -> Point:
    """Return the middle of the entity that has these components, were its top-left there."""
    size = parts.get(AABB)
    return (x, y) if size is None else (x + size.width / 2, y + size.height / 2)


def middle_of_edges(edges: Edges) -> Point:
    return (edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2


@final
class Locator:
    """Lays cells over a world. They are its tiles, or else as large as the player."""

    def __init__(self, world: World, player: int) -> None:
        self._world, self._parts = world, internals(world)
        self._table, self._first_new = self._parts.context.entities, self._parts.context.ids.coming
        size = world.get(player, AABB) if world.has(player, AABB) else AABB(16, 16)
        side = float(max(size.width, size.height))
        boxes = [(place.x, place.y, 0.0, 0.0) for _, (place,) in world.query(Position)]
        boxes += [(at.x, at.y, box.width, box.height) for _, (at, box) in world.query(Position, AABB)]
        width, height, margin = side, side, 4 * MARGIN
        if world.tiles is not None:
            width, height, margin = float(world.tiles.tile_width), float(world.tiles.tile_height), MARGIN
            while min(width, height) * 4 <= side:  # tiles that are tiny beside the player
                width, height = 2 * width, 2 * height
            boxes.append(world.tiles.bounds)
        boxes = boxes or [(0, 0, 0, 0)]
        self.cell_size = width, height
        self._bounds = (
            int(min(x for x, _, _, _ in boxes) // width) - margin,
            int(min(y for _, y, _, _ in boxes) // height) - margin,
            int(max(x + across for x, _, across, _ in boxes) // width) + margin,
            int(max(y + down for _, y, _, down in boxes) // height) + margin,
        )

    def cell(self, x: float, y: float) -> tuple[int, int]:
        left, top, right, bottom = self._bounds
        column, row = x // self.cell_size[0], y // self.cell_size[1]
        if left <= column <= right and top <= row <= bottom:
            return int(column), int(row)
        return (left if column < left else right), (top if row < top else bottom)

    def middle(self, cell: Sequence[int]) -> Point:
        return (cell[0] + 0.5) * self.cell_size[0], (cell[1] + 0.5) * self.cell_size[1]

    def walls_at(self, cell: tuple[int, int]) -> int:
        """Return along how many axes a cell has a solid tile beside it."""
        tiles: Any = self._world.tiles
        (x, y), count = self.middle(cell), 0
        for across, down in [(self.cell_size[0], 0.0), (0.0, self.cell_size[1])] if tiles else []:
            sides = [tiles.cell_at(x + way * across, y + way * down) for way in (-1, 1)]
            count += 1 if any(self._is_solid(column, row) for column, row in sides) else 0
        return count

    def _is_solid(self, column: int, row: int) -> bool:
        grid = self._parts.space.grid
        index = grid.index_of(column, row)
        return bool(index >= 0 and grid.cells[index].tile.solid)

    def tile_middle(self, index: int) -> Point:
        return middle_of_edges(self._parts.space.grid.cell_rect(index))

    def area(self, cell: Sequence[int]) -> Area:
        return cell[0] * self.cell_size[0], cell[1] * self.cell_size[1], *self.cell_size

    def place(self, player: int) -> Place:
        parts = self._table.get(player)
        if parts is None or Position not in parts:
            return 0, 0, GONE
        position, box = parts[Position], self._parts.space.box_of(player)
        holding_on = Character in parts and parts[Character]._mode != 0
        support = GROUND if box is None or box.grounded or holding_on or not self._falls(parts) else AIR
        parent = parts[Mount].parent if Mount in parts else None
        if parent is not None and parent < self._first_new:  # a later id depends on the way taken
            support = parent
        x, y = middle_of(parts, position.x, position.y)
        column, row = self.cell(x, y)
        return column, row, support

    def is_side_on(self, player: int) -> bool:
        """Whether a player runs and jumps, rather than moves every way alike."""
        return self._falls(self._table.get(player, {}))

    def _falls(self, parts: dict[type, Any]) -> bool:
        if Body not in parts or self._world.top_down:
            return False
        own_gravity = Character in parts and parts[Character].time_to_peak is not None
        return own_gravity or bool(self._world.gravity * parts[Body].gravity_scale)
