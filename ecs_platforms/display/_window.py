"""Playing a world in a window."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from time import perf_counter

from ..components import _checks
from ..components.character import Controls
from ..world import World
from ._camera import Camera
from ._costs import Costs
from ._devices import Devices, Keys
from ._frame import Frame
from ._gif import Film, is_gif
from ._pacing import MAX_FRAME, Pacer
from ._player import choose_player
from ._pygame import pygame
from ._renderer import RenderSystem
from ._rewind import Past
from ._screenshots import DEFAULT_SIZE, check_folder, checked_size, save_still
from ._video import open_window, screen, video

FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait
SLOW_MOTION = 0.2
SECONDS_FILMED = 20  # a window may stay open for hours

_unattended = ContextVar("unattended", default=False)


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
    keys: Keys | None = None,
    on_frame: Callable[[Frame], object] | None = None,
    rewind: bool = False,
    step: Callable[[], object] | None = None,
) -> None:
    """Play `world` in real time, until Esc, the window's closing, or `ticks` more ticks.

    The keyboard and any gamepad fill the `Controls` of `player`, by default the first entity that
    has them; `keys` rebinds actions, as in `{"jump": ["z", "button 1"]}`. `on_frame` is called
    once a frame. `screenshot` gets the last frame or, if it ends in .gif, the last 20 seconds.
    With `rewind`, Backspace goes back in time. `step` is called in place of `world.step`.
    """
    size = checked_size(size)
    limit = math.inf if ticks is None else _checks.whole("ticks", ticks, 0)
    if on_frame is not None and not callable(on_frame):
        raise TypeError(f"on_frame must be callable, got {on_frame!r}")
    if step is not None and not callable(step):
        raise TypeError(f"step must be callable, got {step!r}")
    if screenshot is not None:
        check_folder(screenshot)
    with video(), closing(Devices(keys or {})) as devices:
        game = _Game(world, player, camera, debug, limit, devices, on_frame)
        game.past = Past(world) if rewind else None
        game.step = step or world.step
        if screenshot is not None and is_gif(screenshot):
            game.film = Film(world.tick_rate, None if _unattended.get() else SECONDS_FILMED)
        open_window(size, title)
        game.play()
        if screenshot is not None and game.film:
            game.film.save(screenshot)
        elif screenshot is not None:
            save_still(screen(), screenshot)


@contextmanager
def unattended() -> Iterator[None]:
    """Have `run` go as fast as it can and draw only what it records, because nobody is watching."""
    token = _unattended.set(True)
    try:
        yield
    finally:
        _unattended.reset(token)


class _Game:
    def __init__(
        self,
        world: World,
        player: int | None,
        camera: Camera | None,
        debug: bool,
        ticks: float,
        devices: Devices,
        on_frame: Callable[[Frame], object] | None,
    ) -> None:
        self.film: Film | None = None
        self.past: Past | None = None
        self.step: Callable[[], object] = world.step
        self._world = world
        self._own_camera = Camera()
        self._camera = camera or self._own_camera
        self._renderer = RenderSystem(world, camera=self._camera, debug=debug)
        self._devices = devices
        self._on_frame = on_frame
        self._costs = Costs(world)
        self._wanted = player
        self._player = self._own_camera.target = choose_player(world, player)
        self._ticks_left = ticks
        self._undone = 0  # ticks
        self._events: list[pygame.Event] = []  # that `on_frame` has yet to see
        self._paused = self._slow = self._quitting = self._rewinding = False

    def play(self) -> None:
        try:
            self._show(1.0)  # before the clock starts, because the first frame loads the art
            if _unattended.get():
                self._hurry()
            else:
                self._keep_time()
            self._show(1.0)
        finally:
            self._costs.hide()

    def _going(self) -> bool:
        return self._ticks_left > 0 and not self._quitting and not self._world._closed

    def _hurry(self) -> None:
        while self._going():
            self._tick()
            if self.film and self.film.wants(self._film_tick()):
                self._show(1.0)

    def _keep_time(self) -> None:
        pacer = Pacer(self._world.tick_rate)
        limiter = pygame.time.Clock()
        frame_rate = max(pygame.display.get_current_refresh_rate(), 60) * FRAME_RATE_MARGIN
        previous = perf_counter()
        while self._going():
            self._handle_events()
            now = perf_counter()
            speed = 0.0 if self._paused else SLOW_MOTION if self._slow else 1.0
            for _ in range(pacer.ticks_due((now - previous) * speed)):
                # A world too slow for real time runs slowly, and the window still answers.
                if self._going() and perf_counter() - now <= MAX_FRAME:
                    self._tick()
            previous = now
            self._show(1.0 if self._paused or self._rewinding else pacer.alpha)
            limiter.tick(frame_rate)

    def _handle_events(self) -> None:
        self._events = pygame.event.get()
        for event in self._events:
            self._quitting |= event.type == pygame.QUIT
            for action in self._devices.handle(event):
                self._obey(action)

    def _obey(self, action: str) -> None:
        match action:
            case "quit":
                self._quitting = True
            case "debug":
                self._renderer.debug = not self._renderer.debug
            case "pause":
                self._paused = not self._paused
            case "step" if self._going():
                self._paused = True
                self._tick()
            case "slow":
                self._slow = not self._slow
            case "costs":
                self._costs.toggle()

    def _tick(self) -> None:
        world = self._world
        self._rewinding = self.past is not None and self._devices.rewinding()
        if self.past is not None:
            if self._rewinding:
                undone = self.past.go_back()
                self._ticks_left += undone
                self._undone += undone
                return
            self.past.remember()
        if self._player is None or not world.exists(self._player):
            self._player = self._own_camera.target = choose_player(world, self._wanted)
        if self._player is not None and world.has(self._player, Controls):
            self._devices.fill(world.get(self._player, Controls))
        else:
            self._devices.fill(Controls())  # or old presses would wait for the next player
        self.step()
        self._ticks_left -= 1

    def _film_tick(self) -> int:
        """A film runs forward while the world rewinds."""
        return self._world.tick + 2 * self._undone

    def _show(self, alpha: float) -> None:
        if self._world._closed:
            return
        frame = Frame(screen(), self._camera, self._events)
        self._events = []
        start = perf_counter()
        self._renderer.draw(frame.surface, alpha)
        drawing_seconds = perf_counter() - start
        if self._on_frame is not None:
            self._on_frame(frame)
            self._quitting |= frame._quitting
        self._costs.draw(frame, drawing_seconds)
        if self._paused or self._slow:
            note = f"{'paused' if self._paused else 'slow motion'}, tick {self._world.tick}"
            frame.write(note, frame.surface.width // 2 - 100, frame.surface.height - 28, color="#ffe600")
        if self.film and self.film.wants(self._film_tick()):
            self.film.take(frame.surface, self._film_tick())
        pygame.display.flip()
