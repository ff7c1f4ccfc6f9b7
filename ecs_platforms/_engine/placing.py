"""Putting boxes somewhere without sweeping, and getting bodies out of what they land in."""

from typing import final

from mypy_extensions import i64

from ..components._shapes import Part
from ..components.events import Stuck
from .box import CRUSHED, STUCK, Box, collide, intersect, overlaps, stir
from .contacts import set_touch
from .numbers import magnitude, nearest, rounded
from .space import Space
from .terrain import solid_parts
from .trails import begin_trail


@final
class Placing:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.stuck: list[Box] = []
        self.unsettled: list[Box] = []

    def put(self, box: Box, x: float, y: float) -> None:
        """Teleport a box to the nearest pixel; it keeps the remainder."""
        box.remainder_x, box.remainder_y = x - rounded(x), y - rounded(y)
        self._jump(box, nearest(x), nearest(y))
        box.placed = True
        box.active = box.active and box.is_body
        self.disturb(box)
        self.space.announce_teleport(int(box.entity))

    def put_stack(self, box: Box, x: float, y: float) -> None:
        """Teleport a box with its riders, and theirs."""
        dx, dy = float(nearest(x) - box.x), float(nearest(y) - box.y)
        self.put(box, x, y)
        stack = list(box.riders)
        for rider in stack:  # grows as it goes
            self.put(rider, float(rider.x) + dx, float(rider.y) + dy)
            stack += rider.riders

    def _jump(self, box: Box, x: i64, y: i64) -> None:
        stir(box)
        box.put(x, y)
        self.space.broad.fit(box)
        if self.space.trailing:
            begin_trail(box)
        stir(box)

    def disturb(self, box: Box) -> None:
        """Note that a box changed place, size or layers, and may now overlap something."""
        self.space.disturbed = True
        stir(box)
        self.release(box)
        if box.is_body:
            self.unsettle(box)
        else:
            for other in box.near:
                if other.is_body and intersect(box, other):
                    self.unsettle(other)

    def release(self, box: Box) -> None:
        """End every press that a box takes part in."""
        space = self.space
        if len(space.pressed) > 0:
            for body in space.pressed:
                body.presses = [
                    one for one in body.presses if one.body is not box and one.platform is not box
                ]
            space.pressed = [body for body in space.pressed if len(body.presses) > 0]

    def unsettle(self, body: Box) -> None:
        if not body.unsettled:
            body.unsettled = True
            self.unsettled.append(body)

    def forget(self, body: Box) -> None:
        if body.unsettled:
            self.unsettled.remove(body)
        if body.touch & STUCK:
            self.stuck.remove(body)

    def resize(self, body: Box, width: i64, height: i64, about_feet: bool) -> bool:
        """Resize a body, shifting it no further than still covers its old place; False if nothing fits."""
        x, y, old_width, old_height = body.x, body.y, body.width, body.height
        # Its corner may be anywhere that keeps the smaller box inside the larger.
        left, right = x + min(old_width - width, 0), x + max(old_width - width, 0)
        top, bottom = y + min(old_height - height, 0), y + max(old_height - height, 0)
        if about_feet:
            body.x += (old_width >> 1) - (width >> 1)
            body.y += old_height - height
        body.set_size(width, height)
        trapped = body.placed or body.touch & (CRUSHED | STUCK) != 0  # no size would make that worse
        if (
            not self._way_out(body, left - body.x, top - body.y, right - body.x, bottom - body.y)
            and not trapped
        ):
            body.set_size(old_width, old_height)
            self._jump(body, x, y)
            return False
        self._jump(body, body.x, body.y)
        self.disturb(body)
        return True

    def settle(self) -> bool:
        """Get each disturbed or stuck body out of what it overlaps. Return whether any was looked at."""
        for body in self.stuck:
            self.unsettle(body)
        if len(self.unsettled) == 0:
            return False
        queue, self.unsettled = self.unsettled, []
        if len(queue) > 1:
            queue.sort(key=_newcomers_first)
        trapped: list[Box] = []
        for body in queue:  # grows as it goes
            if len(body.presses) == 0 and not self._way_out(
                body, -body.width, -body.height, body.width, body.height
            ):
                trapped.append(body)
                for other in body.near:
                    if (
                        other.is_body
                        and not other.unsettled
                        and intersect(body, other)
                        and collide(body, other)
                    ):
                        other.unsettled = True
                        queue.append(other)
        # One that went later may have freed one that went earlier.
        self.stuck = [body for body in trapped if not self._way_out(body, 0, 0, 0, 0)]
        self.stuck.sort(key=_by_id)
        for body in self.stuck:
            body.unsettled = False
            if body.touch & STUCK == 0:
                set_touch(body, body.touch | STUCK)
                self.space.emit(Stuck, body.entity)
        for body in queue:
            if body.unsettled and body.touch & STUCK:
                set_touch(body, body.touch & ~STUCK)
            body.unsettled = False
        return True

    def _way_out(self, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        """Shift a body the least, within those bounds, that leaves it overlapping nothing."""
        if len(self._obstacles(body, 0, 0, 0, 0)) == 0:
            return True
        obstacles = self._obstacles(body, left, top, right, bottom)
        # A shortest shift puts the body flush with some obstacle, on each axis along which it moves.
        across = {0}
        for part in obstacles:
            across.add(int(part.left - body.width - body.x))
            across.add(int(part.right - body.x))
        best: tuple[int, int, int, int] | None = None
        for dx in sorted(across, key=abs):
            if best is not None and abs(dx) > best[0]:
                break
            if left <= dx <= right:
                column = [
                    one
                    for one in obstacles
                    if one.left < body.x + dx + body.width and body.x + dx < one.right
                ]
                for dy in (_clear_above(column, body), _clear_below(column, body)):
                    # Among equals: along one axis, then upward, then leftward.
                    option = (abs(dx) + int(magnitude(dy)), int(dx != 0 and dy != 0), int(dy), dx)
                    if top <= dy <= bottom and (best is None or option < best):
                        best = option
        if best is None:
            return False
        self._jump(body, body.x + best[3], body.y + best[2])
        return True

    def _obstacles(self, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> list[Part]:
        left += body.x
        top += body.y
        right += body.x + body.width
        bottom += body.y + body.height
        self.space.broad.cover(body, left, top, right, bottom)
        parts = solid_parts(self.space.grid, left, top, right, bottom)
        for other in body.near:
            if not other.one_way and collide(body, other) and overlaps(other, left, top, right, bottom):
                parts.append(Part(other.x, other.y, other.x + other.width, other.y + other.height))
        return parts


def _clear_above(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=_bottom, reverse=True):
        if part.top < y + body.height and y < part.bottom:
            y = part.top - body.height
    return y - body.y


def _clear_below(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=_top):
        if part.top < y + body.height and y < part.bottom:
            y = part.bottom
    return y - body.y


def _top(part: Part) -> int:
    return int(part.top)


def _bottom(part: Part) -> int:
    return int(part.bottom)


def _by_id(body: Box) -> int:
    return int(body.entity)


def _newcomers_first(body: Box) -> tuple[bool, int]:
    return not body.placed, int(-body.entity)
