"""Id-ordered lists of entities, updated in place."""

from typing import Any, Final, Generic, TypeVar, final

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


def place_of(records: list[R], entity: i64) -> i64:
    """Return where an entity is, or belongs, in a list that is in id order."""
    low: i64 = 0
    high: i64 = len(records)
    if high == 0 or records[high - 1].entity < entity:  # as for every new one
        return high
    while low < high:
        middle = (low + high) >> 1
        if records[middle].entity < entity:
            low = middle + 1
        else:
            high = middle
    return low


@final
class Roster(Generic[R]):
    def __init__(self) -> None:
        self.items: Final[list[R]] = []

    def get(self, entity: int) -> R | None:
        place = self._find(entity)
        return self.items[place] if place >= 0 else None

    def put(self, record: R) -> None:
        """Add a record, or replace its entity's."""
        place = place_of(self.items, record.entity)
        if place < len(self.items) and self.items[place].entity == record.entity:
            self.items[place] = record
        else:
            self.items.insert(int(place), record)

    def drop(self, entity: int) -> None:
        place = self._find(entity)
        if place >= 0:
            del self.items[place]

    def _find(self, entity: int) -> i64:
        if len(self.items) == 0 or entity > int(self.items[-1].entity) or entity < 0:
            return -1
        place = place_of(self.items, entity)
        return place if self.items[place].entity == i64(entity) else i64(-1)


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
