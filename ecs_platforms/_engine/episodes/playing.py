"""One step of a level's episode: the action, the ticks, the reward and the ending."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components.characters import Controls
from ...components.episodes import LevelProgress
from ...components.events import Entered, Event
from ...components.motion import Position, Vector
from ..simulation import Simulation
from ..tick import Ticker
from .deaths import DEATHS

FINISH: Final = 100.0  # the reward for a goal, in tiles


@final
class Playthrough:
    """One copy of a level. While no user's code takes part, it runs the ticks without leaving the engine."""

    def __init__(self, parts: Any, player: int, goals: set[int], ticks: i64) -> None:
        """`parts` are the world's own."""
        self.simulation: Final[Simulation] = parts.simulation
        self.player: Final[Any] = player
        self.goals: Final = goals
        self.ticks: Final = ticks  # in a step
        self.reward = 0.0
        self.died = False
        self.finished = False
        self._schedule: Final[Any] = parts.schedule
        self._ticker: Final[Ticker] = parts.ticker
        self._entities: Final[Any] = parts.entities

    @property
    def tick(self) -> i64:
        return self.simulation.space.now - 1

    def step(self, action: i64) -> None:
        """Hold an action, numbered from 0 to 17, until the step or the episode ends."""
        self.reward, self.died, self.finished = 0.0, False, False
        direct: bool = self._entities.recovery is None and not self._ticker.runs_users_code()
        if not direct:
            self._entities.sync()
        self._act(action)
        for _ in range(self.ticks):
            events: list[Event] = self._tick_alone() if direct else self._schedule.step(1)
            if len(events) > 0:
                self._judge(events)
                if self.died or self.finished:
                    break
        if not direct:
            self._entities.sync()
        space = self.simulation.space
        components = space.entities.get(self.player)
        if components is None:
            self.died = True
        else:
            progress: LevelProgress = components[LevelProgress]
            place: Vector = components[Position]
            if place.x > progress.rightmost:
                self.reward = (place.x - progress.rightmost) / float(space.grid.tile_width)
                progress.rightmost = place.x
        self.reward += (FINISH if self.finished else 0.0) - (1.0 if self.died else 0.0)

    def _tick_alone(self) -> list[Event]:
        events: list[Event] = []
        try:
            self._ticker.tick(events)
        except BaseException as error:
            self._schedule.cut_short(error)
            raise
        return events

    def _act(self, action: i64) -> None:
        components = self.simulation.space.entities.get(self.player)
        if components is not None:
            controls: Controls = components[Controls]
            controls.x, controls.y = float(action // 6 - 1), float(action // 2 % 3 - 1)
            controls.jump = action & 1 == 1

    def _judge(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Entered):
                self.finished = self.finished or (event.other == self.player and event.entity in self.goals)
            elif event.entity == self.player and isinstance(event, DEATHS):
                self.died = True


def step_all(copies: list[Playthrough], actions: bytes, skipped: bytes) -> Any:
    """Step each copy that is not skipped. Return a buffer of each one's reward, died, finished and tick."""
    results = vec[float]([0.0] * (4 * len(copies)))
    for index in range(i64(len(copies))):
        copy = copies[index]
        if skipped[index] == 0:
            copy.step(actions[index])
            results[4 * index] = copy.reward
            results[4 * index + 1] = 1.0 if copy.died else 0.0
            results[4 * index + 2] = 1.0 if copy.finished else 0.0
        results[4 * index + 3] = float(copy.tick)
    return results
