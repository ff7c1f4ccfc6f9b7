"""A picture of what a search of a game has seen, over the whole level."""

import math
import os
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ...world import World
from .._camera import Camera
from .._font import lettering
from .._pygame import pygame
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
