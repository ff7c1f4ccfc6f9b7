"""Keeping elevations on the ground."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components.walking import Elevation
from ..collision.space import Space
from ..core.checks import check_position
from ..core.roster import Roster
from ..core.stage import Components, Stage
from .placed import Placed


@final
class Elevated(Placed):
    def __init__(self, entity: i64, components: dict[type, Any]) -> None:
        super().__init__(entity, components)
        self.elevation: Elevation = components[Elevation]


@final
class Elevations(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.elevated: Final[Roster[Elevated]] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        if Elevation in components:
            one = Elevated(entity, components)
            self.elevated.put(one)
            self._elevate(one)
        else:
            self.elevated.drop(entity)

    def check(self) -> None:
        for one in self.elevated.items:
            check_position(one.entity, one.position)

    def run(self) -> None:
        for one in self.elevated.items:
            self._elevate(one)

    def _elevate(self, one: Elevated) -> None:
        x, y = one.position.x + one.half_width(), one.position.y + one.half_height()
        one.elevation.height = self.space.grid.height_at(x, y)
