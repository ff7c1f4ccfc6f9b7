"""`Level-v0`: a level as an environment to subclass."""

import os
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import AABB, Character, Contacts, Controls, Entered, Event, Kinematic, Position, Velocity, World
from .._engine.episodes.deaths import DEATHS
from .._engine.episodes.playing import FINISH
from ..components import _checks
from ..components.episodes import LevelProgress
from ..levels import Level, load_level
from ..levels.roles.words import GOAL
from .deaths import watch_deaths, where_it_died
from .rendering import Screen

_REACH = 4  # cells that the player sees in each direction
_SIDE = 2 * _REACH + 1
_FASTEST = 60  # tiles a second that read as 1


class LevelEnv(gymnasium.Env[NDArray[np.float32], Any]):
    """Drives a level's player. Override `reward`, `terminated` or `observe` for another task.

    An action is (left, still or right; up, still or down; jump or not), held for `ticks_per_step`
    ticks. An episode is truncated after `max_ticks`.
    """

    world: World
    player: int
    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        level: Level | str | os.PathLike[str],
        *,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        render_mode: str | None = None,
    ) -> None:
        self._screen = Screen(render_mode)
        self.level = level if isinstance(level, Level) else load_level(level)
        self.ticks_per_step = _checks.whole("ticks_per_step", ticks_per_step, 1)
        self.max_ticks = _checks.whole("max_ticks", max_ticks, 1)
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": 60 / self.ticks_per_step}
        self.action_space = gymnasium.spaces.MultiDiscrete([3, 3, 2])
        self.observation_space = gymnasium.spaces.Box(-1.0, 1.0, (8 + _SIDE * _SIDE,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(1 << 31)) if seed is None else seed
        self.world, prizes = self.level._build(seed)
        self._goals = {entity for entity, role in prizes.items() if role == GOAL}
        self.player, (_, place) = self.world.query(Character, Position)[0]
        self.world.add(self.player, LevelProgress(place.x))
        self._gain, self._watch = 0.0, watch_deaths(self.world, [self.player])
        return self.observe(), {"tick": 0}

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        self._require_reset("step")
        if np.asarray(action) not in self.action_space:
            raise ValueError(f"an action is three integers, below 3, 3 and 2, got {action!r}")
        controls = self.world.get(self.player, Controls)
        controls.x, controls.y, controls.jump = float(action[0]) - 1, float(action[1]) - 1, bool(action[2])
        place = self.world.get(self.player, Position)
        if not self.world.has(self.player, LevelProgress):  # a snapshot from elsewhere was restored
            self.world.add(self.player, LevelProgress(place.x))
        progress = self.world.get(self.player, LevelProgress)
        self._watch.deaths.clear()
        events = self.world.step(self.ticks_per_step)
        self._gain = max(0.0, place.x - progress.rightmost)
        progress.rightmost += self._gain
        reward, ended, tick = float(self.reward(events)), bool(self.terminated(events)), self.world.tick
        if ended:
            with where_it_died(self._watch, self.player):
                observation = self.observe()
        else:
            observation = self.observe()
        return observation, reward, ended, tick >= self.max_ticks, {"tick": tick}

    def reward(self, events: list[Event]) -> float:
        """The tiles by which this step beat the rightmost place, less 1 for a death, plus 100 for a goal."""
        tiles: float = self._gain / self.world.tiles.tile_width
        return tiles - self._died(events) + FINISH * self._finished(events)

    def terminated(self, events: list[Event]) -> bool:
        """Whether the player reached a goal, was crushed, touched a hazard or fell out in this step."""
        return self._finished(events) or self._died(events)

    def observe(self) -> NDArray[np.float32]:
        """The player's place, velocity and four contacts, then the 9 by 9 cells around it."""
        world, tiles, place = self.world, self.world.tiles, self.world.get(self.player, Position)
        box, speed = world.get(self.player, AABB), world.get(self.player, Velocity)
        touch = world.get(self.player, Contacts)
        left, top, width, height = tiles.bounds
        own = [(place.x - left) / max(width, 1), (place.y - top) / max(height, 1)]
        own += [speed.x / tiles.tile_width / _FASTEST, speed.y / tiles.tile_height / _FASTEST]
        own += [touch.left, touch.right, touch.top, touch.bottom]
        column, row = tiles.cell_at(place.x + box.width / 2, place.y + box.height / 2)
        column, row = column - _REACH, row - _REACH
        view = np.array([[self._cell(column + x, row + y) for x in range(_SIDE)] for y in range(_SIDE)])
        for _, (platform, corner, size) in world.query(Kinematic, Position, AABB):
            x0, y0 = tiles.cell_at(corner.x, corner.y)
            x1, y1 = tiles.cell_at(corner.x + size.width - 1, corner.y + size.height - 1)
            rows = slice(max(0, y0 - row), max(0, y1 - row + 1))
            view[rows, max(0, x0 - column) : max(0, x1 - column + 1)] = 0.5 if platform.one_way else 1.0
        observation: NDArray[np.float32] = np.clip([*own, *view.ravel()], -1, 1).astype(np.float32)
        return observation

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        self._require_reset("render")
        return self._screen.draw(self.world, self.player)

    def close(self) -> None:
        self._screen.close()
        if hasattr(self, "world"):
            self.world.close()

    def _require_reset(self, method: str) -> None:
        if not hasattr(self, "world"):
            raise gymnasium.error.ResetNeeded(f"call reset() before {method}()")

    def _cell(self, column: int, row: int) -> float:
        if (column, row) not in self.world.tiles:
            return 0.0
        tile = self.world.tiles[column, row]
        return -1.0 if tile.hazard else 1.0 if tile.solid else 0.5 if tile.one_way else 0.25 * tile.ladder

    def _finished(self, events: list[Event]) -> bool:
        return any(
            isinstance(event, Entered) and event.entity in self._goals and event.other == self.player
            for event in events
        )

    def _died(self, events: list[Event]) -> bool:
        return any(event.entity == self.player and isinstance(event, DEATHS) for event in events)
