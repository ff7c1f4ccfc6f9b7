"""A picture of a level with the role of each part drawn over its art."""

import os
from collections.abc import Iterator, Sequence

from ...components.tile import Tile
from ...components.tilemap import TileMap
from ...world import World
from .._font import lettering
from .._pygame import pygame
from .._surfaces import transparent
from .overview import draw_overview
from .screenshots import save_still

Outline = Sequence[Sequence[float]]

COLORS = {
    "solid": "#2f80ff",
    "one_way": "#00e0d0",
    "ladder": "#ff9f1c",
    "hazard": "#ff2d2d",
    "coin": "#ffe600",
    "goal": "#2dff57",
    "moving_platform": "#b266ff",
    "water": "#9fd8ff",
    "spawn": "#ff4fd8",
    "no role": "#ffffff",
}
_VEIL = 120  # the opacity of a role's color
_LEGEND_HEIGHT = 26


def save_roles(world: World, path: str | os.PathLike[str], marks: Sequence[tuple[str, Outline]]) -> None:
    """`marks` are the roles and the outlines of all that the tile map does not hold."""
    art, camera = draw_overview(world)
    veil = transparent(*art.size)
    for role, outline in (*_terrain(world.tiles), *marks):
        color, points = pygame.Color(COLORS[role]), [camera.to_screen(x, y) for x, y in outline]
        if len(points) > 2 and role != "no role":
            pygame.draw.polygon(veil, (color.r, color.g, color.b, _VEIL), points)
    for role, outline in marks:
        points = [camera.to_screen(x, y) for x, y in outline]
        if len(points) == 1:
            pygame.draw.circle(veil, COLORS[role], points[0], 5, 2)
        else:
            pygame.draw.lines(veil, COLORS[role], True, points, 2)
    words = [lettering(role.replace("_", " "), 16, tuple(pygame.Color(one))) for role, one in COLORS.items()]
    width = max(art.width, sum(word.width + 16 for word in words))
    picture, left = pygame.Surface((width, art.height + _LEGEND_HEIGHT), 0, 32), 8
    picture.fblits([(art, (0, 0)), (veil, (0, 0))])
    for word in words:
        picture.blit(word, (left, art.height + 5))
        left += word.width + 16
    save_still(picture, path)


def _terrain(tiles: TileMap) -> Iterator[tuple[str, Outline]]:
    grid, (left, top), width, height = tiles._grid, tiles.origin, tiles.tile_width, tiles.tile_height
    for index, shape in enumerate(grid.cells):
        if shape is not grid.empty:
            (row, column), tile = divmod(index, tiles.columns), shape.tile
            ladder = Tile.SOLID.solid if tile.ladder else ()
            kinds = {"ladder": ladder, "solid": tile.solid, "one_way": tile.one_way, "hazard": tile.hazard}
            for role, polygons in kinds.items():
                for polygon in polygons:
                    yield role, [((left + column + u) * width, (top + row + v) * height) for u, v in polygon]
