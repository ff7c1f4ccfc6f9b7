"""Moving a member through its step, and getting one that is off the grid back onto it."""

import math
from typing import Final, final

from mypy_extensions import i64

from ....components._numbers import length, mix
from ...collision.box import Box
from ...collision.push_group import PushGroup
from ...collision.space import Space
from ...motion.platforms import aim
from ..bodies import read_drift, slide_body
from ..cells import step_x, step_y
from ..routing import cell_under
from ..walker import SLACK
from .floor import FREE, WALKER, Floor
from .guidance import Guidance
from .records import MOVING, OFF_GRID, STANDING, Member

_LONGEST_HOLDUP: Final = 0.25  # s that an obstacle may stop a member between cells before it tries another


@final
class Locomotion:
    def __init__(self, guidance: Guidance) -> None:
        self.space: Final[Space] = guidance.space
        self.floor: Final[Floor] = guidance.floor
        self.guidance: Final = guidance
        self.push_group: Final[PushGroup] = self.space.part(PushGroup)

    def set_off(self, member: Member, node: i64) -> None:
        """Begin the step to a node, which is the next of its cells. It comes after all that it crosses."""
        route, state, rank = member.route, member.state, 0
        member.node = node
        state.stance, state.waited = MOVING, 0
        route.from_x, route.from_y, route.along = route.x, route.y, 0.0
        member.head_for(self.floor.center(member, node))
        self.floor.register(member)
        for cell in member.footprint:
            for other in cell.users:
                if other is not member:
                    rank = max(rank, other.state.rank)
        state.rank = rank + 1

    def advance(self, member: Member) -> bool:
        """Take a member as far along its step as its budget goes, and return whether it has arrived."""
        state = member.state
        x, y, arrives = member.aim(member.budget, self.space.old_rules is None)
        if member.budget == 0.0 and not arrives:
            return False
        holdup = FREE if member.unhindered else self.floor.holdup(member, x, y)
        if holdup == WALKER:
            return False
        if holdup != FREE or not self._put(member, x, y):
            state.waited += 1
            self.lose_time(member, 1)
            if float(state.waited) > _LONGEST_HOLDUP * self.space.tick_rate:
                self.leave_grid(member)
            return False
        member.face_step()
        member.route.x, member.route.y, state.waited = x, y, 0
        if state.left < state.best - SLACK:
            state.progressed, state.idle = self.space.clock(), 0
        if not arrives:
            member.walk_on(member.budget)
            member.budget = 0.0
            return False
        member.budget = member.arrive(member.budget, self.space)
        state.stance, state.best = STANDING, min(state.best, state.left)
        self.floor.register(member)
        self.guidance.read_field(member)
        return True

    def _put(self, member: Member, center_x: float, center_y: float) -> bool:
        box, x, y = member.box, member.x_at(center_x), member.y_at(center_y)
        if box is None:
            member.position.x, member.position.y = x, y
        elif box.is_body:
            return slide_body(self.push_group, box, x, y)
        else:
            aim(box, x, y, x, y)
        return True

    def hold_line(self, member: Member, box: Box) -> None:
        """Undo the last carry of a raft that it can walk against, which goes into its pace instead."""
        read_drift(self.space, member, box)
        reach = length(member.drift_x, member.drift_y) / self.space.tick_rate
        if reach > 0.0 and box.parent is not None and member.state.stance != OFF_GRID:
            member.read_size()
            x, y = member.x_at(member.route.x), member.y_at(member.route.y)
            if max(abs(box.synced_x - x), abs(box.synced_y - y)) <= reach + 1.0:
                slide_body(self.push_group, box, x, y)

    def lose_time(self, member: Member, ticks: int) -> None:
        """Use up patience. With each second that an order of going leads nowhere, it may try another."""
        state, second = member.state, math.ceil(self.space.tick_rate)
        if state.idle % second + ticks >= second and _toss_coin(member.entity, self.space.clock()):
            state.demoted += 1
        state.idle += ticks

    # Off the grid.

    def leave_grid(self, member: Member) -> None:
        """Take a member off the cells. The one that it held stays the next of its route."""
        route, state = member.route, member.state
        if state.stance == STANDING:
            route.cells, route.next = route.cells[route.next - 1 :], 0
        # One that is carried leaves on every tick, and must not lose its part of a pixel each time.
        carried = state.stance == MOVING and member.box is not None and state.waited == 0
        x = member.position.x + (route.x - member.x_at(route.x) if carried else member.half_x)
        y = member.position.y + (route.y - member.y_at(route.y) if carried else member.half_y)
        state.stance, state.best, route.x, route.y = OFF_GRID, min(state.best, state.left), x, y
        self.floor.register(member)

    def nodes_near(self, member: Member) -> list[int]:
        """Return the nodes that it could go to, in the order in which it should try them."""
        route, graph, grid = member.route, member.graph, self.floor.grid
        column, row = cell_under(grid, route, float(member.span))
        nearest, former = grid.index_of(column, row), self.guidance.next_node(member)
        by_ledge = graph.is_free(nearest) and graph.cells[nearest].by_ledge
        found: list[tuple[float, int]] = []
        for heading in range(i64(9)):  # the last is no step at all
            node = grid.index_of(column + step_x(heading), row + step_y(heading))
            is_led_to = not by_ledge or node == nearest or graph.cells[nearest].leads(heading)
            if graph.is_free(node) and is_led_to:
                x, y = self.floor.center(member, node)
                if not self.crosses_tiles(member, x, y):
                    distance = -math.inf if node == former else length(x - route.x, y - route.y)
                    found.append((distance, int(node)))
        return [node for _, node in sorted(found)]

    def crosses_tiles(self, member: Member, x: float, y: float) -> bool:
        """Whether the way to a point is over a blocked cell that the member is not on already."""
        floor = self.floor
        left, top, right, bottom = floor.area_under(member.sweep_to(x, y))
        now = floor.area_under(member.bounds())
        for row in range(top, bottom):
            for column in range(left, right):
                is_on = now[0] <= column < now[2] and now[1] <= row < now[3]
                if not is_on and not floor.grid.cells[row * floor.columns + column].walkable:
                    return True
        return False

    def can_reach(self, member: Member, node: i64) -> bool:
        """Whether it can have a node, and go there without getting in anyone's way."""
        floor = self.floor
        if floor.holder_at(member, node) is not None:
            return False
        x, y = floor.center(member, node)
        swept = member.sweep_to(x, y)
        for cell in floor.cells_in(floor.area_under(swept)):
            if any(other.blocks(member, swept) for other in cell.users):
                return False
            if any(obstacle.blocks(member, swept) for obstacle in cell.obstacles):
                return False
        return True

    def enter_grid(self, member: Member, node: i64) -> None:
        """Send it to a node. Unless that is the one that it was going to, it plans anew."""
        route, state, guidance = member.route, member.state, self.guidance
        former = guidance.next_node(member)
        if node == former:
            self.set_off(member, node)
            guidance.review(member)
            return
        best, same_goal = state.best, route.goal == member.goal()
        nearby = member.graph.is_free(former) and (member.nudged or int(former) in self.nodes_near(member))
        route.cells, route.next = (guidance.name(member, node),), 0
        self.set_off(member, node)
        guidance.plan(member)
        if nearby and same_goal:  # or being held up again and again would count as progress
            state.best = min(best, state.left)


def _toss_coin(entity: i64, now: i64) -> bool:
    return mix(mix(mix(entity, now), entity * 7919), now) >> 20 & 1 == 1
