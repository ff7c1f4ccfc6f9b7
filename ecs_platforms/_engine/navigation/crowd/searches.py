"""The searches round a walker that stands: for a way round what blocks it, and for a place to step aside.

Walkers that meet a stream coming the other way keep to the right, and close up into files. Without that,
each side packs the whole mouth of a passage, and they get through one at a time.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..cells import Cell, step_x, step_y
from ..graph import LOCK, Graph
from ..walker import SLACK
from .floor import FREE, Floor
from .guidance import Guidance, step_cost
from .members import FIELD, MOVING, Member

NEARBY: Final[i64] = 32  # cells that a quick search looks at
EVERYWHERE: Final[i64] = 1 << 30
WRONG_SIDE: Final = 3.0  # the cost that is added to a refuge on the passer's right
FIRST_LANE: Final = 8  # steps; a lane is marked further only if a refuge is far
REFUGE_SEARCH: Final[i64] = 4096  # cells


@final
class Searches:
    def __init__(self, floor: Floor, guidance: Guidance) -> None:
        self.floor: Final = floor
        self.guidance: Final = guidance
        self._lane: i64 = 0
        self.turning: i64 = -1  # where the way to the last refuge leaves the lane

    # Ways round.

    def go_round(self, member: Member, walkers: bool, most: i64) -> bool:
        """Route a member round things, or round `walkers` too, to some cell that is nearer its goal."""
        route, graph, floor = member.route, member.graph, self.floor
        later: dict[int, int] = {}  # the rest of its route, which a long way round may join anywhere
        if not walkers:
            for place in range(route.next, len(route.cells)):
                later[int(self.guidance.node_of(route.cells[place]))] = place
        line = self.guidance.wish(member) if walkers and is_wary(self.guidance, member) else i64(-1)
        with LOCK:
            frontier, start = graph.frontier, graph.cells[member.node]
            frontier.begin(start, start, 0.0, graph.diagonal)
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
                    if line >= 0 and is_to_the_left(line, other.x - start.x, other.y - start.y):
                        continue
                    if walkers:
                        if floor.hindrance(member, node, heading, member) != FREE:
                            continue
                    elif floor.is_walled(member, node, heading):
                        continue
                    frontier.offer(other, cell.spent + step_cost(graph, node, heading), node, heading)
        return False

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
        """Whether its walk could end at a node too: at another goal, or another side of its quarry."""
        if self.guidance.has_caught_up(member, node):
            return True
        return on_a_detour and member.state.guide == FIELD and member.party.field.distance(node) == 0.0

    def is_goal_covered(self, member: Member) -> bool:
        """Whether things stand on all of its goals, so that no way round can end there."""
        if member.state.guide != FIELD:
            return self.floor.is_covered(member, self.guidance.node_of(member.route.cells[-1]))
        for goal in member.party.field.goals:
            if member.graph.is_free(goal) and not self.floor.is_covered(member, goal):
                return False
        return True

    # Stepping aside. A lane is the cells that one walker is about to need.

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
        here, there, floor = member.graph.cells[node], member.graph.cells[onward], self.floor
        for row in range(min(here.y, there.y), max(here.y, there.y) + member.span):
            for column in range(min(here.x, there.x), max(here.x, there.x) + member.span):
                floor.spot(row * floor.columns + column).lane = self._lane

    def is_on_lane(self, member: Member, node: i64) -> bool:
        for row in range(member.span):
            for column in range(member.span):
                if self.floor.spots[node + row * self.floor.columns + column].lane == self._lane:
                    return True
        return False

    def refuge(self, member: Member, passer: Member) -> i64:
        """Return the first heading of a member's way to a free place off the passer's lane, or -1.

        It does not go past the passer, nor past its goal in a passage, behind which it could be shut in.
        """
        steps = FIRST_LANE
        with LOCK:
            while True:
                end = self.mark_lane(passer, steps)
                if not self.is_on_lane(member, member.node):
                    return -1
                found = self._nearest_refuge(member, passer, end)
                if found is None:
                    return -1
                if end >= 0 or found.spent + float(member.span + passer.span) < float(steps):
                    break
                steps *= 4
            way = _way_to(member.graph, found)
            if self.is_on_lane(member, way[1]):  # those that it shoves on the way must not take the refuge
                self.turning = next(node for node in way if not self.is_on_lane(member, node))
                for place in range(1, len(way)):
                    self.mark_step(member, way[place - 1], way[place])
            return member.graph.cells[way[1]].heading

    def _nearest_refuge(self, member: Member, passer: Member, end: i64) -> Cell | None:
        graph, floor = member.graph, self.floor
        frontier, start = graph.frontier, graph.cells[member.node]
        frontier.begin(start, start, 0.0, graph.diagonal)
        best: Cell | None = None
        least = math.inf
        line, passing = self.guidance.wish(passer), passer.graph.cells[passer.node]
        for _ in range(REFUGE_SEARCH):
            if frontier.length == 0:
                break
            cell = frontier.take()
            node = graph.index(cell)
            if best is not None and cell.spent > best.spent:
                break
            if not self.is_on_lane(member, node) and floor.holder_at(member, node) is None:
                left = self.guidance.remaining(member, node)
                if line >= 0 and not is_to_the_left(line, cell.x - passing.x, cell.y - passing.y):
                    left += WRONG_SIDE
                if best is None or left < least:
                    best, least = cell, left
            elif end < 0 or not (_is_narrow(cell) and _share_cells(member, cell, passer, end)):
                for heading in range(i64(4)):
                    if cell.leads(heading) and not floor.is_walled(member, node, heading):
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


BEARING_STEPS: Final = 8  # of its way, by which a walker's direction is judged
WARY: Final = 1.0  # s for which it keeps to the right after hearing of one that comes the other way


def are_opposed(guidance: Guidance, a: Member, b: Member) -> bool:
    if a.party is b.party:
        return False
    a_x, a_y = _bearing(guidance, a)
    b_x, b_y = _bearing(guidance, b)
    return a_x * b_x + a_y * b_y < 0


def _bearing(guidance: Guidance, member: Member) -> tuple[i64, i64]:
    node, first = member.node, int(member.state.stance == MOVING)
    for step in range(first, first + BEARING_STEPS):
        onward = guidance.ahead(member, node, step)
        if onward < 0:
            break
        node = onward
    here, there = member.graph.cells[member.node], member.graph.cells[node]
    return there.x - here.x, there.y - here.y


def is_wary(guidance: Guidance, member: Member) -> bool:
    space, met = guidance.router.space, member.state.opposed
    return met > 0 and float(space.now - met) < WARY * space.tick_rate


def is_to_the_left(heading: i64, dx: i64, dy: i64) -> bool:
    return step_x(heading) * dy < step_y(heading) * dx
