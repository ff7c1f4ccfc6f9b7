"""Who is near whom.

Each box has a halo, a little larger than itself, and a list of the boxes whose halos overlap its
own. A move inside the halo reads only that list. A move beyond it fits a new halo, and finds the new
neighbors in a spatial hash.
"""

from typing import Final, final

from mypy_extensions import i64

from .box import Box, insert, remove
from .buckets import SQUARE_SHIFT, Buckets, is_giant, squares

MARGIN: Final = 12  # px; more means fewer refits but longer lists


@final
class BroadPhase:
    def __init__(self) -> None:
        self._buckets: Final = Buckets()
        self._visit: i64 = 0

    def cover(self, box: Box, left: i64, top: i64, right: i64, bottom: i64) -> None:
        """Make `box.near` hold everything that overlaps or touches a rectangle around the box."""
        if not in_halo(box, left, top, right, bottom):
            self._refit(box, left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN)

    def tighten(self, box: Box) -> None:
        """Shrink a halo that a long move stretched."""
        spare = box.halo_right - box.halo_left - box.width + box.halo_bottom - box.halo_top - box.height
        if spare > 12 * MARGIN:
            self.fit(box)

    def fit(self, box: Box) -> None:
        self._refit(
            box, box.x - MARGIN, box.y - MARGIN, box.x + box.width + MARGIN, box.y + box.height + MARGIN
        )

    def discard(self, box: Box) -> None:
        for other in box.near:
            other.stale = True
            remove(other.near, box)
        box.near.clear()
        self._buckets.remove(box)

    def _refit(self, box: Box, left: i64, top: i64, right: i64, bottom: i64) -> None:
        crossed = (
            (left ^ box.halo_left)
            | (top ^ box.halo_top)
            | (right ^ box.halo_right)
            | (bottom ^ box.halo_bottom)
        )
        rehash = crossed >> SQUARE_SHIFT != 0 or not box.listed
        if rehash:
            self._buckets.remove(box)
        box.halo_left = left
        box.halo_top = top
        box.halo_right = right
        box.halo_bottom = bottom
        if rehash:
            self._buckets.add(box)
        self._find_neighbors(box)

    def _find_neighbors(self, box: Box) -> None:
        self._visit += 1
        box.seen = self._visit
        index: i64 = len(box.near)
        while index > 0:
            index -= 1
            other = box.near[index]
            other.seen = self._visit
            if not _halos_overlap(box, other):
                del box.near[index]
                remove(other.near, box)
        if is_giant(box):
            for bucket in self._buckets.table:
                self._meet(box, bucket)
        else:
            left, top, right, bottom = squares(box)
            for row in range(top, bottom):
                for column in range(left, right):
                    self._meet(box, self._buckets.at(column, row))
        self._meet(box, self._buckets.giants)

    def _meet(self, box: Box, bucket: list[Box]) -> None:
        for other in bucket:
            if _halos_overlap(box, other) and other.seen != self._visit:
                other.seen = self._visit
                insert(box.near, other)
                insert(other.near, box)


def in_halo(box: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
    across = (box.halo_left - left) & (right - box.halo_right)
    return across & (box.halo_top - top) & (bottom - box.halo_bottom) < 0  # as in `overlaps`


def _halos_overlap(a: Box, b: Box) -> bool:
    across = (a.halo_left - b.halo_right) & (b.halo_left - a.halo_right)
    return across & (a.halo_top - b.halo_bottom) & (b.halo_top - a.halo_bottom) < 0  # as in `overlaps`
