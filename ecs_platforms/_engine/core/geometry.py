"""Lines against rectangles."""

from typing import Final

MISS: Final = 1e300


def entry_time(
    x: float, y: float, dx: float, dy: float, left: float, top: float, right: float, bottom: float
) -> float:
    """Return when (x, y) + t * (dx, dy) is first strictly inside a rectangle for t >= 0, or MISS."""
    enter, leave = 0.0, MISS
    if dx != 0.0:
        first, second = (left - x) / dx, (right - x) / dx
        enter, leave = max(enter, min(first, second)), max(first, second)
    elif not left < x < right:
        return MISS
    if dy != 0.0:
        first, second = (top - y) / dy, (bottom - y) / dy
        enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
    elif not top < y < bottom:
        return MISS
    return enter if enter < leave else MISS
