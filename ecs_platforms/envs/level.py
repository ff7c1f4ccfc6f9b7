"""`Level-v1`: a level as an environment whose steps the compiled engine plays, alone or in many copies."""

import itertools
import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from .._engine.episodes.playing import Playthrough, step_all
from ..components import _checks
from ..components.bodies import Body, Respawn, Sensor
from ..components.episodes import LevelGoal, LevelProgress
from ..components.motion import Position
from ..levels import Level, load_level
from ..levels.roles.words import GOAL
from ..world import Snapshot, World
from ..world._players import find_player
from ..world._world import internals
from .episode import EnvSnapshot, Episode, check_snapshot
from .game import Game
from .observers import AgentBatch, BodyObserver, GridObserver, Observe
from .world_env import WorldEnv

MAX_COPIES = 65536
# The engine takes an action as one number.
_SIZES, _WEIGHTS = np.array([3, 3, 2], np.uint64), np.array([6, 2, 1], np.uint64)
_NUMBERS = {action: number for number, action in enumerate(itertools.product(*map(range, _SIZES)))}


@dataclass(frozen=True)
class LevelBuilder:
    level: Level

    def __deepcopy__(self, memo: object) -> "LevelBuilder":
        return self  # a level never changes

    def __call__(self, seed: int) -> World:
        world, roles = self.level._build(seed)
        player = find_player(world)
        if world.has(player, Respawn):
            world.remove(player, Respawn)  # a death ends the episode, where it happens
        world.add(player, LevelProgress(world.get(player, Position).x))
        for entity, role in roles.items():
            if role == GOAL and world.exists(entity):
                world.add(entity, LevelGoal())
        return world


class LevelGame(Game):
    """Only a user's `objects=` can make one seed's world differ from another's, so others are reused."""

    _build: LevelBuilder
    _reusable: tuple[Episode, Snapshot] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_reusable": None}

    def _new_episode(self, seed: int) -> Episode:
        if self._reusable is not None and not self._reusable[0].closed:
            episode, start = self._reusable
            episode.world.restore(start)
            episode.world.random.seed(seed)
            episode.seed, episode.last_actions = seed, {}
            return episode
        episode = super()._new_episode(seed)
        goals = {entity for entity, _ in episode.world.query(LevelGoal)}
        episode.play = Playthrough(internals(episode.world), episode.players[0], goals, self.ticks_per_step)
        if not self._build.level._has_own_objects:
            self._reusable = episode, episode.world.snapshot()
        return episode


