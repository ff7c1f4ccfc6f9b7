"""The part of a world that hashes, copies and restores its state."""

import random
from collections.abc import Collection
from typing import Any, NamedTuple

from .._engine.collision.space import Space
from .._engine.simulation import Simulation
from .._engine.state.digests import digest
from .._engine.state.freezing import Freezer, IdentityMap
from .._engine.state.restoring import Restorer, strangers
from .._engine.state.world_state import Globals, State, capture_state
from ..components._grid import Cells, grid_of, no_grid
from ..components.tilemap import TileMap, map_of
from ._context import LOCK, Context
from ._entities import Entities
from ._events import Dispatcher
from ._holdings import Holdings
from ._schedule import Schedule


class Kin(NamedTuple):
    """Worlds that are restored together, and so go on sharing what they shared."""

    holdings: Collection[Holdings] = ()
    twins: IdentityMap | None = None  # what they have made so far in place of the snapshots' objects


class History:
    def __init__(
        self,
        context: Context,
        simulation: Simulation,
        entities: Entities,
        events: Dispatcher,
        schedule: Schedule,
        tiles: TileMap | None,
        seed: int,
    ) -> None:
        self.holdings = entities.holdings
        self.random = random.Random(seed)
        self.tiles = tiles
        self.freezer = Freezer()
        self.restores = 0
        self._context, self._simulation, self._entities = context, simulation, entities
        self._events, self._schedule = events, schedule

    @property
    def space(self) -> Space:
        return self._simulation.space

    @property
    def random(self) -> Any:
        return self.holdings.generator

    @random.setter
    def random(self, generator: Any) -> None:
        self.holdings.generator = generator
        if self.holdings.listed:
            self.holdings.add([generator])

    def state(self) -> State:
        """Copy all state. This is no input even to rigid items, and so may not match their future."""
        return capture_state(self._simulation, self.live_globals(), self.freezer)

    def live_globals(self) -> Globals:
        self._entities.sync()
        self._context.used = True
        space = self.space
        settings = Globals(
            space.now, space.gravity, space.tick_rate, space.top_down, self._context.ids.coming
        )
        settings.cells = None if self.tiles is None else space.grid.copy_cells()
        settings.random, settings.events = self.holdings.generator, space.events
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

    def restore(self, state: State, own_map: bool = False, kin: Kin | None = None) -> None:
        """With `own_map`, the world's map is known to stand for the snapshot's, and is written in place."""
        self._entities.check_ready()
        self._schedule.check_between_ticks("restore")
        with LOCK:
            try:
                self.holdings.kin = kin.holdings if kin else ()
                self._restore(state, own_map, kin.twins if kin else None)
            except BaseException:
                self._schedule.recover()
                raise
            finally:
                self.holdings.kin = ()

    def _restore(self, state: State, own_map: bool, common: IdentityMap | None) -> None:
        simulation, settings, holdings = self._simulation, state.globals, self.holdings
        space, restorer = simulation.space, Restorer(state, simulation, self.freezer, holdings.neighbors)
        self.restores += 1
        holdings.list_the_others()
        if not restorer.own:
            if not holdings.listed:
                holdings.list_anew()
            restorer.keep_generator(holdings.generator)
        if common is not None:
            restorer.use_twins(common)
        space.now, space.gravity, space.tick_rate = settings.now, settings.gravity, settings.tick_rate
        self._restore_tiles(settings.cells, own_map)
        changed = restorer.write_components(self._context.touched)
        if self._restore_entities(state, changed) or settings.top_down != space.top_down:
            simulation.set_top_down(settings.top_down)
            restorer.write_again()
        restorer.write_boxes()
        if common is not None:
            restorer.tell_twins(common)
        self._context.ids.coming = settings.next_id
        [holdings.generator] = restorer.live([settings.random])
        if settings.undelivered or self._events.queue:
            self._events.resume(
                state, restorer.live(settings.undelivered), settings.handlers, settings.served
            )

    def _restore_tiles(self, cells: Cells | None, own_map: bool) -> None:
        """Write into the map that the snapshot was taken of, and no other: someone may hold that."""
        grid = self._simulation.space.grid
        if cells is None:
            if self.tiles is not None:
                self.tiles = None
                self._simulation.replace_grid(no_grid())
        elif self.tiles is None or not grid.holds(cells):
            same = cells.identity is grid.identity or (own_map and cells.layout == grid.layout())
            if same and self.tiles is not None and not self.holdings.is_lent(grid):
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
        for entity in strangers(state, [bound, context.entities]):
            entities.uninstall(entity)
        revived = len(context.entities) < count
        for entity, components in changed:
            entities.install(entity, components)
        if revived:
            context.sort()
        context.touched.clear()
        context.dead.clear()
        return True
