"""Each entity's own motion: gravity, its velocity, and what it shoves and carries on the way.

Bodies that are seen from above move in gliding.py. What has a velocity and no box only drifts.
"""

import math
from typing import ClassVar, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components.bodies import Body, Contacts, Kinematic, Mount, Respawn
from ...components.events import Collided, Dismounted, Landed, Mounted, Stuck
from ...components.motion import AABB, Position, Vector, Velocity
from ...components.paths import PathFollow
from ..collision.box import DOWN, Box, in_line, queue_place
from ..collision.box_parts import NOBODY
from ..collision.contacts import update_contacts
from ..collision.fractions import may_stray, straightened, whole_move
from ..collision.impacts import gravity_on, stop
from ..collision.push_group import SHOVE, WALK, PushGroup
from ..collision.reporting import after_moves, before_moves, deliver_reports, finish_moves
from ..collision.space import Space, leg, slices_for
from ..collision.trails import note_carry, note_obstacle
from ..collision.unobstructed import move_unobstructed
from ..core.checks import check_position, check_velocity
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Feature, Kinds, Stage, require
from .gliding import Gliding

PREFETCH: Final[i64] = 32  # bodies at a time
CACHED_BODIES: Final[i64] = 2000  # fewer stay in the cache by themselves


@final
class Physics(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Body, Contacts, Mount, Respawn),
        events=(Landed, Mounted, Dismounted, Stuck, Collided),
        brings={Body: (Velocity, Contacts, Mount)},
        needs={Body: (Position, AABB)},
        excludes={Body: (PathFollow, Kinematic)},
    )

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.gliding: Final[Gliding] = space.part(Gliding)
        self._held_up: list[Box] = []
        self._waiting: list[Box] = []
        self._visit: i64 = 0
        self._prefetched: i64 = 0

    def run(self) -> None:
        if self.space.paused:
            for body in self.space.agenda.bodies.ordered():
                body.active = body.active and not self.space.waits(body.entity)
        before_moves(self.space)
        if self.space.top_down:
            self.gliding.move_all()
        else:
            self._move_all()
        update_contacts(self.space, after_moves=True)
        after_moves(self.space)
        deliver_reports(self.space)

    def _move_all(self) -> None:
        self._visit += 1
        bodies = self.space.agenda.bodies.ordered()
        index: i64 = 0
        for body in bodies:
            if index & (PREFETCH - 1) == 0 and len(bodies) > CACHED_BODIES:
                self._prefetch(bodies, index)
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
                held_up.sort(key=queue_place)
            for body in held_up:
                self._travel(body, SHOVE)
            self.group.pinned.clear()
        self.group.finish_carry()

    def before_tick(self) -> None:
        self.space.reports.round += 1

    def _prefetch(self, bodies: list[Box], first: i64) -> None:
        """Pull the next bodies into the processor's cache.

        A tight loop waits for many cache misses at once, where the real work would wait for each.
        """
        total: i64 = 0
        for index in range(first, min(first + PREFETCH, i64(len(bodies)))):
            box = bodies[index]
            if box.active:
                total += box.touch + box.x + box.free.bottom + box.proxy.bottom
                total += i64(box.velocity.x < box.position.x + box.body.max_fall_speed)
                if len(box.near) > 0:
                    total += box.near[0].x
        self._prefetched = total  # kept, or the compiler would drop the loop

    def _start_ancestors(self, parent: Box) -> None:
        """Start those that carry a body and have yet to, from the lowest up."""
        waiting = self._waiting
        count: i64 = 0
        below: Box | None = parent
        while below is not None and below.is_body and below.move.visited != self._visit:
            below.move.visited = self._visit
            if below.active:
                waiting.append(below)
                count += 1
            below = below.parent
        for _ in range(count):
            self._start(waiting.pop())

    def _start(self, body: Box) -> None:
        body.active = body.rebounded = False
        if self.space.agenda.keeps_trails:
            note_carry(body)
        if body.is_trapped():
            body.dropping = False
            body.mark_stale()
            return
        if body.dropping or body.dropped_from != NOBODY:
            body.mark_stale()
            self._drop_through(body)
        rate = self.space.tick_rate
        gain = gravity_on(self.space, body) / rate
        if body.weightless and body.fall_speed() > 0.0:
            body.bearing_down = True
            body.mark_stale()
        self._accelerate(body, gain)
        across, down = (body.velocity.x + body.belt) / rate, body.velocity.y / rate
        dx, dy = whole_move(body, across, down)
        if gain == 0.0 and may_stray(across, down, dx, dy) and self.space.old_rules is None:
            dx, dy = straightened(body, across, down, dx, dy)
        if abs(body.synced_y + dy) > LIMIT and dy * gain * body.sign > 0.0:
            dy = math.copysign(LIMIT, dy) - body.synced_y  # a fall ends where coordinates do
            body.velocity.y = body.remainder_y = 0.0
        if body.rising != (body.fall_speed() < 0.0):  # which decides whether a one-way floor holds it
            body.mark_stale()
        if move_unobstructed(self.space, body, dx, dy):
            return
        body.move.due_x, body.move.due_y = i64(dx), i64(dy)
        if not self._travel(body, WALK):
            self._held_up.append(body)

    def _accelerate(self, body: Box, gain: float) -> None:
        velocity = body.velocity
        speed = body.fall_speed()
        if gain > 0.0:
            speed = min(speed + gain, max(speed, body.body.max_fall_speed))
        elif gain < 0.0:
            speed = max(speed + gain, min(speed, -body.body.max_fall_speed))
        if body.grounded and speed > 0.0:
            speed = body.remainder_y = 0.0
        elif body.grounded and speed < 0.0:
            body.grounded = False
            body.mark_stale()
        velocity.y = speed * body.sign + 0.0  # adding 0 takes the sign off a zero
        if abs(speed) > LIMIT:
            check_velocity(body.entity, velocity, self.space.tick_rate)

    def _drop_through(self, body: Box) -> None:
        body.sinking = body.dropping and body.grounded
        sank = body.sinking and self.group.move(body, body.down, 1, WALK) == 1
        body.sinking = False
        if sank:
            body.grounded = False
            parent = body.parent
            if parent is not None and parent.one_way:
                body.dropped_from = parent.entity  # or a sinking lift would catch it again
        elif body.dropped_from != NOBODY:
            platform = self.space.platforms.get(int(body.dropped_from))
            up = body.down ^ 1
            if platform is None or not in_line(body, platform, DOWN) or body.edge(up) <= platform.edge(up):
                body.dropped_from = NOBODY
        body.dropping = False

    def _travel(self, body: Box, force: i64) -> bool:
        """Make the move that is due. Return False if it must wait for another body first."""
        dx, dy = body.move.due_x, body.move.due_y
        # Rising first and falling last, it clears every ledge and slope that its line clears.
        slices, rises = slices_for(dx, dy), dy > 0 if body.upside_down else dy < 0
        for index in range(2 * slices):
            way, distance = leg(dx, dy, rises, index, slices)
            # Nothing is due on an axis on which it has stopped, nor after a bounce off a slope.
            if distance > 0 and body.due(way) > 0 and not self._leg(body, way, distance, force):
                return False
        return True

    def _leg(self, body: Box, way: i64, distance: i64, force: i64) -> bool:
        moved = self.group.travel(body, way, distance, force)
        body.spend(way, moved)
        if force == SHOVE and moved > 0:
            self.group.pinned.clear()  # it may have made room
        if moved == distance:
            return True
        if force == WALK and self.group.met_body:
            return False
        if force == SHOVE and body.pushable:
            self.group.pin(body, way)
        note_obstacle(body)
        bounced = stop(self.space, body, way, body.due(way))
        if way < DOWN:
            body.move.due_x = 0
        else:
            body.move.due_y = 0
            body.grounded = way == body.down and not bounced
        if way >= DOWN or bounced:  # else it keeps its contacts, unless it has moved
            body.mark_stale()
        return True


