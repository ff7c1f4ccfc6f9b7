"""A world on a black surface, and ways to look at what is drawn."""

import pygame

from ecs_platforms import World
from ecs_platforms.display import RenderSystem

RED, GREEN, BLUE, WHITE, BLACK = map(pygame.Color, ("#ff0000", "#00ff00", "#0000ff", "#ffffff", "#000000"))


def stage(tiles=None, size=(100, 100), camera=None, gravity=0, top_down=False):
    world = World(tiles, gravity=gravity, top_down=top_down)
    world.scenery.background = (0, 0, 0, 255)
    return world, RenderSystem(world, pygame.Surface(size), camera=camera)


def extent(renderer, color=RED, alpha=1.0):
    """Draw, and return the rectangle around all pixels of a color."""
    renderer.process(alpha)
    rects = pygame.mask.from_threshold(
        renderer.surface, pygame.Color(color), (1, 1, 1, 255)
    ).get_bounding_rects()
    return tuple(rects[0].unionall(rects)) if rects else None


def pixel(renderer, x, y):
    renderer.process()
    return renderer.surface.get_at((x, y))


def picture(path, size, color="red", area=None):
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill(color, area)
    pygame.image.save(image, path)
    return str(path)
