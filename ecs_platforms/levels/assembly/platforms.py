"""Moving platforms, in each of the ways that authors describe them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import TypeVar

from ...components.motion import AABB, Position
from ...components.nodes import Easing, PathNode, Repeat
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ...components.sprites import Sprite
from .._errors import within
from .._geometry import bounds, in_pixels
from .._model import Box, Layout, MapObject, ObjectLayer, Point
from .._values import flag, number
from ..roles.assignment import Roles
from ..roles.materials import Material
from ..roles.words import MOVING, ONE_WAY, marked_role, plain, settings, sources
from .art import sprite_of
from .collision import object_outlines

E = TypeVar("E", bound=Enum)

_FRAMES_A_SECOND = 60  # `change_*` is in pixels a frame
_TILES_A_SECOND = 2


@dataclass(frozen=True, slots=True)
class Platform:
    layer: ObjectLayer
    obj: MapObject
    box: Box
    nodes: tuple[PathNode, ...]
    speed: float
    repeat: Repeat
    one_way: bool
    material: Material = ()

    def components(self, z: float) -> list[object]:
        x, y, width, height = self.box
        size = AABB(*in_pixels(width, height))
        parts: list[object] = [
            Position(round(x), round(y)),
            size,
            Kinematic(one_way=self.one_way, **dict(self.material)),
        ]
        if self.speed and len({(node.x, node.y) for node in self.nodes}) > 1:
            parts.append(PathFollow(self.nodes, self.speed, self.repeat))
        return [*parts, self._sprite(z)]

    def _sprite(self, z: float) -> Sprite:
        placed_tile = self.obj.placed_tile
        if placed_tile is None or (sprite := sprite_of(self.layer, placed_tile, self.box[2:], z)) is None:
            return Sprite(color="tan", z=z)
        # Only the part of the image that lies in the box is drawn, so that the two line up.
        x, y, width, height = bounds(self.obj.outline)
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


def find_platforms(layout: Layout, roles: Roles, made_of: Mapping[MapObject, Material]) -> list[Platform]:
    platforms = []
    for layer, obj, _ in roles.objects((MOVING,)):
        with within(f"layer {layer.name!r}: object {obj.id}"):
            platforms.append(replace(_read_platform(layout, layer, obj), material=made_of.get(obj, ())))
    return platforms


def _read_platform(layout: Layout, layer: ObjectLayer, obj: MapObject) -> Platform:
    stated = settings(*sources(obj), layer)
    tile_width, tile_height = layout.tile_size
    speed, repeat = float(_TILES_A_SECOND * tile_width), Repeat.PING_PONG
    one_way = ONE_WAY in (marked_role(*sources(obj)), marked_role(layer))
    if obj.route:
        box = bounds(obj.outline)
        stops = [(box[0] + right, box[1] + down) for right, down in obj.route]
        stops = stops if obj.route[0] == (0, 0) else [box[:2], *stops]
        if len(stops) > 2 and stops[-1] == stops[0]:
            stops, repeat = stops[:-1], Repeat.LOOP
    elif "changex" in stated or "changey" in stated:
        box = bounds(sum(object_outlines(obj, tile_height), ()) or obj.outline)
        stops, speed = _bounce(box, stated, layout.rows * tile_height)
        repeat = Repeat.LOOP
    elif obj.form == "tile":  # it was given the role, but nowhere to go
        box = bounds(obj.outline)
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
            centers = _center_line(bounds(obj.outline))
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
    return Platform(layer, obj, box, tuple(nodes), speed, repeat, one_way)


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
