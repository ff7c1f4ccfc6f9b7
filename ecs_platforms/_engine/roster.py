"""Id-ordered lists of entities, updated in place."""

from typing import Any, Generic, TypeVar, final

from mypy_extensions import i64, mypyc_attr

from ..components.flocks import Boid
from ..components.paths import PathFollow
from ..components.rigid import Rigid
from ..components.walking import Walk


class Record:
    """What the engine keeps about one entity for one job."""

    def __init__(self, entity: i64) -> None:
        self.entity = entity


def is_driven(components: dict[type, Any]) -> bool:
    """Whether something other than its velocity decides where an entity goes."""
    return PathFollow in components or Walk in components or Boid in components or Rigid in components


R = TypeVar("R", bound=Record)


@final
class Roster(Generic[R]):
    def __init__(self) -> None:
        self.items: list[R] = []
        self._by_entity: dict[int, R] = {}

    def get(self, entity: int) -> R | None:
        return self._by_entity.get(entity)

    def put(self, record: R) -> None:
        """Add a record, or replace its entity's."""
        place = self._place(record.entity)
        if int(record.entity) in self._by_entity:
            self.items[place] = record
        else:
            self.items.insert(int(place), record)
        self._by_entity[int(record.entity)] = record

    def drop(self, entity: int) -> None:
        if entity in self._by_entity:
            del self._by_entity[entity]
            self.items.pop(int(self._place(entity)))

    def _place(self, entity: i64) -> i64:
        low: i64 = 0
        high: i64 = len(self.items)
        while low < high:
            middle = (low + high) >> 1
            if self.items[middle].entity < entity:
                low = middle + 1
            else:
                high = middle
        return low


@mypyc_attr(allow_interpreted_subclasses=True)
class Watcher:
    """Keeps records of the entities that concern it. Each stage of the tick is one."""

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        """Take in a new entity, or one whose set of components changed."""

    def unbind(self, entity: int) -> None:
        """Forget a despawned entity."""

    def before_tick(self) -> None:
        """Run once a tick, before anything moves."""

    def before_copy(self) -> None:
        """Learn that a snapshot or a save is about to be taken."""

    def restored(self) -> None:
        """Drop whatever was derived from components, which have all been overwritten."""

    def teleported(self, entity: int) -> None:
        """Learn that an entity changed place without traveling."""
