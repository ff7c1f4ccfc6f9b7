"""The window and its loop: events, then ticks, then a frame."""

import math
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from contextvars import ContextVar
from time import perf_counter
from typing import Self, Unpack

from ..._engine.sprites.view import View
from ...components import _checks
from ...world import World
from .._arguments import DEFAULT_SIZE, check_ending, checked_size
from .._camera import Camera
from .._frame import Frame
from .._pygame import DisplayError, pygame
from ..input.bindings import Keys
from ..input.devices import Devices, Press
from ..pictures.gif import Film, is_gif
from ..pictures.screenshots import save_still
from ..sound.audio import Audio
from .canvas import Canvas
from .menu import Menu
from .pacing import MAX_FRAME
from .recent import Recent
from .scene import TICK_RATE_WITHOUT_A_WORLD, Scene, SceneOptions, scene_of
from .stack import Stack
from .tools import Tools
from .video import is_seen, open_window, screen, set_fullscreen, video

FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait
SECONDS_FILMED = 20  # a window may stay open for hours
DIRECTIONS = {"left", "right", "up", "down"}  # held in a menu, these count in the game afterwards

UNATTENDED = ContextVar("unattended", default=False)


class Window:
    """One window for many worlds. It keeps its size, the keys that are held, the gamepads and the music.

    With a `resolution`, everything is drawn at that size, and enlarged by a whole number. `keys` binds
    actions, in one mapping or in a list with one for each player. Use it in a `with` block, or `close` it.
    """

    def __init__(
        self,
        *,
        size: Sequence[int] = DEFAULT_SIZE,
        title: str = "ecs_platforms",
        resolution: Sequence[int] | None = None,
        fullscreen: bool = False,
        keys: Keys | Sequence[Keys] | None = None,
    ) -> None:
        size = checked_size(size)
        self._resolution = None if resolution is None else checked_size(resolution, "resolution")
        self._stack, self._tools, self._limiter = Stack(), Tools(), pygame.time.Clock()
        self._recent = Recent()
        self._closed = self._quitting = self._fullscreen = self._rewinding = False
        self._unshown: Frame | None = None
        self._previous: float | None = None  # when the last frame began, unless a change of scene came since
        self._ticks_left = math.inf
        self._ticks_shown = 0.0  # forward or back
        self._film: Film | None = None
        with ExitStack() as cleanup:
            cleanup.enter_context(video())
            self._devices = cleanup.enter_context(closing(Devices(keys)))
            open_window(size, title)
            self._canvas = Canvas(self._resolution)
            self._audio = Audio(audible=is_seen() and not UNATTENDED.get())
            cleanup.callback(self._audio._close)
            self.fullscreen = fullscreen
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the window now. Doing it twice is harmless."""
        self._closed, self._unshown = True, None
        self._tools.watch(None)
        self._stack.clear()
        self._recent.clear()
        self._cleanup.close()

    def quit(self) -> None:
        """Make `running` false, as Esc and the window's close button do."""
        self._quitting = True

    @property
    def running(self) -> bool:
        """False once someone has asked to quit, or has closed the world that is shown. Set it to go on."""
        asked = self._quitting or (self._unshown is not None and self._unshown._quitting)
        return not (asked or self._closed or (self.scene is not None and self.scene._closed))

    @running.setter
    def running(self, value: bool) -> None:
        self._quitting = not value
        if self._unshown is not None:
            self._unshown._quitting = False

    @property
    def audio(self) -> Audio:
        return self._audio

    @property
    def size(self) -> tuple[int, int]:
        """The window's size now, in the screen's pixels."""
        self._check_open()
        return screen().size

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, value: bool) -> None:
        self._check_open()
        if bool(value) != self._fullscreen:
            set_fullscreen(bool(value))
            self._fullscreen = bool(value)

    def rebind(self, keys: Keys | Sequence[Keys] | None) -> None:
        """Replace the `keys` that the window was given."""
        self._check_open()
        self._devices.rebind(keys)

    # Scenes

    @property
    def scene(self) -> Scene | None:
        """The scene on top, which is the only one that runs."""
        return self._stack.top

    @property
    def world(self) -> World | None:
        """The world of the topmost scene that has one."""
        return next((one.world for one in reversed(self._stack.scenes) if one.world is not None), None)

    def show(
        self,
        world: World | Scene,
        *,
        player: int | None = None,
        fade: float = 0.0,
        **options: Unpack[SceneOptions],
    ) -> Scene:
        """Show a world or a scene in place of all others, after a `fade` of so many seconds through black.

        `player` and the other options are those of `Scene`.
        """
        scene = scene_of(world, player, options)
        self._change([scene], fade)
        return scene

    def push(
        self,
        world: World | Scene,
        *,
        player: int | None = None,
        fade: float = 0.0,
        **options: Unpack[SceneOptions],
    ) -> Scene:
        """Show a world or a scene over the present one, which waits until `pop`."""
        scene = scene_of(world, player, options)
        if scene in self._stack.scenes:
            raise ValueError("this scene is in the window already")
        self._change([*self._stack.scenes, scene], fade)
        return scene

    def pop(self, *, fade: float = 0.0) -> None:
        """Go back to the scene beneath. If there is none, quit."""
        if len(self._stack.scenes) > 1:
            self._change(self._stack.scenes[:-1], fade)
        else:
            self.quit()

    def prepare(
        self, world: World | Scene, *, player: int | None = None, **options: Unpack[SceneOptions]
    ) -> Scene:
        """Paint a world's art now, and return a scene whose first frame takes no longer than any other."""
        self._check_open()
        scene = scene_of(world, player, options)
        self._take_in(scene)
        scene._draw_world(self._canvas.surface.copy(), whole_tick=True, other_debug=False)
        return scene

    def _change(self, scenes: list[Scene], fade: float) -> None:
        self._check_open()
        fade, top = _checks.not_negative("fade", fade), scenes[-1]
        if isinstance(top, Menu) and top not in self._stack.scenes:
            top._selected, top._rows = 0, {}
        self._take_in(top)
        self._stack.change(scenes, fade)

    def _take_in(self, scene: Scene) -> None:
        if scene.world is not None and scene._renderer is not None:
            self._recent.keep(scene.world, scene._renderer)
        if self._resolution is not None and scene.camera.zoom is None:
            scene.camera.zoom = 1

    # The loop

    def frame(self, *, wait: bool = True, seconds: float | None = None) -> Frame:
        """Show the previous frame, take in the input, run the ticks that are due, draw, and return the frame.

        It sleeps to keep to the screen's rate, unless `wait` is false. With `seconds`, just that much time
        passes, whatever the clock says, and it does not sleep.
        """
        self._check_open()
        seconds = None if seconds is None else _checks.not_negative("seconds", seconds)
        self._present()
        if wait and seconds is None:
            self._limiter.tick(max(pygame.display.get_current_refresh_rate(), 60) * FRAME_RATE_MARGIN)
        self._settle()
        events = [self._canvas.translated(event) for event in pygame.event.get()]
        presses = [(self.scene, self._handle(event)) for event in events]
        self._settle()
        now, previous = perf_counter(), self._previous
        self._previous = now
        if seconds is None:
            # A world too slow for real time runs slowly, and the window still answers.
            self._advance(0.0 if previous is None else min(now - previous, MAX_FRAME), now + MAX_FRAME)
        else:
            self._advance(seconds)
        # The key that opened a scene must not count in it, or it would close it again.
        return self._draw(
            events, {one for scene, actions in presses if scene is self.scene for one in actions}
        )

    def play(self, *, ticks: int | None = None, screenshot: str | os.PathLike[str] | None = None) -> None:
        """Call `frame` for as long as the window is `running`, or for `ticks` more ticks.

        `screenshot` gets the last frame or, if it ends in .gif, the last 20 seconds.
        """
        self._check_open()
        self._ticks_left = check_ending(ticks, screenshot)
        hurry, film = UNATTENDED.get(), None
        if screenshot is not None and is_gif(screenshot):
            film = Film(self._tick_rate(), math.inf if hurry else SECONDS_FILMED)
        self._film, self._ticks_shown = film, 0.0
        try:
            self._draw_whole_tick()
            while self._going():
                if not hurry:
                    self.frame()
                    continue
                self._advance(1 / self._tick_rate())
                if film is not None and film.wants(int(self._ticks_shown)):
                    self._draw_whole_tick()
            self._draw_whole_tick()
        finally:
            self._film, self._ticks_left = None, math.inf
        if screenshot is not None and film is not None:
            film.save(screenshot)
        elif screenshot is not None and not self._closed:
            save_still(self._canvas.surface, screenshot)

    def _check_open(self) -> None:
        if self._closed:
            raise DisplayError("this window is closed")

    def _going(self) -> bool:
        return self._ticks_left > 0 and self.running

    def _tick_rate(self) -> float:
        return TICK_RATE_WITHOUT_A_WORLD if self.scene is None else self.scene._tick_rate

    def _settle(self) -> None:
        """Take in a change of scene."""
        scene = self.scene
        if self._stack.changed and scene is not None:
            self._stack.settle(self._canvas.surface)
            self._devices.share_among(max(1, len(scene._players)))
            self._tools.watch(scene.world)
            self._previous, self._rewinding = None, False  # the time spent on loading is not caught up with

    def _handle(self, event: pygame.Event) -> list[str]:
        """Act on an event, and return the actions that it presses."""
        if self._closed:  # by a menu's choice
            return []
        self._quitting |= event.type == pygame.QUIT
        scene, pressed = self.scene, []
        menu = scene if isinstance(scene, Menu) and not self._stack.leaving else None
        for press in self._devices.handle(event):
            pressed += press.actions
            if scene is None or not self._steer(scene, press):
                for action in press.actions:
                    self._obey(action)
        if menu is not None and event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            menu._follow_mouse(event, self._audio)
        self._settle()
        if self._tools.paused or self._stack.leaving or not (self.scene and self.scene._players):
            self._devices.forget_taps()
        return pressed

    def _obey(self, action: str) -> None:
        if action == "quit":
            self.quit()
        elif action == "fullscreen":
            self.fullscreen = not self.fullscreen
        elif action == "step" and self.scene is not None and self._going():
            self._tools.paused = True
            self._tick(self.scene)
        else:
            self._tools.obey(action)

    def _steer(self, scene: Scene, press: Press) -> bool:
        """Move in a menu, or open or leave one. Return whether the press meant any of that."""
        menu = scene if isinstance(scene, Menu) else None
        opens = scene._menu is not None and "menu" in press.actions
        if not (opens or menu is not None or scene.world is None):
            return False
        if opens or press.in_menus == "choose" or not set(press.actions) & DIRECTIONS:
            self._devices.spend(press)
        back = None if menu is None else menu._on_back
        if self._stack.leaving:
            return opens or press.in_menus is not None
        if opens and scene._menu is not None:
            self._change([*(one for one in self._stack.scenes if one is not scene._menu), scene._menu], 0.0)
        elif (press.in_menus == "back" or "menu" in press.actions) and (back or len(self._stack.scenes) > 1):
            (back or self.pop)()
        elif menu is not None and press.in_menus == "choose":
            menu._choose(self._audio)
        elif menu is not None and press.in_menus in ("up", "down"):
            menu._select(menu.selected + (1 if press.in_menus == "down" else -1), self._audio)
        else:
            return False
        return True

    def _advance(self, seconds: float, deadline: float = math.inf) -> None:
        self._settle()
        scene, leaving = self.scene, self._stack.leaving
        self._stack.pass_time(seconds)
        self._audio._pass_time(seconds)
        if scene is None or leaving:
            self._ticks_shown += seconds * self._tick_rate()
            self._ticks_left -= seconds * self._tick_rate() if scene is None else 0
            return
        for _ in range(scene._pacer.ticks_due(seconds * self._tools.speed, scene._tick_rate)):
            if not self._going() or self._stack.changed or perf_counter() > deadline:
                break
            self._tick(scene)

    def _tick(self, scene: Scene) -> None:
        self._rewinding = self._devices.rewinding() and scene._past is not None
        self._audio._hush(self._rewinding)
        if self._rewinding:
            self._devices.forget_taps()
            undone = scene._go_back()
            self._ticks_left += undone
            self._ticks_shown += undone
            return
        with self._audio._listening(scene.world, scene.camera):
            scene._tick(self._devices)
        self._tools.count_tick()
        self._ticks_shown += 1
        self._ticks_left -= 1

    def _draw_whole_tick(self) -> None:
        self._present()
        if not self._closed and not (self.scene is not None and self.scene._closed):
            self._draw([], set(), whole_tick=True)
            self._present()
            self._previous = (
                perf_counter()
            )  # the first frame loads the art, which is no time to catch up with

    def _draw(self, events: list[pygame.Event], pressed: set[str], *, whole_tick: bool = False) -> Frame:
        if self._closed:  # by a handler or a menu's choice, in this very frame
            return Frame(pygame.Surface((1, 1)), Camera(), events)
        self._settle()
        surface, tools = self._canvas.surface, self._tools
        scene = None if self._stack.leaving else self.scene
        frame = self._unshown = Frame(surface, Camera() if self.scene is None else self.scene.camera, events)
        frame.pressed, frame._pointer = pressed, self._canvas.pointer
        start = perf_counter()
        if scene is None or scene.world is None:
            self._stack.draw_beneath(surface, tools.other_debug)
        else:
            scene._draw_world(surface, whole_tick=whole_tick or tools.paused, other_debug=tools.other_debug)
        if frame.camera._latest is None:  # so that `mouse` has an answer
            frame.camera._latest = View(0, 0, surface.width, surface.height, 1.0)
        tools.drawing_seconds = perf_counter() - start
        if isinstance(scene, Menu):
            scene._draw(surface)
        if scene is not None and scene._on_frame is not None and not scene._closed:
            scene._on_frame(frame)
        if not self._closed:
            if self._resolution is None:
                tools.draw(frame)
            self._stack.finish(surface, scene)
        return frame

    def _present(self) -> None:
        frame, self._unshown = self._unshown, None
        if frame is not None:
            self._quitting |= frame._quitting
            if self._film is not None and self._film.wants(int(self._ticks_shown)):
                self._film.take(frame.surface, int(self._ticks_shown))
            if self._resolution is not None:  # the tools' text needs more pixels than that
                self._canvas.enlarge()
                self._tools.draw(Frame(screen(), frame.camera, []))
            pygame.display.flip()
