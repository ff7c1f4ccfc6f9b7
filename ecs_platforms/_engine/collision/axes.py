"""Which axis a diagonal move takes first. From the side that is always x; from above, it is the longer."""

from typing import Final

from mypy_extensions import i64

from ..core.numbers import magnitude
from .box import DOWN, LEFT, RIGHT, UP, Box

SAME_SPEED: Final = 1e-5  # px/s: a platform's speed comes from its places, and so has their rounding errors


def lead_of(dx: i64, dy: i64, speed_x: float, speed_y: float) -> i64:
    """Return 1 if a move is longer along x, or else faster; -1 if along y; 0 if it is exactly diagonal."""
    if magnitude(dx) != magnitude(dy):
        return 1 if magnitude(dx) > magnitude(dy) else -1
    lead = abs(speed_x) - abs(speed_y)
    return 1 if lead > SAME_SPEED else -1 if lead < -SAME_SPEED else 0


def leads_with_y(platform: Box) -> bool:
    """Whether a platform makes each slice of the move that is due along y first."""
    move = platform.move
    return platform.top_down and lead_of(move.due_x, move.due_y, platform.true_vx, platform.true_vy) < 0


def way_across(dx: i64) -> i64:
    return RIGHT if dx > 0 else LEFT


def way_down(dy: i64) -> i64:
    return DOWN if dy > 0 else UP
