"""Cheapest routes between cells, which are given as `Grid.index_of` gives them."""

import math
from typing import Any, Final

from mypy_extensions import i64

from ...components._grid import Grid
from .cells import Cell
from .graph import LOCK, Graph, graph_of, name_of
from .jumping import can_jump, jump_search
from .stepping import flood, step_search

ROUNDING: Final = 1e-9  # relative: three steps of 0.1 fit a budget of 0.3


def route(grid: Grid, start: i64, goal: i64, diagonal: bool, size: i64, max_climb: float) -> list[int] | None:
    """Return the cheapest route, both ends included."""
    with LOCK:
        graph = graph_of(grid, diagonal, size, max_climb)
        return _indices(graph, _between(graph, start, goal))


def route_toward(
    grid: Grid, start: i64, column: i64, row: i64, diagonal: bool, size: i64, max_climb: float
) -> list[int] | None:
    """Return the cheapest route to the reachable cell that is nearest to (column, row)."""
    with LOCK:
        graph = graph_of(grid, diagonal, size, max_climb)
        return _indices(graph, _toward(graph, start, column - grid.first_column, row - grid.first_row))


def named_route(
    grid: Grid, start: i64, column: i64, row: i64, diagonal: bool, size: i64, max_climb: float, nearest: bool
) -> tuple[list[Any], float]:
    """Return a route as (column, row) pairs, empty if there is none, and its cost."""
    with LOCK:
        graph = graph_of(grid, diagonal, size, max_climb)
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
        cells = flood(graph, [graph.cells[start]], budget * (1.0 + ROUNDING), False)
        return {name_of(grid, cell): min(cell.spent, budget) for cell in cells}


def _indices(graph: Graph, cells: list[Cell]) -> list[int] | None:
    return [int(graph.index(cell)) for cell in cells] if cells else None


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


def _between(graph: Graph, start: i64, goal: i64) -> list[Cell]:
    if not (graph.is_free(start) and graph.is_free(goal)):
        return []
    first, last = graph.cells[start], graph.cells[goal]
    if first.region() is not last.region():
        return []
    if jump_search(graph, first, last) if can_jump(graph) else step_search(graph, first, last):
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
                index -= _sign(down) * graph.columns + _sign(across)
            else:
                index -= straight
            cell = graph.cells[index]
            cells.append(cell)
    cells.reverse()
    return cells


def _sign(value: i64) -> i64:
    return i64(1) if value > 0 else i64(-1)


def _toward(graph: Graph, start: i64, x: i64, y: i64) -> list[Cell]:
    if not graph.is_free(start):
        return []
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
