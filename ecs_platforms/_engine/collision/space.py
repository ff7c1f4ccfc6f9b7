"""The boxes of one world and its tiles: how much room a box has, and moving it there."""

from typing import Any, Final, TypeVar, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._numbers import magnitude, share
from ...components.events import Event
from ...components.paths import Unpausable
from ..core.archetypes import Archetype
from ..core.catalog import Catalog
from ..core.changes import Changes
from ..core.roster import Roster
from ..core.stage import NO_COMPONENTS, CallList, Components, Stage
from .box import (
    DOWN,
    LEFT,
    STUCK,
    Agenda,
    Box,
    changes_contacts,
    collide,
    gap,
    is_flush,
    offset,
    overlaps,
    platform_under,
    rows_below,
    way_across,
    way_down,
)
from .box_parts import Reports
from .broad_phase import BroadPhase
from .terrain import BURIED, LADDER_TOPS, ONE_WAYS, OVERHEAD, SOLIDS, sweep, tile_room

ALONE: Final[i64] = -1  # the mark of no push group
SLICE: Final[i64] = 2  # px that a diagonal move may stray from its line
MAX_SLICES: Final[i64] = 4096  # longer moves stray further, but are swept all the same

# How ready an obstacle is to give way.
FIXED: Final[i64] = 0
STANDING: Final[i64] = 1
LEAVING: Final[i64] = 2  # it may yet move on in this tick, by itself or on another body
PUSHABLE: Final[i64] = 3

ALLOCATE: Final[Any] = object.__new__
E = TypeVar("E", bound=Event)


class MoveObserver:
    """Is told of every move, just before it is made, so that `check_laws` can judge it."""

    def sweeps(self, boxes: list[Box], dx: i64, dy: i64) -> None:
        """These boxes go along a straight line together."""

    def appears(self, box: Box) -> None:
        """This box has got a new place, size or layer without traveling."""


