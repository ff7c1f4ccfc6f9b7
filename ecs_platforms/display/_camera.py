"""Choosing what part of a world a surface shows."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from .._engine.drawing import Figure, View, snap
from ..components import _checks
from ..components.tilemap import TileMap

COLUMNS_IN_VIEW = 24
ROWS_IN_VIEW = 16
SMALLEST_FIT = 0.6  # of the usual zoom: a map that fits whole at this or more is shown whole
ZOOM_RANGE = (1 / 1024, 64.0)


@dataclass(slots=True)
class Camera:
    """Keeps the entity `target` in the middle, as far as the map's edges allow.

    With no target, or once it is gone, the camera stays on `center`, a world point that starts as
    the middle of the map. `zoom` is screen pixels for each world pixel; `None` suits it to the
    tile size and the surface.
    """

    target: int | None = None
    _: KW_ONLY
    zoom: float | None = None
    center: Sequence[float] | None = None
    _latest: View | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._check()

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        """Return the pixel at which the latest frame showed a world point."""
        return self._shown().to_screen(_checks.coordinate("x", x), _checks.coordinate("y", y))

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """Return the world point that the latest frame showed at a pixel."""
        view = self._shown()
        return (x + int(view.left)) / view.zoom, (y + int(view.top)) / view.zoom

    def _shown(self) -> View:
        if self._latest is None:
            raise RuntimeError("this camera has not drawn a frame yet")
        return self._latest

    def _check(self) -> None:
        if self.target is not None and not hasattr(self.target, "__index__"):
            raise TypeError(f"Camera.target must be an entity's id, got a {type(self.target).__name__}")
        least, most = ZOOM_RANGE
        if self.zoom is not None and not least <= _checks.number("Camera.zoom", self.zoom) <= most:
            raise ValueError(f"Camera.zoom must be from 1/1024 to 64, got {self.zoom!r}")
        if self.center is not None:
            for value in _checks.pair("Camera.center", self.center):
                _checks.coordinate("Camera.center", value)

    def _frame(self, tiles: TileMap | None, target: Figure | None, width: int, height: int) -> View:
        """Return the view on a surface of this size, given the located target."""
        self._check()
        if tiles is not None and not (tiles.columns and tiles.rows):
            tiles = None
        zoom = float(self.zoom or (1.0 if tiles is None else _suitable_zoom(tiles, width, height)))
        left = top = 0
        if target is not None and abs(target.x) + abs(target.y) <= 2 * _checks.LIMIT:
            half_x, half_y = (target.size.width / 2, target.size.height / 2) if target.size else (0.0, 0.0)
            self.center = (target.x + half_x, target.y + half_y)
            # Rounded in the same two parts as its sprite, which would otherwise shiver by a pixel.
            left = snap(target.x * zoom) + snap(half_x * zoom) - width // 2
            top = snap(target.y * zoom) + snap(half_y * zoom) - height // 2
        elif self.center is not None:
            left = snap(self.center[0] * zoom) - width // 2
            top = snap(self.center[1] * zoom) - height // 2
        if tiles is not None:
            x, y, across, down = (snap(value * zoom) for value in tiles.bounds)
            if self.center is None:
                left, top = x + (across - width) // 2, y + (down - height) // 2
            left = x + (across - width) // 2 if across < width else max(x, min(left, x + across - width))
            top = min(max(y, top), y + down - height)  # a low map stands on the bottom, under more sky
        self._latest = View(left, top, width, height, zoom)
        return self._latest


def _suitable_zoom(tiles: TileMap, width: int, height: int) -> float:
    """Whole when enlarging, to keep pixel art even; else such that a tile is whole pixels high."""
    usual = min(width / (COLUMNS_IN_VIEW * tiles.tile_width), height / (ROWS_IN_VIEW * tiles.tile_height))
    fit = min(width / tiles.bounds[2], height / tiles.bounds[3], 2 * usual)
    zoom = math.floor(fit) if fit >= 1 else math.floor(fit * tiles.tile_height) / tiles.tile_height
    if zoom < SMALLEST_FIT * usual:
        zoom = round(usual) if usual >= 1 else round(usual * tiles.tile_height) / tiles.tile_height
    return min(max(zoom, 1 / tiles.tile_height), ZOOM_RANGE[1])
