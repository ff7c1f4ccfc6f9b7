"""Choosing what part of a world a surface shows."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from .._engine.sprites.drawables import Drawable
from .._engine.sprites.view import View, snap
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
    tile size and the surface. The target roams a `dead_zone` of (width, height) before the view
    follows, and `bounds`, as (x, y, width, height), stand in for the map's edges.
    """

    target: int | None = None
    _: KW_ONLY
    zoom: float | None = None
    center: Sequence[float] | None = None
    dead_zone: Sequence[float] = (0.0, 0.0)
    bounds: Sequence[float] | None = None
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
        _checks.not_a_flag("Camera.target", self.target)
        least, most = ZOOM_RANGE
        if self.zoom is not None and not least <= _checks.number("Camera.zoom", self.zoom) <= most:
            raise ValueError(f"Camera.zoom must be from 1/1024 to 64, got {self.zoom!r}")
        if self.center is not None:
            for value in _checks.pair("Camera.center", self.center):
                _checks.coordinate("Camera.center", value)
        for value in _checks.pair("Camera.dead_zone", self.dead_zone):
            _checks.not_negative("Camera.dead_zone", value)
        if self.bounds is not None:
            if not hasattr(self.bounds, "__len__") or len(self.bounds) != 4:
                raise ValueError(f"Camera.bounds must be (x, y, width, height), got {self.bounds!r}")
            if min([_checks.coordinate("Camera.bounds", value) for value in self.bounds][2:]) <= 0:
                raise ValueError(f"Camera.bounds must have a positive width and height, got {self.bounds!r}")

    def _frame(
        self,
        tiles: TileMap | None,
        target: Drawable | None,
        size: tuple[int, int],
        reach: tuple[float, float],
        top_down: bool,
    ) -> View:
        """Return the view on a surface of this size. The map's art may `reach` above and below it."""
        self._check()
        width, height = size
        if tiles is not None and not (tiles.columns and tiles.rows):
            tiles = None
        zoom = float(self.zoom or (1.0 if tiles is None else _suitable_zoom(tiles, width, height)))
        left = top = 0
        if target is not None and abs(target.x) + abs(target.y) <= 2 * _checks.LIMIT:
            box = (target.size.width, target.size.height) if target.size else (0.0, 0.0)
            left, center_x = self._follow(0, target.x, box[0], zoom)
            top, center_y = self._follow(1, target.y, box[1], zoom)
            self.center = (center_x, center_y)
            left, top = left - width // 2, top - height // 2
        elif self.center is not None:
            left = snap(self.center[0] * zoom) - width // 2
            top = snap(self.center[1] * zoom) - height // 2
        bounds = self.bounds
        if bounds is None and tiles is not None:
            x, y, across, down = tiles.bounds
            bounds = (x, y - reach[0], across, down + sum(reach))
        if bounds is not None:
            x, y, across, down = (snap(value * zoom) for value in bounds)
            if self.center is None:
                left, top = x + (across - width) // 2, y + (down - height) // 2
            left = _kept_within(left, width, x, across)
            # Seen from the side, a low map stands on the bottom, under more sky.
            top = _kept_within(top, height, y, down) if top_down else min(max(y, top), y + down - height)
        self._latest = View(left, top, width, height, zoom)
        return self._latest

    def _follow(self, axis: int, start: float, side: float, zoom: float) -> tuple[int, float]:
        """Return the view's middle on one axis, in zoomed pixels and in the world's."""
        # Rounded in the same two parts as its sprite, which would otherwise shiver by a pixel.
        aim = snap(start * zoom) + snap(side / 2 * zoom)
        slack = int(self.dead_zone[axis] * zoom / 2)
        if self.center is None or not slack:
            return aim, start + side / 2
        middle = max(aim - slack, min(int(snap(self.center[axis] * zoom)), aim + slack))
        return middle, float(middle) / zoom


def _kept_within(start: int, length: int, first: int, room: int) -> int:
    """Return where a view starts on one axis: inside the room, or around it if that is smaller."""
    return first + (room - length) // 2 if room < length else max(first, min(start, first + room - length))


def _suitable_zoom(tiles: TileMap, width: int, height: int) -> float:
    """Whole when enlarging, to keep pixel art even; else such that a tile is whole pixels high."""
    usual = min(width / (COLUMNS_IN_VIEW * tiles.tile_width), height / (ROWS_IN_VIEW * tiles.tile_height))
    fit = min(width / tiles.bounds[2], height / tiles.bounds[3], 2 * usual)
    zoom = math.floor(fit) if fit >= 1 else math.floor(fit * tiles.tile_height) / tiles.tile_height
    if zoom < SMALLEST_FIT * usual:
        zoom = round(usual) if usual >= 1 else round(usual * tiles.tile_height) / tiles.tile_height
    return min(max(zoom, 1 / tiles.tile_height), ZOOM_RANGE[1])
