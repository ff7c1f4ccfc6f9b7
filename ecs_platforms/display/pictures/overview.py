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
