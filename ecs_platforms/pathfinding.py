"""Cheapest paths over a `TileMap`. A cell is a (column, row)."""

import math
from collections.abc import Sequence
from typing import cast

from ._engine.navigation.search import FlowField, costs_within, find_route
from .components import _checks
from .components._grid import Grid
from .components.tilemap import Route, TileMap

__all__ = ["DistanceField", "find_path", "reachable"]


def find_path(
    tiles: TileMap,
    start: Sequence[int],
    goal: Sequence[int],
    *,
    diagonal: bool = True,
    size: int = 1,
    nearest: bool = False,
    max_climb: float = math.inf,
) -> Route | None:
    """Return the cheapest list of cells from `start` to `goal`, with `.cost` and `.partial`, or None.

    A step costs 1, or √2 diagonally, times the entered cell's cost, and never cuts a corner. The agent
    covers `size` by `size` cells and is placed by its top-left one. It crosses no ledge higher than
    `max_climb` px, up or down. With `nearest`, a goal that cannot be reached gives way to the closest
    cell that can.
    """
    grid = _grid_of(tiles)
    first = grid.index_of(*_checks.cell("start", start))
    column, row = _checks.cell("goal", goal)
    diagonal, size, max_climb = _agent(diagonal, size, max_climb)
    cells, cost = find_route(grid, first, column, row, diagonal, size, max_climb, bool(nearest))
    return Route._of(cells, cost, cells[-1] != (column, row)) if cells else None


def reachable(
    tiles: TileMap,
    start: Sequence[int],
    budget: float,
    *,
    diagonal: bool = True,
    size: int = 1,
    max_climb: float = math.inf,
) -> dict[tuple[int, int], float]:
    """Return the cost of every cell within `budget` of `start`, cheapest first. See `find_path`."""
    grid = _grid_of(tiles)
    first = grid.index_of(*_checks.cell("start", start))
    budget = _checks.speed_limit("budget", budget)
    costs = costs_within(grid, first, budget, *_agent(diagonal, size, max_climb))
    return cast("dict[tuple[int, int], float]", costs)


class DistanceField:
    """The cheapest way to one goal from every cell, for a crowd to share. It follows the map's edits.

    The options are those of `find_path`.
    """

    __slots__ = ("_field",)

    def __init__(
        self,
        tiles: TileMap,
        goal: Sequence[int],
        *,
        diagonal: bool = True,
        size: int = 1,
        max_climb: float = math.inf,
    ) -> None:
        grid = _grid_of(tiles)
        last = grid.index_of(*_checks.cell("goal", goal))
        self._field = FlowField(grid, [last], *_agent(diagonal, size, max_climb))

    def distance(self, cell: Sequence[int]) -> float:
        """Return the cost from a cell to the goal: infinity where there is no way."""
        return self._field.distance(self._index(cell))

    def next_cell(self, cell: Sequence[int]) -> tuple[int, int] | None:
        """Return the neighbor to step to: None at the goal and where there is no way."""
        index = self._field.next_index(self._index(cell))
        return self._field.grid.cell_of(index) if index >= 0 else None

    def path(self, cell: Sequence[int]) -> Route | None:
        """Return the cells from `cell` to the goal, or None."""
        index = self._index(cell)
        cost = self._field.distance(index)
        return None if cost == math.inf else Route._of(self._field.path(index), cost, False)

    def _index(self, cell: Sequence[int]) -> int:
        return self._field.grid.index_of(*_checks.cell("cell", cell))


def _grid_of(tiles: TileMap) -> Grid:
    if not isinstance(tiles, TileMap):
        raise TypeError(f"tiles must be a TileMap, such as world.tiles, got {type(tiles).__name__}")
    return tiles._grid


def _agent(diagonal: bool, size: int, max_climb: float) -> tuple[bool, int, float]:
    return bool(diagonal), _checks.whole("size", size, 1), _checks.speed_limit("max_climb", max_climb)
