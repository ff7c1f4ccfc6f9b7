"""Drawing tiles that have no images, from their collision shapes."""

import math
import random
from collections.abc import Mapping, Sequence

from .._engine.drawing.art import snap
from ..components._grid import Grid
from ..components._shapes import Part, Shape, rasterize
from ..components.tile import Tile
from ._chunks import CHUNK, Blit, Cell, ChunkedLayer, MapEdits, cells_between
from ._images import Cache, covering, pixels_in, scaled, transparent
from ._pygame import pygame
from ._scenery import ReplacedCells
from ._sheets import SheetCells

EARTH, EARTH_DARK, EARTH_LIGHT = "#5b4a54", "#4a3c48", "#6d5a60"
GRASS, GRASS_LIGHT = "#5fa85a", "#9bd770"
WOOD, WOOD_DARK, WOOD_LIGHT = "#b9814f", "#7d5136", "#e2b276"
SPIKE, SPIKE_LIGHT = "#d1495b", "#ffb3a7"
MUD, ROAD = "#6e4230", "#ffd596"
STONE, STONE_DARK, STONE_LIGHT = "#8d8fa6", "#6b6a85", "#aeb0c2"
MAX_DETAIL = 128  # pixels a side: larger tiles are painted at this size and enlarged
VARIANTS = 5  # of the earth's speckles


class PlainTiles(ChunkedLayer):
    """Every tile or, over scenery, only those that were edited or are `bare` of art."""

    def __init__(
        self,
        edits: MapEdits,
        zoom: float,
        from_above: bool,
        bare: Mapping[Cell, frozenset[str]] | None,
        replaced: Mapping[str, ReplacedCells],
        sheets: Sequence[SheetCells],
    ) -> None:
        super().__init__(0.0, zoom)
        self._sheets = sheets
        self._grid, self._edited, self._bare, self._replaced = edits.grid, edits.cells, bare, replaced
        self._painter = TilePainter(edits.grid, zoom, from_above=from_above)

    def blits(self, left: int, top: int) -> list[Blit]:
        grid = self._grid
        width, height = int(grid.tile_width) * self.zoom, int(grid.tile_height) * self.zoom
        columns = cells_between(left, left + CHUNK, width, grid.first_column, grid.columns)
        blits: list[Blit] = []
        for row in cells_between(top, top + CHUNK, height, grid.first_row, grid.rows):
            for column in columns:
                index = grid.index_of(column, row)
                shape = grid.cells[index]
                if shape is grid.empty or (
                    (self._replaced or self._sheets) and self._has_picture((column, row))
                ):
                    continue
                if self._bare is None or (column, row) in self._edited:
                    above = grid.cells[index - grid.columns] if row > grid.first_row else grid.empty
                    variant = (column * 7 + row * 13 + column * row) % VARIANTS
                    image = self._painter.paint(shape, above, variant)
                elif (column, row) in self._bare:
                    image = self._painter.paint_only(shape.tile, self._bare[column, row])
                else:
                    continue
                blits.append((image, (snap(column * width) - left, snap(row * height) - top)))
        return blits

    def invalidate(self, left: float, top: float, right: float, bottom: float) -> None:
        """The grass of the cell below changes too."""
        super().invalidate(left, top, right, bottom + int(self._grid.tile_height))

    def _has_picture(self, cell: Cell) -> bool:
        replaced = any(layer.pictures.get(cell) for layer in self._replaced.values())
        return replaced or any(sheet.covers(*cell) for sheet in self._sheets)


