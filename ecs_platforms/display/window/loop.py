"""The steps of a frame: running the ticks that are due, drawing, and showing the picture."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from ..._engine.sprites.view import View
from .._camera import Camera
from .._frame import Frame
from .._pygame import pygame
from ..input.devices import Devices
from ..pictures.gif import Film
from ..sound.audio import Audio
from .canvas import Canvas
from .menu import Menu
from .pacing import MAX_FRAME
from .scene import TICK_RATE_WITHOUT_A_WORLD, Scene
from .stack import Stack
from .tools import Tools
from .video import screen

FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait


class Loop:
    def __init__(self, stack: Stack, canvas: Canvas, devices: Devices, audio: Audio) -> None:
        self.stack, self.canvas, self.devices, self.audio = stack, canvas, devices, audio
        self.tools = Tools()
        self.closed = self.quitting = False
        self._limiter = pygame.time.Clock()
        self._unshown: Frame | None = None
        self._previous: float | None = None  # when the last frame began, unless a change of scene came since
        self._ticks_left = math.inf
        self._ticks_shown = 0.0  # forward or back
        self._film: Film | None = None

    def close(self) -> None:
        self.closed, self._unshown = True, None
        self.tools.watch(None)
        self.stack.clear()

    @property
    def running(self) -> bool:
        asked = self.quitting or (self._unshown is not None and self._unshown._quitting)
        return not (asked or self._ended)

    @running.setter
    def running(self, value: bool) -> None:
        self.quitting = not value
        if self._unshown is not None:
            self._unshown._quitting = False

    @property
    def going(self) -> bool:
        """Whether another tick may run."""
        return self._ticks_left > 0 and self.running

    @property
    def tick_rate(self) -> float:
        return TICK_RATE_WITHOUT_A_WORLD if self.stack.top is None else self.stack.top._tick_rate

    @property
    def _ended(self) -> bool:
        return self.closed or (self.stack.top is not None and self.stack.top._closed)

    @contextmanager
    def playing(self, ticks: float, film: Film | None) -> Iterator[None]:
        """Allow so many ticks, and film them. The first and the last picture show a whole tick."""
        self._ticks_left, self._film, self._ticks_shown = ticks, film, 0.0
        try:
            self._show_whole_tick()
            yield
            self._show_whole_tick()
        finally:
            self._film, self._ticks_left = None, math.inf

    def wait(self) -> None:
        self._limiter.tick(max(pygame.display.get_current_refresh_rate(), 60) * FRAME_RATE_MARGIN)

    def settle(self) -> None:
        """Take in a change of scene."""
        scene = self.stack.top
        if self.stack.changed and scene is not None:
            self.stack.settle(self.canvas.surface)
            self.devices.share_among(max(1, len(scene._players)))
            self.tools.watch(scene.world)
            self._previous = None  # the time spent on loading is not caught up with

    def pass_time(self, seconds: float | None) -> None:
        """Let so many seconds pass, or else those of the clock."""
        now, previous = perf_counter(), self._previous
        self._previous = now
        if seconds is None:
            # A world too slow for real time runs slowly, and the window still answers.
            self._advance(0.0 if previous is None else min(now - previous, MAX_FRAME), now + MAX_FRAME)
        else:
            self._advance(seconds)

    def hurry(self) -> None:
        """Let a tick's time pass, and draw only for the film."""
        self._advance(1 / self.tick_rate)
        if self._film is not None and self._film.wants(int(self._ticks_shown)):
            self._show_whole_tick()

    def _advance(self, seconds: float, deadline: float = math.inf) -> None:
        self.settle()
        scene, leaving = self.stack.top, self.stack.leaving
        self.stack.pass_time(seconds)
        self.audio._pass_time(seconds)
        if scene is None or leaving:
            self._ticks_shown += seconds * self.tick_rate
            self._ticks_left -= seconds * self.tick_rate if scene is None else 0
            return
        for _ in range(scene._pacer.ticks_due(seconds * self.tools.speed, scene._tick_rate)):
            if not self.going or self.stack.changed or perf_counter() > deadline:
                break
            self.tick(scene)

    def tick(self, scene: Scene) -> None:
        rewinding = self.devices.rewinding() and scene._past is not None
        self.audio._hush(rewinding)
        if rewinding:
            self.devices.forget_taps()
            undone = scene._go_back()
            self._ticks_left += undone
            self._ticks_shown += undone
            return
        with self.audio._listening(scene.world, scene.camera):
            scene._tick(self.devices)
        self.tools.count_tick()
        self._ticks_shown += 1
        self._ticks_left -= 1

    def draw(self, events: list[pygame.Event], pressed: set[str], *, whole_tick: bool = False) -> Frame:
        if self.closed:  # by a handler or a menu's choice, in this very frame
            return self._frame(pygame.Surface((1, 1)), events, pressed)
        self.settle()
        surface, stack, tools = self.canvas.surface, self.stack, self.tools
        scene = None if stack.leaving else stack.top
        start = perf_counter()
        if scene is None or scene.world is None:
            stack.draw_beneath(surface, tools.other_debug)
        else:
            scene._draw_world(surface, whole_tick=whole_tick or tools.paused, other_debug=tools.other_debug)
        tools.drawing_seconds = perf_counter() - start
        frame = self._unshown = self._frame(surface, events, pressed)
        if isinstance(scene, Menu):
            scene._draw(surface)
        if scene is not None and scene._on_frame is not None and not scene._closed:
            scene._on_frame(frame)
        if not self.closed:
            if not self.canvas.is_fixed:
                tools.draw(frame)
            stack.finish(surface, scene)
        return frame

    def present(self) -> None:
        """Show the frame that was drawn last."""
        frame, self._unshown = self._unshown, None
        if frame is not None:
            self.quitting |= frame._quitting
            if self._film is not None and self._film.wants(int(self._ticks_shown)):
                self._film.take(frame.surface, int(self._ticks_shown))
            if self.canvas.is_fixed:  # the tools' text needs more pixels than that
                self.canvas.enlarge()
                self.tools.draw(Frame(screen(), frame.camera, []))
            pygame.display.flip()

    def _frame(self, surface: pygame.Surface, events: list[pygame.Event], pressed: set[str]) -> Frame:
        frame = Frame(surface, Camera() if self.stack.top is None else self.stack.top.camera, events)
        frame.pressed, frame._pointer = pressed, self._pointer
        if frame.camera._latest is None:  # so that `mouse` has an answer
            frame.camera._latest = View(0, 0, surface.width, surface.height, 1.0)
        return frame

    def _pointer(self) -> tuple[int, int]:
        return (0, 0) if self.closed else self.canvas.pointer()

    def _show_whole_tick(self) -> None:
        self.present()
        if not self._ended:
            self.draw([], set(), whole_tick=True)
            self.present()
            # The first frame loads the art, which is no time to catch up with.
            self._previous = perf_counter()
