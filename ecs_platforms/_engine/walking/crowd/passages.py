"""Passages with two dead ends and no bay, in which walkers can never change places."""

from mypy_extensions import i64

from .floor import Floor
from .members import LOOSE, Member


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


def inmates_of(floor: Floor, member: Member, nodes: list[int]) -> list[tuple[int, Member]]:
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
