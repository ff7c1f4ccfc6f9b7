"""What is under a body that is seen from above: a raft, or else the cell under its center."""

from mypy_extensions import i64

from ...components._grid import Grid
from ...components._shapes import Shape
from .box import Box, collide, intersect, overlaps


def raft_under(body: Box) -> Box | None:
    """Return the raft under a body's center; of several, the one under most of it."""
    best: Box | None = None
    most: i64 = 0
    x, y = 2 * body.x + body.width, 2 * body.y + body.height  # doubled, to stay whole
    for other in body.near:
        if other.one_way and intersect(body, other) and collide(other, body):
            right, bottom = other.x + other.width, other.y + other.height
            if 2 * other.x <= x <= 2 * right and 2 * other.y <= y <= 2 * bottom:
                across = min(body.x + body.width, right) - max(body.x, other.x)
                area = across * (min(body.y + body.height, bottom) - max(body.y, other.y))
                if area > most or (area == most and other is body.parent):
                    best, most = other, area
    return best


def floor_belt(grid: Grid, body: Box) -> tuple[float, float]:
    a, b, c, d = _cells_at_center(grid, body)
    return (
        _mean(a.conveyor, b.conveyor, c.conveyor, d.conveyor),
        _mean(a.conveyor_y, b.conveyor_y, c.conveyor_y, d.conveyor_y),
    )


def floor_friction(grid: Grid, body: Box) -> float:
    parent = body.parent
    if parent is not None:
        return parent.kinematic.friction
    if not grid.has_materials:
        return 1.0
    a, b, c, d = _cells_at_center(grid, body)
    return _mean(a.material.friction, b.material.friction, c.material.friction, d.material.friction)


def is_off_map(grid: Grid, box: Box) -> bool:
    return grid.rows > 0 and not overlaps(
        box, grid.left, grid.top, grid.left + grid.width, grid.top + grid.height
    )


def _cells_at_center(grid: Grid, body: Box) -> tuple[Shape, Shape, Shape, Shape]:
    """Return the cells round a body's center, clockwise. They differ only if it is exactly on a seam."""
    x, y = 2 * body.x + body.width, 2 * body.y + body.height
    left, right = (x - 1) // (2 * grid.tile_width), x // (2 * grid.tile_width)
    top, bottom = (y - 1) // (2 * grid.tile_height), y // (2 * grid.tile_height)
    return _at(grid, left, top), _at(grid, right, top), _at(grid, right, bottom), _at(grid, left, bottom)


def _at(grid: Grid, column: i64, row: i64) -> Shape:
    index = grid.index_of(column, row)
    return grid.empty if index < 0 else grid.cells[index]


def _mean(a: float, b: float, c: float, d: float) -> float:
    return ((a + c) + (b + d)) / 4.0  # opposite corners first, so that a turned map rounds alike
