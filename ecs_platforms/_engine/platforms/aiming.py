"""A platform is first aimed, by its path, its velocity or a user's write, and moves at the coming carry."""

from mypy_extensions import i64

from ...components._checks import LIMIT
from ..collision.box import Box, collide, overlaps, swept
from ..collision.space import Space
from ..core.numbers import TOLERANCE, nearest, rounded


def aim(box: Box, x: float, y: float, near_x: float, near_y: float) -> None:
    """Send a platform to the pixel nearest (x, y); halves round toward the pixel (near_x, near_y)."""
    box.wake()
    box.move.aim_x, box.move.aim_y = x, y
    box.position.x = near_x + rounded(x - near_x)
    box.position.y = near_y + rounded(y - near_y)
    box.active = True


def halts(platform: Box) -> bool:
    return bool(platform.kinematic.halt) and not platform.one_way  # which crushes nothing in any case


def departures(space: Space, late: bool) -> list[Box]:
    """Return the platforms whose `Position` is not where they stand, with their moves set.

    A `late` move comes on top of what they have done in this tick.
    """
    rate = space.tick_rate
    moving: list[Box] = []
    for box in space.agenda.platforms.ordered():
        position, move = box.position, box.move
        if not late:
            box.true_vx = box.true_vy = 0.0
        if _rewritten(box):
            aim(box, position.x, position.y, box.synced_x, box.synced_y)
        if not box.active:
            continue
        move.due_x = i64(position.x) - box.x
        move.due_y = i64(position.y) - box.y
        box.true_vx += (move.aim_x - box.synced_x - box.remainder_x) * rate
        box.true_vy += (move.aim_y - box.synced_y - box.remainder_y) * rate
        box.remainder_x = move.aim_x - position.x
        box.remainder_y = move.aim_y - position.y
        position.x, position.y = box.synced_x, box.synced_y
        box.active = False
        moving.append(box)
    return moving


def has_trespassed(space: Space) -> bool:
    """Whether users' code has moved a platform from under a rider, or put one into or through a body."""
    for box in space.agenda.platforms.ordered():
        x, y, width, height = box.position.x, box.position.y, box.size.width, box.size.height
        if not max(max(abs(x), abs(y)), width + height) <= LIMIT or not (width >= 1.0 and height >= 1.0):
            continue  # the next tick reports it
        dx, dy = nearest(x - box.synced_x), nearest(y - box.synced_y)
        moved = dx != 0 or dy != 0
        if moved and len(box.riders) > 0:
            return True
        changed = moved or box.placed or i64(width) != box.width or i64(height) != box.height
        if changed and ((dy != 0 and not box.top_down) or not box.kinematic.one_way):
            left, top, right, bottom = swept(box, dx, dy)
            right, bottom = right + i64(width) - box.width, bottom + i64(height) - box.height
            for body in space.broad.bodies_in(left, top, right, bottom):
                meets = collide(box, body) or box.proxy.home is None
                lifts = (dy > 0) == body.upside_down
                if (
                    overlaps(body, left, top, right, bottom)
                    and meets
                    and (lifts or not box.kinematic.one_way)
                ):
                    return True
    return False


def _rewritten(box: Box) -> bool:
    """Whether users' code has set a platform's `Position` since it was last aimed or moved."""
    position, move = box.position, box.move
    if box.active:
        return max(abs(position.x - move.aim_x), abs(position.y - move.aim_y)) > 0.5 + TOLERANCE
    return position.x != box.synced_x or position.y != box.synced_y
