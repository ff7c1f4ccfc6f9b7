"""The half of a `World` that keeps entities, and keeps esper and the engine agreed about them."""

import contextlib
from typing import Any, Self, TypeVar, overload

import esper

from .._engine.composition import complete
from .._engine.roster import Watcher
from .._engine.simulation import Simulation
from ..components._grid import Grid
from ._context import Context

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
W = TypeVar("W", bound=Watcher)


class Missing(KeyError):
    """An entity or a component is not there."""

    def __str__(self) -> str:
        return str(self.args[0])  # a plain KeyError would quote the whole sentence


class Entities:
    def __init__(self, grid: Grid, gravity: float, tick_rate: float) -> None:
        self._context = Context()
        self._simulation = Simulation(self._context.entities, grid, gravity, tick_rate)
        self._closed = False

    def __enter__(self) -> Self:
        """Make this esper's current world, so that plain esper calls work on it."""
        self._check_open()
        self._context.enter()
        return self

    def __exit__(self, *exception: object) -> None:
        self._context.leave()

    def close(self) -> None:
        """Let go of every entity and system now. A world that is collected does so by itself."""
        if not self._closed:
            with self:
                for entity in sorted(self._simulation.bound, reverse=True):  # lists shrink best from the end
                    self._simulation.unbind(entity)
                esper.clear_database()
                self._context.processors.clear()
            self._closed = True

    def spawn(self, *components: object) -> int:
        """Make an entity of these components and those that they bring along, and return its id."""
        with self:
            self._take_in_structure()
            parts: dict[type, Any] = {}
            for component in components:
                if _kind(component) in parts:
                    raise ValueError(f"an entity holds one {type(component).__name__}, got two")
                parts[type(component)] = component
            complete(self._context.next_id(), parts, self._simulation)
            entity = esper.create_entity(*parts.values())
            self._simulation.bind(entity)
            self._context.accept()
        return entity

    def despawn(self, entity: int) -> None:
        """Remove an entity at once. Doing it twice is harmless."""
        with self:
            in_step = not self._context.changed()
            if entity in self._context.entities:
                esper.delete_entity(entity, immediate=True)
            if entity in self._simulation.bound:
                self._simulation.unbind(int(entity))
            if in_step:
                self._context.accept()

    def exists(self, entity: int) -> bool:
        return entity in self._context.entities and entity not in self._context.dead

    def has(self, entity: int, kind: type) -> bool:
        """Whether the entity exists and has a component of this class."""
        return self.exists(entity) and (
            kind in self._context.entities[entity] or kind in self._components(entity)
        )

    def get(self, entity: int, kind: type[A]) -> A:
        """Return the live component, or raise a `KeyError` that says what is missing."""
        components = self._context.entities.get(entity)
        if components is None or kind not in components or entity in self._context.dead:
            components = self._components(entity)
            if kind not in components:
                raise Missing(f"entity {entity} has no {getattr(kind, '__name__', kind)}")
        component: A = components[kind]
        return component

    def add(self, entity: int, component: object) -> None:
        """Give an entity a component, in place of any of the same class."""
        self._recompose(entity, {**self._components(entity), _kind(component): component})

    def remove(self, entity: int, kind: type[A]) -> A:
        """Take a component from an entity, and return it. One that another needs is a `ValueError`."""
        component = self.get(entity, kind)
        rest = {other: part for other, part in self._components(entity).items() if other is not kind}
        completed = dict(rest)
        complete(int(entity), completed, self._simulation)
        if kind in completed:
            raise ValueError(
                f"entity {entity}: its other components need {kind.__name__}, so remove those first"
            )
        self._recompose(entity, rest)
        return component

    @overload
    def query(self, a: type[A], /) -> list[tuple[int, tuple[A]]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /) -> list[tuple[int, tuple[A, B]]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /) -> list[tuple[int, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /
    ) -> list[tuple[int, tuple[A, B, C, D]]]: ...
    @overload
    def query(self, *kinds: type) -> list[tuple[int, tuple[Any, ...]]]: ...
    def query(self, *kinds: type) -> list[Any]:
        """Return a new list of `(entity, (a, b, ...))` for the entities that have them all, in id order."""
        with self:
            self._take_in_structure()
            if not kinds:
                return [(entity, ()) for entity in sorted(self._context.entities)]
            return sorted(esper.get_components(*kinds))  # ids differ, so components are never compared

    def _components(self, entity: int) -> dict[type, Any]:
        """Return an entity's components, with all that those added by plain esper calls bring along."""
        self._check_open()
        if not self.exists(entity):
            raise Missing(f"entity {entity!r} does not exist")
        # A faulty entity is reported by the next step, and must stay within reach to be mended.
        with contextlib.suppress(ValueError):
            self._refresh()
        return self._context.entities[entity]

    def _recompose(self, entity: int, parts: dict[type, Any]) -> None:
        entity = int(entity)
        complete(entity, parts, self._simulation)
        with self:
            in_step = not self._context.changed()
            self._install(entity, parts)
            if in_step:
                self._context.accept()

    def _install(self, entity: int, parts: dict[type, Any]) -> None:
        """Make these an entity's components, in this order, in esper and in the engine."""
        for kind in list(self._context.entities.setdefault(entity, {})):
            esper.remove_component(entity, kind)
        for kind, component in parts.items():
            esper.add_component(entity, component, kind)
        self._simulation.bind(entity)

    def _remove_spent(self) -> None:
        spent, self._simulation.space.spent = self._simulation.space.spent, []
        for entity, component in spent:
            if self.exists(entity) and self._context.entities[entity].get(type(component)) is component:
                self.remove(entity, type(component))

    def _refresh(self) -> None:
        with self:
            self._take_in_structure()

    def _take_in_structure(self) -> None:
        """Tell the engine of whatever plain esper calls have added or removed."""
        if not self._context.changed():
            return
        entities = self._context.entities
        faults: list[ValueError] = []
        for entity in self._simulation.differing():
            if entity not in entities:
                self._simulation.unbind(entity)
                continue
            try:
                self._recompose(entity, dict(entities[entity]))
            except ValueError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]
        self._context.accept()

    def _watch(self, watcher: W) -> W:
        """Return this world's watcher of that class, taking on the given one if there is none."""
        watchers = self._simulation.space.watchers
        for known in watchers:
            if type(known) is type(watcher):
                return known
        self._refresh()
        for entity, components in self._simulation.entities.items():
            watcher.bind(entity, components)
        watchers.append(watcher)
        return watcher

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("this world is closed")


def _kind(component: object) -> type:
    if isinstance(component, type):
        raise TypeError(f"a component is an instance: write {component.__name__}(), not {component.__name__}")
    if component is None:
        raise TypeError("a component cannot be None")
    if type(component) in (list, tuple):
        raise TypeError("give components one by one, as in spawn(*components)")
    return type(component)
