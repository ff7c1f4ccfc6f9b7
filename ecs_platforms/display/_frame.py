"""A picture that a program may add to."""

import os
from collections.abc import Callable

from ..components import _checks
from ._camera import Camera
from ._font import render_text
from ._images import parse_color
from ._pygame import pygame


class Frame:
    """A picture that is drawn and not yet shown. `Window.frame` returns it, and `on_frame` is handed it."""

    def __init__(self, surface: pygame.Surface, camera: Camera, events: list[pygame.Event]) -> None:
        self.surface = surface
        self.camera = camera
        self.events = events  # pygame's, since the previous frame
        self.pressed: set[str] = set()  # the actions whose keys went down in those events
        self._pointer: tuple[int, int] | None = None  # in the surface's pixels
        self._quit: Callable[[], None] = lambda: None

    @property
    def mouse(self) -> tuple[float, float]:
        """The world point under the mouse."""
        return self.camera.to_world(*(self._pointer or pygame.mouse.get_pos()))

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
        """Draw text, measured in the surface's pixels, and return its whole box. `font` is as for `Text`."""
        size, color = _checks.positive("size", size), tuple(parse_color(color, "color"))
        letters = render_text(str(text), size, color, None if font is None else os.fspath(font))
        self.surface.blit(letters, (x, y))
        return letters.get_rect(topleft=(x, y))

    def quit(self) -> None:
        """End `run`, or make `Window.running` false."""
        self._quit()
