"""All of an environment's state."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...world import Snapshot, World
from ...world._schedule import Code
from ...world._world import internals


@dataclass(frozen=True, slots=True, eq=False)
class EnvSnapshot:
    """What an environment's `snapshot()` returns. It can be restored many times, and can be pickled."""

    world: Snapshot
    seed: int  # that the episode's world was built with
    _generator: Any = field(repr=False)  # the state of the one that draws seeds and sticky actions
    _rest: Any = field(repr=False)  # what else that kind of environment keeps
    _removed: tuple[set[int], set[int]] = field(repr=False)  # of the build's systems and handlers, by place
    # Of use only to the environment that took it.
    _own: "tuple[Episode, Code] | None" = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return EnvSnapshot, (self.world, self.seed, self._generator, self._rest, self._removed)


class Episode:
    """A world that an environment has built. A game may add and remove systems and handlers as it goes."""

    def __init__(
        self, owner: object, world: World, seed: int, players: list[int], goals: Iterable[int] = ()
    ) -> None:
        self.owner, self.world, self.seed, self.players = owner, world, seed, players
        self.goals, self.first_tick = set(goals), world.tick
        self._schedule = internals(world).schedule
        self._built = self._schedule.code()

    def snapshot(self, world: Snapshot, generator: Any, rest: Any) -> EnvSnapshot:
        built, code = self._built, self._schedule.code()
        removed = _missing(built.systems, code.systems), _missing(built.handlers, code.handlers)
        return EnvSnapshot(world, self.seed, generator, rest, removed, (self, code))

    def restore(self, snapshot: EnvSnapshot) -> None:
        """The code of another world cannot be brought over, but what it had lost can be taken away."""
        if snapshot._own is not None and snapshot._own[0].world is self.world:
            code = snapshot._own[1]
        else:
            systems, handlers = snapshot._removed
            code = Code(_without(self._built.systems, systems), _without(self._built.handlers, handlers))
        self._schedule.put_back(code)
        self.world.restore(snapshot.world)


def episode_of(snapshot: EnvSnapshot, owner: object) -> Episode | None:
    """Return the very episode that a snapshot was taken in, if that was this owner's and can go on."""
    episode = None if snapshot._own is None else snapshot._own[0]
    usable = episode is not None and episode.owner is owner and not internals(episode.world).entities.closed
    return episode if usable else None


def _missing(built: list[Any], present: list[Any]) -> set[int]:
    return set() if built == present else {place for place, one in enumerate(built) if one not in present}


def _without(built: list[Any], places: set[int]) -> list[Any]:
    return [one for place, one in enumerate(built) if place not in places]


def checked_snapshot(snapshot: object) -> EnvSnapshot:
    if not isinstance(snapshot, EnvSnapshot):
        kind = type(snapshot).__name__
        raise TypeError(f"restore() takes what an environment's snapshot() returned, got a {kind}")
    return snapshot


def restored_generator(generator: np.random.Generator | None, snapshot: EnvSnapshot) -> np.random.Generator:
    """Return the same generator where it can take the state, as making one takes longer than a step."""
    state = snapshot._generator
    if generator is None or type(generator.bit_generator).__name__ != state["bit_generator"]:
        generator = np.random.Generator(getattr(np.random, state["bit_generator"])())
    generator.bit_generator.state = state
    return generator


def episode_seed(generator: np.random.Generator, seed: int | None) -> int:
    return int(generator.integers(1 << 31) if seed is None else seed)