class LevelEnvV1(WorldEnv):
    """Drives a level's player to the right and to its goal. Its options are those of `WorldEnv`.

    The reward is the tiles gained beyond the rightmost place so far, less 1 for a death, plus 100 for a goal.
    """

    _game_class = LevelGame

    def __init__(
        self,
        level: Level | str | os.PathLike[str],
        *,
        observe: Observe | None = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        if observe is None:
            observe = [BodyObserver(), GridObserver(components=(Body, Sensor, LevelGoal))]
        super().__init__(
            LevelBuilder(_loaded(level)),
            observe=observe,
            ticks_per_step=ticks_per_step,
            max_ticks=max_ticks,
            sticky=sticky,
            render_mode=render_mode,
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = super().reset(seed=seed)
        return observation, {**info, "finished": False}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        try:
            number = _NUMBERS[tuple(action.tolist() if type(action) is np.ndarray else action)]
        except (KeyError, TypeError):
            raise ValueError(f"an action is three integers, below 3, 3 and 2, got {action!r}") from None
        game = self._game
        episode, player = game.episode, game.players[0]
        play = episode.play
        play.step(game.sticky_action(player, number, self.np_random) if game.sticky else number)
        tick, finished = play.tick, play.finished
        observation, info = game.observation.one(episode.agents[player]), {"tick": tick, "finished": finished}
        return observation, play.reward, finished or play.died, tick >= game.max_ticks, info


class LevelVectorEnv(SyncVectorEnv):
    """Gives the results of `num_envs` environments of `LevelEnvV1`, in any of Gymnasium's autoreset modes.

    It steps them all in one compiled call, and observes them in another.
    """

    envs: list[Any]

    def __init__(
        self,
        num_envs: int,
        level: Level | str | os.PathLike[str],
        *,
        observe: Observe | None = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        count = _checks.whole("num_envs", num_envs, 1)
        if count > MAX_COPIES:
            raise ValueError(f"num_envs must be at most {MAX_COPIES:,}, got {count:,}")
        make = partial(
            LevelEnvV1,
            _loaded(level),
            observe=observe,
            ticks_per_step=ticks_per_step,
            max_ticks=max_ticks,
            sticky=sticky,
            render_mode=render_mode,
        )
        super().__init__([make] * count, autoreset_mode=autoreset_mode)
        self._first: Game = self.envs[0]._game  # for the options, which they all share
        self._ended = np.zeros(count, bool)
        self._in_play: tuple[list[Playthrough], AgentBatch] | None = None  # until a copy has another world

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_in_play": None}

    @property
    def worlds(self) -> list[World]:
        return [env.world for env in self.envs]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """One seed counts up through the copies. `options={"reset_mask": mask}` resets only some."""
        count = self.num_envs
        seeds: Any = [None] * count if seed is None else seed
        if not hasattr(seeds, "__len__"):
            seeds = range(seeds, seeds + count)
        if len(seeds) != count:
            raise ValueError(f"seed must be one integer, or one for each of {count} copies, got {len(seeds)}")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(count, bool)))
        if mask.shape != (count,) or mask.dtype != bool:
            raise ValueError(f"reset_mask must be an array of {count} booleans, got {mask!r:.80}")
        for index in np.flatnonzero(mask).tolist():
            self._start(index, None if seeds[index] is None else operator.index(seeds[index]))
        ticks = np.array([world.tick for world in self.worlds]) * mask
        return self._observe(), _infos(ticks, np.zeros(count, bool), mask)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        numbers, skipped = self._numbers(actions), self._ended.tobytes()
        if self.autoreset_mode is AutoresetMode.DISABLED and any(skipped):
            raise gymnasium.error.ResetNeeded(
                f"copy {skipped.index(1)} has ended: reset it, with options={{'reset_mask': ...}}"
            )
        if self._first.sticky:
            numbers = bytes(
                0 if ended else env._game.sticky_action(env._game.players[0], number, env.np_random)
                for env, number, ended in zip(self.envs, numbers, skipped, strict=True)
            )
        for index in np.flatnonzero(self._ended).tolist():
            self._start(index, None)
        results = np.frombuffer(step_all(self._playing()[0], numbers, skipped)).reshape(-1, 4)
        finished, ticks = results[:, 2] > 0, results[:, 3].astype(np.int64)
        terminated, truncated = finished | (results[:, 1] > 0), ticks >= self._first.max_ticks
        self._ended = terminated | truncated
        infos = _infos(ticks, finished, np.ones(self.num_envs, bool))
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            self._restart_now(infos)
        return self._observe(), results[:, 0].copy(), terminated, truncated, infos

    def snapshot(self) -> list[EnvSnapshot]:
        """Copy all state, as one snapshot for each copy."""
        pairs = zip(self.envs, self._ended.tolist(), strict=True)
        return [env._game.snapshot(env.np_random, ended) for env, ended in pairs]

    def restore(self, snapshots: Sequence[EnvSnapshot]) -> Any:
        """Give each copy a snapshot, which may be a single environment's, and return the observations."""
        if not isinstance(snapshots, Sequence) or len(snapshots) != self.num_envs:
            raise ValueError(f"restore() takes a list of {self.num_envs} snapshots, got {snapshots!r:.80}")
        for snapshot in snapshots:
            check_snapshot(snapshot)
        self._in_play = None
        for index, snapshot in enumerate(snapshots):
            self.envs[index]._go_back(snapshot)
            self._ended[index] = snapshot._extra is True
        return self._observe()

    def close_extras(self, **kwargs: Any) -> None:
        self._in_play = None
        super().close_extras(**kwargs)

    def _start(self, index: int, seed: int | None) -> None:
        env = self.envs[index]
        env._start(seed)
        self._ended[index] = False
        if self._in_play is not None and self._in_play[0][index] is not env._game.episode.play:
            self._in_play = None

    def _restart_now(self, infos: dict[str, Any]) -> None:
        ended, last = self._ended.copy(), np.full(self.num_envs, None, object)
        final = _infos(infos["tick"] * ended, infos["finished"] & ended, ended)
        infos |= {"final_obs": last, "_final_obs": ended, "final_info": final, "_final_info": ended.copy()}
        for index in np.flatnonzero(ended).tolist():
            env = self.envs[index]
            last[index] = env._game.observe(env.player)
            self._start(index, None)
            infos["tick"][index], infos["finished"][index] = env.world.tick, False

    def _playing(self) -> tuple[list[Playthrough], AgentBatch]:
        if self._in_play is None:
            episodes = [env._game.episode for env in self.envs]
            agents = [episode.agents[episode.players[0]].agents[0] for episode in episodes]
            worlds = [(episode.world,) for episode in episodes]
            self._in_play = [episode.play for episode in episodes], AgentBatch(agents, worlds)
        return self._in_play

    def _observe(self) -> Any:
        return self._first.observation.many(self._playing()[1])

    def _numbers(self, actions: Any) -> bytes:
        given = np.asarray(actions)
        if given.shape == (self.num_envs, 3) and given.dtype.kind in "iub":
            unsigned = given.astype(np.uint64)  # which makes a negative one huge
            if (unsigned < _SIZES).all():
                return bytes((unsigned @ _WEIGHTS).astype(np.uint8))
        raise ValueError(
            f"actions are {self.num_envs} rows of three integers, below 3, 3 and 2, got {actions!r:.80}"
        )


def _loaded(level: Level | str | os.PathLike[str]) -> Level:
    return level if isinstance(level, Level) else load_level(level)


def _infos(ticks: Any, finished: Any, mask: Any) -> dict[str, Any]:
    return {"tick": ticks, "_tick": mask.copy(), "finished": finished, "_finished": mask.copy()}
