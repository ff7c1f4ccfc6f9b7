"""Which objects each world holds, so that restoring one leaves the others alone.

Programs do give one list, component or map to two worlds. A world's objects are listed only once another
world has been restored, so a program with one world pays nothing. Nothing here runs as a world is freed,
since Python would swallow a Ctrl-C that landed there.
"""

import gc
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from .._engine.simulation import Simulation
from .._engine.state.restoring import OtherWorlds, uncount
from ..components._notices import Linked, holders
from ._context import Context

_OPEN: "dict[weakref.ref[Holdings], set[int]]" = {}  # with what each is counted for
_UNLISTED: "set[weakref.ref[Holdings]]" = set()


class Holdings:
    _most_open = 0  # how many there may be before those that were freed are looked for

    def __init__(self, context: Context, simulation: Simulation) -> None:
        self.listed = False
        self.generator: Any = None
        self.world: Callable[[], object] = (
            object  # a weak reference, as a world is freed before its parts are
        )
        self.neighbors = OtherWorlds(self.is_lent, self._list_those_used)
        self.kin: Collection[Holdings] = ()  # the worlds that are being restored together with this one
        self._context, self._simulation, self._ref = context, simulation, weakref.ref(self)
        self._room = 0  # how many objects there may be before those that it has lost are let go
        self._survived = False  # a collection, so it is no garbage that has yet to be freed
        if len(_OPEN) > Holdings._most_open:
            Holdings._most_open = 2 * sum(1 for _ in self._others()) + 8
        _OPEN[self._ref] = self.neighbors.counted
        _UNLISTED.add(self._ref)

    def close(self) -> None:
        self.neighbors.let_go()
        _forget(self._ref)

    def list_the_others(self) -> None:
        if len(_UNLISTED) > (not self.listed):
            for other in self._others(_UNLISTED):
                other.list_anew()

    def list_anew(self) -> None:
        neighbors = self.neighbors
        neighbors.let_go()
        neighbors.hold([self.generator])
        neighbors.hold([part for parts in list(self._context.entities.values()) for part in parts.values()])
        self.listed, self._context.used, self._room = True, False, 2 * len(neighbors.counted) + 1024
        _UNLISTED.discard(self._ref)

    def add(self, components: Iterable[Any]) -> None:
        self.neighbors.hold(components)
        if len(self.neighbors.counted) > self._room:
            self.list_anew()

    def is_lent(self, value: Any) -> bool:
        """Whether another world really has an object, or a map's grid."""
        if any(other._survived and other._still_has(value) for other in self._strangers()):
            return True
        if not any(other._has(value) for other in self._strangers()):
            return False
        gc.collect()  # or the answer would depend on when that last ran
        for other in self._others():
            other._survived = True
        return any(other._still_has(value) for other in self._strangers())

    def _list_those_used(self) -> None:
        for other in self._strangers():
            if other._context.used:
                other.list_anew()

    def _strangers(self) -> "Iterator[Holdings]":
        return (other for other in self._others() if other not in self.kin)

    def _others(self, among: "Iterable[weakref.ref[Holdings]]" = _OPEN) -> "Iterator[Holdings]":
        for ref in list(among):
            other = ref()
            if other is None or other.world() is None:
                _forget(ref)
            elif other is not self:
                yield other

    def _still_has(self, value: Any) -> bool:
        if id(value) in self.neighbors.counted:
            self.list_anew()
        return self._has(value)

    def _has(self, value: Any) -> bool:
        space = self._simulation.space
        linked = isinstance(value, Linked) and bool(holders(value, space.changes.inbox))
        return linked or value is space.grid or id(value) in self.neighbors.counted


def _forget(ref: "weakref.ref[Holdings]") -> None:
    _UNLISTED.discard(ref)
    uncount(_OPEN.pop(ref, set()))
