"""Cheapest routes and flow fields, by A*, Dijkstra's search and jump point search.

Cells are given as `Grid.index_of` gives them.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from .cells import DIAGONAL, Cell, opposite, sign, step_x, step_y
from .graph import LOCK, Graph, graph_of, name_of

_NO_STEP: Final = 8  # in place of a heading
_ROUNDING: Final = 1e-9  # relative: three steps of 0.1 fit a budget of 0.3


def find_route(
    grid: Grid, start: i64, column: i64, row: i64, diagonal: bool, size: i64, max_climb: float, nearest: bool
) -> tuple[list[Any], float]:
    """Return a route as (column, row) pairs, empty if there is none, and its cost. See `find_path`."""
    with LOCK:
        graph = graph_of(grid, diagonal, size, max_climb)
        if not graph.is_free(start):
            return [], 0.0
        if nearest:
            cells = _toward(graph, start, column - grid.first_column, row - grid.first_row)
        else:
            cells = _between(graph, start, grid.index_of(column, row))
        return [name_of(grid, cell) for cell in cells], _cost(cells)


def costs_within(
    grid: Grid, start: i64, budget: float, diagonal: bool, size: i64, max_climb: float
) -> dict[object, float]:
    """Return the cost of each (column, row) within the budget, cheapest first."""
    with LOCK:
        graph = graph_of(grid, diagonal, size, max_climb)
        if not graph.is_free(start):
            return {}
        cells = _flood(graph, [graph.cells[start]], budget * (1.0 + _ROUNDING), False)
        return {name_of(grid, cell): min(cell.spent, budget) for cell in cells}


@final
class FlowField:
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

    def path(self, index: i64) -> list[Any]:
        """Return each (column, row) from a cell that has a way to the goal."""
        cells: list[Any] = []
        with LOCK:
            graph = graph_of(self.grid, self.diagonal, self.size, self.max_climb)
            while index >= 0:
                cells.append(name_of(self.grid, graph.cells[index]))
                index = self.next_index(index)
        return cells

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
            for cell in _flood(graph, sources, math.inf, True):
                distances[graph.index(cell)] = cell.spent
                if cell.parent >= 0:
                    headings[graph.index(cell)] = opposite(cell.heading)
        self._distances = distances
        self._headings = bytes(headings)
        self._version = version


def _between(graph: Graph, start: i64, goal: i64) -> list[Cell]:
    if not graph.is_free(goal):
        return []
    first, last = graph.cells[start], graph.cells[goal]
    if first.region() is not last.region():
        return []
    is_even = graph.diagonal and graph.ledges == 0 and len(graph.cost_counts) == 1
    if _jump_search(graph, first, last) if is_even else _a_star(graph, first, last):
        return _trace(graph, last)
    graph.seal(first)
    return []


def _trace(graph: Graph, cell: Cell) -> list[Cell]:
    """Follow parents back to the start, filling in the cells that were jumped over."""
    cells = [cell]
    while cell.parent >= 0:
        parent = graph.cells[cell.parent]
        index, straight = graph.index(cell), graph.stride(cell.heading)
        while cell is not parent:
            across, down = cell.x - parent.x, cell.y - parent.y
            if across == down or across == -down:
                index -= sign(down) * graph.columns + sign(across)
            else:
                index -= straight
            cell = graph.cells[index]
            cells.append(cell)
    cells.reverse()
    return cells


def _cost(cells: list[Cell]) -> float:
    straight = 0.0
    diagonal = 0.0
    for place in range(i64(1), i64(len(cells))):
        before, cell = cells[place - 1], cells[place]
        if before.x == cell.x or before.y == cell.y:
            straight += cell.cost
        else:
            diagonal += cell.cost
    return straight + diagonal * math.sqrt(2.0)


def _toward(graph: Graph, start: i64, x: i64, y: i64) -> list[Cell]:
    """Return the cheapest route to the reachable cell that is nearest to (x, y)."""
    best: list[Cell] = []
    while not best:  # a search that fails seals the start's region, so the second round cannot fail
        for goal in _nearest_in_region(graph, graph.cells[start], x, y):
            cells = _between(graph, start, goal)
            if cells and (not best or _cost(cells) < _cost(best)):
                best = cells
    return best


def _nearest_in_region(graph: Graph, start: Cell, x: i64, y: i64) -> list[int]:
    """Return the cells of the start's region that tie for nearest to (x, y), looking in growing squares."""
    region = start.region()
    center_x, center_y = max(i64(0), min(x, graph.columns - 1)), max(i64(0), min(y, graph.rows - 1))
    nearest: list[int] = []
    least: i64 = 0
    for radius in range(max(graph.columns, graph.rows)):
        if nearest and radius * radius > least:
            break
        for row in range(max(center_y - radius, i64(0)), min(center_y + radius + 1, graph.rows)):
            down = row - center_y
            skip = i64(1) if down * down == radius * radius else 2 * radius
            across = -radius
            while across <= radius:
                index = row * graph.columns + center_x + across
                inside = 0 <= center_x + across < graph.columns
                if inside and graph.is_free(index) and graph.cells[index].region() is region:
                    # The squared distance, less the center's: whole, it could overflow.
                    gap = across * (across + 2 * (center_x - x)) + down * (down + 2 * (center_y - y))
                    if not nearest or gap < least:
                        nearest, least = [], gap
                    if gap == least:
                        nearest.append(int(index))
                across += skip
    return nearest


def _a_star(graph: Graph, start: Cell, goal: Cell) -> bool:
    frontier = graph.frontier
    frontier.begin(start, goal, graph.least_cost, graph.diagonal)
    while frontier.length > 0:
        cell = frontier.take()
        if cell is goal:
            return True
        _offer_neighbors(graph, cell, False)
    return False


