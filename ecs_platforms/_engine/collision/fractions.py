"""Parts of a pixel. A box has two kinds.

Its *remainder* is what its own moves have left over, and is hidden. Its *fraction* is what users' code wrote
beyond the whole pixel. `Position` shows that, or adding to a place could not be told from writing it again.
"""

import math

from mypy_extensions import i64

from ...components._numbers import rounded
from .box import DOWN, ENTITY, LEFT, RIGHT, TILE, UP, Box


def whole_move(box: Box, dx: float, dy: float) -> tuple[float, float]:
    """Return the whole pixels of a move, and keep the rest as the box's remainder."""
    exact_x, exact_y = box.remainder_x + dx, box.remainder_y + dy
    across, down = rounded(exact_x), rounded(exact_y)
    box.remainder_x, box.remainder_y = exact_x - across, exact_y - down
    return across, down


def may_stray(dx: float, dy: float, across: float, down: float) -> bool:
    """A test for `straightened` that is quick, and seldom holds."""
    if abs(dx) == abs(dy) and across * dx != down * dy:
        return True
    return abs(across - dx) >= abs(dx) + 1.0 or abs(down - dy) >= abs(dy) + 1.0


def straightened(box: Box, dx: float, dy: float, across: float, down: float) -> tuple[float, float]:
    """Mend what `whole_move` returned, so that an exact diagonal steps on both axes at once."""
    exact_x, exact_y = box.remainder_x + across, box.remainder_y + down
    sign_x, sign_y = math.copysign(1.0, dx), math.copysign(1.0, dy)
    if abs(dx) == abs(dy) and abs(exact_x * sign_x - exact_y * sign_y) < 1.0:
        both = rounded((exact_x * sign_x + exact_y * sign_y) / 2.0)
        across, down = both * sign_x + 0.0, both * sign_y + 0.0
    # That may leave more than half a pixel, which is no reason to step back or aside later.
    across, down = across if across * dx > 0.0 else 0.0, down if down * dy > 0.0 else 0.0
    box.remainder_x, box.remainder_y = exact_x - across, exact_y - down
    return across, down


def trim_fraction(body: Box, touch: i64, landed: i64) -> None:
    """Keep a fraction out of what a body touches, and drop it on an axis on which it has `landed`."""
    position, solid = body.position, TILE | ENTITY
    x, y = position.x - body.synced_x, position.y - body.synced_y
    if touch & solid << (RIGHT if x > 0.0 else LEFT) or landed & (solid << RIGHT | solid << LEFT):
        position.x = body.synced_x
    if touch & solid << (DOWN if y > 0.0 else UP) or landed & (solid << DOWN | solid << UP):
        position.y = body.synced_y


def is_rewritten(platform: Box) -> bool:
    """Whether users' code has set a platform's `Position` since it was last aimed or moved."""
    position, aimed = platform.position, platform.aim
    if platform.active:
        return position.x != aimed.shown_x or position.y != aimed.shown_y
    x, y = position.x - platform.synced_x, position.y - platform.synced_y
    return (x != 0.0 and x != platform.remainder_x) or (y != 0.0 and y != platform.remainder_y)


def show_fraction(platform: Box) -> None:
    """Once a platform has made its whole move, its `Position` is again the very one that was written."""
    platform.position.x, platform.position.y = platform.aim.shown_x, platform.aim.shown_y
