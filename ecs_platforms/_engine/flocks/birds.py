"""The engine's side of one boid."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components.flocks import Boid
from ...components.motion import AABB, Position, Vector, Velocity
from ..collision.box import POINT, Box
from ..core.neighbor_grid import floor
from ..core.roster import Record


@final
class Bird(Record):
    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        self.entity = entity
        self.box: Final = box
        self.position: Final[Vector] = components[Position]
        self.velocity: Final[Vector] = components[Velocity]
        self.boid: Final[Boid] = components[Boid]
        self.size: Final[AABB] = components.get(AABB, POINT)
        self.read_flock: Any = None
        self.x = 0.0  # its center as the tick began
        self.y = 0.0
        self.new_vx = 0.0
        self.new_vy = 0.0
        self.cell: i64 = 0  # in its flock's table
        self.slot: i64 = 0

    def locate(self) -> None:
        self.x, self.y = self.position.x, self.position.y
        if self.size is not POINT:
            self.x += self.size.width / 2.0
            self.y += self.size.height / 2.0

    def pixels(self) -> tuple[i64, i64, i64, i64]:
        """Return the left, top, right and bottom of the pixels that it is on."""
        x, y = self.position.x, self.position.y
        left, top = floor(x), floor(y)
        if self.size is POINT:
            return left, top, left + 1, top + 1
        return left, top, -floor(-x - self.size.width), -floor(-y - self.size.height)
