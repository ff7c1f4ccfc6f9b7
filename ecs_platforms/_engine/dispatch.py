"""The part of a world that hands events to their handlers."""

import inspect
import linecache
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NamedTuple, final

from ..components.events import Event
from .entities import Entities, classes

MAX_EMITTED: Final = 1_000_000  # more, in answer to one tick's events, would look like a hang
MAX_NOTES: Final = 20


class Handler(NamedTuple):
    kind: type[Event]
    call: Callable[[Any], object]
    having: tuple[type, ...]


@final
class Dispatcher:
    """How far a tick's events have got is state, as a handler may take a snapshot or be interrupted."""

    def __init__(self, entities: Entities) -> None:
        self.handlers: list[Handler] = []  # replaced at each change, as the old list may be in use
        self.queue: list[Event] = []  # the last tick's events, until every handler has had them
        self.delivering = False
        self.observer: Any = None  # is given each call of a handler, to time it
        self._simulation, self._entities = entities.simulation, entities
        self._begun = 0  # how many of the events
        self._due: list[Handler] = []  # the handlers that the last of those has yet to reach, last first
        self._listed = self.handlers  # as they were when it began
        self._names: list[str] = []  # stand for those of the next event, if a restore has brought it back
        self._served: list[Handler] = []  # and these have had that one
        self._resumed: list[object] = []  # the states that handlers have restored, in this tick
        self._emitted = 0  # by handlers, in this tick

    def on(self, kind: type[Event], handler: Callable[[Any], object], having: Any) -> None:
        _check_kind("on", kind)
        if not callable(handler):
            raise TypeError(f"handler must be callable, got {handler!r}")
        self.handlers = [*self.handlers, Handler(kind, handler, classes("having", having))]

    def off(self, kind: type[Event], handler: Callable[[Any], object]) -> None:
        _check_kind("off", kind)
        self.handlers = [one for one in self.handlers if one.kind is not kind or one.call != handler]

    def emit(self, event: Event) -> None:
        if not isinstance(event, Event):
            raise TypeError(f"emit() takes an instance of an Event subclass, got {event!r}")
        space = self._simulation.space
        if not self.delivering:
            event.tick = space.now
            space.events.append(event)
            return
        self._emitted += 1
        if self._emitted > MAX_EMITTED:
            raise RuntimeError(
                f"handlers emitted over {MAX_EMITTED:,} events in one tick: "
                f"does a handler of {type(event).__name__} emit another?"
            )
        event.tick = space.now - 1
        self.queue.append(event)
        self._simulation.scripting.hear([event], True)

    def rest(self) -> tuple[list[Event], list[str], list[Handler]]:
        """Return the events that are yet to be handled.

        If the first is half done, also name the handlers that it has yet to reach, and give the others.
        """
        names = [name_of(one.call) for one in self._due[::-1] if one in self.handlers]
        if not names:
            return self.queue[self._begun :], self._names, self._served
        return self.queue[self._begun - 1 :], names, [one for one in self._listed if one not in self._due]

    def resume(
        self, state: object, events: list[Event], names: Sequence[str], served: Sequence[Handler]
    ) -> None:
        """Drop the events of the tick that a restore has undone, and take those that it has brought back."""
        if self.delivering:
            if state in self._resumed:  # one of its own events leads back to it, and would do so for ever
                events, names = [], []
            self._resumed.append(state)
            self.queue[self._begun :] = events
        else:
            self.queue, self._begun, self._resumed = events, 0, []
        self._due, self._names, self._served = [], list(names), list(served)

    def cut_short(self) -> None:
        """Keep what is yet to be handled, just as a copy of the world would have it."""
        self.delivering = False
        self.resume(None, *self.rest())

    def take_up(self) -> None:
        """Make the events of the tick that has just run the next to be delivered."""
        space = self._simulation.space
        self.queue, space.events = space.events, []

    def deliver(self, delivered: list[Event]) -> None:
        """Run the handlers of the waiting events, and add those to `delivered`."""
        self.delivering, self._emitted = True, 0
        failure: Exception | None = None
        queue = self.queue
        while self._due or (self._begun < len(queue) and self.handlers):  # which grows as handlers emit
            if not self._due:
                self._begin(queue[self._begun])
                continue
            event, handler = queue[self._begun - 1], self._due.pop()
            if self._is_due(handler, event):
                try:
                    if self.observer is None:
                        handler.call(event)
                    else:
                        self.observer(partial(handler.call, event))
                except Exception as error:
                    failure = failure or error
                    if len(getattr(failure, "__notes__", ())) < MAX_NOTES:
                        failure.add_note(f"{error!r} in the handler {handler.call!r} of {event!r}")
        self.queue, self._begun, self._names, self._resumed, self.delivering = [], 0, [], [], False
        delivered += queue
        if failure is not None:
            raise failure

    def _begin(self, event: Event) -> None:
        due = [handler for handler in self.handlers if isinstance(event, handler.kind)]
        due.reverse()
        if self._names:  # handlers are code, so in another world they can only be known by name
            wanted = Counter(self._names)
            due = [one for one in due if one not in self._served and _take(wanted, name_of(one.call))]
            self._served = []
        self._due, self._names, self._begun, self._listed = due, [], self._begun + 1, self.handlers

    def _is_due(self, handler: Handler, event: Any) -> bool:
        """Compiled, an `Event` would have to hold a plain int, where users give NumPy's too."""
        if self._listed is not self.handlers and handler not in self.handlers:
            return False
        return not handler.having or all(self._entities.has(event.entity, kind) for kind in handler.having)


def name_of(call: object) -> str:
    """A function's lambdas all have one name, so each is known by its line of source too."""
    inner = call.func if isinstance(call, partial) else call
    name = str(getattr(inner, "__qualname__", type(inner).__qualname__))
    if not (inspect.isfunction(inner) and name.endswith("<lambda>")):
        return name
    line = linecache.getline(inspect.getfile(inner), inner.__code__.co_firstlineno)
    return f"{name} {zlib.crc32(line.strip().encode())}"


def _take(counts: Counter[str], name: str) -> bool:
    counts[name] -= 1
    return counts[name] >= 0


def _check_kind(method: str, kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Event)):
        raise TypeError(f"{method}() takes an Event class, such as Crushed, got {kind!r}")
