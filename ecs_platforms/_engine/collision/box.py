"""A body or a platform, in whole pixels, and the geometry between two of them."""

import math
from typing import Final, final

from mypy_extensions import i64, u8

from ...components._numbers import magnitude, rounded
from ...components.bodies import Body, Contacts, Kinematic, Mount
from ...components.motion import AABB, Position, Vector, Velocity
from ..core.roster import Watchlist, insert, remove
from ..core.stage import Components
from .box_parts import Aim, BoxState, FreeRectangle, Move, Rect, Touches
from .spatial_hash import NO_OWNER, Proxy

# The four ways to move. `way ^ 1` is the opposite one.
RIGHT: Final[i64] = 0
LEFT: Final[i64] = 1
DOWN: Final[i64] = 2
UP: Final[i64] = 3
APART: Final[i64] = 4
NOWHERE: Final[i64] = 16  # where feet point in a top-down world: it is no way, and names no bit of `touch`

FAR: Final[i64] = 1 << 40  # further than anything can be

# Bits of `Box.touch`: `TILE << way`, `ENTITY << way`, and its states.
TILE: Final[i64] = 1
ENTITY: Final[i64] = 16
CRUSHED: Final[i64] = 256
STUCK: Final[i64] = 512
IN_HAZARD: Final[i64] = 1024
BELOW_MAP: Final[i64] = 2048
FELL: Final[i64] = 4096  # and that has yet to be reported
HALTED: Final[i64] = 8192
WEIGHTLESS: Final[i64] = 16384  # it is in a zone without gravity
TILES: Final[i64] = 15
SIDES: Final[i64] = 255

# Stand-ins for the parts that a box lacks, which spares it their memory; never written.
NO_AIM: Final = Aim()
NO_BODY: Final = Body()
NO_KINEMATIC: Final = Kinematic()
NO_MOUNT: Final = Mount()
NO_VELOCITY: Final = Velocity()
POINT: Final = AABB(1.0, 1.0)  # for a walker or a boid that has no box

SAME_SPEED: Final = 1e-5  # px/s: a platform's speed comes from its places, and so has their rounding errors


@final
class Agenda:
    """The boxes of one world that need work. All the others are asleep, and cost nothing."""

    def __init__(self) -> None:
        self.bodies: Final[Watchlist[Box]] = Watchlist()
        self.platforms: Final[Watchlist[Box]] = Watchlist()
        self.written: list[Box] = []  # by users' code, and yet to be read
        self.stale: list[Box] = []  # the first `stale_count` count: regrowing it each tick is dear
        self.stale_count: i64 = 0
        self.ticks: i64 = 0  # a box that has not changed since this last went up may sleep
        self.has_platforms = False  # or once had: this only spares work
        self.keeps_trails = False  # boxes keep trails in this tick, for sensors or hazards

    def add_stale(self, box: "Box") -> None:
        if self.stale_count < len(self.stale):
            self.stale[self.stale_count] = box
        else:
            self.stale.append(box)
        self.stale_count += 1