class TilePainter:
    """Paints one map's tiles at one zoom. Solids are grassy earth from the side, and stone from above."""

    def __init__(self, grid: Grid, zoom: float, *, from_above: bool, tinted: bool = True) -> None:
        self._from_above, self._tinted = from_above, tinted
        self._detail = min(grid.tile_width, MAX_DETAIL), min(grid.tile_height, MAX_DETAIL)
        self._size = covering(int(grid.tile_width) * zoom), covering(int(grid.tile_height) * zoom)
        self._painted = Cache(pixels_in)

    def paint(self, shape: Shape, above: Shape, variant: int) -> pygame.Surface:
        key = shape, above, variant
        return self._painted.fetch(key, lambda: self._paint(shape.tile, above.tile, variant))

    def paint_only(self, tile: Tile, kinds: frozenset[str]) -> pygame.Surface:
        """Paint some of a tile's fields, such as its hazard."""

        def paint() -> pygame.Surface:
            return self._paint(Tile(**{kind: getattr(tile, kind) for kind in kinds}), Tile.SOLID, 0)

        return self._painted.fetch((tile, kinds), paint)

    def _paint(self, tile: Tile, above: Tile, variant: int) -> pygame.Surface:
        width, height = self._detail
        image = transparent(width, height)
        unit = max(1, min(width, height) // 16)
        if tile.ladder:
            _paint_ladder(image, unit)
        if tile.hazard:
            _paint_spikes(image, rasterize(tile.hazard, width, height))
        for part in rasterize(tile.one_way, width, height):
            _paint_plank(image, part, unit)
        roof = [part for part in rasterize(above.solid, width, height) if part.bottom == height]
        for part in rasterize(tile.solid, width, height):
            if self._from_above:
                _paint_stone(image, part, unit)
            else:
                _paint_earth(image, part, roof, variant, unit)
        if self._tinted and tile.cost != 1:
            image = _over_tint(image, tile.cost)
        return scaled(image, *self._size)


def cost_tint(cost: float) -> pygame.Color:
    """Mud for a dear cell and sand for a cheap one, the thicker the further its cost is from 1."""
    tint = pygame.Color(MUD if cost > 1 else ROAD)
    tint.a = 0 if cost == 1 else round(min(115 + 55 * abs(math.log2(cost)), 225))
    return tint


def _over_tint(image: pygame.Surface, cost: float) -> pygame.Surface:
    tinted = transparent(*image.size)
    tint = cost_tint(cost)
    tint.a //= 2  # it may lie over sprites
    tinted.fill(tint)
    tinted.blit(image)
    return tinted


def _rect(part: Part) -> pygame.Rect:
    return pygame.Rect(
        int(part.left), int(part.top), int(part.right - part.left), int(part.bottom - part.top)
    )


def _paint_earth(image: pygame.Surface, part: Part, roof: list[Part], variant: int, unit: int) -> None:
    image.set_clip(_rect(part))
    image.fill(EARTH)
    speckles = random.Random(variant)
    for color in (EARTH_DARK, EARTH_LIGHT, EARTH_DARK):
        x, y = speckles.randrange(image.width), speckles.randrange(image.height)
        image.fill(color, (x, y, speckles.choice((2, 3)) * unit, speckles.choice((1, 2)) * unit))
    for x in range(part.left, part.right):
        surface = part.top
        if surface == 0:  # the grass of a slope above runs on into this cell
            surface = next((one.top - image.height for one in roof if one.left <= x < one.right), 0)
        depth = (4 if x // (2 * unit) % 2 else 3) * unit
        for color, reach in ((EARTH_DARK, depth + unit), (GRASS, depth), (GRASS_LIGHT, unit)):
            if surface + reach > 0:
                image.fill(color, (x, 0, 1, int(surface + reach)))
    image.set_clip(None)


def _paint_stone(image: pygame.Surface, part: Part, unit: int) -> None:
    """A block with beveled edges, lit from the top-left."""
    width, height = image.size
    image.set_clip(_rect(part))
    image.fill(STONE_DARK)
    image.fill(STONE_LIGHT, (0, 0, width - unit, height - unit))
    image.fill(STONE, (unit, unit, width - 2 * unit, height - 2 * unit))
    image.set_clip(None)


def _paint_plank(image: pygame.Surface, part: Part, unit: int) -> None:
    plank = _rect(part)
    plank.height = min(plank.height, 5 * unit)  # only the top holds, however deep the shape
    image.fill(WOOD_DARK, plank)
    image.fill(WOOD, plank.clip(plank.move(0, -unit)))
    image.fill(WOOD_DARK, plank.clip((0, 0, unit, image.height)))
    image.fill(WOOD_LIGHT, (plank.x, plank.y, plank.width, unit))


def _paint_ladder(image: pygame.Surface, unit: int) -> None:
    width, height = image.size
    inset = width // 8
    for rung in range(3):
        image.fill(WOOD_LIGHT, (inset, height * rung // 3 + unit, width - 2 * inset, 2 * unit))
    for x in (inset, width - inset - 2 * unit):
        image.fill(WOOD, (x, 0, 2 * unit, height))


def _paint_spikes(image: pygame.Surface, parts: list[Part]) -> None:
    top = min((int(part.top) for part in parts), default=0)
    bottom = max((int(part.bottom) for part in parts), default=0)
    for part in parts:
        image.set_clip(_rect(part))
        for spike in range(2):
            left, right = image.width * spike / 2, image.width * (spike + 1) / 2 - 1
            tip = (left + right) / 2, top
            pygame.draw.polygon(image, SPIKE, [(left, bottom), tip, (right, bottom)])
            pygame.draw.line(image, SPIKE_LIGHT, (left, bottom), tip)
    image.set_clip(None)
