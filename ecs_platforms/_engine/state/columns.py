"""Reading and writing one class of component for many entities at once.

Numbers cross in `vec`s, which NumPy reads in place, so the engine needs no NumPy of its own.
"""

from typing import Any, ClassVar, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components._notices import is_shared
from ...components.motion import Vector
from ..collision.space import Space
from ..core.changes import Entry
from ..core.stage import Components, Kinds, Stage, require

MAX_TABLES: Final = 32  # each costs a little at every spawn, so the oldest makes way


@final
class EntityTable:
    """The entities that have some classes and lack others, in id order, with those components."""

    def __init__(self, space: Space, kinds: Kinds, without: Kinds) -> None:
        self.kinds: Final = kinds
        self.without: Final = without
        self.stages: Final = len(space.stages)  # one that joins later may subscribe to these entities
        entries: list[Entry] = []
        self.columns: Final[list[list[Any]]] = [[] for _ in kinds]
        for entry in space.changes.in_order().values():
            components = space.entities[entry.id]
            if self.takes(components):
                entries.append(entry)
                for index in range(len(kinds)):
                    self.columns[index].append(components[kinds[index]])
        self.ids: Final = vec[i64]([entry.id for entry in entries])
        self.heard: Final = vec[bool]([entry.is_heard() for entry in entries])

    def takes(self, components: Components) -> bool:
        for kind in self.kinds:
            if kind not in components:
                return False
        for kind in self.without:  # noqa: SIM110 - a generator would cost an allocation
            if kind in components:
                return False
        return True

    def row_of(self, entity: i64) -> i64:
        """Return an entity's row, or -1."""
        ids = self.ids
        low: i64 = 0
        high: i64 = len(ids)
        while low < high:
            middle = (low + high) >> 1
            if ids[middle] < entity:
                low = middle + 1
            else:
                high = middle
        return low if low < len(ids) and ids[low] == entity else i64(-1)

    def rows_of(self, entities: Any) -> vec[i64]:
        """Return the row of each entity in a buffer, or -1. They come in order as a rule."""
        ids, rows = self.ids, vec[i64](entities)
        row: i64 = -1
        for index in range(len(rows)):
            row += 1
            if row >= len(ids) or ids[row] != rows[index]:
                row = self.row_of(rows[index])
            rows[index] = row
        return rows

    def read_vectors(self, column: int) -> vec[float]:
        """Return the x and y of each `Position` or `Velocity` in turn."""
        parts = self.columns[column]
        numbers = vec[float]([0.0] * (2 * len(parts)))
        at: i64 = 0
        for part in parts:
            vector: Vector = part
            numbers[at] = vector.x
            numbers[at + 1] = vector.y
            at += 2
        return numbers

    def write_vectors(self, rows: vec[i64], values: Any) -> None:
        """Write a buffer of x and y into these rows of the first column."""
        parts, heard, numbers = self.columns[0], self.heard, vec[float](values)
        for index in range(len(rows)):
            row = rows[index]
            vector: Vector = parts[row]
            vector.x = numbers[2 * index]
            vector.y = numbers[2 * index + 1]
            if heard[row] or is_shared(vector):
                vector._changed()
            else:
                vector._changed_silently()


@final
class EntityTables(Stage):
    """Keeps each table until one of its entities changes. It joins a world at the first use of arrays."""

    binds: ClassVar[Kinds] = (object,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self._known: Final[dict[Any, EntityTable]] = {}

    def bind(self, entity: int, components: Components) -> None:
        if len(self._known) > 0:
            for key, table in list(self._known.items()):
                if table.takes(components) or table.row_of(entity) >= 0:
                    del self._known[key]

    def table(self, kinds: Kinds, without: Kinds) -> EntityTable:
        table = self._known.get((kinds, without))
        if table is None or table.stages != len(self.space.stages):
            if len(self._known) >= MAX_TABLES:
                del self._known[next(iter(self._known))]
            table = self._known[kinds, without] = EntityTable(self.space, kinds, without)
        return table

    def validate(self) -> None:
        for known in self._known.values():
            fresh = EntityTable(self.space, known.kinds, known.without)
            same = list(known.ids) == list(fresh.ids) and _identities(known) == _identities(fresh)
            current = known.stages != fresh.stages or list(known.heard) == list(fresh.heard)
            require(same and current, 0, "a table of arrays is out of date")


def _identities(table: EntityTable) -> list[int]:
    return [id(part) for column in table.columns for part in column]
