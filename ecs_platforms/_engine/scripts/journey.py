"""One follower's way along its path: where its clock puts it, and what it passes and sets off.

The clock counts whole ticks since the present wait or leg began, plus the part of a tick that the last one
left over. It stays small, so it loses no precision however long it runs.
"""

import dataclasses
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._curve import Curve
from ...components._numbers import TOLERANCE, length
from ...components.actions import new_run
from ...components.choices import CURVES
from ...components.events import NodeArrived, NodeLeft, PathFinished
from ...components.nodes import PathNode, Repeat
from ...components.paths import PathFollow
from ..collision.space import Space
from .curves import CurvedLeg, bends_of

WAITING: Final = -1  # as the next node: it is at one
FOR_EVER: Final = 1e300  # ticks: no share can be taken of an infinite leg
HALVINGS: Final = 40  # in a search for a time, which then is right to a millionth of a millionth

KIND: Final[Any] = PathFollow
FIELDS: Final[list[str]] = [one.name for one in dataclasses.fields(PathFollow)]


@final
class Waypoint:
    """A node, in native fields."""

    def __init__(self, node: PathNode) -> None:
        self.x = float(node.x)
        self.y = float(node.y)
        self.delay = float(node.delay)
        self.duration_scale = float(node.duration_scale)
        self.curve: Curve = CURVES[node.easing]
        self.on_arrive: Any = node.on_arrive
        self.on_leave: Any = node.on_leave


