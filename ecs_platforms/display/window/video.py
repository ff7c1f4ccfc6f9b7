"""Starting pygame's video, and opening its window."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from .._pygame import DisplayError, pygame

INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
DRIVERS_BUT_WAYLAND = "x11,kmsdrm,offscreen,dummy"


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


def open_window(size: tuple[int, int], title: str) -> None:
    pygame.display.set_caption(title)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # "no fast renderer available"
            if pygame.display.get_surface() is not None:
                # pygame-ce 2.5.8 writes to freed memory if a window changes its size as it gets vsync.
                pygame.display.set_mode(size, pygame.RESIZABLE)
            pygame.display.set_mode(size, pygame.RESIZABLE, vsync=1)
    except pygame.error:
        try:
            pygame.display.set_mode(size, pygame.RESIZABLE)
        except pygame.error as error:
            raise DisplayError(f"cannot open a window: {error}") from None


def set_fullscreen(wanted: bool) -> None:
    """Where the system refuses, the game goes on as it was."""
    try:
        if is_seen() and pygame.display.is_fullscreen() != wanted:
            pygame.display.toggle_fullscreen()
    except pygame.error as error:
        warnings.warn(f"cannot {'enter' if wanted else 'leave'} fullscreen: {error}", stacklevel=1)


def screen() -> pygame.Surface:
    surface = pygame.display.get_surface()  # anew each time, because resizing may replace it
    if surface is None:
        raise DisplayError("the window was closed by pygame.quit() or pygame.display.quit()")
    return surface
