"""The types of public fields, which must be the same to users in both builds.

A compiled class refuses whatever is not exactly a field's type: 0 for a flag, or NumPy's integers for an
int. So a field that users fill in is `Loose`. The build does not read this file, and takes that for `Any`.
"""

import dataclasses
import importlib
import inspect
import os
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, TypeVar

from ._notices import INTERPRETED

T = TypeVar("T")
Loose = Annotated[T, "loose"]

FilePath = str | os.PathLike[str]
Color = str | Collection[int]  # a name, "#rrggbb" or (red, green, blue[, alpha])
Classes = type | Iterable[type]
Pair = Iterable[float]  # an (x, y), such as a tuple, a `Position` or a `pygame.Vector2`
Cell = Sequence[int]  # (column, row)
Frame = int | FilePath | Sequence[FilePath | Sequence[int]]  # a number in a sheet, a file, or (file, area)

_LOOSE: dict[type, set[str]] = {}


def is_loose(kind: type, field: str) -> bool:
    return any(field in _LOOSE.get(base, ()) for base in kind.__mro__)


def publish_types(*modules: str) -> None:
    """Have `help` and `dataclasses.fields` show the true types of these modules' classes."""
    # mypyc keeps no docstring, and only annotations that are plain classes, so the build writes them down.
    lost: Any = ({}, {}) if INTERPRETED else importlib.import_module("._annotations", __package__).LOST
    sources, docs = lost
    for name in modules:
        module = importlib.import_module(f".{name}", __package__)
        for kind in filter(inspect.isclass, vars(module).values()):
            if dataclasses.is_dataclass(kind) and kind.__module__ == module.__name__:
                kind.__doc__ = kind.__doc__ or docs.get(kind.__name__)
                _publish(kind, sources.get(kind.__name__, {}))


def make_sequences(*kinds: Any) -> None:
    """pygame takes a pair by C's sequence slots, which mypyc leaves empty and an assignment fills."""
    for kind in kinds:
        kind.__len__ = lambda _: 2
        kind.__getitem__ = lambda vector, index: (vector.x, vector.y)[index]


def _publish(kind: Any, source: dict[str, str]) -> None:
    kind.__annotations__ = inspect.get_annotations(kind) | source
    types = inspect.get_annotations(kind, eval_str=True)
    _LOOSE[kind] = {name for name, one in types.items() if hasattr(one, "__metadata__")}
    kind.__annotations__ = types = types | {name: types[name].__origin__ for name in _LOOSE[kind]}
    for field in dataclasses.fields(kind):
        field.type = types.get(field.name, field.type)
        if inspect.isdatadescriptor(field.default):  # a compiled base's attribute, taken for a default
            field.default, kind.__init__.__defaults__ = dataclasses.MISSING, None
    kind.__init__.__annotations__ = {one.name: one.type for one in dataclasses.fields(kind) if one.init}
    kind.__init__.__annotations__["return"] = None
