"""Each body's own motion in a top-down world, where no direction is special.

One that only clips a corner, or meets a slanted wall, slips round it.
"""

from typing import Final, final

from mypy_extensions import i64

from ...components._numbers import magnitude
from ...components.characters import Character
from ..collision.box import (
    DOWN,
    ENTITY,
    LEFT,
    RIGHT,
    TILES,
    UP,
    Box,
    along,
    collide,
    gap,
    lead_of,
    offset,
    overlaps,
    way_across,
)
from ..collision.fractions import may_stray, straightened, whole_move
from ..collision.impacts import end_move, rebound, report_stop
from ..collision.push_group import SHOVE, PushGroup
from ..collision.space import ALONE, MAX_SLICES, Space, blocks, leg, slices_for
from ..collision.terrain import SOLIDS, sweep
from ..collision.trails import note_carry, note_obstacle
from ..collision.unobstructed import move_unobstructed


@final
class Gliding:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.group: Final[PushGroup] = space.part(PushGroup)

    def move_all(self) -> None:
        held_up: list[Box] = []
        for body in self.space.agenda.bodies.ordered():
            if body.active and not self._start(body):
                body.move.waiting = True
                held_up.append(body)
        if len(held_up) > 0:
            for body in held_up:
                self._resume(body)
            self.group.pinned.clear()

    def _start(self, body: Box) -> bool:
        space = self.space
        body.active = body.dropping = False
        if space.agenda.keeps_trails:
            note_carry(body)
        if body.is_trapped():
            body.mark_stale()
            return True
        if (body.belt != 0.0 or body.belt_y != 0.0) and body.move.braced == space.reports.round:
            body.belt = body.belt_y = 0.0  # until its contacts are next worked out
            body.mark_stale()
        across = (body.velocity.x + body.belt) / space.tick_rate
        down = (body.velocity.y + body.belt_y) / space.tick_rate
        dx, dy = whole_move(body, across, down)
        if may_stray(across, down, dx, dy) and space.old_rules is None:
            dx, dy = straightened(body, across, down, dx, dy)
        if not _is_jammed(body, dx, dy) and move_unobstructed(space, body, dx, dy):
            return True
        body.move.due_x, body.move.due_y = i64(dx), i64(dy)
        return self._travel(body, False)

    def _resume(self, first: Box) -> None:
        """Finish the move of a body that met another, after the moves of those that wait ahead of it."""
        if not first.move.waiting:
            return
        first.move.waiting = False
        queue = [first]
        while len(queue) > 0:
            ahead = self._waiting_ahead(queue[-1])
            if ahead is None:
                self._travel(queue.pop(), True)
            else:
                ahead.move.waiting = False
                queue.append(ahead)

    def _waiting_ahead(self, body: Box) -> Box | None:
        left, top, right, bottom = self.space.broad.cover_move(body, body.move.due_x, body.move.due_y)
        for other in body.near:
            if overlaps(other, left, top, right, bottom) and other.move.waiting and collide(body, other):
                return other
        return None

    def _travel(self, body: Box, shoving: bool) -> bool:
        """Make the move that is due. Return False if it must wait for another body first."""
        dx, dy = body.move.due_x, body.move.due_y
        lead = lead_of(dx, dy, body.velocity.x + body.belt, body.velocity.y + body.belt_y)
        # With no longer axis it goes a pixel at a time, so that what is in its way decides, not the order.
        slices, y_first = slices_for(dx, dy) if lead != 0 else min(magnitude(dx), MAX_SLICES), lead < 0
        for index in range(2 * slices):
            if lead == 0 and index & 1 == 0:
                y_first = self.space.room(body, way_across(dx), 1, SOLIDS, ALONE, True) == 0
            way, distance = leg(dx, dy, y_first, index, slices)
            if not self._leg(body, way, distance, shoving):
                return False
        return True

    def _leg(self, body: Box, way: i64, distance: i64, shoving: bool) -> bool:
        space = self.space
        left = min(distance, body.due(way))
        while left > 0:
            moved = space.room(body, way, left, SOLIDS, ALONE, True)
            blocker = space.blocker
            if shoving and blocker is not None and blocker.pushable:
                moved = self.group.move(body, way, left, SHOVE)
            elif moved > 0:
                space.shift(body, way, moved)
            if shoving and moved > 0 and len(self.group.pinned) > 0:
                self.group.pinned.clear()  # it may have made room
            body.spend(way, moved)
            left -= moved
            if left > 0:
                if not shoving and blocker is not None and blocker.is_body:
                    return False
                left = self._meet(body, way, left, shoving, blocker)
        return True

    def _meet(self, body: Box, way: i64, left: i64, shoving: bool, blocker: Box | None) -> i64:
        """Bounce off what is in the way, slip round it, or stop. Return what is then left of the leg."""
        space, velocity = self.space, body.velocity
        note_obstacle(body)
        if space.reports.wanted:
            report_stop(space, body, way)
        if not (space.any_materials() and rebound(space, body, way)):
            x, y = velocity.x + body.belt, velocity.y + body.belt_y
            aside = y if way < DOWN else x
            side, needed = _find_sidestep(
                space, body, blocker, way, self._reach(body), along(way, x, y), aside
            )
            if needed > 0:
                return self._slip(body, way, left, side, needed)
            if body.speed(way) > 0.0:  # else only a belt drove it there
                body.set_speed(way, 0.0)
        if shoving and body.pushable:
            self.group.pin(body, way)
        end_move(body, way)
        return 0

    def _slip(self, body: Box, way: i64, left: i64, side: i64, needed: i64) -> i64:
        """A sidestep comes out of the body's own move, so that it goes no faster for it."""
        early = min(needed, body.due(side))
        extra = min(needed - early, left)
        self.space.shift(body, side, early + extra)
        self.group.pinned.clear()
        body.spend(side, early)
        body.spend(way, extra)
        return left - extra

    def _reach(self, body: Box) -> i64:
        if body.steered:
            character: Character = self.space.entities[int(body.entity)][Character]
            return i64(character.corner_correction)
        return i64(body.body.step_height)


