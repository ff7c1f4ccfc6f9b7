"""One walker: its goal, the search for a way there, and where it is on its step."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components._grid import Grid
from ...components.events import WalkFinished
from ...components.motion import AABB, Position, Vector
from ...components.walking import Facing, RouteProgress, Walk, is_several
from ..collision.box import POINT, Box
from ..collision.space import Space
from ..core.checks import check_named, check_position
from ..core.numbers import TOLERANCE, rounded
from ..core.roster import Record
from .graph import LOCK, graph_of, name_of
from .search import Field, named_route

KEPT_FIELDS: Final = 8


def is_goal(goal: Any, cell: Any) -> bool:
    return bool(cell in goal if is_several(goal) else cell == goal)


def is_chase(walk: Walk) -> bool:
    return type(walk.goal) is not tuple


def check_for_character(entity: i64, walk: Walk) -> None:
    if is_chase(walk) or is_several(walk.goal) or walk.avoid or walk.any_angle:
        raise ValueError(
            f"entity {entity}: a Character's Walk goes to one (column, row), without avoid or any_angle. "
            "Those are for worlds seen from above, where a walker has a Body or nothing"
        )


def finish(space: Space, entity: i64, walk: Walk, reached: bool) -> None:
    walk.current_speed = 0.0
    space.emit(WalkFinished, entity).reached = reached
    space.spent.append((int(entity), walk))


def field_to(grid: Grid, goal: Any, diagonal: bool, size: i64, max_climb: float) -> Field:
    cells = goal if is_several(goal) else (goal,)
    return Field(grid, [int(grid.index_of(cell[0], cell[1])) for cell in cells], diagonal, size, max_climb)


@final
class Router:
    """Finds routes. Those to several goals are read off a distance field, of which it keeps the latest."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._fields: Final[dict[Any, Field]] = {}

    def search(self, walk: Walk, size: i64, origin: Any, goal: Any, nearest: bool) -> tuple[Any, ...]:
        """Return the cells from `origin` on; with no way, just that one."""
        grid, diagonal = self.space.grid, bool(walk.diagonal)
        start = grid.index_of(origin[0], origin[1])
        if is_several(goal):
            field = self._field(goal, diagonal, size, walk.max_climb)
            if field.distance(start) != math.inf:
                return _descend(field, start)
            if not nearest:
                return (origin,)
            goal = min([(_gap(origin, cell), cell) for cell in goal])[1]
        cells, _ = named_route(grid, start, goal[0], goal[1], diagonal, size, walk.max_climb, nearest)
        if len(cells) == 0:
            return (origin,)
        return tuple(cells)

    def _field(self, goal: Any, diagonal: bool, size: i64, max_climb: float) -> Field:
        key: Any = (goal, diagonal, int(size), max_climb)
        field = self._fields.pop(key, None)
        if field is None or field.grid is not self.space.grid:
            field = field_to(self.space.grid, goal, diagonal, size, max_climb)
        self._fields[key] = field
        if len(self._fields) > KEPT_FIELDS:
            del self._fields[next(iter(self._fields))]
        return field


def _gap(a: Any, b: Any) -> int:
    return int((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


def _descend(field: Field, index: i64) -> tuple[Any, ...]:
    cells: list[Any] = []
    with LOCK:
        graph = graph_of(field.grid, field.diagonal, field.size, field.max_climb)
        while index >= 0:
            cells.append(name_of(field.grid, graph.cells[index]))
            index = field.next_index(index)
    return tuple(cells)


@final
class Quarry:
    """Where a chased entity was as the walkers set out in this tick."""

    def __init__(self, grid: Grid, x: float, y: float, width: float, height: float) -> None:
        self.left = x
        self.top = y
        self.right = x + width
        self.bottom = y + height
        tile_width, tile_height = float(grid.tile_width), float(grid.tile_height)
        self.cell: Any = (
            math.floor((x + width / 2.0) / tile_width),
            math.floor((y + height / 2.0) / tile_height),
        )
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


def locate_quarry(space: Space, entity: int) -> Quarry | None:
    """Return where an entity is, or None if it is gone or has no place."""
    components = space.entities.get(entity) if entity in space.changes.entries else None
    if components is None or Position not in components:
        return None
    position: Position = components[Position]
    check_position(entity, position)
    size: AABB | None = components.get(AABB)
    if size is None:
        return Quarry(space.grid, position.x, position.y, 0.0, 0.0)
    return Quarry(space.grid, position.x, position.y, size.width, size.height)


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
