"""The player: its size and abilities for a tile size, and where it starts."""

from collections.abc import Sequence

from ...components.bodies import Body, Respawn
from ...components.characters import Character
from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...components.tilemap import TileMap
from ...components.walking import Facing
from .._geometry import bounds
from .._model import Layout, MapObject, Point, Size, place_of
from .._values import number
from ..roles.assignment import Roles
from ..roles.words import settings, sources, title
from .floor_space import footing_of
from .footing import Footing


class Player:
    """How large a level's player is, and what says where it starts."""

    def __init__(
        self, layout: Layout, roles: Roles, feet: Sequence[float] | None, scale: object, top_down: bool
    ) -> None:
        self._layout, self._roles, self._top_down = layout, roles, top_down
        self._feet = None if feet is None else _point(feet)
        self._marked = roles.marker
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
            *([Facing()] if self._top_down else []),
        ]

    def find_start(self, tiles: TileMap) -> tuple[tuple[int, int], str]:
        """Return its top-left, and what gave that place."""
        footing = self.footing(tiles)
        if self._feet:
            return footing.with_feet_at(self._feet), "given"
        if self._marked:
            x, y, width, height = bounds(self._marked[1].outline)
            return footing.with_feet_at((x + width / 2, y + height)), place_of(*self._marked)
        if painted := self._roles.spawn_cell():
            layer, column, row = painted
            width, height = self._layout.grid_of(layer)
            feet = layer.offset[0] + (column + 0.5) * width, layer.offset[1] + (row + 1) * height
            return footing.with_feet_at(feet), layer.name
        if ground := footing.leftmost_ground():
            return ground, "open floor" if self._top_down else "leftmost ground"
        return (tiles.bounds[0] + footing.size[0], tiles.bounds[1]), "no ground"

    def footing(self, tiles: TileMap) -> Footing:
        return footing_of(tiles, self._size(tiles), self._top_down)

    def _size(self, tiles: TileMap) -> Size:
        """A little less than a tile, so that it fits through any gap of one."""
        width, height = min(tiles.tile_width, tiles.tile_height) * self.scale, tiles.tile_height * self.scale
        across = max(1, int(width * 5 / 8))
        return across, across if self._top_down else max(1, int(height * 7 / 8))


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
