"""The player: its size and abilities for a tile size, and where it starts."""

from collections.abc import Iterator, Sequence
from itertools import chain

from ...components._shapes import Part
from ...components.bodies import Body, Respawn
from ...components.characters import Character
from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...components.tilemap import TileMap
from .._geometry import bounds
from .._model import Layout, MapObject, Point, Size, place_of
from .._values import number
from ..roles.assignment import Roles
from ..roles.words import settings, sources, title


class Player:
    """How large a level's player is, and what says where it starts."""

    def __init__(self, layout: Layout, roles: Roles, feet: Sequence[float] | None, scale: object) -> None:
        self._layout, self._roles = layout, roles
        self._feet = None if feet is None else _point(feet)
        self._marked = roles.spawn()
        self.marker = self._marked[1] if self._marked else None
        self.scale = _scale(scale, self.marker, layout)

    def components(self, tiles: TileMap, x: int, y: int) -> list[object]:
        unit = max(1, round(tiles.tile_height * self.scale))
        return [
            Position(x, y),
            AABB(*self._size(tiles)),
            Body(step_height=max(1, round(unit / 4)), max_fall_speed=30.0 * unit),
            Character.for_tiles(unit),
            Respawn(x, y, on_hazard=True),
            Sprite(color="tomato"),
        ]

    def find_start(self, tiles: TileMap) -> tuple[tuple[int, int], str]:
        """Return its top-left, and what gave that place."""
        size = self._size(tiles)
        if self._feet:
            return _start_at(tiles, size, self._feet), "given"
        if self._marked:
            x, y, width, height = bounds(self._marked[1].outline)
            return _start_at(tiles, size, (x + width / 2, y + height)), place_of(*self._marked)
        if painted := self._roles.spawn_cell():
            layer, column, row = painted
            width, height = self._layout.grid_of(layer)
            feet = layer.offset[0] + (column + 0.5) * width, layer.offset[1] + (row + 1) * height
            return _start_at(tiles, size, feet), layer.name
        if ground := _leftmost_ground(tiles, size):
            return ground, "leftmost ground"
        return (tiles.bounds[0] + size[0], tiles.bounds[1]), "no ground"

    def _size(self, tiles: TileMap) -> Size:
        """A little less than a tile, so that it fits through any gap of one."""
        width, height = min(tiles.tile_width, tiles.tile_height) * self.scale, tiles.tile_height * self.scale
        return max(1, int(width * 5 / 8)), max(1, int(height * 7 / 8))


def has_room(tiles: TileMap, x: int, y: int, size: Size) -> bool:
    left, top, width, height = tiles.bounds
    return left <= x < left + width and y < top + height and not _hits(tiles, x, y, *size, "solid", "hazard")


def _point(spawn: Sequence[float]) -> Point:
    if not hasattr(spawn, "__len__") or len(spawn) != 2:
        raise ValueError(f"spawn must be (x, y) or an object's name, got {spawn!r}")
    return number("spawn", spawn[0]), number("spawn", spawn[1])


def _scale(given: object, marker: MapObject | None, layout: Layout) -> float:
    if given is None:
        stated = settings(marker, layout) if marker else settings(layout)
        given = stated.get("playerscale", _guess_scale(marker, layout.tile_size[1]))
    scale = number("player_scale", given)
    if not 1 / 16 <= scale <= 16:
        raise ValueError(f"player_scale must be from 1/16 to 16, got {given!r}")
    return scale


def _guess_scale(marker: MapObject | None, tile_height: int) -> int:
    """A hero drawn several tiles tall shows that the grid is finer than the level's steps and gaps."""
    if marker is None or not title(*sources(marker)) & {"player", "hero"}:
        return 1
    _, _, width, height = bounds(marker.outline)
    is_figure = width <= height <= 8 * tile_height
    return max(1, int(height / tile_height / 1.25)) if is_figure else 1


def _start_at(tiles: TileMap, size: Size, feet: Point) -> tuple[int, int]:
    """Return the player's top-left for its feet to be at a point, moved out of any ground there."""
    width, height = size
    x, y = round(feet[0] - width / 2), round(feet[1] - height)
    lifts = range(2 * max(tiles.tile_height, height) + 1)
    # A point at the corner of a cell may be against a wall or under a ceiling.
    places = chain(
        ((x, y - lift) for lift in lifts[: height + 1]),
        ((x + right, y + down) for down in (0, height) for right in (0, (width + 1) // 2, -width // 2)),
        ((x, y - lift) for lift in lifts),
    )
    return next((place for place in places if not _hits(tiles, *place, width, height, "solid")), (x, y))


def _leftmost_ground(tiles: TileMap, size: Size) -> tuple[int, int] | None:
    """Return the player's top-left on safe ground, preferring a floor to the top of a wall or a roof."""
    first = None
    for x, y in _footholds(tiles, size):
        first = first or (x, y)
        if y >= tiles.bounds[1] + tiles.tile_height and _has_room_to_walk(tiles, size, x, y):
            return x, y
    return first


def _footholds(tiles: TileMap, size: Size) -> Iterator[tuple[int, int]]:
    """Yield places to stand, from the left, and from the bottom within a column."""
    width, height = size
    left, top = tiles.origin
    for column in range(left, left + tiles.columns):
        x = column * tiles.tile_width + (tiles.tile_width - width) // 2
        for row in reversed(range(top, top + tiles.rows)):
            for floor in sorted({part.top for part in _parts(tiles, column, row, "solid", "one_way")}):
                y = row * tiles.tile_height + floor - height
                free = not _hits(tiles, x, y, width, height, "solid")
                safe = free and not _hits(tiles, x, y, width, height + 1, "hazard")
                if safe and _hits(tiles, x, y + height, width, 1, "solid", "one_way"):
                    yield x, y


def _has_room_to_walk(tiles: TileMap, size: Size, x: int, y: int) -> bool:
    """Tell whether the ground goes on to the right, level or uphill, with headroom."""
    width, height = size
    beside = x + tiles.tile_width
    return _hits(tiles, beside, y + height, width, 1, "solid", "one_way") and not _hits(
        tiles, x, y - tiles.tile_height // 2, width, height, "solid"
    )


def _parts(tiles: TileMap, column: int, row: int, *kinds: str) -> list[Part]:
    index = tiles._grid.index_of(column, row)
    return [part for kind in kinds for part in getattr(tiles._grid.cells[index], kind)] if index >= 0 else []


def _hits(tiles: TileMap, x: int, y: int, width: int, height: int, *kinds: str) -> bool:
    for column in range(x // tiles.tile_width, (x + width - 1) // tiles.tile_width + 1):
        for row in range(y // tiles.tile_height, (y + height - 1) // tiles.tile_height + 1):
            u, v = x - column * tiles.tile_width, y - row * tiles.tile_height
            for part in _parts(tiles, column, row, *kinds):
                if part.left < u + width and u < part.right and part.top < v + height and v < part.bottom:
                    return True
    return False
