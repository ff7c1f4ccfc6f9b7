"""An entity's own place, velocity and contacts, each from -1 to 1."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from .sights import FloatEye, Sight, Sights

FASTEST: Final = 60.0  # tiles a second that read as 1
OPEN_SIDE: Final = 1024.0  # px that read as 1 in a world without a map


@final
class BodyEye(FloatEye):
    def __init__(self) -> None:
        super().__init__(8)

    def fill(self, numbers: vec[float], at: i64, sights: Sights, me: Sight) -> None:
        grid, contacts = sights.space.grid, me.contacts
        width = float(grid.width) if grid.width > 0 else OPEN_SIDE
        height = float(grid.height) if grid.height > 0 else OPEN_SIDE
        numbers[at] = _clipped((me.position.x - float(grid.left)) / width)
        numbers[at + 1] = _clipped((me.position.y - float(grid.top)) / height)
        numbers[at + 2] = _clipped(me.velocity.x / float(grid.tile_width) / FASTEST)
        numbers[at + 3] = _clipped(me.velocity.y / float(grid.tile_height) / FASTEST)
        numbers[at + 4] = 1.0 if contacts.left else 0.0
        numbers[at + 5] = 1.0 if contacts.right else 0.0
        numbers[at + 6] = 1.0 if contacts.top else 0.0
        numbers[at + 7] = 1.0 if contacts.bottom else 0.0


def _clipped(value: float) -> float:
    return max(-1.0, min(value, 1.0))
