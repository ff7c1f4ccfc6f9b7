"""The entities that a level has by itself: its player, its coins and goals, and its moving platforms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from ...components.bodies import Body, Kinematic, Respawn, Sensor
from ...components.characters import Character
from ...components.choices import Easing
from ...components.motion import AABB, Position
from ...components.nodes import PathNode, Repeat
from ...components.paths import PathFollow
from ...components.sprites import Sprite
from ...components.tilemap import TileMap
from ...components.walking import Facing
from .._geometry import Box, Point, bounds, whole_box
from .._model import CellLayer, Layout, MapLayer, MapObject, plain
from .._values import MAX_PICKUPS, Quota, flag, number, within
from ..roles.assignment import Roles
from ..roles.options import Options
from ..roles.words import COIN, HEROES, MOVING, ONE_WAY, PICKUPS, keyword_role, properties_of, words_of
from .art import object_sprite, sprite_of
from .materials import Material
from .placement import Place, placement_on
from .terrain import collision_outlines

E = TypeVar("E", bound=Enum)

_FRAMES_A_SECOND = 60  # `change_*` is in pixels a frame
_TILES_A_SECOND = 2


class PlayerSetup:
    """How large a level's player is, and where it starts."""

    def __init__(self, roles: Roles, options: Options) -> None:
        self._roles, self._top_down, feet = roles, options.top_down, options.spawn
        if feet is not None and not (hasattr(feet, "__len__") and len(feet) == 2):
            raise ValueError(f"spawn must be (x, y) or an object's name, got {feet!r}")
        self._feet = None if feet is None else (number("spawn", feet[0]), number("spawn", feet[1]))
        scale = (
            _own_scale(roles.layout, roles.marker) if options.player_scale is None else options.player_scale
        )
        self.scale = number("player_scale", scale)
        if not 1 / 16 <= self.scale <= 16:
            raise ValueError(f"player_scale must be from 1/16 to 16, got {scale!r}")
        # A little less than a tile, so that it fits through any gap of one.
        across = max(1, int(min(roles.layout.tile_size) * self.scale * 5 / 8))
        down = max(1, int(roles.layout.tile_size[1] * self.scale * 7 / 8))
        self.size = across, across if self._top_down else down

    def components(self, x: int, y: int) -> list[object]:
        unit = max(1, round(self._roles.layout.tile_size[1] * self.scale))
        return [
            Position(x, y),
            AABB(*self.size),
            Body(step_height=max(1, round(unit / 4)), max_fall_speed=30.0 * unit),
            Character.for_tiles(unit),
            Respawn(x, y, on_hazard=True),
            Sprite(color="tomato"),
            *([Facing()] if self._top_down else []),
        ]

    def find_start(self, tiles: TileMap) -> tuple[Place, str]:
        """Return its top-left, and what gave that place."""
        placement = placement_on(tiles, self.size, self._top_down)
        if self._feet:
            return placement.with_feet_at(self._feet), "given"
        if marker := self._roles.marker:
            x, y, width, height = marker.box
            return placement.with_feet_at((x + width / 2, y + height)), marker.path
        if painted := self._roles.spawn_cell():
            layer, column, row = painted
            return placement.with_feet_at(layer.point(column + 0.5, row + 1)), layer.name
        if place := placement.default_start():
            return place, "open floor" if self._top_down else "leftmost ground"
        return (tiles.bounds[0] + self.size[0], tiles.bounds[1]), "no ground"


def _own_scale(layout: Layout, marker: MapObject | None) -> object:
    """A hero drawn several tiles tall shows that the grid is finer than the level's steps and gaps."""
    guess, tile_height = 1, layout.tile_size[1]
    if marker and words_of(*marker.labels) & HEROES and marker.box[2] <= marker.box[3] <= 8 * tile_height:
        guess = max(1, int(marker.box[3] / tile_height / 1.25))
    return properties_of(marker or layout, layout).get("playerscale", guess)