@final
class Space:
    """What all the stages of one world share. Each finds the others through `part`."""

    def __init__(
        self, entities: dict[int, Components], catalog: Catalog, grid: Grid, gravity: float, tick_rate: float
    ) -> None:
        self.entities: Final = entities  # in a world, this is esper's own table
        self.catalog: Final = catalog
        self.grid = grid  # a restore may put another in its place
        self.gravity = gravity
        self.top_down = False  # set by `Simulation.set_top_down`
        self.tick_rate = tick_rate
        self.now: int = 1  # the tick that is running, or runs next
        self.pause = 0  # for how many of the coming ticks it is paused; -1 until further notice
        self.paused = False  # in the tick that is running, or ran last
        self.paused_ticks = 0  # so far
        self.events: list[Event] = []
        self.changes: Final = Changes(catalog)
        self.stages: Final[list[Stage]] = []
        self.admitting: Final = CallList("admit")
        self.binding: Final = CallList("bind")
        self.starting: Final = CallList("before_tick")
        self.checking: Final = CallList("check")
        self.teleporting: Final = CallList("teleported")
        self._hooks: Final = [self.admitting, self.binding, self.starting, self.checking, self.teleporting]
        self.call_lists: Final = self._hooks.copy()
        self.hearing_all: i64 = 0  # the bits of the stages that hear of users' own components too
        self.bodies: Final[Roster[Box]] = Roster()
        self.platforms: Final[Roster[Box]] = Roster()
        self.agenda: Final = Agenda()
        self.broad: Final = BroadPhase()
        self.pressed: list[Box] = []  # the bodies that have presses
        self.spent: list[tuple[int, Any]] = []  # components for the world to take from their entities
        self.fallen: list[Box] = []  # the bodies that have just dropped below the map
        self.disturbed = False  # something was placed or changed, so contacts are out of date
        self.unsensed = False  # so it was since the sensors and hazards last looked
        self.move_observer: MoveObserver | None = None
        self.old_rules: Any = None  # set while a recording from before 0.3 plays: see migrations/
        self.reports: Final = Reports()
        self.has_materials = False  # some box has, or once had: this only spares work
        self.has_surfaces = False  # likewise, of those materials that are friction or a spring
        self.has_pushables = False
        self.highest_step: i64 = 0  # that any body has had
        self.blocker: Box | None = None  # the box that cut the last `room` short, if a box did
        self._parts: Final[dict[Any, Any]] = {}
        self._bits: i64 = 0
        self.met: Final[set[type]] = set()  # the classes of all the components that there have been

    def part(self, kind: Any) -> Any:
        """Return this world's one stage or helper of a class. The first call makes it."""
        known = self._parts.get(kind)
        if known is None:
            known = self._parts[kind] = kind(self)
            if isinstance(known, Stage):
                self.add_stage(known)
        return known

    def add_stage(self, stage: Stage) -> None:
        if self.binding.wants(stage) or self.admitting.wants(stage):
            stage.bit = 1 << min(self._bits, 62)  # any further ones share the last
            self._bits += 1
            self.hearing_all |= stage.bit * i64(object in stage.binds)
            for entry in self.changes.in_order().values():
                if _cares(stage, entry.archetype):
                    stage.bind(entry.id, dict(zip(entry.archetype.kinds, entry.parts, strict=True)))
                    entry.link.notify()
        stage.dormant = len(stage.concerns) > 0 and self.met.isdisjoint(stage.concerns)
        self.stages.append(stage)
        for calls in self._hooks:
            calls.offer(stage)

    def stages_for(self, archetype: Archetype) -> i64:
        """Return the bits of the stages that care about an archetype, and wake those that waited for it."""
        if archetype.stages_known != self._bits:
            self._meet(archetype)
        return archetype.stages

    def _meet(self, archetype: Archetype) -> None:
        self.met.update(archetype.kinds)
        bits, woken = i64(0), False
        for stage in self.stages:
            if stage.bit != 0 and _cares(stage, archetype):
                bits |= stage.bit
            if stage.dormant and not archetype.classes.isdisjoint(stage.concerns):
                stage.dormant, woken = False, True
        for calls in self.call_lists if woken else ():
            calls.link()
        archetype.stages, archetype.stages_known = bits, self._bits

    def clock(self) -> int:
        """Return `now` without the ticks that were paused."""
        return self.now - self.paused_ticks

    def waits(self, entity: i64) -> bool:
        """Whether a pause holds an entity in this tick."""
        return self.paused and Unpausable not in self.entities.get(int(entity), NO_COMPONENTS)

    def box_of(self, entity: int) -> Box | None:
        body = self.bodies.get(entity)
        return body if body is not None else self.platforms.get(entity)

    def emit(self, kind: type[E], entity: i64) -> E:
        """Report an event, and return it for the caller to fill in its other fields."""
        event: E = ALLOCATE(kind)  # a dataclass's own __init__ is interpreted, and five times dearer
        event.entity = int(entity)
        event.tick = self.now
        self.events.append(event)
        return event

    def outdate_touches(self, box: Box) -> None:
        touches = box.touches
        if touches is not None and not touches.outdated:
            touches.outdated = True
            self.reports.outdated.append(box)

    def announce_teleport(self, entity: int) -> None:
        call = self.teleporting.first
        while call is not None:
            call.stage.teleported(entity)
            call = call.next

    def disturb(self, box: Box) -> None:
        """Have a box's contacts worked out anew before anything moves."""
        box.mark_stale()
        self.disturbed = True

    def any_materials(self) -> bool:
        """Whether any box or tile may have bounce, friction or a spring."""
        return self.has_materials or self.grid.has_materials

    def any_surfaces(self) -> bool:
        return self.has_surfaces or self.grid.has_materials

    def stops(self, other: Box, box: Box, way: i64) -> bool:
        """Whether `other` is flush with a box, and keeps it from going along `way`."""
        return is_flush(box, other, way) and blocks(other, box, way, self.floors(box))

    def floors(self, box: Box) -> i64:
        """Return the kinds of floor that hold a box."""
        if box.sinking or box.top_down:
            return SOLIDS
        return SOLIDS | one_ways(box) | LADDER_TOPS * i64(box.climbs)

    def floors_touched(self, box: Box) -> i64:
        """Return those that count in its contacts: one that rises does not stand on a one-way floor."""
        return SOLIDS if box.rising else self.floors(box)

    def room(self, box: Box, way: i64, limit: i64, floors: i64, mark: i64, any_body: bool = False) -> i64:
        """Return how far a body can go, up to `limit`, if the boxes marked `mark` go with it.

        With `any_body`, one body that cannot be shoved serves as well as another for `blocker`.
        """
        self.blocker = None
        if len(box.presses) > 0 and _pressed(box, way ^ 1):
            return 0
        limit = tile_room(self.grid, box, way, limit, floors)
        if limit == 0:
            return 0
        left, top, right, bottom = self.look_ahead(box, way, limit)
        met: i64 = 0
        for other in box.near:
            if overlaps(other, left, top, right, bottom) and other.mark != mark:
                distance = gap(box, other, way)
                met += 1
                in_the_way = distance < limit and blocks(other, box, way, floors)
                if in_the_way and not _is_lifted_by(other, box, way):
                    limit, self.blocker = distance, other
        blocker = self.blocker
        if met > 1 and blocker is not None and not (any_body and blocker.is_body and not self.has_pushables):
            self._prefer_yielding_blocker(box, way, limit, floors, mark)
        return limit

    def _prefer_yielding_blocker(self, box: Box, way: i64, distance: i64, floors: i64, mark: i64) -> None:
        """Of the boxes that are met at once, name the one most likely to give way, whatever its id."""
        best: i64 = -1
        for other in box.near:
            if other.mark != mark and gap(box, other, way) == distance and blocks(other, box, way, floors):
                rank = mobility(other, way)
                if rank > best:
                    best, self.blocker = rank, other

    def look_ahead(self, box: Box, way: i64, distance: i64) -> tuple[i64, i64, i64, i64]:
        """Return the rectangle that a move sweeps, and make `box.near` hold everything in it."""
        dx, dy = offset(way, distance)
        return self.broad.cover_move(box, dx, dy)

    def shift(self, box: Box, way: i64, distance: i64) -> None:
        """Move a box, whatever is in its way."""
        dx, dy = offset(way, distance)
        self.shift_by(box, dx, dy)

    def shift_by(self, box: Box, dx: i64, dy: i64) -> None:
        if self.move_observer is not None:
            self.move_observer.sweeps([box], dx, dy)
        left, top, right, bottom = self.broad.cover_move(box, dx, dy)
        box.mark_stale()
        reach = self.highest_step + 1  # the room for a step up bears on a body's contacts too
        for other in box.near:
            affected = overlaps(other, left - 1, top - reach, right + 1, bottom + reach) and not other.stale
            if affected and (box.one_way or changes_contacts(box, other, dx, dy)):
                other.mark_stale()
        box.move_by(dx, dy, float(dx), float(dy))

    def stays_level(self, box: Box, way: i64, distance: i64) -> bool:
        """Whether a body would stand at the same height after going sideways."""
        dx, _ = offset(way, distance)
        return self.floor_below(box, dx, 1) == 0 and self.one_way_rise(box, way, distance) == 0

    def floor_below(self, box: Box, dx: i64, limit: i64) -> i64:
        """Return the drop under a body if it stood `dx` px to the right, up to `limit`."""
        left, down, floors = box.x + dx, box.down, self.floors(box)
        limit = sweep(self.grid, left, box.y, left + box.width, box.y + box.height, down, limit, floors)
        if limit > 0:
            top, bottom = rows_below(box, -box.height, limit)
            self.broad.cover(box, left, top, left + box.width, bottom)
            for other in box.near:
                if overlaps(other, left, top, left + box.width, bottom):
                    drop = -other.edge(down ^ 1) - box.edge(down)
                    if 0 <= drop < limit and blocks(other, box, down, floors):
                        limit = drop
        return limit

    def one_way_rise(self, box: Box, way: i64, distance: i64) -> i64:
        """Return how far above its feet, within a step, is a one-way floor that a body would walk into."""
        left, right = box.x + 1, box.x + box.width + distance
        if way == LEFT:
            left, right = box.x - distance, box.x + box.width - 1
        down, floors = box.down, one_ways(box)
        knee, _ = rows_below(box, -box.step, -box.step)
        # Over more than a pixel, any part of a slope counts: the body may be about to meet its foot.
        drop = sweep(self.grid, left, knee, right, knee, down, box.step, floors | BURIED * i64(distance > 1))
        top, bottom = rows_below(box, -box.step, 0)
        self.broad.cover(box, left, top, right, bottom)
        for other in box.near:
            if other.one_way:
                below_knee = box.step - box.edge(down) - other.edge(down ^ 1)
                ahead = -other.edge(way ^ 1) - box.edge(way)
                if 0 <= below_knee < drop and 0 <= ahead < distance and blocks(other, box, down, floors):
                    drop = below_knee
        return box.step - drop

    def rise_ahead(self, box: Box, way: i64, mark: i64, shoving: bool = False) -> i64:
        """Return the least rise, within a step, that frees a blocked body to go on; else 0.

        If it is `shoving`, the bodies that it would then meet are no obstacle.
        """
        if len(box.presses) > 0 and _pressed(box, way ^ 1):
            return 0
        top, bottom = rows_below(box, -box.height - box.step, 0)
        self.broad.cover(box, box.x, top, box.x + box.width, bottom)
        rise: i64 = 1
        while rise <= box.step:
            top, bottom = rows_below(box, -box.height - rise, -rise)
            if sweep(self.grid, box.x, top, box.x + box.width, bottom, way, 1, SOLIDS) == 0:
                rise += 1
                continue
            needed = rise
            for other in box.near:
                beside = other.edge(way ^ 1) == -box.edge(way) and other.y < bottom
                if not (beside and top < other.y + other.height):
                    continue
                goes_along = other.mark == mark or (shoving and other.is_body and other.touch & STUCK == 0)
                if not goes_along and blocks(other, box, way, SOLIDS):
                    needed = max(needed, box.edge(box.down) + other.edge(box.down ^ 1))
            if needed == rise:
                return rise
            rise = needed
        return 0


