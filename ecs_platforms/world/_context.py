"""One esper world. Only this file and _tables.py know esper's internals; tests pin them."""

import itertools
import threading
from typing import Any

import esper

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
        self.ids = Ids(self.touched)
        self.entities: dict[int, dict[type, Any]] = {}
        self.dead = Dead(self.touched, self.entities)
        self.processors = Processors()
        self.processors_by_class: dict[type, esper.Processor] = {}
        self.members = MembersByClass(self.ids, self.entities)
        self._caches: tuple[dict[Any, Any], dict[Any, Any]] = ({}, {})
        self._name = f"ecs_platforms.{next(_NUMBERS)}"
        self._callers: list[str] = []
        self._parked: Any = (
            *(self.ids, self.members, self.entities, self.dead, *self._caches),
            *(self.processors, self.processors_by_class, False, {}, ListenersByName()),
        )

    def enter(self) -> None:
        LOCK.acquire()
        if self._parked is not None:
            esper._context_map[self._name] = self._parked
            self._parked = None
        self._callers.append(esper.current_world)
        esper.switch_world(self._name)

    def leave(self) -> None:
        esper.switch_world(self._callers.pop())
        if not self._callers:
            self._parked = esper._context_map.pop(self._name)
        LOCK.release()

    # These write esper's tables as its own calls would, but need not have the world current.

    def put(self, entity: int, parts: dict[type, Any]) -> None:
        """Make these an entity's components, in this order."""
        own = self.entities.setdefault(entity, {})
        self._leave_members(entity, own)
        own.clear()
        own.update(parts)
        members = self.members
        for kind in parts:
            if kind not in members:
                members[kind] = None
            set.add(members[kind], entity)

    def delete(self, entity: int) -> None:
        self._leave_members(entity, self.entities.pop(entity))
        self.dead.discard(entity)

    def sort(self) -> None:
        """Put the entities in id order, in which `esper.get_entities` gives them."""
        rows = sorted(self.entities.items())
        self.entities.clear()
        self.entities.update(rows)

    def _leave_members(self, entity: int, parts: dict[type, Any]) -> None:
        for kind in parts:
            members = self.members[kind]
            set.discard(members, entity)
            if not members:
                del self.members[kind]
        for cache in self._caches:
            cache.clear()
