"""The cells that searches visit, the eight headings between them, and a search's open list.

Headings 0 to 3 are east, south, west and north. Heading 4 + k lies between k and the next one.
"""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

# Cut to 40 binary places so that sums are exact. Equal routes then tie, where rounding would zigzag.
DIAGONAL: Final[float] = math.floor(math.sqrt(2.0) * (1 << 40)) / (1 << 40)

_EASTWARD: Final[i64] = 0b10010001
_SOUTHWARD: Final[i64] = 0b00110010
_WESTWARD: Final[i64] = 0b01100100
_NORTHWARD: Final[i64] = 0b11001000

_CLOSED: Final[i64] = -1  # a cell's slot once it has left the heap


def step_x(heading: i64) -> i64:
    return (_EASTWARD >> heading & 1) - (_WESTWARD >> heading & 1)


def step_y(heading: i64) -> i64:
    return (_SOUTHWARD >> heading & 1) - (_NORTHWARD >> heading & 1)


def heading_of(dx: i64, dy: i64) -> i64:
    """Return the heading that goes by the signs of an offset, which is not (0, 0)."""
    if dy == 0:
        return i64(0) if dx > 0 else i64(2)
    if dx == 0:
        return i64(1) if dy > 0 else i64(3)
    if dy > 0:
        return i64(4) if dx > 0 else i64(5)
    return i64(7) if dx > 0 else i64(6)


def opposite(heading: i64) -> i64:
    return heading ^ 2


def sign(value: i64) -> i64:
    return i64(value > 0) - i64(value < 0)


@final
@mypyc_attr(acyclic=True)
class ConnectedRegion:
    """Cells that no step leads out of. They need not all reach each other."""

    def __init__(self, serial: i64) -> None:
        self.serial = serial
        self.merged_into: ConnectedRegion | None = None


@final
@mypyc_attr(acyclic=True)  # keeps a map's worth of these out of the garbage collector's rounds
class Cell:
    """A place where the agent fits, counted from the map's top-left."""

    def __init__(self, x: i64, y: i64, cost: float, region: ConnectedRegion) -> None:
        # Notes of the search numbered `search`, so that nothing is reset between searches.
        self.search: i64 = 0
        self.spent = 0.0
        self.parent: i64 = -1
        self.heading: i64 = 0  # of the step that arrives here

        self.cost = cost
        self.steps: i64 = 0  # a bit for each heading that may be taken
        self.x = x
        self.y = y
        # Cells to the next jump point or, negated, to the last cell before a wall.
        self.east: i64 = 0
        self.south: i64 = 0
        self.west: i64 = 0
        self.north: i64 = 0
        self.by_ledge = False  # whether the limit on climbing forbids one of its steps
        self.last_region = region
        self.name: object = None  # the (column, row) that users get, kept from its first use

    def leads(self, heading: i64) -> bool:
        return self.steps >> heading & 1 != 0

    def entry_cost(self, heading: i64) -> float:
        return self.cost if heading < 4 else self.cost * DIAGONAL

    def jump(self, heading: i64) -> i64:
        if heading < 2:
            return self.east if heading == 0 else self.south
        return self.west if heading == 2 else self.north

    def set_jump(self, heading: i64, length: i64) -> None:
        if heading == 0:
            self.east = length
        elif heading == 1:
            self.south = length
        elif heading == 2:
            self.west = length
        else:
            self.north = length

    def region(self) -> ConnectedRegion:
        region = self.last_region
        while region.merged_into is not None:
            region = region.merged_into
        self.last_region = region
        return region


@final
class Frontier:
    """A binary heap of cells: the lowest estimate first, then the furthest along, then the newest.

    The heap is made of unboxed arrays, so that sifting touches no cell.
    """

    def __init__(self, cells: list[Cell], columns: i64) -> None:
        self.cells: Final = cells
        self.columns: Final = columns
        self.slots: Final = vec[i64]([_CLOSED] * len(cells))  # in the heap, by cell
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
            if slot == _CLOSED:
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
        slots[first] = _CLOSED
        return self.cells[first]


def _before(estimate: float, spent: float, other_estimate: float, other_spent: float) -> bool:
    return estimate < other_estimate or (estimate == other_estimate and spent > other_spent)
