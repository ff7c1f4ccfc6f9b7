"""Water, ice, mud and springs, as the editor names them. Water makes zones, and the others surfaces."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ...components.bodies import Zone
from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...components.tile import Tile
from .._geometry import Box, whole_box
from .._model import CellLayer, Labeled, MapLayer, MapObject
from .._values import MAX_OBJECTS, Quota, number, within
from ..roles.assignment import Roles
from ..roles.cover import art_cover
from ..roles.words import (
    ACTORS,
    ART,
    MOVING,
    NONE,
    ONE_WAY,
    SOLID,
    Decision,
    Evidence,
    is_note,
    keyword_role,
    properties_of,
    role_property,
    solid_property,
    words_of,
)

WATER = "water"

Material = dict[str, Any]  # values for a tile's fields, or for WATER

_WATER_WORDS = {"water", "swim", "swimmable", "pool"}
_ICE_WORDS, _MUD_WORDS = {"ice", "icy", "slippery"}, {"mud", "muddy", "sticky"}
_SPRING_WORDS = {"spring", "springboard", "trampoline", "jumppad", "bouncepad", "bouncer"}
_ICE, _MUD = 0.1, 3.0  # friction
_SPRING = 30  # tiles a second, which throws the player about seven tiles up
_IS_WATER = Decision(WATER, "it is named as water")
_IS_SURFACE = Decision(SOLID, "it is named as ice, mud or a spring", Evidence.PROPERTY)


@dataclass(slots=True)
class Materials:
    tiles: dict[CellLayer, dict[int, Material]] = field(default_factory=dict)
    objects: dict[MapObject, Material] = field(default_factory=dict)
    pools: list[tuple[Box, bool]] = field(default_factory=list)  # each with whether it has art

    def zones(self) -> Iterator[list[object]]:
        for box, is_drawn in self.pools:
            x, y, width, height = whole_box(*box)
            sprite = [] if is_drawn else [Sprite(color=(60, 130, 220, 110), z=0.5)]
            yield [Position(x, y), AABB(width, height), Zone(gravity_scale=0.3, drag=3, swim=True), *sprite]


def find_materials(roles: Roles, scale: float) -> Materials:
    """This also changes roles: water is not ground, and a spring is."""
    found, layout, quota = Materials(), roles.layout, Quota(MAX_OBJECTS, "zones of water")
    boxes: list[Box] = []
    for layer in roles.of_layer:
        with within(f"layer {layer.name!r}"):
            if isinstance(layer, CellLayer):
                decisions = roles.of_tiles(layer)
                for key, tile in layer.tiles.items():
                    decisions[key], material = _decide(roles, layer, [tile], decisions[key], scale)
                    if material:
                        found.tiles.setdefault(layer, {})[key] = material
                boxes += _blocks(layer, roles.tiles(layer, WATER), quota)
            for obj in (obj for obj in layer.objects if obj.form not in ("point", "text")):
                roles.of_object[obj], material = _decide(
                    roles, layer, obj.labels, roles.of_object[obj], scale
                )
                if material:
                    found.objects[obj] = material
                elif roles.of_object[obj].role == WATER:
                    boxes.append(obj.box)
    art = art_cover(layout)
    has_art = any(tile.image for layer in layout.cell_layers for tile in layer.tiles.values())
    found.pools = [(box, has_art and art.covers(box, 0.5)) for box in boxes]
    return found


def _decide(
    roles: Roles, layer: MapLayer, labels: list[Labeled], decision: Decision, scale: float
) -> tuple[Decision, Material]:
    """Return the new decision on a tile or an object, and what its surface is made of."""
    role, stated, is_chosen = decision.role, role_property(*labels), decision.evidence == Evidence.OPTION
    if roles.is_art(layer) or stated == NONE or role not in (None, SOLID, ONE_WAY, MOVING):
        return decision, {}
    is_settled = is_chosen or stated or solid_property(*labels) is not None
    material = _material_of(layer, labels, roles.layout.tile_size[1] * scale)
    if WATER in material:
        return decision if role == MOVING or is_chosen or (is_settled and role) else _IS_WATER, {}
    if not material or (is_settled and not role):
        return decision, {}
    Tile(**material)  # which refuses one that is out of range
    return decision if role else _IS_SURFACE, material


def _material_of(layer: MapLayer, labels: list[Labeled], tile_height: float) -> Material:
    """A tile's or an object's own word wins over its layer's."""
    if layer.derived or words_of(*layer.labels) & ART:
        return {}
    for group in (labels, layer.labels):
        stated = properties_of(*group)
        named = words_of(*group).union(name.removeprefix("is") for name, one in stated.items() if one is True)
        if is_note(*group) or named & ACTORS or keyword_role(*group) not in (None, ONE_WAY):
            return {}  # such as ice spikes
        if named & _WATER_WORDS:
            return {WATER: True}
        found = {}
        if named & (_ICE_WORDS | _MUD_WORDS):
            found["friction"] = _MUD if named & _MUD_WORDS else _ICE
        if named & _SPRING_WORDS:
            found["spring"] = _SPRING * tile_height
        for name in ("friction", "bounce", "spring"):
            if not isinstance(stated.get(name, True), bool):
                found[name] = number(name, stated[name])
        if found:
            return dict(sorted(found.items()))
    return {}


def _blocks(layer: CellLayer, keys: Collection[int], quota: Quota) -> list[Box]:
    """Join the cells of each row into runs, and equal runs of adjoining rows into blocks."""
    blocks: list[list[int]] = []  # column, row, columns, rows
    open_blocks: dict[tuple[int, int], list[int]] = {}
    for _, run in groupby(enumerate(layer.places(keys)), lambda one: (one[1][1], one[1][0] - one[0])):
        cells = [place for _, place in run]
        column, row, _ = cells[0]
        span = column, len(cells)
        if (block := open_blocks.get(span)) and block[1] + block[3] == row:
            block[3] += 1
        else:
            quota.spend(1)
            open_blocks[span] = [column, row, span[1], 1]
            blocks.append(open_blocks[span])
    width, height = layer.cell_size
    return [
        (*layer.point(column, row), across * width, down * height) for column, row, across, down in blocks
    ]
