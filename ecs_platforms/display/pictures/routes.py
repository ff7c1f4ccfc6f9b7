"""A picture of a route, or of where a search got to, over the whole level."""

import os
from collections.abc import Sequence

from ...world import World
from .._pygame import pygame
from .overview import around, draw_overview
from .screenshots import save_still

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
