"""Pictures and animated GIFs of a world, as files or for a notebook. None of them needs a display."""

import base64
import io
import math
import os
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from .._files import write_atomically
from ..components import _checks
from ..components.events import Event
from ..components.flocks import Flock
from ..components.motion import AABB, Position
from ..components.sprites import Sprite
from ..world import World
from ..world._players import default_player
from ..world._world import internals
from ._arguments import DEFAULT_SIZE, check_output, check_world, checked_player, checked_size
from ._camera import ZOOM_RANGE, Box, Camera, bounding_box
from ._pygame import pygame
from ._renderer import RenderSystem

ANIMATION_SIZE = (640, 360)
FPS = 30  # browsers slow a GIF down whose frames last under 1/50 s
LONGEST_FRAME = 655_350  # ms: all that the format can say
MOST_CELLS = 1 << 20  # a larger map would take too long to paint whole
MARGIN = 32  # px around the entities of a world that has no edges
CLOSEST_WITHOUT_EDGES = 2.0  # a zoom that leaves them room to move

Painter = Callable[[], pygame.Surface]  # draws the world as it is now


@dataclass(frozen=True, slots=True)
class Movie:
    """A run as an animated GIF, with its events. A notebook plays it."""

    gif: bytes = field(repr=False)
    events: list[Event] = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.gif)

    def _repr_html_(self) -> str:
        encoded = base64.b64encode(self.gif).decode()
        return f'<img alt="A run of a world" src="data:image/gif;base64,{encoded}">'


def save_picture(
    world: World,
    path: str | os.PathLike[str],
    *,
    player: int | None = None,
    size: Sequence[int] = DEFAULT_SIZE,
    debug: bool = False,
    camera: Camera | None = None,
) -> None:
    """Write a PNG of what `run` would show now. It needs no display."""
    save_surface(_painter(world, player, size, debug, camera)(), path)


def save_animation(
    world: World,
    path: str | os.PathLike[str],
    *,
    ticks: int,
    player: int | None = None,
    size: Sequence[int] = ANIMATION_SIZE,
    debug: bool = False,
    camera: Camera | None = None,
) -> list[Event]:
    """Step the world, write those ticks as an animated GIF, and return their events. It needs no display."""
    check_output(path)
    movie = _film(world, ticks, _painter(world, player, size, debug, camera))
    movie.save(path)
    return movie.events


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
    return _film(world, ticks, _notebook_painter(world, player, size, debug, camera))


def save_replay(
    world: World, path: str | os.PathLike[str], player: int, ticks: int, step: Callable[[], object]
) -> None:
    """Write a GIF of a run that `step` plays, a tick for each call."""
    check_output(path)
    _film(world, ticks, _painter(world, player, ANIMATION_SIZE, False, None), step).save(path)


def png_of(world: World) -> bytes | None:
    """Return what a notebook shows for a world."""
    if internals(world).entities.closed:
        return None
    return _png(_notebook_painter(world, None, ANIMATION_SIZE, None, None)())


def _film(world: World, ticks: int, paint: Painter, step: Callable[[], object] | None = None) -> Movie:
    ticks, gif = _checks.whole("ticks", ticks, 0), GifRecorder(world.tick_rate)
    events: list[Event] = []
    step = step or (lambda: events.extend(world.step()))
    gif.add(paint())
    for _ in range(ticks):
        step()
        gif.ticks += 1
        if internals(world).entities.closed:
            break
        if gif.is_due():
            gif.add(paint())
    return Movie(gif.encode(), events)


def _painter(
    world: World, player: int | None, size: Sequence[int], debug: bool, camera: Camera | None
) -> Painter:
    check_world(world)
    surface, player = pygame.Surface(checked_size(size), 0, 32), checked_player(world, player)
    renderer = RenderSystem(world, camera=camera or Camera(player or default_player(world)), debug=debug)

    def paint() -> pygame.Surface:
        renderer.draw(surface)
        return surface

    return paint


def _notebook_painter(
    world: World, player: int | None, size: Sequence[int], debug: bool | None, camera: Camera | None
) -> Painter:
    """A model often has no player to follow, and no sprites, so it is shown whole, and by its boxes."""
    check_world(world)
    if camera is None and player is None and default_player(world) is None:
        camera = _camera_on_all(world, checked_size(size))
    return _painter(world, player, size, not world.query(Sprite) if debug is None else debug, camera)


