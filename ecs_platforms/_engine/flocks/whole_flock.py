"""A flock as columns of numbers, for a rule that steers all of its boids in one call."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components._numbers import length
from ..core.neighbor_grid import PairList, nearest_copy
from .table import Agent, NeighborTable, Slot


@final
class FlockColumns:
    """Reads the table of one tick, once its sums are done. Each row is a boid, in id order."""

    def __init__(self, agents: list[Agent], table: NeighborTable, now: i64) -> None:
        self.agents: Final = agents
        self.table: Final = table
        self.count: Final[i64] = len(agents)
        self.now: Final = now

    def ask(self, rule: Any) -> vec[float]:
        """Return the x and y that a rule asks of each boid in turn."""
        return vec[float](rule._steer_columns(self))

    def ids(self) -> vec[i64]:
        return vec[i64]([agent.entity for agent in self.agents])

    def vectors(self, velocities: bool) -> vec[float]:
        numbers = vec[float]([0.0] * (2 * self.count))
        at: i64 = 0
        for agent in self.agents:
            numbers[at] = agent.velocity.x if velocities else agent.x
            numbers[at + 1] = agent.velocity.y if velocities else agent.y
            at += 2
        return numbers

    def sums(self) -> vec[float]:
        """Return five numbers a boid: its count of neighbors, and their mean offset and mean heading."""
        numbers, slots = vec[float]([0.0] * (5 * self.count)), self.table.slots
        for index in range(self.count):
            slot = slots[index]
            if slot.steers and slot.count > 0.0:
                at = 5 * slot.agent
                numbers[at] = slot.count
                numbers[at + 1] = slot.offset_x / slot.count
                numbers[at + 2] = slot.offset_y / slot.count
                numbers[at + 3] = slot.along_x / slot.count
                numbers[at + 4] = slot.along_y / slot.count
        return numbers

    def pairs(self) -> PairList:
        """Pair each boid that steers with those that it notices."""
        table, expected = self.table, 0.0
        for index in range(self.count):
            expected += table.slots[index].count
        pairs = PairList(i64(expected) + 256)
        for index in range(self.count):
            slot = table.slots[index]
            if not slot.steers:
                continue
            if table.cells[slot.cell].interior:  # cells side by side are one run of slots
                first = slot.cell - table.columns - 1
                for _ in range(i64(3)):
                    _add(pairs, table, slot, table.cells[first].start, table.cells[first + 2].end, False)
                    first += table.columns
                continue
            left, top = slot.cell % table.columns - 1, slot.cell // table.columns - 1
            for row in range(top, top + min(table.rows, 3)):
                for column in range(left, left + min(table.columns, 3)):
                    cell = table.cell_at(column, row)
                    _add(pairs, table, slot, cell.start, cell.end, True)
        return pairs


def _add(pairs: PairList, table: NeighborTable, slot: Slot, start: i64, end: i64, wraps: bool) -> None:
    pairs.reserve(end - start)
    first, second, offsets, count = pairs.first, pairs.second, pairs.offsets, pairs.count
    slots, reach, x, y, row = table.slots, table.reach, slot.x, slot.y, slot.agent
    narrow = table.view > -1.0 and (slot.heading_x != 0.0 or slot.heading_y != 0.0)
    for index in range(start, end):
        other = slots[index]
        dx, dy = other.x - x, other.y - y
        if wraps:
            dx, dy = nearest_copy(dx, table.wrap_x), nearest_copy(dy, table.wrap_y)
        if narrow and dx * slot.heading_x + dy * slot.heading_y < table.view * length(dx, dy):
            continue
        # Each is written, and kept only if it is near: a branch here would be mispredicted.
        first[count] = row
        second[count] = other.agent
        offsets[2 * count] = dx
        offsets[2 * count + 1] = dy
        count += i64(dx * dx + dy * dy < reach) & i64(other.agent != row)
    pairs.count = count
