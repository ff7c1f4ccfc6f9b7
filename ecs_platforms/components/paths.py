"""Following a path of nodes, counting time, and going on in a pause."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _checks
from ._notices import Linked
from ._types import Loose
from .actions import check_runs
from .nodes import PathNode, Repeat


class PathClock(Linked):
    """The one field of a `PathFollow` that the engine writes on every tick, and so without notice."""

    _ticks: float

    def _count_tick(self) -> None:
        self._ticks += 1.0


@dataclass(slots=True)
class PathFollow(PathClock):
    """Moves any entity but a body along `nodes`, after teleporting it to the starting one.

    Reversed, `ONCE` starts on the last node, `LOOP` runs backwards from the first, and `PING_PONG`
    is unchanged. `stopped` pauses, and a new `speed` keeps the progress made.
    """

    nodes: Sequence[PathNode]
    speed: float  # px/s
    repeat: Repeat = Repeat.PING_PONG
    reverse: Loose[bool] = field(default=False, kw_only=True)
    stopped: Loose[bool] = field(default=False, kw_only=True)
    # Waits, and resumes as a body gets on.
    start_when_ridden: Loose[bool] = field(default=False, kw_only=True)
    smooth: Loose[bool] = field(default=False, kw_only=True)  # it curves through the nodes
    phase: float = field(default=0.0, kw_only=True)  # the share of a whole cycle that is done as it starts

    node: int = field(default=0, init=False)  # the node that it is on, or left last
    finished: bool = field(default=False, init=False)

    _started: bool = field(default=False, init=False, repr=False)
    _next: int = field(default=-1, init=False, repr=False)  # where the leg ends; -1 while waiting
    _heading: int = field(default=1, init=False, repr=False)  # of a ping-pong
    _goal: int = field(default=-1, init=False, repr=False)  # the node to stop at, if any
    _backward: bool = field(default=False, init=False, repr=False)  # against the list, on a curve
    _turning: bool = field(default=False, init=False, repr=False)  # `turn_back` is yet to be taken in
    _ridden: bool = field(default=False, init=False, repr=False)
    _pending: tuple[Any, ...] = field(default=(), init=False, repr=False)  # the chains under way
    # The clock of the present wait or leg, in ticks: whole ones, and those left over from the last.
    _ticks: float = field(default=0.0, init=False, repr=False)
    _left_over: float = field(default=0.0, init=False, repr=False)
    _span: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()
        self.stopped = self.stopped or bool(self.start_when_ridden)

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        self._written(name)

    def go_to(self, node: Loose[int]) -> None:
        """Travel along the path to a node, and stop there. A leg that is under way is finished first."""
        index = _checks.whole("node", node, 0)
        if index >= len(self.nodes):
            raise ValueError(f"node must be below {len(self.nodes)}, the number of nodes, got {node!r}")
        there = self._next == -1 and self.node == index
        self._goal = -1 if there else index
        self.stopped = there
        self.finished = self.finished and there
        if self._next == -1 and not there:  # called away, so its wait is over
            self._ticks = self._left_over = self._span = 0.0

    def turn_back(self) -> None:
        """Go back the way that it came, from where it is, as a door does that has met someone."""
        self._turning = not self._turning

    def reset(self) -> None:
        """Go back to the starting node, by a teleport at the coming tick."""
        self._started = self._turning = False
        self._goal = -1
        self._pending = ()
        self.finished = False

    def _check(self) -> None:
        nodes: tuple[Any, ...] = tuple(self.nodes)
        if len(nodes) < 2:
            raise ValueError(f"PathFollow.nodes needs at least two nodes, got {len(nodes)}")
        for node in nodes:
            if not isinstance(node, PathNode):
                raise TypeError(f"PathFollow.nodes must hold PathNode(x, y) values, got {node!r}")
        _checks.positive("PathFollow.speed", self.speed)
        _checks.share("PathFollow.phase", self.phase)
        _checks.member("PathFollow.repeat", self.repeat, Repeat)
        places = {(node.x, node.y) for node in nodes}
        if self.repeat is not Repeat.ONCE and len(places) == 1 and not any(node.delay for node in nodes):
            raise ValueError(
                f"PathFollow.nodes are all at {places.pop()} with no delay, so a cycle takes no time"
            )
        self.nodes = nodes  # a tuple, so that an edit in place cannot go unnoticed

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        for name, least in (("node", 0), ("_next", -1), ("_goal", -1)):
            _checks.whole(f"PathFollow.{name}", getattr(self, name), least)
        _checks.sound(self, "_heading", self._heading in (1, -1))
        spent, span = self._ticks + self._left_over, _checks.speed_limit("PathFollow._span", self._span)
        most = span * (1.0 + 1e-9) if self._next != -1 else span + 2.0
        if not (abs(spent) <= most and abs(self._left_over) <= most + 1.0):
            raise ValueError(f"PathFollow._ticks is {spent!r}, in a leg or a wait of {span!r}")
        check_runs("PathFollow._pending", self._pending)


@dataclass(slots=True)
class Timer:
    """Counts up to `duration` seconds, or down from it, and then reports `TimerFinished`."""

    duration: float  # seconds
    down: Loose[bool] = field(default=False, kw_only=True)  # whether `time` counts down
    running: Loose[bool] = field(default=True, kw_only=True)  # false pauses it; cleared as it finishes

    _elapsed: float = field(default=0.0, init=False, repr=False)
    _ticks: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.not_negative("Timer.duration", self.duration)

    def _check_progress(self) -> None:
        _checks.not_negative("Timer._ticks", self._ticks)
        _checks.not_negative("Timer._elapsed", self._elapsed)

    @property
    def time(self) -> float:
        """The seconds gone or, counting down, left."""
        gone = min(self._elapsed, self.duration)
        return self.duration - gone if self.down else gone

    @property
    def ratio(self) -> float:
        """`time` as a share of `duration`."""
        if self.duration == 0.0:
            return 0.0 if self.down else 1.0
        return self.time / self.duration

    def reset(self) -> None:
        """Start again from the beginning."""
        self._elapsed = self._ticks = 0.0
        self.running = True


@dataclass(slots=True)
class Unpausable:
    """Marks an entity whose motion, timer, clips and scripts go on while its world is paused."""
