"""One esper world. This is the only file that knows esper's internals; tests/test_esper.py pins them."""

import itertools
import threading
from typing import Any

import esper

_LOCK = threading.RLock()  # esper's current world is global, so threads take turns
_NUMBERS = itertools.count(1)


class _Probe:
    """A component that nothing has. esper caches the empty query for it until anything changes."""


class Context:
    """An esper world that is registered with esper only while it is current.

    Between times this object alone holds it, so it is freed with its `World`, even when a processor
    or a component refers back to that.
    """

    def __init__(self) -> None:
        self._name = f"ecs_platforms.{next(_NUMBERS)}"
        self._parked: Any = None
        self._callers: list[str] = []
        self._probe: object = None
        self.enter()
        self.entities: dict[int, dict[type, Any]] = esper._entities
        self.dead: set[int] = esper._dead_entities
        self.processors: list[esper.Processor] = esper._processors
        self.leave()

    def enter(self) -> None:
        _LOCK.acquire()
        if self._parked is not None:
            esper._context_map[self._name] = self._parked
            self._parked = None
        self._callers.append(esper.current_world)
        esper.switch_world(self._name)

    def leave(self) -> None:
        esper.switch_world(self._callers.pop())
        if not self._callers:
            self._parked = esper._context_map.pop(self._name)
        _LOCK.release()

    # The rest is for use between `enter` and `leave`.

    def changed(self) -> bool:
        """Whether an entity or a component has come or gone since `accept`."""
        if self.dead:
            self.dead.intersection_update(self.entities)  # esper would trip over a missing one for good
            esper.clear_dead_entities()
        return esper.get_component(_Probe) is not self._probe

    def accept(self) -> None:
        self._probe = esper.get_component(_Probe)

    def next_id(self) -> int:
        entity = next(esper._entity_count)
        self.set_next_id(entity)
        return entity

    def set_next_id(self, entity: int) -> None:
        esper._entity_count = itertools.count(entity)
