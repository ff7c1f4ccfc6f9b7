"""A platform is first aimed, by its path, its velocity or a user's write, and moves at the coming carry."""

from mypy_extensions import i64

from ..collision.box import Box
from ..collision.fractions import is_rewritten
from ..collision.space import Space
from ..core.numbers import rounded


def aim(box: Box, x: float, y: float, near_x: float, near_y: float) -> None:
    """Send a platform to the pixel nearest (x, y); halves round toward the pixel (near_x, near_y)."""
    box.wake()
    box.move.aim_x, box.move.aim_y = x, y
    box.position.x = box.move.shown_x = near_x + rounded(x - near_x)
    box.position.y = box.move.shown_y = near_y + rounded(y - near_y)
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
        if is_rewritten(box):
            _aim_as_written(box)
        if not box.active:
            continue
        x, y = box.written_pixel()
        move.due_x, move.due_y = i64(x) - box.x, i64(y) - box.y
        box.true_vx += (move.aim_x - box.synced_x - box.remainder_x) * rate
        box.true_vy += (move.aim_y - box.synced_y - box.remainder_y) * rate
        box.remainder_x, box.remainder_y = move.aim_x - x, move.aim_y - y
        if space.old_rules is not None:
            move.shown_x, move.shown_y = x, y
        position.x, position.y = box.synced_x, box.synced_y
        box.active = False
        moving.append(box)
    return moving


def _aim_as_written(box: Box) -> None:
    position, move = box.position, box.move
    if not box.active:
        move.shown_x, move.shown_y = box.synced_x, box.synced_y
        move.aim_x, move.aim_y = box.synced_x + box.remainder_x, box.synced_y + box.remainder_y
    move.aim_x = _new_aim(position.x, move.shown_x, move.aim_x, box.velocity.x)
    move.aim_y = _new_aim(position.y, move.shown_y, move.aim_y, box.velocity.y)
    move.shown_x, move.shown_y = position.x, position.y
    box.wake()
    box.active = True


def _new_aim(written: float, shown: float, aimed: float, speed: float) -> float:
    """Keep the hidden part of a pixel unless the write has its own, or a slow velocity would be lost."""
    keeps = written == shown or (speed != 0.0 and written == rounded(written))
    return written + (aimed - shown) if keeps else written
