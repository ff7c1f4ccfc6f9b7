"""The part of a world that runs its systems, in order."""

import inspect
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import esper

from .._engine.collision.syncing import BoxSync
from .._engine.core.catalog import Catalog
from .._engine.dispatch import Dispatcher, Handler
from .._engine.entities import Entities
from .._engine.tick import Ticker
from ..components.events import Event
from ..systems import TICK
from ._context import LOCK, Context
from ._recovery import Recovery

CATALOG = Catalog([BoxSync, *(stage for system in TICK for stage in system.stages)])

Run = Callable[[], None]


class Code(NamedTuple):
    """A world's systems and handlers, which no snapshot holds, though a game may add and remove them."""

    systems: list[esper.Processor]
    handlers: list[Handler]


class FunctionSystem(esper.Processor):
    """Stands in for a plain function. Each has its own class, since esper tells systems apart by that."""

    def __init__(self, function: Callable[..., object], process: Callable[[float], object]) -> None:
        self.function = function
        vars(self)["process"] = process


class TickStart(esper.Processor):
    """The first thing that `esper.process` calls, and so the one to judge its arguments."""

    def __init__(self, dt: float) -> None:
        self.dt = dt

    def process(self, dt: object = None, *_: object, **__: object) -> None:
        if not (isinstance(dt, float | int) and math.isclose(dt, self.dt, rel_tol=1e-6)):
            raise ValueError(
                f"a World runs at a fixed tick, so esper.process takes 1 / world.tick_rate, not {dt!r}; "
                "or call world.step()"
            )


class InterruptCatcher:
    """Catches the Ctrl-C that lands in a callback from C or a finalizer, which Python only prints."""

    def __init__(self) -> None:
        self.interrupt: BaseException | None = None
        self.outer: Any = None  # the `sys.unraisablehook` that this one stands in for

    def __call__(self, unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, Exception | None):
            (self.outer or sys.__unraisablehook__)(unraisable)
        else:
            self.interrupt = unraisable.exc_value

    def raise_again(self) -> None:
        if self.interrupt is not None:
            interrupt, self.interrupt = self.interrupt, None
            raise interrupt


