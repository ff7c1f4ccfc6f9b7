"""Making zones of a level's water, and giving its ice, mud and springs to the ground."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...components.tile import Tile
from ...components.zones import Zone
from .._errors import within
from .._geometry import bounds, in_pixels
from .._limits import MAX_OBJECTS, Allowance
from .._model import Box, CellLayer, Labeled, Layer, MapObject, ObjectLayer
from ..roles.assignment import Roles
from ..roles.cover import art_cover
from ..roles.materials import WATER, Material, material_of
from ..roles.verdicts import Verdict, Weight
from ..roles.words import MOVING, NONE, ONE_WAY, SOLID, sources, stated_role, stated_solid

_WATER = Verdict(WATER, "it is named as water")
_SURFACE = Verdict(SOLID, "it is named as ice, mud or a spring", Weight.MARK)


@dataclass(slots=True)
class Materials:
    tiles: dict[CellLayer, dict[int, Material]] = field(default_factory=dict)
    objects: dict[MapObject, Material] = field(default_factory=dict)
    pools: list[tuple[Box, bool]] = field(default_factory=list)  # each with whether it has art

    def zones(self) -> Iterator[list[object]]:
        for (x, y, width, height), is_drawn in self.pools:
            zone = Zone(gravity_scale=0.3, drag=3, swim=True)
            plain = [] if is_drawn else [Sprite(color=(60, 130, 220, 110), z=0.5)]
            yield [Position(round(x), round(y)), AABB(*in_pixels(width, height)), zone, *plain]


def find_materials(roles: Roles, scale: float) -> Materials:
    """This also changes roles: water is not ground, and a spring is."""
    found, layout = Materials(), roles.layout
    boxes: list[Box] = []
    allowance = Allowance(MAX_OBJECTS, "zones of water")
    for layer in roles.of_layer:
        with within(f"layer {layer.name!r}"):
            if isinstance(layer, CellLayer):
                verdicts, wet = roles.tiles(layer), set()
                for key, placed in layer.placed_tiles.items():
                    verdicts[key], material = _judged(roles, layer, [placed.tile], verdicts[key], scale)
                    if verdicts[key] is _WATER:
                        wet.add(key)
                    elif material:
                        found.tiles.setdefault(layer, {})[key] = material
                boxes += _blocks(layer, wet, layout.grid_of(layer), allowance)
            for obj in layer.objects if isinstance(layer, ObjectLayer) else ():
                if obj.form not in ("point", "text"):
                    verdict, material = _judged(roles, layer, sources(obj), roles.of_object[obj], scale)
                    roles.of_object[obj] = verdict
                    if verdict is _WATER:
                        boxes.append(bounds(obj.outline))
                    elif material:
                        found.objects[obj] = material
    art = art_cover(layout)
    has_art = any(one.tile.image for layer in roles.cell_layers() for one in layer.placed_tiles.values())
    found.pools = [(box, has_art and art.covers(box, 0.5)) for box in boxes]
    return found


def _judged(
    roles: Roles, layer: Layer, labels: list[Labeled], verdict: Verdict, scale: float
) -> tuple[Verdict, Material]:
    is_settled = verdict.weight == Weight.CHOICE or stated_role(*labels) or stated_solid(*labels) is not None
    if (
        roles.is_art(layer)
        or stated_role(*labels) == NONE
        or verdict.role not in (None, SOLID, ONE_WAY, MOVING)
    ):
        return verdict, ()
    material = material_of(layer, labels, roles.layout.tile_size[1] * scale)
    if WATER in dict(material):
        stays = verdict.role == MOVING or (is_settled and (verdict.role or verdict.weight == Weight.CHOICE))
        return verdict if stays else _WATER, ()
    if not material or (is_settled and not verdict.role):
        return verdict, ()
    values: dict[str, Any] = dict(material)
    Tile(**values)  # which refuses one that is out of range
    return verdict if verdict.role else _SURFACE, material


def _blocks(layer: CellLayer, keys: set[int], grid: tuple[int, int], allowance: Allowance) -> list[Box]:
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
            allowance.spend(1)
            open_blocks[span] = [column, row, span[1], 1]
            blocks.append(open_blocks[span])
    (x, y), (width, height) = layer.offset, grid
    return [(x + u * width, y + v * height, across * width, down * height) for u, v, across, down in blocks]
