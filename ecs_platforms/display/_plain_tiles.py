"""Drawing tiles that have no images, from their collision shapes."""

import math
import random

from .._engine.drawing import snap
from ..components._shapes import Part, Shape, rasterize
from ..components.tile import Tile
from ._chunks import CHUNK, Blit, ChunkedLayer, cells_between
from ._edits import Edits
from ._images import scaled, transparent
from ._pygame import pygame
from ._scenery import covering

EARTH, EARTH_DARK, EARTH_LIGHT = "#5b4a54", "#4a3c48", "#6d5a60"
GRASS, GRASS_LIGHT = "#5fa85a", "#9bd770"
WOOD, WOOD_DARK, WOOD_LIGHT = "#b9814f", "#7d5136", "#e2b276"
SPIKE, SPIKE_LIGHT = "#d1495b", "#ffb3a7"
MUD, ROAD = "#6e4230", "#ffd596"
VARIANTS = 5  # of the earth's speckles
MAX_DETAIL = 128  # pixels a side: larger tiles are painted at this size and enlarged


class PlainTiles(ChunkedLayer):
    """Every tile or, over scenery, only those that were edited."""

    def __init__(self, edits: Edits, zoom: float, *, only_edited: bool) -> None:
        super().__init__(0.0, zoom)
        self._grid = edits.grid
        self._only = edits.cells if only_edited else None
        self._painted: dict[tuple[Shape, Shape | None, int], pygame.Surface] = {}

    def pieces(self, left: int, top: int) -> list[Blit]:
        grid = self._grid
        width, height = int(grid.tile_width) * self.zoom, int(grid.tile_height) * self.zoom
        columns = cells_between(left, left + CHUNK, width, grid.first_column, grid.columns)
        pieces: list[Blit] = []
        for row in cells_between(top, top + CHUNK, height, grid.first_row, grid.rows):
            for column in columns:
                index = grid.index_of(column, row)
                shape = grid.cells[index]
                if shape is grid.empty or (self._only is not None and (column, row) not in self._only):
                    continue
                above = grid.cells[index - grid.columns] if row > grid.first_row else grid.empty
                variant = (column * 7 + row * 13 + column * row) % VARIANTS
                key = shape, above, variant
                if key not in self._painted:
                    size = min(grid.tile_width, MAX_DETAIL), min(grid.tile_height, MAX_DETAIL)
                    image = paint_tile(shape.tile, above.tile, variant, *size)
                    if shape.tile.cost != 1:
                        image = _over_tint(image, shape.tile.cost)
                    self._painted[key] = scaled(image, covering(width), covering(height))
                pieces.append((self._painted[key], (snap(column * width) - left, snap(row * height) - top)))
        return pieces

    def forget(self, left: float, top: float, right: float, bottom: float) -> None:
        super().forget(left, top, right, bottom + int(self._grid.tile_height))  # the grass below changes too


def cost_tint(cost: float) -> pygame.Color:
    """Mud for a dear cell and sand for a cheap one, the thicker the further its cost is from 1."""
    tint = pygame.Color(MUD if cost > 1 else ROAD)
    tint.a = 0 if cost == 1 else round(min(115 + 55 * abs(math.log2(cost)), 225))
    return tint


def paint_tile(tile: Tile, above: Tile, variant: int, width: int, height: int) -> pygame.Surface:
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
        _paint_earth(image, part, roof, variant, unit)
    return image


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
