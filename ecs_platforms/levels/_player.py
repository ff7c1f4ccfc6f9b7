"""The player: its size and abilities for a tile size, and where it starts."""

from collections.abc import Iterator

from ..components._shapes import Part
from ..components.appearance import Sprite
from ..components.bodies import Body, Respawn
from ..components.character import Character
from ..components.motion import AABB, Position
from ..components.tilemap import TileMap
from ._model import Point


def player_size(tiles: TileMap) -> tuple[int, int]:
    """A little less than a tile, so that it fits through any gap of one."""
    return max(1, min(tiles.tile_width, tiles.tile_height) * 5 // 8), max(1, tiles.tile_height * 7 // 8)


def player_components(tiles: TileMap, x: int, y: int) -> list[object]:
    scale = tiles.tile_height / 16
    return [
        Position(x, y),
        AABB(*player_size(tiles)),
        Body(step_height=max(1, round(4 * scale)), max_fall_speed=480 * scale),
        Character.for_tiles(tiles.tile_height),
        Respawn(x, y, on_hazard=True),
        Sprite(color="tomato"),
    ]


def start_at(tiles: TileMap, feet: Point) -> tuple[int, int]:
    """Return the player's top-left for its feet to be at a point, lifted out of any ground there."""
    width, height = player_size(tiles)
    x, y = round(feet[0] - width / 2), round(feet[1] - height)
    lifts = range(2 * tiles.tile_height + 1)
    return x, next((y - lift for lift in lifts if not _hits(tiles, x, y - lift, width, height, "solid")), y)


def leftmost_ground(tiles: TileMap) -> tuple[int, int] | None:
    """Return the player's top-left on safe ground, preferring a floor to the top of a wall or a roof."""
    first = None
    for x, y in _footholds(tiles):
        first = first or (x, y)
        if y >= tiles.bounds[1] + tiles.tile_height and _has_room_to_walk(tiles, x, y):
            return x, y
    return first


def _footholds(tiles: TileMap) -> Iterator[tuple[int, int]]:
    """Yield places to stand, from the left, and from the bottom within a column."""
    width, height = player_size(tiles)
    left, top = tiles.origin
    for column in range(left, left + tiles.columns):
        x = column * tiles.tile_width + (tiles.tile_width - width) // 2
        for row in reversed(range(top, top + tiles.rows)):
            for floor in sorted({part.top for part in _parts(tiles, column, row, "solid", "one_way")}):
                y = row * tiles.tile_height + floor - height
                if _hits(tiles, x, y, width, height, "solid") or _hits(
                    tiles, x, y, width, height + 1, "hazard"
                ):
                    continue
                if _hits(tiles, x, y + height, width, 1, "solid", "one_way"):
                    yield x, y


def _has_room_to_walk(tiles: TileMap, x: int, y: int) -> bool:
    """Tell whether the ground goes on to the right, level or uphill, with headroom."""
    width, height = player_size(tiles)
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
