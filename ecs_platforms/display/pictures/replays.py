"""An animation of a run that someone else steps."""

import os
from collections.abc import Callable

from ...world import World
from .._arguments import check_output
from .._camera import Camera
from .._pygame import pygame
from .._renderer import RenderSystem
from .gif import Film
from .screenshots import ANIMATION_SIZE


def save_replay(
    world: World, path: str | os.PathLike[str], player: int, ticks: int, step: Callable[[], object]
) -> None:
    check_output(path)
    surface, film = pygame.Surface(ANIMATION_SIZE, 0, 32), Film(world.tick_rate)
    renderer = RenderSystem(world, camera=Camera(player))
    for done in range(ticks + 1):
        if done:
            step()
        if film.wants(done):
            renderer.draw(surface)
            film.take(surface, done)
    film.save(path)
