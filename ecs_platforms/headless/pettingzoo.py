"""Any world with several players, as a PettingZoo parallel environment."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

try:
    from gymnasium.utils import seeding
    from pettingzoo import ParallelEnv
except ImportError:
    raise ImportError("the environment needs PettingZoo: pip install 'ecs-platforms[pettingzoo]'") from None

from ..components import _checks
from ..components.events import Event
from ..envs.game import Game, check_functions
from ..envs.rendering import Screen
from ..envs.snapshots import EnvSnapshot, checked_snapshot, episode_seed, restored_generator
from ..world import World
from ..world._players import players_of

__all__ = ["ParallelWorldEnv"]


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
        observe: Any = None,
        observation_space: Any = None,
        act: Callable[[World, Any, int], object] | None = None,
        action_space: Any = None,
        buttons: Sequence[str] = (),
        players: Iterable[int] | type | Callable[[World], Iterable[int]] | None = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        check_functions(reward=reward, terminated=terminated)
        self._reward, self._terminated = reward, terminated
        self._screen, self.render_mode = Screen(render_mode), render_mode
        game = self._game = Game(
            build,
            partial(_chosen, players if players is None or callable(players) else list(players)),
            several=True,
            observe=observe,
            observation_space=observation_space,
            act=act,
            action_space=action_space,
            buttons=buttons,
            ticks_per_step=ticks_per_step,
            max_ticks=max_ticks,
            sticky=sticky,
        )
        self._places = {f"player_{index}": index for index in range(len(game.players))}
        self.possible_agents = list(self._places)
        self.agents: list[str] = []
        # Each has spaces of its own, since a space holds the generator that samples it.
        self.observation_spaces = {agent: copy.deepcopy(game.observation.space) for agent in self._places}
        self.action_spaces = {agent: copy.deepcopy(game.action_space) for agent in self._places}
        self._generator = seeding.np_random()[0]

    @property
    def world(self) -> World:
        """This episode's world."""
        return self._game.world

    @property
    def players(self) -> dict[str, int]:
        """Each agent's entity."""
        return dict(zip(self._places, self._game.players, strict=False))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        if seed is not None:
            self._generator = seeding.np_random(seed)[0]
        self.agents = []
        self._game.start(episode_seed(self._generator, seed))
        if len(self._game.players) > len(self._places):
            counts = f"{len(self._game.players)} players, but that of seed 0 has {len(self._places)}"
            raise ValueError(f"this world has {counts}, which must be the most")
        self.agents = list(self.players)
        return self._observations(), {agent: {"tick": self.world.tick} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        game, world, everyone = self._game, self.world, self.players
        if not self.agents:
            return {}, {}, {}, {}, {}
        missing, unknown = set(self.agents) - set(actions), set(actions) - set(self._places)
        if missing or unknown:
            raise ValueError(f"actions must have one for each of {self.agents}, got {list(actions)}")
        players = {agent: everyone[agent] for agent in self.agents}
        events = game.advance({players[agent]: actions[agent] for agent in players}, self._generator)
        rewards, ended = dict.fromkeys(players, 0.0), {}
        for agent, player in players.items():
            if self._reward is not None:
                rewards[agent] = _checks.finite("what reward returns", self._reward(world, events, player))
            judged = bool(self._terminated and self._terminated(world, events, player))
            ended[agent] = judged or game.is_gone(player)
        observations = {agent: game.observe(self._places[agent], ended[agent]) for agent in players}
        for agent in filter(ended.__getitem__, players):
            game.let_go(players[agent])
        self.agents = [agent for agent in players if not (ended[agent] or game.out_of_time)]
        infos = {agent: {"tick": world.tick} for agent in players}
        return observations, rewards, ended, dict.fromkeys(players, game.out_of_time), infos

    def snapshot(self) -> EnvSnapshot:
        """Copy all state: the world, who is still playing, the last actions and the generator."""
        return self._game.snapshot(self._generator, tuple(self.agents))

    def restore(self, snapshot: EnvSnapshot) -> dict[str, Any]:
        """Go back to a snapshot of this environment or of one like it, and return the observations there."""
        self.agents = list(self._game.restore(checked_snapshot(snapshot)))
        self._generator = restored_generator(self._generator, snapshot)
        return self._observations()

    def render(self) -> Any:
        return None if self.render_mode is None else self._screen.draw(self.world, None)

    def close(self) -> None:
        self._screen.close()
        self._game.close()

    def _observations(self) -> dict[str, Any]:
        return {agent: self._game.observe(self._places[agent]) for agent in self.agents}


def _chosen(players: Any, world: World) -> list[int]:
    if players is None:
        return players_of(world)
    if isinstance(players, type):
        return [entity for entity, _ in world.query(players)]
    return list(players(world) if callable(players) else players)
