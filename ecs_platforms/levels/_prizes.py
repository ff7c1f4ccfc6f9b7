"""Coins and goals, which become sensors."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..components.appearance import Sprite
from ..components.motion import AABB, Position
from ..components.triggers import Sensor
from ._geometry import bounds, cell_box
from ._model import Box, CellSheet, Layout, Sheet, Stamp, Thing, ThingSheet
from ._roles import Roles
from ._words import COIN, PRIZES

MAX_PRIZES = 100_000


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
        stamp = self.stamp
        if stamp is None or stamp.tile.image is None:
            return Sprite(color=(255, 215, 0, 200) if self.role == COIN else (50, 205, 50, 110), z=z)
        turned = stamp.flip_diagonal  # which is a vertical flip and then a quarter turn
        return Sprite(
            image=stamp.tile.image,
            area=stamp.tile.area,
            size=self.box[2:],
            flip_x=stamp.flip_y if turned else stamp.flip_x,
            flip_y=not stamp.flip_x if turned else stamp.flip_y,
            angle=self.thing.angle if self.thing else 90 * turned,
            visible=self.sheet.visible and (self.thing is None or self.thing.visible),
            z=z,
        )


def find_prizes(layout: Layout, roles: Roles) -> list[Prize]:
    prizes: list[Prize] = []
    for sheet in layout.sheets:
        for prize in _prizes_in(sheet, layout, roles):
            prizes.append(prize)
            if len(prizes) > MAX_PRIZES:
                raise ValueError(
                    f"layer {sheet.name!r}: more than the limit of {MAX_PRIZES:,} coins and goals"
                )
    return prizes


def _prizes_in(sheet: Sheet, layout: Layout, roles: Roles) -> Iterator[Prize]:
    if isinstance(sheet, ThingSheet):
        for thing in sheet.things:
            if (role := roles.of_thing(sheet, thing)) and role in PRIZES:
                x, y, width, height = bounds(thing.outline)
                side = layout.tile_size[1] / 2  # for a point or a line
                box = x - side / 2 * (not width), y - side / 2 * (not height), width or side, height or side
                yield Prize(role, sheet, _whole(box), thing.stamp, thing)
    elif isinstance(sheet, CellSheet):
        wanted = {key: role for key, role in roles.of_tiles(sheet).items() if role in PRIZES}
        size = sheet.cell_size or layout.tile_size
        for column, row, key in sheet.filled() if wanted else ():
            if key in wanted:
                x, y, width, height = cell_box(sheet.stamps[key], size)
                x, y = x + column * size[0] + sheet.offset[0], y + row * size[1] + sheet.offset[1]
                yield Prize(wanted[key], sheet, _whole((x, y, width, height)), sheet.stamps[key])


def _whole(box: Box) -> tuple[int, int, int, int]:
    return round(box[0]), round(box[1]), max(1, round(box[2])), max(1, round(box[3]))
