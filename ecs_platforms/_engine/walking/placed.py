"""An entity that walking knows by its center."""

from typing import Any

from mypy_extensions import i64

from ...components.motion import AABB, Position, Vector
from ..collision.box import POINT
from ..core.roster import Record


class Placed(Record):
    def __init__(self, entity: i64, components: dict[type, Any]) -> None:
        self.entity = entity
        self.position: Vector = components[Position]
        self.size: AABB = components.get(AABB, POINT)

    def half_width(self) -> float:
        return 0.0 if self.size is POINT else self.size.width / 2.0

    def half_height(self) -> float:
        return 0.0 if self.size is POINT else self.size.height / 2.0
