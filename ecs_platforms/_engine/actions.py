"""The chains of actions that nodes set off, and timers. Both count whole ticks."""

from typing import Any, final

from mypy_extensions import i64

from ..components import _checks
from ..components.events import Signal, TimerFinished
from ..components.nodes import Action
from ..components.paths import PathFollow
from ..components.triggers import Timer
from .checking import named
from .numbers import TOLERANCE
from .roster import Record, Roster, Watcher
from .space import Space


def schedule(follow: PathFollow, chains: Any, tick_rate: float) -> None:
    """Queue the actions of a node that a follower reached or left `follow._left_over` ticks ago."""
    pending = list(follow._pending)
    for chain in chains:
        seconds = 0.0
        for action in chain:
            seconds += action.before
            pending.append((seconds * tick_rate - follow._left_over, action))
            seconds += action.after
    follow._pending = tuple(sorted(pending, key=_wait))


def take_due(follow: PathFollow, tick_rate: float) -> list[Action]:
    """Return the actions whose time has come, and bring the others a tick nearer."""
    due = [action for wait, action in follow._pending if wait <= TOLERANCE * tick_rate]
    follow._pending = tuple([(wait - 1.0, action) for wait, action in follow._pending[len(due) :]])
    return due


def _wait(entry: tuple[float, Action]) -> float:
    return entry[0]


def perform(space: Space, owner: i64, action: Action, target: PathFollow | None) -> None:
    if action.verb == "signal":
        space.emit(Signal, owner).name = action.name
    elif target is None:
        return  # it may have been despawned since
    elif action.verb == "reset":
        target.reset()
    elif action.verb != "go_to":
        target.stopped = action.verb == "stop"
    elif action.node < len(target.nodes):
        target.go_to(action.node)


@final
class Clock(Record):
    def __init__(self, entity: i64, timer: Timer) -> None:
        self.entity = entity
        self.timer = timer


@final
class Timers(Watcher):
    def __init__(self, space: Space) -> None:
        self.space = space
        self.clocks: Roster[Clock] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Timer in components:
            self.clocks.put(Clock(entity, components[Timer]))
        else:
            self.clocks.drop(entity)

    def unbind(self, entity: int) -> None:
        self.clocks.drop(entity)

    def check(self) -> None:
        for clock in self.clocks.items:
            if not clock.timer.duration >= 0.0:
                _checks.not_negative(named(clock.entity, "Timer.duration"), clock.timer.duration)

    def run(self) -> None:
        for clock in self.clocks.items:
            timer = clock.timer
            if timer.running:
                timer._ticks += 1.0
                timer._elapsed = timer._ticks / self.space.tick_rate
                if timer._elapsed >= timer.duration - TOLERANCE:
                    timer._elapsed = timer.duration
                    timer.running = False
                    self.space.emit(TimerFinished, clock.entity)
