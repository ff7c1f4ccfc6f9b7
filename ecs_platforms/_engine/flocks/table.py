"""One flock's boids, counting-sorted into the cells of a neighbor grid, and what each sees of the others."""

import math
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from ...components._numbers import length
from ...components.flocks import Boid
from ...components.motion import AABB, Position, Vector, Velocity
from ..collision.box import POINT, Box
from ..core.neighbor_grid import GRAIN, NeighborGrid, floor, shortest, wrapped
from ..core.roster import Record

_PREFETCH: Final[i64] = 32
_CACHED_AGENTS: Final[i64] = 2000  # fewer stay in the cache by themselves


@final
class Agent(Record):
    """An entity with a `Boid`."""

    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        self.entity = entity
        self.box: Final = box
        self.position: Final[Vector] = components[Position]
        self.velocity: Final[Vector] = components[Velocity]
        self.boid: Final[Boid] = components[Boid]
        self.size: Final[AABB] = components.get(AABB, POINT)
        self.read_flock: Any = None
        self.x = 0.0  # its center as the tick began
        self.y = 0.0
        self.new_vx = 0.0
        self.new_vy = 0.0
        self.cell: i64 = 0  # in its flock's table
        self.slot: i64 = 0

    def locate(self) -> None:
        self.x, self.y = self.position.x, self.position.y
        if self.size is not POINT:
            self.x += self.size.width / 2.0
            self.y += self.size.height / 2.0

    def pixels(self) -> tuple[i64, i64, i64, i64]:
        """Return the left, top, right and bottom of the pixels that it is on."""
        x, y = self.position.x, self.position.y
        left, top = floor(x), floor(y)
        if self.size is POINT:
            return left, top, left + 1, top + 1
        return left, top, -floor(-x - self.size.width), -floor(-y - self.size.height)


@final
@mypyc_attr(acyclic=True)
class Slot:
    """A boid as the tick began, and what it sees."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.heading_x = 0.0
        self.heading_y = 0.0
        self.agent: i64 = 0  # its place in the flock's list
        self.cell: i64 = 0
        self.steers = False
        # Sums over its neighbors.
        self.offset_x = 0.0
        self.offset_y = 0.0
        self.along_x = 0.0  # of their headings
        self.along_y = 0.0
        self.push_x = 0.0
        self.push_y = 0.0
        self.count = 0.0

    def take(self, agent: Agent) -> None:
        vx, vy = agent.velocity.x, agent.velocity.y
        speed = max(length(vx, vy), 1e-300)
        self.x = agent.x + GRAIN - GRAIN
        self.y = agent.y + GRAIN - GRAIN
        self.heading_x = vx / speed + GRAIN - GRAIN
        self.heading_y = vy / speed + GRAIN - GRAIN
        self.cell = agent.cell
        self.count = self.offset_x = self.offset_y = 0.0
        self.along_x = self.along_y = self.push_x = self.push_y = 0.0


@final
@mypyc_attr(acyclic=True)
class Bucket:
    """The run of slots of one cell."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.start: i64 = 0
        self.end: i64 = 0
        self.rank: i64 = 0  # of the next boid, while a crowd is thinned
        self.interior = False  # not on the table's edge