@dataclass(frozen=True, slots=True)
class Pickup:
    """A coin or a goal, which becomes a sensor."""

    role: str
    layer: MapLayer
    box: tuple[int, int, int, int]
    obj: MapObject | None = None
    key: int = 0  # of its tile, if it is in a cell

    def components(self) -> list[object]:
        (x, y, width, height), layer, sprite = self.box, self.layer, None
        if self.obj:
            sprite = object_sprite(self.obj, layer.visible and self.obj.visible)
        elif isinstance(layer, CellLayer):
            sprite = sprite_of(layer, layer.placed_tiles[self.key], (width, height), 0.0, layer.visible)
        color = (255, 215, 0, 200) if self.role == COIN else (50, 205, 50, 110)
        return [Position(x, y), AABB(width, height), Sensor(), sprite or Sprite(color=color, z=layer.z)]


def find_pickups(roles: Roles) -> list[Pickup]:
    """Return them back to front."""
    objects, quota = roles.objects(*PICKUPS), Quota(MAX_PICKUPS, "coins and goals")
    quota.spend(len(objects))
    found, side = [], roles.layout.tile_size[1] / 2  # for a point or a line
    for layer in roles.layout.layers:
        for obj in filter(objects.__contains__, layer.objects):
            x, y, width, height = obj.box
            box = x - side / 2 * (not width), y - side / 2 * (not height), width or side, height or side
            found.append(Pickup(objects[obj], layer, whole_box(*box), obj))
        if isinstance(layer, CellLayer) and (wanted := roles.tiles(layer, *PICKUPS)):
            (across, down), (left, top) = layer.cell_size, layer.offset
            with within(f"layer {layer.name!r}"):
                for column, row, key in layer.places(wanted):
                    quota.spend(1)
                    x, y, width, height = layer.placed_tiles[key].box_in(layer.cell_size)
                    box = x + column * across + left, y + row * down + top, width, height
                    found.append(Pickup(wanted[key], layer, whole_box(*box), key=key))
    return found


@dataclass(frozen=True, slots=True)
class MovingPlatform:
    obj: MapObject
    box: Box
    nodes: tuple[PathNode, ...]
    speed: float
    repeat: Repeat
    one_way: bool
    material: Material

    def components(self) -> list[object]:
        x, y, width, height = whole_box(*self.box)
        moves = self.speed and len({(node.x, node.y) for node in self.nodes}) > 1
        path = [PathFollow(self.nodes, self.speed, self.repeat)] if moves else []
        surface = Kinematic(one_way=self.one_way, **self.material)
        return [Position(x, y), AABB(width, height), surface, *path, self._sprite()]

    def _sprite(self) -> Sprite:
        placed_tile = self.obj.placed_tile
        if placed_tile is None or (sprite := sprite_of(self.obj.layer, placed_tile, self.box[2:])) is None:
            return Sprite(color="tan", z=self.obj.layer.z)
        # Only the part of the image that lies in the box is drawn, so that the two line up.
        x, y, width, height = self.obj.box
        width, height = max(width, 1), max(height, 1)
        left, top, across, down = placed_tile.tile.area or (0, 0, *placed_tile.tile.size)
        u, v = (self.box[0] - x) / width, (self.box[1] - y) / height
        wide, tall = self.box[2] / width, self.box[3] / height
        u, v = 1 - u - wide if placed_tile.flip_x else u, 1 - v - tall if placed_tile.flip_y else v
        area = left + u * across, top + v * down, max(1, wide * across), max(1, tall * down)
        shown = sprite.area = tuple(max(0, round(value)) for value in area)
        stills = []
        for path, frame, milliseconds in placed_tile.tile.animation:
            x, y = frame[:2] if frame else (0, 0)
            stills.append((path, (x + shown[0] - left, y + shown[1] - top, *shown[2:]), milliseconds))
        sprite._animate(stills)
        return sprite


def find_platforms(roles: Roles, materials: Mapping[MapObject, Material]) -> list[MovingPlatform]:
    platforms = []
    for obj in roles.objects(MOVING):
        with within(obj):
            platforms.append(_read_platform(roles.layout, obj, materials.get(obj, {})))
    return platforms


