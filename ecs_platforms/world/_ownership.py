"""Which objects each world holds, so that restoring one leaves the others alone.

Programs do give one list, component or map to two worlds. A world's objects are counted only once another
world has been restored, so a program with one world pays nothing. Nothing here runs as a world is freed,
since Python would swallow a Ctrl-C that landed there.
"""

import gc
import weakref
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from .._engine.simulation import Simulation
from .._engine.state.restoring import HeldObjects, uncount
from ..components._notices import Linked, holders
from ._context import Context

_OPEN: "dict[weakref.ref[Ownership], set[int]]" = {}  # with what each is counted for
_UNCOUNTED: "set[weakref.ref[Ownership]]" = set()


class Ownership(HeldObjects):
    _most_open = 0  # how many there may be before those that were freed are looked for

    def __init__(self, world: object, context: Context, simulation: Simulation) -> None:
        super().__init__()
        self.generator: Any = None
        self.group: Collection[Ownership] = ()  # the worlds that are being restored together with this one
        self._world = weakref.ref(world)  # which is freed before its parts are
        self._context, self._simulation, self._ref = context, simulation, weakref.ref(self)
        self._survived = False  # a collection, so it is no garbage that has yet to be freed
        if len(_OPEN) > Ownership._most_open:
            Ownership._most_open = 2 * sum(1 for _ in self._others()) + 8
        _OPEN[self._ref] = self.counted
        _UNCOUNTED.add(self._ref)

    def close(self) -> None:
        self.let_go()
        _forget(self._ref)

    def count_others(self) -> None:
        """Have every other world count its objects from now on."""
        if len(_UNCOUNTED) > (not self.counting):
            for other in self._others(_UNCOUNTED):
                other.recount()

    def recount(self) -> None:
        self.let_go()
        self.hold([self.generator])
        self.hold([part for parts in list(self._context.entities.values()) for part in parts.values()])
        self.counting, self._context.used, self.room = True, False, 2 * len(self.counted) + 1024
        _UNCOUNTED.discard(self._ref)

    def recount_others(self) -> None:
        for other in self._outsiders():
            if other._context.used:
                other.recount()

    def is_held_elsewhere(self, value: Any) -> bool:
        if any(other._survived and other._still_has(value) for other in self._outsiders()):
            return True
        if not any(other._has(value) for other in self._outsiders()):
            return False
        gc.collect()  # or the answer would depend on when that last ran
        for other in self._others():
            other._survived = True
        return any(other._still_has(value) for other in self._outsiders())

    def _outsiders(self) -> "Iterator[Ownership]":
        return (other for other in self._others() if other not in self.group)

    def _others(self, among: "Iterable[weakref.ref[Ownership]]" = _OPEN) -> "Iterator[Ownership]":
        for ref in list(among):
            other = ref()
            if other is None or other._world() is None:
                _forget(ref)
            elif other is not self:
                yield other

    def _still_has(self, value: Any) -> bool:
        if id(value) in self.counted:
            self.recount()
        return self._has(value)

    def _has(self, value: Any) -> bool:
        space = self._simulation.space
        linked = isinstance(value, Linked) and bool(holders(value, space.changes.inbox))
        return linked or value is space.grid or id(value) in self.counted


def _forget(ref: "weakref.ref[Ownership]") -> None:
    _UNCOUNTED.discard(ref)
    uncount(_OPEN.pop(ref, set()))
