"""Change detection: the entities that the engine knows, who is told of a write, and live queries."""

from bisect import bisect_left
from functools import partial
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._notices import Inbox, Link, Linked, attach, detach, is_shared
from ...components.motion import Position, Vector
from .roster import Record
from .stage import NO_COMPONENTS, Components, Kinds, Stage, require

# Makes its `call` as it is freed. A `__del__` method would run Python, in which Ctrl-C is swallowed.
FINALIZER: Final[Any] = type("Finalizer", (), {"__del__": property(attrgetter("call"))})

MAX_SELECTIONS: Final = 64  # each costs a little at every spawn, so the oldest makes way


@final
class Entry:
    """One entity, as it was last bound."""

    def __init__(self, entity: Any, inbox: Inbox) -> None:
        self.id = entity  # as `Any`, it stays the object that esper holds already
        self.link: Final = Link(entity, inbox)
        self.kinds: tuple[type, ...] = ()
        self.parts: tuple[Any, ...] = ()
        self.subscribers: list[Record] = []
        self.box: Record | None = None
        self.position: Vector | None = None
        self.drift: Vector | None = None  # its velocity, if nothing else moves it
        self.roams = False  # something other than a box or a velocity moves it
        self.copy: object = None  # its state in the latest snapshot
        self.motion: object = None  # and the numbers in that which change without notice

    def is_restless(self) -> bool:
        """Whether the engine may move it without further notice."""
        if self.box is not None:
            return self.box.awake
        if self.roams or (self.position is not None and is_shared(self.position)):
            return True
        return self.drift is not None and (self.drift.x != 0.0 or self.drift.y != 0.0)


@final
class Changes:
    """Passes each write to a component on to the records that have subscribed to its entity."""

    def __init__(self) -> None:
        self.inbox: Final = Inbox()
        self.entries: Final[dict[Any, Entry]] = {}
        self.epoch: i64 = 0  # counts the times that the engine may have moved what is restless
        self._highest = 0
        self._sorted = True
        self._finalizers: Final[list[Any]] = [FINALIZER(), FINALIZER()]  # a component may outlive its world
        self._finalizers[0].call = partial(setattr, self.inbox, "closed", True)
        self._finalizers[1].call = partial(setattr, self.inbox, "links", [])

    def close(self) -> None:
        """Let go of every component, for another engine to take."""
        for entry in self.entries.values():
            self._unlink(entry)
        self.inbox.closed = True

    def enter(self, entity: Any, components: Components) -> Entry:
        """Link an entity's present components. Its subscribers must subscribe anew."""
        entry = self.entries.get(entity)
        if entry is None:
            entry = self.entries[entity] = Entry(entity, self.inbox)
            self._sorted = self._sorted and entity > self._highest
            self._highest = max(self._highest, entity)
        else:
            self._unlink(entry)
        entry.kinds, entry.parts = tuple(components), tuple(components.values())
        for part in entry.parts:
            if isinstance(part, Linked):
                attach(part, entry.link)
            if isinstance(part, Vector):
                part._polled = False
        entry.position = components.get(Position)
        entry.link.notify()
        return entry

    def leave(self, entity: int) -> None:
        self._unlink(self.entries.pop(entity))

    def _unlink(self, entry: Entry) -> None:
        for part in entry.parts:
            if isinstance(part, Linked):
                detach(part, entry.link)
        entry.subscribers = []
        entry.box = entry.drift = None

    def subscribe(self, entity: int, record: Record) -> Entry:
        """Have a record told of every write to an entity, until that is bound again."""
        entry = self.entries[entity]
        entry.subscribers.append(record)
        return entry

    def deliver(self) -> None:
        """Pass the notices on to the subscribers."""
        inbox = self.inbox
        if len(inbox.links) == 0:
            return
        links, inbox.links = inbox.links, []
        for link in links:
            link.noticed = False
            entry = self.entries.get(link.entity)
            if entry is not None:
                for record in entry.subscribers:
                    record.notice()

    def in_order(self) -> dict[Any, Entry]:
        if not self._sorted:  # a restore has brought some back
            sort_keys(self.entries)
            self._sorted = True
        return self.entries


@final
class Selection:
    """The answer to one query, in id order."""

    def __init__(self, kinds: Kinds, without: Kinds) -> None:
        self.kinds: Final = kinds
        self.without: Final = without
        self.ids: Final[list[int]] = []
        self.rows: Final[list[Any]] = []

    def update(self, entity: int, components: Components) -> None:
        ids = self.ids
        place = len(ids) if len(ids) == 0 or ids[-1] < entity else bisect_left(ids, entity)
        if place < len(ids) and ids[place] == entity:
            del ids[place], self.rows[place]
        if components is not NO_COMPONENTS and self._takes(components):
            ids.insert(place, entity)
            self.rows.insert(place, (entity, tuple([components[kind] for kind in self.kinds])))

    def _takes(self, components: Components) -> bool:
        for kind in self.kinds:
            if kind not in components:
                return False
        for kind in self.without:  # noqa: SIM110 - a generator would cost an allocation
            if kind in components:
                return False
        return True


@final
class Selections(Stage):
    """Keeps the answers to recent queries up to date as entities come, go and change."""

    def __init__(self, entities: dict[int, Components], changes: Changes) -> None:
        self._entities: Final = entities
        self._changes: Final = changes
        self._known: Final[dict[Any, Selection]] = {}

    def bind(self, entity: int, components: Components) -> None:
        for selection in self._known.values():
            selection.update(entity, components)

    def rows(self, kinds: Kinds, without: Kinds) -> list[Any]:
        selection = self._known.get((kinds, without))
        if selection is None:
            if len(self._known) >= MAX_SELECTIONS:
                del self._known[next(iter(self._known))]
            selection = self._known[kinds, without] = self._select(kinds, without)
        return selection.rows.copy()

    def validate(self) -> None:
        for known in self._known.values():
            require(known.ids == self._select(known.kinds, known.without).ids, 0, "a query is out of date")

    def _select(self, kinds: Kinds, without: Kinds) -> Selection:
        selection = Selection(kinds, without)
        for entity in self._changes.in_order():
            selection.update(entity, self._entities[entity])
        return selection


def sort_keys(table: dict[Any, Any]) -> None:
    """Put a table of entities in id order, moving only those from the first that is out of place."""
    ids: list[Any] = list(table)
    for place, entity in enumerate(sorted(ids)):
        if len(ids) == 0 or entity is not ids[place]:
            ids, row = [], table[entity]
            del table[entity]  # with no call in between, in which Ctrl-C could lose it
            table[entity] = row
