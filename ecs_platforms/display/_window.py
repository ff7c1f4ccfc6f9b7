"""The window and its loop. A frame takes in the input, runs the ticks that are due, and draws."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from time import perf_counter
from typing import Literal, Self, Unpack

from .._engine.drawing.art import View
from .._files import write_atomically
from ..components import _checks
from ..world import World
from ._arguments import DEFAULT_SIZE, check_output, check_world, checked_size
from ._audio import Audio
from ._bindings import DIRECTIONS, Keys
from ._camera import Camera
from ._debug import DebugTools
from ._devices import Devices, KeyPress
from ._frame import Frame
from ._menu import Menu
from ._pictures import GifRecorder, is_gif, save_surface
from ._pygame import DisplayError, pygame
from ._scene import TICK_RATE_WITHOUT_A_WORLD, Scene, SceneOptions, scene_of
from ._screen import MOUSE_EVENTS, Screen, is_seen, video, window_surface
from ._stack import SceneStack

FRAME_RATE_MARGIN = 1.25  # over the screen's rate, so that the limit acts only where vsync does not wait
MAX_FRAME = 0.25  # s: the rest of a longer frame is dropped, or catching up would make the next longer
SECONDS_RECORDED = 20  # a window may stay open for hours

UNATTENDED = ContextVar("unattended", default=False)


class Window:
    """One window for many worlds. It keeps its size, the keys that are held, the gamepads and the music.

    With a `resolution`, everything is drawn at that size, and enlarged by a whole number or, if `scaling` is
    "fit", by any. `keys` binds actions, in one mapping or in a list with one for each player. Use it in a
    `with` block, or `close` it.
    """

    def __init__(
        self,
        *,
        size: Sequence[int] = DEFAULT_SIZE,
        title: str = "ecs_platforms",
        resolution: Sequence[int] | None = None,
        scaling: Literal["whole", "fit"] = "whole",
        fullscreen: bool = False,
        keys: Keys | Sequence[Keys] | None = None,
    ) -> None:
        size = checked_size(size)
        _checks.one_of("scaling", scaling, ("whole", "fit"))
        resolution = None if resolution is None else checked_size(resolution, "resolution")
        self._stack = SceneStack(default_zoom=None if resolution is None else 1)
        self._tools = DebugTools()
        self._limiter = pygame.time.Clock()
        self._closed = self._quitting = self._drawn = False
        self._last_frame: float | None = None  # when it began, unless a change of scene came since
        self._ticks_left = math.inf  # of `play`
        self._gif: GifRecorder | None = None
        with ExitStack() as cleanup:
            cleanup.enter_context(video())
            self._devices = cleanup.enter_context(closing(Devices(keys)))
            self._screen = Screen(size, title, resolution, scaling == "whole")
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
        self._closed, self._drawn = True, False
        self._tools.watch(None)
        self._stack.clear()
        self._cleanup.close()

    def quit(self) -> None:
        """Make `running` false, as Esc and the window's close button do."""
        self._quitting = True

    @property
    def running(self) -> bool:
        """False once someone has asked to quit, or has closed the world that is shown. Set it to go on."""
        return not (self._quitting or self._ended())

    @running.setter
    def running(self, value: bool) -> None:
        self._quitting = not value

    @property
    def audio(self) -> Audio:
        return self._audio

    @property
    def size(self) -> tuple[int, int]:
        """The window's size now, in the screen's pixels."""
        self._check_open()
        return window_surface().size

    @property
    def fullscreen(self) -> bool:
        return self._screen.fullscreen

    @fullscreen.setter
    def fullscreen(self, value: bool) -> None:
        self._check_open()
        self._screen.set_fullscreen(bool(value))

    def rebind(self, keys: Keys | Sequence[Keys] | None) -> None:
        """Replace the `keys` that the window was given."""
        self._check_open()
        self._devices.rebind(keys)

    def _check_open(self) -> None:
        if self._closed:
            raise DisplayError("this window is closed")
        window_surface()  # or pygame has closed it

    def _ended(self) -> bool:
        return self._closed or (self.scene is not None and self.scene._closed)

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
        self._check_open()
        scene = scene_of(world, player, options)
        self._stack.change([scene], fade)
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
        self._check_open()
        scene = scene_of(world, player, options)
        if scene in self._stack.scenes:
            raise ValueError("this scene is in the window already")
        self._stack.change([*self._stack.scenes, scene], fade)
        return scene

    def pop(self, *, fade: float = 0.0) -> None:
        """Go back to the scene beneath. If there is none, quit."""
        if len(self._stack.scenes) > 1:
            self._check_open()
            self._stack.change(self._stack.scenes[:-1], fade)
        else:
            self.quit()

    def prepare(
        self, world: World | Scene, *, player: int | None = None, **options: Unpack[SceneOptions]
    ) -> Scene:
        """Paint a world's art now, and return a scene whose first frame takes no longer than any other."""
        self._check_open()
        scene = scene_of(world, player, options)
        self._stack.adopt(scene)
        scene._draw_world(self._screen.canvas.copy(), whole_tick=True)
        return scene

    def _enter_scene(self) -> None:
        """Finish a change of scene, if a handler, a menu or the program has made one."""
        if self._stack.changed and self.scene is not None:
            self._stack.finish_change(self._screen.canvas)
            self._devices.share_among(max(1, len(self.scene._players)))
            self._tools.watch(self.scene.world)
            self._last_frame = None  # the time spent on loading is not caught up with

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
        self._enter_scene()
        events = [self._screen.translated(event) for event in pygame.event.get()]
        presses = [(self.scene, self._handle(event)) for event in events]
        now = perf_counter()
        passed, self._last_frame = 0.0 if self._last_frame is None else now - self._last_frame, now
        if seconds is None:  # a world too slow for real time runs slowly, and the window still answers
            self._update(min(passed, MAX_FRAME), deadline=now + MAX_FRAME)
        else:
            self._update(seconds)
        # The key that opened a scene must not count in it, or it would close it again.
        pressed = {action for scene, actions in presses if scene is self.scene for action in actions}
        return self._draw(events, pressed)

    def play(self, *, ticks: int | None = None, screenshot: str | os.PathLike[str] | None = None) -> None:
        """Call `frame` for as long as the window is `running`, or for `ticks` more ticks.

        `screenshot` gets the last frame or, if it ends in .gif, the last 20 seconds.
        """
        self._check_open()
        limit = math.inf if ticks is None else _checks.whole("ticks", ticks, 0)
        hurry, gif = UNATTENDED.get(), None
        if screenshot is not None:
            check_output(screenshot)
            if is_gif(screenshot):
                gif = GifRecorder(self._tick_rate(), math.inf if hurry else SECONDS_RECORDED)
        self._ticks_left, self._gif = limit, gif
        try:
            self._show_whole_tick()
            while self._may_tick():
                if hurry:
                    self._update(1 / self._tick_rate())
                    if gif is not None and gif.is_due():
                        self._show_whole_tick()
                else:
                    self.frame()
            self._show_whole_tick()
        finally:
            self._ticks_left, self._gif = math.inf, None
        if screenshot is not None and gif is not None and gif.frames:
            write_atomically(screenshot, gif.encode())
        elif screenshot is not None and not self._closed:
            save_surface(self._screen.canvas, screenshot)

    def _handle(self, event: pygame.Event) -> list[str]:
        """Act on an event, and return the actions that it presses."""
        if self._closed:  # by a menu's choice
            return []
        self._quitting |= event.type == pygame.QUIT
        scene, pressed = self.scene, []
        by_mouse = event.type in (*MOUSE_EVENTS, pygame.MOUSEWHEEL)
        clicked = by_mouse and scene is not None and scene._point_at_choice(event, self._devices)
        for press in [] if clicked else self._devices.handle(event):
            pressed += press.actions
            if scene is None or not self._navigate(scene, press):
                for action in press.actions:
                    self._command(action)
        if isinstance(scene, Menu) and scene is self.scene and not self._stack.fading_out:
            scene._follow_mouse(event, self._audio)
        self._enter_scene()
        if self._tools.paused or self._stack.fading_out or not (self.scene and self.scene._players):
            self._devices.forget_taps()
        return pressed

    def _navigate(self, scene: Scene, press: KeyPress) -> bool:
        """Move in a menu, or open or leave one. Return whether the press meant any of that."""
        menu = scene if isinstance(scene, Menu) else None
        opened = scene._menu if "menu" in press.actions else None
        if opened is None and menu is None and scene.world is not None:
            return press.in_menus == "choose" and not press.actions and scene._confirm(self._devices)
        # Only a direction that is held in a menu counts in the game afterward.
        if opened is not None or press.in_menus == "choose" or set(press.actions).isdisjoint(DIRECTIONS):
            self._devices.consume(press)
        if self._stack.fading_out:
            return opened is not None or press.in_menus is not None
        goes_back = press.in_menus == "back" or "menu" in press.actions
        if opened is not None:
            self._stack.change([*(one for one in self._stack.scenes if one is not opened), opened])
        elif goes_back and menu is not None and menu._on_back is not None:
            menu._on_back()
        elif goes_back and len(self._stack.scenes) > 1:
            self.pop()
        else:
            return menu is not None and menu._follow_key(press.in_menus, self._audio)
        return True

    def _command(self, action: str) -> None:
        if action == "quit":
            self.quit()
        elif action == "fullscreen":
            self._screen.set_fullscreen(not self.fullscreen)
        elif action == "step" and self.scene is not None and self._may_tick():
            self._tools.paused = True
            self._tick(self.scene)
        else:
            self._tools.toggle(action)

    def _update(self, seconds: float, deadline: float = math.inf) -> None:
        self._enter_scene()
        scene, fading_out = self.scene, self._stack.fading_out
        self._stack.update(seconds)
        self._audio._update(seconds)
        if scene is None or fading_out:
            ticks = seconds * self._tick_rate()
            self._count(played=ticks if scene is None else 0, shown=ticks)
            return
        for _ in range(scene._ticks_due(seconds * self._tools.speed)):
            if not self._may_tick() or self._stack.changed or perf_counter() > deadline:
                break
            self._tick(scene)

    def _tick(self, scene: Scene) -> None:
        rewinding = self._devices.rewinding() and scene._rewinds
        self._audio._mute(rewinding)
        if rewinding:
            self._devices.forget_taps()
            if scene._undo_tick():
                self._count(played=-1, shown=1)
            return
        with self._audio._listening(scene.world, scene.camera):
            scene._tick(self._devices)
        self._tools.count_tick()
        self._count(played=1, shown=1)

    def _may_tick(self) -> bool:
        return self._ticks_left > 0 and self.running

    def _tick_rate(self) -> float:
        return TICK_RATE_WITHOUT_A_WORLD if self.scene is None else self.scene._tick_rate

    def _count(self, played: float, shown: float) -> None:
        self._ticks_left -= played
        if self._gif is not None:
            self._gif.ticks += shown

    def _draw(self, events: list[pygame.Event], pressed: set[str], *, whole_tick: bool = False) -> Frame:
        self._enter_scene()
        # A handler or a menu's choice may have closed the window in this very frame.
        canvas = pygame.Surface((1, 1)) if self._closed else self._screen.canvas
        frame = Frame(canvas, Camera() if self.scene is None else self.scene.camera, events)
        frame.pressed, frame._quit = pressed, self.quit
        frame._pointer = (0, 0) if self._closed else self._screen.pointer()
        if frame.camera._view is None:  # so that `mouse` has an answer without a world
            frame.camera._view = View(0, 0, canvas.width, canvas.height, 1.0)
        if self._closed:
            return frame
        scene, tools, start = None if self._stack.fading_out else self.scene, self._tools, perf_counter()
        if scene is None or scene.world is None:
            self._stack.draw_backdrop(canvas, tools.flip_debug)
        else:
            scene._draw_world(canvas, whole_tick=whole_tick or tools.paused, flip_debug=tools.flip_debug)
        drawn, own, self._drawn = perf_counter(), 0.0 if scene is None else scene._own_seconds, True
        if scene is not None:
            scene._draw_over(frame)
        tools.drawing_seconds, tools.own_seconds = drawn - start - own, own + perf_counter() - drawn
        if not self._closed:
            if not self._screen.is_scaled:
                tools.draw(canvas)
            self._stack.finish_frame(canvas, scene)
        return frame

    def _present(self) -> None:
        """Show the frame that was drawn last. Until now, the program could add to it."""
        if self._drawn:
            self._drawn = False
            if self._gif is not None and self._gif.is_due():
                self._gif.add(self._screen.canvas)
            if self._screen.is_scaled:  # the tools' text needs more pixels than the canvas has
                self._screen.scale_canvas()
                self._tools.draw(window_surface())
            pygame.display.flip()

    def _show_whole_tick(self) -> None:
        self._present()
        if not self._ended():
            self._draw([], set(), whole_tick=True)
            self._present()
            self._last_frame = perf_counter()  # the first frame loads the art, which is no time to catch up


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
    players: Sequence[int] | None = None,
    keys: Keys | Sequence[Keys] | None = None,
    on_frame: Callable[[Frame], object] | None = None,
    rewind: bool = False,
    step: Callable[[], object] | None = None,
) -> None:
    """Play `world` in real time, until Esc, the window's closing, or `ticks` more ticks.

    The keyboard and any gamepad fill the `Controls` of `player`, by default the first entity that has them
    and no `Walk`; `keys` binds actions, as in `{"jump": ["z", "pad b"], "attack": "x"}`. `on_frame` is
    called once a frame. `screenshot` gets the last frame or, if it ends in .gif, the last 20 seconds.
    With `rewind`, Backspace goes back in time. `step` is called in place of `world.step`.
    """
    check_world(world)
    scene = Scene(
        world,
        player=player,
        players=players,
        camera=camera,
        debug=debug,
        step=step,
        on_frame=on_frame,
        rewind=rewind,
    )
    with Window(size=size, title=title, keys=keys) as window:
        window.show(scene)
        window.play(ticks=ticks, screenshot=screenshot)


@contextmanager
def unattended() -> Iterator[None]:
    """Have `play` go as fast as it can and draw only what it records, because nobody is watching."""
    token = UNATTENDED.set(True)
    try:
        yield
    finally:
        UNATTENDED.reset(token)
