"""A map as one kind of agent sees it, repaired around each cell that changes."""

import math
import threading
from typing import Final, cast, final

from mypy_extensions import i64

from ...components._grid import Grid
from .cells import Cell, ConnectedRegion, Frontier, step_x, step_y

LOCK: Final = threading.RLock()  # searches write their notes into the cells, so threads take turns
_KEPT_GRAPHS: Final = 8  # for each map
_ROUNDING: Final = 1e-9  # px: ramps that meet on paper meet here too


@final
class Graph:
    def __init__(self, grid: Grid, diagonal: bool, size: i64, max_climb: float) -> None:
        self.diagonal = diagonal
        self.size = size
        self.max_climb = max_climb
        self.columns = grid.columns
        self.rows = grid.rows
        self.version = grid.version
        self.regions: i64 = 0
        self.wall = Cell(-1, -1, 0.0, ConnectedRegion(0))  # stands wherever the agent does not fit
        self.cells: list[Cell] = [self.wall] * len(grid.cells)
        self.frontier = Frontier(self.cells, grid.columns)
        self.cost_counts: dict[float, int] = {}
        self.least_cost = 0.0
        self.ledges: i64 = 0
        # The lines whose jumps are out of date.
        self.stale_rows: set[int] = set()
        self.stale_columns: set[int] = set()
        self._read(grid, 0, 0, grid.columns, grid.rows)

    def _new_region(self) -> ConnectedRegion:
        self.regions += 1
        return ConnectedRegion(self.regions)

    def index(self, cell: Cell) -> i64:
        return cell.y * self.columns + cell.x

    def stride(self, heading: i64) -> i64:
        return step_y(heading) * self.columns + step_x(heading)

    def neighbor(self, cell: Cell, heading: i64) -> Cell:
        return self.cells[self.index(cell) + self.stride(heading)]

    def step_cost(self, index: i64, heading: i64) -> float:
        return self.cells[index + self.stride(heading)].entry_cost(heading)

    def spread_from(self, start: Cell) -> Frontier:
        """Begin a search that has no goal to head for, as Dijkstra's does."""
        self.frontier.begin(start, start, 0.0, self.diagonal)
        return self.frontier

    def is_free(self, index: i64) -> bool:
        return index >= 0 and self.cells[index] is not self.wall

    def catch_up(self, grid: Grid) -> bool:
        """Take in the map's changes, or return False if they are no longer known."""
        version = grid.version
        if self.version != version:
            changes = grid.changes_since(self.version)
            if changes is None:
                return False
            for index in set(changes):
                x, y = i64(index) % self.columns, i64(index) // self.columns
                self._read(grid, x - self.size + 1, y - self.size + 1, x + 1, y + 1)
            self.version = version
        return True

    def seal(self, start: Cell) -> None:
        """Give all that `start` reaches a region of its own, so that no search leaves it in vain again."""
        region = start.last_region = self._new_region()
        pending = [start]
        while pending:
            cell = pending.pop()
            for heading in range(i64(8)):
                if cell.leads(heading):
                    other = self.neighbor(cell, heading)
                    if other.last_region is not region:
                        other.last_region = region
                        pending.append(other)

    def _read(self, grid: Grid, left: i64, top: i64, right: i64, bottom: i64) -> None:
        """Read a rectangle of cells afresh, then the steps in and around it."""
        # A region for each freed cell: a shared one would join both sides of a wall.
        first_time = self.regions == 0
        region = self._new_region()
        for y in range(max(top, i64(0)), bottom):
            for x in range(max(left, i64(0)), right):
                self._read_cell(grid, x, y, region if first_time else self._new_region())
        left, right = max(left - 1, i64(0)), min(right + 1, self.columns)
        top, bottom = max(top - 1, i64(0)), min(bottom + 1, self.rows)
        for y in range(top, bottom):
            for x in range(left, right):
                cell = self.cells[y * self.columns + x]
                if cell is not self.wall:
                    self._read_steps(grid, cell)
        self.stale_rows.update(range(top, bottom))
        self.stale_columns.update(range(left, right))
        if self.least_cost not in self.cost_counts:
            self.least_cost = min(self.cost_counts, default=0.0)

    def _read_cell(self, grid: Grid, x: i64, y: i64, region: ConnectedRegion) -> None:
        index = y * self.columns + x
        cell = self.cells[index]
        if cell is not self.wall:
            self.cost_counts[cell.cost] -= 1
            if self.cost_counts[cell.cost] == 0:
                del self.cost_counts[cell.cost]
        if not _fits(grid, x, y, self.size):
            self._set_by_ledge(cell, False)
            self.cells[index] = self.wall
            return
        cost = grid.cells[index].cost
        if cell is self.wall:
            self.cells[index] = Cell(x, y, cost, region)
        else:
            cell.cost = cost
        self.cost_counts[cost] = self.cost_counts.get(cost, 0) + 1
        self.least_cost = min(self.least_cost, cost)

    def _read_steps(self, grid: Grid, cell: Cell) -> None:
        free: i64 = 0
        cell.steps = 0
        for heading in range(i64(8) if self.diagonal else i64(4)):
            dx, dy = step_x(heading), step_y(heading)
            if not (0 <= cell.x + dx < self.columns and 0 <= cell.y + dy < self.rows):
                continue
            if heading >= 4 and (free >> (heading & 3)) & (free >> ((heading + 1) & 3)) & 1 == 0:
                continue
            other = self.neighbor(cell, heading)
            if other is not self.wall:
                free |= i64(1) << heading
                if _climbs(grid, cell.x, cell.y, dx, dy, self.size, self.max_climb):
                    cell.steps |= i64(1) << heading
                    if other.last_region is not cell.last_region:
                        _merge(cell.region(), other.region())
        self._set_by_ledge(cell, cell.steps != free)

    def _set_by_ledge(self, cell: Cell, by_ledge: bool) -> None:
        self.ledges += int(by_ledge) - int(cell.by_ledge)
        cell.by_ledge = by_ledge


