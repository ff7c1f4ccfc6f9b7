"""A user's world as a series of episodes. The Gymnasium and PettingZoo environments are two faces of this."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import error, spaces

from .._engine.observing.sights import Viewer
from ..components import _checks
from ..components.bodies import Body
from ..components.controls import Controls, action_names
from ..components.events import Event
from ..components.motion import Position
from ..components.sensors import Sensor
from ..world import World
from ..world._world import internals
from .deaths import watch_deaths, where_it_died
from .observations import Audience, observation_of
from .observers import BodyObserver, GridObserver
from .snapshots import EnvSnapshot, Episode, episode_of

NOBODY = 0  # stands in for the player of a world that needs none


class Pad:
    """The usual actions: left, still or right; up, still or down; jump or not; and each button."""

    def __init__(self, buttons: Sequence[str]) -> None:
        if len(action_names("buttons", buttons)) < len(buttons) or isinstance(buttons, set | frozenset):
            raise ValueError(f"buttons must be a list of different names, got {buttons!r}")
        self._buttons, self._sizes = tuple(buttons), [3, 3, 2, *[2] * len(buttons)]
        self.space = spaces.MultiDiscrete(self._sizes)

    def checked(self, action: Any) -> list[int]:
        numbers = np.asarray(action)
        values = numbers.tolist()
        fits = numbers.shape == (len(self._sizes),) and numbers.dtype.kind in "iub"
        if not (fits and all(0 <= value < size for value, size in zip(values, self._sizes, strict=True))):
            raise ValueError(f"an action is {len(self._sizes)} integers, below {self._sizes}, got {action!r}")
        return list(values)

    def press(self, world: World, player: int, action: list[int]) -> None:
        if world.exists(player):
            controls = world.get(player, Controls)
            controls.x, controls.y, controls.jump = action[0] - 1.0, action[1] - 1.0, bool(action[2])
            if self._buttons:
                down = zip(self._buttons, action[3:], strict=True)
                controls.held = tuple(sorted(name for name, is_down in down if is_down))


def checked_sticky(sticky: Any) -> float:
    if not 0 <= _checks.number("sticky", sticky) < 1:
        raise ValueError(f"sticky is a chance, from 0 up to but not 1, got {sticky!r}")
    return float(sticky)


def check_functions(**functions: Any) -> None:
    for name, function in functions.items():
        if not (function is None or callable(function)):
            raise TypeError(f"{name} must be a function, got {function!r:.80}")


class Game:
    """With `several` players, each of the user's functions is also given the one that it is about."""

    def __init__(
        self,
        build: Callable[[int], World],
        find_players: Callable[[World], Iterable[int]],
        *,
        several: bool,
        observe: Any,
        observation_space: Any,
        act: Callable[..., object] | None,
        action_space: Any,
        buttons: Sequence[str],
        ticks_per_step: int,
        max_ticks: int,
        sticky: float,
    ) -> None:
        if not callable(build):
            raise TypeError(f"build must be a function that takes a seed and returns a World, got {build!r}")
        check_functions(act=act)
        if (act is None) != (action_space is None) or (act is not None and buttons):
            raise ValueError("give act= together with action_space=, or else leave both out to use Controls")
        if not (action_space is None or isinstance(action_space, spaces.Space)):
            raise TypeError(f"action_space must be a Gymnasium space, got {action_space!r}")
        self._build, self._find_players, self._several, self._act = build, find_players, several, act
        self._pad = Pad(buttons)
        self.action_space = self._pad.space if action_space is None else action_space
        self.ticks_per_step = _checks.whole("ticks_per_step", ticks_per_step, 1)
        self._max_ticks, self._sticky = _checks.whole("max_ticks", max_ticks, 1), checked_sticky(sticky)
        self._world: World | None = None
        self._last: dict[int, Any] = {}  # each player's latest action
        self._needs_place = False
        self.start(0)  # to learn the spaces, and to refuse a mistake now
        if observe is None and observation_space is None:
            observe = [BodyObserver(), GridObserver(components=(Body, Sensor))]
        self.observation = observation_of(observe, lambda: self._audiences[0], observation_space)
        self._needs_place = self.observation.needs_player
        self._check_players()
        self.steps_per_second = self.world.tick_rate / self.ticks_per_step
        self._world = None

    def __getstate__(self) -> dict[str, Any]:
        """A world cannot be copied, so a copy builds its own and restores it."""
        kept = {
            name: one for name, one in vars(self).items() if name not in ("_watch", "_audiences", "_episode")
        }
        return {**kept, "_world": None if self._world is None else self.snapshot(None)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _world=None)
        if state["_world"] is not None:
            self.restore(state["_world"])

    @property
    def world(self) -> World:
        if self._world is None:
            raise error.ResetNeeded("call reset() first")
        return self._world

    @property
    def out_of_time(self) -> bool:
        return self.world.tick - self._episode.first_tick >= self._max_ticks

    def start(self, seed: int) -> None:
        world = self._build(seed)
        if not isinstance(world, World):
            raise TypeError(f"build must return a World, got {world!r:.80}")
        players = [_checks.entity_id("a player", one) for one in self._find_players(world)] or [NOBODY]
        self._enter(Episode(self, world, seed, players))
        self._check_players()

    def _enter(self, episode: Episode) -> None:
        world, self.players = episode.world, episode.players
        self._episode, self._world, self._last = episode, world, {}
        self._watch = watch_deaths(world, self.players)
        self._audiences = [
            Audience([Viewer(internals(world).simulation, player)], [(world, *self.about(player))])
            for player in self.players
        ]

    def about(self, player: int) -> tuple[int, ...]:
        return (player,) if self._several else ()

    def is_gone(self, player: int) -> bool:
        return player != NOBODY and not self.world.exists(player)

    def advance(self, actions: dict[int, Any], generator: np.random.Generator) -> list[Event]:
        world = self.world
        if self._act is None:
            actions = {player: self._pad.checked(action) for player, action in actions.items()}
        for player, action in actions.items():
            if self._sticky:
                if player in self._last and generator.random() < self._sticky:
                    action = self._last[player]
                self._last[player] = copy.deepcopy(action)  # the caller may fill the same array again
            if self._act is None:
                self._pad.press(world, player, action)
            else:
                self._act(world, action, *self.about(player))
        if self._watch.space is not internals(world).space:  # the last step was cut short
            self._watch = watch_deaths(world, self.players)
        self._watch.deaths.clear()
        return world.step(self.ticks_per_step)

    def let_go(self, player: int) -> None:
        """Release the controls of a player whose episode has ended."""
        if self._act is None and self.world.has(player, Controls):
            self._pad.press(self.world, player, [1, 1, *[0] * (len(self._pad.space) - 2)])

    def observe(self, index: int, ended: bool = False) -> Any:
        internals(self.world).entities.sync()
        if not ended:
            return self.observation.one(self._audiences[index])
        with where_it_died(self._watch, self.players[index]):
            return self.observation.one(self._audiences[index])

    def snapshot(self, generator: np.random.Generator | None, rest: Any = None) -> EnvSnapshot:
        world, state = self.world.snapshot(), None if generator is None else generator.bit_generator.state
        return self._episode.snapshot(world, state, (dict(self._last), rest))

    def restore(self, snapshot: EnvSnapshot) -> Any:
        episode = episode_of(snapshot, self)
        if episode is None:
            if self._world is None or self._episode.seed != snapshot.seed or not snapshot._changes.added:
                self.start(snapshot.seed)
        elif self._world is not episode.world:
            self._enter(episode)
        self._episode.restore(snapshot)
        last, rest = snapshot._rest or ({}, None)
        self._last = dict(last)
        return rest

    def close(self) -> None:
        if self._world is not None:
            self._world.close()
        self._world = None

    def _check_players(self) -> None:
        needed = [*[Controls] * (self._act is None), *[Position] * self._needs_place]
        for player in self.players:
            if player == NOBODY and (needed or self._several):
                raise ValueError(
                    "the world has no player: give an entity Controls (a Character brings them), name one "
                    "with an option, or give your own act= and observe="
                )
            for kind in needed:
                self.world.get(player, kind)
