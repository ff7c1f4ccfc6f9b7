"""Making a world whole again after Ctrl-C or an error has cut a tick short.

Any of the engine's caches may then be half written. So the world gets a new engine, which is told only what a
save would hold, and thus goes on as a copy of it does.
"""

from collections.abc import Callable
from typing import Any

from .._engine.collision.box import CRUSHED, STUCK
from .._engine.collision.box_states import BoxCopy, copy_of
from .._engine.collision.contacts import set_touch, show_mount
from .._engine.collision.placing import is_clear
from .._engine.collision.space import Space
from .._engine.drawing.playback import Animating
from .._engine.simulation import Simulation
from .._engine.state.freezing import Freezer
from .._engine.state.restoring import HeldObjects, Restorer
from .._engine.state.world_state import DetachedEntity, Globals, State, capture_detached
from ..components._notices import Linked
from ..components.bodies import Body, Kinematic
from ..components.paths import PathFollow
from ..components.walking import Walk
from ._context import Context


class Recovery:
    """It may be interrupted too, and then begins again from what it had rescued."""

    def __init__(self, context: Context, simulation: Simulation, renewed: Callable[[], None]) -> None:
        self._context, self._simulation, self._renewed = context, simulation, renewed
        self._rescued: tuple[State, Freezer, list[tuple[int, Any]]] | None = None

    def run(self) -> None:
        simulation = self._simulation
        if self._rescued is None:
            freezer = Freezer(True)
            self._rescued = self._rescue(freezer), freezer, simulation.space.spent
        state, freezer, spent = self._rescued
        self._context.sort()
        self._context.dead.intersection_update(self._context.entities)
        simulation.renew()
        self._renewed()
        space = simulation.space
        space.now, simulation.under_way = state.globals.now, 0
        simulation.set_top_down(state.globals.top_down)
        restorer = Restorer(state, simulation, freezer, HeldObjects())
        for entity, _ in restorer.write_components(set()):
            simulation.bind(entity, space.entities[entity])
        restorer.write_again()
        restorer.write_boxes()
        _forget_copies(space)
        for box in space.bodies.items:
            set_touch(box, box.touch)
            show_mount(box)
            if not (box.presses or box.touch & (CRUSHED | STUCK) or is_clear(space, box)):
                simulation.placing.unsettle(box)
        space.spent, self._rescued = spent, None

    def _rescue(self, freezer: Freezer) -> State:
        simulation, space = self._simulation, self._simulation.space
        now = simulation.under_way + 1 if simulation.under_way else space.now
        settings = Globals(now, space.gravity, space.tick_rate, space.top_down, 0)
        settings.events = space.events
        _forget_copies(space)
        table = {id_: parts for id_, parts in sorted(space.entities.items()) if self._is_sound(id_, parts)}
        for parts in table.values():
            _mend_progress(parts)
        animating: Animating = space.part(Animating)
        entities = [
            DetachedEntity(entity, parts, _box_of(space, entity, table), animating.own_clock_of(entity))
            for entity, parts in table.items()
        ]
        return capture_detached(settings, entities, freezer)

    def _is_sound(self, entity: int, components: dict[type, Any]) -> bool:
        """What plain esper calls have made, or have left faulty, is for the next `sync` to take in."""
        space = self._simulation.space
        if entity not in self._context.touched:
            return True
        try:
            space.catalog.recipe_for(components).complete(entity, components, space.tick_rate)
        except (TypeError, ValueError):
            return False
        return entity in space.changes.entries


def _mend_progress(components: dict[type, Any]) -> None:
    """Ctrl-C may have landed between two fields that change together, and a load would refuse that."""
    if PathFollow in components:
        follow: PathFollow = components[PathFollow]
        try:
            follow._check_progress()
        except ValueError:
            follow._ticks, follow._left_over = 0.0, follow._span
    if Walk in components:
        route = components[Walk]._route
        try:
            route._check_progress()
        except ValueError:
            route.next, route.open = min(route.next, len(route.cells)), 0


def _box_of(space: Space, entity: int, table: dict[int, dict[type, Any]]) -> BoxCopy | None:
    box = space.box_of(entity)
    if box is None or box.height == 0 or (Body if box.is_body else Kinematic) not in table[entity]:
        return None  # it is being made, or made into something else
    copy = copy_of(box)
    copy.stale = copy.behind = True
    copy.presses = tuple(press for press in copy.presses if Kinematic in table.get(press[0], ()))
    return copy


def _forget_copies(space: Space) -> None:
    for entry in space.changes.entries.values():
        entry.copy = None
    for components in space.entities.values():
        for part in components.values():
            if isinstance(part, Linked):
                part._frozen = None
