"""The part of a `World` that hashes, copies and restores its state."""

import random
from dataclasses import dataclass, field
from typing import Any

import esper

from .._engine.copying import duplicate, overwrite
from .._engine.state import State
from ..components._grid import Grid
from ..components.motion import AABB, Position
from ..components.tilemap import TileMap
from . import _digest
from ._places import Places


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """A world's state, in memory. It can be restored many times, into any world."""

    tick: int
    _state: State = field(repr=False)
    _next_id: int = field(repr=False)
    _random: tuple[Any, ...] = field(repr=False)
    _has_tiles: bool = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(
            "a Snapshot lives in this process only and needs no copying; use World.save for a file"
        )


class History(Places):
    def __init__(self, tiles: TileMap | None, gravity: float, tick_rate: float, seed: int) -> None:
        super().__init__(Grid(0, 0, 16, 16, 0, 0) if tiles is None else tiles._grid, gravity, tick_rate)
        self.random = random.Random(seed)
        self._tiles = tiles
        self._mid_tick = False

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(
            "a World cannot be copied or pickled: restore its snapshot() into another, or save() it"
        )

    def digest(self) -> str:
        """Return a hash of all state. Equal digests mean equal futures."""
        with self:
            self._take_in_structure()
            return _digest.digest(self._simulation, self._context.next_id(), self.random)

    def snapshot(self) -> Snapshot:
        """Copy all state. Handlers and added systems are code, not state."""
        with self:
            self._prepare_to_copy("snapshot")
            return self._copy_state()

    def _copy_state(self) -> Snapshot:
        """A snapshot that is not an input even to rigid items, and so may not match their future."""
        with self:
            self._take_in_structure()
            state = State(self._simulation)
            return Snapshot(
                state.now - 1, state, self._context.next_id(), self.random.getstate(), self._tiles is not None
            )

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. A component that exists both now and then stays the same object."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore() takes what snapshot() returned, got {type(snapshot).__name__}")
        simulation, state = self._simulation, snapshot._state
        with self:
            self._check_between_ticks("restore")
            state.write_setting(simulation)
            if self._context.changed() or simulation.cast is not state.cast:
                self._recast(state)
            for entity, component in state.write_entities(simulation):
                self._install(entity, {**simulation.entities[entity], type(component): component})
            simulation.cast = state.cast
            self._context.set_next_id(snapshot._next_id)
            self._context.accept()
        self.random.setstate(snapshot._random)
        if not snapshot._has_tiles:
            self._tiles = None
        elif self._tiles is None:
            self._tiles = TileMap(0, 0)
            self._tiles._grid = simulation.space.grid

    def _prepare_to_copy(self, action: str) -> None:
        self._check_between_ticks(action)
        self._take_in_structure()
        for watcher in self._simulation.space.watchers:
            watcher.before_copy()

    def _check_between_ticks(self, action: str) -> None:
        if self._mid_tick:
            raise RuntimeError(f"{action}() cannot be called from a system; call it from a handler")

    def _recast(self, state: State) -> None:
        """Make the entities and their sets of components those of a snapshot. The values follow."""
        simulation, live, wanted = self._simulation, self._context.entities, state.cast.kinds
        self._context.changed()  # which clears out those that await deletion
        for entity in [entity for entity in {**simulation.bound, **live} if entity not in wanted]:
            self._uninstall(entity)
        unsure = set(simulation.differing())
        sources = None
        for entity, kinds in wanted.items():
            parts = live.get(entity, {})
            if entity in unsure or entity not in live or tuple(parts) != kinds:
                sources = sources or dict(zip(state.cast.loose, state.loose, strict=True))
                self._install(entity, {kind: _part(parts, sources, entity, kind) for kind in kinds})

    def _uninstall(self, entity: int) -> None:
        if entity in self._context.entities:
            esper.delete_entity(entity, immediate=True)
        if entity in self._simulation.bound:
            self._simulation.unbind(entity)


def _part(live: dict[type, Any], sources: dict[tuple[int, type], Any], entity: int, kind: type) -> Any:
    source = sources.get((entity, kind))
    if kind in live:
        if source is not None:
            overwrite(live[kind], source)  # binding reads it
        return live[kind]
    if (entity, kind) in sources:
        return duplicate(source)
    return kind(1, 1) if kind in (Position, AABB) else kind()  # a memo fills it in
