"""Moving a body together with all that it shoves and all that rides on them.

The group advances in strides: as far as every member can go on level ground. Between strides,
blocked members step up or drop out. Nothing recurses over members, so a group may be any length.
"""

from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import magnitude
from .box import (
    DOWN,
    LEFT,
    NO_RIDERS,
    RIGHT,
    STUCK,
    UP,
    Box,
    collide,
    gap,
    in_line,
    is_level_with,
    lowest_first,
    offset,
    rows_below,
    swept,
    way_across,
    way_down,
)
from .box_parts import NOBODY
from .impacts import meets_head_on
from .space import ALONE, LEAVING, STANDING, Space, mobility, one_ways
from .terrain import BURIED, SOLIDS, cell_beyond, in_free_rectangle, in_ramp, sweep, true_normal

# What moves the lead, and so which bodies it shoves.
CARRY: Final[i64] = 0  # its parent: none
WALK: Final[i64] = 1  # itself: none yet
SHOVE: Final[i64] = 2  # itself: the pushable ones
PRESS: Final[i64] = 3  # a platform: all


@final
class PushGroup:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._pending: list[Box] = []  # riders that have yet to get some of their carry
        self.jam: list[Box] = []  # after a move fell short: the members that had no room
        self.met_body = False  # after a move fell short: whether it met a body that may yet move on
        self.pinned: set[int] = set()  # see `pin`
        self._met_head_on = False  # whether a shove has stopped at two that are about to bounce
        self._mark: i64 = 0  # which the members of the present group bear
        self._pixel: i64 = 0  # counts strides, so that a member tries to step up only once before each

    def move(self, lead: Box, way: i64, distance: i64, force: i64) -> i64:
        """Move up to `distance` px along `way`, following the ground, and return how far it went."""
        moved = self._move_plainly(lead, way, distance, force)
        return moved if moved >= 0 else self._move_together(lead, way, distance, force)

    def travel(self, body: Box, way: i64, distance: i64, force: i64) -> i64:
        """Do as `move` does, but keep feet that are above a ramp above it."""
        space, left = self.space, distance
        if way >= DOWN or space.grid.ramps == 0:
            return self.move(body, way, distance, force)
        while left > 0:
            stride, rise = left, i64(0)
            if not body.grounded and not _meets_ramp(space, body, way, 0):
                while stride > 1 and _meets_ramp(space, body, way, stride):
                    stride >>= 1
                if _meets_ramp(space, body, way, stride):
                    rise = _rise_onto_slope(space, body, way)
            moved = self.move(body, way, stride, force)
            left -= moved
            if moved < stride:
                break
            if rise > 0 and not body.grounded:
                self.move(body, body.down ^ 1, rise, WALK)
        return distance - left

    def free_travel(self, lead: Box, way: i64, limit: i64) -> i64:
        """Return how far a platform could push a body before that meets anything new. Nothing moves."""
        members = self._gather(lead, way, PRESS)
        for box in members:
            self.space.look_ahead(box, way, limit)
            for other in box.near:
                if other.aim.in_lockstep:
                    other.mark = self._mark
        blocked = [box for box in members if self._room(box, way, 1, PRESS) == 0]
        if len(blocked) > 0:
            self._pixel += 1
            self._halt(blocked, way, PRESS, self._pixel)
            return i64(lead.mark == self._mark)
        for box in members:
            limit = self._room(box, way, limit, PRESS)
        return limit

    def pin(self, box: Box, way: i64) -> None:
        """Note that a body could shove no further, so that each one behind it need not try the whole row."""
        if not self._met_head_on:  # else the row may give way, once the two have bounced
            self.pinned.add(_pin(box, way))
        self._met_head_on = False

    def _is_pinned(self, box: Box, way: i64) -> bool:
        return len(self.pinned) > 0 and _pin(box, way) in self.pinned

    def _move_plainly(self, lead: Box, way: i64, distance: i64, force: i64) -> i64:
        """The common case: level ground, nothing to shove or step onto, no rider held up. Else return -1."""
        space = self.space
        stack = NO_RIDERS
        mark = ALONE
        if len(lead.riders) > 0:
            stack = self._gather(lead, RIGHT, WALK)
            mark = self._mark
        free = space.room(lead, way, distance, self._floors(lead, force), mark)
        if free < distance:
            blocker = space.blocker
            if force == PRESS or (force == SHOVE and blocker is not None and blocker.pushable):
                return -1
            self.met_body = _worth_waiting_for(blocker, way, force)
            if way < DOWN and not self.met_body and not _is_wall(blocker, lead, way, free):
                return -1
            if free == 0:
                return 0
        walking = way < DOWN and lead.grounded and not (force == CARRY and _level_with_parent(lead))
        if walking and (free > lead.width or not space.stays_level(lead, way, free)):
            return -1
        for box in stack:
            if box is lead:
                continue
            if not _level_with_parent(box) or space.room(box, way, free, space.floors(box), mark) < free:
                return -1
        if force == PRESS:
            _count_as_carry(lead, way, free)
        space.shift(lead, way, free)
        for box in stack:
            if box is not lead:
                space.shift(box, way, free)
        return free

    def _move_together(self, lead: Box, way: i64, distance: i64, force: i64) -> i64:
        left = distance
        lifted: list[Box] = []
        self._pixel += 1
        pixel = self._pixel
        while left > 0:
            members = self._gather(lead, way, force)
            blocked = [box for box in members if self._room(box, way, 1, force) == 0]
            if len(blocked) > 0:
                climbers = self._halt(blocked, way, force, pixel)
                if lead.mark != self._mark:
                    self._give_up(members, lifted)
                    break
                if len(climbers) > 0:
                    self._climb(climbers, way, force, pixel)
                    lifted += climbers
                    continue
            left -= self._stride(members, way, min(left, 1) if len(lifted) > 0 else left, force)
            lifted.clear()
            self._pixel += 1
            pixel = self._pixel
        return distance - left

    def _gather(self, lead: Box, way: i64, force: i64) -> list[Box]:
        self._mark += 1
        members: list[Box] = []
        self._enlist(members, lead, True)
        for box in members:  # grows as it goes
            if (force >= SHOVE or way == box.down ^ 1) and not self._is_pinned(box, way):
                for other in box.near:
                    if other.mark == self._mark or other.edge(way ^ 1) != -box.edge(way):
                        continue
                    if in_line(box, other, way) and self._yields(other, box, way, force):
                        self._enlist(members, other, True)
        for box in members:
            if force == PRESS and way == box.down ^ 1:
                continue  # a rider that a neighbor has lifted waits for its parent to catch up
            for rider in box.riders:
                if rider.mark != self._mark and rider.touch & STUCK == 0:
                    self._enlist(members, rider, False)
        return members

    def _yields(self, other: Box, box: Box, way: i64, force: i64) -> bool:
        if not other.is_body or other.touch & STUCK or not collide(box, other):
            return False
        if force == PRESS or (other.parent is box and is_level_with(other, box)):
            return True
        if force != SHOVE or not other.pushable:
            return False
        head_on = meets_head_on(self.space, box, other, way)
        self._met_head_on |= head_on
        return not head_on

    def _enlist(self, members: list[Box], box: Box, shoved: bool) -> None:
        box.mark = self._mark
        box.move.shoved = shoved
        members.append(box)

    def _floors(self, box: Box, force: i64) -> i64:
        # A press pushes a body through a one-way floor rather than crushing it there.
        return SOLIDS if force == PRESS else self.space.floors(box)

    def _room(self, box: Box, way: i64, limit: i64, force: i64) -> i64:
        floors = self._floors(box, force if box.move.shoved else CARRY)
        return self.space.room(box, way, limit, floors, self._mark)

    def _halt(self, blocked: list[Box], way: i64, force: i64, pixel: i64) -> list[Box]:
        """Unmark the members that cannot go on, and return those that can if they step up."""
        halted: list[Box] = []
        climbers: list[Box] = []
        self.met_body = False
        for box in blocked:
            self._room(box, way, 1, force)
            patient = _worth_waiting_for(self.space.blocker, way, force if box.move.shoved else CARRY)
            if way < DOWN and not patient and box.move.climbed != pixel and self._can_step(box, way, force):
                climbers.append(box)
            else:
                halted.append(box)
                self.met_body = self.met_body or patient
        for box in halted:
            box.mark = NOBODY
        for box in halted:  # grows as it goes
            for other in box.near:
                if other.mark == self._mark and gap(other, box, way) == 0 and collide(other, box):
                    other.mark = NOBODY
                    halted.append(other)
            for rider in box.riders:
                if rider.mark == self._mark and not rider.move.shoved:
                    rider.mark = NOBODY
                    halted.append(rider)
        return [box for box in climbers if box.mark == self._mark]

    def _can_step(self, box: Box, way: i64, force: i64) -> bool:
        if box.top_down:
            return False
        # One that is pushed may have just slid off a neighbor, and hang less than a step above the ground.
        reach = box.step if force == PRESS and box.move.shoved else i64(0)
        flying = force != PRESS and box.body.bounce > 0.0  # it bounces off a slope, and does not roll up it
        standing = box.grounded or (not flying and self.space.floor_below(box, 0, reach + 1) <= reach)
        return standing and not self._is_pinned(box, way) and self._rise(box, way, force) > 0

    def _rise(self, box: Box, way: i64, force: i64) -> i64:
        rise = self.space.rise_ahead(box, way, self._mark)
        if rise == 0 and force == PRESS and box.move.shoved:  # a body at the higher level is pushed along too
            return self.space.rise_ahead(box, way, self._mark, True)
        return rise

    def _climb(self, climbers: list[Box], way: i64, force: i64, pixel: i64) -> None:
        order = lowest_first(climbers)
        goals = [(box, int(box.edge(box.down) - self._rise(box, way, force))) for box in order]
        for box, goal in goals:
            box.move.climbed = pixel
            box.wake()
            rise = box.edge(box.down) - goal
            if rise > 0:  # else one beneath has lifted it already
                self.move(box, box.down ^ 1, rise, WALK if force == CARRY else force)
            box.grounded = box.grounded or box.fall_speed() >= 0.0

    def _give_up(self, members: list[Box], lifted: list[Box]) -> None:
        jam = [box for box in members if box.move.shoved and box.mark != self._mark]
        met_body = self.met_body
        for box in lowest_first(lifted):
            self._settle(box)
        self.jam = jam
        self.met_body = met_body

    def _stride(self, members: list[Box], way: i64, limit: i64, force: i64) -> i64:
        """Move the marked members as far as all of them can go, and return that distance."""
        mark = self._mark
        moving = [box for box in members if box.mark == mark]
        for box in moving:
            limit = self._room(box, way, limit, force)
        uneven: list[tuple[Box, int]] = []  # who must follow the ground, and how far up onto a one-way floor
        if way < DOWN:
            walkers = [box for box in moving if self._walks(box, box is members[0] and force == CARRY)]
            limit = self._level_stretch(walkers, way, limit)
            off_level = [box for box in walkers if not self.space.stays_level(box, way, limit)]
            uneven = [(box, int(self.space.one_way_rise(box, way, limit))) for box in lowest_first(off_level)]

        for box in members:
            parent = box.parent
            if box.mark == mark:
                self.space.shift(box, way, limit)
                if box.move.shoved and force == PRESS:
                    _count_as_carry(box, way, limit)
            elif self.met_body and parent is not None and parent.mark == mark:
                self.add_carry(box, way, limit)  # the body in its way may yet move on

        for box, rise in uneven:
            if rise > 0:
                self.move(box, box.down ^ 1, rise, WALK)
            self._settle(box)
        return limit

    def _walks(self, box: Box, carried: bool) -> bool:
        """Whether a member follows the ground, rather than a parent that goes with it."""
        parent = box.parent
        held = parent is not None and (carried or parent.mark == self._mark) and _level_with_parent(box)
        return box.grounded and not held

    def _level_stretch(self, walkers: list[Box], way: i64, limit: i64) -> i64:
        """Return a stride over which the ground stays level under everyone, or else one pixel."""
        for box in walkers:
            limit = min(limit, box.width)  # so that no gap wider than the body is skipped
            while limit > 1 and not self.space.stays_level(box, way, limit):
                limit >>= 1
        return limit

    def _settle(self, box: Box) -> None:
        """Lower a body onto ground within a step of its feet; with none there, it is in the air."""
        drop = self.space.floor_below(box, 0, box.step + 1)
        if drop > box.step:
            box.wake()
            box.grounded = False
        elif drop > 0:
            self.move(box, box.down, drop, WALK)

    def add_carry(self, rider: Box, way: i64, distance: i64) -> None:
        if rider.move.carry_x == 0 and rider.move.carry_y == 0:
            self._pending.append(rider)
        dx, dy = offset(way, distance)
        rider.move.carry_x += dx
        rider.move.carry_y += dy

    def carry_riders(self) -> None:
        """Give riders their pending carry, as far as there is room."""
        progress = True
        while progress and len(self._pending) > 0:
            progress = False
            waiting, self._pending = self._pending, []
            for rider in waiting:
                progress = self._carry(rider) or progress
            # Front to back, so that a row of any length needs one more round at most.
            if len(self._pending) > 1:
                self._pending.sort(key=_queue_place)

    def finish_carry(self) -> None:
        """Carry riders for the last time in a move: an obstacle stops a carry for good."""
        self.carry_riders()
        if len(self._pending) > 0:
            for rider in self._pending:
                rider.move.carry_x = rider.move.carry_y = 0
            self._pending = []

    def _carry(self, rider: Box) -> bool:
        move, way = rider.move, _way_of(rider)
        distance = magnitude(move.carry_x if way < DOWN else move.carry_y)
        if distance == 0:
            return False
        moved = self.move(rider, way, distance, CARRY)
        dx, dy = offset(way, moved)
        move.carry_x -= dx
        move.carry_y -= dy
        if moved < distance and not self.met_body:
            move.carry_x = move.carry_y = 0
        if move.carry_x != 0 or move.carry_y != 0:
            self._pending.append(rider)
        return moved > 0