@final
class NeighborTable(NeighborGrid):
    def __init__(self) -> None:
        super().__init__()
        self.slots: tuple[Slot, ...] = ()  # compiled, a tuple's items are read without a call
        self.places = vec[float]()  # each slot's x and y again, close together for the test of distance
        self.close = vec[i64]()  # the slots that have passed it, for one boid
        self.cells: Final[list[Bucket]] = []
        self.radius = 1.0
        self.reach = 1.0  # its square
        self.closeness = 4.0  # one over the square of the distance within which boids push
        self.view = -1.0  # the cosine of half the field of view
        self.partitions: i64 = 1
        self.noticed: i64 = 0  # the slots after these are of boids that a crowd hides
        self._prefetched = 0.0

    def fill(self, agents: list[Agent], crowd: i64, tick: i64) -> None:
        self.reach = self.radius * self.radius
        self.closeness = 4.0 / self.reach
        self._lay_out(agents)
        self._count(agents)
        self._assign_slots(crowd)
        crowded: list[Agent] = []
        for agent in agents:
            cell = self.cells[agent.cell]
            if cell.count > crowd:
                crowded.append(agent)
            else:
                agent.slot = cell.end
                cell.end += 1
        if len(crowded) > 0:
            self._thin(crowded, crowd, tick)
        for index, agent in enumerate(agents):
            self.prefetch(agents, index)
            slot = self.slots[agent.slot]
            slot.take(agent)
            slot.agent = index
            slot.steers = self.partitions == 1 or (agent.entity + tick) % self.partitions == 0

    def cell_at(self, column: i64, row: i64) -> Bucket:
        return self.cells[row % self.rows * self.columns + column % self.columns]

    def offset_to(self, other: Slot, x: float, y: float) -> tuple[float, float]:
        return shortest(other.x - x, self.wrap_x), shortest(other.y - y, self.wrap_y)

    def in_view(self, slot: Slot, dx: float, dy: float) -> bool:
        all_round = self.view <= -1.0 or (slot.heading_x == 0.0 and slot.heading_y == 0.0)
        return all_round or dx * slot.heading_x + dy * slot.heading_y >= self.view * length(dx, dy)

    def prefetch(self, agents: list[Agent], index: i64) -> None:
        """Slots are in the order of places, so each is a cache miss. This loop waits for many at once."""
        if index & (_PREFETCH - 1) == 0 and len(agents) > _CACHED_AGENTS:
            total = 0.0
            for ahead in range(index, min(index + _PREFETCH, i64(len(agents)))):
                slot = self.slots[agents[ahead].slot]
                total += slot.offset_x + slot.count
            self._prefetched = total

    def _lay_out(self, agents: list[Agent]) -> None:
        width, height = (0.0, 0.0) if self.wrap_x > 0.0 else _extent(agents)
        self.lay_out(max(self.radius, 1e-3), len(agents), width, height)
        while len(self.cells) < self.columns * self.rows:
            self.cells.append(Bucket())
        if len(self.slots) < len(agents):
            self.slots += tuple([Slot() for _ in range(len(agents) - len(self.slots))])
            self.places, self.close = vec[float]([0.0] * (2 * len(agents))), vec[i64]([0] * (len(agents) + 1))

    def _count(self, agents: list[Agent]) -> None:
        """Locate the boids, and count each in its cell."""
        for index in range(self.columns * self.rows):
            self.cells[index].count = 0
        for agent in agents:
            agent.locate()
            if self.wrap_x > 0.0 and not (0.0 <= agent.x < self.wrap_x and 0.0 <= agent.y < self.wrap_y):
                agent.x, agent.y = wrapped(agent.x, self.wrap_x), wrapped(agent.y, self.wrap_y)
            agent.cell = self.cell_of(agent.x, agent.y)
        for agent in agents:  # a loop of its own, so that its cache misses overlap
            self.cells[agent.cell].count += 1

    def _assign_slots(self, crowd: i64) -> None:
        """Give each cell its run of slots, empty as yet."""
        self.noticed = 0
        for row in range(self.rows):
            for column in range(self.columns):
                cell = self.cells[row * self.columns + column]
                cell.interior = 0 < column < self.columns - 1 and 0 < row < self.rows - 1
                cell.rank = 0
                cell.start = cell.end = self.noticed
                self.noticed += min(cell.count, crowd)

    def _thin(self, crowded: list[Agent], crowd: i64, tick: i64) -> None:
        """Choose who is noticed in each crowded cell: an even sample, and another in the next tick."""
        _sort_by_state(crowded)
        hidden = self.noticed
        for agent in crowded:
            cell = self.cells[agent.cell]
            if (cell.rank + tick) % cell.count * crowd % cell.count < crowd:
                agent.slot = cell.end
                cell.end += 1
            else:
                agent.slot = hidden
                hidden += 1
            cell.rank += 1

    def around(self, x: float, y: float, radius: float) -> list[Slot]:
        """Return the noticed boids within any radius of a point."""
        found: list[Slot] = []
        first_column = floor((x - radius) / self.cell_width)
        first_row = floor((y - radius) / self.cell_height)
        columns = min(floor((x + radius) / self.cell_width) - first_column + 1, self.columns)
        rows = min(floor((y + radius) / self.cell_height) - first_row + 1, self.rows)
        for row in range(first_row, first_row + rows):
            for column in range(first_column, first_column + columns):
                cell = self.cell_at(column, row)
                for index in range(cell.start, cell.end):
                    other = self.slots[index]
                    dx, dy = self.offset_to(other, x, y)
                    if dx * dx + dy * dy < radius * radius:
                        found.append(other)
        return found

    def neighbors_of(self, slot: Slot) -> list[Slot]:
        found: list[Slot] = []
        for other in self.around(slot.x, slot.y, self.radius):
            dx, dy = self.offset_to(other, slot.x, slot.y)
            if other is not slot and self.in_view(slot, dx, dy):
                found.append(other)
        return found


def _extent(agents: list[Agent]) -> tuple[float, float]:
    left = top = 1e300
    right = bottom = -1e300
    for agent in agents:
        agent.locate()
        left, right = min(left, agent.x), max(right, agent.x)
        top, bottom = min(top, agent.y), max(bottom, agent.y)
    return right - left, bottom - top


def _sort_by_state(agents: list[Agent]) -> None:
    agents.sort(key=lambda agent: agent.x)  # as a rule enough, and tuples would wake the garbage collector
    previous = -math.inf
    for agent in agents:
        if agent.x == previous:
            agents.sort(key=lambda one: (one.x, one.y, one.velocity.x, one.velocity.y))
            return
        previous = agent.x


