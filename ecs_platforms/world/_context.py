"""One esper world. Only this file knows esper's internals, and tests pin them.

Its stand-ins for esper's own containers keep an order, and note which entities plain calls touch.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from types import MethodType
from typing import Any

import esper

from .._engine.core.changes import sort_keys


class Members(set[int]):
    """The entities that have one class of component. A plain set's order would depend on its history."""

    __slots__ = ("touched",)
    touched: set[int]

    def add(self, entity: int) -> None:
        super().add(int(entity))
        self.touched.add(int(entity))

    def discard(self, entity: Any) -> None:
        super().discard(entity)
        self.touched.add(int(entity))

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(super().__iter__()))


class Ids:
    """Counts out new entities."""

    def __init__(self, touched: set[int]) -> None:
        self.touched = touched
        self.coming = 1

    def __next__(self) -> int:
        self.touched.add(self.coming)
        self.coming += 1
        return self.coming - 1


class MembersByClass(dict[type, Members]):
    def __init__(self, ids: Ids, entities: dict[int, Any]) -> None:
        self.ids, self.entities = ids, entities

    def __setitem__(self, kind: type, _: object) -> None:
        members = Members()
        members.touched = self.ids.touched
        super().__setitem__(kind, members)

    def clear(self) -> None:
        """Only `esper.clear_database` calls this, just after it has put a plain counter in place."""
        super().clear()
        self.ids.touched.update(self.entities)
        self.ids.coming = 1
        vars(esper)["_entity_count"] = self.ids


class Dead(set[int]):
    """The entities that await deletion. esper would trip for good over one that is gone already."""

    def __init__(self, touched: set[int], entities: dict[int, Any]) -> None:
        self.touched, self.entities = touched, entities

    def add(self, entity: int) -> None:
        if entity in self.entities:
            super().add(int(entity))
            self.touched.add(int(entity))

    def __iter__(self) -> Iterator[int]:
        return iter([entity for entity in super().__iter__() if entity in self.entities])


class Listeners:
    """The handlers of one of esper's events, in the order given."""

    def __init__(self) -> None:
        self._references: list[weakref.ref[Any]] = []

    def add(self, reference: "weakref.ref[Any]") -> None:
        """esper's own reference would, as it died, look in whichever world is current, so it is not kept."""
        if reference not in self:
            handler: Any = reference()
            own = weakref.WeakMethod(handler) if isinstance(handler, MethodType) else weakref.ref(handler)
            self._references.append(own)

    def remove(self, reference: "weakref.ref[Any]") -> None:
        handler = reference()
        self._references = [one for one in self._living() if one() != handler]
        if handler is None:  # it is some other world's, and has died while this one is current
            for context in list(esper._context_map.values()):
                for others in context[-1].values():
                    if isinstance(others, set):
                        others.discard(reference)

    def __contains__(self, reference: Any) -> bool:
        return any(one() == reference() for one in self._living())

    def __len__(self) -> int:
        return len(self._living())

    def __iter__(self) -> Iterator["weakref.ref[Any]"]:
        return (one for one in self._living() if one() is not None)  # one handler may free the next

    def _living(self) -> "list[weakref.ref[Any]]":
        self._references = [one for one in self._references if one() is not None]
        return list(self._references)


class ListenersByName(dict[str, Listeners]):
    def __setitem__(self, name: str, _: object) -> None:
        super().__setitem__(name, Listeners())

    def __missing__(self, name: str) -> Listeners:
        self[name] = None
        return self[name]


class Processors(list[esper.Processor]):
    """`esper.process` loops over this, and so runs a whole tick. `copy()` gives the plain list."""

    whole_tick: Callable[[], Iterator[esper.Processor]]

    def __iter__(self) -> Iterator[esper.Processor]:
        return self.whole_tick()


LOCK = threading.RLock()  # esper's current world is global, so threads take turns
_NUMBERS = itertools.count(1)


class Context:
    """An esper world that is registered with esper only while it is current.

    Between times this object alone holds it, so it is freed with its `World`, even when a processor
    or a component refers back to that.
    """

    def __init__(self) -> None:
        self.touched: set[int] = set()  # by plain esper calls, since the engine last looked
        self.used = True  # users' code may have reached its components since they were last listed
        self.ids = Ids(self.touched)
        self.entities: dict[int, dict[type, Any]] = {}
        self.dead = Dead(self.touched, self.entities)
        self.processors = Processors()
        self.processors_by_class: dict[type, esper.Processor] = {}
        self.members = MembersByClass(self.ids, self.entities)
        self._caches: tuple[dict[Any, Any], dict[Any, Any]] = ({}, {})
        self._name = f"ecs_platforms.{next(_NUMBERS)}"
        self._callers: list[tuple[str, bool]] = []
        self._parked: Any = (
            *(self.ids, self.members, self.entities, self.dead, *self._caches),
            *(self.processors, self.processors_by_class, False, {}, ListenersByName()),
        )

    def enter(self) -> None:
        LOCK.acquire()
        self._callers.append(self.outside())
        self.switch_in()

    def leave(self) -> None:
        self.switch_out(self._callers.pop())
        LOCK.release()

    def outside(self) -> tuple[str, bool]:
        """Return what `switch_out` needs to know of the time before `switch_in`."""
        return esper.current_world, self._name in esper._context_map

    def switch_in(self) -> None:
        self.used = True
        esper._context_map.setdefault(self._name, self._parked)
        esper.switch_world(self._name)

    def switch_out(self, outside: tuple[str, bool]) -> None:
        """It may be called again, and however far `switch_in` got, since Ctrl-C may cut either short."""
        esper.switch_world(outside[0])
        if not outside[1] and self._name in esper._context_map:
            self._parked = esper._context_map[self._name]
            del esper._context_map[self._name]

    # These write esper's tables as its own calls would, but need not have the world current.

    def put(self, entity: int, parts: dict[type, Any]) -> None:
        """Make these an entity's components, in this order."""
        self._leave_members(entity, self.entities.get(entity, ()))
        self.entities[entity] = dict(parts)
        self._join_members(entity, parts)

    def delete(self, entity: int) -> None:
        self._leave_members(entity, self.entities.pop(entity))
        self.dead.discard(entity)

    def reindex(self) -> None:
        """Work out from the entities all else that esper keeps."""
        dict.clear(self.members)
        self._leave_members(0, ())
        self.sort()
        for entity, parts in self.entities.items():
            self._join_members(entity, parts)
        self.dead.intersection_update(self.entities)

    def sort(self) -> None:
        """Put the entities in id order, in which `esper.get_entities` gives them."""
        sort_keys(self.entities)

    def _join_members(self, entity: int, parts: Iterable[type]) -> None:
        members = self.members
        for kind in parts:
            if kind not in members:
                members[kind] = None
            set.add(members[kind], entity)

    def _leave_members(self, entity: int, parts: Iterable[type]) -> None:
        for kind in parts:
            members = self.members[kind]
            set.discard(members, entity)
            if not members:
                del self.members[kind]
        for cache in self._caches:
            cache.clear()
