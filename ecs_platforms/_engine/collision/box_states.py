"""Copying a box's state out, and back in."""

from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from .box import NO_PRESSES, Box, Press
from .box_parts import NOBODY, BoxState
from .space import Space

# Saves hold these names, in this order, so a field of `BoxState` keeps its name for good.
HIDDEN: Final[tuple[str, ...]] = (
    *("x", "y", "width", "height", "remainder_x", "remainder_y", "true_vx", "true_vy", "belt"),
    *("layer", "mask", "one_way", "touch", "mounted", "grip", "dropped_from", "parent", "presses"),
    *("placed", "dropping", "rising", "upside_down", "belt_y"),
)
READ_HIDDEN: Final[Any] = attrgetter(*HIDDEN)


@final
@mypyc_attr(acyclic=True)  # there are very many, for the garbage collector to pass over
class BoxCopy(BoxState):
    """A box's state, with its links to other boxes as ids. It never changes once it is made."""

    def __init__(self, entity: i64) -> None:
        super().__init__(entity)
        self.parent: i64 = NOBODY
        self.presses: Any = ()  # (platform, way)
        self.behind = True  # its components may hold writes that it has yet to take in

    def hidden(self) -> dict[str, Any]:
        return dict(zip(HIDDEN, READ_HIDDEN(self), strict=True))


def copy_of(box: Box) -> BoxCopy:
    copy = BoxCopy(box.entity)
    copy.take(box)
    copy.behind = box.written
    if box.parent is not None:
        copy.parent = box.parent.entity
    if len(box.presses) > 0:
        copy.presses = tuple([(int(press.platform.entity), int(press.way)) for press in box.presses])
    return copy


def copy_from_hidden(entity: int, is_body: bool, hidden: dict[str, Any]) -> BoxCopy:
    """Undo `hidden`. What that leaves out is work to be done, and doing it once more changes nothing."""
    copy = BoxCopy(entity)
    for name in HIDDEN:
        if name in hidden:
            setattr(copy, name, hidden[name])
    copy.stale, copy.unsettled = True, is_body
    return copy


def write_box(box: Box, copy: BoxCopy, space: Space) -> None:
    box.wake()
    stale, refilter = box.stale, box.layer != copy.layer or box.mask != copy.mask or box.proxy.home is None
    box.take(copy)
    box.orient()
    space.outdate_touches(box)
    box.stale = stale
    if copy.stale:
        box.mark_stale()
    box.synced_x, box.synced_y = float(box.x), float(box.y)
    box.active, box.always_recheck = False, True
    box.grounded = box.is_body and box.touch & box.ground() != 0
    if copy.parent != (NOBODY if box.parent is None else box.parent.entity):
        box.set_parent(space.box_of(int(copy.parent)))
    if len(box.presses) > 0 or len(copy.presses) > 0:
        box.presses = [_press(space, box, platform, way) for platform, way in copy.presses] or NO_PRESSES
    if refilter:
        space.broad.classify(box)
    space.broad.cover(box, box.x, box.y, box.x + box.width, box.y + box.height)


def _press(space: Space, body: Box, entity: int, way: int) -> Press:
    platform = space.platforms.get(entity)
    if platform is None:
        raise ValueError(f"entity {body.entity} is pressed by {entity}, which is no platform")
    press = Press(platform, body, way)
    press.fresh = False
    return press
