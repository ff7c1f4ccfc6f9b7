"""Finding what is in a rectangle. Collisions, sensors, queries and drawing all use this index.

It is a hierarchy of loose grids. Bounds are filed once, by their top-left corner, in the finest grid
where they are at most two cells long. The smallest cell follows the searches, so any unit of length suits it.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ..core.roster import Record

EDGE: Final = 4398046511104.0  # 2**42: further out, all is at the edge
LARGEST: Final[i64] = 60  # as a power of two, like all sizes of cells
LEAST_BITS: Final[i64] = 3

NO_OWNER: Final = Record(0)


@final
class Proxy:
    """The bounds under which something is filed. They may be fat, so that a short move changes nothing."""

    def __init__(self, owner: Record) -> None:
        self.left: i64 = 0
        self.top: i64 = 0
        self.right: i64 = 0
        self.bottom: i64 = 0
        self.next: Proxy | None = None  # in its bucket
        self.owner = owner
        self.previous: Proxy | None = None
        self.home: SpatialHash | None = None
        self.grid: LooseGrid | None = None

    def encloses(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        """Whether a rectangle is inside, with a pixel to spare."""
        # All four differences are negative. As one test of sign bits, it is a branch that predicts well.
        return (self.left - left) & (right - self.right) & (self.top - top) & (bottom - self.bottom) < 0

    def meets(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        return (self.left - right) & (left - self.right) & (self.top - bottom) & (top - self.bottom) < 0

    def overlaps(self, other: "Proxy") -> bool:
        return self.meets(other.left, other.top, other.right, other.bottom)

    def is_in(self, column: i64, row: i64, size: i64) -> bool:
        return (self.left >> size ^ column) | (self.top >> size ^ row) == 0

    def hide(self) -> None:
        """Have one that is not filed overlap nothing."""
        self.left = self.right = 1 << LARGEST

    def leave(self) -> None:
        if self.grid is not None:
            self.grid.remove(self)
        if self.home is not None:
            self.home.count -= 1
            self.home = None

    def retire(self) -> None:
        """Leave for good. The owner holds it in turn, so only the garbage collector would free the two."""
        self.leave()
        self.owner = NO_OWNER


NOTHING: Final = Proxy(NO_OWNER)
NOTHING.hide()


@final
class LooseGrid:
    """Cells of one size. Those that hash alike share a bucket, since a dict would box each key."""

    def __init__(self, size: i64) -> None:
        self.size: Final = size
        self.count: i64 = 0
        self.widest: i64 = 0  # of all that it has held
        self.tallest: i64 = 0
        self.buckets = vec[Proxy | None]()  # compiled, its items are read without a call
        self.coarser: LooseGrid | None = None
        self._bits: i64 = 0

    def add(self, proxy: Proxy) -> None:
        if 2 * self.count >= len(self.buckets) or (64 * self.count < len(self.buckets) - 64):
            self._resize()
        self._link(proxy)
        self.count += 1

    def _link(self, proxy: Proxy) -> None:
        slot = self._slot(proxy.left >> self.size, proxy.top >> self.size)
        first = self.buckets[slot]
        if first is not None:
            first.previous = proxy
        proxy.grid, proxy.next, proxy.previous = self, first, None
        self.buckets[slot] = proxy

    def remove(self, proxy: Proxy) -> None:
        before, after = proxy.previous, proxy.next
        if before is None:
            self.buckets[self._slot(proxy.left >> self.size, proxy.top >> self.size)] = after
        else:
            before.next = after
        if after is not None:
            after.previous = before
        proxy.grid = proxy.next = proxy.previous = None
        self.count -= 1

    def proxies(self) -> list[Proxy]:
        found: list[Proxy] = []
        for proxy in self.buckets:
            while proxy is not None:
                found.append(proxy)
                proxy = proxy.next
        return found

    def collect(
        self, left: i64, top: i64, right: i64, bottom: i64, found: list[Proxy], known: Proxy
    ) -> tuple[i64, i64]:
        """Return how many cells it looked in, and how many proxies it met there in vain."""
        size, misses = self.size, i64(0)
        first_column, first_row = left - self.widest >> size, top - self.tallest >> size
        columns, rows = (right >> size) - first_column + 1, (bottom >> size) - first_row + 1
        most: i64 = len(self.buckets)
        if columns > most or rows > most or columns * rows > most:  # the product alone could overflow
            for one in self.proxies():
                if one.meets(left, top, right, bottom) and not one.overlaps(known):
                    found.append(one)
            return most, i64(0)
        for row in range(first_row, first_row + rows):
            for column in range(first_column, first_column + columns):
                proxy = self.buckets[self._slot(column, row)]
                while proxy is not None:
                    if not proxy.meets(left, top, right, bottom):
                        misses += i64(proxy.is_in(column, row, size))
                    elif not proxy.overlaps(known) and proxy.is_in(column, row, size):
                        found.append(proxy)
                    proxy = proxy.next
        return columns * rows, misses

    def _resize(self) -> None:
        proxies, self._bits = self.proxies(), LEAST_BITS
        while 2 * self.count >= 1 << self._bits:
            self._bits += 1
        self.buckets = vec[Proxy | None]([None] * int(1 << self._bits))
        for proxy in proxies:
            self._link(proxy)

    def _slot(self, column: i64, row: i64) -> i64:
        # Fibonacci hashing, kept within an i64. Runs of 32 cells stay together, for the processor's cache.
        run = ((row * 40503 + (column >> 5)) & 0x7FFFFFFF) * 0x9E3779B1 >> (32 - self._bits)
        return run + (column & 31) & (1 << self._bits) - 1


class SpatialHash:
    def __init__(self, smallest: i64 = 6) -> None:
        self.count: i64 = 0
        self.finest = LooseGrid(smallest)
        # What searches have cost since the finest grid was chosen.
        self._cells: i64 = 0
        self._misses: i64 = 0

    def put(self, proxy: Proxy, left: i64, top: i64, right: i64, bottom: i64) -> None:
        """Add a proxy, or give one that is here new bounds."""
        if proxy.home is not self:
            proxy.leave()
            proxy.home = self
            self.count += 1
        grid, old = self._grid_for(max(right - left, bottom - top)), proxy.grid
        refile = grid is not old or ((left ^ proxy.left) | (top ^ proxy.top)) >> grid.size != 0
        if refile and old is not None:
            old.remove(proxy)
        proxy.left, proxy.top, proxy.right, proxy.bottom = left, top, right, bottom
        grid.widest, grid.tallest = max(grid.widest, right - left), max(grid.tallest, bottom - top)
        if refile:
            grid.add(proxy)

    def collect(
        self, left: i64, top: i64, right: i64, bottom: i64, found: list[Proxy], known: Proxy = NOTHING
    ) -> None:
        """Add to `found`, in any order, each proxy that overlaps a rectangle but not `known`."""
        if self.count == 0:
            return
        grid: LooseGrid | None = self.finest
        while grid is not None:
            if grid.count > 0:
                cells, misses = grid.collect(left, top, right, bottom, found, known)
                self._cells += cells
                self._misses += misses * i64(grid is self.finest)  # smaller cells would not help the others
            grid = grid.coarser
        if self._cells + self._misses > 32 * self.count + 512:  # which pays for filing all anew
            self._tune()

    def _grid_for(self, extent: i64) -> LooseGrid:
        grid = self.finest
        while extent > 2 << grid.size and grid.size < LARGEST:
            coarser = grid.coarser
            if coarser is None:
                coarser = grid.coarser = LooseGrid(grid.size + 1)
            grid = coarser
        return grid

    def _tune(self) -> None:
        """Choose cells that hold about one proxy each, where searches are made."""
        size, cells, misses = self.finest.size, self._cells, self._misses
        self._cells = self._misses = 0
        if 16 * misses < cells and size < LARGEST:
            size += 1
        while misses > 3 * cells and size > 0:
            size, misses = size - 1, misses >> 2
        if size != self.finest.size:
            grid: LooseGrid | None = self.finest
            self.finest = LooseGrid(size)
            while grid is not None:
                for proxy in grid.proxies():
                    proxy.grid = None
                    self.put(proxy, proxy.left, proxy.top, proxy.right, proxy.bottom)
                grid = grid.coarser


def pixel(coordinate: float) -> i64:
    """Return a pixel within one of a coordinate. Any value gives some pixel, infinity and NaN too."""
    return i64(coordinate if -EDGE < coordinate < EDGE else EDGE if coordinate > 0.0 else -EDGE)
