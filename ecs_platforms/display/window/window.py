"""The window, as a program sees it."""

import math
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from contextvars import ContextVar
from typing import Self, Unpack

from ...components import _checks
from ...world import World
from .._arguments import DEFAULT_SIZE, check_ending, checked_size
from .._frame import Frame
from .._pygame import DisplayError, pygame
from ..input.bindings import Keys
from ..input.devices import Devices
from ..pictures.gif import Film, is_gif
from ..pictures.screenshots import save_still
from ..sound.audio import Audio
from .canvas import Canvas
from .commands import handle
from .loop import Loop
from .scene import Scene, SceneOptions, scene_of
from .stack import Stack
from .video import is_seen, open_window, screen, video

SECONDS_FILMED = 20  # a window may stay open for hours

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
        resolution = None if resolution is None else checked_size(resolution, "resolution")
        self._stack = Stack(usual_zoom=None if resolution is None else 1)
        with ExitStack() as cleanup:
            cleanup.enter_context(video())
            devices = cleanup.enter_context(closing(Devices(keys)))
            open_window(size, title)
            audio = Audio(audible=is_seen() and not UNATTENDED.get())
            cleanup.callback(audio._close)
            self._loop = cleanup.enter_context(closing(Loop(self._stack, Canvas(resolution), devices, audio)))
            self.fullscreen = fullscreen
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the window now. Doing it twice is harmless."""
        self._cleanup.close()

    def quit(self) -> None:
        """Make `running` false, as Esc and the window's close button do."""
        self._loop.quitting = True

    @property
    def running(self) -> bool:
        """False once someone has asked to quit, or has closed the world that is shown. Set it to go on."""
        return self._loop.running

    @running.setter
    def running(self, value: bool) -> None:
        self._loop.running = value

    @property
    def audio(self) -> Audio:
        return self._loop.audio

    @property
    def size(self) -> tuple[int, int]:
        """The window's size now, in the screen's pixels."""
        self._check_open()
        return screen().size

    @property
    def fullscreen(self) -> bool:
        return self._loop.canvas.fullscreen

    @fullscreen.setter
    def fullscreen(self, value: bool) -> None:
        self._check_open()
        self._loop.canvas.set_fullscreen(bool(value))

    def rebind(self, keys: Keys | Sequence[Keys] | None) -> None:
        """Replace the `keys` that the window was given."""
        self._check_open()
        self._loop.devices.rebind(keys)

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
        self._stack.take_in(scene)
        scene._draw_world(self._loop.canvas.surface.copy(), whole_tick=True, other_debug=False)
        return scene

    def _change(self, scenes: list[Scene], fade: float) -> None:
        self._check_open()
        self._stack.change(scenes, _checks.not_negative("fade", fade))

    # Frames

    def frame(self, *, wait: bool = True, seconds: float | None = None) -> Frame:
        """Show the previous frame, take in the input, run the ticks that are due, draw, and return the frame.

        It sleeps to keep to the screen's rate, unless `wait` is false. With `seconds`, just that much time
        passes, whatever the clock says, and it does not sleep.
        """
        self._check_open()
        seconds = None if seconds is None else _checks.not_negative("seconds", seconds)
        loop = self._loop
        loop.present()
        if wait and seconds is None:
            loop.wait()
        loop.settle()
        events = [loop.canvas.translated(event) for event in pygame.event.get()]
        presses = [(self.scene, handle(loop, event)) for event in events]
        loop.pass_time(seconds)
        # The key that opened a scene must not count in it, or it would close it again.
        return loop.draw(
            events, {one for scene, actions in presses if scene is self.scene for one in actions}
        )

    def play(self, *, ticks: int | None = None, screenshot: str | os.PathLike[str] | None = None) -> None:
        """Call `frame` for as long as the window is `running`, or for `ticks` more ticks.

        `screenshot` gets the last frame or, if it ends in .gif, the last 20 seconds.
        """
        self._check_open()
        limit, loop = check_ending(ticks, screenshot), self._loop
        hurry, film = UNATTENDED.get(), None
        if screenshot is not None and is_gif(screenshot):
            film = Film(loop.tick_rate, math.inf if hurry else SECONDS_FILMED)
        with loop.playing(limit, film):
            while loop.going:
                if hurry:
                    loop.hurry()
                else:
                    self.frame()
        if screenshot is not None and film:
            film.save(screenshot)
        elif screenshot is not None and not loop.closed:
            save_still(loop.canvas.surface, screenshot)

    def _check_open(self) -> None:
        if self._loop.closed:
            raise DisplayError("this window is closed")
        screen()  # or pygame has closed it
