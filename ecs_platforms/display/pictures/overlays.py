"""Pictures of a level with something drawn over it: a search, a route, trails or roles."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ...components.motion import AABB, Position
from ...components.tile import Tile
from ...components.tilemap import TileMap
from ...world import World
from .._camera import Camera
from .._font import lettering
from .._pygame import pygame
from .._surfaces import transparent
from .overview import around, draw_overview
from .screenshots import save_still

Point = tuple[float, float]
Area = tuple[float, float, float, float]

VISITED, TRAP, DEATH, UNREACHED, WIN, FINDING = "cyan", "orange", "red", "magenta", "gold", "white"
LEGEND = (
    (VISITED, "reached"),
    (TRAP, "trap"),
    (DEATH, "deaths"),
    (UNREACHED, "never reached"),
    (WIN, "win"),
    (FINDING, "finding"),
)
LEGEND_HEIGHT, LEGEND_WIDTH = 28, 660
LONGEST_STRIDE = 200  # px between two points of a trail: any further is a teleport


def save_chart(
    world: World,
    path: str | os.PathLike[str],
    visited: Sequence[Area],
    traps: Sequence[Area],
    deaths: Mapping[Point, int],
    unreached: Sequence[Area],
    trail: Sequence[Point],
    findings: Sequence[Point],
) -> None:
    level, camera = draw_overview(world, None if world.tiles else around([*visited, *unreached]))
    veil = pygame.Surface(level.size, pygame.SRCALPHA, 32)
    for areas, name, alpha in ((visited, VISITED, 60), (traps, TRAP, 150)):
        for area in areas:
            veil.fill((*pygame.Color(name)[:3], alpha), _on_screen(camera, area).clip(veil.get_rect()))
    level.blit(veil, (0, 0))
    most, inside = max(deaths.values(), default=1), level.get_rect().inflate(-12, -12)

    def dot(point: Point) -> tuple[int, int]:
        """A fall out of the map is shown at its edge."""
        return pygame.Rect(camera.to_screen(*point), (0, 0)).clamp(inside).topleft

    for outline in (1, 0):  # so that they show on any art
        for start, end in pairwise(trail):
            if math.dist(start, end) <= LONGEST_STRIDE:
                pygame.draw.line(level, "black" if outline else WIN, dot(start), dot(end), 2 + 2 * outline)
        for point, count in deaths.items():
            radius = 3 + round(4 * math.sqrt(count / most)) + outline
            pygame.draw.circle(level, "black" if outline else DEATH, dot(point), radius)
        for area in unreached:
            box = _on_screen(camera, area).inflate(8 + 2 * outline, 8 + 2 * outline)
            pygame.draw.rect(level, "black" if outline else UNREACHED, box, 3 + 2 * outline)
        for point in findings:
            pygame.draw.circle(
                level, "black" if outline else FINDING, dot(point), 12 + outline, 3 + 2 * outline
            )
    save_still(_with_legend(level), path)


def _with_legend(level: pygame.Surface) -> pygame.Surface:
    surface = pygame.Surface((max(level.width, LEGEND_WIDTH), level.height + LEGEND_HEIGHT), 0, 32)
    surface.blit(level, (0, 0))
    x, y = 8, level.height + 8
    for color, label in LEGEND:
        surface.fill(color, (x, y, 12, 12))
        text = lettering(label, 16, (255, 255, 255, 255))
        surface.blit(text, text.get_rect(midleft=(x + 18, y + 8)))
        x += text.width + 36
    return surface


def _on_screen(camera: Camera, area: Area) -> pygame.Rect:
    x, y, width, height = area
    (left, top), (right, bottom) = camera.to_screen(x, y), camera.to_screen(x + width, y + height)
    return pygame.Rect(left, top, right - left, bottom - top)


Points = Sequence[tuple[float, float]]


def save_route(
    world: World, path: str | os.PathLike[str], goal: Sequence[float], trail: Points, explored: Points
) -> None:
    """`goal` is a point or an (x, y, width, height)."""
    surface, camera = draw_overview(
        world, None if world.tiles else around([(*one, 1, 1) for one in (*trail, *explored)])
    )
    line = [camera.to_screen(*point) for point in trail]
    dots = {camera.to_screen(*point) for point in explored}
    x, y, width, height = (*goal, 0, 0)[:4]
    target = camera.to_screen(x + width / 2, y + height / 2)
    for outline in (1, 0):  # so that they show on any art
        for dot in dots:
            pygame.draw.circle(surface, "black" if outline else "cyan", dot, 2 + outline)
        if len(line) > 1:
            pygame.draw.lines(surface, "black" if outline else "gold", False, line, 2 + 2 * outline)
    pygame.draw.circle(surface, "black", target, 13, 5)
    pygame.draw.circle(surface, "magenta", target, 12, 3)
    save_still(surface, path)


_COLORS = ("gold", "cyan", "magenta", "springgreen", "orange", "white")
_LONGEST_STRIDE = 2  # tiles in a tick: any further is a teleport, which leaves no line


class Trails:
    """Call `note` after each tick, then `save`. Ground that is covered again takes no more memory."""

    def __init__(self, world: World) -> None:
        if world.tiles is None:
            raise ValueError("a picture of trails needs a world with tiles")
        self._world, self._tiles = world, world.tiles
        self._latest: dict[int, Point] = {}
        self._strides: dict[int, set[tuple[Point, Point]]] = {}

    def note(self) -> None:
        longest = _LONGEST_STRIDE * max(self._tiles.tile_width, self._tiles.tile_height)
        for entity, (place, box) in self._world.query(Position, AABB):
            here = round(place.x + box.width / 2), round(place.y + box.height / 2)
            before, self._latest[entity] = self._latest.get(entity, here), here
            if 0 < math.dist(before, here) <= longest:
                self._strides.setdefault(entity, set()).add((before, here))

    def save(self, path: str | os.PathLike[str]) -> None:
        surface, camera = draw_overview(self._world)
        for outline in (True, False):  # so that a trail shows on any art
            for number, strides in enumerate(self._strides.values()):
                color, thickness = ("black", 4) if outline else (_COLORS[number % len(_COLORS)], 2)
                for start, end in strides:
                    pygame.draw.line(
                        surface, color, camera.to_screen(*start), camera.to_screen(*end), thickness
                    )
        save_still(surface, path)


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
