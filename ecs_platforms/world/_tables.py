"""Stand-ins for esper's own containers. They keep an order, and note which entities plain calls touch."""

import weakref
from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any

import esper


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
