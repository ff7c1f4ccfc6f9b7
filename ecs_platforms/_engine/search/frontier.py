"""The open list of a search."""

from typing import Final, final

from mypy_extensions import i64

from .cells import DIAGONAL, Cell

CLOSED: Final[i64] = -1


@final
class Frontier:
    """A binary heap of cells: the lowest estimate first, then the furthest along, then the newest."""

    def __init__(self) -> None:
        self.heap: list[Cell] = []
        self.length: i64 = 0
        self.search: i64 = 0
        self.goal_x: i64 = 0
        self.goal_y: i64 = 0
        self.least_cost = 0.0
        self.diagonal_extra = 0.0

    def begin(self, start: Cell, goal: Cell, least_cost: float, diagonal: bool) -> None:
        """Start a search. With a `least_cost` of 0 it spreads evenly, whatever the goal."""
        self.search += 1
        self.length = 0
        self.goal_x = goal.x
        self.goal_y = goal.y
        self.least_cost = least_cost
        self.diagonal_extra = DIAGONAL - 1.0 if diagonal else 1.0
        self.offer(start, 0.0, -1, 0)

    def offer(self, cell: Cell, spent: float, parent: i64, heading: i64) -> None:
        """Note a way to a cell, unless one as cheap is known."""
        if cell.search != self.search or (spent < cell.spent and cell.slot != CLOSED):
            cell.spent = spent
            cell.parent = parent
            cell.heading = heading
            self._queue(cell)

    def _queue(self, cell: Cell) -> None:
        heap = self.heap
        if cell.search != self.search:
            cell.search = self.search
            cell.slot = self.length
            if self.length == len(heap):
                heap.append(cell)
            self.length += 1
        across, down = abs(float(cell.x - self.goal_x)), abs(float(cell.y - self.goal_y))
        left = across + down * self.diagonal_extra if across > down else down + across * self.diagonal_extra
        cell.estimate = cell.spent + left * self.least_cost
        slot = cell.slot
        while slot > 0:
            above = heap[(slot - 1) >> 1]
            if _before(above, cell):
                break
            above.slot = slot
            heap[slot] = above
            slot = (slot - 1) >> 1
        cell.slot = slot
        heap[slot] = cell

    def take(self) -> Cell:
        heap = self.heap
        first = heap[0]
        length = self.length = self.length - 1
        last = heap[length]
        slot: i64 = 0
        child: i64 = 1
        while child < length:
            below = heap[child]
            if child + 1 < length:
                other = heap[child + 1]
                if _before(other, below):
                    below = other
                    child += 1
            if not _before(below, last):
                break
            below.slot = slot
            heap[slot] = below
            slot = child
            child = 2 * slot + 1
        last.slot = slot
        heap[slot] = last
        first.slot = CLOSED
        return first


def _before(a: Cell, b: Cell) -> bool:
    return a.estimate < b.estimate or (a.estimate == b.estimate and a.spent > b.spent)
