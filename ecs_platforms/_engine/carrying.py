"""Moving the platforms, carrying their riders, pushing what is in their way, and judging crushes.

One axis at a time, every platform moves at once, and notes a press on each body that it has moved
into. Riders then get their carry, and pressed bodies are pushed clear. A press that remains after
all platforms have moved is a crush.
"""

from typing import Final, final

from mypy_extensions import i64

from .box import (
    DOWN,
    LEFT,
    NO_PRESSES,
    NOBODY,
    RIGHT,
    STUCK,
    UP,
    Box,
    Press,
    collide,
    gap,
    in_line,
    intersect,
    offset,
    overlaps,
    standing_order,
    swept,
)
from .convoy import CARRY, PRESS, Convoy
from .gliding import glide
from .numbers import magnitude, share
from .space import Space, slices_for


@final
class Carrying:
    def __init__(self, space: Space, convoy: Convoy) -> None:
        self.space: Final = space
        self.convoy: Final = convoy

    def run(self, platforms: list[Box]) -> None:
        """Move each of `platforms` by what is due."""
        slices: i64 = 1
        for platform in platforms:
            wanted = slices_for(magnitude(platform.due_x), magnitude(platform.due_y))
            if wanted > slices and self._may_meet_a_body(platform):
                slices = wanted
        for part in range(slices):
            for platform in platforms:
                if platform.due_x != 0:
                    self._advance(platform, share(platform.due_x, part, slices), RIGHT)
            self._make_way()
            for platform in platforms:
                if platform.due_y != 0:
                    self._advance(platform, share(platform.due_y, part, slices), DOWN)
            self._make_way()
            for body in self.space.pressed:
                for press in body.presses:
                    press.bit = press.bit or intersect(press.platform, body)

    def _may_meet_a_body(self, platform: Box) -> bool:
        left, top, right, bottom = swept(platform, platform.due_x, platform.due_y)
        self.space.broad.cover(platform, left, top, right, bottom)
        # By the boxes themselves, not their halos, which depend on history.
        for other in platform.near:
            if other.is_body and overlaps(other, left - 1, top - 1, right + 1, bottom + 1):
                return True
        return False

    def _advance(self, platform: Box, move: i64, axis: i64) -> None:
        if move == 0:
            return
        across, down = (float(move), 0.0) if axis == RIGHT else (0.0, float(move))
        if len(platform.riders) == 0 and glide(self.space, platform, across, down):
            return
        way = axis if move > 0 else axis ^ 1
        distance = magnitude(move)
        left, top, right, bottom = self.space.look_ahead(platform, way, distance)
        if way == UP or not platform.one_way:
            for body in platform.near:
                reached = overlaps(body, left, top, right, bottom)
                if reached and gap(platform, body, way) < distance and _in_the_way(body, platform):
                    if len(body.presses) == 0:
                        self.space.pressed.append(body)
                    body.presses = [*body.presses, Press(platform, body, way)]
        for rider in platform.riders:
            # A rising platform presses those that stand on it instead.
            if rider.touch & STUCK == 0 and (way != UP or rider.y + rider.height != platform.y):
                self.convoy.owe(rider, way, distance)
        self.space.shift(platform, way, distance)

    def _make_way(self) -> None:
        self.carry()
        if len(self.space.pressed) > 0:
            self._push(False)
            self.carry()  # for riders that a pressed body had been holding up
        self.forgive()

    def carry(self) -> None:
        """Give riders what they are owed, as far as there is room."""
        convoy = self.convoy
        progress = True
        while progress and len(convoy.debtors) > 0:
            progress = False
            waiting, convoy.debtors = convoy.debtors, []
            for rider in waiting:
                progress = self._pay(rider) or progress
            # Front to back, so that a row of any length needs one more round at most.
            if len(convoy.debtors) > 1:
                convoy.debtors.sort(key=_queue_place)

    def _pay(self, rider: Box) -> bool:
        way = _owed_way(rider)
        owed = magnitude(rider.owed_x if way < DOWN else rider.owed_y)
        if owed == 0:
            return False
        paid = self.convoy.move(rider, way, owed, CARRY)
        dx, dy = offset(way, paid)
        rider.owed_x -= dx
        rider.owed_y -= dy
        if paid < owed and not self.convoy.met_body:
            rider.owed_x = rider.owed_y = 0
        if rider.owed_x != 0 or rider.owed_y != 0:
            self.convoy.debtors.append(rider)
        return paid > 0

    def forgive(self) -> None:
        """An obstacle stops a carry for good."""
        if len(self.convoy.debtors) > 0:
            for rider in self.convoy.debtors:
                rider.owed_x = rider.owed_y = 0
            self.convoy.debtors = []

    def judge(self) -> list[Box]:
        """Try every way out once more, and return the bodies that are crushed, with `jammed_by` set."""
        if len(self.space.pressed) == 0:
            return []
        crushed = self._push(True)
        self.carry()
        self.forgive()
        return crushed

    def _push(self, final: bool) -> list[Box]:
        presses: list[Press] = []
        for body in self.space.pressed:
            presses += body.presses
        if len(presses) > 1:
            presses.sort(key=_lowest_first)  # parents first, so that a rider's carry counts as its push
        crushed: list[Box] = []
        for press in presses:
            jam = self._push_clear(press, final)
            if len(jam) == 0:
                press.body.stale = True
                press.body.presses = [
                    other for other in press.body.presses if other is not press
                ] or NO_PRESSES
            elif final:
                press.fresh = False
                for body in jam:
                    if body.jammed_by == NOBODY:
                        body.jammed_by = press.platform.entity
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
            return [body] if press.fresh and press.bit else []  # it cut through on a long diagonal
        if final and body.jammed_by == platform.entity:
            return [body]
        if self.convoy.move(body, press.way, depth, PRESS) == depth or platform.one_way:
            return []
        return self.convoy.jam


def _in_the_way(body: Box, platform: Box) -> bool:
    if not body.is_body or body.touch & STUCK or not collide(platform, body):
        return False
    for press in body.presses:
        if press.platform is platform:
            return False
    return body.dropped_from != platform.entity


def _owed_way(rider: Box) -> i64:
    if rider.owed_x != 0:
        return RIGHT if rider.owed_x > 0 else LEFT
    return DOWN if rider.owed_y > 0 else UP


def _queue_place(rider: Box) -> tuple[int, int]:
    return int(-rider.edge(_owed_way(rider))), int(rider.entity)


def _lowest_first(press: Press) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    return standing_order(press.body), standing_order(press.platform)
