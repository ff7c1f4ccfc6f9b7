"""Which objects each world holds, so that restoring one leaves the others alone.

Programs do give one list, component or map to two worlds. A world's objects are listed only once another
world has been restored, so a program with one world pays nothing.
"""

import enum
import gc
import weakref
from collections.abc import Collection, Iterable
from typing import Any

from .._engine.simulation import Simulation
from .._engine.state.forms import form_of
from .._engine.state.restoring import Neighbors
from ..components._notices import Linked, holders
from ..components.animations import Animation

_HOLDERS: dict[int, int] = {}  # how many worlds have listed each object, by its identity
_OPEN: "weakref.WeakSet[Holdings]" = weakref.WeakSet()
_UNLISTED: "weakref.WeakSet[Holdings]" = weakref.WeakSet()


class Holdings:
    def __init__(self, simulation: Simulation) -> None:
        self.listed = False
        self.generator: Any = None
        self.neighbors = Neighbors(_HOLDERS, self.is_lent)
        self.kin: Collection[Holdings] = ()  # the worlds that are being restored together with this one
        self._simulation, self._held = simulation, self.neighbors.held
        self._room = 0  # how many there may be before those that it has lost are let go
        self._survived = False  # a collection, so it is no garbage that has yet to be freed
        _OPEN.add(self)
        _UNLISTED.add(self)

    def __del__(self) -> None:
        self._release()

    def close(self) -> None:
        self._release()
        _OPEN.discard(self)
        _UNLISTED.discard(self)

    def list_the_others(self) -> None:
        if len(_UNLISTED) > (not self.listed):
            for other in list(_UNLISTED):
                if other is not self:
                    other.list_anew()

    def list_anew(self) -> None:
        self._release()
        self.listed, self._room = True, 1 << 62
        _UNLISTED.discard(self)
        self.add([self.generator])
        for components in list(self._simulation.space.entities.values()):
            self.add(components.values())
        self._room = 2 * len(self._held) + 1024

    def add(self, components: Iterable[Any]) -> None:
        """Our components that give notice know their own worlds, and few hold anything that changes."""
        held = self._held
        queue = [one for one in components if not isinstance(one, Linked) or type(one) is Animation]
        for value in queue:  # grows as it goes
            form = form_of(type(value))
            if form.storable and id(value) not in held and not (form.immutable and not gc.is_tracked(value)):
                held[id(value)] = value
                _HOLDERS[id(value)] = _HOLDERS.get(id(value), 0) + 1
                queue += () if form.base is enum.Enum else gc.get_referents(value)
        if len(held) > self._room:
            self.list_anew()

    def is_lent(self, value: Any) -> bool:
        """Whether another world really has an object, or a map's grid."""
        survivors = [other._survived for other in self._others_with(value)]
        if not survivors:
            return False
        if not all(survivors):
            gc.collect()  # or the answer would depend on when that last ran
        for other in self._others_with(value):
            other._survived = True
            if id(value) in other._held:
                other.list_anew()
        return bool(self._others_with(value))

    def _others_with(self, value: Any) -> "list[Holdings]":
        return [other for other in _OPEN if other is not self and other not in self.kin and other._has(value)]

    def _has(self, value: Any) -> bool:
        space = self._simulation.space
        linked = isinstance(value, Linked) and bool(holders(value, space.changes.inbox))
        return linked or value is space.grid or id(value) in self._held

    def _release(self) -> None:
        while self._held:
            key = self._held.popitem()[0]
            if (others := _HOLDERS.pop(key, 1) - 1) > 0:
                _HOLDERS[key] = others