def _cares(stage: Stage, archetype: Archetype) -> bool:
    kinds = stage.concerns + stage.binds
    return len(kinds) == 0 or object in kinds or not archetype.classes.isdisjoint(kinds)


def one_ways(box: Box) -> i64:
    """Return the floors that are one-way, from the side that a box stands on."""
    return ONE_WAYS | OVERHEAD if box.upside_down else ONE_WAYS


def blocks(other: Box, box: Box, way: i64, floors: i64) -> bool:
    """Whether `other` is an obstacle to `box` going along `way`."""
    if not collide(box, other):
        return False
    if other.one_way:
        passing = other.entity == box.dropped_from or other.entity == box.move.passed_by
        return way == box.down and floors & ONE_WAYS != 0 and not passing
    if len(box.presses) > 0:
        for press in box.presses:
            if press.platform is other and press.way == way:
                return False  # it overtook the body in one move, and is pushing from behind
    return True


def _is_lifted_by(load: Box, body: Box, way: i64) -> bool:
    """Whether a load stands on a platform that is attached to a rising body, and so is about to rise too."""
    below = platform_under(load) if way == body.down ^ 1 else None
    return (
        below is not None
        and below.collision_group == body.entity
        and not (below.one_way or below.kinematic.halt)
    )


def mobility(box: Box, way: i64) -> i64:
    """Return how ready a box is to give way, from FIXED to PUSHABLE."""
    if not box.is_body:
        return FIXED
    if box.pushable:
        return PUSHABLE
    parent = box.parent
    speed = box.velocity.x if way < DOWN else box.velocity.y
    leaving = (speed < 0.0 if way & 1 else speed > 0.0) or (way == box.down and not box.grounded)
    return LEAVING if leaving or (parent is not None and parent.is_body) else STANDING


def _pressed(box: Box, way: i64) -> bool:
    for press in box.presses:  # noqa: SIM110 - a generator would cost an allocation
        if press.way == way and not press.platform.one_way and press.depth() > 0:
            return True
    return False


def slices_for(dx: i64, dy: i64) -> i64:
    """Return into how many slices to cut a move, so that it keeps to its line."""
    minor = min(magnitude(dx), magnitude(dy))
    if minor <= SLICE:
        return 1
    return min((minor + SLICE - 1) // SLICE, MAX_SLICES)


def leg(dx: i64, dy: i64, y_first: bool, index: i64, slices: i64) -> tuple[i64, i64]:
    """Return the way and the length of one leg of a move. Each slice has two legs, one along each axis."""
    if y_first == (index & 1 == 1):
        return way_across(dx), share(magnitude(dx), index >> 1, slices)
    return way_down(dy), share(magnitude(dy), index >> 1, slices)
