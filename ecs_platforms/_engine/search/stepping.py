"""Searches that go cell by cell, and so suit any costs: A* and Dijkstra's."""

from mypy_extensions import i64

from .cells import DIAGONAL, Cell
from .graph import Graph


def step_search(graph: Graph, start: Cell, goal: Cell) -> bool:
    frontier = graph.frontier
    frontier.begin(start, goal, graph.least_cost, graph.diagonal)
    while frontier.length > 0:
        cell = frontier.take()
        if cell is goal:
            return True
        _offer_neighbors(graph, cell, False)
    return False


def flood(graph: Graph, sources: list[Cell], budget: float, inward: bool) -> list[Cell]:
    """Return the cells within `budget` of a source, cheapest first. `inward` prices the way to it."""
    frontier = graph.frontier
    frontier.begin(sources[0], sources[0], 0.0, graph.diagonal)
    for source in sources:
        frontier.offer(source, 0.0, -1, 0)
    reached: list[Cell] = []
    while frontier.length > 0:
        cell = frontier.take()
        if cell.spent > budget:
            break
        reached.append(cell)
        _offer_neighbors(graph, cell, inward)
    return reached


def _offer_neighbors(graph: Graph, cell: Cell, inward: bool) -> None:
    """The headings are written out, which spares the search a loop and the working out of each stride."""
    index, row, steps = graph.index(cell), graph.columns, cell.steps
    if steps & 1:
        _offer(graph, cell, index, 1, 0, 1.0, inward)
    if steps & 2:
        _offer(graph, cell, index, row, 1, 1.0, inward)
    if steps & 4:
        _offer(graph, cell, index, -1, 2, 1.0, inward)
    if steps & 8:
        _offer(graph, cell, index, -row, 3, 1.0, inward)
    if steps & 16:
        _offer(graph, cell, index, row + 1, 4, DIAGONAL, inward)
    if steps & 32:
        _offer(graph, cell, index, row - 1, 5, DIAGONAL, inward)
    if steps & 64:
        _offer(graph, cell, index, -row - 1, 6, DIAGONAL, inward)
    if steps & 128:
        _offer(graph, cell, index, 1 - row, 7, DIAGONAL, inward)


def _offer(
    graph: Graph, cell: Cell, index: i64, stride: i64, heading: i64, length: float, inward: bool
) -> None:
    other = graph.cells[index + stride]
    graph.frontier.offer(other, cell.spent + (cell.cost if inward else other.cost) * length, index, heading)
