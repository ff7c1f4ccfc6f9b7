"""The answers to `World.query`, kept up to date as entities come and go."""

from bisect import bisect_left
from typing import Any, Final, final

from .changes import Changes
from .stage import NO_COMPONENTS, Components, Kinds, Stage, require

MAX_SELECTIONS: Final = 64  # each costs a little at every spawn, so the oldest makes way


@final
class Selection:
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
