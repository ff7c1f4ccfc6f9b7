"""Pictures and films of a world, as files."""

import io
import os
from collections.abc import Callable, Sequence

from ..._files import write_atomically
from ...components import _checks
from ...components.events import Event
from ...world import World
from ...world._world import internals
from .._arguments import DEFAULT_SIZE, check_output, check_world, checked_player, checked_size, choose_player
from .._camera import Camera
from .._pygame import pygame
from .._renderer import RenderSystem
from .gif import Film, is_gif

ANIMATION_SIZE = (640, 360)


def save_picture(
    world: World,
    path: str | os.PathLike[str],
    *,
    player: int | None = None,
    size: Sequence[int] = DEFAULT_SIZE,
    debug: bool = False,
    camera: Camera | None = None,
) -> None:
    """Write a PNG of what `run` would show now. It needs no display."""
    surface = pygame.Surface(checked_size(size), 0, 32)
    _renderer(world, player, camera, debug).draw(surface)
    save_still(surface, path)


def save_animation(
    world: World,
    path: str | os.PathLike[str],
    *,
    ticks: int,
    player: int | None = None,
    size: Sequence[int] = ANIMATION_SIZE,
    debug: bool = False,
    camera: Camera | None = None,
) -> list[Event]:
    """Step the world, write those ticks as an animated GIF, and return their events. It needs no display."""
    ticks = _checks.whole("ticks", ticks, 0)
    check_output(path)
    surface = pygame.Surface(checked_size(size), 0, 32)
    renderer = _renderer(world, player, camera, debug)
    film = Film(world.tick_rate)
    events: list[Event] = []
    for done in range(ticks + 1):
        events += world.step(1 if done else 0)
        if internals(world).entities.closed:
            break
        if film.wants(done):
            renderer.draw(surface)
            film.take(surface, done)
    film.save(path)
    return events


def save_still(surface: pygame.Surface, path: str | os.PathLike[str]) -> None:
    if is_gif(path):
        film = Film(tick_rate=1)
        film.take(surface, 0)
        film.save(path)
        return
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, "png")
    write_atomically(path, encoded.getvalue())


def _renderer(world: World, player: int | None, camera: Camera | None, debug: bool) -> RenderSystem:
    check_world(world)
    follower = Camera(choose_player(world, checked_player(world, player)))
    return RenderSystem(world, camera=camera or follower, debug=debug)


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
