"""The parts of a box, by what uses them."""

import math
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from ..core.roster import Record

NOBODY: Final[i64] = 0  # esper's ids start at 1


@final
@mypyc_attr(acyclic=True)
class Trail:
    """The corners of a box's way in this tick: see trails.py."""

    def __init__(self) -> None:
        self.from_x: i64 = 0
        self.from_y: i64 = 0
        self.afloat = False  # some of it was over a raft as it began
        self.via_x: i64 = 0
        self.via_y: i64 = 0
        self.bend_x: i64 = 0
        self.bend_y: i64 = 0


NO_TRAIL: Final = Trail()  # shared by the boxes that keep none; never written


@mypyc_attr(acyclic=True)
class Rect(Record):
    """Whole pixels that an entity covers, and how it got there. Sensors know no more of a box than this."""

    def __init__(self, entity: i64) -> None:
        self.entity = entity
        self.x: i64 = 0
        self.y: i64 = 0
        self.width: i64 = 0
        self.height: i64 = 0
        self.trail: Trail = NO_TRAIL

    def begin_trail(self) -> None:
        if self.trail is NO_TRAIL:
            self.trail = Trail()
        trail = self.trail
        trail.from_x = trail.via_x = trail.bend_x = self.x
        trail.from_y = trail.via_y = trail.bend_y = self.y


@mypyc_attr(acyclic=True)
class BoxState(Rect):
    """What a box remembers from tick to tick that its components do not show."""

    def __init__(self, entity: i64) -> None:
        super().__init__(entity)
        self.remainder_x = 0.0
        self.remainder_y = 0.0
        self.belt = 0.0  # px/s: of the conveyor that a body stands on, or that a platform is
        self.layer: i64 = 0
        self.mask: i64 = 0
        self.touch: i64 = 0
        self.dropped_from: i64 = NOBODY  # a one-way platform that it is still falling through
        self.upside_down = False
        self.one_way = False
        self.placed = True  # put here since the last tick, so it gives way to what was there
        self.dropping = False  # asked to drop through the one-way floor under it
        self.rising = False  # as its last move ended; it does not stand on one-way floors then
        self.stale = False  # its contacts need working out
        self.unsettled = False  # it may overlap something
        self.mounted: i64 = NOBODY  # the parent that was last reported
        self.grip: i64 = NOBODY  # the platform that a character hangs from or slides on
        self.true_vx = 0.0  # a platform's speed before rounding
        self.true_vy = 0.0
        self.belt_y = 0.0  # as `belt`, in a top-down world

    def take(self, other: "BoxState") -> None:
        """Copy all of the above. mypyc has no quick way to loop over fields, so a test checks this list."""
        self.x, self.y, self.width, self.height = other.x, other.y, other.width, other.height
        self.remainder_x, self.remainder_y, self.belt = other.remainder_x, other.remainder_y, other.belt
        self.layer, self.mask, self.touch = other.layer, other.mask, other.touch
        self.dropped_from, self.one_way, self.placed = other.dropped_from, other.one_way, other.placed
        self.dropping, self.rising = other.dropping, other.rising
        self.stale, self.unsettled = other.stale, other.unsettled
        self.mounted, self.grip = other.mounted, other.grip
        self.true_vx, self.true_vy, self.upside_down = other.true_vx, other.true_vy, other.upside_down
        self.belt_y = other.belt_y


@final
@mypyc_attr(acyclic=True)
class FreeRectangle:
    """Empty cells around a box: see terrain.py."""

    def __init__(self) -> None:
        self.left: i64 = 0
        self.top: i64 = 0
        self.right: i64 = 0
        self.bottom: i64 = 0
        self.walls: i64 = 0  # `1 << way` for each side that is all solid