def _is_jammed(body: Box, dx: float, dy: float) -> bool:
    """Whether a body's contacts, which nothing has changed since they were worked out, show it blocked."""
    if body.touch & ENTITY * TILES == 0 or body.stale:
        return False
    ways = i64(dx > 0.0) << RIGHT | i64(dx < 0.0) << LEFT | i64(dy > 0.0) << DOWN | i64(dy < 0.0) << UP
    return body.touch & ENTITY * ways != 0


def _find_sidestep(
    space: Space, body: Box, blocker: Box | None, way: i64, reach: i64, ahead: float, aside: float
) -> tuple[i64, i64]:
    """Return the way and the length of the least sidestep that frees a blocked body, or a length of 0.

    `ahead` is its speed along `way`, and `aside` its speed along the other axis.
    """
    forth, back = (DOWN, UP) if way < DOWN else (RIGHT, LEFT)
    reach = min(reach, body.height if way < DOWN else body.width)
    # It goes against its own sideways motion only if that is the lesser part.
    one = _sidestep(space, body, blocker, way, forth, reach) if aside >= 0.0 or ahead > -aside else i64(0)
    other = _sidestep(space, body, blocker, way, back, reach) if aside <= 0.0 or ahead > aside else i64(0)
    if one == other:  # dead center: only its own motion can choose
        return (forth if aside > 0.0 else back), (one if aside != 0.0 else i64(0))
    return (forth, one) if other == 0 or 0 < one < other else (back, other)


def _sidestep(space: Space, body: Box, blocker: Box | None, way: i64, side: i64, reach: i64) -> i64:
    if (
        blocker is not None
        and blocker.edge(side) + body.edge(side ^ 1) > reach
        and gap(body, blocker, way) == 0
    ):
        return 0
    # Most walls are in the way of every sidestep, which one look shows.
    if reach == 0 or not _is_open(space, body, way, side, reach, 1):
        return 0
    for step in range(i64(1), space.room(body, side, reach, SOLIDS, ALONE, True) + 1):
        if _is_open(space, body, way, side, step, step):
            return step
    return 0


def _is_open(space: Space, body: Box, way: i64, side: i64, rear: i64, front: i64) -> bool:
    """Whether a body could go a pixel along `way`, if its two flanks moved so far toward `side`."""
    low_x, low_y = offset(side, front if side & 1 else rear)
    high_x, high_y = offset(side, rear if side & 1 else front)
    left, top = body.x + low_x, body.y + low_y
    right, bottom = body.x + body.width + high_x, body.y + body.height + high_y
    if sweep(space.grid, left, top, right, bottom, way, 1, SOLIDS) == 0:
        return False
    dx, dy = offset(way, 1)
    left, top, right, bottom = left + dx, top + dy, right + dx, bottom + dy
    space.broad.cover(body, left, top, right, bottom)
    for other in body.near:
        met = overlaps(other, left, top, right, bottom) and other.edge(way ^ 1) == -body.edge(way)
        if met and blocks(other, body, way, SOLIDS):
            return False
    return True
