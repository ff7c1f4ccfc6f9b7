"""Pictures of a world, as files."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from .._files import write_atomically
from ..components import _checks
from ..components.events import Event
from ..world import World
from ._camera import Camera
from ._gif import Film, is_gif
from ._player import choose_player
from ._pygame import pygame
from ._renderer import RenderSystem

DEFAULT_SIZE = (1280, 720)
ANIMATION_SIZE = (640, 360)
MAX_SIDE = 16384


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
    RenderSystem(world, camera=camera or Camera(choose_player(world, player)), debug=debug).draw(surface)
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
    check_folder(path)
    surface = pygame.Surface(checked_size(size), 0, 32)
    renderer = RenderSystem(world, camera=camera or Camera(choose_player(world, player)), debug=debug)
    film = Film(world.tick_rate)
    events: list[Event] = []
    for done in range(ticks + 1):
        events += world.step(1 if done else 0)
        if world._closed:
            break
        if film.wants(world.tick):
            renderer.draw(surface)
            film.take(surface, world.tick)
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


def check_folder(path: str | os.PathLike[str]) -> None:
    """Refuse before a run rather than after it."""
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: the folder {Path(path).parent} does not exist")


def checked_size(size: Sequence[int]) -> tuple[int, int]:
    width, height = (_checks.whole("size", side, 1) for side in _checks.pair("size", size))
    if max(width, height) > MAX_SIDE:
        raise ValueError(f"size must be at most {MAX_SIDE} pixels a side, got {size!r}")
    return width, height
