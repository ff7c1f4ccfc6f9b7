"""Moving a member through its step, and getting a loose one back onto the cells."""

import math
from typing import Final, final

from mypy_extensions import i64

from ....components.events import TileVisited
from ...collision.box import CRUSHED, STUCK, Box, way_across, way_down
from ...collision.push_group import STROLL, PushGroup
from ...collision.space import ALONE, Space
from ...collision.terrain import SOLIDS
from ...collision.unobstructed import move_unobstructed
from ...core.numbers import TOLERANCE, length, magnitude, mix, rounded
from ...motion.platforms import aim
from ..cells import step_x, step_y
from ..hindrance import feel_ground
from ..itinerary import cell_under
from ..walker import SLACK
from .floor import FREE, OBSTACLE, Floor
from .guidance import Guidance
from .members import LOOSE, MOVING, STANDING, Member, meet

HELD: Final = 0.25  # s for which a thing may hold a walker between cells before it looks for another


@final
class Striding:
    def __init__(self, space: Space, floor: Floor, guidance: Guidance) -> None:
        self.space: Final = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.floor: Final = floor
        self.guidance: Final = guidance

    def set_off(self, member: Member, node: i64) -> None:
        """Begin the step to a node, which is the next of its cells."""
        route, state = member.route, member.state
        member.node = node
        state.stance, state.waited = MOVING, 0
        route.from_x, route.from_y, route.along = route.x, route.y, 0.0
        self.measure(member)
        self.floor.file(member)
        state.rank = self.floor.last_rank(member) + 1

    def measure(self, member: Member) -> None:
        cell, route = member.graph.cells[member.node], member.route
        member.to_x, member.to_y = self.floor.center(member, cell.x, cell.y)
        member.length = length(member.to_x - route.from_x, member.to_y - route.from_y)

    def advance(self, member: Member) -> bool:
        """Take a member as far along its step as its budget goes, and return whether it has arrived."""
        route, state = member.route, member.state
        rest, pace = member.length - route.along, member.pace()
        arrives = member.budget * pace >= rest - TOLERANCE
        x, y = member.to_x, member.to_y
        if not arrives:
            if member.budget == 0.0:
                return False
            x, y = member.point_at(route.along + member.budget * pace, self.space.old_rules is None)
        holdup = FREE if member.unhindered else self.floor.holdup(member, x, y)
        if holdup != FREE or not self._put(member, x, y):
            if holdup == FREE or holdup == OBSTACLE:  # noqa: SIM109 - a tuple would be boxed
                self._bear_holdup(member)
            return False
        member.face_step()
        route.x, route.y, state.waited = x, y, 0
        if state.left < state.best - SLACK:
            state.progressed, state.idle = self.space.now, 0
        if not arrives:
            route.along += member.budget * pace
            member.budget = 0.0
            return False
        member.budget = max(member.budget - rest / pace, 0.0)
        if route.next > 0:
            self.space.emit(TileVisited, member.entity).cell = route.cells[route.next]
        state.stance, state.best = STANDING, min(state.best, state.left)
        route.next += 1
        self.floor.file(member)
        self.guidance.read_field(member)
        return True

    def _put(self, member: Member, center_x: float, center_y: float) -> bool:
        box, x, y = member.box, member.x_at(center_x), member.y_at(center_y)
        if box is None:
            member.position.x, member.position.y = x, y
        elif box.is_body:
            return move_body(self.group, box, x, y)
        else:
            aim(box, x, y, x, y)
        return True

    def hold_line(self, member: Member, box: Box) -> None:
        """Undo the last carry of a raft that it can walk against, which goes into its pace instead."""
        feel_ground(self.space, member, box)
        route, state, reach = (
            member.route,
            member.state,
            length(member.drift_x, member.drift_y) / self.space.tick_rate,
        )
        if reach > 0.0 and box.parent is not None and state.stance != LOOSE:
            x, y = rounded(route.x - member.half_width()), rounded(route.y - member.half_height())
            if max(abs(box.synced_x - x), abs(box.synced_y - y)) <= reach + 1.0:
                move_body(self.group, box, x, y)

    def _bear_holdup(self, member: Member) -> None:
        state = member.state
        state.waited += 1
        self.lose_time(member, 1)
        if float(state.waited) > HELD * self.space.tick_rate:
            self.loosen(member)

    def lose_time(self, member: Member, ticks: int) -> None:
        """Use up patience. With each second that an order of going leads nowhere, it may try another."""
        state, second = member.state, math.ceil(self.space.tick_rate)
        if state.idle % second + ticks >= second and _coin(member.entity, self.space.now):
            state.demoted += 1
        state.idle += ticks

    def loosen(self, member: Member) -> None:
        """Take a member off the cells. The one that it held stays the next of its route."""
        route, state = member.route, member.state
        if state.stance == STANDING:
            route.cells, route.next = route.cells[route.next - 1 :], 0
        # One that is carried is loosened on every tick, and must not lose its part of a pixel each time.
        carried = state.stance == MOVING and member.box is not None and state.waited == 0
        x = member.position.x + (route.x - member.x_at(route.x) if carried else member.half_x)
        y = member.position.y + (route.y - member.y_at(route.y) if carried else member.half_y)
        state.stance, state.best, route.x, route.y = LOOSE, min(state.best, state.left), x, y
        self.floor.file(member)

    def nodes_near(self, member: Member) -> list[int]:
        """Return the nodes that a loose member could go to, in the order in which it should try them."""
        route, graph, grid = member.route, member.graph, self.floor.grid
        column, row = cell_under(grid, route, float(member.span))
        nearest = grid.index_of(column, row)
        former = self.guidance.node_of(route.cells[route.next]) if route.next < len(route.cells) else i64(-1)
        found: list[tuple[float, int]] = []
        for heading in range(i64(9)):  # the last is no step at all
            node = grid.index_of(column + step_x(heading), row + step_y(heading))
            if not graph.is_free(node):
                continue
            by_ledge = graph.is_free(nearest) and graph.cells[nearest].by_ledge
            if by_ledge and node != nearest and not graph.cells[nearest].leads(heading):
                continue
            x, y = self.floor.center(member, graph.cells[node].x, graph.cells[node].y)
            if not self.crosses_tiles(member, x, y):
                found.append((-math.inf if node == former else length(x - route.x, y - route.y), int(node)))
        return [node for _, node in sorted(found)]

    def crosses_tiles(self, member: Member, x: float, y: float) -> bool:
        """Whether the way to a point is over a blocked cell that the member is not on already."""
        floor = self.floor
        left, top, right, bottom = floor.cells_under(member.sweep_to(x, y))
        now = floor.cells_under(member.room())
        for row in range(top, bottom):
            for column in range(left, right):
                is_on = now[0] <= column < now[2] and now[1] <= row < now[3]
                if not is_on and not floor.grid.cells[row * floor.columns + column].walkable:
                    return True
        return False

    def can_reach(self, member: Member, node: i64) -> bool:
        """Whether a loose member can have a node, and go there without getting in anyone's way."""
        floor, cell = self.floor, member.graph.cells[node]
        if floor.holder_at(member, node) is not None:
            return False
        x, y = floor.center(member, cell.x, cell.y)
        room, swept = member.room(), member.sweep_to(x, y)
        left, top, right, bottom = floor.cells_under(swept)
        for row in range(top, bottom):
            for column in range(left, right):
                spot = floor.spots[row * floor.columns + column]
                for other in spot.users:
                    if meet(swept, other.claim()) and not meet(room, other.room()):
                        return False
                for obstacle in spot.obstacles:
                    if (
                        meet(swept, obstacle.room)
                        and obstacle.stops(member)
                        and not meet(room, obstacle.room)
                    ):
                        return False
        return True

    def join(self, member: Member, node: i64) -> None:
        """Send a loose member to a node. Unless that is the one that it was going to, it plans anew."""
        route, state, guidance = member.route, member.state, self.guidance
        former = guidance.node_of(route.cells[route.next]) if route.next < len(route.cells) else i64(-1)
        best, same_goal = state.best, route.goal == member.goal()
        nearby = member.graph.is_free(former) and (member.nudged or int(former) in self.nodes_near(member))
        if node != former:
            route.cells, route.next = (guidance.name(member, node),), 0
        self.set_off(member, node)
        if node == former:
            guidance.review(member)
            return
        guidance.plan(member)
        if nearby and same_goal:  # or being held up again and again would count as progress
            state.best = min(best, state.left)


