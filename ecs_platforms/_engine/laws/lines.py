"""What lies on the line of a move."""

from typing import Final

from mypy_extensions import i64

from ..core.geometry import entry_time
from ..core.numbers import magnitude
from .survey import Extent

STRAY: Final[i64] = 3  # px that a diagonal move may be off its line
LONGEST_DIAGONAL: Final[i64] = 8192  # px; longer moves stray further


def cuts(mover: Extent, dx: i64, dy: i64, still: Extent, slip: i64 = 0) -> bool:
    """Whether a box that goes along a line must overlap another on the way, even `slip` px off it."""
    if mover.overlaps(still) or min(magnitude(dx), magnitude(dy)) > LONGEST_DIAGONAL:
        return False
    slack = slip + (STRAY if dx != 0 and dy != 0 else i64(0))
    left, right = still.left - mover.right + slack, still.right - mover.left - slack
    top, bottom = still.top - mover.bottom + slack, still.bottom - mover.top - slack
    if left >= right or top >= bottom:
        return False
    return (
        entry_time(0.0, 0.0, float(dx), float(dy), float(left), float(top), float(right), float(bottom)) < 1.0
    )
