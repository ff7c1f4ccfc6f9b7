"""Finding the points that are within a radius of each other, for flocks and for `World.pairs`."""

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from ...components._numbers import floored

# Adding and taking away this rounds to 2**-20. Sums of such numbers are exact, and so the same in any order.
GRAIN: Final = 6442450944.0

MAX_PAIRS: Final[i64] = 20_000_000  # 640 MB


class NeighborGrid:
    """Cells at least a radius wide, so that a point's neighbors are in its own and the eight round it.

    It wraps round at its edges. On a torus that is the world; elsewhere it bounds the number of cells
    however far points stray, and the test of distance sorts out those that merely share a cell.
    """

    def __init__(self) -> None:
        self.columns: i64 = 1
        self.rows: i64 = 1
        self.cell_width = 1.0
        self.cell_height = 1.0
        self.wrap_x = 0.0  # the size of the torus, or 0
        self.wrap_y = 0.0

    def lay_out(self, radius: float, count: i64, width: float, height: float) -> None:
        """Choose at most about two cells for each of `count` points, which are spread over that size."""
        side = radius + 4e-6  # over any rounding
        across = self.wrap_x / side if self.wrap_x > 0.0 else width / side + 4.0
        down = self.wrap_y / side if self.wrap_y > 0.0 else height / side + 4.0
        while max(across, 1.0) * max(down, 1.0) > float(2 * count + 64):
            across, down = (across / 2.0, down) if across > down else (across, down / 2.0)
        self.columns, self.rows = i64(max(across, 1.0)), i64(max(down, 1.0))
        self.cell_width = _cell_size(self.wrap_x, side, float(self.columns))
        self.cell_height = _cell_size(self.wrap_y, side, float(self.rows))

    @final
    def cell_of(self, x: float, y: float) -> i64:
        columns = float(self.columns)
        column = wrapped(floored(x / self.cell_width), columns)
        return i64(wrapped(floored(y / self.cell_height), float(self.rows)) * columns + column)


@final
class PairList:
    """Pairs of rows, and the x and y from each first to its second. Only the first `count` are real."""

    def __init__(self, room: i64) -> None:
        room = min(room, MAX_PAIRS)
        self.count: i64 = 0
        self.first = vec[i64]([0] * room)
        self.second = vec[i64]([0] * room)
        self.offsets = vec[float]([0.0] * (2 * room))

    def reserve(self, more: i64) -> None:
        if self.count > MAX_PAIRS:
            raise ValueError(
                f"there are more than {int(MAX_PAIRS):,} pairs of neighbors: use a smaller radius"
            )
        if self.count + more > len(self.first):
            extra = max(more, min(len(self.first), MAX_PAIRS - self.count))
            zeros = vec[i64]([0] * extra)
            self.first = extend(self.first, zeros)
            self.second = extend(self.second, zeros)
            self.offsets = extend(self.offsets, vec[float]([0.0] * (2 * extra)))


def find_pairs(places: Any, radius: float, wrap_x: float, wrap_y: float) -> PairList:
    """Pair the points of a buffer of x and y, both ways round and in the order of the first."""
    points = vec[float](places)
    count: i64 = len(points) >> 1
    grid = NeighborGrid()
    grid.wrap_x, grid.wrap_y = wrap_x, wrap_y
    grid.lay_out(radius, count, _extent(points, 0), _extent(points, 1))
    columns, rows = grid.columns, grid.rows
    homes = vec[i64]([0] * count)
    starts = vec[i64]([0] * (columns * rows + 1))
    for row in range(count):
        if wrap_x > 0.0:
            points[2 * row] = points[2 * row] % wrap_x
        if wrap_y > 0.0:
            points[2 * row + 1] = points[2 * row + 1] % wrap_y
        homes[row] = grid.cell_of(points[2 * row], points[2 * row + 1])
        starts[homes[row]] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    members = vec[i64]([0] * count)
    for back in range(count):
        row = count - 1 - back
        starts[homes[row]] -= 1
        members[starts[homes[row]]] = row
    pairs = PairList(8 * count)
    for row in range(count):
        left, top = homes[row] % columns - 1, homes[row] // columns - 1
        for line in range(top, top + min(rows, 3)):
            for column in range(left, left + min(columns, 3)):
                cell = line % rows * columns + column % columns
                _add(pairs, points, row, members, starts[cell], starts[cell + 1], radius, wrap_x, wrap_y)
    return pairs


def floor(value: float) -> i64:
    return i64(floored(value))


def wrapped(value: float, period: float) -> float:
    if 0.0 <= value < period:
        return value
    value -= floored(value / period) * period
    return value if 0.0 <= value < period else 0.0  # a tiny negative value rounds up to the period


def shortest(offset: float, period: float) -> float:
    """Return the offset to the nearest copy on a torus; a period of 0 means that there is none."""
    if period == 0.0 or abs(offset) <= period / 2.0:
        return offset
    return wrapped(offset + period / 2.0, period) - period / 2.0


def _cell_size(period: float, least: float, cells: float) -> float:
    """As many whole turns of the grid as fit go round a torus, so that cells stay small."""
    return period / (max(floored(floored(period / least) / cells), 1.0) * cells) if period > 0.0 else least


def _extent(points: vec[float], axis: i64) -> float:
    least, most = 1e300, -1e300
    for index in range(axis, len(points), 2):
        least, most = min(least, points[index]), max(most, points[index])
    return max(most - least, 0.0)


def _add(
    pairs: PairList,
    points: vec[float],
    row: i64,
    members: vec[i64],
    start: i64,
    end: i64,
    radius: float,
    wrap_x: float,
    wrap_y: float,
) -> None:
    pairs.reserve(end - start)
    first, second, offsets, count = pairs.first, pairs.second, pairs.offsets, pairs.count
    x, y = points[2 * row], points[2 * row + 1]
    for index in range(start, end):
        other = members[index]
        dx, dy = nearest_copy(points[2 * other] - x, wrap_x), nearest_copy(points[2 * other + 1] - y, wrap_y)
        # Each is written, and kept only if it is near: a branch here would be mispredicted.
        first[count] = row
        second[count] = other
        offsets[2 * count] = dx
        offsets[2 * count + 1] = dy
        count += i64(dx * dx + dy * dy < radius * radius) & i64(other != row)
    pairs.count = count


def nearest_copy(offset: float, period: float) -> float:
    """Shorten an offset of less than one turn of a torus. A period of 0 means that there is none."""
    if abs(offset) * 2.0 <= period or period == 0.0:
        return offset
    return offset - period if offset > 0.0 else offset + period
