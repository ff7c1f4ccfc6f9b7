"""One esper world. Only this file knows esper's internals, and tests pin them.

Its stand-ins for esper's own containers keep an order, and note which entities plain calls touch.
The engine writes the plain ones directly, and so need not have the world current.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any

import esper

from .._engine.entities import Entities, Tables
from ._everyday import EntityMethods


class Members:
    """Stands in for the set of the entities that have one class. It is worked out on demand, in id order."""

    def __init__(self, keeper: Entities, kind: type) -> None:
        self._keeper, self._kinds = keeper, (kind,)

    def add(self, entity: int) -> None:
        self._keeper.tables.touch(int(entity), self._kinds)

    discard = add

    def __iter__(self) -> Iterator[int]:
        return iter(self._keeper.holders(*self._kinds).copy())

    def __len__(self) -> int:
        """esper only looks for the smallest set."""
        return self._keeper.most_holders(*self._kinds)

    def __bool__(self) -> bool:
        return True


class MembersByClass(dict[type, Members]):
    keeper: Entities

    def __missing__(self, kind: type) -> Members:
        self[kind] = None
        return self[kind]

    def __setitem__(self, kind: type, _: object) -> None:
        super().__setitem__(kind, Members(self.keeper, kind))

    def get(self, kind: type) -> Members | None:  # type: ignore[override]
        return self[kind] if self.keeper.most_holders(kind) else None

    def clear(self) -> None:
        """Only `esper.clear_database` calls this, just after it has put a plain counter in place."""
        tables = self.keeper.tables
        for entity, parts in tables.entities.items():
            tables.touch(entity, parts)
        tables.ids.coming = 1
        vars(esper)["_entity_count"] = tables.ids


class Dead(set[int]):
    """The entities that await deletion. esper would trip for good over one that is gone already."""

    def __init__(self, tables: Tables) -> None:
        self.touch, self.entities = tables.touch, tables.entities

    def add(self, entity: int) -> None:
        if entity in self.entities:
            super().add(int(entity))
            self.touch(int(entity), self.entities[entity])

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
            self._references.append(_reference_to(handler))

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


def _reference_to(handler: Any) -> Any:
    if isinstance(handler, MethodType):
        return weakref.WeakMethod(handler)
    if isinstance(getattr(handler, "__self__", None), EntityMethods):  # a compiled method has no weak form
        return lambda: handler
    return weakref.ref(handler)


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


class Context(Tables):
    """An esper world that is registered with esper only while it is current.

    Between times this object alone holds it, so it is freed with its `World`, even when a processor
    or a component refers back to that.
    """

    def __init__(self) -> None:
        super().__init__()
        self.dead = Dead(self)
        self.processors = Processors()
        self.processors_by_class: dict[type, esper.Processor] = {}
        self.members = MembersByClass()
        self._name = f"ecs_platforms.{next(_NUMBERS)}"
        self._callers: list[tuple[str, bool]] = []
        self._parked: Any = (
            *(self.ids, self.members, self.entities, self.dead, self.answers, self.answers),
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