def sum_neighbors(table: NeighborTable, count: i64) -> None:
    """Fill in the sums of those among the first `count` slots that steer."""
    # Where all look all round, two boids see each other or neither does, so each pair is visited once.
    mutual = table.partitions == 1 and table.view <= -1.0 and table.columns >= 3 and table.rows >= 3
    paired = table.noticed if mutual else i64(0)
    places = table.places
    for index in range(table.noticed):
        slot = table.slots[index]
        places[2 * index], places[2 * index + 1] = slot.x, slot.y
    for index in range(paired):
        _look_onward(table, table.slots[index], index)
    for index in range(paired, count):
        slot = table.slots[index]
        if slot.steers:
            _look_around(table, slot)
            if index < table.noticed:  # it has counted itself, at no distance
                slot.count -= 1.0
                slot.along_x -= slot.heading_x
                slot.along_y -= slot.heading_y


def _look_onward(table: NeighborTable, slot: Slot, index: i64) -> None:
    """Pair a slot with those after it in its cell, those in the next cell, and those in the three below."""
    here = slot.cell
    if table.cells[here].interior:  # cells side by side are one run of slots
        below = here + table.columns
        found = _sift(table, slot, index + 1, table.cells[here + 1].end, 0, False)
        found = _sift(table, slot, table.cells[below - 1].start, table.cells[below + 1].end, found, False)
        _add(table, slot, found, wraps=False, mutual=True)
        return
    column, row, wraps = here % table.columns, here // table.columns, table.wrap_x > 0.0
    found = _sift(table, slot, index + 1, table.cells[here].end, 0, wraps)
    cell = table.cell_at(column + 1, row)
    found = _sift(table, slot, cell.start, cell.end, found, wraps)
    for beside in range(column - 1, column + 2):
        cell = table.cell_at(beside, row + 1)
        found = _sift(table, slot, cell.start, cell.end, found, wraps)
    _add(table, slot, found, wraps, mutual=True)


def _look_around(table: NeighborTable, slot: Slot) -> None:
    found: i64 = 0
    if table.cells[slot.cell].interior:
        first = slot.cell - table.columns - 1
        for _ in range(i64(3)):
            found = _sift(table, slot, table.cells[first].start, table.cells[first + 2].end, found, False)
            first += table.columns
        _add(table, slot, found, wraps=False, mutual=False)
        return
    left, top, wraps = slot.cell % table.columns - 1, slot.cell // table.columns - 1, table.wrap_x > 0.0
    for row in range(top, top + min(table.rows, 3)):
        for column in range(left, left + min(table.columns, 3)):
            cell = table.cell_at(column, row)
            found = _sift(table, slot, cell.start, cell.end, found, wraps)
    _add(table, slot, found, wraps, mutual=False)


def _sift(table: NeighborTable, slot: Slot, start: i64, end: i64, found: i64, wraps: bool) -> i64:
    """List in `table.close`, after the `found` there, those of a run that are in reach. Return the count."""
    places, close, reach, x, y = table.places, table.close, table.reach, slot.x, slot.y
    for index in range(start, end):
        dx, dy = places[2 * index] - x, places[2 * index + 1] - y
        if wraps:
            dx, dy = _round_torus(table, dx, dy)
        # Each is written, and kept only if it is near: a third are, and a branch would be mispredicted.
        close[found] = index
        found += i64(dx * dx + dy * dy < reach)
    return found


def _round_torus(table: NeighborTable, dx: float, dy: float) -> tuple[float, float]:
    return shortest(dx, table.wrap_x) + GRAIN - GRAIN, shortest(dy, table.wrap_y) + GRAIN - GRAIN


def _add(table: NeighborTable, slot: Slot, found: i64, wraps: bool, mutual: bool) -> None:
    """Add the slots that were found to one slot's sums and, if `mutual`, that slot to each of theirs."""
    slots, close, closeness, narrow = table.slots, table.close, table.closeness, table.view > -1.0
    x, y, heading_x, heading_y = slot.x, slot.y, slot.heading_x, slot.heading_y
    offset_x = offset_y = along_x = along_y = count = 0.0  # as locals, they stay in registers
    for index in range(found):
        other = slots[close[index]]
        dx, dy = other.x - x, other.y - y
        if wraps:
            dx, dy = _round_torus(table, dx, dy)
        if narrow and not table.in_view(slot, dx, dy):
            continue
        offset_x += dx
        offset_y += dy
        along_x += other.heading_x
        along_y += other.heading_y
        count += 1.0
        ratio = (dx * dx + dy * dy) * closeness
        push = (1.0 - ratio + abs(1.0 - ratio)) * 0.5 / (ratio + 0.01)  # 0 from 1 on, with no branch
        push_x, push_y = dx * push + GRAIN - GRAIN, dy * push + GRAIN - GRAIN
        slot.push_x -= push_x
        slot.push_y -= push_y
        if mutual:
            other.offset_x -= dx
            other.offset_y -= dy
            other.along_x += heading_x
            other.along_y += heading_y
            other.push_x += push_x
            other.push_y += push_y
            other.count += 1.0
    slot.offset_x += offset_x
    slot.offset_y += offset_y
    slot.along_x += along_x
    slot.along_y += along_y
    slot.count += count
