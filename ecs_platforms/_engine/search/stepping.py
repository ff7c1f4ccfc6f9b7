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
    frontier = graph.frontier
    index = graph.index(cell)
    for heading in range(i64(8)):
        if cell.leads(heading):
            other = graph.cells[index + graph.stride(heading)]
            cost = cell.cost if inward else other.cost
            frontier.offer(other, cell.spent + (cost if heading < 4 else cost * DIAGONAL), index, heading)
