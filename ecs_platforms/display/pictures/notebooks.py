"""Worlds and runs as a notebook shows them."""

import base64
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._files import write_atomically
from ...components.events import Event
from ...components.sprites import Sprite
from ...world import World
from ...world._world import internals
from .._arguments import check_world
from .._camera import Camera
from .screenshots import ANIMATION_SIZE, save_animation, save_picture


@dataclass(frozen=True, slots=True)
class Movie:
    """A run as an animated GIF, with its events. A notebook plays it."""

    gif: bytes = field(repr=False)
    events: list[Event] = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.gif)

    def _repr_html_(self) -> str:
        return (
            f'<img alt="A run of a world" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'
        )


def animate(
    world: World,
    ticks: int,
    *,
    player: int | None = None,
    size: Sequence[int] = ANIMATION_SIZE,
    debug: bool | None = None,
    camera: Camera | None = None,
) -> Movie:
    """Step the world, and return those ticks as a `Movie`. It needs no display."""
    check_world(world)
    options: Any = {"player": player, "size": size, "camera": camera}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.gif")
        events = save_animation(world, path, ticks=ticks, debug=_shows_boxes(world, debug), **options)
        return Movie(path.read_bytes(), events)


def png_of(world: World) -> bytes | None:
    if internals(world).entities.closed:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "world.png")
        save_picture(world, path, size=ANIMATION_SIZE, debug=_shows_boxes(world, None))
        return path.read_bytes()


def _shows_boxes(world: World, debug: bool | None) -> bool:
    """A model often has no sprites, and would show nothing but its tiles."""
    return not world.query(Sprite) if debug is None else debug