def _camera_on_all(world: World, size: tuple[int, int]) -> Camera | None:
    """Return a camera that shows the whole of a world, unless that is too large."""
    tiles, area, closest = world.tiles, None, ZOOM_RANGE[1]
    if tiles is not None and tiles.columns * tiles.rows > MOST_CELLS:
        return None
    if tiles is not None and tiles.columns and tiles.rows:
        width, height = tiles.bounds[2:]
    elif wraps := [(0, 0, *flock.wrap) for _, (flock,) in world.query(Flock) if flock.wrap is not None]:
        area = _, _, width, height = bounding_box(wraps)
    else:
        x, y, width, height = bounding_box(_boxes_of(world))
        area = _, _, width, height = x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN
        closest = CLOSEST_WITHOUT_EDGES
    if area is not None and max(map(abs, area)) > _checks.LIMIT:
        return None
    fit = min(size[0] / width, size[1] / height, closest)
    zoom = max(int(fit) or fit, ZOOM_RANGE[0])
    return Camera(zoom=zoom, center=None if area is None else (area[0] + width / 2, area[1] + height / 2))


def _boxes_of(world: World) -> list[Box]:
    sizes = {entity: (size.width, size.height) for entity, (size,) in world.query(AABB)}
    return [
        (place.x, place.y, *sizes.get(entity, (0, 0)))
        for entity, (place,) in world.query(Position)
        if math.isfinite(place.x + place.y)
    ]


# Encoding


def is_gif(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".gif"


def save_surface(surface: pygame.Surface, path: str | os.PathLike[str]) -> None:
    if is_gif(path):
        gif = GifRecorder(tick_rate=1)
        gif.add(surface)
        write_atomically(path, gif.encode())
    else:
        write_atomically(path, _png(surface))


def _png(surface: pygame.Surface) -> bytes:
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, "png")
    return encoded.getvalue()


class GifRecorder:
    """Collects frames. With `seconds`, only the latest so many are kept."""

    def __init__(self, tick_rate: float, seconds: float = math.inf) -> None:
        self.ticks = 0.0  # since it began, which its user counts: a restore takes a world's own tick back
        self.frames: deque[tuple[int, bytes]] = deque()  # each one's first slot, and its pixels
        self._tick_rate = tick_rate
        self._most_slots = seconds * FPS
        self._size = (0, 0)
        self._end = 0  # the slot after the last that is filled

    def is_due(self) -> bool:
        return self._slot() >= self._end

    def add(self, surface: pygame.Surface) -> None:
        frames = self.frames
        if not frames:
            self._size = surface.size
        elif surface.size != self._size:  # the window was resized
            surface = pygame.transform.scale(surface, self._size)
        pixels = zlib.compress(pygame.image.tobytes(surface, "RGB"), 1)
        if not frames or pixels != frames[-1][1]:
            frames.append((self._slot(), pixels))
        self._end = self._slot() + 1
        while len(frames) > 1 and frames[1][0] <= self._end - self._most_slots:
            frames.popleft()

    def encode(self) -> bytes:
        from PIL import Image

        exact = Image.Quantize.MAXCOVERAGE  # this quantizer keeps pixel art's colors
        pictures = (
            Image.frombytes("RGB", self._size, zlib.decompress(pixels)).quantize(255, exact)
            for _, pixels in self.frames
        )
        # A GIF counts in 1/100 s. Rounding the times, not the lengths, keeps its pace true.
        slots = [int(max(slot, self._end - self._most_slots)) for slot, _ in self.frames]
        times = [10 * (slot * 100 // FPS) for slot in (*slots, self._end)]
        lengths = [min(end - start, LONGEST_FRAME) for start, end in pairwise(times)]
        encoded = io.BytesIO()
        duration = lengths if len(lengths) > 1 else lengths[0]
        next(pictures).save(encoded, "GIF", save_all=True, append_images=pictures, duration=duration, loop=0)
        return encoded.getvalue()

    def _slot(self) -> int:
        return int(int(self.ticks) * FPS / self._tick_rate)
