"""The short cut for a platform and all that rides it: with nothing in their way, they move as one.

They then keep their contacts. It ends just as carrying each rider would, and leaves to that whatever it is
not sure of.
"""

from typing import Final, cast, final

from mypy_extensions import i64, mypyc_attr

from ...components._grid import NOTHING
from ...components._numbers import magnitude
from ..collision.box import BELOW_MAP, Box, is_level_with, overlaps, swept
from ..collision.box_parts import NOBODY
from ..collision.space import Space
from ..collision.spatial_hash import Proxy
from ..collision.terrain import contents, is_free
from ..core.roster import insert

# How free a convoy's way is.
ALONE: Final[i64] = 0  # nothing could get there
TIGHT: Final[i64] = 1  # nothing gets there, unless some platform pushes it
BLOCKED: Final[i64] = 2


@final
@mypyc_attr(acyclic=True)
class Convoy:
    """Its members, which bear their platform's mark, and the rectangle that they sweep."""

    def __init__(self, platform: Box) -> None:
        self.platform: Final = platform
        self.members: Final = [platform]
        self.dx: Final = platform.move.due_x
        self.dy: Final = platform.move.due_y
        self.left, self.top, self.right, self.bottom = swept(platform, self.dx, self.dy)
        self.is_plain = True  # all ride firmly, and clear of tiles

    def gather(self, space: Space) -> None:
        dx, dy, platform = self.dx, self.dy, self.platform
        left, top, right, bottom = swept(platform.riders[0], dx, dy)
        for carrier in self.members:  # grows as it goes
            # A platform that rises by more than a rider's height may bounce the next one up.
            low = carrier.is_body and carrier.height < magnitude(dy)
            for rider in carrier.riders:
                if low or not _rides_plainly(rider, carrier):
                    self.is_plain = False
                    return
                x, y, end_x, end_y = swept(rider, dx, dy)
                left, top, right, bottom = min(left, x), min(top, y), max(right, end_x), max(bottom, end_y)
                rider.mark = platform.mark
                self.members.append(rider)
        known = is_free(platform, left - 1, top - 1, right + 1, bottom + 1)
        self.is_plain = known or contents(space.grid, left - 1, top - 1, right + 1, bottom + 1) == NOTHING
        self.left, self.top = min(self.left, left), min(self.top, top)
        self.right, self.bottom = max(self.right, right), max(self.bottom, bottom)

    def meets(self, other: Box, dx: i64, dy: i64) -> bool:
        """Whether it would meet a box that makes a move, or change the contacts of either."""
        across = i64(dx != self.dx or dy != self.dy)  # two that move alike may touch
        down = across + other.step * i64(other.always_recheck)
        left, top, right, bottom = swept(other, dx, dy)
        in_line = left - across < self.right and self.left < right + across
        return in_line and top - down < self.bottom and self.top < bottom + down

    def move(self, space: Space) -> None:
        dx, dy, platform = self.dx, self.dy, self.platform
        left, top, right, bottom = swept(platform, dx, dy)
        if not is_free(platform, left - 1, top - 1, right + 1, bottom + 1):
            platform.mark_stale()  # it passes through tiles, but has contacts with them
        if space.move_observer is not None:
            space.move_observer.sweeps(self.members, dx, dy)
        across, down = float(dx), float(dy)
        for box in self.members:
            box.wake()
            space.broad.cover_move(box, dx, dy)
            box.move_by(dx, dy, across, down)


@final
class Convoys:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._found: Final[list[Proxy]] = []
        self._platforms: list[Box] = []  # those that are moving
        self._mark: i64 = -1  # that the last of them bears; push groups count upward
        # How far any box may get while they move.
        self._across: i64 = 0
        self._down: i64 = 0

    def move(self, platforms: list[Box]) -> list[Box]:
        """Make the moves that are due wherever the short cut serves, and return the other platforms."""
        waiting: list[Convoy] = []
        rest: list[Box] = []
        self._begin(platforms)
        for platform in platforms:
            if len(platform.riders) == 0:
                rest.append(platform)
            elif platform.move.due_x != 0 or platform.move.due_y != 0:
                convoy = Convoy(platform)
                convoy.gather(self.space)
                if self._judge(convoy) == ALONE:
                    convoy.move(self.space)
                else:
                    waiting.append(convoy)
        # Only now do all riders bear the marks that say where they are going.
        calm = len(waiting) > 0 and not self._any_blocked(waiting) and len(self.space.pressed) == 0
        calm = calm and not self._any_blocked([Convoy(platform) for platform in rest])
        for convoy in waiting:
            if calm:
                convoy.move(self.space)
            else:
                insert(rest, convoy.platform)
        self._platforms = []
        return rest

    def _begin(self, platforms: list[Box]) -> None:
        across = down = i64(0)
        for platform in platforms:
            platform.mark = self._mark = self._mark - 1
            across = max(across, magnitude(platform.move.due_x))
            down = max(down, magnitude(platform.move.due_y))
        for body in self.space.pressed:
            for press in body.presses:
                across, down = max(across, press.depth()), max(down, press.depth())
        # A body may be both carried and pushed, and may step up at each pixel.
        self._across, self._down = 2 * across + 1, 2 * down + 1 + (across + 1) * self.space.highest_step
        self._platforms = platforms

    def _any_blocked(self, convoys: list[Convoy]) -> bool:
        for convoy in convoys:  # noqa: SIM110 - a generator would cost an allocation
            if self._judge(convoy) == BLOCKED:
                return True
        return False

    def _judge(self, convoy: Convoy) -> i64:
        if not convoy.is_plain:
            return BLOCKED
        left, top = convoy.left - self._across, convoy.top - self._down
        right, bottom = convoy.right + self._across, convoy.bottom + self._down
        found, ridden, worst = self._found, len(convoy.members) > 1, ALONE
        self.space.broad.collect(left, top, right, bottom, found)
        for proxy in found:
            other = cast(Box, proxy.owner)
            foreign = other.mark != convoy.platform.mark and (ridden or other.is_body)
            if foreign and overlaps(other, left, top, right, bottom):
                dx, dy = self._move_of(other)
                if convoy.meets(other, dx, dy):
                    worst = BLOCKED
                elif other.is_body or dx | dy != 0:
                    worst = max(worst, TIGHT)
        found.clear()
        return worst

    def _move_of(self, box: Box) -> tuple[i64, i64]:
        """Return the move of the platform whose mark a box bears, if it bears one."""
        from_end = box.mark - self._mark
        if not 0 <= from_end < len(self._platforms):
            return 0, 0
        move = self._platforms[-1 - from_end].move
        return move.due_x, move.due_y


def _rides_plainly(rider: Box, carrier: Box) -> bool:
    if rider.is_trapped() or len(rider.presses) > 0 or rider.touch & BELOW_MAP or rider.has_fraction():
        return False
    stands = rider.touch & rider.ground() != 0 and is_level_with(rider, carrier)
    return rider.top_down or (stands and rider.dropped_from == NOBODY)
