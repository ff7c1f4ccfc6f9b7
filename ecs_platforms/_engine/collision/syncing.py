"""Taking in what users' code wrote to bodies, platforms and tiles, and letting boxes fall asleep."""

import math
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._checks import LIMIT
from ...components.bodies import Body, Contacts, Kinematic, Mount
from ...components.events import Event
from ...components.motion import AABB, Position, Velocity
from ...components.tile import Tile
from ...components.tilemap import Route
from ..core.checks import check_named, check_position, check_size, check_velocity, named
from ..core.roster import sort_by_id
from ..core.stage import Components, Feature, Kinds, Stage, require
from .box import CRUSHED, FELL, IN_HAZARD, NO_VELOCITY, STUCK, Box, overlaps
from .box_parts import Touches
from .contacts import is_at_rest, set_touch, show_mount, update_contacts
from .fractions import is_rewritten
from .placing import Placing
from .reporting import stale_boxes
from .space import Space
from .terrain import forget_free_rectangle, solid_parts
from .validation import validate_boxes

MAX_LOCAL_CHANGES: Final = 16  # with more changed cells than this, every box is looked at


def _check_motion(entity: int, components: Components, tick_rate: float) -> None:
    if Position in components:
        check_position(entity, components[Position])
    if Velocity in components:
        check_velocity(entity, components[Velocity], tick_rate)
    if AABB in components:
        check_size(entity, components[AABB])


