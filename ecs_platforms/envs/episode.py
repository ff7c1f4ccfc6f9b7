"""One episode's world, and snapshots of it."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .._engine.dispatch import Handler, name_of
from .._engine.episodes.encoders import Agent
from .._engine.episodes.playing import Playthrough
from ..world import Snapshot, World
from ..world._schedule import Code, FunctionSystem
from ..world._world import internals
from .observers import AgentBatch


class CodeChanges(NamedTuple):
    """What a game has done to its own systems and handlers."""

    removed: set[int]  # by their places in the build
    added: list[str]  # by name


@dataclass(frozen=True, slots=True, eq=False)
class EnvSnapshot:
    """What an environment's `snapshot()` returns. It can be restored many times, and can be pickled."""

    world: Snapshot
    seed: int  # that the episode's world was built with
    _generator: Any = field(repr=False)  # the state of the one that draws seeds and sticky actions
    _last_actions: dict[int, Any] = field(repr=False)
    _extra: Any = field(repr=False)  # what else that kind of environment keeps
    _changes: CodeChanges = field(repr=False)
    # Of use only to the environment that took it, with a count of the edits from outside.
    _own: "tuple[Episode, Code, int] | None" = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        kept = self.world, self.seed, self._generator, self._last_actions, self._extra, self._changes
        return EnvSnapshot, kept

    def _restore_generator(self, generator: np.random.Generator | None) -> np.random.Generator:
        """Return the same generator where it can take the state, as making one takes longer than a step."""
        kind = self._generator["bit_generator"]
        if generator is None or type(generator.bit_generator).__name__ != kind:
            generator = np.random.Generator(getattr(np.random, kind)())
        generator.bit_generator.state = self._generator
        return generator


def check_snapshot(snapshot: object) -> None:
    if not isinstance(snapshot, EnvSnapshot):
        kind = type(snapshot).__name__
        raise TypeError(f"restore() takes what an environment's snapshot() returned, got a {kind}")


class Episode:
    """A world that an environment has built. A game may add and remove systems and handlers as it goes."""

    play: Playthrough  # only a level's has one

    def __init__(self, owner: object, world: World, seed: int, players: list[int], several: bool) -> None:
        self.owner, self.world, self.seed, self.players = owner, world, seed, players
        self.first_tick = world.tick
        self.last_actions: dict[int, Any] = {}  # by player, while actions may stick
        parts = internals(world)
        self.agents = {
            player: AgentBatch([Agent(parts.simulation, player)], [(world, player) if several else (world,)])
            for player in players
        }
        self._schedule = parts.schedule
        self._built = self._schedule.code()
        self._edits = self._schedule.edits = []  # a program's own, such as a collector's, outlast a restore

    @property
    def closed(self) -> bool:
        return internals(self.world).entities.closed

    def snapshot(self, generator_state: Any, extra: Any) -> EnvSnapshot:
        world, code = self.world.snapshot(), self._schedule.code()
        changes, own = self._changes_in(code), (self, code, len(self._edits))
        return EnvSnapshot(world, self.seed, generator_state, dict(self.last_actions), extra, changes, own)

    def restore(self, snapshot: EnvSnapshot) -> None:
        if snapshot._own is not None and snapshot._own[0].world is self.world:
            self._edited(*snapshot._own[1:])
        else:
            self._repeat(snapshot._changes)
        self.world.restore(snapshot.world)
        self.seed, self.last_actions = snapshot.seed, dict(snapshot._last_actions)

    def _changes_in(self, code: Code) -> CodeChanges:
        built, present = _listed(self._built), _listed(code)
        if present == built:
            return CodeChanges(set(), [])
        edited = list(map(_given, _listed(self._edited(self._built, 0))))
        self._schedule.put_back(code)
        removed = {at for at, one in enumerate(built) if _given(one) in edited and one not in present}
        return CodeChanges(removed, [_name(one) for one in present if _given(one) not in edited])

    def _edited(self, code: Code, first: int) -> Code:
        """Give the world this code, with the edits that were made from outside since."""
        self._schedule.put_back(code)
        for edit in self._edits[first:]:
            with suppress(ValueError):  # it names a system that the game had added
                edit()
        return self._schedule.code()

    def _repeat(self, changes: CodeChanges) -> None:
        """Code cannot be brought over from another world, so what the game had added must be here already."""
        code = self._schedule.code()
        present, edited = _listed(code), _listed(self._edited(self._built, 0))
        gone = [one for at, one in enumerate(_listed(self._built)) if at in changes.removed]
        wanted = [one for one in edited if one not in gone]
        for name in changes.added:
            spare = [one for one in present if one not in edited + wanted and _name(one) == name]
            if not spare:
                self._schedule.put_back(code)
                raise ValueError(
                    f"the game had added {name} when this snapshot was taken, and code cannot be copied. "
                    "Add it in build(), and switch it on and off by a component"
                )
            wanted.append(spare[0])
        if all(one in present for one in wanted):
            wanted = [one for one in present if one in wanted]  # in the order that they have now
        handlers = [one for one in wanted if isinstance(one, Handler)]
        self._schedule.put_back(Code([one for one in wanted if not isinstance(one, Handler)], handlers))


def _listed(code: Code) -> list[Any]:
    return [*code.systems, *code.handlers]


def _given(one: Any) -> Any:
    """A function gets a new wrapper each time that it is added as a system."""
    return one.function if isinstance(one, FunctionSystem) else one


def _name(one: Any) -> str:
    return name_of(one.call if isinstance(one, Handler) else _given(one))
