"""A level as a Gymnasium environment. Importing this registers `ecs_platforms/Level-v0`."""

import os
from typing import Any

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ImportError:
    raise ImportError("the environment needs Gymnasium: pip install 'ecs-platforms[gym]'") from None

from .. import AABB, Character, Contacts, Controls, Entered, Event, Kinematic, Position, Velocity, World
from ..components import _checks
from ..levels import Level, load_level
from ..levels.roles.words import GOAL
from ._solver import DEATHS

__all__ = ["LevelEnv"]

_REACH = 4  # cells that the player sees in each direction
_FINISH = 100.0  # the reward for a goal, in tiles
_SIDE = 2 * _REACH + 1
_FASTEST = 60  # tiles a second that read as 1
_PICTURE = 640, 360  # px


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
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', got {render_mode!r}")
        self.level = level if isinstance(level, Level) else load_level(level)
        self.ticks_per_step = _checks.whole("ticks_per_step", ticks_per_step, 1)
        self.max_ticks = _checks.whole("max_ticks", max_ticks, 1)
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": 60 / self.ticks_per_step}
        self.action_space = gymnasium.spaces.MultiDiscrete([3, 3, 2])
        self.observation_space = gymnasium.spaces.Box(-1.0, 1.0, (8 + _SIDE * _SIDE,), np.float32)
        self._renderer: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(1 << 31)) if seed is None else seed
        self.world, prizes = self.level._build(seed)
        self._goals = {entity for entity, role in prizes.items() if role == GOAL}
        self.player, (_, self._place) = self.world.query(Character, Position)[0]
        assert self.world.tiles is not None
        self._tiles, self._rightmost, self._gain = self.world.tiles, self._place.x, 0.0
        return self.observe(), {"tick": 0}

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        self._require_reset("step")
        if np.asarray(action) not in self.action_space:
            raise ValueError(f"an action is three integers, below 3, 3 and 2, got {action!r}")
        controls = self.world.get(self.player, Controls)
        controls.x, controls.y, controls.jump = float(action[0]) - 1, float(action[1]) - 1, bool(action[2])
        events = self.world.step(self.ticks_per_step)
        self._gain = max(0.0, self._place.x - self._rightmost)
        self._rightmost += self._gain
        reward, ended, tick = float(self.reward(events)), bool(self.terminated(events)), self.world.tick
        return self.observe(), reward, ended, tick >= self.max_ticks, {"tick": tick}

    def reward(self, events: list[Event]) -> float:
        """The tiles by which this step beat the rightmost place, less 1 for a death, plus 100 for a goal."""
        return self._gain / self._tiles.tile_width - self._died(events) + _FINISH * self._finished(events)

    def terminated(self, events: list[Event]) -> bool:
        """Whether the player reached a goal, was crushed, touched a hazard or fell out in this step."""
        return self._finished(events) or self._died(events)

    def observe(self) -> NDArray[np.float32]:
        """The player's place, velocity and four contacts, then the 9 by 9 cells around it."""
        world, tiles, place = self.world, self._tiles, self._place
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
        from ..display import Camera, RenderSystem
        from ..display._pygame import pygame

        self._renderer = self._renderer or RenderSystem(self.world, camera=Camera(self.player))
        surface = pygame.Surface(_PICTURE, 0, 32)
        self._renderer.draw(surface)
        return (
            np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(*_PICTURE[::-1], 3).copy()
        )

    def close(self) -> None:
        self._renderer = None
        if hasattr(self, "world"):
            self.world.close()

    def _require_reset(self, method: str) -> None:
        if not hasattr(self, "world"):
            raise gymnasium.error.ResetNeeded(f"call reset() before {method}()")

    def _cell(self, column: int, row: int) -> float:
        if (column, row) not in self._tiles:
            return 0.0
        tile = self._tiles[column, row]
        return -1.0 if tile.hazard else 1.0 if tile.solid else 0.5 if tile.one_way else 0.25 * tile.ladder

    def _finished(self, events: list[Event]) -> bool:
        return any(
            isinstance(event, Entered) and event.entity in self._goals and event.other == self.player
            for event in events
        )

    def _died(self, events: list[Event]) -> bool:
        return any(event.entity == self.player and isinstance(event, DEATHS) for event in events)


gymnasium.register("ecs_platforms/Level-v0", entry_point=f"{__name__}:LevelEnv")
