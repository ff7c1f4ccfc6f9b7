"""A world as a series of episodes. Every environment is a face of this."""

import copy
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from gymnasium import error, spaces

from .._engine.episodes.deaths import DeathWatch
from ..components import _checks
from ..components.bodies import Body, Sensor
from ..components.characters import Controls, action_names
from ..components.events import Event
from ..components.motion import Position
from ..world import World
from ..world._players import Input
from ..world._world import internals
from .episode import EnvSnapshot, Episode, check_snapshot
from .observers import BodyObserver, GridObserver, Observe, observation_of

NOBODY = 0  # stands in for the player of a world that needs none
SCREEN = 640, 360  # px
Outcome = tuple[float, bool]  # a player's reward, and whether its episode has ended


class ControlActions:
    """The usual actions: left, still or right; up, still or down; jump or not; and each button."""

    def __init__(self, buttons: Sequence[str]) -> None:
        if len(action_names("buttons", buttons)) < len(buttons) or isinstance(buttons, set | frozenset):
            raise ValueError(f"buttons must be a list of different names, got {buttons!r}")
        self._buttons, self._sizes = tuple(buttons), [3, 3, 2, *[2] * len(buttons)]
        self.space = spaces.MultiDiscrete(self._sizes)

    def input_of(self, action: Any) -> Input:
        numbers = np.asarray(action)
        values = numbers.tolist()
        fits = numbers.shape == (len(self._sizes),) and numbers.dtype.kind in "iub"
        if not (fits and all(0 <= value < size for value, size in zip(values, self._sizes, strict=True))):
            raise ValueError(f"an action is {len(self._sizes)} integers, below {self._sizes}, got {action!r}")
        x, y, jump, *down = values
        return Input(x - 1.0, y - 1.0, bool(jump), tuple(sorted(compress(self._buttons, down))))

    def press(self, world: World, player: int, wanted: Input) -> None:
        if world.has(player, Controls):
            controls = world.get(player, Controls)
            controls.x, controls.y, controls.jump = wanted[:3]
            if self._buttons:  # or else the game may hold some itself
                controls.held = wanted.held