def graph_of(grid: Grid, diagonal: bool, size: i64, max_climb: float) -> Graph:
    """Return the up-to-date graph for one kind of agent. Hold `LOCK` while using it."""
    if grid.searches is None:
        grid.searches = []
    graphs = cast(list[Graph], grid.searches)
    found: Graph | None = None
    for place, graph in enumerate(graphs):
        if graph.diagonal == diagonal and graph.size == size and graph.max_climb == max_climb:
            found = graphs.pop(place)  # so that an interrupted repair leaves nothing half done
            break
    if found is None or not found.catch_up(grid):
        found = Graph(grid, diagonal, size, max_climb)
    graphs.append(found)
    if len(graphs) > _KEPT_GRAPHS:
        graphs.pop(0)
    return found


def name_of(grid: Grid, cell: Cell) -> object:
    """Return a cell's (column, row)."""
    if cell.name is None:
        cell.name = (cell.x + grid.first_column, cell.y + grid.first_row)
    return cell.name


def can_step(grid: Grid, a: i64, b: i64, size: i64, max_climb: float) -> bool:
    """Whether an agent may step from cell `a`, free or not, to its neighbor `b`."""
    if a < 0 or b < 0:
        return False
    x, y = a % grid.columns, a // grid.columns
    dx, dy = b % grid.columns - x, b // grid.columns - y
    if dx * dx > 1 or dy * dy > 1 or not _fits(grid, x + dx, y + dy, size):
        return False
    if a == b:
        return True
    if x + size > grid.columns or y + size > grid.rows:
        return False
    if dx != 0 and dy != 0 and not (_fits(grid, x + dx, y, size) and _fits(grid, x, y + dy, size)):
        return False
    return _climbs(grid, x, y, dx, dy, size, max_climb)


def _fits(grid: Grid, x: i64, y: i64, size: i64) -> bool:
    """Whether a square of cells, counted from the map's top-left, is all walkable."""
    if x < 0 or y < 0 or x + size > grid.columns or y + size > grid.rows:
        return False
    for row in range(y, y + size):
        for column in range(x, x + size):
            if not grid.cells[row * grid.columns + column].walkable:
                return False
    return True


def _climbs(grid: Grid, x: i64, y: i64, dx: i64, dy: i64, size: i64, max_climb: float) -> bool:
    """Whether every cell of an agent can manage the change of height in one step."""
    if max_climb == math.inf:
        return True
    for row in range(y, y + size):
        for column in range(x, x + size):
            if _ledge(grid, row * grid.columns + column, dx, dy) > max_climb + _ROUNDING:
                return False
    return True


def _ledge(grid: Grid, index: i64, dx: i64, dy: i64) -> float:
    """Return the spread of heights where a step leaves a cell. Four cells meet at a corner."""
    x, y = float(dx) * 0.5, float(dy) * 0.5
    here = grid.cells[index].height_at(x, y)
    there = grid.cells[index + dy * grid.columns + dx].height_at(-x, -y)
    if dx == 0 or dy == 0:
        return abs(here - there)
    beside = grid.cells[index + dx].height_at(-x, y)
    below = grid.cells[index + dy * grid.columns].height_at(x, -y)
    return max(max(here, there), max(beside, below)) - min(min(here, there), min(beside, below))


def _merge(a: ConnectedRegion, b: ConnectedRegion) -> None:
    if a.serial > b.serial:
        a.merged_into = b
    elif b.serial > a.serial:
        b.merged_into = a
