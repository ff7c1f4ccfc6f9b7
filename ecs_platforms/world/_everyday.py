"""The methods of `World` that games call most. Unlike the others, they are compiled."""

from typing import Any, TypeVar, overload

from mypy_extensions import mypyc_attr

from .._engine.entities import Entities, Missing
from ..components._types import Classes, Loose

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")


@mypyc_attr(allow_interpreted_subclasses=True)
class EntityMethods:
    _entity_keeper: Entities

    def spawn(self, *components: object) -> Loose[int]:
        """Make an entity of these components and those that they bring along, and return its id."""
        entity: Loose[int] = self._entity_keeper.spawn(components)
        return entity

    def despawn(self, entity: Loose[int]) -> None:
        """Remove an entity at once. Doing it twice is harmless."""
        self._entity_keeper.despawn(entity)

    def exists(self, entity: Loose[int]) -> bool:
        return self._entity_keeper.exists(entity)

    def has(self, entity: Loose[int], kind: type) -> bool:
        """Whether the entity exists and has a component of this class."""
        return self._entity_keeper.has(entity, kind)

    def get(self, entity: Loose[int], kind: type[A]) -> A:
        """Return the live component, or raise a `KeyError` that says what is missing."""
        component: A = self._entity_keeper.get(entity, kind)
        return component

    def add(self, entity: Loose[int], component: object) -> None:
        """Give an entity a component, in place of any of the same class."""
        self._entity_keeper.add(entity, component)

    def remove(self, entity: Loose[int], kind: type[A]) -> A:
        """Take a component from an entity, and return it. One that another needs is a `ValueError`."""
        component: A = self._entity_keeper.remove(entity, kind)
        return component

    @overload
    def query(self, a: type[A], /, *, without: Classes = ()) -> list[tuple[int, tuple[A]]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, without: Classes = ()) -> list[tuple[int, tuple[A, B]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Classes = ()
    ) -> list[tuple[int, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Classes = ()
    ) -> list[tuple[int, tuple[A, B, C, D]]]: ...
    @overload
    def query(self, *kinds: type, without: Classes = ()) -> list[tuple[int, tuple[Any, ...]]]: ...
    def query(self, *kinds: type, without: Classes = ()) -> list[Any]:
        """Return a new list of `(entity, (a, b, ...))`, in id order.

        It holds the entities that have all of `kinds`, and none of `without`.
        """
        return self._entity_keeper.query(kinds, without)

    def single(self, kind: type) -> int:
        """Return the one entity that has a component. None is a `KeyError`, and several a `ValueError`."""
        found: list[int] = [entity for entity, _ in self._entity_keeper.query((kind,), ())]
        name = getattr(kind, "__name__", kind)
        if not found:
            raise Missing(f"no entity has {name}")
        if len(found) > 1:
            raise ValueError(f"{len(found)} entities have {name}, not one: the first are {found[:5]}")
        return found[0]
