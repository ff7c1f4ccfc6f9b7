"""Timers count whole ticks, so that they lose no precision however long they run."""

from typing import Any, ClassVar, final

from mypy_extensions import i64

from ...components import _checks
from ...components.events import TimerFinished
from ...components.timers import Timer
from ..collision.space import Space
from ..core.checks import named
from ..core.numbers import TOLERANCE
from ..core.roster import Record, Roster
from ..core.stage import Feature, Stage


@final
class Clock(Record):
    def __init__(self, entity: i64, timer: Timer) -> None:
        self.entity = entity
        self.timer = timer


@final
class Timers(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Timer,),
        events=(TimerFinished,),
        personal=(Timer,),
    )

    def __init__(self, space: Space) -> None:
        self.space = space
        self.clocks: Roster[Clock] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Timer in components:
            self.clocks.put(Clock(entity, components[Timer]))
        else:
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
