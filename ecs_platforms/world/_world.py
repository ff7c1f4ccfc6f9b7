"""A world, as users see it. Each method hands its work to one of the parts in _internals.py."""

from __future__ import annotations

import math
import os
import random
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

import esper

from .._engine.collision import queries
from .._engine.state.freezing import Freezer
from .._engine.state.world_state import State, refuse_views
from ..components import _checks
from ..components._grid import grid_of
from ..components.events import Event
from ..components.scenery import Scenery
from ..components.tilemap import TileMap, map_of
from ._arrays import Pairs
from ._internals import Internals
from ._places import Hit
from ._snapshots import Difference, Snapshot, differences, snapshot_of, state_of
from .saving.files import read_save, refusing, without_collecting, write_save

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import ArrayLike, NDArray

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E", bound=Event)
Classes = type | Iterable[type]
System = esper.Processor | Callable[..., object]


class World:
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
        self._parts = Internals(tiles, 0.0 if top_down else gravity, tick_rate, int(seed))
        self._parts.entities.holdings.world = weakref.ref(self)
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
        self._parts.entities.close()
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
        generator: random.Random = self._parts.entities.holdings.generator
        return generator

    @random.setter
    def random(self, generator: Any) -> None:
        self._parts.history.random = generator

    # Entities

    def spawn(self, *components: object) -> int:
        """Make an entity of these components and those that they bring along, and return its id."""
        return self._parts.entities.spawn(components)

    def despawn(self, entity: int) -> None:
        """Remove an entity at once. Doing it twice is harmless."""
        self._parts.entities.despawn(entity)

    def exists(self, entity: int) -> bool:
        return self._parts.entities.exists(entity)

    def has(self, entity: int, kind: type) -> bool:
        """Whether the entity exists and has a component of this class."""
        return self._parts.entities.has(entity, kind)

    def get(self, entity: int, kind: type[A]) -> A:
        """Return the live component, or raise a `KeyError` that says what is missing."""
        context = self._parts.context
        context.used = True
        try:
            component: A = context.entities[entity][kind]
            if type(entity) is int and entity not in context.dead:
                return component
        except (KeyError, TypeError):
            pass  # the slow way finds it, or names the cause
        component = self._parts.entities.get(entity, kind)
        return component

    def add(self, entity: int, component: object) -> None:
        """Give an entity a component, in place of any of the same class."""
        self._parts.entities.add(entity, component)

    def remove(self, entity: int, kind: type[A]) -> A:
        """Take a component from an entity, and return it. One that another needs is a `ValueError`."""
        component: A = self._parts.entities.remove(entity, kind)
        return component

    @overload
    def query(self, a: type[A], /, *, without: Classes = ()) -> list[tuple[int, tuple[A]]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, without: Classes = ()) -> list[tuple[int, tuple[A, B]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Classes = ()
    ) -> list[tuple[int, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Classes = ()
    ) -> list[tuple[int, tuple[A, B, C, D]]]: ...
    @overload
    def query(self, *kinds: type, without: Classes = ()) -> list[tuple[int, tuple[Any, ...]]]: ...
    def query(self, *kinds: type, without: Classes = ()) -> list[Any]:
        """Return a new list of `(entity, (a, b, ...))`, in id order.

        It holds the entities that have all of `kinds`, and none of `without`.
        """
        return self._parts.entities.query(kinds, without)

    def single(self, kind: type) -> int:
        """Return the one entity that has a component. None is a `KeyError`, and several a `ValueError`."""
        return self._parts.entities.single(kind)

    # Arrays

    def arrays(self, *kinds: type, without: Classes = ()) -> tuple[NDArray[Any], ...]:
        """Return NumPy arrays of what `query` finds: the ids in order, then one of floats for each class.

        Each is a copy, with a row for each entity and a column for each number field.
        """
        return self._parts.arrays.read(kinds, without)

    def columns(self, kind: type) -> list[str]:
        """Return the names of a class's columns in `arrays`."""
        return self._parts.arrays.columns(kind)

    def assign(self, ids: ArrayLike, kind: type, values: ArrayLike) -> None:
        """Write an array, shaped as `arrays` gives it, into these entities. If it raises, none is written."""
        self._parts.arrays.write(ids, kind, values)

    def spawn_many(self, *components: object, count: int | None = None) -> NDArray[int64]:
        """Spawn an entity for each row of some arrays, or `count` of them, and return an array of their ids.

        Each argument is a pair such as `(Position, array)`, or a component of which each gets a copy.
        """
        ids: NDArray[int64] = self._parts.arrays.spawn(components, count)
        return ids

    def pairs(
        self, radius: float, *kinds: type, without: Classes = (), wrap: Sequence[float] | None = None
    ) -> Pairs:
        """Pair the entities that have all of `kinds`, and whose `Position`s are less than `radius` apart.

        `wrap` is the (width, height) of a torus.
        """
        return self._parts.arrays.pairs(radius, kinds, without, wrap)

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
        self, processor: System, *, before: System | None = None, after: System | None = None
    ) -> None:
        """Run a processor or a function on each tick: before or after another system, or else last.

        A function takes `(world, dt)`, or just one of those. A system is named by its class, or by what
        was added.
        """
        self._parts.schedule.edit(self._parts.schedule.add, processor, self, before, after)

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

    # Places

    def teleport(self, entity: int, x: float, y: float, *, riders: bool = False) -> None:
        """Put an entity somewhere without sweeping, carrying or pushing. `riders` takes its stack too."""
        self._parts.places.teleport(entity, x, y, riders)

    def resize(self, entity: int, width: float, height: float) -> bool:
        """Resize a body about its feet. Where it has no room for that, change nothing and return False."""
        return self._parts.places.resize(entity, width, height)

    def drop_through(self, entity: int) -> None:
        """Let one body fall through the one-way floor that it stands on, at the coming tick."""
        self._parts.places.drop_through(entity)

    def move(self, entity: int, dx: float, dy: float) -> list[Hit]:
        """Move a body now, sliding along what it meets, and return a `Hit` for each axis that was stopped.

        It shoves and carries as in a tick, and its `Velocity` is left alone.
        """
        return self._parts.places.move(entity, dx, dy, self._parts.ticker.mid_tick)

    # Queries. A `mask` picks entities by their layers, and `having` by their components.

    def sweep(self, entity: int, dx: float, dy: float) -> Hit | None:
        """Return the first thing that a box would meet on a straight move, or None. Nothing changes.

        The hit's `x` and `y` are where its top-left would stop.
        """
        return self._parts.places.sweep(entity, dx, dy)

    def touching(self, entity: int, side: str | None = None) -> list[Hit]:
        """Return what a box touches: all, or on its "left", "right", "top" or "bottom"."""
        return self._parts.places.touching(entity, side)

    def slope_under(self, entity: int) -> float | None:
        """Return the px that the ground under a box rises for each px to the right, or None in the air."""
        return self._parts.places.slope_under(entity)

    def overlapping(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        mask: int | None = None,
        having: Classes = (),
    ) -> list[int]:
        """Return, in id order, the entities whose `AABB` overlaps a rectangle. Touching does not count."""
        parts = self._parts
        return queries.overlapping(
            parts.simulation.space, x, y, width, height, parts.places.wanted(mask, having)
        )

    def at_point(self, x: float, y: float, *, mask: int | None = None, having: Classes = ()) -> list[int]:
        """Return, in id order, the entities whose `AABB` holds a point."""
        return queries.at_point(self._parts.simulation.space, x, y, self._parts.places.wanted(mask, having))

    def in_circle(
        self, x: float, y: float, radius: float, *, mask: int | None = None, having: Classes = ()
    ) -> list[int]:
        """Return, in id order, those whose `AABB`, or else `Position`, is within `radius` of a point."""
        return queries.in_circle(
            self._parts.simulation.space, x, y, radius, self._parts.places.wanted(mask, having)
        )

    def nearest(
        self,
        x: float,
        y: float,
        *,
        within: float = math.inf,
        mask: int | None = None,
        having: Classes = (),
        ignore: Iterable[int] = (),
    ) -> int | None:
        """Return the entity whose `AABB`, or else `Position`, is nearest to a point, or None."""
        return queries.nearest(
            self._parts.simulation.space, x, y, within, self._parts.places.wanted(mask, having, ignore)
        )

    def raycast(
        self,
        start: Sequence[float],
        end: Sequence[float],
        *,
        mask: int = -1,
        ignore: Iterable[int] = (),
        having: Classes = (),
        tiles: bool = True,
    ) -> Hit | None:
        """Return the first tile, platform or body on the line between two points, or None.

        It passes a box that it starts inside, and meets one-way floors only from above. With `having`, it
        meets the boxes that have that component, solid or not, and no others.
        """
        places = self._parts.places
        return places.raycast(start, end, places.wanted(mask, having, ignore), tiles)

    def raycast_all(
        self,
        start: Sequence[float],
        end: Sequence[float],
        *,
        mask: int = -1,
        ignore: Iterable[int] = (),
        having: Classes = (),
        tiles: bool = True,
    ) -> list[Hit]:
        """Do as `raycast` does, but return a `Hit` for every box and cell on the line, nearest first."""
        places = self._parts.places
        return places.raycast_all(start, end, places.wanted(mask, having, ignore), tiles)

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


W = TypeVar("W", bound=World)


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
