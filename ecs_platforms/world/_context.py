"""One esper world. Only this file and _tables.py know esper's internals; tests pin them."""

import itertools
import threading
from collections.abc import Iterable
from typing import Any

import esper

from .._engine.core.changes import sort_keys
from ._tables import Dead, Ids, ListenersByName, MembersByClass, Processors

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
