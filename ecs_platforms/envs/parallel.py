"""Any world with several players, as a PettingZoo parallel environment."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from gymnasium import Space
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from ..components.events import Event
from ..world import World
from ..world._players import players_of
from .episode import EnvSnapshot
from .game import Game
from .observers import Observe


class ParallelWorldEnv(ParallelEnv):  # type: ignore[misc]
    """Plays the worlds that `build(seed)` returns, with an agent for each of `players`.

    The options are those of `WorldEnv`, and each function also takes the player's entity, last:
    `reward(world, events, player)`, `observe(world, player)`, `act(world, action, player)`.
    """

    metadata = {"name": "ecs_platforms_world_v0", "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        build: Callable[[int], World],
        *,
        reward: Callable[[World, list[Event], int], float] | None = None,
        terminated: Callable[[World, list[Event], int], object] | None = None,
        observe: Observe | None = None,
        observation_space: Space[Any] | None = None,
        act: Callable[[World, Any, int], object] | None = None,
        action_space: Space[Any] | None = None,
        buttons: Sequence[str] = (),
        players: Iterable[int] | type | Callable[[World], Iterable[int]] | None = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        game = self._game = Game(
            build,
            partial(_chosen, players if players is None or callable(players) else list(players)),
            several=True,
            reward=reward,
            terminated=terminated,
            observe=observe,
            observation_space=observation_space,
            act=act,
            action_space=action_space,
            buttons=buttons,
            ticks_per_step=ticks_per_step,
            max_ticks=max_ticks,
            sticky=sticky,
            render_mode=render_mode,
        )
        self.render_mode = render_mode
        self.possible_agents = [f"player_{index}" for index in range(len(game.players))]
        self.agents: list[str] = []
        # Each has spaces of its own, since a space holds the generator that samples it.
        self.observation_spaces: dict[str, Space[Any]] = {
            agent: copy.deepcopy(game.observation.space) for agent in self.possible_agents
        }
        self.action_spaces = {agent: copy.deepcopy(game.action_space) for agent in self.possible_agents}
        self._generator = seeding.np_random()[0]

    @property
    def world(self) -> World:
        """This episode's world."""
        return self._game.episode.world

    @property
    def players(self) -> dict[str, int]:
        """Each agent's entity."""
        return dict(zip(self.possible_agents, self._game.players, strict=False))

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        if seed is not None:
            self._generator = seeding.np_random(seed)[0]
        self.agents = []
        self._game.reset(seed, self._generator)
        if len(self._game.players) > len(self.possible_agents):
            counts = f"{len(self._game.players)} players, but that of seed 0 has {len(self.possible_agents)}"
            raise ValueError(f"this world has {counts}, which must be the most")
        self.agents = list(self.players)
        return self._observations(), {agent: {"tick": self.world.tick} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        game, world, everyone = self._game, self.world, self.players
        if not self.agents:
            return {}, {}, {}, {}, {}
        missing, unknown = set(self.agents) - set(actions), set(actions) - set(self.possible_agents)
        if missing or unknown:
            raise ValueError(f"actions must have one for each of {self.agents}, got {list(actions)}")
        players = {agent: everyone[agent] for agent in self.agents}
        outcomes = game.step({players[agent]: actions[agent] for agent in players}, self._generator)
        rewards = {agent: outcomes[player][0] for agent, player in players.items()}
        ended = {agent: outcomes[player][1] for agent, player in players.items()}
        observations = {agent: game.observe(player, ended[agent]) for agent, player in players.items()}
        for agent in filter(ended.__getitem__, players):
            game.release(players[agent])
        self.agents = [agent for agent in players if not (ended[agent] or game.out_of_time)]
        infos = {agent: {"tick": world.tick} for agent in players}
        return observations, rewards, ended, dict.fromkeys(players, game.out_of_time), infos

    def snapshot(self) -> EnvSnapshot:
        """Copy all state: the world, who is still playing, the last actions and the generator."""
        return self._game.snapshot(self._generator, tuple(self.agents))

    def restore(self, snapshot: EnvSnapshot) -> dict[str, Any]:
        """Go back to a snapshot of this environment or of one like it, and return the observations there."""
        self._game.restore(snapshot)
        self.agents, self._generator = list(snapshot._extra), snapshot._restore_generator(self._generator)
        return self._observations()

    def render(self) -> Any:
        return self._game.render(None)

    def close(self) -> None:
        self._game.close()

    def _observations(self) -> dict[str, Any]:
        players = self.players
        return {agent: self._game.observe(players[agent]) for agent in self.agents}


def _chosen(players: Any, world: World) -> list[int]:
    if players is None:
        return players_of(world)
    if isinstance(players, type):
        return [entity for entity, _ in world.query(players)]
    return list(players(world) if callable(players) else players)