@final
class Journey:
    def __init__(self, space: Space, entity: i64, follow: PathFollow) -> None:
        self.space: Final = space
        self.entity: Final = entity
        self.follow: Final = follow
        self.stops: list[Waypoint] = []
        self.bends: list[CurvedLeg | None] | None = None  # None if all legs are straight
        self.silent = False  # it reports nothing, and sets off no actions

    def read(self) -> None:
        follow = self.follow
        self.stops = [Waypoint(node) for node in follow.nodes]
        bends = bends_of(list(follow.nodes), bool(follow.smooth), follow.repeat is Repeat.LOOP)
        self.bends = bends if any(bend is not None for bend in bends) else None

    def restart(self) -> None:
        follow = self.follow
        follow._started = True
        follow.node = len(self.stops) - 1 if follow.repeat is Repeat.ONCE and follow.reverse else 0
        follow._next = WAITING
        follow._heading = 1
        follow._ticks = follow._left_over = 0.0
        follow._span = self.stops[follow.node].delay * self.space.tick_rate if follow._goal == -1 else 0.0
        if follow.phase > 0.0 and follow._goal == -1:
            stopped, follow.stopped, self.silent = follow.stopped, False, True
            follow._left_over = follow.phase * self._cycle_ticks()
            self.advance()
            follow.stopped, self.silent = stopped, False

    def _cycle_ticks(self) -> float:
        follow, count, ticks = self.follow, len(self.stops), 0.0
        both_ways = follow.repeat is Repeat.PING_PONG
        for index in range(count if follow.repeat is Repeat.LOOP else count - 1):
            ahead, rate = (index + 1) % count, self.space.tick_rate
            if both_ways or not follow.reverse:
                ticks += self._ticks_from(index, ahead, False) + self.stops[index].delay * rate
            if both_ways or follow.reverse:
                ticks += self._ticks_from(ahead, index, True) + self.stops[ahead].delay * rate
        return min(ticks, FOR_EVER)

    def fit_leg(self) -> None:
        """After a new speed or new nodes, keep the share of the leg that is done."""
        follow = self.follow
        span = self._leg_ticks()
        if span != follow._span:
            done = (follow._ticks + follow._left_over) / follow._span if follow._span > 0.0 else 1.0
            follow._ticks, follow._left_over, follow._span = 0.0, done * span, span

    def turn_back(self) -> None:
        follow = self.follow
        follow._turning = follow.finished = False
        follow._goal, follow._heading = -1, -follow._heading
        if follow.repeat is not Repeat.PING_PONG:
            follow.reverse = not follow.reverse
        if follow._next == WAITING:
            follow._ticks = follow._left_over = follow._span = 0.0
            return
        ahead = 1.0 - self._done()
        follow.node, follow._next = follow._next, follow.node
        follow._backward = self.bends is not None and not follow._backward
        # The way back may have another easing, so search for the time at which that is here.
        curve, early, late = self.stops[follow.node].curve, 0.0, 1.0
        for _ in range(HALVINGS):
            middle = (early + late) / 2.0
            early, late = (middle, late) if curve.at(middle) < ahead else (early, middle)
        follow._span = self._leg_ticks()
        follow._ticks, follow._left_over = 0.0, late * follow._span

    def advance(self) -> None:
        """Pass every arrival and departure whose time has come."""
        follow = self.follow
        rate = self.space.tick_rate
        while not follow.finished and not follow.stopped:
            excess = follow._ticks - follow._span + follow._left_over
            if excess < -TOLERANCE * rate:
                return
            follow._ticks = 0.0
            follow._left_over = excess
            if follow._next != WAITING:
                self._arrive()
            else:
                self._leave()

    def _arrive(self) -> None:
        follow = self.follow
        follow.node, follow._next = follow._next, WAITING
        stop = self.stops[follow.node]
        follow._span = stop.delay * self.space.tick_rate
        if not self.silent:
            self.space.emit(NodeArrived, self.entity).index = follow.node
            if stop.on_arrive:
                self._set_off(stop.on_arrive)
        if follow.node == follow._goal:
            follow._goal = -1
            follow._left_over = 0.0
            follow.stopped = True
        if self._onward() == WAITING:
            self._finish()

    def _leave(self) -> None:
        follow = self.follow
        follow._next = self._onward()
        if follow._next == WAITING:
            self._finish()
            return
        follow._heading = 1 if follow._next > follow.node else -1
        if self.bends is not None:
            follow._backward = bool(follow.reverse) if follow.repeat is Repeat.LOOP else follow._heading < 0
        follow._span = self._leg_ticks()
        if not self.silent:
            self.space.emit(NodeLeft, self.entity).index = follow.node
            if self.stops[follow.node].on_leave:
                self._set_off(self.stops[follow.node].on_leave)

    def _set_off(self, chains: Any) -> None:
        """Begin the chains of a node that it reached or left `_left_over` ticks ago."""
        follow, old_rules = self.follow, self.space.old_rules
        if old_rules is not None:
            old_rules.set_off(follow, chains)
        else:
            follow._pending += tuple([new_run(chain, "", -follow._left_over) for chain in chains])

    def _finish(self) -> None:
        self.follow.finished = True
        if not self.silent:
            self.space.emit(PathFinished, self.entity)

    def _onward(self) -> int:
        """Return the node that comes after the present one, or WAITING at the end."""
        follow = self.follow
        count = len(self.stops)
        if 0 <= follow._goal < count and follow._goal != follow.node and follow.repeat is not Repeat.LOOP:
            return follow.node + (1 if follow._goal > follow.node else -1)
        if follow.repeat is Repeat.PING_PONG:
            ahead = follow.node + follow._heading
            return ahead if 0 <= ahead < count else follow.node - follow._heading
        ahead = follow.node + (-1 if follow.reverse else 1)
        if follow.repeat is Repeat.LOOP:
            return ahead % count
        return ahead if 0 <= ahead < count else WAITING

    def is_backward(self, start: int, end: int, on_a_ring_of_two: bool) -> bool:
        """Whether a leg goes against the order of the list."""
        if len(self.stops) == 2:
            return on_a_ring_of_two if self.follow.repeat is Repeat.LOOP else start == 1
        return end != (start + 1) % len(self.stops)

    def bend_between(self, start: int, end: int, backward: bool) -> CurvedLeg | None:
        if self.bends is None:
            return None
        return self.bends[end if self.is_backward(start, end, backward) else start]

    def _leg_ticks(self) -> float:
        return self._ticks_from(self.follow.node, self.follow._next, self.follow._backward)

    def _ticks_from(self, first: int, second: int, backward: bool) -> float:
        start, end, bend = self.stops[first], self.stops[second], self.bend_between(first, second, backward)
        distance = length(end.x - start.x, end.y - start.y) if bend is None else bend.length
        return min(distance * self.space.tick_rate / self.follow.speed * start.duration_scale, FOR_EVER)

    def _done(self) -> float:
        follow = self.follow
        elapsed = follow._ticks + follow._left_over
        return self.stops[follow.node].curve.at(elapsed / follow._span) if follow._span > 0.0 else 0.0

    def place(self) -> tuple[float, float]:
        follow = self.follow
        start = self.stops[follow.node]
        if follow._next == WAITING:
            return start.x, start.y
        done = self._done()
        bend = None if self.bends is None else self.bend_between(follow.node, follow._next, follow._backward)
        if bend is not None:
            backward = self.is_backward(follow.node, follow._next, follow._backward)
            return bend.at(1.0 - done if backward else done)
        end = self.stops[follow._next]
        return start.x + (end.x - start.x) * done, start.y + (end.y - start.y) * done

    def spend(self, share: float) -> None:
        """Let a share of a tick pass."""
        if share == 1.0:
            self.follow._count_tick()
        else:
            self.follow._left_over += share
        self.advance()

    def foresee(self, share: float) -> "Journey":
        """Return a copy on which a share of a tick has passed."""
        twin = Journey(self.space, self.entity, _copy(self.follow))
        twin.stops, twin.bends, twin.silent = self.stops, self.bends, True
        twin.spend(share)
        return twin


def _copy(follow: PathFollow) -> PathFollow:
    """Copy all that moves a follower, without the checks of making one."""
    twin: PathFollow = KIND.__new__(KIND)
    for name in FIELDS:
        setattr(twin, name, getattr(follow, name))
    return twin
