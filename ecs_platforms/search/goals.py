"""A place as a goal."""

import math
from collections.abc import Sequence

from .._engine.core.numbers import rounded
from ..components import _checks
from ..components.motion import AABB, Position
from ..components.rules import check_area
from ..world import World
from ..world._world import internals


def edges_of(name: str, to: Sequence[float]) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of a point's pixel, or of an (x, y, width, height)."""
    if hasattr(to, "__len__") and len(to) == 4:
        x, y, width, height = check_area(name, to)
        return math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height)
    left, top = (math.floor(_checks.coordinate(name, part)) for part in _checks.pair(name, to))
    return left, top, left + 1, top + 1


class Arrival:
    """Whether a player's box overlaps a place."""

    def __init__(self, to: Sequence[float], player: int, name: str) -> None:
        self._edges, self._player = edges_of(name, to), player

    def __call__(self, world: World) -> bool:
        parts = internals(world).context.entities.get(self._player)
        if parts is None or Position not in parts:
            return False
        left, top, right, bottom = self._edges
        place, size = parts[Position], parts.get(AABB)
        x, y = rounded(place.x), rounded(place.y)
        width, height = (1, 1) if size is None else (size.width, size.height)
        return bool(x < right and left < x + width and y < bottom and top < y + height)
