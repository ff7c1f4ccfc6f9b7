"""Id-ordered lists of entities, updated in place."""

from operator import attrgetter
from typing import Any, Final, Generic, TypeVar, final

from mypy_extensions import i64, mypyc_attr

BY_ID: Final[Any] = attrgetter("entity")
FEW: Final = 8  # with under one newcomer for this many, each is inserted, rather than all sorted


@mypyc_attr(acyclic=True)  # which lets a subclass be so; one is not unless it says
class Record:
    """What the engine keeps about one entity for one job."""

    awake: bool = False  # it is on a watchlist
    gone: bool = False  # it was dropped, and a watchlist has yet to let go of it

    def __init__(self, entity: i64) -> None:
        self.entity = entity

    def notice(self) -> None:
        """Learn that the entity was written, or has begun to move. Only a subscriber is told."""

    def is_idle(self) -> bool:
        """Whether it needs no more work until the next notice."""
        return True


R = TypeVar("R", bound=Record)


@final
class Roster(Generic[R]):
    """All the records of one job."""

    def __init__(self) -> None:
        self.items: Final[list[R]] = []

    def get(self, entity: int) -> R | None:
        place = self._find(entity)
        return self.items[place] if place >= 0 else None

    def put(self, record: R) -> None:
        """Add a record, or replace its entity's."""
        place = _place_of(self.items, record.entity)
        if place < len(self.items) and self.items[place].entity == record.entity:
            self.items[place] = record
        else:
            self.items.insert(int(place), record)

    def drop(self, entity: int) -> R | None:
        place = self._find(entity)
        if place < 0:
            return None
        record = self.items[place]
        del self.items[place]
        return record

    def _find(self, entity: int) -> i64:
        if len(self.items) == 0 or entity > int(self.items[-1].entity) or entity < 0:
            return -1
        place = _place_of(self.items, entity)
        return place if self.items[place].entity == i64(entity) else i64(-1)


@final
class Watchlist(Generic[R]):
    """The records that are awake. A stage loops over these, so that the sleepers cost it nothing."""

    def __init__(self) -> None:
        self._items: list[R] = []
        self._newcomers: list[R] = []
        self._dropped: i64 = 0  # among the newcomers

    def wake(self, record: R) -> None:
        if not record.awake:
            record.awake = True
            self._newcomers.append(record)

    def drop(self, record: R | None) -> None:
        """Forget a record for good."""
        if record is None:
            return
        if record.awake:
            place = _place_of(self._items, record.entity)
            if place < len(self._items) and self._items[place] is record:
                del self._items[place]
            else:
                self._dropped += 1
        record.awake = record.gone = True
        if 2 * self._dropped > len(self._newcomers):
            self._newcomers, self._dropped = [one for one in self._newcomers if not one.gone], 0

    def ordered(self) -> list[R]:
        """Return them in id order. One that wakes later is not in the list until the next call."""
        if len(self._newcomers) > 0:
            self._merge()
        return self._items

    def rest(self) -> None:
        """Put to sleep those of `ordered` that are idle."""
        busy: list[R] = []
        for record in self._items:
            if record.is_idle():
                record.awake = False
            else:
                busy.append(record)
        self._items = busy

    def prune(self) -> None:
        """Let go of those of `ordered` whose `awake` the caller has cleared."""
        self._items = [record for record in self._items if record.awake]

    def _merge(self) -> None:
        newcomers = [one for one in self._newcomers if not one.gone]
        self._newcomers, self._dropped = [], 0
        if len(newcomers) * FEW < len(self._items):
            for record in newcomers:
                insert(self._items, record)
        else:
            self._items = self._items + newcomers
            sort_by_id(self._items)


def _place_of(records: list[R], entity: i64) -> i64:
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


def insert(records: list[R], record: R) -> None:
    """Add to a list in id order, so that no result depends on who came first."""
    records.insert(int(_place_of(records, record.entity)), record)


def remove(records: list[R], record: R) -> None:
    del records[_place_of(records, record.entity)]


def sort_by_id(records: list[R]) -> None:
    last: i64 = 0
    for record in records:
        if record.entity < last:
            records.sort(key=BY_ID)
            return
        last = record.entity
