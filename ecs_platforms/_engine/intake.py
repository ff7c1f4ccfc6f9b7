"""Taking in what users' code wrote to bodies, platforms and tiles since the engine last looked."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components._checks import LIMIT
from ..components.bodies import Body, Contacts, Kinematic, Mount
from ..components.motion import AABB, Position, Velocity
from .box import Box, Course, overlaps, stir
from .checking import check_position, check_size, check_velocity, named
from .clearing import forget_clearing
from .contacts import set_touch, show_mount, update_contacts
from .placing import Placing
from .roster import Watcher
from .space import Space

MAX_LOCAL_CHANGES: Final = 16  # with more changed cells than this, every box is looked at


@final
class Intake(Watcher):
    def __init__(self, space: Space, placing: Placing) -> None:
        self.space: Final = space
        self.placing = placing
        self.grid_version: i64 = space.grid.version

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        is_body = Body in components
        box = self.space.box_of(entity)
        if box is not None and (box.is_body != is_body or not (is_body or Kinematic in components)):
            self.unbind(entity)
            box = None
        if not is_body and Kinematic not in components:
            return
        new = box is None
        if box is None:
            box = Box(entity, is_body, components[Position], components[AABB], components[Contacts])
        box.position = components[Position]
        box.size = components[AABB]
        box.contacts = components[Contacts]
        box.velocity = components[Velocity] if Velocity in components else Velocity()
        if is_body:
            box.body = components[Body]
            box.mount = components[Mount]
            show_mount(box)
        else:
            box.kinematic = components[Kinematic]
        set_touch(box, box.touch)
        if new:
            if not is_body:
                box.course = Course()
            box.set_size(i64(box.size.width), i64(box.size.height))
            (self.space.bodies if is_body else self.space.platforms).put(box)
            self.placing.put(box, box.position.x, box.position.y)
        self.space.disturbed = True

    def unbind(self, entity: int) -> None:
        box = self.space.box_of(entity)
        if box is None:
            return
        (self.space.bodies if box.is_body else self.space.platforms).drop(entity)
        for rider in list(box.riders):
            rider.set_parent(None)
            rider.stale = True
        box.set_parent(None)
        self.placing.release(box)
        self.placing.forget(box)
        self.space.broad.discard(box)
        self.space.disturbed = True

    def run(self) -> None:
        """Check and apply users' changes, and find out which bodies are at rest."""
        space = self.space
        if self.grid_version != space.grid.version:
            self._read_tiles()
        for platform in space.platforms.items:
            if platform.restless or _is_roused(platform):
                self._read_platform(platform)
        for body in reversed(self._look_over_bodies()):
            self._read_body(body)
        if self.placing.settle() or self.space.disturbed:
            self.space.disturbed = False
            update_contacts(space, False)

    def _look_over_bodies(self) -> list[Box]:
        """Note which are at rest, and return those that need a closer look, the highest id first."""
        gravity, fastest = self.space.gravity, LIMIT * self.space.tick_rate
        doubtful: list[Box] = []
        # Backward, so that this pass starts on what the last one left in the cache, and likewise the next.
        for box in reversed(self.space.bodies.items):
            speed = abs(box.velocity.x) + abs(box.velocity.y)
            pull = box.body.gravity_scale * gravity
            box.active = not (speed + abs(box.belt) == 0.0 and box.grounded and pull >= 0.0)
            sound = _drift(box) + abs(box.body.step_height - box.read_step) == 0.0 and not _is_retuned(box)
            if not box.active:
                box.active = box.dropping or box.rising
            elif sound:
                bounded = speed + abs(pull) <= fastest and abs(box.shown_x) + abs(box.shown_y) <= LIMIT
                sound = bounded and box.body.max_fall_speed >= 0.0
            if not sound:
                doubtful.append(box)
        return doubtful

    def _read_body(self, box: Box) -> None:
        body, position = box.body, box.position
        if position.x != box.shown_x or position.y != box.shown_y:
            check_position(box.entity, position)
            self.placing.put(box, position.x, position.y)
        if _is_resized(box):
            self._resize(box)
        if _is_retuned(box) or body.step_height != box.read_step:
            self._read_layers(box, "Body", body.layer, body.mask)
            step = body.step_height
            if not 0.0 <= step <= LIMIT:
                _checks.not_negative(named(box.entity, "Body.step_height"), step)
            box.step = i64(min(step, LIMIT))
            box.read_step = step
            box.read_flag = body.pushable
            box.pushable = bool(body.pushable)
        if box.active:
            self._check_motion(box)

    def _check_motion(self, box: Box) -> None:
        body = box.body
        if not (math.isfinite(body.gravity_scale) and body.max_fall_speed >= 0.0):
            _checks.finite(named(box.entity, "Body.gravity_scale"), body.gravity_scale)
            _checks.speed_limit(named(box.entity, "Body.max_fall_speed"), body.max_fall_speed)
        check_position(box.entity, box.position)
        check_velocity(box.entity, box.velocity, self.space.tick_rate)

    def _read_platform(self, box: Box) -> None:
        kinematic = box.kinematic
        position = box.position
        box.restless = True
        check_position(box.entity, position)
        check_velocity(box.entity, box.velocity, self.space.tick_rate)
        if abs(position.x - box.shown_x) > LIMIT or abs(position.y - box.shown_y) > LIMIT:
            raise ValueError(
                f"{named(box.entity, 'Position')} must move at most 2**30 px a tick, got {position!r}"
            )
        if _is_resized(box):
            self._resize(box)
        if kinematic.conveyor != box.belt:
            box.belt = _checks.coordinate(named(box.entity, "Kinematic.conveyor"), kinematic.conveyor)
            self.space.disturbed = True
            stir(box)
        if _is_relayered(box):
            if box.one_way != bool(kinematic.one_way):
                box.one_way = not box.one_way
                self.placing.disturb(box)
            self._read_layers(box, "Kinematic", kinematic.layer, kinematic.mask)
            box.read_flag = kinematic.one_way

    def _read_layers(self, box: Box, component: str, layer: Any, mask: Any) -> None:
        try:
            layer_bits: i64 = _checks.bits("layer", layer)
            mask_bits: i64 = _checks.bits("mask", mask)
        except ValueError as error:
            raise ValueError(named(box.entity, f"{component}.{error}")) from None
        if layer_bits != box.layer or mask_bits != box.mask:
            box.layer = layer_bits
            box.mask = mask_bits
            self.placing.disturb(box)
        box.read_layer = layer
        box.read_mask = mask
        box.stale = self.space.disturbed = True

    def _resize(self, box: Box) -> None:
        check_size(box.entity, box.size)
        width, height = i64(box.size.width), i64(box.size.height)
        if not box.is_body:
            stir(box)
            box.set_size(width, height)
            self.space.broad.fit(box)
            self.placing.disturb(box)
        elif not self.placing.resize(box, width, height, False):
            box.size.width, box.size.height = box.shown_width, box.shown_height
        self.space.disturbed = True

    def _read_tiles(self) -> None:
        space, grid = self.space, self.space.grid
        changes = grid.changes_since(self.grid_version)
        self.grid_version = grid.version
        self.space.disturbed = True
        for box in space.platforms.items + space.bodies.items:
            if changes is None or len(changes) > MAX_LOCAL_CHANGES or self._concern(changes, box):
                forget_clearing(box)
                box.stale = True
                if box.is_body:
                    self.placing.unsettle(box)

    def _concern(self, cells: list[int], box: Box) -> bool:
        """Whether any of these cells touches a box or its clearing."""
        grid = self.space.grid
        for index in cells:
            cell: i64 = index
            left = grid.left + cell % grid.columns * grid.tile_width - 1
            top = grid.top + cell // grid.columns * grid.tile_height - 1
            right, bottom = left + grid.tile_width + 2, top + grid.tile_height + 2
            across = box.clear_left < right and left < box.clear_right
            if across and box.clear_top < bottom and top < box.clear_bottom:
                return True
            if overlaps(box, left, top, right, bottom + box.step):
                return True
        return False


def _drift(box: Box) -> float:
    """Return how far a box's place and size are from its components': one number, for one branch."""
    moved = abs(box.position.x - box.shown_x) + abs(box.position.y - box.shown_y)
    return moved + abs(box.size.width - box.shown_width) + abs(box.size.height - box.shown_height)


def _is_resized(box: Box) -> bool:
    return box.size.width != box.shown_width or box.size.height != box.shown_height


def _is_retuned(box: Box) -> bool:
    same = box.body.layer is box.read_layer and box.body.mask is box.read_mask
    return not (same and box.body.pushable is box.read_flag)


def _is_relayered(box: Box) -> bool:
    same = box.kinematic.layer is box.read_layer and box.kinematic.mask is box.read_mask
    return not (same and box.kinematic.one_way is box.read_flag)


def _is_roused(box: Box) -> bool:
    """Whether anything of a platform that stood still has been written."""
    motion = abs(box.velocity.x) + abs(box.velocity.y) + abs(box.kinematic.conveyor - box.belt)
    return _drift(box) + motion != 0.0 or _is_relayered(box)
