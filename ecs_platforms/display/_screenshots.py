"""Pictures of a world, as files."""

import io
import os
from collections.abc import Sequence

from .._files import write_atomically
from ..components import _checks
from ..world import World
from ._camera import Camera
from ._player import choose_player
from ._pygame import pygame
from ._renderer import RenderSystem

DEFAULT_SIZE = (1280, 720)
MAX_SIDE = 16384


def save_picture(
    world: World,
    path: str | os.PathLike[str],
    *,
    player: int | None = None,
    size: Sequence[int] = DEFAULT_SIZE,
    debug: bool = False,
) -> None:
    """Write a PNG of what `run` would show now. It needs no display."""
    surface = pygame.Surface(checked_size(size), 0, 32)
    RenderSystem(world, camera=Camera(choose_player(world, player)), debug=debug).draw(surface)
    save_png(surface, path)


def save_png(surface: pygame.Surface, path: str | os.PathLike[str]) -> None:
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, "png")
    write_atomically(path, encoded.getvalue())


def checked_size(size: Sequence[int]) -> tuple[int, int]:
    width, height = (_checks.whole("size", side, 1) for side in _checks.pair("size", size))
    if max(width, height) > MAX_SIDE:
        raise ValueError(f"size must be at most {MAX_SIDE} pixels a side, got {size!r}")
    return width, height
