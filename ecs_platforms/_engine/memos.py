"""A copy of one box's state, with that of the components that every body or platform has."""

from typing import Any, final

from mypy_extensions import i64, mypyc_attr

from ..components.bodies import Body, Contacts, Kinematic, Mount
from ..components.motion import AABB, Position, Velocity
from .box import GROUND, NO_PRESSES, NOBODY, Box, Press
from .contacts import set_touch, show_mount
from .space import Space

# The components that a memo holds, so that a snapshot need not copy them one by one.
BODY_KINDS: tuple[type, ...] = (Position, AABB, Velocity, Body, Contacts, Mount)
PLATFORM_KINDS: tuple[type, ...] = (Position, AABB, Velocity, Kinematic, Contacts)


@final
@mypyc_attr(acyclic=True)  # there are very many, for the garbage collector to pass over
class Memo:
    def __init__(self, box: Box) -> None:
        self.entity = box.entity
        self.is_body = box.is_body
        self.position_x = box.position.x
        self.position_y = box.position.y
        self.size_x = box.size.width
        self.size_y = box.size.height
        self.velocity_x = box.velocity.x
        self.velocity_y = box.velocity.y
        body, kinematic = box.body, box.kinematic
        self.gravity_scale = body.gravity_scale
        self.max_fall_speed = body.max_fall_speed
        self.step_height = body.step_height
        self.conveyor = kinematic.conveyor
        self.given_flag: Any = body.pushable if box.is_body else kinematic.one_way
        self.given_layer: Any = body.layer if box.is_body else kinematic.layer
        self.given_mask: Any = body.mask if box.is_body else kinematic.mask

        self.x = box.x
        self.y = box.y
        self.width = box.width
        self.height = box.height
        self.remainder_x = box.remainder_x
        self.remainder_y = box.remainder_y
        self.true_vx = box.course.true_vx
        self.true_vy = box.course.true_vy
        self.belt = box.belt
        self.layer = box.layer
        self.mask = box.mask
        self.one_way = box.one_way
        self.touch = box.touch
        self.mounted = box.mounted
        self.grip = box.grip
        self.dropped_from = box.dropped_from
        self.placed = box.placed
        self.dropping = box.dropping
        self.rising = box.rising
        self.stale = box.stale
        self.unsettled = box.unsettled
        parent = box.parent
        self.parent: i64 = NOBODY if parent is None else parent.entity
        self.presses: Any = ()
        if len(box.presses) > 0:
            self.presses = tuple([(int(press.platform.entity), int(press.way)) for press in box.presses])

    def write_components(self, box: Box) -> None:
        box.position.x, box.position.y = self.position_x, self.position_y
        box.size.width, box.size.height = self.size_x, self.size_y
        box.velocity.x, box.velocity.y = self.velocity_x, self.velocity_y
        if self.is_body:
            body = box.body
            body.gravity_scale = self.gravity_scale
            body.max_fall_speed = self.max_fall_speed
            body.step_height = self.step_height
            body.pushable, body.layer, body.mask = self.given_flag, self.given_layer, self.given_mask
        else:
            kinematic = box.kinematic
            kinematic.conveyor = self.conveyor
            kinematic.one_way, kinematic.layer, kinematic.mask = (
                self.given_flag,
                self.given_layer,
                self.given_mask,
            )

    def write_box(self, box: Box, space: Space) -> None:
        box.x, box.y, box.shown_x, box.shown_y = self.x, self.y, float(self.x), float(self.y)
        box.set_size(self.width, self.height)
        box.remainder_x, box.remainder_y = self.remainder_x, self.remainder_y
        box.belt = self.belt
        if not box.is_body:
            box.course.true_vx, box.course.true_vy = self.true_vx, self.true_vy
        if box.layer != self.layer or box.mask != self.mask or box.one_way != self.one_way:
            box.layer, box.mask, box.one_way = self.layer, self.mask, self.one_way
            box.read_layer = None  # so that the next tick compares them with the component's again
        box.grip, box.dropped_from = self.grip, self.dropped_from
        box.placed, box.dropping, box.rising = self.placed, self.dropping, self.rising
        box.stale = box.stale or self.stale
        box.unsettled, box.active, box.restless = self.unsettled, False, True
        box.delicate = True
        box.grounded = self.is_body and self.touch & GROUND != 0
        if box.touch != self.touch:
            set_touch(box, self.touch)
        if box.mounted != self.mounted:
            box.mounted = self.mounted
            show_mount(box)
        parent = box.parent
        if self.parent != (NOBODY if parent is None else parent.entity):
            box.set_parent(space.box_of(int(self.parent)))
        if self.presses or len(box.presses) > 0:
            box.presses = [_press(space, box, platform, way) for platform, way in self.presses] or NO_PRESSES
        space.broad.cover(box, box.x, box.y, box.x + box.width, box.y + box.height)

    def hidden(self) -> dict[str, Any]:
        """Return what the components do not show, by the names that saves use."""
        return {name: getattr(self, name) for name in HIDDEN}


HIDDEN: tuple[str, ...] = (
    *("x", "y", "width", "height", "remainder_x", "remainder_y", "true_vx", "true_vy", "belt"),
    *("layer", "mask", "one_way", "touch", "mounted", "grip", "dropped_from", "parent", "presses"),
    *("placed", "dropping", "rising"),
)


def write_hidden(box: Box, space: Space, hidden: dict[str, Any]) -> None:
    """Give a new box what `Memo.hidden` returned for another."""
    memo = Memo(box)
    for name in HIDDEN:
        setattr(memo, name, hidden[name])
    memo.stale, memo.unsettled = True, box.is_body
    memo.write_box(box, space)


def _press(space: Space, body: Box, entity: int, way: int) -> Press:
    platform = space.platforms.get(entity)
    if platform is None:
        raise ValueError(f"entity {body.entity} is pressed by {entity}, which is no platform")
    press = Press(platform, body, way)
    press.fresh = False
    return press
