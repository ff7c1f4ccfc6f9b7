"""Jump point search, for eight directions over even ground.

After Harabor and Grastien, "Improving Jump Point Search" (2014): straight jumps are looked up, and the
turning points of diagonal runs are never queued. Diagonal jumps are not stored, so an edit spoils only
the rows and columns beside it.
"""

from mypy_extensions import i64

from .cells import DIAGONAL, Cell, step_x, step_y
from .graph import Graph


def can_jump(graph: Graph) -> bool:
    return graph.diagonal and graph.ledges == 0 and len(graph.cost_counts) == 1


def jump_search(graph: Graph, start: Cell, goal: Cell) -> bool:
    """Search until the goal is found. From its parent, each cell lies diagonally and then straight on."""
    _measure_stale_lines(graph)
    frontier = graph.frontier
    frontier.begin(start, goal, 1.0, True)
    while frontier.length > 0:
        cell = frontier.take()
        if cell is goal:
            return True
        index = graph.index(cell)
        if cell is start:
            for heading in range(i64(4)):
                _run_straight(graph, cell, heading, 0.0, index)
                _run_diagonally(graph, cell, heading + 4, index)
            continue
        ahead = cell.heading
        right, left = (ahead + 1) & 3, (ahead + 3) & 3
        opened = cell.steps & ~graph.cells[index - graph.stride(ahead)].steps
        _run_straight(graph, cell, ahead, cell.spent, index)
        if opened >> right & 1:
            _run_straight(graph, cell, right, cell.spent, index)
            _run_diagonally(graph, cell, ahead + 4, index)
        if opened >> left & 1:
            _run_straight(graph, cell, left, cell.spent, index)
            _run_diagonally(graph, cell, left + 4, index)
    return False


def _run_straight(graph: Graph, cell: Cell, heading: i64, spent: float, parent: i64) -> None:
    frontier = graph.frontier
    length = cell.jump(heading)
    across, down = frontier.goal_x - cell.x, frontier.goal_y - cell.y
    if (across if heading & 1 else down) == 0:
        to_goal = across + down if heading < 2 else -across - down
        if to_goal > 0 and (to_goal <= length or to_goal <= -length):
            length = to_goal
    if length > 0:
        reached = graph.cells[graph.index(cell) + length * graph.stride(heading)]
        frontier.offer(reached, spent + float(length), parent, heading)


def _run_diagonally(graph: Graph, cell: Cell, heading: i64, parent: i64) -> None:
    frontier = graph.frontier
    index, stride, spent = parent, graph.stride(heading), cell.spent
    while cell.leads(heading):
        index += stride
        spent += DIAGONAL
        cell = graph.cells[index]
        if cell.x == frontier.goal_x and cell.y == frontier.goal_y:
            frontier.offer(cell, spent, parent, heading)
            return
        _run_straight(graph, cell, heading & 3, spent, parent)
        _run_straight(graph, cell, (heading + 1) & 3, spent, parent)


def _measure_stale_lines(graph: Graph) -> None:
    if len(graph.stale_rows) + len(graph.stale_columns) == 0:
        return
    for row in graph.stale_rows:
        _measure(graph, (row + 1) * graph.columns - 1, 0)
        _measure(graph, row * graph.columns, 2)
    for column in graph.stale_columns:
        _measure(graph, (graph.rows - 1) * graph.columns + column, 1)
        _measure(graph, column, 3)
    graph.stale_rows.clear()
    graph.stale_columns.clear()


def _measure(graph: Graph, index: i64, heading: i64) -> None:
    """Set a line's jumps along `heading`, working back from its far end."""
    sides = i64(0b1010) if step_x(heading) != 0 else i64(0b0101)
    stride = graph.stride(heading)
    length: i64 = 0
    steps_ahead: i64 = 0
    for _ in range(graph.rows if step_y(heading) != 0 else graph.columns):
        cell = graph.cells[index]
        if not cell.leads(heading):
            length = 0
        elif steps_ahead & ~cell.steps & sides:  # a wall beside the line ends there
            length = 1
        elif length > 0:
            length += 1
        else:
            length -= 1
        cell.set_jump(heading, length)
        steps_ahead = cell.steps
        index -= stride
