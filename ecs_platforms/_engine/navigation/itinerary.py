"""Choosing a walker's cells, and choosing again when its goal or the map changes.

A walk that fails has a route that ends short of its goal, so it still comes to rest on a cell's center.
"""

import math
from typing import Any, Final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components.choices import Blocked
from ...components.walking import RouteProgress, Walk
from .graph import can_step
from .walker import Router, Walker, is_goal

# Px that a box keeps from walls. A leg is checked again with less, so that rounding cannot cut it.
PLANNED_MARGIN: Final = 0.5
KEPT_MARGIN: Final = 0.25
BODY_STRAY: Final = 2.5  # px that a body's move may be off its line


def center_of(grid: Grid, size: float, cell: Any) -> tuple[float, float]:
    half = size / 2.0
    return (float(cell[0]) + half) * float(grid.tile_width), (float(cell[1]) + half) * float(grid.tile_height)


def straightened(grid: Grid, walker: Walker, size: float, cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return the cells of a route at which it must turn, and its ends."""
    corners = [cells[0]]
    last: i64 = len(cells) - 1
    at: i64 = 0
    while at < last:
        x, y = center_of(grid, size, cells[at])
        # Gallop on and then halve, so that a long leg takes few looks.
        stride: i64 = 1
        growing = True
        at += 1
        while stride > 0 and at < last:
            further = min(at + stride, last)
            if is_clear(grid, walker, size, x, y, cells[further], True):
                at = further
            else:
                growing = False
            stride = stride * 2 if growing else stride >> 1
        corners.append(cells[at])
    return tuple(corners)


def is_clear(grid: Grid, walker: Walker, size: float, x: float, y: float, cell: Any, planning: bool) -> bool:
    """Whether a walker can go straight from a point to a cell, on ground that is all like that cell's."""
    end = grid.index_of(cell[0], cell[1])
    if end < 0:
        return False
    ground, level = grid.cells[end], walker.walk.max_climb != math.inf
    width, height = float(grid.tile_width), float(grid.tile_height)
    margin = (PLANNED_MARGIN if planning else KEPT_MARGIN) + (0.0 if walker.box is None else BODY_STRAY)
    reach_x = max(walker.half_width(), (size - 1.0) * width / 2.0) + margin
    reach_y = max(walker.half_height(), (size - 1.0) * height / 2.0) + margin
    to_x, to_y = center_of(grid, size, cell)
    dx, dy = to_x - x, to_y - y
    first_row: i64 = math.floor((min(y, to_y) - reach_y) / height)
    for row in range(first_row, i64(math.ceil((max(y, to_y) + reach_y) / height))):
        enter, leave = 0.0, 1.0  # the share of the leg for which the box is in this row
        if dy != 0.0:
            above, below = (
                (float(row) * height - reach_y - y) / dy,
                (float(row + 1) * height + reach_y - y) / dy,
            )
            enter, leave = max(min(above, below), 0.0), min(max(above, below), 1.0)
        first_column: i64 = math.floor((x + min(dx * enter, dx * leave) - reach_x) / width)
        for column in range(
            first_column, i64(math.ceil((x + max(dx * enter, dx * leave) + reach_x) / width))
        ):
            index = grid.index_of(column, row)
            if index < 0:
                return False
            shape = grid.cells[index]
            if not shape.walkable or (planning and shape.cost != ground.cost):
                return False
            if level and (shape.height != ground.height or shape.ramp_x != 0.0 or shape.ramp_y != 0.0):
                return False
    return True


def cell_under(grid: Grid, route: RouteProgress, size: float) -> Any:
    """Return the cell whose center is nearest to the walker's."""
    inset = (size - 1.0) / 2.0
    return (
        math.floor(route.x / float(grid.tile_width) - inset),
        math.floor(route.y / float(grid.tile_height) - inset),
    )


def first_route(router: Router, walker: Walker, size: i64, here: Any) -> tuple[Any, ...]:
    """Return the way to the planned goal, by the path that the walk was given if it has yet to begin one."""
    walk, route = walker.walk, walker.route
    given, route.given = route.given, ()
    if len(given) > 0 and given[-1] == walk.goal:
        cells = router.search(walk, size, here, given[0], False)
        return cells + given[1:] if cells[-1] == given[0] else cells
    return router.search(walk, size, here, route.goal, walker.settles())


def begin(router: Router, walker: Walker) -> None:
    """Plan from wherever the walker's center is."""
    grid, walk, route = router.space.grid, walker.walk, walker.route
    route.goal = walker.goal()
    _set_out(grid, walker, first_route(router, walker, i64(walk.size), cell_under(grid, route, walk.size)))
    review(router, walker)
    if route.next == 0 and route.open > 1 and _is_on_first_step(grid, walk):
        route.next = 1  # no going back to the center of a cell that it is already leaving


def retarget(router: Router, walker: Walker) -> None:
    walker.route.goal = walker.goal()
    _go_on(router, walker, True)


def review(router: Router, walker: Walker) -> None:
    """Deal with whatever has changed on the route. With no change it changes nothing."""
    grid, walk, route = router.space.grid, walker.walk, walker.route
    route.open = _open_cells(grid, walker)
    cut = route.open < len(route.cells)
    if walk.when_blocked is not Blocked.WAIT:
        if cut:
            _go_on(router, walker, walk.when_blocked is Blocked.REPLAN)
    elif not is_goal(route.goal, route.cells[-1]) and not walk.nearest:
        onward = router.search(walk, i64(walk.size), route.cells[-1], route.goal, False)
        if is_goal(route.goal, onward[-1]) or cut:
            _go_on(router, walker, True)
    elif route.open <= route.next and route.next > 0 and route.along > 0.0 and not _is_on_leg(route):
        _start_at(route, route.cells[route.next - 1 :], 0)
        route.open = _open_cells(grid, walker)


def _go_on(router: Router, walker: Walker, search: bool) -> None:
    """Finish the present step, or turn back if that is closed; from there, search anew or stop.

    A leg may be long, so that is left at once.
    """
    grid, walk, route = router.space.grid, walker.walk, walker.route
    onward = False
    if walk.any_angle or _is_on_leg(route):
        origin = cell_under(grid, route, walk.size)
    else:
        onward = route.next > 0 and route.along > 0.0 and _open_cells(grid, walker) > route.next
        origin = route.cells[route.next if onward else max(route.next - 1, 0)]
    cells: tuple[Any, ...] = (origin,)
    if search:
        cells = router.search(walk, i64(walk.size), origin, route.goal, walker.settles())
    if onward:
        route.cells = (route.cells[route.next - 1], *cells)
        route.next = 1
    else:
        _set_out(grid, walker, cells)
    route.open = _open_cells(grid, walker)


def _set_out(grid: Grid, walker: Walker, cells: tuple[Any, ...]) -> None:
    walk, route = walker.walk, walker.route
    direct = False
    if walk.any_angle and len(cells) > 1:
        cells = straightened(grid, walker, walk.size, cells)
        direct = is_clear(grid, walker, walk.size, route.x, route.y, cells[1], True)
    _start_at(route, cells, int(direct))


def _start_at(route: RouteProgress, cells: tuple[Any, ...], first: int) -> None:
    route.cells = cells
    route.next = first
    route.from_x, route.from_y, route.along = route.x, route.y, 0.0


def _open_cells(grid: Grid, walker: Walker) -> int:
    """Return how far into its cells a walker can get."""
    walk, route = walker.walk, walker.route
    cells = route.cells
    last = cells[max(route.next - 1, 0)]
    for number in range(route.next, len(cells)):
        cell = cells[number]
        if _is_leg(last, cell):
            x, y = center_of(grid, walk.size, last)
            if number == route.next:
                x, y = route.x, route.y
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


def _is_on_leg(route: RouteProgress) -> bool:
    return 0 < route.next < len(route.cells) and _is_leg(route.cells[route.next - 1], route.cells[route.next])


def _is_on_first_step(grid: Grid, walk: Walk) -> bool:
    route = walk._route
    x, y = center_of(grid, walk.size, route.cells[0])
    to_x, to_y = center_of(grid, walk.size, route.cells[1])
    in_line = abs((route.x - x) * (to_y - y) - (route.y - y) * (to_x - x)) < 1e-6
    return in_line and (route.x - x) * (to_x - x) + (route.y - y) * (to_y - y) > 0.0


def _index(grid: Grid, cell: Any) -> i64:
    return grid.index_of(cell[0], cell[1])
