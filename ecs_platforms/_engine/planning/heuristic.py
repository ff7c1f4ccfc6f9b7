"""Where a search is going, and roughly how far off that is."""

from typing import Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._numbers import magnitude
from ..collision.box import Box, overlaps
from ..navigation.cells import step_x, step_y

_CUT_OFF: Final[i64] = 1000  # cells added for a place from which no open cells lead to the goal


@final
class Goal:
    """A rectangle for the character's box to overlap."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64, standing: bool) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        self.standing = standing  # passing through in the air does not count

    def holds(self, box: Box) -> bool:
        is_there = overlaps(box, self.left, self.top, self.right, self.bottom)
        return is_there and (box.grounded or not self.standing)


@final
class Heuristic:
    """Distances over the cells that are not wholly solid, found breadth first and only as far as is asked.

    A `FlowField` will not do: it takes slopes for walls, and the sky above the map too.
    """

    def __init__(self, grid: Grid, goal: Goal, tile: i64) -> None:
        self.grid = grid
        self.x = (goal.left + goal.right) >> 1
        self.y = (goal.top + goal.bottom) >> 1
        self.tile = tile
        self.columns = grid.columns + 2  # a ring of open cells round the map
        self.rows = grid.rows + 2
        start = self._index(self.x, self.y)
        self._distances: dict[int, int] = {start: 0}
        self._queue: list[int] = [start]
        self._done: i64 = 0

    def distance(self, x: i64, y: i64) -> i64:
        """Return about how many px a point is from the goal."""
        direct = max(magnitude(x - self.x), magnitude(y - self.y))
        if self.grid.columns == 0:
            return direct
        index = self._index(x, y)
        while index not in self._distances and self._done < len(self._queue):
            here: i64 = self._queue[self._done]
            column, row, further = here % self.columns, here // self.columns, self._distances[int(here)] + 1
            for heading in range(i64(4)):
                self._reach(column + step_x(heading), row + step_y(heading), further)
            self._done += 1
        if index not in self._distances:
            return direct + _CUT_OFF * self.tile
        cells: i64 = self._distances[index]
        return max(cells * self.tile, direct) + (direct >> 3)  # the last term tells places in a cell apart

    def _reach(self, x: i64, y: i64, distance: int) -> None:
        grid, index = self.grid, int(y * self.columns + x)
        if 0 <= x < self.columns and 0 <= y < self.rows and index not in self._distances:
            self._distances[index] = distance
            inside = 0 < x <= grid.columns and 0 < y <= grid.rows
            if y < self.rows - 1 and not (inside and grid.cells[(y - 1) * grid.columns + x - 1].full):
                self._queue.append(index)

    def _index(self, x: i64, y: i64) -> int:
        column = max(min((x - self.grid.left) // self.grid.tile_width + 1, self.columns - 1), 0)
        row = max(min((y - self.grid.top) // self.grid.tile_height + 1, self.rows - 1), 0)
        return int(row * self.columns + column)
