"""The short cut for a platform and all that rides it: with nothing else close by, they move as one.

They then keep their contacts. It ends just as carrying each rider would, and leaves to that whatever it is
not sure of.
"""

from typing import Final, cast, final

from mypy_extensions import i64

from ...components._grid import NOTHING
from ..collision.box import BELOW_MAP, Box, is_level_with, overlaps, swept
from ..collision.box_parts import NOBODY
from ..collision.space import Space
from ..collision.spatial_hash import Proxy
from ..collision.terrain import contents, is_free
from ..core.numbers import magnitude


@final
class Convoys:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._found: Final[list[Proxy]] = []
        self._mark: i64 = -1  # which the present members bear; push groups count upward
        # How far any other box may get while the platforms move.
        self._across: i64 = 0
        self._down: i64 = 0

    def move(self, platforms: list[Box]) -> list[Box]:
        """Make the moves that are due wherever the short cut serves, and return the other platforms."""
        across, down, ridden = i64(0), i64(0), False
        for platform in platforms:
            ridden = ridden or len(platform.riders) > 0
            across = max(across, magnitude(platform.move.due_x))
            down = max(down, magnitude(platform.move.due_y))
        if not ridden:
            return platforms
        for body in self.space.pressed:
            for press in body.presses:
                across, down = max(across, press.depth()), max(down, press.depth())
        # A body may be both carried and pushed, and may step up at each pixel.
        self._across, self._down = 2 * across + 1, 2 * down + 1 + (across + 1) * self.space.highest_step
        return [platform for platform in platforms if len(platform.riders) == 0 or not self._move(platform)]

    def _move(self, platform: Box) -> bool:
        dx, dy = platform.move.due_x, platform.move.due_y
        if dx == 0 and dy == 0:
            return True
        self._mark -= 1
        platform.mark = self._mark
        members = [platform]
        left, top, right, bottom = swept(platform.riders[0], dx, dy)
        for carrier in members:  # grows as it goes
            for rider in carrier.riders:
                # A platform that rises by more than a rider's height may bounce the next one up.
                if not _rides_plainly(rider, carrier) or (carrier.is_body and carrier.height < magnitude(dy)):
                    return False
                x, y, end_x, end_y = swept(rider, dx, dy)
                left, top, right, bottom = min(left, x), min(top, y), max(right, end_x), max(bottom, end_y)
                rider.mark = self._mark
                members.append(rider)
        if not self._is_open(platform, left - 1, top - 1, right + 1, bottom + 1):
            return False
        x, y, end_x, end_y = swept(platform, dx, dy)
        if not self._is_alone(min(left, x), min(top, y), max(right, end_x), max(bottom, end_y)):
            return False
        if not is_free(platform, x - 1, y - 1, end_x + 1, end_y + 1):
            platform.mark_stale()  # it passes through tiles, but has contacts with them
        if self.space.move_observer is not None:
            self.space.move_observer.sweeps(members, dx, dy)
        across, down = float(dx), float(dy)
        for box in members:
            box.wake()
            self.space.broad.cover_move(box, dx, dy)
            box.move_by(dx, dy, across, down)
        return True

    def _is_open(self, platform: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        if is_free(platform, left, top, right, bottom):
            return True
        return contents(self.space.grid, left, top, right, bottom) == NOTHING

    def _is_alone(self, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        """Whether no other box is at a rectangle, or could get there."""
        found, across, down = self._found, self._across, self._down
        self.space.broad.collect(left - across, top - down, right + across, bottom + down, found)
        alone = True
        for proxy in found:
            other = cast(Box, proxy.owner)
            if other.mark != self._mark:
                x, y = (across, down) if other.is_body or other.awake else (i64(1), i64(1))
                alone = alone and not overlaps(other, left - x, top - y, right + x, bottom + y)
        found.clear()
        return alone


def _rides_plainly(rider: Box, carrier: Box) -> bool:
    if rider.is_trapped() or len(rider.presses) > 0 or rider.touch & BELOW_MAP or rider.has_fraction():
        return False
    stands = rider.touch & rider.ground() != 0 and is_level_with(rider, carrier)
    return rider.top_down or (stands and rider.dropped_from == NOBODY)
