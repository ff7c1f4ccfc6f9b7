"""Timing entities along their paths, and counting timers."""

import contextlib
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import TOLERANCE, length, nearest, rounded
from ...components.events import NodeArrived, NodeLeft, PathFinished, TimerFinished
from ...components.flocks import Boid, Flock
from ...components.items import Rigid
from ...components.motion import Position, Vector
from ...components.nodes import PathNode, Repeat
from ...components.paths import PathFollow, Timer, Unpausable
from ..collision.box import Box, along
from ..collision.placing import Placing
from ..collision.space import Space
from ..core.checks import check_named, named
from ..core.roster import Record, Roster, Watchlist, sort_by_id
from ..core.stage import Components, Feature, Kinds, Stage, require
from ..motion.halting import UNHINDERED, Halting
from ..motion.platforms import aim, halts
from .journey import WAITING, Journey
from .scripting import Scripting

MAX_NODES_A_TICK: Final = 100_000  # each is reported, so more would look like a hang

HALVINGS: Final = 20  # in the search for the time at which a platform halted


def _check(entity: int, components: Components, tick_rate: float) -> None:
    if PathFollow in components:
        _check_path(entity, components[PathFollow], tick_rate)


@final
class Follower(Record):
    def __init__(self, entity: i64, components: Components, box: Box | None, stage: "Following") -> None:
        self.entity = entity
        self.follow: Final[PathFollow] = components[PathFollow]
        self.position: Final[Vector] = components[Position]
        self.box = box
        self.stage: Final = stage
        self.journey: Final = Journey(stage.space, entity, self.follow)
        self.written = False
        # The settings that were last checked.
        self.nodes: Any = None
        self.repeat: Any = None
        self.speed = 0.0
        self.smooth: Any = None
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
    """Puts each follower where its clock says. `Scripting` then runs the chains that it has set off."""

    feature: ClassVar[Feature | None] = Feature(
        components=(PathFollow,),
        events=(NodeArrived, NodeLeft, PathFinished),
        values=(PathNode, Repeat),
        brings={PathFollow: (Position,)},
        personal=(PathFollow,),
        drivers=(PathFollow,),
        check=_check,
    )
    concerns: ClassVar[Kinds] = (PathFollow,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.placing: Final[Placing] = space.part(Placing)
        self.followers: Final[Roster[Follower]] = Roster()
        self.awake: Final[Watchlist[Follower]] = Watchlist()
        self.written: list[Follower] = []
        self.waiting: list[Follower] = []  # platforms that may halt: their clocks run once they have moved
        self.scripting: Final[Scripting] = space.part(Scripting)

    def bind(self, entity: int, components: Components) -> None:
        self.awake.drop(self.followers.drop(entity))
        if PathFollow in components:
            follower = Follower(entity, components, self.space.platforms.get(entity), self)
            self.followers.put(follower)
            self.space.changes.subscribe(entity, follower)
            if not follower.follow._started:
                with contextlib.suppress(TypeError, ValueError):  # a restore may bring back a bad value
                    self._prepare(follower)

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
        idle, scripting = False, self.scripting
        scripting.chained.clear()
        for follower in self.awake.ordered():
            follow, box = follower.follow, follower.box
            if self.space.waits(follower.entity):
                continue
            if box is not None and follow.start_when_ridden:
                ridden = len(box.riders) > 0
                if ridden != follow._ridden:
                    follow.stopped = follow.stopped and not ridden
                    follow._ridden = ridden
            if not follow.finished and not follow.stopped:
                if box is not None and halts(box):
                    _put(follower, follower.journey.foresee(1.0))
                    box.aim.halted = UNHINDERED
                    self.waiting.append(follower)
                else:
                    follower.journey.spend(1.0)
                    _put(follower, follower.journey)
            if len(follow._pending) > 0:
                scripting.enlist(int(follower.entity), follow)
            idle = idle or follower.is_idle()
        if idle:
            self.awake.rest()
        scripting.paths_wait = len(self.waiting) > 0

    def _prepare(self, follower: Follower) -> None:
        follow, journey = follower.follow, follower.journey
        shaped = follow.nodes is follower.nodes and follow.smooth is follower.smooth
        if not shaped or follow.speed != follower.speed or follow.repeat is not follower.repeat:
            _check_path(int(follower.entity), follow, self.space.tick_rate)
            journey.read()
            follower.has_actions = any(stop.on_arrive or stop.on_leave for stop in journey.stops)
            follower.nodes, follower.repeat = follow.nodes, follow.repeat
            follower.speed, follower.smooth = follow.speed, follow.smooth
        if not 0.0 <= follow.phase <= 1.0:
            check_named(follower.entity, follow)
        if follow.node >= len(journey.stops) or follow._next >= len(journey.stops):
            follow.reset()
        if not follow._started:
            self._restart(follower)
        elif follow._next != WAITING:
            journey.fit_leg()
        if follow._turning:
            journey.turn_back()

    def _restart(self, follower: Follower) -> None:
        follower.journey.restart()
        x, y = follower.journey.place()
        self.placing.put_entity(follower.entity, follower.box, follower.position, x, y)


@final
class HaltedClocks(Stage):
    """Runs the clock of each path whose platform may halt, for the share of the tick that it had room for."""

    concerns: ClassVar[Kinds] = (PathFollow,)

    def __init__(self, space: Space) -> None:
        self.following: Final[Following] = space.part(Following)
        self.halting: Final[Halting] = space.part(Halting)

    def run(self) -> None:
        following, scripting = self.following, self.following.scripting
        if len(following.waiting) == 0:
            return
        for waited in following.waiting:
            follower = following.followers.get(int(waited.entity))  # a user's system may have bound it anew
            if follower is not None and follower.follow is waited.follow and follower.box is not None:
                follow, box = follower.follow, follower.box
                stopped = follow.stopped  # by a user's system, after it had set off
                if stopped:
                    follow.stopped = False
                follower.journey.spend(self._share(follower.journey, box))
                if stopped:
                    follow.stopped = stopped
                if len(follow._pending) > 0:
                    runner = scripting.enlist(int(follower.entity), follow)
                    scripting.advance(runner, 0.0, False)  # the platforms are on the move
        following.waiting, scripting.paths_wait = [], False
        scripting.finish()

    def _share(self, journey: Journey, box: Box) -> float:
        way, box.aim.halted = box.aim.halted, UNHINDERED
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


@final
class TimerRecord(Record):
    def __init__(self, entity: i64, timer: Timer) -> None:
        self.entity = entity
        self.timer = timer


@final
class Timers(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Timer, Unpausable),
        events=(TimerFinished,),
        personal=(Timer,),
        excludes={Unpausable: (Boid, Flock, Rigid)},
    )
    concerns: ClassVar[Kinds] = (Timer,)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.clocks: Roster[TimerRecord] = Roster()

    def bind(self, entity: int, components: Components) -> None:
        if Timer in components:
            self.clocks.put(TimerRecord(entity, components[Timer]))
        else:
            self.clocks.drop(entity)

    def check(self) -> None:
        for clock in self.clocks.items:
            if not clock.timer.duration >= 0.0:
                _checks.not_negative(named(clock.entity, "Timer.duration"), clock.timer.duration)

    def run(self) -> None:
        for clock in self.clocks.items:
            timer = clock.timer
            if timer.running and not self.space.waits(clock.entity):
                timer._ticks += 1.0
                timer._elapsed = timer._ticks / self.space.tick_rate
                if timer._elapsed >= timer.duration - TOLERANCE:
                    timer._elapsed = timer.duration
                    timer.running = False
                    self.space.emit(TimerFinished, clock.entity)


def _check_path(entity: int, follow: PathFollow, tick_rate: float) -> None:
    check_named(entity, follow)
    if follow.repeat is Repeat.ONCE:
        return
    seconds = 0.0
    previous = follow.nodes[0]
    for node in follow.nodes:
        scale = min(node.duration_scale, previous.duration_scale)
        seconds += node.delay + length(node.x - previous.x, node.y - previous.y) / float(follow.speed) * scale
        previous = node
    if seconds * tick_rate * MAX_NODES_A_TICK < len(follow.nodes):
        fault = f"PathFollow.speed {follow.speed!r} makes a cycle take next to no time ({seconds:.3g} s)"
        raise ValueError(named(entity, fault))


def _put(follower: Follower, journey: Journey) -> None:
    x, y = journey.place()
    if follower.box is not None:
        start = journey.stops[journey.follow.node]
        aim(follower.box, x, y, rounded(start.x), rounded(start.y))
    else:
        follower.position.x, follower.position.y = x, y
