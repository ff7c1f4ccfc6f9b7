"""An environment's `render`."""

from typing import Any

import numpy as np

from ..world import World

SIZE = 640, 360  # px


class Screen:
    """Draws a world as its window would, and keeps the renderer while the world stays the same."""

    def __init__(self, mode: str | None) -> None:
        if mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', got {mode!r}")
        self._world: World | None = None
        self._renderer: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (None,)

    def draw(self, world: World, player: int | None) -> Any:
        from ..display import Camera, RenderSystem
        from ..display._pygame import pygame

        if world is not self._world:
            self._world, self._renderer = world, RenderSystem(world, camera=Camera(player))
        surface = pygame.Surface(SIZE, 0, 32)
        self._renderer.draw(surface)
        return np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(*SIZE[::-1], 3).copy()

    def close(self) -> None:
        self._world = self._renderer = None
