"""Drawing a map whose tiles have heights, from above and in front."""

import math
import random

from .._engine.drawing.art import snap
from ..components._grid import Grid
from ..components._shapes import Shape
from ..components.tile import Tile
from ._chunks import CHUNK, Blit, ChunkedLayer, cells_between
from ._images import transparent
from ._plain_tiles import TilePainter, cost_tint
from ._pygame import pygame

LOWLAND, UPLAND, CLIFF = map(pygame.Color, ("#4f9652", "#c3dc7c", "#8a6248"))
STONE, STONE_FACE, SHADE, LIGHT = map(pygame.Color, ("#aeb0c2", "#6b6a85", "#1d2238", "#fffbd9"))
WALL_RISE = 0.5  # of a tile's height
FAR = 1 << 14  # screen pixels: pygame walks a polygon's whole height, on the surface or not

Corners = tuple[float, float, float, float]  # heights, clockwise from the top-left
Point = tuple[int, int]


class Heights:
    """The heights of every kind of tile that a map has held."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.corners: dict[Shape, Corners] = {}
        self.hilly = False
        self.lowest = self.highest = 0.0

    def update(self) -> bool:
        """Take in new kinds of tile, and return whether they change how the others are drawn."""
        if len(self.corners) == len(self.grid.shapes):
            return False
        before = self.hilly, self.lowest, self.highest
        for tile, shape in list(self.grid.shapes.items())[len(self.corners) :]:
            middle = tile.height + (WALL_RISE * int(self.grid.tile_height) if _is_wall(tile) else 0.0)
            x, y = tile.ramp[0] / 2, tile.ramp[1] / 2
            corners = self.corners[shape] = middle - x - y, middle + x - y, middle + x + y, middle - x + y
            self.hilly = self.hilly or bool(tile.height or x or y)
            self.lowest, self.highest = min(self.lowest, *corners), max(self.highest, *corners)
        return self.hilly and before != (self.hilly, self.lowest, self.highest)

    def at(self, column: int, row: int) -> Corners:
        index = self.grid.index_of(column, row)
        return self.corners[self.grid.cells[index]] if index >= 0 else (self.lowest,) * 4


class Relief(ChunkedLayer):
    """Every cell as ground, raised by its height, behind all sprites."""

    def __init__(self, heights: Heights, zoom: float) -> None:
        super().__init__(-math.inf, zoom)
        self._heights = heights
        self._grid = heights.grid
        self._width, self._height = int(self._grid.tile_width) * zoom, int(self._grid.tile_height) * zoom
        self._unit = max(1, round(min(self._width, self._height) / 22))
        self._details = TilePainter(self._grid, zoom, from_above=True, tinted=False)

    def blits(self, left: int, top: int) -> list[Blit]:
        grid, heights = self._grid, self._heights
        start, end = top + heights.lowest * self.zoom, top + CHUNK + heights.highest * self.zoom
        columns = cells_between(left, left + CHUNK, self._width, grid.first_column, grid.columns)
        image = transparent(CHUNK, CHUNK)
        for row in cells_between(start, end, self._height, grid.first_row, grid.rows):  # the nearest last
            for column in columns:
                self._draw_cell(image, column, row, left, top)
        return [(image, (0, 0))]

    def invalidate(self, left: float, top: float, right: float, bottom: float) -> None:
        across, down = right - left, bottom - top  # the neighbors' edges and shadows change too
        top, bottom = top - down - self._heights.highest, bottom + down - self._heights.lowest
        super().invalidate(left - across, top, right + across, bottom)

    def _draw_cell(self, image: pygame.Surface, column: int, row: int, left: int, top: int) -> None:
        shape = self._grid.cells[self._grid.index_of(column, row)]
        own, unit = self._heights.corners[shape], self._unit
        west, east = snap(column * self._width) - left, snap((column + 1) * self._width) - left - 1

        def point(x: int, down: float, height: float) -> Point:
            y = int(snap((row + down) * self._height - height * self.zoom)) - top
            return x, max(-FAR, min(y, FAR))

        quad = point(west, 0, own[0]), point(east, 0, own[1]), point(east, 1, own[2]), point(west, 1, own[3])
        before, after = self._heights.at(column - 1, row), self._heights.at(column + 1, row)
        behind, ahead = self._heights.at(column, row - 1), self._heights.at(column, row + 1)
        color = self._color(shape.tile, (column + row) % 2)
        pygame.draw.polygon(image, color, quad)
        if before[1] + before[2] > own[0] + own[3]:
            edge = west + int(self._width / 6)
            rise = (own[1] - own[0]) / 6
            strip = [quad[0], point(edge, 0, own[0] + rise), point(edge, 1, own[3] + rise), quad[3]]
            pygame.draw.polygon(image, color.lerp(SHADE, 0.25), strip)
        if own[0] != own[3]:  # seen head-on, a ramp needs treads to be told from level ground
            for down in (0.125, 0.375, 0.625, 0.875):
                start = point(west, down, own[0] + (own[3] - own[0]) * down)
                end = point(east, down, own[1] + (own[2] - own[1]) * down)
                _draw_edge(image, color.lerp(LIGHT, 0.3), start, end, (0, unit - 1))
        elif self._width >= 8 and not _is_wall(shape.tile):
            tufts = random.Random(column * 7919 + row)
            for _ in range(3):
                across, down = tufts.uniform(0.2, 0.8), tufts.uniform(0.2, 0.8)
                height = own[0] + (own[1] - own[0]) * across + (own[3] - own[0]) * down
                x, y = point(west + int(across * self._width), down, height)
                pygame.draw.rect(image, color.lerp(SHADE, 0.16), (x, y, 2 * unit, unit))
        if own[2] > ahead[1] or own[3] > ahead[0]:
            foot = point(west, 1, min(ahead[0], ahead[1], own[2], own[3]))[1]
            _draw_face(image, STONE_FACE if _is_wall(shape.tile) else CLIFF, quad[3], quad[2], foot, unit)
            _draw_edge(image, color.lerp(LIGHT, 0.45), quad[3], quad[2], (0, 1 - unit))
        for higher, start, end, inward in (
            (own[0] > behind[3] or own[1] > behind[2], quad[0], quad[1], (0, unit - 1)),
            (own[0] > before[1] or own[3] > before[2], quad[0], quad[3], (unit - 1, 0)),
            (own[1] > after[0] or own[2] > after[3], quad[1], quad[2], (1 - unit, 0)),
        ):
            if higher:
                _draw_edge(image, color.lerp(SHADE, 0.5), start, end, inward)
        tile = shape.tile
        if not _is_wall(tile) and (tile.solid or tile.one_way or tile.hazard or tile.ladder):
            image.blit(self._details.paint(shape, self._grid.empty, 0), point(west, 0, tile.height))

    def _color(self, tile: Tile, odd: int) -> pygame.Color:
        """Paler with height, and lit from the top-left."""
        heights = self._heights
        if _is_wall(tile):
            return STONE.lerp(SHADE, 0.05 * odd)
        color = LOWLAND.lerp(UPLAND, (tile.height - heights.lowest) / (heights.highest - heights.lowest or 1))
        tint = cost_tint(tile.cost)
        color = color.lerp((tint.r, tint.g, tint.b), tint.a / 255)
        slope = tile.ramp[0] / int(self._grid.tile_width) + tile.ramp[1] / int(self._grid.tile_height)
        return color.lerp(LIGHT if slope > 0 else SHADE, min(abs(slope) * 0.4, 0.3)).lerp(SHADE, 0.05 * odd)


def _is_wall(tile: Tile) -> bool:
    return tile.solid == Tile.SOLID.solid


def _draw_face(
    image: pygame.Surface, color: pygame.Color, left: Point, right: Point, foot: int, unit: int
) -> None:
    """Draw a cliff from the edge between two points down to `foot`, in strata."""
    pygame.draw.polygon(image, color, [left, right, (right[0], foot), (left[0], foot)])
    brink, width = max(left[1], right[1]), right[0] - left[0] + 1
    for y in range(foot - unit, max(brink, -unit), -4 * unit):
        if y < CHUNK:
            shade = 0.5 if y == foot - unit else 0.2
            pygame.draw.rect(image, color.lerp(SHADE, shade), (left[0], y, width, unit))


def _draw_edge(image: pygame.Surface, color: pygame.Color, start: Point, end: Point, inward: Point) -> None:
    x, y = inward
    pygame.draw.polygon(image, color, [start, end, (end[0] + x, end[1] + y), (start[0] + x, start[1] + y)])
