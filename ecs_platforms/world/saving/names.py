"""What a file calls a class. It can name only our own, and those that the caller lists."""

import dataclasses
import typing
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from types import MappingProxyType, SimpleNamespace
from typing import Any

from ..._engine.core.checks import is_ours
from ..._engine.state.forms import OBJECT, UNSTORABLE, form_of
from ..._engine.tick import ORDER

# These are the values of "is", and the factories of a defaultdict that need no listing.
BUILT_IN: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(list, tuple, deque, set, frozenset, dict, OrderedDict, Counter, defaultdict, MappingProxyType),
        *(bytearray, bytes, str, int, float, bool, complex, SimpleNamespace),
    )
}


class Unfit(ValueError):
    """The file is sound, but does not fit the classes that were given."""


def name_of(kind: type) -> str:
    """Ours go by their public names, whichever module they are in."""
    return f"ecs.{kind.__name__}" if is_ours(kind) else kind.__name__


def full_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


class Directory:
    def __init__(self, classes: Iterable[type]) -> None:
        self._classes: dict[str, list[Any]] = {name_of(kind): [kind] for kind in ORDER.catalog.classes}
        if isinstance(classes, type):
            raise TypeError(f"components must be a list of classes: write components=[{classes.__name__}]")
        given = list(classes)
        for kind in given:
            if not isinstance(kind, type):
                raise TypeError(f"components must be a list of classes, got {kind!r}")
            self._add(kind)
        for kind in given:  # grows as it goes
            given += [one for one in _mentioned(kind) if self._add(one)]

    def _add(self, kind: type) -> bool:
        known = self._classes.setdefault(name_of(kind), [])
        new = kind not in known
        known += [kind] * new
        return new

    def find(self, data: dict[str, Any], also: Iterable[type] = ()) -> Any:
        """Return the class that a value names. "from" tells apart those that share a name."""
        name, origin = data["class"], data.get("from")
        found = [*self._classes.get(name, ()), *(kind for kind in also if name_of(kind) == name)]
        if origin is not None:
            moved = [kind for kind in found if kind.__qualname__ == origin.partition(":")[2]]
            found = [kind for kind in found if full_name(kind) == origin] or moved
        if not found:
            raise Unfit(f"it holds a {origin or name!s:.80}: pass that class in components=[...]")
        return found[0]

    def fields(self, name: str) -> list[str]:
        kinds = self._classes.get(name, [])
        return [
            one.name
            for kind in kinds[:1]
            if dataclasses.is_dataclass(kind)
            for one in dataclasses.fields(kind)
        ]


def _mentioned(kind: type) -> list[type]:
    """Return the classes of plain data that a class's annotations name."""
    try:
        hints = list(typing.get_type_hints(kind).values())
    except (NameError, TypeError):
        return []
    for hint in hints:  # grows as it goes
        hints += typing.get_args(hint)
    classes = [hint for hint in hints if isinstance(hint, type) and hint not in BUILT_IN.values()]
    return [one for one in classes if form_of(one).shape not in (UNSTORABLE, OBJECT)]
