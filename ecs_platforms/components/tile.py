"""What fills one cell of a tile map."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from . import _checks

Polygons = Sequence[Sequence[Sequence[float]]]


@dataclass(frozen=True, kw_only=True, repr=False)
class Tile:
    """A cell's contents, as data.

    Shapes are lists of polygons in a unit cell, with (0, 0) at its top-left and (1, 1) at its
    bottom-right, so a tile suits any tile size. What lies outside the cell is cut off.

    >>> gentle_ramp = Tile(solid=[[(0, 1), (1, 0.5), (1, 1)]])
    >>> one_way_ramp = Tile(one_way=Tile.SLOPE_UP.solid)
    """

    solid: Polygons = ()
    one_way: Polygons = ()  # floors that hold only what comes from above
    hazard: Polygons = ()
    ladder: bool = False
    conveyor: float = 0.0  # px/s at which it moves what stands on it, rightward
    cost: float = 1.0  # of entering it, for path search; infinity blocks the search but no body
    height: float = 0.0  # px, of the ground at the cell's center, seen from above
    ramp: Sequence[float] = (0.0, 0.0)  # px that the ground rises across the cell, in x and in y
    bounce: float = 0.0  # the share of its speed that a body gets back from it, at the least
    friction: float = 1.0  # its grip: about 0.1 for ice, and 3 for mud
    spring: float = 0.0  # px/s at which it throws what stands on it
    conveyor_y: float = 0.0  # as `conveyor`, but downward; only in a top-down world

    if TYPE_CHECKING:  # as run-time pseudo-fields they would send pretty-printers round in circles
        EMPTY: ClassVar["Tile"]
        SOLID: ClassVar["Tile"]
        ONE_WAY: ClassVar["Tile"]
        SLOPE_UP: ClassVar["Tile"]  # a floor that rises to the right
        SLOPE_DOWN: ClassVar["Tile"]
        CEILING_UP: ClassVar["Tile"]  # a ceiling that rises to the right
        CEILING_DOWN: ClassVar["Tile"]
        HALF: ClassVar["Tile"]  # the lower half
        LADDER: ClassVar["Tile"]
        HAZARD: ClassVar["Tile"]

    def __post_init__(self) -> None:
        for name in ("solid", "one_way", "hazard"):
            object.__setattr__(self, name, _frozen(f"Tile.{name}", getattr(self, name)))
        object.__setattr__(self, "ladder", bool(self.ladder))
        for name, check in _NUMBERS.items():
            object.__setattr__(self, name, check(f"Tile.{name}", getattr(self, name)))
        cost = _checks.number("Tile.cost", self.cost)
        if not (0.0 < cost <= _checks.LIMIT or cost == math.inf):
            raise ValueError(f"Tile.cost must be positive and at most 2**30, or infinite, got {self.cost!r}")
        object.__setattr__(self, "cost", cost)
        object.__setattr__(self, "height", _checks.coordinate("Tile.height", self.height) + 0.0)
        ramp = [_checks.coordinate("Tile.ramp", rise) + 0.0 for rise in _checks.pair("Tile.ramp", self.ramp)]
        object.__setattr__(self, "ramp", tuple(ramp))

    def __repr__(self) -> str:
        for name, known in vars(Tile).items():
            if name.isupper() and known == self:
                return f"Tile.{name}"
        return f"Tile({', '.join(f'{name}={value!r}' for name, value in self._settings().items())})"

    def _settings(self) -> dict[str, object]:
        """Return the fields that differ from an empty tile's."""
        usual = vars(Tile.EMPTY)
        return {name: value for name in usual if (value := getattr(self, name)) != usual[name]}


_NUMBERS = {
    "conveyor": _checks.coordinate,
    "bounce": _checks.share,
    "friction": _checks.amount,
    "spring": _checks.amount,
    "conveyor_y": _checks.coordinate,
}


def _frozen(field: str, polygons: Polygons) -> Polygons:
    if not isinstance(polygons, Iterable):
        raise TypeError(f"{field} must be a list of polygons, such as Tile.SOLID.solid, got {polygons!r}")
    result = []
    for polygon in polygons:
        if not hasattr(polygon, "__len__") or len(polygon) < 3:
            raise ValueError(f"{field} must be a list of polygons of three or more points, got {polygons!r}")
        points = [_checks.pair(field, point) for point in polygon]
        result.append(tuple(tuple(_checks.coordinate(field, part) + 0.0 for part in one) for one in points))
    return tuple(result)


_WHOLE_CELL = [[(0, 0), (1, 0), (1, 1), (0, 1)]]

Tile.EMPTY = Tile()
Tile.SOLID = Tile(solid=_WHOLE_CELL)
Tile.ONE_WAY = Tile(one_way=[[(0, 0), (1, 0), (1, 0.25), (0, 0.25)]])
Tile.SLOPE_UP = Tile(solid=[[(0, 1), (1, 0), (1, 1)]])
Tile.SLOPE_DOWN = Tile(solid=[[(0, 0), (1, 1), (0, 1)]])
Tile.CEILING_UP = Tile(solid=[[(0, 0), (1, 0), (0, 1)]])
Tile.CEILING_DOWN = Tile(solid=[[(0, 0), (1, 0), (1, 1)]])
Tile.HALF = Tile(solid=[[(0, 0.5), (1, 0.5), (1, 1), (0, 1)]])
Tile.LADDER = Tile(ladder=True)
Tile.HAZARD = Tile(hazard=_WHOLE_CELL)
