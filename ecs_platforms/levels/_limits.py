"""How much a level may hold. docs/level-files.md lists these; each is checked before the work it bounds."""

from ._values import whole

MAX_CELLS = 1 << 24
MAX_LAYERS = 10_000
MAX_OBJECTS = 100_000
MAX_ROOMS = 10_000
MAX_PRIZES = 100_000
MAX_NESTING = 64  # of groups, and of properties
MAX_COPIED = 1 << 18  # points and properties: a template repeats them at no cost in bytes
MAX_COVERED = 1 << 20  # cells under objects, and under one of each kind of tile
MAX_OFF_GRID = 1 << 22  # cells touched by tiles that do not keep to one each
MAX_CUTS = 1 << 20  # corners handled while cutting them into cells
MAX_CELL_SIDE = 1 << 12  # px
MAX_PICTURE_SIDE = 1 << 14  # px


class Allowance:
    """A running total that refuses to pass its limit."""

    def __init__(self, limit: int, what: str) -> None:
        self.left = limit
        self._refusal = f"more than the limit of {limit:,} {what}"

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise ValueError(self._refusal)


class Contents:
    """What all of one level's layers may hold together, or all of a world's."""

    def __init__(self) -> None:
        self.layers = Allowance(MAX_LAYERS, "layers")
        self.cells = Allowance(MAX_CELLS, "cells in all layers")
        self.objects = Allowance(MAX_OBJECTS, "objects")
        self.area = Allowance(MAX_CELLS, "cells in all rooms")
        self.copies = Allowance(MAX_OBJECTS, "copies of repeated pictures")


def check_cell_count(columns: int, rows: int) -> None:
    if max(columns, 1) * max(rows, 1) > MAX_CELLS:
        raise ValueError(f"{columns} by {rows} cells is more than the limit of {MAX_CELLS:,}")


def cell_side(name: str, value: object) -> int:
    side = whole(name, value, 1)
    if side > MAX_CELL_SIDE:
        raise ValueError(f"{name} is {side:,}, more than the limit of {MAX_CELL_SIDE:,} px")
    return side


def check_picture(width: float, height: float) -> None:
    if max(abs(width), abs(height)) > MAX_PICTURE_SIDE:
        raise ValueError(f"a picture of {width:g} by {height:g} is past the limit of {MAX_PICTURE_SIDE:,} px")
