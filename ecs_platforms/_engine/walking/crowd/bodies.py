"""Moving the body of a walker that avoids others. It carries its riders, but shoves and climbs nothing."""

from mypy_extensions import i64

from ...collision.axes import way_across, way_down
from ...collision.box import CRUSHED, STUCK, Box
from ...collision.push_group import STROLL, PushGroup
from ...collision.space import ALONE
from ...collision.terrain import SOLIDS
from ...collision.unobstructed import move_unobstructed
from ...core.numbers import magnitude


def move_body(group: PushGroup, box: Box, x: float, y: float) -> bool:
    """Move a body to a whole pixel, and return whether it got there."""
    box.wake()
    box.velocity.x = box.velocity.y = 0.0
    if box.touch & (CRUSHED | STUCK):
        return False
    box.position.x, box.position.y = box.synced_x, box.synced_y  # its walk has a fraction of its own
    across, down = x - box.synced_x, y - box.synced_y
    if len(box.riders) == 0 and not box.grounded and move_unobstructed(group.space, box, across, down):
        return True
    # All that lies between the two places is the walker's, so the order of the axes does not matter.
    dx, dy = i64(across), i64(down)
    return _slide(group, box, way_across(dx), magnitude(dx)) and _slide(
        group, box, way_down(dy), magnitude(dy)
    )


def _slide(group: PushGroup, box: Box, way: i64, distance: i64) -> bool:
    if distance == 0:
        return True
    if len(box.riders) > 0:
        box.grounded = False  # what touches its lower side is a wall, not ground to follow
        box.mark_stale()
        return group.move(box, way, distance, STROLL) == distance
    free = group.space.room(box, way, distance, SOLIDS, ALONE)
    if free > 0:
        group.space.shift(box, way, free)
    return free == distance
