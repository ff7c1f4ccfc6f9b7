"""A level's art, as plain data: the level readers write it and the renderer reads it.

Only `CellPictures` is state. The rest is in no digest and no save.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from . import _checks
from ._types import FilePath
from .tile import Tile
from .tilemap import checked_tile_size, lines_of

Rgba = tuple[int, int, int, int]
Still = tuple[str, tuple[int, int, int, int] | None, int]  # an animation's path, area and milliseconds


def still_at(animation: Sequence[Still], milliseconds: int) -> int:
    """Return the index of the still that shows."""
    durations = [duration for _, _, duration in animation]
    if all(durations):  # as in Tiled, an animation stops at a frame with no duration
        milliseconds %= sum(durations)
    for index, duration in enumerate(durations):
        milliseconds -= duration
        if milliseconds < 0 or not duration:
            return index
    return 0


@dataclass(frozen=True, slots=True)
class Picture:
    """An image file, or part of one, with the size and the flips that it is drawn at."""

    path: str  # relative to `Scenery.folder`
    area: tuple[int, int, int, int] | None  # x, y, width, height in the file; None for all of it
    size: tuple[int, int]
    offset: tuple[float, float] = (0.0, 0.0)  # of its top-left, from that of its cell or place
    flip_diagonal: bool = False  # swaps x and y, before the other two
    flip_x: bool = False
    flip_y: bool = False
    color_key: Rgba | None = None  # the file's color that stands for transparency
    animation: tuple[Still, ...] = ()  # shown in a loop, in place of `path` and `area`
    fill: Rgba | None = None  # a plain color, in place of a file

    def as_data(self) -> tuple[Any, ...]:
        """Return its fields, which `Picture(*fields)` takes."""
        return astuple(self)


@dataclass(slots=True)
class CellPictures:
    """The cells whose pictures game code has changed. `Level.set_picture` keeps one in a world."""

    # By layer, column and row: a picture's fields, or None for no picture.
    cells: dict[tuple[str, int, int], tuple[Any, ...] | None] = field(default_factory=dict)

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        for key, fields in self.cells.items():
            is_cell = tuple(map(type, key)) == (str, int, int)
            if not (is_cell and (fields is None or _is_sound(Picture(*fields)))):
                raise ValueError(f"CellPictures.cells cannot hold {key!r:.60}: {fields!r:.200}")


def _is_sound(picture: Picture) -> bool:
    def are(values: Any, count: int, least: float, most: float) -> bool:
        return type(values) is tuple and len(values) == count and all(least <= one <= most for one in values)

    stills = (picture.path, picture.area, 0), *picture.animation
    return (
        all(type(path) is str and time >= 0 for path, _, time in stills)
        and all(area is None or are(area, 4, 0, 2**30) for _, area, _ in stills)
        and are(picture.size, 2, 1, 2**14)
        and are(picture.offset, 2, -(2**31), 2**31)
        and all(color is None or are(color, 4, 0, 255) for color in (picture.color_key, picture.fill))
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Layer:
    name: str
    z: float  # drawn before sprites of the same or a greater z
    offset: tuple[float, float] = (0.0, 0.0)
    opacity: float = 1.0
    parallax: tuple[float, float] = (1.0, 1.0)  # the share of the camera's scrolling that it follows
    # Layers line up when the view's center is here; if None, when its top-left is at (0, 0).
    parallax_origin: tuple[float, float] | None = None
    tint: Rgba = (255, 255, 255, 255)  # multiplies every pixel
    scale: float = 1.0  # of all that it holds, about (0, 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class TileLayer(Layer):
    columns: int
    rows: int
    origin: tuple[int, int]  # the (column, row) of the first cell
    tile_size: tuple[int, int]
    cells: Sequence[int]  # in row order: keys of `pictures`, or 0 for nothing
    pictures: Mapping[int, Picture]
    backward: tuple[bool, bool] = (False, False)  # whether it is drawn from the right, and from the bottom
    follows_edits: bool = False  # its cells show what is in the map now


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SheetLayer(Layer):
    """What `Scenery.add_tiles` was given. It becomes a `TileLayer` once the map and the sheet are known."""

    path: str
    pictures: Mapping[str | Tile, tuple[int, ...]]
    lines: Sequence[str]
    tile_size: tuple[int, int] | None
    fps: float


@dataclass(frozen=True, slots=True)
class Decal:
    """A picture at a fixed place."""

    picture: Picture
    x: float
    y: float
    angle: float = 0.0  # degrees clockwise about (x, y)


@dataclass(frozen=True, slots=True, kw_only=True)
class DecalLayer(Layer):
    decals: Sequence[Decal]  # in drawing order
    repeat: tuple[bool, bool] = (False, False)  # whether each decal is tiled without end, across and down


@dataclass(slots=True)
class Scenery:
    """`world.scenery`: all that is drawn besides sprites. Tiles that have no art are plain shapes."""

    folder: Path | None = None  # where relative image paths start, sprites' too
    background: Rgba | None = None
    show_shapes: bool = field(default=True, kw_only=True)  # whether those are drawn
    _layers: list[Layer] = field(default_factory=list, repr=False)
    # The cells that have no art, with the fields of their tiles that are drawn as plain shapes.
    _bare: Mapping[tuple[int, int], frozenset[str]] = field(default_factory=dict, repr=False)
    _blanks: Mapping[str, TileLayer] = field(default_factory=dict, repr=False)  # for `CellPictures`

    def add_tiles(
        self,
        sheet: FilePath,
        pictures: Mapping[Any, int | Sequence[int]],
        text: str = "",
        *,
        tile_size: int | Sequence[int] | None = None,
        z: float = 0.0,
        fps: float = 4.0,
    ) -> None:
        """Add a layer of pictures from a sheet, whose tiles are numbered from 0 in row order.

        `pictures` gives a number, or a list to play in turn, to each `Tile` or to each character of `text`.
        `tile_size` is that in the sheet, and by default the map's.
        """
        if not isinstance(sheet, str | os.PathLike):
            raise TypeError(f"sheet must be the path of an image file, got a {type(sheet).__name__}")
        _checks.instance("pictures", pictures, Mapping)
        numbers = {}
        for what, given in pictures.items():
            if not (isinstance(what, Tile) or (isinstance(what, str) and len(what) == 1 and text)):
                raise TypeError(
                    f"pictures go to a Tile, or to a character of the text that you give; got {what!r}"
                )
            frames: Any = (list(given) or [given]) if isinstance(given, Iterable) else [given]
            numbers[what] = tuple(_checks.whole(f"the picture of {what!r}", one, 0) for one in frames)
        size = None if tile_size is None else checked_tile_size(tile_size)
        z, fps, lines = _checks.finite("z", z), _checks.positive("fps", fps), lines_of(text)
        layer = SheetLayer(
            name="",
            z=z,
            path=os.fspath(sheet),
            pictures=numbers,
            lines=lines,
            tile_size=size,
            fps=fps,
        )
        self._layers.append(layer)
