"""Finding the members that obstacles have shut in, or that meet in a passage with no way past.

In a crowd that jostles, someone is always getting a little nearer, so lack of progress would not find them.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from ..graph import LOCK
from ..walker import SLACK
from .floor import Floor
from .guidance import Guidance
from .records import FIELD, LOST, OFF_GRID, STANDING, GoalGroup, Member

_LOOKS: Final = 4.0  # in a second


@final
class Deadlocks:
    def __init__(self, guidance: Guidance) -> None:
        self.floor: Final[Floor] = guidance.floor
        self.guidance: Final = guidance
        self._ticks = 1  # from one look to the next
        self._judged: Final[set[Member]] = set()  # in this look

    def detect(self, members: list[Member]) -> None:
        """Count how long each is enclosed. Only those that met an obstacle, or were shut in, are searched."""
        self._ticks = math.ceil(self.guidance.space.tick_rate / _LOOKS)
        if self.guidance.space.clock() % self._ticks != 0:
            return
        if self.guidance.space.old_rules is None:
            self._look_at_passages(members)
        suspects = [one for one in members if one.state.enclosed > 0 or self._faces_an_obstacle(one)]
        barred: set[GoalGroup] = set()
        for member in suspects:  # it grows as it goes
            if member in self._judged or member.state.stance == OFF_GRID:
                continue
            if not _can_give_up(member):
                self._judge(member, False)
            elif self._are_ends_covered(member):
                self._judge(member, True)
                barred.add(member.group)
            else:
                self._search(member, suspects)
        if len(barred) > 0:
            for member in members:
                if member.group in barred and self._is_undecided(member) and self._are_ends_covered(member):
                    self._judge(member, True)
        self._judged.clear()

    def _look_at_passages(self, members: list[Member]) -> None:
        """Those that push each other to and fro there are never held up for long, so all time counts."""
        seen: set[Member] = set()
        for member in members:
            if member.state.stance == OFF_GRID or member in seen:
                continue
            if not (member.state.enclosed > 0 or self.guidance.keeps_right(member)):
                continue
            nodes, shut = _passage_of(self.floor, member)
            occupants = _occupants_of(self.floor, member, nodes)
            seen.update([one for _, one in occupants])
            if shut:
                places = {node: place for place, node in enumerate(nodes)}
                journeys = [(place, self._goal_among(one, place, places)) for place, one in occupants]
                for (_, one), lost in zip(occupants, _hopeless(journeys, len(nodes)), strict=True):
                    if lost and _can_give_up(one):
                        self._judged.add(one)
                        one.state.enclosed += self._ticks

    def _goal_among(self, member: Member, place: int, places: dict[int, int]) -> int:
        """Return the place of its nearest goal or, if that is outside, of the end that it heads for."""
        inside = [(abs(places[end] - place), places[end]) for end in self._ends(member) if end in places]
        if len(inside) > 0 or member.state.guide == LOST:
            return min(inside)[1] if len(inside) > 0 else place
        onward = self.guidance.ahead(member, member.node, int(member.state.stance != STANDING))
        return 0 if places.get(int(onward), -1 if place == 0 else len(places)) < place else len(places) - 1

    def _faces_an_obstacle(self, member: Member) -> bool:
        if len(self.floor.obstacles.items) == 0 or member.state.stance != STANDING:
            return False
        preferred = self.guidance.preferred_heading(member)
        return preferred >= 0 and self.floor.is_walled(member, member.node, preferred)

    def _is_undecided(self, member: Member) -> bool:
        state = member.state
        if state.stance == OFF_GRID or not _can_give_up(member) or member in self._judged:
            return False
        return state.enclosed > 0 or _is_held_up(member)

    def _judge(self, member: Member, shut_in: bool) -> None:
        state = member.state
        self._judged.add(member)
        if not shut_in:
            state.enclosed = 0
        elif state.enclosed == 0:
            state.enclosed = 1
        elif _is_held_up(member):
            state.enclosed += self._ticks

    def _search(self, member: Member, suspects: list[Member]) -> None:
        """Look for a way past the obstacles. If there is none, judge the others in the same enclosure too."""
        graph, floor, ends = member.graph, self.floor, self._ends(member)
        wanted = set(ends)
        occupants: list[Member] = [member]
        with LOCK:
            frontier = graph.frontier
            frontier.begin(graph.cells[member.node], graph.cells[ends[0]], graph.least_cost, graph.diagonal)
            while frontier.length > 0:
                cell = frontier.take()
                node = graph.index(cell)
                if int(node) in wanted:
                    self._judge(member, False)
                    return
                holder = floor.cells[node].holder
                if holder is not None and holder is not member and holder.node == node:
                    occupants.append(holder)
                for heading in range(i64(8)):
                    if cell.leads(heading):
                        other = graph.cells[node + graph.stride(heading)]
                        if other.search != frontier.search and not floor.is_walled(member, node, heading):
                            frontier.offer(other, cell.spent + other.entry_cost(heading), node, heading)
            self._judge(member, True)
            for occupant in occupants:
                if self._is_undecided(occupant):
                    inside = any(graph.cells[end].search == frontier.search for end in self._ends(occupant))
                    if _is_stopped_like(occupant, member):
                        self._judge(occupant, not inside)
                    elif not inside:
                        suspects.append(occupant)

    def _ends(self, member: Member) -> list[int]:
        """Return the nodes at which its walk could end."""
        route, state, target, grid = member.route, member.state, member.target, self.floor.grid
        ends = [int(self.guidance.node_of(route.cells[-1]))]
        if state.guide == FIELD:
            ends = [int(goal) for goal in member.group.field.goals]
        if target is not None:
            left, top = target.first_column - member.span, target.first_row - member.span
            right, bottom = grid.first_column + grid.columns, grid.first_row + grid.rows
            for row in range(max(top, grid.first_row), min(target.end_row + 1, bottom)):
                for column in range(max(left, grid.first_column), min(target.end_column + 1, right)):
                    if target.is_beside((int(column), int(row)), member.span):
                        ends.append(int(grid.index_of(column, row)))
        return [end for end in ends if member.graph.is_free(end)]

    def _are_ends_covered(self, member: Member) -> bool:
        """Whether obstacles stand on them all, which spares a search of the whole map."""
        return all(end != member.node and self.floor.is_covered(member, end) for end in self._ends(member))


def _can_give_up(member: Member) -> bool:
    return not member.done and member.state.guide != LOST and member.walk.patience != math.inf


def _is_held_up(member: Member) -> bool:
    state = member.state
    return state.stance == STANDING or state.waited > 0 or state.left >= state.best - SLACK


def _is_stopped_like(a: Member, b: Member) -> bool:
    """Whether the same tiles and obstacles stop them both."""
    if a.span != b.span or a.graph.diagonal != b.graph.diagonal or a.graph.max_climb != b.graph.max_climb:
        return False
    if a.width != b.width or a.height != b.height or a.pad_x != b.pad_x:
        return False
    one, other = a.box, b.box
    if one is None or other is None:
        return one is None and other is None
    return one.layer == other.layer and one.mask == other.mask


def _passage_of(floor: Floor, member: Member) -> tuple[list[int], bool]:
    """Return the nodes of a member's passage, from end to end, and whether both ends are dead."""
    first = _ways_on(floor, member, member.node, i64(-1))
    halves: list[list[int]] = [[], []]
    shut = len(first) <= 2
    for side in range(len(first) if shut else 0):
        last, onward = member.node, [first[side]]
        while len(onward) == 1 and onward[0] != member.node:
            node: i64 = onward[0]
            halves[side].append(int(node))
            last, onward = node, _ways_on(floor, member, node, last)
        shut = shut and len(onward) == 0
    return [*reversed(halves[0]), int(member.node), *halves[1]], shut


