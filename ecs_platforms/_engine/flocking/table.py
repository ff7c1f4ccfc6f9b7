"""Finding neighbors: a copy of one flock's state, counting-sorted into cells a radius wide.

The table wraps round at its edges. On a torus that is the world; elsewhere it bounds the table's size
however far boids stray, and the test of distance sorts out those that merely share a cell.
"""

from typing import Final, final

from mypy_extensions import i64

from ..numbers import length
from ..space import CACHED_BODIES, PREFETCH
from .birds import Bird, floor, shortest, wrapped

# Adding and taking away this rounds to 2**-20. Sums of such numbers are exact, and so the same in any order.
GRAIN: Final = 6442450944.0


@final
class Slot:
    """A boid as the tick began, and what it sees."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.heading_x = 0.0
        self.heading_y = 0.0
        self.bird: i64 = 0  # its place in the flock's list
        self.column: i64 = 0
        self.row: i64 = 0
        self.steers = False
        # Sums over its neighbors: 1, offsets, headings and pushes.
        self.count = 0.0
        self.offset_x = 0.0
        self.offset_y = 0.0
        self.along_x = 0.0
        self.along_y = 0.0
        self.push_x = 0.0
        self.push_y = 0.0


@final
class Cell:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.start: i64 = 0
        self.end: i64 = 0


@final
class Table:
    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self.cells: list[Cell] = []
        self.columns: i64 = 1
        self.rows: i64 = 1
        self.cell_width = 1.0
        self.cell_height = 1.0
        self.radius = 1.0
        self.wrap_x = 0.0
        self.wrap_y = 0.0
        self.view = -1.0  # the cosine of half the field of view
        self._prefetched = 0.0
        self._noticed: i64 = 0  # the slots after these are of boids that a crowd hides

    def fill(self, birds: list[Bird], crowd: i64, tick: i64, partitions: i64) -> None:
        self._lay_out(birds)
        for index in range(self.columns * self.rows):
            self.cells[index].count = 0
        for bird in birds:
            bird.cell = self._row(bird.y) * self.columns + self._column(bird.x)
        for bird in birds:  # a loop of its own, so that its cache misses overlap
            self.cells[bird.cell].count += 1
        self._noticed = 0
        for index in range(self.columns * self.rows):
            cell = self.cells[index]
            cell.start = cell.end = self._noticed
            self._noticed += min(cell.count, crowd)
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
        for index in range(i64(len(birds))):
            self.prefetch(birds, index)
            bird = birds[index]
            slot = self.slots[bird.slot]
            slot.x = bird.x + GRAIN - GRAIN
            slot.y = bird.y + GRAIN - GRAIN
            speed = max(length(bird.velocity.x, bird.velocity.y), 1e-300)
            slot.heading_x = bird.velocity.x / speed + GRAIN - GRAIN
            slot.heading_y = bird.velocity.y / speed + GRAIN - GRAIN
            slot.bird = index
            slot.row = bird.cell // self.columns
            slot.column = bird.cell - slot.row * self.columns
            slot.steers = partitions == 1 or (bird.entity + tick) % partitions == 0

    def prefetch(self, birds: list[Bird], index: i64) -> None:
        """As `Space.prefetch`: slots are in the order of places, so each boid's is a cache miss."""
        if index & (PREFETCH - 1) == 0 and len(birds) > CACHED_BODIES:
            total = 0.0
            for ahead in range(index, min(index + PREFETCH, i64(len(birds)))):
                slot = self.slots[birds[ahead].slot]
                total += slot.x + slot.count + slot.push_y
            self._prefetched = total

    def _lay_out(self, birds: list[Bird]) -> None:
        left = top = 1e300
        right = bottom = -1e300
        for bird in birds:
            bird.locate()
            if self.wrap_x > 0.0:
                bird.x, bird.y = wrapped(bird.x, self.wrap_x), wrapped(bird.y, self.wrap_y)
            left, right = min(left, bird.x), max(right, bird.x)
            top, bottom = min(top, bird.y), max(bottom, bird.y)
        self.cell_width = self.cell_height = side = max(self.radius, 1e-3) + 4e-6  # over any rounding
        if self.wrap_x > 0.0:
            across, down = self.wrap_x / side, self.wrap_y / side
        else:
            across, down = (right - left) / side + 4.0, (bottom - top) / side + 4.0
        while max(across, 1.0) * max(down, 1.0) > float(2 * len(birds) + 64):
            across, down = (across / 2.0, down) if across > down else (across, down / 2.0)
        self.columns, self.rows = i64(max(across, 1.0)), i64(max(down, 1.0))
        if self.wrap_x > 0.0:  # as many whole turns of the table as fit, so that cells stay small
            self.cell_width = _cell_size(self.wrap_x, side, self.columns)
            self.cell_height = _cell_size(self.wrap_y, side, self.rows)
        while len(self.cells) < self.columns * self.rows:
            self.cells.append(Cell())
        while len(self.slots) < len(birds):
            self.slots.append(Slot())

    def _thin(self, crowded: list[Bird], crowd: i64, tick: i64) -> None:
        """Choose who is noticed in each crowded cell: an even sample, and another in the next tick."""
        crowded.sort(key=_by_cell_and_state)
        hidden = self._noticed
        rank: i64 = 0
        for bird in crowded:
            cell = self.cells[bird.cell]
            if (rank + tick) % cell.count * crowd % cell.count < crowd:
                bird.slot = cell.end
                cell.end += 1
            else:
                bird.slot = hidden
                hidden += 1
            rank = (rank + 1) % cell.count

    def _column(self, x: float) -> i64:
        return floor(x / self.cell_width) % self.columns

    def _row(self, y: float) -> i64:
        return floor(y / self.cell_height) % self.rows

    def sum_neighbors(self, count: i64) -> None:
        for index in range(count):
            slot = self.slots[index]
            if slot.steers:
                self._look_around(slot)
                if index < self._noticed:  # it has counted itself, at no distance
                    slot.count -= 1.0
                    slot.along_x -= slot.heading_x
                    slot.along_y -= slot.heading_y

    def _look_around(self, slot: Slot) -> None:
        slot.count = slot.offset_x = slot.offset_y = slot.along_x = slot.along_y = slot.push_x = (
            slot.push_y
        ) = 0.0
        inland = 0 < slot.column < self.columns - 1 and 0 < slot.row < self.rows - 1
        if inland:  # three cells side by side are one run of slots
            first = (slot.row - 1) * self.columns + slot.column - 1
            for _ in range(i64(3)):
                self._add(slot, self.cells[first].start, self.cells[first + 2].end, False)
                first += self.columns
            return
        for row in range(slot.row - 1, slot.row - 1 + min(self.rows, 3)):
            for column in range(slot.column - 1, slot.column - 1 + min(self.columns, 3)):
                cell = self.cells[row % self.rows * self.columns + column % self.columns]
                self._add(slot, cell.start, cell.end, self.wrap_x > 0.0)

    def _add(self, slot: Slot, start: i64, end: i64, wraps: bool) -> None:
        slots, x, y = self.slots, slot.x, slot.y
        reach = self.radius * self.radius
        closeness = 4.0 / reach  # one over the square of the distance within which they push
        narrow = self.view > -1.0
        count = offset_x = offset_y = along_x = along_y = push_x = push_y = 0.0
        for index in range(start, end):
            other = slots[index]
            dx, dy = other.x - x, other.y - y
            if wraps:
                dx, dy = shortest(dx, self.wrap_x) + GRAIN - GRAIN, shortest(dy, self.wrap_y) + GRAIN - GRAIN
            if narrow and not self._in_view(slot, dx, dy):
                continue
            square = dx * dx + dy * dy
            near = float(i64(square < reach))  # no branch: a third of them are near, unpredictably
            count += near
            offset_x += dx * near
            offset_y += dy * near
            along_x += other.heading_x * near
            along_y += other.heading_y * near
            ratio = square * closeness
            push = (1.0 - ratio + abs(1.0 - ratio)) / (2.0 * ratio + 0.02)  # nothing beyond a ratio of 1
            push_x -= dx * push + GRAIN - GRAIN
            push_y -= dy * push + GRAIN - GRAIN
        slot.count += count
        slot.offset_x += offset_x
        slot.offset_y += offset_y
        slot.along_x += along_x
        slot.along_y += along_y
        slot.push_x += push_x
        slot.push_y += push_y

    def _in_view(self, slot: Slot, dx: float, dy: float) -> bool:
        still = slot.heading_x == 0.0 and slot.heading_y == 0.0
        return still or dx * slot.heading_x + dy * slot.heading_y >= self.view * length(dx, dy)

    def around(self, x: float, y: float, radius: float) -> list[Slot]:
        """Return the noticed boids within any radius of a point."""
        found: list[Slot] = []
        first_column, first_row = (
            floor((x - radius) / self.cell_width),
            floor((y - radius) / self.cell_height),
        )
        columns = min(floor((x + radius) / self.cell_width) - first_column + 1, self.columns)
        rows = min(floor((y + radius) / self.cell_height) - first_row + 1, self.rows)
        for row in range(first_row, first_row + rows):
            for column in range(first_column, first_column + columns):
                cell = self.cells[row % self.rows * self.columns + column % self.columns]
                for index in range(cell.start, cell.end):
                    other = self.slots[index]
                    dx, dy = shortest(other.x - x, self.wrap_x), shortest(other.y - y, self.wrap_y)
                    if dx * dx + dy * dy < radius * radius:
                        found.append(other)
        return found

    def neighbors(self, slot: Slot) -> list[Slot]:
        return [
            other
            for other in self.around(slot.x, slot.y, self.radius)
            if other is not slot
            and (
                self.view <= -1.0
                or self._in_view(
                    slot, shortest(other.x - slot.x, self.wrap_x), shortest(other.y - slot.y, self.wrap_y)
                )
            )
        ]


def _cell_size(period: float, least: float, cells: i64) -> float:
    return period / float(max(i64(period / least) // cells, 1) * cells)


def _by_cell_and_state(bird: Bird) -> tuple[int, float, float, float, float]:
    return int(bird.cell), bird.x, bird.y, bird.velocity.x, bird.velocity.y
