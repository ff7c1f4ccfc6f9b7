"""Moving the body of a walker that avoids others. It shoves, tows and climbs nothing."""

from mypy_extensions import i64

from ...collision.box import CRUSHED, DOWN, LEFT, RIGHT, STUCK, UP, Box
from ...collision.space import ALONE, Space
from ...collision.terrain import SOLIDS
from ...collision.unobstructed import move_unobstructed
from ...core.numbers import magnitude


def move_body(space: Space, box: Box, x: float, y: float) -> bool:
    """Move a body to a whole pixel, and return whether it got there."""
    box.wake()
    box.velocity.x = box.velocity.y = 0.0
    if box.touch & (CRUSHED | STUCK):
        return False
    across, down = x - box.synced_x, y - box.synced_y
    if len(box.riders) == 0 and not box.grounded and move_unobstructed(space, box, across, down):
        return True
    # All that lies between the two places is the walker's, so the order of the axes does not matter.
    return _slide(space, box, RIGHT if across > 0.0 else LEFT, i64(across)) and _slide(
        space, box, DOWN if down > 0.0 else UP, i64(down)
    )


def _slide(space: Space, box: Box, way: i64, offset: i64) -> bool:
    if offset == 0:
        return True
    distance = space.room(box, way, magnitude(offset), SOLIDS, ALONE)
    if distance > 0:
        space.shift(box, way, distance)
    return distance == magnitude(offset)
