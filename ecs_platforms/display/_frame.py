"""What a program sees of each frame in a window."""

import os
from collections.abc import Callable

from ..components import _checks
from ._camera import Camera
from ._font import lettering
from ._pygame import pygame
from ._surfaces import parse_color


class Frame:
    """A picture that is drawn and not yet shown. `Window.frame` returns it, and `on_frame` is handed it."""

    def __init__(self, surface: pygame.Surface, camera: Camera, events: list[pygame.Event]) -> None:
        self.surface = surface
        self.camera = camera
        self.events = events  # pygame's, since the previous frame
        self.pressed: set[str] = set()  # the actions whose keys went down in those events
        self._pointer: Callable[[], tuple[int, int]] = pygame.mouse.get_pos
        self._quitting = False

    @property
    def mouse(self) -> tuple[float, float]:
        """The world point under the mouse."""
        return self.camera.to_world(*self._pointer())

    def write(
        self,
        text: str,
        x: float,
        y: float,
        *,
        size: float = 16,
        color: str | tuple[int, ...] = "white",
        font: str | os.PathLike[str] | None = None,
    ) -> pygame.Rect:
        """Draw text, measured in the surface's pixels, and return where it went. `font` is as for `Text`."""
        size, color = _checks.positive("size", size), tuple(parse_color(color, "color"))
        letters = lettering(str(text), size, color, None if font is None else os.fspath(font))
        return self.surface.blit(letters, (x, y))

    def quit(self) -> None:
        """End `run`, or make `Window.running` false."""
        self._quitting = True
