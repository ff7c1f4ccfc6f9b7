"""The engine of one world: its stages, the entities that they know, and taking in what users write."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Final, final

from mypy_extensions import i64

from ..components._grid import Grid
from ..components._notices import INTERPRETED, holders
from ..components.motion import Position, Vector, Velocity
from .collision.space import Space
from .collision.syncing import BoxSync
from .core.archetypes import Archetype
from .core.catalog import Catalog, Recipe
from .core.changes import Entry
from .core.checks import named
from .core.floats import Floats
from .core.stage import NO_COMPONENTS, CallList, Components, Stage
from .motion.attachments import Hierarchy
from .motion.carrying import Carrying
from .rigid.items import Items
from .scripts.following import Following
from .scripts.scripting import Scripting
from .triggers.sensing import Sensing


@final
class Pipeline(CallList):
    """Stages that run one after another, with no user's code between them."""

    def __init__(self, space: Space, kinds: Sequence[type[Stage]]) -> None:
        super().__init__("run")
        self._changes: Final = space.changes
        for kind in kinds:
            self.offer(space.part(kind))
        space.call_lists.append(self)

    def run(self) -> None:
        call = self.first
        while call is not None:
            call.stage.run()
            self._changes.epoch += 1
            call = call.next


@final
class Simulation:
    def __init__(
        self, entities: dict[int, Components], catalog: Catalog, grid: Grid, gravity: float, tick_rate: float
    ) -> None:
        self.under_way = 0  # the tick that has begun to move things, until it has ended
        self._start(Space(entities, catalog, grid, gravity, tick_rate))

    def renew(self) -> None:
        """Start again with new stages that know no entity, as the old ones may have been left half done."""
        old = self.space
        old.changes.close()
        self._start(Space(old.entities, old.catalog, old.grid, old.gravity, old.tick_rate))
        self.space.pause, self.space.paused_ticks = old.pause, old.paused_ticks

    def _start(self, space: Space) -> None:
        self.space = space
        self._floats = Floats(space.changes)
        if INTERPRETED:
            space.add_stage(self._floats)
        self.box_sync: BoxSync = space.part(BoxSync)  # before the stages that look up its boxes
        for kind in space.catalog.stages:
            space.part(kind)
        self.placing = self.box_sync.placing
        self._following: Following = space.part(Following)
        self.scripting: Scripting = space.part(Scripting)
        self._hierarchy: Hierarchy = space.part(Hierarchy)
        self._carrying: Carrying = space.part(Carrying)
        self._sensing: Sensing = space.part(Sensing)
        self._owners: dict[int, int] = {}  # of personal components, by their identity
        self._pipelines: dict[tuple[type[Stage], ...], Pipeline] = {}

    def pipeline(self, kinds: Sequence[type[Stage]]) -> Pipeline:
        key = tuple(kinds)
        if key not in self._pipelines:
            self._pipelines[key] = Pipeline(self.space, key)
        return self._pipelines[key]

    def admit(self, entity: int, components: Components) -> Archetype:
        """Add to `components` what they bring along, or raise if they cannot make an entity of this world."""
        space, archetypes = self.space, self.space.changes.archetypes
        archetype = archetypes.of(components)
        if not archetype.recipe.is_empty:
            recipe = archetype.recipe
            recipe.complete(entity, components, space.tick_rate)
            for kind in recipe.brought:
                archetype = archetypes.toggle(archetype, kind)
            self._refuse_second_use(entity, components, archetype.recipe)
        stages, call = self._stages(space.changes.entries.get(entity), archetype), space.admitting.first
        count = len(components)  # a stage may bring one more along
        while call is not None:
            if call.bit & stages:
                call.stage.admit(entity, components)
            call = call.next
        return archetype if len(components) == count else archetypes.of(components)

    def _stages(self, known: Entry | None, archetype: Archetype) -> i64:
        """Return the bits of the stages that care about an entity as it was, or as it is to be."""
        stages = self.space.stages_for(archetype)
        return stages if known is None else stages | self.space.stages_for(known.archetype)

    def _refuse_second_use(self, entity: int, components: Components, recipe: Recipe) -> None:
        catalog = self.space.catalog
        for kind in recipe.personal:
            owner = self._owners.get(id(components[kind]), entity)
            if owner != entity and kind in catalog.tags:
                components[kind] = dataclasses.replace(components[kind])
            elif owner != entity:
                raise ValueError(
                    named(entity, f"this {kind.__name__} is entity {owner}'s; each needs its own")
                )
        for vector in (components.get(Position), components.get(Velocity)):
            if isinstance(vector, Vector) and vector._link is not None and catalog.moves(components):
                self._refuse_sharing(entity, vector)

    def _refuse_sharing(self, entity: int, vector: Vector) -> None:
        kind = type(vector)
        for other in holders(vector, self.space.changes.inbox):
            theirs = self.space.entities.get(other, {})
            if other != entity and theirs.get(kind) is vector and self.space.catalog.moves(theirs):
                fault = f"this {kind.__name__} is entity {other}'s too, and both move; give each its own"
                raise ValueError(named(entity, fault))

    def bind(self, entity: Any, components: Components, archetype: Archetype | None = None) -> None:
        """Tell the stages that care of an entity that is new, or has other components."""
        changes = self.space.changes
        if archetype is None:
            archetype = changes.archetypes.of(components)
        known = changes.entries.get(entity)
        stages = self._stages(known, archetype)
        if known is not None:
            self._disown(known)
        entry = changes.enter(entity, known, components, archetype)
        for kind in archetype.recipe.personal:
            self._owners[id(components[kind])] = entity
        self._tell(stages, entry, components)
        if entry.is_heard():
            entry.link.notify()

    def rebind_own(self, entry: Entry, components: Components, kind: Any, toggled: bool) -> None:
        """Do as `bind` does, where only a component of a user's own class was replaced, or came or went."""
        self.space.changes.edit(entry, components, kind, toggled)
        self.space.stages_for(entry.archetype)  # which adds a new class to `met`
        self._tell(self.space.hearing_all, entry, components)

    def unbind(self, entity: Any) -> None:
        entry = self.space.changes.entries.get(entity)
        if entry is not None:
            self._disown(entry)
            self.space.changes.leave(entry)
            self._tell(self.space.stages_for(entry.archetype), entry, NO_COMPONENTS)
            self.scripting.listeners.notice(entity)

    def _tell(self, stages: i64, entry: Entry, components: Components) -> None:
        call = self.space.binding.first if stages != 0 else None
        while call is not None:
            if call.bit & stages:
                call.stage.bind(entry.id, components)
            call = call.next

    def is_bound(self, entity: int) -> bool:
        """Whether the stages know an entity by just the components that it has."""
        entry, components = self.space.changes.entries.get(entity), self.space.entities[entity]
        if entry is None or len(entry.parts) != len(components):
            return False
        index = 0
        for kind, component in components.items():
            if entry.archetype.kinds[index] is not kind or entry.parts[index] is not component:
                return False
            index += 1  # noqa: SIM113 - `enumerate` of pairs is slow
        return True

    def _disown(self, entry: Entry) -> None:
        for kind in entry.archetype.recipe.personal:
            key = id(entry.parts[entry.archetype.kinds.index(kind)])
            if self._owners.get(key) == entry.id:
                del self._owners[key]

    def catch_up(self) -> None:
        """Take in what users' code has written to boxes and tiles, at a cost that follows its amount."""
        self._read_notices()
        self.box_sync.read_writes()
        self.box_sync.settle()

    def take_in(self, tick_begins: bool = False) -> None:
        """Check and apply all that users' code has written to components and tiles."""
        self._read_notices()
        call = self.space.checking.first
        while call is not None:
            call.stage.check()
            call = call.next
        self.box_sync.read_writes()
        self.box_sync.update_sleep(tick_begins)
        self.box_sync.settle()
        self.space.changes.deliver()
        if tick_begins:  # before the trails begin, since what was written between ticks is not swept
            self._hierarchy.follow(False)
        self._sensing.begin_trails()

    def _read_notices(self) -> None:
        self.space.changes.deliver()
        if INTERPRETED:
            self._floats.catch_up()
        self._following.catch_up()
        self._hierarchy.catch_up()

    def begin_tick(self) -> None:
        space = self.space
        space.paused = space.pause != 0
        space.changes.deliver()
        call = space.starting.first
        while call is not None:
            call.stage.before_tick()
            call = call.next
        self.take_in(True)
        space.agenda.ticks += 1
        self.under_way = space.now
        if space.paused:
            space.pause, space.paused_ticks = space.pause - (space.pause > 0), space.paused_ticks + 1

    def end_tick(self) -> None:
        self.space.now, self.under_way = self.under_way + 1, 0

    def take_in_late_writes(self) -> bool:
        """Take in what users' last systems wrote. Return whether the late stages must mend the world."""
        try:
            if not self._is_late():
                return False
            self.take_in()
        except (ValueError, TypeError):
            return False  # the next tick reports a bad value, before anything moves
        return True

    def _is_late(self) -> bool:
        """This goes by values alone, since which notices were given depends on history and on the build."""
        self.space.changes.deliver()
        if self.space.old_rules is not None:
            return bool(self.space.old_rules.is_late())
        self.box_sync.read_writes()
        if self.space.disturbed or self.space.unsensed or self._hierarchy.is_late():
            return True
        return self._carrying.is_late() or self._sensing.harming.is_late()

    def before_copy(self) -> None:
        """Make this run go on exactly as a copy would, which lacks what pymunk keeps to itself."""
        self.space.part(Items).restored()

    def restored(self, tiles_unread: bool) -> None:
        space = self.space
        space.spent = []
        if tiles_unread:
            self.box_sync.grid_version = -1
        space.changes.epoch += 1
        space.changes.deliver()
        for stage in space.stages:
            stage.restored()

    def set_top_down(self, top_down: bool) -> None:
        """Choose the view. Only a restore changes it, and that goes on to write every box's state."""
        space = self.space
        if top_down != space.top_down:
            space.top_down = top_down
            for entry in list(space.changes.in_order().values()):
                self.bind(entry.id, space.entities[entry.id])
            for box in space.platforms.items + space.bodies.items:
                box.notice()

    def replace_grid(self, grid: Grid) -> None:
        """Take a new grid. Its version passes the old one's with an empty log, so caches start afresh."""
        grid.version, grid.log = self.space.grid.version + 1, []
        self.space.grid = grid

    def validate(self) -> None:
        """Work out every cache from scratch, and raise `CacheError` at one that differs. For tests."""
        self.space.changes.deliver()
        self.space.changes.validate()
        for stage in self.space.stages:
            stage.validate()
