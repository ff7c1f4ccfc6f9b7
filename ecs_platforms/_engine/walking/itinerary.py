"""Choosing a walker's cells, and choosing again when its goal or the map changes.

A walk that fails has a route that ends short of its goal, so it still comes to rest on a cell's center.
"""

import math
from typing import Any

from mypy_extensions import i64

from ...components._grid import Grid
from ...components.choices import Blocked
from ...components.walking import Walk
from ..search.routes import route, route_toward
from ..search.rules import can_step


def center_of(grid: Grid, walk: Walk, cell: Any) -> tuple[float, float]:
    half = walk.size / 2.0
    return (float(cell[0]) + half) * float(grid.tile_width), (float(cell[1]) + half) * float(grid.tile_height)


def begin(grid: Grid, walk: Walk) -> None:
    """Plan from wherever the walker's center is."""
    inset = (walk.size - 1.0) / 2.0
    here = (
        math.floor(walk._x / float(grid.tile_width) - inset),
        math.floor(walk._y / float(grid.tile_height) - inset),
    )
    given, walk._given = walk._given, ()
    if len(given) > 0 and given[-1] == walk.goal:
        cells = _search(grid, walk, here, given[0], False)
        _set_out(walk, cells + given[1:] if cells[-1] == given[0] else cells)
    else:
        _set_out(walk, _search(grid, walk, here, walk.goal, walk.nearest))
    walk._planned = walk.goal
    review(grid, walk)
    if walk._open > 1 and _is_on_first_step(grid, walk):
        walk._next = 1  # no going back to the center of a cell that it is already leaving


def retarget(grid: Grid, walk: Walk) -> None:
    walk._planned = walk.goal
    _go_on(grid, walk, True)


def review(grid: Grid, walk: Walk) -> None:
    """Deal with whatever has changed on the route. With no change it changes nothing."""
    walk._open = _open_cells(grid, walk)
    cut = walk._open < len(walk._cells)
    if walk.when_blocked is not Blocked.WAIT:
        if cut:
            _go_on(grid, walk, walk.when_blocked is Blocked.REPLAN)
    elif walk._cells[-1] != walk.goal and not walk.nearest:
        if _search(grid, walk, walk._cells[-1], walk.goal, False)[-1] == walk.goal or cut:
            _go_on(grid, walk, True)
    elif walk._open <= walk._next and walk._next > 0 and walk._along > 0.0:
        _set_out(walk, walk._cells[walk._next - 1 :])
        walk._open = _open_cells(grid, walk)


def _go_on(grid: Grid, walk: Walk, search: bool) -> None:
    """Finish the present step, or turn back if that is closed; from there, search anew or stop."""
    onward = walk._next > 0 and walk._along > 0.0 and _open_cells(grid, walk) > walk._next
    origin = walk._cells[walk._next if onward else max(walk._next - 1, 0)]
    cells = _search(grid, walk, origin, walk.goal, walk.nearest) if search else (origin,)
    if onward:
        walk._cells = (walk._cells[walk._next - 1], *cells)
        walk._next = 1
    else:
        _set_out(walk, cells)
    walk._open = _open_cells(grid, walk)


def _set_out(walk: Walk, cells: tuple[Any, ...]) -> None:
    walk._cells = cells
    walk._next = 0
    walk._from_x, walk._from_y, walk._along = walk._x, walk._y, 0.0


def _search(grid: Grid, walk: Walk, origin: Any, goal: Any, nearest: Any) -> tuple[Any, ...]:
    """Return the cells from `origin` on; with no way, just that one."""
    start, size, diagonal = _index(grid, origin), i64(walk.size), bool(walk.diagonal)
    if nearest:
        found = route_toward(grid, start, goal[0], goal[1], diagonal, size, walk.max_climb)
    else:
        found = route(grid, start, _index(grid, goal), diagonal, size, walk.max_climb)
    if found is None:
        return (origin,)
    columns, first_column, first_row = int(grid.columns), int(grid.first_column), int(grid.first_row)
    return tuple([(index % columns + first_column, index // columns + first_row) for index in found])


def _open_cells(grid: Grid, walk: Walk) -> int:
    """Return how far into its cells a walker can get."""
    cells = walk._cells
    last = _index(grid, cells[max(walk._next - 1, 0)])
    for number in range(walk._next, len(cells)):
        index = _index(grid, cells[number])
        if last < 0 or index < 0 or not can_step(grid, last, index, i64(walk.size), walk.max_climb):
            return number
        last = index
    return len(cells)


def _is_on_first_step(grid: Grid, walk: Walk) -> bool:
    x, y = center_of(grid, walk, walk._cells[0])
    to_x, to_y = center_of(grid, walk, walk._cells[1])
    in_line = abs((walk._x - x) * (to_y - y) - (walk._y - y) * (to_x - x)) < 1e-6
    return in_line and (walk._x - x) * (to_x - x) + (walk._y - y) * (to_y - y) > 0.0


def _index(grid: Grid, cell: Any) -> i64:
    return grid.index_of(cell[0], cell[1])
