"""All of an environment's state."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..world import Snapshot, World
from ..world._events import Handler, name_of
from ..world._schedule import Code, FunctionSystem
from ..world._world import internals


@dataclass(frozen=True, slots=True, eq=False)
class EnvSnapshot:
    """What an environment's `snapshot()` returns. It can be restored many times, and can be pickled."""

    world: Snapshot
    seed: int  # that the episode's world was built with
    _generator: Any = field(repr=False)  # the state of the one that draws seeds and sticky actions
    _rest: Any = field(repr=False)  # what else that kind of environment keeps
    _changes: "Changes" = field(repr=False)
    # Of use only to the environment that took it, with a count of the edits from outside.
    _own: "tuple[Episode, Code, int] | None" = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return EnvSnapshot, (self.world, self.seed, self._generator, self._rest, self._changes)


class Changes(NamedTuple):
    """What a game has done to its own systems and handlers."""

    removed: set[int]  # by their places in the build
    added: list[str]  # by name


class Episode:
    """A world that an environment has built. A game may add and remove systems and handlers as it goes."""

    def __init__(
        self, owner: object, world: World, seed: int, players: list[int], goals: Iterable[int] = ()
    ) -> None:
        self.owner, self.world, self.seed, self.players = owner, world, seed, players
        self.goals, self.first_tick = set(goals), world.tick
        self._schedule = internals(world).schedule
        self._built = self._schedule.code()
        self._edits = self._schedule.edits = []  # a program's own, such as a collector's, outlast a restore

    def snapshot(self, world: Snapshot, generator: Any, rest: Any) -> EnvSnapshot:
        built, code = _listed(self._built), self._schedule.code()
        changes, present = Changes(set(), []), _listed(code)
        if present != built:
            edited = list(map(_given, _listed(self._edited(self._built, 0))))
            self._schedule.put_back(code)
            changes.removed.update(
                at for at, one in enumerate(built) if _given(one) in edited and one not in present
            )
            changes.added.extend(_name(one) for one in present if _given(one) not in edited)
        return EnvSnapshot(world, self.seed, generator, rest, changes, (self, code, len(self._edits)))

    def restore(self, snapshot: EnvSnapshot) -> None:
        if snapshot._own is not None and snapshot._own[0].world is self.world:
            self._edited(*snapshot._own[1:])
        else:
            self._repeat(snapshot._changes)
        self.world.restore(snapshot.world)

    def _edited(self, code: Code, first: int) -> Code:
        """Give the world this code, with the edits that were made from outside since."""
        self._schedule.put_back(code)
        for edit in self._edits[first:]:
            with suppress(ValueError):  # it names a system that the game had added
                edit()
        return self._schedule.code()

    def _repeat(self, changes: Changes) -> None:
        """Code cannot be brought over from another world, so what the game had added must be here already."""
        now = self._schedule.code()
        built, edited = _listed(self._built), self._edited(self._built, 0)
        spare = [one for one in _listed(now) if one not in _listed(edited)]
        gone, added = [one for at, one in enumerate(built) if at in changes.removed], []
        for name in changes.added:
            found = next((one for one in spare if one not in added and _name(one) == name), None)
            if found is None:
                self._schedule.put_back(now)
                raise ValueError(
                    f"the game had added {name} when this snapshot was taken, and code cannot be copied. "
                    "Add it in build(), and switch it on and off by a component"
                )
            added.append(found)
        wanted = [one for one in _listed(edited) if one not in gone] + added
        order = _listed(now) if all(one in _listed(now) for one in wanted) else wanted
        self._schedule.put_back(_as_code([one for one in order if one in wanted]))


def episode_of(snapshot: EnvSnapshot, owner: object) -> Episode | None:
    """Return the very episode that a snapshot was taken in, if that was this owner's and can go on."""
    episode = None if snapshot._own is None else snapshot._own[0]
    usable = episode is not None and episode.owner is owner and not internals(episode.world).entities.closed
    return episode if usable else None


def _listed(code: Code) -> list[Any]:
    return [*code.systems, *code.handlers]


def _as_code(listed: list[Any]) -> Code:
    handlers = [one for one in listed if isinstance(one, Handler)]
    return Code([one for one in listed if not isinstance(one, Handler)], handlers)


def _given(one: Any) -> Any:
    """A function gets a new wrapper each time that it is added as a system."""
    return one.function if isinstance(one, FunctionSystem) else one


def _name(one: Any) -> str:
    return name_of(one.call if isinstance(one, Handler) else _given(one))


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
