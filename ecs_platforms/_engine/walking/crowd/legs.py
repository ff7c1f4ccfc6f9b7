"""Any angle in a crowd: a route is laid along straight lines, and walked several cells at a time."""

import math
from typing import Any, Final

from mypy_extensions import i64

from ...search.cells import Cell, heading_of
from ...search.graph import Graph, name_of
from ..legs import straightened
from .floor import Floor
from .members import Member

LONGEST_LEG: Final = 5  # cells; others must wait for all of a leg that they cross


def along_lines(floor: Floor, member: Member, cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a route with the same corners as its legs would have, whose steps keep close to those legs."""
    grid, graph = floor.grid, member.graph
    laid = [cells[0]]
    place = 0
    for corner in straightened(grid, member, float(member.span), cells)[1:]:
        end = cells.index(corner, place + 1)
        start = graph.cells[grid.index_of(cells[place][0], cells[place][1])]
        line = _line(graph, start, graph.cells[grid.index_of(corner[0], corner[1])])
        laid.extend([name_of(grid, cell) for cell in line] if len(line) > 0 else cells[place + 1 : end + 1])
        place = end
    return tuple(laid)


def _line(graph: Graph, start: Cell, end: Cell) -> list[Cell]:
    """Return the cells after `start` that are nearest to the line; none if a step between them is closed."""
    across, down = end.x - start.x, end.y - start.y
    line: list[Cell] = []
    cell = start
    while cell is not end:
        dx, dy = _sign(end.x - cell.x), _sign(end.y - cell.y)
        off = (cell.x - start.x) * down - (cell.y - start.y) * across
        by_x, by_y, by_both = off + dx * down, off - dy * across, off + dx * down - dy * across
        if (
            dx != 0
            and dy != 0
            and not (graph.diagonal and abs(float(by_both)) <= min(abs(float(by_x)), abs(float(by_y))))
        ):
            dx, dy = (dx, i64(0)) if abs(float(by_x)) <= abs(float(by_y)) else (i64(0), dy)
        heading = heading_of(dx, dy)
        if not cell.leads(heading):
            return []
        cell = graph.cells[graph.index(cell) + graph.stride(heading)]
        line.append(cell)
    return line


def _sign(value: i64) -> i64:
    return i64(value > 0) - i64(value < 0)


def leg_end(floor: Floor, member: Member) -> int:
    """Return the place of the furthest of its cells that a standing member can go straight to."""
    route, here = member.route, member.graph.cells[member.node]
    place = route.next
    while place + 1 < min(len(route.cells), route.next + LONGEST_LEG):
        cell = route.cells[place + 1]
        there = member.graph.cells[floor.grid.index_of(cell[0], cell[1])]
        if there is here or not _is_empty(floor, member, here, there):
            break
        place += 1
    return place


def _is_empty(floor: Floor, member: Member, here: Cell, there: Cell) -> bool:
    """Whether the rectangle between two nodes is all of one ground, with nothing and nobody else on it."""
    cells, level = floor.grid.cells, member.walk.max_climb != math.inf
    ground = cells[member.node]
    for row in range(min(here.y, there.y), max(here.y, there.y) + member.span):
        for column in range(min(here.x, there.x), max(here.x, there.x) + member.span):
            shape, spot = cells[row * floor.columns + column], floor.spots[row * floor.columns + column]
            if (
                not shape.walkable
                or shape.cost != ground.cost
                or len(spot.things) > 0
                or spot.wanted == floor.run
            ):
                return False
            if level and (shape.height != ground.height or shape.ramp_x != 0.0 or shape.ramp_y != 0.0):
                return False
            if len(spot.users) > int(spot.holder is member):
                return False
    return True
