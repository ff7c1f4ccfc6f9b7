"""Each body's own motion: gravity, its velocity, and what it shoves and carries on the way."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..components._checks import LIMIT
from ..components.bodies import Body, Kinematic
from ..components.motion import Position, Velocity
from .box import CRUSHED, DOWN, LEFT, NOBODY, RIGHT, STUCK, UP, Box, in_line, offset
from .carrying import Carrying
from .checking import check_position, check_velocity
from .contacts import update_contacts
from .convoy import SHOVE, STROLL, Convoy
from .gliding import glide
from .numbers import magnitude, rounded, share
from .roster import Record, Roster, Watcher, is_driven
from .space import PREFETCH, Space, slices_for
from .trails import note_carry, note_obstacle


@final
class Drifter(Record):
    """A point with a velocity, which collides with nothing."""

    def __init__(self, entity: i64, position: Position, velocity: Velocity) -> None:
        self.entity = entity
        self.position = position
        self.velocity = velocity


@final
class Physics(Watcher):
    def __init__(self, space: Space, convoy: Convoy, carrying: Carrying) -> None:
        self.space: Final = space
        self.convoy: Final = convoy
        self.carrying = carrying
        self.drifters: Roster[Drifter] = Roster()
        self._held_up: list[Box] = []
        self._waiting: list[Box] = []
        self._visit: i64 = 0

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        moved_otherwise = Body in components or Kinematic in components or is_driven(components)
        if Position in components and Velocity in components and not moved_otherwise:
            self.drifters.put(Drifter(entity, components[Position], components[Velocity]))
        else:
            self.drifters.drop(entity)

    def unbind(self, entity: int) -> None:
        self.drifters.drop(entity)

    def check(self) -> None:
        for drifter in self.drifters.items:
            check_position(drifter.entity, drifter.position)
            check_velocity(drifter.entity, drifter.velocity, self.space.tick_rate)

    def run(self) -> None:
        self._visit += 1
        rate = self.space.tick_rate
        for drifter in self.drifters.items:
            drifter.position.x += drifter.velocity.x / rate
            drifter.position.y += drifter.velocity.y / rate
        index: i64 = 0
        for body in self.space.bodies.items:
            if index & (PREFETCH - 1) == 0:
                self.space.prefetch(index)
            index += 1  # noqa: SIM113 - `enumerate` would box it
            if body.active:
                parent = body.parent
                if parent is not None and parent.is_body:
                    self._start_ancestors(parent)
                self._start(body)
        # Those that met a body go again, front to back: it may have moved on, or may be shoved.
        if len(self._held_up) > 0:
            held_up, self._held_up = self._held_up, []
            if len(held_up) > 1:
                held_up.sort(key=_queue_place)
            for body in held_up:
                self._travel(body, SHOVE)
            self.convoy.pinned.clear()
        self.carrying.carry()
        self.carrying.forgive()
        update_contacts(self.space, True)

    def _start_ancestors(self, parent: Box) -> None:
        """Start those that carry a body and have yet to, from the lowest up."""
        waiting = self._waiting
        count: i64 = 0
        below: Box | None = parent
        while below is not None and below.is_body and below.visited != self._visit:
            below.visited = self._visit
            if below.active:
                waiting.append(below)
                count += 1
            below = below.parent
        for _ in range(count):
            self._start(waiting.pop())

    def _start(self, body: Box) -> None:
        body.active = False
        if self.space.trailing:
            note_carry(body)
        if body.touch & (CRUSHED | STUCK):
            body.dropping = False
            body.stale = True
            return
        if body.dropping or body.dropped_from != NOBODY:
            body.stale = True
            self._drop_through(body)
        self._accelerate(body)
        rate = self.space.tick_rate
        exact_x = body.remainder_x + (body.velocity.x + body.belt) / rate
        exact_y = body.remainder_y + body.velocity.y / rate
        dx, dy = rounded(exact_x), rounded(exact_y)
        body.remainder_x, body.remainder_y = exact_x - dx, exact_y - dy
        body.stale |= body.rising != (body.velocity.y < 0.0)  # which decides whether a one-way floor holds it
        if glide(self.space, body, dx, dy):
            return
        body.due_x, body.due_y = i64(dx), i64(dy)
        if not self._travel(body, STROLL):
            self._held_up.append(body)

    def _accelerate(self, body: Box) -> None:
        velocity = body.velocity
        gravity = self.space.gravity if math.isnan(body.own_gravity) else body.own_gravity
        gain = gravity * body.body.gravity_scale / self.space.tick_rate
        speed = velocity.y
        if gain > 0.0:
            speed = min(speed + gain, max(speed, body.body.max_fall_speed))
        elif gain < 0.0:
            speed = max(speed + gain, min(speed, -body.body.max_fall_speed))
        if body.grounded and speed > 0.0:
            speed = body.remainder_y = 0.0
        elif body.grounded and speed < 0.0:
            body.grounded = False
            body.stale = True
        velocity.y = speed
        if abs(speed) > LIMIT:
            check_velocity(body.entity, velocity, self.space.tick_rate)

    def _drop_through(self, body: Box) -> None:
        body.sinking = body.dropping and body.grounded
        sank = body.sinking and self.convoy.move(body, DOWN, 1, STROLL) == 1
        body.sinking = False
        if sank:
            body.grounded = False
            parent = body.parent
            if parent is not None and parent.one_way:
                body.dropped_from = parent.entity  # or a sinking lift would catch it again
        elif body.dropped_from != NOBODY:
            platform = self.space.platforms.get(int(body.dropped_from))
            if platform is None or not in_line(body, platform, DOWN) or body.y >= platform.y:
                body.dropped_from = NOBODY
        body.dropping = False

    def _travel(self, body: Box, force: i64) -> bool:
        """Make the move that is due. Return False if it must wait for another body first."""
        dx, dy = body.due_x, body.due_y
        slices = slices_for(magnitude(dx), magnitude(dy))
        for part in range(slices):
            across = share(dx, part, slices) if body.due_x != 0 else i64(0)
            down = share(dy, part, slices) if body.due_y != 0 else i64(0)
            # Rising first and falling last, it clears every ledge and slope that its line clears.
            if down < 0 and not self._leg(body, UP, -down, force):
                return False
            if across != 0 and not self._leg(body, RIGHT if across > 0 else LEFT, magnitude(across), force):
                return False
            if down > 0 and not self._leg(body, DOWN, down, force):
                return False
        return True

    def _leg(self, body: Box, way: i64, distance: i64, force: i64) -> bool:
        moved = self.convoy.move(body, way, distance, force)
        dx, dy = offset(way, moved)
        body.due_x -= dx
        body.due_y -= dy
        if force == SHOVE and moved > 0:
            self.convoy.pinned.clear()  # it may have made room
        if moved == distance:
            return True
        if force == STROLL and self.convoy.met_body:
            return False
        if force == SHOVE and body.pushable:
            self.convoy.pin(body, way)
        note_obstacle(body)
        if way < DOWN:
            body.due_x = 0
            body.velocity.x = body.remainder_x = 0.0
        else:
            body.due_y = 0
            body.velocity.y = body.remainder_y = 0.0
            body.grounded = way == DOWN
        body.stale = True
        return True


def _queue_place(body: Box) -> int:
    ahead: i64 = 0
    if body.due_x != 0:
        ahead += body.edge(RIGHT if body.due_x > 0 else LEFT)
    if body.due_y != 0:
        ahead += body.edge(DOWN if body.due_y > 0 else UP)
    return int(-ahead)