def _pin(box: Box, way: i64) -> int:
    return int(box.entity * 4 + way)


def _worth_waiting_for(blocker: Box | None, way: i64, force: i64) -> bool:
    """Whether what is in the way is a body that may yet move on, or be shoved, in this tick."""
    if blocker is None or force >= SHOVE:
        return False
    return mobility(blocker, way) >= (STANDING if force == CARRY else LEAVING)


def _is_wall(blocker: Box | None, box: Box, way: i64, distance: i64) -> bool:
    """Whether what a body meets after `distance` is surely too high to step onto."""
    if blocker is not None:
        return box.edge(box.down) + blocker.edge(box.down ^ 1) > box.step
    side = box.free.right if way == RIGHT else -box.free.left
    at_wall = box.free.walls >> way & 1 != 0 and box.edge(way) + distance == side
    return at_wall and in_free_rectangle(box) and box.height > box.step


def _level_with_parent(box: Box) -> bool:
    parent = box.parent
    return parent is not None and is_level_with(box, parent)


def _count_as_carry(box: Box, way: i64, distance: i64) -> None:
    """A push along the way of a pending carry counts as that much of it, or it would move twice."""
    if way == RIGHT and box.move.carry_x > 0:
        box.move.carry_x = max(box.move.carry_x - distance, 0)
    elif way == DOWN and box.move.carry_y > 0:
        box.move.carry_y = max(box.move.carry_y - distance, 0)
    elif way == UP and box.move.carry_y < 0:
        box.move.carry_y = min(box.move.carry_y + distance, 0)
    elif way == LEFT and box.move.carry_x < 0:
        box.move.carry_x = min(box.move.carry_x + distance, 0)


