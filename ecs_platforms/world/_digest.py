"""A hash of a world's state that is the same in every process and build.

A field that has its default value is left out, so that a new field changes no old digest.
"""

import dataclasses
import enum
import functools
import hashlib
import numbers
import random
import struct
from collections import deque
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from .._engine.copying import Unstorable, explain, has_attributes
from .._engine.memos import Memo
from .._engine.simulation import Simulation


def digest(simulation: Simulation, next_id: int, generator: random.Random) -> str:
    space = simulation.space
    grid = space.grid
    _, words, gaussian = generator.getstate()
    hasher = hashlib.blake2b(struct.pack(f"<{len(words)}I", *words), digest_size=16)
    lines = [
        _canonical(
            (space.now, space.gravity, space.tick_rate, next_id, gaussian, grid.layout(), grid.content_hash())
        )
    ]
    entity = 0
    try:
        for entity in sorted(simulation.bound):
            parts = sorted(map(_canonical_component, simulation.entities[entity].values()))
            box = space.box_of(entity)
            hidden = {} if box is None else Memo(box).hidden()
            parts += [f"{name}={_canonical(value)}" for name, value in hidden.items() if value]
            lines.append(f"{entity}:{','.join(parts)}")
        for event in space.events:
            entity = event.entity
            lines.append(_canonical_component(event))
    except (Unstorable, RecursionError) as error:
        raise explain(entity, error) from None
    hasher.update("\n".join(lines).encode("utf-8", "surrogatepass"))
    return hasher.hexdigest()


def _canonical_component(component: Any) -> str:
    if dataclasses.is_dataclass(component):
        return _canonical_fields(component)
    try:
        return type(component).__name__ + _canonical(
            vars(component) if has_attributes(component) else component
        )
    except Unstorable as error:
        raise Unstorable(f"{type(component).__name__} {error}") from None


def _canonical(value: Any) -> str:
    """Return text that is equal for equal data: 1, 1.0 and True are one value, and sets have no order."""
    kind = type(value)
    if kind is float:
        return str(int(value)) if value.is_integer() else value.hex()
    if kind is int or kind is bool:
        return str(int(value))
    if value is None:
        return "None"
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if isinstance(value, str):
        return f"{len(value)}'{value}"
    if isinstance(value, tuple | list | deque | range):
        return f"[{','.join(map(_canonical, value))}]"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _canonical_fields(value)
    if isinstance(value, Mapping):
        return f"{{{','.join(sorted(f'{_canonical(k)}:{_canonical(v)}' for k, v in value.items()))}}}"
    if isinstance(value, set | frozenset):
        return f"<{','.join(sorted(map(_canonical, value)))}>"
    if isinstance(value, bytes | bytearray):
        return f"b{value.hex()}"
    if isinstance(value, PurePath):
        return _canonical(value.as_posix())
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return _canonical(value.tolist())
    if isinstance(value, numbers.Real):
        return _canonical(float(value))
    raise Unstorable(f"holds a {kind.__name__}")


def _canonical_fields(value: Any) -> str:
    kind: Any = type(value)
    parts = []
    for name, default, usual in _defaults(kind):
        field = getattr(value, name)
        if field is default:
            continue
        try:
            text = _canonical(field)
        except Unstorable as error:
            raise Unstorable(f"{kind.__name__}.{name} {error}") from None
        if text != usual:
            parts.append(f"{name}={text}")
    return f"{kind.__name__}({','.join(parts)})"


@functools.lru_cache(maxsize=1024)
def _defaults(kind: Any) -> list[tuple[str, Any, str | None]]:
    """Return each state field's name and, where it is a plain constant, its default and that as text."""
    plain = (type(None), int, float, str, enum.Enum)
    return [
        (field.name, field.default, _canonical(field.default))
        if isinstance(field.default, plain) or (type(field.default) is tuple and not field.default)
        else (field.name, dataclasses.MISSING, None)
        for field in sorted(dataclasses.fields(kind), key=lambda field: field.name)
        if field.metadata.get("state", True)
    ]
