"""What a file calls a class. It can name only ours, plain ones of libraries, and listed ones."""

import importlib
import typing
from collections.abc import Iterable
from typing import Any

from ..._engine.state.contents import NUMPY
from ..._engine.state.forms import PYGAME, PYTHON, form_of
from .._schedule import CATALOG


class Unfit(ValueError):
    """The file is sound, but does not fit the classes that were given."""


def name_of(kind: type) -> str:
    return form_of(kind).name


def full_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


# Later ones win, so a path is of a class that can be made.
_KNOWN = {name_of(kind): kind for kind in (*PYTHON, *CATALOG.classes)}


class Directory:
    def __init__(self, classes: Iterable[type]) -> None:
        if isinstance(classes, type):
            raise TypeError(f"components must be a list of classes: write components=[{classes.__name__}]")
        self._classes: dict[str, list[Any]] = {}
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

    def find(self, entry: dict[str, Any], or_base: bool = False) -> Any:
        """Return the class that a file names. "from" tells apart those that share a name."""
        name, origin = entry["class"], entry.get("from")
        if "." in name:
            return _KNOWN.get(name) or _of_library(*name.split(".", 1))
        found = self._classes.get(name, [])
        if or_base and not found:  # what a component is filed under need not be listed
            bases = (base for kinds in self._classes.values() for kind in kinds for base in kind.__mro__)
            found = [base for base in bases if name_of(base) == name]
        if origin is not None:
            moved = [kind for kind in found if kind.__qualname__ == origin.partition(":")[2]]
            found = [kind for kind in found if full_name(kind) == origin] or moved
        if not found:
            raise Unfit(f"it holds a {origin or name!s:.80}: pass that class in components=[...]")
        return found[0]


def _of_library(library: str, name: str) -> Any:
    if name not in (NUMPY if library == "numpy" else PYGAME if library == "pygame" else {}):
        raise Unfit(f"it holds a {f'{library}.{name}':.80}: pass that class in components=[...]")
    try:
        return getattr(
            importlib.import_module("numpy.random" if name[0].isupper() and library == "numpy" else library),
            name,
        )
    except ImportError:
        raise Unfit("it holds NumPy values: pip install numpy") from None


def _mentioned(kind: type) -> list[type]:
    """Return the classes of plain data that the annotations of a class and of its constructor name."""
    hints: list[Any] = []
    for annotated in (kind, kind.__init__):  # type: ignore[misc]
        try:
            hints += typing.get_type_hints(annotated).values()
        except (NameError, TypeError):
            continue
    for hint in hints:  # grows as it goes
        hints += typing.get_args(hint)
    return [
        one for one in hints if isinstance(one, type) and form_of(one).storable and "." not in name_of(one)
    ]
