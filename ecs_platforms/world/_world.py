"""A world, as users see it. Its methods for entities, arrays and places have files of their own."""

from __future__ import annotations

import math
import os
import random
from collections.abc import Callable, Iterable
from typing import Any, Self, TypeVar

import esper

from .._engine.scripts.admission import check_chains
from .._engine.state.freezing import Freezer
from .._engine.state.world_state import State, refuse_views
from ..components import _checks
from ..components._grid import grid_of
from ..components._numbers import TOLERANCE
from ..components._types import Classes
from ..components.actions import Chain, Script, chain_of
from ..components.events import Event
from ..components.scenery import Scenery
from ..components.tilemap import TileMap, map_of
from ._arrays import ArrayMethods
from ._everyday import EntityMethods
from ._internals import Internals
from ._places import PlaceMethods
from ._snapshots import Difference, Snapshot, differences, snapshot_of, state_of
from .saving.files import read_save, refusing, without_collecting, write_save

E = TypeVar("E", bound=Event)
W = TypeVar("W", bound="World")
System = esper.Processor | Callable[..., object]


class World(EntityMethods, ArrayMethods, PlaceMethods):
    """Entities, tiles and the systems that advance them at a fixed tick.

    `gravity` is in px/s², downward; `tick_rate` in ticks a second; `seed` seeds `random`.
    A `top_down` world is seen from above: its gravity is 0, and no direction is special.
    """

    def __init__(
        self,
        tiles: TileMap | None = None,
        *,
        gravity: float = 900.0,
        tick_rate: float = 60,
        seed: int = 0,
        top_down: bool = False,
    ) -> None:
        if tiles is not None and not isinstance(tiles, TileMap):
            raise TypeError(
                f"tiles must be a TileMap, such as TileMap.from_text(...), got {type(tiles).__name__}"
            )
        if not hasattr(seed, "__index__"):
            raise TypeError(f"seed must be an integer, got {seed!r}")
        gravity, tick_rate = _checks.finite("gravity", gravity), _checks.positive("tick_rate", tick_rate)
        self.scenery = Scenery()
        self._parts = Internals(self, tiles, 0.0 if top_down else gravity, tick_rate)
        self._entity_keeper = self._parts.entities
        self._parts.ownership.generator = random.Random(int(seed))
        self._parts.simulation.set_top_down(bool(top_down))

    def __enter__(self) -> Self:
        """Make this esper's current world, so that plain esper calls work on it."""
        self._parts.entities.check_open()
        self._parts.context.enter()
        return self

    def __exit__(self, *exception: object) -> None:
        self._parts.context.leave()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(
            "a World cannot be copied or pickled: restore its snapshot() into another, or save() it"
        )

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. It asks the world itself, so this is the one import that points up."""
        from ..display._pictures import png_of

        return png_of(self)

    def close(self) -> None:
        """Let go of every entity and system now. A world that is collected does so by itself."""
        self._entity_keeper.close()
        self._parts.ownership.close()
        self._parts.context.processors.clear()
        self._parts.context.processors_by_class.clear()
        self._parts.ticker.forget_systems()

    @property
    def tiles(self) -> TileMap | Any:
        """The map, or None in a world without one, which type checkers need not ask you to rule out."""
        return self._parts.history.tiles

    @property
    def tick(self) -> int:
        """How many ticks are done."""
        return self._parts.simulation.space.now - 1

    @property
    def tick_rate(self) -> float:
        return self._parts.simulation.space.tick_rate

    @property
    def top_down(self) -> bool:
        """Whether the world is seen from above."""
        return self._parts.simulation.space.top_down

    @property
    def gravity(self) -> float:
        return self._parts.simulation.space.gravity

    @gravity.setter
    def gravity(self, value: float) -> None:
        gravity = _checks.finite("gravity", value)
        if self.top_down and gravity != 0.0:
            raise ValueError(f"a top-down world has no gravity, got {value!r}; a Zone can push bodies")
        self._parts.simulation.box_sync.set_gravity(gravity)

    @property
    def random(self) -> random.Random:
        """The generator that a snapshot holds. Draw all randomness from it, to keep runs repeatable."""
        generator: random.Random = self._parts.ownership.generator
        return generator

    @random.setter
    def random(self, generator: Any) -> None:
        self._parts.ownership.generator = generator
        if self._parts.ownership.counting:
            self._parts.ownership.add([generator])

    @property
    def paused(self) -> bool:
        """Whether the coming tick is paused. It counts, and reports presses, but most things wait."""
        return self._parts.simulation.space.pause != 0

    @paused.setter
    def paused(self, value: bool) -> None:
        self._parts.simulation.space.pause = -1 if value else 0

    def pause(self, seconds: float) -> None:
        """Pause for a moment, as after a hit. A pause that would last longer is left as it is."""
        if _checks.is_flag(seconds):
            raise TypeError(f"pause() takes seconds; write world.paused = {bool(seconds)}")
        space, ticks = self._parts.simulation.space, _checks.amount("seconds", seconds) * self.tick_rate
        if space.pause >= 0:
            space.pause = max(space.pause, math.ceil(ticks - TOLERANCE))

    # Scripts

    def start(self, entity: int, chain: Chain, *, name: str = "") -> None:
        """Start one more chain of actions on an entity. It replaces one of the same `name`."""
        _checks.instance("name", name, str)
        actions, entities = chain_of("chain", chain), self._parts.entities
        check_chains(int(entity), entities.components(entity), [actions], self._parts.context.entities)
        if not self.has(entity, Script):
            self.add(entity, Script())
        self._parts.simulation.scripting.start(int(entity), actions, name)

    def cancel(self, entity: int, name: str | None = None) -> None:
        """End the entity's chain of this name, or all of them, where they are. Doing it twice is harmless."""
        if self.has(entity, Script):
            self._parts.simulation.scripting.cancel(int(entity), _chain_name(name))

    def is_running(self, entity: int, name: str | None = None) -> bool:
        """Whether the entity has a chain of this name, or any, that has yet to end."""
        scripting = self._parts.simulation.scripting
        return self.has(entity, Script) and scripting.is_running(int(entity), _chain_name(name))

    # The tick

    def step(self, ticks: int = 1) -> list[Event]:
        """Run `ticks` ticks, and return their events in order.

        A bad value stops the tick before anything moves. A handler that raises does so after the
        tick, and after every other handler has run.
        """
        if type(ticks) is not int or ticks < 0:
            ticks = _checks.whole("ticks (a count, not seconds)", ticks, 0)
        return self._parts.schedule.step(ticks)

    def add_system(
        self,
        processor: System,
        *,
        before: System | None = None,
        after: System | None = None,
        pausable: bool = True,
    ) -> None:
        """Run a processor or a function on each tick: before or after another system, or else last.

        A function takes `(world, dt)`, or just one of those. A system is named by its class, or by what
        was added. Unless `pausable` is false, it waits while the world is paused.
        """
        self._parts.schedule.edit(self._parts.schedule.add, processor, self, before, after, pausable)

    def remove_system(self, system: System) -> None:
        """Stop running a system, or all those of a class."""
        self._parts.schedule.edit(self._parts.schedule.remove, system)

    def on(self, kind: type[E], handler: Callable[[E], object], *, having: Classes = ()) -> None:
        """Call `handler(event)` after each tick for every event of this class or a subclass.

        With `having`, only for events whose `entity` then has that component, or all of those.
        """
        self._parts.schedule.edit(self._parts.events.on, kind, handler, having)

    def off(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Undo `on`, at once. Doing it twice is harmless."""
        self._parts.schedule.edit(self._parts.events.off, kind, handler)

    def emit(self, event: Event) -> None:
        """Add an event to this tick's or, between ticks, to the next one's."""
        self._parts.events.emit(event)

    # State

    def digest(self) -> str:
        """Return a hash of all state. Equal digests mean equal futures."""
        history = self._parts.history
        return history.digest(history.state())

    def diff(self, other: World | Snapshot) -> list[Difference]:
        """Return how this world differs from another, or from a snapshot. It is empty if digests agree."""
        if not isinstance(other, World | Snapshot):
            raise TypeError(f"diff() takes a World or a Snapshot, got {type(other).__name__}")
        theirs = other._parts.history.state() if isinstance(other, World) else state_of(other)
        return differences(self._parts.history.state(), theirs)

    def snapshot(self) -> Snapshot:
        """Copy all state. Handlers and added systems are code, not state."""
        return snapshot_of(self._parts.history.state_to_keep("snapshot"))

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. In the world that it was taken of, components stay the same objects."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore() takes what snapshot() returned, got {type(snapshot).__name__}")
        state = state_of(snapshot)
        if state.freezer is not self._parts.history.freezer.identity:
            refuse_views(state)
        self._parts.history.restore(state)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all state to a file. If that fails, an older file of that name is left whole."""
        with without_collecting():
            write_save(path, self._parts.history.state_to_keep("save"))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, components: Iterable[type] = ()) -> Self:
        """Return the world that a file holds. `components` lists your own classes in it."""
        with without_collecting():
            freezer = Freezer()
            return world_of(cls, read_save(path, components, freezer), freezer, path)


def _chain_name(name: object) -> object:
    if not (name is None or isinstance(name, str)):
        raise TypeError(f"a chain is known by the name that start() was given, got {name!r:.80}")
    return name


def internals(world: World) -> Internals:
    return world._parts


def world_of(make: type[W], state: State, freezer: Freezer, source: str | os.PathLike[str]) -> W:
    """Return a new world that takes over the objects which `freezer` has read from a file."""
    settings = state.globals
    tiles = None if settings.cells is None else map_of(grid_of(settings.cells))
    world = make(tiles, gravity=settings.gravity, tick_rate=settings.tick_rate)
    history = internals(world).history
    history.freezer = freezer
    with refusing(source):
        history.restore(state)
    return world
