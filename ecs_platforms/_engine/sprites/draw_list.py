"""What one frame blits. Its records are small and reused, because a crowded frame is bound by memory."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64

from .art import Art

BY_FOOT: Final[Any] = attrgetter("foot")
BY_Z: Final[Any] = attrgetter("z")


@final
class Blit:
    def __init__(self, art: Art) -> None:
        self.art = art
        self.x = 0.0
        self.y = 0.0
        self.z = 0.0
        self.foot = 0.0


@final
class DrawList:
    def __init__(self) -> None:
        self.blits: Final[list[Blit]] = []
        self.count: i64 = 0  # of those that are this frame's

    def add(self, art: Art, x: float, y: float, z: float, foot: float) -> None:
        """List art for an entity whose position is at this pixel. They must come in the order of `z`."""
        if self.count == len(self.blits):
            self.blits.append(Blit(art))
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
        blits = self.blits
        del blits[int(self.count) :]
        if by_foot:
            blits.sort(key=BY_FOOT)
            blits.sort(key=BY_Z)  # two sorts by floats are quicker than one by pairs
        bands: list[Iterator[Any]] = []
        start: i64 = 0
        for depth in depths:
            stop: i64 = bisect_left(blits, depth, key=BY_Z)
            bands.append(_one_by_one(blits, start, stop))
            start = stop
        bands.append(_one_by_one(blits, start, self.count))
        return bands


def _one_by_one(blits: list[Blit], start: i64, stop: i64) -> Iterator[Any]:
    for index in range(start, stop):
        blit = blits[index]
        yield blit.art.at(blit.x, blit.y)