@final
class Box(BoxState):
    """The engine's side of one body or platform: its state, its components and its links to other boxes."""

    def __init__(self, entity: i64, is_body: bool, agenda: Agenda, components: Components) -> None:
        super().__init__(entity)
        self.is_body = is_body
        self.active = False  # a body that is not at rest, or a platform that is aimed somewhere
        self.written = False  # there was notice of a write that is yet to be taken in
        self.driven = False  # a platform that a path moves, whatever its velocity says
        self.always_recheck = True  # its contacts depend on more than which boxes it touches
        self.grounded = False
        self.sinking = False  # passing through a one-way floor right now
        self.pushable = False
        self.climbs = False  # a character: the tops of ladders hold it
        self.steered = False  # a character, which has its own grip on the ground
        self.weightless = False  # its `gravity_scale` is 0
        self.heavy = False  # a character with a gravity of its own
        self.top_down = False  # as its world is
        self.rebounded = False  # its velocity points away from the ground because it bounced
        self.bearing_down = False  # its own move presses it on the ground, as gravity would
        self.slack: u8 = 4  # px round it in its fat bounds
        self.collision_group = entity  # boxes of one group pass through each other
        self.changed_at: i64 = 0  # in the agenda's `ticks`
        self.step: i64 = 0  # px that it can step up
        self.down: i64 = DOWN  # the way in which its feet point
        self.sign = 1.0  # turns a speed along `down` into one along y, and back
        self.own_gravity = math.nan  # a character's, in place of the world's
        # `x` and `y` as floats, since mypyc converts slowly. `position` adds any fraction that users wrote.
        self.synced_x = 0.0
        self.synced_y = 0.0

        self.position: Vector = components[Position]
        self.velocity: Vector = NO_VELOCITY
        self.size: AABB = components[AABB]
        self.body: Body = NO_BODY
        self.kinematic: Kinematic = NO_KINEMATIC
        self.contacts: Contacts = components[Contacts]
        self.mount: Mount = NO_MOUNT

        self.parent: Box | None = None
        self.riders: list[Box] = NO_RIDERS
        self.presses: list[Press] = NO_PRESSES
        self.near: Final[list[Box]] = []  # those it could meet whose fat bounds overlap its own, in id order
        self.mark: i64 = 0  # which push group it is in

        self.agenda: Final = agenda
        self.free: Final = FreeRectangle()
        self.move: Final = Move()
        self.aim: Final = NO_AIM if is_body else Aim()
        self.touches: Touches | None = None  # for a body that reports
        self.copy: BoxState | None = None  # its state in a snapshot, for as long as it has slept since
        # In two steps: mypyc checks every read of a field that is set once `self` is out.
        self.proxy: Final = Proxy(NO_OWNER)
        self.proxy.owner = self

    def notice(self) -> None:
        if not self.written:
            self.written = True
            self.agenda.written.append(self)
        self.changed_at = self.agenda.ticks
        if not self.awake:
            self._enlist()

    def wake(self) -> None:
        """Call this before changing its state."""
        self.changed_at = self.agenda.ticks
        if not self.awake:
            self._enlist()
            self.position._changed()  # from now on it may move without notice

    def _enlist(self) -> None:
        (self.agenda.bodies if self.is_body else self.agenda.platforms).wake(self)
        self.copy = None
        self.velocity._polled = self.is_body
        if self.agenda.keeps_trails:
            self.begin_trail()

    def mark_stale(self) -> None:
        """Have its contacts worked out anew."""
        if not self.stale:
            self.stale = True
            self.agenda.add_stale(self)
        self.wake()

    def mark_all_stale(self) -> None:
        """Have its neighbors' contacts worked out anew too."""
        self.mark_stale()
        for other in self.near:
            other.mark_stale()

    def put(self, x: i64, y: i64) -> None:
        self.x, self.y = x, y
        self.position.x = self.synced_x = float(x)
        self.position.y = self.synced_y = float(y)

    def move_by(self, dx: i64, dy: i64, across: float, down: float) -> None:
        """Move by whole pixels, given as floats too. Its `Position` keeps its fraction."""
        self.x += dx
        self.y += dy
        self.synced_x += across
        self.synced_y += down
        self.position.x += across
        self.position.y += down

    def written_pixel(self) -> tuple[float, float]:
        """Return the pixel that its `Position` names. A half stays on the side that it came from."""
        x, y = self.synced_x, self.synced_y
        return x + rounded(self.position.x - x), y + rounded(self.position.y - y)

    def has_fraction(self) -> bool:
        return self.position.x != self.synced_x or self.position.y != self.synced_y

    def begin_trail(self) -> None:
        super().begin_trail()
        self.trail.afloat = self.agenda.has_platforms and self.top_down and self.is_over_raft()

    def is_over_raft(self) -> bool:
        for other in self.near:  # noqa: SIM110 - a generator would cost an allocation
            if other.one_way and intersect(self, other) and collide(other, self):
                return True
        return False

    def edge(self, way: i64) -> i64:
        """Return how far along `way` its leading edge is."""
        if way == RIGHT:
            return self.x + self.width
        if way == LEFT:
            return -self.x
        return self.y + self.height if way == DOWN else -self.y

    def orient(self) -> None:
        self.down, self.sign = (UP, -1.0) if self.upside_down else (DOWN, 1.0)
        if self.top_down:
            self.down = NOWHERE

    def ground(self) -> i64:
        """Return the bits of `touch` that say that something is under its feet."""
        return (TILE | ENTITY) << self.down

    def fall_speed(self) -> float:
        return self.velocity.y * self.sign

    def is_trapped(self) -> bool:
        """Whether it is crushed or stuck, and so makes no move of its own."""
        return self.touch & (CRUSHED | STUCK) != 0

    def speed(self, way: i64) -> float:
        """Return its own speed along `way`, without that of what carries it."""
        return along(way, self.velocity.x, self.velocity.y)

    def set_speed(self, way: i64, speed: float) -> None:
        signed = 0.0 - speed if way & 1 else speed  # which never gives a zero a sign
        if way < DOWN:
            self.velocity.x = signed
        else:
            self.velocity.y = signed

    def forget_remainder(self, way: i64) -> None:
        if way < DOWN:
            self.remainder_x = 0.0
        else:
            self.remainder_y = 0.0

    def due(self, way: i64) -> i64:
        """Return how far it has yet to go along `way` in its present move."""
        due = self.move.due_x if way < DOWN else self.move.due_y
        return max(-due if way & 1 else due, i64(0))

    def spend(self, way: i64, distance: i64) -> None:
        """Take a distance off its present move."""
        dx, dy = offset(way, distance)
        self.move.due_x -= dx
        self.move.due_y -= dy

    def set_parent(self, parent: "Box | None") -> None:
        old = self.parent
        if old is parent:
            return
        self.wake()
        if old is not None:
            old.wake()
            remove(old.riders, self)
            if len(old.riders) == 0:
                old.riders = NO_RIDERS
        if parent is not None:
            parent.wake()
            if parent.riders is NO_RIDERS:
                parent.riders = []
            insert(parent.riders, self)
        self.parent = parent


