"""A level's art, as plain data: the level readers write it and the renderer reads it.

None of it is state: it is in no digest and no save.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Rgba = tuple[int, int, int, int]
Still = tuple[str, tuple[int, int, int, int] | None, int]  # an animation's path, area and milliseconds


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


@dataclass(frozen=True, slots=True, kw_only=True)
class TileLayer(Layer):
    columns: int
    rows: int
    origin: tuple[int, int]  # the (column, row) of the first cell
    tile_size: tuple[int, int]
    cells: Sequence[int]  # in row order: keys of `pictures`, or 0 for nothing
    pictures: Mapping[int, Picture]
    backward: tuple[bool, bool] = (False, False)  # whether it is drawn from the right, and from the bottom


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
    """Everything that is drawn besides sprites. With no layers, tiles are drawn as plain shapes."""

    folder: Path | None = None  # where relative image paths start, sprites' too
    background: Rgba | None = None
    _layers: list[Layer] = field(default_factory=list, repr=False)
