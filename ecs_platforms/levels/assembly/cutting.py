"""Cutting an outline, measured in cells, into the part that lies in each."""

import math
from collections.abc import Iterator
from itertools import pairwise

from .._geometry import UNIT, area, between, bounds
from .._limits import Allowance
from .._model import Outline

_SLIVER = 1e-6  # of a cell's area


def cut(outline: Outline, one_way: bool, cuts: Allowance) -> Iterator[tuple[range, range, Outline]]:
    """Yield blocks of columns and rows, each with the polygon that all of its cells hold."""
    for columns in _alike(outline, 0, cuts):
        if not (strip := between(outline, 0, columns.start, columns.start + 1)):
            continue
        for rows in _alike(strip, 1, cuts):
            column, row = columns.start, rows.start
            part = tuple(
                [(round(u - column, 9), round(v - row, 9)) for u, v in between(strip, 1, row, row + 1)]
            )
            covered = area(part)
            if covered > _SLIVER and not (one_way and _continues_above(strip, part, row)):
                yield columns, rows, UNIT if covered > 1 - _SLIVER else part


def _alike(outline: Outline, axis: int, cuts: Allowance) -> list[range]:
    """Split the cells that an outline spans along an axis: between its turns and slopes, all are alike."""
    along = [point[axis] for point in outline]
    first, end = math.floor(min(along)), math.ceil(max(along))
    if end - first <= 1:
        cuts.spend(len(outline))
        return [range(first, end)] if end > first else []
    starts = {first, end}
    for a, b in pairwise(outline + outline[:1]):
        low, high = (a[axis], a[axis]) if a[1 - axis] == b[1 - axis] else sorted((a[axis], b[axis]))
        changing = range(math.floor(low), min(math.floor(high) + 2, end))
        cuts.spend(len(changing))
        starts.update(changing)
    cuts.spend((len(starts) - 1) * len(outline))
    return [range(*pair) for pair in pairwise(sorted(starts))]


def _continues_above(strip: Outline, part: Outline, row: int) -> bool:
    """Tell whether a part only lies under more of its shape, where a one-way floor must not form."""
    top = [u for u, v in part if v == 0]
    above = between(strip, 1, row - 1, row)
    return bool(top) and max(top) - min(top) >= bounds(part)[2] - _SLIVER and area(above) > _SLIVER