@final
@mypyc_attr(acyclic=True)
class Medium:
    """The sum of the zones that a body is in."""

    def __init__(self) -> None:
        self.gravity_scale = 1.0
        self.drag = 0.0
        self.push_x = 0.0
        self.push_y = 0.0
        self.swim = False
        self.submerged = False  # its head is under water too
        self.depth = math.inf  # px that it can rise and stay in the zone whose top is nearest
        self.air_above = False  # there is no water to swim in above that


@final
@mypyc_attr(acyclic=True)
class Move:
    """A box's move while it is being worked out. None of it outlasts the tick."""

    def __init__(self) -> None:
        self.braced: i64 = -1  # the round in which its walk has allowed for the belt under it
        self.due_x: i64 = 0  # what is left of the move
        self.due_y: i64 = 0
        self.carry_x: i64 = 0  # pending carry: what a rider has yet to get of its parent's move
        self.carry_y: i64 = 0
        self.climbed: i64 = 0  # the pixel of its group's move at which it last stepped up
        self.visited: i64 = 0  # by the walk from riders to parents
        self.jammed_by: i64 = NOBODY  # the platform that crushes a body, or the body that halts a platform
        self.passed_by: i64 = NOBODY  # a one-way platform that sank past its feet before it got its carry
        self.waiting = False  # in a top-down world: it met a body, and has yet to go again
        self.shoved = False  # in its push group by force rather than as a rider
        self.medium: Medium | None = None


@final
@mypyc_attr(acyclic=True)
class Aim:
    """Where a platform is going in this tick."""

    def __init__(self) -> None:
        self.x = 0.0  # before rounding
        self.y = 0.0
        self.shown_x = 0.0  # its `Position` there, which is whole unless users' code wrote a fraction
        self.shown_y = 0.0
        self.halted: i64 = -1  # the way in which it found no room for its last move, if any
        self.in_lockstep = False  # it halts, and is moving in step with others


@final
class Things:
    """A few boxes by their entities, and cells by -1 less their indexes, each with the way to it."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self._items = vec[i64]()  # a dict would box each, and is several times dearer for so few

    def key(self, index: i64) -> i64:
        return self._items[index] >> 2

    def way(self, index: i64) -> i64:
        return self._items[index] & 3

    def has(self, key: i64) -> bool:
        for index in range(self.count):  # noqa: SIM110 - a generator would cost an allocation
            if self.key(index) == key:
                return True
        return False

    def add(self, key: i64, way: i64) -> None:
        """One that is here already keeps its way."""
        if not self.has(key):
            if self.count == len(self._items):
                self._items = append(self._items, 0)
            self._items[self.count] = 4 * key + way
            self.count += 1

    def equals(self, other: "Things") -> bool:
        """Equal ones are listed in the same order."""
        if self.count != other.count:
            return False
        for index in range(self.count):  # noqa: SIM110 - a generator would cost an allocation
            if self._items[index] != other._items[index]:
                return False
        return True


@final
class Touches:
    """What a body that reports collisions is touching: see reporting.py. It is a cache, and no state."""

    def __init__(self) -> None:
        self.outdated = False
        self.x: i64 = 0  # where the body was when `known` was listed
        self.y: i64 = 0
        self.known = Things()
        self.seen: Final = Things()  # all that it has touched in the round below
        self.round: i64 = -1

    def remember(self, round_now: i64) -> None:
        if self.round != round_now:
            self.round, self.seen.count = round_now, 0
        for index in range(self.known.count):
            self.seen.add(self.known.key(index), 0)

    def is_news(self, key: i64, round_now: i64) -> bool:
        return not (self.known.has(key) or (self.round == round_now and self.seen.has(key)))


@final
class Reports:
    """The collisions of one world that are yet to be reported."""

    def __init__(self) -> None:
        self.wanted = False  # some body reports, or once did: this only spares work
        self.round: i64 = 0  # counts ticks, and moves between them; a thing is reported once in each
        self.spare = Things()  # to list what a body touches in, without making a new one
        self.events: list[Any] = []
        self.outdated: list[Any] = []  # the bodies whose `Touches` have become so
