"""Pictures of a whole level with something drawn over it: a search, a route, trails or roles."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import cycle, pairwise

from ..components.motion import AABB, Position
from ..components.tile import Tile
from ..components.tilemap import TileMap
from ..world import World
from ._camera import ZOOM_RANGE, Box, Camera, Point, bounding_box
from ._font import render_text
from ._images import draw_line, transparent
from ._pictures import save_surface
from ._pygame import pygame
from ._renderer import RenderSystem

Outline = Sequence[Sequence[float]]

LONGEST_SIDE, LEGEND_HEIGHT = 1600, 28  # of the picture
LONGEST_STRIDE = 200  # px between two points of a route: any further is a teleport
SEARCH_COLORS = {
    "reached": "cyan",
    "trap": "orange",
    "deaths": "red",
    "never reached": "magenta",
    "win": "gold",
    "finding": "white",
}
TRAIL_COLORS = ("gold", "cyan", "magenta", "springgreen", "orange", "white")
ROLE_COLORS = {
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


class Overlay:
    """A level with tints and marks, which are placed in the world and sized in the picture's pixels.

    A world without a map is shown around the boxes in `shown`.
    """

    def __init__(self, world: World, shown: Sequence[Box] = ()) -> None:
        area = None if world.tiles else bounding_box(shown)
        _, _, width, height = area or world.tiles.bounds
        zoom = self.zoom = max(ZOOM_RANGE[0], min(4.0, LONGEST_SIDE / max(width, height)))
        self._tints = transparent(math.ceil(width * zoom), math.ceil(height * zoom))
        self._picture = pygame.Surface(self._tints.size, 0, 32)
        self._camera = Camera(zoom=zoom, bounds=area)
        RenderSystem(world, camera=self._camera).draw(self._picture)
        self._marks: list[tuple[str, Callable[[str, int], object]]] = []  # each takes a color and a rim

    def tint(self, outline: Outline, color: str, alpha: int) -> None:
        corners = [self._camera.to_screen(x, y) for x, y in outline]
        pygame.draw.polygon(self._tints, (*pygame.Color(color)[:3], alpha), corners)

    def lines(self, segments: Iterable[Outline], color: str) -> None:
        ends = [[self._camera.to_screen(x, y) for x, y in segment] for segment in segments]

        def draw(ink: str, rim: int) -> None:
            for start, end in ends:
                draw_line(self._picture, ink, start, end, 2 + 2 * rim)

        self._marks.append((color, draw))

    def route(self, points: Sequence[Point], color: str) -> None:
        self.lines([pair for pair in pairwise(points) if math.dist(*pair) <= LONGEST_STRIDE], color)

    def circles(self, points: Iterable[Sequence[float]], color: str, radius: int, width: int = 0) -> None:
        """Draw dots or, with a `width`, rings. A fall out of the map is shown at its edge."""
        inside = self._picture.get_rect().inflate(-12, -12)
        centers = {pygame.Rect(self._camera.to_screen(x, y), (0, 0)).clamp(inside).topleft for x, y in points}

        def draw(ink: str, rim: int) -> None:
            for center in centers:
                pygame.draw.circle(self._picture, ink, center, radius + rim, width and width + 2 * rim)

        self._marks.append((color, draw))

    def save(self, path: str | os.PathLike[str], legend: Mapping[str, str] | None = None) -> None:
        self._picture.blit(self._tints)
        for rim in (1, 0):  # every mark has a black rim, so that it shows on any art
            for color, draw in self._marks:
                draw("black" if rim else color, rim)
        save_surface(_with_legend(self._picture, legend) if legend else self._picture, path)


def _with_legend(level: pygame.Surface, legend: Mapping[str, str]) -> pygame.Surface:
    labels = [render_text(name.replace("_", " "), 16, (255, 255, 255, 255)) for name in legend]
    width = max(level.width, sum(label.width + 36 for label in labels))
    surface, x, y = pygame.Surface((width, level.height + LEGEND_HEIGHT), 0, 32), 8, level.height + 8
    surface.blit(level)
    for label, color in zip(labels, legend.values(), strict=True):
        surface.fill(color, (x, y, 12, 12))
        surface.blit(label, label.get_rect(midleft=(x + 18, y + 8)))
        x += label.width + 36
    return surface


def save_chart(
    world: World,
    path: str | os.PathLike[str],
    visited: Sequence[Box],
    traps: Sequence[Box],
    deaths: Mapping[Point, int],
    unreached: Sequence[Box],
    trail: Sequence[Point],
    findings: Sequence[Point],
) -> None:
    overlay, colors = Overlay(world, [*visited, *unreached]), SEARCH_COLORS
    for boxes, name, alpha in ((visited, "reached", 60), (traps, "trap", 150)):
        for box in boxes:
            overlay.tint(_corners(box), colors[name], alpha)
    overlay.route(trail, colors["win"])
    most = max(deaths.values(), default=1)
    for point, count in deaths.items():
        overlay.circles([point], colors["deaths"], 3 + round(4 * math.sqrt(count / most)))
    for box in unreached:
        overlay.lines(_edges(_corners(box, margin=4 / overlay.zoom)), colors["never reached"])
    overlay.circles(findings, colors["finding"], 12, width=3)
    overlay.save(path, colors)


def save_route(
    world: World,
    path: str | os.PathLike[str],
    goal: Sequence[float],
    trail: Sequence[Point],
    explored: Sequence[Point],
) -> None:
    """`goal` is a point or an (x, y, width, height)."""
    overlay = Overlay(world, [(x, y, 1, 1) for x, y in (*trail, *explored)])
    overlay.circles(explored, "cyan", 2)
    overlay.route(trail, "gold")
    x, y, width, height = (*goal, 0, 0)[:4]
    overlay.circles([(x + width / 2, y + height / 2)], "magenta", 12, width=3)
    overlay.save(path)


def save_roles(world: World, path: str | os.PathLike[str], marks: Sequence[tuple[str, Outline]]) -> None:
    """`marks` are the roles and the outlines of all that the tile map does not hold."""
    overlay = Overlay(world)
    for role, outline in (*_terrain(world.tiles), *marks):
        if len(outline) > 2 and role != "no role":
            overlay.tint(outline, ROLE_COLORS[role], 120)
    for role, outline in marks:
        if len(outline) == 1:
            overlay.circles(outline, ROLE_COLORS[role], 5, width=2)
        else:
            overlay.lines(_edges(outline), ROLE_COLORS[role])
    overlay.save(path, ROLE_COLORS)


class Trails:
    """Call `note` after each tick, then `save`. Ground that is covered again takes no more memory."""

    def __init__(self, world: World) -> None:
        if world.tiles is None:
            raise ValueError("a picture of trails needs a world with tiles")
        self._world = world
        self._longest = 2 * max(world.tiles.tile_width, world.tiles.tile_height)  # any further is a teleport
        self._latest: dict[int, Point] = {}
        self._strides: dict[int, set[tuple[Point, Point]]] = {}

    def note(self) -> None:
        for entity, (place, box) in self._world.query(Position, AABB):
            here = round(place.x + box.width / 2), round(place.y + box.height / 2)
            before, self._latest[entity] = self._latest.get(entity, here), here
            if 0 < math.dist(before, here) <= self._longest:
                self._strides.setdefault(entity, set()).add((before, here))

    def save(self, path: str | os.PathLike[str]) -> None:
        overlay = Overlay(self._world)
        for strides, color in zip(self._strides.values(), cycle(TRAIL_COLORS)):
            overlay.lines(strides, color)
        overlay.save(path)


def _corners(box: Box, margin: float = 0.0) -> Outline:
    x, y, width, height = box
    left, top, right, bottom = x - margin, y - margin, x + width + margin, y + height + margin
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _edges(outline: Outline) -> Iterable[Outline]:
    return pairwise([*outline, outline[0]])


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