def _read_platform(layout: Layout, obj: MapObject, material: Material) -> MovingPlatform:
    """Authors describe a platform's way in several ways."""
    stated, box = properties_of(*obj.labels, obj.layer), obj.box
    tile_width, tile_height = layout.tile_size
    speed, repeat = float(_TILES_A_SECOND * tile_width), Repeat.PING_PONG
    one_way = ONE_WAY in (keyword_role(*obj.labels), keyword_role(obj.layer))
    if obj.route:
        stops = [(box[0] + right, box[1] + down) for right, down in obj.route]
        stops = stops if obj.route[0] == (0, 0) else [box[:2], *stops]
        if len(stops) > 2 and stops[-1] == stops[0]:
            stops, repeat = stops[:-1], Repeat.LOOP
    elif "changex" in stated or "changey" in stated:
        box = bounds(sum(collision_outlines(obj, tile_height), ()) or obj.outline)
        stops, speed = _bounce(box, stated, layout.height)
        repeat = Repeat.LOOP
    elif obj.form == "tile":  # it was given the role, but nowhere to go
        stops = [box[:2]]
    else:
        width = number("width", stated.get("width", 2 * tile_width))
        height = number("height", stated.get("height", tile_height / 4))
        if min(width, height) <= 0:
            raise ValueError(f"width and height must be positive, got {width} and {height}")
        if obj.form in ("polyline", "polygon"):
            centers = list(obj.outline)
            repeat = Repeat.LOOP if obj.form == "polygon" else repeat
        else:
            centers = _center_line(box)
            one_way = flag(stated.get("oneway", True))  # the author gave it no size to block with
        stops = [(x - width / 2, y - height / 2) for x, y in centers]
        box = (*stops[0], width, height)
    delay = number("delay", stated.get("delay", 0))
    easing = _member(Easing, "easing", stated.get("easing", "linear"))
    nodes = [PathNode(round(x), round(y), delay=delay, easing=easing) for x, y in stops]
    speed = abs(number("speed", stated.get("speed", speed)))
    wanted = stated.get("repeat", repeat.value)
    if isinstance(wanted, bool):  # a tick box
        wanted = (repeat if wanted else Repeat.ONCE).value
    repeat = _member(Repeat, "repeat", wanted)
    return MovingPlatform(obj, box, tuple(nodes), speed, repeat, one_way, material)


def _center_line(box: Box) -> list[Point]:
    x, y, width, height = box
    if width >= height:
        return [(x, y + height / 2), (x + width, y + height / 2)]
    return [(x + width / 2, y), (x + width / 2, y + height)]


def _bounce(box: Box, stated: Mapping[str, object], map_height: int) -> tuple[list[Point], float]:
    """Return a round trip and its speed from Arcade's properties, whose y counts up from the map's bottom."""
    x, y, width, height = box

    def read(name: str, default: float = 0.0) -> float:
        return number(name, stated.get(plain(name), default))

    dx, dy = read("change_x"), -read("change_y")
    left, right = read("boundary_left", x), read("boundary_right", x + width) - width
    top = map_height - read("boundary_top", map_height - y)
    bottom = map_height - read("boundary_bottom", map_height - y - height) - height
    xs = (right, left) if dx > 0 else (left, right) if dx else (x, x)
    ys = (bottom, top) if dy > 0 else (top, bottom) if dy else (y, y)
    ahead, behind = zip(xs, ys, strict=True)
    starts_between = min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys) and (x, y) not in (ahead, behind)
    stops = [(x, y), ahead, behind] if starts_between else [behind, ahead]
    if (x, y) == ahead:
        stops.reverse()
    return stops, math.sqrt(dx * dx + dy * dy) * _FRAMES_A_SECOND


def _member(choices: type[E], name: str, value: object) -> E:
    for choice in choices:
        if plain(choice.value) == plain(str(value)):
            return choice
    raise ValueError(f"{name} must be one of {', '.join(choice.value for choice in choices)}, got {value!r}")
