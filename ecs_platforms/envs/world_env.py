"""Any world as a Gymnasium environment."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium

from ..components.events import Event
from ..world import World
from ..world._players import players_of
from .episode import EnvSnapshot
from .game import NOBODY, Game
from .observers import Observe


class WorldEnv(gymnasium.Env[Any, Any]):
    """Plays the worlds that `build(seed)` returns, with their own systems and handlers.

    `reward(world, events)` and `terminated(world, events)` judge each step. `observe` is an observer, a
    function of the world, or a list or a dict of them. An action sets the `Controls` of `player`, with
    one more number for each of `buttons`, unless `act(world, action)` and its `action_space` are given.
    With the chance `sticky`, a step repeats the last action.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012
    _game_class = Game

    def __init__(
        self,
        build: Callable[[int], World],
        *,
        reward: Callable[[World, list[Event]], float] | None = None,
        terminated: Callable[[World, list[Event]], object] | None = None,
        observe: Observe | None = None,
        observation_space: gymnasium.Space[Any] | None = None,
        act: Callable[[World, Any], object] | None = None,
        action_space: gymnasium.Space[Any] | None = None,
        buttons: Sequence[str] = (),
        player: int | type | Callable[[World], int] | None = None,
        ticks_per_step: int = 4,
        max_ticks: int = 3600,
        sticky: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        self._game = self._game_class(
            build,
            partial(_chosen, player),
            several=False,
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
        self.observation_space, self.action_space = self._game.observation.space, self._game.action_space
        self.metadata = {**self.metadata, "render_fps": self._game.steps_per_second}

    @property
    def world(self) -> World:
        """This episode's world."""
        return self._game.episode.world

    @property
    def player(self) -> int | None:
        return None if self._game.players[0] == NOBODY else self._game.players[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._start(seed)
        return self._game.observe(self._game.players[0]), {"tick": self.world.tick}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        game, player = self._game, self._game.players[0]
        reward, ended = game.step({player: action}, self.np_random)[player]
        return game.observe(player, ended), reward, ended, game.out_of_time, {"tick": self.world.tick}

    def snapshot(self) -> EnvSnapshot:
        """Copy all state: the world, the last action and the generator."""
        return self._game.snapshot(self.np_random)

    def restore(self, snapshot: EnvSnapshot) -> Any:
        """Go back to a snapshot of this environment or of one like it, and return the observation there."""
        self._go_back(snapshot)
        return self._game.observe(self._game.players[0])

    def render(self) -> Any:
        return self._game.render(self.player)

    def close(self) -> None:
        self._game.close()

    def _start(self, seed: int | None) -> None:
        super().reset(seed=seed)
        self._game.reset(seed, self.np_random)

    def _go_back(self, snapshot: EnvSnapshot) -> None:
        self._game.restore(snapshot)
        self.np_random = snapshot._restore_generator(self._np_random)


def _chosen(player: Any, world: World) -> list[int]:
    if player is None:
        return players_of(world)[:1]
    if isinstance(player, type):
        return [world.single(player)]
    return [player(world) if callable(player) else player]
