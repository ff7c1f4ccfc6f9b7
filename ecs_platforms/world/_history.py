"""The part of a world that hashes, copies and restores its state."""

from collections.abc import Collection
from typing import Any, NamedTuple

from .._engine.collision.space import Space
from .._engine.dispatch import Dispatcher
from .._engine.entities import Entities
from .._engine.state.digests import digest
from .._engine.state.freezing import Freezer, Memo
from .._engine.state.restoring import Restorer, extra_entities
from .._engine.state.world_state import Globals, State, capture_state
from ..components._grid import Cells, grid_of, no_grid
from ..components.tilemap import TileMap, map_of
from ._context import LOCK, Context
from ._ownership import Ownership
from ._schedule import Schedule


class RestoreGroup(NamedTuple):
    """Worlds that are restored together, and so go on sharing what they shared."""

    members: Collection[Ownership] = ()
    memo: Memo | None = None  # what they have made so far in place of the snapshots' objects


class History:
    def __init__(
        self,
        context: Context,
        entities: Entities,
        events: Dispatcher,
        schedule: Schedule,
        ownership: Ownership,
    ) -> None:
        self.ownership = ownership
        self.tiles: TileMap | None = None
        self.freezer = Freezer()
        self.restores = 0
        self._context, self._simulation, self._entities = context, entities.simulation, entities
        self._events, self._schedule = events, schedule

    @property
    def space(self) -> Space:
        return self._simulation.space

    def state(self) -> State:
        """Copy all state. It leaves rigid items undisturbed, so those of a copy may drift from these."""
        return capture_state(self._simulation, self.live_globals(), self.freezer)

    def live_globals(self) -> Globals:
        self._entities.sync()
        self._context.used = True
        space, next_id = self.space, self._context.ids.coming
        settings = Globals(space.now, space.gravity, space.tick_rate, space.top_down, next_id)
        settings.pause, settings.paused_ticks = space.pause, space.paused_ticks
        settings.cells = None if self.tiles is None else space.grid.copy_cells()
        settings.random, settings.events = self.ownership.generator, space.events
        if self._events.queue:
            settings.undelivered, settings.handlers, settings.served = self._events.rest()
        return settings

    def state_to_keep(self, action: str) -> State:
        """Copy all state, and make this run go on exactly as a restored one would."""
        self._schedule.check_between_ticks(action)
        state = self.state()
        self._simulation.before_copy()
        return state

    def digest(self, state: State) -> str:
        """Hash the state that the world is in."""
        return digest(state, self._simulation.space.grid)

    def restore(self, state: State, own_map: bool = False, group: RestoreGroup | None = None) -> None:
        """With `own_map`, the world's map is known to stand for the snapshot's, and is written in place."""
        self._entities.check_ready()
        self._schedule.check_between_ticks("restore")
        with LOCK:
            try:
                self.ownership.group = group.members if group else ()
                self._restore(state, own_map, group.memo if group else None)
            except BaseException:
                self._schedule.recover()
                raise
            finally:
                self.ownership.group = ()

    def _restore(self, state: State, own_map: bool, shared: Memo | None) -> None:
        simulation, settings, ownership = self._simulation, state.globals, self.ownership
        space, restorer = simulation.space, Restorer(state, simulation, self.freezer, ownership)
        self.restores += 1
        ownership.count_others()
        if not restorer.own:
            if not ownership.counting:
                ownership.recount()
            restorer.keep_generator(ownership.generator)
        if shared is not None:
            restorer.use_memo(shared)
        space.now, space.gravity, space.tick_rate = settings.now, settings.gravity, settings.tick_rate
        space.pause, space.paused_ticks = settings.pause, settings.paused_ticks
        self._restore_tiles(settings.cells, own_map)
        changed = restorer.write_components(self._context.touched)
        if self._restore_entities(state, changed) or settings.top_down != space.top_down:
            simulation.set_top_down(settings.top_down)
            restorer.write_again()
        restorer.write_boxes()
        if shared is not None:
            restorer.share_memo(shared)
        self._context.ids.coming = settings.next_id
        ownership.generator = restorer.thawer.live(settings.random)
        if settings.undelivered or self._events.queue:
            undelivered = restorer.live(settings.undelivered)
            self._events.resume(state, undelivered, settings.handlers, settings.served)

    def _restore_tiles(self, cells: Cells | None, own_map: bool) -> None:
        """Write into the map that the snapshot was taken of, and no other: someone may hold that."""
        grid = self._simulation.space.grid
        if cells is None:
            if self.tiles is not None:
                self.tiles = None
                self._simulation.replace_grid(no_grid())
        elif self.tiles is None or not grid.holds(cells):
            same = cells.identity is grid.identity or (own_map and cells.layout == grid.layout())
            if same and self.tiles is not None and not self.ownership.is_held_elsewhere(grid):
                grid.paste_cells(cells)
            else:
                self.tiles = map_of(grid_of(cells))
                self._simulation.replace_grid(self.tiles._grid)

    def _restore_entities(self, state: State, changed: list[tuple[int, dict[type, Any]]]) -> bool:
        """Make the entities those of a snapshot, and return whether that changed anything."""
        context, entities = self._context, self._entities
        bound, count = self._simulation.space.changes.entries, len(state.entities)
        if not (changed or context.touched) and len(context.entities) == len(bound) == count:
            return False
        for entity in extra_entities(state, [bound, context.entities]):
            entities.uninstall(entity)
        revived = len(context.entities) < count
        for entity, components in changed:
            entities.install(entity, components)
        if revived:
            context.sort()
        context.touched.clear()
        context.dead.clear()
        return True
