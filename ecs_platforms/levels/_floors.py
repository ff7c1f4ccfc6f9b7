"""Floors that lie in the room below, or above for a player that is upside down.

A world knows only its own tiles, so platforms stand in for them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .._engine.collision.terrain import has_ladder, solid_parts
from ..components._shapes import Part
from ..components.bodies import Body
from ..components.motion import AABB, Position
from ..components.platforms import FloorBelow, Kinematic
from ..components.tilemap import TileMap
from ..world import World
from ._atlas import Room


class Floor(NamedTuple):
    top: int
    bottom: int
    settings: tuple[bool, float, float, float, float]  # one_way, conveyor, bounce, friction, spring
    left: int
    right: int


class Floors:
    def __init__(self, room: Room, near: Sequence[Room], tiles_of: Callable[[Room], TileMap]) -> None:
        x, y, _, height = room.box or (0, 0, 0, 0)
        self._height, self._tiles_of = height, tiles_of
        # The rooms below and above, each with its left, top and right in this room's pixels.
        self._stacked = [
            (other, box[0] - x, box[1] - y, box[0] + box[2] - x)
            for other in near
            if (box := other.box) and y in (box[1] - height, box[1] + box[3]) and room.adjoins(other)
        ]
        self._open_rooms: list[Room] = []
        self._seen: object = None
        self._wanted: list[Floor] = []

    def lay(self, world: World, player: int) -> None:
        """Give a world the floors that hold the player's center within its edge, and no others."""
        if not self._stacked or world.top_down or not world.has(player, AABB):
            return
        reach, ceilings = (int(world.get(player, AABB).height) + 1) // 2, is_upside_down(world, player)
        if self._seen != (reach, ceilings, self._versions(world)):
            self._wanted = _joined(sorted(self._find(world.tiles, reach, ceilings)))
            self._seen = reach, ceilings, self._versions(world)
        laid = {
            _floor_of(*parts[1:]): entity
            for entity, parts in world.query(FloorBelow, Position, AABB, Kinematic)
        }
        for floor in self._wanted:
            if laid.pop(floor, None) is None:
                one_way, conveyor, bounce, friction, spring = floor.settings
                surface = Kinematic(
                    one_way=one_way, conveyor=conveyor, bounce=bounce, friction=friction, spring=spring
                )
                size = AABB(floor.right - floor.left, floor.bottom - floor.top)
                world.spawn(Position(floor.left, floor.top), size, surface, FloorBelow())
        for entity in laid.values():
            world.despawn(entity)

    def _versions(self, world: World) -> object:
        maps = [world.tiles, *map(self._tiles_of, self._open_rooms)]
        return [(tiles._grid, tiles._grid.version) for tiles in maps]

    def _find(self, own: TileMap, reach: int, ceilings: bool) -> Iterator[Floor]:
        def is_open(left: int, right: int, rim: int) -> bool:
            left, right = max(left, own.bounds[0]), min(right, own.bounds[0] + own.bounds[2])
            parts = solid_parts(own._grid, left, rim, right, rim + 1)
            return sum(min(part.right, right) - max(part.left, left) for part in parts) < right - left

        self._open_rooms = []
        for room, x, y, end in self._stacked:
            rim = self._height - 1 if y > 0 else 0  # this room's last row of pixels on that side
            if (y < 0 and not ceilings) or not is_open(x, end, rim):
                continue  # so that room need not even be read
            self._open_rooms.append(room)
            first = 0 if y > 0 else -y - reach
            for floor, ladder in _floors_in(self._tiles_of(room), first, first + reach):
                left, right = floor.left + x, floor.right + x
                goes_on = ladder and has_ladder(own._grid, (left + right) // 2, rim, rim + 1)
                if is_open(left, right, rim) and not goes_on:
                    yield Floor(floor.top + y, floor.bottom + y, floor.settings, left, right)


def is_upside_down(world: World, player: int) -> bool:
    return not world.top_down and world.has(player, Body) and bool(world.get(player, Body).upside_down)


def _floors_in(tiles: TileMap, top: int, bottom: int) -> Iterator[tuple[Floor, bool]]:
    """Yield the parts of a map that reach into a band of pixel rows, and whether each is a ladder."""
    grid, width, height = tiles._grid, tiles.tile_width, tiles.tile_height
    first = grid.columns * max(top // height - tiles.origin[1], 0)
    last = grid.columns * (-(-bottom // height) - tiles.origin[1])
    for index, shape in enumerate(grid.cells[first:last], first):
        column, row = grid.cell_of(index)
        x, y, material = column * width, row * height, shape.material
        rungs = [Part(0, 0, width, height)] if shape.ladder and not (shape.one_way or shape.solid) else []
        for one_way, parts in (False, shape.solid), (True, shape.one_way), (True, rungs):
            settings = one_way, shape.conveyor, material.bounce, material.friction, material.spring
            for part in parts:
                if top < y + part.bottom and y + part.top < bottom:
                    yield (
                        Floor(y + part.top, y + part.bottom, settings, x + part.left, x + part.right),
                        parts is rungs,
                    )


def _joined(floors: list[Floor]) -> list[Floor]:
    joined: list[Floor] = []
    for floor in floors:
        if joined and joined[-1][:3] == floor[:3] and joined[-1].right == floor.left:
            joined[-1] = joined[-1]._replace(right=floor.right)
        else:
            joined.append(floor)
    return joined


def _floor_of(place: Position, size: AABB, surface: Kinematic) -> Floor:
    settings = surface.one_way, surface.conveyor, surface.bounce, surface.friction, surface.spring
    return Floor(int(place.y), int(place.y + size.height), settings, int(place.x), int(place.x + size.width))
