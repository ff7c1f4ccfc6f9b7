"""Finding the walkers that obstacles have shut in, or that meet in a passage with no way past.

In a crowd that jostles, someone is always getting a little nearer, so lack of progress would not find them.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from ..graph import LOCK
from ..walker import SLACK
from .floor import Floor
from .guidance import Guidance, step_cost
from .members import FIELD, LOOSE, LOST, STANDING, Member, Party
from .searches import is_wary

LOOKS: Final = 4.0  # in a second


@final
class Enclosures:
    def __init__(self, floor: Floor, guidance: Guidance) -> None:
        self.floor: Final = floor
        self.guidance: Final = guidance
        self._ticks = 1  # from one look to the next
        self._judged: Final[set[Member]] = set()  # in this look

    def look(self, members: list[Member], now: int, tick_rate: float) -> None:
        """Count how long each is enclosed. Only those that met an obstacle, or were shut in, are searched."""
        self._ticks = math.ceil(tick_rate / LOOKS)
        if now % self._ticks != 0:
            return
        self._look_at_passages(members)
        suspects = [
            member for member in members if member.state.enclosed > 0 or self._faces_an_obstacle(member)
        ]
        barred: set[Party] = set()
        place = 0
        while place < len(suspects):  # it grows as it goes
            member = suspects[place]
            place += 1
            if member in self._judged or member.state.stance == LOOSE:
                continue
            if not _can_give_up(member):
                self._judge(member, False)
            elif self._are_ends_covered(member):
                self._judge(member, True)
                barred.add(member.party)
            else:
                self._search(member, suspects)
        if len(barred) > 0:
            for member in members:
                if member.party in barred and self._is_open_case(member) and self._are_ends_covered(member):
                    self._judge(member, True)
        self._judged.clear()

    def _look_at_passages(self, members: list[Member]) -> None:
        """Those that push each other to and fro there are never held up for long, so all time counts."""
        seen: set[Member] = set()
        for member in members:
            state = member.state
            if (
                state.stance == LOOSE
                or member in seen
                or not (state.enclosed > 0 or is_wary(self.guidance, member))
            ):
                continue
            nodes, shut = passage_of(self.floor, member)
            occupants = occupants_of(self.floor, member, nodes)
            seen.update([one for _, one in occupants])
            if shut:
                places = {node: place for place, node in enumerate(nodes)}
                journeys = [(place, self._goal_among(one, place, places)) for place, one in occupants]
                for (_, one), lost in zip(occupants, hopeless(journeys, len(nodes)), strict=True):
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
        wish = self.guidance.wish(member)
        return wish >= 0 and self.floor.is_walled(member, member.node, wish)

    def _is_open_case(self, member: Member) -> bool:
        state = member.state
        if state.stance == LOOSE or not _can_give_up(member) or member in self._judged:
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
        """Look for a way past the things. If there is none, judge the others in the same enclosure too."""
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
                holder = floor.spots[node].holder
                if holder is not None and holder is not member and holder.node == node:
                    occupants.append(holder)
                for heading in range(i64(8)):
                    if cell.leads(heading):
                        other = graph.cells[node + graph.stride(heading)]
                        if other.search != frontier.search and not floor.is_walled(member, node, heading):
                            frontier.offer(other, cell.spent + step_cost(graph, node, heading), node, heading)
            search = frontier.search
            cells = graph.cells
            self._judge(member, True)
            for occupant in occupants:
                if self._is_open_case(occupant):
                    inside = False
                    for end in self._ends(occupant):
                        inside = inside or cells[end].search == search
                    if _is_built_like(occupant, member):
                        self._judge(occupant, not inside)
                    elif not inside:
                        suspects.append(occupant)

    def _ends(self, member: Member) -> list[int]:
        """Return the nodes at which its walk could end."""
        route, state, quarry, grid = member.route, member.state, member.quarry, self.floor.grid
        ends = [int(self.guidance.node_of(route.cells[-1]))]
        if state.guide == FIELD:
            ends = [int(goal) for goal in member.party.field.goals]
        if quarry is not None:
            left, top = quarry.first_column - member.span, quarry.first_row - member.span
            right, bottom = grid.first_column + grid.columns, grid.first_row + grid.rows
            for row in range(max(top, grid.first_row), min(quarry.end_row + 1, bottom)):
                for column in range(max(left, grid.first_column), min(quarry.end_column + 1, right)):
                    if quarry.is_beside((int(column), int(row)), member.span):
                        ends.append(int(grid.index_of(column, row)))
        return [end for end in ends if member.graph.is_free(end)]

    def _are_ends_covered(self, member: Member) -> bool:
        """Whether things stand on them all, which spares a search of the whole map."""
        for end in self._ends(member):
            if end == member.node or not self.floor.is_covered(member, end):
                return False
        return True


def _can_give_up(member: Member) -> bool:
    return not member.done and member.state.guide != LOST and member.walk.patience != math.inf


def _is_held_up(member: Member) -> bool:
    state = member.state
    return state.stance == STANDING or state.waited > 0 or state.left >= state.best - SLACK


def _is_built_like(a: Member, b: Member) -> bool:
    """Whether the same tiles and things stop them both."""
    if a.span != b.span or a.graph.diagonal != b.graph.diagonal or a.graph.max_climb != b.graph.max_climb:
        return False
    if a.width != b.width or a.height != b.height or a.pad_x != b.pad_x:
        return False
    one, other = a.box, b.box
    if one is None or other is None:
        return one is None and other is None
    return one.layer == other.layer and one.mask == other.mask


def passage_of(floor: Floor, member: Member) -> tuple[list[int], bool]:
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
    graph, found = member.graph, []
    for heading in range(i64(4)):
        onward = node + graph.stride(heading)
        if onward != last and graph.cells[node].leads(heading) and not floor.is_walled(member, node, heading):
            found.append(int(onward))
    return found


def occupants_of(floor: Floor, member: Member, nodes: list[int]) -> list[tuple[int, Member]]:
    """Return those of a member's size on some nodes, each with its place among them."""
    found: list[tuple[int, Member]] = []
    for place, node in enumerate(nodes):
        one = floor.spots[node].holder
        if one is not None and one.node == node and one.span == member.span and one.state.stance != LOOSE:
            found.append((place, one))
    return found


def hopeless(journeys: list[tuple[int, int]], length: int) -> list[bool]:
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