@final
class Press:
    """A platform that has moved into a body, which has yet to get out of its way."""

    def __init__(self, platform: Box, body: Box, way: i64) -> None:
        self.platform = platform
        self.body = body
        self.way = way
        self.fresh = True  # it began in this tick
        self.outlasted = False  # it outlasted a slice of the platform's move

    def depth(self) -> i64:
        return self.platform.edge(self.way) + self.body.edge(self.way ^ 1)


# Shared by the many boxes that have none, which spares each a cache miss; never written.
NO_RIDERS: Final[list[Box]] = []
NO_PRESSES: Final[list[Press]] = []


def is_level_with(rider: Box, support: Box) -> bool:
    """Whether a body's feet are at the height of another box's top."""
    if rider.upside_down:
        return rider.y == support.y + support.height
    return rider.y + rider.height == support.y


def rows_below(box: Box, near: i64, far: i64) -> tuple[i64, i64]:
    """Return the top and bottom of the rows that are between two distances past a body's feet."""
    if box.upside_down:
        return box.y - far, box.y - near
    return box.y + box.height + near, box.y + box.height + far


def stack_on(base: Box) -> list[Box]:
    """Return a box, its riders, and theirs."""
    stack = [base]
    for box in stack:  # grows as it goes
        stack += box.riders
    return stack


def true_velocity(box: Box | None, belt: float) -> tuple[float, float]:
    """Return a box's velocity in the world, with that of all that carries it and a further `belt` along x."""
    x, y, part, count = belt, 0.0, box, i64(0)
    passed: Box | None = None
    # While contacts are being worked out, two that have changed places may each still be the other's parent.
    while part is not None and part is not passed:
        count += 1
        passed = part if count & count - 1 == 0 else passed  # Brent's way to notice a cycle
        x += part.velocity.x + part.belt if part.is_body else part.true_vx
        y += part.velocity.y + part.belt_y if part.is_body else part.true_vy
        part = part.parent
    return x, y


def along(way: i64, x: float, y: float) -> float:
    """Return the part of a vector that points along `way`."""
    part = x if way < DOWN else y
    return -part if way & 1 else part


def offset(way: i64, distance: i64) -> tuple[i64, i64]:
    signed = -distance if way & 1 else distance
    return (signed, i64(0)) if way < DOWN else (i64(0), signed)


