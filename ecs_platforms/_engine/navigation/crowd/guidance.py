"""How far a walker has to go from each cell near it.

A large party shares a distance field, which knows that exactly. A field for each walker would cost a map's
worth of memory, so the others have a route, and reckon by the cheapest way back onto it.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ....components.choices import Blocked
from ....components.walking import is_several
from ..cells import DIAGONAL, Cell, heading_of
from ..graph import Graph, can_step, name_of
from ..hindrance import can_close_in
from ..itinerary import first_route, straightened
from ..walker import SLACK, Router, is_goal
from .floor import Floor
from .members import FIELD, LOST, ROUTE, STANDING, Member

WINDOW: Final[i64] = 6  # cells of a route, within which a walker that leaves it comes back
FEWEST_SHARERS: Final[i64] = 8
CELLS_A_SHARER: Final[i64] = 256  # a field is worth its memory to one walker for each so many cells


def step_cost(graph: Graph, node: i64, heading: i64) -> float:
    cost = graph.cells[node + graph.stride(heading)].cost
    return cost if heading < 4 else cost * DIAGONAL


def heading_between(graph: Graph, node: i64, other: i64) -> i64:
    here, there = graph.cells[node], graph.cells[other]
    return heading_of(there.x - here.x, there.y - here.y)


def has_route(member: Member) -> bool:
    """Whether its cells go on beyond its node."""
    return member.place_in_route() + 1 < len(member.route.cells)


@final
class Guidance:
    def __init__(self, floor: Floor, router: Router) -> None:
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

    # Planning.

    def plan(self, member: Member) -> None:
        """Find a member's way from its node."""
        walk, route, state, party = member.walk, member.route, member.state, member.party
        here = route.cells[member.place_in_route()]
        route.goal = member.goal()
        large = party.count >= max(FEWEST_SHARERS, len(self.grid.cells) // CELLS_A_SHARER)
        own = len(route.given) > 0 or walk.when_blocked is Blocked.STOP or bool(walk.any_angle)
        if (large or is_several(route.goal)) and not own and party.field.distance(member.node) != math.inf:
            state.guide = FIELD
            self._set_route(member, (here,))
            state.left = state.best = party.field.distance(member.node)
            return
        given = len(route.given) > 0
        cells = first_route(self.router, member, member.span, here)
        if given and (cells[-1] != route.goal or self._is_cut(member, cells, 0)):
            cells = self.router.search(walk, member.span, here, route.goal, member.settles())
        if not is_goal(route.goal, cells[-1]) and not member.settles():
            self._lose(member)
            return
        if walk.any_angle and not given:
            cells = along_lines(self.floor, member, cells)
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
        left = member.party.field.distance(member.node)
        if state.stance == STANDING and not has_route(member):
            if left == math.inf:
                self.plan(member)
            elif abs(left - state.left) > SLACK:
                state.best += left - state.left
                state.left = left

    def _lose(self, member: Member) -> None:
        route, state = member.route, member.state
        if state.guide != LOST or has_route(member):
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
            heading = heading_between(graph, last, node)
            if node != last + graph.stride(heading):
                return True
            # A given path may go diagonally where a search would not.
            if not graph.cells[last].leads(heading) and not can_step(
                self.grid, last, node, member.span, graph.max_climb
            ):
                return True
            last = node
        return False

    def cost_of(self, member: Member, cells: tuple[Any, ...], first: int, last: int) -> float:
        graph, cost = member.graph, 0.0
        before = graph.cells[self.node_of(cells[first])]
        for place in range(first + 1, last + 1):
            cell = graph.cells[self.node_of(cells[place])]
            cost += _cost_between(before, cell)
            before = cell
        return cost

    # For a member that stands.

    def has_caught_up(self, member: Member, node: i64) -> bool:
        """Whether a chaser needs the crowd no more at a node. Without `avoid` it has yet to close in."""
        quarry, box, space = member.quarry, member.box, self.router.space
        if quarry is None or not quarry.is_beside(self.name(member, node), member.span):
            return False
        x, y = self.floor.center(member, member.graph.cells[node].x, member.graph.cells[node].y)
        return bool(member.walk.avoid) or box is None or can_close_in(space, member, box, x, y)

    def wish(self, member: Member) -> i64:
        """Return the heading that it would take if it were alone, or -1."""
        route, state = member.route, member.state
        if route.next < len(route.cells):
            here: tuple[int, ...] = route.cells[route.next - 1]
            there: tuple[int, ...] = route.cells[route.next]
            return heading_of(i64(there[0]) - i64(here[0]), i64(there[1]) - i64(here[1]))
        return member.party.field.heading(member.node) if state.guide == FIELD else i64(-1)

    def ahead(self, member: Member, node: i64, steps: int) -> i64:
        """Return the node after one that is `steps` along its way, or -1 at the end."""
        route, state = member.route, member.state
        if route.next + steps < len(route.cells):
            return self.node_of(route.cells[route.next + steps])
        return member.party.field.next_index(node) if state.guide == FIELD else i64(-1)

    def remaining(self, member: Member, node: i64) -> float:
        """Return the cost of its way from a node near it; infinity if that is not known."""
        route, state, graph = member.route, member.state, member.graph
        if state.guide == LOST:
            return 0.0
        if state.guide == FIELD and route.next == len(route.cells):
            return member.party.field.distance(node)
        last = min(route.next - 1 + int(WINDOW), len(route.cells) - 1)
        rest = state.left - self.cost_of(member, route.cells, route.next - 1, last)
        start, least = graph.cells[node], math.inf
        later: Cell | None = None
        for place in range(last, route.next - 2, -1):
            cell = graph.cells[self.node_of(route.cells[place])]
            if later is not None:
                rest += _cost_between(cell, later)
            later = cell
            for way in range(i64(2)):
                if rest + _least_cost(graph, start, cell) < least - SLACK:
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
        joint = member.graph.cells[self.node_of(route.cells[self._joint])]
        self._connect(member, member.graph.cells[node], joint, self._early, cells)
        return tuple(cells) + route.cells[self._joint + 1 :]

    def turn(self, member: Member, heading: i64) -> None:
        """Make a neighbor the next of its cells."""
        route, state, node = member.route, member.state, member.node + member.graph.stride(heading)
        if route.next < len(route.cells) and self.node_of(route.cells[route.next]) == node:
            state.left -= step_cost(member.graph, member.node, heading)
            return
        left = self.remaining(member, node)
        step: tuple[Any, ...] = (route.cells[route.next - 1], self.name(member, node))
        if left == math.inf:  # a thing that it stood in bars the way back
            state.left += step_cost(member.graph, node, heading ^ 2)
            route.cells = step + route.cells[route.next - 1 :]
        else:
            route.cells, state.left = step + self.way_back(member, node), left
        route.next = 1

    def skip_ahead(self, member: Member) -> i64:
        """Make the end of the longest free leg the next of its cells, and return that node."""
        route, state, end = member.route, member.state, leg_end(self.floor, member)
        state.left -= self.cost_of(member, route.cells, route.next - 1, end)
        route.next = end
        return self.node_of(route.cells[end])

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
            cost += cell.cost if heading < 4 else cell.cost * DIAGONAL
            if cells is not None:
                cells.append(name_of(self.grid, cell))
        return cost


def _cost_between(before: Cell, cell: Cell) -> float:
    return cell.cost if before.x == cell.x or before.y == cell.y else cell.cost * DIAGONAL


def _least_cost(graph: Graph, a: Cell, b: Cell) -> float:
    across, down = abs(float(a.x - b.x)), abs(float(a.y - b.y))
    return (max(across, down) + min(across, down) * (DIAGONAL - 1.0)) * graph.least_cost


LONGEST_LEG: Final = 5  # cells; others must wait for all of a leg that they cross


def along_lines(floor: Floor, member: Member, cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a route with the same corners as its legs would have, whose steps keep close to those legs."""
    grid, graph = floor.grid, member.graph
    laid = [cells[0]]
    place = 0
    for corner in straightened(grid, member, float(member.span), cells)[1:]:
        end = cells.index(corner, place + 1)
        start = graph.cells[grid.index_of(cells[place][0], cells[place][1])]
        line = _line(graph, start, graph.cells[grid.index_of(corner[0], corner[1])])
        laid.extend([name_of(grid, cell) for cell in line] if len(line) > 0 else cells[place + 1 : end + 1])
        place = end
    return tuple(laid)


def _line(graph: Graph, start: Cell, end: Cell) -> list[Cell]:
    """Return the cells after `start` that are nearest to the line; none if a step between them is closed."""
    across, down = end.x - start.x, end.y - start.y
    line: list[Cell] = []
    cell = start
    while cell is not end:
        dx, dy = _sign(end.x - cell.x), _sign(end.y - cell.y)
        off = (cell.x - start.x) * down - (cell.y - start.y) * across
        by_x, by_y, by_both = off + dx * down, off - dy * across, off + dx * down - dy * across
        if (
            dx != 0
            and dy != 0
            and not (graph.diagonal and abs(float(by_both)) <= min(abs(float(by_x)), abs(float(by_y))))
        ):
            dx, dy = (dx, i64(0)) if abs(float(by_x)) <= abs(float(by_y)) else (i64(0), dy)
        heading = heading_of(dx, dy)
        if not cell.leads(heading):
            return []
        cell = graph.cells[graph.index(cell) + graph.stride(heading)]
        line.append(cell)
    return line


def _sign(value: i64) -> i64:
    return i64(value > 0) - i64(value < 0)


def leg_end(floor: Floor, member: Member) -> int:
    """Return the place of the furthest of its cells that a standing member can go straight to."""
    route, here = member.route, member.graph.cells[member.node]
    place = route.next
    while place + 1 < min(len(route.cells), route.next + LONGEST_LEG):
        cell = route.cells[place + 1]
        there = member.graph.cells[floor.grid.index_of(cell[0], cell[1])]
        if there is here or not _is_empty(floor, member, here, there):
            break
        place += 1
    return place


def _is_empty(floor: Floor, member: Member, here: Cell, there: Cell) -> bool:
    """Whether the rectangle between two nodes is all of one ground, with nothing and nobody else on it."""
    cells, level = floor.grid.cells, member.walk.max_climb != math.inf
    ground = cells[member.node]
    for row in range(min(here.y, there.y), max(here.y, there.y) + member.span):
        for column in range(min(here.x, there.x), max(here.x, there.x) + member.span):
            shape, spot = cells[row * floor.columns + column], floor.spots[row * floor.columns + column]
            if (
                not shape.walkable
                or shape.cost != ground.cost
                or len(spot.obstacles) > 0
                or spot.wanted == floor.run
            ):
                return False
            if level and (shape.height != ground.height or shape.ramp_x != 0.0 or shape.ramp_y != 0.0):
                return False
            if len(spot.users) > int(spot.holder is member):
                return False
    return True
