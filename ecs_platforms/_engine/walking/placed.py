"""An entity that walking knows by its center."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components.motion import AABB, Position, Vector
from ...components.walking import Facing, RouteProgress, Walk
from ..collision.box import POINT, Box
from ..core.checks import check_named, check_position
from ..core.numbers import TOLERANCE, rounded
from ..core.roster import Record
from .goals import Quarry, is_chase

SLACK: Final = 1e-6  # less than this is rounding, in px or in cost


class Placed(Record):
    def __init__(self, entity: i64, components: dict[type, Any]) -> None:
        self.entity = entity
        self.position: Vector = components[Position]
        self.size: AABB = components.get(AABB, POINT)

    def half_width(self) -> float:
        return 0.0 if self.size is POINT else self.size.width / 2.0

    def half_height(self) -> float:
        return 0.0 if self.size is POINT else self.size.height / 2.0


class Walker(Placed):
    """An entity with a `Walk`, and what was last read of that."""

    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        super().__init__(entity, components)
        self.walk: Walk = components[Walk]
        self.route: RouteProgress = self.walk._route
        self.facing: Facing | None = components.get(Facing)
        self.box = box
        self.reviewed = False  # its route has been checked against the map, and the step below is current
        self.to_x = 0.0
        self.to_y = 0.0
        self.length = 0.0
        self.drift_x = 0.0  # px/s of the ground, against which it holds its line
        self.drift_y = 0.0
        self.chases = is_chase(self.walk)
        self.quarry: Quarry | None = None
        self._goal: Any = None
        self._size = 0.0
        self._max_climb = 0.0
        self._when_blocked: object = None
        self._nearest: object = None
        self._diagonal: object = None
        self._any_angle: object = None
        self._avoid: object = None
        self._width = 0.0
        self._height = 0.0

    def check(self) -> bool:
        """Check what users may have written, and return whether its goal or its rules have changed."""
        walk = self.walk
        check_position(self.entity, self.position)
        if self.route is not walk._route:  # a restore has put another in its place
            self.route = walk._route
        if self.size.width != self._width or self.size.height != self._height:  # its legs may no longer fit
            self._width, self._height, self.reviewed = self.size.width, self.size.height, False
        if (
            0.0 < walk.speed <= LIMIT
            and walk.patience >= 0.0
            and walk.goal is self._goal
            and self._same_rules()
        ):
            return False
        check_named(self.entity, walk)
        self._goal, self._size, self._max_climb = walk.goal, walk.size, walk.max_climb
        self._when_blocked, self._nearest, self._diagonal = walk.when_blocked, walk.nearest, walk.diagonal
        self._any_angle, self._avoid = walk.any_angle, walk.avoid
        self.chases, self.quarry = is_chase(walk), None
        self.reviewed = False
        return True

    def _same_rules(self) -> bool:
        walk = self.walk
        return (
            walk.size == self._size
            and walk.max_climb == self._max_climb
            and walk.when_blocked is self._when_blocked
            and walk.nearest is self._nearest
            and walk.diagonal is self._diagonal
            and walk.any_angle is self._any_angle
            and walk.avoid is self._avoid
        )

    def goal(self) -> Any:
        """Return the cell or cells that it is to go to. With its quarry gone, that is as before."""
        if not self.chases:
            return self.walk.goal
        return self.route.goal if self.quarry is None else self.quarry.cell

    def settles(self) -> bool:
        """Whether it goes as near as it can to a goal that is out of reach."""
        return self.chases or bool(self.walk.nearest)

    def pace(self) -> float:
        """Return how far along its leg each px of walking takes it, once it has leant into the drift."""
        if (self.drift_x == 0.0 and self.drift_y == 0.0) or self.length <= TOLERANCE:
            return 1.0
        walk, route = self.walk, self.route
        dx, dy, scale = self.to_x - route.from_x, self.to_y - route.from_y, self.length * walk.speed
        across = (self.drift_x * dy - self.drift_y * dx) / scale
        return (self.drift_x * dx + self.drift_y * dy) / scale + math.sqrt(1.0 - across * across)

    def point_at(self, along: float, in_step: bool) -> tuple[float, float]:
        """Return its center within a leg. A box that goes `in_step` moves both axes of a diagonal at once."""
        x, y = self.route.from_x, self.route.from_y
        dx, dy, done = self.to_x - x, self.to_y - y, along / self.length
        if not in_step or self.box is None or abs(abs(dx) - abs(dy)) > 1.0:
            return x + dx * done, y + dy * done
        gone = max(abs(dx), abs(dy)) * done - SLACK  # or a half would round on for one axis and back for one
        across = self._part_gone(gone, x - self.half_width(), dx)
        return x + across, y + self._part_gone(gone, y - self.half_height(), dy)

    @final
    def _part_gone(self, gone: float, edge: float, way: float) -> float:
        off = edge - rounded(edge)
        lead = self._lead(off, way) if abs(off) == 0.5 else 0.0
        return math.copysign(min(max(gone - lead, 0.0), abs(way)), way)

    def _lead(self, off: float, way: float) -> float:
        """Return by how much an edge that lies between two pixels is ahead of the one that it rests on."""
        return 0.5

    def face_step(self) -> None:
        facing, walk, route = self.facing, self.walk, self.route
        if facing is not None and self.length > TOLERANCE:
            dx, dy = self.to_x - route.from_x, self.to_y - route.from_y
            # A leg at any angle counts as the nearest of the eight ways.
            least = max(abs(dx), abs(dy)) * 0.4142 if walk.any_angle else TOLERANCE
            facing.x, facing.y = _sign(dx, least), _sign(dy, least)


def _sign(value: float, least: float) -> float:
    return 0.0 if abs(value) <= least else 1.0 if value > 0.0 else -1.0
