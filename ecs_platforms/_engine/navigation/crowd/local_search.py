"""The searches round a member that stands: for a detour round what blocks it, and for a passing place.

Members that meet a stream coming the other way keep to the right, and close up into files. Without that,
each side packs the whole mouth of a passage, and they get through one at a time.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..cells import Cell, step_x, step_y
from ..graph import LOCK, Graph
from ..walker import SLACK
from .floor import FREE, Floor, area_between
from .guidance import Guidance
from .records import FIELD, Member

FIRST_LANE: Final = 8  # steps; a lane is marked further only if the passing place is far
_WRONG_SIDE: Final = 3.0  # the cost that is added to a passing place on the passer's right
_PASSING_SEARCH: Final[i64] = 4096  # cells


@final
class LocalSearch:
    def __init__(self, guidance: Guidance) -> None:
        self.floor: Final[Floor] = guidance.floor
        self.guidance: Final = guidance
        self._lane: i64 = 0
        self.turning: i64 = -1  # where the way to the last passing place leaves the lane

    # Detours.

    def detour(self, member: Member, walkers: bool, most: i64) -> bool:
        """Route a member round obstacles, or round `walkers` too, to some cell that is nearer its goal."""
        route, graph = member.route, member.graph
        later: dict[int, int] = {}  # the rest of its route, which a long way round may join anywhere
        if not walkers:
            for place in range(route.next, len(route.cells)):
                later[int(self.guidance.node_of(route.cells[place]))] = place
        keeps_right = walkers and self.guidance.keeps_right(member)
        line = self.guidance.preferred_heading(member) if keeps_right else i64(-1)
        with LOCK:
            start = graph.cells[member.node]
            frontier = graph.spread_from(start)
            while frontier.length > 0 and most > 0:
                most -= 1
                cell = frontier.take()
                node = graph.index(cell)
                if cell is not start and self._take_way(member, cell, later, walkers):
                    return True
                for heading in range(i64(8)):
                    if not cell.leads(heading):
                        continue
                    other = graph.cells[node + graph.stride(heading)]
                    if other.search == frontier.search and other.spent <= cell.spent:
                        continue
                    if is_to_the_left(line, other.x - start.x, other.y - start.y):
                        continue
                    if self._is_passable(member, node, heading, walkers):
                        frontier.offer(other, cell.spent + other.entry_cost(heading), node, heading)
        return False

    def _is_passable(self, member: Member, node: i64, heading: i64, walkers: bool) -> bool:
        if walkers:
            return self.floor.hindrance(member, node, heading, member) == FREE
        return not self.floor.is_walled(member, node, heading)

    def _take_way(self, member: Member, cell: Cell, later: dict[int, int], brief: bool) -> bool:
        """If a cell that the search has reached is nearer the goal, make the way by it the member's route."""
        route, state, guidance, node = member.route, member.state, self.guidance, member.graph.index(cell)
        left = guidance.remaining(member, node)
        rest: tuple[Any, ...]
        if left < state.left - SLACK:
            rest = guidance.way_back(member, node)
        elif len(later) > 0 and int(node) in later:
            place = later[int(node)]
            left = state.left - guidance.cost_of(member, route.cells, route.next - 1, place)
            rest = route.cells[place + 1 :]
        elif not brief and self._is_an_end(member, node, len(later) > 0):
            left, rest = 0.0, ()
        else:
            return False
        left += cell.spent
        if not brief:  # from now on, progress is measured along the longer way
            state.best += left - state.left
        way = [guidance.name(member, node) for node in _way_to(member.graph, cell)]
        route.cells, route.next, state.left = tuple(way) + rest, 1, left
        return True

    def _is_an_end(self, member: Member, node: i64, on_a_detour: bool) -> bool:
        """Whether its walk could end at a node too: at another goal, or another side of its target."""
        if self.guidance.has_caught_up(member, node):
            return True
        return on_a_detour and member.state.guide == FIELD and member.group.field.distance(node) == 0.0

    def is_goal_covered(self, member: Member) -> bool:
        """Whether obstacles stand on all of its goals, so that no way round can end there."""
        if member.state.guide != FIELD:
            return self.floor.is_covered(member, self.guidance.node_of(member.route.cells[-1]))
        goals = member.group.field.goals
        return all(self.floor.is_covered(member, goal) for goal in goals if member.graph.is_free(goal))

    # Passing places. A lane is the cells that one member is about to need.

    def mark_lane(self, member: Member, steps: int) -> i64:
        """Mark a new lane along its way. Return the node where that ends, or -1 if it goes further."""
        self._lane += 1
        self.turning = -1
        node = member.node
        for step in range(steps):
            onward = self.guidance.ahead(member, node, step)
            if onward < 0:
                return node
            self.mark_step(member, node, onward)
            node = onward
        return -1

    def mark_step(self, member: Member, node: i64, onward: i64) -> None:
        left, top, right, bottom = area_between(member, member.graph.cells[node], member.graph.cells[onward])
        for row in range(top, bottom):
            for column in range(left, right):
                self.floor.cell_at(row * self.floor.columns + column).lane = self._lane

    def is_on_lane(self, member: Member, node: i64) -> bool:
        for row in range(member.span):
            for column in range(member.span):
                if self.floor.cells[node + row * self.floor.columns + column].lane == self._lane:
                    return True
        return False

    def passing_place(self, member: Member, passer: Member) -> i64:
        """Return the first heading of a member's way to a free place off the passer's lane, or -1.

        It does not go past the passer, nor past its goal in a passage, behind which it could be shut in.
        """
        steps = FIRST_LANE
        with LOCK:
            while True:
                end = self.mark_lane(passer, steps)
                if not self.is_on_lane(member, member.node):
                    return -1
                found = self._nearest_passing_place(member, passer, end)
                if found is None:
                    return -1
                if end >= 0 or found.spent + float(member.span + passer.span) < float(steps):
                    break
                steps *= 4
            way = _way_to(member.graph, found)
            # Those that it pushes on the way must not take the place.
            if self.is_on_lane(member, way[1]):
                self.turning = next(node for node in way if not self.is_on_lane(member, node))
                for place in range(1, len(way)):
                    self.mark_step(member, way[place - 1], way[place])
            return member.graph.cells[way[1]].heading

    def _nearest_passing_place(self, member: Member, passer: Member, end: i64) -> Cell | None:
        graph, floor = member.graph, self.floor
        frontier = graph.spread_from(graph.cells[member.node])
        best: Cell | None = None
        least = math.inf
        line, passing = self.guidance.preferred_heading(passer), passer.graph.cells[passer.node]
        for _ in range(_PASSING_SEARCH):
            if frontier.length == 0:
                break
            cell = frontier.take()
            node = graph.index(cell)
            if best is not None and cell.spent > best.spent:
                break
            if not self.is_on_lane(member, node) and floor.holder_at(member, node) is None:
                left = self.guidance.remaining(member, node)
                if line >= 0 and not is_to_the_left(line, cell.x - passing.x, cell.y - passing.y):
                    left += _WRONG_SIDE
                if best is None or left < least:
                    best, least = cell, left
            elif end < 0 or not (_is_narrow(cell) and _share_cells(member, cell, passer, end)):
                for heading in range(i64(4)):
                    if floor.is_open(member, node, heading):
                        other = graph.cells[node + graph.stride(heading)]
                        if not _share_cells(member, other, passer, passer.node):
                            frontier.offer(other, cell.spent + 1.0, node, heading)
        return best


def _is_narrow(cell: Cell) -> bool:
    return (cell.steps & 1) + (cell.steps >> 1 & 1) + (cell.steps >> 2 & 1) + (cell.steps >> 3 & 1) <= 2


def _share_cells(member: Member, cell: Cell, other: Member, node: i64) -> bool:
    theirs = other.graph.cells[node]
    return -member.span < cell.x - theirs.x < other.span and -member.span < cell.y - theirs.y < other.span


def _way_to(graph: Graph, cell: Cell) -> list[int]:
    nodes = [int(graph.index(cell))]
    while cell.parent >= 0:
        nodes.append(int(cell.parent))
        cell = graph.cells[cell.parent]
    nodes.reverse()
    return nodes


def is_to_the_left(heading: i64, dx: i64, dy: i64) -> bool:
    """Whether an offset is to the left of a heading. None is to the left of -1."""
    return heading >= 0 and step_x(heading) * dy < step_y(heading) * dx
