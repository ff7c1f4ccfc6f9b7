"""Working out the boxes' caches from scratch, to compare. It is slow, and only tests call it."""

from mypy_extensions import i64

from ...components import _checks
from ...components._grid import NOTHING, WALL
from ..core.stage import require
from .box import SIDES, Box, collide
from .box_states import BoxCopy, copy_of
from .contacts import sides_touched
from .reporting import is_current, stale_boxes
from .space import Space
from .terrain import contents


def validate_boxes(space: Space, boxes: list[Box], tiles_read: bool) -> None:
    agenda = space.agenda
    listed = agenda.platforms.ordered() + agenda.bodies.ordered()
    awake, stale = [box for box in boxes if box.awake], stale_boxes(space)
    require(listed == awake, 0, "the watchlists are not the boxes that are awake")
    for box in boxes:
        entity = box.entity
        require(not box.stale or box in stale, entity, "it is stale, but not listed")
        require(box.written or _is_synced(box), entity, "it was written without notice")
        riders = [other for other in boxes if other.parent is box]
        require(box.riders == riders, entity, "its riders are not those whose parent it is")
        if isinstance(box.copy, BoxCopy):
            require(box.copy.hidden() == copy_of(box).hidden(), entity, "it changed in its sleep")
        if box.proxy.home is not None:
            _validate_neighbors(space, box, boxes)
        if tiles_read:
            _validate_free_rectangle(space, box)
            if not box.stale and not box.written:
                require(is_current(space, box), entity, "its list of what it touches is out of date")
                sides = sides_touched(space, box)
                require(sides == box.touch & SIDES, entity, "its contacts are out of date")


def _is_synced(box: Box) -> bool:
    if box.size.width != float(box.width) or box.size.height != float(box.height):
        return False
    if not box.is_body:
        return box.kinematic.conveyor == box.belt and bool(box.kinematic.one_way) == box.one_way
    layer, mask = _checks.bits("layer", box.body.layer), _checks.bits("mask", box.body.mask)
    return layer == box.layer and mask == box.mask and box.written_pixel() == (float(box.x), float(box.y))


def _validate_neighbors(space: Space, box: Box, boxes: list[Box]) -> None:
    proxy = box.proxy
    inside = proxy.encloses(box.x, box.y, box.x + box.width, box.y + box.height)
    require(inside, box.entity, "it is outside its fat bounds")
    for other in boxes:
        filed = other is not box and other.proxy.home is not None
        near = filed and other.proxy.meets(proxy.left, proxy.top, proxy.right, proxy.bottom)
        right = (other in box.near) == near if collide(box, other) else near or other not in box.near
        require(right, box.entity, f"its list of neighbors is wrong about {other.entity}")
    if box.is_body:
        found = space.broad.bodies_in(box.x, box.y, box.x + 1, box.y + 1)
        require(box in found, box.entity, "it is missing from the spatial hash")


def _validate_free_rectangle(space: Space, box: Box) -> None:
    free = box.free
    if free.left >= free.right:
        return
    found = contents(space.grid, free.left, free.top, free.right, free.bottom)
    require(found == NOTHING, box.entity, "its free rectangle is not free")
    beside = [
        contents(space.grid, free.right, free.top, free.right + 1, free.bottom),
        contents(space.grid, free.left - 1, free.top, free.left, free.bottom),
        contents(space.grid, free.left, free.bottom, free.right, free.bottom + 1),
        contents(space.grid, free.left, free.top - 1, free.right, free.top),
    ]
    for way in range(i64(4)):
        trusted = free.walls >> way & 1 != 0
        require(not trusted or beside[way] == WALL, box.entity, "a wall that it relies on is gone")
