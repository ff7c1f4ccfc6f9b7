"""Timing entities along their paths.

A follower's clock counts whole ticks since its present wait or leg began, plus the part of a tick
that the last one left over. It stays small, so it loses no precision however long it runs.
"""

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components.events import NodeArrived, NodeLeft, PathFinished
from ...components.motion import Position, Vector
from ...components.nodes import Action, PathNode, Repeat
from ...components.paths import PathFollow
from ..collision.box import Box
from ..collision.placing import Placing
from ..collision.space import Space
from ..core.numbers import TOLERANCE, length, rounded
from ..core.roster import Record, Roster, Watchlist, sort_by_id
from ..core.stage import Components, Feature, Stage, require
from ..platforms.aiming import aim
from .actions import perform, schedule, take_due
from .easing import CURVES, Curve
from .feature import PATHS, check_path

WAITING: Final = -1
FOR_EVER: Final = 1e300  # ticks: no share can be taken of an infinite leg


@final
class Stop:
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
class Follower(Record):
    def __init__(self, entity: i64, components: Components, box: Box | None, stage: "Following") -> None:
        self.entity = entity
        self.follow: Final[PathFollow] = components[PathFollow]
        self.position: Final[Vector] = components[Position]
        self.box = box
        self.stage: Final = stage
        self.written = False
        # The settings that were last checked.
        self.nodes: Any = None
        self.repeat: Any = None
        self.speed = 0.0
        self.stops: list[Stop] = []
        self.has_actions = False

    def notice(self) -> None:
        self.stage.awake.wake(self)
        if not self.written:
            self.written = True
            self.stage.written.append(self)

    def is_idle(self) -> bool:
        follow, box = self.follow, self.box
        if len(follow._pending) > 0 or not (follow.finished or follow.stopped):
            return False
        return box is None or not follow.start_when_ridden or not box.awake


