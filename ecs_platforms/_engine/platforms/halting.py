"""Platforms that stop where room runs out. Each goes in strides over which nothing can jam."""

from typing import Final, final

from mypy_extensions import i64

from ...components.events import Halted
from ..collision.axes import leads_with_y
from ..collision.box import DOWN, HALTED, LEFT, RIGHT, UP, Box, gap, queue_place
from ..collision.reporting import after_moves, before_moves
from ..collision.space import Space, slices_for
from ..core.numbers import magnitude, share
from ..core.roster import BY_ID
from ..core.stage import Stage
from .carrying import Carrying, in_the_way

UNHINDERED: Final[i64] = -1


def _in_order(platforms: list[Box]) -> list[Box]:
    """From above, places along different ways do not compare, so each way takes its turn by id."""
    groups: dict[tuple[int, int], list[Box]] = {}
    for box in platforms:
        way = int(max(min(box.move.due_x, 1), -1)), int(max(min(box.move.due_y, 1), -1))
        groups.setdefault(way if box.top_down else (0, 0), []).append(box)
    return [box for group in groups.values() for box in sorted(group, key=queue_place)]


@final
class Halting(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.carrying: Final[Carrying] = space.part(Carrying)
        self._blocker: Box | None = None

    def run(self) -> None:
        platforms, space = self.carrying.halting, self.space
        if len(platforms) == 0:
            return
        self.carrying.halting, known = [], len(space.events)
        # Front to back, so that the floor of a cabin finds that its roof has made room.
        for platform in _in_order(platforms):
            x, y = platform.x, platform.y
            platform.move.halted = self.travel(platform, platform.move.due_x, platform.move.due_y)
            if self._blocker is None:
                if platform.x != x or platform.y != y:
                    platform.touch &= ~HALTED
                continue
            platform.remainder_x = platform.remainder_y = 0.0
            platform.true_vx = float(platform.x - x) * space.tick_rate
            platform.true_vy = float(platform.y - y) * space.tick_rate
            if platform.touch & HALTED == 0:
                platform.touch |= HALTED
                space.emit(Halted, platform.entity).by = int(self._blocker.entity)
        space.events[known:] = sorted(space.events[known:], key=BY_ID)

    def run_late(self) -> None:
        self.run()

    def travel(self, platform: Box, dx: i64, dy: i64) -> i64:
        """Move as far as there is room, and return the way in which that ran out, or UNHINDERED."""
        platform.move.due_x, platform.move.due_y, self._blocker = dx, dy, None
        slices = (
            slices_for(magnitude(dx), magnitude(dy)) if self.carrying.may_meet_a_body(platform) else i64(1)
        )
        before_moves(self.space)
        way = UNHINDERED
        for turn in range(2 * slices):
            sideways = leads_with_y(platform) == (turn & 1 == 1)
            move = share(dx if sideways else dy, turn >> 1, slices)
            way = (RIGHT if move > 0 else LEFT) if sideways else (DOWN if move > 0 else UP)
            self._push(platform, way, magnitude(move))
            if self._is_blocked():
                break
        if self.space.reports.wanted:
            after_moves(self.space, self.space.agenda.bodies.ordered())
        return way if self._is_blocked() else UNHINDERED

    def _is_blocked(self) -> bool:
        return self._blocker is not None

    def _push(self, platform: Box, way: i64, left: i64) -> None:
        while left > 0 and not self._is_blocked():
            stride = self._safe_stride(platform, way, left)
            if stride == 0:
                return
            self._advance(platform, way, stride)
            left -= stride
            # Whether a step up has room shows only in the trying.
            depth: i64 = 0
            for body in self.space.pressed:
                for press in body.presses:
                    if press.platform is platform and press.way == way and press.depth() > depth:
                        depth, self._blocker = press.depth(), body
            self._advance(platform, way ^ 1, min(depth, stride))

    def _safe_stride(self, platform: Box, way: i64, limit: i64) -> i64:
        self.space.look_ahead(platform, way, limit)
        for body in list(platform.near):  # asking for a body's room may change the list
            distance = gap(platform, body, way)
            if distance < limit and in_the_way(body, platform):
                limit = distance if distance > 0 else self.carrying.group.leeway(body, way, limit)
                if limit == 0:
                    self._blocker = body
                    break
        return limit

    def _advance(self, platform: Box, way: i64, distance: i64) -> None:
        if distance > 0:
            self.carrying.advance(platform, -distance if way & 1 else distance, way & DOWN)
            self.carrying.make_way()