@final
class LateContacts(Stage):
    """Brings contacts up to date with what has moved since the bodies did."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space

    def run(self) -> None:
        finish_moves(self.space)


@final
class Drifter(Record):
    def __init__(self, entity: i64, components: Components, moving: "Watchlist[Drifter]") -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.velocity: Final[Vector] = components[Velocity]
        self.moving: Final = moving

    def notice(self) -> None:
        self.moving.wake(self)

    def is_idle(self) -> bool:
        return self.velocity.x == 0.0 and self.velocity.y == 0.0


@final
class Drifting(Stage):
    """Moves what has a velocity, but no box and nothing else to drive it."""

    binds: ClassVar[Kinds] = (Velocity,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.drifters: Final[Roster[Drifter]] = Roster()
        self.moving: Final[Watchlist[Drifter]] = Watchlist()

    def bind(self, entity: int, components: Components) -> None:
        self.moving.drop(self.drifters.drop(entity))
        unboxed = Velocity in components and not (Body in components or Kinematic in components)
        free = unboxed and Position in components
        if free and not self.space.catalog.is_driven(components):
            drifter = Drifter(entity, components, self.moving)
            self.drifters.put(drifter)
            self.space.changes.subscribe(entity, drifter).drift = drifter.velocity

    def check(self) -> None:
        stopped = False
        for drifter in self.moving.ordered():
            check_position(drifter.entity, drifter.position)
            check_velocity(drifter.entity, drifter.velocity, self.space.tick_rate)
            stopped = stopped or drifter.is_idle()
        if stopped:
            self.moving.rest()

    def run(self) -> None:
        rate = self.space.tick_rate
        for drifter in self.moving.ordered():
            if not self.space.waits(drifter.entity):
                drifter.position.x += drifter.velocity.x / rate
                drifter.position.y += drifter.velocity.y / rate

    def validate(self) -> None:
        for drifter in self.drifters.items:
            require(drifter.awake or drifter.is_idle(), drifter.entity, "it sleeps, but has a velocity")