def _ways_on(floor: Floor, member: Member, node: i64, last: i64) -> list[int]:
    found: list[int] = []
    for heading in range(i64(4)):
        onward = node + member.graph.stride(heading)
        if onward != last and floor.is_open(member, node, heading):
            found.append(int(onward))
    return found


def _occupants_of(floor: Floor, member: Member, nodes: list[int]) -> list[tuple[int, Member]]:
    """Return those of a member's size on some nodes, each with its place among them."""
    found: list[tuple[int, Member]] = []
    for place, node in enumerate(nodes):
        one = floor.cells[node].holder
        if one is not None and one.node == node and one.span == member.span and one.state.stance != OFF_GRID:
            found.append((place, one))
    return found


def _hopeless(journeys: list[tuple[int, int]], length: int) -> list[bool]:
    """For each (place, goal) in a passage, in order: whether more are in its way than fit beyond its goal."""
    lost = [False] * len(journeys)
    for forward in (True, False):
        staying = 0  # ahead: those that come the other way, or will never arrive
        for index in range(len(journeys) - 1, -1, -1) if forward else range(len(journeys)):
            place, goal = journeys[index]
            if goal != place and (goal > place) == forward:
                lost[index] = staying > (length - 1 - goal if forward else goal)
                staying += lost[index]
            else:
                staying += goal != place
    return lost
