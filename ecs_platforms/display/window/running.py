"""Playing a world in a window."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar

from ...components import _checks
from ...world import World
from .._arguments import DEFAULT_SIZE, check_output, check_world, checked_player, checked_size
from .._camera import Camera
from .._frame import Frame
from ..input.devices import Devices, Keys
from ..pictures.gif import Film, is_gif
from ..pictures.screenshots import save_still
from .loop import Game
from .video import open_window, screen, video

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
    check_world(world)
    player = checked_player(world, player)
    size = checked_size(size)
    limit = math.inf if ticks is None else _checks.whole("ticks", ticks, 0)
    for name, function in (("on_frame", on_frame), ("step", step)):
        if function is not None and not callable(function):
            raise TypeError(f"{name} must be callable, got {function!r}")
    film = None
    if screenshot is not None:
        check_output(screenshot)
        if is_gif(screenshot):
            film = Film(world.tick_rate, math.inf if _unattended.get() else SECONDS_FILMED)
    with video(), closing(Devices(keys or {})) as devices:
        game = Game(
            world,
            devices,
            player=player,
            camera=camera,
            debug=debug,
            ticks=limit,
            step=step or world.step,
            on_frame=on_frame,
            rewind=rewind,
            film=film,
        )
        open_window(size, title)
        game.play(hurry=_unattended.get())
        if screenshot is not None and film is not None:
            film.save(screenshot)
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
