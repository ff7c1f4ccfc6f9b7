"""The surface that a frame is drawn on: the window's own, or one of a fixed resolution that is enlarged."""

from .._pygame import pygame
from .video import screen, set_fullscreen

MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Canvas:
    def __init__(self, resolution: tuple[int, int] | None) -> None:
        self._fixed = None if resolution is None else pygame.Surface(resolution, 0, screen())
        self.is_fixed = resolution is not None
        self.fullscreen = False

    def set_fullscreen(self, wanted: bool) -> None:
        if wanted != self.fullscreen:
            set_fullscreen(wanted)
            self.fullscreen = wanted

    @property
    def surface(self) -> pygame.Surface:
        return screen() if self._fixed is None else self._fixed

    def enlarge(self) -> None:
        """Put a picture of a fixed resolution on the window's own surface."""
        if self._fixed is not None:
            window, place = screen(), self._place()
            window.fill("black", (0, 0, window.width, place.top))
            window.fill("black", (0, place.bottom, window.width, window.height))
            window.fill("black", (0, 0, place.left, window.height))
            window.fill("black", (place.right, 0, window.width, window.height))
            pygame.transform.scale(self._fixed, place.size, window.subsurface(place))

    def pointer(self) -> tuple[int, int]:
        return self._from_window(*pygame.mouse.get_pos())

    def translated(self, event: pygame.Event) -> pygame.Event:
        """Return an event with the mouse's place in the canvas's pixels."""
        if self._fixed is None or event.type not in MOUSE_EVENTS:
            return event
        return pygame.Event(event.type, {**event.dict, "pos": self._from_window(*event.pos)})

    def _from_window(self, x: int, y: int) -> tuple[int, int]:
        place, (width, height) = self._place(), self.surface.size
        return (x - place.left) * width // place.width, (y - place.top) * height // place.height

    def _place(self) -> pygame.Rect:
        """Whole multiples keep all pixels the same size. Only a window that is too small gets a fraction."""
        window, (width, height) = screen(), self.surface.size
        fit = min(window.width / width, window.height / height)
        scale = int(fit) or fit
        across, down = max(1, int(width * scale)), max(1, int(height * scale))
        return pygame.Rect((window.width - across) // 2, (window.height - down) // 2, across, down)
