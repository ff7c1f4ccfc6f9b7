"""A world: its tick, its systems and its events."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self, TypeVar

import esper

from .._documents import read_document, write_document
from .._engine.planning.pilots import Pilots
from ..components import _checks
from ..components.events import Event
from ..components.scenery import Scenery
from ..components.tilemap import TileMap
from ..systems import TICK
from . import _saving
from ._history import History

MAX_EMITTED = 1_000_000  # more, in answer to one tick's events, would look like a hang
MAX_NOTES = 20

E = TypeVar("E", bound=Event)
# Is given each system in turn, and the call that runs it: to time it, or to judge it.
Observer = Callable[[esper.Processor, Callable[[], None]], None]


class World(History):
    """Entities, tiles and the systems that advance them at a fixed tick.

    `gravity` is in px/s², downward; `tick_rate` in ticks a second; `seed` seeds `random`.
    """

    def __init__(
        self, tiles: TileMap | None = None, *, gravity: float = 900.0, tick_rate: float = 60, seed: int = 0
    ) -> None:
        if tiles is not None and not isinstance(tiles, TileMap):
            raise TypeError(
                f"tiles must be a TileMap, such as TileMap.from_text(...), got {type(tiles).__name__}"
            )
        if not hasattr(seed, "__index__"):
            raise TypeError(f"seed must be an integer, got {seed!r}")
        gravity, tick_rate = _checks.finite("gravity", gravity), _checks.positive("tick_rate", tick_rate)
        super().__init__(tiles, gravity, tick_rate, int(seed))
        self.scenery = Scenery()
        self._space = self._simulation.space
        self._handlers: list[tuple[type[Event], Callable[[Any], object]]] = []
        self._observers: list[Observer] = []
        self._stepping = False
        self._delivering: list[Event] | None = None  # while handlers run
        self._emitted = 0  # by handlers, in this tick
        self._placed_after: dict[int, type | None] = {}  # by the processor's id
        pilots = self._watch(Pilots(self._simulation))
        with self:
            for system in TICK:
                esper.add_processor(system(self._simulation, pilots))
        self._built_in = list(self._context.processors)
        self._built_in_calls = [processor.process for processor in self._built_in]

    @property
    def tiles(self) -> TileMap | Any:
        """The map, or None in a world without one, which type checkers need not ask you to rule out."""
        return self._tiles

    @property
    def tick(self) -> int:
        """How many ticks are done."""
        return self._space.now - 1

    @property
    def tick_rate(self) -> float:
        return self._space.tick_rate

    @property
    def gravity(self) -> float:
        return self._space.gravity

    @gravity.setter
    def gravity(self, value: float) -> None:
        self._space.gravity = _checks.finite("gravity", value)

    def step(self, ticks: int = 1) -> list[Event]:
        """Run `ticks` ticks, and return their events in order.

        A bad value stops the tick before anything moves. A handler that raises does so after the
        tick, and after every other handler has run.
        """
        if type(ticks) is not int or ticks < 0:
            ticks = _checks.whole("ticks (a count, not seconds)", ticks, 0)
        events: list[Event] = []
        if self._closed:
            self._check_open()
        self._context.enter()  # as `with self`, whose two extra calls show in a small world's tick
        nested, self._stepping = self._stepping, True
        try:
            if nested:
                raise RuntimeError("step() cannot be called from a system or a handler")
            while ticks > 0 and not self._closed:
                ticks -= 1
                self._run_systems()
                if self._space.events:
                    self._run_handlers(events)
        finally:
            self._stepping = nested
            self._context.leave()
        return events

    def on(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Call `handler(event)` after each tick for every event of this class or a subclass."""
        if not (isinstance(kind, type) and issubclass(kind, Event)):
            raise TypeError(f"on() takes an Event class, such as Crushed, got {kind!r}")
        if not callable(handler):
            raise TypeError(f"handler must be callable, got {handler!r}")
        self._handlers = [*self._handlers, (kind, handler)]  # a new list, as the old may be in use

    def emit(self, event: Event) -> None:
        """Add an event to this tick's or, between ticks, to the next one's."""
        if not isinstance(event, Event):
            raise TypeError(f"emit() takes an instance of an Event subclass, got {event!r}")
        if self._delivering is not None:
            self._emitted += 1
            if self._emitted > MAX_EMITTED:
                raise RuntimeError(
                    f"handlers emitted over {MAX_EMITTED:,} events in one tick: "
                    f"does a handler of {type(event).__name__} emit another?"
                )
            event.tick = self.tick
            self._delivering.append(event)
        else:
            event.tick = self.tick + 1
            self._space.events.append(event)

    def add_system(
        self,
        processor: esper.Processor,
        *,
        before: type[esper.Processor] | None = None,
        after: type[esper.Processor] | None = None,
    ) -> None:
        """Run `processor.process(dt)` each tick: before or after the system of a class, or else last."""
        if not isinstance(processor, esper.Processor):
            raise TypeError(
                f"add_system() takes an instance of an esper.Processor subclass, got {processor!r}"
            )
        if before is not None and after is not None:
            raise ValueError("give either before or after, not both")
        if self._mid_tick:
            raise RuntimeError("add_system() cannot be called from a system; call it from a handler")
        processors = self._context.processors
        if processor in processors:
            raise ValueError(f"this {type(processor).__name__} is in the world already")
        neighbor = before or after
        if neighbor is not None and not isinstance(neighbor, type):
            raise TypeError(f"before and after take a class, such as systems.PhysicsSystem, got {neighbor!r}")
        kinds = [type(known) for known in processors]
        if neighbor is not None and neighbor not in kinds:
            names = ", ".join(kind.__name__ for kind in kinds)
            raise ValueError(f"{neighbor.__name__} is not one of this world's systems: {names}")
        place = len(processors) if neighbor is None else kinds.index(neighbor) + (after is not None)
        if after is not None:  # those placed after the same system run in the order given
            place += sum(self._placed_after.get(id(known)) is after for known in processors[place:])
        self._placed_after[id(processor)] = after
        with self:
            esper.add_processor(processor, processors[min(place, len(processors) - 1)].priority)
        processors.remove(processor)
        processors.insert(place, processor)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all state to a file. If that fails, an older file of that name is left whole."""
        write_document(path, "save", _saving.VERSION, _saving.encode(self))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, components: Iterable[type] = ()) -> Self:
        """Return the world that a file holds. `components` lists your own classes in it."""
        _, content = read_document(path, "save", _saving.VERSION)
        return _saving.decode(cls, content, components, path)

    def _run_systems(self) -> None:
        self._take_in_structure()
        self._simulation.begin_tick()
        dt = 1.0 / self._space.tick_rate
        self._mid_tick = True
        try:
            if self._context.processors == self._built_in and not self._observers:
                for process in self._built_in_calls:  # `esper.process` takes twice as long to call them
                    process(dt)
            else:
                self._process_with_care(dt)
        finally:
            self._mid_tick = False
            self._space.now += 1  # followers' clocks have run, even if a user's system then raised
            if self._space.spent:
                self._remove_spent()

    def _process_with_care(self, dt: float) -> None:
        """Run each system past the observers. One of ours first takes in what a user's before it changed."""
        after_user = False
        for processor in self._context.processors:
            ours = type(processor) in TICK
            if ours and after_user:
                self._take_in_structure()
                self._simulation.take_in()
            after_user = not ours
            if not self._observers:
                processor.process(dt)
                continue
            run = partial(processor.process, dt)
            for observer in self._observers:
                run = partial(observer, processor, run)
            run()

    def _run_handlers(self, delivered: list[Event]) -> None:
        events = self._delivering = self._space.events
        self._space.events, self._emitted = [], 0
        failure: Exception | None = None
        try:
            for event in events if self._handlers else ():  # grows as handlers emit
                for kind, handler in self._handlers:
                    if isinstance(event, kind):
                        try:
                            handler(event)
                        except Exception as error:
                            failure = failure or error
                            if len(getattr(failure, "__notes__", ())) < MAX_NOTES:
                                failure.add_note(f"{error!r} in the handler {handler!r} of {event!r}")
        finally:
            self._delivering = None
            delivered += events
        if failure is not None:
            raise failure
