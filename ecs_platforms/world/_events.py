"""The part of a world that hands events to their handlers."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .._engine.collision.space import Space
from ..components.events import Event
from ._entities import Entities, classes

MAX_EMITTED = 1_000_000  # more, in answer to one tick's events, would look like a hang
MAX_NOTES = 20


class Handler(NamedTuple):
    kind: type[Event]
    call: Callable[[Any], object]
    having: tuple[type, ...]


class Dispatcher:
    def __init__(self, space: Space, entities: Entities) -> None:
        self.handlers: list[Handler] = []  # replaced at each change, as the old list may be in use
        self._space, self._entities = space, entities
        self._delivering: list[Event] | None = None  # while handlers run
        self._done = 0  # how many of those have been begun
        self._undone = False  # a handler of the present event has restored a snapshot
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
        if self._delivering is None:
            event.tick = self._space.now
            self._space.events.append(event)
            return
        self._emitted += 1
        if self._emitted > MAX_EMITTED:
            raise RuntimeError(
                f"handlers emitted over {MAX_EMITTED:,} events in one tick: "
                f"does a handler of {type(event).__name__} emit another?"
            )
        event.tick = self._space.now - 1
        self._delivering.append(event)

    def drop_undelivered(self) -> None:
        """The tick that these events belong to has been undone."""
        if self._delivering is not None:
            del self._delivering[self._done :]
            self._undone = True

    def deliver(self, delivered: list[Event]) -> None:
        """Run the handlers of the tick's events, and add those to `delivered`."""
        events = self._delivering = self._space.events
        self._space.events, self._emitted, self._done = [], 0, 0
        failure: Exception | None = None
        try:
            for event in events if self.handlers else ():  # grows as handlers emit
                self._done, self._undone, handlers = self._done + 1, False, self.handlers
                for handler in handlers:
                    if isinstance(event, handler.kind) and self._is_due(handler, event, handlers):
                        try:
                            handler.call(event)
                        except Exception as error:
                            failure = failure or error
                            if len(getattr(failure, "__notes__", ())) < MAX_NOTES:
                                failure.add_note(f"{error!r} in the handler {handler.call!r} of {event!r}")
        finally:
            self._delivering = None
            delivered += events
        if failure is not None:
            raise failure

    def _is_due(self, handler: Handler, event: Event, handlers: list[Handler]) -> bool:
        if self._undone or (handlers is not self.handlers and handler not in self.handlers):
            return False
        return not handler.having or all(self._entities.has(event.entity, kind) for kind in handler.having)


def _check_kind(method: str, kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Event)):
        raise TypeError(f"{method}() takes an Event class, such as Crushed, got {kind!r}")
