"""Playing a world in a window."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...world import World
from .._arguments import DEFAULT_SIZE, check_ending, check_world
from .._camera import Camera
from .._frame import Frame
from ..input.bindings import Keys, keys_by_player
from .scene import Scene
from .window import UNATTENDED, Window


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

    The keyboard and any gamepad fill the `Controls` of `player`, by default the first entity that
    has them; `keys` binds actions, as in `{"jump": ["z", "pad b"], "attack": "x"}`. `on_frame` is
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
    check_ending(ticks, screenshot)
    first, *others = keys_by_player(keys)
    keys = [{"fullscreen": [], **first}, *others]  # a program may have its own use for F11
    with Window(size=size, title=title, keys=keys) as window:
        window.show(scene)
        window.play(ticks=ticks, screenshot=screenshot)


@contextmanager
def unattended() -> Iterator[None]:
    """Have `run` go as fast as it can and draw only what it records, because nobody is watching."""
    token = UNATTENDED.set(True)
    try:
        yield
    finally:
        UNATTENDED.reset(token)
