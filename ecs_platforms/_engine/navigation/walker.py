"""One walker: its goal, and where it is on its present leg."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components._grid import Grid
from ...components._numbers import TOLERANCE, length, rounded
from ...components.events import TileVisited, WalkFinished
from ...components.motion import AABB, Position, Vector
from ...components.walking import Facing, RouteProgress, Walk, is_several
from ..collision.box import Box
from ..collision.space import Space
from ..core.checks import check_named, check_position
from ..core.roster import Record

SLACK: Final = 1e-6  # less than this is rounding, in px or in cost


@final
class ChaseTarget:
    """Where a chased entity was as the walkers set out in this tick."""

    def __init__(self, grid: Grid, x: float, y: float, width: float, height: float) -> None:
        self.left = x
        self.top = y
        self.right = x + width
        self.bottom = y + height
        tile_width, tile_height = float(grid.tile_width), float(grid.tile_height)
        center_x, center_y = x + width / 2.0, y + height / 2.0
        self.cell: Any = (math.floor(center_x / tile_width), math.floor(center_y / tile_height))
        # The half-open range of cells that it covers.
        self.first_column: i64 = math.floor(x / tile_width)
        self.first_row: i64 = math.floor(y / tile_height)
        self.end_column: i64 = max(i64(math.ceil(self.right / tile_width)), self.first_column + 1)
        self.end_row: i64 = max(i64(math.ceil(self.bottom / tile_height)), self.first_row + 1)

    def is_beside(self, cell: Any, size: i64) -> bool:
        """Whether a square of cells shares a cell or a side with those that it covers."""
        column: i64 = cell[0]
        row: i64 = cell[1]
        across = max(self.first_column - column - size, column - self.end_column)
        down = max(self.first_row - row - size, row - self.end_row)
        return max(across, down) <= 0 and min(across, down) < 0

    def is_touched(self, left: float, top: float, right: float, bottom: float) -> bool:
        return left <= self.right and self.left <= right and top <= self.bottom and self.top <= bottom


class Walker(Record):
    """An entity with a `Walk`, and what was last read of that."""

    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        self.entity = entity
        self.position: Vector = components[Position]
        self.size: AABB | None = components.get(AABB)
        self.half_x = 0.0  # from its `Position` to its center
        self.half_y = 0.0
        self.walk: Walk = components[Walk]
        self.route: RouteProgress = self.walk._route
        self.facing: Facing | None = components.get(Facing)
        self.box = box
        self.reviewed = False  # its route has been checked against the map, and the leg below is current
        self.to_x = 0.0
        self.to_y = 0.0
        self.length = 0.0
        self.drift_x = 0.0  # px/s of the ground, against which it holds its line
        self.drift_y = 0.0
        self.chases = _is_chase(self.walk)
        self.target: ChaseTarget | None = None
        self._pace = 1.0  # px along its leg for each px of walking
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
        if self.size is not None and (self.size.width != self._width or self.size.height != self._height):
            self._width, self._height = self.size.width, self.size.height
            self.reviewed = False  # its legs may no longer fit
        in_range = 0.0 < walk.speed <= LIMIT and walk.patience >= 0.0
        if in_range and walk.goal is self._goal and self._same_rules(walk):
            return False
        check_named(self.entity, walk)
        self._goal, self._size, self._max_climb = walk.goal, walk.size, walk.max_climb
        self._when_blocked, self._nearest, self._diagonal = walk.when_blocked, walk.nearest, walk.diagonal
        self._any_angle, self._avoid = walk.any_angle, walk.avoid
        self.chases, self.target = _is_chase(walk), None
        self.reviewed = False
        return True

    def _same_rules(self, walk: Walk) -> bool:
        return (
            walk.size == self._size
            and walk.max_climb == self._max_climb
            and walk.when_blocked is self._when_blocked
            and walk.nearest is self._nearest
            and walk.diagonal is self._diagonal
            and walk.any_angle is self._any_angle
            and walk.avoid is self._avoid
        )

    def read_size(self) -> None:
        """Not as part of `check`, after which a size that has no room may yet be taken back."""
        if self.size is not None:
            self.half_x, self.half_y = self.size.width / 2.0, self.size.height / 2.0

    def goal(self) -> Any:
        """Return the cell or cells that it is to go to. With its target gone, that is as before."""
        if not self.chases:
            return self.walk.goal
        return self.route.goal if self.target is None else self.target.cell

    def settles(self) -> bool:
        """Whether it goes as near as it can to a goal that is out of reach."""
        return self.chases or bool(self.walk.nearest)

    def has_caught(self) -> bool:
        """Whether it touches the entity that it chases."""
        target, x, y = self.target, self.position.x, self.position.y
        return target is not None and target.is_touched(x, y, x + 2.0 * self.half_x, y + 2.0 * self.half_y)

    def head_for(self, center: tuple[float, float]) -> None:
        self.to_x, self.to_y = center
        self.length = length(self.to_x - self.route.from_x, self.to_y - self.route.from_y)

    def aim(self, budget: float, in_step: bool) -> tuple[float, float, bool]:
        """Return where some px of walking would take its center, and whether that is the end of its leg.

        If it gets there, follow this with `arrive` at the end of the leg, and else with `walk_on`.
        """
        still = self.drift_x == 0.0 and self.drift_y == 0.0
        self._pace = 1.0 if still or self.length <= TOLERANCE else self._pace_in_drift()
        if budget * self._pace >= self.length - self.route.along - TOLERANCE:
            return self.to_x, self.to_y, True
        x, y = self._point_at(self.route.along + budget * self._pace, in_step)
        return x, y, False

    def walk_on(self, budget: float) -> None:
        self.route.along += budget * self._pace

    def arrive(self, budget: float, space: Space) -> float:
        """Count the next of its cells as visited, and return the px that are left of the budget."""
        route = self.route
        if route.next > 0:  # the first is only where it sets out from
            space.emit(TileVisited, self.entity).cell = route.cells[route.next]
        route.next += 1
        return max(budget - (self.length - route.along) / self._pace, 0.0)

    def _pace_in_drift(self) -> float:
        """It leans into the drift, so as to hold its line."""
        walk, route = self.walk, self.route
        dx, dy, scale = self.to_x - route.from_x, self.to_y - route.from_y, self.length * walk.speed
        across = (self.drift_x * dy - self.drift_y * dx) / scale
        return (self.drift_x * dx + self.drift_y * dy) / scale + math.sqrt(1.0 - across * across)

    def _point_at(self, along: float, in_step: bool) -> tuple[float, float]:
        """Return its center within a leg. A box that goes `in_step` moves both axes of a diagonal at once."""
        x, y = self.route.from_x, self.route.from_y
        dx, dy, done = self.to_x - x, self.to_y - y, along / self.length
        if not in_step or self.box is None or abs(abs(dx) - abs(dy)) > 1.0:
            return x + dx * done, y + dy * done
        gone = max(abs(dx), abs(dy)) * done - SLACK  # or a half would round on for one axis and back for one
        across = self._part_gone(gone, x - self.half_x, dx)
        return x + across, y + self._part_gone(gone, y - self.half_y, dy)

    @final
    def _part_gone(self, gone: float, edge: float, way: float) -> float:
        off = edge - rounded(edge)
        lead = self._lead(off, way) if abs(off) == 0.5 else 0.0
        return math.copysign(min(max(gone - lead, 0.0), abs(way)), way)

    def _lead(self, off: float, way: float) -> float:
        """Return by how much an edge that lies between two pixels is ahead of the one that it rests on."""
        return 0.5

    def face_step(self) -> None:
        if self.facing is not None and self.length > TOLERANCE:
            dx, dy = self.to_x - self.route.from_x, self.to_y - self.route.from_y
            # A leg at any angle counts as the nearest of the eight ways.
            least = max(abs(dx), abs(dy)) * 0.4142 if self.walk.any_angle else TOLERANCE
            self.facing.x, self.facing.y = _sign(dx, least), _sign(dy, least)


def locate_target(space: Space, entity: int) -> ChaseTarget | None:
    """Return where an entity is, or None if it is gone or has no place."""
    components = space.entities.get(entity) if entity in space.changes.entries else None
    if components is None or Position not in components:
        return None
    position: Position = components[Position]
    check_position(entity, position)
    size: AABB | None = components.get(AABB)
    if size is None:
        return ChaseTarget(space.grid, position.x, position.y, 0.0, 0.0)
    return ChaseTarget(space.grid, position.x, position.y, size.width, size.height)


def is_goal(goal: Any, cell: Any) -> bool:
    return bool(cell in goal if is_several(goal) else cell == goal)


def _is_chase(walk: Walk) -> bool:
    return type(walk.goal) is not tuple


def check_for_character(entity: i64, walk: Walk) -> None:
    if _is_chase(walk) or is_several(walk.goal) or walk.avoid or walk.any_angle:
        raise ValueError(
            f"entity {entity}: a Character's Walk goes to one (column, row), without avoid or any_angle. "
            "Those are for worlds seen from above, where a walker has a Body or nothing"
        )


def finish(space: Space, entity: i64, walk: Walk, reached: bool) -> None:
    walk.current_speed = 0.0
    space.emit(WalkFinished, entity).reached = reached
    space.spent.append((int(entity), walk))


def _sign(value: float, least: float) -> float:
    return 0.0 if abs(value) <= least else 1.0 if value > 0.0 else -1.0