class Game:
    """With `several` players, each of the user's functions is also given the one that it is about."""

    def __init__(
        self,
        build: Callable[[int], World],
        find_players: Callable[[World], Iterable[int]],
        *,
        several: bool,
        reward: Callable[..., float] | None,
        terminated: Callable[..., object] | None,
        observe: Observe | None,
        observation_space: spaces.Space[Any] | None,
        act: Callable[..., object] | None,
        action_space: spaces.Space[Any] | None,
        buttons: Sequence[str],
        ticks_per_step: int,
        max_ticks: int,
        sticky: float,
        render_mode: str | None,
    ) -> None:
        if not callable(build):
            raise TypeError(f"build must be a function that takes a seed and returns a World, got {build!r}")
        for name, function in (("reward", reward), ("terminated", terminated), ("act", act)):
            if not (function is None or callable(function)):
                raise TypeError(f"{name} must be a function, got {function!r:.80}")
        if (act is None) != (action_space is None) or (act is not None and buttons):
            raise ValueError("give act= together with action_space=, or else leave both out to use Controls")
        if not (action_space is None or isinstance(action_space, spaces.Space)):
            raise TypeError(f"action_space must be a Gymnasium space, got {action_space!r}")
        if not 0 <= _checks.number("sticky", sticky) < 1:
            raise ValueError(f"sticky is a chance, from 0 up to but not 1, got {sticky!r}")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', got {render_mode!r}")
        self._build, self._find_players, self._several = build, find_players, several
        self._reward, self._terminated, self._act = reward, terminated, act
        self._usual_actions = ControlActions(buttons)
        self.action_space = self._usual_actions.space if action_space is None else action_space
        self.ticks_per_step = _checks.whole("ticks_per_step", ticks_per_step, 1)
        self.max_ticks = _checks.whole("max_ticks", max_ticks, 1)
        self.sticky, self._render_mode = float(sticky), render_mode
        self._episode: Episode | None = None
        self._death_watch: DeathWatch | None = None
        self._renderer: tuple[World, Any] | None = None  # is kept while the world stays the same

        self._needed: list[type] = [Controls] if act is None else []  # of each player
        example = self._new_episode(0)  # to learn the spaces, and to refuse a mistake now
        self.players = example.players
        if observe is None and observation_space is None:
            observe = [BodyObserver(), GridObserver(components=(Body, Sensor))]
        self.observation = observation_of(observe, example.agents[self.players[0]], observation_space)
        self._needed += [Position] * self.observation.needs_player
        self._check_players(example.world, self.players)
        self.steps_per_second = example.world.tick_rate / self.ticks_per_step

    def __getstate__(self) -> dict[str, Any]:
        """A world cannot be copied, so a copy builds its own and restores it."""
        snapshot = self._episode and self._episode.snapshot(None, None)
        return {**vars(self), "_episode": snapshot, "_death_watch": None, "_renderer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _episode=None)
        if state["_episode"] is not None:
            self.restore(state["_episode"])

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise error.ResetNeeded("call reset() first")
        return self._episode

    @property
    def out_of_time(self) -> bool:
        episode = self.episode
        return episode.world.tick - episode.first_tick >= self.max_ticks

    def reset(self, seed: int | None, generator: np.random.Generator) -> None:
        self._enter(self._new_episode(int(generator.integers(1 << 31) if seed is None else seed)))

    def step(self, actions: dict[int, Any], generator: np.random.Generator) -> dict[int, Outcome]:
        """Hold each player's action for a step, and judge it."""
        world = self.episode.world
        if self._act is None:
            actions = {player: self._usual_actions.input_of(action) for player, action in actions.items()}
        for player, action in actions.items():
            if self.sticky:
                action = self.sticky_action(player, action, generator)
            if self._act is None:
                self._usual_actions.press(world, player, action)
            else:
                self._act(world, action, *self._about(player))
        self._watch_deaths(world)
        events = world.step(self.ticks_per_step)
        return {player: self._judge(world, events, player) for player in actions}

    def sticky_action(self, player: int, action: Any, generator: np.random.Generator) -> Any:
        """Return the action that takes effect: with the chance `sticky`, the player's last one."""
        last = self.episode.last_actions
        if player in last and generator.random() < self.sticky:
            action = last[player]
        # The caller may fill the same array again.
        last[player] = action if isinstance(action, int | Input) else copy.deepcopy(action)
        return action

    def release(self, player: int) -> None:
        """Let go of the controls of a player whose episode has ended."""
        if self._act is None:
            self._usual_actions.press(self.episode.world, player, Input())

    def observe(self, player: int, ended: bool = False) -> Any:
        """The end of an episode is observed where it happened, though the player has respawned since."""
        episode, watch = self.episode, self._death_watch
        internals(episode.world).entities.sync()
        if not ended or watch is None:
            return self.observation.one(episode.agents[player])
        watch.swap(player)
        try:
            return self.observation.one(episode.agents[player])
        finally:
            watch.swap(player)

    def snapshot(self, generator: np.random.Generator, extra: Any = None) -> EnvSnapshot:
        return self.episode.snapshot(generator.bit_generator.state, extra)

    def restore(self, snapshot: EnvSnapshot) -> None:
        """Go back into the very episode of a snapshot if it can go on, and else into one of its seed."""
        check_snapshot(snapshot)
        own = None if snapshot._own is None else snapshot._own[0]
        if own is not None and own.owner is self and not own.closed:
            self._enter(own)
        # Only the present episode can hold the code that the game had added.
        elif not (snapshot._changes.added and self._episode and self._episode.seed == snapshot.seed):
            self._enter(self._new_episode(snapshot.seed))
        self.episode.restore(snapshot)

    def render(self, followed: int | None) -> Any:
        """Draw the world as its window would."""
        if self._render_mode is None:
            return None
        from ..display import Camera, RenderSystem
        from ..display._pygame import pygame

        world, surface = self.episode.world, pygame.Surface(SCREEN, 0, 32)
        if self._renderer is None or self._renderer[0] is not world:
            self._renderer = world, RenderSystem(world, camera=Camera(followed))
        self._renderer[1].draw(surface)
        return np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(*SCREEN[::-1], 3).copy()

    def close(self) -> None:
        if self._episode is not None:
            self._episode.world.close()
        self._episode = self._death_watch = self._renderer = None

    def _new_episode(self, seed: int) -> Episode:
        world = self._build(seed)
        if not isinstance(world, World):
            raise TypeError(f"build must return a World, got {world!r:.80}")
        players = [_checks.entity_id("a player", one) for one in self._find_players(world)] or [NOBODY]
        self._check_players(world, players)
        return Episode(self, world, seed, players, self._several)

    def _enter(self, episode: Episode) -> None:
        self._episode, self.players = episode, episode.players

    def _check_players(self, world: World, players: list[int]) -> None:
        if NOBODY in players and (self._needed or self._several):
            raise ValueError(
                "the world has no player: give an entity Controls (a Character brings them), name one "
                "with an option, or give your own act= and observe="
            )
        for player in players:
            for kind in self._needed:
                world.get(player, kind)

    def _about(self, player: int) -> tuple[int, ...]:
        return (player,) if self._several else ()

    def _watch_deaths(self, world: World) -> None:
        parts, watch = internals(world), self._death_watch
        if watch is None or watch.space is not parts.space:  # another episode, or a step was cut short
            watch = self._death_watch = parts.space.part(DeathWatch)
            watch.watched = list(self.players)
        watch.deaths.clear()

    def _judge(self, world: World, events: list[Event], player: int) -> Outcome:
        arguments = world, events, *self._about(player)
        reward = _checks.finite("what reward returns", self._reward(*arguments)) if self._reward else 0.0
        ended = bool(self._terminated and self._terminated(*arguments))
        return reward, ended or (player != NOBODY and not world.exists(player))
