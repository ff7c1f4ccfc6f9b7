"""Coins and goals, which become sensors."""

from dataclasses import dataclass

from ...components.appearance import Sprite
from ...components.motion import AABB, Position
from ...components.triggers import Sensor
from .art import sprite_of
from .._errors import within
from .._geometry import bounds, cell_box, in_pixels, side_lengths
from .._limits import MAX_PRIZES, Allowance
from .._model import Box, CellSheet, Layout, Sheet, Stamp, Thing
from ..roles.assignment import Roles
from ..roles.words import COIN, PRIZES


@dataclass(frozen=True, slots=True)
class Prize:
    role: str
    sheet: Sheet
    box: tuple[int, int, int, int]
    stamp: Stamp | None
    thing: Thing | None = None

    def components(self, z: float) -> list[object]:
        x, y, width, height = self.box
        return [Position(x, y), AABB(width, height), Sensor(), self._sprite(z)]

    def _sprite(self, z: float) -> Sprite:
        if self.thing:
            visible = self.sheet.visible and self.thing.visible
            sprite = sprite_of(self.stamp, side_lengths(self.thing), z, self.thing.angle, visible)
        else:
            sprite = sprite_of(self.stamp, self.box[2:], z, 0.0, self.sheet.visible)
        return sprite or Sprite(color=(255, 215, 0, 200) if self.role == COIN else (50, 205, 50, 110), z=z)


def find_prizes(layout: Layout, roles: Roles) -> list[Prize]:
    """Return them back to front."""
    found: dict[Sheet, list[Prize]] = {sheet: [] for sheet in layout.sheets}
    things = roles.things(PRIZES)
    allowance = Allowance(MAX_PRIZES, "coins and goals")
    allowance.spend(len(things))
    side = layout.tile_size[1] / 2  # for a point or a line
    for holder, thing, role in things:
        x, y, width, height = bounds(thing.outline)
        box = x - side / 2 * (not width), y - side / 2 * (not height), width or side, height or side
        found[holder].append(Prize(role, holder, _whole(box), thing.stamp, thing))
    for sheet in layout.sheets:
        if isinstance(sheet, CellSheet) and (wanted := roles.of_tiles(sheet, PRIZES)):
            grid = layout.grid_of(sheet)
            with within(f"layer {sheet.name!r}"):
                for column, row, key in sheet.places(wanted):
                    allowance.spend(1)
                    x, y, width, height = cell_box(sheet.stamps[key], grid)
                    x, y = x + column * grid[0] + sheet.offset[0], y + row * grid[1] + sheet.offset[1]
                    found[sheet].append(
                        Prize(wanted[key], sheet, _whole((x, y, width, height)), sheet.stamps[key])
                    )
    return [prize for prizes in found.values() for prize in prizes]


def _whole(box: Box) -> tuple[int, int, int, int]:
    return round(box[0]), round(box[1]), *in_pixels(*box[2:])
