"""Who steps where. Those with the right of way choose first, and lend it to whoever is in their way."""

import math
from typing import Final, final

from mypy_extensions import i64

from ..cells import opposite, step_x, step_y
from ..walker import SLACK
from .floor import FREE, OBSTACLE, SLOWED, WALKER, Floor
from .guidance import Guidance, has_route, step_cost
from .members import LOOSE, LOST, MOVING, STANDING, Member, by_right_of_way
from .searches import EVERYWHERE, FIRST_LANE, NEARBY, Searches, are_opposed, is_to_the_left, is_wary
from .striding import Striding

# What came of asking a walker to go on.
ASKING: Final[i64] = 0  # it is still asking those in its own way
MOVED: Final[i64] = 1
QUEUED: Final[i64] = 2  # it waits for something that should pass by itself
STUCK: Final[i64] = 3  # it will not move unless it is shoved

LONGEST_CHAIN: Final[i64] = 128  # of walkers that one asks or shoves at once; it bounds the recursion
GLANCE: Final = 4  # a walker in a queue looks round once in this many ticks
SEARCH: Final = 16  # and searches for a way round once in this many
SETBACK: Final = 0.1  # s of patience that a step away from the goal costs
DITHERING: Final = 0.5  # s without progress, after which it stops going round others and insists
IMPATIENCE: Final = 1.0  # s without progress, after which it shoves those who queue for another goal


