"""One copy of a level in play. `Level-v1` has one, and its vector environment many."""

import os
from dataclasses import dataclass
from typing import Any

from gymnasium import error

from .._engine.episodes.playing import Playthrough
from .._engine.observing.sights import Viewer
from ..components import _checks
from ..components.bodies import Body, Respawn
from ..components.characters import Character
from ..components.episodes import NOISE_MASK, LevelGoal, LevelProgress
from ..components.motion import Position
from ..components.sensors import Sensor
from ..levels import Level, load_level
from ..levels.roles.words import GOAL
from ..world import World
from ..world._world import internals
from .game import checked_sticky
from .observations import Audience, Observation, observation_of
from .observers import BodyObserver, GridObserver
from .snapshots import EnvSnapshot, Episode, episode_of


@dataclass(frozen=True)
class Rules:
    level: Level
    ticks_per_step: int
    max_ticks: int
    sticky: float

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def observation(self, observe: Any) -> Observation:
        def example() -> Audience:
            copy = LevelCopy(self)
            copy.start(0)
            return copy.audience

        usual = [BodyObserver(), GridObserver(components=(Body, Sensor, LevelGoal))]
        return observation_of(usual if observe is None else observe, example)


def checked_rules(
    level: Level | str | os.PathLike[str], ticks_per_step: int, max_ticks: int, sticky: float
) -> Rules:
    return Rules(
        level if isinstance(level, Level) else load_level(level),
        _checks.whole("ticks_per_step", ticks_per_step, 1),
        _checks.whole("max_ticks", max_ticks, 1),
        checked_sticky(sticky),
    )


class LevelCopy:
    player: int
    play: Playthrough
    audience: Audience

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._world: World | None = None

    def __getstate__(self) -> Any:
        return self._rules, None if self._world is None else self.snapshot(None)

    def __setstate__(self, state: Any) -> None:
        self._rules, self._world = state[0], None
        if state[1] is not None:
            self.restore(state[1])

    @property
    def world(self) -> World:
        if self._world is None:
            raise error.ResetNeeded("call reset() first")
        return self._world

    def start(self, seed: int) -> None:
        """Only a user's `objects=` functions can make one seed's world differ from another's."""
        if self._world is None or self._rules.level._hooks.claimed or internals(self._world).entities.closed:
            self._build(seed)
        else:
            self._world.restore(self._start)
            self._world.random.seed(seed)
        self._episode.seed = seed
        self.world.get(self.player, LevelProgress).noise = seed * 0x9E3779B1 >> 7 & NOISE_MASK

    def snapshot(self, generator_state: Any, rest: Any = None) -> EnvSnapshot:
        world = self.world.snapshot()
        return self._episode.snapshot(world, generator_state, rest)

    def restore(self, snapshot: EnvSnapshot) -> None:
        episode = episode_of(snapshot, self)
        if episode is None:
            self.start(snapshot.seed)
        elif self._world is not episode.world:
            self._enter(episode)
        self._episode.seed = snapshot.seed
        self._episode.restore(snapshot)

    def close(self) -> None:
        if self._world is not None:
            self._world.close()
        self._world = None

    def _build(self, seed: int) -> None:
        world, prizes = self._rules.level._build(seed)
        player, (_, place) = world.query(Character, Position)[0]
        if world.has(player, Respawn):
            world.remove(player, Respawn)  # a death ends the episode, where it happens
        world.add(player, LevelProgress(place.x))
        goals = {entity for entity, role in prizes.items() if role == GOAL and world.exists(entity)}
        for entity in sorted(goals):
            world.add(entity, LevelGoal())
        self._enter(Episode(self, world, seed, [player], goals))
        if not self._rules.level._hooks.claimed:
            self._start = world.snapshot()

    def _enter(self, episode: Episode) -> None:
        parts, [self.player] = internals(episode.world), episode.players
        self.play = Playthrough(parts, self.player, episode.goals)
        self.play.ticks, self.play.sticky = self._rules.ticks_per_step, self._rules.sticky
        self.audience = Audience([Viewer(parts.simulation, self.player)], [(episode.world,)])
        self._episode, self._world = episode, episode.world
