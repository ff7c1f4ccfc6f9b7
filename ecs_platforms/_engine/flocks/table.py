"""One flock's boids, counting-sorted into the cells of a neighbor grid, and what each sees of the others."""

import math
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components.flocks import Boid
from ...components.motion import AABB, Position, Vector, Velocity
from ..collision.box import POINT, Box
from ..core.neighbor_grid import GRAIN, NeighborGrid, floor, shortest, wrapped
from ..core.numbers import length
from ..core.roster import Record


@final
class Bird(Record):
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


PREFETCH: Final[i64] = 32
CACHED_BIRDS: Final[i64] = 2000  # fewer stay in the cache by themselves


@final
@mypyc_attr(acyclic=True)
class Slot:
    """A boid as the tick began, and what it sees."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.heading_x = 0.0
        self.heading_y = 0.0
        self.bird: i64 = 0  # its place in the flock's list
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

    def take(self, bird: Bird) -> None:
        vx, vy = bird.velocity.x, bird.velocity.y
        speed = max(length(vx, vy), 1e-300)
        self.x = bird.x + GRAIN - GRAIN
        self.y = bird.y + GRAIN - GRAIN
        self.heading_x = vx / speed + GRAIN - GRAIN
        self.heading_y = vy / speed + GRAIN - GRAIN
        self.cell = bird.cell
        self.count = self.offset_x = self.offset_y = 0.0
        self.along_x = self.along_y = self.push_x = self.push_y = 0.0


@final
@mypyc_attr(acyclic=True)
class Bin:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.start: i64 = 0
        self.end: i64 = 0
        self.rank: i64 = 0  # of the next bird, while a crowd is thinned
        self.inland = False  # not on the table's edge


@final
class Table(NeighborGrid):
    def __init__(self) -> None:
        super().__init__()
        self.slots: tuple[Slot, ...] = ()  # compiled, a tuple's items are read without a call
        self.cells: Final[list[Bin]] = []
        self.radius = 1.0
        self.reach = 1.0  # its square
        self.closeness = 4.0  # one over the square of the distance within which boids push
        self.view = -1.0  # the cosine of half the field of view
        self.partitions: i64 = 1
        self.noticed: i64 = 0  # the slots after these are of boids that a crowd hides
        self._prefetched = 0.0

    def fill(self, birds: list[Bird], crowd: i64, tick: i64) -> None:
        self.reach = self.radius * self.radius
        self.closeness = 4.0 / self.reach
        self._lay_out(birds)
        self._count(birds)
        self._share_out(crowd)
        crowded: list[Bird] = []
        for bird in birds:
            cell = self.cells[bird.cell]
            if cell.count > crowd:
                crowded.append(bird)
            else:
                bird.slot = cell.end
                cell.end += 1
        if len(crowded) > 0:
            self._thin(crowded, crowd, tick)
        for index, bird in enumerate(birds):
            self.prefetch(birds, index)
            slot = self.slots[bird.slot]
            slot.take(bird)
            slot.bird = index
            slot.steers = self.partitions == 1 or (bird.entity + tick) % self.partitions == 0

    def cell_at(self, column: i64, row: i64) -> Bin:
        return self.cells[row % self.rows * self.columns + column % self.columns]

    def prefetch(self, birds: list[Bird], index: i64) -> None:
        """Slots are in the order of places, so each is a cache miss. This loop waits for many at once."""
        if index & (PREFETCH - 1) == 0 and len(birds) > CACHED_BIRDS:
            total = 0.0
            for ahead in range(index, min(index + PREFETCH, i64(len(birds)))):
                slot = self.slots[birds[ahead].slot]
                total += slot.offset_x + slot.count
            self._prefetched = total

    def _lay_out(self, birds: list[Bird]) -> None:
        width, height = (0.0, 0.0) if self.wrap_x > 0.0 else _extent(birds)
        self.lay_out(max(self.radius, 1e-3), len(birds), width, height)
        while len(self.cells) < self.columns * self.rows:
            self.cells.append(Bin())
        if len(self.slots) < len(birds):
            self.slots += tuple([Slot() for _ in range(len(birds) - len(self.slots))])

    def _count(self, birds: list[Bird]) -> None:
        """Locate the birds, and count each in its cell."""
        for index in range(self.columns * self.rows):
            self.cells[index].count = 0
        for bird in birds:
            bird.locate()
            if self.wrap_x > 0.0 and not (0.0 <= bird.x < self.wrap_x and 0.0 <= bird.y < self.wrap_y):
                bird.x, bird.y = wrapped(bird.x, self.wrap_x), wrapped(bird.y, self.wrap_y)
            bird.cell = self.cell_of(bird.x, bird.y)
        for bird in birds:  # a loop of its own, so that its cache misses overlap
            self.cells[bird.cell].count += 1

    def _share_out(self, crowd: i64) -> None:
        """Give each cell its run of slots, empty as yet."""
        self.noticed = 0
        for row in range(self.rows):
            for column in range(self.columns):
                cell = self.cells[row * self.columns + column]
                cell.inland = 0 < column < self.columns - 1 and 0 < row < self.rows - 1
                cell.rank = 0
                cell.start = cell.end = self.noticed
                self.noticed += min(cell.count, crowd)

    def _thin(self, crowded: list[Bird], crowd: i64, tick: i64) -> None:
        """Choose who is noticed in each crowded cell: an even sample, and another in the next tick."""
        _sort_by_state(crowded)
        hidden = self.noticed
        for bird in crowded:
            cell = self.cells[bird.cell]
            if (cell.rank + tick) % cell.count * crowd % cell.count < crowd:
                bird.slot = cell.end
                cell.end += 1
            else:
                bird.slot = hidden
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
                    dx, dy = shortest(other.x - x, self.wrap_x), shortest(other.y - y, self.wrap_y)
                    if dx * dx + dy * dy < radius * radius:
                        found.append(other)
        return found


def _extent(birds: list[Bird]) -> tuple[float, float]:
    left = top = 1e300
    right = bottom = -1e300
    for bird in birds:
        bird.locate()
        left, right = min(left, bird.x), max(right, bird.x)
        top, bottom = min(top, bird.y), max(bottom, bird.y)
    return right - left, bottom - top


def _sort_by_state(birds: list[Bird]) -> None:
    birds.sort(key=_x_of)  # as a rule enough, and a tuple for each would wake the garbage collector
    previous = -math.inf
    for bird in birds:
        if bird.x == previous:
            birds.sort(key=_state_of)
            return
        previous = bird.x


def _x_of(bird: Bird) -> float:
    return bird.x


def _state_of(bird: Bird) -> tuple[float, float, float, float]:
    return bird.x, bird.y, bird.velocity.x, bird.velocity.y


def sum_neighbors(table: Table, count: i64) -> None:
    """Fill in the sums of those among the first `count` slots that steer."""
    # Where all look all round, two boids see each other or neither does, so each pair is visited once.
    mutual = table.partitions == 1 and table.view <= -1.0 and table.columns >= 3 and table.rows >= 3
    paired = table.noticed if mutual else i64(0)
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


def neighbors_of(table: Table, slot: Slot) -> list[Slot]:
    return [
        other
        for other in table.around(slot.x, slot.y, table.radius)
        if other is not slot
        and _in_view(
            table, slot, shortest(other.x - slot.x, table.wrap_x), shortest(other.y - slot.y, table.wrap_y)
        )
    ]


def _look_onward(table: Table, slot: Slot, index: i64) -> None:
    """Pair a slot with those after it in its cell, those in the next cell, and those in the three below."""
    here = slot.cell
    if table.cells[here].inland:  # cells side by side are one run of slots
        below = here + table.columns
        _add(table, slot, index + 1, table.cells[here + 1].end, wraps=False, mutual=True)
        _add(table, slot, table.cells[below - 1].start, table.cells[below + 1].end, wraps=False, mutual=True)
        return
    column, row, wraps = here % table.columns, here // table.columns, table.wrap_x > 0.0
    _add(table, slot, index + 1, table.cells[here].end, wraps, mutual=True)
    cell = table.cell_at(column + 1, row)
    _add(table, slot, cell.start, cell.end, wraps, mutual=True)
    for beside in range(column - 1, column + 2):
        cell = table.cell_at(beside, row + 1)
        _add(table, slot, cell.start, cell.end, wraps, mutual=True)


def _look_around(table: Table, slot: Slot) -> None:
    if table.cells[slot.cell].inland:
        first = slot.cell - table.columns - 1
        for _ in range(i64(3)):
            _add(table, slot, table.cells[first].start, table.cells[first + 2].end, wraps=False, mutual=False)
            first += table.columns
        return
    left, top = slot.cell % table.columns - 1, slot.cell // table.columns - 1
    for row in range(top, top + min(table.rows, 3)):
        for column in range(left, left + min(table.columns, 3)):
            cell = table.cell_at(column, row)
            _add(table, slot, cell.start, cell.end, table.wrap_x > 0.0, mutual=False)


def _add(table: Table, slot: Slot, start: i64, end: i64, wraps: bool, mutual: bool) -> None:
    """Add a run of slots to one slot's sums and, if `mutual`, that slot to each of theirs."""
    slots, reach, closeness = table.slots, table.reach, table.closeness
    narrow = table.view > -1.0
    x, y, heading_x, heading_y = slot.x, slot.y, slot.heading_x, slot.heading_y
    offset_x = offset_y = along_x = along_y = count = 0.0  # as locals, they stay in registers
    for index in range(start, end):
        other = slots[index]
        dx, dy = other.x - x, other.y - y
        if wraps:
            dx, dy = shortest(dx, table.wrap_x) + GRAIN - GRAIN, shortest(dy, table.wrap_y) + GRAIN - GRAIN
        square = dx * dx + dy * dy
        if narrow and not (square < reach and _in_view(table, slot, dx, dy)):
            continue
        # 1 or 0 without a branch: a third of them are near, unpredictably.
        near = 0.5 - math.copysign(0.5, square - reach)
        offset_x += dx * near
        offset_y += dy * near
        along_x += other.heading_x * near
        along_y += other.heading_y * near
        count += near
        if mutual:
            other.offset_x -= dx * near
            other.offset_y -= dy * near
            other.along_x += heading_x * near
            other.along_y += heading_y * near
            other.count += near
        ratio = square * closeness
        if ratio < 1.0:
            push = (1.0 - ratio) / (ratio + 0.01)
            push_x, push_y = dx * push + GRAIN - GRAIN, dy * push + GRAIN - GRAIN
            slot.push_x -= push_x
            slot.push_y -= push_y
            if mutual:
                other.push_x += push_x
                other.push_y += push_y
    slot.offset_x += offset_x
    slot.offset_y += offset_y
    slot.along_x += along_x
    slot.along_y += along_y
    slot.count += count


def _in_view(table: Table, slot: Slot, dx: float, dy: float) -> bool:
    all_round = table.view <= -1.0 or (slot.heading_x == 0.0 and slot.heading_y == 0.0)
    return all_round or dx * slot.heading_x + dy * slot.heading_y >= table.view * length(dx, dy)
