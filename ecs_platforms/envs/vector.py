"""Many copies of `Level-v1`, stepped in one compiled call."""

import operator
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import error, spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .._engine.episodes.playing import Playthrough, step_all
from ..components import _checks
from ..levels import Level
from ..world import World
from .level_copies import LevelCopy, checked_rules
from .level_v1 import ACTION_SIZES
from .observations import Audience
from .rendering import Screen
from .snapshots import EnvSnapshot, checked_snapshot, episode_seed, restored_generator

MAX_COPIES = 65536
_SIZES, _WEIGHTS = np.array(ACTION_SIZES, np.uint64), np.array([6, 2, 1], np.uint64)


class LevelVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives the results of `num_envs` environments of `LevelEnvV1`, in any of Gymnasium's autoreset modes."""

    def __init__(
        self,
        num_envs: int,
        level: Level | str | os.PathLike[str],
        *,
        observe: Any = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        count = self.num_envs = _checks.whole("num_envs", num_envs, 1)
        if count > MAX_COPIES:
            raise ValueError(f"num_envs must be at most {MAX_COPIES:,}, got {count:,}")
        self._screens, self.render_mode = [Screen(render_mode) for _ in range(count)], render_mode
        rules = checked_rules(level, ticks_per_step, max_ticks, sticky)
        self._copies, self._max_ticks = [LevelCopy(rules) for _ in range(count)], rules.max_ticks
        self._generators: list[Any] = [None] * count
        self._ended = np.zeros(count, bool)
        self._in_play: tuple[list[Playthrough], Audience] | None = None  # until a copy is built anew
        self._observation, self._mode = rules.observation(observe), AutoresetMode(autoreset_mode)
        self.single_observation_space = self._observation.space
        self.single_action_space = spaces.MultiDiscrete(list(ACTION_SIZES))
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        fps = 60 / rules.ticks_per_step
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": fps, "autoreset_mode": self._mode}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_in_play": None}

    @property
    def worlds(self) -> list[World]:
        return [copy.world for copy in self._copies]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """One seed counts up through the copies. `options={"reset_mask": mask}` resets only some."""
        count = self.num_envs
        seeds: Any = [None] * count if seed is None else seed
        if not hasattr(seeds, "__len__"):
            super().reset(seed=operator.index(seeds))
            seeds = range(seeds, seeds + count)
        if len(seeds) != count:
            raise ValueError(f"seed must be one integer, or one for each of {count} copies, got {len(seeds)}")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(count, bool)))
        if mask.shape != (count,) or mask.dtype != bool:
            raise ValueError(f"reset_mask must be an array of {count} booleans, got {mask!r:.80}")
        for index in np.flatnonzero(mask).tolist():
            self._start(index, None if seeds[index] is None else operator.index(seeds[index]))
        ticks = np.array([copy.world.tick for copy in self._copies]) * mask
        return self._observe(), _infos(ticks, np.zeros(count, bool), mask)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        numbers, skipped = self._numbers(actions), self._ended.tobytes()
        for index in np.flatnonzero(self._ended).tolist():
            if self._mode is AutoresetMode.DISABLED:
                raise error.ResetNeeded(
                    f"copy {index} has ended: reset it, with options={{'reset_mask': ...}}"
                )
            self._start(index, None)
        results = np.frombuffer(step_all(self._playing()[0], numbers, skipped)).reshape(-1, 4)
        finished, ticks = results[:, 2] > 0, results[:, 3].astype(np.int64)
        terminated, truncated = finished | (results[:, 1] > 0), ticks >= self._max_ticks
        self._ended = terminated | truncated
        infos = _infos(ticks, finished, np.ones(self.num_envs, bool))
        if self._mode is AutoresetMode.SAME_STEP and self._ended.any():
            self._restart_now(infos)
        return self._observe(), results[:, 0].copy(), terminated, truncated, infos

    def snapshot(self) -> list[EnvSnapshot]:
        """Copy all state, as one snapshot for each copy."""
        self._playing()
        return [
            copy.snapshot(generator.bit_generator.state, ended)
            for copy, generator, ended in zip(
                self._copies, self._generators, self._ended.tolist(), strict=True
            )
        ]

    def restore(self, snapshots: Sequence[EnvSnapshot]) -> Any:
        """Give each copy a snapshot, which may be a single environment's, and return the observations."""
        if not isinstance(snapshots, Sequence) or len(snapshots) != self.num_envs:
            raise ValueError(f"restore() takes a list of {self.num_envs} snapshots, got {snapshots!r:.80}")
        self._in_play = None
        for index, snapshot in enumerate([checked_snapshot(one) for one in snapshots]):
            self._copies[index].restore(snapshot)
            self._generators[index] = restored_generator(self._generators[index], snapshot)
            self._ended[index] = snapshot._rest is True
        return self._observe()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        pairs = zip(self._screens, self._copies, strict=True)
        return tuple(screen.draw(copy.world, copy.player) for screen, copy in pairs)

    def close_extras(self, **kwargs: Any) -> None:
        self._in_play = None
        for screen, copy in zip(getattr(self, "_screens", ()), getattr(self, "_copies", ()), strict=False):
            screen.close()
            copy.close()

    def _start(self, index: int, seed: int | None) -> None:
        if seed is not None or self._generators[index] is None:
            self._generators[index] = seeding.np_random(seed)[0]
        copy = self._copies[index]
        copy.start(episode_seed(self._generators[index], seed))
        self._ended[index] = False
        if self._in_play is not None and self._in_play[0][index] is not copy.play:
            self._in_play = None

    def _restart_now(self, infos: dict[str, Any]) -> None:
        ended, last = self._ended.copy(), np.full(self.num_envs, None, object)
        final = _infos(infos["tick"] * ended, infos["finished"] & ended, ended)
        infos |= {"final_obs": last, "_final_obs": ended, "final_info": final, "_final_info": ended.copy()}
        for index in np.flatnonzero(ended).tolist():
            last[index] = self._observation.one(self._copies[index].audience)
            self._start(index, None)
            infos["tick"][index], infos["finished"][index] = self._copies[index].world.tick, False

    def _playing(self) -> tuple[list[Playthrough], Audience]:
        if self._in_play is None:
            arguments = [(copy.world,) for copy in self._copies]
            viewers = [copy.audience.viewers[0] for copy in self._copies]
            self._in_play = [copy.play for copy in self._copies], Audience(viewers, list(arguments))
        return self._in_play

    def _observe(self) -> Any:
        return self._observation.many(self._playing()[1])

    def _numbers(self, actions: Any) -> bytes:
        given = np.asarray(actions)
        if given.shape == (self.num_envs, 3) and given.dtype.kind in "iub":
            unsigned = given.astype(np.uint64)  # which makes a negative one huge
            if (unsigned < _SIZES).all():
                return bytes((unsigned @ _WEIGHTS).astype(np.uint8))
        raise ValueError(
            f"actions are {self.num_envs} rows of three integers, below 3, 3 and 2, got {actions!r:.80}"
        )


def _infos(ticks: Any, finished: Any, mask: Any) -> dict[str, Any]:
    return {"tick": ticks, "_tick": mask.copy(), "finished": finished, "_finished": mask.copy()}
