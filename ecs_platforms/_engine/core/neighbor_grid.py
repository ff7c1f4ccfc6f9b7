"""The grid into which flocks and `World.pairs` sort points, to find those within a radius of each other."""

from typing import Final, final

from mypy_extensions import i64

from .numbers import floored

# Adding and taking away this rounds to 2**-20. Sums of such numbers are exact, and so the same in any order.
GRAIN: Final = 6442450944.0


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


def _cell_size(period: float, least: float, cells: float) -> float:
    """As many whole turns of the grid as fit go round a torus, so that cells stay small."""
    return period / (max(floored(floored(period / least) / cells), 1.0) * cells) if period > 0.0 else least
