"""Ready observations, which the compiled engine fills in."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from .._engine.observing.body import BodyEye
from .._engine.observing.grid import TILE_CHANNELS, GridEye
from .._engine.observing.picture import PictureEye
from .._engine.observing.rays import FIXED_CHANNELS, RayEye
from .._engine.observing.sights import Eye, Viewer
from ..components import _checks
from ..components.motion import Position
from ..components.rules import check_area
from ..components.sprites import plain_color
from ..world import World
from ..world._entities import classes
from ..world._world import internals

MAX_NUMBERS = 1 << 24  # in one observation
MAX_RAY_LENGTH = 65536.0  # px


class Observer:
    """Holds only its settings, so that it can be shared, copied and sent to another process."""

    space: Box
    _buffer_type: type = np.float64
    _needs_player = True

    def __call__(self, world: World, entity: int | None = None) -> Any:
        """Return what an entity observes now."""
        if self._needs_player:
            if entity is None:
                raise TypeError(f"a {type(self).__name__} needs the entity that observes")
            world.get(entity, Position)
        internals(world).entities.sync()
        buffer = self._eye().look([Viewer(internals(world).simulation, int(entity or 0))])
        return np.frombuffer(buffer, self._buffer_type).astype(self.space.dtype).reshape(self.space.shape)

    def _eye(self) -> Eye:
        raise NotImplementedError

    def _set_space(self, low: int, high: int, shape: tuple[int, ...], dtype: Any = np.float32) -> None:
        if math.prod(shape) > MAX_NUMBERS:
            raise ValueError(f"an observation holds at most {MAX_NUMBERS:,} numbers, got the shape {shape}")
        self.space = Box(low, high, shape, dtype)


class BodyObserver(Observer):
    """Eight numbers: its place in the map, its velocity, and its contacts left, right, above and below."""

    def __init__(self) -> None:
        self._set_space(-1, 1, (8,))

    def _eye(self) -> Eye:
        return BodyEye()


class GridObserver(Observer):
    """The cells round it, as (channel, row, column): 1 where something is, and else 0.

    The channels are solids, one-way floors, ladders and hazards, and then the other entities that have
    each of `components`.
    """

    _buffer_type = np.uint8

    def __init__(self, columns: int = 9, rows: int = 9, *, components: type | Iterable[type] = ()) -> None:
        self._columns, self._rows = _checks.whole("columns", columns, 1), _checks.whole("rows", rows, 1)
        self._kinds = classes("components", components)
        self._set_space(0, 1, (TILE_CHANNELS + len(self._kinds), self._rows, self._columns))

    def _eye(self) -> Eye:
        return GridEye(self._columns, self._rows, list(self._kinds))


class RayObserver(Observer):
    """A fan of rays, as (channel, ray): the share of `length` at which each meets something, or else 1.

    The channels are solids and hazards, and then the other entities that have each of `components`.
    Solids hide what is behind them. The rays spread over `arc` degrees about `direction`, where 0 is
    right and 90 is down.
    """

    def __init__(
        self,
        count: int = 16,
        *,
        length: float = 128.0,
        arc: float = 360.0,
        direction: float = 0.0,
        components: type | Iterable[type] = (),
    ) -> None:
        count, self._length = _checks.whole("count", count, 1), _checks.positive("length", length)
        arc, direction = _checks.not_negative("arc", arc), _checks.finite("direction", direction) % 360
        if arc > 360 or self._length > MAX_RAY_LENGTH:
            raise ValueError(
                f"arc must be at most 360 and length {MAX_RAY_LENGTH:.0f}, got {arc} and {length}"
            )
        self._kinds = classes("components", components)
        self._set_space(0, 1, (FIXED_CHANNELS + len(self._kinds), count))
        if arc == 360 or count == 1:
            self._degrees = [direction + 360 * index / count for index in range(count)]
        else:
            self._degrees = [direction - arc / 2 + arc * index / (count - 1) for index in range(count)]

    def _eye(self) -> Eye:
        return RayEye(self._degrees, self._length, list(self._kinds))


class PictureObserver(Observer):
    """A picture of `size` (width, height) in flat colors, as bytes (row, column, color) or, in `gray`, two.

    It shows `view`, a (width, height) of the world round the entity, or else the fixed `area`, an
    (x, y, width, height). `colors` gives the entities that have some class a color.
    """

    _buffer_type = np.uint8

    def __init__(
        self,
        size: Sequence[int] = (84, 84),
        *,
        view: Sequence[float] | None = None,
        area: Sequence[float] | None = None,
        gray: bool = False,
        colors: Mapping[type, Any] | None = None,
    ) -> None:
        if view is not None and area is not None:
            raise ValueError("give either view or area, not both")
        width, height = (_checks.whole("size", side, 1) for side in _checks.pair("size", size))
        self._needs_player, self._area = area is None, (0.0, 0.0, 0.0, 0.0)
        if view is not None:
            across, down = (_checks.length("view", side) for side in _checks.pair("view", view))
            self._area = (0.0, 0.0, across, down)
        elif area is not None:
            self._area = check_area("area", area)
        if not isinstance(colors, Mapping | None):
            raise TypeError(f"colors must map classes to colors, as in {{Enemy: 'red'}}, got {colors!r}")
        colors = colors or {}
        self._colors = [
            (kind, _packed(plain_color(colors[kind], "colors"))) for kind in classes("colors", colors)
        ]
        self._set_space(0, 255, (height, width) if gray else (height, width, 3), np.uint8)

    def _eye(self) -> Eye:
        height, width, *color = self.space.shape
        eye = PictureEye(width, height, not color, self._colors, _sprite_color)
        eye.follows = self._needs_player
        eye.left, eye.top, eye.view_width, eye.view_height = self._area
        return eye


def _sprite_color(color: Any) -> int:
    return _packed(color if type(color) in (str, tuple) else plain_color(color))


@lru_cache(maxsize=1024)
def _packed(color: Any) -> int:
    from ..display._pygame import pygame

    try:
        return int(pygame.Color(plain_color(color))) >> 8
    except ValueError:
        raise ValueError(f"{color!r} is not a color: give a name, '#rrggbb' or (red, green, blue)") from None
