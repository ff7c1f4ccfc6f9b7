"""The part of a world that keeps entities, and keeps esper and the engine agreed about them."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

import esper

from .._engine.core.changes import Selections
from .._engine.motion.attachments import Hierarchy
from .._engine.simulation import Simulation
from .._engine.state.columns import EntityTable, EntityTables
from ..components import _checks
from ..components.motion import Attach
from ._context import Context
from ._ownership import Ownership

Classes = type | Iterable[type]


class Missing(KeyError):
    """An entity or a component is not there."""

    def __str__(self) -> str:
        return str(self.args[0])  # a plain KeyError would quote the whole sentence


class Entities:
    def __init__(self, context: Context, simulation: Simulation, ownership: Ownership) -> None:
        self.closed = False
        self._context, self.simulation = context, simulation
        self._by_id, self._dead, self._touched = context.entities, context.dead, context.touched
        self._ownership = ownership
        self.recovery: Callable[[], None] | None = None  # one that is yet to be finished
        self.join_engine()

    def join_engine(self) -> None:
        space = self.simulation.space
        self._changes = space.changes
        self._hierarchy: Hierarchy = space.part(Hierarchy)
        self._selections = Selections(self._by_id, self._changes)
        space.add_stage(self._selections)

    def check_open(self) -> None:
        if self.closed:
            raise RuntimeError("this world is closed")

    def check_ready(self) -> None:
        self.check_open()
        if self.recovery is not None:
            self.recovery()

    def close(self) -> None:
        for entity in sorted({*self._by_id, *self._changes.entries}, reverse=True):  # lists shrink best so
            self.uninstall(entity)
        self.closed = True
        self._ownership.close()

    def spawn(self, components: tuple[object, ...]) -> int:
        self.sync()
        parts: dict[type, Any] = {}
        for component in components:
            kind = _kind(component)
            if kind in parts:
                raise ValueError(f"an entity holds one {kind.__name__}, got two")
            parts[kind] = component
        ids = self._context.ids
        entity = ids.coming
        self.simulation.admit(entity, parts)
        ids.coming += 1
        self.install(entity, parts)
        if Attach in parts:
            self._hierarchy.place_new(entity)
        return entity

    def despawn(self, entity: int) -> None:
        self.check_open()
        _check_id(entity)
        if entity in self._by_id or entity in self._changes.entries:
            if self._touched and any(Attach in self._by_id.get(one, ()) for one in self._touched):
                self.sync_quietly()
            for dependent in self._hierarchy.dependents(int(entity)):
                self.uninstall(dependent)
            self.uninstall(int(entity))

    def exists(self, entity: int) -> bool:
        return entity in self._by_id and entity not in self._dead and not _checks.is_flag(entity)

    def has(self, entity: int, kind: type) -> bool:
        try:
            return self.exists(entity) and (kind in self._by_id[entity] or kind in self.components(entity))
        except TypeError:
            _check_id(entity)
            _check_classes(kind)
            raise

    def components(self, entity: int) -> dict[type, Any]:
        """Return an entity's components, with all that those added by plain esper calls bring along."""
        self.check_open()
        _check_id(entity)
        if not self.exists(entity):
            raise Missing(f"entity {entity!r} does not exist")
        if self._touched:
            self.sync_quietly()
        return self._by_id[entity]

    def get(self, entity: int, kind: type) -> Any:
        components = self.components(entity)
        try:
            return components[kind]
        except KeyError:
            raise Missing(f"entity {entity} has no {getattr(kind, '__name__', repr(kind))}") from None
        except TypeError:
            _check_classes(kind)
            raise

    def add(self, entity: int, component: object) -> None:
        self._recompose(entity, {**self.components(entity), _kind(component): component})

    def remove(self, entity: int, kind: type) -> Any:
        component = self.get(entity, kind)
        rest = {other: part for other, part in self._by_id[entity].items() if other is not kind}
        self.simulation.admit(int(entity), rest)
        if kind in rest:
            problem = f"its other components need {kind.__name__}, so remove those first"
            raise ValueError(f"entity {entity}: {problem}")
        self.install(int(entity), rest)
        return component

    def query(self, kinds: tuple[type, ...], without: Any) -> list[Any]:
        self._context.used = True
        self.sync()
        try:
            return self._selections.rows(kinds, () if without == () else classes("without", without))
        except TypeError:
            _check_classes(*kinds)
            raise

    def table(self, kinds: tuple[type, ...], without: Any = ()) -> EntityTable:
        """Return what `query` finds, as columns."""
        for kind in kinds:
            if not isinstance(kind, type):
                raise TypeError(f"arrays are made of classes of components, such as Position, got {kind!r}")
        self.sync()
        tables: EntityTables = self.simulation.space.part(EntityTables)
        return tables.table(kinds, classes("without", without))

    def install(self, entity: int, parts: dict[type, Any]) -> None:
        """Make these an entity's components, in this order, in esper and in the engine."""
        self._context.put(entity, parts)
        self.simulation.bind(entity)
        if self._ownership.counting:
            self._ownership.add(parts.values())

    def uninstall(self, entity: int) -> None:
        if entity in self._by_id:
            self._context.delete(entity)
        if entity in self._changes.entries:
            self.simulation.unbind(entity)

    def remove_spent(self) -> None:
        space = self.simulation.space
        for entity, component in space.spent:
            if self.exists(entity) and self._by_id[entity].get(type(component)) is component:
                self.remove(entity, type(component))
        space.spent = []

    def sync(self) -> None:
        """Tell the engine of whatever plain esper calls have added or removed.

        An entity that awaits deletion leaves the engine at once, and esper's tables as the next tick begins.
        """
        if self.closed or self.recovery is not None:
            self.check_ready()
        if self._touched:
            self._sync_touched()
        if len(self._by_id) != len(self._changes.entries) + len(self._dead):
            # Only one without components can go unnoticed.
            self._touched.update((self._changes.entries.keys() | set.copy(self._dead)) - self._by_id.keys())
            self._sync_touched()

    def clear_dead(self) -> None:
        if self._dead:
            esper.clear_dead_entities()
        self.sync()

    def sync_quietly(self) -> bool:
        """A faulty entity is reported by the next step, and must stay within reach to be mended."""
        with contextlib.suppress(ValueError):
            self.sync()
        return not self._touched

    def _sync_touched(self) -> None:
        faults: list[ValueError] = []
        for entity in sorted(self._touched):
            try:
                self._sync_one(entity)
                self._touched.discard(entity)
            except ValueError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]

    def _sync_one(self, entity: int) -> None:
        if entity not in self._by_id:
            self._dead.discard(entity)
        if not self.exists(entity):
            if entity in self._changes.entries:
                orphans = self._hierarchy.dependents(entity)
                self.simulation.unbind(entity)
                for orphan in orphans:
                    self.uninstall(orphan)
        elif not self.simulation.is_bound(entity):
            self._recompose(entity, dict(self._by_id[entity]))

    def _recompose(self, entity: int, parts: dict[type, Any]) -> None:
        self.simulation.admit(int(entity), parts)
        known = self._hierarchy.links.get(int(entity))
        self.install(int(entity), parts)
        if Attach in parts and (known is None or known.attach is not parts[Attach]):
            self._hierarchy.place_new(int(entity))


def classes(option: str, given: Any) -> tuple[type, ...]:
    kinds = tuple(given) if isinstance(given, Iterable) and not isinstance(given, type) else (given,)
    if not all(isinstance(kind, type) for kind in kinds):
        raise TypeError(f"{option} takes a class or a list of classes, got {given!r}")
    return kinds


def _check_id(entity: object) -> None:
    if type(entity) is not int:
        _checks.not_a_flag("entity", entity)
        if isinstance(entity, tuple) or type(entity).__hash__ is None:
            raise TypeError(f"entity must be an entity's id, got {entity!r:.80}") from None


def _check_classes(*kinds: object) -> None:
    for kind in kinds:
        if not isinstance(kind, type):
            raise TypeError(f"name a component by its class, such as Position; got {kind!r:.80}") from None


def _kind(component: object) -> type:
    if isinstance(component, type):
        raise TypeError(f"a component is an instance: write {component.__name__}(), not {component.__name__}")
    if component is None:
        raise TypeError("a component cannot be None")
    if type(component) in (list, tuple):
        raise TypeError("give components one by one, as in spawn(*components)")
    return type(component)
