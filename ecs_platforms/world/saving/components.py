"""A few components in a file of their own, such as a player's progress."""

import inspect
import os
from collections.abc import Iterable
from typing import Any

from ..._documents import read_document, write_document
from ..._engine.state.contents import Unstorable
from ..._engine.state.rows import HoldsCode, Writer
from ..._engine.state.thawing import explain
from .classes import ClassMismatch, ClassRegistry, name_of
from .content import named_twice, reader_of, table_of
from .files import refusing

KIND, VERSION = "save of components", 1


def save_components(path: str | os.PathLike[str], *components: object) -> None:
    """Write some components to a file. If that fails, an older file of that name is left whole."""
    writer, items = Writer(), {}
    for component in components:
        name = type(component).__name__
        if isinstance(component, type):
            raise TypeError(
                f"save_components() takes components, such as world.get(hero, {component.__name__})"
            )
        if type(component).__module__ == "builtins":
            raise TypeError(f"save_components() takes each component as an argument, got a plain {name}")
        if name_of(type(component)) in items:
            raise ValueError(f"a file holds one {name}, got two")
        try:
            items[name_of(type(component))] = writer.value(component)
        except Unstorable as error:
            raise TypeError(explain(error, name)) from None
        except HoldsCode as error:
            raise TypeError(f"{name} {error.problem}, and a save holds no code") from None
    write_document(path, KIND, VERSION, {"components": items, **table_of(writer, named_twice(writer))})


def load_components(
    path: str | os.PathLike[str], *kinds: type, missing_ok: bool = False, components: Iterable[type] = ()
) -> list[Any]:
    """Return a component of each class from a file. One that the file lacks gets its defaults.

    With `missing_ok`, so do all if there is no such file, as on a first run.
    `components` lists the further classes whose instances they hold, where no annotation names those.
    """
    for kind in kinds:
        if not isinstance(kind, type):
            raise TypeError(f"load_components() takes each class as an argument, got {kind!r:.80}")
    registry = ClassRegistry([*kinds, *components])
    try:
        _, content = read_document(path, KIND, VERSION)
    except FileNotFoundError:
        if not missing_ok:
            raise
        content = {"components": {}, "rows": [], "classes": []}
    with refusing(path):
        items, reader = content["components"], reader_of(content, registry)
        found = [
            reader.value(items[name_of(kind)]) if name_of(kind) in items else _new(kind) for kind in kinds
        ]
        for kind, component in zip(kinds, found, strict=True):
            if not isinstance(component, kind):
                raise TypeError(f"its {kind.__name__} is a {type(component).__name__}")
        return found


def _new(kind: type) -> Any:
    try:
        inspect.signature(kind).bind()
    except TypeError:
        raise ClassMismatch(f"it holds no {kind.__name__}, and that class has no defaults") from None
    return kind()
