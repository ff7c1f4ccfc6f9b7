"""Moving the platforms, carrying their riders, pushing what is in their way, and judging crushes.

One axis at a time, every platform moves at once, and notes a press on each body that it has moved
into. Riders then get their carry, and pressed bodies are pushed clear. A press that remains after
all platforms have moved is a crush.
"""

from typing import Final, final

from mypy_extensions import i64

from ..collision.box import (
    DOWN,
    NO_PRESSES,
    STUCK,
    Box,
    Press,
    collide,
    gap,
    in_line,
    intersect,
    is_level_with,
    leads_with_y,
    overlaps,
    standing_order,
    swept,
)
from ..collision.box_parts import NOBODY
from ..collision.fractions import is_rewritten, show_fraction
from ..collision.impacts import strike
from ..collision.push_group import PRESS, PushGroup
from ..collision.reporting import after_moves, before_moves
from ..collision.space import Space, leg, slices_for
from ..collision.unobstructed import move_unobstructed
from ..core.stage import Stage
from .convoys import Convoys
from .platforms import halts, planned_moves


@final
class Carrying(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.convoys: Final = Convoys(space)
        self.moved = False  # whether any platform did, the last time
        self.late_starts: dict[int, tuple[float, float]] = {}  # whence those came that moved after all else
        self.halting: list[Box] = []
        self._passed: Final[list[Box]] = []  # the bodies whose `passed_by` is set

    def run(self) -> None:
        for body in self.space.pressed:  # not sooner, as crushes may be judged more than once in a tick
            for press in body.presses:
                press.fresh = False
        self.dispatch(planned_moves(self.space, False))

    def is_late(self) -> bool:
        for box in self.space.agenda.platforms.ordered():  # noqa: SIM110 - a generator would cost an allocation
            if box.active or is_rewritten(box):
                return True
        return False

    def move_late(self) -> None:
        """Move the platforms that have been sent on since the carry."""
        starts = {int(box.entity): exact_place(box) for box in self.space.agenda.platforms.ordered()}
        moving = planned_moves(self.space, True)
        for box in moving:
            self.late_starts.setdefault(int(box.entity), starts[int(box.entity)])
        self.dispatch(moving)

    def dispatch(self, platforms: list[Box]) -> None:
        """Move these, but leave those that halt to `Halting`, as their room depends on all the others."""
        self.halting = [platform for platform in platforms if halts(platform)]
        going = platforms if len(self.halting) == 0 else [one for one in platforms if not halts(one)]
        self.move(going)
        for platform in going:
            show_fraction(platform)
        self.moved = len(platforms) > 0

    def move(self, platforms: list[Box]) -> None:
        """Move each of `platforms` by what is due."""
        self.moved = len(platforms) > 0
        if not self.moved:
            return
        before_moves(self.space)
        slices: i64 = 1
        for platform in platforms:
            wanted = slices_for(platform.move.due_x, platform.move.due_y)
            if wanted > slices and self.may_meet_a_body(platform):
                slices = wanted
        platforms = self.convoys.move(platforms)
        for index in range(2 * slices):
            self._advance_all(platforms, index, slices)
            if index & 1:  # a slice ends
                for body in self.space.pressed:
                    for press in body.presses:
                        press.outlasted |= in_line(press.platform, body, press.way) and press.depth() > 0
        after_moves(self.space)

    def _advance_all(self, platforms: list[Box], index: i64, slices: i64) -> None:
        """Have every platform make one leg of its move."""
        for platform in platforms:
            move, y_first = platform.move, platform.top_down and leads_with_y(platform)
            if (move.due_x if y_first == (index & 1 == 1) else move.due_y) != 0:  # most keep to one axis
                way, distance = leg(move.due_x, move.due_y, y_first, index, slices)
                if distance > 0:
                    self.advance(platform, way, distance)
        self.make_way()

    def may_meet_a_body(self, platform: Box) -> bool:
        left, top, right, bottom = swept(platform, platform.move.due_x, platform.move.due_y)
        # By the boxes themselves, not their fat bounds, which depend on history.
        for other in self.space.broad.bodies_in(left - 1, top - 1, right + 1, bottom + 1):
            if overlaps(other, left - 1, top - 1, right + 1, bottom + 1):
                return True
        return False

    def advance(self, platform: Box, way: i64, distance: i64) -> None:
        """Move a platform, and note its presses and its riders' carry for `make_way`."""
        if len(platform.riders) == 0:
            signed = float(-distance if way & 1 else distance)
            across, down = (signed, 0.0) if way < DOWN else (0.0, signed)
            if move_unobstructed(self.space, platform, across, down):
                return
        left, top, right, bottom = self.space.look_ahead(platform, way, distance)
        for body in platform.near:
            if platform.one_way and way != body.down ^ 1:
                if way == body.down and _sinks_past(platform, body, distance):
                    body.move.passed_by = platform.entity
                    self._passed.append(body)
                continue
            reached = overlaps(body, left, top, right, bottom)
            if reached and gap(platform, body, way) < distance and in_the_way(body, platform):
                self._press(platform, body, way)
                strike(self.space, platform, body, way)
        for rider in platform.riders:
            # A rising platform presses those that stand on it instead.
            stands = rider.touch & rider.ground() != 0 and is_level_with(rider, platform)
            if rider.touch & STUCK == 0 and not (way == rider.down ^ 1 and stands):
                self.group.add_carry(rider, way, distance)
        self.space.shift(platform, way, distance)

    def _press(self, platform: Box, body: Box, way: i64) -> Press:
        press = Press(platform, body, way)
        body.wake()
        if len(body.presses) == 0:
            self.space.pressed.append(body)
        body.presses = [*body.presses, press]
        return press

    def make_way(self) -> None:
        """After platforms have advanced: carry their riders, and push what they press."""
        if len(self.space.pressed) > 0:
            self.group.carry_riders()  # first, since a carry may take a body out of the way
            self._push(False)
        self.group.finish_carry()
        if len(self._passed) > 0:
            for body in self._passed:
                body.move.passed_by = NOBODY
            self._passed.clear()

    def judge(self) -> list[Box]:
        """Try every way out once more, and return the bodies that are crushed, with `jammed_by` set."""
        if len(self.space.pressed) == 0:
            return []
        before_moves(self.space)
        crushed = self._push(True)
        self.group.finish_carry()
        after_moves(self.space)
        return crushed

    def _push(self, final: bool) -> list[Box]:
        presses: list[Press] = []
        for body in self.space.pressed:
            presses += body.presses
        if len(presses) > 1:
            presses.sort(key=_lowest_first)  # parents first, so that a rider's carry counts as its push
        crushed: list[Box] = []
        for press in presses:  # grows as it goes
            jam = self._push_clear(press, final)
            if final and len(jam) > 0 and _has_overtaken(press):
                jam = self._push_from_behind(press, presses)
            if len(jam) == 0:
                press.body.mark_stale()
                others = [other for other in press.body.presses if other is not press]
                press.body.presses = others or NO_PRESSES
            elif final:
                for body in jam:
                    if body.move.jammed_by == NOBODY:
                        body.wake()
                        body.move.jammed_by = press.platform.entity
                        crushed.append(body)
        self.space.pressed = [body for body in self.space.pressed if len(body.presses) > 0]
        return crushed

    def _push_clear(self, press: Press, final: bool) -> list[Box]:
        """Push a body out of a platform's way, and return the bodies that have no room for that."""
        body, platform = press.body, press.platform
        depth = press.depth()
        if depth <= 0 or not (press.fresh or intersect(platform, body)):
            return []
        if not in_line(platform, body, press.way):
            return [body] if press.fresh and press.outlasted else []  # it cut through on a long diagonal
        if final and body.move.jammed_by == platform.entity:
            return [body]
        if self.group.move(body, press.way, depth, PRESS) == depth or platform.one_way:
            return []
        return self.group.jam

    def _push_from_behind(self, press: Press, presses: list[Press]) -> list[Box]:
        """Push as if the platform had yet to get there, or it may be the ceiling that stops a step up."""
        platform = press.platform
        mask, platform.mask = platform.mask, 0
        jam = self._push_clear(press, False)
        platform.mask = mask
        for body in platform.near:
            if intersect(platform, body) and in_the_way(body, platform):
                presses.append(self._press(platform, body, press.way))
        return jam


@final
class LateCarrying(Stage):
    """Moves the platforms that users' systems have sent on since the carry."""

    def __init__(self, space: Space) -> None:
        self.carrying: Final[Carrying] = space.part(Carrying)

    def run(self) -> None:
        self.carrying.move_late()


def _has_overtaken(press: Press) -> bool:
    first = press.fresh and press.body.move.jammed_by == NOBODY
    return first and press.way < DOWN and not press.body.top_down and press.depth() > press.body.width


def _sinks_past(platform: Box, body: Box, distance: i64) -> bool:
    above_feet = body.edge(body.down) + platform.edge(body.down ^ 1)
    passes = body.is_body and 0 < above_feet <= distance
    return passes and in_line(platform, body, DOWN) and collide(platform, body)


def in_the_way(body: Box, platform: Box) -> bool:
    if not body.is_body or body.touch & STUCK or not collide(platform, body):
        return False
    for press in body.presses:
        if press.platform is platform:
            return False
    return body.dropped_from != platform.entity


def _lowest_first(press: Press) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    body, platform = press.body, press.platform
    if body.top_down:  # nothing is lowest, so the deepest goes first
        return (int(-press.depth()), 0, int(body.entity)), (0, 0, int(platform.entity))
    return standing_order(body), (int(-platform.edge(body.down)), int(platform.x), int(platform.entity))


def exact_place(box: Box) -> tuple[float, float]:
    """With the remainder, because friction cannot follow a platform that moves in jerks of a pixel."""
    return box.synced_x + box.remainder_x, box.synced_y + box.remainder_y