@final
class BoxSync(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Position, Velocity, AABB), events=(Event,), values=(Tile, Route), check=_check_motion
    )
    binds: ClassVar[Kinds] = (Body, Kinematic)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.placing: Final[Placing] = space.part(Placing)
        self.grid_version: i64 = space.grid.version
        self._gravity = space.gravity  # under which the sleepers are at rest
        self._dropped: i64 = 0

    def bind(self, entity: int, components: Components) -> None:
        is_body = Body in components
        box = self.space.box_of(entity)
        boxed = is_body or Kinematic in components
        if box is not None and (box.is_body != is_body or not boxed):
            self._drop(box)
            box = None
        if not boxed:
            return
        new = box is None
        if box is None:
            box = Box(entity, is_body, self.space.agenda, components)
        else:
            box.position, box.size = components[Position], components[AABB]
            box.contacts = components[Contacts]
        box.top_down = self.space.top_down
        box.orient()
        box.velocity = components.get(Velocity, NO_VELOCITY)
        box.velocity._polled = is_body and box.awake
        entry = self.space.changes.entries[entity]
        entry.box, box.driven = box, entry.archetype.recipe.driven
        if is_body:
            box.body = components[Body]
            box.mount = components[Mount]
            show_mount(box)
        else:
            box.kinematic = components[Kinematic]
            self.space.agenda.has_platforms = True
        set_touch(box, box.touch)
        if new:
            (self.space.bodies if is_body else self.space.platforms).put(box)
            # A restore may bring back a bad value, which the next tick reports.
            x, y, width, height = box.position.x, box.position.y, box.size.width, box.size.height
            if not abs(x) + abs(y) + abs(width) + abs(height) <= 4.0 * LIMIT:
                x = y = width = height = 1.0
            box.width, box.height = i64(width), i64(height)
            self.placing.put(box, x, y)
        self.space.disturbed = True

    def _drop(self, box: Box) -> None:
        space = self.space
        (space.bodies if box.is_body else space.platforms).drop(int(box.entity))
        for rider in list(box.riders):
            rider.set_parent(None)
            rider.mark_stale()
        box.set_parent(None)
        self.placing.release(box)
        self.placing.forget(box)
        space.broad.discard(box)
        box.proxy.retire()
        (space.agenda.bodies if box.is_body else space.agenda.platforms).drop(box)
        space.disturbed = True
        self._dropped += 1
        if 2 * self._dropped > len(space.agenda.written) + space.agenda.stale_count + 32:
            self._let_go()

    def _let_go(self) -> None:
        """Take the boxes that are gone off the lists of work, where they would pile up between ticks."""
        agenda, self._dropped = self.space.agenda, 0
        agenda.written = _living(agenda.written)
        self.placing.unsettled = _living(self.placing.unsettled)
        agenda.stale = _living(stale_boxes(self.space))
        agenda.stale_count = len(agenda.stale)

    def read_writes(self) -> None:
        """Check and apply users' changes. After an error, the boxes that remain are still to be read."""
        space, agenda = self.space, self.space.agenda
        if self.grid_version != space.grid.version:
            self._read_tiles()
        if self._gravity != space.gravity:
            self._gravity = space.gravity
            for body in space.bodies.items:
                body.wake()
        written = agenda.written
        if len(written) == 0:
            return
        sort_by_id(written)
        for box in written:
            if not box.is_body and not box.gone:
                self._read_platform(box)
        for box in written:
            if box.is_body and not box.gone:
                self._read_body(box)
        for box in written:
            box.written = False
        agenda.written = []

    def update_sleep(self, may_sleep: bool) -> None:
        """Note which boxes are at rest, and check the motion of the others, which the engine changes too."""
        agenda, rate = self.space.agenda, self.space.tick_rate
        ticks = agenda.ticks if may_sleep else i64(-1)
        platforms, bodies = agenda.platforms.ordered(), agenda.bodies.ordered()
        at_rest: i64 = 0
        for box in platforms:
            _check_platform(box, rate)
            if box.changed_at < ticks and _platform_is_still(box):
                at_rest += 1
        gravity, fastest = self.space.gravity, LIMIT * rate
        # Backward, so that this pass starts on what the last one left in the cache, and likewise the next.
        for box in reversed(bodies):
            speed = abs(box.velocity.x) + abs(box.velocity.y)
            pull = box.body.gravity_scale * gravity
            if speed + abs(box.belt) == 0.0 and box.belt_y == 0.0 and is_at_rest(box, pull):
                box.active = False
                if box.changed_at < ticks and _is_settled(box):
                    at_rest += 1
            else:
                box.active = True
                box.changed_at = agenda.ticks + 1
                bounded = speed + abs(pull) <= fastest and abs(box.synced_x) + abs(box.synced_y) <= LIMIT
                if not (bounded and box.body.max_fall_speed >= 0.0):
                    _check_body(box, rate)
        # Waking costs more than a look, so among many that move, the few that pause stay awake.
        if at_rest > 0 and 2 * at_rest >= len(platforms) + len(bodies):
            for box in platforms:
                box.awake = not (box.changed_at < ticks and _platform_is_still(box))
            for box in bodies:
                box.awake = box.velocity._polled = not (box.changed_at < ticks and _is_settled(box))
            agenda.platforms.prune()
            agenda.bodies.prune()

    def settle(self) -> None:
        """Get bodies out of what they were put in, and bring contacts up to date."""
        space = self.space
        if self.placing.settle() or space.disturbed:
            space.disturbed, space.unsensed = False, True
            update_contacts(space)

    def restored(self) -> None:
        """Rebuild the lists that follow from the boxes' state. No box that is on one ever sleeps."""
        space, placing = self.space, self.placing
        space.pressed, space.fallen, placing.stuck, placing.unsettled = [], [], [], []
        for body in space.agenda.bodies.ordered():
            if len(body.presses) > 0:
                space.pressed.append(body)
            if body.unsettled:
                placing.unsettled.append(body)
            if body.touch & FELL:
                space.fallen.append(body)
            if body.touch & STUCK:
                placing.stuck.append(body)

    def validate(self) -> None:
        boxes = self.space.platforms.items + self.space.bodies.items
        validate_boxes(self.space, boxes, self.grid_version == self.space.grid.version)
        for box in boxes:
            pull = box.body.gravity_scale * self._gravity
            still = box.velocity.x == box.velocity.y == box.belt == box.belt_y == 0.0
            rests = still and is_at_rest(box, pull) and _is_settled(box)
            may_sleep = rests if box.is_body else _platform_is_still(box)
            require(box.awake or may_sleep, box.entity, "it sleeps, but is not at rest")

    def _read_body(self, box: Box) -> None:
        body, position = box.body, box.position
        if box.has_fraction():
            check_position(box.entity, position)
            self.placing.put_as_written(box)
        if box.weightless != (body.gravity_scale == 0.0):
            box.weightless = not box.weightless
            self.space.disturb(box)  # only what has weight rides
        if box.upside_down != bool(body.upside_down) and not box.top_down:
            self.placing.turn_over(box)
        if _is_resized(box):
            self._resize(box)
        if body.bounce != 0.0 or body.friction != 0.0:
            if not (0.0 <= body.bounce <= 1.0 and 0.0 <= body.friction <= LIMIT):
                _checks.share(named(box.entity, "Body.bounce"), body.bounce)
                _checks.amount(named(box.entity, "Body.friction"), body.friction)
            self.space.has_materials = True
            self.space.has_surfaces |= body.friction != 0.0
        if (box.touches is None) == bool(body.report):
            box.touches = Touches() if body.report else None
            self.space.reports.wanted = True
            self.space.outdate_touches(box)
        self._read_layers(box, "Body", body.layer, body.mask)
        if not 0.0 <= body.step_height <= LIMIT:
            _checks.not_negative(named(box.entity, "Body.step_height"), body.step_height)
        step = i64(0) if box.top_down else i64(min(body.step_height, LIMIT))
        box.pushable = bool(body.pushable)
        self.space.has_pushables |= box.pushable
        if step != box.step:
            box.step, self.space.highest_step = step, max(step, self.space.highest_step)
            self.space.disturb(box)

    def set_gravity(self, gravity: float) -> None:
        if (gravity == 0.0) != (self.space.gravity == 0.0):
            for body in self.space.bodies.items:
                self.space.disturb(body)  # only what has weight rides
        self.space.gravity = gravity

    def _read_platform(self, box: Box) -> None:
        kinematic = box.kinematic
        _check_platform(box, self.space.tick_rate)
        if _is_resized(box):
            self._resize(box)
        if kinematic.conveyor != box.belt or kinematic.conveyor_y != box.belt_y:
            self.space.disturbed = True
            box.mark_all_stale()
            box.belt = _checks.coordinate(named(box.entity, "Kinematic.conveyor"), kinematic.conveyor)
            box.belt_y = _checks.coordinate(named(box.entity, "Kinematic.conveyor_y"), kinematic.conveyor_y)
        if kinematic.bounce != 0.0 or kinematic.friction != 1.0 or kinematic.spring != 0.0:
            check_named(box.entity, kinematic)
            self.space.has_materials = True
            self.space.has_surfaces |= kinematic.friction != 1.0 or kinematic.spring != 0.0
            for body in box.near if box.top_down else box.riders:
                body.wake()
        if box.one_way != bool(kinematic.one_way):
            box.one_way = not box.one_way
            self.placing.disturb(box)
        self._read_layers(box, "Kinematic", kinematic.layer, kinematic.mask)

    def _read_layers(self, box: Box, component: str, layer: Any, mask: Any) -> None:
        try:
            layer_bits: i64 = _checks.bits("layer", layer)
            mask_bits: i64 = _checks.bits("mask", mask)
        except ValueError as error:
            raise ValueError(named(box.entity, f"{component}.{error}")) from None
        if layer_bits != box.layer or mask_bits != box.mask:
            box.layer = layer_bits
            box.mask = mask_bits
            self.space.broad.classify(box)
            self.placing.disturb(box)
        elif box.proxy.home is None:
            self.space.broad.classify(box)

    def _resize(self, box: Box) -> None:
        check_size(box.entity, box.size)
        width, height = i64(box.size.width), i64(box.size.height)
        if not box.is_body:
            box.mark_all_stale()
            box.width, box.height = width, height
            self.space.broad.fit(box)
            self.placing.disturb(box)
        elif not self.placing.resize(box, width, height, False):
            box.size.width, box.size.height = float(box.width), float(box.height)
        self.space.disturbed = True

    def _read_tiles(self) -> None:
        space, grid = self.space, self.space.grid
        changes = grid.changes_since(self.grid_version)
        self.grid_version = grid.version
        self.space.disturbed = True
        for box in space.platforms.items + space.bodies.items:
            if changes is None or len(changes) > MAX_LOCAL_CHANGES or self._are_near(changes, box):
                forget_free_rectangle(box)
                box.mark_stale()
                # Who is unsettled decides who gives way, so that must not depend on which cells are new.
                if box.is_body and solid_parts(grid, box.x, box.y, box.x + box.width, box.y + box.height):
                    self.placing.unsettle(box)

    def _are_near(self, cells: list[int], box: Box) -> bool:
        """Whether any of these cells touches a box or its free rectangle."""
        grid, free = self.space.grid, box.free
        for index in cells:
            cell: i64 = index
            left = grid.left + cell % grid.columns * grid.tile_width - 1
            top = grid.top + cell // grid.columns * grid.tile_height - 1
            right, bottom = left + grid.tile_width + 2, top + grid.tile_height + 2
            if free.left < right and left < free.right and free.top < bottom and top < free.bottom:
                return True
            if overlaps(box, left, top - box.step, right, bottom + box.step):
                return True
        return False