def _flood(graph: Graph, sources: list[Cell], budget: float, inward: bool) -> list[Cell]:
    """Return the cells within `budget` of a source, cheapest first. `inward` prices the way to it."""
    frontier = graph.spread_from(sources[0])
    for source in sources:
        frontier.offer(source, 0.0, -1, 0)
    reached: list[Cell] = []
    while frontier.length > 0:
        cell = frontier.take()
        if cell.spent > budget:
            break
        reached.append(cell)
        _offer_neighbors(graph, cell, inward)
    return reached


def _offer_neighbors(graph: Graph, cell: Cell, inward: bool) -> None:
    """The headings are written out, which spares the search a loop and the working out of each stride."""
    index, row, steps = graph.index(cell), graph.columns, cell.steps
    if steps & 1:
        _offer(graph, cell, index, 1, 0, 1.0, inward)
    if steps & 2:
        _offer(graph, cell, index, row, 1, 1.0, inward)
    if steps & 4:
        _offer(graph, cell, index, -1, 2, 1.0, inward)
    if steps & 8:
        _offer(graph, cell, index, -row, 3, 1.0, inward)
    if steps & 16:
        _offer(graph, cell, index, row + 1, 4, DIAGONAL, inward)
    if steps & 32:
        _offer(graph, cell, index, row - 1, 5, DIAGONAL, inward)
    if steps & 64:
        _offer(graph, cell, index, -row - 1, 6, DIAGONAL, inward)
    if steps & 128:
        _offer(graph, cell, index, 1 - row, 7, DIAGONAL, inward)


def _offer(
    graph: Graph, cell: Cell, index: i64, stride: i64, heading: i64, length: float, inward: bool
) -> None:
    other = graph.cells[index + stride]
    graph.frontier.offer(other, cell.spent + (cell.cost if inward else other.cost) * length, index, heading)


# Jump point search, for eight directions over even ground. After Harabor and Grastien, "Improving Jump Point
# Search" (2014): straight jumps are looked up, and the turning points of diagonal runs are never queued.
# Diagonal jumps are not stored, so an edit spoils only the rows and columns beside it.


def _jump_search(graph: Graph, start: Cell, goal: Cell) -> bool:
    """Search until the goal is found. From its parent, each cell lies diagonally and then straight on."""
    _measure_stale_lines(graph)
    frontier = graph.frontier
    frontier.begin(start, goal, 1.0, True)
    while frontier.length > 0:
        cell = frontier.take()
        if cell is goal:
            return True
        index = graph.index(cell)
        if cell is start:
            for heading in range(i64(4)):
                _run_straight(graph, cell, heading, 0.0, index)
                _run_diagonally(graph, cell, heading + 4, index)
            continue
        ahead = cell.heading
        right, left = (ahead + 1) & 3, (ahead + 3) & 3
        opened = cell.steps & ~graph.cells[index - graph.stride(ahead)].steps
        _run_straight(graph, cell, ahead, cell.spent, index)
        if opened >> right & 1:
            _run_straight(graph, cell, right, cell.spent, index)
            _run_diagonally(graph, cell, ahead + 4, index)
        if opened >> left & 1:
            _run_straight(graph, cell, left, cell.spent, index)
            _run_diagonally(graph, cell, left + 4, index)
    return False


def _run_straight(graph: Graph, cell: Cell, heading: i64, spent: float, parent: i64) -> None:
    frontier = graph.frontier
    length = cell.jump(heading)
    across, down = frontier.goal_x - cell.x, frontier.goal_y - cell.y
    if (across if heading & 1 else down) == 0:
        to_goal = across + down if heading < 2 else -across - down
        if to_goal > 0 and (to_goal <= length or to_goal <= -length):
            length = to_goal
    if length > 0:
        reached = graph.cells[graph.index(cell) + length * graph.stride(heading)]
        frontier.offer(reached, spent + float(length), parent, heading)


def _run_diagonally(graph: Graph, cell: Cell, heading: i64, parent: i64) -> None:
    frontier = graph.frontier
    index, stride, spent = parent, graph.stride(heading), cell.spent
    while cell.leads(heading):
        index += stride
        spent += DIAGONAL
        cell = graph.cells[index]
        if cell.x == frontier.goal_x and cell.y == frontier.goal_y:
            frontier.offer(cell, spent, parent, heading)
            return
        _run_straight(graph, cell, heading & 3, spent, parent)
        _run_straight(graph, cell, (heading + 1) & 3, spent, parent)


def _measure_stale_lines(graph: Graph) -> None:
    if len(graph.stale_rows) + len(graph.stale_columns) == 0:
        return
    for row in graph.stale_rows:
        _measure(graph, (row + 1) * graph.columns - 1, 0)
        _measure(graph, row * graph.columns, 2)
    for column in graph.stale_columns:
        _measure(graph, (graph.rows - 1) * graph.columns + column, 1)
        _measure(graph, column, 3)
    graph.stale_rows.clear()
    graph.stale_columns.clear()


def _measure(graph: Graph, index: i64, heading: i64) -> None:
    """Set a line's jumps along `heading`, working back from its far end."""
    sides = i64(0b1010) if step_x(heading) != 0 else i64(0b0101)
    stride = graph.stride(heading)
    length: i64 = 0
    steps_ahead: i64 = 0
    for _ in range(graph.rows if step_y(heading) != 0 else graph.columns):
        cell = graph.cells[index]
        if not cell.leads(heading):
            length = 0
        elif steps_ahead & ~cell.steps & sides:  # a wall beside the line ends there
            length = 1
        elif length > 0:
            length += 1
        else:
            length -= 1
        cell.set_jump(heading, length)
        steps_ahead = cell.steps
        index -= stride
