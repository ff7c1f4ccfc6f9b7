"""A spatial hash of halos.

It is a plain list, since a dict would box each key. Squares that hash alike share a bucket.
"""

from typing import Final, final

from mypy_extensions import i64

from .box import Box, insert, remove

SQUARE_SHIFT: Final[i64] = 7  # squares are 128 px wide
MAX_SQUARES: Final[i64] = 256  # a halo over more than this is compared with everything instead
EMPTY: Final[list[Box]] = []  # never written


@final
class Buckets:
    def __init__(self) -> None:
        self.giants: Final[list[Box]] = []
        self.table: list[list[Box]] = [EMPTY for _ in range(16)]
        self._bits: i64 = 4
        self._entries: i64 = 0

    def at(self, column: i64, row: i64) -> list[Box]:
        return self.table[self._slot(column, row)]

    def add(self, box: Box) -> None:
        box.listed = True
        if is_giant(box):
            insert(self.giants, box)
            return
        left, top, right, bottom = squares(box)
        for row in range(top, bottom):
            for column in range(left, right):
                slot = self._slot(column, row)
                if self.table[slot] is EMPTY:
                    self.table[slot] = []
                insert(self.table[slot], box)
                self._entries += 1
        if self._entries > 2 * len(self.table):
            self._grow()

    def remove(self, box: Box) -> None:
        if box.listed and is_giant(box):
            remove(self.giants, box)
        elif box.listed:
            left, top, right, bottom = squares(box)
            for row in range(top, bottom):
                for column in range(left, right):
                    remove(self.at(column, row), box)
                    self._entries -= 1
        box.listed = False

    def _grow(self) -> None:
        boxes = {id(box): box for bucket in self.table for box in bucket}
        while self._entries > 1 << self._bits:
            self._bits += 1
        self.table, self._entries = [EMPTY] * int(1 << self._bits), 0
        for box in boxes.values():
            self.add(box)

    def _slot(self, column: i64, row: i64) -> i64:
        # Fibonacci hashing, kept within an i64.
        return ((row * 40503 + column) & 0x7FFFFFFF) * 0x9E3779B1 >> (32 - self._bits) & (1 << self._bits) - 1


def squares(box: Box) -> tuple[i64, i64, i64, i64]:
    """Return the half-open range of squares that a box's halo is in."""
    left, top = box.halo_left >> SQUARE_SHIFT, box.halo_top >> SQUARE_SHIFT
    return left, top, (box.halo_right >> SQUARE_SHIFT) + 1, (box.halo_bottom >> SQUARE_SHIFT) + 1


def is_giant(box: Box) -> bool:
    left, top, right, bottom = squares(box)
    return (right - left) * (bottom - top) > MAX_SQUARES