def _living(boxes: list[Box]) -> list[Box]:
    return [box for box in boxes if not box.gone]


def _is_resized(box: Box) -> bool:
    return box.size.width != float(box.width) or box.size.height != float(box.height)


def _is_settled(body: Box) -> bool:
    troubled = body.touch & (CRUSHED | STUCK | FELL | IN_HAZARD) != 0 or len(body.presses) > 0
    return not (troubled or body.stale or body.unsettled)


def _platform_is_still(box: Box) -> bool:
    if box.active or box.stale or box.true_vx != 0.0 or box.true_vy != 0.0:
        return False
    if not box.driven and (box.velocity.x != 0.0 or box.velocity.y != 0.0):
        return False
    return not is_rewritten(box)


def _check_body(box: Box, tick_rate: float) -> None:
    body = box.body
    if not (math.isfinite(body.gravity_scale) and body.max_fall_speed >= 0.0):
        _checks.finite(named(box.entity, "Body.gravity_scale"), body.gravity_scale)
        _checks.speed_limit(named(box.entity, "Body.max_fall_speed"), body.max_fall_speed)
    check_position(box.entity, box.position)
    check_velocity(box.entity, box.velocity, tick_rate)


def _check_platform(box: Box, tick_rate: float) -> None:
    position = box.position
    check_position(box.entity, position)
    check_velocity(box.entity, box.velocity, tick_rate)
    if abs(position.x - box.synced_x) > LIMIT or abs(position.y - box.synced_y) > LIMIT:
        raise ValueError(named(box.entity, f"Position must move at most 2**30 px a tick, got {position!r}"))
