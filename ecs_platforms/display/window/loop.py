"""The window's loop: events, then ticks, then a frame."""

from collections.abc import Callable
from time import perf_counter

from ...components.characters import Controls
from ...world import World
from ...world._world import internals
from .._arguments import choose_player
from .._camera import Camera
from .._frame import Frame
from .._pygame import pygame
from .._renderer import RenderSystem
from ..debug.costs import Costs
from ..input.devices import Devices
from ..pictures.gif import Film
from .pacing import MAX_FRAME, Pacer
from .rewind import Past
from .video import screen

FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait
SLOW_MOTION = 0.2


class Game:
    def __init__(
        self,
        world: World,
        devices: Devices,
        *,
        player: int | None,
        camera: Camera | None,
        debug: bool,
        ticks: float,
        step: Callable[[], object],
        on_frame: Callable[[Frame], object] | None,
        rewind: bool,
        film: Film | None,
    ) -> None:
        self._world = world
        self._own_camera = Camera()
        self._camera = camera or self._own_camera
        self._renderer = RenderSystem(world, camera=self._camera, debug=debug)
        self._devices = devices
        self._step = step
        self._on_frame = on_frame
        self._past = Past(world) if rewind else None
        self._film = film
        self._costs = Costs(world)
        self._wanted = player
        self._player = self._own_camera.target = choose_player(world, player)
        self._ticks_left = ticks
        self._ticks_shown = 0  # forward or back
        self._events: list[pygame.Event] = []  # that `on_frame` has yet to see
        self._paused = self._slow = self._quitting = self._rewinding = False

    def play(self, *, hurry: bool) -> None:
        """Play to the end: in real time or, in a `hurry`, drawing only what the film needs."""
        try:
            self._show(1.0)  # before the clock starts, because the first frame loads the art
            if hurry:
                self._hurry()
            else:
                self._keep_time()
            self._show(1.0)
        finally:
            self._costs.hide()

    def _going(self) -> bool:
        return self._ticks_left > 0 and not self._quitting and not internals(self._world).entities.closed

    def _hurry(self) -> None:
        while self._going():
            self._tick()
            if self._film and self._film.wants(self._ticks_shown):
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
        self._rewinding = self._past is not None and self._devices.rewinding()
        if self._past is not None:
            if self._rewinding:
                undone = self._past.go_back()
                self._ticks_left += undone
                self._ticks_shown += undone
                return
            self._past.remember()
        if self._player is None or not world.exists(self._player):
            self._player = self._own_camera.target = choose_player(world, self._wanted)
        if self._player is not None and world.has(self._player, Controls):
            self._devices.fill(world.get(self._player, Controls))
        else:
            self._devices.fill(Controls())  # or old presses would wait for the next player
        self._step()
        self._costs.count_tick()
        self._ticks_shown += 1
        self._ticks_left -= 1

    def _show(self, alpha: float) -> None:
        if internals(self._world).entities.closed:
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
        if self._film and self._film.wants(self._ticks_shown):
            self._film.take(frame.surface, self._ticks_shown)
        pygame.display.flip()
