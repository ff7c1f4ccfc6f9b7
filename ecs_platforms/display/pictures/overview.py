"""A picture of a whole map, to draw routes and trails on."""

import math

from ...world import World
from .._camera import ZOOM_RANGE, Camera
from .._pygame import pygame
from .._renderer import RenderSystem
from .._surfaces import check_pixels

_LONGEST_SIDE = 1600


def draw_overview(world: World) -> tuple[pygame.Surface, Camera]:
    """Return a picture of the whole map, and the camera that took it."""
    assert world.tiles is not None
    _, _, width, height = world.tiles.bounds
    zoom = max(ZOOM_RANGE[0], min(4.0, _LONGEST_SIDE / max(width, height)))
    size = math.ceil(width * zoom), math.ceil(height * zoom)
    check_pixels(*size)
    surface = pygame.Surface(size, 0, 32)
    camera = Camera(zoom=zoom)
    RenderSystem(world, camera=camera).draw(surface)
    return surface, camera
