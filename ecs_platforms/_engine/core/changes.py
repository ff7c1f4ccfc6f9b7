"""Change detection: the entities that the engine knows, who is told of a write, and live queries."""

from functools import partial
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._notices import Inbox, Link, Linked, attach, detach, is_shared
from ...components.motion import Position, Vector
from .archetypes import Archetype, Archetypes, Selection
from .catalog import Catalog
from .roster import Record
from .stage import Components, Kinds, require

# Makes its `call` as it is freed. A `__del__` method would run Python, in which Ctrl-C is swallowed.
FINALIZER: Final[Any] = type("Finalizer", (), {"__del__": property(attrgetter("call"))})

NO_SUBSCRIBERS: Final[list[Record]] = []  # never written


@final
class Entry:
    """One entity, as it was last bound."""

    def __init__(self, entity: Any, inbox: Inbox, archetype: Archetype) -> None:
        self.id = entity  # as `Any`, it stays the object that esper holds already
        self.link: Final = Link(entity, inbox)
        self.archetype = archetype
        self.parts: tuple[Any, ...] = ()
        self.box: Record | None = None  # which is told of writes too
        self.subscribers = NO_SUBSCRIBERS
        self.position: Vector | None = None
        self.drift: Vector | None = None  # its velocity, if nothing else moves it
        self.copy: object = None  # its state in the latest snapshot
        self.motion: object = None  # and the numbers in that which change without notice

    def is_heard(self) -> bool:
        return self.box is not None or len(self.subscribers) > 0

    def is_restless(self) -> bool:
        """Whether the engine may move it without further notice."""
        if self.box is not None:
            return self.box.awake
        if self.archetype.recipe.driven or (self.position is not None and is_shared(self.position)):
            return True
        return self.drift is not None and (self.drift.x != 0.0 or self.drift.y != 0.0)


@final
class Changes:
    """Passes each write to a component on to the records that have subscribed to its entity."""

    def __init__(self, catalog: Catalog) -> None:
        self.archetypes: Final = Archetypes(catalog)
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
            _detach(entry)
        self.inbox.closed = True

    def enter(self, entity: Any, known: Entry | None, components: Components, archetype: Archetype) -> Entry:
        """Link an entity's present components. Its subscribers must subscribe anew."""
        if known is None:
            entry = self.entries[entity] = Entry(entity, self.inbox, archetype)
            number: int = entity
            self._sorted = self._sorted and number > self._highest
            self._highest = max(self._highest, number)
        else:
            entry = known
            self._unlink(entry)
        entry.archetype, entry.parts, entry.link.dirty = archetype, _parts_of(components), True
        for part in entry.parts:
            if isinstance(part, Linked):
                attach(part, entry.link)
                if isinstance(part, Vector):
                    part._polled = False
        entry.position = None if archetype.recipe.is_empty else components.get(Position)
        for selection in self.archetypes.selections_of(archetype):
            selection.put(entry.id, components)
        return entry

    def edit(self, entry: Entry, components: Components, kind: Any, toggled: bool) -> None:
        """Note that one component which gives no notice was replaced, or else came or went."""
        old = entry.archetype
        new = self.archetypes.toggle(old, kind) if toggled else old
        entry.archetype, entry.link.dirty = new, True
        undone = len(new.kinds) < len(old.kinds) and old.kinds[-1] is kind  # as most tags are, and quickest
        entry.parts = entry.parts[:-1] if undone else _parts_of(components)
        for selection in self.archetypes.selections_of(old):
            if kind in selection.named:
                selection.drop(entry.id)
        for selection in self.archetypes.selections_of(new):
            if kind in selection.named:
                selection.put(entry.id, components)

    def leave(self, entry: Entry) -> None:
        del self.entries[entry.id]
        self._unlink(entry)
        entry.parts, entry.copy = (), None  # a record that lingers on a list must not keep them alive
        if len(self.inbox.links) > 2 * len(self.entries) + 64:  # or they would pile up between ticks
            self.deliver()

    def _unlink(self, entry: Entry) -> None:
        _detach(entry)
        for selection in self.archetypes.selections_of(entry.archetype):
            selection.drop(entry.id)

    def subscribe(self, entity: int, record: Record) -> Entry:
        """Have a record told of every write to an entity, until that is bound again."""
        entry = self.entries[entity]
        if entry.subscribers is NO_SUBSCRIBERS:
            entry.subscribers = []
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
                if entry.box is not None:
                    entry.box.notice()
                for record in entry.subscribers:
                    record.notice()

    def in_order(self) -> dict[Any, Entry]:
        if not self._sorted:  # a restore has brought some back
            sort_keys(self.entries)
            self._sorted = True
        return self.entries

    def select(self, kinds: Kinds, without: Kinds) -> Selection:
        selection = self.archetypes.selections.get((kinds, without))
        if selection is None:
            selection = Selection(kinds, without)
            selection.ids.extend(self._taken_by(selection))
            self.archetypes.add_selection(selection)
        return selection

    def _taken_by(self, selection: Selection) -> list[Any]:
        return [entry.id for entry in self.in_order().values() if selection.takes(entry.archetype)]

    def validate(self) -> None:
        for selection in self.archetypes.selections.values():
            rows = selection.rows
            listed = selection.ids if rows is None else [row[0] for row in rows]
            require(listed == selection.ids == self._taken_by(selection), 0, "a query is out of date")


def _parts_of(components: Components) -> tuple[Any, ...]:
    return tuple(list(components.values()))  # noqa: C414 - compiled, this is the quicker way


def _detach(entry: Entry) -> None:
    for part in entry.parts:
        if isinstance(part, Linked):
            detach(part, entry.link)
    entry.subscribers = NO_SUBSCRIBERS
    entry.box = entry.drift = None


def sort_keys(table: dict[Any, Any]) -> None:
    """Put a table of entities in id order, moving only those from the first that is out of place."""
    ids: list[Any] = list(table)
    for place, entity in enumerate(sorted(ids)):
        if len(ids) == 0 or entity is not ids[place]:
            ids, row = [], table[entity]
            del table[entity]  # with no call in between, in which Ctrl-C could lose it
            table[entity] = row