def _way_of(rider: Box) -> i64:
    move = rider.move
    return way_across(move.carry_x) if move.carry_x != 0 else way_down(move.carry_y)


def _queue_place(rider: Box) -> tuple[int, int, int]:
    # From above, rafts go different ways at once, and places along different ways do not compare.
    raft = rider.parent if rider.top_down else None
    return 0 if raft is None else int(raft.entity), int(-rider.edge(_way_of(rider))), int(rider.entity)


def _meets_ramp(space: Space, body: Box, way: i64, distance: i64) -> bool:
    dx, _ = offset(way, distance)
    left, _, right, _ = swept(body, dx, 0)
    soles, _ = rows_below(body, -1, 0)
    return in_ramp(space.grid, left, right, soles, body.down)


def _rise_onto_slope(space: Space, body: Box, way: i64) -> i64:
    """Return how far above its feet the ramp is, a pixel ahead; 0 if that is its tall back."""
    grid, down, floors = space.grid, body.down, one_ways(body) | BURIED
    x = body.x + body.width if way == RIGHT else body.x - 1
    reach = max(body.step, i64(1))
    knee, _ = rows_below(body, -reach, -reach)
    rise = reach - sweep(grid, x, knee, x + 1, knee, down, reach, floors)
    y, _ = rows_below(body, -rise, -rise)
    cell = cell_beyond(grid, x, y, x + 1, y, down, floors, None)
    if rise == 0 or cell < 0:
        return 0
    normal_x, _ = true_normal(grid, cell, float(x), float(y), float(x + 1), float(y), down)
    return rise if (normal_x < 0.0 if way == RIGHT else normal_x > 0.0) else i64(0)
