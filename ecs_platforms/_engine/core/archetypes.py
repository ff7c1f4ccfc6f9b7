"""What follows from an entity's classes alone, worked out once for all the entities that have the same."""

from bisect import bisect_left
from typing import Any, Final, final

from mypy_extensions import i64

from .catalog import Catalog
from .stage import Components, Kinds

MAX_ARCHETYPES: Final = 4096  # tags that come and go in any order could make millions, so they start afresh
MAX_SELECTIONS: Final = 512  # the oldest makes way


@final
class Selection:
    """The answer to one query, in id order, kept up to date as entities come, go and change."""

    def __init__(self, kinds: Kinds, without: Kinds) -> None:
        self.kinds: Final = kinds
        self.without: Final = without
        self.named: Final = {*kinds, *without}
        self.ids: Final[list[Any]] = []
        self.rows: list[Any] | None = None  # made when they are first asked for

    def takes(self, archetype: "Archetype") -> bool:
        for kind in self.kinds:
            if kind not in archetype.classes:
                return False
        for kind in self.without:  # noqa: SIM110 - a generator would cost an allocation
            if kind in archetype.classes:
                return False
        return True

    def row(self, entity: Any, components: Components) -> Any:
        return entity, tuple([components[kind] for kind in self.kinds])

    def put(self, entity: Any, components: Components) -> None:
        place = self._place_of(entity)
        self.ids.insert(place, entity)
        if self.rows is not None:
            self.rows.insert(place, self.row(entity, components))

    def drop(self, entity: Any) -> None:
        place = self._place_of(entity)
        del self.ids[place]
        if self.rows is not None:
            del self.rows[place]

    def _place_of(self, entity: int) -> int:
        count = len(self.ids)
        newest: int = self.ids[-1] if count > 0 else 0
        return count if entity > newest else count - 1 if entity == newest else bisect_left(self.ids, entity)


@final
class Archetype:
    """The classes of an entity's components, in their order."""

    def __init__(self, kinds: Kinds, catalog: Catalog) -> None:
        self.kinds: Final = kinds
        self.classes: Final = set(kinds)
        self.recipe: Final = catalog.recipe_for(kinds)
        self.stages: i64 = -1  # a bit for each that cares about these classes: `Space` works it out
        self.stages_known: i64 = 0  # of how many
        self.selections: list[Selection] = []  # that take its entities
        self.selections_known: i64 = 0  # after how many were made
        self.edges: Final[dict[type, Archetype]] = {}  # where gaining or losing a class leads


@final
class Archetypes:
    """Those of one world, and its selections."""

    def __init__(self, catalog: Catalog) -> None:
        self.empty: Final = Archetype((), catalog)
        self.selections: Final[dict[Any, Selection]] = {}
        self._catalog: Final = catalog
        self._known: Final[dict[Kinds, Archetype]] = {(): self.empty}
        self._made: i64 = 0

    def of(self, components: Components) -> Archetype:
        archetype = self.empty
        for kind in components:
            archetype = self.toggle(archetype, kind)
        return archetype

    def toggle(self, archetype: Archetype, kind: Any) -> Archetype:
        """Return the archetype that has one class more, or lacks it."""
        known = archetype.edges.get(kind)
        return self._connect(archetype, kind) if known is None else known

    def _connect(self, archetype: Archetype, kind: type) -> Archetype:
        if len(self._known) > MAX_ARCHETYPES:
            for old in self._known.values():
                old.edges.clear()
            self._known.clear()
            self._known[()] = self.empty
        kinds = [other for other in archetype.kinds if other is not kind]
        if kind not in archetype.classes:
            kinds.append(kind)
        key = tuple(kinds)
        if key not in self._known:
            self._known[key] = Archetype(key, self._catalog)
        self._known.setdefault(archetype.kinds, archetype)  # so that its edges are cleared too
        archetype.edges[kind] = self._known[key]
        return self._known[key]

    def add_selection(self, selection: Selection) -> None:
        if len(self.selections) >= MAX_SELECTIONS:
            del self.selections[next(iter(self.selections))]
        self.selections[selection.kinds, selection.without] = selection
        self._made += 1

    def selections_of(self, archetype: Archetype) -> list[Selection]:
        if archetype.selections_known != self._made:
            archetype.selections = [one for one in self.selections.values() if one.takes(archetype)]
            archetype.selections_known = self._made
        return archetype.selections
