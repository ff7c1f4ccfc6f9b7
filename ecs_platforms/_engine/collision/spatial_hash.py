"""Finding what is in a rectangle.

The table is a plain list, since a dict would box each key. Squares that hash alike share a bucket.
"""

from typing import Final, final

from mypy_extensions import i64

from ..core.roster import Record, insert, remove

SQUARE_SHIFT: Final[i64] = 7  # squares are 128 px wide
MAX_SQUARES: Final[i64] = 256  # bounds over more squares than this are compared with everything instead
EDGE: Final = 4398046511104.0  # 2**42: further out, all is at the edge


@final
class Proxy(Record):
    """The bounds under which something is filed. They may be fat, so that a short move changes nothing."""

    def __init__(self, owner: Record) -> None:
        self.entity = owner.entity
        self.left: i64 = 0
        self.top: i64 = 0
        self.right: i64 = 0
        self.bottom: i64 = 0
        self.seen: i64 = 0  # by which search
        self.owner: Final = owner
        self.home: SpatialHash | None = None

    def encloses(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        """Whether a rectangle is inside, with a pixel to spare."""
        return self.left < left and right < self.right and self.top < top and bottom < self.bottom

    def meets(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        # All four differences are negative. As one test of sign bits, it is a branch that predicts well.
        return (self.left - right) & (left - self.right) & (self.top - bottom) & (top - self.bottom) < 0

    def leave(self) -> None:
        if self.home is not None:
            self.home.remove(self)


EMPTY: Final[list[Proxy]] = []  # never written


@final
class SpatialHash:
    def __init__(self) -> None:
        self.count: i64 = 0
        self._oversized: Final[list[Proxy]] = []
        self._table: list[list[Proxy]] = [EMPTY] * 16
        self._bits: i64 = 4
        self._entries: i64 = 0
        self._searches: i64 = 0
        self._search: i64 = 0

    def put(self, proxy: Proxy, left: i64, top: i64, right: i64, bottom: i64) -> None:
        """Add a proxy, or give one that is here new bounds."""
        crossed = (left ^ proxy.left) | (top ^ proxy.top) | (right ^ proxy.right) | (bottom ^ proxy.bottom)
        refile = crossed >> SQUARE_SHIFT != 0 or proxy.home is not self
        if refile:
            proxy.leave()
        proxy.left, proxy.top, proxy.right, proxy.bottom = left, top, right, bottom
        if refile:
            proxy.home, proxy.seen = self, 0
            self.count += 1
            self._file(proxy)
            if self._entries > 2 * len(self._table):
                self._grow()

    def remove(self, proxy: Proxy) -> None:
        proxy.home = None
        self.count -= 1
        left, top, right, bottom = _squares(proxy.left, proxy.top, proxy.right, proxy.bottom)
        if _is_over(right - left, bottom - top, MAX_SQUARES):
            remove(self._oversized, proxy)
            return
        for row in range(top, bottom):
            for column in range(left, right):
                remove(self._table[self._slot(column, row)], proxy)
                self._entries -= 1

    def collect(self, left: i64, top: i64, right: i64, bottom: i64, found: list[Proxy]) -> None:
        """Add to `found`, once each and in no particular order, the proxies that overlap a rectangle."""
        if self.count > 0:
            self._searches += 1
            self.collect_unseen(left, top, right, bottom, self._searches, found)

    def collect_unseen(
        self, left: i64, top: i64, right: i64, bottom: i64, search: i64, found: list[Proxy]
    ) -> None:
        """Leave out those whose `seen` is `search`. A caller numbers its own searches below zero."""
        self._search = search
        first_column, first_row, end_column, end_row = _squares(left, top, right, bottom)
        if _is_over(end_column - first_column, end_row - first_row, len(self._table)):
            for bucket in self._table:
                self._collect_from(bucket, left, top, right, bottom, found)
        else:
            for row in range(first_row, end_row):
                for column in range(first_column, end_column):
                    self._collect_from(self._table[self._slot(column, row)], left, top, right, bottom, found)
        if len(self._oversized) > 0:
            self._collect_from(self._oversized, left, top, right, bottom, found)

    def _collect_from(
        self, bucket: list[Proxy], left: i64, top: i64, right: i64, bottom: i64, found: list[Proxy]
    ) -> None:
        for proxy in bucket:
            if proxy.meets(left, top, right, bottom) and proxy.seen != self._search:
                proxy.seen = self._search
                found.append(proxy)

    def _file(self, proxy: Proxy) -> None:
        left, top, right, bottom = _squares(proxy.left, proxy.top, proxy.right, proxy.bottom)
        if _is_over(right - left, bottom - top, MAX_SQUARES):
            insert(self._oversized, proxy)
            return
        for row in range(top, bottom):
            for column in range(left, right):
                slot = self._slot(column, row)
                if self._table[slot] is EMPTY:
                    self._table[slot] = []
                insert(self._table[slot], proxy)
                self._entries += 1

    def _grow(self) -> None:
        proxies = {id(proxy): proxy for bucket in self._table for proxy in bucket}
        while self._entries > 1 << self._bits:
            self._bits += 1
        self._table, self._entries = [EMPTY] * int(1 << self._bits), 0
        for proxy in proxies.values():
            self._file(proxy)

    def _slot(self, column: i64, row: i64) -> i64:
        # Fibonacci hashing, kept within an i64.
        return ((row * 40503 + column) & 0x7FFFFFFF) * 0x9E3779B1 >> (32 - self._bits) & (1 << self._bits) - 1


def _squares(left: i64, top: i64, right: i64, bottom: i64) -> tuple[i64, i64, i64, i64]:
    """Return the half-open range of squares that a rectangle is in."""
    last_column, last_row = right >> SQUARE_SHIFT, bottom >> SQUARE_SHIFT
    return left >> SQUARE_SHIFT, top >> SQUARE_SHIFT, last_column + 1, last_row + 1


def _is_over(columns: i64, rows: i64, most: i64) -> bool:
    return columns > most or rows > most or columns * rows > most  # the product alone could overflow


def pixel(coordinate: float) -> i64:
    """Return a pixel within one of a coordinate. Any value gives some pixel, infinity and NaN too."""
    return i64(coordinate if -EDGE < coordinate < EDGE else EDGE if coordinate > 0.0 else -EDGE)
