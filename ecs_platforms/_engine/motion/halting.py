"""Platforms that stop where room runs out. Each goes in strides over which nothing can jam.

Those that make the same move go in lockstep, since they may be the parts of one lift.
"""

from typing import Final, final

from mypy_extensions import i64

from ...components.events import Halted
from ..collision.box import HALTED, Box, gap, leads_with_y, queue_place
from ..collision.fractions import show_fraction
from ..collision.reporting import after_moves, before_moves
from ..collision.space import Space, leg, slices_for
from ..core.roster import BY_ID
from ..core.stage import Stage
from .carrying import Carrying, in_the_way

UNHINDERED: Final[i64] = -1


@final
class Halting(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.carrying: Final[Carrying] = space.part(Carrying)
        self._group: list[Box] = []  # those that are still under way

    def run(self) -> None:
        platforms, space = self.carrying.halting, self.space
        if len(platforms) == 0:
            return
        self.carrying.halting, known = [], len(space.events)
        starts = [(platform, int(platform.x), int(platform.y)) for platform in platforms]
        for group in _groups(platforms):
            self._travel(group)
        for platform, x, y in starts:
            if platform.aim.halted == UNHINDERED:
                show_fraction(platform)
                if platform.x != x or platform.y != y:
                    platform.touch &= ~HALTED
                continue
            platform.remainder_x = platform.remainder_y = 0.0
            platform.true_vx = float(platform.x - x) * space.tick_rate
            platform.true_vy = float(platform.y - y) * space.tick_rate
            if platform.touch & HALTED == 0:
                platform.touch |= HALTED
                space.emit(Halted, platform.entity).by = int(platform.move.jammed_by)
        space.events[known:] = sorted(space.events[known:], key=BY_ID)

    def move_alone(self, platform: Box, dx: i64, dy: i64) -> bool:
        """Move as far as there is room, and return whether that was all the way."""
        platform.move.due_x, platform.move.due_y = dx, dy
        self._travel([platform])
        way, platform.aim.halted = platform.aim.halted, UNHINDERED
        return way == UNHINDERED

    def _travel(self, group: list[Box]) -> None:
        """Make the move that is due, and set each one's `halted`."""
        dx, dy, y_first = group[0].move.due_x, group[0].move.due_y, leads_with_y(group[0])
        slices: i64 = 1
        for platform in group:
            platform.aim.halted, platform.aim.in_lockstep = UNHINDERED, True
            if slices == 1 and self.carrying.may_meet_a_body(platform):
                slices = slices_for(dx, dy)
        self._group = group
        before_moves(self.space)
        for index in range(2 * slices):
            way, distance = leg(dx, dy, y_first, index, slices)
            self._push(way, distance)
        for platform in group:
            platform.aim.in_lockstep = False
        self._group = []
        after_moves(self.space)

    def _push(self, way: i64, left: i64) -> None:
        while left > 0 and len(self._group) > 0:
            stride, size = left, len(self._group)
            for platform in self._group:
                stride = self._safe_stride(platform, way, stride) or stride
            self._group = [platform for platform in self._group if platform.aim.in_lockstep]
            if len(self._group) == size:  # else the others were counting on one that has stopped
                self._advance(way, stride)
                left -= stride - self._back_off(way, stride)

    def _safe_stride(self, platform: Box, way: i64, limit: i64) -> i64:
        """Return how far a platform can go before anything new is met. With no room at all it stops."""
        self.space.look_ahead(platform, way, limit)
        for body in list(platform.near):  # asking for a body's room may change the list
            distance = gap(platform, body, way)
            if distance < limit and in_the_way(body, platform):
                limit = distance if distance > 0 else self.carrying.group.free_travel(body, way, limit)
                if limit == 0:
                    self._stop(platform, way, body)
                    break
        return limit

    def _back_off(self, way: i64, stride: i64) -> i64:
        """Whether a step up has room shows only in the trying. Undo what had none, and return how much."""
        presses = [press for body in self.space.pressed for press in body.presses]
        presses = [press for press in presses if press.platform.aim.in_lockstep]
        depth: i64 = 0
        for press in presses:
            if press.way == way and press.depth() > 0:
                depth = max(depth, min(press.depth(), stride))
                self._stop(press.platform, way, press.body)
        if depth > 0:
            self._advance(way ^ 1, depth)
            self._group = [platform for platform in self._group if platform.aim.in_lockstep]
        return depth

    def _stop(self, platform: Box, way: i64, blocker: Box) -> None:
        platform.aim.halted, platform.aim.in_lockstep = way, False
        platform.move.jammed_by = blocker.entity

    def _advance(self, way: i64, distance: i64) -> None:
        for platform in self._group:
            self.carrying.advance(platform, way, distance)
        self.carrying.make_way()


def _groups(platforms: list[Box]) -> list[list[Box]]:
    """Front to back. From above, places along different ways do not compare, so each way takes its turn."""
    by_way: dict[tuple[int, int], list[Box]] = {}
    for box in platforms:
        way = int(max(min(box.move.due_x, 1), -1)), int(max(min(box.move.due_y, 1), -1))
        by_way.setdefault(way if box.top_down else (0, 0), []).append(box)
    by_move: dict[tuple[int, int, bool], list[Box]] = {}
    for boxes in by_way.values():
        for box in sorted(boxes, key=queue_place):
            by_move.setdefault((int(box.move.due_x), int(box.move.due_y), leads_with_y(box)), []).append(box)
    return list(by_move.values())
