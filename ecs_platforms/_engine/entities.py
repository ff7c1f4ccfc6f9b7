"""The part of a world that keeps entities, and keeps esper's tables and the engine agreed about them."""

from collections.abc import Iterable
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from ..components import _checks
from ..components._notices import Linked
from ..components.motion import Attach
from .core.archetypes import Archetype
from .core.changes import Changes, Entry, sort_keys
from .core.stage import NO_COMPONENTS, Components, Kinds
from .motion.attachments import Hierarchy
from .simulation import Simulation
from .state.columns import EntityTable, EntityTables
from .state.freezing import is_atom
from .state.restoring import HeldObjects
from .state.thawing import duplicates


@mypyc_attr(native_class=False)
class Missing(KeyError):
    """An entity or a component is not there."""

    def __str__(self) -> str:
        return str(self.args[0])  # a plain KeyError would quote the whole sentence


@final
class Ids:
    """Counts out new entities. Plain esper calls take theirs with `next`."""

    def __init__(self, touched: set[int]) -> None:
        self.touched: Final = touched
        self.coming = 1

    def __next__(self) -> int:
        self.touched.add(self.coming)
        self.coming += 1
        return self.coming - 1


@mypyc_attr(allow_interpreted_subclasses=True)
class Tables:
    """The containers that a world shares with esper."""

    def __init__(self) -> None:
        self.touched: set[int] = set()  # by plain esper calls, since the engine last looked
        self.ids = Ids(self.touched)
        self.entities: dict[Any, Components] = {}
        self.dead: set[int] = set()  # they await deletion
        # For each class, the entities on which esper and the engine may disagree for now.
        self.unsure: dict[type, set[int]] = {}
        self.answers: dict[Any, Any] = {}  # to `esper.get_component` and `get_components`, until any change
        self.used = True  # users' code may have reached its components since they were last listed

    def touch(self, entity: int, kinds: Iterable[type]) -> None:
        """Note that a plain esper call is changing whether an entity has these."""
        self.touched.add(entity)
        for kind in kinds:
            self.unsure.setdefault(kind, set()).add(entity)

    def sort(self) -> None:
        """Put the entities in id order, in which `esper.get_entities` gives them."""
        sort_keys(self.entities)


