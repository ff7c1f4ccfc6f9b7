"""`Level-v1`: a level as an environment that the compiled engine plays."""

import itertools
import os
from typing import Any

import gymnasium
import numpy as np

from ..levels import Level
from ..world import World
from .level_copies import LevelCopy, checked_rules
from .rendering import Screen
from .snapshots import EnvSnapshot, checked_snapshot, episode_seed, restored_generator

ACTION_SIZES = (3, 3, 2)
_NUMBERS = {action: number for number, action in enumerate(itertools.product(*map(range, ACTION_SIZES)))}


class LevelEnvV1(gymnasium.Env[Any, Any]):
    """Drives a level's player to the right and to its goal. It has the actions and reward of `LevelEnv`.

    `observe` is an observer, a function of the world, or a list or a dict of them. With the chance
    `sticky`, a step repeats the last action.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        level: Level | str | os.PathLike[str],
        *,
        observe: Any = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self._screen, self.render_mode = Screen(render_mode), render_mode
        rules = checked_rules(level, ticks_per_step, max_ticks, sticky)
        self._copy, self._max_ticks = LevelCopy(rules), rules.max_ticks
        self._observation = rules.observation(observe)
        self.observation_space = self._observation.space
        self.action_space = gymnasium.spaces.MultiDiscrete(list(ACTION_SIZES))
        self.metadata = {**self.metadata, "render_fps": 60 / rules.ticks_per_step}

    @property
    def world(self) -> World:
        return self._copy.world

    @property
    def player(self) -> int:
        return self._copy.player

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._copy.start(episode_seed(self.np_random, seed))
        return self._observation.one(self._copy.audience), {"tick": self.world.tick, "finished": False}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        try:
            number = _NUMBERS[tuple(action.tolist() if type(action) is np.ndarray else action)]
        except (KeyError, TypeError):
            raise ValueError(f"an action is three integers, below 3, 3 and 2, got {action!r}") from None
        world, play = self._copy.world, self._copy.play
        play.step(number)
        tick, finished = world.tick, play.finished
        observation, info = self._observation.one(self._copy.audience), {"tick": tick, "finished": finished}
        return observation, play.reward, finished or play.died, tick >= self._max_ticks, info

    def snapshot(self) -> EnvSnapshot:
        """Copy all state: the world, and the generator of the coming episodes' seeds."""
        return self._copy.snapshot(self.np_random.bit_generator.state)

    def restore(self, snapshot: EnvSnapshot) -> Any:
        """Go back to a snapshot of this environment or of one like it, and return the observation there."""
        self._copy.restore(checked_snapshot(snapshot))
        self.np_random = restored_generator(self._np_random, snapshot)
        return self._observation.one(self._copy.audience)

    def render(self) -> Any:
        return None if self.render_mode is None else self._screen.draw(self.world, self.player)

    def close(self) -> None:
        self._screen.close()
        self._copy.close()
