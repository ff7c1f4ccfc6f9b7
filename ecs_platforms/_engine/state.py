"""Copying the whole of an engine's state out, and back in."""

from typing import Any, final

from mypy_extensions import i64

from ..components._grid import Cells
from .box import CRUSHED, FELL, STUCK, Box
from .copying import Unstorable, copy_value, duplicate, explain, overwrite
from .memos import BODY_KINDS, PLATFORM_KINDS, Memo
from .simulation import Simulation


@final
class Cast:
    """Which entities there are and what each is made of. Snapshots share it until that changes."""

    def __init__(self, simulation: Simulation) -> None:
        self.kinds: dict[int, tuple[type, ...]] = {}
        self.loose: list[tuple[int, type]] = []  # the components that no memo holds
        for entity in sorted(simulation.bound):
            kinds = self.kinds[entity] = tuple(simulation.entities[entity])
            box = simulation.space.box_of(entity)
            held = () if box is None else BODY_KINDS if box.is_body else PLATFORM_KINDS
            for kind in kinds:
                if kind not in held:
                    self.loose.append((entity, kind))


@final
class State:
    def __init__(self, simulation: Simulation) -> None:
        space = simulation.space
        cast = simulation.cast
        if not isinstance(cast, Cast):
            simulation.cast = cast = Cast(simulation)
        self.cast: Cast = cast
        self.now = space.now
        self.gravity = space.gravity
        self.tick_rate = space.tick_rate
        self.cells: Cells = space.grid.copy_cells()
        self.disturbed = space.disturbed
        self.tiles_unread = simulation.intake.grid_version != space.grid.version
        self.platforms = [Memo(box) for box in space.platforms.items]
        self.bodies = [Memo(box) for box in space.bodies.items]
        self.loose: list[Any] = []
        self.events: list[Any] = []
        entity = 0
        try:
            for entity, kind in cast.loose:
                self.loose.append(duplicate(simulation.entities[entity][kind]))
            for event in space.events:
                entity = event.entity
                self.events.append(duplicate(event))
        except (Unstorable, RecursionError) as error:
            raise explain(entity, error) from None

    def write_setting(self, simulation: Simulation) -> None:
        space = simulation.space
        space.now, space.gravity, space.tick_rate = self.now, self.gravity, self.tick_rate
        space.grid.paste_cells(self.cells)

    def write_entities(self, simulation: Simulation) -> list[tuple[int, Any]]:
        """Write into an engine that has the same cast. Return the immutable components to put in place."""
        space = simulation.space
        immutable: list[tuple[int, Any]] = []
        for index in range(len(self.loose)):
            entity, kind = self.cast.loose[index]
            live, source = simulation.entities[entity][kind], self.loose[index]
            if not overwrite(live, source) and live is not source:
                immutable.append((entity, copy_value(source)))
        _write(self.platforms, space.platforms.items, simulation)
        _write(self.bodies, space.bodies.items, simulation)
        space.events = [duplicate(event) for event in self.events]
        space.spent = []
        space.disturbed = self.disturbed
        if self.tiles_unread:
            simulation.intake.grid_version = -1
        reindex(simulation)
        return immutable


def _write(memos: list[Memo], boxes: list[Box], simulation: Simulation) -> None:
    for index in range(i64(len(memos))):
        memo, box = memos[index], boxes[index]
        memo.write_components(box)
        memo.write_box(box, simulation.space)


def reindex(simulation: Simulation) -> None:
    """Rebuild the lists that follow from the boxes' state, and have every stage drop what it had cached."""
    space, placing = simulation.space, simulation.placing
    space.pressed, space.fallen, placing.stuck, placing.unsettled = [], [], [], []
    simulation.crushing.crushed = []
    for body in space.bodies.items:
        if len(body.presses) > 0:
            space.pressed.append(body)
        if body.unsettled:
            placing.unsettled.append(body)
        if body.touch & FELL:
            space.fallen.append(body)
        if body.touch & STUCK:
            placing.stuck.append(body)
        if body.touch & CRUSHED:
            simulation.crushing.crushed.append(body)
    for watcher in space.watchers:
        watcher.restored()
