"""A picture of a whole map, to draw routes and trails on."""

import math
from collections.abc import Sequence

from ...world import World
from .._camera import ZOOM_RANGE, Camera
from .._pygame import pygame
from .._renderer import RenderSystem
from .._surfaces import check_pixels

_LONGEST_SIDE = 1600


def draw_overview(world: World, area: Sequence[float] | None = None) -> tuple[pygame.Surface, Camera]:
    """Return a picture of the whole map, or of an area, and the camera that took it."""
    _, _, width, height = area or world.tiles.bounds
    zoom = max(ZOOM_RANGE[0], min(4.0, _LONGEST_SIDE / max(width, height)))
    size = math.ceil(width * zoom), math.ceil(height * zoom)
    check_pixels(*size)
    surface = pygame.Surface(size, 0, 32)
    camera = Camera(zoom=zoom, bounds=area)
    RenderSystem(world, camera=camera).draw(surface)
    return surface, camera


def around(areas: Sequence[Sequence[float]]) -> tuple[float, float, float, float]:
    """Return the least (x, y, width, height) that holds some others."""
    areas = areas or [(0, 0, 16, 16)]
    left, top = min(area[0] for area in areas), min(area[1] for area in areas)
    right, bottom = max(area[0] + area[2] for area in areas), max(area[1] + area[3] for area in areas)
    return left, top, right - left, bottom - top
