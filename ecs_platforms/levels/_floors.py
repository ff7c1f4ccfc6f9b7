"""Floors that lie in the room below. A world knows only its own tiles, so platforms stand in for them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .._engine.collision.terrain import has_ladder, solid_parts
from ..components._shapes import Part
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
        # Each with its left and right, in this room's pixels.
        self._below = [
            (other, box[0] - x, box[0] + box[2] - x)
            for other in near
            if (box := other.box) and box[1] == y + height and room.adjoins(other)
        ]
        self._open_rooms: list[Room] = []
        self._seen: object = None
        self._wanted: list[Floor] = []

    def lay(self, world: World, player: int) -> None:
        """Give a world the floors that hold the player's center above its edge, and no others."""
        if not self._below or world.top_down or not world.has(player, AABB):
            return
        reach = (int(world.get(player, AABB).height) + 1) // 2
        if self._seen != self._versions(world, reach):
            self._wanted = _joined(sorted(self._find(world.tiles, reach)))
            self._seen = self._versions(world, reach)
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

    def _versions(self, world: World, reach: int) -> object:
        maps = [world.tiles, *map(self._tiles_of, self._open_rooms)]
        return reach, [(tiles._grid, tiles._grid.version) for tiles in maps]

    def _find(self, own: TileMap, reach: int) -> Iterator[Floor]:
        def is_open(left: int, right: int) -> bool:
            left, right = max(left, own.bounds[0]), min(right, own.bounds[0] + own.bounds[2])
            parts = solid_parts(own._grid, left, self._height - 1, right, self._height)
            return sum(min(part.right, right) - max(part.left, left) for part in parts) < right - left

        # A room that the map is closed to need not even be read.
        self._open_rooms = [room for room, left, right in self._below if is_open(left, right)]
        for room, shift, _ in self._below:
            if room in self._open_rooms:
                for floor, ladder in _top_of(self._tiles_of(room), reach):
                    left, right = floor.left + shift, floor.right + shift
                    goes_on = ladder and has_ladder(
                        own._grid, (left + right) // 2, self._height - 1, self._height
                    )
                    if is_open(left, right) and not goes_on:
                        yield Floor(
                            floor.top + self._height, floor.bottom + self._height, floor.settings, left, right
                        )


def _top_of(tiles: TileMap, reach: int) -> Iterator[tuple[Floor, bool]]:
    """Yield the parts of a map that begin within `reach` px of its top, and whether each is a ladder."""
    grid, width, height = tiles._grid, tiles.tile_width, tiles.tile_height
    for index, shape in enumerate(grid.cells[: grid.columns * -(-reach // height)]):
        column, row = grid.cell_of(index)
        x, y, material = column * width, row * height, shape.material
        rungs = [Part(0, 0, width, height)] if shape.ladder and not (shape.one_way or shape.solid) else []
        for one_way, parts in (False, shape.solid), (True, shape.one_way), (True, rungs):
            settings = one_way, shape.conveyor, material.bounce, material.friction, material.spring
            for part in parts:
                if 0 <= y + part.top < reach:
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
