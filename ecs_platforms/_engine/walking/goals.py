"""What a walk's goal comes to, and the search for a way there."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._grid import Grid
from ...components.events import WalkFinished
from ...components.motion import AABB, Position
from ...components.walking import Walk, is_several
from ..collision.space import Space
from ..core.checks import check_position
from ..search.field import Field
from ..search.graph import LOCK, graph_of, name_of
from ..search.routes import named_route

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
