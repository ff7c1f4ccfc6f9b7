"""One tick of all the walkers that avoid each other."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ....components.choices import Blocked
from ...collision.box import POINT
from ...collision.space import Space
from ...core.checks import check_size
from ...core.roster import Roster
from ...core.stage import require
from ..graph import LOCK, graph_of
from ..hindrance import is_thrown
from ..walker import SLACK, Router, field_to, finish, is_goal
from .enclosures import Enclosures
from .floor import Floor
from .giving_way import GivingWay
from .guidance import Guidance, has_route
from .members import LOOSE, LOST, MOVING, NO_PARTY, ROUTE, STANDING, Member, Party
from .striding import Striding

AIMLESS_ROUNDS: Final[i64] = 64  # steps in one tick, after which only those that bring progress go on


@final
class Crowd:
    def __init__(self, space: Space, router: Router, members: Roster[Member]) -> None:
        self.space: Final = space
        self.members: Final = members
        self.floor: Final = Floor(space.grid)
        self.guidance: Final = Guidance(self.floor, router)
        self.striding: Final = Striding(space, self.floor, self.guidance)
        self.giving_way: Final = GivingWay(self.floor, self.guidance, self.striding)
        self.enclosures: Final = Enclosures(self.floor, self.guidance)
        self._parties: Final[dict[Any, Party]] = {}
        self._finished: Final[list[Member]] = []
        self._grid_version = space.grid.version
        for member in members.items:
            member.filed = member.reviewed = member.done = False
            member.party, member.pressed, member.shoved = NO_PARTY, 0, 0
        for box in space.bodies.items + space.platforms.items:
            if members.get(int(box.entity)) is None:
                self.floor.add_obstacle(box)

    def release(self, member: Member) -> None:
        """Forget all that was derived from a member's components."""
        self.forget_place(member)
        self._leave_party(member)

    def forget_place(self, member: Member) -> None:
        self.floor.unfile(member)
        member.reviewed = member.done = False

    def run(self) -> None:
        self.floor.run += 1
        self.floor.look_at_obstacles()
        self._take_in()
        choosers: list[Member] = []
        waiting: list[Member] = []
        for member in self.members.items:
            state = member.state
            if member.done or member.thrown:
                continue
            if state.stance == LOOSE:
                self._join(member)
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
                state = member.state
                if (
                    state.stance == MOVING
                    and self._advance(member)
                    and (rounds < AIMLESS_ROUNDS or state.idle == 0)
                ):
                    choosers.append(member)
        self.enclosures.look(self.members.items, self.space.now, self.space.tick_rate)
        for member in waiting:
            if member.state.stance == STANDING and member.walk.current_speed == 0.0 and not member.done:
                self._wait(member)
        for member in self._finished:
            self.release(member)
            member.state.stance, member.route.cells, member.route.next = LOOSE, (), 0  # it may be added again
            member.state.seen = member.state.span = member.state.idle = member.state.enclosed = 0
        self._finished.clear()

    def _take_in(self) -> None:
        """Catch up with all that has happened to the members since the last tick."""
        changed = self._grid_version != self.space.grid.version
        self._grid_version = self.space.grid.version
        now, rate, has_belts = self.space.now, self.space.tick_rate, self.space.grid.has_conveyors
        unsure: list[Member] = []
        for member in self.members.items:
            if member.state is not member.walk._crowd:  # it is new, or a restore has replaced that
                member.state = member.walk._crowd_progress()
            walk, route, state = member.walk, member.route, member.state
            # It is new, or others may have taken its cells while it was away.
            if state.seen != now - 1 or state.span == 0:
                state.stance, route.cells, route.next, route.open = LOOSE, (), 0, 0
                state.progressed = now
                state.idle = state.enclosed = state.waited = state.opposed = state.demoted = 0
                member.reviewed = False
            state.seen, walk.current_speed = now, 0.0
            member.budget = walk.speed / rate
            member.drift_x = member.drift_y = 0.0
            box = member.box
            if box is not None and box.is_body:
                member.thrown = is_thrown(self.space, member, box)
                if (has_belts or box.parent is not None) and not member.thrown:
                    self.striding.hold_line(member, box)
            if (
                changed
                or member.thrown
                or not (member.reviewed and member.filed)
                or state.stance == LOOSE
                or not _is_as_left(member)
            ):
                self._read(member, changed)
                unsure.append(member)
        for member in unsure:
            self._file(member)
        for member in unsure:  # only now are the parties counted
            if member.chases and member.quarry is None:
                self._finish(member, False)
            elif member.state.stance != LOOSE:
                self.guidance.review(member)
            member.reviewed = True

    def _read(self, member: Member, map_changed: bool) -> None:
        walk, route, state, floor = member.walk, member.route, member.state, self.floor
        floor.unfile(member)
        if member.size is POINT:
            member.width, member.height = floor.tile_width / 2.0, floor.tile_height / 2.0
            member.pad_x, member.pad_y = member.width / 2.0, member.height / 2.0
        else:
            check_size(member.entity, member.size)
            member.width, member.height = member.size.width, member.size.height
        member.half_x, member.half_y = member.half_width(), member.half_height()
        span = math.ceil(
            max(walk.size, max(member.width / floor.tile_width, member.height / floor.tile_height))
        )
        if span != state.span:
            state.span, state.stance, route.cells, route.next = span, LOOSE, (), 0
        if map_changed or not member.reviewed or member.span != span:
            member.span = span
            with LOCK:
                member.graph = graph_of(floor.grid, bool(walk.diagonal), member.span, walk.max_climb)
            member.fit_goal(floor.grid)
            self._enter_party(member)

    def _file(self, member: Member) -> None:
        """Put a member back on the floor: on its cells if it can still have them, else loose."""
        route, state, striding, place = member.route, member.state, self.striding, member.place_in_route()
        member.nudged = False
        if state.stance != LOOSE and not 0 <= place < len(route.cells):  # only a bad file says so
            state.stance, route.cells, route.next = LOOSE, (), 0
        if state.stance != LOOSE:
            member.node = self.guidance.node_of(route.cells[place])
            if not _is_as_left(member):  # a belt may carry it back as fast as it walks
                since = min(self.space.now - state.progressed - state.idle, math.ceil(self.space.tick_rate))
                striding.lose_time(member, max(since, 1))
                member.nudged = self._was_nudged(member)
            elif member.graph.is_free(member.node) and not member.thrown:
                striding.measure(member)
                if not striding.crosses_tiles(member, member.to_x, member.to_y) and self._wins_cells(member):
                    self.floor.file(member)
                    return
        striding.loosen(member)

    def _was_nudged(self, member: Member) -> bool:
        across = abs(member.position.x - member.x_at(member.route.x))
        down = abs(member.position.y - member.y_at(member.route.y))
        is_near = across < self.floor.tile_width and down < self.floor.tile_height
        return is_near and not member.thrown and self.space.old_rules is None

    def _wins_cells(self, member: Member) -> bool:
        """Settle claims to one cell, as a copy of a walker makes, in favor of the lower id."""
        rival = self.floor.holder_at(member, member.node)
        while rival is not None and rival.entity > member.entity:
            self.striding.loosen(rival)
            rival = self.floor.holder_at(member, member.node)
        return rival is None

    def _enter_party(self, member: Member) -> None:
        walk, goal = member.walk, member.goal()
        key: Any = (goal, int(member.span), bool(walk.diagonal), walk.max_climb)
        if goal is None or key == member.party.key:
            return
        self._leave_party(member)
        party = self._parties.get(key)
        if party is None:
            field = field_to(self.floor.grid, goal, bool(walk.diagonal), member.span, walk.max_climb)
            party = self._parties[key] = Party(key, field)
        party.count += 1
        member.party = party

    def _leave_party(self, member: Member) -> None:
        party, member.party = member.party, NO_PARTY
        if party is not NO_PARTY:
            party.count -= 1
            if party.count == 0:
                del self._parties[party.key]

    def _join(self, member: Member) -> None:
        """Send a loose member to the first cell that it can have, or else ask for one."""
        if self._is_fed_up(member):
            self._finish(member, False)
            return
        floor, nodes = self.floor, self.striding.nodes_near(member)
        for node in nodes:
            if self.striding.can_reach(member, node):
                self.striding.join(member, node)
                return
        if len(nodes) == 0 and member.walk.when_blocked is not Blocked.WAIT:
            self._finish(member, False)
            return
        for node in nodes:
            holder = floor.holder_at(member, node)
            if holder is not None and member.state.waited > 0:
                self.giving_way.make_room(member, holder)
                break
        left, top, right, bottom = member.room()
        across, down = floor.tile_width, floor.tile_height
        member.note_progress(
            floor.progress_within(
                floor.cells_under((left - across, top - down, right + across, bottom + down))
            )
        )
        self._wait(member)

    def _advance(self, member: Member) -> bool:
        """Move a member on, and return whether it has a next step to choose."""
        walk, state, budget = member.walk, member.state, member.budget
        arrived = self.striding.advance(member)
        if member.budget == 0.0:
            walk.current_speed = walk.speed
        else:
            walk.current_speed += (budget - member.budget) * self.space.tick_rate
        if arrived:
            return not self._ends(member)
        if state.stance == LOOSE and self._is_fed_up(member):
            self._finish(member, False)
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
        elif not has_route(member) and (state.guide == ROUTE or member.party.field.heading(member.node) < 0):
            self._finish(member, is_goal(route.goal, route.cells[-1]))
        elif self._is_fed_up(member):
            self._finish(member, False)
        return member.done

    def _wait(self, member: Member) -> None:
        state = member.state
        state.waited += 1
        if state.guide == LOST and state.stance != LOOSE:
            return
        self.striding.lose_time(member, 1)
        if self._is_fed_up(member):
            self._finish(member, False)

    def _is_fed_up(self, member: Member) -> bool:
        walk, state = member.walk, member.state
        # Others get nearer to a quarry whenever that moves, which is no news of a queue that moves.
        lost = max(max(state.idle, state.enclosed), state.waited if member.chases else 0)
        return lost > 0 and float(lost) >= walk.patience * self.space.tick_rate - SLACK

    def _finish(self, member: Member, reached: bool) -> None:
        if reached and member.state.enclosed > 0:  # the way was open between two looks, so its queue moves
            for other in self.members.items:
                if other.party is member.party:
                    other.state.enclosed = 0
        self._dismiss(member)
        finish(self.space, member.entity, member.walk, reached)

    def _dismiss(self, member: Member) -> None:
        member.done = True
        self._finished.append(member)

    def validate(self) -> None:
        floor = self.floor
        listed = sum([len(spot.users) for spot in floor.spots])
        for member in self.members.items:
            if member.filed:
                for row in range(member.top, member.bottom):
                    for column in range(member.left, member.right):
                        listed -= 1
                        users = floor.spots[row * floor.columns + column].users
                        require(member in users, member.entity, "a cell that it is on does not list it")
                if member.state.stance != LOOSE:
                    alone = floor.holder_at(member, member.node) is None
                    require(alone, member.entity, "another holds its cells")
        require(listed == 0, 0, "the floor lists a walker that is not there")


def _is_as_left(member: Member) -> bool:
    """Whether it has the size that was last read, and is where its walk put it."""
    route, size = member.route, member.size
    if size is not POINT and (size.width != member.width or size.height != member.height):
        return False
    return member.position.x == member.x_at(route.x) and member.position.y == member.y_at(route.y)
