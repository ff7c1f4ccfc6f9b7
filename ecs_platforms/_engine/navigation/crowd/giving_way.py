"""Who steps where, by priority inheritance.

Those with the right of way choose first. Each is the `root` of a chain, and lends its right to whoever is in
its way: that member is asked to go on by its own route, and failing that is pushed aside.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from ...collision.space import Space
from ..cells import opposite, step_x, step_y
from ..walker import SLACK
from .floor import FREE, OBSTACLE, SLOWED, WALKER, Floor, area_of_step
from .guidance import Guidance
from .local_search import FIRST_LANE, LocalSearch, is_to_the_left
from .locomotion import Locomotion
from .records import LOST, MOVING, OFF_GRID, STANDING, Member

# What came of asking a member to go on.
_ASKING: Final[i64] = 0  # it is still asking those in its own way
_MOVED: Final[i64] = 1
_QUEUED: Final[i64] = 2  # it waits for something that should pass by itself
_STUCK: Final[i64] = 3  # it will not move unless it is pushed

_LONGEST_CHAIN: Final[i64] = 128  # of members that one asks or pushes at once; it bounds the recursion
_GLANCE: Final = 4  # a member in a queue looks round once in this many ticks
_SEARCH: Final = 16  # and searches for a detour once in this many
_NEARBY: Final[i64] = 32  # cells that a quick search looks at
_EVERYWHERE: Final[i64] = 1 << 30
_SETBACK: Final = 0.1  # s of patience that a step away from the goal costs
_DITHERING: Final = 0.5  # s without progress, after which it stops going round others and insists
_IMPATIENCE: Final = 1.0  # s without progress, after which it pushes those who queue for another goal


@final
class GivingWay:
    def __init__(self, locomotion: Locomotion) -> None:
        self.space: Final[Space] = locomotion.space
        self.floor: Final[Floor] = locomotion.floor
        self.guidance: Final[Guidance] = locomotion.guidance
        self.locomotion: Final = locomotion
        self.search: Final = LocalSearch(self.guidance)
        self.started: list[Member] = []
        self._round: i64 = 0
        self._backing = False  # the walker that pushes is backing out, so those who asked it must too
        self._clearing: i64 = 0  # counts the pushes that met a walker in mid-step, and so may work later

    def settle(self, members: list[Member]) -> list[Member]:
        """Let standing members choose their steps, and return all that have begun one."""
        self._round += 1
        for member in _by_right_of_way(members):
            if member.state.stance == STANDING and not member.done:
                self._ask(member, member, 0)
        started, self.started = self.started, []
        return started

    def has_a_chance(self, member: Member) -> bool:
        """Whether one that has been waiting should choose again in this tick."""
        if member.state.stance != STANDING:  # it has just been pushed, for one that is off the grid
            return False
        preferred = self.guidance.preferred_heading(member)
        if preferred < 0:
            return False
        if member.state.waited % _GLANCE == 0 or member.span > 1:
            self.floor.share_progress(member, area_of_step(member, member.node, preferred))
            return True
        holder = self.floor.cells[member.node + member.graph.stride(preferred)].holder
        if holder is None:
            return True
        member.note_progress(holder.state.progressed)
        member.state.opposed = max(member.state.opposed, holder.state.opposed)
        return holder.span > 1 or (holder.state.stance == STANDING and member.outranks(holder))

    def make_room(self, holder: Member) -> None:
        """Push a member off a cell that is needed by one that is off the grid."""
        self._round += 1
        self._backing = False
        if holder.state.stance == STANDING and not holder.done:
            self.search.mark_lane(holder, 0)
            self._push(holder, -1, None, 0)

    def _ask(self, member: Member, root: Member, depth: i64) -> i64:
        """Have a member go on by its own route, with the right of way of `root`."""
        if member.asked != self._round:
            member.asked, member.outcome = self._round, _ASKING
            node = member.node
            if self.guidance.preferred_heading(member) < 0:
                member.outcome = _STUCK
            elif self._go_freely(member):
                member.outcome = _MOVED
            else:
                member.outcome = self._insist(member, root, depth)
            if member is root and member.outcome == _MOVED and self.guidance.keeps_right(member):
                self._close_up(member, node)
        return member.outcome

    def _close_up(self, leader: Member, node: i64) -> None:
        """Have the file behind a walker follow at once, before one that comes the other way takes the gap."""
        while leader.span == 1:
            follower: Member | None = None
            way: i64 = -1
            for heading in range(i64(4)):
                if leader.graph.cells[node].leads(heading):
                    other = self.floor.cells[node + leader.graph.stride(heading)].holder
                    if other is None or not (follower is None or other.outranks(follower)):
                        continue
                    if self._follows(other, leader, opposite(heading)):
                        follower, way = other, opposite(heading)
            if follower is None or self.floor.hindrance(follower, follower.node, way, follower) != FREE:
                return
            leader, node = follower, follower.node
            self._step(follower, way)

    def _follows(self, member: Member, leader: Member, heading: i64) -> bool:
        if member.span > 1 or not _can_be_moved(member, None):
            return False
        preferred = self.guidance.preferred_heading(member)
        same_way = preferred >= 0 and _goes_along(leader, preferred)
        return same_way and self._narrowest_heading(member) == heading

    # Steps that trouble nobody.

    def _go_freely(self, member: Member) -> bool:
        floor, preferred = self.floor, self.guidance.preferred_heading(member)
        hindrance = floor.hindrance(member, member.node, preferred, member)
        if hindrance == FREE:
            # One that has lost time takes a single step, as a belt may sweep it off each long leg in turn.
            may_skip = member.state.idle == 0 or self.space.old_rules is not None
            if member.walk.any_angle and member.has_route() and may_skip:
                self._set_off(member, self.guidance.skip_ahead(member))
            else:
                self._step(member, preferred)
            return True
        blocker, waited = floor.blocker, member.state.waited
        if blocker is not None and hindrance == WALKER and blocker.state.stance != OFF_GRID:
            if self.guidance.are_opposed(member, blocker):
                member.state.opposed = self.space.clock()
            else:
                member.state.opposed = max(member.state.opposed, blocker.state.opposed)
        keeps_right = preferred < 4 and self.guidance.keeps_right(member)
        heading = self._best_free_heading(member, preferred if keeps_right else i64(-1))
        if heading < 0:
            if hindrance == OBSTACLE:
                found = self._go_round_obstacles(member)
            else:
                at_once = waited == 0 and (blocker is None or not _goes_along(blocker, preferred))
                found = (at_once or waited % _SEARCH == _GLANCE) and self._go_round_walkers(member)
            preferred = self.guidance.preferred_heading(member)
            worth_trying = preferred >= 0 and (found or hindrance == SLOWED)
            return worth_trying and self._try_step(member, preferred, member)
        self._step(member, heading)
        return True

    def _best_free_heading(self, member: Member, line: i64) -> i64:
        """Return the best heading that is free and brings it nearer, or -1. It is not left of any `line`."""
        graph, node = member.graph, member.node
        best: i64 = -1
        least = math.inf
        for heading in range(i64(8)):
            if not graph.cells[node].leads(heading) or is_to_the_left(line, step_x(heading), step_y(heading)):
                continue
            onward = node + graph.stride(heading)
            holder = self.floor.cells[onward].holder
            unheld = holder is None or holder is member
            if unheld and self.floor.hindrance(member, node, heading, member) == FREE:
                left = self.guidance.remaining(member, onward)
                cost = left + graph.step_cost(node, heading)
                if left < member.state.left - SLACK and cost < least:
                    best, least = heading, cost
        return best

    def _go_round_walkers(self, member: Member) -> bool:
        if float(member.state.idle) > _DITHERING * self.space.tick_rate:
            return False
        found = self.search.detour(member, True, _NEARBY)
        if found:
            self._set_back(member)
        return found

    def _go_round_obstacles(self, member: Member) -> bool:
        """Look nearby at once. Look everywhere only after a wait, since the obstacle may be just passing."""
        waited = member.state.waited
        if waited % (2 * _SEARCH) != 0:
            return False
        far = waited > 0 and not self.search.is_goal_covered(member)
        return self.search.detour(member, False, _EVERYWHERE if far else 2 * _NEARBY)

    # Steps that others must make room for.

    def _insist(self, member: Member, root: Member, depth: i64) -> i64:
        floor = self.floor
        heading = self._narrowest_heading(member)
        if floor.is_walled(member, member.node, heading) or depth == _LONGEST_CHAIN:
            return _QUEUED
        if member.span > 1:
            floor.reserve(member, heading, root)
        for blocker in floor.holders_ahead(member, heading):
            if _can_be_moved(blocker, root):
                outcome = self._ask(blocker, root, depth + 1)
                if outcome == _ASKING:
                    return _STUCK
                both_stand = member.state.stance == blocker.state.stance == STANDING
                if both_stand and (outcome == _STUCK or self._will_not_queue(member, blocker)):
                    self._get_past(member, blocker, root, depth + 1)
                if member.state.stance == MOVING:  # it has backed out, or one further on has and pushed it
                    return _MOVED
        if self._try_step(member, heading, root):
            return _MOVED
        in_the_way = floor.blocker
        return _STUCK if in_the_way is not None and self._is_asking(in_the_way) else _QUEUED

    def _is_asking(self, member: Member) -> bool:
        return member.asked == self._round and member.outcome == _ASKING

    def _will_not_queue(self, member: Member, blocker: Member) -> bool:
        idle = float(member.state.idle) > _IMPATIENCE * self.space.tick_rate
        return (idle and blocker.group is not member.group) or self.guidance.are_opposed(member, blocker)

    def _narrowest_heading(self, member: Member) -> i64:
        """Return its preferred heading or, as a diagonal takes three cells, a straight one that gains."""
        preferred, graph, node = self.guidance.preferred_heading(member), member.graph, member.node
        best, least = preferred, member.state.left - SLACK
        if preferred >= 4:
            for side in range(i64(2)):
                heading = (preferred + side) & 3
                if self.floor.is_open(member, node, heading):
                    left = self.guidance.remaining(member, node + graph.stride(heading))
                    if left < least:
                        best, least = heading, left
        return best

    def _get_past(self, member: Member, blocker: Member, root: Member, depth: i64) -> None:
        """Push a blocker to a passing place. With none, as in a dead end, back out to let it through."""
        search = self.search
        if blocker.pushed == self._round:
            return
        heading = search.passing_place(blocker, member)
        cornered = False
        if heading < 0:
            back = search.passing_place(member, blocker)
            if back >= 0:
                if member.span == blocker.span == 1:
                    self._back_out(member, back, blocker, root, depth)
                else:  # one step back would not let the other follow, so it would come forward again
                    _promote(blocker, root)
                return
            cornered = search.is_on_lane(member, member.node)
            search.mark_lane(member, FIRST_LANE)
        self._backing, member.pushed, clearing = False, self._round, self._clearing
        blocker.note_progress(member.state.progressed)
        if not self._push(blocker, heading, root, depth) and cornered and self._clearing == clearing:
            _promote(blocker, root)  # with its back to the wall, it must go first

    def _back_out(self, member: Member, heading: i64, passer: Member, root: Member, depth: i64) -> None:
        self._backing = True
        member.pushed = passer.pushed = self._round
        member.note_progress(passer.state.progressed)
        if self._force_step(member, heading, root, depth):
            self._try_step(passer, self._narrowest_heading(passer), None)

    def _push(self, member: Member, first: i64, root: Member | None, depth: i64) -> bool:
        """Move a member by `first`, or else by choice off the lane, to a free cell, toward its goal."""
        member.pushed = self._round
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
        """Return how bad a node is for a pushed member to go to. From 2 on, it is still in the way there."""
        if node == self.search.turning or self.floor.waiter_at(member, node, root) is not None:
            return 4
        taken = self.floor.holder_at(member, node) is not None
        # Whoever is leaving it may be waiting for the one that is off the grid.
        if root is None and member.span == 1:
            taken = taken or len(self.floor.cells[node].users) > 0
        return 2 * i64(self.search.is_on_lane(member, node)) + i64(taken)

    def _force_step(self, member: Member, heading: i64, root: Member | None, depth: i64) -> bool:
        """Push others off the cells of a step, and take it. A large walker may have to wait for that."""
        floor = self.floor
        if floor.is_walled(member, member.node, heading):
            return False
        blockers = floor.holders_ahead(member, heading)
        for blocker in blockers:
            fixed = blocker.pushed == self._round or (self._is_asking(blocker) and not self._backing)
            if blocker.state.stance == STANDING and (fixed or not _can_be_moved(blocker, root)):
                return False
        if member.span > 1 and root is not None:
            floor.reserve(member, heading, root)
            self.search.mark_step(member, member.node, member.node + member.graph.stride(heading))
        for blocker in blockers:
            if blocker.state.stance == STANDING:
                blocker.note_progress(member.state.progressed)
                tried = blocker.pushed == self._round or depth >= _LONGEST_CHAIN
                if tried or not self._push(blocker, -1, root, depth + 1):
                    return False
        if self._try_step(member, heading, None):
            return True
        self._clearing += 1
        return member.span > 1

    def _try_step(self, member: Member, heading: i64, root: Member | None) -> bool:
        is_free = self.floor.hindrance(member, member.node, heading, root) <= SLOWED
        if is_free:
            self._step(member, heading)
        return is_free

    def _step(self, member: Member, heading: i64) -> None:
        state = member.state
        left = state.left
        self.guidance.turn(member, heading)
        if state.left >= left and state.guide != LOST:
            self._set_back(member)
        self._set_off(member, member.node + member.graph.stride(heading))

    def _set_off(self, member: Member, node: i64) -> None:
        self.locomotion.set_off(member, node)
        self.started.append(member)

    def _set_back(self, member: Member) -> None:
        self.locomotion.lose_time(member, math.ceil(_SETBACK * self.space.tick_rate))


def _promote(member: Member, over: Member) -> None:
    member.state.demoted = over.state.demoted - 1


def _can_be_moved(member: Member, root: Member | None) -> bool:
    return member.state.stance == STANDING and not member.done and (root is None or not member.outranks(root))


def _goes_along(member: Member, heading: i64) -> bool:
    """Whether a member is on a step that leads the same way as a heading."""
    dx, dy = member.to_x - member.route.from_x, member.to_y - member.route.from_y
    return member.state.stance == MOVING and dx * float(step_x(heading)) + dy * float(step_y(heading)) > 0.0


def _by_right_of_way(members: list[Member]) -> list[Member]:
    """Return them sorted. This merge sort compares in compiled code, where `list.sort` would box each key."""
    count: i64 = len(members)
    source, target = members, members.copy()
    run: i64 = 1
    while run < count:
        start: i64 = 0
        while start < count:
            middle, end = min(start + run, count), min(start + 2 * run, count)
            left, right = start, middle
            for place in range(start, end):
                if right == end or (left < middle and not source[right].outranks(source[left])):
                    target[place] = source[left]
                    left += 1
                else:
                    target[place] = source[right]
                    right += 1
            start = end
        source, target = target, source
        run *= 2
    return source