def _coin(entity: i64, now: i64) -> bool:
    return mix(mix(mix(entity, now), entity * 7919), now) >> 20 & 1 == 1


def move_body(group: PushGroup, box: Box, x: float, y: float) -> bool:
    """Move a body to a whole pixel, and return whether it got there."""
    box.wake()
    box.velocity.x = box.velocity.y = 0.0
    if box.touch & (CRUSHED | STUCK):
        return False
    box.position.x, box.position.y = box.synced_x, box.synced_y  # its walk has a fraction of its own
    across, down = x - box.synced_x, y - box.synced_y
    if len(box.riders) == 0 and not box.grounded and move_unobstructed(group.space, box, across, down):
        return True
    # All that lies between the two places is the walker's, so the order of the axes does not matter.
    dx, dy = i64(across), i64(down)
    return _slide(group, box, way_across(dx), magnitude(dx)) and _slide(
        group, box, way_down(dy), magnitude(dy)
    )


def _slide(group: PushGroup, box: Box, way: i64, distance: i64) -> bool:
    if distance == 0:
        return True
    if len(box.riders) > 0:
        box.grounded = False  # what touches its lower side is a wall, not ground to follow
        box.mark_stale()
        return group.move(box, way, distance, STROLL) == distance
    free = group.space.room(box, way, distance, SOLIDS, ALONE)
    if free > 0:
        group.space.shift(box, way, free)
    return free == distance
