"""What each boid sees of the others in its table."""

import math

from mypy_extensions import i64

from ..core.neighbor_grid import GRAIN, shortest
from ..core.numbers import length
from .table import Slot, Table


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
