"""Cheapest routes between cells, which are given as `Grid.index_of` gives them."""

import heapq
import math

from mypy_extensions import i64

from ...components._grid import Grid
from .rules import can_step

__all__ = ["can_step", "route", "route_toward"]


def route(grid: Grid, start: i64, goal: i64, diagonal: bool, size: i64, max_climb: float) -> list[int] | None:
    if goal < 0:
        return None
    column, row = goal % grid.columns + grid.first_column, goal // grid.columns + grid.first_row
    cells = route_toward(grid, start, column, row, diagonal, size, max_climb)
    return cells if cells and cells[-1] == goal else None


def route_toward(
    grid: Grid, start: i64, column: i64, row: i64, diagonal: bool, size: i64, max_climb: float
) -> list[int] | None:
    if not can_step(grid, start, start, size, max_climb):
        return None
    queue: list[tuple[float, int, int]] = [(0.0, int(start), -1)]
    parents: dict[int, int] = {}
    best, gap = -1, math.inf
    while queue and gap:
        cost, cell, parent = heapq.heappop(queue)
        if cell in parents:
            continue
        parents[cell] = parent
        x, y = cell % grid.columns + grid.first_column, cell // grid.columns + grid.first_row
        if (away := float((x - column) * (x - column) + (y - row) * (y - row))) < gap:
            best, gap = cell, away
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                to = grid.index_of(x + dx, y + dy)
                if (diagonal or not dx * dy) and can_step(grid, cell, to, size, max_climb):
                    step = math.sqrt(dx * dx + dy * dy) * grid.cells[to].cost
                    heapq.heappush(queue, (cost + step, int(to), cell))
    cells = [best]
    while parents[cells[-1]] >= 0:
        cells.append(parents[cells[-1]])
    return cells[::-1]
