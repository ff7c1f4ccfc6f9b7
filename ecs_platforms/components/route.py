"""What a path search returns."""

from collections.abc import Iterable
from typing import Self


class Route(list[tuple[int, int]]):
    """A list of cells, both ends included, with its `cost`. A `partial` one ends short of the goal."""

    __slots__ = ("cost", "partial")

    cost: float
    partial: bool

    @classmethod
    def _of(cls, cells: Iterable[tuple[int, int]], cost: float, partial: bool) -> Self:
        route = cls(cells)
        route.cost, route.partial = cost, partial
        return route