def swept(box: Box, dx: i64, dy: i64) -> tuple[i64, i64, i64, i64]:
    """Return the left, top, right and bottom of all that a box covers in a move."""
    left, top = box.x + min(dx, i64(0)), box.y + min(dy, i64(0))
    return left, top, box.x + box.width + max(dx, i64(0)), box.y + box.height + max(dy, i64(0))


def collide(a: Box, b: Box) -> bool:
    return a.layer & b.mask != 0 and b.layer & a.mask != 0 and a.collision_group != b.collision_group


def overlaps(box: Rect, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    # All four differences are negative. As one test of sign bits, it is a branch that predicts well.
    return (box.x - right) & (left - box.x - box.width) & (box.y - bottom) & (top - box.y - box.height) < 0


def intersect(a: Rect, b: Rect) -> bool:
    return overlaps(a, b.x, b.y, b.x + b.width, b.y + b.height)


def in_line(a: Box, b: Box, way: i64) -> bool:
    """Whether two boxes share rows (for a sideways `way`) or columns."""
    if way < DOWN:
        return a.y < b.y + b.height and b.y < a.y + a.height
    return a.x < b.x + b.width and b.x < a.x + a.width


def side(box: Box, other: Box, dx: i64, dy: i64) -> i64:
    """Return the way in which a box would touch another after a move, or APART."""
    right, left = other.x - box.x - dx - box.width, box.x + dx - other.x - other.width
    down, up = other.y - box.y - dy - box.height, box.y + dy - other.y - other.height
    if (right - 1) & (left - 1) & (down - 1) & (up - 1) >= 0:  # a gap, by one branch that predicts well
        return APART
    across, along = max(right, left), max(down, up)
    if (across == 0) == (along == 0):  # an overlap, or corner to corner
        return APART
    return RIGHT + i64(left == 0) if across == 0 else DOWN + i64(up == 0)


def changes_contacts(box: Box, other: Box, dx: i64, dy: i64) -> bool:
    """Whether a move that bears on another box may change what that touches or rides."""
    return other.always_recheck or other.one_way or side(box, other, 0, 0) != side(box, other, dx, dy)


def is_flush(box: Box, other: Box, way: i64) -> bool:
    """Whether `other` touches a box's side along `way`."""
    return side(box, other, 0, 0) == way


def gap(box: Box, other: Box, way: i64) -> i64:
    """Return how far `box` can go before it touches `other`; FAR if that is not ahead."""
    if not in_line(box, other, way):
        return FAR
    distance = -other.edge(way ^ 1) - box.edge(way)
    return distance if distance >= 0 else FAR


def platform_under(body: Box) -> Box | None:
    """Return the platform that a body rides, directly or on top of other bodies."""
    below = body.parent
    while below is not None and below.is_body:
        below = below.parent
    return below


def standing_order(box: Box) -> tuple[int, int, int]:
    """A key to sort by: the lowest feet first, then from the left. Only boxes on one spot go by id."""
    return int(-box.edge(box.down)), int(box.x), int(box.entity)


def lowest_first(boxes: list[Box]) -> list[Box]:
    return boxes if len(boxes) < 2 else sorted(boxes, key=standing_order)


def queue_place(body: Box) -> int:
    """A key to sort by: the furthest along its own move first."""
    ahead: i64 = 0
    if body.move.due_x != 0:
        ahead += body.edge(way_across(body.move.due_x))
    if body.move.due_y != 0:
        ahead += body.edge(way_down(body.move.due_y))
    return int(-ahead)


def lead_of(dx: i64, dy: i64, speed_x: float, speed_y: float) -> i64:
    """Return 1 if a move is longer along x, or else faster; -1 if along y; 0 if it is exactly diagonal."""
    if magnitude(dx) != magnitude(dy):
        return 1 if magnitude(dx) > magnitude(dy) else -1
    lead = abs(speed_x) - abs(speed_y)
    return 1 if lead > SAME_SPEED else -1 if lead < -SAME_SPEED else 0


def leads_with_y(platform: Box) -> bool:
    """Whether a platform makes each slice of the move that is due along y first."""
    move = platform.move
    return platform.top_down and lead_of(move.due_x, move.due_y, platform.true_vx, platform.true_vy) < 0


def way_across(dx: i64) -> i64:
    return RIGHT if dx > 0 else LEFT


def way_down(dy: i64) -> i64:
    return DOWN if dy > 0 else UP
