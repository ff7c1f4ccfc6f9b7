"""One tick of all the walkers that avoid each other."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ....components.choices import Blocked
from ...collision.space import Space
from ...core.checks import check_size
from ...core.roster import Roster
from ..bodies import is_thrown
from ..graph import LOCK, graph_of
from ..routing import Router, field_to
from ..walker import SLACK, finish, is_goal
from .deadlocks import Deadlocks
from .floor import Floor
from .giving_way import GivingWay
from .guidance import Guidance
from .locomotion import Locomotion
from .records import LOST, MOVING, NO_GROUP, OFF_GRID, ROUTE, STANDING, GoalGroup, Member

_AIMLESS_ROUNDS: Final[i64] = 64  # steps in one tick, after which only those that bring progress go on


@final
class Crowd:
    def __init__(self, space: Space, router: Router, members: Roster[Member]) -> None:
        self.space: Final = space
        self.members: Final = members
        self.floor: Final = Floor(space.grid)
        self.guidance: Final = Guidance(self.floor, router)
        self.locomotion: Final = Locomotion(self.guidance)
        self.giving_way: Final = GivingWay(self.locomotion)
        self.deadlocks: Final = Deadlocks(self.guidance)
        self._groups: Final[dict[Any, GoalGroup]] = {}
        self._finished: Final[list[Member]] = []
        self._grid_version = space.grid.version
        for member in members.items:
            member.footprint, member.reviewed, member.done = [], False, False
            member.group, member.asked, member.pushed = NO_GROUP, 0, 0
        for box in space.bodies.items + space.platforms.items:
            if members.get(int(box.entity)) is None:
                self.floor.add_obstacle(box)

    def release(self, member: Member) -> None:
        """Forget all that was derived from a member's components."""
        self.forget_place(member)
        self._leave_group(member)

    def forget_place(self, member: Member) -> None:
        self.floor.unregister(member)
        member.reviewed = member.done = False

    def run(self) -> None:
        self.floor.begin_tick()
        self._take_in()
        choosers: list[Member] = []
        waiting: list[Member] = []
        for member in self.members.items:
            state = member.state
            if member.done or member.thrown:
                continue
            if state.stance == OFF_GRID:
                self._seek_node(member)
            if state.stance == MOVING:
                if self._advance(member):
                    choosers.append(member)
            elif state.stance == STANDING and not self._ends(member):
                waiting.append(member)
        choosers += [member for member in waiting if self.giving_way.has_a_chance(member)]
        rounds: i64 = 0
        while len(choosers) > 0 or len(self.giving_way.started) > 0:  # a fast walker takes many steps
            rounds += 1
            started, choosers = self.giving_way.settle(choosers), []
            for member in started:
                arrived = member.state.stance == MOVING and self._advance(member)
                if arrived and (rounds < _AIMLESS_ROUNDS or member.state.idle == 0):
                    choosers.append(member)
        self.deadlocks.detect(self.members.items)
        for member in waiting:
            if member.state.stance == STANDING and member.walk.current_speed == 0.0 and not member.done:
                self._wait(member)
        for member in self._finished:
            self.release(member)
            member.drop_route()  # its walk may be added again
            member.state.seen = member.state.span = member.state.idle = member.state.enclosed = 0
        self._finished.clear()

    def _take_in(self) -> None:
        """Catch up with all that has happened to the members since the last tick."""
        changed = self._grid_version != self.space.grid.version
        self._grid_version = self.space.grid.version
        now, rate, has_belts = self.space.clock(), self.space.tick_rate, self.space.grid.has_conveyors
        unsure: list[Member] = []
        for member in self.members.items:
            if member.state is not member.walk._crowd:  # it is new, or a restore has replaced that
                member.state = member.walk._crowd_progress()
            state = member.state
            # It is new, or others may have taken its cells while it was away.
            if state.seen != now - 1 or state.span == 0:
                member.drop_route()
                member.route.open, state.progressed = 0, now
                state.idle = state.enclosed = state.waited = state.opposed = state.demoted = 0
                member.reviewed = False
            state.seen, member.walk.current_speed = now, 0.0
            member.budget = member.walk.speed / rate
            member.drift_x = member.drift_y = 0.0
            box = member.box
            if box is not None and box.is_body:
                member.thrown = is_thrown(self.space, member, box)
                if (has_belts or box.parent is not None) and not member.thrown:
                    self.locomotion.hold_line(member, box)
            on_grid = state.stance != OFF_GRID and len(member.footprint) > 0
            if changed or member.thrown or not (member.reviewed and on_grid and _is_unmoved(member)):
                self._read(member, changed)
                unsure.append(member)
        for member in unsure:
            self._put_back(member)
        for member in unsure:  # only now are the groups counted
            if member.chases and member.target is None:
                self._finish(member, False)
            elif member.state.stance != OFF_GRID:
                self.guidance.review(member)
            member.reviewed = True

    def _read(self, member: Member, map_changed: bool) -> None:
        walk, floor = member.walk, self.floor
        floor.unregister(member)
        if member.size is None:
            member.width, member.height = floor.tile_width / 2.0, floor.tile_height / 2.0
            member.pad_x, member.pad_y = member.width / 2.0, member.height / 2.0
        else:
            check_size(member.entity, member.size)
            member.width, member.height = member.size.width, member.size.height
        member.read_size()
        across, down = member.width / floor.tile_width, member.height / floor.tile_height
        span = math.ceil(max(walk.size, max(across, down)))
        if span != member.state.span:
            member.state.span = span
            member.drop_route()
        if map_changed or not member.reviewed or member.span != span:
            member.span = span
            with LOCK:
                member.graph = graph_of(floor.grid, bool(walk.diagonal), member.span, walk.max_climb)
            member.fit_goal(floor.grid)
            self._enter_group(member)

    def _put_back(self, member: Member) -> None:
        """Put a member back on the floor: on its cells if it can still have them, else off the grid."""
        route, state, place = member.route, member.state, member.place_in_route()
        member.nudged = False
        if state.stance != OFF_GRID and not 0 <= place < len(route.cells):  # only a bad file says so
            member.drop_route()
        if state.stance != OFF_GRID:
            member.node = self.guidance.node_of(route.cells[place])
            if not _is_unmoved(member):  # a belt may carry it back as fast as it walks
                since = min(
                    self.space.clock() - state.progressed - state.idle, math.ceil(self.space.tick_rate)
                )
                self.locomotion.lose_time(member, max(since, 1))
                member.nudged = self._was_nudged(member)
            elif member.graph.is_free(member.node) and not member.thrown:
                member.head_for(self.floor.center(member, member.node))
                cut_off = self.locomotion.crosses_tiles(member, member.to_x, member.to_y)
                if not cut_off and self._wins_cells(member):
                    self.floor.register(member)
                    return
        self.locomotion.leave_grid(member)

    def _was_nudged(self, member: Member) -> bool:
        across = abs(member.position.x - member.x_at(member.route.x))
        down = abs(member.position.y - member.y_at(member.route.y))
        is_near = across < self.floor.tile_width and down < self.floor.tile_height
        return is_near and not member.thrown and self.space.old_rules is None

    def _wins_cells(self, member: Member) -> bool:
        """Settle claims to one cell, as a copy of a walker makes, in favor of the lower id."""
        rival = self.floor.holder_at(member, member.node)
        while rival is not None and rival.entity > member.entity:
            self.locomotion.leave_grid(rival)
            rival = self.floor.holder_at(member, member.node)
        return rival is None

    def _enter_group(self, member: Member) -> None:
        walk, goal = member.walk, member.goal()
        key: Any = (goal, int(member.span), bool(walk.diagonal), walk.max_climb)
        if goal is None or key == member.group.key:
            return
        self._leave_group(member)
        group = self._groups.get(key)
        if group is None:
            field = field_to(self.floor.grid, goal, bool(walk.diagonal), member.span, walk.max_climb)
            group = self._groups[key] = GoalGroup(key, field)
        group.count += 1
        member.group = group

    def _leave_group(self, member: Member) -> None:
        group, member.group = member.group, NO_GROUP
        if group is not NO_GROUP:
            group.count -= 1
            if group.count == 0:
                del self._groups[group.key]

    def _seek_node(self, member: Member) -> None:
        """Send a member that is off the grid to the first node that it can have, or else ask for one."""
        self._check_patience(member)
        if member.done:
            return
        floor, nodes = self.floor, self.locomotion.nodes_near(member)
        for node in nodes:
            if self.locomotion.can_reach(member, node):
                self.locomotion.enter_grid(member, node)
                return
        if len(nodes) == 0 and member.walk.when_blocked is not Blocked.WAIT:
            self._finish(member, False)
            return
        for node in nodes:
            holder = floor.holder_at(member, node)
            if holder is not None and member.state.waited > 0:
                self.giving_way.make_room(holder)
                break
        left, top, right, bottom = member.bounds()
        across, down = floor.tile_width, floor.tile_height
        around = floor.area_under((left - across, top - down, right + across, bottom + down))
        floor.share_progress(member, around)
        self._wait(member)

    def _advance(self, member: Member) -> bool:
        """Move a member on, and return whether it has a next step to choose."""
        budget = member.budget
        arrived = self.locomotion.advance(member)
        if member.budget == 0.0:
            member.walk.current_speed = member.walk.speed
        else:
            member.walk.current_speed += (budget - member.budget) * self.space.tick_rate
        if arrived:
            return not self._ends(member)
        if member.state.stance == OFF_GRID:
            self._check_patience(member)
        return False

    def _ends(self, member: Member) -> bool:
        """End the walk of a standing member if it is over, and return whether it was."""
        walk, route, state = member.walk, member.route, member.state
        if member.chases and self.guidance.has_caught_up(member, member.node):
            if walk.avoid:
                self._finish(member, True)
            else:  # it goes the last of the way by itself, until they touch
                self._dismiss(member)
        elif state.guide == LOST:
            if walk.when_blocked is not Blocked.WAIT:
                self._finish(member, False)
        elif not member.has_route() and (state.guide == ROUTE or member.group.field.heading(member.node) < 0):
            self._finish(member, is_goal(route.goal, route.cells[-1]))
        else:
            self._check_patience(member)
        return member.done

    def _wait(self, member: Member) -> None:
        state = member.state
        state.waited += 1
        if state.guide == LOST and state.stance != OFF_GRID:
            return
        self.locomotion.lose_time(member, 1)
        self._check_patience(member)

    def _check_patience(self, member: Member) -> None:
        """End the walk of one that has lost too much time."""
        state = member.state
        # Others get nearer to a chased entity whenever that moves, which is no news of a queue that moves.
        waited = state.waited if member.chases and self.space.old_rules is None else 0
        lost = max(max(state.idle, state.enclosed), waited)
        if lost > 0 and float(lost) >= member.walk.patience * self.space.tick_rate - SLACK:
            self._finish(member, False)

    def _finish(self, member: Member, reached: bool) -> None:
        if reached and member.state.enclosed > 0:  # the way was open between two looks, so its queue moves
            for other in self.members.items:
                if other.group is member.group:
                    other.state.enclosed = 0
        self._dismiss(member)
        finish(self.space, member.entity, member.walk, reached)

    def _dismiss(self, member: Member) -> None:
        member.done = True
        self._finished.append(member)


def _is_unmoved(member: Member) -> bool:
    """Whether it has the size that was last read, and is where its walk put it."""
    size = member.size
    if size is not None and (size.width != member.width or size.height != member.height):
        return False
    x, y = member.x_at(member.route.x), member.y_at(member.route.y)
    return member.position.x == x and member.position.y == y
