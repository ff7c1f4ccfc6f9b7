"""The part of a world that hashes, copies and restores its state."""

import json
import random
from dataclasses import dataclass, field
from typing import Any, Self

from .._engine.simulation import Simulation
from .._engine.state.digests import digest
from .._engine.state.entity_state import EntityState
from .._engine.state.freezing import class_of
from .._engine.state.thawing import restore_into, thaw
from .._engine.state.wording import WHOLE_TRUTH, Wording
from .._engine.state.world_state import State, capture_state, differing, sharing, write_boxes, write_entities
from ..components._grid import Cells, grid_of, no_grid
from ..components.tilemap import TileMap, map_of
from ._context import Context
from ._entities import Entities
from ._events import Dispatcher
from ._schedule import Schedule
from .saving.content import decode, encode
from .saving.decoding import Decoder
from .saving.encoding import Encoder


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """A world's state, in memory. It can be restored many times, into any world, and can be pickled."""

    tick: int
    _state: State = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """As the text of a save, which nests no deeper for pickle however deep the data."""
        encoder = Encoder()
        text = json.dumps(encode(self._state, encoder))
        return _unpickled, (text, encoder.classes())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def snapshot_of(state: State) -> Snapshot:
    return Snapshot(state.now - 1, state)


def state_of(snapshot: Snapshot) -> State:
    return snapshot._state


def _unpickled(text: str, classes: list[type]) -> Snapshot:
    return snapshot_of(decode(json.loads(text), Decoder(classes)))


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
        self.random = random.Random(seed)
        self.tiles = tiles
        self._context, self._simulation, self._entities = context, simulation, entities
        self._events, self._schedule = events, schedule

    def state(self) -> State:
        """Copy all state. This is no input even to rigid items, and so may not match their future."""
        self._entities.sync()
        state = capture_state(self._simulation, self.tiles is not None)
        state.next_id, state.random = self._context.ids.coming, self.random.getstate()
        return state

    def peek(self) -> Snapshot:
        return snapshot_of(self.state())

    def state_to_keep(self, action: str) -> State:
        """Copy all state, and make this run go on exactly as a restored one would."""
        self._schedule.check_between_ticks(action)
        self._entities.sync()
        self._simulation.before_copy()
        return self.state()

    def digest(self, state: State, wording: Wording = WHOLE_TRUTH) -> str:
        """Hash the state that the world is in."""
        return digest(state, self._simulation.space.grid, wording)

    def restore(self, state: State, own_map: bool = False) -> None:
        """With `own_map`, the world's map is known to stand for the snapshot's, and is written in place."""
        self._entities.check_open()
        self._schedule.check_between_ticks("restore")
        simulation, space = self._simulation, self._simulation.space
        self._events.drop_undelivered()
        space.now, space.gravity, space.tick_rate = state.now, state.gravity, state.tick_rate
        self._restore_tiles(state.cells, own_map)
        self._restore_entities(state)
        simulation.set_top_down(state.top_down)
        replacements = write_entities(state, simulation)
        if replacements:
            for entity, kind, component in replacements:
                self._entities.install(entity, {**space.entities[entity], kind: component})
            write_entities(state, simulation)  # binding has placed and started things
        write_boxes(state, simulation)
        self._context.ids.coming = state.next_id
        self.random.setstate(state.random)

    def _restore_tiles(self, cells: Cells | None, own_map: bool) -> None:
        """Write into the map that the snapshot was taken of, and no other: someone may hold that."""
        grid = self._simulation.space.grid
        if cells is None:
            if self.tiles is not None:
                self.tiles = None
                self._simulation.replace_grid(no_grid())
        elif self.tiles is not None and (
            cells.identity is grid.identity or (own_map and cells.layout == grid.layout())
        ):
            grid.paste_cells(cells)
        elif self.tiles is None or not grid.holds(cells):
            self.tiles = map_of(grid_of(cells))
            self._simulation.replace_grid(self.tiles._grid)

    def _restore_entities(self, state: State) -> None:
        """Make the entities and their classes of components those of a snapshot. The values follow."""
        context, entities, simulation = self._context, self._entities, self._simulation
        for entity in list(context.dead):
            entities.uninstall(entity)
        bound = simulation.space.changes.entries
        unsure = set(context.touched)  # by plain esper calls, and perhaps faulty
        changed = differing(state, simulation)
        shared = sharing(simulation)
        resharing = state.shared != shared
        if not (unsure or changed or resharing) and len(context.entities) == len(bound) == len(
            state.entities
        ):
            return
        wanted = {saved.id: saved for saved in state.entities}
        for entity in sorted((bound.keys() | context.entities.keys()) - wanted.keys(), reverse=True):
            entities.uninstall(entity)
        unsure |= {saved.id for saved in changed} | (wanted.keys() - context.entities.keys())
        if resharing or state.shared:
            unsure |= {entity for pair in (*state.shared.items(), *shared.items()) for entity, _ in pair}
        revived = not wanted.keys() <= context.entities.keys()
        taken: set[int] = set()
        for entity in sorted(unsure & wanted.keys()):
            entities.install(entity, self._components(wanted[entity], state, taken))
        if revived:
            context.sort()
        context.touched.clear()
        context.dead.clear()

    def _components(self, saved: EntityState, state: State, taken: set[int]) -> dict[type, Any]:
        """Return what an entity is to have: where possible, the very objects that it has now."""
        table = self._context.entities
        live = table.get(saved.id, {})
        parts: dict[type, Any] = {}
        for index, (kind, frozen) in enumerate(zip(saved.kinds, saved.parts(), strict=True)):
            part = live.get(kind)
            if (saved.id, index) in state.shared:
                first, place = state.shared[saved.id, index]
                part = list((parts if first == saved.id else table[first]).values())[place]
            elif (
                type(part) is not class_of(frozen)
                or id(part) in taken
                or not restore_into(part, frozen, table)
            ):
                part = thaw(frozen, table)
            taken.add(id(part))
            parts[kind] = part
        return parts
