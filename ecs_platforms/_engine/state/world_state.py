"""The whole of an engine's state: copying it out, and writing it back."""

from typing import Any, Final, cast, final

from mypy_extensions import i64

from ...components._grid import Cells
from ...components._notices import Linked, is_shared
from ..collision.box import Box
from ..collision.box_states import write_box
from ..core.changes import Entry
from ..simulation import Simulation
from .entity_state import EntityState, capture_entity, write_entity
from .forms import form_of
from .freezing import Freezer, Homes, class_of
from .thawing import thaw

Home = tuple[int, int]  # an entity, and a component's place among that entity's


@final
class EntityLayout(Homes):
    """Which entities there are, and which components they share. Snapshots share it until that changes."""

    def __init__(self, entries: dict[Any, Entry]) -> None:
        self.shared: Final[dict[Home, Home]] = {}  # to the first entity that has the same component
        self._homes: Final[dict[int, Home]] = {}  # by identity
        self._entries: dict[Any, Entry] = entries
        for entry in entries.values():
            index = 0
            for part in entry.parts:
                if is_shared(part) if isinstance(part, Linked) else not form_of(type(part)).immutable:
                    if id(part) in self._homes:
                        self.shared[entry.id, index] = self._homes[id(part)]
                    else:
                        self._homes[id(part)] = (entry.id, index)
                index += 1  # noqa: SIM113 - `enumerate` of a tuple is slow

    def home_of(self, value: Any) -> Home | None:
        if not isinstance(value, Linked) or value._link is None or is_shared(value):
            return self._homes.get(id(value))
        entry = self._entries.get(value._link.entity)
        if entry is None or entry.link is not value._link:
            return None
        return entry.id, [id(part) for part in entry.parts].index(id(value))


@final
class State:
    def __init__(self, now: int, gravity: float, tick_rate: float, cells: Cells | None) -> None:
        self.now: Final = now
        self.gravity: Final = gravity
        self.tick_rate: Final = tick_rate
        self.cells: Final = cells  # None in a world without a map
        self.top_down = False
        self.next_id = 1
        self.random: Any = None
        self.entities: list[EntityState] = []  # in id order
        self.events: list[Any] = []  # frozen
        self.shared: dict[Home, Home] = {}
        self.disturbed = True
        self.tiles_unread = True


def capture_state(simulation: Simulation, has_tiles: bool) -> State:
    space = simulation.space
    entries = space.changes.in_order()
    space.changes.deliver()  # which wakes the boxes that were written
    layout = _layout_of(simulation)
    state = State(space.now, space.gravity, space.tick_rate, space.grid.copy_cells() if has_tiles else None)
    state.shared, state.disturbed = layout.shared, space.disturbed
    state.top_down = space.top_down
    state.tiles_unread = simulation.intake.grid_version != space.grid.version
    freezer = Freezer(layout)
    for entry in entries.values():
        state.entities.append(capture_entity(entry, freezer))
    for event in space.events:
        freezer.entity = event.entity
        state.events.append(freezer.component(event, None))
    return state


def _layout_of(simulation: Simulation) -> EntityLayout:
    layout = simulation.layout
    if not isinstance(layout, EntityLayout):
        simulation.layout = layout = EntityLayout(simulation.space.changes.in_order())
    return layout


def sharing(simulation: Simulation) -> dict[Home, Home]:
    return _layout_of(simulation).shared


def write_entities(state: State, simulation: Simulation) -> list[tuple[int, type, Any]]:
    """Write into an engine that has the same entities. Return the immutable components to put in place."""
    space = simulation.space
    immutable: list[tuple[int, type, Any]] = []
    index: i64 = 0
    for entry in space.changes.in_order().values():
        saved = state.entities[index]
        index += 1  # noqa: SIM113 - `enumerate` would box it
        write_entity(saved, entry, space.entities, immutable)
    return immutable


def write_boxes(state: State, simulation: Simulation) -> None:
    """Finish a restore, once all components are in place."""
    space = simulation.space
    space.changes.deliver()
    entries = space.changes.in_order()
    # Writing one box may wake another, whose state is then as it was.
    index: i64 = 0
    for entry in entries.values():
        saved = state.entities[index]
        index += 1  # noqa: SIM113 - `enumerate` would box it
        if saved.box is not None:
            box = cast(Box, entry.box)
            if box.copy is not saved.box:
                write_box(box, saved.box, space)
                if saved.box.behind and not box.written:
                    box.position._changed()
        if saved.is_made_from(entry):
            entry.copy, entry.link.dirty = saved, False
    space.events = [thaw(event, space.entities) for event in state.events]
    space.spent = []
    space.disturbed = state.disturbed
    if state.tiles_unread:
        simulation.intake.grid_version = -1
    space.changes.epoch += 1
    space.changes.deliver()
    for stage in space.stages:
        stage.restored()


def differing(state: State, simulation: Simulation) -> list[EntityState]:
    """Return the saved entities that the engine lacks, or that are made of other classes there."""
    entries = simulation.space.changes.entries
    found: list[EntityState] = []
    for saved in state.entities:
        entry = entries.get(saved.id)
        if entry is None or (entry.kinds is not saved.kinds and not _fits(entry, saved)):
            found.append(saved)
    return found


def _fits(entry: Entry, saved: EntityState) -> bool:
    return entry.kinds == saved.kinds and [type(one) for one in entry.parts] == [
        class_of(one) for one in saved.parts()
    ]
