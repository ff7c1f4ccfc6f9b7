"""The list of a frame's blits, and putting it in order."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from .art import Art

UNSORTED: Final = -1e300  # the foot of a sprite that is not sorted by y

_BY_FOOT: Final[Any] = attrgetter("foot")
_BY_Z: Final[Any] = attrgetter("z")


@final
@mypyc_attr(acyclic=True)
class _Blit:
    def __init__(self, art: Art) -> None:
        self.art = art
        self.x = 0.0
        self.y = 0.0
        self.z = 0.0
        self.foot = 0.0
        self.band: i64 = 0  # while they are being sorted


@final
class DrawList:
    def __init__(self) -> None:
        self.blits: list[_Blit] = []
        self.count: i64 = 0  # of those that are this frame's

    def add(self, art: Art, x: float, y: float, z: float, foot: float) -> None:
        """List art for an entity whose position is at this pixel. They must come in the order of `z`."""
        if self.count == len(self.blits):
            self.blits.append(_Blit(art))
        blit = self.blits[self.count]
        self.count += 1
        x += art.left
        y += art.top
        blit.art = art
        blit.x = min(x + art.slack_x, 0.0) if x < 0.0 else x
        blit.y = min(y + art.slack_y, 0.0) if y < 0.0 else y
        blit.z = z
        blit.foot = foot

    def bands(self, depths: list[float], by_foot: bool) -> list[Iterator[Any]]:
        """Return the blits behind each of `depths`, and then the rest. Each holds only until the next."""
        del self.blits[int(self.count) :]
        blits = _by_foot(self.blits) if by_foot else self.blits
        bands: list[Iterator[Any]] = []
        start: i64 = 0
        for depth in depths:
            stop: i64 = bisect_left(blits, depth, key=_BY_Z)
            bands.append(_Band(blits, start, stop))
            start = stop
        bands.append(_Band(blits, start, self.count))
        return bands


def _by_foot(blits: list[_Blit]) -> list[_Blit]:
    """Return them by z, then foot, then as they came. Insertion finishes what a counting sort has begun."""
    order = _roughly_by_foot(blits)
    patience: i64 = 8 * len(order)
    index: i64 = 0
    for blit in order:
        place = index
        while place > 0 and order[place - 1].foot > blit.foot and order[place - 1].z == blit.z:
            order[place] = order[place - 1]
            place -= 1
        if place < index:
            order[place] = blit
            patience -= index - place
            if patience < 0:  # they crowd into a few bands
                return sorted(sorted(blits, key=_BY_FOOT), key=_BY_Z)
        index += 1  # noqa: SIM113 - `enumerate` would box it
    return order


def _roughly_by_foot(blits: list[_Blit]) -> list[_Blit]:
    """Cut the range of their feet into a band for each blit of one z, and sort them by those bands."""
    count: i64 = len(blits)
    starts, first = vec[i64]([0] * (count + 1)), i64(0)
    while first < count:
        end, z, least, most = first, blits[first].z, 1e300, UNSORTED
        while end < count and blits[end].z == z:
            foot = blits[end].foot
            least, most, end = min(least, foot) if foot > UNSORTED else least, max(most, foot), end + 1
        scale = float(end - first - 1) / (most - least) if 1e-9 < most - least < 1e300 else 0.0
        for index in range(first, end):
            blit = blits[index]
            blit.band = first + (i64((blit.foot - least) * scale) if blit.foot > least and scale else i64(0))
            starts[blit.band + 1] += 1
        first = end
    for band in range(count):
        starts[band + 1] += starts[band]
    order = blits.copy()
    for blit in blits:
        order[starts[blit.band]] = blit
        starts[blit.band] += 1
    return order


@final
class _Band:
    """Yields a run of blits for `fblits`. Compiled, a generator takes twice as long."""

    def __init__(self, blits: list[_Blit], start: i64, stop: i64) -> None:
        self._blits: Final = blits
        self._next = start
        self._stop: Final = stop
        self._parts: list[Any] = []  # what is left of a large picture, the last first

    def __iter__(self) -> "_Band":
        return self

    def __next__(self) -> Any:
        while len(self._parts) == 0:
            if self._next == self._stop:
                raise StopIteration
            blit = self._blits[self._next]
            self._next += 1
            if blit.art.parts is None:
                return blit.art.at(blit.x, blit.y)
            self._parts = blit.art.parts(blit.x, blit.y)[::-1]
        return self._parts.pop()