@final
class GivingWay:
    def __init__(self, floor: Floor, guidance: Guidance, striding: Striding) -> None:
        self.floor: Final = floor
        self.guidance: Final = guidance
        self.striding: Final = striding
        self.searches: Final = Searches(floor, guidance)
        self.started: list[Member] = []
        self._round: i64 = 0
        self._backing = False  # the walker that shoves is backing out, so those who asked it must too
        self._clearing: i64 = 0  # counts the shoves that met a walker in mid-step, and so may work later

    def settle(self, members: list[Member]) -> list[Member]:
        """Let standing members choose their steps, and return all that have begun one."""
        self._round += 1
        for member in by_right_of_way(members):
            if member.state.stance == STANDING and not member.done:
                self._ask(member, member, 0)
        started, self.started = self.started, []
        return started

    def has_a_chance(self, member: Member) -> bool:
        """Whether one that has been waiting should choose again in this tick."""
        if member.state.stance != STANDING:  # it has just been shoved, to make room for a loose one
            return False
        wish = self.guidance.wish(member)
        if wish < 0:
            return False
        if member.state.waited % GLANCE == 0 or member.span > 1:
            member.note_progress(
                self.floor.progress_within(self.floor.cells_of_step(member, member.node, wish))
            )
            return True
        holder = self.floor.spots[member.node + member.graph.stride(wish)].holder
        if holder is None:
            return True
        member.note_progress(holder.state.progressed)
        member.state.opposed = max(member.state.opposed, holder.state.opposed)
        return holder.span > 1 or (holder.state.stance == STANDING and member.outranks(holder))

    def make_room(self, loose: Member, holder: Member) -> None:
        """Shove a member off a cell that a loose one needs."""
        self._round += 1
        self._backing = False
        if holder.state.stance == STANDING and not holder.done:
            self.searches.mark_lane(holder, 0)
            self._shove(holder, -1, None, 0)

    def _ask(self, member: Member, root: Member, depth: i64) -> i64:
        """Have a member go on by its own wish, with the right of way of `root`."""
        if member.pressed != self._round:
            member.pressed, member.outcome = self._round, ASKING
            node = member.node
            if self.guidance.wish(member) < 0:
                member.outcome = STUCK
            elif self._go_freely(member):
                member.outcome = MOVED
            else:
                member.outcome = self._insist(member, root, depth)
            if member is root and member.outcome == MOVED and is_wary(self.guidance, member):
                self._close_up(member, node)
        return member.outcome

    def _close_up(self, leader: Member, node: i64) -> None:
        """Have the file behind a walker follow at once, before one that comes the other way takes the gap."""
        while leader.span == 1:
            follower: Member | None = None
            way: i64 = -1
            for heading in range(i64(4)):
                if leader.graph.cells[node].leads(heading):
                    other = self.floor.spots[node + leader.graph.stride(heading)].holder
                    if (
                        other is not None
                        and (follower is None or other.outranks(follower))
                        and self._follows(other, leader, opposite(heading))
                    ):
                        follower, way = other, opposite(heading)
            if follower is None or self.floor.hindrance(follower, follower.node, way, follower) != FREE:
                return
            leader, node = follower, follower.node
            self._step(follower, way)

    def _follows(self, member: Member, leader: Member, heading: i64) -> bool:
        if member.span > 1 or not _can_be_moved(member, None):
            return False
        wish = self.guidance.wish(member)
        return wish >= 0 and _goes_along(leader, wish) and self._narrowest_heading(member) == heading

    # Steps that trouble nobody.

    def _may_stride(self, member: Member) -> bool:
        """One that has lost time takes a single step, as a belt may sweep it off each long leg in turn."""
        return member.state.idle == 0 or self.striding.space.old_rules is not None

    def _go_freely(self, member: Member) -> bool:
        floor, wish = self.floor, self.guidance.wish(member)
        hindrance = floor.hindrance(member, member.node, wish, member)
        if hindrance == FREE:
            if member.walk.any_angle and has_route(member) and self._may_stride(member):
                self._set_off(member, self.guidance.skip_ahead(member))
            else:
                self._step(member, wish)
            return True
        blocker, waited = floor.blocker, member.state.waited
        if blocker is not None and hindrance == WALKER and blocker.state.stance != LOOSE:
            opposed = are_opposed(self.guidance, member, blocker)
            member.state.opposed = (
                self.striding.space.now if opposed else max(member.state.opposed, blocker.state.opposed)
            )
        wary = is_wary(self.guidance, member)
        heading = self._best_free_heading(member, wish if wary and wish < 4 else i64(-1))
        if heading < 0:
            if hindrance == OBSTACLE:
                found = self._go_round_obstacles(member)
            else:
                at_once = waited == 0 and (blocker is None or not _goes_along(blocker, wish))
                found = (at_once or waited % SEARCH == GLANCE) and self._go_round_walkers(member)
            wish = self.guidance.wish(member)
            if wish >= 0 and (found or hindrance == SLOWED):
                heading = wish if floor.hindrance(member, member.node, wish, member) <= SLOWED else i64(-1)
        if heading >= 0:
            self._step(member, heading)
        return heading >= 0

    def _best_free_heading(self, member: Member, line: i64) -> i64:
        """Return the best heading that is free and brings it nearer, or -1. It is not left of any `line`."""
        graph, node = member.graph, member.node
        best: i64 = -1
        least = math.inf
        for heading in range(i64(8)):
            onward = node + graph.stride(heading)
            if not graph.cells[node].leads(heading):
                continue
            if line >= 0 and is_to_the_left(line, step_x(heading), step_y(heading)):
                continue
            holder = self.floor.spots[onward].holder
            if (holder is None or holder is member) and self.floor.hindrance(
                member, node, heading, member
            ) == FREE:
                left = self.guidance.remaining(member, onward)
                cost = left + step_cost(graph, node, heading)
                if left < member.state.left - SLACK and cost < least:
                    best, least = heading, cost
        return best

    def _go_round_walkers(self, member: Member) -> bool:
        if float(member.state.idle) > DITHERING * self.striding.space.tick_rate:
            return False
        found = self.searches.go_round(member, True, NEARBY)
        if found:
            self._set_back(member)
        return found

    def _go_round_obstacles(self, member: Member) -> bool:
        """Look nearby at once. Look everywhere only after a wait, since the thing may be just passing."""
        waited = member.state.waited
        if waited % (2 * SEARCH) != 0:
            return False
        far = waited > 0 and not self.searches.is_goal_covered(member)
        return self.searches.go_round(member, False, EVERYWHERE if far else 2 * NEARBY)

    # Steps that others must make room for.

    def _insist(self, member: Member, root: Member, depth: i64) -> i64:
        floor = self.floor
        heading = self._narrowest_heading(member)
        if floor.is_walled(member, member.node, heading) or depth == LONGEST_CHAIN:
            return QUEUED
        if member.span > 1:
            floor.reserve(member, heading, root)
        for blocker in floor.holders_ahead(member, heading):
            if _can_be_moved(blocker, root):
                outcome = self._ask(blocker, root, depth + 1)
                if outcome == ASKING:
                    return STUCK
                if member.state.stance == blocker.state.stance == STANDING and (
                    outcome == STUCK
                    or are_opposed(self.guidance, member, blocker)
                    or self._is_impatient(member, blocker)
                ):
                    self._get_past(member, blocker, root, depth + 1)
                if member.state.stance == MOVING:  # it has backed out, or one further on has and shoved it
                    return MOVED
        if floor.hindrance(member, member.node, heading, root) <= SLOWED:
            self._step(member, heading)
            return MOVED
        blocker_left = floor.blocker
        asking = blocker_left is not None and self._is_asking(blocker_left)
        return STUCK if asking else QUEUED

    def _is_asking(self, member: Member) -> bool:
        return member.pressed == self._round and member.outcome == ASKING

    def _is_impatient(self, member: Member, blocker: Member) -> bool:
        idle = float(member.state.idle) > IMPATIENCE * self.striding.space.tick_rate
        return idle and blocker.party is not member.party

    def _narrowest_heading(self, member: Member) -> i64:
        """Return its wish or, as a diagonal step needs three cells, a straight one that gains too."""
        wish, graph, node = self.guidance.wish(member), member.graph, member.node
        best, least = wish, member.state.left - SLACK
        if wish >= 4:
            for side in range(i64(2)):
                heading = (wish + side) & 3
                if graph.cells[node].leads(heading) and not self.floor.is_walled(member, node, heading):
                    left = self.guidance.remaining(member, node + graph.stride(heading))
                    if left < least:
                        best, least = heading, left
        return best

    def _get_past(self, member: Member, blocker: Member, root: Member, depth: i64) -> None:
        """Shove a blocker toward a refuge. If it has none, as in a dead end, back out and let it through."""
        searches = self.searches
        if blocker.shoved == self._round:
            return
        heading = searches.refuge(blocker, member)
        cornered = False
        if heading < 0:
            back = searches.refuge(member, blocker)
            if back >= 0:
                if member.span == blocker.span == 1:
                    self._back_out(member, back, blocker, root, depth)
                else:  # one step back would not let the other follow, so it would come forward again
                    _promote(blocker, root)
                return
            cornered = searches.is_on_lane(member, member.node)
            searches.mark_lane(member, FIRST_LANE)
        self._backing, member.shoved, clearing = False, self._round, self._clearing
        blocker.note_progress(member.state.progressed)
        if not self._shove(blocker, heading, root, depth) and cornered and self._clearing == clearing:
            _promote(blocker, root)  # with its back to the wall, it must go first

    def _back_out(self, member: Member, heading: i64, passer: Member, root: Member, depth: i64) -> None:
        self._backing = True
        member.shoved = passer.shoved = self._round
        member.note_progress(passer.state.progressed)
        if self._force_step(member, heading, root, depth):
            onward = self._narrowest_heading(passer)
            if self.floor.hindrance(passer, passer.node, onward, None) <= SLOWED:
                self._step(passer, onward)

    def _shove(self, member: Member, first: i64, root: Member | None, depth: i64) -> bool:
        """Move a member by `first`, or else by choice off the lane, to a free cell, toward its goal."""
        member.shoved = self._round
        clearing = self._clearing
        if first >= 0 and self._force_step(member, first, root, depth):
            return True
        graph, node = member.graph, member.node
        untried = graph.cells[node].steps & 15 & ~(i64(1) << first if first >= 0 else i64(0))
        while untried != 0:
            best: i64 = -1
            best_grade: i64 = 5
            least = math.inf
            for heading in range(i64(4)):
                if untried >> heading & 1:
                    onward = node + graph.stride(heading)
                    grade = self._grade(member, onward, root)
                    if grade <= best_grade:
                        left = self.guidance.remaining(member, onward)
                        if grade < best_grade or left < least:
                            best, best_grade, least = heading, grade, left
            if best_grade >= 2 and self._clearing > clearing:
                return False  # a better way may be open soon
            if self._force_step(member, best, root, depth):
                return True
            untried &= ~(i64(1) << best)
        return False

    def _grade(self, member: Member, node: i64, root: Member | None) -> i64:
        """Return how bad a node is for a shoved member to go to. From 2 on, it is still in the way there."""
        if node == self.searches.turning or self.floor.waiter_at(member, node, root) is not None:
            return 4
        taken = self.floor.holder_at(member, node) is not None
        if root is None and member.span == 1:  # whoever is leaving it may be waiting for the loose one
            taken = taken or len(self.floor.spots[node].users) > 0
        return 2 * i64(self.searches.is_on_lane(member, node)) + i64(taken)

    def _force_step(self, member: Member, heading: i64, root: Member | None, depth: i64) -> bool:
        """Shove others off the cells of a step, and take it. A large walker may have to wait for that."""
        floor = self.floor
        if floor.is_walled(member, member.node, heading):
            return False
        blockers = floor.holders_ahead(member, heading)
        for blocker in blockers:
            fixed = blocker.shoved == self._round or (self._is_asking(blocker) and not self._backing)
            if blocker.state.stance == STANDING and (fixed or not _can_be_moved(blocker, root)):
                return False
        if member.span > 1 and root is not None:
            floor.reserve(member, heading, root)
            self.searches.mark_step(member, member.node, member.node + member.graph.stride(heading))
        for blocker in blockers:
            if blocker.state.stance == STANDING:
                blocker.note_progress(member.state.progressed)
                tried = blocker.shoved == self._round or depth >= LONGEST_CHAIN
                if tried or not self._shove(blocker, -1, root, depth + 1):
                    return False
        if floor.hindrance(member, member.node, heading, None) <= SLOWED:
            self._step(member, heading)
            return True
        self._clearing += 1
        return member.span > 1

    def _step(self, member: Member, heading: i64) -> None:
        state = member.state
        left = state.left
        self.guidance.turn(member, heading)
        if state.left >= left and state.guide != LOST:
            self._set_back(member)
        self._set_off(member, member.node + member.graph.stride(heading))

    def _set_off(self, member: Member, node: i64) -> None:
        self.striding.set_off(member, node)
        self.started.append(member)

    def _set_back(self, member: Member) -> None:
        self.striding.lose_time(member, math.ceil(SETBACK * self.striding.space.tick_rate))


def _promote(member: Member, over: Member) -> None:
    member.state.demoted = over.state.demoted - 1


def _can_be_moved(member: Member, root: Member | None) -> bool:
    return member.state.stance == STANDING and not member.done and (root is None or not member.outranks(root))


def _goes_along(member: Member, heading: i64) -> bool:
    """Whether a member is on a step that leads the same way as a heading."""
    route, state = member.route, member.state
    along = (member.to_x - route.from_x) * float(step_x(heading)) + (member.to_y - route.from_y) * float(
        step_y(heading)
    )
    return state.stance == MOVING and along > 0.0
