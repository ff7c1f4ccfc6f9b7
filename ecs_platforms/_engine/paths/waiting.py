"""The clocks of platforms that may halt. Each runs for the share of the tick that there was room for."""

from typing import Final, final

from ..collision.box import Box
from ..collision.impacts import along
from ..collision.space import Space
from ..core.numbers import nearest
from ..core.stage import Stage
from ..platforms.halting import UNHINDERED, Halting
from .following import Following
from .journey import Journey

HALVINGS: Final = 20


@final
class HaltedClocks(Stage):
    def __init__(self, space: Space) -> None:
        self.following: Final[Following] = space.part(Following)
        self.halting: Final[Halting] = space.part(Halting)

    def run(self) -> None:
        following = self.following
        if len(following.waiting) == 0:
            return
        for waited in following.waiting:
            follower = following.followers.get(
                int(waited.entity)
            )  # a user's system may have had it bound anew
            if follower is not None and follower.follow is waited.follow and follower.box is not None:
                follow, box = follower.follow, follower.box
                stopped = follow.stopped  # by a user's system, after it had set off
                if stopped:
                    follow.stopped = False
                follower.journey.spend(self._share(follower.journey, box))
                if stopped:
                    follow.stopped = stopped
                following.count_down(follower)
        following.waiting = []
        following.act()

    def _share(self, journey: Journey, box: Box) -> float:
        way, box.move.halted = box.move.halted, UNHINDERED
        if way == UNHINDERED:
            return 1.0
        reached, early, late = along(way, box.synced_x, box.synced_y), 0.0, 1.0
        x, y = journey.place()
        for _ in range(HALVINGS if along(way, x, y) < reached else 0):
            middle = (early + late) / 2.0
            x, y = journey.foresee(middle).place()
            early, late = (middle, late) if along(way, x, y) <= reached else (early, middle)
        # It stopped on the straight line to where the tick would have ended, which may be off its path.
        if self._go_to(journey.foresee(early), box):
            return early
        self._go_to(journey, box)
        return 0.0

    def _go_to(self, journey: Journey, box: Box) -> bool:
        x, y = journey.place()
        if not self.halting.move_alone(box, nearest(x - box.synced_x), nearest(y - box.synced_y)):
            return False
        box.remainder_x, box.remainder_y = x - box.synced_x, y - box.synced_y
        return True
