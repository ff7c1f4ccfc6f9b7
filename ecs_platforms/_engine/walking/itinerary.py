"""Choosing a walker's cells, and choosing again when its goal or the map changes.

A walk that fails has a route that ends short of its goal, so it still comes to rest on a cell's center.
"""

import math
from typing import Any

from mypy_extensions import i64

from ...components._grid import Grid
from ...components.choices import Blocked
from ...components.walking import Walk
from ..search.rules import can_step
from .goals import Router, is_goal
from .legs import center_of, is_clear, straightened
from .placed import Walker


def cell_under(grid: Grid, walk: Walk, size: float) -> Any:
    """Return the cell whose center is nearest to the walker's."""
    inset = (size - 1.0) / 2.0
    return (
        math.floor(walk._x / float(grid.tile_width) - inset),
        math.floor(walk._y / float(grid.tile_height) - inset),
    )


def first_route(router: Router, walker: Walker, size: i64, here: Any) -> tuple[Any, ...]:
    """Return the way to the planned goal, by the path that the walk was given if it has yet to begin one."""
    walk = walker.walk
    given, walk._given = walk._given, ()
    if len(given) > 0 and given[-1] == walk.goal:
        cells = router.search(walk, size, here, given[0], False)
        return cells + given[1:] if cells[-1] == given[0] else cells
    return router.search(walk, size, here, walk._planned, walker.settles())


def begin(router: Router, walker: Walker) -> None:
    """Plan from wherever the walker's center is."""
    grid, walk = router.space.grid, walker.walk
    walk._planned = walker.goal()
    _set_out(grid, walker, first_route(router, walker, i64(walk.size), cell_under(grid, walk, walk.size)))
    review(router, walker)
    if walk._next == 0 and walk._open > 1 and _is_on_first_step(grid, walk):
        walk._next = 1  # no going back to the center of a cell that it is already leaving


def retarget(router: Router, walker: Walker) -> None:
    walker.walk._planned = walker.goal()
    _go_on(router, walker, True)


def review(router: Router, walker: Walker) -> None:
    """Deal with whatever has changed on the route. With no change it changes nothing."""
    grid, walk = router.space.grid, walker.walk
    walk._open = _open_cells(grid, walker)
    cut = walk._open < len(walk._cells)
    if walk.when_blocked is not Blocked.WAIT:
        if cut:
            _go_on(router, walker, walk.when_blocked is Blocked.REPLAN)
    elif not is_goal(walk._planned, walk._cells[-1]) and not walk.nearest:
        onward = router.search(walk, i64(walk.size), walk._cells[-1], walk._planned, False)
        if is_goal(walk._planned, onward[-1]) or cut:
            _go_on(router, walker, True)
    elif walk._open <= walk._next and walk._next > 0 and walk._along > 0.0 and not _is_on_leg(walk):
        _start_at(walk, walk._cells[walk._next - 1 :], 0)
        walk._open = _open_cells(grid, walker)


def _go_on(router: Router, walker: Walker, search: bool) -> None:
    """Finish the present step, or turn back if that is closed; from there, search anew or stop.

    A leg may be long, so that is left at once.
    """
    grid, walk = router.space.grid, walker.walk
    onward = False
    if walk.any_angle or _is_on_leg(walk):
        origin = cell_under(grid, walk, walk.size)
    else:
        onward = walk._next > 0 and walk._along > 0.0 and _open_cells(grid, walker) > walk._next
        origin = walk._cells[walk._next if onward else max(walk._next - 1, 0)]
    cells: tuple[Any, ...] = (origin,)
    if search:
        cells = router.search(walk, i64(walk.size), origin, walk._planned, walker.settles())
    if onward:
        walk._cells = (walk._cells[walk._next - 1], *cells)
        walk._next = 1
    else:
        _set_out(grid, walker, cells)
    walk._open = _open_cells(grid, walker)


def _set_out(grid: Grid, walker: Walker, cells: tuple[Any, ...]) -> None:
    walk = walker.walk
    direct = False
    if walk.any_angle and len(cells) > 1:
        cells = straightened(grid, walker, walk.size, cells)
        direct = is_clear(grid, walker, walk.size, walk._x, walk._y, cells[1], True)
    _start_at(walk, cells, int(direct))


def _start_at(walk: Walk, cells: tuple[Any, ...], first: int) -> None:
    walk._cells = cells
    walk._next = first
    walk._from_x, walk._from_y, walk._along = walk._x, walk._y, 0.0


def _open_cells(grid: Grid, walker: Walker) -> int:
    """Return how far into its cells a walker can get."""
    walk = walker.walk
    cells = walk._cells
    last = cells[max(walk._next - 1, 0)]
    for number in range(walk._next, len(cells)):
        cell = cells[number]
        if _is_leg(last, cell):
            x, y = center_of(grid, walk.size, last)
            if number == walk._next:
                x, y = walk._x, walk._y
            if not is_clear(grid, walker, walk.size, x, y, cell, False):
                return number
        elif not can_step(grid, _index(grid, last), _index(grid, cell), i64(walk.size), walk.max_climb):
            return number
        last = cell
    return len(cells)


def _is_leg(a: Any, b: Any) -> bool:
    """Whether two cells are further apart than neighbors."""
    dx, dy = i64(a[0]) - i64(b[0]), i64(a[1]) - i64(b[1])
    return not (-1 <= dx <= 1 and -1 <= dy <= 1)


def _is_on_leg(walk: Walk) -> bool:
    return 0 < walk._next < len(walk._cells) and _is_leg(walk._cells[walk._next - 1], walk._cells[walk._next])


def _is_on_first_step(grid: Grid, walk: Walk) -> bool:
    x, y = center_of(grid, walk.size, walk._cells[0])
    to_x, to_y = center_of(grid, walk.size, walk._cells[1])
    in_line = abs((walk._x - x) * (to_y - y) - (walk._y - y) * (to_x - x)) < 1e-6
    return in_line and (walk._x - x) * (to_x - x) + (walk._y - y) * (to_y - y) > 0.0


def _index(grid: Grid, cell: Any) -> i64:
    return grid.index_of(cell[0], cell[1])
