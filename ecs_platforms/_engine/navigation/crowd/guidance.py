"""A member's way to its goal, and how far that is from each cell near it.

A large group shares a flow field, which knows that exactly. A field for each member would cost a map's
worth of memory, so the others have a route, and reckon by the cheapest way back onto it.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ....components._numbers import magnitude
from ....components.choices import Blocked
from ....components.walking import is_several
from ...collision.space import Space
from ..bodies import can_close_in
from ..cells import DIAGONAL, Cell, heading_of, opposite, sign
from ..graph import Graph, can_step, name_of
from ..routing import Router, is_like, smoothed
from ..walker import SLACK, is_goal
from .floor import Floor, area_between
from .records import FIELD, LOST, MOVING, ROUTE, STANDING, Member

_WINDOW: Final = 6  # cells of a route, within which a member that leaves it comes back
_FEWEST_SHARERS: Final[i64] = 8
_CELLS_A_SHARER: Final[i64] = 256  # a field is worth its memory to one member for each so many cells
_LONGEST_LEG: Final = 5  # cells; others must wait for all of a leg that they cross
_BEARING_STEPS: Final = 8  # of its way, by which a member's direction is judged
_COUNTERFLOW: Final = 1.0  # s for which it keeps to the right after hearing of one that comes the other way


@final
class Guidance:
    def __init__(self, floor: Floor, router: Router) -> None:
        self.space: Final[Space] = router.space
        self.floor: Final = floor
        self.grid: Final = floor.grid
        self.router: Final = router
        # Of the way back that `remaining` last found: where it joins, and whether it turns early or late.
        self._joint = 0
        self._early = False

    def node_of(self, cell: tuple[int, ...]) -> i64:
        return self.grid.index_of(cell[0], cell[1])

    def name(self, member: Member, node: i64) -> Any:
        return name_of(self.grid, member.graph.cells[node])

    def next_node(self, member: Member) -> i64:
        """Return the next of its cells, or -1."""
        route = member.route
        return self.node_of(route.cells[route.next]) if route.next < len(route.cells) else i64(-1)

    def _cell(self, member: Member, name: tuple[int, ...]) -> Cell:
        return member.graph.cells[self.node_of(name)]

    # Planning.

    def plan(self, member: Member) -> None:
        """Find a member's way from its node."""
        walk, route, state, group = member.walk, member.route, member.state, member.group
        here = route.cells[member.place_in_route()]
        route.goal = member.goal()
        large = group.count >= max(_FEWEST_SHARERS, len(self.grid.cells) // _CELLS_A_SHARER)
        own = len(route.given) > 0 or walk.when_blocked is Blocked.STOP or bool(walk.any_angle)
        if (large or is_several(route.goal)) and not own and group.field.distance(member.node) != math.inf:
            state.guide = FIELD
            self._set_route(member, (here,))
            state.left = state.best = group.field.distance(member.node)
            return
        given = len(route.given) > 0
        cells = self.router.first_route(member, member.span, here)
        if given and (cells[-1] != route.goal or self._is_cut(member, cells, 0)):
            cells = self.router.search(walk, member.span, here, route.goal, member.settles())
        if not is_goal(route.goal, cells[-1]) and not member.settles():
            self._lose(member)
            return
        if walk.any_angle and not given:
            cells = self._along_lines(member, cells)
        state.guide = ROUTE
        self._set_route(member, cells)
        state.left = state.best = self.cost_of(member, cells, 0, len(cells) - 1)

    def review(self, member: Member) -> None:
        """Deal with a change of the goal or the map. With no change it changes nothing."""
        walk, route, state = member.walk, member.route, member.state
        if route.goal != member.goal():
            self.plan(member)
        elif state.guide == LOST:
            if walk.when_blocked is Blocked.WAIT:
                self.plan(member)
        elif not self._is_cut(member, route.cells, member.place_in_route()):
            self.read_field(member)
        elif walk.when_blocked is Blocked.STOP:
            self._lose(member)
        else:
            self.plan(member)

    def read_field(self, member: Member) -> None:
        """Bring a member that goes by its field up to date with that."""
        state = member.state
        if state.guide != FIELD:
            return
        # Ask even on a detour: a field that was first filled in during a search would spoil that search.
        left = member.group.field.distance(member.node)
        if state.stance == STANDING and not member.has_route():
            if left == math.inf:
                self.plan(member)
            elif abs(left - state.left) > SLACK:
                state.best += left - state.left
                state.left = left

    def _lose(self, member: Member) -> None:
        route, state = member.route, member.state
        if state.guide != LOST or member.has_route():
            state.guide, state.left, state.best = LOST, 0.0, 0.0
            self._set_route(member, (route.cells[member.place_in_route()],))

    def _set_route(self, member: Member, cells: tuple[Any, ...]) -> None:
        """Take cells that begin with the member's node."""
        route, state = member.route, member.state
        if state.stance == STANDING:
            route.cells, route.next = cells, 1
        elif route.next == 0:
            route.cells = cells
        else:
            route.cells, route.next = (route.cells[route.next - 1], *cells), 1

    def _is_cut(self, member: Member, cells: tuple[Any, ...], first: int) -> bool:
        graph, last = member.graph, member.node
        for place in range(first + 1, len(cells)):
            node = self.node_of(cells[place])
            if node == last or not graph.is_free(node):
                return True
            here, there = graph.cells[last], graph.cells[node]
            heading = heading_of(there.x - here.x, there.y - here.y)
            if node != last + graph.stride(heading):
                return True
            # A given path may go diagonally where a search would not.
            if not (here.leads(heading) or can_step(self.grid, last, node, member.span, graph.max_climb)):
                return True
            last = node
        return False

    def cost_of(self, member: Member, cells: tuple[Any, ...], first: int, last: int) -> float:
        before, cost = self._cell(member, cells[first]), 0.0
        for place in range(first + 1, last + 1):
            cell = self._cell(member, cells[place])
            cost += _cost_between(before, cell)
            before = cell
        return cost

    # For a member that stands.

    def has_caught_up(self, member: Member, node: i64) -> bool:
        """Whether a chaser needs the crowd no more at a node. Without `avoid` it has yet to close in."""
        target, box = member.target, member.box
        if target is None or not target.is_beside(self.name(member, node), member.span):
            return False
        x, y = self.floor.center(member, node)
        return bool(member.walk.avoid) or box is None or can_close_in(self.space, member, box, x, y)

    def preferred_heading(self, member: Member) -> i64:
        """Return the heading that it would take if it were alone, or -1."""
        route = member.route
        if route.next < len(route.cells):
            here: tuple[int, ...] = route.cells[route.next - 1]
            there: tuple[int, ...] = route.cells[route.next]
            return heading_of(i64(there[0]) - i64(here[0]), i64(there[1]) - i64(here[1]))
        return member.group.field.heading(member.node) if member.state.guide == FIELD else i64(-1)

    def ahead(self, member: Member, node: i64, steps: int) -> i64:
        """Return the node after one that is `steps` along its way, or -1 at the end."""
        route = member.route
        if route.next + steps < len(route.cells):
            return self.node_of(route.cells[route.next + steps])
        return member.group.field.next_index(node) if member.state.guide == FIELD else i64(-1)

    def remaining(self, member: Member, node: i64) -> float:
        """Return the cost of its way from a node near it; infinity if that is not known."""
        route, state, graph = member.route, member.state, member.graph
        if state.guide == LOST:
            return 0.0
        if state.guide == FIELD and route.next == len(route.cells):
            return member.group.field.distance(node)
        last = min(route.next - 1 + _WINDOW, len(route.cells) - 1)
        rest = state.left - self.cost_of(member, route.cells, route.next - 1, last)
        start, least = graph.cells[node], math.inf
        later: Cell | None = None
        for place in range(last, route.next - 2, -1):
            cell = self._cell(member, route.cells[place])
            if later is not None:
                rest += _cost_between(cell, later)
            later = cell
            across, down = abs(float(start.x - cell.x)), abs(float(start.y - cell.y))
            at_least = rest + (max(across, down) + min(across, down) * (DIAGONAL - 1.0)) * graph.least_cost
            for way in range(i64(2)):
                if at_least < least - SLACK:
                    cost = rest + self._connect(member, start, cell, way == 1, None)
                    if cost < least - SLACK:
                        least, self._joint, self._early = cost, place, way == 1
        return least

    def way_back(self, member: Member, node: i64) -> tuple[Any, ...]:
        """Return the cells after a node, on the way that `remaining` has just priced."""
        route, state = member.route, member.state
        if state.guide == LOST or (state.guide == FIELD and route.next == len(route.cells)):
            return ()
        cells: list[Any] = []
        joint = self._cell(member, route.cells[self._joint])
        self._connect(member, member.graph.cells[node], joint, self._early, cells)
        return tuple(cells) + route.cells[self._joint + 1 :]

    def turn(self, member: Member, heading: i64) -> None:
        """Make a neighbor the next of its cells."""
        route, state, node = member.route, member.state, member.node + member.graph.stride(heading)
        if self.next_node(member) == node:
            state.left -= member.graph.step_cost(member.node, heading)
            return
        left = self.remaining(member, node)
        step: tuple[Any, ...] = (route.cells[route.next - 1], self.name(member, node))
        if left == math.inf:  # an obstacle that it stood in bars the way back
            state.left += member.graph.step_cost(node, opposite(heading))
            route.cells = step + route.cells[route.next - 1 :]
        else:
            route.cells, state.left = step + self.way_back(member, node), left
        route.next = 1

    def _connect(self, member: Member, cell: Cell, end: Cell, early: bool, cells: list[Any] | None) -> float:
        """Return the cost of a way with one bend, which goes aslant either early or late."""
        graph, cost = member.graph, 0.0
        while cell is not end:
            dx, dy = end.x - cell.x, end.y - cell.y
            if not graph.diagonal:
                if dx != 0 and dy != 0:
                    dx, dy = (dx, i64(0)) if early else (i64(0), dy)
            elif not early and dx * dx != dy * dy:
                dx, dy = (dx, i64(0)) if dx * dx > dy * dy else (i64(0), dy)
            heading, node = heading_of(dx, dy), graph.index(cell)
            if not cell.leads(heading) or self.floor.is_walled(member, node, heading):
                return math.inf
            cell = graph.cells[node + graph.stride(heading)]
            cost += cell.entry_cost(heading)
            if cells is not None:
                cells.append(name_of(self.grid, cell))
        return cost

    # Counterflow.

    def keeps_right(self, member: Member) -> bool:
        """Whether it has lately heard of one that comes the other way."""
        met = member.state.opposed
        return met > 0 and float(self.space.clock() - met) < _COUNTERFLOW * self.space.tick_rate

    def are_opposed(self, a: Member, b: Member) -> bool:
        if a.group is b.group:
            return False
        a_x, a_y = self._bearing(a)
        b_x, b_y = self._bearing(b)
        return a_x * b_x + a_y * b_y < 0

    def _bearing(self, member: Member) -> tuple[i64, i64]:
        node, first = member.node, int(member.state.stance == MOVING)
        for step in range(first, first + _BEARING_STEPS):
            onward = self.ahead(member, node, step)
            if onward < 0:
                break
            node = onward
        here, there = member.graph.cells[member.node], member.graph.cells[node]
        return there.x - here.x, there.y - here.y

    # Walking at any angle.

    def _along_lines(self, member: Member, cells: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return a route with the corners of the smoothed one, whose steps keep close to its legs."""
        laid, place = [cells[0]], 0
        for corner in smoothed(self.grid, member, float(member.span), cells)[1:]:
            end = cells.index(corner, place + 1)
            line = _line(member.graph, self._cell(member, cells[place]), self._cell(member, corner))
            laid.extend([name_of(self.grid, cell) for cell in line] or cells[place + 1 : end + 1])
            place = end
        return tuple(laid)

    def skip_ahead(self, member: Member) -> i64:
        """Make the furthest of its cells that it can go straight to the next, and return that node."""
        route, end = member.route, member.route.next
        last = min(len(route.cells), route.next + _LONGEST_LEG) - 1
        while end < last and self._is_empty(member, self._cell(member, route.cells[end + 1])):
            end += 1
        member.state.left -= self.cost_of(member, route.cells, route.next - 1, end)
        route.next = end
        return self.next_node(member)

    def _is_empty(self, member: Member, there: Cell) -> bool:
        """Whether the rectangle up to another node is all of one ground, with nothing and nobody on it."""
        floor, shapes, here = self.floor, self.grid.cells, member.graph.cells[member.node]
        ground, level = shapes[member.node], member.walk.max_climb != math.inf
        left, top, right, bottom = area_between(member, here, there)
        for row in range(top, bottom):
            for index in range(row * floor.columns + left, row * floor.columns + right):
                cell = floor.cells[index]
                taken = len(cell.users) > int(cell.holder is member) or cell.reserved == floor.tick
                if taken or len(cell.obstacles) > 0 or not is_like(shapes[index], ground, True, level):
                    return False
        return there is not here


def _cost_between(before: Cell, cell: Cell) -> float:
    return cell.cost if before.x == cell.x or before.y == cell.y else cell.cost * DIAGONAL


def _line(graph: Graph, start: Cell, end: Cell) -> list[Cell]:
    """Return the cells after `start` that are nearest to the line; none if a step between them is closed."""
    across, down = end.x - start.x, end.y - start.y
    line: list[Cell] = []
    cell = start
    while cell is not end:
        dx, dy = sign(end.x - cell.x), sign(end.y - cell.y)
        off = (cell.x - start.x) * down - (cell.y - start.y) * across
        by_x, by_y = magnitude(off + dx * down), magnitude(off - dy * across)
        aslant = graph.diagonal and magnitude(off + dx * down - dy * across) <= min(by_x, by_y)
        if dx != 0 and dy != 0 and not aslant:
            dx, dy = (dx, i64(0)) if by_x <= by_y else (i64(0), dy)
        heading = heading_of(dx, dy)
        if not cell.leads(heading):
            return []
        cell = graph.neighbor(cell, heading)
        line.append(cell)
    return line
