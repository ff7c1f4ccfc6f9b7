"""Worlds and runs as a notebook shows them."""

import base64
import math
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._files import write_atomically
from ...components import _checks
from ...components.events import Event
from ...components.flocks import Flock
from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...world import World
from ...world._world import internals
from .._arguments import check_world, checked_size, choose_player
from .._camera import ZOOM_RANGE, Camera
from .overview import around
from .screenshots import ANIMATION_SIZE, save_animation, save_picture

MOST_CELLS = 1 << 20  # a larger map would take too long to paint whole
MARGIN = 32  # px around the entities of a world that has no edges
CLOSEST_WITHOUT_EDGES = 2.0  # a zoom that leaves them room to move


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
    if camera is None and player is None:
        camera = _camera_on_all(world, checked_size(size))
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
        camera = _camera_on_all(world, ANIMATION_SIZE)
        save_picture(world, path, size=ANIMATION_SIZE, debug=_shows_boxes(world, None), camera=camera)
        return path.read_bytes()


def _camera_on_all(world: World, size: tuple[int, int]) -> Camera | None:
    """Return a camera that shows the whole of a world, unless that has a player to follow."""
    if choose_player(world, None) is not None:
        return None
    tiles, area, closest = world.tiles, None, ZOOM_RANGE[1]
    if tiles is not None and tiles.columns * tiles.rows > MOST_CELLS:
        return None
    if tiles is not None and tiles.columns and tiles.rows:
        width, height = tiles.bounds[2:]
    elif wraps := [(0, 0, *flock.wrap) for _, (flock,) in world.query(Flock) if flock.wrap is not None]:
        area = _, _, width, height = around(wraps)
    else:
        x, y, width, height = around(_boxes_of(world))
        area = _, _, width, height = x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN
        closest = CLOSEST_WITHOUT_EDGES
    if area is not None and max(map(abs, area)) > _checks.LIMIT:
        return None
    fit = min(size[0] / width, size[1] / height, closest)
    zoom = max(int(fit) or fit, ZOOM_RANGE[0])
    return Camera(zoom=zoom, center=None if area is None else (area[0] + width / 2, area[1] + height / 2))


def _boxes_of(world: World) -> list[tuple[float, float, float, float]]:
    sizes = {entity: (size.width, size.height) for entity, (size,) in world.query(AABB)}
    return [
        (place.x, place.y, *sizes.get(entity, (0, 0)))
        for entity, (place,) in world.query(Position)
        if math.isfinite(place.x + place.y)
    ]


def _shows_boxes(world: World, debug: bool | None) -> bool:
    """A model often has no sprites, and would show nothing but its tiles."""
    return not world.query(Sprite) if debug is None else debug