@final
class Entities:
    """An `entity` that is `Any` is as a user gave it."""

    def __init__(self, tables: Tables, simulation: Simulation, held: HeldObjects) -> None:
        self.closed = False
        self.tables: Final = tables
        self.simulation: Final = simulation
        self.recovery: Any = None  # a call that is yet to finish one
        self._by_id: Final = tables.entities
        self._dead: Final = tables.dead
        self._touched: Final = tables.touched
        self._held: Final = held
        self._changes: Changes = simulation.space.changes
        self._hierarchy: Hierarchy = simulation.space.part(Hierarchy)
        simulation.scripting.keeper = self

    def join_engine(self) -> None:
        """Go on with the simulation's new stages."""
        self._changes, self._hierarchy = self.simulation.space.changes, self.simulation.space.part(Hierarchy)
        self.simulation.scripting.keeper = self
        for entity in self._touched.union(self._dead):
            self.tables.touch(entity, self._by_id.get(entity, NO_COMPONENTS))
        self._forget_answers()

    def check_open(self) -> None:
        if self.closed:
            raise RuntimeError("this world is closed")

    def check_ready(self) -> None:
        self.check_open()
        if self.recovery is not None:
            self.recovery()

    def close(self) -> None:
        for entity in sorted({*self._by_id, *self._changes.entries}, reverse=True):  # lists shrink best so
            self.uninstall(entity)
        self.closed = True

    def spawn(self, components: tuple[object, ...]) -> Any:
        self.sync()
        parts: Components = {}
        for component in components:
            count, kind = len(parts), _kind(component)
            parts[kind] = component
            if len(parts) == count:
                raise ValueError(f"an entity holds one {kind.__name__}, got two")
        ids = self.tables.ids
        entity: Any = ids.coming
        archetype = self.simulation.admit(ids.coming, parts)
        ids.coming += 1
        self.install(entity, parts, archetype)
        if archetype.recipe.driven and Attach in parts:
            self._hierarchy.place_new(entity)
        return entity

    def despawn(self, entity: Any) -> None:
        self.check_open()
        _check_id(entity)
        if len(self._touched) > 0 and any(Attach in self._by_id.get(one, ()) for one in self._touched):
            self.sync_quietly()
        if self._hierarchy.has_links() and (entity in self._by_id or entity in self._changes.entries):
            for dependent in self._hierarchy.dependents(int(entity)):
                self.uninstall(dependent)
        self.uninstall(entity)

    def exists(self, entity: Any) -> bool:
        return self._plainly(entity) is not NO_COMPONENTS or (
            entity in self._by_id and entity not in self._dead and not _checks.is_flag(entity)
        )

    def _plainly(self, entity: Any) -> Components:
        """Return an entity's components, or `NO_COMPONENTS` if that takes more than one look."""
        if type(entity) is not int or (len(self._dead) > 0 and entity in self._dead):
            return NO_COMPONENTS
        return self._by_id.get(entity, NO_COMPONENTS)

    def has(self, entity: Any, kind: Any) -> bool:
        try:
            parts = self._plainly(entity)
            if parts is not NO_COMPONENTS and len(self._touched) == 0:
                return kind in parts
            return self.exists(entity) and (kind in self._by_id[entity] or kind in self.components(entity))
        except TypeError:
            _check_id(entity)
            _check_classes((kind,))
            raise

    def components(self, entity: Any) -> Components:
        """Return an entity's components, with all that those added by plain esper calls bring along."""
        parts = self._plainly(entity)
        if parts is not NO_COMPONENTS and len(self._touched) == 0:
            return parts
        self.check_open()
        _check_id(entity)
        if not self.exists(entity):
            raise Missing(f"entity {entity!r} does not exist")
        self.sync_quietly()
        return self._by_id[entity]

    def get(self, entity: Any, kind: Any) -> Any:
        self.tables.used = True
        try:
            component = self._plainly(entity).get(kind)
            if component is not None:
                return component
            components = self.components(entity)
            if kind in components:
                return components[kind]
        except TypeError:
            _check_id(entity)
            _check_classes((kind,))
            raise
        raise Missing(f"entity {entity} has no {getattr(kind, '__name__', repr(kind))}")

    def add(self, entity: Any, component: object) -> None:
        parts, kind = self.components(entity), _kind(component)
        entry = self._entry_to_edit(entity, kind, parts.get(kind))
        if entry is None or isinstance(component, Linked):
            self._recompose(int(entity), {**parts, kind: component})
            return
        count = len(parts)
        parts[kind] = component
        self._forget_answers()
        self.simulation.rebind_own(entry, parts, kind, len(parts) > count)
        if self._held.counting:
            self._held.add([component])

    def remove(self, entity: Any, kind: Any) -> Any:
        component, parts = self.get(entity, kind), self.components(entity)
        entry = self._entry_to_edit(entity, kind, component)
        if entry is not None:
            del parts[kind]
            self._forget_answers()
            self.simulation.rebind_own(entry, parts, kind, True)
            return component
        rest = {other: part for other, part in parts.items() if other is not kind}
        archetype = self.simulation.admit(int(entity), rest)
        if kind in rest:
            problem = f"its other components need {kind.__name__}, so remove those first"
            raise ValueError(f"entity {entity}: {problem}")
        self.install(int(entity), rest, archetype)
        return component

    def copy_of(self, value: Any) -> Any:
        """Return what a script may hand out without changing its action."""
        return value if is_atom(value) else duplicates(value, 1)[0]

    def _entry_to_edit(self, entity: Any, kind: Any, old: object) -> Entry | None:
        """Return an entity's entry, if its component of this class is all the user's own affair."""
        if len(self._touched) > 0 or kind in self.simulation.space.catalog.known or isinstance(old, Linked):
            return None
        return self._changes.entries.get(entity)

    def query(self, kinds: Kinds, without: Any) -> list[Any]:
        self.tables.used = True
        self.sync()
        try:
            selection = self._changes.select(kinds, classes("without", without))
        except TypeError:
            _check_classes(kinds)
            raise
        rows = selection.rows
        if rows is None:
            rows = selection.rows = [selection.row(one, self._by_id[one]) for one in selection.ids]
        return rows.copy()

    def holders(self, kind: Any) -> list[int]:
        """Return, in order, the entities under which esper's table has a class. Do not write the list."""
        if self.recovery is not None:
            return sorted([entity for entity, parts in self._by_id.items() if kind in parts])
        ids, unsure = self._changes.select((kind,), ()).ids, self.tables.unsure.get(kind)
        if not unsure:
            return ids
        found = [entity for entity in unsure if kind in self._by_id.get(entity, NO_COMPONENTS)]
        sure = [entity for entity in ids if entity not in unsure]
        unsure.intersection_update(found + ids)  # neither side has the others
        return sorted(sure + found)

    def most_holders(self, kind: Any) -> int:
        """Return at once a number that is no less than that of `holders`."""
        if self.recovery is not None:
            return len(self._by_id)
        return len(self._changes.select((kind,), ()).ids) + len(self.tables.unsure.get(kind, ()))

    def table(self, kinds: Kinds, without: Any = ()) -> EntityTable:
        """Return what `query` finds, as columns."""
        for kind in kinds:
            if not _is_class(kind):
                raise TypeError(f"arrays are made of classes of components, such as Position, got {kind!r}")
        self.sync()
        tables: EntityTables = self.simulation.space.part(EntityTables)
        return tables.table(kinds, classes("without", without))

    def install(self, entity: Any, parts: Components, archetype: Archetype | None = None) -> None:
        """Make this table an entity's components, in esper and in the engine."""
        self._by_id[entity] = parts
        self._forget_answers()
        self.simulation.bind(entity, parts, archetype)
        if self._held.counting:
            self._held.add(parts.values())

    def uninstall(self, entity: Any) -> None:
        if entity in self._by_id:
            del self._by_id[entity]
            self._forget_answers()
        if len(self._dead) > 0:
            self._dead.discard(entity)
        self.simulation.unbind(entity)

    def _forget_answers(self) -> None:
        if len(self.tables.answers) > 0:
            self.tables.answers.clear()

    def remove_spent(self) -> None:
        space = self.simulation.space
        for entity, component in space.spent:
            if self.exists(entity) and self._by_id[entity].get(type(component)) is component:
                self.remove(entity, type(component))
        space.spent = []

    def is_synced(self) -> bool:
        """Whether plain esper calls have changed nothing, and no entity awaits deletion."""
        return len(self._dead) + len(self._touched) == 0 and len(self._by_id) == len(self._changes.entries)

    def sync(self) -> None:
        """Tell the engine of whatever plain esper calls have added or removed.

        An entity that awaits deletion leaves the engine at once, and esper's tables as the next tick begins.
        """
        if self.closed or self.recovery is not None:
            self.check_ready()
        if len(self._touched) > 0:
            self._sync_touched()
        if len(self._by_id) != len(self._changes.entries) + len(self._dead):
            # Only one without components can go unnoticed.
            self._touched.update(
                [one for one in (*self._changes.entries, *self._dead) if one not in self._by_id]
            )
            self._sync_touched()

    def clear_dead(self) -> None:
        for entity in self._dead:
            if entity in self._by_id:
                del self._by_id[entity]
                self._forget_answers()
        self._dead.clear()
        self.sync()
        self.tables.unsure.clear()

    def sync_quietly(self) -> bool:
        """A faulty entity is reported by the next step, and must stay within reach to be mended."""
        try:
            self.sync()
        except ValueError:
            return len(self._touched) == 0
        return True

    def _sync_touched(self) -> None:
        faults: list[ValueError] = []
        for entity in sorted(self._touched):
            try:
                self._sync_one(entity)
                self._touched.discard(entity)
            except ValueError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]
        if len(self._dead) == 0:
            self.tables.unsure.clear()

    def _sync_one(self, entity: int) -> None:
        if entity not in self._by_id:
            self._dead.discard(entity)
        if not self.exists(entity):
            if entity in self._changes.entries:
                orphans = self._hierarchy.dependents(entity)
                self.simulation.unbind(entity)
                for orphan in orphans:
                    self.uninstall(orphan)
        elif not self.simulation.is_bound(entity):
            self._recompose(entity, dict(self._by_id[entity]))

    def _recompose(self, entity: int, parts: Components) -> None:
        archetype = self.simulation.admit(entity, parts)
        known = self._hierarchy.links.get(entity)
        self.install(entity, parts, archetype)
        if Attach in parts and (known is None or known.attach is not parts[Attach]):
            self._hierarchy.place_new(entity)


