"""A body or a platform, in whole pixels, and the geometry between two of them."""

import math
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ..components.bodies import Body, Contacts, Kinematic, Mount
from ..components.motion import AABB, Position, Velocity
from .roster import Record, place_of

# The four ways to move. `way ^ 1` is the opposite one.
RIGHT: Final[i64] = 0
LEFT: Final[i64] = 1
DOWN: Final[i64] = 2
UP: Final[i64] = 3
APART: Final[i64] = 4

FAR: Final[i64] = 1 << 40  # further than anything can be

# Bits of `Box.touch`: `TILE << way`, `ENTITY << way`, and its states.
TILE: Final[i64] = 1
ENTITY: Final[i64] = 16
CRUSHED: Final[i64] = 256
STUCK: Final[i64] = 512
IN_HAZARD: Final[i64] = 1024
BELOW_MAP: Final[i64] = 2048
FELL: Final[i64] = 4096  # and that has yet to be reported
TILES: Final[i64] = 15
SIDES: Final[i64] = 255
GROUND: Final[i64] = (TILE | ENTITY) << DOWN

NOBODY: Final[i64] = 0  # esper's ids start at 1


@final
@mypyc_attr(acyclic=True)
class Course:
    """Where a platform is going and how fast, before rounding."""

    def __init__(self) -> None:
        self.aim_x = 0.0
        self.aim_y = 0.0
        self.true_vx = 0.0
        self.true_vy = 0.0


@final
@mypyc_attr(acyclic=True)
class Trail:
    """The corners of a box's way in this tick: see trails.py."""

    def __init__(self) -> None:
        self.from_x: i64 = 0
        self.from_y: i64 = 0
        self.via_x: i64 = 0
        self.via_y: i64 = 0
        self.bend_x: i64 = 0
        self.bend_y: i64 = 0


# Stand-ins for the parts that a box lacks, which spares it their memory; never written.
NO_BODY: Final = Body()
NO_KINEMATIC: Final = Kinematic()
NO_MOUNT: Final = Mount()
NO_COURSE: Final = Course()
NO_TRAIL: Final = Trail()
POINT: Final = AABB(1.0, 1.0)  # for a walker or a boid that has no box


@final
class Box(Record):
    """The engine's side of one body or platform: its components, and what they do not show."""

    def __init__(
        self, entity: i64, is_body: bool, position: Position, size: AABB, contacts: Contacts
    ) -> None:
        # Fields are laid out in this order, and each group up to the last fills one cache line.
        self.entity = entity
        self.is_body = is_body
        self.active = False  # a body that is not at rest, or a platform that is aimed somewhere
        self.restless = True  # a platform that may be about to move, or has yet to show that it stopped
        self.driven = False  # a platform that a path moves, whatever its velocity says
        self.stale = True  # its contacts need working out
        self.delicate = True  # its contacts depend on more than which boxes it touches
        self.grounded = False
        self.placed = True  # put here since the last tick, so it gives way to what was there
        self.unsettled = False  # it may overlap something
        self.dropping = False  # asked to drop through the one-way floor under it
        self.sinking = False  # passing that floor right now
        self.rising = False  # as its last move ended; it does not stand on one-way floors then
        self.one_way = False
        self.pushable = False
        self.climbs = False  # a character: the tops of ladders hold it
        self.sensed = is_body  # sensors notice it
        self.shoved = False  # in its convoy by force rather than as a rider
        self.listed = False  # by the broad phase
        self.near: Final[list[Box]] = []  # whose halos overlap this one's, in id order

        self.position = position
        self.size = size
        self.velocity = Velocity()
        self.body: Body = NO_BODY
        self.shown_x = 0.0  # `x`, `y`, `width` and `height` as floats, since mypyc converts slowly
        self.shown_y = 0.0
        self.shown_width = 0.0
        self.shown_height = 0.0

        self.kinematic: Kinematic = NO_KINEMATIC
        self.read_layer: Any = None  # the users' own values that `layer` and `mask` came from,
        self.read_mask: Any = None
        self.read_flag: Any = None  # and `pushable` or `one_way`,
        self.read_step = -1.0  # and `step`
        self.belt = 0.0  # px/s: of the conveyor that a body stands on, or that a platform is
        self.remainder_x = 0.0
        self.remainder_y = 0.0

        self.x: i64 = 0
        self.y: i64 = 0
        self.width: i64 = 0
        self.height: i64 = 0
        self.step: i64 = 0
        self.layer: i64 = 0
        self.mask: i64 = 0
        self.parent: Box | None = None

        self.clear_left: i64 = 0  # see clearing.py
        self.clear_top: i64 = 0
        self.clear_right: i64 = 0
        self.clear_bottom: i64 = 0
        self.walls: i64 = 0  # `1 << way` for each side of the clearing that is all solid
        self.touch: i64 = 0
        self.riders: list[Box] = NO_RIDERS
        self.own_gravity = math.nan  # a character's, in place of the world's

        self.halo_left: i64 = 0  # see broadphase.py
        self.halo_top: i64 = 0
        self.halo_right: i64 = 0
        self.halo_bottom: i64 = 0
        self.seen: i64 = 0
        self.dropped_from: i64 = NOBODY  # a one-way platform that it is still falling through
        self.mounted: i64 = NOBODY  # the parent that was last reported
        self.grip: i64 = NOBODY  # the platform that a character hangs from or slides on

        # Two more fields would pass 512 bytes, the most that Python's own allocator packs.
        self.contacts = contacts
        self.presses: list[Press] = NO_PRESSES
        self.mark: i64 = 0  # which convoy it is in
        self.visited: i64 = 0  # by the walk from riders to parents
        self.due_x: i64 = 0  # what is left of this tick's move
        self.due_y: i64 = 0
        self.owed_x: i64 = 0  # carry that it has yet to get
        self.owed_y: i64 = 0
        self.climbed: i64 = 0  # the pixel of its convoy's move at which it last stepped up
        self.jammed_by: i64 = NOBODY
        self.mount: Mount = NO_MOUNT
        self.trail: Trail = NO_TRAIL
        self.course: Course = NO_COURSE

    def put(self, x: i64, y: i64) -> None:
        self.x, self.y = x, y
        self.position.x = self.shown_x = float(x)
        self.position.y = self.shown_y = float(y)

    def set_size(self, width: i64, height: i64) -> None:
        self.width, self.height = width, height
        self.shown_width, self.shown_height = float(width), float(height)

    def edge(self, way: i64) -> i64:
        """Return how far along `way` its leading edge is."""
        if way == RIGHT:
            return self.x + self.width
        if way == LEFT:
            return -self.x
        return self.y + self.height if way == DOWN else -self.y

    def set_parent(self, parent: "Box | None") -> None:
        old = self.parent
        if old is parent:
            return
        if old is not None:
            remove(old.riders, self)
            if len(old.riders) == 0:
                old.riders = NO_RIDERS
        if parent is not None:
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
        self.bit = False  # it outlasted a slice of the platform's move

    def depth(self) -> i64:
        return self.platform.edge(self.way) + self.body.edge(self.way ^ 1)


