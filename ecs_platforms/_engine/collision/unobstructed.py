"""The short cut for most moves: nothing is in the way, so the whole of it is made at once.

It ends just as a push group's move would, and leaves to that whatever it is not sure of.
"""

from mypy_extensions import i64

from ...components._numbers import magnitude
from .box import (
    BELOW_MAP,
    TILES,
    Box,
    changes_contacts,
    collide,
    is_level_with,
    overlaps,
    stack_on,
    swept,
)
from .contacts import has_left_map
from .space import Space
from .terrain import flush_sides, is_free, on_floor


def move_unobstructed(space: Space, lead: Box, across: float, down: float) -> bool:
    """Move a box and the tower of riders on it by whole pixels, if the way is plainly free and level."""
    dx, dy = i64(across), i64(down)
    if dx == 0 and dy == 0:
        return True
    if (lead.grounded and not _stays_supported(lead, dx)) or not _is_clear(space, lead, dx, dy, lead):
        return False
    if len(lead.riders) > 0 and not _is_tower_clear(space, lead, dx, dy):
        return False
    if space.move_observer is not None:
        space.move_observer.sweeps(stack_on(lead), dx, dy)
    while True:
        lead.move_by(dx, dy, across, down)
        _note_tiles(space, lead)
        if len(lead.riders) == 0:
            return True
        lead = lead.riders[0]
        lead.wake()


def _stays_supported(box: Box, dx: i64) -> bool:
    if box.step >= box.height:
        return False  # what it would step onto may be above its head
    if on_floor(box):
        return True
    parent = box.parent
    if parent is None or not is_level_with(box, parent) or magnitude(dx) > box.width:
        return False
    return box.x + dx < parent.x + parent.width and parent.x < box.x + dx + box.width


def _is_clear(space: Space, box: Box, dx: i64, dy: i64, carrier: Box) -> bool:
    """Whether a move meets nothing, and if so, mark the boxes whose contacts it changes."""
    left, top, right, bottom = swept(box, dx, dy)
    if not is_free(box, left, top, right, bottom):
        return False
    if not box.proxy.encloses(left, top, right, bottom):  # which spares most moves a call
        space.broad.cover(box, left, top, right, bottom)
    reach = space.highest_step + 1
    for other in box.near:
        if overlaps(other, left - 1, top - reach, right + 1, bottom + reach) and collide(box, other):
            if other is carrier or other.parent is box:
                continue
            if overlaps(other, left, top, right, bottom):
                return False
            if changes_contacts(box, other, dx, dy):
                box.mark_stale()
                other.mark_stale()
    return True


def _is_tower_clear(space: Space, lead: Box, dx: i64, dy: i64) -> bool:
    top = lead
    while len(top.riders) > 0:
        rider = top.riders[0]
        if len(top.riders) > 1 or not is_level_with(rider, top) or rider.is_trapped():
            return False
        if not _is_clear(space, rider, dx, dy, top):
            return False
        top = rider
    return True


def _note_tiles(space: Space, box: Box) -> None:
    """After a move, mark a box unless it plainly touches the same tiles as before."""
    flush = flush_sides(box)
    fallen = BELOW_MAP * i64(has_left_map(space, box))
    changed = (flush | fallen) ^ box.touch & (TILES | BELOW_MAP)
    unsure = changed | flush & ~box.free.walls != 0 or box.always_recheck
    if unsure or (space.grid.has_conveyors and (flush != 0 or box.top_down)):
        box.mark_stale()