def classes(option: str, given: Any) -> Kinds:
    if _is_class(given):
        return tuple([given])  # noqa: C409 - a literal would be built twice
    kinds: tuple[Any, ...] = tuple(given if type(given) is tuple or isinstance(given, Iterable) else [given])
    for kind in kinds:
        if not _is_class(kind):
            raise TypeError(f"{option} takes a class or a list of classes, got {given!r}")
    return kinds


def _is_class(value: Any) -> bool:
    return type(value) is type or (type(value) is not tuple and isinstance(value, type))


def _check_id(entity: object) -> None:
    if type(entity) is not int:
        _checks.not_a_flag("entity", entity)
        if isinstance(entity, tuple) or type(entity).__hash__ is None:
            raise TypeError(f"entity must be an entity's id, got {entity!r:.80}") from None


def _check_classes(kinds: tuple[Any, ...]) -> None:
    for kind in kinds:
        if not _is_class(kind):
            raise TypeError(f"name a component by its class, such as Position; got {kind!r:.80}") from None


def _kind(component: Any) -> Any:
    kind = type(component)
    if isinstance(component, type):
        raise TypeError(f"a component is an instance: write {component.__name__}(), not {component.__name__}")
    if component is None:
        raise TypeError("a component cannot be None")
    if kind is list or kind is tuple:
        raise TypeError("give components one by one, as in spawn(*components)")
    return kind
