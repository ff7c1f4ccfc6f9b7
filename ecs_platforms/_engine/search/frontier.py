"""The open list of a search."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from .cells import DIAGONAL, Cell

CLOSED: Final[i64] = -1


@final
class Frontier:
    """A binary heap of cells: the lowest estimate first, then the furthest along, then the newest.

    The heap is made of unboxed arrays, so that sifting touches no cell.
    """

    def __init__(self, cells: list[Cell], columns: i64) -> None:
        self.cells: Final = cells
        self.columns: Final = columns
        self.slots: Final = vec[i64]([CLOSED] * len(cells))  # in the heap, by cell
        self.indices = vec[i64]()  # of the cells, by slot
        self.keys = vec[float]()  # each slot's estimate, and what it has spent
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
        if cell.search != self.search or spent < cell.spent:
            self._queue(cell, spent, parent, heading)

    def _queue(self, cell: Cell, spent: float, parent: i64, heading: i64) -> None:
        index, slots = cell.y * self.columns + cell.x, self.slots
        if cell.search != self.search:
            cell.search = self.search
            slot = self.length
            self.length += 1
            if slot == len(self.indices):
                self.indices = append(self.indices, index)
                self.keys = append(append(self.keys, 0.0), 0.0)
        else:
            slot = slots[index]
            if slot == CLOSED:
                return
        cell.spent, cell.parent, cell.heading = spent, parent, heading
        estimate = spent
        if self.least_cost != 0.0:
            across, down = abs(float(cell.x - self.goal_x)), abs(float(cell.y - self.goal_y))
            estimate += (max(across, down) + min(across, down) * self.diagonal_extra) * self.least_cost
        indices, keys = self.indices, self.keys
        while slot > 0:
            above = (slot - 1) >> 1
            its_estimate, its_spent = keys[2 * above], keys[2 * above + 1]
            if _before(its_estimate, its_spent, estimate, spent):
                break
            other = indices[slot] = indices[above]
            keys[2 * slot], keys[2 * slot + 1], slots[other] = its_estimate, its_spent, slot
            slot = above
        indices[slot], keys[2 * slot], keys[2 * slot + 1], slots[index] = index, estimate, spent, slot

    def take(self) -> Cell:
        indices, keys, slots = self.indices, self.keys, self.slots
        first = indices[0]
        length = self.length = self.length - 1
        last, estimate, spent = indices[length], keys[2 * length], keys[2 * length + 1]
        slot: i64 = 0
        child: i64 = 1
        while child < length:
            if child + 1 < length:
                left, right = keys[2 * child], keys[2 * child + 2]
                if left == right:
                    child += i64(keys[2 * child + 3] > keys[2 * child + 1])
                else:
                    child += i64(right < left)  # as a sum, since no processor could predict the branch
            its_estimate, its_spent = keys[2 * child], keys[2 * child + 1]
            if not _before(its_estimate, its_spent, estimate, spent):
                break
            other = indices[slot] = indices[child]
            keys[2 * slot], keys[2 * slot + 1], slots[other] = its_estimate, its_spent, slot
            slot = child
            child = 2 * slot + 1
        indices[slot], keys[2 * slot], keys[2 * slot + 1], slots[last] = last, estimate, spent, slot
        slots[first] = CLOSED
        return self.cells[first]


def _before(estimate: float, spent: float, other_estimate: float, other_spent: float) -> bool:
    return estimate < other_estimate or (estimate == other_estimate and spent > other_spent)
