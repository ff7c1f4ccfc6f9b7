"""pygame's window, and the canvas that frames are drawn on."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ._pygame import DisplayError, pygame

INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
DRIVERS_BUT_WAYLAND = "x11,kmsdrm,offscreen,dummy"
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


def is_seen() -> bool:
    return pygame.display.get_driver() not in INVISIBLE_DRIVERS


def has_display() -> bool:
    """Whether a window would be seen by anyone."""
    try:
        with video():
            return is_seen()
    except DisplayError:
        return False


@contextmanager
def video() -> Iterator[None]:
    """Start pygame's video, and stop it afterwards unless the caller had started it."""
    was_running = pygame.display.get_init()
    # Where Wayland cannot be, merely trying it prints "error: XDG_RUNTIME_DIR is invalid".
    hints = ("SDL_VIDEODRIVER", "XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET")
    skip_wayland = sys.platform == "linux" and not any(map(os.environ.get, hints))
    if skip_wayland:
        os.environ["SDL_VIDEODRIVER"] = DRIVERS_BUT_WAYLAND
    try:
        pygame.display.init()
        # An X server with no other client restarts as each one leaves, and refuses the next for a moment.
        for _ in range(10 if skip_wayland and not was_running and os.environ.get("DISPLAY") else 0):
            if pygame.display.get_driver() in INVISIBLE_DRIVERS:
                pygame.display.quit()
                time.sleep(0.1)
                pygame.display.init()
    except pygame.error as error:
        raise DisplayError(f"cannot open a window: {error}") from None
    finally:
        if skip_wayland:
            del os.environ["SDL_VIDEODRIVER"]
    try:
        yield
    finally:
        if not was_running:
            pygame.display.quit()


def window_surface() -> pygame.Surface:
    surface = pygame.display.get_surface()  # anew each time, because resizing may replace it
    if surface is None:
        raise DisplayError("the window was closed by pygame.quit() or pygame.display.quit()")
    return surface


class Screen:
    """Opens the window. With a `resolution`, the canvas is a surface of that size, which is scaled to fit."""

    def __init__(
        self, size: tuple[int, int], title: str, resolution: tuple[int, int] | None, whole: bool
    ) -> None:
        self._whole = whole
        _open_window(size, title)
        self._small = None if resolution is None else pygame.Surface(resolution, 0, window_surface())
        self.is_scaled = resolution is not None
        self.fullscreen = False

    @property
    def canvas(self) -> pygame.Surface:
        return window_surface() if self._small is None else self._small

    def set_fullscreen(self, wanted: bool) -> None:
        """Where the system refuses, the game goes on as it was."""
        try:
            if wanted != self.fullscreen and is_seen() and pygame.display.is_fullscreen() != wanted:
                pygame.display.toggle_fullscreen()
        except pygame.error as error:
            warnings.warn(f"cannot {'enter' if wanted else 'leave'} fullscreen: {error}", stacklevel=1)
        self.fullscreen = wanted

    def scale_canvas(self) -> None:
        """Put the canvas on the window's own surface, between black bars."""
        window, place = window_surface(), self._viewport()
        window.fill("black", (0, 0, window.width, place.top))
        window.fill("black", (0, place.bottom, window.width, window.height))
        window.fill("black", (0, 0, place.left, window.height))
        window.fill("black", (place.right, 0, window.width, window.height))
        pygame.transform.scale(self.canvas, place.size, window.subsurface(place))

    def pointer(self) -> tuple[int, int]:
        return self._to_canvas(*pygame.mouse.get_pos())

    def translated(self, event: pygame.Event) -> pygame.Event:
        """Return an event with the mouse's place in the canvas's pixels."""
        if not self.is_scaled or event.type not in MOUSE_EVENTS:
            return event
        return pygame.Event(event.type, {**event.dict, "pos": self._to_canvas(*event.pos)})

    def _to_canvas(self, x: int, y: int) -> tuple[int, int]:
        place, (width, height) = self._viewport(), self.canvas.size
        return (x - place.left) * width // place.width, (y - place.top) * height // place.height

    def _viewport(self) -> pygame.Rect:
        """Whole multiples keep all pixels the same size. A window that is too small gets a fraction."""
        window, (width, height) = window_surface(), self.canvas.size
        fit = min(window.width / width, window.height / height)
        scale = (self._whole and int(fit)) or fit
        across, down = max(1, int(width * scale + 1e-6)), max(1, int(height * scale + 1e-6))
        return pygame.Rect((window.width - across) // 2, (window.height - down) // 2, across, down)


def _open_window(size: tuple[int, int], title: str) -> None:
    pygame.display.set_caption(title)
    try:
        with warnings.catch_warnings(action="ignore"):  # "no fast renderer available"
            if pygame.display.get_surface() is not None:
                # pygame-ce 2.5.8 writes to freed memory if a window changes its size as it gets vsync.
                pygame.display.set_mode(size, pygame.RESIZABLE)
            pygame.display.set_mode(size, pygame.RESIZABLE, vsync=1)
    except pygame.error:
        try:
            pygame.display.set_mode(size, pygame.RESIZABLE)
        except pygame.error as error:
            raise DisplayError(f"cannot open a window: {error}") from None