class Schedule:
    def __init__(self, context: Context, entities: Entities, events: Dispatcher, ticker: Ticker) -> None:
        self.stepping = False  # users' systems or handlers may be running
        self.edits: list[Run] | None = None  # to systems and handlers between steps, if anyone wants to know
        self._context, self._entities, self._events, self._ticker = context, entities, events, ticker
        self._recovery = Recovery(context, ticker.simulation, entities.join_engine)
        self._catcher = InterruptCatcher()
        self._placed_after: dict[int, object] = {}  # by the processor's id
        self._set_systems([system() for system in TICK])
        context.processors.whole_tick = self._tick_for_esper

    def users_systems(self) -> list[esper.Processor]:
        return [system for system in self._context.processors.copy() if type(system) not in TICK]

    def add(self, system: Any, world: object, before: Any, after: Any, pausable: bool) -> None:
        if isinstance(system, type) or not (isinstance(system, esper.Processor) or callable(system)):
            raise TypeError(
                f"add_system() takes a function or an instance of an esper.Processor subclass, got {system!r}"
            )
        if before is not None and after is not None:
            raise ValueError("give either before or after, not both")
        self.check_between_ticks("add_system")
        if self._find(system):
            raise ValueError(f"this {_name(system)} is in the world already")
        processors = self._context.processors
        place = len(processors)
        if before is not None or after is not None:
            anchor = self._named(after if before is None else before)[0]
            place = [id(one) for one in processors.copy()].index(id(anchor)) + (before is None)
        if after is not None:  # those placed after the same system run in the order given
            place += sum(self._placed_after.get(id(known)) == after for known in processors[place:])
        processor = system if isinstance(system, esper.Processor) else _wrapped(system, world)
        if not pausable:
            vars(processor)["pausable"] = False
        self._placed_after[id(processor)] = after
        processor.priority = processors[min(place, len(processors) - 1)].priority if processors else 0
        processors.insert(place, processor)
        self._context.processors_by_class[type(processor)] = processor

    def remove(self, system: Any) -> None:
        removed = {id(processor) for processor in self._named(system)}
        self._placed_after = {key: one for key, one in self._placed_after.items() if key not in removed}
        self._set_systems([one for one in self._context.processors.copy() if id(one) not in removed])

    def edit(self, change: Callable[..., None], *arguments: object) -> None:
        change(*arguments)
        if self.edits is not None and not self.stepping:
            self.edits.append(partial(change, *arguments))

    def code(self) -> Code:
        return Code(self._context.processors.copy(), self._events.handlers)

    def put_back(self, code: Code) -> None:
        self._set_systems(code.systems)
        self._events.handlers = code.handlers

    def _set_systems(self, systems: list[esper.Processor]) -> None:
        if self._context.processors != systems:
            self._context.processors[:] = systems
            self._context.processors_by_class.clear()
            self._context.processors_by_class.update({type(one): one for one in systems})

    def check_between_ticks(self, action: str) -> None:
        if self._ticker.mid_tick:
            raise RuntimeError(f"{action}() cannot be called from a system; call it from a handler")

    def step(self, ticks: int, until: Callable[[list[Event]], bool] | None = None) -> list[Event]:
        """`until` is asked after each tick, with the events so far. It costs less than a step for each."""
        events: list[Event] = []
        ticker, entities, catcher = self._ticker, self._entities, self._catcher
        with LOCK:
            if self.stepping:
                raise RuntimeError("step() cannot be called from a system or a handler")
            outside = None
            try:
                if until is not None or ticker.runs_users_code():
                    outside = self._context.outside()
                    self._open_to_users(events)
                while ticks > 0 and not entities.closed and catcher.interrupt is None:
                    ticks -= 1
                    ticker.tick(events)
                    if until is not None:  # it runs as code between two steps does, and so may even step
                        self.stepping, sys.unraisablehook = False, catcher.outer
                        if until(events):
                            break
                        self.stepping, sys.unraisablehook = True, catcher
                if outside is not None:
                    self._context.switch_out(outside)
                    self.stepping, sys.unraisablehook = False, catcher.outer
                    catcher.raise_again()
            except BaseException as error:
                if outside is not None:
                    self._context.switch_out(outside)
                self.cut_short(error)
                raise
        return events

    def _open_to_users(self, delivered: list[Event]) -> None:
        """Make this esper's current world, and finish what an interrupted step has left."""
        self._catcher.outer, self.stepping, sys.unraisablehook = sys.unraisablehook, True, self._catcher
        self._context.switch_in()
        self._entities.check_ready()
        if self._events.queue:
            self._events.deliver(delivered)

    def _tick_for_esper(self) -> Iterator[esper.Processor]:
        """Yield the systems for `esper.process` to call, in place of the ticker."""
        if self.stepping:
            raise RuntimeError("esper.process() cannot be called from a system or a handler")
        ticker = self._ticker
        yield TickStart(1.0 / ticker.simulation.space.tick_rate)
        try:
            self._open_to_users([])
            ticker.begin()
            yield from iter(ticker.next_system, None)
            ticker.end()
            ticker.deliver([])
            self.stepping, sys.unraisablehook = False, self._catcher.outer
            self._catcher.raise_again()
        except BaseException as error:  # if a system raises, esper lets go of this generator, which closes it
            self.cut_short(error)
            raise

    def cut_short(self, error: BaseException) -> None:
        """Leave the world fit to be stepped and saved, whatever has stopped a step."""
        if self.stepping:
            self.stepping, sys.unraisablehook = False, self._catcher.outer
        self._ticker.mid_tick = False
        self._events.cut_short()
        # A bad value is found before anything moves, and a failed check comes after.
        harmless = isinstance(error, ValueError | TypeError | AssertionError)
        if self._ticker.simulation.under_way or not harmless:
            self.recover()
        self._catcher.raise_again()  # or it would stop a later step

    def recover(self) -> None:
        entities = self._entities
        if not entities.closed:
            entities.recovery = self.recover
            self._recovery.run()
            entities.recovery = None
            entities.remove_spent()

    def _find(self, system: Any) -> list[esper.Processor]:
        """Return the systems that are this instance, this function, or of this class."""
        return [
            known
            for known in self._context.processors.copy()
            if known is system
            or type(known) is system
            or (isinstance(known, FunctionSystem) and known.function == system)
        ]

    def _named(self, system: Any) -> list[esper.Processor]:
        if not (callable(system) or isinstance(system, esper.Processor)):
            raise TypeError(
                f"to name a system, take a class such as systems.PhysicsSystem, or one added; got {system!r}"
            )
        found = self._find(system)
        if not found and system in TICK:  # a subclass may stand in its place
            found = [known for known in self._context.processors.copy() if isinstance(known, system)]
        if not found:
            names = ", ".join(type(known).__name__ for known in self._context.processors.copy())
            raise ValueError(f"{_name(system)} is not one of this world's systems: {names}")
        return found


def _name(system: Any) -> str:
    return str(getattr(system, "__name__", type(system).__name__))


def _wrapped(function: Callable[..., object], world: object) -> esper.Processor:
    """A function takes `dt`, or `world`, or both, or nothing. Other names go by their places."""
    never_runs = inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction
    if any(test(function) for test in never_runs):
        raise TypeError(
            f"a system must finish within its tick, but {_name(function)} is async or has a yield"
        )
    parameters = inspect.signature(function).parameters.values()
    positional = [one for one in parameters if one.kind <= one.VAR_POSITIONAL]
    required = [one.name for one in positional if one.default is one.empty]
    names = required or [one.name for one in positional[:1] if one.name == "dt"]
    if len(names) > 2 or any(one.kind == one.KEYWORD_ONLY and one.default is one.empty for one in parameters):
        raise TypeError(
            f"a system takes (world, dt), (world), (dt) or nothing, but {_name(function)} takes more"
        )
    swapped = names[:1] == ["dt"] or names[1:] == ["world"]
    world_first = names == ["world"] or (len(names) == 2 and not swapped)

    calls: list[Callable[[float], object]] = [  # by how many it takes
        lambda dt: function(),
        (lambda dt: function(world)) if world_first else (lambda dt: function(dt)),
        (lambda dt: function(world, dt)) if world_first else (lambda dt: function(dt, world)),
    ]
    system: esper.Processor = type(_name(function), (FunctionSystem,), {})(function, calls[len(names)])
    return system
