"""A small picture in flat colors: each tile by its shape, and each entity as its box."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from ...components._grid import Grid
from ...components._numbers import floored
from ...components._shapes import Part
from ...components.bodies import Hazard, Sensor
from ...components.sprites import Sprite
from ..collision.box import POINT
from ..collision.terrain import cells_under
from ..core.checks import check_position
from .encoders import ByteEncoder, Observable, Observables

# As 0xRRGGBB. They differ in gray too.
SOLID: Final[i64] = 0x707070
ONE_WAY: Final[i64] = 0x505080
LADDER: Final[i64] = 0x503010
HAZARD: Final[i64] = 0xFF60C0
PLATFORM: Final[i64] = 0xD2B48C
SENSOR: Final[i64] = 0x004000
OTHER: Final[i64] = 0x80E8FF
AGENT: Final[i64] = 0xFFFFFF
UNSEEN: Final[i64] = -1
TILES_TALL: Final = 12.0  # the usual view


@final
class PictureEncoder(ByteEncoder):
    def __init__(self, width: i64, height: i64, gray: bool, colors: list[Any], packed: Any) -> None:
        """`colors` holds (class, color) pairs, and `packed` turns a sprite's color into a number."""
        super().__init__(width * height * (i64(1) if gray else i64(3)))
        self.width: Final = width
        self.height: Final = height
        self.gray: Final = gray
        self.colors: Final = colors
        self.packed: Final = packed
        # What it shows, in world pixels. A size of 0 stands for the usual one.
        self.follows = True
        self.left = 0.0
        self.top = 0.0
        self.view_width = 0.0
        self.view_height = 0.0

    def fill(self, numbers: vec[u8], at: i64, observables: Observables, me: Observable | None) -> None:
        grid, left, top = observables.space.grid, self.left, self.top
        width, height = self.view_width, self.view_height
        if height == 0.0:
            height = TILES_TALL * float(grid.tile_height)
            width = height * float(self.width) / float(self.height)
        if self.follows:
            if me is None:
                return
            check_position(me.entity, me.position)
            x, y = me.center()
            left, top = x - width / 2.0, y - height / 2.0
        raster = Raster(self, numbers, at, left, top, width, height)
        seen = [one for one in observables.all.items if one.overlaps(left, top, left + width, top + height)]
        for entity in seen:  # these may be wide, and would hide the ground
            if Sensor in entity.components:
                raster.fill_box(entity, self._color_of(entity, me))
        _draw_tiles(raster, grid)
        for entity in seen:
            if Sensor not in entity.components:
                raster.fill_box(entity, self._color_of(entity, me))
        if me is not None:
            raster.fill_box(me, self._color_of(me, me))

    def _color_of(self, entity: Observable, me: Observable | None) -> i64:
        for kind, color in self.colors:
            if kind in entity.components:
                return i64(color)
        if entity is me:
            return AGENT
        sprite: Sprite | None = entity.components.get(Sprite)
        if sprite is None and entity.size is POINT:
            return UNSEEN
        if sprite is not None and (not sprite.visible or sprite.parallax != 1.0):
            return UNSEEN
        if sprite is not None and sprite.image is None:
            return i64(self.packed(sprite.color))
        if Hazard in entity.components:
            return HAZARD
        if entity.kinematic is not None:
            return PLATFORM
        return SENSOR if Sensor in entity.components else OTHER


@final
class Raster:
    """One picture's pixels, and the part of the world that they show."""

    def __init__(
        self,
        encoder: PictureEncoder,
        pixels: vec[u8],
        at: i64,
        left: float,
        top: float,
        width: float,
        height: float,
    ) -> None:
        self.encoder: Final = encoder
        self.pixels: Final = pixels
        self.at: Final = at
        self.left: Final = left
        self.top: Final = top
        self.right: Final = left + width
        self.bottom: Final = top + height
        self.scale_x: Final = float(encoder.width) / width
        self.scale_y: Final = float(encoder.height) / height

    def fill_box(self, entity: Observable, color: i64) -> None:
        x, y = entity.position.x, entity.position.y
        if color != UNSEEN:
            self.fill(x, y, x + entity.size.width, y + entity.size.height, color)

    def fill_parts(self, parts: list[Part], x: i64, y: i64, color: i64) -> None:
        for part in parts:
            left, top = float(x + part.left), float(y + part.top)
            self.fill(left, top, float(x + part.right), float(y + part.bottom), color)

    def fill(self, left: float, top: float, right: float, bottom: float, color: i64) -> None:
        encoder, pixels = self.encoder, self.pixels
        x0, x1 = _span((left - self.left) * self.scale_x, (right - self.left) * self.scale_x, encoder.width)
        y0, y1 = _span((top - self.top) * self.scale_y, (bottom - self.top) * self.scale_y, encoder.height)
        red, green, blue = color >> 16 & 255, color >> 8 & 255, color & 255
        if encoder.gray:
            shade = u8((77 * red + 150 * green + 29 * blue) >> 8)
            for y in range(y0, y1):
                start = self.at + y * encoder.width
                for index in range(start + x0, start + x1):
                    pixels[index] = shade
            return
        first, second, third = u8(red), u8(green), u8(blue)
        for y in range(y0, y1):
            start = self.at + 3 * y * encoder.width
            for index in range(start + 3 * x0, start + 3 * x1, 3):
                pixels[index] = first
                pixels[index + 1] = second
                pixels[index + 2] = third


def _span(low: float, high: float, size: i64) -> tuple[i64, i64]:
    """Return the pixels whose centers a span covers, or else the one that it lies in, so that it shows."""
    first, end = floored(low + 0.5), floored(high + 0.5)
    if first == end:
        first = floored((low + high) / 2.0)
        end = first + 1.0
    return i64(max(0.0, min(first, float(size)))), i64(max(0.0, min(end, float(size))))


def _draw_tiles(raster: Raster, grid: Grid) -> None:
    left, top = i64(floored(raster.left)), i64(floored(raster.top))
    right, bottom = i64(floored(raster.right)) + 1, i64(floored(raster.bottom)) + 1
    first_column, first_row, end_column, end_row = cells_under(grid, left, top, right, bottom)
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            shape = grid.cells[row * grid.columns + column]
            if shape is grid.empty:
                continue
            x, y = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
            if shape.ladder:
                raster.fill(
                    float(x), float(y), float(x + grid.tile_width), float(y + grid.tile_height), LADDER
                )
            raster.fill_parts(shape.solid, x, y, SOLID)
            raster.fill_parts(shape.one_way, x, y, ONE_WAY)
            raster.fill_parts(shape.hazard, x, y, HAZARD)
