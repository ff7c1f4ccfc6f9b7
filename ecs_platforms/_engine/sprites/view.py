"""From the world to a surface's pixels."""

from typing import final

from mypy_extensions import i64

from ..core.numbers import floored


@final
class View:
    """What a surface shows. World point (x, y) is at pixel (x * zoom - left, y * zoom - top)."""

    def __init__(self, left: i64, top: i64, width: i64, height: i64, zoom: float) -> None:
        self.left = left
        self.top = top
        self.width = width
        self.height = height
        self.zoom = zoom

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        return int(snap(x * self.zoom) - self.left), int(snap(y * self.zoom) - self.top)


def snap(value: float) -> i64:
    """Round halves up on both sides of zero, so that scrolling changes no distance."""
    return i64(snapped(value))


def snapped(value: float) -> float:
    return floored(float(value) + 0.5)  # interpreted, it may be one of NumPy's narrower floats
