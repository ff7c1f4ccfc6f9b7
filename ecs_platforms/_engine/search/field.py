"""The way to the nearest of some goals from everywhere."""

import math
from typing import Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from .cells import opposite, step_x, step_y
from .graph import LOCK, graph_of
from .stepping import flood

_NO_STEP: Final = 8


@final
class Field:
    """Each cell's cost to the goal and its next step, worked out at the first question after an edit."""

    def __init__(self, grid: Grid, goals: list[int], diagonal: bool, size: i64, max_climb: float) -> None:
        self.grid = grid
        self.goals = goals
        self.diagonal = diagonal
        self.size = size
        self.max_climb = max_climb
        self._version: i64 = -1
        self._distances: list[float] = []
        self._headings = b""

    def distance(self, index: i64) -> float:
        """Return the cost from a cell to the goal, or infinity."""
        self._catch_up()
        return self._distances[index] if index >= 0 else math.inf

    def next_index(self, index: i64) -> i64:
        """Return the cell to step to, or -1 at the goal and where there is no way."""
        heading = self.heading(index)
        if heading < 0:
            return -1
        return index + step_y(heading) * self.grid.columns + step_x(heading)

    def heading(self, index: i64) -> i64:
        """Return the heading of that step, or -1."""
        self._catch_up()
        if index < 0:
            return -1
        heading: i64 = self._headings[index]
        return i64(-1) if heading == _NO_STEP else heading

    def _catch_up(self) -> None:
        if self._version != self.grid.version:
            with LOCK:
                self._flood()

    def _flood(self) -> None:
        version = self.grid.version
        graph = graph_of(self.grid, self.diagonal, self.size, self.max_climb)
        distances = [math.inf] * len(graph.cells)
        headings = bytearray([_NO_STEP]) * len(graph.cells)
        sources = [graph.cells[goal] for goal in self.goals if graph.is_free(goal)]
        if len(sources) > 0:
            for cell in flood(graph, sources, math.inf, True):
                distances[graph.index(cell)] = cell.spent
                if cell.parent >= 0:
                    headings[graph.index(cell)] = opposite(cell.heading)
        self._distances = distances
        self._headings = bytes(headings)
        self._version = version
