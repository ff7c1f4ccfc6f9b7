"""The cells that searches visit, and the eight headings between them.

Headings 0 to 3 are east, south, west and north. Heading 4 + k lies between k and the next one.
"""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

# Cut to 40 binary places so that sums are exact. Equal routes then tie, where rounding would zigzag.
DIAGONAL: Final[float] = math.floor(math.sqrt(2.0) * (1 << 40)) / (1 << 40)

_EASTWARD: Final[i64] = 0b10010001
_SOUTHWARD: Final[i64] = 0b00110010
_WESTWARD: Final[i64] = 0b01100100
_NORTHWARD: Final[i64] = 0b11001000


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


@final
@mypyc_attr(acyclic=True)
class Region:
    """Cells that no step leads out of. They need not all reach each other."""

    def __init__(self, serial: i64) -> None:
        self.serial = serial
        self.merged_into: Region | None = None


@final
@mypyc_attr(acyclic=True)  # keeps a map's worth of these out of the garbage collector's rounds
class Cell:
    """A place where the agent fits, counted from the map's top-left."""

    def __init__(self, x: i64, y: i64, cost: float, region: Region) -> None:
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

    def region(self) -> Region:
        region = self.last_region
        while region.merged_into is not None:
            region = region.merged_into
        self.last_region = region
        return region
