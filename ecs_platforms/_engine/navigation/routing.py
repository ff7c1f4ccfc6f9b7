"""Choosing a walker's cells, and choosing again when its goal or the map changes.

A walk that fails has a route that ends short of its goal, so it still comes to rest on a cell's center.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Shape
from ...components.choices import Blocked
from ...components.walking import RouteProgress, Walk, is_several
from ..collision.space import Space
from .graph import can_step
from .search import FlowField, find_route
from .walker import SLACK, Walker, is_goal

_KEPT_FIELDS: Final = 8
# Px that a box keeps from walls. A leg is checked again with less, so that rounding cannot cut it.
_PLANNED_MARGIN: Final = 0.5
_KEPT_MARGIN: Final = 0.25
_BODY_STRAY: Final = 2.5  # px that a body's move may be off its line


@final
class Router:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._fields: Final[dict[Any, FlowField]] = {}  # for sets of goals, the latest used last

    def search(self, walk: Walk, size: i64, origin: Any, goal: Any, nearest: bool) -> tuple[Any, ...]:
        """Return the cells from `origin` on; with no way, just that one."""
        grid, diagonal = self.space.grid, bool(walk.diagonal)
        start = grid.index_of(origin[0], origin[1])
        if is_several(goal):
            field = self._field(goal, diagonal, size, walk.max_climb)
            if field.distance(start) != math.inf:
                return tuple(field.path(start))
            if not nearest:
                return (origin,)
            goal = min([((cell[0] - origin[0]) ** 2 + (cell[1] - origin[1]) ** 2, cell) for cell in goal])[1]
        cells, _ = find_route(grid, start, goal[0], goal[1], diagonal, size, walk.max_climb, nearest)
        return tuple(cells or [origin])

    def _field(self, goal: Any, diagonal: bool, size: i64, max_climb: float) -> FlowField:
        key: Any = (goal, diagonal, int(size), max_climb)
        field = self._fields.pop(key, None)
        if field is None or field.grid is not self.space.grid:
            field = field_to(self.space.grid, goal, diagonal, size, max_climb)
        self._fields[key] = field
        if len(self._fields) > _KEPT_FIELDS:
            del self._fields[next(iter(self._fields))]
        return field

    def first_route(self, walker: Walker, size: i64, here: Any) -> tuple[Any, ...]:
        """Return the way to the planned goal, by the path that the walk was given if that is not begun."""
        walk, route = walker.walk, walker.route
        given, route.given = route.given, ()
        if len(given) > 0 and given[-1] == walk.goal:
            cells = self.search(walk, size, here, given[0], False)
            return cells + given[1:] if cells[-1] == given[0] else cells
        return self.search(walk, size, here, route.goal, walker.settles())

    # For lone walkers.

    def begin(self, walker: Walker) -> None:
        """Plan from wherever the walker's center is."""
        grid, walk, route = self.space.grid, walker.walk, walker.route
        route.goal = walker.goal()
        self._set_out(walker, self.first_route(walker, i64(walk.size), cell_under(grid, route, walk.size)))
        self.review(walker)
        if route.next == 0 and route.open > 1 and _is_on_first_step(grid, walk):
            route.next = 1  # no going back to the center of a cell that it is already leaving

    def review(self, walker: Walker) -> None:
        """Deal with a change of the goal or the map. With no change it changes nothing."""
        grid, walk, route = self.space.grid, walker.walk, walker.route
        if walker.goal() != route.goal:
            route.goal = walker.goal()
            self._go_on(walker, True)
            return
        route.open = _open_cells(grid, walker)
        cut = route.open < len(route.cells)
        if walk.when_blocked is not Blocked.WAIT:
            if cut:
                self._go_on(walker, walk.when_blocked is Blocked.REPLAN)
        elif not is_goal(route.goal, route.cells[-1]) and not walk.nearest:
            onward = self.search(walk, i64(walk.size), route.cells[-1], route.goal, False)
            if is_goal(route.goal, onward[-1]) or cut:
                self._go_on(walker, True)
        elif route.open <= route.next and route.next > 0 and route.along > 0.0 and not _is_on_leg(route):
            _start_at(route, route.cells[route.next - 1 :], 0)
            route.open = _open_cells(grid, walker)

    def abandon(self, walker: Walker) -> None:
        """Drop a route. One that no search would find was given, and is kept to be taken up again."""
        walk, route = walker.walk, walker.route
        rest = route.cells[max(route.next - 1, 0) :]
        stepwise = not (walker.chases or is_several(walk.goal) or walk.any_angle) and len(rest) > 1
        if stepwise and rest != self.search(walk, i64(walk.size), rest[0], walk.goal, False):
            route.given = rest[1:]
        route.cells, route.next, route.open = (), 0, 0

    def _go_on(self, walker: Walker, search: bool) -> None:
        """Finish the present step, or turn back if that is closed; from there, search anew or stop.

        A leg may be long, so that is left at once.
        """
        grid, walk, route = self.space.grid, walker.walk, walker.route
        onward = False
        if walk.any_angle or _is_on_leg(route):
            origin = cell_under(grid, route, walk.size)
        else:
            onward = route.next > 0 and route.along > 0.0 and _open_cells(grid, walker) > route.next
            origin = route.cells[route.next if onward else max(route.next - 1, 0)]
        cells: tuple[Any, ...] = (origin,)
        if search:
            cells = self.search(walk, i64(walk.size), origin, route.goal, walker.settles())
        if onward:
            route.cells, route.next = (route.cells[route.next - 1], *cells), 1
        else:
            self._set_out(walker, cells)
        route.open = _open_cells(grid, walker)

    def _set_out(self, walker: Walker, cells: tuple[Any, ...]) -> None:
        grid, walk, route = self.space.grid, walker.walk, walker.route
        direct = False
        if walk.any_angle and len(cells) > 1:
            cells = smoothed(grid, walker, walk.size, cells)
            direct = _is_clear(grid, walker, walk.size, route.x, route.y, cells[1], True)
        _start_at(route, cells, int(direct))


