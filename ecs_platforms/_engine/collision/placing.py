"""Putting boxes somewhere without sweeping, and getting bodies out of what they land in."""

from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._numbers import magnitude, mix, nearest, rounded
from ...components._shapes import Part
from ...components.characters import HANGING, SLIDING, Character
from ...components.events import Stuck
from ...components.motion import Vector
from ..core.roster import sort_by_id
from .box import APART, LEFT, RIGHT, STUCK, Box, collide, intersect, overlaps, stack_on
from .box_parts import NOBODY
from .contacts import set_touch
from .fractions import trim_fraction
from .space import Space
from .terrain import solid_parts

BY_TOP: Final[Any] = attrgetter("top")
BY_BOTTOM: Final[Any] = attrgetter("bottom")


@final
class Placing:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.stuck: list[Box] = []
        self.unsettled: list[Box] = []
        self._failed_escapes: dict[int, int] = {}  # the surroundings in which each found no way out

    def put(self, box: Box, x: float, y: float) -> None:
        """Teleport a box to the nearest pixel; it keeps the remainder."""
        box.wake()
        box.remainder_x, box.remainder_y = x - rounded(x), y - rounded(y)
        self._jump(box, nearest(x), nearest(y))
        box.placed = True
        box.active = box.active and box.is_body
        self.disturb(box)
        self.space.announce_teleport(int(box.entity))

    def put_entity(self, entity: i64, box: Box | None, position: Vector, x: float, y: float) -> None:
        """Teleport an entity that may have no box."""
        if box is not None:
            self.put(box, x, y)
        else:
            position.x, position.y = x, y
            position._changed()
            self.space.announce_teleport(int(entity))

    def teleport(self, box: Box, x: float, y: float) -> None:
        """Do as `put` does. A short way shows its fraction, so that many of those add up."""
        short = _is_near(box, x, y) and self.space.old_rules is None
        self.put(box, x, y)
        if short:
            box.position.x, box.position.y = x, y
            if box.is_body:
                box.remainder_x = box.remainder_y = 0.0

    def put_as_written(self, body: Box) -> None:
        """Put a body where its `Position` says, which keeps its fraction.

        Within its own size that is a nudge: it goes on with its own move, its jump or its climb.
        """
        x, y = body.position.x, body.position.y
        pixel_x, pixel_y = body.written_pixel()
        if self.space.old_rules is not None:
            self.put(body, x, y)
        elif pixel_x == body.synced_x and pixel_y == body.synced_y:
            trim_fraction(body, body.touch, 0)
        else:
            if _is_near(body, pixel_x, pixel_y):
                body.placed = True
                self._jump(body, i64(pixel_x), i64(pixel_y))
                self.disturb(body)
            else:
                self.put(body, pixel_x, pixel_y)
            body.position.x, body.position.y = x, y

    def put_stack(self, box: Box, x: float, y: float) -> None:
        """Teleport a box with its riders, and theirs."""
        dx, dy = float(nearest(x) - box.x), float(nearest(y) - box.y)
        self.teleport(box, x, y)
        for rider in stack_on(box)[1:]:
            self.put(rider, float(rider.x) + dx, float(rider.y) + dy)

    def turn_over(self, body: Box) -> None:
        """Swap a body's head and feet. It lets go of its support, and its riders of it."""
        body.wake()
        for rider in list(body.riders):
            rider.set_parent(None)
        body.set_parent(None)
        body.upside_down = not body.upside_down
        body.orient()
        body.grounded = body.dropping = body.rising = False
        body.dropped_from = NOBODY
        body.mark_all_stale()
        self.space.disturbed = True
        self.space.announce_teleport(int(body.entity))

    def _jump(self, box: Box, x: i64, y: i64) -> None:
        box.mark_all_stale()
        box.put(x, y)
        box.position._changed()
        self.space.broad.fit(box)
        if self.space.agenda.keeps_trails:
            box.begin_trail()
        box.mark_all_stale()
        if self.space.move_observer is not None:
            self.space.move_observer.appears(box)

    def disturb(self, box: Box) -> None:
        """Note that a box changed place, size or layers, and may now overlap something."""
        self.space.disturbed = True
        box.mark_all_stale()
        self.release(box)
        if self.space.move_observer is not None:
            self.space.move_observer.appears(box)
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
                body.presses = [one for one in body.presses if box is not body and box is not one.platform]
            space.pressed = [body for body in space.pressed if len(body.presses) > 0]

    def unsettle(self, body: Box) -> None:
        if not body.unsettled:
            body.wake()
            body.unsettled = True
            self.unsettled.append(body)

    def forget(self, body: Box) -> None:
        if len(self._failed_escapes) > 0:
            self._failed_escapes.pop(int(body.entity), None)
        if body.touch & STUCK and body in self.stuck:  # the planner empties the list as it goes back
            self.stuck.remove(body)

    def resize(self, body: Box, width: i64, height: i64, about_feet: bool) -> bool:
        """Resize a body, shifting it no further than still covers its old place; False if nothing fits."""
        body.wake()
        x, y, old_width, old_height = body.x, body.y, body.width, body.height
        # Its corner may be anywhere that keeps the smaller box inside the larger.
        left, right = x + min(old_width - width, 0), x + max(old_width - width, 0)
        top, bottom = y + min(old_height - height, 0), y + max(old_height - height, 0)
        wall, hangs = _held_wall(self.space, body)
        if wall != APART:
            body.x += old_width - width if wall == RIGHT else i64(0)
        elif about_feet:
            body.x += (old_width >> 1) - (width >> 1)
        if body.top_down:
            body.y += (old_height >> 1) - (height >> 1) if about_feet else i64(0)
        elif body.upside_down if hangs else about_feet and not body.upside_down:
            body.y += old_height - height
        body.width, body.height = width, height
        trapped = body.placed or body.is_trapped()  # no size would make that worse
        fits = self._shift_clear(body, left - body.x, top - body.y, right - body.x, bottom - body.y)
        if not fits and not trapped:
            body.width, body.height = old_width, old_height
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
        queue, self.unsettled = [body for body in self.unsettled if not body.gone], []
        if len(queue) == 0:
            return False
        if len(queue) > 1:
            queue.sort(key=_newcomers_first)
        trapped: list[Box] = []
        for body in queue:  # grows as it goes
            if len(body.presses) == 0 and not self._escape(body):
                trapped.append(body)
                for other in body.near:
                    waiting = other.unsettled or not other.is_body
                    if not waiting and intersect(body, other) and collide(body, other):
                        other.wake()
                        other.unsettled = True
                        queue.append(other)
        # One that went later may have freed one that went earlier.
        self.stuck = [body for body in trapped if not is_clear(self.space, body)]
        sort_by_id(self.stuck)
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

    def _escape(self, body: Box) -> bool:
        """Free a body within its own size. One that could not is not tried again until something changes."""
        if is_clear(self.space, body):
            return True
        key = int(_hash_surroundings(self.space, body))
        if self._failed_escapes.get(int(body.entity)) == key:
            return False
        if self._shift_clear(body, -body.width, -body.height, body.width, body.height):
            return True
        self._failed_escapes[int(body.entity)] = key
        return False

    def _shift_clear(self, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> bool:
        shift = way_out(self.space, body, left, top, right, bottom)
        if shift is not None:
            x, y = body.position.x, body.position.y
            self._jump(body, body.x + shift[0], body.y + shift[1])
            # On an axis that was not in the way it keeps its fraction, and so slides at an even speed.
            if shift[0] == 0 and abs(x - body.synced_x) < 1.0:
                body.position.x = x
            if shift[1] == 0 and abs(y - body.synced_y) < 1.0:
                body.position.y = y
        return shift is not None


def _is_near(box: Box, x: float, y: float) -> bool:
    return abs(x - box.synced_x) < float(box.width) and abs(y - box.synced_y) < float(box.height)


def _held_wall(space: Space, body: Box) -> tuple[i64, bool]:
    """Return the way to the wall that a character holds, or APART, and whether it hangs by its hands."""
    character = space.entities[int(body.entity)].get(Character)
    if not isinstance(character, Character) or character._mode not in (SLIDING, HANGING):
        return APART, False
    return (RIGHT if character.facing > 0 else LEFT), character._mode == HANGING


def _newcomers_first(body: Box) -> tuple[bool, int]:
    return not body.placed, int(-body.entity)


def is_clear(space: Space, body: Box) -> bool:
    right, bottom = body.x + body.width, body.y + body.height
    space.broad.cover(body, body.x, body.y, right, bottom)
    for other in body.near:
        if intersect(body, other) and _is_solid(other, body):
            return False
    return len(solid_parts(space.grid, body.x, body.y, right, bottom)) == 0


def way_out(space: Space, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> tuple[int, int] | None:
    """Return the least shift that leaves a body overlapping nothing, if there is one.

    The bounds are offsets from where it is: how far left, up, right and down its corner may go.
    """
    obstacles = _obstacles(space, body, left, top, right, bottom)
    # A shortest shift puts the body flush with some obstacle, on each axis along which it moves.
    across, flip = {0}, -1 if body.upside_down else 1
    for part in obstacles:
        across.add(int(part.left - body.width - body.x))
        across.add(int(part.right - body.x))
    best: tuple[int, int, int, int] | None = None
    for dx in sorted(across, key=abs):
        if best is not None and abs(dx) > best[0]:
            break
        if left <= dx <= right:
            x = body.x + dx
            column = [part for part in obstacles if part.left < x + body.width and x < part.right]
            for dy in (_clear_above(column, body), _clear_below(column, body)):
                # Among equals: along one axis, then upward, then leftward.
                option = (abs(dx) + int(magnitude(dy)), int(dx != 0 and dy != 0), flip * int(dy), dx)
                if top <= dy <= bottom and (best is None or option < best):
                    best = option
    return None if best is None else (best[3], flip * best[2])


def _hash_surroundings(space: Space, body: Box) -> i64:
    """Return a hash of all that a way out within a body's own size depends on."""
    left, top = body.x - body.width, body.y - body.height
    right, bottom = body.x + 2 * body.width, body.y + 2 * body.height
    space.broad.cover(body, left, top, right, bottom)
    key = _mix_box(space.grid.version, body)
    for other in body.near:
        if overlaps(other, left, top, right, bottom) and _is_solid(other, body):
            key = _mix_box(key, other)
    return key


def _mix_box(key: i64, box: Box) -> i64:
    return mix(mix(mix(mix(key, box.x), box.y), box.width), box.height)


def _is_solid(other: Box, body: Box) -> bool:
    return not other.one_way and collide(body, other)


def _obstacles(space: Space, body: Box, left: i64, top: i64, right: i64, bottom: i64) -> list[Part]:
    left, top = left + body.x, top + body.y
    right, bottom = right + body.x + body.width, bottom + body.y + body.height
    space.broad.cover(body, left, top, right, bottom)
    parts = solid_parts(space.grid, left, top, right, bottom)
    for other in body.near:
        if overlaps(other, left, top, right, bottom) and _is_solid(other, body):
            parts.append(Part(other.x, other.y, other.x + other.width, other.y + other.height))
    return parts


def _clear_above(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=BY_BOTTOM, reverse=True):
        if part.top < y + body.height and y < part.bottom:
            y = part.top - body.height
    return y - body.y


def _clear_below(column: list[Part], body: Box) -> i64:
    y = body.y
    for part in sorted(column, key=BY_TOP):
        if part.top < y + body.height and y < part.bottom:
            y = part.bottom
    return y - body.y
