"""Playing a world in a window."""

import math
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from ..components import _checks
from ..components.character import Controls
from ..world import World
from ._camera import Camera
from ._keyboard import Keyboard
from ._pacing import MAX_FRAME, Pacer
from ._player import choose_player
from ._pygame import DisplayError, pygame
from ._renderer import RenderSystem
from ._screenshots import DEFAULT_SIZE, checked_size, save_png

INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait


def has_display() -> bool:
    """Whether a window would be seen by anyone."""
    try:
        with _video():
            return pygame.display.get_driver() not in INVISIBLE_DRIVERS
    except DisplayError:
        return False


def run(
    world: World,
    *,
    player: int | None = None,
    title: str = "ecs_platforms",
    size: Sequence[int] = DEFAULT_SIZE,
    ticks: int | None = None,
    screenshot: str | os.PathLike[str] | None = None,
    camera: Camera | None = None,
    debug: bool = False,
) -> None:
    """Play `world` in real time, until Esc, the window's closing, or `ticks` more ticks.

    The arrows or WASD and Space fill the `Controls` of `player`, by default the first entity that
    has them. F1 toggles the debug overlay. The last frame is written to `screenshot` as a PNG.
    """
    size = checked_size(size)
    limit = math.inf if ticks is None else _checks.whole("ticks", ticks, 0)
    game = _Game(world, player, camera, debug, limit)
    with _video():
        _open_window(size, title)
        game.play()
        if screenshot is not None:
            save_png(_screen(), screenshot)


class _Game:
    def __init__(
        self, world: World, player: int | None, camera: Camera | None, debug: bool, ticks: float
    ) -> None:
        self._world = world
        self._own_camera = Camera()
        self._renderer = RenderSystem(world, camera=camera or self._own_camera, debug=debug)
        self._keyboard = Keyboard()
        self._wanted = player
        self._player = self._own_camera.target = choose_player(world, player)
        self._ticks_left = ticks

    def play(self) -> None:
        pacer = Pacer(self._world.tick_rate)
        limiter = pygame.time.Clock()
        frame_rate = max(pygame.display.get_current_refresh_rate(), 60) * FRAME_RATE_MARGIN
        self._show(1.0)  # before the clock starts, because the first frame loads the art
        previous = perf_counter()
        while self._ticks_left > 0 and self._handle_events():
            now = perf_counter()
            for _ in range(int(min(pacer.ticks_due(now - previous), self._ticks_left))):
                self._tick()
                if self._world._closed:
                    return
                if perf_counter() - now > MAX_FRAME:
                    break  # a world too slow for real time runs slowly, and the window still answers
            previous = now
            self._show(pacer.alpha)
            limiter.tick(frame_rate)
        self._show(1.0)

    def _handle_events(self) -> bool:
        """Return whether to go on."""
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return False
            if key == pygame.K_F1:
                self._renderer.debug = not self._renderer.debug
            self._keyboard.handle(event)
        return True

    def _tick(self) -> None:
        world = self._world
        if self._player is None or not world.exists(self._player):
            self._player = self._own_camera.target = choose_player(world, self._wanted)
        if self._player is not None and world.has(self._player, Controls):
            self._keyboard.fill(world.get(self._player, Controls))
        else:
            self._keyboard.fill(Controls())  # or old presses would wait for the next player
        world.step()
        self._ticks_left -= 1

    def _show(self, alpha: float) -> None:
        self._renderer.draw(_screen(), alpha)
        pygame.display.flip()


@contextmanager
def _video() -> Iterator[None]:
    """Start pygame's video, and stop it afterwards unless the caller had started it."""
    was_running = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error as error:
        raise DisplayError(f"cannot open a window: {error}") from None
    try:
        yield
    finally:
        if not was_running:
            pygame.display.quit()


def _open_window(size: tuple[int, int], title: str) -> None:
    pygame.display.set_caption(title)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # "no fast renderer available"
            pygame.display.set_mode(size, pygame.RESIZABLE, vsync=1)
    except pygame.error:
        try:
            pygame.display.set_mode(size, pygame.RESIZABLE)
        except pygame.error as error:
            raise DisplayError(f"cannot open a window: {error}") from None


def _screen() -> pygame.Surface:
    surface = pygame.display.get_surface()  # anew each time, because resizing may replace it
    if surface is None:
        raise DisplayError("the window was closed by pygame.quit() or pygame.display.quit()")
    return surface
