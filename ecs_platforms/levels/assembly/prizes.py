"""Coins and goals, which become sensors."""

from dataclasses import dataclass

from ...components.motion import AABB, Position
from ...components.sensors import Sensor
from ...components.sprites import Sprite
from .._errors import within
from .._geometry import bounds, cell_box, in_pixels
from .._limits import MAX_PRIZES, Allowance
from .._model import Box, CellLayer, Layer, Layout, MapObject, PlacedTile
from ..roles.assignment import Roles
from ..roles.words import COIN, PRIZES
from .art import object_sprite, sprite_of


@dataclass(frozen=True, slots=True)
class Prize:
    role: str
    layer: Layer
    box: tuple[int, int, int, int]
    placed_tile: PlacedTile | None
    obj: MapObject | None = None

    def components(self, z: float) -> list[object]:
        x, y, width, height = self.box
        return [Position(x, y), AABB(width, height), Sensor(), self._sprite(z)]

    def _sprite(self, z: float) -> Sprite:
        if self.obj:
            visible = self.layer.visible and self.obj.visible
            sprite = object_sprite(self.layer, self.obj, z, visible)
        else:
            sprite = sprite_of(self.layer, self.placed_tile, self.box[2:], z, 0.0, self.layer.visible)
        return sprite or Sprite(color=(255, 215, 0, 200) if self.role == COIN else (50, 205, 50, 110), z=z)


def find_prizes(layout: Layout, roles: Roles) -> list[Prize]:
    """Return them back to front."""
    found: dict[Layer, list[Prize]] = {layer: [] for layer in layout.layers}
    objects = roles.objects(PRIZES)
    allowance = Allowance(MAX_PRIZES, "coins and goals")
    allowance.spend(len(objects))
    side = layout.tile_size[1] / 2  # for a point or a line
    for holder, obj, role in objects:
        x, y, width, height = bounds(obj.outline)
        box = x - side / 2 * (not width), y - side / 2 * (not height), width or side, height or side
        found[holder].append(Prize(role, holder, _whole(box), obj.placed_tile, obj))
    for layer in layout.layers:
        if isinstance(layer, CellLayer) and (wanted := roles.of_tiles(layer, PRIZES)):
            grid = layout.grid_of(layer)
            with within(f"layer {layer.name!r}"):
                for column, row, key in layer.places(wanted):
                    allowance.spend(1)
                    x, y, width, height = cell_box(layer.placed_tiles[key], grid)
                    x, y = x + column * grid[0] + layer.offset[0], y + row * grid[1] + layer.offset[1]
                    found[layer].append(
                        Prize(wanted[key], layer, _whole((x, y, width, height)), layer.placed_tiles[key])
                    )
    return [prize for prizes in found.values() for prize in prizes]


def _whole(box: Box) -> tuple[int, int, int, int]:
    return round(box[0]), round(box[1]), *in_pixels(*box[2:])