# Shared by the many boxes that have none, which spares each a cache miss; never written.
NO_RIDERS: Final[list[Box]] = []
NO_PRESSES: Final[list[Press]] = []


def stir(box: Box) -> None:
    """Note that a box changed, so that its contacts and its neighbors' are worked out anew."""
    box.stale = True
    for other in box.near:
        other.stale = True


def is_brushed(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    """Whether a rectangle bears on a box's contacts: it touches the box, or the room that a step up takes."""
    return overlaps(box, left - 1, top - 1, right + 1, bottom + 1 + box.step)


def offset(way: i64, distance: i64) -> tuple[i64, i64]:
    signed = -distance if way & 1 else distance
    return (signed, i64(0)) if way < DOWN else (i64(0), signed)


def swept(box: Box, dx: i64, dy: i64) -> tuple[i64, i64, i64, i64]:
    """Return the left, top, right and bottom of all that a box covers in a move."""
    left, top = box.x + min(dx, i64(0)), box.y + min(dy, i64(0))
    return left, top, box.x + box.width + max(dx, i64(0)), box.y + box.height + max(dy, i64(0))


def collide(a: Box, b: Box) -> bool:
    return a.layer & b.mask != 0 and b.layer & a.mask != 0


def overlaps(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    # All four differences are negative. As one test of sign bits, it is a branch that predicts well.
    return (box.x - right) & (left - box.x - box.width) & (box.y - bottom) & (top - box.y - box.height) < 0


def intersect(a: Box, b: Box) -> bool:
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
    across, along = max(right, left), max(down, up)
    if max(across, along) != 0 or across == along:  # a gap, an overlap, or corner to corner
        return APART
    return RIGHT + i64(left == 0) if across == 0 else DOWN + i64(up == 0)


def gap(box: Box, other: Box, way: i64) -> i64:
    """Return how far `box` can go before it touches `other`; FAR if that is not ahead."""
    if not in_line(box, other, way):
        return FAR
    distance = -other.edge(way ^ 1) - box.edge(way)
    return distance if distance >= 0 else FAR


def standing_order(box: Box) -> tuple[int, int, int]:
    """A key to sort by: the lowest feet first, then from the left. Only boxes on one spot go by id."""
    return int(-box.y - box.height), int(box.x), int(box.entity)


def lowest_first(boxes: list[Box]) -> list[Box]:
    return boxes if len(boxes) < 2 else sorted(boxes, key=standing_order)


def insert(boxes: list[Box], box: Box) -> None:
    """Add to a list in id order, so that no result depends on who came near first."""
    boxes.insert(int(place_of(boxes, box.entity)), box)


def remove(boxes: list[Box], box: Box) -> None:
    place = place_of(boxes, box.entity)
    while boxes[place] is not box:  # an entity that is also a sensor has two boxes
        place += 1
    del boxes[place]
