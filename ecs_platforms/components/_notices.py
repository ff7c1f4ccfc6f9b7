"""How a component tells its world that it was written.

A notice only says where to look. Whoever gets one compares the component with what it last saw, so a
notice too many changes no result.
"""

import dataclasses
from typing import Any, Final, final

from mypy_extensions import mypyc_attr


def _probe() -> None:
    """Compiled, this is a built-in function."""


INTERPRETED: Final = type(_probe).__name__ == "function"


@final
class Inbox:
    """The links of one world whose components have been written."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.closed = False
        self.tick = 0  # the world's time, for the components that tell it
        self.paused_ticks = 0  # of those, which clips leave out
        self.tick_rate = 60.0


@final
@mypyc_attr(acyclic=True)
class Link:
    """Leads from a component to its entity, but not to its world, which a shared one would keep alive."""

    def __init__(self, entity: Any, inbox: Inbox) -> None:
        self.entity = entity
        self.inbox = inbox
        self.noticed = False
        self.dirty = True  # written since the entity was last copied
        self.sharers: dict[Link, None] | None = None  # set in the link of a component that several have
        self.room = 0  # how many sharers there may be before those of closed worlds are let go

    def notify(self) -> None:
        if self.sharers is not None:
            for link in self.sharers:
                link.notify()
            return
        self.dirty = True
        if not self.noticed and not self.inbox.closed:
            self.noticed = True
            self.inbox.links.append(self)


@mypyc_attr(acyclic=True)
class Linked:
    """A component that can give notice. Compiled code that knows it as this class writes it silently."""

    _link: Link | None = None
    _frozen: object = None  # its state as the last snapshot saw it, until it is written

    def _changed(self) -> None:
        if self._frozen is not None:
            self._frozen = None
        if self._link is not None:
            self._link.notify()

    def _changed_silently(self) -> None:
        """The engine has written it, so only snapshots need to know."""
        self._frozen = None
        if self._link is not None:
            self._link.dirty = True

    def _written(self, name: str) -> None:
        if INTERPRETED:
            if name in ("_link", "_frozen", "_polled", "_shown", "_views", "_viewed"):
                return
            if not hasattr(type(self), name):  # a compiled class has no place for a misspelled field
                delattr(self, name)
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        self._changed()

    def _check(self) -> None:
        """Judge its fields after a write, as they were judged when it was made."""
        me: Any = self
        me.__post_init__()

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles leave the link behind."""
        me: Any = self
        return _rebuilt, (type(self), {one.name: getattr(self, one.name) for one in dataclasses.fields(me)})


@mypyc_attr(acyclic=True)
class Watched(Linked):
    """A component that gives notice of every write."""

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        self._written(name)


def _rebuilt(kind: Any, values: dict[str, Any]) -> Any:
    component = kind.__new__(kind)
    for name, value in values.items():
        setattr(component, name, value)
    return component


def attach(component: Linked, link: Link) -> None:
    known = component._link
    if known is None or (known.sharers is None and known.inbox.closed):
        component._link = link
        return
    sharers = known.sharers
    if sharers is None:
        known.notify()
        sharers = {known: None}
        known = component._link = Link(None, known.inbox)
    elif len(sharers) > known.room:
        sharers = {one: None for one in sharers if not one.inbox.closed}
        known.room = 2 * len(sharers) + 16
    sharers[link] = None
    known.sharers = sharers


def detach(component: Linked, link: Link) -> None:
    known = component._link
    if known is link:
        component._link = None
    elif known is not None and known.sharers is not None:
        known.sharers.pop(link, None)
        if len(known.sharers) <= 1:
            component._link = next(iter(known.sharers), None)


def is_shared(component: Linked) -> bool:
    link = component._link
    return link is not None and link.sharers is not None


def is_in_other_world(component: Linked, inbox: Inbox) -> bool:
    """Whether a world has it that is not the one of `inbox`."""
    link = component._link
    if link is None or link.sharers is None:
        return link is not None and link.inbox is not inbox and not link.inbox.closed
    for one in link.sharers:  # noqa: SIM110 - a generator would cost an allocation
        if one.inbox is not inbox and not one.inbox.closed:
            return True
    return False


def latest_inbox(component: Linked) -> Inbox | None:
    """Return that of the world which was last given a component, if any has it."""
    link = component._link
    if link is not None and link.sharers is not None:
        link = next(reversed(link.sharers))
    return None if link is None else link.inbox


def holders(component: Linked, inbox: Inbox) -> list[int]:
    """Return the entities of one world that have a component."""
    link = component._link
    if link is None:
        return []
    links = [link] if link.sharers is None else list(link.sharers)
    return [one.entity for one in links if one.inbox is inbox]