@final
class Following(Stage):
    feature: ClassVar[Feature | None] = PATHS

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.placing: Final[Placing] = space.part(Placing)
        self.followers: Final[Roster[Follower]] = Roster()
        self.awake: Final[Watchlist[Follower]] = Watchlist()
        self.written: list[Follower] = []

    def bind(self, entity: int, components: Components) -> None:
        self.unbind(entity)
        if PathFollow in components:
            follower = Follower(entity, components, self.space.platforms.get(entity), self)
            self.followers.put(follower)
            self.space.changes.subscribe(entity, follower)
            if not follower.follow._started:
                self._prepare(follower)

    def unbind(self, entity: int) -> None:
        self.awake.drop(self.followers.drop(entity))

    def catch_up(self) -> None:
        """Take in new settings, and teleport those that were reset."""
        if len(self.written) > 0:
            sort_by_id(self.written)
            for follower in self.written:
                if not follower.gone:
                    self._prepare(follower)
            for follower in self.written:
                follower.written = False
            self.written = []

    def validate(self) -> None:
        for follower in self.followers.items:
            require(follower.awake or follower.is_idle(), follower.entity, "it sleeps on a path that runs")

    def run(self) -> None:
        self.space.changes.deliver()  # a rider may have just taken hold of a sleeping platform
        due: list[tuple[Follower, Action]] = []
        followers, idle = self.awake.ordered(), False
        for follower in followers:
            follow, box = follower.follow, follower.box
            if box is not None and follow.start_when_ridden:
                ridden = len(box.riders) > 0
                if ridden != follow._ridden:
                    follow.stopped = follow.stopped and not ridden
                    follow._ridden = ridden
            if not follow.finished and not follow.stopped:
                follow._count_tick()
                self._advance(follower)
                self._place(follower)
            if len(follow._pending) > 0:
                due += [(follower, action) for action in take_due(follow, self.space.tick_rate)]
            idle = idle or follower.is_idle()
        if idle:
            for follower in followers:
                follower.awake = not follower.is_idle()
            self.awake.keep([follower for follower in followers if follower.awake])
        # After all have moved, so that it does not matter whose id is the lower.
        for follower, action in due:
            target = self.followers.get(action.entity)
            perform(self.space, follower.entity, action, None if target is None else target.follow)

    def _prepare(self, follower: Follower) -> None:
        follow = follower.follow
        if (
            follow.nodes is not follower.nodes
            or follow.speed != follower.speed
            or follow.repeat is not follower.repeat
        ):
            self._read(follower)
        if follow.node >= len(follower.stops) or follow._next >= len(follower.stops):
            follow.reset()
        if not follow._started:
            self._restart(follower)
        elif follow._next != WAITING:
            span = self._leg_ticks(follower)
            if span != follow._span:  # a new speed or new nodes: keep the share of the leg that is done
                done = (follow._ticks + follow._left_over) / follow._span if follow._span > 0.0 else 1.0
                follow._ticks, follow._left_over, follow._span = 0.0, done * span, span

    def _read(self, follower: Follower) -> None:
        follow = follower.follow
        check_path(int(follower.entity), follow, self.space.tick_rate)
        follower.stops = [Stop(node) for node in follow.nodes]
        follower.has_actions = any(stop.on_arrive or stop.on_leave for stop in follower.stops)
        follower.nodes, follower.repeat, follower.speed = follow.nodes, follow.repeat, follow.speed

    def _restart(self, follower: Follower) -> None:
        follow = follower.follow
        follow._started = True
        follow.node = len(follower.stops) - 1 if follow.repeat is Repeat.ONCE and follow.reverse else 0
        follow._next = WAITING
        follow._heading = 1
        follow._ticks = follow._left_over = 0.0
        start = follower.stops[follow.node]
        follow._span = start.delay * self.space.tick_rate if follow._goal == -1 else 0.0
        box = follower.box
        if box is not None:
            self.placing.put(box, start.x, start.y)
        else:
            follower.position.x = start.x
            follower.position.y = start.y
            follower.position._changed()
            self.space.announce_teleport(int(follower.entity))

    def _advance(self, follower: Follower) -> None:
        """Pass every arrival and departure whose time has come."""
        follow = follower.follow
        rate = self.space.tick_rate
        while not follow.finished and not follow.stopped:
            excess = follow._ticks - follow._span + follow._left_over
            if excess < -TOLERANCE * rate:
                return
            follow._ticks = 0.0
            follow._left_over = excess
            if follow._next != WAITING:
                self._arrive(follower)
            else:
                self._leave(follower)

    def _arrive(self, follower: Follower) -> None:
        follow = follower.follow
        follow.node, follow._next = follow._next, WAITING
        stop = follower.stops[follow.node]
        follow._span = stop.delay * self.space.tick_rate
        self.space.emit(NodeArrived, follower.entity).index = follow.node
        if stop.on_arrive:
            schedule(follow, stop.on_arrive, self.space.tick_rate)
        if follow.node == follow._goal:
            follow._goal = -1
            follow._left_over = 0.0
            follow.stopped = True
        if self._onward(follower) == WAITING:
            self._finish(follower)

    def _leave(self, follower: Follower) -> None:
        follow = follower.follow
        follow._next = self._onward(follower)
        if follow._next == WAITING:
            self._finish(follower)
            return
        follow._heading = 1 if follow._next > follow.node else -1
        follow._span = self._leg_ticks(follower)
        self.space.emit(NodeLeft, follower.entity).index = follow.node
        if follower.stops[follow.node].on_leave:
            schedule(follow, follower.stops[follow.node].on_leave, self.space.tick_rate)

    def _finish(self, follower: Follower) -> None:
        follower.follow.finished = True
        self.space.emit(PathFinished, follower.entity)

    def _onward(self, follower: Follower) -> int:
        """Return the node that comes after the present one, or WAITING at the end."""
        follow = follower.follow
        count = len(follower.stops)
        if 0 <= follow._goal < count and follow._goal != follow.node and follow.repeat is not Repeat.LOOP:
            return follow.node + (1 if follow._goal > follow.node else -1)
        if follow.repeat is Repeat.PING_PONG:
            ahead = follow.node + follow._heading
            return ahead if 0 <= ahead < count else follow.node - follow._heading
        ahead = follow.node + (-1 if follow.reverse else 1)
        if follow.repeat is Repeat.LOOP:
            return ahead % count
        return ahead if 0 <= ahead < count else WAITING

    def _leg_ticks(self, follower: Follower) -> float:
        follow = follower.follow
        start, end = follower.stops[follow.node], follower.stops[follow._next]
        ticks = length(end.x - start.x, end.y - start.y) * self.space.tick_rate / follow.speed
        return min(ticks * start.duration_scale, FOR_EVER)

    def _place(self, follower: Follower) -> None:
        follow = follower.follow
        start = follower.stops[follow.node]
        x, y = start.x, start.y
        if follow._next != WAITING:
            end = follower.stops[follow._next]
            elapsed = follow._ticks + follow._left_over
            done = start.curve.at(elapsed / follow._span) if follow._span > 0.0 else 0.0
            x += (end.x - x) * done
            y += (end.y - y) * done
        box = follower.box
        if box is not None:
            aim(box, x, y, rounded(start.x), rounded(start.y))
        else:
            follower.position.x = x
            follower.position.y = y