def field_to(grid: Grid, goal: Any, diagonal: bool, size: i64, max_climb: float) -> FlowField:
    goals = [int(grid.index_of(cell[0], cell[1])) for cell in (goal if is_several(goal) else (goal,))]
    return FlowField(grid, goals, diagonal, size, max_climb)


def center_of(grid: Grid, size: float, cell: Any) -> tuple[float, float]:
    half = size / 2.0
    return (float(cell[0]) + half) * float(grid.tile_width), (float(cell[1]) + half) * float(grid.tile_height)


def cell_under(grid: Grid, route: RouteProgress, size: float) -> Any:
    """Return the cell whose center is nearest to the walker's."""
    inset, width, height = (size - 1.0) / 2.0, float(grid.tile_width), float(grid.tile_height)
    return math.floor(route.x / width - inset), math.floor(route.y / height - inset)


def smoothed(grid: Grid, walker: Walker, size: float, cells: tuple[Any, ...]) -> tuple[Any, ...]:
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
            if _is_clear(grid, walker, size, x, y, cells[further], True):
                at = further
            else:
                growing = False
            stride = stride * 2 if growing else stride >> 1
        corners.append(cells[at])
    return tuple(corners)


def _is_clear(grid: Grid, walker: Walker, size: float, x: float, y: float, cell: Any, planning: bool) -> bool:
    """Whether a walker can go straight from a point to a cell, on ground that is all like that cell's."""
    end = grid.index_of(cell[0], cell[1])
    if end < 0:
        return False
    ground, level = grid.cells[end], walker.walk.max_climb != math.inf
    width, height = float(grid.tile_width), float(grid.tile_height)
    margin = (_PLANNED_MARGIN if planning else _KEPT_MARGIN) + (0.0 if walker.box is None else _BODY_STRAY)
    reach_x = max(walker.half_x, (size - 1.0) * width / 2.0) + margin
    reach_y = max(walker.half_y, (size - 1.0) * height / 2.0) + margin
    to_x, to_y = center_of(grid, size, cell)
    dx, dy = to_x - x, to_y - y
    first_row: i64 = math.floor((min(y, to_y) - reach_y) / height)
    for row in range(first_row, i64(math.ceil((max(y, to_y) + reach_y) / height))):
        enter, leave = 0.0, 1.0  # the share of the leg for which the box is in this row
        if dy != 0.0:
            above = (float(row) * height - reach_y - y) / dy
            below = (float(row + 1) * height + reach_y - y) / dy
            enter, leave = max(min(above, below), 0.0), min(max(above, below), 1.0)
        left, right = x + min(dx * enter, dx * leave) - reach_x, x + max(dx * enter, dx * leave) + reach_x
        for column in range(i64(math.floor(left / width)), i64(math.ceil(right / width))):
            index = grid.index_of(column, row)
            if index < 0 or not is_like(grid.cells[index], ground, planning, level):
                return False
    return True


def is_like(shape: Shape, ground: Shape, in_cost: bool, in_height: bool) -> bool:
    """Whether a straight leg over some ground may cross a cell."""
    if not shape.walkable or (in_cost and shape.cost != ground.cost):
        return False
    return not in_height or (shape.height == ground.height and shape.ramp_x == 0.0 and shape.ramp_y == 0.0)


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
            if not _is_clear(grid, walker, walk.size, x, y, cell, False):
                return number
        else:
            here, there = grid.index_of(last[0], last[1]), grid.index_of(cell[0], cell[1])
            if not can_step(grid, here, there, i64(walk.size), walk.max_climb):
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
    in_line = abs((route.x - x) * (to_y - y) - (route.y - y) * (to_x - x)) < SLACK
    return in_line and (route.x - x) * (to_x - x) + (route.y - y) * (to_y - y) > 0.0
